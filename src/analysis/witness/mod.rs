//! Turns a run into a script, and replays that from its text.

mod rolls;
mod tidy;

pub use self::rolls::with_rolls;
pub use self::tidy::tidy;
use super::logic::Set;
use super::reach::{Reach, RunId, Step, perform};
use super::system::{Act, Buttons, Point, Query, System};
use super::traversal::Traversal;
use super::{Budget, Decided, Undecided};
use crate::engine::Runner;
use crate::model::resolve::scope::Scope;
use crate::model::{Condition, StateId, TransitionId};
use crate::script;
use crate::sim::{self, Command, Expectation, Observer, Session};

/// A script in the making. A method fails if the engine does not do as the analysis said.
pub struct Witness<'s, 'm> {
    system: &'s System<'m>,
    runner: Runner<'m>,
    commands: Vec<Command>,
}

impl<'s, 'm> Witness<'s, 'm> {
    pub fn new(reach: &'s Reach<'m>, run: RunId) -> Self {
        let runs = reach.runs();
        Self {
            system: &reach.system,
            runner: runs.runner(run),
            commands: runs.commands(RunId::START, run),
        }
    }

    /// One that has made no step, and whose runner still has what the start did.
    pub fn starting(reach: &'s Reach<'m>) -> Self {
        let runner = Runner::start_program(reach.system.program.clone(), &mut ());
        Self { system: &reach.system, runner, commands: Vec::new() }
    }

    /// The run of `step`, and that step.
    pub fn through(reach: &'s Reach<'m>, step: Step) -> Decided<Self> {
        let mut witness = Self::new(reach, step.run);
        witness.step(step.act, step.set)?;
        Ok(witness)
    }

    pub fn runner(&self) -> &Runner<'m> {
        &self.runner
    }

    pub fn point(&self) -> Point {
        self.system.inventory.point(self.runner.snapshot())
    }

    /// The source from which the last step took `edge`.
    pub fn source_of(&self, edge: TransitionId) -> Decided<StateId> {
        let source = self.runner.taken().find(|&(taken, _)| taken == edge);
        source.map(|(_, source)| source).ok_or(Undecided::TooLong)
    }

    /// Sets the inputs and cues for a step from within `set`, and returns that step.
    pub fn prepare(&mut self, act: Act, set: Set) -> Decided<Command> {
        let commands = self.system.commands(act, set, self.runner.snapshot(), Buttons::Keep)?;
        let mut commands = commands.ok_or(Undecided::TooLong)?;
        let step = commands.pop().ok_or(Undecided::TooLong)?;
        commands.into_iter().try_for_each(|setting| self.run(setting))?;
        Ok(step)
    }

    pub fn step(&mut self, act: Act, set: Set) -> Decided<()> {
        let step = self.prepare(act, set)?;
        self.run(step)
    }

    /// Makes a step that is as `query` asks, from where the run is.
    pub fn step_as(&mut self, query: Query) -> Decided<()> {
        let states: Vec<StateId> = self.runner.active_states().collect();
        self.step(query.act, self.system.before(Query { states: Some(&states), ..query })?)
    }

    /// Goes on to where a backward search began, which has to have seen where the run is.
    pub fn follow(&mut self, traversal: &Traversal) -> Decided<()> {
        loop {
            let states: Vec<StateId> = self.runner.active_states().collect();
            let Some(leg) = traversal.step_from(self.system, &self.point(), &states)? else {
                return Ok(());
            };
            let step = self.prepare(leg.act, leg.set)?;
            self.run(Command::repeat(leg.times, vec![step]))?;
        }
    }

    pub fn run(&mut self, command: Command) -> Decided<()> {
        perform(self.system, &mut self.runner, std::slice::from_ref(&command))?;
        self.commands.push(command);
        Ok(())
    }

    pub fn expect(&mut self, expectation: Expectation) {
        self.commands.push(Command::Expect(expectation));
    }

    pub fn expect_that(&mut self, condition: Condition) {
        self.expect(Expectation::That(condition));
    }

    /// Expects the active leaf that has most to do with `subject`.
    pub fn expect_state_near(&mut self, subject: StateId) {
        let machine = self.system.machine;
        let shared = |&leaf: &StateId| {
            machine.lineage(leaf).filter(|&outer| machine.is_within(subject, outer)).count()
        };
        let leaf = self.runner.leaves().rev().max_by_key(shared).unwrap_or(subject);
        self.expect(Expectation::State(leaf));
    }

    /// The path shows more than the state does, but only a short one is worth reading.
    pub fn expect_path(&mut self, subject: StateId) -> Decided<()> {
        const READABLE: u64 = 12;
        let commands = self.lines()?;
        let session = play(self.system, commands.iter())?;
        match session.path() {
            path if path.length <= READABLE => self.expect(Expectation::Path(path.states.clone())),
            _ => self.expect_state_near(subject),
        }
        Ok(())
    }

    /// As a script has them.
    pub fn lines(&self) -> Decided<Vec<Command>> {
        Ok(tidy(self.steps()?, self.system.machine))
    }

    /// As an analysis makes them, but with `roll` lines.
    pub fn steps(&self) -> Decided<Vec<Command>> {
        with_rolls(self.system, self.commands.clone())
    }

    /// The text of the script, once that has been read back and has passed.
    pub fn into_script(self, scope: Scope) -> Decided<String> {
        let system = self.system;
        let text = script::spell(&self.lines()?, system.machine);
        system.budget.charge(text.len() as u64)?;
        let script = script::parse::parse_in(&text, scope).map_err(|_| Undecided::TooLong)?;
        play(system, script.lines.iter().map(|(command, _)| command))?;
        Ok(text)
    }
}

fn play<'c, 'm>(
    system: &System<'m>,
    commands: impl Iterator<Item = &'c Command>,
) -> Decided<Session<'m>> {
    let (mut meter, mut session) = (Meter::new(system), Session::of(system.program.clone()));
    for command in commands {
        let outcome = session.run(command, &mut meter);
        if outcome.is_err() || meter.is_interrupted() {
            return Err(Undecided::TooLong);
        }
    }
    session.begin(&mut meter);
    Ok(session)
}

/// Pays for a replay, and stops one that would use up the budget.
struct Meter<'a> {
    budget: &'a Budget,
    left: u64,
}

impl<'a> Meter<'a> {
    fn new(system: &'a System) -> Self {
        Self { budget: &system.budget, left: system.budget.left() / 2 }
    }
}

impl Observer for Meter<'_> {
    fn after(&mut self, _: &sim::Step) {
        const WORK_A_STEP: u64 = 4;
        self.left =
            self.budget.charge(WORK_A_STEP).map_or(0, |()| self.left.saturating_sub(WORK_A_STEP));
    }

    fn is_interrupted(&self) -> bool {
        self.left == 0
    }
}
