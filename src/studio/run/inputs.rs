//! Turns scripts into the plain lines of a tape, and those back into a test.

use std::collections::BTreeSet;

use super::stage::{Clock, Stage, in_words, makes_a_step};
use crate::engine::Fields;
use crate::model::{Condition, Machine, Value, limits};
use crate::script::Line;
use crate::sim::{Command, Expectation, Failure, Session, regression};
use crate::tasks::Error;
use crate::tasks::breaches::Breaches;

/// What a script gives a machine, with no `repeat`, `tap`, `wait` or `expect`.
pub struct Flat<'m> {
    session: Session<'m>,
    pub text: String,
    /// The first expectation that failed: after how many of these ticks, and how.
    pub unmet: Option<(u64, String)>,
    has_only_set_up: bool,
    commands: u64,
}

impl<'m> Flat<'m> {
    /// `session` is where the lines begin, which decides how long a `tick until` takes.
    pub fn of(lines: &[Line], session: Session<'m>) -> Result<Self, Error> {
        let has_only_set_up = !session.has_begun();
        let mut flat =
            Self { session, text: String::new(), unmet: None, has_only_set_up, commands: 0 };
        lines.iter().try_for_each(|(command, _)| flat.add(command))?;
        Ok(flat)
    }

    fn add(&mut self, command: &Command) -> Result<(), Error> {
        self.commands += 1;
        if self.text.len() > limits::FILE_BYTES || self.commands > limits::BUSY_TICKS {
            return Err(too_long());
        }
        match command {
            Command::Repeat(times, body) => {
                (0..*times).flat_map(|_| body).try_for_each(|(command, _)| self.add(command))
            }
            Command::Tap(buttons) => {
                let [press, release] =
                    [Command::Press, Command::Release].map(|it| it(buttons.clone()));
                [press, Command::TICK, release, Command::TICK]
                    .iter()
                    .try_for_each(|it| self.add(it))
            }
            _ => self.add_plain(command),
        }
    }

    fn add_plain(&mut self, command: &Command) -> Result<(), Error> {
        if command.sets_up() && self.has_only_set_up && self.session.has_begun() {
            // With the expectations before it gone, it would apply before the start.
            self.write(&Command::Expect(Expectation::That(Condition::All(Vec::new()))));
        }
        let ticks = self.session.ticks();
        match self.session.run(command, &mut ()) {
            Ok(()) => {}
            Err(Failure::Unmet(mismatch)) => {
                self.unmet.get_or_insert((self.session.ticks(), mismatch.to_string()));
            }
            Err(failure) => return Err(Error::new(in_words(failure))),
        }
        match (command, self.session.ticks() - ticks) {
            (Command::Expect(_), _) | (Command::Wait(_) | Command::TickUntil { .. }, 0) => {}
            (Command::Wait(_) | Command::TickUntil { .. }, count) => {
                self.write(&Command::Tick { count, dt: None });
            }
            _ => self.write(command),
        }
        Ok(())
    }

    fn write(&mut self, command: &Command) {
        self.has_only_set_up &= command.sets_up();
        self.text += &(command.spell(self.session.runner().machine()) + "\n");
    }
}

/// `text` with the one name that `new` has in place of one of `old`, if that is how they differ.
pub fn renamed(text: &str, old: &Stage, new: &Machine) -> Option<String> {
    fn names(machine: &mut Machine) -> Vec<&mut String> {
        let variables = machine.variables.iter_mut().map(|it| &mut it.name);
        let events = machine.events.iter_mut().map(|it| &mut it.name);
        let presets = machine.presets.iter_mut().map(|it| &mut it.name);
        let states = machine.states.iter_mut().map(|it| &mut it.name);
        variables.chain(events).chain(presets).chain(states).collect()
    }
    let (mut machine, mut new) = (old.machine().clone(), new.clone());
    let (olds, news) = (names(&mut machine), names(&mut new));
    let is_as_long = olds.len() == news.len();
    let mut changes = olds.into_iter().zip(news).filter(|(old, new)| old != new);
    let (name, new_name) = changes.next()?;
    if !is_as_long || changes.next().is_some() {
        return None;
    }
    name.clone_from(new_name);
    let respelled = |line: &str| Some(old.command(line.as_bytes()).ok()??.spell(&machine) + "\n");
    text.lines().map(respelled).collect()
}

pub fn too_long() -> Error {
    Error::new(format!("the run has more than {} MiB of input", limits::FILE_BYTES >> 20))
}

/// A script that expects what the machine does with `text`. `moves` are the steps that it checks.
pub fn as_test(text: &str, moves: &[u64], stage: &Stage) -> Result<String, Error> {
    let machine = stage.machine();
    let commands = text.lines().filter_map(|line| stage.command(line.as_bytes()).ok().flatten());
    let ends: BTreeSet<u64> = moves.iter().flat_map(|&it| [it.saturating_sub(1), it]).collect();
    let test = with_waits_expected(paced(commands, &ends), moves, stage)
        .and_then(|inputs| Breaches::new(machine).expected_in(inputs, machine))
        .and_then(|inputs| regression::script(machine, &inputs, &mut ()));
    test.map_err(|failure| Error::new(in_words(failure)))
}

/// Expects the states on the step before each of `moves`, so that the test fails if one comes early.
fn with_waits_expected(
    inputs: Vec<Command>,
    moves: &[u64],
    stage: &Stage,
) -> Result<Vec<Command>, Failure> {
    let (mut session, mut clock, mut commands) =
        (stage.session(None), Clock::default(), Vec::new());
    let is_move = |step| moves.binary_search(&step).is_ok();
    for input in inputs {
        session.run(&input, &mut clock)?;
        let is_wait = makes_a_step(&input) && !is_move(clock.step) && is_move(clock.step + 1);
        commands.push(input);
        let leaves = session.runner().leaves().filter(|_| is_wait);
        commands.extend(leaves.map(Expectation::State).map(Command::Expect));
    }
    Ok(commands)
}

/// Ticks are joined and parted so that a line ends at each step of `ends`. Of the values that a
/// slider went through, the last is kept.
fn paced(commands: impl Iterator<Item = Command>, ends: &BTreeSet<u64>) -> Vec<Command> {
    let (mut paced, mut step) = (Vec::new(), 0);
    for command in commands {
        match (command, paced.last_mut()) {
            (Command::Tick { mut count, dt }, _) => {
                while count > 0 {
                    let next = ends.range(step + 1..).next();
                    let part = next.map_or(count, |next| count.min(next - step));
                    match paced.last_mut() {
                        Some(Command::Tick { count, dt: last })
                            if *last == dt && !ends.contains(&step) =>
                        {
                            *count += part;
                        }
                        _ => paced.push(Command::Tick { count: part, dt }),
                    }
                    (step, count) = (step + part, count - part);
                }
            }
            (Command::Set(new), Some(Command::Set(old))) if is_one_number(&new, old) => *old = new,
            (command, _) => {
                step += command.ticks(1);
                paced.push(command);
            }
        }
    }
    paced
}

fn is_one_number(new: &Fields, old: &Fields) -> bool {
    matches!((new, old), ([(one, Value::Int(_) | Value::Float(_))], [(other, _)]) if one == other)
}
