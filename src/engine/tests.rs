//! The order of work in a step, case by case.

use crate::engine::Effect;
use crate::formats::machine_from;
use crate::model::{Action, HookId, Machine};
use crate::script::parse::parse;
use crate::sim::{Observer, Session, Step};

/// What the last step did: `+a` is an entry, `-a` an exit, `~a` a resumption, and the rest hooks.
#[derive(Default)]
struct LastStep(String);

impl Observer for LastStep {
    fn after(&mut self, step: &Step) {
        let machine = step.runner.machine();
        let word = |effect: &Effect| match *effect {
            Effect::Entered(state) => Some(format!("+{}", machine[state].name)),
            Effect::Resumed(state) => Some(format!("~{}", machine[state].name)),
            Effect::Called { hook, .. } => Some(machine[hook].clone()),
            _ => None,
        };
        self.0 = step.runner.effects().iter().filter_map(word).collect::<Vec<_>>().join(" ");
    }
}

/// Gives every state a hook on exit.
fn with_hooks(mut machine: Machine) -> Machine {
    for state in &mut machine.states {
        let hook = HookId::new(machine.hooks.len());
        machine.hooks.push(format!("-{}", state.name));
        state.exit.push(Action::Call(hook));
    }
    machine
}

/// Runs each script in turn, and compares what its last step did. The first follows the start.
#[track_caller]
fn check(definition: &str, steps: &[(&str, &str)]) {
    let (machine, mut last) = (with_hooks(machine_from(definition)), LastStep::default());
    let mut session = Session::start(&machine, &mut last);
    for (place, (script, expected)) in steps.iter().enumerate() {
        let lines = parse(&script.replace("; ", "\n"), &machine).unwrap();
        assert_eq!(session.play(&lines, &mut last), Ok(()), "step {place}: {script}");
        assert_eq!(last.0, *expected, "step {place}: {script}");
    }
}

const NESTED: &str = "
initial: a
states:
  a: {initial: a1, states: {a1: {initial: a11, states: [a11, a12]}, a2: }}
  b: {initial: b1, states: [b1, b2]}
";

const PARALLEL: &str = "
initial: p
params: {t: trigger, x: bool}
vars: {v: bool}
states:
  p:
    parallel: true
    states:
      l: {initial: l1, states: {l1: , l2: {final: true}}}
      r: {initial: r1, states: {r1: , r2: {final: true}}}
  out:
";

#[test]
fn states_exit_from_the_inside_and_are_entered_from_the_outside() {
    check(
        &format!(
            "{NESTED}transitions: [{{from: a11, on: e, do: act, to: b2}}, {{from: b, on: e, to: a}}]"
        ),
        &[
            ("", "+a +a1 +a11"),
            ("send e", "-a11 -a1 -a act +b +b2"),
            ("send e", "-b2 -b +a +a1 +a11"),
        ],
    );
}

#[test]
fn what_holds_the_target_stays_and_the_target_is_entered_afresh() {
    let transitions = "transitions:
  - {from: a11, on: sibling, to: a12}
  - {from: a12, on: up, to: a1}
  - {from: a, on: down, to: a11}
  - {from: a, on: again, to: a}
  - {from: a, on: inner, do: act}
  - {from: a11, on: reset, reset: a12}";
    check(
        &format!("{NESTED}{transitions}"),
        &[
            ("send sibling", "-a11 +a12"),
            ("send up", "-a12 -a1 +a1 +a11"),
            ("send down", "-a11 +a11"),
            ("send again", "-a11 -a1 -a +a +a1 +a11"),
            ("send inner", "act"),
            ("send reset", "-a11 -a1 -a +a +a1 +a12"),
        ],
    );
}

#[test]
fn the_order_of_the_list_is_the_only_priority() {
    let [child, parent] = ["{from: a11, on: e, to: a12}", "{from: a, on: e, to: b}"];
    check(&format!("{NESTED}transitions: [{child}, {parent}]"), &[("send e", "-a11 +a12")]);
    check(
        &format!("{NESTED}transitions: [{parent}, {child}]"),
        &[("send e", "-a11 -a1 -a +b +b1")],
    );
}

#[test]
fn of_several_active_sources_the_first_in_the_list_counts_and_no_other() {
    let with = |from| {
        format!(
            "{PARALLEL}transitions: [{{from: {from}, on: e, do: act}}, {{from: l1, on: e, to: l2}}]"
        )
    };
    check(&with("[r1, l1]"), &[("send e", "act -l1 +l2")]);
    check(&with("[l1, r1]"), &[("send e", "act")]);
}

#[test]
fn a_transition_is_closed_while_its_except_or_the_target_of_its_wildcard_is_active() {
    let transitions = "transitions:
  - {from: a, except: a1, on: e, to: b}
  - {from: '*', on: f, to: a2}";
    check(
        &format!("{NESTED}{transitions}"),
        &[("send e", ""), ("send f", "-a11 -a1 +a2"), ("send f", ""), ("send e", "-a2 -a +b +b1")],
    );
}

#[test]
fn history_is_as_deep_as_it_is_marked_and_outlasts_travel() {
    let transitions = "transitions:
  - {from: a11, on: e, to: a12}
  - {from: a, on: leave, to: b}
  - {from: b, on: back, to: a}
  - {from: b, on: named, to: a2}";
    let shallow = NESTED.replace("initial: a1,", "initial: a1, history: true,");
    check(
        &format!("{shallow}{transitions}"),
        &[
            ("send e; send leave; send back", "-b1 -b +a +a1 +a11"),
            ("send leave; send named", "-b1 -b +a +a2"),
            ("travel b; travel a", "-b1 -b +a +a2"),
        ],
    );
    let deep = shallow.replace("initial: a11,", "initial: a11, history: true,");
    check(
        &format!("{deep}{transitions}"),
        &[("send e; send leave; send back", "-b1 -b +a +a1 +a12")],
    );
}

#[test]
fn regions_are_entered_in_the_order_of_the_file_and_exit_in_reverse() {
    check(
        &format!(
            "{PARALLEL}transitions: [{{from: l1, on: e, to: out}}, {{from: out, on: e, to: r2}}]"
        ),
        &[
            ("", "+p +l +l1 +r +r1"),
            ("send e", "-r1 -r -l1 -l -p +out"),
            ("send e", "-out +p +l +l1 +r +r2"),
        ],
    );
}

#[test]
fn every_region_sees_an_event_and_the_first_uses_up_a_trigger() {
    let both = |input| {
        format!(
            "{PARALLEL}transitions: [{{from: r1, {input}, to: r2}}, {{from: l1, {input}, to: l2}}]"
        )
    };
    check(&both("on: e"), &[("send e", "-r1 +r2 -l1 +l2")]);
    check(&both("when: t"), &[("set t; tick", "-r1 +r2"), ("tick", "")]);
}

#[test]
fn a_later_transition_sees_what_an_earlier_one_did_but_no_leaf_moves_twice() {
    let transitions = "transitions:
  - {from: l1, when: x, do: v = true, to: l2}
  - {from: l2, to: l1}
  - {from: r1, when: v and in(l2), to: r2}
  - {from: p, when: x, do: act}";
    check(&format!("{PARALLEL}{transitions}"), &[("set x; tick", "-l1 +l2 -r1 +r2")]);
}

#[test]
fn an_internal_transition_of_a_parent_spends_all_its_leaves() {
    let transitions = "transitions: [{from: p, on: e, do: act}, {from: l1, on: e, to: l2}]";
    check(&format!("{PARALLEL}{transitions}"), &[("send e", "act")]);
}

#[test]
fn a_move_into_another_region_leaves_its_source_and_the_parallel_state_alone() {
    let transitions = "transitions: [{from: l1, on: e, to: r2}, {from: l1, on: f, to: r}]";
    check(
        &format!("{PARALLEL}{transitions}"),
        &[("send e", "-r1 +r2"), ("send f", "-r2 -r +r +r1")],
    );
}

#[test]
fn a_region_may_leave_the_parallel_state_after_another_has_moved() {
    let transitions = "transitions: [{from: l1, on: e, to: l2}, {from: r1, on: e, to: out}]";
    check(&format!("{PARALLEL}{transitions}"), &[("send e", "-l1 +l2 -r1 -r -l2 -l -p +out")]);
}

#[test]
fn a_parallel_state_is_finished_when_every_region_is() {
    let transitions = "transitions:
  - {from: l1, on: e, to: l2}
  - {from: r1, on: f, to: r2}
  - {from: p, when: finished(p), to: out}";
    check(
        &format!("{PARALLEL}{transitions}"),
        &[
            ("send e; tick; expect that finished(l) and not finished(p)", ""),
            ("send f; tick", "-r2 -r -l2 -l -p +out"),
        ],
    );
}

#[test]
fn a_push_suspends_every_active_state_with_its_time() {
    let transitions = "transitions:
  - {from: l1, on: e, do: act, push: out}
  - {from: out, on: e, do: act, pop: true}
  - {from: out, on: f, do: act, reset: r2}
  - {from: r1, after: 3 ticks, to: r2}";
    check(
        &format!("{PARALLEL}{transitions}"),
        &[
            ("tick; send e", "act +out"),
            ("tick 9; send e", "-out act ~p ~l ~l1 ~r ~r1"),
            ("tick", ""),
            ("tick", "-r1 +r2"),
            ("send e; send f", "-out -r2 -r -l1 -l -p act +p +l +l1 +r +r2"),
        ],
    );
}

#[test]
fn update_runs_from_the_outside_in_but_not_for_what_the_tick_entered() {
    check(
        "initial: a
params: {x: bool}
states: {a: {update: outer, initial: b, states: {b: {update: first}, c: {update: second}}}}
transitions: {from: b, when: x, to: c}",
        &[("tick", "outer first"), ("set x; tick", "-b +c outer"), ("tick", "outer second")],
    );
}

#[test]
fn instant_states_are_passed_through_and_no_transition_is_taken_twice() {
    check(
        "initial: a
params: {x: bool}
states: {a: {instant: true}, b: , c: {instant: true}, d: {instant: true}, top: }
transitions:
  - {from: a, to: b}
  - {from: b, on: e, to: c}
  - {from: c, when: x, to: d}
  - {from: d, to: c}
  - {from: c, on: e, push: top}
  - {from: top, on: e, pop: true}",
        &[
            ("", "+a -a +b"),
            ("send e", "-b +c"),
            ("send e; set x; send e", "-top ~c"),
            ("tick", "-c +d -d +c"),
            ("travel a", "-c +a -a +b"),
        ],
    );
}

#[test]
fn an_instant_pass_moves_no_other_region() {
    let definition = PARALLEL.replace("l2: {final: true}", "l2: {instant: true}");
    let transitions = "transitions:
  - {from: r1, when: in(l2), to: r2}
  - {from: l1, on: e, to: l2}
  - {from: l, when: in(l2), to: l1}";
    check(&format!("{definition}{transitions}"), &[("send e", "-l1 +l2 -l2 +l1")]);
}

#[test]
fn a_button_edge_holds_in_an_instant_pass_only_on_its_tick_and_only_once() {
    let definition = "initial: a
params: {k: button, x: bool}
states: {a: , b: {instant: true}, c: }
transitions:
  - {from: a, when: x, to: b}
  - {from: a, when: pressed(k), to: b}
  - {from: a, on: e, to: b}
  - {from: b, when: pressed(k), to: c}";
    check(definition, &[("set x; press k; tick", "-a +b -b +c")]);
    check(definition, &[("press k; tick", "-a +b"), ("tick", "")]);
    check(definition, &[("press k; send e", "-a +b"), ("tick", "-b +c")]);
}

#[test]
fn a_timer_expires_as_after_would_and_ages_only_in_its_state() {
    check(
        "initial: a
timers: {t: 6 ticks, u: {lasts: 6 ticks, in: a}}
states: {a: {enter: [start t, start u]}, top: }
transitions:
  - {from: a, on: e, push: top}
  - {from: top, on: e, pop: true}
  - {from: a, on: stop, do: stop t}
  - {from: a, when: expired(u), do: [ring, start u]}",
        &[
            ("tick 5; expect that running(t) and not expired(t)", ""),
            ("send e; tick; expect that expired(t) and not running(t)", ""),
            ("tick 100; send e; expect that running(u); tick", "ring"),
            ("send stop; expect that not expired(t) and not running(t); tick 5", ""),
            ("tick", "ring"),
        ],
    );
}

#[test]
fn a_buffered_trigger_is_seen_by_as_many_ticks_as_it_lasts() {
    check(
        "initial: a
params: {j: {type: trigger, lasts: 3 ticks}, x: bool}
states: [a]
transitions: [{from: a, when: j and x, do: jump}, {from: a, on: e, do: clear j}]",
        &[
            ("set j; tick 2; set x; tick", "jump"),
            ("set x = false, j; tick 3; set x; tick", ""),
            ("set x = false, j; tick 2; set j; tick 2; set x; tick", "jump"),
            ("set j; send e; tick", ""),
        ],
    );
}

#[test]
fn a_window_opens_at_after_and_shuts_at_before() {
    let definition = "initial: a
params: {x: bool}
states: [a]
transitions: {from: a, when: x, after: 2 ticks, before: 4 ticks, do: open}";
    check(definition, &[("set x; tick", ""), ("tick", "open"), ("tick", "open"), ("tick", "")]);
}

#[test]
fn each_source_counts_for_itself() {
    let transitions = |from| {
        format!(
            "{NESTED}params: {{x: bool}}
transitions: [{{from: a11, on: e, to: a12}}, {{from: {from}, when: x, for: 3 ticks, do: act}}]"
        )
    };
    check(
        &transitions("[a11, a12]"),
        &[
            ("set x; tick 2; set x = false; tick; set x; tick 2", ""),
            ("tick", "act"),
            ("tick 2; send e; tick 2", ""),
            ("tick", "act"),
            ("tick 3", "act"),
        ],
    );
    check(&transitions("a1"), &[("set x; tick 2; send e; tick", "act")]);
}

#[test]
fn a_cue_with_in_is_cleared_only_by_entries_there() {
    let definition = PARALLEL.replace("t: trigger", "c: {type: cue, in: r}");
    let transitions = "transitions: [{from: l1, on: e, to: l2}, {from: r1, on: f, to: r2}]";
    check(
        &format!("{definition}{transitions}"),
        &[
            ("set c, anim_done; send e; expect that c and not anim_done", "-l1 +l2"),
            ("send f; expect that not c", "-r1 +r2"),
        ],
    );
}
