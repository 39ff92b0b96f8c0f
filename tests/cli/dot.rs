//! Diagrams and the replay page, as text. The checks in .ci/checks give them to their real readers.

use serde_json::json;

use crate::support::{Project, Run, fsm};

fn dot(definition: &str, options: &[&str]) -> Run {
    let args = [&["dot", "m.fsm.yaml"], options].concat();
    Project::new().with("m.fsm.yaml", definition).fsm(&args).exits(0)
}

/// The one line of `run` that starts with `start`.
#[track_caller]
fn line<'a>(run: &'a Run, start: &str) -> &'a str {
    let found: Vec<_> =
        run.stdout.lines().filter(|line| line.trim_start().starts_with(start)).collect();
    assert_eq!(found.len(), 1, "lines that start with {start}, in:\n{}", run.stdout);
    found[0]
}

#[test]
fn only_the_initial_state_has_a_double_ring() {
    let run = dot("{initial: b, states: [a, b]}", &[]);
    assert!(line(&run, r#""b" ["#).contains("peripheries=2"));
    assert_eq!(run.stdout.matches("peripheries").count(), 1);
}

#[test]
fn a_label_has_the_input_the_condition_the_delay_and_the_actions() {
    let definition = "{initial: a, states: [a, b], params: {ok: bool},
        transitions: [{from: a, to: b, on: go, when: ok, after: 250ms, do: hop}]}";
    dot(definition, &[]).prints(r#""a" -> "b" [label=" go [ok] after 0.25s / hop "]"#);
}

#[test]
fn wildcards_leave_one_node_and_name_their_exceptions() {
    let definition = "{initial: a, states: {a: , b: , c: , end: {final: true}}, transitions: [
        {from: '*', to: b, on: x}, {from: '*', except: a, to: c, on: y}]}";
    let run = dot(definition, &[]).prints(r#""*" -> "b" [label=" x "]"#);
    assert!(line(&run, r#""*" ["#).contains("any state"));
    assert!(line(&run, r#""*" -> "c""#).contains("y (not from a)"));
    assert_eq!(run.stdout.matches("->").count(), 2);
}

#[test]
fn moves_on_the_stack_are_told_from_plain_ones() {
    let run = fsm(&["dot", "fixtures/screens.fsm.yaml"]).exits(0);
    assert!(!line(&run, r#""menu" -> "play""#).contains("style"));
    for (arrow, word, look) in [
        (r#""play" -> "paused""#, "«push»", "dashed"),
        (r#""paused" -> "play""#, "«pop»", "arrowhead=empty"),
        (r#""paused" -> "menu""#, "«reset»", "normalnormal"),
        (r#""play" -> "play""#, "«internal»", "dotted"),
    ] {
        let line = line(&run, arrow);
        assert!(line.contains(word) && line.contains(look), "{line}");
    }
}

#[test]
fn a_pop_that_can_resume_several_states_names_none_of_them() {
    let run = fsm(&["dot", "fixtures/diagrams/knight.fsm.yaml"]).exits(0);
    assert!(line(&run, r#""map" ->"#).contains(r#"-> "\previous""#));
    assert!(line(&run, r#""\previous" ["#).contains("previous state"));
}

#[test]
fn parallel_transitions_share_an_arrow() {
    let run = fsm(&["dot", "fixtures/emotes.fsm.yaml"]).exits(0);
    assert!(line(&run, r#""look" -> "idle""#).contains(r"• [speed > 0] \n • [anim_done]"));
}

#[test]
fn an_arrow_counts_the_transitions_that_it_has_no_room_for() {
    let transitions: String = (0..20).map(|n| format!("{{from: a, to: b, on: e{n}}},")).collect();
    let definition = format!("{{initial: a, states: [a, b], transitions: [{transitions}]}}");
    dot(&definition, &[]).prints(r"• e11 \n and 8 more");
}

#[test]
fn a_second_loop_goes_on_the_other_side() {
    let definition = "{initial: a, states: a,
        transitions: [{from: a, on: x, do: y}, {from: a, on: z, to: a}]}";
    let run = dot(definition, &[]).prints(r#"[label=" z ", tailport=s, headport=s]"#);
    assert_eq!(run.stdout.matches("tailport").count(), 1);
}

#[test]
fn details_show_actions_and_data() {
    fsm(&["dot", "fixtures/dialogs.fsm.yaml"]).exits(0).never_says("show_home");
    fsm(&["dot", "fixtures/dialogs.fsm.yaml", "--details"])
        .prints("enter / show_home<br/>exit / hide_home")
        .prints("needs message: string")
        .prints(r#"with message = \"Saved\""#);
}

#[test]
fn docs_become_tooltips() {
    let definition = "{doc: Whole, initial: a, states: {a: {doc: Part}},
        transitions: [{from: a, to: a, on: x, doc: Move}]}";
    let run = dot(definition, &[]).prints(r#"  tooltip="Whole";"#);
    assert!(line(&run, r#""a" ["#).contains(r#"tooltip="Part""#));
    assert!(line(&run, r#""a" ->"#).contains(r#"tooltip="Move""#));
}

#[test]
fn names_stay_text_and_stay_apart() {
    let run = dot(r#"{initial: Node, states: [Node, 'a"\', "x\ny", 'x\ny', '&lt;']}"#, &[]);
    for id in [r#""Node""#, r#""a\"\\\\""#, r#""x\\ny""#, r#""x\\\\ny""#, r#""&amp;lt;""#] {
        line(&run, &format!("{id} ["));
    }
}

#[test]
fn direction_reaches_both_languages() {
    let definition = "{initial: a, states: a}";
    dot(definition, &[]).prints("rankdir=LR");
    dot(definition, &["--direction", "TB"]).prints("rankdir=TB");
    dot(definition, &["--direction", "rl", "--format", "mermaid"]).prints("direction RL");
}

#[test]
fn the_extension_chooses_the_format_unless_it_is_given() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    project.fsm(&["dot", "hero.fsm.yaml", "-o", "a.MMD"]).exits(0);
    assert!(project.read("a.MMD").starts_with("stateDiagram-v2\n"));
    project.fsm(&["dot", "hero.fsm.yaml", "-o", "b.svg", "--format", "dot"]).exits(0);
    assert!(project.read("b.svg").starts_with("digraph"));
    project.fsm(&["dot", "hero.fsm.yaml", "-o", "c.pdf"]).exits(2).complains("--format");
    assert!(!project.path("c.pdf").exists());
}

#[test]
fn check_fails_on_a_missing_or_stale_file_and_writes_nothing() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    let check = || project.fsm(&["dot", "hero.fsm.yaml", "-o", "hero.dot", "--check"]);
    check().exits(1).complains("does not exist");
    project.fsm(&["dot", "hero.fsm.yaml", "-o", "hero.dot"]).exits(0);
    check().exits(0);
    project.write("hero.fsm.yaml", project.read("hero.fsm.yaml").replace("10", "12"));
    check().exits(1).complains("out of date");
    assert!(project.read("hero.dot").contains("speed > 10"));
}

#[test]
fn without_graphviz_a_picture_fails_with_advice_and_the_old_one_stays() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with("hero.svg", "old");
    let mut command = project.command();
    command.env("PATH", project.path("")).args(["dot", "hero.fsm.yaml", "-o", "hero.svg"]);
    Run::of(&mut command).exits(2).complains("apt install graphviz");
    assert_eq!(project.read("hero.svg"), "old");
}

#[test]
fn the_definition_is_never_overwritten() {
    let project = Project::new().with_fixture("hero.fsm.yaml");
    let args = ["dot", "hero.fsm.yaml", "--format", "dot", "-o", "hero.fsm.yaml"];
    project.fsm(&args).exits(2).complains("is an input");
}

const FAULTY: &str = "{initial: a, states: [a, b, c, lost], params: {n: int}, transitions: [
    {from: a, to: b, when: n > 0}, {from: [b, c], to: a, when: n > 1},
    {from: a, to: b, when: n > 5 and n < 3}, {from: b, on: go, to: c}, {from: lost, to: a}]}";

#[test]
fn lint_marks_what_is_at_fault_and_nothing_else() {
    dot(FAULTY, &[]).never_says("flicker");
    let run = dot(FAULTY, &["--lint"])
        .prints(r#""a" -> "b" [label=" [n > 0] (flicker) ""#)
        .prints(r#""a" -> "b" [label=" [n > 5 and n < 3] (dead) ""#);
    assert!(line(&run, r#""lost" ["#).contains("(unreachable)"));
    assert!(line(&run, r#""b" -> "a""#).contains("(flicker)"));
    for innocent in [r#""c" ["#, r#""c" -> "a""#, r#""b" -> "c""#] {
        assert!(!line(&run, innocent).contains("color"), "{innocent}");
    }
}

#[test]
fn lint_marks_a_transition_that_a_flicker_takes_twice() {
    let definition = "{initial: a, states: [a, b, c, d], vars: {odd: bool}, transitions: [
        {from: [a, c], to: b}, {from: b, to: c, when: not odd, do: odd = true},
        {from: b, to: a, when: odd, do: odd = false}]}";
    let run = dot(definition, &["--lint"]);
    for arrow in [r#""a" -> "b""#, r#""c" -> "b""#, r#""b" -> "c""#, r#""b" -> "a""#] {
        assert!(line(&run, arrow).contains("(flicker)"), "{arrow}");
    }
}

#[test]
fn a_trace_numbers_the_arrows_it_follows_and_marks_where_it_ends() {
    let project = Project::new()
        .with_fixture("player.fsm.yaml")
        .with("a.sim", "send move\nsend stop\nsend move\nsend dash\ntravel run\n");
    let run = project.fsm(&["dot", "player.fsm.yaml", "--trace", "a.sim"]).exits(0);
    assert!(line(&run, r#""idle" -> "run""#).contains("move (#1, #3)"));
    assert!(line(&run, r#""run" -> "dash""#).contains("dash (#4)"));
    assert!(!line(&run, r#""idle" -> "dash""#).contains('#'));
    assert!(line(&run, r#""run" ["#).contains("(ends here)"));
    run.prints(r#""dash" -> "run" [label=" «travel» (#5) ""#);
}

#[test]
fn a_trace_that_fails_is_still_drawn() {
    let project = Project::new()
        .with_fixture("player.fsm.yaml")
        .with("a.sim", "send move\nexpect state idle\nsend stop\n");
    let run = project.fsm(&["dot", "player.fsm.yaml", "--trace", "a.sim"]);
    run.exits(1).complains("expected state idle").prints("move (#1)").never_says("(#2)");
}

/// The page of a run of hero.fsm.yaml, and the run that it holds.
fn page(script: &str, code: i32) -> (String, serde_json::Value) {
    let project = Project::new().with_fixture("hero.fsm.yaml").with("a.sim", script);
    project.fsm(&["sim", "hero.fsm.yaml", "a.sim", "--html", "a.html"]).exits(code);
    let page = project.read("a.html");
    let data = page.split_once(r#"type="application/json">"#).unwrap().1;
    let data = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    (page, data)
}

#[test]
fn a_page_keeps_only_what_changes() {
    let (_, run) = page("wait 600s\nset speed = 12.5\nwait 600s\n", 0);
    assert_eq!(run["last"], 72_000);
    assert_eq!(run["happenings"]["gaps"], json!([0, 36_001]));
    assert_eq!(run["clock"]["gaps"], json!([0, 1]));
    assert_eq!(run["variables"][0]["values"], json!([0, 12.5]));
    assert_eq!(run["scenes"][1]["summary"], "idle → run");
}

#[test]
fn a_page_shows_a_trigger_on_the_step_that_uses_it_up() {
    let (_, run) = page("tick 4\nset jump\ntick 2\n", 0);
    assert_eq!(run["variables"][2]["gaps"], json!([0, 5, 1]));
    assert_eq!(run["happenings"]["gaps"], json!([0, 5]));
}

#[test]
fn a_page_is_written_when_an_expectation_fails_and_shows_it() {
    let (page, run) = page("tick\nexpect state run # </pre><b>\n", 1);
    assert_eq!(run["failed"], true);
    assert!(page.contains("expected state run, but the state is idle"));
    assert!(page.contains("&lt;/pre&gt;&lt;b&gt;"));
}

#[test]
fn a_page_never_replaces_its_script() {
    let project = Project::new().with_fixture("hero.fsm.yaml").with("a.sim", "tick");
    project.fsm(&["sim", "hero.fsm.yaml", "a.sim", "--html", "a.sim"]).exits(2);
    assert_eq!(project.read("a.sim"), "tick");
}

#[test]
fn a_page_of_a_huge_machine_draws_what_the_run_used() {
    let states: String = (0..500).map(|n| format!("s{n},")).collect();
    let moves: String = (1..500).map(|n| format!("{{from: s0, on: e{n}, to: s{n}}},")).collect();
    let project = Project::new()
        .with("m.fsm.yaml", format!("{{initial: s0, states: [{states}], transitions: [{moves}]}}"))
        .with("a.sim", "send e321");
    project.fsm(&["sim", "m.fsm.yaml", "a.sim", "--html", "a.html"]).exits(0);
    let page = project.read("a.html");
    assert!(page.contains(r#"data-state="321""#) && !page.contains(r#"data-state="320""#));
    assert!(page.contains("only what this run used"));
}

#[test]
fn lint_marks_a_shared_transition_only_from_the_source_that_the_flicker_takes_it_from() {
    let definition = "{initial: a, states: [a, b, c], vars: {odd: bool}, transitions: [
        {from: c, to: a, when: not odd}, {from: [a, c], to: b},
        {from: b, to: c, when: odd, do: odd = false},
        {from: b, to: a, when: not odd, do: odd = true}]}";
    let run = dot(definition, &["--lint"]);
    assert!(line(&run, r#""a" -> "b""#).contains("(flicker)"));
    assert!(!line(&run, r#""c" -> "b""#).contains("(flicker)"));
}

#[test]
fn a_page_shows_anim_done_if_the_machine_waits_for_it() {
    let definition = "{initial: a, states: [a, b], transitions: {from: a, to: b, when: anim_done}}";
    let project = Project::new().with("m.fsm.yaml", definition);
    let run = project.fsm_with_input(&["sim", "m.fsm.yaml", "-q", "--html", "-"], "tick");
    run.exits(0).prints(r#""name":"anim_done""#);
}
