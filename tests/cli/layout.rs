//! The positions under `layout`. tests/pictures tries the studio, which writes them.

use crate::support::{Project, fsm};

const PLAIN: &str = "\
initial: a
states: [a, b]
transitions:
  - {from: a, on: go, to: b}
  - {from: b, on: back, to: a}
";
const LAYOUT: &str = "layout:\n  a: [0, 0]\n  b: [700, 450]\n";

fn laid_out() -> Project {
    Project::new().with("m.fsm.yaml", format!("{PLAIN}{LAYOUT}"))
}

#[test]
fn positions_change_no_verdict_diagram_or_generated_code() {
    let (plain, laid_out) = (Project::new().with("m.fsm.yaml", PLAIN), laid_out());
    for command in [&["lint"][..], &["dot"], &["merge"], &["gen", "--saves", "--recorder"]] {
        let output = |it: &Project| it.fsm(&[command, &["m.fsm.yaml"]].concat()).exits(0).stdout;
        assert_eq!(output(&plain), output(&laid_out), "{command:?}");
    }
    laid_out.with("plain.fsm.yaml", PLAIN).fsm(&["diff", "m.fsm.yaml", "plain.fsm.yaml"]).exits(0);
}

#[test]
fn the_replay_page_follows_them() {
    let project = laid_out().with("a.sim", "send go\n");
    project.fsm(&["sim", "m.fsm.yaml", "a.sim", "--html", "a.html"]).exits(0);
    assert!(project.read("a.html").contains(r#"<rect x="700.0" y="450.0""#));
}

#[test]
fn a_rename_keeps_the_position() {
    let project = laid_out();
    project.fsm(&["rename", "m.fsm.yaml", "b", "far"]).exits(0);
    assert!(project.read("m.fsm.yaml").ends_with("  far: [700, 450]\n"));
}

#[test]
fn convert_carries_over_those_of_an_engine() {
    fsm(&["convert", "fixtures/hero.scene.xml"]).prints("layout:\n  idle: [0, 0]\n  run: [200, 0]");
    fsm(&["convert", "fixtures/engines/door.tres"]).prints("  shut: [400, 100]\n");
}
