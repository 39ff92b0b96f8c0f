//! Diagrams, as text. The checks in .ci/checks give them to their real readers.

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
    ] {
        let line = line(&run, arrow);
        assert!(line.contains(word) && line.contains(look), "{line}");
    }
}

#[test]
fn a_pop_that_can_resume_several_states_names_none_of_them() {
    let run = fsm(&["dot", "fixtures/diagrams/knight.fsm.yaml"]).exits(0);
    let pop = run.stdout.lines().find(|line| line.contains("«pop»")).unwrap();
    assert!(pop.contains(r#"-> "\previous""#), "{pop}");
    assert!(line(&run, r#""\previous" ["#).contains("previous state"));
}

#[test]
fn parallel_transitions_share_an_arrow() {
    let run = fsm(&["dot", "fixtures/emotes.fsm.yaml"]).exits(0);
    assert!(line(&run, r#""look" -> "idle""#).contains(r"• (6) [speed > 0] \n • (7) [anim_done]"));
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
        transitions: [{from: a, on: x, push: a}, {from: a, on: z, to: a}]}";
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

const AMBER: &str = "#b45309";

const FAULTY: &str = "{initial: a, states: [a, b, c, lost], params: {n: int}, transitions: [
    {from: a, to: b, when: n > 0}, {from: [b, c], to: a, when: n > 1},
    {from: a, to: b, when: n > 5 and n < 3}, {from: b, on: go, to: c}, {from: lost, to: a}]}";

#[test]
fn lint_marks_what_is_at_fault_and_nothing_else() {
    dot(FAULTY, &[]).never_says("flicker");
    let run = dot(FAULTY, &["--lint"])
        .prints(r#""a" -> "b" [label=" (1) [n > 0] (flicker) ""#)
        .prints(r#""a" -> "b" [label=" (3) [n > 5 and n < 3] (dead) ""#);
    assert!(line(&run, r#""lost" ["#).contains("(unreachable)"));
    assert!(line(&run, r#""\junction 4" -> "a""#).contains("(flicker)"));
    assert!(line(&run, r#""b" -> "\junction"#).contains(AMBER));
    for innocent in [r#""c" ["#, r#""c" -> "\junction"#, r#""b" -> "c""#] {
        assert!(!line(&run, innocent).contains(AMBER), "{innocent}");
    }
}

#[test]
fn lint_marks_a_transition_that_a_flicker_takes_twice() {
    let definition = "{initial: a, states: [a, b, c, d], vars: {odd: bool}, transitions: [
        {from: [a, c], to: b}, {from: b, to: c, when: not odd, do: odd = true},
        {from: b, to: a, when: odd, do: odd = false}]}";
    let run = dot(definition, &["--lint"]);
    for arrow in [r#""a" ->"#, r#""c" ->"#, r#""b" -> "c""#, r#""b" -> "a""#] {
        assert!(line(&run, arrow).contains(AMBER), "{arrow}");
    }
}

#[test]
fn a_trace_numbers_the_arrows_it_follows_and_marks_where_it_ends() {
    let project = Project::new()
        .with_fixture("player.fsm.yaml")
        .with("a.sim", "send move\nsend stop\nsend move\nsend dash\ntravel run\n");
    let run = project.fsm(&["dot", "player.fsm.yaml", "--trace", "a.sim"]).exits(0);
    assert!(line(&run, r#""idle" -> "run""#).contains("move (#1, #3)"));
    assert!(run.stdout.contains(r#"-> "dash" [label=" dash (#4) ""#), "{}", run.stdout);
    assert!(line(&run, r#""run" -> "\junction"#).contains("penwidth=2"));
    assert!(!line(&run, r#""idle" -> "\junction"#).contains("penwidth=2"));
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

#[test]
fn lint_marks_a_shared_transition_only_from_the_source_that_the_flicker_takes_it_from() {
    let definition = "{initial: a, states: [a, b, c], vars: {odd: bool}, transitions: [
        {from: c, to: a, when: not odd}, {from: [a, c], to: b},
        {from: b, to: c, when: odd, do: odd = false},
        {from: b, to: a, when: not odd, do: odd = true}]}";
    let run = dot(definition, &["--lint"]);
    assert!(line(&run, r#""a" -> "\junction"#).contains(AMBER));
    assert!(!line(&run, r#""c" -> "\junction"#).contains(AMBER));
}

/// Each arrow of the Mermaid text, as `from -> to : label` with the titles of its ends.
fn arrows(run: &Run) -> Vec<String> {
    let title = |id: &str| {
        let declares = |line: &&str| line.trim_end_matches(" {").ends_with(&format!(" as {id}"));
        let declaration = run.stdout.lines().find(declares);
        declaration.map_or("◆", |line| line.split('"').nth(1).unwrap()).replace("<br>", " ")
    };
    let arrow = |line: &str| {
        let (from, rest) = line.trim().split_once(" --> ").filter(|(from, _)| *from != "[*]")?;
        let (to, label) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        Some(format!("{} -> {}{}", title(from), title(to), label.replace("<br>", " ")))
    };
    run.stdout.lines().filter_map(arrow).collect()
}

fn mermaid(file: &str, options: &[&str]) -> Run {
    fsm(&[&["dot", file, "--format", "mermaid"], options].concat()).exits(0)
}

const BOXES: &str = "fixtures/diagrams/boxes.fsm.yaml";

#[test]
fn a_list_of_sources_has_one_junction_and_one_label() {
    let definition = "{initial: a, states: [a, b, c, d], transitions: [
        {from: [a, b], on: x, to: c}, {from: [b, a], on: y, to: d}]}";
    let run = dot(definition, &["--format", "mermaid"]);
    assert_eq!(arrows(&run), ["a -> ◆", "b -> ◆", "◆ -> c : x", "◆ -> d : y"]);
    assert_eq!(run.stdout.matches("<<choice>>").count(), 1);
}

#[test]
fn internal_transitions_are_in_the_box_of_each_source() {
    let definition = "{initial: a, states: [a, b], transitions: [
        {from: [a, b], on: x, do: hop, doc: Why}, {from: '*', on: y, do: skip}]}";
    let run = dot(definition, &[]).never_says("->");
    for (node, text) in [("a", "• x / hop"), ("b", "• x / hop"), ("*", "• y / skip")] {
        assert!(line(&run, &format!("\"{node}\" [")).contains(text), "{node}");
    }
    assert!(line(&run, r#""a" ["#).contains(r#"tooltip="Why""#));
}

#[test]
fn labels_have_times_events_and_exceptions() {
    let definition = "{initial: a, states: {a: {instant: true}, b: }, params: {ok: bool},
        timers: {t: 2s}, transitions: [{from: a, to: b, when: ok, for: 1s, do: start t},
        {from: [b], except: a, on: [x, y], after: 2 ticks, before: 1s, to: a}]}";
    let run = dot(definition, &["--format", "mermaid"]).prints("s0 : «instant»");
    let expected =
        ["a -> b : [ok] for 1s / start t (2s)", "b -> a : x, y after 2 ticks before 1s (not in a)"];
    assert_eq!(arrows(&run), expected);
}

#[test]
fn no_actions_leaves_them_out_of_arrows_and_states() {
    let definition = "{initial: a, states: {a: {enter: hum, plays: idle}, b: }, transitions: [
        {from: a, on: x, do: hop, to: b}, {from: a, on: y, do: skip}]}";
    let run = dot(definition, &["--no-actions", "--details"]).prints("plays idle").prints("• y");
    run.never_says("hum").never_says("hop").never_says("skip");
}

#[test]
fn a_parent_is_a_box_and_its_transition_leaves_the_border_once() {
    let run = fsm(&["dot", BOXES]).exits(0);
    line(&run, r#"subgraph "cluster house" {"#);
    let doors: Vec<_> = run.stdout.lines().filter(|it| it.contains("not in burning")).collect();
    assert_eq!(doors.len(), 1);
    assert!(doors[0].contains(r#"ltail="cluster house", lhead="cluster outside""#));
    assert_eq!(run.stdout.matches(r#"style="rounded,dashed""#).count(), 2);
}

#[test]
fn mermaid_nests_states_and_divides_regions() {
    let definition = "{initial: p, states: {p: {parallel: true, states: {
        l: {initial: b, states: [a, b]}, r: {initial: c, history: true, states: [c]}}}}}";
    dot(definition, &["--format", "mermaid"]).prints(
        r#"  state "p" as s0 {
    state "l" as s1 {
      direction LR
      state "a" as s2
      state "b" as s3
      [*] --> s3
    }
    --
    state "r" as s4 {
      direction LR
      state "c" as s5
      state "H" as s8
    }
  }
  [*] --> s0
  s8 --> s5
"#,
    );
}

#[test]
fn focus_draws_what_enters_and_leaves_a_state_and_no_more() {
    let run = mermaid(BOXES, &["--focus", "burning"]).never_says("cellar").never_says("items");
    let expected = [
        "game -> paused : «push» menu",
        "game -> ◆",
        "◆ -> hall : wake",
        "dark -> burning : [lit] for 0.5s",
        "burning -> dark : [expired(fuse)]",
        "burning -> road : blast",
    ];
    let drawn = arrows(&run.prints("(2 states inside)"));
    let is_start = |arrow: &&String| arrow.starts_with("H ->");
    let drawn: Vec<_> = drawn.iter().filter(|it| !is_start(it)).collect();
    assert_eq!(drawn, expected);
}

#[test]
fn focus_keeps_a_wildcard_only_where_it_applies() {
    let knight = "fixtures/diagrams/knight.fsm.yaml";
    let drawn = arrows(&mermaid(knight, &["--focus", "roll"]));
    assert!(drawn.iter().any(|arrow| arrow.starts_with("any state -> dead")));
    assert!(!drawn.iter().any(|arrow| arrow.starts_with("any state -> hurt")));
}

#[test]
fn focus_on_an_unknown_state_names_the_nearest() {
    fsm(&["dot", BOXES, "--focus", "huose"]).exits(2).complains("did you mean `house`?");
}

#[test]
fn a_trace_marks_each_region_and_the_parents() {
    let project = Project::new()
        .with_fixture("diagrams/boxes.fsm.yaml")
        .with("a.sim", "send knock\nsend down\ntravel house\n");
    let run = project.fsm(&["dot", "boxes.fsm.yaml", "--trace", "a.sim"]).exits(0);
    assert_eq!(run.stdout.matches("(ends here)").count(), 3);
    run.prints("knock / bark (#1)").prints("«travel» (#3)");
}

#[test]
fn a_sub_state_machine_is_a_box_with_its_entry_and_exit() {
    let run = mermaid("fixtures/engines/Knight.controller", &["--machine", "Base Layer"]);
    let drawn = arrows(&run.prints(r#"state "Air" as s2 {"#));
    let through_gates = drawn.iter().filter(|it| it.contains("Entry") || it.contains("Exit"));
    let expected = [
        "Move -> Entry : [not grounded]",
        "Entry -> Jump : [rising]",
        "Entry -> Fall : default",
        "Fall -> Exit : [grounded]",
        "Exit -> Move : [grounded]",
    ];
    assert_eq!(through_gates.collect::<Vec<_>>(), expected);
}

#[test]
fn focus_takes_a_sub_state_machine() {
    let options = ["--machine", "Base Layer", "--focus", "Air"];
    let drawn = arrows(&mermaid("fixtures/engines/Knight.controller", &options));
    assert!(drawn.contains(&"Jump -> Fall : (5) [not rising]".to_owned()));
    assert!(!drawn.iter().any(|arrow| arrow.starts_with("Hurt ->")));
}

#[test]
fn the_marks_of_lint_follow_the_configuration() {
    let project = Project::new().with("a.fsm.yaml", "{initial: a, states: [a, cutscene]}");
    project.fsm(&["dot", "a.fsm.yaml", "--lint"]).exits(0).prints("unreachable");
    project.write("fsm.config.yaml", "machines: [{files: a.fsm.yaml, external: [cutscene]}]");
    project.fsm(&["dot", "a.fsm.yaml", "--lint"]).exits(0).never_says("unreachable");
}
