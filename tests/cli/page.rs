//! The replay page, as text. tests/pictures tries it in a browser.

use serde_json::json;

use crate::support::Project;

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
    assert_eq!(run["scenes"][1]["moves"][0]["summary"], "idle → run");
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
fn a_page_shows_anim_done_if_the_machine_waits_for_it() {
    let definition = "{initial: a, states: [a, b], transitions: {from: a, to: b, when: anim_done}}";
    let project = Project::new().with("m.fsm.yaml", definition);
    let run = project.fsm_with_input(&["sim", "m.fsm.yaml", "-q", "--html", "-"], "tick");
    run.exits(0).prints(r#""name":"anim_done""#);
}

#[test]
fn a_page_does_not_tell_its_folder() {
    let project =
        Project::new().with_fixture("hero.fsm.yaml").with("secret/a.sim", "expect state run");
    let [machine, script] = ["hero.fsm.yaml", "secret/a.sim"].map(|name| project.path(name));
    let [machine, script] = [&machine, &script].map(|path| path.to_str().unwrap());
    let run = project.fsm(&["sim", machine, script, "-q", "--html", "-"]).exits(1);
    assert!(run.stdout.contains("a.sim:1") && !run.stdout.contains("secret"));
    run.complains("secret");
}

#[test]
fn a_timer_costs_a_page_nothing_while_it_runs() {
    let definition = "{initial: a, timers: {t: 10s}, states: {a: {enter: start t}}}";
    let project = Project::new().with("m.fsm.yaml", definition);
    let run = project.fsm_with_input(&["sim", "m.fsm.yaml", "-q", "--html", "-"], "wait 60s");
    run.exits(0).prints(r#""gaps":[0,1,599],"left":[10000000000,9983333333,0]"#);
}
