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
        ("{from: s, to: t, when: a == x}", "type-mismatch", "a == x", "a float"),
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

/// A definition that loads, with each of `changes` in the place of the line with its key.
fn timed_and_nested(changes: &str) -> String {
    const LINES: [&str; 7] = [
        "initial: a",
        "states: {a: {initial: p, states: [p, q]}, b: }",
        "params: {x: bool, n: int, j: trigger, k: button}",
        "vars: {v: bool}",
        "consts: {d: 2s}",
        "timers: {t: 1s}",
        "events: {e: {f: int}, g: , h: {f: float}}",
    ];
    let key = |line: &str| line.split(':').next().unwrap().to_owned();
    let kept = LINES.into_iter().filter(|line| changes.lines().all(|it| key(it) != key(line)));
    kept.chain([changes]).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_misuse_in_a_transition_names_its_place_and_its_fix() {
    let mismatches = [
        ("on: e, for: 1s", "1s", "cannot go with `on`: write `after`"),
        ("when: j, for: 1s", "1s", "make it a bool"),
        ("when: pressed(k), for: 1s", "1s", "write `k` alone"),
        ("when: x, for: 0", "0", "above zero"),
        ("after: 2s, before: 1s", "1s", "`before` has to be above `after`"),
        ("after: d, before: 2s", "2s", "`before` has to be above `after`"),
        ("before: 0", "0", "above zero"),
        ("after: t", "t", "write `when: expired(t)`"),
        ("after: d ticks", "d ticks", "is not a duration"),
        ("when: n > d", "d", "without a unit"),
        ("on: g, when: f > 1", "f", "the `do` of a transition on `e`"),
        ("when: f > 1", "f", "is a field of the event `e`"),
        ("on: e, do: v = f", "f", "an int"),
        ("on: [e, g], when: f > 1", "f", "the event `g` has no field `f`"),
        ("on: [e, h], when: f > 1", "f", "another type or range"),
        ("when: not t", "t", "ask for `running(t)` or `expired(t)`"),
        ("when: t > 1", "t", "is a timer"),
        ("when: n > t", "t", "is a timer"),
        ("do: t = 0", "t", "`start` or `stop` it"),
        ("when: running(x)", "x", "is a bool, not a timer: declare a timer"),
        ("do: start d", "d", "is a const, not a timer"),
        ("do: start b", "b", "is a state, not a timer"),
        ("do: stop j", "j", "`clear` clears it"),
        ("do: clear t", "t", "write `stop`"),
        ("do: clear v", "v", "set a var with `=`"),
        ("do: {start: t}", "{start: t}", "with no colon"),
        ("when: finished(b)", "b", "never finishes"),
    ];
    let others = [
        ("do: start t 2s", "syntax", "start t 2s", "where it is declared"),
        ("do: start(t)", "syntax", "start(t)", "write `start t`"),
        ("do: restart t", "syntax", "restart t", "runs it from zero"),
        ("when: running(t) == true", "syntax", "=", "write it alone"),
        ("on: e, when: e.f > 1", "syntax", ".", "without its event's name"),
        ("do: start u", "unknown-name", "u", "the timers are `t`"),
        ("when: q", "unknown-name", "q", "ask for `in(q)`"),
        ("do: bow}\nhooks: [wave]\n#", "unknown-name", "bow", "the hooks are `wave`"),
        ("when: in(a.q)", "unknown-state", "a.q", "write `q` alone"),
        ("start: t", "unknown-key", "start", "`do: start cooldown`"),
        ("in: a", "unknown-key", "in", "`when: in(STATE)`"),
        ("until: 1s", "unknown-key", "until", "did you mean `before`?"),
        ("zzz: 1", "unknown-key", "zzz", "`reenter`, `doc` and `allow`"),
    ];
    let mismatches = mismatches.map(|(keys, place, fix)| (keys, "type-mismatch", place, fix));
    for (keys, rule, place, fix) in mismatches.into_iter().chain(others) {
        let text = timed_and_nested(&format!("transitions: {{from: a, to: b, {keys}}}"));
        has_one_mistake("a.fsm.yaml", &text, (rule, place, fix));
    }
}

#[test]
fn each_misuse_in_a_declaration_names_its_place_and_its_fix() {
    for (line, rule, place, fix) in [
        ("timers: [t]", "type-mismatch", "t", "write it as `2s`"),
        ("timers: {t: 0}", "type-mismatch", "0", "`1 tick`"),
        ("timers: {t: {lasts: 1s, in: [a, b]}}", "type-mismatch", "[a, b]", "name one state"),
        ("timers: {t: {lasts: 1s, in: z}}", "unknown-state", "z", "the states are"),
        ("timers: {t: {duration: 1s}}", "unknown-key", "duration", "did you mean `lasts`?"),
        ("timers: {t: {lasts: 1s, repeat: true}}", "unknown-key", "repeat", "`for: 1s`"),
        ("timers: {x: 1s}", "duplicate-name", "x", "declared twice"),
        ("timers: {anim_done: 1s}", "duplicate-name", "anim_done", "another name"),
        ("params: {z: timer}", "type-mismatch", "timer", "under `timers`"),
        ("params: {z: {type: button, lasts: 1s}}", "type-mismatch", "1s", "only a trigger"),
        ("params: {z: {type: bool, in: b}}", "type-mismatch", "b", "only a cue"),
        ("params: {z: {type: trigger, in: b}}", "type-mismatch", "b", "add `lasts`"),
        ("events: {e: int}", "type-mismatch", "int", "a name and a type"),
        ("events: {e: {f: string}}", "type-mismatch", "string", "`float` and `enum`"),
        ("events: {e: {f: trigger}}", "type-mismatch", "trigger", "under `params`"),
        ("events: {e: {t: int}}", "duplicate-name", "t", "rename one"),
        ("tick_rate: d", "type-mismatch", "2s", "with no unit"),
        ("never: {for: 1s}", "syntax", "{for: 1s}", "has no `when`"),
        ("never: f > 1", "type-mismatch", "f", "is a field"),
        ("assume: running(t)", "type-mismatch", "running(t)", "what the game guarantees"),
        ("home: z", "unknown-state", "z", "the states are"),
        ("parallel: true", "unknown-key", "parallel", "a key of a state"),
        ("zzz: 1", "unknown-key", "zzz", "`version` and `layout`"),
    ] {
        has_one_mistake("a.fsm.yaml", &timed_and_nested(line), (rule, place, fix));
    }
}

#[test]
fn each_misuse_of_nesting_names_its_place_and_its_fix() {
    let need = "{needs: {z: int}}";
    let too_deep = (1..=16).rev().fold(String::new(), |inner, level| {
        format!("{{initial: s{level}, states: {{s{level}: {inner} }}}}")
    });
    for (state, rule, place, fix) in [
        ("{states: [p, q]}", "missing-initial", "a", "add `initial: p`, or `parallel: true`"),
        ("{initial: b, states: [p]}", "missing-initial", "b", "a child of `a`"),
        ("{initial: r, states: {p: {initial: r, states: r}}}", "missing-initial", "r", "name `p`"),
        ("{initial: b}", "type-mismatch", "b", "remove `initial`"),
        ("{parallel: true, initial: p, states: p}", "type-mismatch", "p", "remove `initial`"),
        ("{parallel: true}", "type-mismatch", "a", "has no regions"),
        ("{parallel: yes, states: p}", "type-mismatch", "yes", "write `parallel: true`"),
        ("{history: true}", "type-mismatch", "a", "no states to remember"),
        ("{history: deep, initial: p, states: p}", "type-mismatch", "deep", "inner states too"),
        ("{history: true, parallel: true, states: p}", "type-mismatch", "a", "on each region"),
        ("{instant: true, initial: p, states: p}", "type-mismatch", "a", "on the leaves"),
        ("{data: {z: d}}", "type-mismatch", "d", "is a duration"),
        ("[p, q]", "type-mismatch", "[p, q]", "under its `states`"),
        ("{initial: a, states: a}", "duplicate-name", "a", "unique in the whole machine"),
        ("{p: {plays: z}}", "unknown-key", "p", "under its `states`"),
        ("{initial: p, children: p}", "unknown-key", "children", "did you mean `states`?"),
        ("{on: {e: b}}", "unknown-key", "on", "the top-level `transitions`"),
        ("{timers: {u: 1s}}", "unknown-key", "timers", "`in: STATE`"),
        ("{parent: b}", "unknown-key", "parent", "the `states` of its parent"),
        (&format!("{{initial: p, states: {{p: {need}}}}}"), "missing-data", "p", "with a default"),
        (&format!("{{parallel: true, states: {{p: {need}}}}}"), "missing-data", "p", "a region"),
        (&too_deep, "limit-exceeded", "s16", "16 levels deep"),
    ] {
        let text = timed_and_nested(&format!("states: {{a: {state}, b: }}"));
        has_one_mistake("a.fsm.yaml", &text, (rule, place, fix));
    }
    let needy = "states: {a: , b: {needs: {z: int}, initial: p, states: p}}";
    for (lines, rule, place, fix) in [
        ("initial: p", "missing-initial", "p", "name `a`"),
        ("transitions: {from: b, push: p}", "type-mismatch", "p", "push `a`"),
        ("transitions: {from: b, to: [p, q], do: z}", "type-mismatch", "[p, q]", "name one state"),
        (&format!("{needy}\ntransitions: {{from: a, to: p}}"), "missing-data", "p", "lead to `b`"),
    ] {
        has_one_mistake("a.fsm.yaml", &timed_and_nested(lines), (rule, place, fix));
    }
}

#[test]
fn the_words_of_timers_stay_usable_as_names() {
    let definition = "
initial: start
params: {running: bool, expired: trigger, finished: button}
vars: {stop: bool, clear: {type: int, min: 0, max: 2}}
timers: {start: 1s}
events: [clear, null]
states: {start: {exit: [start, stop, clear, start start]}, finished: }
transitions:
  - from: start
    when: running and expired and pressed(finished) and not running(start)
    do: [stop = true, clear += 1]
    to: finished
";
    let script = "set running, expired\ntap finished\nexpect calls clear = 1
expect that stop and clear == 1 and in(finished) and running(start)";
    Project::new()
        .with("a.fsm.yaml", definition)
        .fsm_with_input(&["sim", "a.fsm.yaml"], script)
        .exits(0);
}

#[test]
fn a_name_in_place_of_a_value_has_to_be_of_its_type() {
    for (action, message) in [
        ("was_paused = score", "`score`, an int"),
        ("best += paused", "`paused`, a bool"),
        ("mood = paused", "`paused`, a bool"),
    ] {
        let definition = format!(
            "initial: a
params: {{paused: bool}}
vars:
  was_paused: bool
  best: {{type: int, min: 0, max: 9}}
  score: {{type: int, min: 0, max: 9}}
  mood: {{type: enum, values: [calm, score]}}
states: {{a: {{enter: [mood = score, {action}]}}}}"
        );
        let project = Project::new().with("a.fsm.yaml", definition);
        project.fsm(&["gen", "a.fsm.yaml"]).exits(2).complains(message).complains("1 mistake");
    }
}
