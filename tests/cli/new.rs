//! `fsm new` and `fsm completions`: the first steps.

use crate::support::{Project, fsm};

#[test]
fn what_it_writes_lints_clean_and_passes() {
    for (typed, stem) in [
        ("hero", "hero"),
        ("hero.fsm.yaml", "hero"),
        ("enemies/slime", "enemies/slime"),
        ("Große #1 Tür", "Große #1 Tür"),
    ] {
        let project = Project::new();
        project.fsm(&["new", typed]).exits(0).prints(&format!("{stem}.fsm.yaml"));
        let report = project.fsm(&["lint", "--format", "json"]).exits(0).json();
        assert_eq!(report, serde_json::json!({"files": 1, "findings": []}));
        project.fsm(&["test"]).exits(0).prints(&format!("{stem}.sim")).prints("4 of 4 transitions");
    }
}

#[test]
fn it_writes_nothing_if_either_file_exists() {
    for (taken, other) in [("hero.fsm.yaml", "hero.sim"), ("hero.sim", "hero.fsm.yaml")] {
        let project = Project::new().with(taken, "mine");
        project.fsm(&["new", "hero"]).exits(2).complains(&format!("{taken} already exists"));
        assert_eq!(project.read(taken), "mine");
        assert!(!project.path(other).exists());
    }
}

#[test]
fn what_is_no_name_is_refused() {
    for name in ["", "..", "enemies/", ".fsm.yaml", "a\nb"] {
        Project::new().fsm(&["new", name]).exits(2).complains("cannot be the name");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        fsm(&["completions", shell]).exits(0).prints("rename").prints("dry-run");
    }
    fsm(&["completions", "csh"]).exits(2).complains("bash");
}
