//! Random scripts that expect, after every step, all that the engine did.

use fastrand::Rng;

use super::frames::{self, Frames};
use crate::engine::{Effect, Runner};
use crate::model::machine::ANIM_DONE;
use crate::model::odds::CERTAIN;
use crate::model::time::SECOND;
use crate::model::{
    Condition, DataType, Datum, HookId, Kind, Machine, StateId, Value, VariableId, limits,
};
use crate::sim::{Command, Expectation, Session};
use crate::testing::Naming;

pub fn random<'m>(
    machine: &'m Machine,
    rng: &mut Rng,
    steps: usize,
) -> (Vec<Command>, Session<'m>) {
    let mut session = Session::new(machine);
    let seed = machine.has_luck().then(|| Command::Seed(rng.u32(..)));
    let mut commands: Vec<Command> = seed.into_iter().chain(tuning(machine, rng)).collect();
    commands.iter().for_each(|command| session.run(command, &mut ()).unwrap());
    session.begin(&mut ());
    commands.extend(step_outcome(session.runner()));
    for _ in 0..steps {
        let Some(command) = input(session.runner(), rng) else { continue };
        session.run(&command, &mut ()).unwrap();
        let did_anything = !matches!(command, Command::Set(_))
            && !command.sets_up()
            && session.runner().effects().iter().any(|it| !matches!(it, Effect::Dropped(_)));
        commands.push(command);
        if did_anything {
            commands.extend(step_outcome(session.runner()));
        }
    }
    commands.extend(play_frames(&mut session, rng, steps / 4));
    let hooks = (0..machine.hooks.len()).map(HookId::new);
    commands.extend(hooks.map(|id| Command::Expect(Expectation::Calls(id, session.calls(id)))));
    commands.push(Command::Expect(Expectation::Path(session.path().states.clone())));
    commands.extend(situation(session.runner()));
    (commands, session)
}

/// Calls of `advance`, with other input between them.
fn play_frames(session: &mut Session, rng: &mut Rng, count: usize) -> Vec<Command> {
    let machine = session.runner().machine();
    let frame = |dt| Command::Tick { count: 1, dt: Some(dt) };
    let buttons: Vec<_> =
        machine.variable_ids().filter(|&id| machine[id].kind == Kind::Button).collect();
    let (mut frames, mut commands) = (Frames::default(), Vec::new());
    // The tick forgets earlier presses, and the frame tells a game to stop reloading.
    let mut inputs = vec![Command::TICK, frame(frames::lengths(machine)[0])];
    for _ in 0..count {
        inputs.extend(input(session.runner(), rng).filter(|it| {
            matches!(it, Command::Set(_) | Command::Send(..) | Command::Tick { count: 1, dt: None })
        }));
        if let Some(&button) = rng.choice(&buttons) {
            let changes = [rng.usize(..4) > 0, rng.usize(..4) == 0];
            inputs.extend(changes.map(|it| Command::Set(vec![(button, Value::Bool(it))])));
        }
        inputs.extend(rng.choice(frames::lengths(machine)).map(frame));
        inputs.iter().for_each(|input| frames.run(input, session));
        commands.append(&mut inputs);
        commands.extend(situation(session.runner()));
    }
    commands
}

fn input(runner: &Runner, rng: &mut Rng) -> Option<Command> {
    let machine = runner.machine();
    let given = |id: VariableId, rng: &mut Rng| Some((id, value(&machine[id].kind, rng)?));
    Some(match rng.usize(..36) {
        0..=11 => {
            let ids: Vec<_> =
                machine.variable_ids().filter(|&id| machine[id].is_parameter()).collect();
            Command::Set(vec![given(rng.choice(ids)?, rng)?])
        }
        12..=19 => {
            let event = rng.choice(machine.event_ids().collect::<Vec<_>>())?;
            let fields = machine[event].fields.iter();
            let fields = fields
                .filter_map(|field| if rng.bool() { given(field.variable, rng) } else { None });
            Command::Send(event, fields.collect())
        }
        20..=22 => travel(machine, rng)?,
        23 | 24 => Command::Tick { count: rng.u64(..12), dt: None },
        25 | 26 => Command::Tick { count: 1, dt: rng.choice([0, 99_999_999, 1, 5_000_000_001]) },
        27 => tick_until_a_move(runner)?,
        28 => Command::repeat(
            2,
            vec![input(runner, rng).filter(|it| !matches!(it, Command::TickUntil { .. }))?],
        ),
        // Enough to overflow 64 bits.
        29 if rng.usize(..8) == 0 => Command::Tick {
            count: rng.choice([1, 190])?,
            dt: Some(limits::DURATION_SECONDS * SECOND),
        },
        30 | 31 if machine.has_knobs() => tuning(machine, rng)?,
        32 if machine.has_luck() && rng.bool() => Command::Seed(rng.choice([0, 7, u32::MAX])?),
        _ => Command::TICK,
    })
}

fn tuning(machine: &Machine, rng: &mut Rng) -> Option<Command> {
    let knob = rng.choice(machine.knobs().collect::<Vec<_>>())?;
    Some(match machine.presets.is_empty() || rng.bool() {
        true => Command::Tune(vec![(knob, value(&machine[knob].kind, rng)?)]),
        false => Command::Preset(0),
    })
}

fn travel(machine: &Machine, rng: &mut Rng) -> Option<Command> {
    let state = StateId::new(rng.usize(..machine.states.len()));
    let fields = machine[state].fields.iter().enumerate();
    let passed = fields.filter_map(|(place, field)| {
        let is_passed = field.default.is_none() || rng.bool();
        is_passed.then(|| (place, datum(field.data_type, rng)))
    });
    machine.need_above(state).is_none().then(|| Command::Travel(state, passed.collect()))
}

/// None if the first leaf is not left soon.
fn tick_until_a_move(runner: &Runner) -> Option<Command> {
    const MOST_TICKS: u64 = 5;
    let (mut ahead, tick) = (runner.clone(), runner.machine().tick_length());
    let condition = Condition::In(runner.state()).negated();
    let moves = (0..MOST_TICKS).any(|_| {
        ahead.tick(tick, &mut ());
        ahead.holds(&condition)
    });
    moves.then_some(Command::TickUntil { condition, within: MOST_TICKS * tick })
}

fn value(kind: &Kind, rng: &mut Rng) -> Option<Value> {
    let floats = [-1.0, 0.0, 0.1, 0.1_f32.next_up(), 0.1_f32.next_down(), 1.0, 1.5, 2.1, f32::MAX];
    Some(match kind {
        Kind::Int { .. } => Value::Int(rng.choice([-2, 0, 1, 2, 3, 9, i32::MIN, i32::MAX])?),
        Kind::Float { .. } => Value::Float(rng.choice(floats)?),
        Kind::Enum { values } => Value::Enum(rng.u32(..values.len() as u32)),
        Kind::Trigger | Kind::Cue => Value::Bool(rng.usize(..5) > 0),
        Kind::Bool | Kind::Button => Value::Bool(rng.bool()),
        Kind::Duration { .. } => Value::Duration(rng.choice([1, SECOND / 7, 9 * SECOND])?),
        Kind::Percentage { .. } => Value::Odds(rng.choice([0, CERTAIN / 3, CERTAIN])?),
    })
}

fn datum(data_type: DataType, rng: &mut Rng) -> Datum {
    match data_type {
        DataType::Bool => Datum::Bool(rng.bool()),
        DataType::Int => Datum::Int(rng.i32(-9..9)),
        DataType::Float => Datum::Float(rng.f32() - 0.5),
        DataType::Text => Datum::Text(Naming::Awkward.one(rng)),
    }
}

fn step_outcome(runner: &Runner) -> Vec<Command> {
    let actions = Command::Expect(Expectation::Actions(runner.hooks().collect()));
    [vec![actions], situation(runner)].concat()
}

fn situation(runner: &Runner) -> Vec<Command> {
    let machine = runner.machine();
    let as_now = |term: Condition| if runner.holds(&term) { term } else { term.negated() };
    // To ask for `anim_done` would give every machine a field for it.
    let held = machine.variable_ids().filter(|&id| id != ANIM_DONE && !machine[id].is_field);
    let held = held
        .filter(|&id| !matches!(machine[id].kind, Kind::Duration { .. } | Kind::Percentage { .. }));
    let values = held.map(|id| Condition::equals(id, runner.value(id)));
    let timers =
        machine.timer_ids().flat_map(|id| [Condition::Running(id), Condition::Expired(id)]);
    let frames = runner.snapshot().suspended.iter();

    let mut expected = vec![
        Expectation::That(Condition::All(values.chain(timers.map(as_now)).collect())),
        Expectation::Suspended(frames.filter_map(|frame| frame.leaves(machine).last()).collect()),
    ];
    expected.extend(runner.leaves().map(Expectation::State));
    let mut playing = runner.leaves().filter_map(|leaf| runner.animation_of(leaf));
    expected.push(Expectation::Plays(playing.next_back()));
    for field in runner.active_states().flat_map(|state| &machine[state].fields) {
        expected.extend(
            runner.datum(&field.name).map(|it| Expectation::Data(field.name.clone(), it.clone())),
        );
    }
    expected.into_iter().map(Command::Expect).collect()
}
