//! One run of a machine: feeds it commands and keeps what expectations ask about.

use std::rc::Rc;

use super::expect::{self, Mismatch};
use super::observer::{Cause, Observer, Step, Watch};
use super::path::Path;
use crate::engine::{Dice, Fields, Runner};
use crate::model::machine::Passed;
use crate::model::{
    Condition, EventId, HookId, Machine, Nanos, Span, StateId, Value, VariableId, limits,
};
use crate::program::Program;
use crate::script::{Command, Expectation, Line, Script};

/// Why a command did not succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Unmet(Mismatch),
    /// It asked for more than `limits::BUSY_TICKS` steps that cannot be skipped, and that many ran. Or it
    /// queued more than `limits::QUEUED_ROLLS`.
    TooBusy,
}

#[derive(Clone)]
pub struct Session<'m> {
    runner: Runner<'m>,
    has_begun: bool,
    tick_length: Nanos,
    ticks: u64,
    time: Nanos,
    path: Path,
    /// By hook, since the start.
    calls: Vec<u64>,
    /// Steps that the running command has made one by one, and its rounds that made none.
    busy: u64,
}

impl<'m> Session<'m> {
    /// It starts with the first command that does not set it up, or with `begin`.
    pub fn new(machine: &'m Machine) -> Self {
        Self::of(Rc::new(Program::new(machine)))
    }

    pub fn of(program: Rc<Program<'m>>) -> Self {
        let mut runner = Runner::unstarted(program);
        *runner.dice_mut() = Dice::seeded(0);
        Self { has_begun: false, ..Self::resume(runner) }
    }

    /// Its path and its counts begin where `runner` is.
    pub fn resume(runner: Runner<'m>) -> Self {
        let machine = runner.machine();
        Self {
            runner,
            has_begun: true,
            tick_length: machine.tick_length(),
            ticks: 0,
            time: 0,
            path: Path::default(),
            calls: vec![0; machine.hooks.len()],
            busy: 0,
        }
    }

    /// With the seed 0 and the default tuning.
    #[cfg(test)]
    pub fn start(machine: &'m Machine, observer: &mut impl Observer) -> Self {
        let mut session = Self::new(machine);
        session.begin(observer);
        session
    }

    /// Enters the initial state, unless it has.
    #[inline]
    pub fn begin(&mut self, observer: &mut impl Observer) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.runner.begin(&mut Watch::new(None, observer));
            self.record(Cause::Start, 1, observer);
            self.busy = 0;
        }
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn reseed(&mut self, seed: u32) {
        self.runner.dice_mut().reseed(seed);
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

    pub fn check(&self, expectation: &Expectation) -> Result<(), Mismatch> {
        expect::check(expectation, &self.runner, &self.path, &self.calls)
    }

    /// Runs a script up to its first failure, which comes with the place of its line.
    pub fn play(
        &mut self,
        script: &Script,
        observer: &mut impl Observer,
    ) -> Result<(), (Failure, Span)> {
        for line in &script.lines {
            self.busy = 0;
            self.run_line(line, observer)?;
        }
        self.begin(observer);
        Ok(())
    }

    pub fn run(&mut self, command: &Command, observer: &mut impl Observer) -> Result<(), Failure> {
        if !command.sets_up() {
            self.begin(observer);
        }
        self.busy = 0;
        self.perform(command, Span::default(), observer).map_err(|(failure, _)| failure)
    }

    fn run_line(
        &mut self,
        line: &Line,
        observer: &mut impl Observer,
    ) -> Result<(), (Failure, Span)> {
        if !line.0.sets_up() {
            self.begin(observer);
        }
        observer.reached(line.1);
        self.perform(&line.0, line.1, observer)
    }

    fn perform(
        &mut self,
        command: &Command,
        span: Span,
        observer: &mut impl Observer,
    ) -> Result<(), (Failure, Span)> {
        let (tick, placed) = (self.tick_length, |failure| (failure, span));
        match command {
            Command::Seed(seed) => self.reseed(*seed),
            Command::Roll(rolls) => {
                if self.runner.dice_mut().queue(rolls) > limits::QUEUED_ROLLS {
                    return Err(placed(Failure::TooBusy));
                }
            }
            Command::Preset(place) => {
                let values = &self.runner.machine().presets[*place].values;
                values.iter().for_each(|&(id, value)| self.runner.set(id, value));
            }
            Command::Load(load) => self.runner.dice_mut().load(load),
            Command::Restart => self.runner.restart(),
            Command::Set(values) | Command::Tune(values) => {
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
            Command::Tick { count, dt } => {
                self.tick_many(*count, dt.unwrap_or(tick), None, observer).map_err(placed)?;
            }
            Command::Wait(_) => {
                self.tick_many(command.ticks(tick), tick, None, observer).map_err(placed)?;
            }
            Command::TickUntil { condition, within } => {
                self.tick_many(command.ticks(tick), tick, Some(condition), observer)
                    .map_err(placed)?;
                if !self.runner.holds(condition) && !observer.is_interrupted() {
                    let mismatch = expect::never_came(condition, *within, &self.runner);
                    return Err(placed(Failure::Unmet(mismatch)));
                }
                observer.expected(condition, &self.runner);
            }
            Command::Travel(state, data) => self.travel(*state, data, observer),
            Command::Repeat(times, body) => {
                for _ in 0..*times {
                    if observer.is_interrupted() {
                        break;
                    }
                    let busy_before = self.busy;
                    self.check_busy().map_err(placed)?;
                    body.iter().try_for_each(|line| self.run_line(line, observer))?;
                    self.busy = self.busy.max(busy_before + 1);
                }
            }
            Command::Expect(_) if observer.is_interrupted() => {}
            Command::Expect(expectation) => {
                self.check(expectation).map_err(Failure::Unmet).map_err(placed)?;
                if let Expectation::That(condition) = expectation {
                    observer.expected(condition, &self.runner);
                }
            }
        }
        Ok(())
    }

    fn check_busy(&self) -> Result<(), Failure> {
        if self.busy < limits::BUSY_TICKS { Ok(()) } else { Err(Failure::TooBusy) }
    }

    /// Sets a parameter or a knob, and tells the observer of a value that is out of range.
    #[inline(always)]
    pub fn give(&mut self, id: VariableId, value: Value, observer: &mut impl Observer) {
        if !self.runner.machine()[id].kind.has_in_range(value) {
            observer.clamped(id, value, &self.runner);
        }
        self.runner.set(id, value);
    }

    pub fn send(&mut self, event: EventId, fields: &Fields, observer: &mut impl Observer) {
        for &(id, value) in fields {
            if !self.runner.machine()[id].kind.has_in_range(value) {
                observer.clamped(id, value, &self.runner);
            }
        }
        let cause = Cause::Event(event);
        self.runner.send(event, fields, &mut Watch::new(Some(cause), observer));
        self.record(cause, 1, observer);
    }

    pub fn tick(&mut self, dt: Nanos, observer: &mut impl Observer) {
        self.tick_for(1, dt, observer);
    }

    /// Makes the last of `count` ticks that all do the same.
    #[inline]
    fn tick_for(&mut self, count: u64, dt: Nanos, observer: &mut impl Observer) {
        self.runner.tick(dt, &mut Watch::new(Some(Cause::Tick { dt }), observer));
        self.record(Cause::Tick { dt }, count, observer);
    }

    /// It ends early once `goal` holds. Of ticks that would repeat the one before them, and so
    /// cannot make it hold, all but the last are skipped by arithmetic.
    fn tick_many(
        &mut self,
        count: u64,
        dt: Nanos,
        goal: Option<&Condition>,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        let mut left = count;
        while left > 0 && !observer.is_interrupted() {
            if goal.is_some_and(|goal| self.runner.holds(goal)) {
                break;
            }
            let has_ticked = left < count;
            let repeats = if has_ticked { self.runner.repeats(dt).min(left) } else { 0 };
            if repeats > 0 {
                self.runner.repeat(repeats - 1, dt);
                self.tick_for(repeats, dt, observer);
                self.busy -= 1;
            } else {
                self.check_busy()?;
                self.tick(dt, observer);
            }
            left -= repeats.max(1);
        }
        Ok(())
    }

    fn travel(&mut self, state: StateId, data: &Passed, observer: &mut impl Observer) {
        observer.travelling(state);
        observer.before(Cause::Travel, &self.runner);
        self.runner.travel(state, data, &mut Watch::new(None, observer));
        self.record(Cause::Travel, 1, observer);
    }

    fn hold(&mut self, buttons: &[VariableId], is_held: bool) {
        for &button in buttons {
            self.runner.set(button, Value::Bool(is_held));
        }
    }

    #[inline]
    fn record(&mut self, cause: Cause, count: u64, observer: &mut impl Observer) {
        self.busy += 1;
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
    use crate::script::parse::parse;
    use crate::testing::{Sketch, seeds};

    /// Counts the ticks that are made one by one.
    #[derive(Default)]
    struct Made(u64);

    impl Observer for Made {
        fn before(&mut self, _: Cause, _: &Runner) {
            self.0 += 1;
        }
    }

    #[test]
    fn a_wait_over_timers_and_counts_skips_to_each_deadline_and_changes_nothing() {
        for fixture in
            ["time/caster", "time/fighter", "time/platformer", "time/dragon", "nested/climber"]
        {
            let read = |ending| {
                let root = env!("CARGO_MANIFEST_DIR");
                std::fs::read_to_string(format!("{root}/fixtures/{fixture}.{ending}")).unwrap()
            };
            let machine = machine_from(&read("fsm.yaml"));
            let mut session = Session::start(&machine, &mut ());
            for (command, _) in parse(&read("sim"), &machine).unwrap().lines {
                session.run(&command, &mut ()).unwrap();
                let (mut skipping, mut stepping) = (session.clone(), session.clone());
                skipping.run(&Command::Tick { count: 400, dt: None }, &mut ()).unwrap();
                (0..400).for_each(|_| stepping.tick(machine.tick_length(), &mut ()));
                assert_eq!(skipping.runner.snapshot(), stepping.runner.snapshot(), "{fixture}");
                assert_eq!(skipping.calls, stepping.calls, "{fixture}");
            }
        }
        let machine = machine_from(
            "{initial: a, timers: {t: 1000s}, states: {a: {enter: start t}},
              transitions: {from: a, when: expired(t), for: 1000s, do: ring}}",
        );
        let (mut session, mut made) = (Session::start(&machine, &mut ()), Made::default());
        session.run(&Command::Tick { count: 600_000, dt: None }, &mut made).unwrap();
        assert_eq!(session.calls, [9]);
        assert!(made.0 < 50, "{}", made.0);
    }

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
