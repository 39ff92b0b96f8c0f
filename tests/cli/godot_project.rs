//! A Godot project around its machines: scripts, scenes and clips.

use crate::engines::{NONE, findings, findings_of};
use crate::support::{Project, root};

const UNSET: &str =
    "warning[never-set] fox.tscn: nothing in the project sets `hungry`, so bite never plays";

fn game() -> Project {
    Project::of_game("godot")
}

fn with_code(lines: &str) -> Project {
    let game = game();
    let script = game.read("fox.gd") + &lines.replace("; ", "\n\t");
    game.with("fox.gd", script + "\n")
}

/// The game whose script sets no condition.
fn idle_game() -> Project {
    game().edited("fox.gd", "tree[\"parameters/conditions/hungry\"] =", "var _pressed =")
}

fn unknown(project: &Project) -> Vec<String> {
    let found = findings_of(project, "unknown-in-script");
    found.iter().flat_map(|line| line.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn a_sound_project_has_no_finding() {
    game().fsm(&["lint"]).exits(0).prints("Checked 1 file and 1 script: no findings.");
}

#[test]
fn states_conditions_and_paths_in_gdscript_are_checked() {
    let game = with_code(
        r#"const NAP = &"nap"
func act():; playback.travel("bight"); playback.call_deferred("travel", NAP); playback.start("End"); $AnimationTree.get("parameters/playback").start("run"); tree.set("parameters/conditions/angry", true); tree["parameters/Moves/playback"].travel("idle")"#,
    );
    assert_eq!(unknown(&game), ["bight", "nap", "run", "angry", "parameters/Moves/playback"]);
    game.fsm(&["lint", "fox.gd"]).exits(1).prints("the states are `bite` and `idle`");
}

#[test]
fn and_so_are_those_in_csharp() {
    let script = r#"public partial class Fox : CharacterBody2D {
        AnimationTree tree;
        AnimationNodeStateMachinePlayback playback;
        public override void _Ready() {
            tree = GetNode<AnimationTree>("AnimationTree");
            playback = (AnimationNodeStateMachinePlayback)tree.Get("parameters/playback");
            tree.Set("parameters/conditions/hungy", true);
            playback.Travel("idel");
            playback.Travel("idle");
        }
    }"#;
    let game = game().with("Fox.cs", script).edited("fox.tscn", "fox.gd", "Fox.cs");
    assert_eq!(unknown(&game), ["hungy", "idel"]);
}

#[test]
fn timers_computed_names_and_a_projects_own_travel_make_no_claim() {
    let game = with_code(
        r#"func travel(path):; playback.travel(path)
func act(n):; travel("a/b"); $Timer.start("x"); playback.travel("attack%d" % n); tree.set("parameters/conditions/" + n, true) # playback.travel("y")"#,
    );
    assert_eq!(unknown(&game), NONE);
}

#[test]
fn a_script_means_the_trees_of_its_own_scene_unless_it_reaches_into_another() {
    let with_owl = |game: Project| {
        let owl = game.read("fox.tscn").replace("bite", "hoot").replace("fox.gd", "owl.gd");
        game.with("owl.tscn", owl)
    };
    assert_eq!(unknown(&with_owl(with_code("func act():; playback.travel(\"hoot\")"))), ["hoot"]);
    let foreign = "func act(body):; body.playback.travel(\"hoot\"); body.playback.travel(\"moo\")";
    assert_eq!(unknown(&with_owl(with_code(foreign))), ["moo"]);
}

#[test]
fn a_call_in_a_base_class_belongs_to_its_heirs() {
    let game = game()
        .edited("fox.gd", "extends CharacterBody2D", "extends Animal")
        .with("animal.gd", "class_name Animal\nfunc die():\n\t$AnimationTree[\"parameters/playback\"].travel(\"dead\")\n");
    assert_eq!(
        findings(&game, &[]),
        ["warning[unknown-in-script] animal.gd: this AnimationTree has no state `dead`"]
    );
}

#[test]
fn a_condition_is_never_set_unless_something_could_set_it() {
    assert_eq!(findings(&idle_game(), &[]), [UNSET]);
    let script = "script = ExtResource(\"1\")";
    let setters = [
        idle_game().edited("fox.gd", "var _pressed =", "tree[\"parameters/conditions/\" + name] ="),
        idle_game().edited("fox.tscn", script, &format!("{script}\nflag = \"hungry\"")),
        idle_game().edited(
            "fox.tscn",
            "anim_player",
            "parameters/conditions/hungry = true\nanim_player",
        ),
        idle_game()
            .edited("fox.gd", "extends CharacterBody2D", "const L = preload(\"level.scn\")")
            .with("level.scn", "RSRC\0"),
    ];
    for (place, game) in setters.iter().enumerate() {
        assert_eq!(findings_of(game, "never-set"), NONE, "case {place}");
    }
    assert_eq!(findings(&idle_game().edited("fox.gd", "\"idle\"", "\"bite\""), &[]), NONE);
}

#[test]
fn a_clip_is_missing_only_if_all_the_clips_are_known() {
    let renamed = || game().edited("clips.tres", "\"bite\": ", "\"chew\": ");
    assert_eq!(
        findings(&renamed(), &[]),
        ["warning[missing-clip] fox.tscn: bite plays `bite`, which the tree has no clip for"]
    );
    assert_eq!(findings(&renamed().edited("fox.tscn", "clips.tres", "fox.glb"), &[]), NONE);
    assert_eq!(
        findings(&renamed().edited("fox.gd", "playback.travel", "add_animation_library"), &[]),
        NONE
    );
    let heir = "[gd_scene format=3]\n[ext_resource path=\"res://fox.tscn\" id=\"1\"]\n\
                [node name=\"Cub\" instance=ExtResource(\"1\")]\n\
                [node name=\"AnimationPlayer\" parent=\".\"]\nlibraries/cub = ExtResource(\"2\")\n";
    assert_eq!(findings(&renamed().with("cub.tscn", heir), &[]), NONE);
}

#[test]
fn at_end_never_leaves_a_loop_from_godot_4_1_on() {
    let looping = || game().edited("clips.tres", "length = 0.4", "loop_mode = 1");
    assert_eq!(
        findings(&looping(), &[]),
        ["warning[endless-wait] fox.tscn: bite → idle waits for the end of `bite`, which loops"]
    );
    assert_eq!(findings(&looping().edited("project.godot", "4.3", "4.0"), &[]), NONE);
    let breaking = looping().edited(
        "fox.tscn",
        "switch_mode = 2",
        "switch_mode = 2\nbreak_loop_at_end = true",
    );
    assert_eq!(findings(&breaking, &[]), NONE);
}

#[test]
fn a_scene_that_nothing_loads_or_a_tree_that_is_never_active_gets_notes() {
    let with_menu = |script: &str| {
        let menu = "[gd_scene format=3]\n[ext_resource path=\"res://menu.gd\" id=\"1\"]\n[node name=\"M\" type=\"Node\"]\n";
        idle_game()
            .edited("project.godot", "fox", "menu")
            .with("menu.tscn", menu)
            .with("menu.gd", script)
    };
    assert_eq!(findings(&with_menu(""), &[]), NONE);
    assert_eq!(findings(&with_menu("var a = load(\"res://fox.tscn\")"), &[]), [UNSET]);
    assert_eq!(findings(&with_menu("var a = load(\"res://%s.tscn\" % b)"), &[]), [UNSET]);
    let inactive = || idle_game().edited("fox.tscn", "anim_player", "active = false\nanim_player");
    assert_eq!(findings(&inactive().with("fox.gd", "extends Node"), &[]), NONE);
    assert_eq!(findings(&inactive(), &[]), [UNSET]);
}

#[test]
fn a_state_on_the_route_of_a_travel_is_not_cut_off() {
    let game = idle_game().edited("fox.tscn", "\"bite\", \"idle\"", "\"bite\", \"chew\"").edited(
        "fox.tscn",
        "states/idle",
        "states/chew/node = SubResource(\"bite\")\nstates/idle",
    );
    assert!(findings(&game, &[])[0].ends_with("so bite and chew never play"));
    assert_eq!(findings(&game.edited("fox.gd", "\"idle\"", "\"chew\""), &[]), NONE);
}

#[test]
fn a_state_behind_a_lost_priority_is_a_warning_only_if_no_script_travels_there() {
    let scene = std::fs::read(root().join("fixtures/faulty/engines/g4-priority.tscn")).unwrap();
    let game = game().with("fox.tscn", scene).with("fox.gd", "");
    assert!(findings(&game, &[])[0].starts_with("warning[unreachable-state] fox.tscn: b is"));
    game.write("fox.gd", "func go(playback):\n\tplayback.travel(\"b\")\n");
    assert_eq!(findings(&game, &[]), NONE);
}
