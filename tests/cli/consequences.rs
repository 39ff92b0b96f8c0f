//! Which findings in a Unity or Godot project are warnings: those that a player would see, once each.

use crate::engines::{NONE, findings, findings_of};
use crate::support::Project;

const CONTROLLER: &str = "Assets/Shrine.controller";
const SCRIPT: &str = "Assets/Shrine.cs";
const SCENE: &str = "Assets/Main.unity";
const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

/// It has one warning, that nothing sets `Crumble`.
fn shrine() -> Project {
    Project::of_game("unity").edited(SCRIPT, "\"LastSave\"", "\"Last Save\"")
}

fn sound_shrine() -> Project {
    shrine().edited(SCRIPT, "Save()\n    {", "Save()\n    { animator.SetTrigger(\"Crumble\");")
}

fn meta(digit: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {}\n", digit.repeat(32))
}

#[track_caller]
fn level(project: &Project, rule: &str) -> String {
    let found = findings_of(project, rule);
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0].split('[').next().unwrap().to_owned()
}

#[test]
fn a_stray_settings_folder_in_assets_is_no_root() {
    let game = sound_shrine().with("Assets/ProjectSettings/ProjectVersion.txt", "");
    for file in ["Shrine.controller", "Shrine.controller.meta"] {
        game.write(&format!("Assets/Assets/{file}"), game.read(&format!("Assets/{file}")));
        std::fs::remove_file(game.path(&format!("Assets/{file}"))).unwrap();
    }
    assert_eq!(findings(&game, &[]), NONE);
}

#[test]
fn with_no_scripts_it_says_so_once_and_claims_nothing() {
    let game = shrine();
    for file in [SCRIPT, "Assets/Shrine.cs.meta"] {
        std::fs::remove_file(game.path(file)).unwrap();
    }
    game.fsm(&["lint"]).exits(0).complains("no script was found, so `never-set` is not checked");

    let game = Project::of_game("godot");
    std::fs::remove_file(game.path("fox.gd")).unwrap();
    game.fsm(&["lint"]).exits(0).complains("lacks a scene or a script, so `never-set`");
}

#[test]
fn a_unity_event_plays_a_state_and_a_text_asset_sets_a_parameter() {
    let event = "  m_Name: \n  m_Calls:\n  - m_MethodName: Play\n    m_StringArgument: Rubble\n";
    assert_eq!(level(&shrine().edited(SCENE, "  m_Name: \n", event), "never-set"), "note");
    for (file, text) in [("a.lua.txt", "it:SetTrigger('Crumble')"), ("a.csv", "1,Crumble\n")] {
        assert_eq!(findings(&shrine().with(&format!("Assets/{file}"), text), &[]), NONE);
    }
    assert_eq!(
        level(&shrine().with("Assets/notes.txt", "Crumble is to do"), "never-set"),
        "warning"
    );
}

#[test]
fn a_build_profile_counts_in_any_folder() {
    let list = |path| format!("  m_Scenes:\n  - m_enabled: 1\n    m_path: Assets/{path}\n");
    let game = shrine().with("Assets/Empty.unity", HEADER).with(
        "ProjectSettings/EditorBuildSettings.asset",
        format!("{HEADER}--- !u!1045 &1\nEditorBuildSettings:\n{}", list("Empty.unity")),
    );
    assert_eq!(level(&game, "never-set"), "note");
    let script = "  m_Script: {fileID: 15003, guid: 0000000000000000e000000000000000, type: 0}";
    let profile =
        format!("{HEADER}--- !u!114 &1\nMonoBehaviour:\n{script}\n{}", list("Main.unity"));
    assert_eq!(level(&game.with("Assets/Windows.asset", profile), "never-set"), "warning");
}

#[test]
fn a_clip_that_a_package_has_or_may_have_is_not_missing() {
    let game = sound_shrine().edited(CONTROLLER, &"d".repeat(32), &"e".repeat(32));
    let game = game.with("Packages/manifest.json", r#"{"dependencies": {"com.unity.ugui": "1"}}"#);
    assert_eq!(level(&game, "missing-clip"), "warning");
    let game = game.edited("Packages/manifest.json", "com.unity.ugui", "org.studio.moves");
    game.fsm(&["lint"]).exits(0).complains("the package org.studio.moves is not on disk");
    let cached = "Library/PackageCache/org.studio.moves@1/Glow.anim.meta";
    let game = game.with(cached, meta("f"));
    assert_eq!(level(&game, "missing-clip"), "warning");
    game.with(cached, meta("e")).fsm(&["lint"]).exits(0).never_says("package");
}

#[test]
fn a_missing_clip_is_a_note_where_nothing_plays_it_or_the_copy_is_partial() {
    let game = || sound_shrine().edited(CONTROLLER, &"d".repeat(32), &"e".repeat(32));
    assert_eq!(level(&game().with("Assets/Gone.unity.meta", meta("f")), "missing-clip"), "note");
    let game = game().edited(CONTROLLER, "m_DstState: {fileID: 3}", "m_DstState: {fileID: 4}");
    assert_eq!(level(&game, "missing-clip"), "note");
    let game =
        game.edited(SCRIPT, "animator.SetTrigger(", "animator.Play(\"Lit\"); animator.SetTrigger(");
    assert_eq!(level(&game, "missing-clip"), "warning");
}

#[test]
fn a_restart_is_a_note_if_the_clip_is_still_in_every_override() {
    let clip = |sprites: [u8; 2], events: &str| {
        let keys =
            sprites.map(|it| format!("    - time: 0\n      value: {{fileID: {it}}}\n")).concat();
        format!(
            "{HEADER}--- !u!74 &7400000\nAnimationClip:\n  m_PPtrCurves:\n  - curve:\n{keys}  m_Events:{events}\n"
        )
    };
    let game = |clip: String| {
        let game = sound_shrine().edited(CONTROLLER, "m_ConditionMode: 2", "m_ConditionMode: 1");
        game.edited(CONTROLLER, "m_DstState: {fileID: 2}", "m_DstState: {fileID: 3}")
            .with("Assets/Glow.anim", clip)
    };
    assert_eq!(level(&game(clip([1, 1], " []")), "flicker"), "note");
    assert_eq!(level(&game(clip([1, 2], " []")), "flicker"), "warning");
    assert_eq!(level(&game(clip([1, 1], "\n  - functionName: Boom")), "flicker"), "warning");

    let [base, old, new] =
        ["a", "d", "e"].map(|it| format!("{{fileID: 1, guid: {}, type: 2}}", it.repeat(32)));
    let overriding = format!(
        "{HEADER}--- !u!221 &1\nAnimatorOverrideController:\n  m_Controller: {base}\n  m_Clips:\n  \
         - m_OriginalClip: {old}\n    m_OverrideClip: {new}\n"
    );
    let game = game(clip([1, 1], " []")).with("Assets/Red.overrideController", overriding);
    let game =
        game.with("Assets/Red.anim.meta", meta("e")).with("Assets/Red.anim", clip([3, 3], " []"));
    assert_eq!(level(&game, "flicker"), "note");
    assert_eq!(level(&game.with("Assets/Red.anim", clip([3, 4], " []")), "flicker"), "warning");
}

#[test]
fn an_ignored_edge_is_a_note_if_any_state_still_leads_on_to_its_target() {
    let condition = "  m_Conditions:\n  - m_ConditionMode: 2\n    m_ConditionEvent: Last Save\n";
    let game = sound_shrine().edited(CONTROLLER, condition, "  m_Conditions: []\n");
    assert_eq!(level(&game, "dead-transition"), "warning");
    let game = game.edited(CONTROLLER, "m_DstState: {fileID: 4}", "m_DstState: {fileID: 2}");
    assert_eq!(level(&game, "dead-transition"), "note");
}

#[test]
fn a_behaviour_that_no_controller_has_is_unused_even_with_scenes_unread() {
    let script = "class Old : StateMachineBehaviour { void A(Animator it) { it.Play(\"Gone\"); } }";
    let game = sound_shrine()
        .with(SCENE, "\0")
        .with("Assets/Old.cs", script)
        .with("Assets/Old.cs.meta", meta("f"));
    assert_eq!(level(&game, "unknown-in-script"), "note");
    let game = game.edited("Assets/Old.cs", "StateMachineBehaviour", "MonoBehaviour");
    assert_eq!(level(&game, "unknown-in-script"), "warning");
}

#[test]
fn the_unknown_names_of_a_script_are_one_finding_which_a_baseline_holds_name_by_name() {
    let with = |game: Project, name: &str| {
        game.edited(
            SCRIPT,
            "Save()\n    {",
            &format!("Save()\n    {{ animator.SetTrigger(\"{name}\");"),
        )
    };
    let game = with(with(sound_shrine(), "Roll"), "Duck");
    let message = "warning[unknown-in-script] Shrine.cs: no Animator Controller has a parameter `Duck` or `Roll`";
    assert_eq!(findings(&game, &[]), [message]);
    game.fsm(&["lint", "--write-baseline", "known.json"]).exits(0);
    assert!(
        ["\"about\": \"Duck\"", "\"about\": \"Roll\""]
            .iter()
            .all(|it| game.read("known.json").contains(it))
    );
    game.fsm(&["lint", "--baseline", "known.json"]).exits(0);
    with(game, "Dive").fsm(&["lint", "--baseline", "known.json"]).exits(1);
}

#[test]
fn controllers_that_are_skipped_for_one_reason_are_one_warning() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
    let game = sound_shrine()
        .with("Assets/Resources/A.controller", pointer)
        .with("Assets/Resources/B.controller", pointer);
    let found = findings(&game, &[]);
    assert!(
        found.len() == 1 && found[0].ends_with(", and so is Assets/Resources/B.controller"),
        "{found:?}"
    );
}

fn fox_with_expression(expression: &str, base: &str) -> Project {
    let game = Project::of_game("godot").edited(
        "fox.gd",
        "tree[\"parameters/conditions/hungry\"] =",
        "var _it =",
    );
    let game = game.edited(
        "fox.tscn",
        "advance_condition = &\"hungry\"",
        &format!("advance_expression = \"{expression}\""),
    );
    game.edited("fox.tscn", "anim_player =", &format!("{base}\nanim_player ="))
}

#[test]
fn an_expression_that_cannot_be_true_is_a_warning() {
    const ON_THE_FOX: &str = "advance_expression_base_node = NodePath(\"..\")";
    let faulty = [
        (
            "velocity != Vector2.ZERO",
            ON_THE_FOX,
            "cannot parse its advance expression, so bite never plays",
        ),
        (
            "Input.is_anything_pressed() or Game.on",
            ON_THE_FOX,
            "`Game` and `Input` on their base node",
        ),
        (
            "is_on_floor() and velocity.x > 0",
            "",
            "`is_on_floor` and `velocity` on the AnimationTree itself",
        ),
    ];
    for (expression, base, words) in faulty {
        let found = findings(&fox_with_expression(expression, base), &[]);
        assert!(found.len() == 1 && found[0].contains(words), "{found:?}");
    }
    let unparsed = fox_with_expression(faulty[0].0, ON_THE_FOX);
    unparsed.fsm(&["convert", "fox.tscn"]).exits(0).never_says("velocity");

    let sound = [
        ("velocity != Vector2(0, 0) and is_on_floor()", ON_THE_FOX),
        ("mood == Mood.CROSS and motion_mode == MOTION_MODE_GROUNDED", ON_THE_FOX),
        ("owner.is_on_floor() and abs(get_parent().velocity.x) > PI and not is_nan(randf())", ""),
    ];
    for (expression, base) in sound {
        let game = fox_with_expression(expression, base).edited(
            "fox.gd",
            "func rest",
            "enum Mood { CROSS }\nfunc rest",
        );
        assert_eq!(findings(&game, &[]), NONE, "{expression}");
    }
}

#[test]
fn a_resource_is_found_by_its_uid_before_its_path() {
    let game = Project::of_game("godot").edited(
        "fox.tscn",
        "path=\"res://clips",
        "uid=\"uid://fox\" path=\"res://clips",
    );
    let clips = game.read("clips.tres");
    let game = game.with("moved.tres", clips.replace("format=3", "format=3 uid=\"uid://fox\""));
    assert_eq!(findings(&game.edited("clips.tres", "\"bite\":", "\"howl\":"), &[]), NONE);
}

#[test]
fn break_loop_at_end_does_not_end_a_nested_machine() {
    let inner = "[sub_resource type=\"AnimationNodeStateMachine\" id=\"inner\"]
states/snap/node = SubResource(\"bite\")
transitions = [\"Start\", \"snap\", SubResource(\"start\")]

[sub_resource type=\"AnimationNodeStateMachine\" id=\"machine\"]
states/bite/node = SubResource(\"inner\")";
    let outer = "[sub_resource type=\"AnimationNodeStateMachine\" id=\"machine\"]\nstates/bite/node = SubResource(\"bite\")";
    let game = Project::of_game("godot").edited("fox.tscn", outer, inner);
    let game =
        game.edited("fox.tscn", "switch_mode = 2", "switch_mode = 2\nbreak_loop_at_end = true");
    assert_eq!(level(&game, "endless-wait"), "warning");
}

/// The fox can nap, from idle and from a bite. The edge from a bite loses to the one back to idle.
fn napping_fox() -> Project {
    let game = Project::of_game("godot").edited(
        "fox.gd",
        "func rest():",
        "func rest():\n\ttree[\"parameters/conditions/tired\"] = true",
    );
    let nap = "[sub_resource type=\"AnimationNodeStateMachineTransition\" id=\"nap\"]\nadvance_mode = 2\nadvance_condition = &\"tired\"\n\n";
    let game = game.edited(
        "fox.tscn",
        "[sub_resource type=\"AnimationNodeStateMachine\" ",
        &format!("{nap}[sub_resource type=\"AnimationNodeStateMachine\" "),
    );
    let game = game.edited(
        "fox.tscn",
        "states/idle/node",
        "states/nap/node = SubResource(\"idle\")\nstates/idle/node",
    );
    let edges = "\"idle\", \"nap\", SubResource(\"nap\"), \"bite\", \"nap\", SubResource(\"nap\"), \"bite\", \"idle\"";
    game.edited("fox.tscn", "\"bite\", \"idle\"", edges)
}

#[test]
fn an_edge_that_loses_is_a_note_if_its_target_is_reached_all_the_same() {
    assert_eq!(level(&napping_fox(), "dead-transition"), "warning");
    let harmless = [
        ("fox.gd", "travel(\"idle\")", "travel(\"nap\")"),
        ("clips.tres", "length = 0.4", "length = 0.1"),
        ("fox.gd", "tree[\"parameters/conditions/hungry\"] =", "var _it ="),
    ];
    for (file, old, new) in harmless {
        assert_eq!(
            level(&napping_fox().edited(file, old, new), "dead-transition"),
            "note",
            "{new}"
        );
    }
}

#[test]
fn an_edge_and_the_state_that_it_cuts_off_are_one_finding() {
    let game = napping_fox().edited("fox.tscn", "\"idle\", \"nap\", SubResource(\"nap\"), ", "");
    let found = findings(&game, &[]);
    assert!(found.len() == 1 && found[0].ends_with("comes first, so nap never plays"), "{found:?}");
    game.fsm(&["lint", "--allow", "dead-transition"]).exits(1).prints("nap is unreachable");
}

#[test]
fn a_write_to_a_condition_that_is_gone_is_a_note_unless_it_looks_like_a_slip() {
    let writing = |name: &str| {
        let line = format!("func rest():\n\ttree.set(\"parameters/conditions/{name}\", true)");
        level(
            &Project::of_game("godot").edited("fox.gd", "func rest():", &line),
            "unknown-in-script",
        )
    };
    assert_eq!([writing("run"), writing("hungy")], ["note", "warning"]);
}
