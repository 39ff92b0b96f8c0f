//! Says what stops each transition of the active states, from the tests that the engine fails.

mod reasons;

pub use self::reasons::{Gist, Refusal, events, reads_field};
use self::reasons::{SHOWN_CHARACTERS, refusal};
use super::Choice;
use crate::engine::Runner;
use crate::model::name::{clipped, shown};

use crate::model::{EventId, Machine, StateId, TransitionId};

/// Collects the refusals of a step from what its passes show.
///
/// A transition is judged when the pass gets to it. If an earlier one spends its leaf before that,
/// it is judged as things stood just before.
#[derive(Default)]
pub struct Refusals {
    settled: Vec<Refusal>,
    /// Those that the pass has yet to get to, as things stood when it last chose.
    ahead: Vec<Ahead>,
    /// What the pass last chose, with the first leaf that this spent. None between passes.
    last: Option<(TransitionId, StateId)>,
    /// How many of `settled` are from earlier passes.
    of_earlier_passes: usize,
}

struct Ahead {
    refusal: Refusal,
    source: StateId,
    /// The first that was active at or below the source.
    leaf: StateId,
}

impl Refusals {
    /// Takes what `Observer::choosing` is given.
    pub fn look(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        let next = next.map(|(chosen, source)| (runner.machine().lead_of(chosen), source));
        let pending = match self.last {
            Some(last) => self.lose_those_spent(last, runner),
            None => concerned(runner, event),
        };
        for id in pending {
            let Some(source) = unspent_source(id, runner) else { continue };
            match next {
                Some((chosen, _)) if id == chosen => {}
                Some((chosen, _)) if id > chosen => {
                    let leaf = first_leaf_in(source, runner);
                    self.ahead.push(Ahead {
                        refusal: refusal(id, source, event, runner),
                        source,
                        leaf,
                    });
                }
                _ => self.settled.push(refusal(id, source, event, runner)),
            }
        }
        self.last = next.map(|(chosen, source)| (chosen, first_leaf_in(source, runner)));
        if next.is_none() {
            self.settled[self.of_earlier_passes..].sort_by_key(|refusal| refusal.transition);
            self.of_earlier_passes = self.settled.len();
        }
    }

    /// Those since the last call.
    pub fn take(&mut self) -> Vec<Refusal> {
        std::mem::take(self).settled
    }

    /// Settles those that the `winner` has put out of the running, and returns the others.
    fn lose_those_spent(&mut self, (winner, spent): Choice, runner: &Runner) -> Vec<TransitionId> {
        let machine = runner.machine();
        let mut pending = Vec::new();
        for Ahead { mut refusal, source, leaf } in self.ahead.drain(..) {
            if unspent_source(refusal.transition, runner).is_some() {
                pending.push(refusal.transition);
                continue;
            }
            if refusal.gist.is_empty() {
                refusal.gist.push(Gist::Earlier(winner));
                refusal.reason = format!("transition {} came first", number(winner, machine));
                let leaf = if machine.is_within(spent, source) { spent } else { leaf };
                if machine[leaf].parent.is_some() {
                    refusal.reason +=
                        &format!(", and spent the leaf {}", shown(&machine[leaf].name));
                }
            }
            self.settled.push(refusal);
        }
        pending
    }
}

/// The transitions that leave the active states. A `"*"` is not from a state that it leaves out.
pub fn exits(runner: &Runner) -> Vec<TransitionId> {
    let machine = runner.machine();
    let mut exits = runner.candidates();
    exits.retain(|&id| {
        let mut sources = runner.active_sources(id);
        machine[id].leads()
            && sources.any(|source| !machine[id].wildcard || machine.wildcard_covers(id, source))
    });
    exits
}

/// A tick concerns every transition, and any other pass only those that it tries.
fn concerned(runner: &Runner, event: Option<EventId>) -> Vec<TransitionId> {
    let mut concerned = exits(runner);
    if event.is_some() || runner.is_in_instant_pass() {
        concerned.retain(|&id| runner.machine()[id].answers(event));
    }
    concerned
}

/// Of the active sources with no spent leaf, the first that has the fewest obstacles.
fn unspent_source(id: TransitionId, runner: &Runner) -> Option<StateId> {
    let unspent = runner.active_sources(id).filter(|&source| runner.spent_leaf(source).is_none());
    let obstacles = |source| runner.obstacles(id, source).count();
    unspent.min_by(|&one, &other| obstacles(one).cmp(&obstacles(other)))
}

fn first_leaf_in(state: StateId, runner: &Runner) -> StateId {
    runner.leaves().find(|&leaf| runner.machine().is_within(leaf, state)).unwrap_or(state)
}

/// People count transitions from 1, in the order of the definition.
pub fn number(id: TransitionId, machine: &Machine) -> usize {
    machine[id].place + 1
}

/// What a transition waits for, as its author wrote it: `on hit, when armed, after 0.1s`.
pub fn requirements(machine: &Machine, id: TransitionId) -> String {
    let transition = &machine[id];
    let mut parts = Vec::new();
    if !transition.events.is_empty() {
        parts.push(format!("on {}", events(machine, id)));
    }
    let text = transition.guard.text.trim();
    if !text.is_empty() {
        parts.push(format!("when {}", clipped(text, SHOWN_CHARACTERS)));
    }
    parts.extend(machine.spell_timing(id));
    if parts.is_empty() { "at once".to_owned() } else { parts.join(", ") }
}
