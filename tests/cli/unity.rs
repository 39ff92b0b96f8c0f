//! Unity's Animator Controllers.

use serde_json::json;

use crate::engines::{EngineFile, NONE, fixture};
use crate::support::Project;

/// A controller with one layer. Each state, group and transition gets the next id.
struct Controller {
    parameters: String,
    /// The names of the states and groups: `Idle`, `Air/`, `Air/Fall`. The layer's own is ``.
    paths: Vec<&'static str>,
    /// Each with its source.
    transitions: Vec<(&'static str, String)>,
    settings: &'static str,
}

impl Controller {
    fn new(parameters: &[(&str, &str)], paths: &[&'static str]) -> Self {
        let parameter = |&(name, kind): &(&str, &str)| {
            let types = [("float", 1), ("int", 3), ("bool", 4), ("trigger", 9)];
            let (_, number) = types.into_iter().find(|it| it.0 == kind).unwrap();
            format!("\n  - m_Name: {name}\n    m_Type: {number}")
        };
        let parameters = parameters.iter().map(parameter).collect();
        Self { parameters, paths: [&[""], paths].concat(), transitions: Vec::new(), settings: "" }
    }

    /// `from` may also be `*`, `Entry GROUP` or `Out GROUP`, and `to` may be `Exit`. `details` are
    /// conditions such as `a`, `!a` and `n > 2`, and `at 0.5`, `mute`, `solo` or `self`.
    fn link(mut self, from: &'static str, to: &str, details: &[&str]) -> Self {
        let has = |word| u8::from(details.contains(&word));
        let exit_time = details.iter().find_map(|it| it.strip_prefix("at "));
        let mut conditions = String::new();
        for detail in details {
            let (name, mode, threshold) = match detail.split(' ').collect::<Vec<_>>()[..] {
                ["mute" | "solo" | "self"] | ["at", _] => continue,
                [name, ">", threshold] => (name, 3, threshold),
                [name, "<", threshold] => (name, 4, threshold),
                [name, "==", threshold] => (name, 6, threshold),
                [name, "!=", threshold] => (name, 7, threshold),
                _ => detail.strip_prefix('!').map_or((*detail, 1, "0"), |name| (name, 2, "0")),
            };
            conditions += &format!(
                "\n  - m_ConditionMode: {mode}\n    m_ConditionEvent: {name}\n    \
                 m_EventTreshold: {threshold}"
            );
        }
        let (state, group) = if is_group(to) { (0, self.id(to)) } else { (self.id(to), 0) };
        let body = format!(
            "  m_Conditions:{conditions}\n  m_DstStateMachine: {{fileID: {group}}}\n  \
             m_DstState: {{fileID: {state}}}\n  m_Solo: {}\n  m_Mute: {}\n  m_IsExit: {}\n  \
             m_TransitionDuration: 0.25\n  m_ExitTime: {}\n  m_HasExitTime: {}\n  \
             m_CanTransitionToSelf: {}\n",
            has("solo"),
            has("mute"),
            u8::from(to == "Exit"),
            exit_time.unwrap_or("0.75"),
            u8::from(exit_time.is_some()),
            has("self"),
        );
        self.transitions.push((from, body));
        self
    }

    fn id(&self, path: &str) -> usize {
        self.paths.iter().position(|it| *it == path).map_or(0, |place| place + 1)
    }

    fn list(&self, from: &str, indent: &str) -> String {
        let places =
            self.transitions.iter().enumerate().filter(|(_, it)| it.0.trim() == from.trim());
        places.map(|(place, _)| format!("\n{indent}- {{fileID: {}}}", 100 + place)).collect()
    }

    fn group(&self, path: &str) -> String {
        let (mut states, mut groups, mut exits) = (String::new(), String::new(), String::new());
        for child in self.paths.iter().filter(|it| !it.is_empty() && split(it).0 == path) {
            let id = self.id(child);
            if is_group(child) {
                groups += &format!("\n  - m_StateMachine: {{fileID: {id}}}");
                let links = self.list(&format!("Out {child}"), "      ");
                // As old files have it, with a repeated key.
                exits +=
                    &format!("\n    data:\n      first: {{fileID: {id}}}\n      second:{links}");
            } else {
                states += &format!("\n  - m_State: {{fileID: {id}}}");
            }
        }
        let default = self.paths.iter().find(|it| it.starts_with(path) && !is_group(it));
        format!(
            "  m_ChildStates:{states}\n  m_ChildStateMachines:{groups}\n  \
             m_AnyStateTransitions:{}\n  m_EntryTransitions:{}\n  \
             m_StateMachineTransitions:{exits}\n  m_DefaultState: {{fileID: {}}}\n",
            self.list(&format!("*{path}"), "  "),
            self.list(&format!("Entry {path}"), "  "),
            default.map_or(0, |it| self.id(it)),
        )
    }

    fn file(&self) -> EngineFile {
        let mut text = format!(
            "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!91 &9100000\nAnimatorController:\n{}  \
             m_AnimatorParameters:{}\n  m_AnimatorLayers:\n  - m_Name: Base\n    \
             m_StateMachine: {{fileID: 1}}\n",
            self.settings, self.parameters
        );
        for (place, path) in self.paths.iter().enumerate() {
            let (class, body) = match is_group(path) {
                true => ((1107, "AnimatorStateMachine"), self.group(path)),
                false => (
                    (1102, "AnimatorState"),
                    format!("  m_Transitions:{}\n", self.list(path, "  ")),
                ),
            };
            let name = split(path).1;
            text += &format!(
                "--- !u!{} &{}\n{}:\n  m_Name: {name}\n{body}",
                class.0,
                place + 1,
                class.1
            );
        }
        for (place, (from, body)) in self.transitions.iter().enumerate() {
            let is_plain = from.starts_with("Entry") || from.starts_with("Out");
            let (class, name) = if is_plain { (1109, "") } else { (1101, "State") };
            text += &format!("--- !u!{class} &{}\nAnimator{name}Transition:\n{body}", 100 + place);
        }
        EngineFile::new("Test.controller", text)
    }
}

fn is_group(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

/// The path of the group around, and the name.
fn split(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches('/');
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

const FLAGS: [(&str, &str); 2] = [("a", "bool"), ("b", "bool")];

fn knight(edit: impl FnOnce(String) -> String) -> EngineFile {
    EngineFile::new("Knight.controller", edit(fixture("Knight.controller")))
}

#[test]
fn each_layer_is_a_machine_and_orphans_are_not_part_of_it() {
    let file = knight(|text| text);
    assert_eq!(file.machines(), ["Base Layer: 4", "Arms: 2"]);
    assert_eq!(file.faults(), NONE);
    file.fsm("list", &[]).prints("4 states, 5 transitions");
}

#[test]
fn line_endings_a_byte_order_mark_and_stripped_objects_change_nothing() {
    let file =
        knight(|it| format!("\u{feff}{it}").replace("&22", "&22 stripped").replace('\n', "\r\n"));
    assert_eq!(file.machines(), ["Base Layer: 4", "Arms: 2"]);
}

#[test]
fn a_synced_layer_is_no_machine() {
    let synced = "{fileID: 13}\n    m_SyncedLayerIndex: 0";
    let file = knight(|it| it.replace("{fileID: 13}\n    m_SyncedLayerIndex: -1", synced));
    assert_eq!(file.machines(), ["Base Layer: 4"]);
}

#[test]
fn a_parameter_is_unused_only_if_no_layer_or_blend_tree_reads_it() {
    knight(|text| text).fsm("lint", &["--notes"]).never_says("unused-name");
    let file =
        knight(|it| it.replace("Parameter: speed", "Parameter: ").replace("Y: speed", "Y: "));
    assert_eq!(file.finding("unused-name")["severity"], "note");
    assert_eq!(file.line_of("unused-name"), "- m_Name: speed");
    let outside = "m_Motion: {fileID: 20600000, guid: 0a, type: 2}";
    let file = knight(|it| it.replace("m_Motion: {fileID: 61}", outside));
    file.fsm("lint", &["--notes"]).never_says("unused-name");
}

#[test]
fn groups_are_entered_through_entry_and_left_through_exit() {
    let paths = ["Idle", "Rest", "Air/", "Air/Fall", "Air/Up/", "Air/Up/Jump", "Sea/", "Sea/Swim"];
    let file = Controller::new(&[("go", "trigger"), ("n", "int")], &paths)
        .link("Idle", "Air/", &["go"])
        .link("Entry Air/", "Air/Up/", &["n == 1"])
        .link("Air/Up/Jump", "Exit", &["go"])
        .link("Out Air/Up/", "Exit", &["n > 1"])
        .link("Out Air/", "Sea/", &["n == 2"])
        .link("Sea/Swim", "Exit", &["go"])
        .link("Out Sea/", "Rest", &[])
        .file();
    let jump = "set go, n = 1; tick; expect state Air/Up/Jump";
    file.replays("set go; tick; expect state Air/Fall")
        .replays(&format!("{jump}; set go, n = 0; tick; expect state Air/Fall"))
        .replays(&format!("{jump}; set go, n = 3; tick; expect state Idle"))
        .replays(&format!("{jump}; set go, n = 2; tick; set go; tick; expect state Rest"));
    assert_eq!(file.faults(), NONE);
}

#[test]
fn entries_and_exits_that_lead_in_a_circle_end_in_the_default_state() {
    let file = Controller::new(&FLAGS, &["Idle", "G/", "G/In"])
        .link("Idle", "G/", &["a"])
        .link("Entry G/", "Exit", &[])
        .link("Out G/", "G/", &[])
        .file();
    file.replays("set a = true; tick; expect state G/In");
}

#[test]
fn entry_transitions_pick_the_first_state_only_where_the_controller_says_so() {
    let controller = Controller::new(&FLAGS, &["Idle", "Other"]).link("Entry", "Other", &["a"]);
    controller.file().replays("set a = true; tick; expect state Idle");
    let file = Controller { settings: "  m_EvaluateTransitionsOnStart: 1\n", ..controller }.file();
    file.replays("set a = true; tick; expect state Other").replays("tick; expect state Idle");
    assert_eq!(file.machines(), ["Base: 2"]);
    assert_eq!(file.faults(), NONE);
}

#[test]
fn any_state_goes_first() {
    let file =
        Controller::new(&FLAGS, &["A", "B", "C"]).link("A", "B", &["a"]).link("*", "C", &["b"]);
    file.file().replays("set a = true, b = true; tick; expect state C");
}

#[test]
fn any_state_flickers_if_it_may_reenter_on_a_lasting_condition() {
    let faults = |kind, details| {
        Controller::new(&[("a", kind)], &["A", "B"]).link("*", "B", details).file().faults()
    };
    assert_eq!(faults("bool", &["a", "self"]), ["flicker"]);
    assert_eq!(faults("bool", &["a"]), NONE);
    assert_eq!(faults("trigger", &["a", "self"]), NONE);
}

#[test]
fn any_state_into_a_group_rests_in_the_state_that_entry_picks() {
    let file = Controller::new(&FLAGS, &["Idle", "G/", "G/X", "G/Y"])
        .link("*", "G/", &["a"])
        .link("Entry G/", "G/Y", &["b"])
        .file();
    file.replays("set a = true, b = true; tick 4; expect path Idle -> G/Y");
    assert_eq!(file.faults(), NONE);
}

#[test]
fn mute_and_solo_switch_transitions_off_in_silence() {
    let file = |first, second| {
        let controller = Controller::new(&FLAGS, &["A", "B", "C"]);
        controller.link("A", "B", first).link("A", "C", second).file()
    };
    let both = "set a = true; tick; expect state";
    assert_eq!(file(&["a", "mute"], &["a"]).replays(&format!("{both} C")).faults(), NONE);
    assert_eq!(file(&["a"], &["a", "solo"]).replays(&format!("{both} C")).faults(), NONE);
    file(&["a"], &["a", "solo", "mute"]).replays(&format!("{both} A"));
    assert_eq!(file(&["gone", "mute"], &["mute"]).faults(), NONE);
}

#[test]
fn an_exit_time_hides_only_transitions_with_the_same_one() {
    let file = |time| {
        let controller = Controller::new(&FLAGS, &["A", "B", "Dead"]);
        controller.link("A", "B", &["at 0.9"]).link("A", "Dead", &["a", time]).file()
    };
    let apart = file("at .5");
    assert_eq!(
        apart.replays("set a = true, exit_time_0_5; tick; expect state Dead").faults(),
        NONE
    );
    let same = file("at 0.90");
    assert_eq!(same.faults(), ["dead-transition"]);
    assert_eq!(same.line_of("dead-transition"), "--- !u!1101 &101");
}

#[test]
fn a_transition_with_neither_condition_nor_exit_time_is_dead_and_hides_nothing() {
    let controller =
        Controller::new(&FLAGS, &["A", "B"]).link("A", "B", &[]).link("A", "B", &["a"]);
    let file = controller.file();
    assert_eq!(file.replays("tick; expect state A").faults(), ["dead-transition"]);
    let finding = file.finding("dead-transition");
    assert!(finding["message"].as_str().unwrap().starts_with("Unity ignores"));
    assert_eq!((&finding["states"], &finding["transitions"]), (&json!(["A", "B"]), &json!([0])));
}

#[test]
fn states_that_only_scripts_can_play_draw_no_warning() {
    let file =
        Controller::new(&FLAGS, &["A", "Played", "Next"]).link("Played", "Next", &["a"]).file();
    assert_eq!(file.faults(), NONE);
    file.fsm("lint", &["--notes"]).exits(0).prints("unreachable-state");
}

#[test]
fn a_cross_fade_does_not_excuse_a_flicker() {
    let file = EngineFile::new("Slime.controller", fixture("Slime.controller"));
    assert_eq!(file.faults(), ["dead-transition", "flicker", "unknown-name"]);
    file.replays(file.finding("flicker")["witness"].as_str().unwrap());
}

#[test]
fn no_flicker_rests_on_what_follows_an_exit_with_no_way_on() {
    assert_eq!(Controller::new(&FLAGS, &["A"]).link("A", "Exit", &["a"]).file().faults(), NONE);
}

#[test]
fn no_flicker_rests_on_a_parameter_that_a_script_on_a_state_names() {
    let flickers = |parameter: &str| {
        let attached = "m_StateMachineBehaviours:\n  - {fileID: 7}";
        let text =
            fixture("Slime.controller").replacen("m_StateMachineBehaviours: []", attached, 1);
        let script =
            format!("--- !u!114 &7\nMonoBehaviour:\n  m_Name: \n  sets:\n  - name: {parameter}\n");
        let findings = EngineFile::new("Slime.controller", text + &script).findings(&["--notes"]);
        findings.iter().any(|it| it["rule"] == "flicker")
    };
    assert!(!flickers("biting"));
    assert!(flickers("other"));
}

#[test]
fn a_transition_that_may_interrupt_the_one_above_it_is_not_dead() {
    let faults =
        |ordered: u8| {
            let mut controller = Controller::new(&FLAGS, &["A", "B", "C"])
                .link("A", "B", &["a"])
                .link("A", "C", &["a", "b"]);
            controller.transitions[0].1 +=
                &format!("  m_InterruptionSource: 1\n  m_OrderedInterruption: {ordered}\n");
            controller.file().replays("set a = true, b = true; tick; expect state B").faults()
        };
    assert_eq!(faults(0), NONE);
    assert_eq!(faults(1), ["dead-transition"]);
}

#[test]
fn the_ways_of_one_transition_through_a_group_are_judged_as_one() {
    let group =
        || Controller::new(&FLAGS, &["A", "B", "G/", "G/X", "G/Y"]).link("Entry G/", "G/Y", &["b"]);
    assert_eq!(group().link("*", "G/", &["a", "self"]).file().faults(), ["flicker"]);
    let partly_hidden =
        group().link("A", "B", &["a", "b"]).link("A", "G/", &["a"]).link("B", "G/Y", &["a"]);
    assert_eq!(partly_hidden.file().faults(), NONE);
}

#[test]
fn undeclared_and_mistyped_parameters_are_reported_once_and_read_as_unknown() {
    let file = Controller::new(&[("speed", "float"), ("go", "trigger")], &["A", "B", "C"])
        .link("A", "B", &["sped"])
        .link("A", "C", &["!sped"])
        .link("A", "A", &["go"])
        .link("B", "A", &["speed == 1"])
        .file();
    assert_eq!(file.faults(), ["type-mismatch", "unknown-name"]);
    assert_eq!(file.line_of("unknown-name"), "m_ConditionEvent: sped");
    assert_eq!(file.line_of("type-mismatch"), "m_ConditionEvent: speed");
    file.fsm("lint", &[]).exits(1).prints("did you mean `speed`?");
    file.replays("set sped = true; tick; expect state B");
}

#[test]
fn odd_names_are_kept_apart() {
    let parameters = [("anim_done", "bool"), ("not", "bool"), ("exit_time_1", "int")];
    let file = Controller::new(&parameters, &["Off", "'*'", "''", r#""\uAE30""#, "'Off'"])
        .link("Off", "'Off'", &["anim_done", "not", "exit_time_1 > 0", "at 1"])
        .file();
    assert_eq!(file.machines(), ["Base: 5"]);
    file.fsm("convert", &[])
        .exits(0)
        .prints("when: \"`anim_done (2)` and `not` and exit_time_1 > 0 and `exit_time_1 (2)`\"")
        .prints("to: Off (2)")
        .prints("기");
}

#[test]
fn files_that_cannot_be_read_give_one_warning_that_says_what_to_do() {
    let binary = b"\0\0\x09\xf0\0\0\x49\x48\0\0\0\x11\0\0\x10\0\0\0\0\x005.6.0f3\0\xfe\xff\xff";
    let old = fixture("Slime.controller").replace("\nAnimatorState", "\nState");
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    let cases = [
        (&binary[..], "Force Text"),
        (old.as_bytes(), "Unity 5"),
        (pointer.as_bytes(), "git lfs pull"),
    ];
    for (contents, remedy) in cases {
        for name in ["Hero.controller", "hero.bak"] {
            let file = EngineFile::new(name, contents);
            assert_eq!(file.faults(), ["skipped-file"]);
            file.fsm("lint", &[]).exits(1).prints(remedy);
            file.fsm("dot", &[]).exits(2).complains(remedy);
        }
    }
}

#[test]
fn conflict_markers_and_truncation_are_errors() {
    let conflict = knight(|it| {
        it.replace("  m_Name: Hurt\n", "<<<<<<< HEAD\n  m_Name: Hurt\n=======\n>>>>>>> b\n")
    });
    assert_eq!(conflict.line_of("syntax"), "<<<<<<< HEAD");
    for length in [0, 5, 700, 3000] {
        let file = knight(|it| it[..length].to_owned());
        file.fsm("lint", &[]).exits(1).prints("truncated");
        file.fsm("list", &[]).exits(2).complains("truncated");
    }
}

#[test]
fn a_controller_is_known_by_its_contents_and_other_assets_pass() {
    let project = Project::new();
    project.fsm_with_input(&["list", "-"], fixture("Knight.controller")).exits(0).prints("Arms");
    let scene =
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n  m_Name: a\n";
    project.fsm_with_input(&["dot", "-"], scene).exits(2).complains("holds no state machine");
}

#[test]
fn a_muted_transition_interrupts_nothing() {
    let mut controller = Controller::new(&FLAGS, &["A", "B"])
        .link("A", "B", &["a"])
        .link("A", "B", &["b", "mute"])
        .link("B", "A", &["a"]);
    controller.transitions[0].1 += "  m_InterruptionSource: 1\n  m_OrderedInterruption: 0\n";
    assert_eq!(controller.file().faults(), ["flicker"]);
}
