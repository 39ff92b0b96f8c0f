//! A crowd of `fixtures/hero.fsm.yaml` machines, each given its inputs and ticked on every frame.

mod generated {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use std::hint::black_box;
use std::time::Duration;

use self::generated::{Machine, State};
use crate::{Contender, Contest, digest};

const HEROES: usize = 100_000;
const FRAMES: usize = 16;
pub const STEPS: usize = HEROES * FRAMES;

#[derive(Clone, Copy)]
pub struct Input {
    pub speed: f32,
    pub grounded: bool,
    pub jumps: bool,
}

pub trait Hero: 'static {
    /// Returns the state after the tick.
    fn frame(&mut self, input: Input, dt: Duration) -> u8;
}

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

/// It keeps exact time too, but lets it overflow, and does not look for NaN.
struct ByHand {
    state: State,
    nanos: u64,
    speed: f32,
    grounded: bool,
    wants_jump: bool,
}

impl Hero for ByHand {
    #[inline]
    fn frame(&mut self, input: Input, dt: Duration) -> u8 {
        self.speed = input.speed;
        self.grounded = input.grounded;
        if input.jumps {
            self.wants_jump = true;
        }
        self.tick(self.speed, self.grounded, dt) as u8
    }
}

/// A lower bound: the parameters go straight to the tick, and the machine does not keep them.
struct Unstored(ByHand);

impl Hero for Unstored {
    #[inline]
    fn frame(&mut self, input: Input, dt: Duration) -> u8 {
        self.0.wants_jump |= input.jumps;
        self.0.tick(input.speed, input.grounded, dt) as u8
    }
}

impl ByHand {
    #[inline]
    fn tick(&mut self, speed: f32, grounded: bool, dt: Duration) -> State {
        self.nanos += dt.as_nanos() as u64;
        self.state = match self.state {
            State::Idle if speed > 10.0 => State::Run,
            State::Run if speed <= 10.0 => State::Idle,
            State::Idle | State::Run if self.wants_jump => {
                self.wants_jump = false;
                State::Jump
            }
            State::Jump if grounded && self.nanos >= 100_000_000 => State::Idle,
            state => return state,
        };
        self.nanos = 0;
        self.state
    }
}

pub fn contest() -> Contest {
    let frames = &*inputs().leak();
    let by_hand =
        || ByHand { state: State::Idle, nanos: 0, speed: 0.0, grounded: true, wants_jump: false };
    let contenders = vec![
        contender("hand-written", by_hand, frames),
        contender("`fsm gen`", Machine::default, frames),
        contender("hand-written, storing no parameters", || Unstored(by_hand()), frames),
    ];
    Contest { name: "100,000 heroes", steps: STEPS, contenders }
}

/// By frame and then by hero. As in play, an input mostly stays as it was a frame ago.
pub fn inputs() -> Vec<Vec<Input>> {
    let mut rng = fastrand::Rng::with_seed(2);
    let still = |_| Input { speed: rng.f32() * 20.0, grounded: true, jumps: false };
    let mut now: Vec<Input> = (0..HEROES).map(still).collect();
    let frame = |_| {
        for input in &mut now {
            if rng.u8(..20) == 0 {
                input.speed = rng.f32() * 20.0;
            }
            input.jumps = rng.u8(..50) == 0;
            input.grounded = !input.jumps && (input.grounded || rng.u8(..8) == 0);
        }
        now.clone()
    };
    (0..FRAMES).map(frame).collect()
}

pub fn contender<H: Hero>(
    name: &'static str,
    hero: impl Fn() -> H,
    frames: &'static [Vec<Input>],
) -> Contender {
    let mut crowd: Vec<H> = (0..HEROES).map(|_| hero()).collect();
    let round = move || {
        let dt = black_box(Machine::TICK);
        frames.iter().fold(0, |trace, inputs| frame(black_box(&mut crowd), inputs, dt, trace))
    };
    Contender { name, round: Box::new(round) }
}

#[inline(never)]
fn frame(crowd: &mut [impl Hero], inputs: &[Input], dt: Duration, trace: u64) -> u64 {
    let heroes = crowd.iter_mut().zip(inputs);
    heroes.fold(trace, |trace, (hero, &input)| digest(trace, hero.frame(input, dt)))
}
