//! Turns a plan into a script, by running it on the engine.

use super::logic::{Set, Space, role};
use super::picker::Picker;
use super::runs::{Act, Planned};
use crate::engine::Runner;
use crate::model::resolve::scope::Scope;
use crate::model::time::{MILLISECOND, SECOND};
use crate::model::{Machine, TransitionId, limits};
use crate::sim::{self, Command, Expectation, Session};

/// A run in the making. Each method gives none if the engine does not do as the plan says.
pub struct Witness<'a> {
    picker: &'a Picker<'a>,
    session: Session<'a>,
    commands: Vec<Command>,
}

impl<'a> Witness<'a> {
    pub fn new(picker: &'a Picker<'a>) -> Self {
        picker.space.charge(picker.machine.variables.len() as u64);
        Self { picker, session: Session::start(picker.machine, &mut ()), commands: Vec::new() }
    }

    pub fn runner(&self) -> &Runner<'a> {
        self.session.runner()
    }

    /// The transition that the last step took.
    pub fn taken(&self) -> Option<TransitionId> {
        self.runner().taken().next().map(|(transition, _)| transition)
    }

    pub fn follow(&mut self, plan: &[Planned]) -> Option<()> {
        self.follow_towards(plan, Set::ALL)
    }

    /// `goal` is what will be asked for after the plan.
    pub fn follow_towards(&mut self, plan: &[Planned], goal: Set) -> Option<()> {
        let space = self.picker.space;
        for (step, hint) in plan.iter().zip(hints(space, plan, goal)) {
            self.prepare(space.and(step.set, hint)).or_else(|| self.prepare(step.set))?;
            self.act(step.act)?;
        }
        Some(())
    }

    /// Sets inputs and cues so that the machine is within `set`. If it cannot, it sets nothing.
    pub fn prepare(&mut self, set: Set) -> Option<()> {
        let commands = self.picker.commands(set, self.runner())?;
        commands.into_iter().try_for_each(|command| self.run(command))
    }

    pub fn act(&mut self, act: Act) -> Option<()> {
        const MOST_LINES: u64 = 1_000;
        if matches!(act, Act::Ticks(ticks) if ticks / limits::TICKS > MOST_LINES) {
            return None;
        }
        commands_for(self.runner().machine(), act)
            .into_iter()
            .try_for_each(|command| self.run(command))
    }

    /// Makes one step within `set`, which has to take `transition`.
    pub fn take(&mut self, transition: TransitionId, set: Set) -> Option<()> {
        self.prepare(set)?;
        self.act(Act::of(self.runner().machine()[transition].event))?;
        (self.taken() == Some(transition)).then_some(())
    }

    pub fn expect(&mut self, expectation: Expectation) -> Option<()> {
        self.run(Command::Expect(expectation))
    }

    pub fn expect_state(&mut self) -> Option<()> {
        self.expect(Expectation::State(self.runner().state()))
    }

    /// The path shows more than the state does, but only a short one is worth reading.
    pub fn expect_path(&mut self) -> Option<()> {
        const READABLE: u64 = 12;
        match self.session.path() {
            path if path.length <= READABLE => self.expect(Expectation::Path(path.states.clone())),
            _ => self.expect_state(),
        }
    }

    fn run(&mut self, command: Command) -> Option<()> {
        self.session.run(&command, &mut ()).ok()?;
        self.commands.push(command);
        Some(())
    }

    pub fn into_commands(self) -> Vec<Command> {
        tidy(self.commands, self.session.runner().machine())
    }
}

/// For each step that waits, the inputs that suit the step after it. Setting those early keeps
/// the wait to one line.
pub fn hints(space: &Space, plan: &[Planned], goal: Set) -> Vec<Set> {
    let mut hints = vec![Set::ALL; plan.len()];
    let mut next = goal;
    for (step, hint) in plan.iter().zip(&mut hints).rev() {
        if matches!(step.act, Act::Ticks(2..)) {
            *hint = space.exists(next, !(role::PLAIN | role::UNKNOWN));
        }
        next = Some(space.and(step.set, *hint)).filter(|it| !it.is_empty()).unwrap_or(step.set);
    }
    hints
}

pub fn commands_for(machine: &Machine, act: Act) -> Vec<Command> {
    match act {
        Act::Ticks(ticks) => {
            let line =
                |done: u64| Command::Tick { count: (ticks - done).min(limits::TICKS), dt: None };
            (0..ticks).step_by(limits::TICKS as usize).map(line).collect()
        }
        Act::Send(event) => vec![Command::Send(event, Vec::new())],
        Act::Travel(state) => vec![Command::travel_with_zeros(machine, state)],
    }
}

/// The text of `commands`, if it reads back and passes on the machine.
pub fn replayed(commands: &[Command], scope: Scope) -> Option<String> {
    let machine = scope.machine;
    let text = sim::script::spell(commands, machine);
    let script = sim::parse::parse_in(&text, scope).ok()?;
    Session::start(machine, &mut ()).play(&script, &mut ()).ok()?;
    Some(text)
}

/// Joins ticks that follow each other, and writes many of them as a round time.
pub fn tidy(commands: Vec<Command>, machine: &Machine) -> Vec<Command> {
    const MANY: u64 = 10;
    let mut joined: Vec<Command> = Vec::with_capacity(commands.len());
    for command in commands {
        match (joined.last_mut(), &command) {
            (Some(Command::Tick { count, .. }), Command::Tick { count: more, .. })
                if *count + more <= limits::TICKS =>
            {
                *count += more;
            }
            _ => joined.push(command),
        }
    }
    let tick = machine.tick_length();
    for command in &mut joined {
        let Command::Tick { count: count @ MANY.., .. } = *command else { continue };
        let longest = count.saturating_mul(tick).min(limits::DURATION_SECONDS * SECOND);
        let mut round = [SECOND, 100 * MILLISECOND, 10 * MILLISECOND]
            .into_iter()
            .map(|unit| longest / unit * unit);
        if let Some(duration) = round.find(|duration| duration.div_ceil(tick) == count) {
            *command = Command::Wait(duration);
        }
    }
    joined
}
