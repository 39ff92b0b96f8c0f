//! The generated machine again, with four actions that do nothing. They make its `send` a
//! `match`, where the plain one's is a table.

mod generated {
    include!(concat!(env!("OUT_DIR"), "/with_hooks.rs"));
}

use self::generated::{Event, Hooks, Machine};
use super::{Fighter, Input, State};

struct NoOp;

impl Hooks for NoOp {
    fn run(&mut self, _: &Machine) {}
    fn jump(&mut self, _: &Machine) {}
    fn fall(&mut self, _: &Machine) {}
    fn hurt(&mut self, _: &Machine) {}
}

pub fn machine() -> impl Fighter {
    Machine::new(&mut NoOp)
}

impl Fighter for Machine {
    #[inline]
    fn step(&mut self, input: Input) -> State {
        self.set_grounded(input.grounded);
        self.set_stamina(input.stamina);
        let event = match input.event {
            super::Event::Move => Event::Move,
            super::Event::Stop => Event::Stop,
            super::Event::Jump => Event::Jump,
            super::Event::Land => Event::Land,
            super::Event::Attack => Event::Attack,
            super::Event::Hit => Event::Hit,
        };
        self.send(event, &mut NoOp);
        match self.state() {
            generated::State::Idle => State::Idle,
            generated::State::Run => State::Run,
            generated::State::Jump => State::Jump,
            generated::State::Fall => State::Fall,
            generated::State::Attack => State::Attack,
            generated::State::Hurt => State::Hurt,
        }
    }
}
