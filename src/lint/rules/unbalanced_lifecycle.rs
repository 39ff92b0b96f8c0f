use rustc_hash::FxHashSet;

use super::prelude::*;
use super::trap_state::{step_out, ways_out};
use crate::model::name::code;
use crate::model::{Action, Condition, Kind, Machine, Value, VariableId, limits};

pub const ABOUT: About = About {
    rule: Rule::UnbalancedLifecycle,
    severity: Severity::Warning,
    summary: "A state's `enter` sets a flag that its `exit` does not put back.",
    explanation: "`enter` moves a bool var off its default, and either nothing ever puts it back, or \
        only some of the transitions that leave the state do. Put it back in `exit`, which runs \
        however the state is left, also by a `reset` while it is suspended.\n\nA flag is taken to be meant to \
        outlast the state if it is put back somewhere else entirely, or always before the state is \
        entered again. Final states are left alone.",
    example: "\
initial: idle
vars: {invincible: bool}
states:
  idle:
  dash: {enter: invincible = true}
transitions:
  - {from: idle, on: dash, to: dash}
  - {from: dash, on: hit, to: idle}
  - {from: dash, to: idle, after: 200ms, do: invincible = false}
",
    check: Check::Here(check),
};

/// The value that a list of actions leaves in `var`, if it sets it.
fn leaves(actions: &[Action], var: VariableId) -> Option<Value> {
    actions.iter().rev().find_map(|&action| match action {
        Action::Set(set, value) if set == var => Some(value),
        _ => None,
    })
}

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let mut findings = Vec::new();
    for state in machine.state_ids().filter(|&it| !machine[it].is_final) {
        let mut vars: Vec<VariableId> =
            machine[state].enter.iter().filter_map(|it| it.var()).collect();
        vars.sort_unstable();
        vars.dedup();
        for var in vars.into_iter().filter(|&var| machine[var].kind == Kind::Bool) {
            let flag = Flag { machine, state, var };
            if !flag.is_restored_by(&machine[state].enter)
                && !flag.is_restored_by(&machine[state].exit)
            {
                findings.extend(cx.decide(ABOUT.rule, Subject::State(state), || flag.finding(cx)));
            }
        }
    }
    findings
}

/// A bool var that a state's `enter` moves off its default.
struct Flag<'m> {
    machine: &'m Machine,
    state: StateId,
    var: VariableId,
}

/// A step that ends a visit to the state.
struct Departure<'c, 'm> {
    transition: TransitionId,
    source: StateId,
    witness: Witness<'c, 'm>,
}

impl Flag<'_> {
    fn is_restored_by(&self, actions: &[Action]) -> bool {
        leaves(actions, self.var) == Some(self.machine[self.var].default)
    }

    fn finding(&self, cx: &Context) -> Decided<Option<Finding>> {
        let (machine, state, var, reach) = (cx.machine, self.state, self.var, cx.reach()?);
        let default = machine[var].default;
        let is_ever_restored = machine.actions().any(|action| action == Action::Set(var, default));
        let (restoring, mut forgetful): (Vec<_>, Vec<_>) = self
            .departures(cx)?
            .into_iter()
            .partition(|it| it.witness.runner().value(var) == default);
        let restoring: Vec<TransitionId> = restoring.iter().map(|it| it.transition).collect();
        forgetful.retain(|it| {
            !self.is_taken_over(it.transition) && !cx.allows(ABOUT.rule, &[], &[it.transition])
        });
        if is_ever_restored {
            forgetful.retain(|it| !restoring.is_empty() && !self.is_put_back_later(it));
        }
        let at_fault: Vec<TransitionId> = forgetful.iter().map(|it| it.transition).collect();
        let (cause, mut witness) = match forgetful.into_iter().next() {
            Some(first) if is_ever_restored => (
                format!("{} does not put it back", cx.arrow(first.source, first.transition)),
                first.witness,
            ),
            Some(first) => ("nothing puts it back".to_owned(), first.witness),
            None if is_ever_restored => return Ok(None),
            None => match reach.find(cx.system()?.active(state)?, Some(state))? {
                Some(run) => ("nothing puts it back".to_owned(), Witness::new(reach, run)),
                None => return Ok(None),
            },
        };
        witness.expect_state_near(state);
        witness.expect_that(Condition::equals(var, Value::Bool(!default.is_true())));
        let fix = code(&Action::Set(var, default).spell(machine));
        let mut finding = ABOUT
            .finding(format!("{} sets {} on entry, and {cause}", cx.name(state), cx.variable(var)))
            .label(machine[state].span, "its `exit` leaves the flag as it is")
            .help(format!("add {fix} to the `exit` of {}", cx.name(state)))
            .states([state])
            .subject(&machine[var].name);
        if is_ever_restored {
            finding = at_fault
                .iter()
                .fold(finding, |it, &id| it.label(machine[id].span, "this does not put it back"));
            finding = restoring
                .iter()
                .fold(finding, |it, &id| it.label(machine[id].span, "this does"))
                .transitions(at_fault);
        }
        Ok(Some(finding.witness(cx.script(witness)?)))
    }

    /// One for each transition that exits the state, be it active or suspended.
    fn departures<'c, 'm>(&self, cx: &'c Context<'m>) -> Decided<Vec<Departure<'c, 'm>>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let mut steps = Vec::new();
        for (id, source) in ways_out(cx, self.state)
            .filter(|&(id, _)| !matches!(machine[id].movement, Move::Push(_)))
        {
            steps.push((id, step_out(cx, id, source, self.state)?));
        }
        let suspended = system
            .any((0..limits::STACK_DEPTH).map(|place| system.suspended(self.state, place)))?;
        let resets = machine.transition_ids().filter(|&id| matches!(machine[id].movement, Move::Reset(target) if !machine.can_coexist(target, self.state)));
        for edge in resets {
            let probe = Probe::Takes { edge, source: None, when: suspended, rival: None };
            steps.push((edge, reach.find_step(reach.acts_for(edge), probe, Set::ALL)?));
        }
        steps.sort_by_key(|&(id, _)| id);
        let departure = |(transition, step): (TransitionId, Step)| {
            let witness = Witness::through(reach, step)?;
            Ok(Departure { transition, source: witness.source_of(transition)?, witness })
        };
        steps.into_iter().filter_map(|(id, step)| Some((id, step?))).map(departure).collect()
    }

    /// A state that sets the flag again on entry has taken charge of it.
    fn is_taken_over(&self, id: TransitionId) -> bool {
        self.machine[id]
            .movement
            .target()
            .is_some_and(|target| leaves(&self.machine[target].enter, self.var).is_some())
    }

    /// Whether the flag is meant to outlast the state: after the departure something puts it back,
    /// and there is no way into the state again that does not.
    fn is_put_back_later(&self, departure: &Departure) -> bool {
        let machine = self.machine;
        let mut pending: Vec<StateId> = departure.witness.runner().active_states().collect();
        let mut seen: FxHashSet<StateId> = pending.iter().copied().collect();
        let mut is_put_back = false;
        while let Some(state) = pending.pop() {
            for id in machine.outgoing(state) {
                let entered = machine[id]
                    .movement
                    .target()
                    .into_iter()
                    .flat_map(|it| machine.lineage(it).chain(machine.subtree(it)));
                let restores = self.is_restored_by(&machine[id].actions)
                    || entered.clone().any(|it| self.is_restored_by(&machine[it].enter));
                if restores || self.is_restored_by(&machine[state].exit) {
                    is_put_back = true;
                } else {
                    pending.extend(entered.filter(|&it| seen.insert(it)));
                }
            }
        }
        is_put_back && !seen.contains(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    const NO_RESET: (&str, &str) = (", do: invincible = false", "");

    #[test]
    fn both_kinds() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["dash sets `invincible` on entry, and dash → idle does not put it back"]
        );
        assert_eq!(
            messages(&ABOUT, &[NO_RESET]),
            ["dash sets `invincible` on entry, and nothing puts it back"]
        );
    }

    #[test]
    fn the_next_state_may_be_what_puts_it_back() {
        let hurt = ("  idle:", "  idle:\n  hurt: {enter: invincible = false}");
        assert_eq!(
            messages(&ABOUT, &[NO_RESET, hurt, ("hit, to: idle", "hit, to: hurt")]).len(),
            1
        );
        quiet_with(&ABOUT, &[hurt, ("hit, to: idle", "hit, to: hurt")]);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("true}", "true, exit: invincible = false}")]);
        quiet_with(&ABOUT, &[("on: hit", "on: hit, do: invincible = false")]);
        quiet_with(&ABOUT, &[NO_RESET, ("true}", "true, final: true}")]);
        quiet_with(&ABOUT, &[NO_RESET, ("  idle:", "  idle: {update: invincible = false}")]);
    }
}
