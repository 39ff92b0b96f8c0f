//! `fsm rename`

use std::fs;

use crate::support::Project;

const FILE: &str = "a.fsm.yaml";

/// Renames `old` where `template` has `@`, and expects `new` in just those places.
#[track_caller]
fn renames_marked(template: &str, old: &str, new: &str, kind: &str) {
    let project = Project::new().with(FILE, template.replace('@', old));
    let places = format!("in {} places", template.matches('@').count());
    project.fsm(&["rename", FILE, old, new, "--kind", kind]).exits(0).prints(&places);
    assert_eq!(project.read(FILE), template.replace('@', new));
}

#[test]
fn a_state_is_renamed_but_not_what_shares_its_name() {
    let template = "\
# jump is the fun one
initial:   @
params: {jump: trigger}
states:
  idle:
  '@': {plays: jump, enter: jump, doc: jump, data: {jump: jump}}   # jump!
transitions:
  - {from: [idle, @], on: jump, to: \"@\", when: jump}
  - {from: \"*\", except: @, on: up, push: @, plays: jump}
  - from: idle
    reset: @
never: [jump and not in(@) and in( @ )]
";
    renames_marked(template, "jump", "leap", "state");
    let as_event = template.replace('@', "jump").replace("on: jump", "on: @") + "events: [@, up]\n";
    renames_marked(&as_event, "jump", "leap", "event");
}

#[test]
fn a_parameter_is_renamed_in_conditions_of_every_style() {
    let template = r#"
initial: a
params:
  @: bool
  ready_too: bool
  mode: {type: enum, values: [ready, busy]}
states: [a, ready]
transitions:
  - from: a
    to: ready
    when: !@
  - from: a
    to: ready
    when: !@ and ready_too and mode == ready or
      false != @
  - {from: a, to: ready, when: "ready == mode\tand !@"}
  - from: a
    to: ready
    when: >-
      ready_too
      and @
assume: '@ or ready_too'
"#;
    renames_marked(template, "ready", "set", "param");
}

#[test]
fn a_var_is_renamed_in_actions_but_a_hook_is_not() {
    let template = "\
initial: a
vars:
  @: {type: int, min: 0, max: 3}
states:
  a: {enter: [@ = 0, hits, hits-twice], update: @+=1}
transitions:
  - {from: a, when: 2 < @, do: @ -= 1}
";
    renames_marked(template, "hits", "blows", "var");
}

#[test]
fn a_new_name_gets_the_quotes_and_backticks_that_it_needs() {
    let definition = |key: &str, first: &str, second: &str, third: &str| {
        format!(
            "initial: a\nparams: {{{key}: bool}}\nstates: a\nnever:\n- {first}\n- {second}\n- {third}\n"
        )
    };
    for (new, key, first, second, third) in [
        ("on ice", "on ice", "\"`on ice`\"", "\"!`on ice`\"", "'not `on ice`'"),
        ("it's", "it's", "\"`it's`\"", "\"!`it's`\"", "'not `it''s`'"),
        ("off", "\"off\"", "\"off\"", "!off", "'not off'"),
        ("größe", "größe", "größe", "\"!größe\"", "'not größe'"),
        ("a: \"b", r#""a: \"b""#, r#""`a: \"b`""#, r#""!`a: \"b`""#, "'not `a: \"b`'"),
    ] {
        let project = Project::new().with(FILE, definition("x", "x", "!x", "'not x'"));
        project.fsm(&["rename", FILE, "x", new]).exits(0);
        assert_eq!(project.read(FILE), definition(key, first, second, third));
    }
}

#[test]
fn json_stays_json() {
    let text = r#"{"initial": "a", "states": ["a"], "params": {"gr\u00f6": "bool"},
        "never": ["gr\u00f6 and in(a)"]}"#;
    let project = Project::new().with("a.fsm.json", text);
    project.fsm(&["rename", "a.fsm.json", "grö", "[\"x\\"]).exits(0);
    let json: serde_json::Value = serde_json::from_str(&project.read("a.fsm.json")).unwrap();
    assert_eq!(json["never"][0], "`[\"x\\` and in(a)");

    project.write("b.fsm.json", r#"{"initial": 7, "states": [7]}"#);
    project.fsm(&["rename", "b.fsm.json", "7", "seven"]).exits(0);
    assert_eq!(project.read("b.fsm.json"), r#"{"initial": "seven", "states": ["seven"]}"#);
}

#[test]
fn the_encoding_and_the_line_endings_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| text.replace("\r\n", "\r").into(),
    ];
    let text = |name: &str| format!("# Größe\r\ninitial: {name}\nstates:\r\n  - {name}");
    for encode in encodings {
        let project = Project::new().with(FILE, encode(&text("idle")));
        project.fsm(&["rename", FILE, "idle", "müde"]).exits(0);
        assert_eq!(fs::read(project.path(FILE)).unwrap(), encode(&text("müde")));
    }
    let project = Project::new().with(FILE, encodings[3](&text("idle")));
    project.fsm(&["rename", FILE, "idle", "待機"]).exits(2).complains("save it as UTF-8");
}

#[test]
fn an_alias_follows_its_anchor_unless_that_renames_something_else() {
    let template =
        "initial: &first @\nstates: [*first, b]\ntransitions:\n- {from: *first, to: @}\n";
    renames_marked(template, "a", "c", "state");

    let shared = "initial: a\nstates:\n  &name a: {plays: *name}\n";
    let project = Project::new().with(FILE, shared);
    project.fsm(&["rename", FILE, "a", "b"]).exits(2).complains("more than the name");
    assert_eq!(project.read(FILE), shared);
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let project = Project::new().with(FILE, "initial: a\nstates:\n- a\n- b\n");
    let run = project.fsm(&["rename", FILE, "b", "c", "--dry-run"]).exits(0);
    let diff = "--- a.fsm.yaml\n+++ a.fsm.yaml\n@@ -1,4 +1,4 @@\n initial: a\n states:\n - a\n-- b\n+- c\n";
    assert_eq!(run.stdout, diff);
    assert!(project.read(FILE).ends_with("- b\n"));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_file_alone() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with_fixture("hero.scene.xml");
    let before = project.read("hero.fsm.yaml");
    for (arguments, complaint) in [
        (&["jump", "leap"][..], "`--kind state` or `--kind param`"),
        (&["speed", "pace", "--kind", "var"], "did you mean `--kind param`?"),
        (&["idel", "rest"], "did you mean `idle`?"),
        (&["idle", "run"], "already a state called `run`"),
        (&["speed", "grounded"], "already a param called `grounded`"),
        (&["speed", "anim_done"], "already a param called `anim_done`"),
        // Windows has no shell to quote for, so there `*` stands for the files.
        #[cfg(unix)]
        (&["idle", "*"], "cannot be a name"),
        (&["idle", ""], "cannot be a name"),
    ] {
        let arguments = [&["rename", "hero.fsm.yaml"], arguments].concat();
        project.fsm(&arguments).exits(2).complains(complaint);
    }
    project.fsm(&["rename", "hero.scene.xml", "idle", "rest"]).exits(2).complains("fsm convert");

    let mut permissions = fs::metadata(project.path("hero.fsm.yaml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("hero.fsm.yaml"), permissions).unwrap();
    project.fsm(&["rename", "hero.fsm.yaml", "idle", "rest"]).exits(2).complains("read-only");
    assert_eq!(project.read("hero.fsm.yaml"), before);
}

#[test]
fn a_definition_that_does_not_load_is_not_touched() {
    let project = Project::new().with_fixture("faulty/typos.fsm.yaml");
    project.fsm(&["rename", "typos.fsm.yaml", "idle", "rest"]).exits(2).complains("`idel`");
}

#[test]
fn a_state_called_a_quotation_mark_is_renamed() {
    let definition = |name: &str| format!("initial: \"{name}\"\nstates: [\"{name}\", b]\n");
    let project = Project::new().with("a.fsm.yaml", definition("\\\""));
    project.fsm(&["rename", "a.fsm.yaml", "\"", "quote"]).exits(0);
    assert_eq!(project.read("a.fsm.yaml"), definition("quote"));
}
