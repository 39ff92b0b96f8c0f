//! What edits look like, and that random ones keep meaning and comments in every style.

use fastrand::Rng;

use super::apply::{apply, read};
use super::operation::{END, Operation, Path, Refusal, Step};
use crate::formats::text;
use crate::formats::yaml::emit::{Scalar, Yaml, is_json};
use crate::formats::yaml::tree::outline::Outline;
use crate::testing::seeds;

/// `a.0.b`, in which a number is an item.
fn path(text: &str) -> Path {
    let step = |word: &str| word.parse().map_or(Step::Key(word.to_owned()), Step::Item);
    Path(text.split_terminator('.').map(step).collect())
}

fn name(value: &str) -> Yaml {
    Yaml::Scalar(Scalar::Text(value.to_owned()))
}

fn map(entries: &[(&str, Yaml)]) -> Yaml {
    Yaml::Map(entries.iter().map(|(key, it)| (Scalar::Text(key.to_string()), it.clone())).collect())
}

fn add(to: &str, before: usize, key: Option<&str>, value: Yaml) -> Operation {
    Operation::Add { to: path(to), before, key: key.map(|it| Scalar::Text(it.to_owned())), value }
}

fn remove(at: &str) -> Operation {
    Operation::Remove(path(at))
}

fn set(at: &str, value: Yaml) -> Operation {
    Operation::Set(path(at), value)
}

/// With either kind of line end.
#[track_caller]
fn check(old: &str, operation: Operation, new: &str) {
    assert_eq!(apply(old, vec![operation.clone()]).unwrap().text, new);
    if old.contains('\n') {
        let [old, new] = [old, new].map(|text| text.replace('\n', "\r\n"));
        assert_eq!(apply(&old, vec![operation]).unwrap().text, new);
    }
}

#[test]
fn what_is_added_looks_like_its_neighbours() {
    let item = || add("t", END, None, map(&[("to", name("c"))]));
    check("t:\n- {to: b} # b\nu: v", item(), "t:\n- {to: b} # b\n- {to: c}\nu: v");
    check("t:\n  - to: b", item(), "t:\n  - to: b\n  - to: c");
    check("t: [{to: b}]", item(), "t: [{to: b}, {to: c}]");
    check("t: [\n  a, # a\n]\n", item(), "t: [\n  a, # a\n  {to: c},\n]\n");
    check("t: # none\n", item(), "t: [{to: c}] # none\n");
    check("t: ['a']", add("t", 0, None, name("it's")), "t: ['it''s', 'a']");
    check("t:\n  # a\n  - a", add("t", 0, None, name("007")), "t:\n  - \"007\"\n  # a\n  - a");

    let entry = || add("", END, Some("c"), map(&[("d", name("e"))]));
    check("a:\n    b: x\n", entry(), "a:\n    b: x\nc:\n    d: e\n");
    check("a:\n  b: x\n  # y\n", entry(), "a:\n  b: x\n  # y\nc:\n  d: e\n");
    check("{a: }", entry(), "{a: , c: {d: e}}");
    check("{\n\t\"a\": 1\n}", entry(), "{\n\t\"a\": 1,\n\t\"c\": {\"d\": \"e\"}\n}");
    check("# Head\na: b\n", add("", 0, Some("c"), name("d")), "# Head\nc: d\na: b\n");
}

#[test]
fn what_is_removed_leaves_only_its_comments() {
    check("t: [a, b, c]", remove("t.0"), "t: [b, c]");
    check("t: [a, b, c]", remove("t.2"), "t: [a, b]");
    check("t:\n- a\nu: v", remove("t.0"), "t: []\nu: v");
    check("a: b\nc: d", remove("c"), "a: b");
    check("a: b\n\nc: d\n\ne: f\n", remove("c"), "a: b\n\ne: f\n");
    check("t:\n- a: b\n  c: d\n", remove("t.0.a"), "t:\n- c: d\n");
    check("a: b\n# 1\nc: # 2\n  d: '#' # 3\ne: f", remove("c"), "a: b\n# 1\n# 2\n# 3\ne: f");
    check("{\n  \"a\": 1,\n  \"b\": 2\n}\n", remove("b"), "{\n  \"a\": 1\n}\n");
}

#[test]
fn what_is_moved_takes_its_comments_along() {
    let up = || Operation::Move { path: path("t.1"), before: 0 };
    check("t:\n- a # 1\n# 2\n- b # 3", up(), "t:\n# 2\n- b # 3\n- a # 1");
    check("t: [\n  a, # 1\n  b # 2\n]", up(), "t: [\n  b, # 2\n  a # 1\n]");
    check("t: [a, b]", up(), "t: [b, a]");
}

#[test]
fn a_new_value_or_key_keeps_the_quotes_and_spaces_of_the_old() {
    check("a:   'b'  # c", set("a", name("d")), "a:   'd'  # c");
    check("{a: !b, c}", set("a", name("d, e")), "{a: \"d, e\", c}");
    check("a: &x b\nc: *x", set("c", name("d")), "a: &x b\nc: d");
    let prose = Yaml::Scalar(Scalar::Prose("One.\nTwo.".to_owned()));
    check("doc: b # c\n", set("doc", prose), "# c\ndoc: |-\n  One.\n  Two.\n");
}

#[test]
fn edits_are_places_in_the_text_and_keep_a_byte_order_mark() {
    let bytes = "\u{feff}ö: b\r\n".as_bytes();
    let (source, _) = text::decode(bytes.to_vec());
    let edits = apply(&source, vec![set("ö", name("c"))]).unwrap().edits;
    assert_eq!(edits, [((4..5).into(), "c".to_owned())]);
    assert_eq!(text::edited(bytes, &edits).unwrap(), "\u{feff}ö: c\r\n".as_bytes());
}

#[test]
fn a_refusal_names_the_place_and_the_cause() {
    let source = "a: &x {b: c, d: e}\nf: *x\ng: [h]\n";
    let refusal = |operation| apply(source, vec![operation]).unwrap_err();
    assert_eq!(refusal(remove("g.1")).to_string(), "there is no `g[1]`");
    assert_eq!(refusal(remove("f.b")).to_string(), "`f` comes from a YAML alias");
    assert_eq!(refusal(add("g", 0, Some("i"), name("j"))), Refusal::WrongShape(path("g")));
    assert_eq!(refusal(set("a.b", name("i"))), Refusal::Unproved);
    assert_eq!(apply("a: [", vec![remove("a")]).unwrap_err(), Refusal::NotYaml);
}

const STYLES: [&str; 6] = [
    "# 1\n\ninitial: a # 2\nstates:\n  # 3\n  a: {plays: 'x # y'}\n\n  b: # 4\n  c:\n    doc: |- # 5\n      # z\n      ö\n    enter: [d, \"e\"]\n# 6\n",
    "t:\n- from: a # 1\n  to: b\n# 2\n-   from:\n    - a\n    - - b # 3\n      - c\n    when: !d and e\n- {f: g}\nu: v",
    "t:\r\n    - a: b # 1\r\n      c: [d, e]\r\n\r\n    # 2\r\n    - f\r\nu: {}\r\n",
    "t: [ # 1\n  a, # 2\n  # 3\n  {b: c, # 4\n   d: [e, f,]},\n  g # 5\n]\nu: {v: , w: x}\n",
    "{\n\t\"a\": [1, true],\n\t\"b\": {\n\t\t\"c\": \"\\u00f6\",\n\t\t\"d\": []\n\t}\n}\n",
    "{\"a\":[{\"b\":\"c\"},2],\"d\":{\"e\":null,\"f\":0.5}}",
];

fn random_value(rng: &mut Rng, depth: usize) -> Yaml {
    const TEXTS: [&str; 8] = ["a", "b c", "it's", "007", "x: y", "# no", "[ö]", "One.\nTwo."];
    let mut inner =
        |place: usize| (Scalar::Text(format!("k{place}")), random_value(rng, depth + 1));
    let entries: Vec<_> = if depth < 2 { (0..2).map(&mut inner).collect() } else { Vec::new() };
    match rng.usize(..6) {
        0 => Yaml::Map(entries),
        1 => Yaml::List(entries.into_iter().map(|(_, value)| value).collect()),
        2 => Yaml::Scalar(Scalar::Literal("2s".to_owned())),
        _ => Yaml::Scalar(Scalar::Prose(TEXTS[rng.usize(..TEXTS.len())].to_owned())),
    }
}

/// Makes a few operations on `value`, and returns what they should give, worked out by itself.
fn disturb(value: Yaml, at: &Path, rng: &mut Rng, operations: &mut Vec<Operation>) -> Yaml {
    let (is_map, old): (bool, Vec<(Option<Scalar>, Yaml)>) = match value {
        Yaml::Scalar(_) => return value,
        Yaml::List(items) => (false, items.into_iter().map(|it| (None, it)).collect()),
        Yaml::Map(all) => (true, all.into_iter().map(|(key, it)| (Some(key), it)).collect()),
    };
    let new_key = |rng: &mut Rng| is_map.then(|| Scalar::Text(format!("k {}", rng.u32(..))));
    let count = old.len();
    let mut arriving = vec![Vec::new(); count + 1];
    let mut staying = vec![None; count + 1];
    for (place, (key, value)) in old.into_iter().enumerate() {
        let path = at.then(Step::to(place, key.as_ref().map(Scalar::value)));
        // The file has to keep something.
        let may_leave = place > 0 || !at.0.is_empty();
        match rng.usize(..12) {
            0 if may_leave => operations.push(Operation::Remove(path)),
            1 if may_leave && count > 1 && staying.iter().any(Option::is_some) => {
                let before = rng.usize(..=count);
                operations.push(Operation::Move { path, before });
                arriving[before].push((key, value));
            }
            2 => {
                let value = random_value(rng, 0);
                operations.push(Operation::Set(path, value.clone()));
                staying[place] = Some((key, value));
            }

            _ => staying[place] = Some((key, disturb(value, &path, rng, operations))),
        }
    }
    while rng.usize(..5) == 0 {
        let (before, key, value) = (rng.usize(..=count), new_key(rng), random_value(rng, 0));
        arriving[before].push((key.clone(), value.clone()));
        operations.push(Operation::Add { to: at.clone(), before, key, value });
    }
    let new = arriving.into_iter().zip(staying).flat_map(|(all, one)| all.into_iter().chain(one));
    match is_map {
        true => Yaml::Map(new.map(|(key, value)| (key.unwrap(), value)).collect()),
        false => Yaml::List(new.map(|(_, value)| value).collect()),
    }
}

/// Without the difference that quotes make.
fn meaning(value: &Yaml) -> String {
    match value {
        Yaml::Scalar(scalar) => format!("{:?}", scalar.value()),
        Yaml::List(items) => format!("[{}]", items.iter().map(meaning).collect::<String>()),
        Yaml::Map(entries) => {
            let entry = |(key, value): &(Scalar, Yaml)| key.value().to_owned() + &meaning(value);
            format!("{{{}}}", entries.iter().map(entry).collect::<String>())
        }
    }
}

fn comments(source: &str) -> Vec<&str> {
    let spans = Outline::of(source).unwrap().comments;
    let mut all: Vec<_> = spans.iter().map(|it| source[it.range()].trim_end()).collect();
    all.sort_unstable();
    all
}

#[test]
fn random_edits_keep_meaning_comments_and_style() {
    assert_eq!(comments(STYLES[0]), ["# 1", "# 2", "# 3", "# 4", "# 5", "# 6"]);
    for seed in seeds(1_000) {
        let rng = &mut Rng::with_seed(seed);
        let style = STYLES[rng.usize(..STYLES.len())];
        let mut source = style.to_owned();
        for _ in 0..3 {
            let mut operations = Vec::new();
            let expected = disturb(read(&source).unwrap(), &Path::default(), rng, &mut operations);
            let context = format!("seed {seed}: {operations:?} on:\n{source}");
            source = apply(&source, operations).unwrap_or_else(|it| panic!("{it}, {context}")).text;
            let context = format!("{context}\ngave:\n{source}");

            assert_eq!(meaning(&read(&source).unwrap()), meaning(&expected), "{context}");
            assert_eq!(comments(&source), comments(style), "{context}");
            assert_eq!(source.ends_with('\n'), style.ends_with('\n'), "{context}");
            if style.contains('\r') {
                assert!(!source.replace("\r\n", "").contains(['\r', '\n']), "{context}");
            }
            if is_json(style) {
                assert!(serde_json::from_str::<serde_json::Value>(&source).is_ok(), "{context}");
            }
        }
    }
}

#[test]
fn rare_yaml_is_edited_rightly_or_not_at_all() {
    const RARE: [&str; 7] = [
        "a:\n  ? b # 1\n  : c: d\n  ? 'é'\n  ? f\n  : - g\n? h\n:\n- i\n",
        "%YAML 1.1\n--- # 1\na:\n- b: !c and d\n  e: {f: !g , h}\n\t\n-\n- i\n...\n# 2",
        "a:\n  b: |+\n    'one\n\n  c: \"two\n  d: three\"\n  e: f\n    [g\n  h: >\n   i",
        "a: [b\n  'c # 1\n  , {d: e\n f}, [g: h], 'i'',\nj']\nk: {l, m:\n # 2\n , n: [o]}\n",
        "a: &b # 1\n  c: &d e\n  f: &g\n  - h\ni: [*d, *g, &j {k: l}] # 2\nm: {<<: *b, n: o}\n",
        "{\"a\": [\"\\ud83d\\ude00\", 1]\n\t\n, \"\\ud83d\\ude00\": {}}\n\u{1a}",
        "a: b\u{2028}c:\u{85}  - é # 1\u{85}  - f\n",
    ];
    let mut made = 0;
    let all = seeds(700);
    for seed in all.clone() {
        let rng = &mut Rng::with_seed(seed);
        let source = RARE[rng.usize(..RARE.len())];
        let mut operations = Vec::new();
        let expected = disturb(read(source).expect(source), &Path::default(), rng, &mut operations);
        if let Ok(edited) = apply(source, operations) {
            let context = format!("seed {seed} gave:\n{}", edited.text);
            assert_eq!(meaning(&read(&edited.text).unwrap()), meaning(&expected), "{context}");
            assert_eq!(comments(&edited.text), comments(source), "{context}");
            made += 1;
        }
    }
    assert!(made * 3 > all.count(), "only {made} were made");
}
