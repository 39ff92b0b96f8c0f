//! Through the crate's trait rather than its macro, so that guards can read the input.

use rust_fsm::{StateMachine, StateMachineImpl};

use super::{Event, Fighter, Input, State};

struct Rules;

impl StateMachineImpl for Rules {
    type Input = Input;
    type State = State;
    type Output = ();
    const INITIAL_STATE: State = State::Idle;

    #[inline]
    fn transition(state: &State, input: &Input) -> Option<State> {
        match (state, input.event) {
            (State::Idle, Event::Move) => Some(State::Run),
            (State::Idle | State::Run, Event::Jump) if input.grounded => Some(State::Jump),
            (State::Idle, Event::Attack) if input.stamina >= 20 => Some(State::Attack),
            (State::Idle | State::Run | State::Attack, Event::Hit) => Some(State::Hurt),
            (State::Run | State::Attack | State::Hurt, Event::Stop) => Some(State::Idle),
            (State::Jump, Event::Stop) => Some(State::Fall),
            (State::Fall, Event::Land) if input.grounded => Some(State::Idle),
            _ => None,
        }
    }

    fn output(_: &State, _: &Input) -> Option<()> {
        None
    }
}

pub fn machine() -> impl Fighter {
    StateMachine::<Rules>::new()
}

impl Fighter for StateMachine<Rules> {
    #[inline]
    fn step(&mut self, input: Input) -> State {
        _ = self.consume(&input);
        *self.state()
    }
}
