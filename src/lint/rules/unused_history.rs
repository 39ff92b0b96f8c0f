use super::prelude::*;

pub const ABOUT: About = About {
    rule: Rule::UnusedHistory,
    severity: Severity::Warning,
    summary: "No run enters a state by its `history` at any child but its `initial`.",
    explanation: "History counts only when the parent is entered with no child named. Here each way back \
        names a child, or the parent is only ever left from its initial one, so what it remembers is \
        never used. Lead back to the parent itself, or remove `history`.",
    example: "\
initial: awake
states:
  awake: {initial: calm, history: true, states: [calm, busy]}
  asleep:
transitions:
  - {from: calm, on: next, to: busy}
  - {from: busy, on: next, to: calm}
  - {from: awake, on: sleep, to: asleep}
  - {from: asleep, on: wake, to: calm}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let parents = cx.machine.state_ids().filter(|&id| cx.machine[id].history);
    parents.filter_map(|id| cx.decide(ABOUT.rule, Subject::State(id), || finding(cx, id))).collect()
}

fn finding(cx: &Context, parent: StateId) -> Decided<Option<Finding>> {
    let machine = cx.machine;
    let others = machine[parent].children.iter().filter(|&&it| Some(it) != machine[parent].initial);
    let others = those(others.copied(), |child| cx.reaches(child))?;
    if others.is_empty() || holds_for_any(others, |child| is_recalled(cx, child))? {
        return Ok(None);
    }
    let name = cx.name(parent);
    let bypasses = |&id: &TransitionId| {
        machine[id]
            .movement
            .target()
            .is_some_and(|it| it != parent && machine.is_within(it, parent))
            && machine.sources(id).any(|source| !machine.is_within(source, parent))
    };
    let bypass = machine.transition_ids().find(bypasses);
    let finding = ABOUT
        .finding(format!("{name} has `history`, but no run comes back to where it left off"))
        .label(machine[parent].span, "what it remembers is never used");
    let finding = match bypass {
        Some(id) => finding
            .label(machine[id].span, "this names a child")
            .help(format!("lead to {name} itself, or remove `history`")),
        None => finding.help(format!("add a way back to {name}, or remove `history`")),
    };
    Ok(Some(finding.states([parent])))
}

/// Whether some step enters `child` without naming it, or a state within it.
fn is_recalled(cx: &Context, child: StateId) -> Decided<bool> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let names_it = |id: TransitionId| match machine[id].movement {
        Move::To(target) if target != child && machine.is_within(target, child) => {
            machine.sources(id).any(|source| !machine.is_within(source, child))
        }
        movement => movement.target().is_some_and(|target| machine.is_within(target, child)),
    };
    let mut acts = reach.all_acts();
    acts.retain(|act| !matches!(*act, Act::Travel(target) if machine.is_within(target, child)));
    let by_any_step = holds_for_any(acts, |act| {
        let step =
            Query { avoids: Some(&names_it), forgets_inputs: true, ..Query::new(act, Set::ALL) };
        let set = system.before(step.with(Probe::Arrives(&|state| state == Some(child))))?;
        Ok(reach.find(set, None)?.is_some())
    })?;
    Ok(by_any_step || !system.program.takes_one_edge_a_step() && is_restarted(cx, child)?)
}

/// Whether a transition exits and recalls it, in a step of which another may have named it.
fn is_restarted(cx: &Context, child: StateId) -> Decided<bool> {
    let (machine, reach, active) = (cx.machine, cx.reach()?, cx.system()?.active(child)?);
    let is_above = |it: StateId| it != child && machine.is_within(child, it);
    let restarts = machine
        .transition_ids()
        .filter(|&id| matches!(machine[id].movement, Move::To(it) if is_above(it)));
    holds_for_any(restarts, |edge| {
        let probe = Probe::Takes { edge, source: None, when: active, rival: None };
        Ok(reach.find_step(reach.acts_for(edge), probe, active)?.is_some())
    })
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn a_parent_that_is_left_only_from_its_initial_child() {
        let edits = [("wake, to: calm", "wake, to: awake"), ("from: awake", "from: calm")];
        assert_eq!(messages(&ABOUT, &edits).len(), 1);
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("wake, to: calm", "wake, to: awake")]);
        quiet_with(&ABOUT, &[("history: true", "history: true, external: true")]);
        quiet_with(
            &ABOUT,
            &[("wake, to: calm}", "wake, to: calm}\n  - {from: awake, on: hit, to: awake}")],
        );
    }
}
