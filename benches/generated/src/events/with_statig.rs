//! Initialised up front, which spares each event a check.

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Event, Fighter, Input};

struct Rules;

#[state_machine(initial = "State::idle()")]
impl Rules {
    #[state]
    fn idle(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Move => Transition(State::run()),
            Event::Jump if event.grounded => Transition(State::jump()),
            Event::Attack if event.stamina >= 20 => Transition(State::attack()),
            Event::Hit => Transition(State::hurt()),
            _ => Handled,
        }
    }

    #[state]
    fn run(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Stop => Transition(State::idle()),
            Event::Jump if event.grounded => Transition(State::jump()),
            Event::Hit => Transition(State::hurt()),
            _ => Handled,
        }
    }

    #[state]
    fn jump(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Stop => Transition(State::fall()),
            _ => Handled,
        }
    }

    #[state]
    fn fall(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Land if event.grounded => Transition(State::idle()),
            _ => Handled,
        }
    }

    #[state]
    fn attack(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Stop => Transition(State::idle()),
            Event::Hit => Transition(State::hurt()),
            _ => Handled,
        }
    }

    #[state]
    fn hurt(event: &Input) -> Outcome<State> {
        match event.event {
            Event::Stop => Transition(State::idle()),
            _ => Handled,
        }
    }
}

pub fn machine() -> impl Fighter {
    Rules.uninitialized_state_machine().init()
}

impl Fighter for InitializedStateMachine<Rules> {
    #[inline]
    fn step(&mut self, input: Input) -> super::State {
        self.handle(&input);
        match self.state() {
            State::Idle {} => super::State::Idle,
            State::Run {} => super::State::Run,
            State::Jump {} => super::State::Jump,
            State::Fall {} => super::State::Fall,
            State::Attack {} => super::State::Attack,
            State::Hurt {} => super::State::Hurt,
        }
    }
}
