//! The entries of `never` that a script breaks, where lint would report that.

use crate::analysis::Environment;
use crate::engine::Runner;
use crate::lint::is_allowed;
use crate::model::name::code;
use crate::model::{Clause, Condition, Machine, Nanos, Rule, Span, StateId};
use crate::sim::expect::{Mismatch, values_read};
use crate::sim::{Cause, Command, Expectation, Failure, Observer, Session, Step};

/// Watches a run.
#[derive(Clone)]
pub struct Breaches {
    environment: Environment,
    /// By place in `never`.
    entries: Vec<Entry>,
    /// The run has broken an `assume`, or travelled where the game is not known to.
    is_ruled_out: bool,
    /// The time since the last tick that was not at `tick_rate`.
    steady_time: Nanos,
    line: Span,
}

#[derive(Clone, Default)]
struct Entry {
    /// After the last tick.
    is_broken: bool,
    is_expected: bool,
    first: Option<Breach>,
}

#[derive(Clone)]
pub struct Breach {
    tick: u64,
    pub line: Span,
    pub mismatch: Mismatch,
}

impl Breaches {
    pub fn new(machine: &Machine) -> Self {
        Self {
            environment: Environment::of(machine),
            entries: vec![Entry::default(); machine.never.len()],
            is_ruled_out: false,
            steady_time: 0,
            line: Span::default(),
        }
    }

    /// The first that the script has not expected.
    pub fn first(&self) -> Option<&Breach> {
        self.unexpected()
            .filter_map(|place| self.entries[place].first.as_ref())
            .min_by_key(|it| it.tick)
    }

    fn unexpected(&self) -> impl Iterator<Item = usize> {
        let places = 0..self.entries.len();
        places.filter(|&place| {
            self.entries[place].first.is_some() && !self.entries[place].is_expected
        })
    }

    /// `inputs`, with an `expect that` for each entry that they break.
    pub fn expected_in(
        mut self,
        inputs: Vec<Command>,
        machine: &Machine,
    ) -> Result<Vec<Command>, Failure> {
        if machine.never.is_empty() {
            return Ok(inputs);
        }
        let mut session = Session::new(machine);
        let mut pending: Vec<Command> = inputs.into_iter().rev().collect();
        let mut commands = Vec::new();
        while let Some(command) = pending.pop() {
            let before = (session.clone(), self.clone());
            session.run(&command, &mut self)?;
            let places: Vec<usize> = self.unexpected().collect();
            let is_in_force = |&place: &usize| {
                self.entries[place].is_broken
                    && session.runner().holds(&machine.never[place].condition)
            };
            let is_one_tick = matches!(command, Command::Tick { count: 1, .. });
            if !is_one_tick && !places.iter().all(is_in_force) {
                // It came and went within the command.
                (session, self) = before;
                pending.extend(in_parts(command, machine).into_iter().rev());
                continue;
            }
            commands.push(command);
            for place in places {
                self.entries[place].is_expected = true;
                let condition = machine.never[place].condition.clone();
                commands.push(Command::Expect(Expectation::That(condition)));
            }
        }
        Ok(commands)
    }
}

impl Observer for Breaches {
    fn reached(&mut self, line: Span) {
        self.line = line;
    }

    fn before(&mut self, _: Cause, runner: &Runner) {
        self.is_ruled_out |= runner.machine().assume.iter().any(|it| !runner.holds(&it.condition));
    }

    fn travelling(&mut self, state: StateId) {
        self.is_ruled_out |=
            !self.environment.jumps_anywhere && !self.environment.is_external(state);
    }

    fn after(&mut self, step: &Step) {
        let Step { cause: Cause::Tick { dt }, runner, .. } = *step else { return };
        let machine = runner.machine();
        self.steady_time = match dt == machine.tick_length() {
            true => self.steady_time.saturating_add(dt.saturating_mul(step.count)),
            false => 0,
        };
        for (place, (entry, clause)) in self.entries.iter_mut().zip(&machine.never).enumerate() {
            entry.is_broken = runner.violates(place);
            let held_for = clause.held_for.map(|time| time.value);
            let is_checked = !clause.is_in_ticks || held_for <= Some(self.steady_time);
            if entry.is_broken
                && entry.first.is_none()
                && is_checked
                && !self.is_ruled_out
                && !allows(runner)
            {
                let mismatch = mismatch(clause, step);
                entry.first = Some(Breach { tick: step.tick, line: self.line, mismatch });
            }
        }
    }

    fn expected(&mut self, condition: &Condition, runner: &Runner) {
        for (entry, clause) in self.entries.iter_mut().zip(&runner.machine().never) {
            entry.is_expected |=
                entry.is_broken && includes(condition, &clause.condition, runner.machine());
        }
    }
}

fn allows(runner: &Runner) -> bool {
    let states: Vec<_> = runner.active_states().collect();
    let taken: Vec<_> = runner.taken().map(|(id, _)| id).collect();
    is_allowed(runner.machine(), Rule::InvariantViolated, &states, &taken)
}

fn mismatch(clause: &Clause, step: &Step) -> Mismatch {
    let machine = step.runner.machine();
    let length = clause.held_for.map(|time| format!(" for {}", time.as_duration(machine)));
    let values = values_read(&clause.condition, step.runner);
    Mismatch {
        expected: format!("{} never to hold{}", code(&clause.text), length.unwrap_or_default()),
        found: format!("it does after tick {}: {values}", step.tick),
    }
}

/// Whether `whole` asks for all that `part` does, in any order.
fn includes(whole: &Condition, part: &Condition, machine: &Machine) -> bool {
    match (whole, part) {
        (_, Condition::All(parts)) => parts.iter().all(|part| includes(whole, part, machine)),
        (Condition::All(terms), _) => terms.iter().any(|term| includes(term, part, machine)),
        _ => whole.spell(machine) == part.spell(machine),
    }
}

/// Shorter commands that do the same as one of several ticks.
fn in_parts(command: Command, machine: &Machine) -> Vec<Command> {
    let halves = |count: u64| [count / 2, count - count / 2];
    match command {
        Command::Tap(buttons) => {
            let (press, release) = (Command::Press(buttons.clone()), Command::Release(buttons));
            vec![press, Command::TICK, release, Command::TICK]
        }
        Command::Repeat(1, body) => body.into_iter().map(|(command, _)| command).collect(),
        Command::Repeat(times, body) => {
            halves(times).map(|it| Command::Repeat(it, body.clone())).into()
        }
        Command::Tick { count, dt } => {
            halves(count).map(|count| Command::Tick { count, dt }).into()
        }
        wait => vec![Command::Tick { count: wait.ticks(machine.tick_length()), dt: None }],
    }
}
