//! Says what stops each transition of the active state.

use super::Cause;
use crate::engine::Runner;
use crate::model::name::{clipped, counted, shown};
use crate::model::time::{MILLISECOND, as_duration, as_seconds};
use crate::model::{
    Comparison, Condition, Kind, Machine, Move, Nanos, TransitionId, VariableId, limits,
};

/// Characters of a condition, or of what it lacks, that are shown.
const SHOWN_CHARACTERS: usize = 200;

/// A transition that a step does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub transition: TransitionId,
    /// Safe to print.
    pub reason: String,
    /// The same for two steps if only the amounts in `reason` differ.
    pub gist: Vec<Obstacle>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It waits for an event, and this is a tick.
    Event,
    Time,
    /// A name or comparison in the condition, which would have to be as the flag says.
    Term(Condition, bool),
    Stack,
    Earlier(TransitionId),
}

/// Why the step that is about to be made passes over each transition that it does not take.
/// An event concerns only the transitions that listen for it.
pub fn refusals(cause: Cause, runner: &Runner) -> Vec<Refusal> {
    let event = match cause {
        Cause::Start | Cause::Travel => return Vec::new(),
        Cause::Tick { .. } => None,
        Cause::Event(event) => Some(event),
    };
    let machine = runner.machine();
    let chosen = runner.choose(event);
    let refusal = |&transition: &TransitionId| {
        let is_tried = machine[transition].event == event;
        if Some(transition) == chosen || (event.is_some() && !is_tried) {
            return None;
        }
        let mut gist = obstacles(transition, runner);
        if !is_tried {
            gist.insert(0, Obstacle::Event);
        } else if gist.is_empty() {
            gist.extend(chosen.map(Obstacle::Earlier));
        }
        Some(Refusal { transition, reason: explain(transition, &gist, runner), gist })
    };
    machine[runner.state()].outgoing.iter().filter_map(refusal).collect()
}

/// What stands in a transition's way besides its event and its place in the order.
fn obstacles(id: TransitionId, runner: &Runner) -> Vec<Obstacle> {
    let transition = &runner.machine()[id];
    let mut found = Vec::new();
    if runner.time_in_state() < transition.after {
        found.push(Obstacle::Time);
    }
    blame(&transition.guard.condition, true, runner, &mut found);
    if !transition.movement.fits(runner.snapshot().suspended.len()) {
        found.push(Obstacle::Stack);
    }
    found
}

/// Collects the terms that keep `condition` from being `wanted`.
fn blame(condition: &Condition, wanted: bool, runner: &Runner, found: &mut Vec<Obstacle>) {
    if runner.holds(condition) == wanted {
        return;
    }
    match condition {
        Condition::Not(inner) => blame(inner, !wanted, runner, found),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().for_each(|part| blame(part, wanted, runner, found));
        }
        term => found.push(Obstacle::Term(term.clone(), wanted)),
    }
}

fn explain(id: TransitionId, obstacles: &[Obstacle], runner: &Runner) -> String {
    let machine = runner.machine();
    let transition = &machine[id];
    let words = |obstacle: &Obstacle| match obstacle {
        Obstacle::Event => {
            let event = transition.event.map(|event| shown(&machine[event].name));
            format!("waits for the event {}", event.unwrap_or_default())
        }
        Obstacle::Time => progress(runner.time_in_state(), transition.after),
        Obstacle::Term(term, wanted) => explain_term(term, *wanted, runner),
        Obstacle::Stack if transition.movement == Move::Pop => "no state is suspended".to_owned(),
        Obstacle::Stack => {
            format!("the stack is full, with {}", counted(limits::STACK_DEPTH, "state"))
        }
        Obstacle::Earlier(first) => format!("transition {} came first", number(*first)),
    };
    let mut parts: Vec<String> = obstacles.iter().map(words).collect();
    parts.dedup();
    clipped(&parts.join("; "), SHOWN_CHARACTERS)
}

fn explain_term(term: &Condition, wanted: bool, runner: &Runner) -> String {
    let machine = runner.machine();
    let name = |id: VariableId| shown(&machine[id].name);
    let is_down = |id: VariableId| runner.value(id).is_true();
    match *term {
        Condition::Compare(id, comparison, bound) => {
            let comparison = if wanted { comparison } else { comparison.negated() };
            let value = shown(&machine[id].plain(runner.value(id)));
            let bound = shown(&machine[id].plain(bound));
            match comparison {
                Comparison::Equal => format!("{} is {value}, needs {bound}", name(id)),
                _ => format!("{} is {value}, needs {} {bound}", name(id), comparison.symbol()),
            }
        }
        Condition::Flag(id) => {
            let words = match machine[id].kind {
                Kind::Trigger | Kind::Cue => ["set", "not set"],
                Kind::Button => ["held", "not held"],
                _ => ["true", "false"],
            };
            format!("{} is {}", name(id), words[usize::from(wanted)])
        }
        Condition::Pressed(id) if !wanted => format!("{} has just been pressed", name(id)),
        Condition::Pressed(id) if is_down(id) => format!("{} was already held", name(id)),
        Condition::Pressed(id) => format!("{} is not pressed", name(id)),
        Condition::Released(id) if !wanted => format!("{} has just been released", name(id)),
        Condition::Released(id) if is_down(id) => format!("{} is still held", name(id)),
        Condition::Released(id) => format!("{} was not held", name(id)),
        _ => format!("the condition has `{}`", term.spell(machine)),
    }
}

/// "0.05 s of 0.1 s", to the millisecond unless that would hide the difference.
fn progress(time: Nanos, needed: Nanos) -> String {
    match (rounded_seconds(time), rounded_seconds(needed)) {
        (time, needed) if time != needed => format!("{time} s of {needed} s"),
        _ => format!("{} s of {} s", as_seconds(time), as_seconds(needed)),
    }
}

/// To the nearest millisecond.
pub fn rounded_seconds(time: Nanos) -> String {
    as_seconds(time.saturating_add(MILLISECOND / 2) / MILLISECOND * MILLISECOND)
}

/// People count transitions from 1, in the order of the definition.
pub fn number(id: TransitionId) -> usize {
    id.index() + 1
}

/// What a transition waits for, as its author wrote it: `on hit, when armed, after 0.1s`.
pub fn requirements(machine: &Machine, id: TransitionId) -> String {
    let transition = &machine[id];
    let event = transition.event.map(|event| format!("on {}", shown(&machine[event].name)));
    let text = transition.guard.text.trim();
    let when = (!text.is_empty()).then(|| format!("when {}", clipped(text, SHOWN_CHARACTERS)));
    let after = (transition.after > 0)
        .then(|| format!("after {}", as_duration(transition.after, machine.tick_length())));
    let parts: Vec<String> = [event, when, after].into_iter().flatten().collect();
    if parts.is_empty() { "at once".to_owned() } else { parts.join(", ") }
}
