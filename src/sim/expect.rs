//! Checks an `expect` line against a run, and words what went otherwise.

use std::fmt;

use super::script::Expectation;
use super::session::Session;
use crate::engine::Runner;
use crate::model::name::{clipped, counted, listed, shown};
use crate::model::{AnimationId, Condition, Datum, HookId, Machine, StateId, VariableId};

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

pub fn check(expectation: &Expectation, session: &Session) -> Result<(), Mismatch> {
    let runner = session.runner();
    let machine = runner.machine();
    let state = |id: StateId| shown(&machine[id].name);
    let (expected, found) = match expectation {
        Expectation::State(id) if *id != runner.state() => {
            (format!("state {}", state(*id)), format!("the state is {}", state(runner.state())))
        }
        Expectation::Path(path) => return check_path(path, session),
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
        Expectation::Calls(hook, count) if *count != session.calls(*hook) => (
            format!("{} of {}", counted(*count, "call"), shown(&machine[*hook])),
            format!("it was called {}", counted(session.calls(*hook), "time")),
        ),
        Expectation::Plays(animation) if *animation != runner.animation() => {
            let name = |id: Option<AnimationId>| {
                id.map_or("no animation".to_owned(), |id| shown(&machine[id].name))
            };
            (format!("{} to play", name(*animation)), format!("{} plays", name(runner.animation())))
        }
        Expectation::Data(name, datum) => return check_data(name, datum, runner),
        Expectation::That(condition) if !runner.holds(condition) => {
            (clipped(&condition.spell(machine), 200), values_read(condition, runner))
        }
        _ => return Ok(()),
    };
    Err(Mismatch { expected, found })
}

fn hook_list(machine: &Machine, hooks: &[HookId]) -> String {
    if hooks.is_empty() {
        return "no hooks".to_owned();
    }
    let names: Vec<&str> = hooks.iter().map(|&hook| machine[hook].as_str()).collect();
    clipped(&names.join(", "), 400)
}

fn check_path(expected: &[StateId], session: &Session) -> Result<(), Mismatch> {
    /// Stops shown on each side of the first difference.
    const AROUND: usize = 8;
    let path = session.path();
    if path.states == expected && path.length == expected.len() as u64 {
        return Ok(());
    }
    let machine = session.runner().machine();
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
    let state = &runner.machine()[runner.state()];
    let found = match runner.datum(name) {
        // One name may be an int in one state and a float in another.
        Some(found) if found.canonical() == expected.canonical() => return Ok(()),
        Some(found) => format!("it is {}", shown(&found.to_string())),
        None => format!("{} has no such data", shown(&state.name)),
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
    let mut reads_state = false;
    condition.for_each_term(&mut |term| reads_state |= matches!(term, Condition::In(_)));
    if reads_state {
        parts.push(format!("the state is {}", shown(&machine[runner.state()].name)));
    }
    if parts.is_empty() { "it is false".to_owned() } else { listed(parts, "and") }
}
