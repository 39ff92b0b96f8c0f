//! Random scripts that expect, after every step, all that the engine did.

use fastrand::Rng;

use super::definitions;
use crate::engine::Effect;
use crate::model::machine::ANIM_DONE;
use crate::model::{
    Condition, DataType, Datum, EventId, HookId, Kind, Machine, StateId, Value, VariableId,
};
use crate::sim::{Command, Expectation, Session};

pub fn random<'m>(
    machine: &'m Machine,
    rng: &mut Rng,
    steps: usize,
) -> (Vec<Command>, Session<'m>) {
    let mut session = Session::start(machine, &mut ());
    let mut commands: Vec<Command> = step_outcome(&session).map(Command::Expect).collect();
    for _ in 0..steps {
        let Some(command) = input(machine, rng) else { continue };
        session.run(&command, &mut ()).unwrap();
        let did_anything = !matches!(command, Command::Set(_))
            && session.runner().effects().iter().any(|it| !matches!(it, Effect::Dropped(_)));
        commands.push(command);
        if did_anything {
            commands.extend(step_outcome(&session).map(Command::Expect));
        }
    }
    commands.extend(totals(&session).map(Command::Expect));
    (commands, session)
}

fn input(machine: &Machine, rng: &mut Rng) -> Option<Command> {
    Some(match rng.usize(..16) {
        0..=5 => {
            let ids: Vec<_> = machine.variable_ids().filter(|&id| !machine[id].is_var).collect();
            let id = rng.choice(ids)?;
            Command::Set(vec![(id, value(&machine[id].kind, rng)?)])
        }
        6..=9 => Command::Send(EventId::new(rng.choice(0..machine.events.len())?), Vec::new()),
        10 => {
            let state = StateId::new(rng.usize(..machine.states.len()));
            let fields = machine[state].fields.iter().enumerate();
            let passed = fields.filter_map(|(place, field)| {
                let is_passed = field.default.is_none() || rng.bool();
                is_passed.then(|| (place, datum(field.data_type, rng)))
            });
            Command::Travel(state, passed.collect())
        }
        11 => Command::Tick { count: rng.u64(..12), dt: None },
        12 => Command::Tick { count: 1, dt: rng.choice([0, 99_999_999, 1, 5_000_000_001]) },
        _ => Command::TICK,
    })
}

fn value(kind: &Kind, rng: &mut Rng) -> Option<Value> {
    Some(match kind {
        Kind::Int { .. } => Value::Int(rng.choice([-2, 0, 1, 2, 3, 9, i32::MIN, i32::MAX])?),
        Kind::Float { .. } => {
            Value::Float(rng.choice([-1.0, 0.0, 1.0, 1.5, 2.0, 2.1, f32::MAX])?)
        }
        Kind::Enum { values } => Value::Enum(rng.u32(..values.len() as u32)),
        Kind::Trigger | Kind::Cue => Value::Bool(rng.usize(..5) > 0),
        Kind::Bool | Kind::Button => Value::Bool(rng.bool()),
    })
}

fn datum(data_type: DataType, rng: &mut Rng) -> Datum {
    match data_type {
        DataType::Bool => Datum::Bool(rng.bool()),
        DataType::Int => Datum::Int(rng.i32(-9..9)),
        DataType::Float => Datum::Float(rng.f32() - 0.5),
        DataType::Text => Datum::Text(definitions::text(rng)),
    }
}

fn step_outcome(session: &Session) -> impl Iterator<Item = Expectation> {
    let runner = session.runner();
    let machine = runner.machine();
    let is_as_now = |id: VariableId| Condition::equals(id, runner.value(id));
    // To ask for `anim_done` would give every machine a field for it.
    let values = machine.variable_ids().filter(|&id| id != ANIM_DONE).map(is_as_now);
    let data = machine[runner.state()].fields.iter().zip(runner.data());
    let always = [
        Expectation::State(runner.state()),
        Expectation::Actions(runner.hooks().collect()),
        Expectation::Plays(runner.animation()),
        Expectation::That(Condition::All(values.collect())),
    ];
    always
        .into_iter()
        .chain(data.map(|(it, datum)| Expectation::Data(it.name.clone(), datum.clone())))
}

fn totals(session: &Session) -> impl Iterator<Item = Expectation> {
    let hooks = (0..session.runner().machine().hooks.len()).map(HookId::new);
    let calls = hooks.map(|id| Expectation::Calls(id, session.calls(id)));
    calls.chain([Expectation::Path(session.path().states.clone())]).chain(step_outcome(session))
}
