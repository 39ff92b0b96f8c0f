//! Godot's AnimationNodeStateMachines.

use serde_json::json;

use crate::engines::{EngineFile, NONE, fixture};
use crate::support::Project;

/// A resource with the states `a`, `b` and `c`. Each edge has its entries joined by `; `, and
/// `auto` and `at end` stand for those settings.
fn resource(format: u8, settings: &str, edges: &[(&str, &str, &str)]) -> EngineFile {
    let mut text = format!("[gd_resource type=\"AnimationNodeStateMachine\" format={format}]\n");
    text += "[sub_resource type=\"AnimationNodeAnimation\" id=\"clip\"]\n";
    let mut triples = Vec::new();
    for (place, (from, to, entries)) in edges.iter().enumerate() {
        text +=
            &format!("[sub_resource type=\"AnimationNodeStateMachineTransition\" id={place}]\n");
        for entry in entries.split("; ") {
            text += match entry {
                "auto" => "advance_mode = 2",
                "at end" => "switch_mode = 2",
                other => other,
            };
            text.push('\n');
        }
        triples.push(format!("\"{from}\", \"{to}\", SubResource( {place} )"));
    }
    text += &format!("[resource]\n{settings}\n");
    text.extend(["a", "b", "c"].map(|it| format!("states/{it}/node = SubResource(\"clip\")\n")));
    EngineFile::new("test.tres", text + &format!("transitions = [{}]\n", triples.join(",\n")))
}

/// A Godot 4 machine that starts in `a`.
fn machine(edges: &[(&str, &str, &str)]) -> EngineFile {
    resource(3, "", &[&[("Start", "a", "auto")], edges].concat())
}

fn when(expression: &str) -> String {
    format!("auto; advance_expression = \"{expression}\"")
}

const ON_X: &str = "auto; advance_condition = &\"x\"";
const ON_Y: &str = "auto; advance_condition = &\"y\"";

#[test]
fn machines_are_named_by_their_mount_and_start_and_end_are_not_counted() {
    let file = EngineFile::new("archer.tscn", fixture("archer.tscn"));
    assert_eq!(file.machines(), ["AnimationTree: 3", "AnimationTree/shoot: 2"]);
    assert_eq!(file.faults(), NONE);
    let saved_on_the_tree = "released: {type: bool, default: true}";
    file.fsm("convert", &["-m", "AnimationTree/shoot"]).prints(saved_on_the_tree);
    assert_eq!(EngineFile::new("door.tres", fixture("door.tres")).machines(), ["door: 2"]);
}

#[test]
fn a_machine_that_is_mounted_twice_or_within_itself_or_nowhere_is_read_once() {
    let archer = fixture("archer.tscn");
    let machines = |text: String| EngineFile::new("a.tscn", text).machines();
    let twice = archer.replace("SubResource(\"Clip_run\")", "SubResource(\"Machine_shoot\")");
    assert_eq!(machines(twice), ["AnimationTree: 3", "AnimationTree/run: 2"]);
    let circle = archer.replace("SubResource(\"Clip_draw\")", "SubResource(\"Machine_root\")");
    assert_eq!(machines(circle), ["AnimationTree: 3", "AnimationTree/shoot: 2"]);
    let nowhere = archer.replace("tree_root", "other");
    assert_eq!(machines(nowhere), ["Machine_root: 3", "Machine_root/shoot: 2"]);
}

#[test]
fn the_lowest_priority_wins_and_then_the_last() {
    let both = "set x = true, y = true; tick; expect state";
    machine(&[("a", "b", ON_X), ("a", "c", ON_Y)]).replays(&format!("{both} c"));
    machine(&[("a", "b", &format!("{ON_X}; priority = 0")), ("a", "c", ON_Y)])
        .replays(&format!("{both} b"));
}

#[test]
fn an_edge_that_a_later_one_always_beats_is_dead() {
    let file = machine(&[("a", "b", ON_X), ("a", "c", "auto")]);
    assert_eq!(file.faults(), ["dead-transition"]);
    assert_eq!(file.line_of("dead-transition"), "\"a\", \"b\", SubResource( 1 ),");
}

#[test]
fn a_winner_that_waits_for_the_end_holds_up_the_rest() {
    let file = machine(&[("a", "b", ON_X), ("a", "c", &format!("{ON_Y}; at end"))]);
    file.replays("set x = true; tick; expect state b").replays(
        "set x = true, y = true; tick; expect state a; set anim_done; tick; expect state c",
    );
    assert_eq!(file.faults(), NONE);
    let unguarded = machine(&[("a", "b", ON_X), ("a", "c", "auto; at end")]);
    assert_eq!(unguarded.finding("dead-transition")["severity"], "warning");
}

#[test]
fn start_is_a_state_where_the_machine_can_stay_in_it() {
    let file = resource(3, "", &[("Start", "a", &format!("{ON_X}; at end")), ("a", "End", ON_Y)]);
    file.replays("tick; set x = true, y = true; tick 3; expect path Start -> a -> End");
    assert_eq!((file.machines(), file.faults()), (vec!["test: 3".to_owned()], vec![]));
}

#[test]
fn edges_that_only_travel_uses_are_events_and_disabled_ones_are_gone() {
    let file = machine(&[
        ("a", "b", ""),
        ("b", "a", ""),
        ("a", "c", "advance_mode = 0; advance_condition = &\"x\""),
    ]);
    file.replays("tick; expect state a; send travel_b; expect state b");
    assert_eq!(file.faults(), NONE);
    file.fsm("list", &[]).prints("3 states, 2 transitions");
}

#[test]
fn conditions_on_travel_edges_are_one_finding() {
    let file = machine(&[
        ("a", "b", "advance_condition = &\"x\""),
        ("b", "c", "advance_expression = \"y\""),
    ]);
    assert_eq!(file.faults(), ["ignored-condition"]);
    assert_eq!(file.line_of("ignored-condition"), "advance_condition = &\"x\"");
    assert_eq!(file.finding("ignored-condition")["states"], json!(["a", "b", "c"]));
    file.replays("set x = true; tick; expect state a");
}

#[test]
fn expressions_are_followed_as_far_as_they_are_understood() {
    let faults =
        |there, back| machine(&[("a", "b", &when(there)), ("b", "a", &when(back))]).faults();
    assert_eq!(faults("owner.v.y > 1", "owner.v.y < 2"), ["flicker"]);
    assert_eq!(faults("owner.v.y > 1", "!owner.v.y > 1"), NONE);
    assert_eq!(faults("mode == 'run'", "mode == 'idle'"), NONE);
    assert_eq!(faults("state == State.RUN", "state == State.IDLE"), NONE);
    assert_eq!(faults("get_parent().busy == true", "not get_parent().busy"), NONE);
    assert_eq!(faults("n > 2 && n < 1", "x"), ["dead-transition"]);
    for unknown in ["a + b > c", "Input.is_action_just_pressed('x')", "x in [1]"] {
        assert_eq!(faults(unknown, unknown), NONE, "{unknown}");
    }
}

#[test]
fn a_cross_fade_does_not_excuse_a_flicker() {
    let fading = format!("{ON_X}; xfade_time = 0.5");
    assert_eq!(machine(&[("a", "b", &fading), ("b", "a", &fading)]).faults(), ["flicker"]);
}

#[test]
fn a_condition_and_its_opposite_by_name_never_hold_together() {
    let flickers = |there, back| {
        let on = |name| format!("auto; advance_condition = &\"{name}\"");
        let findings =
            machine(&[("a", "b", &on(there)), ("b", "a", &on(back))]).findings(&["--notes"]);
        findings.iter().any(|it| it["rule"] == "flicker")
    };
    assert!(!flickers("IsWalking", "IsNotWalking"));
    assert!(!flickers("not_moving", "moving"));
    assert!(flickers("ice", "notice"));
}

#[test]
fn nothing_is_claimed_of_edges_that_a_script_or_another_file_decides() {
    let scripted = "script = ExtResource(\"1\")";
    let edges = [
        ("a", "b", "auto"),
        ("a", "c", "auto"),
        ("c", "a", "auto"),
        ("b", "c", "advance_condition = \"x\""),
    ];
    assert_eq!(resource(3, scripted, &edges).faults(), NONE);
    let external = fixture("door.tres").replace("SubResource(\"4\")", "ExtResource(\"4\")");
    assert_eq!(EngineFile::new("door.tres", external).faults(), NONE);
    let grouped =
        [("Start", "a", "advance_condition = \"x\""), ("a", "b", ON_Y), ("a", "End", "auto")];
    assert_eq!(
        resource(3, "state_machine_type = 2", &grouped).replays("expect state a").faults(),
        NONE
    );
}

#[test]
fn edges_that_godot_drops_are_reported_and_the_machine_loads() {
    let file =
        machine(&[("a", "b", ON_X), ("a", "b", "auto"), ("b", "b", "auto"), ("b", "gone", "")]);
    assert_eq!(file.faults(), ["dead-transition", "dead-transition", "unknown-state"]);
    file.replays("tick; expect state a");
}

#[test]
fn godot_3_has_its_own_rules() {
    let chest = EngineFile::new("chest.tscn", fixture("chest.tscn"));
    assert_eq!((chest.machines(), chest.faults()), (vec!["AnimationTree: 3".to_owned()], vec![]));
    chest.replays(
        "set touched = true; tick 2; set anim_done; tick; expect path Start -> Opening -> End",
    );
    let edges = [
        ("a", "b", "auto_advance = true; advance_condition = \"x\""),
        ("b", "c", "auto_advance = true; disabled = true"),
    ];
    resource(2, "start_node = \"a\"", &edges).replays("tick 3; expect path a -> b -> c");
    resource(2, "", &edges).replays("tick; expect state Start");
}

#[test]
fn conflict_markers_and_truncation_are_errors() {
    let archer = fixture("archer.tscn");
    let conflict = archer.replace("[node name=\"Archer", "<<<<<<< HEAD\n[node name=\"Archer");
    assert_eq!(EngineFile::new("a.tscn", conflict).line_of("syntax"), "<<<<<<< HEAD");
    for end in ["[node", "\"draw\", Sub", "[sub_resource type=\"AnimationNodeStateMachine\""] {
        let file = EngineFile::new("a.tscn", &archer[..archer.find(end).unwrap()]);
        file.fsm("lint", &[]).exits(1).prints("truncated");
    }
}

#[test]
fn scenes_with_no_machine_pass_in_silence_whatever_is_in_them() {
    let huge =
        format!("[gd_scene format=3]\n[node name=\"a\"]\nmesh = \"{}\"\n", "A".repeat(33 << 20));
    let project = Project::new()
        .with_fixture("engines/chest.tscn")
        .with("huge.tscn", &huge)
        .with("broken.tscn", "[gd_scene format=3]\n<<<<<<< HEAD\n\0")
        .with("user.tscn", "[gd_scene]\n[ext_resource type=\"AnimationNodeStateMachine\" id=1]\n");
    project.fsm(&["lint"]).exits(0).never_says("huge").never_says("broken").never_says("user");
    project.write("huge.tscn", huge + &fixture("chest.tscn"));
    project.fsm(&["list"]).exits(2).complains("over the limit");
    project.fsm(&["lint"]).exits(1).prints("over the limit");
}

#[test]
fn a_scene_is_known_by_its_contents() {
    let project = Project::new();
    project.fsm_with_input(&["list", "-"], fixture("chest.tscn")).exits(0).prints("AnimationTree");
    project.fsm_with_input(&["dot", "-"], "RSRC\0\0\0\0").exits(2).complains("save it as `.tscn`");
}

#[test]
fn a_value_compared_only_with_zero_may_be_a_fraction() {
    let file = machine(&[("a", "b", &when("velocity.x != 0")), ("b", "a", &when("combo == 2"))]);
    file.fsm("convert", &[]).prints("velocity.x: float").prints("combo: int");
}

#[test]
fn a_random_call_is_another_value_each_time_and_a_name_that_only_spells_one_is_not() {
    let faults = |it| machine(&[("a", "b", &when(it)), ("b", "a", &when(it))]).faults();
    assert_eq!(faults("is_brandishing"), ["flicker"]);
    assert_eq!(faults("rng.randf_range(0, 1) > 0.5"), NONE);
}

#[test]
fn travel_takes_an_auto_edge_too_whatever_its_condition() {
    let file = machine(&[("a", "b", ON_X), ("b", "c", &format!("{ON_Y}; at end"))]);
    file.replays("send travel_b; send travel_c; expect state b; set anim_done; send travel_c; expect state c");
    file.fsm("list", &[]).prints("3 states, 2 transitions");
    file.fsm("dot", &[]).never_says("travel_");
}

#[test]
fn gdscript_that_is_no_expression_never_fires() {
    for bad in ["speed = 1", "$Body.stopped", "%Body.stopped", "a == &'b'", "a # b", "a == 'b"] {
        assert_eq!(machine(&[("a", "b", &when(bad))]).faults(), ["dead-transition"], "{bad}");
    }
    for good in ["a == '$ = #'", "n % 2 == 0", "f(a) & 1", "a if b else $C", "a >= .5"] {
        assert_eq!(machine(&[("a", "b", &when(good))]).faults(), NONE, "{good}");
    }
}

#[test]
fn a_dead_edge_is_not_excused_by_a_way_round_that_waits_for_a_clip() {
    let level = |winner| {
        let file = machine(&[("a", "c", ON_X), ("a", "b", winner), ("b", "c", ON_X)]);
        file.finding("dead-transition")["severity"].clone()
    };
    assert_eq!(level("auto"), "note");
    assert_eq!(level("auto; at end"), "warning");
}

#[test]
fn a_swap_may_need_its_second_bool_only_to_keep_another_edge_shut() {
    let file = machine(&[("a", "b", ON_X), ("a", "c", &when("not armed")), ("b", "a", "auto")]);
    assert_eq!(file.finding("flicker")["severity"], "note");
}
