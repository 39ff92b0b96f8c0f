//! One run of a machine: feeds it commands and keeps what expectations ask about.

use std::rc::Rc;

use super::expect::{self, Mismatch};
use super::observer::{Cause, Observer, Step, Watch};
use super::script::{Command, Script};
use crate::engine::{Fields, Runner};
use crate::model::machine::Passed;
use crate::model::{EventId, HookId, Machine, Nanos, Span, StateId, Value, VariableId, limits};
use crate::program::Program;

/// Why a command did not succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Unmet(Mismatch),
    /// It asked for more than `limits::BUSY_TICKS` ticks that each change something. That many ran.
    TooBusy,
}

/// The states that were made active, in order. A very long path keeps only its start.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub states: Vec<StateId>,
    pub length: u64,
}

impl Path {
    const KEPT: usize = 1_000_000;

    fn push(&mut self, state: StateId) {
        self.length += 1;
        if self.states.len() < Self::KEPT {
            self.states.push(state);
        }
    }
}

#[derive(Clone)]
pub struct Session<'m> {
    runner: Runner<'m>,
    tick_length: Nanos,
    ticks: u64,
    time: Nanos,
    path: Path,
    /// By hook, since the start.
    calls: Vec<u64>,
}

impl<'m> Session<'m> {
    pub fn start(machine: &'m Machine, observer: &mut impl Observer) -> Self {
        Self::start_program(Rc::new(Program::new(machine)), observer)
    }

    pub fn start_program(program: Rc<Program<'m>>, observer: &mut impl Observer) -> Self {
        let machine = program.machine;
        let mut session = Self {
            runner: Runner::start_program(program, &mut ()),
            tick_length: machine.tick_length(),
            ticks: 0,
            time: 0,
            path: Path::default(),
            calls: vec![0; machine.hooks.len()],
        };
        session.record(Cause::Start, 1, observer);
        session
    }

    pub fn runner(&self) -> &Runner<'m> {
        &self.runner
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn tick_length(&self) -> Nanos {
        self.tick_length
    }

    /// Ticks since the start.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn calls(&self, hook: HookId) -> u64 {
        self.calls[hook.index()]
    }

    /// Runs a script up to its first failure, which comes with the place of its line.
    pub fn play(
        &mut self,
        script: &Script,
        observer: &mut impl Observer,
    ) -> Result<(), (Failure, Span)> {
        for (command, span) in &script.lines {
            self.run(command, observer).map_err(|failure| (failure, *span))?;
        }
        Ok(())
    }

    pub fn run(&mut self, command: &Command, observer: &mut impl Observer) -> Result<(), Failure> {
        let tick = self.tick_length;
        match command {
            Command::Set(values) => {
                values.iter().for_each(|&(id, value)| self.give(id, value, observer));
            }
            Command::Send(event, fields) => self.send(*event, fields, observer),
            Command::Press(buttons) => self.hold(buttons, true),
            Command::Release(buttons) => self.hold(buttons, false),
            Command::Tap(buttons) => {
                for is_held in [true, false] {
                    self.hold(buttons, is_held);
                    self.tick(tick, observer);
                }
            }
            Command::Tick { count, dt } => self.tick_many(*count, dt.unwrap_or(tick), observer)?,
            Command::Wait(duration) => self.tick_many(duration.div_ceil(tick), tick, observer)?,
            Command::Travel(state, data) => self.travel(*state, data, observer),
            Command::Repeat(times, commands) => {
                for _ in 0..*times {
                    commands.iter().try_for_each(|command| self.run(command, observer))?;
                }
            }
            Command::Expect(expectation) => {
                expect::check(expectation, self).map_err(Failure::Unmet)?
            }
        }
        Ok(())
    }

    pub fn set(&mut self, id: VariableId, value: Value) {
        self.runner.set(id, value);
    }

    /// As `set`, and tells the observer of a value that is out of range.
    #[inline]
    pub fn give(&mut self, id: VariableId, value: Value, observer: &mut impl Observer) {
        if self.runner.value(id) == value {
            return;
        }
        self.set(id, value);
        if self.runner.value(id) != value {
            observer.clamped(id, value, &self.runner);
        }
    }

    pub fn send(&mut self, event: EventId, fields: &Fields, observer: &mut impl Observer) {
        self.runner.send(event, fields, &mut Watch::new(Cause::Event(event), observer));
        self.record(Cause::Event(event), 1, observer);
    }

    pub fn tick(&mut self, dt: Nanos, observer: &mut impl Observer) {
        self.runner.tick(dt, &mut Watch::new(Cause::Tick { dt }, observer));
        self.record(Cause::Tick { dt }, 1, observer);
    }

    /// Ticks that would repeat the one before them are skipped by arithmetic.
    fn tick_many(
        &mut self,
        count: u64,
        dt: Nanos,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        let (mut left, mut busy) = (count, 0);
        while left > 0 && !observer.is_interrupted() {
            if busy == limits::BUSY_TICKS {
                return Err(Failure::TooBusy);
            }
            busy += 1;
            self.tick(dt, observer);
            let repeats = self.runner.repeats(dt).min(left - 1);
            if repeats > 0 {
                self.runner.repeat(repeats, dt);
                self.record(Cause::Tick { dt }, repeats, observer);
            }
            left -= 1 + repeats;
        }
        Ok(())
    }

    fn travel(&mut self, state: StateId, data: &Passed, observer: &mut impl Observer) {
        observer.before(Cause::Travel, &self.runner);
        self.runner.travel(state, data, &mut ());
        self.record(Cause::Travel, 1, observer);
    }

    fn hold(&mut self, buttons: &[VariableId], is_held: bool) {
        for &button in buttons {
            self.runner.set(button, Value::Bool(is_held));
        }
    }

    fn record(&mut self, cause: Cause, count: u64, observer: &mut impl Observer) {
        if let Cause::Tick { dt } = cause {
            self.ticks += count;
            self.time = self.time.saturating_add(dt.saturating_mul(count));
        }
        for effect in self.runner.effects() {
            if let Some(hook) = effect.hook() {
                let calls = &mut self.calls[hook.index()];
                *calls = calls.saturating_add(count);
            } else if let Some(state) = effect.arrival(self.runner.machine()) {
                self.path.push(state);
            }
        }
        let (tick, time) = (self.ticks, self.time);
        observer.after(&Step { cause, count, tick, time, runner: &self.runner });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::machine_from;
    use crate::sim::parse::parse;
    use crate::testing::{Sketch, seeds};

    #[test]
    fn skipping_quiet_ticks_changes_nothing() {
        for seed in seeds(300) {
            let mut rng = fastrand::Rng::with_seed(seed);
            let sketch = Sketch::random(&mut rng);
            let machine = machine_from(&sketch.yaml());
            let mut skipping = Session::start(&machine, &mut ());
            let mut stepping = skipping.clone();
            for (command, _) in parse(&sketch.script(&mut rng, 20), &machine).unwrap().lines {
                let (count, dt) = (rng.u64(..40), rng.choice([0, 10_000_000, 16_666_667]).unwrap());
                skipping.run(&command, &mut ()).unwrap();
                skipping.run(&Command::Tick { count, dt: Some(dt) }, &mut ()).unwrap();
                stepping.run(&command, &mut ()).unwrap();
                (0..count).for_each(|_| stepping.tick(dt, &mut ()));
                let [skipped, stepped] = [&skipping, &stepping].map(|it| {
                    let runner = &it.runner;
                    (
                        runner.snapshot(),
                        runner.effects(),
                        &it.calls,
                        &it.path.states,
                        it.ticks,
                        it.time,
                    )
                });
                assert_eq!(skipped, stepped, "seed {seed}");
            }
        }
    }
}
