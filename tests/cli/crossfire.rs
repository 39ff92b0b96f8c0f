//! The Crossfire engine's XML.

use crate::loading::{has_one_mistake, mistakes};
use crate::support::{Project, fsm};

const FILE: &str = "a.scene.xml";

fn machine(name: &str, transitions: &str) -> String {
    format!(
        r#"<node kind="StateMachine" name="{name}" start="s">
  <param name="a" type="Bool"/><param name="b" type="Bool"/><param name="x" type="Float" value=" 2 "/>
  <state name="s"/><state name="t"/><state name="u"/>
  {transitions}
</node>"#
    )
}

#[track_caller]
fn passes(transitions: &str, script: &str) {
    let project = Project::new().with(FILE, machine("M", transitions));
    project.fsm_with_input(&["sim", FILE, "-"], script.replace("; ", "\n")).exits(0);
}

#[test]
fn the_hero_scene_behaves_as_the_hero_definition() {
    for input in ["fixtures/hero.sim", "fixtures/hero.csv"] {
        let trace = |file| fsm(&["sim", file, input]).exits(0).stdout;
        assert_eq!(trace("fixtures/hero.scene.xml"), trace("fixtures/hero.fsm.yaml"));
    }
    fsm(&["lint", "fixtures/hero.scene.xml"]).exits(0);
}

#[test]
fn one_of_several_machines_is_picked_by_name() {
    let (first, second) =
        (machine("Legs", ""), machine("Arms", r#"<transition from="s" to="u"/>"#));
    let project =
        Project::new().with(FILE, format!("<scene>{first}<node>{second}{first}</node></scene>"));
    project.fsm(&["list"]).exits(0).prints("Legs").prints("Arms").prints("Legs (2)");
    project.fsm(&["dot", FILE]).exits(2).complains("--machine");
    project.fsm(&["dot", FILE, "--machine", "arms"]).exits(2).complains("did you mean `Arms`?");
    project
        .fsm_with_input(&["sim", FILE, "-", "--machine", "Arms"], "tick\nexpect state u")
        .exits(0);
}

#[test]
fn higher_priority_comes_first_and_ties_keep_their_order() {
    let transitions = r#"<transition from="s" to="s" priority="-1"/>
        <transition from="s" to="t"/><transition from="s" to="u"/>
        <transition from="s" to="u" when="a" priority="1"/>"#;
    passes(transitions, "tick; expect state t");
    passes(transitions, "set a = true; tick; expect state u");
}

#[test]
fn comparisons_may_be_escaped_and_greater_than_may_be_raw() {
    let transition = r#"<transition from="s" to="t" when="x > 2 and x &lt;= 3 &amp;&amp; !a"/>"#;
    passes(transition, "tick; set x = 4; tick; expect state s; set x = 3; tick; expect state t");
    let raw = machine("M", r#"<transition from="s" to="t" when="x < 2"/>"#);
    has_one_mistake(FILE, &raw, ("syntax", "<", "write `&lt;`"));
}

#[test]
fn guards_are_bools_that_the_game_sets() {
    let transition = r#"<transition from="s" to="t" when="!isHurt()" guard="canRun"/>"#;
    passes(transition, "tick; expect state s; set canRun = true; tick; expect state t");
    passes(transition, "set canRun = true, isHurt = true; tick; expect state s");
}

#[test]
fn on_finished_holds_back_every_branch_of_a_condition() {
    for when in ["a or b", "a OR b", "a||b", "else and a or b"] {
        let transition =
            format!(r#"<transition from="s" to="t" when="{when}" onFinished="true"/>"#);
        passes(
            &transition,
            "set a = true; tick; expect state s; set anim_done; tick; expect state t",
        );
    }
}

#[test]
fn mistakes_that_the_engine_hides_are_underlined() {
    let transitions = r#"<transition from="z" to="y" when="x &gt; 1 or c" onFinished="true"/>
        <transition from="s" to="t" when="a) or (b" guard="g"/>"#;
    let text = machine("M", transitions).replace(r#"start="s""#, r#"start="w""#);
    let found: Vec<_> = mistakes(FILE, &text).into_iter().map(|it| it.underlined).collect();
    assert_eq!(found, ["w", "z", "y", "c", ")"]);
}

#[test]
fn attributes_of_unknown_effect_are_reported() {
    let text = machine("M", r#"<transition from="s" to="t" interrupts="true"/>"#);
    Project::new().with(FILE, text).fsm(&["lint"]).exits(1).prints("`interrupts` is left out");
}

#[test]
fn other_xml_is_passed_over_even_if_it_is_broken() {
    let project = Project::new().with("notes.xml", "<a><b></a>").with_fixture("hero.scene.xml");
    assert_eq!(project.fsm(&["lint", "--format", "json"]).exits(0).json()["files"], 1);
}
