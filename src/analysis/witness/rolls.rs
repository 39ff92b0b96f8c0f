//! Turns the loaded dice of an analysis into the `roll` lines of a script.

use super::Meter;
use crate::analysis::system::System;
use crate::analysis::{Decided, Undecided};
use crate::engine::Runner;
use crate::sim::{Command, Observer, Session, Step};

const ROLLS_A_LINE: usize = 12;

/// `commands` are those of a run from its start. Each line comes just before the command that rolls it.
pub fn with_rolls(system: &System, commands: Vec<Command>) -> Decided<Vec<Command>> {
    if !system.machine.has_luck() {
        return Ok(commands);
    }
    let start = Runner::start_program(system.program.clone(), &mut ());
    let mut replay = Replay { system, session: Session::resume(start), meter: Meter::new(system) };
    let first = commands.iter().rposition(|it| *it == Command::Restart).map_or(0, |it| it + 1);
    replay.lines(&commands[..first])?;
    let at_the_start: Vec<u32> = numbers(replay.session.runner()).collect();
    let first_line = (!at_the_start.is_empty()).then_some(Command::Roll(at_the_start));
    Ok(first_line.into_iter().chain(replay.lines(&commands[first..])?).collect())
}

fn numbers(runner: &Runner) -> impl Iterator<Item = u32> {
    runner.rolls().iter().map(|&(_, number)| number)
}

struct Replay<'s, 'm> {
    system: &'s System<'m>,
    session: Session<'m>,
    meter: Meter<'s>,
}

impl Replay<'_, '_> {
    fn lines<'c>(
        &mut self,
        commands: impl IntoIterator<Item = &'c Command>,
    ) -> Decided<Vec<Command>> {
        let mut lines = Vec::new();
        for command in commands {
            match command {
                Command::Expect(_) => lines.push(command.clone()),
                Command::Repeat(times, body) => match body[..] {
                    [(Command::TICK, _)] => {
                        lines.extend(self.rolled(Command::Tick { count: *times, dt: None })?)
                    }
                    _ => lines.extend(self.rounds(*times, body.iter().map(|(it, _)| it))?),
                },
                _ => lines.extend(self.rolled(command.clone())?),
            }
        }
        Ok(lines)
    }

    /// Rounds that roll alike stay one `repeat`.
    fn rounds<'c>(
        &mut self,
        times: u64,
        body: impl Iterator<Item = &'c Command> + Clone,
    ) -> Decided<Vec<Command>> {
        let mut rounds: Vec<(u64, Vec<Command>)> = Vec::new();
        for _ in 0..times {
            self.system.budget.charge(1)?;
            let round = self.lines(body.clone().collect::<Vec<_>>())?;
            match rounds.last_mut() {
                Some((count, last)) if *last == round => *count += 1,
                _ => rounds.push((1, round)),
            }
        }
        Ok(rounds.into_iter().map(|(count, round)| Command::repeat(count, round)).collect())
    }

    fn rolled(&mut self, command: Command) -> Decided<Vec<Command>> {
        let played = match command {
            Command::Tick { count, .. } => {
                Command::Tick { count, dt: Some(self.system.machine.dt()) }
            }
            _ => command.clone(),
        };
        let mut rolls = Rolls(Vec::new());
        let outcome = self.session.run(&played, &mut (&mut self.meter, &mut rolls));
        if outcome.is_err() || self.meter.is_interrupted() {
            return Err(Undecided::TooLong);
        }
        let lines = rolls.0.chunks(ROLLS_A_LINE).map(|it| Command::Roll(it.to_vec()));
        Ok(lines.chain((!matches!(command, Command::Load(_))).then_some(command)).collect())
    }
}

struct Rolls(Vec<u32>);

impl Observer for Rolls {
    fn after(&mut self, step: &Step) {
        self.0.extend(numbers(step.runner));
    }
}
