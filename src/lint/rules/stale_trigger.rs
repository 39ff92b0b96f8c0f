//! The search does not track triggers, so this rule asks about a copy of the machine that does:
//! a var stands for the trigger while it is pending, and an event sets that var.

use super::prelude::*;
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::analysis::picker::Picker;
use crate::analysis::runs::Runs;
use crate::analysis::witness::Witness;
use crate::model::machine::Event;
use crate::model::{
    Action, Condition, EventId, Guard, Kind, Machine, Move, Span, StateId, Transition,
    TransitionId, Value, Variable, VariableId,
};
use crate::sim::{Command, Expectation, Session};

pub const ABOUT: About = About {
    rule: Rule::StaleTrigger,
    severity: Severity::Note,
    summary: "A trigger that is set in a state which cannot use it fires later.",
    explanation: "A trigger stays set until a transition takes it. Pressing jump in the air therefore \
        jumps again on landing, however long that takes. That is right for an input buffer. Otherwise \
        make it an event, which is dropped if nothing wants it, or use the trigger up with an internal \
        transition. Each trigger is reported once.",
    example: "\
initial: stand
params: {jump: trigger, grounded: bool}
states: [stand, air]
transitions:
  - {from: stand, to: air, when: jump}
  - {from: air, to: stand, when: grounded}
",
    check: Check::SomeRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let is_used = |&trigger: &VariableId| {
        machine
            .transition_ids()
            .any(|id| cx.is_live(id) && machine[id].guard.triggers.contains(&trigger))
    };
    let triggers =
        machine.variable_ids().filter(|&id| machine[id].kind == Kind::Trigger).filter(is_used);
    triggers
        .take_while(|_| !cx.space.is_spent())
        .filter_map(|trigger| finding(cx, trigger))
        .collect()
}

fn finding(cx: &Context, trigger: VariableId) -> Option<Finding> {
    let machine = cx.machine;
    let tracking = Tracking::of(cx, trigger)?;
    let space = Space::new(&[&tracking.machine], cx.space.work_left());
    let found = tracking.late_firing(cx, &space);
    cx.space.charge(space.work() + 4 * machine.transitions.len() as u64);
    let (fired, commands) = found?;
    let witness = cx.replay(ABOUT.rule, commands.clone())?;
    let (set_in, fires_in) = states_of(machine, &commands?, trigger)?;
    let name = cx.variable(trigger);
    let message = format!(
        "{name} set in {} stays set, and later takes {}",
        cx.name(set_in),
        cx.arrow(fires_in, fired)
    );
    let finding = Finding::new(ABOUT.rule, message)
        .label(machine[fired].span, "fires late")
        .label(machine[set_in].span, format!("nothing here uses {name} up"))
        .help("unless it is meant as an input buffer, send an event instead, or clear the trigger")
        .states([set_in, fires_in])
        .transitions([fired])
        .subject(&machine[trigger].name);
    Some(finding.witness(witness))
}

/// The state in which a witness last sets the trigger, and that from which it makes its last step.
fn states_of(
    machine: &Machine,
    commands: &[Command],
    trigger: VariableId,
) -> Option<(StateId, StateId)> {
    let mut session = Session::start(machine, &mut ());
    let mut set_in = None;
    for command in commands {
        let is_new = !session.runner().value(trigger).is_true();
        session.run(command, &mut ()).ok()?;
        if is_new && session.runner().value(trigger).is_true() {
            set_in = Some(session.runner().state());
        }
    }
    Some((set_in?, session.runner().taken().next()?.1))
}

struct Tracking {
    machine: Machine,
    trigger: VariableId,
    pending: VariableId,
    setting: EventId,
}

impl Tracking {
    /// None if every state can use the trigger.
    fn of(cx: &Context, trigger: VariableId) -> Option<Self> {
        let original = cx.machine;
        let uses = |id: &TransitionId| original[*id].guard.triggers.contains(&trigger);
        let deaf: Vec<StateId> = original
            .state_ids()
            .filter(|&it| !original[it].outgoing.iter().any(uses) && !original[it].is_implied)
            .filter(|&it| !cx.allows(ABOUT.rule, &[it], &[]))
            .collect();
        deaf.first()?;
        let mut machine = original.clone();
        let (pending, setting) =
            (VariableId::new(machine.variables.len()), EventId::new(machine.events.len()));
        // No variable or event can be called `*`.
        let name = "*".to_owned();
        machine.variables.push(Variable {
            name: name.clone(),
            kind: Kind::Bool,
            is_var: true,
            ..original[trigger].clone()
        });
        machine.events.push(Event { name, span: Span::default(), fields: Vec::new() });
        for id in original.transition_ids().filter(uses) {
            let transition = &mut machine.transitions[id.index()];
            or_pending(&mut transition.guard.condition, trigger, pending);
            transition.actions.push(Action::Set(pending, Value::Bool(false)));
        }
        for state in &deaf {
            machine.states[state.index()]
                .transitions
                .push(TransitionId::new(original.transitions.len()));
            machine.states[state.index()]
                .outgoing
                .push(TransitionId::new(original.transitions.len()));
        }
        machine.transitions.push(Transition {
            is_implied: false,
            legs: Vec::new(),
            span: Span::default(),
            doc: None,
            allow: Vec::new(),
            from: deaf.clone(),
            sources: deaf,
            closed_in: Vec::new(),
            before: None,
            held_for: None,
            events: vec![setting],
            wildcard: false,
            event: Some(setting),
            guard: Guard::default(),
            after: 0,
            movement: Move::Internal,
            actions: vec![Action::Set(pending, Value::Bool(true))],
            with: Vec::new(),
            plays: None,
        });
        Some(Self { machine, trigger, pending, setting })
    }

    /// The nearest transition that is taken only because the trigger was pending, and a run of the
    /// original machine that shows it.
    fn late_firing(
        &self,
        cx: &Context,
        space: &Space,
    ) -> Option<(TransitionId, Option<Vec<Command>>)> {
        let machine = &self.machine;
        let choices = Choices::new(machine, space);
        let mut runs = Runs::from_start(&choices);
        let pending = space.register_of(&machine[self.pending])?;
        loop {
            let piece = runs.explore_next()?;
            let uses = |id: TransitionId| machine[id].guard.triggers.contains(&self.trigger);
            for step in runs.steps_from(piece, |branch| branch.transition.is_some_and(uses)) {
                let id = step.branch.transition?;
                let set = space.minus(step.set, pending.given(space, choices.guard(id), 0));
                if set.is_empty() || cx.allows(ABOUT.rule, &[runs.source(&step)], &[id]) {
                    continue;
                }
                let picker = Picker::new(machine, space);
                let mut run = Witness::new(&picker);
                let followed =
                    runs.plan_through(&step, set, None).and_then(|plan| run.follow(&plan));
                let ended = followed.and_then(|()| run.expect_state());
                return Some((id, ended.map(|()| self.for_original(run.into_commands()))));
            }
        }
    }

    fn for_original(&self, commands: Vec<Command>) -> Vec<Command> {
        let set_for_real = |command| match command {
            Command::Send(event, _) if event == self.setting => {
                Command::Set(vec![(self.trigger, Value::Bool(true))])
            }
            other => other,
        };
        let used_up = Expectation::That(Condition::Flag(self.trigger).negated());
        commands.into_iter().map(set_for_real).chain([Command::Expect(used_up)]).collect()
    }
}

fn or_pending(condition: &mut Condition, trigger: VariableId, pending: VariableId) {
    match condition {
        Condition::Flag(id) if *id == trigger => {
            *condition = Condition::Any(vec![Condition::Flag(trigger), Condition::Flag(pending)]);
        }
        Condition::Not(inner) => or_pending(inner, trigger, pending),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter_mut().for_each(|part| or_pending(part, trigger, pending));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    #[test]
    fn the_witness_sets_it_in_the_air() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["`jump` set in air stays set, and later takes stand → air"]
        );
        assert_eq!(
            witness(&ABOUT, &[]),
            "set jump\ntick\nset jump\nset grounded = true\ntick 2\nexpect state air\nexpect that not jump\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(
            &ABOUT,
            &[("transitions:", "transitions:\n  - {from: air, when: jump, do: ignore}")],
        );
        quiet_with(&ABOUT, &[("when: grounded", "when: grounded and false")]);
    }
}
