//! Holds the quick reader and the check of shape to serde_yaml.

use fastrand::Rng;

use super::agreement::{check_readers_agree, check_shape_agrees};
use super::quick;
use crate::testing::{Sketch, seeds};

/// Each way of writing that the quick reader has to get through.
const STYLES: [&str; 12] = [
    "# A door\n---\ninitial: shut  # at first\n\nstates: [shut, 'open', \"ajar\",]\n",
    "states:\n  idle:\n  run: {plays: run, data: {pace: -1.5}}\n  null: ~\n  007: {a, b: }\n",
    "transitions:\n- from: a\n  to: b\n-\n  from:\n  - a\n  - - b\n    - null\n-\nname: x",
    "a:\r\n  - {b: c} # d\r\n  - e: f\r\n    g:\r\n      h\r\n",
    "  a : it's a#b, [c] {d} \n  'e f' : 1:30\n",
    "a: [\n  b, # one\n  {c: d,\n   e: [f]},\n]\ng: {}\nh: []\n",
    "{\n\t\"a\": [1, true, null],\n\t\"b\":{\"c\" : \"\"},\n\t\"Gr\\u00f6\\u00dfe\": 1e3\n}\n",
    "a: \"say \\\"hi\\\"\\n\"\n'it''s': ''\nGröße: 🙂 x\n",
    "doc: |\n  One.\n  # Two.\n\n  - three: [\nb: >-\n  c\n  d\ne: f\n",
    "a:\n  - when: !b and c\n    to: d\n  - {when: !e , to: f}\n  - to: g\n    when: !!h\n",
    "a:\n  b: one\n    two\n  c: \"three\n    four\"\n  d: [e: f]\n",
    "a: 0x1F\nb: +.5\nc: -.inf\nd: True\ne: 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF\nf:\tg\n",
];

/// Further ways, which are left to serde_yaml.
const RARE_STYLES: [&str; 10] = [
    "a:\n  ? b\n  : c: d\n  ? 'e'\n  ? f\n  : - g\n? h\n:\n- i\n",
    "%YAML 1.1\n---\na:\n- b: !c and d\n  e: {f: !g h}\n\t\n- i\n",
    "a:\n  b: |+\n    'one\n\n  c: \"two\n  d: three\"\n  e: f\n    [g\n  h:\n",
    "a:\n- - b\n  - c\n-\n  d:\n  - e\n  f: >\n   g\n- h\ni:\n  - j",
    "a: [b\n  'c, {d: e\n f}, [g], 'h'',\ni']\nj: {k, l: , m: [n]}\n",
    "{\"a\":[{\"b\":\"\\u00f6\"},2],\n\"c\":{\"d\":null}}",
    "a: &b\n  c: &d e\n  f: &g\n  - h\ni: [*d, *g, &j {k: l}]\n",
    "a:\r\n  - b\tb\t# c\r\n# d\r\n  - e:\r\n      f\r\n      g\r\nh: i\r\n",
    "a: [!b, !, !!c, 'f!', {g: !h, i: j}]\nk: |\n  l",
    "a: [!<b,c>, '!<',[!d,e]]",
];

const PIECES: [&str; 44] = [
    " ", "  ", "\n", "\n  ", "\r\n", "\r", "\t", "- ", "-", ": ", ":", "? ", "?", ",", "[", "]",
    "{", "}", "#", " #", "\"", "'", "\\", "&a ", "*a", "<<: ", "!", "!!str ", "|", "|+\n", ">",
    "%", "@", "---", "\n---\n", "\n...\n", "null", "~", "1", "a", "é", "\u{85}", "\u{feff}",
    "\u{1b}",
];

fn damage(text: &str, rng: &mut Rng) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive(|_| true).collect();
    for _ in 0..rng.usize(1..5) {
        let (place, piece) = (rng.usize(..pieces.len()), PIECES[rng.usize(..PIECES.len())]);
        match rng.usize(..4) {
            0 => _ = pieces.remove(place),
            1 => pieces[place] = piece,
            _ => pieces.insert(place, piece),
        }
    }
    pieces.concat()
}

#[test]
fn everyday_yaml_is_read_quickly() {
    for style in STYLES {
        assert!(check_readers_agree(style), "{style}");
    }
    for seed in seeds(100) {
        assert!(check_readers_agree(&Sketch::random(&mut Rng::with_seed(seed)).yaml()), "{seed}");
    }
}

#[test]
fn the_readers_agree_on_damaged_text() {
    let is_read = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let style = STYLES[rng.usize(..STYLES.len())];
        check_readers_agree(&damage(style, rng))
    };
    let all = seeds(20_000);
    let read = all.clone().filter(is_read).count();
    assert!(read * 10 >= all.count(), "only {read} were compared");
}

#[test]
fn aliases_mistakes_and_long_keys_are_left_to_serde_yaml() {
    let long_key = format!("{}: b", "a".repeat(1_025));
    for source in ["a: &b c\nd: *b", "<<: {a: b}", "a: b: c", "a: [b", "a: b\n---\nc: d", &long_key]
    {
        assert_eq!(quick::parse(source), None, "{source}");
    }
}

#[test]
fn the_check_of_shape_follows_all_that_serde_yaml_does() {
    let styles = [&RARE_STYLES[..], &STYLES].concat();
    let is_sound = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let style = styles[rng.usize(..styles.len())];
        check_shape_agrees(&damage(style, rng))
    };
    let all = seeds(5_000);
    let sound = all.clone().filter(is_sound).count();
    assert!(sound * 10 >= all.count(), "only {sound} were compared");
}
