//! `compare` against brute force on random machines and their mutants.

use std::collections::VecDeque;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::script::passes;
use super::{Verdict, compare};
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::brute_force::{
    Act, acts, all_inputs, essence, is_assumed, perform, with_inputs,
};
use crate::engine::Runner;
use crate::formats::machine_from;
use crate::model::Machine;
use crate::sim::{self, Command};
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
            if has_event(&donor) || !has_event(&sketch.transitions[place]) {
                mutant.transitions[place].retain(|it| !it.starts_with(key));
                mutant.transitions[place]
                    .extend(donor.into_iter().filter(|it| it.starts_with(key)));
            }
        }
    }
    mutant
}

fn seen_of(runner: &Runner, ignore_names: bool) -> String {
    let machine = runner.machine();
    let hooks: Vec<_> = runner.hooks().map(|it| &machine[it]).collect();
    let vars: Vec<_> = machine
        .variable_ids()
        .filter(|&id| machine[id].is_var)
        .map(|id| runner.value(id))
        .collect();
    let animation = runner.animation().map(|id| &machine[id].name);
    format!(
        "{:?}",
        ((!ignore_names).then_some(runner.state()), hooks, vars, animation, runner.data())
    )
}

/// The fewest steps to a difference, if there is one. None if there are too many runs to list.
fn distance(machines: [&Machine; 2], ignore_names: bool) -> Option<Option<u64>> {
    let start = machines.map(Runner::start);
    let differ = |runners: &[Runner; 2]| {
        seen_of(&runners[0], ignore_names) != seen_of(&runners[1], ignore_names)
    };
    if differ(&start) {
        return Some(Some(0));
    }
    let mut inputs = all_inputs(machines[0]);
    inputs.retain(|it| is_assumed(&with_inputs(machines[0], start[0].snapshot(), it)));
    let mut seen = FxHashSet::default();
    let mut queue = VecDeque::from([(0, start.map(|runner| runner.snapshot().clone()))]);
    while let Some((steps, pair)) = queue.pop_front() {
        if !seen.insert(pair.clone()) {
            continue;
        }
        (seen.len() < 400).then_some(())?;
        for (inputs, act) in
            inputs.iter().flat_map(|it| acts(machines[0]).into_iter().map(move |act| (it, act)))
        {
            let mut runners = [0, 1].map(|side| with_inputs(machines[side], &pair[side], inputs));
            runners.iter_mut().for_each(|runner| _ = perform(runner, act));
            let next = runners.each_ref().map(|runner| essence(runner, inputs));
            match act {
                Act::Set(_) => queue.push_front((steps, next)),
                _ if differ(&runners) => return Some(Some(steps + 1)),
                _ => queue.push_back((steps + 1, next)),
            }
        }
    }
    Some(None)
}

fn steps_in(script: &str, machine: &Machine) -> u64 {
    let steps = |(command, _): (Command, _)| match command {
        Command::Tick { count, .. } => count,
        Command::Wait(duration) => duration.div_ceil(machine.tick_length()),
        Command::Send(..) | Command::Travel(..) => 1,
        _ => 0,
    };
    sim::parse::parse(script, machine).unwrap().lines.into_iter().map(steps).sum()
}

#[test]
fn diff_agrees_with_brute_force() {
    let (mut equivalent, mut different) = (0, 0);
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let sketch = Sketch::random(rng);
        let (old_yaml, new_yaml, ignore_names) =
            (sketch.yaml(), mutated(&sketch, rng).yaml(), rng.bool());
        let (old, new) = (machine_from(&old_yaml), machine_from(&new_yaml));
        let Some(expected) = distance([&old, &new], ignore_names) else { continue };
        let context = format!("seed {seed}, ignore_names {ignore_names}:\n{old_yaml}\n{new_yaml}");
        let run = compare(&old, &new, ignore_names, DEFAULT_BUDGET).expect(&context).run;
        assert_eq!(run.as_ref().map(|run| steps_in(&run.script, &old)), expected, "{context}");
        match run {
            Some(run) => {
                assert_eq!(passes(&run.script, &old), Some(true), "{context}");
                assert_ne!(passes(&run.script, &new), Some(true), "{context}");
                different += 1;
            }
            None => equivalent += 1,
        }
    }
    println!("{equivalent} pairs were equivalent and {different} were not");
    assert!(equivalent > 0 && different > 0);
}

const DOOR: &str = "
initial: shut
params: {force: {type: int, min: 0, max: 9}, kind: {type: enum, values: [oak, iron]}}
states: [shut, open]
transitions:
  - {from: shut, to: open, when: force > 5 and kind == oak}
  - {from: open, to: shut, after: 600s}";

fn door_with(old: &str, new: &str) -> Verdict {
    compare(&machine_from(DOOR), &machine_from(&DOOR.replace(old, new)), false, 100_000).unwrap()
}

#[test]
fn a_long_wait_costs_one_step() {
    let script = door_with("600s", "601s").run.unwrap().script;
    assert_eq!(script, "set force = 6\nwait 600.01s\nexpect state shut\n");
}

#[test]
fn a_default_matters_until_the_game_sets_the_parameter() {
    assert_eq!(
        door_with("max: 9", "max: 9, default: 7").run.unwrap().script,
        "tick\nexpect state shut\n"
    );
    assert!(door_with("max: 9", "max: 9, default: 3").is_equivalent());
}

#[test]
fn ranges_and_the_order_of_values_count_only_by_what_they_do() {
    assert!(door_with("max: 9", "max: 99").is_equivalent());
    assert!(door_with("[oak, iron]", "[iron, oak], default: oak").is_equivalent());
    assert!(door_with("max: 9", "max: 5").run.unwrap().is_witness);
    assert_eq!(door_with("type: int", "type: float").interface.len(), 1);
}

#[test]
fn a_new_event_is_a_difference_that_no_old_script_can_show() {
    let run = door_with("600s}", "600s}\n  - {from: open, on: slam, to: shut}").run.unwrap();
    assert_eq!((run.is_witness, run.script.as_str()), (false, "set force = 6\ntick\nsend slam\n"));
}
