//! A crowd of `jumper.fsm.yaml` machines, whose states nest, with the inputs of the heroes.

mod by_hand;
mod with_statig;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/jumper.rs"));
}

use std::time::Duration;

use self::generated::{Machine, State};
use crate::Contest;
use crate::heroes::{Hero, Input, STEPS, contender, inputs};

impl Hero for Machine {
    #[inline]
    fn frame(&mut self, input: Input, dt: Duration) -> u8 {
        self.set_speed(input.speed);
        self.set_grounded(input.grounded);
        if input.jumps {
            self.set_jump();
        }
        self.tick(dt, &mut ());
        self.state() as u8
    }
}

pub fn contest() -> Contest {
    let frames = &*inputs().leak();
    let contenders = vec![
        contender("hand-written", by_hand::Jumper::new, frames),
        contender("`fsm gen`", Machine::default, frames),
        contender("statig, with superstates", with_statig::jumper, frames),
    ];
    Contest { name: "100,000 nested", steps: STEPS, contenders }
}
