//! A tick is an event, which a leaf passes to its superstate unless it moves.

use std::time::Duration;

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::{Hero, Input};

#[derive(Default)]
struct Jumper {
    nanos: u64,
    wants_jump: bool,
    air_jumps: i32,
}

struct Tick {
    input: Input,
    nanos: u64,
}

#[state_machine(initial = "State::idle()")]
impl Jumper {
    fn begin(&mut self, tick: &Tick) {
        self.nanos += tick.nanos;
        self.wants_jump |= tick.input.jumps;
    }

    fn go(&mut self, target: State) -> Outcome<State> {
        self.nanos = 0;
        Transition(target)
    }

    #[state(superstate = "ground")]
    fn idle(&mut self, event: &Tick) -> Outcome<State> {
        self.begin(event);
        if event.input.speed > 10.0 { self.go(State::run()) } else { Super }
    }

    #[state(superstate = "ground")]
    fn run(&mut self, event: &Tick) -> Outcome<State> {
        self.begin(event);
        if event.input.speed <= 10.0 { self.go(State::idle()) } else { Super }
    }

    #[state(superstate = "air")]
    fn rise(&mut self, event: &Tick) -> Outcome<State> {
        self.begin(event);
        if self.nanos >= 100_000_000 { self.go(State::fall()) } else { Super }
    }

    #[state(superstate = "air")]
    fn fall(&mut self, event: &Tick) -> Outcome<State> {
        self.begin(event);
        if event.input.grounded { self.go(State::idle()) } else { Super }
    }

    #[superstate(entry_action = "land")]
    fn ground(&mut self, event: &Tick) -> Outcome<State> {
        if std::mem::take(&mut self.wants_jump) {
            self.go(State::rise())
        } else if event.input.grounded {
            Handled
        } else {
            self.go(State::fall())
        }
    }

    #[superstate]
    fn air(&mut self) -> Outcome<State> {
        if !self.wants_jump || self.air_jumps == 0 {
            return Handled;
        }
        self.wants_jump = false;
        self.air_jumps -= 1;
        self.go(State::rise())
    }

    #[action]
    fn land(&mut self) {
        self.air_jumps = 1;
    }
}

pub fn jumper() -> impl Hero {
    Jumper::default().uninitialized_state_machine().init()
}

impl Hero for InitializedStateMachine<Jumper> {
    #[inline]
    fn frame(&mut self, input: Input, dt: Duration) -> u8 {
        self.handle(&Tick { input, nanos: dt.as_nanos() as u64 });
        let state = match self.state() {
            State::Idle {} => super::State::Idle,
            State::Run {} => super::State::Run,
            State::Rise {} => super::State::Rise,
            State::Fall {} => super::State::Fall,
        };
        state as u8
    }
}
