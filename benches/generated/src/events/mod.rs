//! One machine, `fighter.fsm.yaml`, written several ways and sent the same events.

mod by_hand;
mod with_hooks;
mod with_rust_fsm;
mod with_smlang;
mod with_statig;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/fighter.rs"));
}

use std::hint::black_box;

use self::generated::{Event, State};
use crate::{Contender, Contest, digest};

/// Too many for a branch predictor to learn.
const EVENTS: usize = 200_000;

#[derive(Clone, Copy)]
struct Input {
    event: Event,
    grounded: bool,
    stamina: i32,
}

trait Fighter {
    /// Returns the state after the event.
    fn step(&mut self, input: Input) -> State;
}

impl Fighter for generated::Machine {
    #[inline]
    fn step(&mut self, input: Input) -> State {
        self.set_grounded(input.grounded);
        self.set_stamina(input.stamina);
        self.send(input.event, &mut ());
        self.state()
    }
}

pub fn random() -> Contest {
    let mut rng = fastrand::Rng::with_seed(1);
    let input = |_| Input {
        event: Event::ALL[rng.usize(..Event::ALL.len())],
        grounded: rng.bool(),
        stamina: rng.i32(0..40),
    };
    contest("Random events", (0..EVENTS).map(input).collect())
}

/// A tour of every state, with one event dropped, over and over.
pub fn predictable() -> Contest {
    use Event::{Attack, Hit, Jump, Land, Move, Stop};
    let tour = [Move, Jump, Attack, Stop, Land, Attack, Hit, Stop, Move, Stop];
    let inputs = tour.map(|event| Input { event, grounded: true, stamina: 30 });
    contest("Predictable events", inputs.into_iter().cycle().take(EVENTS).collect())
}

fn contest(name: &'static str, inputs: Vec<Input>) -> Contest {
    let inputs = &*inputs.leak();
    let contenders = vec![
        contender("hand-written `match`", by_hand::Machine::new(), inputs),
        contender("`fsm gen`", generated::Machine::default(), inputs),
        contender("`fsm gen`, with four hooks", with_hooks::machine(), inputs),
        contender("statig", with_statig::machine(), inputs),
        contender("rust-fsm", with_rust_fsm::machine(), inputs),
        contender("smlang", with_smlang::machine(), inputs),
    ];
    Contest { name, steps: EVENTS, contenders }
}

fn contender(
    name: &'static str,
    mut machine: impl Fighter + 'static,
    inputs: &'static [Input],
) -> Contender {
    // The machine outlives the round, as a game's would, so none of its stores is dead.
    Contender { name, round: Box::new(move || drive(black_box(&mut machine), black_box(inputs))) }
}

#[inline(never)]
fn drive(machine: &mut impl Fighter, inputs: &[Input]) -> u64 {
    inputs.iter().fold(0, |trace, &input| digest(trace, machine.step(input) as u8))
}
