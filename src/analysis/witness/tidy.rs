//! Makes a script short enough to read, with no change to what it does.

use crate::analysis::system::settings_as_commands;
use crate::model::time::{MILLISECOND, SECOND};
use crate::model::{Machine, Value, VariableId, limits};
use crate::sim::Command;

/// A script of no more commands than this reads best as it is.
const SHORT: usize = 16;
/// The longest run of commands that is looked for again.
const LONGEST_BLOCK: usize = 24;

/// It begins with the tuning of the machine's setting.
pub fn tidy(mut commands: Vec<Command>, machine: &Machine) -> Vec<Command> {
    // Within a `repeat`, this would come after the start.
    let first_rolls =
        matches!(commands.first(), Some(Command::Roll(_))).then(|| commands.remove(0));
    let setup = Command::tuning(&machine.tuning).into_iter().chain(first_rolls);
    let joined = join(commands, machine);
    let folded = if joined.len() > SHORT { fold(joined) } else { joined };
    setup.chain(folded.into_iter().flat_map(|command| as_time(command, machine))).collect()
}

/// Joins neighbours of a kind, and takes the iterations before and after a `repeat` into it.
fn join(commands: Vec<Command>, machine: &Machine) -> Vec<Command> {
    let mut joined = Vec::new();
    let mut settings: Vec<(VariableId, Value)> = Vec::new();
    let mut pending: Vec<Command> = commands.into_iter().rev().collect();
    while let Some(command) = pending.pop() {
        let held = |buttons: Vec<VariableId>, is_held| {
            buttons.into_iter().map(move |id| (id, Value::Bool(is_held)))
        };
        let next = match command {
            Command::Set(values) => Err(values),
            Command::Press(buttons) => Err(held(buttons, true).collect()),
            Command::Release(buttons) => Err(held(buttons, false).collect()),
            Command::Repeat(0, _) => continue,
            Command::Repeat(times, lines) => {
                let body = join(lines.into_iter().map(|(command, _)| command).collect(), machine);
                match body[..] {
                    [Command::Tick { count, .. }] => {
                        Ok(Command::Tick { count: count.saturating_mul(times), dt: None })
                    }
                    _ if times == 1 => {
                        pending.extend(body.into_iter().rev());
                        continue;
                    }
                    _ => Ok(Command::repeat(times, body)),
                }
            }
            step => Ok(step),
        };
        match next {
            Err(values) => {
                settings.retain(|(id, _)| values.iter().all(|(newer, _)| newer != id));
                settings.extend(values);
            }
            Ok(step) => {
                settings.sort_by_key(|&(id, _)| id);
                joined.extend(settings_as_commands(machine, std::mem::take(&mut settings)));
                push(&mut joined, step);
            }
        }
    }
    joined.extend(settings_as_commands(machine, settings));
    joined
}

fn push(joined: &mut Vec<Command>, step: Command) {
    match (joined.last_mut(), step) {
        (Some(Command::Tick { count, .. }), Command::Tick { count: more, .. }) => {
            *count = count.saturating_add(more)
        }
        (Some(Command::Repeat(times, body)), Command::Repeat(more, same)) if *body == same => {
            *times += more
        }
        (_, Command::Repeat(mut times, lines)) => {
            let body: Vec<Command> = lines.into_iter().map(|(command, _)| command).collect();
            while joined.ends_with(&body) {
                joined.truncate(joined.len() - body.len());
                times += 1;
            }
            joined.push(Command::repeat(times, body));
        }
        (_, step) => {
            joined.push(step);
            absorb_last_iteration(joined);
        }
    }
}

fn absorb_last_iteration(joined: &mut Vec<Command>) {
    let Some(place) = joined
        .iter()
        .rev()
        .take(LONGEST_BLOCK + 1)
        .position(|it| matches!(it, Command::Repeat(..)))
    else {
        return;
    };
    let after = joined.len() - place;
    if let ([.., Command::Repeat(times, body)], rest) = joined.split_at_mut(after)
        && body.iter().map(|(command, _)| command).eq(rest.iter())
    {
        *times += 1;
        joined.truncate(after);
    }
}

/// Writes what comes several times in a row as a `repeat`.
fn fold(commands: Vec<Command>) -> Vec<Command> {
    let (mut folded, mut rest) = (Vec::new(), &commands[..]);
    while !rest.is_empty() {
        let iterations = |length: usize| {
            rest.chunks(length).take_while(|&iteration| iteration == &rest[..length]).count()
        };
        let saving = |&length: &usize| (iterations(length) - 1) * length;
        let length = (1..=LONGEST_BLOCK.min(rest.len()))
            .rev()
            .max_by_key(saving)
            .filter(|length| saving(length) > 3);
        let (command, used) = match length {
            Some(length) => (
                Command::repeat(iterations(length) as u64, rest[..length].to_vec()),
                iterations(length) * length,
            ),
            None => (rest[0].clone(), 1),
        };
        folded.push(command);
        rest = &rest[used..];
    }
    folded
}

/// Writes many ticks as a round time, and more than one line may ask for as several lines. Ticks
/// at another rate than a script's own get their length.
fn as_time(command: Command, machine: &Machine) -> Vec<Command> {
    const MANY: u64 = 10;
    const MOST_LINES: u64 = 1_000;
    let dt = (machine.frame_rate != machine.tick_rate).then(|| machine.dt());
    let count = match command {
        Command::Tick { count, .. } if count >= MANY && count / limits::TICKS <= MOST_LINES => {
            count
        }
        Command::Tick { count, .. } => return vec![Command::Tick { count, dt }],
        Command::Repeat(times, lines) => {
            let body = lines.into_iter().flat_map(|(command, _)| as_time(command, machine));
            return vec![Command::repeat(times, body.collect())];
        }
        other => return vec![other],
    };
    let tick = machine.tick_length();
    let line = |done: u64| {
        let count = (count - done).min(limits::TICKS);
        let longest = count.saturating_mul(tick).min(limits::DURATION_SECONDS * SECOND);
        let mut round = [SECOND, 100 * MILLISECOND, 10 * MILLISECOND]
            .into_iter()
            .map(|unit| longest / unit * unit);
        round
            .find(|duration| dt.is_none() && duration.div_ceil(tick) == count)
            .map_or(Command::Tick { count, dt }, Command::Wait)
    };
    (0..count).step_by(limits::TICKS as usize).map(line).collect()
}
