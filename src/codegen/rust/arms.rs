//! Transitions as the arms of one `match`. The first arm that fits wins, as the first transition
//! does, so the arms stand in the definition's order and there is one for each transition.

use rustc_hash::FxHashSet;

use super::code::{Code, INDENT, width};
use super::condition::{Operator, Test};
use super::literal;
use super::plan::Plan;
use crate::model::{EventId, Move, StateId, Transition};

/// A `"*"` with more sources than this is spelt by the states it leaves out, if they are fewer.
const LISTED_SOURCES: usize = 4;

pub struct Arms<'m> {
    pub arms: Vec<Arm<'m>>,
    /// rustc can see that some arm always fits, and would warn of a fallback.
    pub is_exhaustive: bool,
}

pub struct Arm<'m> {
    pub transition: &'m Transition,
    /// Alternatives, or `_` alone.
    states: Vec<String>,
    event: Option<String>,
    guard: Test,
}

impl<'m> Arms<'m> {
    pub fn for_ticks(plan: &Plan<'m>) -> Self {
        Self::new(plan, false, 1)
    }

    pub fn for_events(plan: &Plan<'m>) -> Self {
        Self::new(plan, true, plan.events.len())
    }

    /// Leaves out what could never be reached, of which rustc would warn.
    fn new(plan: &Plan<'m>, has_event: bool, inputs: usize) -> Self {
        let machine = plan.machine;
        let mut settled: FxHashSet<(StateId, Option<EventId>)> = FxHashSet::default();
        let mut arms = Vec::new();
        for transition in machine.transitions.iter().filter(|it| it.event.is_some() == has_event) {
            let is_open = |&state: &StateId| !settled.contains(&(state, transition.event));
            let sources: Vec<StateId> =
                transition.sources.iter().copied().filter(is_open).collect();
            let mut guard = guard(plan, transition);
            if sources.is_empty() || guard == Test::Constant(false) {
                continue;
            }
            let states = match left_out(plan, transition) {
                Some(left_out) => {
                    let is_not = |id| Test::Term(format!("!self.is({})", plan.state(id)));
                    let tests = left_out.into_iter().map(is_not);
                    guard = Test::chain(Operator::And, tests.chain([guard]));
                    vec!["_".to_owned()]
                }
                None => sources.iter().map(|&id| plan.state(id)).collect(),
            };
            if guard == Test::Constant(true) {
                settled.extend(sources.iter().map(|&state| (state, transition.event)));
            }
            let event = transition.event.map(|id| plan.event(id));
            arms.push(Arm { transition, states, event, guard });
        }
        Self { arms, is_exhaustive: settled.len() == machine.states.len() * inputs }
    }
}

/// The states that a `"*"` leaves out, if that is the shorter way to say what it covers.
fn left_out(plan: &Plan, transition: &Transition) -> Option<Vec<StateId>> {
    let sources = &transition.sources;
    let others = plan.states.len() - sources.len();
    let is_shorter = others == 0 || sources.len() > LISTED_SOURCES.max(others);
    // The sources of a `"*"` are in order.
    let is_left_out = |id: &StateId| sources.binary_search(id).is_err();
    (transition.wildcard && is_shorter)
        .then(|| plan.machine.state_ids().filter(is_left_out).collect())
}

/// All that has to hold for a transition of the active state to be taken.
pub fn guard(plan: &Plan, transition: &Transition) -> Test {
    let time = match transition.after {
        0 => Test::Constant(true),
        after => Test::Term(format!("self.time_in_state >= {}", literal::grouped(after))),
    };
    let stack = match transition.movement {
        Move::Push(_) | Move::Pop if !plan.has_stack() => Test::Constant(false),
        Move::Push(_) => Test::Term(format!("self.suspended[{}].is_none()", plan.stack_size - 1)),
        Move::Pop => Test::Term("self.suspended[0].is_some()".to_owned()),
        Move::To(_) | Move::Reset(_) | Move::Internal => Test::Constant(true),
    };
    Test::chain(Operator::And, [Test::of(&transition.guard.condition, "self", plan), time, stack])
}

impl Arm<'_> {
    pub fn write(&self, code: &mut Code, body: impl FnOnce(&mut Code)) {
        const ARROW: usize = " => {".len();
        code.prose("//", self.transition.doc.as_deref().unwrap_or_default());
        let room = code.room();
        let mut lines = self.pattern(room.saturating_sub(ARROW));
        let mut last = lines.pop().unwrap_or_default();
        lines.iter().for_each(|line| code.line(line));
        if self.guard == Test::Constant(true) {
            return code.block(format!("{last} =>"), body);
        }

        // After a pattern that ends in a short line, a guard may start there and run on.
        let is_short = width(&last) <= INDENT;
        let mut guard = self.guard.lines(room, width(&last) + " if ".len(), ARROW);
        let one_line = format!("{last} if {} =>", guard[0]);
        if guard.len() == 1 && (lines.is_empty() || is_short) && width(&one_line) + 2 <= room {
            // rustfmt fits the guard by its width, but the brace by the line's bytes.
            if one_line.len() < room {
                return code.block(one_line, body);
            }
            code.line(one_line);
            return code.block("", body);
        }
        if is_short {
            last = format!("{last} if {}", guard.remove(0));
        } else {
            guard = self.guard.lines(room - INDENT, "if ".len(), ARROW);
            guard[0].insert_str(0, "if ");
            guard.iter_mut().for_each(|line| line.insert_str(0, &" ".repeat(INDENT)));
        }
        for line in guard {
            code.line(std::mem::replace(&mut last, line));
        }
        code.line(format!("{last} =>"));
        code.block("", body);
    }

    fn pattern(&self, room: usize) -> Vec<String> {
        let Some(event) = &self.event else { return self.alternatives(room) };
        let flat = format!("({}, {event})", self.states.join(" | "));
        if width(&flat) <= room {
            return vec![flat];
        }
        let mut inner = self.alternatives(room);
        inner.last_mut().into_iter().for_each(|line| line.push(','));
        inner.push(format!("{event},"));
        let inner = inner.into_iter().map(|line| " ".repeat(INDENT) + &line);
        ["(".to_owned()].into_iter().chain(inner).chain([")".to_owned()]).collect()
    }

    fn alternatives(&self, room: usize) -> Vec<String> {
        let flat = self.states.join(" | ");
        if width(&flat) <= room {
            return vec![flat];
        }
        let others = self.states[1..].iter().map(|state| format!("| {state}"));
        [self.states[0].clone()].into_iter().chain(others).collect()
    }
}
