//! Its guards read a context, into which each event's inputs are copied first.

use super::{Event, Fighter, Input, State};

smlang::statemachine! {
    transitions: {
        *Idle + Move = Run,
        Run + Stop = Idle,
        Jump + Stop = Fall,
        Idle + Jump [is_grounded] = Jump,
        Run + Jump [is_grounded] = Jump,
        Fall + Land [is_grounded] = Idle,
        Idle + Attack [has_stamina] = Attack,
        Attack + Stop = Idle,
        Idle + Hit = Hurt,
        Run + Hit = Hurt,
        Attack + Hit = Hurt,
        Hurt + Stop = Idle,
    }
}

#[derive(Default)]
struct Context {
    grounded: bool,
    stamina: i32,
}

impl StateMachineContext for Context {
    fn is_grounded(&self) -> Result<bool, ()> {
        Ok(self.grounded)
    }

    fn has_stamina(&self) -> Result<bool, ()> {
        Ok(self.stamina >= 20)
    }
}

pub fn machine() -> impl Fighter {
    StateMachine::new(Context::default())
}

impl Fighter for StateMachine<Context> {
    #[inline]
    fn step(&mut self, input: Input) -> State {
        *self.context_mut() = Context { grounded: input.grounded, stamina: input.stamina };
        _ = self.process_event(match input.event {
            Event::Move => Events::Move,
            Event::Stop => Events::Stop,
            Event::Jump => Events::Jump,
            Event::Land => Events::Land,
            Event::Attack => Events::Attack,
            Event::Hit => Events::Hit,
        });
        match self.state() {
            States::Idle => State::Idle,
            States::Run => State::Run,
            States::Jump => State::Jump,
            States::Fall => State::Fall,
            States::Attack => State::Attack,
            States::Hurt => State::Hurt,
        }
    }
}
