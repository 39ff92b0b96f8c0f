//! Turns a run's input into a test, by expecting what the machine does today.

use super::coverage::Coverage;
use super::expect::animations;
use super::{Command, Expectation, Failure, Observer, Session, Step};
use crate::engine::Effect;
use crate::model::{Condition, HookId, Machine, TransitionId, VariableId};
use crate::script;

/// The transitions that one command took, once each.
#[derive(Default)]
struct Taken(Vec<TransitionId>);

impl Observer for Taken {
    fn after(&mut self, step: &Step) {
        for (id, _) in step.runner.taken() {
            if !self.0.contains(&id) {
                self.0.push(id);
            }
        }
    }
}

/// Adds a travel to each `external` state that none of `runs` reaches, and sees to it that there
/// is a run.
pub fn complete(machine: &Machine, runs: &mut Vec<Vec<Command>>) -> Result<(), Failure> {
    if runs.is_empty() {
        runs.push(vec![Command::TICK]);
    }
    let mut coverage = Coverage::new(machine);
    for run in runs.iter() {
        let mut session = Session::new(machine);
        run.iter().try_for_each(|command| session.run(command, &mut coverage))?;
        session.begin(&mut coverage);
    }
    let missed = coverage
        .missed_states()
        .filter(|&id| machine[id].external && machine.need_above(id).is_none());
    runs[0].extend(missed.map(|id| Command::travel_with_zeros(machine, id)));
    Ok(())
}

/// A script with a paragraph for each command that moves the machine or changes a var: what it
/// took, the input that led there, and what to expect. It ends with the calls of each hook.
pub fn script(
    machine: &Machine,
    inputs: &[Command],
    observer: &mut impl Observer,
) -> Result<String, Failure> {
    let mut session = Session::new(machine);
    let (setup, inputs) = inputs.split_at(inputs.iter().take_while(|it| it.sets_up()).count());
    setup.iter().try_for_each(|command| session.run(command, observer))?;
    session.begin(observer);
    let mut text = format!("\n{}", script::spell(setup, machine));
    text += &spell_expectations(expectations(&session, &[], true), machine);
    let mut paragraph = String::new();
    for command in inputs {
        let (values, stops) = (session.runner().snapshot().values.clone(), session.path().length);
        let mut taken = Taken::default();
        session.run(command, &mut (&mut taken, &mut *observer))?;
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
    let mut expected: Vec<Expectation> = runner.leaves().map(Expectation::State).collect();
    if !machine.hooks.is_empty() {
        expected.push(Expectation::Actions(runner.hooks().collect()));
    }
    if has_moved {
        expected.extend(animations(runner).into_iter().map(|id| Expectation::Plays(Some(id))));
        for visit in &runner.snapshot().active {
            for (field, datum) in machine[visit.state].fields.iter().zip(&visit.data) {
                // A later state with data of that name hides it.
                if runner.datum(&field.name).is_some_and(|read| std::ptr::eq(read, datum)) {
                    expected.push(Expectation::Data(field.name.clone(), datum.clone()));
                }
            }
        }
    }
    for effect in runner.effects() {
        if let Effect::Started { timer, .. } = *effect {
            let running = Expectation::That(Condition::Running(timer));
            if runner.time_left(timer) > Some(0) && !expected.contains(&running) {
                expected.push(running);
            }
        }
    }
    let holds = |&id: &VariableId| Condition::equals(id, runner.value(id));
    expected.extend(changed.iter().map(holds).map(Expectation::That));
    expected
}

fn spell_expectations(expected: Vec<Expectation>, machine: &Machine) -> String {
    script::spell(&expected.into_iter().map(Command::Expect).collect::<Vec<_>>(), machine)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::machine_from;
    use crate::script::parse::parse;
    use crate::testing::{Sketch, seeds};

    fn inputs(text: &str, machine: &Machine) -> Vec<Command> {
        parse(text, machine).unwrap().lines.into_iter().map(|(command, _)| command).collect()
    }

    #[test]
    fn every_leaf_and_each_timer_that_starts_is_expected() {
        let machine = machine_from(include_str!("../../fixtures/nested/climber.fsm.yaml"));
        let text = script(&machine, &inputs("set grounded = false, aim\ntick", &machine), &mut ());
        let expected = "
# ground → air
# lowered → aiming
set grounded = false, aim = true
tick
expect state fall
expect state aiming
expect actions
expect plays air
expect plays aim
expect that running(coyote)
";
        assert!(text.as_ref().unwrap().contains(expected), "{text:?}");
    }

    #[test]
    fn a_script_passes_on_the_machine_it_was_made_from() {
        for seed in seeds(200) {
            let mut rng = fastrand::Rng::with_seed(seed);
            let sketch = Sketch::random(&mut rng);
            let machine = machine_from(&sketch.yaml());
            let text = script(&machine, &inputs(&sketch.script(&mut rng, 30), &machine), &mut ());
            let test = parse(&text.unwrap(), &machine).unwrap();
            assert_eq!(Session::new(&machine).play(&test, &mut ()), Ok(()), "seed {seed}");
        }
    }
}
