//! One transition, lowered: what has to hold for it to be taken, and what taking it does.

use super::luck::Miss;
use crate::model::machine::Passed;
use crate::model::{Action, Amount, AnimationId, Condition, Move, StateId, Transition, VariableId};

/// It is shared between its sources, so that `"*"` does not multiply.
pub struct Edge<'m> {
    pub sources: Sources<'m>,
    pub tests: Vec<Test<'m>>,
    /// In order.
    pub operations: Vec<Operation<'m>>,
}

#[derive(Clone, Copy)]
pub enum Sources<'m> {
    /// In the order they are tried.
    Named(&'m [StateId]),
    /// The active top-level state, unless it is `final`.
    TopLevel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test<'m> {
    /// This state is not active.
    Outside(StateId),
    /// The time in the source is at least this.
    After(Amount),
    /// The time in the source is less than this.
    Before(Amount),
    /// The time in the source is at least that of the edge's gate there.
    Gate,
    Holds(&'m Condition),
    /// The edge's clock in the source has reached its limit.
    Reached,
    StackHasRoom,
    StackHasStates,
    /// A roll is below these odds. It is made only if all the tests before hold.
    Chance(Amount),
    /// Then a roll picks the share at this place.
    Picked(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation<'m> {
    /// Clears a trigger.
    UseUp(VariableId),
    /// Makes all of the edge's clocks zero.
    ResetClocks,
    /// Exits what stands in the way of this state. Of the innermost active state that has it
    /// below, or of the top, that is the active child; in a parallel state, it is this state itself.
    ///
    /// To exit a state is to exit the active states at or below it, in the reverse order of the
    /// file. Each runs its `exit`, and one with a bookmark sets that.
    MakeWayFor(StateId),
    /// Exits the active top-level state.
    ExitActive,
    /// Exits each suspended set of states, from the top of the stack down.
    ExitSuspended,
    Do(&'m [Action]),
    /// Puts the active states on the stack, with their times, data and animations, and the cues.
    Suspend,
    /// Takes all that back from the top of the stack.
    Resume,
    /// Enters the target's ancestors that are not active, the target, and on to leaves as
    /// `Program::descent_from` says, in the order of the file.
    ///
    /// To enter a state is to make its time zero, set its gates, clear the cues that
    /// `Program::clears_cue` names, and run its `enter`.
    Enter {
        target: StateId,
        with: &'m Passed,
        with_knobs: &'m [(usize, VariableId)],
        plays: Option<AnimationId>,
    },
}

impl<'m> Edge<'m> {
    pub(super) fn new(transition: &'m Transition) -> Self {
        let sources =
            if transition.wildcard { Sources::TopLevel } else { Sources::Named(&transition.from) };
        Self { sources, tests: tests(transition), operations: operations(transition) }
    }
}

impl<'m> Operation<'m> {
    /// What a start or a travel does: a `reset` that the game orders.
    pub fn travel(target: StateId, with: &'m Passed) -> [Self; 3] {
        [
            Self::ExitActive,
            Self::ExitSuspended,
            Self::Enter { target, with, with_knobs: &[], plays: None },
        ]
    }
}

fn tests(transition: &Transition) -> Vec<Test<'_>> {
    let mut tests: Vec<Test> = transition.closed_in.iter().copied().map(Test::Outside).collect();
    if !transition.after.is_zero() && !transition.after.is_range() {
        tests.push(Test::After(transition.after.least));
    }
    if transition.after.is_range() || Miss::of(transition) == Some(Miss::ShutsGate) {
        tests.push(Test::Gate);
    }
    tests.extend(transition.before.map(Test::Before));
    if transition.guard.condition != Condition::Constant(true) {
        tests.push(Test::Holds(&transition.guard.condition));
    }
    tests.extend(transition.held_for.map(|_| Test::Reached));
    match transition.movement {
        Move::Push(_) => tests.push(Test::StackHasRoom),
        Move::Pop => tests.push(Test::StackHasStates),
        Move::To(_) | Move::Reset(_) | Move::Internal => {}
    }
    tests.extend(transition.chance.map(Test::Chance));
    tests.extend(transition.share.map(|share| Test::Picked(share.place)));
    tests.shrink_to_fit();
    tests
}

fn operations(transition: &Transition) -> Vec<Operation<'_>> {
    use Operation::{Do, ExitActive, ExitSuspended, MakeWayFor, Resume, Suspend};

    let actions = Do(&transition.actions);
    let enter = |target| Operation::Enter {
        target,
        with: &transition.with,
        with_knobs: &transition.with_knobs,
        plays: transition.plays,
    };
    let movement: &[Operation] = match transition.movement {
        Move::To(target) => &[MakeWayFor(target), actions, enter(target)],
        Move::Push(target) => &[actions, Suspend, enter(target)],
        Move::Pop => &[ExitActive, actions, Resume],
        Move::Reset(target) => &[ExitActive, ExitSuspended, actions, enter(target)],
        Move::Internal => &[actions],
    };
    let triggers = transition.guard.triggers.iter().copied().map(Operation::UseUp);
    let clocks = transition.held_for.map(|_| Operation::ResetClocks);
    triggers.chain(clocks).chain(movement.iter().copied()).collect()
}
