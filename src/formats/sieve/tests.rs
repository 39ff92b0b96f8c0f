//! Small files stand in for large ones here: `check` is told that any size is large.

use std::path::Path;

use super::*;
use crate::formats::load;

/// More states and transitions than are left of any case, so that the excerpt is loaded.
const FILLER: usize = 4_000;

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// A sound definition, with `states` and `rest` at the ends of its states and its transitions.
fn definition(states: &str, rest: &str) -> String {
    let own_states = each(FILLER, |i| format!("  s{i}: {{doc: \"State {i}\"}}\n"));
    let transitions = each(FILLER, |i| format!("- {{from: s{i}, to: s0, when: a, after: 0.5}}\n"));
    format!(
        "initial: s0\nparams: {{a: bool}}\nstates:\n{own_states}{states}\n\
         transitions:\n{transitions}{rest}\n"
    )
}

fn scene(content: &str) -> String {
    let states = each(FILLER, |i| format!("<state name='s{i}' animation='a{i}'></state>\n"));
    format!(
        "<?xml version='1.0'?><scene><!-- <a> --><node kind='Sprite'/>\
         <node kind='StateMachine' start='s0'><param name='a' type='Bool'/>{states}{content}\
         </node></scene>"
    )
}

fn sifted(file: &str, text: &str) -> Option<Problem> {
    check(Format::of_file(Path::new(file), text), text, 0).err()
}

fn loaded(file: &str, text: &str) -> Vec<Problem> {
    assert!(text.len() <= limits::LARGE_BYTES);
    load(Path::new(file), text.into()).problems
}

fn nested(depth: usize) -> String {
    format!("{}a{}", "(".repeat(depth), ")".repeat(depth))
}

fn transition(fields: &str) -> String {
    definition("", &format!("- from: s0\n  to: s1\n  {fields}"))
}

/// `rest` comes after more declarations than are kept.
fn with_consts(rest: &str, fields: &str) -> String {
    let consts = each(40_000, |i| format!("  c{i}: 1\n"));
    transition(&format!("{fields}\nconsts:\n{consts}{rest}"))
}

#[test]
fn each_limit_is_found_as_loading_finds_it_and_only_when_passed() {
    type Case = (&'static str, usize, fn(usize) -> String);
    const YAML: &str = "a.fsm.yaml";
    let cases: [Case; 28] = [
        (YAML, 100_000_000, |n| transition(&format!("after: {n}"))),
        (YAML, 100_000_000, |n| transition(&format!("after: long\nconsts: {{long: {n}}}"))),
        (YAML, 100_000_000, |n| transition(&format!("with: {{}}\n  doc: &d {n}\n  after: *d"))),
        (YAML, 100_000_000, |n| transition(&format!("after: {n} ticks\ntick_rate: 1"))),
        (YAML, 100_000_000, |n| {
            let anchored = each(700, |i| format!("- &t{i} {{from: s1, to: s2}}\n"));
            definition("", &format!("{anchored}- {{<<: *t0, after: {n}}}"))
        }),
        (YAML, 1_000_000, |n| {
            let shared = each(10_000, |i| format!("  t{i}: &t{i} {{}}\n  u{i}: *t{i}\n"));
            definition(&shared, &format!("tick_rate: {n}"))
        }),
        (YAML, 100_000_000, |n| with_consts(&format!("  long: {n}"), "after: long")),
        (YAML, 4_096, |n| {
            let values = each(n, |i| format!("v{i}, "));
            with_consts(&format!("vars: {{e: {{type: enum, values: [{values}]}}}}"), "")
        }),
        (YAML, 1_000_000, |n| definition("", &format!("tick_rate: {n}"))),
        (YAML, 64, |n| transition(&format!("when: {}", nested(n)))),
        (YAML, 64, |n| transition(&format!("when: >-\n    {}", nested(n)))),
        (YAML, 64, |n| transition(&format!("when: \"a or\n    {}\"", nested(n)))),
        (YAML, 64, |n| transition(&format!("when: {}a", "not\n    ".repeat(n)))),
        (YAML, 64, |n| definition("", &format!("never: [not a, {}]", nested(n)))),
        (YAML, 10_000, |n| transition(&format!("when: {}", vec!["a"; n].join("&&")))),
        (YAML, 4_096, |n| transition(&format!("on: {}", "e".repeat(n)))),
        (YAML, 4_096, |n| transition(&format!("do: [h, {}]", "h".repeat(n)))),
        (YAML, 4_096, |n| definition(&format!("  ? {}", "s".repeat(n)), "")),
        (YAML, 4_096, |n| definition(&format!("  t: {{plays: {}}}", "p".repeat(n)), "")),
        (YAML, 256, |n| {
            let data = each(128, |i| format!("d{i}: 1, "));
            let needs = each(n - 128, |i| format!("n{i}: int, "));
            definition(&format!("  t: {{data: {{{data}}}, needs: {{{needs}}}}}"), "")
        }),
        (YAML, 4_096, |n| {
            let values = each(n, |i| format!("v{i}, "));
            definition("", &format!("vars: {{e: {{type: enum, values: [{values}]}}}}"))
        }),
        (YAML, 4_095, |n| {
            definition("", &format!("vars:\n{}", each(n, |i| format!(" v{i}: bool\n"))))
        }),
        ("a.xml", 100_000_000, |n| scene(&format!("<transition from='s0' to='s1' after='{n}'/>"))),
        ("a.xml", 64, |n| {
            scene(&format!("<transition when=\"{}\" from='s0' to='s1'/>", nested(n)))
        }),
        ("a.xml", 9_999, |n| {
            let when = vec!["a"; n].join(" &amp;&amp; ");
            scene(&format!("<transition from='s0' to='s1' when='{when}' guard='g'/>"))
        }),
        ("a.xml", 4_094, |n| {
            let call = |i| format!("<transition from='s0' to='s1' when='g{i}()' guard='h()'/>");
            scene(&each(n, call))
        }),
        ("a.xml", 4_096, |n| scene(&format!("<state name = '{}'/>", "s".repeat(n)))),
        ("a.xml", 4_095, |n| scene(&each(n, |i| format!("<param name='p{i}' type='Bool'/>")))),
    ];
    for (place, (file, limit, text)) in cases.into_iter().enumerate() {
        assert_eq!(sifted(file, &text(limit)), None, "case {place}");
        assert_eq!(loaded(file, &text(limit)), [], "case {place}");
        let past = text(limit + 1);
        let problem = sifted(file, &past).unwrap_or_else(|| panic!("case {place} got through"));
        assert!(loaded(file, &past).contains(&problem), "case {place}: {problem:?}");
    }
}

#[test]
fn wildcards_count_for_the_states_that_were_cut() {
    let most = limits::EDGES / FILLER;
    let yaml = |count| definition("", &"- {from: '*', to: s0}\n".repeat(count));
    let xml = |count| scene(&"<transition from='*' to='s0'/>".repeat(count));
    // The definition's own transitions come to as much as one wildcard.
    assert_eq!(sifted("a.fsm.yaml", &yaml(most - 1)), None);
    assert_eq!(sifted("a.xml", &xml(most)), None);
    for (file, text) in [("a.fsm.yaml", yaml(most)), ("a.xml", xml(most + 1))] {
        let (problem, expected) = (sifted(file, &text).unwrap(), loaded(file, &text).remove(0));
        assert_eq!(problem.message, expected.message);
        assert_eq!(problem.span.join(expected.span), expected.span);
    }
}

#[test]
fn limits_on_the_yaml_itself_are_found_past_aliases_tags_and_blocks_of_text() {
    let start = "a: &b [c, c, c, c, c, c]\nd: |\n  [e\nf: !g\n\t\n";
    let doubled = each(30, |i| format!("a{}: &a{} [*a{i}, *a{i}]\n", i + 1, i + 1));
    for (rest, words) in [
        (format!("h: [{}]", "c,".repeat(limits::LIST_ITEMS + 1)), "a list may have 1000000 items"),
        (format!("h: [{}]", "*b,".repeat(limits::YAML_NODES / 7)), "over 5000000 values"),
        (format!("a0: &a0 [x]\n{doubled}"), "over 5000000 values"),
        (format!("h: &h {}\ni: [{}]", "x".repeat(1 << 20), "*h, ".repeat(64)), "64 MiB"),
        (format!("h: {}", "[".repeat(65)), "YAML may nest"),
    ] {
        let problem = sifted("a.fsm.yaml", &format!("{start}{rest}")).unwrap();
        assert!(problem.message.contains(words), "{problem:?}");
    }
}

#[test]
fn what_only_looks_past_a_limit_gets_through() {
    let huge = "- {from: s0, to: s1, after: 1e12}";
    let overridden = format!("  <<: {{s1: {{plays: {}}}}}", "p".repeat(5_000));
    for text in [
        transition(&format!("doc: |\n    {huge}")),
        transition(&format!("doc: \"one\n{huge}\n- two\"")),
        transition(&format!("doc: one\n    {}", huge.replace(": ", ":"))),
        transition(&format!("doc: {}\n# {huge}", nested(100))),
        definition("  t: {data: {after: 1e12, when: ((((, from: '*'}}", ""),
        definition(&overridden, ""),
        with_consts("  rate: 1000\ntick_rate: rate", "after: 1e10 ticks"),
    ] {
        assert_eq!(loaded("a.fsm.yaml", &text), []);
        assert_eq!(sifted("a.fsm.yaml", &text), None);
    }
    let huge = "<transition from='s0' to='s1' after='1e12'/>";
    for content in
        [format!("<!-- {huge} -->"), format!("<![CDATA[{huge}]]>"), format!("<a>{huge}</a>")]
    {
        assert_eq!(loaded("a.xml", &scene(&content)), []);
        assert_eq!(sifted("a.xml", &scene(&content)), None);
    }
}

#[test]
fn a_small_file_is_left_to_report_all_its_mistakes_unless_aliases_make_it_large() {
    let is_refused = |text: &str| check(Format::Yaml, text, limits::LARGE_BYTES).is_err();
    let hooks = format!("  t: {{enter: &all [{}]}}\n", each(1_000, |i| format!("h{i}, ")));
    let repeats = each(1_000, |i| format!("  t{i}: {{enter: *all}}\n"));
    let huge = "- {from: s0, to: s1, after: 1e12}";
    assert!(!is_refused(&definition(&hooks, huge)));
    assert!(is_refused(&definition(&(hooks + &repeats), huge)));
}
