//! Input at and past the limits, and input that could harm a terminal. The numbers are those of
//! docs/limits.md.

use crate::support::{Project, Run};

const FILE: &str = "a.fsm.yaml";
const HEAD: &str = "initial: s\nstates: [s, t]\nparams: {a: bool}\n";

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn with_condition(condition: &str) -> String {
    format!("{HEAD}transitions: {{from: s, to: t, when: \"{condition}\"}}")
}

fn scene(content: &str) -> String {
    format!(r#"<node kind="StateMachine" start="s"><state name="s"/>{content}</node>"#)
}

/// Each layer has the same machine of 999 states, and so counts for 1,000.
fn controller(layers: usize, state_fields: &str) -> String {
    let layers = "  - m_StateMachine: {fileID: 2}\n".repeat(layers);
    let children = each(999, |i| format!("  - m_State: {{fileID: {}}}\n", 10 + i));
    let states = each(999, |i| {
        format!("--- !u!1102 &{}\nAnimatorState:\n  m_Name: s{i}\n{state_fields}", 10 + i)
    });
    format!(
        "%YAML 1.1\n--- !u!91 &1\nAnimatorController:\n  m_AnimatorLayers:\n{layers}\
         --- !u!1107 &2\nAnimatorStateMachine:\n  m_ChildStates:\n{children}{states}"
    )
}

fn resource(states: usize) -> String {
    let states = each(states, |i| format!("states/s{i}/node = null\n"));
    format!("[gd_resource type=\"AnimationNodeStateMachine\" format=3]\n[resource]\n{states}")
}

#[track_caller]
fn is_refused(run: Run) {
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!(said.len() < 2_000, "{} bytes", said.len());
    assert!(matches!(run.code, 1 | 2) && said.contains("limit-exceeded"), "{}: {said}", run.code);
}

#[test]
fn each_limit_is_reached_and_not_passed() {
    type Case = (&'static str, usize, fn(usize) -> String);
    let cases: [Case; 14] = [
        (FILE, 4_096, |n| format!("{HEAD}events: {}", "e".repeat(n))),
        (FILE, 4_096, |n| format!("{HEAD}transitions: {{from: s, do: {}}}", "h".repeat(n))),
        (FILE, 64, |n| with_condition(&format!("{}a{}", "(".repeat(n), ")".repeat(n)))),
        (FILE, 10_000, |n| with_condition(&vec!["a"; n].join(" or "))),
        (FILE, 4_096, |n| {
            format!("initial: s\nstates: s\nparams:\n{}", each(n, |i| format!("  p{i}: bool\n")))
        }),
        (FILE, 4_096, |n| {
            let values = each(n, |i| format!("v{i}, "));
            format!("{HEAD}vars: {{e: {{type: enum, values: [{values}]}}}}")
        }),
        (FILE, 256, |n| {
            let data = each(n, |i| format!("d{i}: 1, "));
            format!("initial: s\nstates: {{s: {{data: {{{data}}}}}}}")
        }),
        (FILE, 1_000_000, |n| format!("{HEAD}tick_rate: {n}")),
        (FILE, 100_000_000, |n| format!("{HEAD}transitions: {{from: s, to: t, after: {n}}}")),
        ("a.xml", 4_096, |n| scene(&each(n, |i| format!("<param name='p{i}' type='Bool'/>")))),
        ("a.xml", 256, |n| scene(&("<a>".repeat(n - 1) + &"</a>".repeat(n - 1)))),
        ("a.xml", 256, |n| scene(&format!("<a {}/>", each(n, |i| format!("a{i}='' "))))),
        ("a.controller", 100, |n| controller(n, "")),
        ("a.tres", 100_000, resource),
    ];
    for (file, limit, text) in cases {
        Project::new().with(file, text(limit)).fsm(&["list", file]).exits(0);
        is_refused(Project::new().with(file, text(limit + 1)).fsm(&["lint", file]));
    }
}

#[test]
fn small_files_that_would_take_much_are_refused() {
    let doubled = each(40, |i| format!("a{}: &a{} [*a{i}, *a{i}]\n", i + 1, i + 1));
    let states = each(4_000, |i| format!("s{i}, "));
    let texts = [
        format!("doc: {}{}", "[".repeat(65), "]".repeat(65)),
        format!("doc: {}", "[".repeat(100_000)),
        format!("doc: {}", "[\"]\", ".repeat(100_000)),
        "- ".repeat(100_000),
        each(100, |depth| format!("{:depth$}a:\n", "")),
        format!("a0: &a0 [x]\n{doubled}"),
        "a: &a [*a]".to_owned(),
        format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(100)),
        format!(
            "initial: s0\nstates: [{states}]\ntransitions:\n{}",
            "- {from: '*', to: s0}\n".repeat(2_501)
        ),
    ];
    for text in texts {
        is_refused(Project::new().with(FILE, text).fsm(&["lint"]));
    }
    let states = each(2_000, |i| format!("<state name='s{i}'/>"));
    let machine = scene(&(states + &"<transition from='*' to='s'/>".repeat(2_000)));
    let several = format!("<scene>{}</scene>", machine.repeat(3));
    is_refused(Project::new().with("a.xml", several).fsm(&["lint"]));
    let reread = controller(99, &format!("  m_Tag: {}\n", "t".repeat(1_500)));
    is_refused(Project::new().with("a.controller", reread).fsm(&["lint"]).prints("128 MiB"));
}

#[test]
fn what_is_within_the_limits_is_not_taken_for_past_them() {
    let aliases =
        format!("{HEAD}transitions:\n- &t {{from: s, to: t}}\n{}", "- *t\n".repeat(5_000));
    let ranges = "- from: *s\n  to: t\n  doc: speed in [0, 1)\n".repeat(1_000);
    let brackets = format!("{HEAD}transitions:\n- {{from: &s s, to: t}}\n{ranges}");
    let expression = format!(
        "[gd_resource type=\"AnimationNodeStateMachine\" format=3]\n\
         [sub_resource type=\"AnimationNodeStateMachineTransition\" id=\"t\"]\n\
         advance_mode = 2\nadvance_expression = \"{}a\"\n[resource]\nstates/s/node = null\n\
         transitions = [\"Start\", \"s\", SubResource(\"t\")]\n",
        "a or ".repeat(2_000)
    );
    for (file, text) in [(FILE, aliases), (FILE, brackets), ("a.tres", expression)] {
        Project::new().with(file, text).fsm(&["list", file]).exits(0);
    }
}

#[test]
fn a_mistake_and_a_limit_are_each_called_what_they_are_where_they_are() {
    let open_quote = "\n<state name=\"t/>".to_owned() + &"\n<state name=\"u\"/>".repeat(300);
    let entity = format!("<!DOCTYPE node [\n<!ENTITY a 'b'>]>{}", scene(""));
    for (file, text, said) in [
        ("a.xml", scene(&open_quote), "a.xml:3:1: error[syntax]"),
        ("a.xml", entity, "a.xml:2:1: error[limit-exceeded]: XML may declare no entities"),
        (FILE, format!("{HEAD}# é\u{c}\n"), "a.fsm.yaml:4:4: error[syntax]"),
    ] {
        Project::new().with(file, text).fsm(&["lint", "--format", "short"]).exits(1).prints(said);
    }
    let project = Project::new().with(FILE, HEAD).with("a.csv", "a,dt\n1,100000001\n");
    project.fsm(&["sim", FILE, "a.csv"]).exits(2).complains("up to 100000000 seconds");
}

#[test]
fn a_limit_at_the_end_of_a_large_file_is_reported_with_its_other_mistakes() {
    let sound = "- {from: s, to: t}\n".repeat(60_000);
    let (first, last) = ("- {from: s, to: nowhere}", "- {from: s, to: t, after: 1e12}");
    let project = Project::new().with(FILE, format!("{HEAD}transitions:\n{first}\n{sound}{last}"));
    let run = project.fsm(&["lint", "--format", "short"]).exits(1);
    run.prints("nowhere").prints("a.fsm.yaml:60006:27: error[limit-exceeded]");

    let script = format!("jump\n{}wait 1e12\n", "tick\n".repeat(250_000));
    let run = Project::new().with(FILE, HEAD).fsm_with_input(&["sim", FILE, "-"], script);
    is_refused(run.complains("jump").complains(":250002:6"));
}

#[test]
fn a_line_is_stopped_once_it_has_run_too_many_busy_ticks() {
    let restless = format!("{HEAD}transitions: [{{from: s, to: t}}, {{from: t, to: s}}]");
    let project = Project::new().with(FILE, restless);
    // Empty rounds use up most of the limit, far sooner than ticks would in a debug build.
    let script = |ticks| format!("repeat 1\nrepeat 9999990\nend\ntick {ticks}\nend");
    let run = |ticks| project.fsm_with_input(&["sim", FILE, "-", "--quiet"], script(ticks));
    run(10).exits(0);
    is_refused(run(11).complains("<stdin>:4:1"));
}

#[test]
fn every_command_refuses_a_file_that_is_too_big_and_keeps_its_old_output() {
    let project = Project::new()
        .with(FILE, format!("{HEAD}{}", "#".repeat(32 << 20)))
        .with("a.sim", "machine a.fsm.yaml\ntick\n")
        .with("out", "old");
    for command in ["dot", "gen", "convert", "merge", "sim"] {
        is_refused(project.fsm(&[command, FILE, "-o", "out"]));
        assert_eq!(project.read("out"), "old", "{command}");
    }
    let others: [&[&str]; 5] =
        [&["lint"], &["list"], &["test"], &["diff", FILE, FILE], &["rename", FILE, "s", "u"]];
    others.into_iter().for_each(|arguments| is_refused(project.fsm(arguments)));
}

#[test]
fn a_script_may_ask_for_only_so_much_time() {
    let project = Project::new().with(FILE, HEAD);
    let run = |script: &str| project.fsm_with_input(&["sim", FILE, "-"], script);
    run("tick 1000000000\ntick dt=100000000s").exits(0);
    for script in ["tick 1000000001", "tick 99999999999999999999", "tick dt=100000001s", "wait 1e8"]
    {
        is_refused(run(script));
    }
}

#[test]
fn a_huge_line_is_not_echoed_and_mistakes_are_not_listed_for_ever() {
    let project = Project::new().with(FILE, with_condition(&"b".repeat(1 << 20)));
    for format in ["human", "short", "json", "github", "sarif", "junit"] {
        let run = project.fsm(&["lint", "--format", format]).exits(1);
        assert!(run.stdout.matches("bbbbbbbbbb").count() < 100, "{format}");
    }
    project.write(FILE, format!("{HEAD}never: [{}]", "nobody, ".repeat(5_000)));
    let run = project.fsm(&["lint", "--format", "short"]).prints("stopped after 1000 mistakes");
    assert!(run.stdout.lines().count() < 1_010);
}

/// Each `@` becomes characters that would clear the screen, ring, and turn the text around.
const HOSTILE: &str = r#"
name: "m@"
doc: "d@"
initial: "a@"
consts: {"c@": 1}
params: {"p@": bool, "unused@": bool, "e@": {type: enum, values: ["v@", "w@"]}}
vars: {"f@": bool}
states:
  "a@": {plays: "clip@", enter: ["`h@`", "`f@` = true"], data: {"n@": "t@"}, doc: "d@"}
  "b@":
  "lost@":
  "twin@":
transitions:
  - {from: "a@", to: "b@", when: "`p@` and `e@` == `v@`", doc: "d@"}
  - {from: "b@", to: "a@", when: "`p@`", with: {"n@": "u@"}}
  - {from: "a@", to: "twin@", on: "go@"}
  - {from: "twin@", to: "a@", when: "`p@` and not `p@`"}
never: "in(`twin@`)"
"#;

#[test]
fn control_characters_in_names_reach_no_terminal() {
    const RAW: &str = "\u{1b}[2J\u{7}\u{9b}\u{202e}";
    let definition = HOSTILE.replace('@', r"\e[2J\a\x9b\u202e");
    let script = "machine a.fsm.yaml\nset `p@` = true\ntick 2\nsend `go@`\ntick\nexpect state `b@`";
    let project = Project::new()
        .with(FILE, &definition)
        .with("other.fsm.yaml", definition.replace(" and not ", " or not "))
        .with("broken.fsm.yaml", definition.replace("to: \"", "to: \"x"))
        .with("raw.fsm.yaml", format!("initial: a{RAW}"))
        .with("a.xml", scene("<state name='b&#x9b;&#x202e;'/>"))
        .with("a.sim", script.replace('@', RAW))
        .with("broken.sim", "machine a.fsm.yaml\nsend x@".replace('@', RAW))
        .with("a.csv", "frame,p@,x@,state\n1@,true,,lost@\n".replace('@', RAW));
    if cfg!(unix) {
        project.write(&format!("named{RAW}.fsm.yaml"), HEAD);
        project.write(&format!("named{RAW}.sim"), "machine nowhere");
    }
    let commands = "\
        list; list --format json; lint --notes; lint --notes --format short; lint --format json; \
        lint --format github; lint --format sarif; lint --format junit; test; test --format junit; \
        sim A a.sim --why; sim A a.sim --why --format jsonl; sim A a.sim --why --format csv; \
        sim A broken.sim; sim A a.csv; dot A; dot A --lint; dot A --format mermaid; \
        dot A --trace a.sim; dot broken.fsm.yaml; dot A --machine x; gen A; gen A --recorder; \
        convert A; convert a.xml; merge A; merge A --format json; merge A a@ b@; \
        diff A other.fsm.yaml; diff A other.fsm.yaml --format json; diff A a.xml; \
        rename A b@ b --dry-run; rename A x@ y; rename other.fsm.yaml b@ b; new x@; dot x@";
    for command in commands.split("; ") {
        let command = command.replace(" A", &format!(" {FILE}")).replace('@', RAW);
        let run = project.fsm(&command.split(' ').collect::<Vec<_>>());
        let said = run.stdout + &run.stderr;
        assert!((0..=2).contains(&run.code) && !said.contains("--help"), "{command:?}: {said:?}");
        let is_raw = |line: &&str| line.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']);
        assert_eq!(said.lines().find(is_raw), None, "{command:?}");
    }
}
