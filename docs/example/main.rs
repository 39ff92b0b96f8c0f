//! A game loop around generated code: jump over the rocks.
//!
//! `cargo run --example game` plays a short demo. An argument replaces its keys, one a frame:
//! `s` start, `p` pause, `q` quit, `j` jump, and anything else for none.

// After a change to the definition:
// fsm gen docs/example/screens.fsm.yaml -o docs/example/screens.rs
mod screens;

use std::time::Duration;

use screens::{Event, GameOverData, Hooks, Layer, Machine, Render};

const DEMO: &str = ".s..j..p.p.................s";
const FRAME: Duration = Duration::from_millis(100);
/// A rock comes by once in this many cells. The runner passes a cell a frame.
const ROCK_SPACING: u128 = 5;

fn main() {
    let keys = std::env::args().nth(1).unwrap_or(DEMO.to_owned());
    let mut world = World::default();
    let mut screens = Machine::new(&mut world);
    for key in keys.chars() {
        screens.set_start(key == 's');
        screens.set_pause(key == 'p');
        screens.set_quit(key == 'q');
        screens.set_jump(key == 'j');
        screens.advance(FRAME, &mut world);
        // A hook cannot change the machine that calls it, so the world leaves word of a crash.
        if std::mem::take(&mut world.has_crashed) {
            screens.send(Event::Crash, &mut world);
        }

        let mut canvas = Canvas { world: &world, line: String::new() };
        screens.render(&mut canvas);
        println!("{}", canvas.line);
    }
}

#[derive(Default)]
struct World {
    time: Duration,
    air_time: Duration,
    has_crashed: bool,
}

impl World {
    fn has_rock(&self, cells_ahead: u128) -> bool {
        let cell = self.time.as_millis() / FRAME.as_millis() + cells_ahead;
        cell % ROCK_SPACING == ROCK_SPACING - 1
    }
}

impl Hooks for World {
    fn new_world(&mut self, _: &Machine) {
        *self = Self::default();
    }

    fn step_world(&mut self, _: &Machine, dt: Duration) {
        self.time += dt;
        self.air_time = self.air_time.saturating_sub(dt);
        self.has_crashed = self.has_rock(0) && self.air_time.is_zero();
    }

    fn jump(&mut self, _: &Machine) {
        self.air_time = 3 * FRAME;
    }
}

/// One line of text a frame.
struct Canvas<'a> {
    world: &'a World,
    line: String,
}

impl Render for Canvas<'_> {
    fn render_menu(&mut self, _: &Machine, _: &Layer) {
        self.line += "ROCKS: press start";
    }

    fn render_play(&mut self, screens: &Machine, _: &Layer) {
        self.line.push(if self.world.air_time.is_zero() { 'o' } else { '°' });
        self.line.extend((1..16).map(|ahead| if self.world.has_rock(ahead) { '^' } else { '_' }));
        self.line += &format!("  lives: {}", screens.lives());
    }

    fn render_paused(&mut self, _: &Machine, _: &Layer) {
        self.line += "  [PAUSED]";
    }

    fn render_game_over(&mut self, _: &Machine, _: &Layer, data: GameOverData) {
        self.line += &format!("GAME OVER: {}", data.message);
    }
}
