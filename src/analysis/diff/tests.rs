//! `compare` against brute force on random machines and their mutants.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::script::passes;
use super::views::notice;
use super::{Ignored, Verdict, compare};
use crate::analysis::DEFAULT_BUDGET;
use crate::engine::{Effect, Phase, Runner, Snapshot};
use crate::formats::machine_from;
use crate::model::{Kind, Machine, Move, Value, VariableId};
use crate::script;
use crate::sim::Command;
use crate::testing::oracles::brute_force::{Act, Inputs, acts, all_inputs, is_read};
use crate::testing::{Sketch, seeds};

fn mutated(sketch: &Sketch, rng: &mut Rng) -> Sketch {
    let mut mutant = sketch.clone();
    let place = rng.usize(..sketch.transitions.len());
    match rng.usize(..7) {
        0 => _ = mutant.transitions.remove(place),
        1 => mutant.transitions.swap(place, rng.usize(..sketch.transitions.len())),
        2 => mutant.transitions.insert(place, sketch.transition(rng)),
        3 => mutant.transitions[place] = sketch.transition(rng),
        4 => {
            let state = &mut mutant.states[rng.usize(..sketch.states.len())];
            state.retain(|key| key.starts_with("external"));
            state.extend(sketch.state(rng).into_iter().filter(|key| !key.starts_with("external")));
        }
        _ => {
            let key = rng.choice(["when", "after"]).unwrap();
            let has_event = |keys: &Vec<String>| keys.iter().any(|it| it.starts_with("on"));
            let donor = sketch.transition(rng);
            let reads_a_field = donor.iter().any(|it| it.contains("power"));
            if !reads_a_field && (has_event(&donor) || !has_event(&sketch.transitions[place])) {
                mutant.transitions[place].retain(|it| {
                    !it.starts_with(key) && !it.starts_with("before") && !it.starts_with("for")
                });
                mutant.transitions[place]
                    .extend(donor.into_iter().filter(|it| it.starts_with(key)));
            }
        }
    }
    mutant
}

/// All that the game can read after a step, and all that each hook can while it is called.
fn seen_of(
    before: &Snapshot,
    runner: &Runner,
    ignored: Ignored,
    counts: &dyn Fn(VariableId) -> bool,
) -> String {
    let (machine, now) = (runner.machine(), runner.snapshot());
    let name = |state| (!ignored.names).then_some(state);
    let (mut calls, mut source) = (Vec::new(), None);
    let is_signal =
        |id: &VariableId| matches!(machine[*id].kind, Kind::Trigger | Kind::Cue) && counts(*id);
    let (mut values, mut timers) =
        (before.values.clone(), before.ages.timers.iter().map(Option::is_some).collect::<Vec<_>>());
    let vars = |values: &[Value]| {
        machine
            .variable_ids()
            .filter(|id| machine[*id].is_var && !ignored.vars || is_signal(id))
            .map(|id| values[id.index()])
            .collect::<Vec<_>>()
    };
    for effect in runner.effects() {
        let mut clear = |id: VariableId| values[id.index()] = Value::Bool(false);
        let program = runner.program();
        match *effect {
            Effect::Took { transition, from } => {
                source = Some(from);
                machine[transition].guard.triggers.iter().copied().for_each(clear);
            }
            Effect::Entered(state) => program
                .cues
                .iter()
                .copied()
                .filter(|&cue| program.clears_cue(state, cue))
                .for_each(clear),
            Effect::Cleared { signal, .. } => clear(signal),
            Effect::Assigned { var, value, .. } => values[var.index()] = value,
            Effect::Started { timer, .. } => timers[timer.index()] = true,
            Effect::Stopped { timer, .. } => timers[timer.index()] = false,
            _ => {}
        }
        let (call, state) = match *effect {
            Effect::Called { hook, phase: Phase::Update(state) } => {
                (format!("{}(dt)", machine[hook]), Some(state))
            }
            Effect::Called { hook, phase: Phase::Exit(state) | Phase::Enter(state) } => {
                (machine[hook].clone(), Some(state))
            }
            Effect::Called { hook, .. } => (machine[hook].clone(), source),
            _ => match notice(*effect) {
                Some((what, state)) => (
                    format!("{what} {:?}", Some(state).filter(|&it| !machine[it].is_leaf())),
                    Some(state),
                ),
                None => continue,
            },
        };
        let leaf = state.filter(|&it| machine[it].is_leaf()).and_then(name);
        calls.push((call, leaf, vars(&values), (!ignored.vars).then(|| timers.clone())));
    }
    let signals: Vec<_> =
        machine.variable_ids().filter(is_signal).map(|id| runner.value(id)).collect();
    let leaves: Vec<_> = runner.leaves().filter_map(name).collect();
    let playing: Vec<_> =
        runner.leaves().map(|leaf| runner.animation_of(leaf).map(|id| &machine[id].name)).collect();
    let stack: Vec<Vec<_>> = now
        .suspended
        .iter()
        .map(|frame| frame.leaves(machine).filter_map(name).collect())
        .collect();
    let are_new = runner.leaves().map(|leaf| runner.effects().contains(&Effect::Entered(leaf)));
    let moves = (source.is_some(), are_new.collect::<Vec<_>>());
    let timers = (!ignored.vars).then_some(&now.ages.timers);
    format!(
        "{:?}",
        (
            leaves,
            calls,
            vars(&now.values),
            timers,
            signals,
            playing,
            runner.datum("pace"),
            stack,
            moves
        )
    )
}

/// After the step, and without what cannot matter again.
fn perform<'m>(here: &Runner<'m>, inputs: &Inputs, act: Act) -> (Runner<'m>, Snapshot) {
    let (machine, mut runner) = (here.machine(), here.clone());
    inputs.iter().for_each(|&(id, value)| runner.set(id, value));
    match act {
        Act::Tick => runner.tick(machine.dt(), &mut ()),
        Act::Send(event) => runner.send(event, inputs, &mut ()),
        Act::Travel(state) => runner.travel(state, &Vec::new(), &mut ()),
        Act::Set(id) => runner.set(id, Value::Bool(true)),
        Act::Clear(id) => runner.set(id, Value::Bool(false)),
    }
    let mut next = runner.snapshot().clone();
    inputs.iter().for_each(|&(id, _)| next.values[id.index()] = machine[id].default);
    let durations =
        machine.transitions.iter().flat_map(|it| [Some(it.after.least), it.before, it.held_for]);
    let longest =
        durations.flatten().map(|it| it.value).max().unwrap_or(0).next_multiple_of(machine.dt());
    let visits =
        next.suspended.iter_mut().flat_map(|frame| &mut frame.visits).chain(&mut next.active);
    visits.map(|visit| &mut visit.time).for_each(|time| *time = longest.min(*time));
    for (time, clock) in next.ages.clocks.iter_mut().zip(&runner.program().clocks) {
        *time = if clock.is_of_a_claim() {
            0
        } else {
            clock.limit.value.next_multiple_of(machine.dt()).min(*time)
        };
    }
    (runner, next)
}

/// The fewest steps to a difference, if there is one. None if there are too many runs to list.
fn distance(machines: [&Machine; 2], ignored: Ignored) -> Option<Option<u64>> {
    let counts = |id| machines.iter().any(|machine| is_read(machine, id));
    let start = machines.map(Runner::start);
    let differ = |before: [&Snapshot; 2], after: [&Runner; 2]| {
        seen_of(before[0], after[0], ignored, &counts)
            != seen_of(before[1], after[1], ignored, &counts)
    };
    if differ(
        start.each_ref().map(|it| Snapshot::before_start(it.program())).each_ref(),
        start.each_ref(),
    ) {
        return Some(Some(0));
    }
    let (inputs, acts) = (all_inputs(machines[0], counts), acts(machines[0], counts));
    let mut seen = FxHashSet::default();
    let mut queue = VecDeque::from([(0, start.each_ref().map(|runner| runner.snapshot().clone()))]);
    while let Some((steps, pair)) = queue.pop_front() {
        if !seen.insert(pair.clone()) {
            continue;
        }
        (seen.len() * inputs.len() < 1_500).then_some(())?;
        let here =
            [0, 1].map(|side| Runner::resume(start[side].program().clone(), pair[side].clone()));
        for (inputs, &act) in
            inputs.iter().flat_map(|inputs| acts.iter().map(move |act| (inputs, act)))
        {
            let [(old, old_next), (new, new_next)] =
                here.each_ref().map(|runner| perform(runner, inputs, act));
            match act.is_step() {
                false => queue.push_front((steps, [old_next, new_next])),
                true if differ(pair.each_ref(), [&old, &new]) => return Some(Some(steps + 1)),
                true => queue.push_back((steps + 1, [old_next, new_next])),
            }
        }
    }
    Some(None)
}

fn steps_in<'c>(commands: impl Iterator<Item = &'c Command>, machine: &Machine) -> u64 {
    let steps = |command: &Command| match command {
        Command::Repeat(times, body) => {
            times * steps_in(body.iter().map(|(it, _)| it).collect::<Vec<_>>().into_iter(), machine)
        }
        _ => command.ticks(machine.dt()),
    };
    commands.map(steps).sum()
}

fn agrees_with_brute_force(sketch: fn(&mut Rng) -> Sketch, usual_seeds: u64) {
    let (mut equivalent, mut different) = (0, 0);
    for seed in seeds(usual_seeds) {
        let rng = &mut Rng::with_seed(seed);
        let sketch = sketch(rng);
        let (old_yaml, new_yaml) = (sketch.yaml(), mutated(&sketch, rng).yaml());
        let ignored = Ignored { names: rng.bool(), vars: rng.usize(..4) == 0 };
        let (old, new) = (machine_from(&old_yaml), machine_from(&new_yaml));
        let Some(expected) = distance([&old, &new], ignored) else { continue };
        let context = format!("seed {seed}, {ignored:?}:\n{old_yaml}\n{new_yaml}");
        let Some(run) = compare(&old, &new, ignored, DEFAULT_BUDGET / 10).expect(&context).run
        else {
            assert_eq!(expected, None, "{context}");
            equivalent += 1;
            continue;
        };
        different += 1;
        let context = format!("{context}\n{}", run.script);
        let script = script::parse::parse(&run.script, &old).expect(&context);
        let steps = steps_in(script.lines.iter().map(|(command, _)| command), &old);
        // What data a hook or a suspended state has is beyond `seen_of`.
        let is_about_data =
            |what: &str| what.starts_with("data, as") || what == "one of the states";
        if expected.is_none() && run.differences.iter().all(|it| is_about_data(&it.what)) {
            continue;
        }
        assert!(expected.is_some(), "{context}");
        assert_eq!(passes(&run.script, &old), Some(true), "{context}");
        assert_eq!(passes(&run.script, &new) != Some(true), run.is_witness, "{context}");
        // A difference that no script can expect, such as a call, may come before the one that a witness shows.
        let is_plain = |it: &Machine| {
            it.hooks.is_empty() && it.transitions.iter().all(|it| it.movement != Move::Internal)
        };
        let has_plain_look = is_plain(&old)
            && is_plain(&new)
            && !ignored.names
            && old.states.iter().all(|it| it.is_leaf());
        assert!(
            !run.is_best || run.is_witness && !has_plain_look || steps <= expected.unwrap_or(0),
            "{context}"
        );
    }
    println!("{equivalent} pairs were equivalent and {different} were not");
    assert!(equivalent > 0 && different > 0);
}

#[test]
fn diff_agrees_with_brute_force_on_flat_machines() {
    agrees_with_brute_force(Sketch::random, 100);
}

#[test]
fn diff_agrees_with_brute_force_on_counters() {
    agrees_with_brute_force(Sketch::with_counters, 30);
}

#[test]
fn diff_agrees_with_brute_force_on_the_whole_format() {
    agrees_with_brute_force(Sketch::rich, 100);
}

const DOOR: &str = "
initial: shut
params: {force: {type: int, min: 0, max: 9}, kind: {type: enum, values: [oak, iron]}}
states: [shut, open]
transitions:
  - {from: shut, to: open, when: force > 5 and kind == oak}
  - {from: open, to: shut, after: 600s}";

fn door_with(old: &str, new: &str) -> Verdict {
    let edited = machine_from(&DOOR.replace(old, new));
    compare(&machine_from(DOOR), &edited, Ignored::default(), 100_000).unwrap()
}

#[test]
fn equivalent_means_at_every_rate() {
    let run = door_with("600s", "599.99s").run.unwrap();
    assert_eq!((run.other_rate, run.is_witness), (Some(144), true));
    assert!(door_with("600s", "599.999s").is_equivalent());
}

#[test]
fn a_long_wait_costs_one_step() {
    let script = door_with("600s", "601s").run.unwrap().script;
    assert_eq!(script, "set force = 6\nwait 600.01s\nexpect state shut\n");
}

#[test]
fn the_game_reads_defaults_and_ranges_back() {
    let script = |new| door_with("max: 9", new).run.unwrap().script;
    assert_eq!(script("max: 9, default: 3"), "expect that force == 0\n");
    assert_eq!(script("max: 99"), "set force = 99\ntick\nexpect that force == 9\n");
}

#[test]
fn the_order_of_values_counts_only_by_what_it_does() {
    assert!(door_with("[oak, iron]", "[iron, oak], default: oak").is_equivalent());
    assert!(door_with("max: 9", "max: 5").run.unwrap().is_witness);
    assert_eq!(door_with("type: int", "type: float").interface.len(), 1);
}

#[test]
fn a_new_event_is_a_difference_that_no_old_script_can_show() {
    let run = door_with("600s}", "600s}\n  - {from: open, on: slam, to: shut}").run.unwrap();
    assert_eq!((run.is_witness, run.script.as_str()), (false, "set force = 6\ntick\nsend slam\n"));
}
