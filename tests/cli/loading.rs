//! Definitions as people type them, and the errors for those that do not load.

use serde_json::Value;

use crate::support::{Project, root};

const HEAD: &str = "initial: s\nparams: {a: bool, b: bool, x: float}\nstates: [s, t]\n";

/// A load error: its rule, the text that it underlines, and its message with its help.
#[derive(Debug)]
pub struct Mistake {
    pub rule: String,
    pub underlined: String,
    pub words: String,
}

pub fn mistakes(name: &str, text: &str) -> Vec<Mistake> {
    let report = Project::new().with(name, text).fsm(&["lint", "--format", "json"]).json();
    let offset = |line: &Value, column: &Value| {
        let [line, column] = [line, column].map(|it| it.as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let mistake = |it: &Value| Mistake {
        rule: it["rule"].as_str().unwrap().to_owned(),
        underlined: text
            [offset(&it["line"], &it["column"])..offset(&it["end_line"], &it["end_column"])]
            .to_owned(),
        words: format!(
            "{}: {}",
            it["message"].as_str().unwrap(),
            it["help"].as_str().unwrap_or("")
        ),
    };
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|it| it["machine"].is_null()).map(mistake).collect()
}

#[track_caller]
pub fn has_one_mistake(name: &str, text: &str, (rule, underlined, words): (&str, &str, &str)) {
    let found = mistakes(name, text);
    let fits =
        |it: &Mistake| it.rule == rule && it.underlined == underlined && it.words.contains(words);
    assert!(matches!(&found[..], [only] if fits(only)), "{found:#?} in:\n{text}");
}

/// The definition as it was understood.
#[track_caller]
fn understood(contents: impl Into<Vec<u8>>) -> String {
    Project::new().fsm_with_input(&["convert", "-"], contents).exits(0).stdout
}

fn with_block_condition(condition: &str) -> String {
    format!("{HEAD}transitions:\n- from: s\n  when: {condition}\n  to: t\n")
}

#[test]
fn a_negation_on_its_own_line_is_read_as_written() {
    let script = "set a = true, x = 4\ntick\nexpect state s\nset a = false\ntick\nexpect state t\n";
    for condition in ["!a", "!a and x > 3", "!a # why", "!a and\n    x > 3", "! a", "!(a or b)"] {
        let project = Project::new().with("a.fsm.yaml", with_block_condition(condition));
        project.fsm_with_input(&["sim", "a.fsm.yaml", "-"], script).exits(0);
    }
}

#[test]
fn a_negation_anywhere_is_read_as_written_or_refused_with_advice() {
    let conditions = [
        "!a",
        "! a",
        "!a && b",
        "!a&&b",
        "!a || b",
        "!a or !b",
        "!(a or b)",
        "! (a)",
        "!!a",
        "! !a",
        "!x > 3",
        "!x >3",
        "!x < 3",
        "!true",
        "! true",
        "!`a`",
        "! \"a\"",
    ];
    let settings = [
        "transitions:\n- from: s\n  to: t\n  when: @\n",
        "transitions:\n- {from: s, to: t, when: @}\n",
        "transitions:\n- {when: @, from: s, to: t}\n",
        "never: [b, @, b]\n",
        "never:\n- &escaped \"\\x62\"\n- *escaped\n- @\n",
        "never: # odd line break\u{85}- @\n",
    ];
    for (setting, condition) in settings.iter().flat_map(|&it| conditions.map(|c| (it, c))) {
        let text = format!("{HEAD}{}", setting.replace('@', condition));
        let run = Project::new().fsm_with_input(&["convert", "-"], text.as_str());
        let is_right = match run.code {
            0 => run.stdout.contains(&format!("{condition:?}")),
            _ => run.stderr.contains("quote the whole condition"),
        };
        assert!(is_right, "{text}\n{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn what_editors_and_programs_write_is_the_same_definition() {
    let text = std::fs::read_to_string(root().join("fixtures/hero.fsm.yaml")).unwrap();
    let text = text.replace("\r\n", "\n");
    let marked = format!("\u{feff}{text}");
    let variants: [Vec<u8>; 13] = [
        marked.clone().into(),
        format!("\u{feff}{marked}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r\n").into(),
        text.replacen('\n', "\r", 3).into(),
        format!("%YAML 1.2\n---\n{text}...\n").into(),
        format!("---\n{text}---\n").into(),
        format!("{text}\u{1a}").into(),
        text.replace("states:", "\t\n\t# indented by a tab\nstates:").into(),
        text.replace(": ", ":\t").into(),
        text.replace("speed > 10}", "\"speed\n    > 10\"}").into(),
        text.replace("{plays: run}", "\n    <<: {plays: run}").into(),
    ];
    let expected = understood(text);
    for (place, variant) in variants.into_iter().enumerate() {
        assert_eq!(understood(variant), expected, "variant {place}");
    }
}

#[test]
fn json_loads_with_tabs_and_surrogate_pairs() {
    let json = "{\n\t\"initial\":\"\\ud83d\\ude00\",\n\t\"states\":{\"\\ud83d\\ude00\":null,\"a\\/b\":{}}\n}";
    assert!(understood(json).ends_with("initial: 😀\nstates: [😀, a/b]\n"));
}

#[test]
fn names_and_values_are_kept_as_typed() {
    let definition = "\
initial: off
params:
  ready: {type: Bool, default: True}
  speed: Float
  kind: {type: enum, values: [some, null], default: null}
states:
  off:
  no: {data: {id: !!str 5, pace: !!float 5}}
  007:
  1.0:
  True:
transitions:
  - from: off
    to: no
    when: >
      ready == false and
      kind == null
  - {from: no, on: yes, to: 007}
  - {from: 007, on: 0x10, to: 1.0}
  - {from: 1.0, on: ~x, to: True}
";
    let script = "tick\nexpect state off\nset ready = false\ntick\nexpect data id = \"5\"\n\
        travel no pace = 5.5\nsend yes\nsend 0x10\nsend ~x\n\
        expect path off -> no -> no -> 007 -> 1.0 -> True\n";
    let project = Project::new().with("a.fsm.yaml", definition);
    project.fsm_with_input(&["sim", "a.fsm.yaml", "-"], script).exits(0);
}

#[test]
fn a_mistake_in_a_condition_is_underlined_in_every_style_of_scalar() {
    for condition in [
        "a and sped > 1",
        "!a and sped > 1",
        "'a and sped > 1'",
        "\"\\x61 and sped > 1\"",
        "a and\n    sped > 1",
        ">-\n    a and\n    sped > 1",
        "|\n    a and\n    sped > 1",
    ] {
        let text = with_block_condition(condition).replace("x: float", "speed: float, größe: int");
        has_one_mistake("a.fsm.yaml", &text, ("unknown-name", "sped", "did you mean `speed`?"));
    }
}

#[test]
fn each_mistake_has_its_rule_its_place_and_its_cause() {
    let transitions = [
        ("{from: *, to: t}", "syntax", "*", "quote it"),
        ("{from: s, to: t, when: !a}", "syntax", "!a", "quote the whole condition"),
        ("{from: s, to: t, when: x = 3}", "syntax", "=", "write `==`"),
        ("{from: s, to: t, when: !a &b}", "syntax", "&", "write `and` or `&&`"),
        ("{from: s, to: t, when: &b}", "syntax", "&", "found `&`"),
        ("{from: s, to: t, when: (a or b}", "syntax", "(", "never closed"),
        ("{from: s, to: t, do: n--}", "syntax", "n--", "write `n -= 1`"),
        ("{from: s, to: t, push: t}", "syntax", "push", "both `to` and `push`"),
        ("{from: s}", "syntax", "{from: s}", "does nothing"),
        ("from: s\n\tto: t", "syntax", "\t", "indented with a tab"),
        ("from:\u{a0}s\n  to: t", "syntax", "\u{a0}", "only looks like a space"),
        ("{from: s, to: t}\n```", "syntax", "```", "Markdown"),
        ("{from: s, too: t}", "unknown-key", "too", "did you mean `to`?"),
        ("{from: s, to: t, if: a}", "unknown-key", "if", "did you mean `when`?"),
        ("{from: s, to: t, after: 1,5}", "unknown-key", "5", "`1.5`"),
        ("{from: s, to: t, <<: [a]}", "unknown-key", "<<", "no key"),
        ("{from: s, to: T}", "unknown-state", "T", "did you mean `t`?"),
        ("{from: “*”, to: t}", "unknown-state", "“*”", "curly"),
        ("from: s, t\n  to: t", "unknown-state", "s, t", "brackets"),
        ("{from: s, on: ht, to: t}\nevents: hit", "unknown-name", "ht", "`hit`"),
        ("{from: s, to: t, allow: flickr}", "unknown-name", "flickr", "`flicker`"),
        ("{from: s, to: t, plays: rn}\nanimations: run", "unknown-animation", "rn", "`run`"),
        ("{from: s, to: t, when: a, when: b}", "duplicate-name", "when", "repeated"),
        ("{from: s, to: t, on: null}", "type-mismatch", "null", "in quotes"),
        ("{from: s, to: t, when: a and x}", "type-mismatch", "x", "`x > 0`"),
        ("{from: s, to: t, when: a == b}", "type-mismatch", "a == b", "literal or a const"),
        ("{from: s, to: t, after: soon}", "type-mismatch", "soon", "`100ms`"),
        ("{from: s, pop: yes}", "type-mismatch", "yes", "`true` or `false`"),
        ("{from: s, to: t, after: 1e9}", "limit-exceeded", "1e9", "limit"),
    ];
    for (transition, rule, underlined, words) in transitions {
        let text = format!("{HEAD}transitions:\n- {transition}\n");
        has_one_mistake("a.fsm.yaml", &text, (rule, underlined, words));
    }
    let files = [
        ("", "missing-initial", "", "empty"),
        ("states: [s]", "missing-initial", "states", "`initial: s`"),
        ("initial: s\nstates:\n  s:\n  s:\n", "duplicate-name", "s", "declared twice"),
        ("initial: s\nstates: s, t", "unknown-state", "s", "brackets"),
        ("initial: s\nstates: s\nparams: {x:float}", "type-mismatch", "x:float", "a space"),
        ("initial: s\nstates: s\nversion: 2", "syntax", "2", "upgrade"),
        ("initial: s\nstates: s\n---\nname: b", "syntax", "", "second YAML document"),
        ("<<<<<<< HEAD\ninitial: s\n", "syntax", "<<<<<<<", "merge conflict"),
        (
            "initial: s\nstates: {s: , t: {needs: {n: int}}}\ntransitions: {from: s, to: t}",
            "missing-data",
            "t",
            "needs `n`",
        ),
        (
            "initial: s\nstates: s\nparams: {j: trigger}\ntransitions: {from: s, to: s, when: not j}",
            "type-mismatch",
            "j",
            "`else`",
        ),
    ];
    for (text, rule, underlined, words) in files {
        has_one_mistake("a.fsm.yaml", text, (rule, underlined, words));
    }
}

#[test]
fn all_mistakes_come_in_one_run_and_each_once() {
    let text = "\
initial: idel
params: {speed: flaot, ready: bool}
states:
  idle: {play: idle}
transitions:
  - {from: idle, to: run, when: speed > 1 and redy or redier}
  - {from: idle, to: idle, when: !!ready , after: -1}
";
    let found: Vec<_> = mistakes("a.fsm.yaml", text).into_iter().map(|it| it.underlined).collect();
    assert_eq!(found, ["idel", "flaot", "play", "run", "redy", "redier", "!!ready", "-1"]);
    let project = Project::new().with("a.fsm.yaml", text);
    project.fsm(&["lint"]).exits(1).prints("a.fsm.yaml:1:10");
    project.fsm(&["dot", "a.fsm.yaml"]).exits(2).complains("8 mistakes");
}
