//! One `match` on the leaf, with what the parents do written into it. It keeps no parent's time.

use std::time::Duration;

use super::{Hero, Input, State};

pub struct Jumper {
    state: State,
    nanos: u64,
    speed: f32,
    grounded: bool,
    wants_jump: bool,
    air_jumps: i32,
}

impl Jumper {
    pub fn new() -> Self {
        let (state, nanos) = (State::Idle, 0);
        Self { state, nanos, speed: 0.0, grounded: true, wants_jump: false, air_jumps: 1 }
    }
}

impl Hero for Jumper {
    #[inline]
    fn frame(&mut self, input: Input, dt: Duration) -> u8 {
        self.speed = input.speed;
        self.grounded = input.grounded;
        if input.jumps {
            self.wants_jump = true;
        }
        self.nanos += dt.as_nanos() as u64;
        self.state = match self.state {
            State::Idle if self.speed > 10.0 => State::Run,
            State::Run if self.speed <= 10.0 => State::Idle,
            State::Rise if self.nanos >= 100_000_000 => State::Fall,
            State::Fall if self.grounded => {
                self.air_jumps = 1;
                State::Idle
            }
            State::Idle | State::Run if self.wants_jump => {
                self.wants_jump = false;
                State::Rise
            }
            State::Idle | State::Run if !self.grounded => State::Fall,
            State::Rise | State::Fall if self.wants_jump && self.air_jumps > 0 => {
                self.wants_jump = false;
                self.air_jumps -= 1;
                State::Rise
            }
            state => return state as u8,
        };
        self.nanos = 0;
        self.state as u8
    }
}
