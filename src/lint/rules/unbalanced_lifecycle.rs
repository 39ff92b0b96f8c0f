use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::model::name::code;
use crate::model::{Action, Kind, Move, StateId, TransitionId, Value, VariableId};

pub const ABOUT: About = About {
    rule: Rule::UnbalancedLifecycle,
    severity: Severity::Warning,
    summary: "A state's `enter` sets a flag that its `exit` does not put back.",
    explanation: "`enter` moves a bool var off its default, and either nothing ever puts it back, or \
        only some of the transitions that leave the state do. Put it back in `exit`, which runs \
        however the state is left.\n\nA flag that is put back somewhere else entirely is taken to be \
        meant to outlast the state. Final states are left alone.",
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
    check: Check::AllRuns(check),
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
    let restores = |action: &Action| matches!(*action, Action::Set(var, value) if value == machine[var].default);
    let restored: FxHashSet<VariableId> =
        machine.actions().filter(restores).filter_map(Action::var).collect();
    let mut findings = Vec::new();
    for state in machine.state_ids().filter(|&it| !machine[it].is_final && cx.runs.reaches(it)) {
        let mut vars: Vec<VariableId> =
            machine[state].enter.iter().filter_map(|it| it.var()).collect();
        vars.sort_unstable();
        vars.dedup();
        for var in vars.into_iter().filter(|&var| machine[var].kind == Kind::Bool) {
            let default = Some(machine[var].default);
            if leaves(&machine[state].enter, var) != default
                && leaves(&machine[state].exit, var) != default
            {
                findings.extend(finding(cx, state, var, restored.contains(&var)));
            }
        }
    }
    findings
}

fn finding(
    cx: &Context,
    state: StateId,
    var: VariableId,
    is_ever_restored: bool,
) -> Option<Finding> {
    let machine = cx.machine;
    let default = machine[var].default;
    let ways_out = cx.live_from(state).iter().copied().filter(|&id| match machine[id].movement {
        Move::To(target) | Move::Reset(target) => target != state,
        Move::Pop => true,
        Move::Push(_) | Move::Internal => false,
    });
    let on_entry = |id: TransitionId| leaves(&machine[machine[id].movement.target()?].enter, var);
    let (restoring, mut forgetful): (Vec<TransitionId>, Vec<TransitionId>) = ways_out
        .partition(|&id| on_entry(id).or(leaves(&machine[id].actions, var)) == Some(default));
    // A state that sets the flag again on entry has taken charge of it.
    forgetful.retain(|&id| on_entry(id).is_none() && !cx.allows(ABOUT.rule, &[], &[id]));
    let cause = match (is_ever_restored, forgetful.first()) {
        (false, _) => "nothing puts it back".to_owned(),
        (true, Some(&first)) if !restoring.is_empty() => {
            format!("{} does not put it back", cx.arrow(state, first))
        }
        (true, _) => return None,
    };
    let fix = code(&Action::Set(var, default).spell(machine));
    let mut finding = Finding::new(
        ABOUT.rule,
        format!("{} sets {} on entry, and {cause}", cx.name(state), cx.variable(var)),
    )
    .label(machine[state].span, "its `exit` leaves the flag as it is")
    .help(format!("add {fix} to the `exit` of {}", cx.name(state)))
    .states([state])
    .subject(&machine[var].name);
    if is_ever_restored {
        finding = forgetful
            .iter()
            .fold(finding, |it, &id| it.label(machine[id].span, "this does not put it back"));
        finding = restoring
            .iter()
            .fold(finding, |it, &id| it.label(machine[id].span, "this does"))
            .transitions(forgetful);
    }
    Some(finding)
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
