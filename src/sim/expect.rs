//! Checks an `expect` line against a run, and words what went otherwise.

use std::fmt;

use super::path::Path;
use super::words::{leaves, state_list, timer_status};
use crate::engine::{Frame, Runner};
use crate::model::name::{clipped, counted, listed, shown};
use crate::model::time::as_duration;
use crate::model::{AnimationId, Condition, Datum, HookId, Machine, Nanos, StateId, VariableId};
use crate::script::Expectation;

/// Both halves read after "expected" and "but". They are safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub expected: String,
    pub found: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}, but {}", self.expected, self.found)
    }
}

/// `calls` counts those of each hook since the start.
pub fn check(
    expectation: &Expectation,
    runner: &Runner,
    path: &Path,
    calls: &[u64],
) -> Result<(), Mismatch> {
    let machine = runner.machine();
    let state = |id: StateId| shown(&machine[id].name);
    let (expected, found) = match expectation {
        Expectation::State(id) if !runner.is_active(*id) => {
            (format!("state {}", state(*id)), active_leaves(runner))
        }
        Expectation::Suspended(states) => return check_suspended(states, runner),
        Expectation::Path(expected) => return check_path(expected, path, machine),
        Expectation::Actions(hooks) => {
            let called: Vec<HookId> = runner.hooks().collect();
            if called == *hooks {
                return Ok(());
            }
            (
                hook_list(machine, hooks),
                format!("the last step called {}", hook_list(machine, &called)),
            )
        }
        Expectation::Calls(hook, count) if *count != calls[hook.index()] => (
            format!("{} of {}", counted(*count, "call"), shown(&machine[*hook])),
            format!("it was called {}", counted(calls[hook.index()], "time")),
        ),
        Expectation::Plays(animation) => return check_plays(*animation, runner),
        Expectation::Data(name, datum) => return check_data(name, datum, runner),
        Expectation::That(condition) if !runner.holds(condition) => {
            (clipped(&condition.spell(machine), 200), values_read(condition, runner))
        }
        _ => return Ok(()),
    };
    Err(Mismatch { expected, found })
}

/// What went otherwise in a `tick until`.
pub fn never_came(condition: &Condition, within: Nanos, runner: &Runner) -> Mismatch {
    let machine = runner.machine();
    let within = as_duration(within, machine.tick_length());
    Mismatch {
        expected: format!("{} within {within}", clipped(&condition.spell(machine), 200)),
        found: values_read(condition, runner),
    }
}

fn active_leaves(runner: &Runner) -> String {
    let subject = if runner.leaves().count() == 1 { "the state is" } else { "the states are" };
    format!("{subject} {}", leaves(runner))
}

fn check_suspended(expected: &[StateId], runner: &Runner) -> Result<(), Mismatch> {
    let (machine, frames) = (runner.machine(), &runner.snapshot().suspended);
    let has = |(frame, &state): (&Frame, &StateId)| frame.visits.iter().any(|it| it.state == state);
    if frames.len() == expected.len() && frames.iter().zip(expected).all(has) {
        return Ok(());
    }
    let expected = match expected {
        [] => "nothing".to_owned(),
        _ => clipped(
            &expected.iter().map(|&id| shown(&machine[id].name)).collect::<Vec<_>>().join(", "),
            400,
        ),
    };
    let found: Vec<String> =
        frames.iter().map(|it| state_list(machine, it.leaves(machine))).collect();
    let found = match &found[..] {
        [] => "nothing is".to_owned(),
        _ => format!("the stack holds {}", found.join(", ")),
    };
    Err(Mismatch { expected: format!("{expected} to be suspended"), found })
}

fn check_plays(expected: Option<AnimationId>, runner: &Runner) -> Result<(), Mismatch> {
    let playing = animations(runner);
    if expected.map_or(playing.is_empty(), |animation| playing.contains(&animation)) {
        return Ok(());
    }
    let name = |id: &AnimationId| shown(&runner.machine()[*id].name);
    let found = match &playing[..] {
        [] => "no animation plays".to_owned(),
        [only] => format!("{} plays", name(only)),
        several => format!("{} play", listed(several.iter().map(name), "and")),
    };
    let expected = expected.as_ref().map_or("no animation".to_owned(), name);
    Err(Mismatch { expected: format!("{expected} to play"), found })
}

/// Those of the active leaves, once each.
pub fn animations(runner: &Runner) -> Vec<AnimationId> {
    let mut playing = Vec::new();
    for animation in runner.leaves().filter_map(|leaf| runner.animation_of(leaf)) {
        if !playing.contains(&animation) {
            playing.push(animation);
        }
    }
    playing
}

fn hook_list(machine: &Machine, hooks: &[HookId]) -> String {
    if hooks.is_empty() {
        return "no hooks".to_owned();
    }
    let names: Vec<&str> = hooks.iter().map(|&hook| machine[hook].as_str()).collect();
    clipped(&names.join(", "), 400)
}

fn check_path(expected: &[StateId], path: &Path, machine: &Machine) -> Result<(), Mismatch> {
    /// Stops shown on each side of the first difference.
    const AROUND: usize = 8;
    if path.states == expected && path.length == expected.len() as u64 {
        return Ok(());
    }
    let agreed = expected.iter().zip(&path.states).take_while(|(a, b)| a == b).count();
    let spell = |states: &[StateId]| {
        let window = agreed.saturating_sub(AROUND)..states.len().min(agreed + AROUND);
        let names = states[window.clone()].iter().map(|&id| shown(&machine[id].name));
        let ellipsis = |is_cut: bool| is_cut.then(|| "…".to_owned());
        let parts = ellipsis(window.start > 0).into_iter().chain(names);
        parts.chain(ellipsis(window.end < states.len())).collect::<Vec<_>>().join(" -> ")
    };
    Err(Mismatch {
        expected: format!("the path {}", spell(expected)),
        found: format!("the path is {}", spell(&path.states)),
    })
}

fn check_data(name: &str, expected: &Datum, runner: &Runner) -> Result<(), Mismatch> {
    let found = match runner.datum(name) {
        // One name may be an int in one state and a float in another.
        Some(found) if found.canonical() == expected.canonical() => return Ok(()),
        Some(found) => format!("it is {}", shown(&found.to_string())),
        None if runner.active_states().count() > 1 => "no active state has such data".to_owned(),
        None => format!("{} has no such data", leaves(runner)),
    };
    Err(Mismatch { expected: format!("{} = {}", shown(name), shown(&expected.to_string())), found })
}

/// What a condition reads, as it stands: "speed is 8 and the state is idle".
pub fn values_read(condition: &Condition, runner: &Runner) -> String {
    let machine = runner.machine();
    let value = |id: VariableId| {
        format!("{} is {}", shown(&machine[id].name), shown(&machine[id].plain(runner.value(id))))
    };
    let mut parts: Vec<String> = condition.variables().into_iter().map(value).collect();
    parts.extend(condition.timers().into_iter().map(|timer| timer_status(timer, runner)));
    if !condition.states().is_empty() {
        parts.push(active_leaves(runner));
    }
    if parts.is_empty() { "it is false".to_owned() } else { listed(parts, "and") }
}
