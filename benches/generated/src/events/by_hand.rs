//! The least that does the job: no timer, no stored parameters and no hooks.

use super::{Event, Fighter, Input, State};

pub struct Machine {
    state: State,
}

impl Machine {
    pub fn new() -> Self {
        Self { state: State::Idle }
    }
}

impl Fighter for Machine {
    #[inline]
    fn step(&mut self, input: Input) -> State {
        self.state = match (self.state, input.event) {
            (State::Idle, Event::Move) => State::Run,
            (State::Idle | State::Run, Event::Jump) if input.grounded => State::Jump,
            (State::Idle, Event::Attack) if input.stamina >= 20 => State::Attack,
            (State::Idle | State::Run | State::Attack, Event::Hit) => State::Hurt,
            (State::Run | State::Attack | State::Hurt, Event::Stop) => State::Idle,
            (State::Jump, Event::Stop) => State::Fall,
            (State::Fall, Event::Land) if input.grounded => State::Idle,
            (state, _) => state,
        };
        self.state
    }
}
