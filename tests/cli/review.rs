//! `fsm diff --since`, and the facts that a change loses.

use assert_cmd::Command;

use crate::support::{Project, Run};

const MATCH: &str = include_str!("../../fixtures/ports/match.fsm.yaml");
const DOOR: &str =
    "initial: shut\nstates: [shut, open]\ntransitions: [{from: shut, on: push, to: open}]\n";

fn git(project: &Project, arguments: &str) {
    let mut command = Command::new("git");
    command.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    Run::of(command.args(arguments.split(' ')).current_dir(project.path(""))).exits(0);
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    files.iter().for_each(|(name, text)| project.write(name, text));
    for arguments in ["init -q", "add .", "commit -qm first"] {
        git(&project, arguments);
    }
    project
}

#[test]
fn the_world_can_now_stay_paused() {
    let project = committed(&[("match.fsm.yaml", MATCH)]);
    project.fsm(&["diff", "--since", "HEAD"]).exits(0).prints("No machine has changed");
    project
        .write("match.fsm.yaml", MATCH.replace("[world_paused = false, ready_all]", "ready_all"));
    let line = "`world_paused` was always false in running; now it can be true";
    project.fsm(&["diff", "--since", "HEAD"]).exits(1).prints(line);
    project.fsm(&["diff", "--since", "HEAD", "--format", "markdown"]).exits(1).prints(line);
    let report = project.fsm(&["diff", "--since", "HEAD", "--format", "json"]).exits(1).json();
    let facts = report["machines"][0]["lost_facts"].as_array().unwrap();
    let fact = facts.iter().find(|it| it["text"] == line).unwrap();
    project.fsm_with_input(&["sim", "match.fsm.yaml"], fact["script"].as_str().unwrap()).exits(0);
}

#[test]
fn each_fate_of_a_file_has_its_answer() {
    let other = |name: &str| DOOR.replace("open", name).replace("shut", &name.repeat(9));
    let project = committed(&[
        ("gone.fsm.yaml", &other("x")),
        ("sub/moved.fsm.yaml", DOOR),
        ("mended.fsm.yaml", "initial: nowhere\nstates: [a]"),
        ("reworded.fsm.yaml", &other("y")),
        ("notes.txt", "a"),
    ]);
    git(&project, "rm -q gone.fsm.yaml");
    git(&project, "mv sub/moved.fsm.yaml door.fsm.yaml");
    project.write("mended.fsm.yaml", "initial: a\nstates: [a]");
    project.write("reworded.fsm.yaml", format!("# Only a comment.\n{}", other("y")));
    project.write("sub/new.fsm.yaml", MATCH);
    project.write("notes.txt", "b");
    let report = project.fsm(&["diff", "--since", "HEAD", "--format", "json"]).exits(1).json();
    let fates = report["machines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["file"], it["status"]));
    assert_eq!(
        fates.collect::<Vec<_>>().join(", ").replace('"', ""),
        "door.fsm.yaml changed, gone.fsm.yaml deleted, mended.fsm.yaml did-not-load, sub/new.fsm.yaml added"
    );
    assert_eq!(report["machines"][0]["old_file"], "sub/moved.fsm.yaml");
    project
        .fsm(&["diff", "--since", "HEAD", "gone.fsm.yaml"])
        .exits(1)
        .prints("It is deleted")
        .never_says("door");

    project.write("reworded.fsm.yaml", "initial: a\nstates: [b]");
    project
        .fsm(&["diff", "--since", "HEAD"])
        .exits(2)
        .prints("It does not load: line 1: ")
        .prints("It is new");
}

#[test]
fn an_engines_file_is_compared_too() {
    let scene = include_str!("../../fixtures/hero.scene.xml");
    let project = committed(&[("hero.xml", scene)]);
    project.write("hero.xml", scene.replace("10", "12"));
    project.fsm(&["diff", "--since", "HEAD"]).exits(1).prints("behave differently");
}

#[test]
fn what_git_cannot_tell_is_a_clear_error() {
    let loose = Project::new().with("a.fsm.yaml", DOOR);
    loose.fsm(&["diff", "--since", "HEAD"]).exits(2).complains("not in a git repository");
    let project = committed(&[("a.fsm.yaml", DOOR)]);
    project.fsm(&["diff", "--since", "nope"]).exits(2).complains("no commit `nope`");
    project.fsm(&["diff", "--since=--output=x"]).exits(2).complains("no commit");
    project
        .fsm(&["diff", "--since", "HEAD", "b.fsm.yaml"])
        .exits(2)
        .complains("there is no b.fsm.yaml");
    git(&project, "commit -qm second --allow-empty");
    git(&project, "clone -q --no-local --depth 1 . shallow");
    project.fsm(&["diff", "--since", "HEAD~1", "shallow"]).exits(2).complains("fetch-depth");
}
