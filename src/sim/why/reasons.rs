//! Words what stands in the way of one transition.

use crate::engine::{Obstacle, Runner};
use crate::model::name::{clipped, counted, listed, shown};
use crate::model::odds::as_percentage;
use crate::model::time::as_seconds;
use crate::model::{
    Comparison, Condition, EventId, Kind, Machine, Nanos, StateId, TransitionId, VariableId, limits,
};
use crate::program::{Roll, SHUT, Test};
use crate::sim::words::{rounded_roll, rounded_seconds, timer_status};

/// Characters of a condition, or of what it lacks, that are shown.
pub const SHOWN_CHARACTERS: usize = 200;

/// A transition that a pass does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub transition: TransitionId,
    /// It was tried because an `instant` state had just been entered.
    pub is_instant: bool,
    /// Safe to print.
    pub reason: String,
    /// The same for two steps if only the amounts in `reason` differ.
    pub gist: Vec<Gist>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gist {
    /// It waits for an event, and this is a tick.
    Event,
    ClosedIn(StateId),
    Early,
    Late,
    /// A name or comparison in the condition, which would have to be as the flag says.
    Term(Condition, bool),
    /// For a term of a timer, which stays false from its stop to its expiry.
    TimerRuns(bool),
    Count,
    /// Its `chance` was rolled in this step, or else earlier.
    Missed {
        is_new: bool,
    },
    Stack,
    AlreadyTaken,
    Earlier(TransitionId),
}

/// Its reason is empty if nothing stands in its way.
pub(super) fn refusal(
    id: TransitionId,
    source: StateId,
    event: Option<EventId>,
    runner: &Runner,
) -> Refusal {
    let machine = runner.machine();
    let mut reasons = Reasons { runner, id, source, gist: Vec::new(), words: Vec::new() };
    let is_tried = machine[id].answers(event);
    if !is_tried {
        reasons.add(Gist::Event, format!("waits for the event {}", events(machine, id)));
    }
    // What a miss has done to its clock or its gate is no reason for that miss.
    let has_missed = reasons.add_miss();
    for obstacle in runner.obstacles(id, source).filter(|_| !has_missed) {
        match obstacle {
            Obstacle::Taken => {
                reasons.add(Gist::AlreadyTaken, "this step has taken it already".into())
            }
            Obstacle::Spent(_) => {}
            // A field has no value until its event comes.
            Obstacle::Failed(Test::Holds(condition))
                if !is_tried && reads_field(condition, machine) => {}
            Obstacle::Failed(test) => reasons.add_test(test),
        }
    }
    let Reasons { gist, mut words, .. } = reasons;
    words.dedup();
    let reason = clipped(&words.join("; "), SHOWN_CHARACTERS);
    Refusal { transition: id, is_instant: runner.is_in_instant_pass(), reason, gist }
}

pub fn reads_field(condition: &Condition, machine: &Machine) -> bool {
    condition.variables().into_iter().any(|id| machine[id].is_field)
}

/// What stands in the way of a transition from one source.
struct Reasons<'a, 'm> {
    runner: &'a Runner<'m>,
    id: TransitionId,
    source: StateId,
    gist: Vec<Gist>,
    words: Vec<String>,
}

impl Reasons<'_, '_> {
    fn add(&mut self, gist: Gist, words: String) {
        self.gist.push(gist);
        self.words.push(words);
    }

    /// Returns whether the step has rolled its `chance` in vain.
    fn add_miss(&mut self) -> bool {
        let (runner, roll) = (self.runner, Roll::Chance(self.id));
        let last = runner.rolls().iter().rfind(|&&(made, _)| made == roll);
        let missed = last.filter(|&&(_, number)| runner.outcome(roll, number) != 0);
        let Some((&(_, number), odds)) = missed.zip(runner.machine()[self.id].chance) else {
            return false;
        };
        let (number, odds) = (rounded_roll(number), as_percentage(runner.amount(odds)));
        self.add(Gist::Missed { is_new: true }, format!("rolled {number}, needs less than {odds}"));
        true
    }

    fn add_test(&mut self, test: Test) {
        let (runner, machine) = (self.runner, self.runner.machine());
        let name = |state: StateId| shown(&machine[state].name);
        let time = runner.time_in(self.source);
        // Among nested states, each has a time of its own.
        let is_alone = runner.active_states().count() == 1;
        let place = if is_alone { String::new() } else { format!(" in {}", name(self.source)) };
        match test {
            Test::Outside(state) => {
                self.add(Gist::ClosedIn(state), format!("closed while {} is active", name(state)));
            }
            Test::After(needed) => {
                self.add(Gist::Early, progress(time, runner.amount(needed)) + &place)
            }
            Test::Gate => match runner.gate(self.id, self.source).unwrap_or(SHUT) {
                SHUT => {
                    let words =
                        format!("its miss stands until {} is entered again", name(self.source));
                    self.add(Gist::Missed { is_new: false }, words);
                }
                drawn => self.add(Gist::Early, progress(time, drawn) + &place),
            },
            Test::Chance(_) | Test::Picked(_) => {}
            Test::Before(end) => {
                let [time, end] = [time, runner.amount(end)].map(rounded_seconds);
                self.add(Gist::Late, format!("{time} s{place}, needs less than {end} s"));
            }
            Test::Holds(condition) => self.blame(condition, true),
            // A condition that does not hold is reason enough.
            Test::Reached if !runner.holds(&machine[self.id].guard.condition) => {}
            Test::Reached => {
                let Some(clock) = runner.program().clock_in(self.id, self.source) else { return };
                let (held, needed) =
                    (runner.snapshot().ages.clocks[clock.index()], runner.limit_of(clock));
                self.add(Gist::Count, format!("held for {}", progress(held, needed)));
            }
            Test::StackHasRoom => {
                let states = counted(limits::STACK_DEPTH, "state");
                self.add(Gist::Stack, format!("the stack is full, with {states}"));
            }
            Test::StackHasStates => self.add(Gist::Stack, "no state is suspended".to_owned()),
        }
    }

    /// Adds the terms that keep `condition` from being `wanted`.
    fn blame(&mut self, condition: &Condition, wanted: bool) {
        if self.runner.holds(condition) == wanted {
            return;
        }
        match condition {
            Condition::Not(inner) => self.blame(inner, !wanted),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| self.blame(part, wanted));
            }
            term => {
                if let Condition::Running(timer) | Condition::Expired(timer) = *term {
                    self.gist.push(Gist::TimerRuns(self.runner.time_left(timer) > Some(0)));
                }
                self.add(Gist::Term(term.clone(), wanted), explain_term(term, wanted, self.runner));
            }
        }
    }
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
        Condition::Relate(left, comparison, right) => {
            let comparison = if wanted { comparison } else { comparison.negated() };
            let (value, bound) = (runner.value(left), runner.value(right));
            format!(
                "{} is {value}, needs {} {}, which is {bound}",
                name(left),
                comparison.symbol(),
                name(right)
            )
        }
        Condition::Flag(id) => {
            let words = match machine[id].kind {
                Kind::Trigger | Kind::Cue => ["set", "not set"],
                Kind::Button => ["held", "not held"],
                _ => ["true", "false"],
            };
            format!("{} is {}", name(id), words[usize::from(wanted)])
        }
        Condition::Running(timer) | Condition::Expired(timer) => timer_status(timer, runner),
        Condition::In(state) | Condition::Finished(state) => {
            let words = match term {
                Condition::Finished(_) if runner.is_active(state) => {
                    ["has finished", "has not finished"]
                }
                _ => ["is active", "is not active"],
            };
            format!("{} {}", shown(&machine[state].name), words[usize::from(wanted)])
        }
        Condition::Pressed(_) | Condition::Released(_) if wanted && is_used_up(term, runner) => {
            format!("{} counts only once, on its tick", shown(&term.spell(machine)))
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

/// Whether a button has made the edge that `term` names, though that does not hold.
fn is_used_up(term: &Condition, runner: &Runner) -> bool {
    term.edges().into_iter().any(|(button, is_press)| {
        runner.value(button).is_true() == is_press && runner.snapshot().was_held(button) != is_press
    })
}

/// "0.05 s of 0.1 s", to the millisecond unless that would hide the difference.
fn progress(time: Nanos, needed: Nanos) -> String {
    match (rounded_seconds(time), rounded_seconds(needed)) {
        (time, needed) if time != needed => format!("{time} s of {needed} s"),
        _ => format!("{} s of {} s", as_seconds(time), as_seconds(needed)),
    }
}

/// The events that a transition is on: `landed or splashed`.
pub fn events(machine: &Machine, id: TransitionId) -> String {
    listed(machine[id].events.iter().map(|&event| shown(&machine[event].name)), "or")
}
