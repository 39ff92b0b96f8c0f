use super::prelude::*;
use crate::analysis::reach::RunId;
use crate::model::name::code;
use crate::model::{Action, Condition, VariableId};

pub const ABOUT: About = About {
    rule: Rule::ConstantVar,
    severity: Severity::Warning,
    summary: "A condition reads a var that has one value in every run.",
    explanation: "The action that should change it is missing, or is undone in the same step. So the \
        condition decides nothing: a dash is never spent, or a cooldown never starts.\n\nIt is left \
        to `dead-transition` and `unreachable-state` where they give the cause or the effect. A var \
        that no action names at all may be a setting, and is only a note.",
    example: "\
initial: ground
params: {grounded: {type: bool, default: true}}
vars: {charged: {type: bool, default: true}}
states: {ground: {enter: charged = true}, air: , dash: }
transitions:
  - {from: ground, when: not grounded, to: air}
  - {from: air, when: grounded, to: ground}
  - {from: air, on: dash, when: charged, to: dash}
  - {from: dash, after: 0.2s, to: air}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    if machine.variables.iter().all(|it| !it.is_var) {
        return Vec::new();
    }
    let mut reads: Vec<(VariableId, TransitionId)> = Vec::new();
    for id in machine.transition_ids().filter(|&id| machine[id].leads()) {
        let vars = machine[id].guard.condition.variables().into_iter();
        reads.extend(vars.filter(|&var| machine[var].is_var).map(|var| (var, id)));
    }
    reads.sort_unstable();
    let search = |reads: &[(VariableId, TransitionId)]| {
        let readers: Vec<TransitionId> = reads.iter().map(|&(_, id)| id).collect();
        cx.decide(ABOUT.rule, Subject::Transition(readers[0]), || finding(cx, reads[0].0, &readers))
    };
    reads.chunk_by(|a, b| a.0 == b.0).filter_map(search).collect()
}

fn finding(cx: &Context, var: VariableId, readers: &[TransitionId]) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let value = reach.runs().runner(RunId::START).value(var);
    let differs = system.condition(&Condition::equals(var, value).negated())?;
    if reach.find(differs, None)?.is_some() || holds_for_any(readers, |&id| cx.is_dead(id))? {
        return Ok(None);
    }
    let changes = |actions: &[Action]| {
        actions.iter().any(|&it| it.var() == Some(var) && it != Action::Set(var, value))
    };
    let states: Vec<StateId> = machine
        .state_ids()
        .filter(|&id| machine[id].action_lists().iter().any(|(_, actions)| changes(actions)))
        .collect();
    let ways: Vec<TransitionId> =
        machine.transition_ids().filter(|&id| changes(&machine[id].actions)).collect();
    // A later transition of the same step may see what is undone before that ends.
    let may_be_seen = !system.program.takes_one_edge_a_step()
        && (!states.is_empty() || !ways.is_empty() || value != machine[var].default);
    if may_be_seen
        || holds_for_any(states, |id| Ok(!cx.reaches(id)?))?
        || holds_for_any(ways, |id| cx.is_dead(id))?
    {
        return Ok(None);
    }

    let (name, value) = (cx.variable(var), machine[var].spell(value));
    let is_untouched = machine.actions().all(|action| action.var() != Some(var));
    let finding = ABOUT
        .finding(format!("{name} is {} in every run, yet a condition reads it", code(&value)))
        .label(machine[var].span, "never anything else");
    let finding = readers.iter().fold(finding, |it, &id| it.label(machine[id].span, "read here"));
    let help = match is_untouched {
        true => "no action changes it: add one, or make it a knob or a const",
        false => "add the action that is meant to change it, or check that no other undoes that",
    };
    let finding = finding.help(help).transitions(readers.iter().copied());
    Ok(Some(finding.subject(format!("{} = {value}", machine[var].name)).note_if(is_untouched)))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, only_a_note_with, quiet_with};

    #[test]
    fn names_the_var_and_its_value() {
        let expected = ["`charged` is `true` in every run, yet a condition reads it"];
        assert_eq!(messages(&ABOUT, &[]), expected);
        let undone = ("dash: }", "dash: {enter: charged = true}}");
        assert_eq!(
            messages(&ABOUT, &[undone, ("to: dash", "do: charged = false, to: dash")]),
            expected
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("to: dash", "do: charged = false, to: dash")]);
        quiet_with(&ABOUT, &[("when: charged", "when: not charged")]);
        quiet_with(&ABOUT, &[("dash: }", "dash: , lost: {enter: charged = false}}")]);
        let by_a_knob = ("states:", "tuning: {free: true}\nstates:");
        quiet_with(&ABOUT, &[by_a_knob, ("to: dash", "do: charged = free, to: dash")]);
        only_a_note_with(&ABOUT, &[("{enter: charged = true}", "")]);
    }
}
