//! Writes the run that tells two machines apart as a script.

use super::Run;
use super::joint_run::JointRun;
use super::observe::{Observed, last_step};
use crate::analysis::witness::tidy;
use crate::model::{HookId, Machine};
use crate::script;
use crate::sim::{Command, Expectation, Failure, Session};

pub fn run_of(joint_run: JointRun, is_best: bool) -> Run {
    let host = &joint_run.product.interface.host;
    let input = script::spell(&tidy(joint_run.commands, host), host);
    let witness = with_expectation(&input, &joint_run.differences, joint_run.product.machines);
    Run {
        other_rate: Some(host.frame_rate).filter(|&rate| rate != host.tick_rate),
        is_witness: witness.is_some(),
        is_best,
        script: witness.unwrap_or(input),
        differences: joint_run.differences,
        last_steps: joint_run.runners.each_ref().map(last_step),
    }
}

/// `input` with an ending that passes on the old machine and fails on the new. One that the new
/// machine can read is better than one that it refuses for an unknown name.
fn with_expectation(
    input: &str,
    differences: &[Observed],
    [old, new]: [&Machine; 2],
) -> Option<String> {
    const MOST_HOOKS: usize = 50;
    let mut before = Session::new(old);
    before.play(&script::parse::parse(input, old).ok()?, &mut ()).ok()?;
    let expectations = differences.iter().filter_map(|it| match it.expectation.clone()? {
        Expectation::Path(_) => Some(Expectation::Path(before.path().states.clone())),
        expectation => Some(expectation),
    });
    let has_other_hooks =
        differences.iter().any(|it| matches!(it.expectation, Some(Expectation::Actions(_))));
    let shared = (0..old.hooks.len())
        .map(HookId::new)
        .filter(|&hook| has_other_hooks && new.hooks.contains(&old[hook]));
    let calls = shared.take(MOST_HOOKS).map(|hook| Expectation::Calls(hook, before.calls(hook)));
    let scripts: Vec<String> = expectations
        .chain(calls)
        .map(|it| format!("{input}{}\n", Command::Expect(it).spell(old)))
        .collect();
    let with_outcome = |wanted: Option<bool>| {
        scripts
            .iter()
            .find(|script| passes(script, new) == wanted && passes(script, old) == Some(true))
    };
    with_outcome(Some(false)).or_else(|| with_outcome(None)).cloned()
}

/// None if the script cannot be run on the machine.
pub fn passes(script: &str, machine: &Machine) -> Option<bool> {
    match Session::new(machine).play(&script::parse::parse(script, machine).ok()?, &mut ()) {
        Ok(()) => Some(true),
        Err((Failure::Unmet(_), _)) => Some(false),
        Err(_) => None,
    }
}
