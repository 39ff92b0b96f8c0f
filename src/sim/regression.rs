//! Turns a run's input into a test, by expecting what the machine does today.

use super::{Command, Expectation, Failure, Observer, Session, Step};
use crate::model::{Comparison, Condition, HookId, Machine, TransitionId, Value, VariableId};

/// The transitions that one command took, once each.
#[derive(Default)]
struct Taken(Vec<TransitionId>);

impl Observer for Taken {
    fn after(&mut self, step: &Step) {
        let new = step.taken().map(|(id, _)| id).filter(|id| !self.0.contains(id));
        self.0.extend(new);
    }
}

/// A script with a paragraph for each command that moves the machine or changes a var: what it
/// took, the input that led there, and what to expect. It ends with the calls of each hook.
pub fn script(machine: &Machine, inputs: &[Command]) -> Result<String, Failure> {
    let mut session = Session::start(machine, &mut ());
    let mut text = format!("\n{}", spell_expectations(expectations(&session, &[], true), machine));
    let mut paragraph = String::new();
    for command in inputs {
        let (values, stops) = (session.runner().snapshot().values.clone(), session.path().length);
        let mut taken = Taken::default();
        session.run(command, &mut taken)?;
        paragraph += &(command.spell(machine) + "\n");
        let has_moved = session.path().length > stops;
        let changed = machine
            .variable_ids()
            .filter(|&id| machine[id].is_var && session.runner().value(id) != values[id.index()]);
        let changed: Vec<VariableId> = changed.collect();
        if has_moved || !taken.0.is_empty() || !changed.is_empty() {
            text.push('\n');
            text.extend(taken.0.iter().map(|&id| format!("# {}\n", machine.describe(id))));
            text += &std::mem::take(&mut paragraph);
            text += &spell_expectations(expectations(&session, &changed, has_moved), machine);
        }
    }
    let hooks = (0..machine.hooks.len()).map(HookId::new);
    let calls = hooks.map(|hook| Expectation::Calls(hook, session.calls(hook)));
    paragraph += &spell_expectations(calls.collect(), machine);
    Ok(if paragraph.is_empty() { text } else { format!("{text}\n{paragraph}") })
}

fn expectations(session: &Session, changed: &[VariableId], has_moved: bool) -> Vec<Expectation> {
    let runner = session.runner();
    let machine = runner.machine();
    let mut expected = vec![Expectation::State(runner.state())];
    if !machine.hooks.is_empty() {
        expected.push(Expectation::Actions(
            runner.effects().iter().filter_map(|it| it.hook()).collect(),
        ));
    }
    if has_moved {
        expected.extend(runner.animation().map(|id| Expectation::Plays(Some(id))));
        let data = machine[runner.state()].fields.iter().zip(runner.data());
        expected.extend(data.map(|(field, it)| Expectation::Data(field.name.clone(), it.clone())));
    }
    let holds = |&id: &VariableId| match runner.value(id) {
        Value::Bool(true) => Condition::Flag(id),
        Value::Bool(false) => Condition::Flag(id).negated(),
        value => Condition::Compare(id, Comparison::Equal, value),
    };
    expected.extend(changed.iter().map(holds).map(Expectation::That));
    expected
}

fn spell_expectations(expected: Vec<Expectation>, machine: &Machine) -> String {
    super::script::spell(&expected.into_iter().map(Command::Expect).collect::<Vec<_>>(), machine)
}
