//! A Unity project around its controllers: scripts, scenes and clips.

use crate::engines::{NONE, findings, findings_of};
use crate::support::Project;

const CONTROLLER: &str = "Assets/Shrine.controller";
const SCRIPT: &str = "Assets/Shrine.cs";
const SCENE: &str = "Assets/Main.unity";
const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
const MISSPELT: &str =
    "warning[unknown-in-script] Shrine.cs: no Animator Controller has a parameter `LastSave`";
const UNSET: &str = "warning[never-set] Shrine.controller: nothing in the project sets `Crumble`, so Rubble never plays";

fn game() -> Project {
    Project::of_game("unity")
}

/// The game with `members` in its script, in place of the one that has a slip.
fn with_members(members: &str) -> Project {
    let game = game().edited(SCRIPT, "\"LastSave\"", "\"Last Save\"");
    game.edited(SCRIPT, "    public void Save()", &format!("{members}\n public void Save()"))
}

fn with_code(statements: &str) -> Project {
    with_members(&format!("void Act(int n, GameObject other) {{ {statements} }}"))
}

fn meta(digit: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {}\n", digit.repeat(32))
}

/// The names that are reported as unknown.
fn unknown(project: &Project) -> Vec<String> {
    let found = findings_of(project, "unknown-in-script");
    found.iter().flat_map(|line| line.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn a_slip_in_a_script_and_a_parameter_that_nothing_sets_are_warnings() {
    let game = game();
    assert_eq!(findings(&game, &[]), [UNSET, MISSPELT]);
    game.fsm(&["lint"])
        .exits(1)
        .prints("Assets/Shrine.cs:15:26")
        .prints("did you mean `Last Save`?")
        .prints("Checked 1 file and 1 script: 2 warnings.");
    assert_eq!(game.fsm(&["lint", "--format", "json"]).json()["files"], 1);
    assert_eq!(findings(&game, &["--no-project"]), NONE);
}

#[test]
fn naming_one_file_finds_its_project() {
    let game = game();
    assert_eq!(findings(&game, &[CONTROLLER]), [UNSET, MISSPELT]);
    assert_eq!(findings(&game, &[SCRIPT]), [MISSPELT]);
    with_code("").fsm(&["lint", SCRIPT]).exits(0).prints("Checked 1 script");
    game.write("Assets/Other.controller", crate::engines::fixture("Knight.controller"));
    game.fsm(&["lint", "Assets/Other.controller"]).never_says("LastSave");
}

#[test]
fn a_baseline_accepts_what_the_project_shows() {
    let game = game().edited("Assets/Glow.anim.meta", "ddd", "eee");
    game.fsm(&["lint", "--write-baseline", "b.json"]).exits(0).complains("3 findings");
    game.edited(SCRIPT, "using", "\n\nusing").fsm(&["lint", "--baseline", "b.json"]).exits(0);
}

#[test]
fn constant_names_are_followed_to_any_animator() {
    let game = with_members(
        r#"const string Prefix = "A";
        static readonly int Hash = Animator.StringToHash("B");
        int late;
        [SerializeField] List<Animator> all;
        Rig rig;
        void Start() { late = Animator.StringToHash("C"); }
        void Act(bool c, Component other) {
            animator.SetTrigger(Prefix + "1");
            this.animator.SetFloat(Hash, 1);
            GetComponentInChildren<Animator>()?.ResetTrigger (late);
            foreach (var one in all) one.SetInteger(c ? "D" : "E", 1);
            rig.Body.SetBool(Names.F, true);
            (other as Animator).Play("G");
            var info = all[0].GetCurrentAnimatorStateInfo(0);
            if (info.IsName(nameof(H))) animator.CrossFade("Base Layer.Lit", 0);
        }"#,
    )
    .with(
        "Assets/Rig.cs",
        "class Rig : Part {}\nstatic class Names { public const string F = \"F\"; }",
    )
    .with("Assets/Part.cs", "class Part { public Animator Body { get; set; } }");
    assert_eq!(unknown(&game), ["A1", "B", "C", "D", "E", "F", "G", "H"]);
}

#[test]
fn other_receivers_and_names_that_may_change_make_no_claim() {
    let game = with_members(
        r#"public string inspected = "A";
        string changed = "B";
        Material material;
        void Act(Animation animator, string name, int n) {
            changed = name;
            animator.Play("C");
            material.SetFloat("D", 1);
            PlayerPrefs.SetFloat("E", 1);
            unknown.SetBool("F", true);
            // this.animator.SetBool("G", true);
            Debug.Log("this.animator.SetBool(\"H\", true)");
            this.animator.SetTrigger(inspected);
            this.animator.SetTrigger(changed);
            this.animator.SetTrigger("I" + n);
            this.animator.SetTrigger($"J{n}");
            this.animator.HasState(0, Animator.StringToHash("K"));
        }"#,
    );
    assert_eq!(unknown(&game), NONE);
}

#[test]
fn a_controller_that_cannot_be_read_may_have_the_name() {
    let reference =
        "--- !u!95 &3\nAnimator:\n  m_Controller: {fileID: 9100000, guid: GUID, type: 2}\n";
    let using_another = || {
        game().edited(
            SCENE,
            "--- !u!114",
            &(reference.replace("GUID", &"e".repeat(32)) + "--- !u!114"),
        )
    };
    assert_eq!(unknown(&using_another()), NONE);
    let pointer = using_another().with("Assets/B.controller", POINTER);
    assert_eq!(unknown(&pointer.with("Assets/B.controller.meta", meta("e"))), NONE);
}

#[test]
fn a_broken_or_oddly_encoded_script_hides_nothing_else() {
    let deep = format!("class D {{ void F() {{ a.SetInteger({}", "(".repeat(50_000));
    let game = game()
        .with("Assets/Broken.cs", b"class B { \xff\xfe void F( { a.SetInteger(\"x")
        .with("Assets/Deep.cs", deep);
    let utf16 = format!("\u{feff}// Größe\n{}", game.read(SCRIPT).replace('\n', "\r\n"));
    game.write(SCRIPT, utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(findings(&game, &[]), [UNSET, MISSPELT]);
}

#[test]
fn whatever_could_set_a_parameter_silences_never_set() {
    let fields = |text: &str| game().edited(SCENE, "  m_Name: \n", &format!("  {text}\n"));
    let event = "m_Events:\n  - functionName: Fire\n    data: Crumble";
    let setters = [
        with_code("animator.SetTrigger(\"Crumble\");"),
        with_code("new Step(\"Crumble\");"),
        with_code("animator.SetTrigger(\"Crum\" + n);"),
        with_code("animator.SetTrigger($\"{n}ble\");"),
        with_code("animator.SetTrigger(other.name);"),
        with_members("void Fire(string name) => animator.SetTrigger(name);"),
        fields("trigger: Crumble"),
        fields("commands:\n  - AnimatorTrigger(Crumble)"),
        game().edited("Assets/Glow.anim", "m_Events: []", event),
        game().with(SCENE, "\0\0\0binary"),
        game().with("Assets/Unbuilt.unity", POINTER),
    ];
    for (place, game) in setters.iter().enumerate() {
        assert_eq!(findings_of(game, "never-set"), NONE, "case {place}");
    }
    let bystanders = [
        with_code("/* animator.SetTrigger(\"Crumble\"); */ Debug.Log(\"Crumble now\");"),
        with_code("animator.SetFloat(other.name, 1);"),
        with_members("public string field; void Fire() => animator.SetTrigger(field);"),
        fields("m_Text: Crumble"),
    ];
    for (place, game) in bystanders.iter().enumerate() {
        assert_eq!(findings_of(game, "never-set"), [UNSET], "case {place}");
    }
}

#[test]
fn never_set_is_a_note_where_it_cuts_off_no_state() {
    let note = "note[never-set] Shrine.controller: nothing in the project sets `Crumble`";
    assert_eq!(findings_of(&with_code("animator.Play(\"Rubble\");"), "never-set"), [note]);
    let to_lit = game().edited(CONTROLLER, "m_DstState: {fileID: 4}", "m_DstState: {fileID: 3}");
    assert_eq!(findings_of(&to_lit, "never-set"), [note]);
}

#[test]
fn never_set_says_when_it_cannot_tell_what_is_cut_off() {
    let found = findings(&game(), &["--budget", "10"]);
    assert!(found.iter().any(|it| it.ends_with("undecided: never-set (`Crumble`)")), "{found:?}");
}

#[test]
fn missing_clips_are_one_finding_a_file() {
    let lost = format!("m_Motion: {{fileID: 7400000, guid: {},\n    type: 2}}", "e".repeat(32));
    assert_eq!(
        findings_of(&game().edited(CONTROLLER, "m_Motion: {fileID: 0}", &lost), "missing-clip"),
        [
            "warning[missing-clip] Shrine.controller: Dark and Rubble play a clip that is not in the project"
        ]
    );
    let built_in = game().edited(CONTROLLER, &"d".repeat(32), "0000000000000000f000000000000000");
    assert_eq!(findings_of(&built_in, "missing-clip"), NONE);
}

#[test]
fn what_the_game_does_not_use_gets_notes() {
    let unused = || {
        game()
            .edited(SCENE, "aaaa", "9999")
            .edited(SCENE, "9100000", "1")
            .edited(SCENE, "bbbb", "8888")
    };
    assert_eq!(findings(&unused(), &[]), NONE);
    unused()
        .fsm(&["lint", "--notes"])
        .exits(0)
        .prints("note[unknown-in-script]")
        .prints("nothing in the game uses");
    let in_resources = unused().with("Assets/Resources/S.prefab", game().read(SCENE));
    assert_eq!(findings(&in_resources, &[]), [UNSET, MISSPELT]);
    let named_by_script = unused().with("Assets/Resources/Boot.cs", "class Boot { Shrine s; }");
    assert_eq!(findings(&named_by_script, &[]), [MISSPELT]);
    assert_eq!(findings(&unused().with(SCENE, POINTER), &[]), [MISSPELT]);
}

#[test]
fn an_override_controller_stands_for_its_base() {
    let overrides = format!(
        "{HEADER}--- !u!221 &22100000\nAnimatorOverrideController:\n  m_Controller: {{fileID: 9100000, \
         guid: {}, type: 2}}\n  m_Clips:\n  - m_OverrideClip: {{fileID: 7400000, guid: {}, type: 2}}\n",
        "a".repeat(32),
        "7".repeat(32)
    );
    let name = "Assets/Gold.overrideController";
    let game = game().with(name, &overrides).with(&format!("{name}.meta"), meta("e"));
    let game = game.edited(
        SCENE,
        &format!("9100000, guid: {}", "a".repeat(32)),
        &format!("22100000, guid: {}", "e".repeat(32)),
    );
    let found = findings(&game, &[name]);
    assert!(found[0].starts_with("warning[missing-clip] Gold.overrideController"), "{found:?}");
    assert_eq!(found[1..], [UNSET, MISSPELT]);
    game.fsm(&["list", name]).exits(0).prints("Assets/Shrine.controller  Base Layer");
    game.fsm(&["dot", name]).exits(0).prints("Rubble");
    let alone = Project::new().with(name, overrides);
    alone.fsm(&["lint", name]).exits(0).complains("not in its project").never_says("no machine");
}

#[test]
fn folders_that_unity_passes_over_are_passed_over() {
    let game = with_code("animator.SetTrigger(\"Crumble\");");
    for folder in ["Library", "Temp", "Assets/Samples~"] {
        game.write(&format!("{folder}/A.controller"), "damaged");
    }
    game.fsm(&["lint"]).exits(0).prints("Checked 1 file");
    game.write("Assets/Library/A.controller", "damaged");
    game.fsm(&["lint"]).exits(1);
}

#[test]
fn pointers_to_scenes_are_one_note_and_to_a_controller_a_warning() {
    let project = Project::new().with("a.tscn", POINTER).with("b.tres", POINTER);
    project.fsm(&["lint"]).exits(0).complains("2 Git LFS pointers");
    project.fsm(&["list"]).complains("2 Git LFS pointers").never_says("warning");
    project.write("C.controller", POINTER);
    let found = findings(&project, &["--notes"]);
    let levels: Vec<_> = found.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(levels, ["warning[skipped-file]", "note[skipped-file]"]);
}

#[test]
fn a_finding_shows_its_transition_as_the_inspector_does() {
    let run = game().fsm(&["lint", CONTROLLER]).never_says("!u!");
    run.prints("Layer: Base Layer")
        .prints("Any State → Rubble")
        .prints("Can Transition To Self  off");
    game().fsm(&["lint", "--format", "github"]).prints("Any State → Rubble (Conditions: Crumble;");
}

#[test]
fn a_project_with_no_scripts_to_run_may_pass() {
    game().fsm(&["test"]).exits(2);
    game().fsm(&["test", "--allow-empty"]).exits(0);
}
