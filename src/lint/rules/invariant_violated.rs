use super::prelude::*;
use crate::analysis::facts;
use crate::model::name::code;

pub const ABOUT: About = About {
    rule: Rule::InvariantViolated,
    severity: Severity::Error,
    summary: "A `never` condition holds after a tick.",
    explanation: "The witness is a short run that gets there. Conditions are checked \
        after each tick, and not between an event and the next tick. If the game can never supply \
        those parameters, say so under `assume`. To let it hold in one state, put `allow` on that \
        state: on a transition, it covers only the tick that takes it.\n\nWith `for`, the condition may hold \
        for a moment, but not for that long.",
    example: "\
initial: idle
vars: {invincible: bool}
states:
  idle:
  dash: {enter: invincible = true}
transitions:
  - {from: idle, on: dash, to: dash}
  - {from: dash, to: idle, after: 200ms}
never: invincible and not in(dash)
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let places = 0..cx.machine.never.len();
    places
        .filter_map(|place| cx.decide(ABOUT.rule, Subject::Machine, || violation(cx, place)))
        .collect()
}

fn violation(cx: &Context, place: usize) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let clause = &machine.never[place];
    let broken = facts::broken(system, place)?;
    let allowed =
        system.any_active(machine.state_ids().filter(|&it| cx.allows(ABOUT.rule, &[it], &[])))?;
    let avoids = |id| cx.allows(ABOUT.rule, &[], &[id]);
    let tick =
        Query { avoids: Some(&avoids), ..Query::new(Act::Tick, system.minus(broken, allowed)?) };
    let Some(run) = reach.find(system.before(Query { forgets_inputs: true, ..tick })?, None)?
    else {
        return Ok(None);
    };
    let mut witness = Witness::new(reach, run);
    witness.step_as(tick)?;
    let leaves: Vec<StateId> = witness.runner().leaves().collect();
    let taken: Vec<TransitionId> = witness.runner().taken().map(|(id, _)| id).collect();
    witness.expect_state_near(clause.condition.states().first().copied().unwrap_or(leaves[0]));
    witness.expect_that(clause.condition.clone());

    let span = clause.held_for.map_or("after a tick".to_owned(), |duration| {
        format!("for {}", duration.as_duration(machine))
    });
    let message = format!("{} can hold {span}, in {}", code(&clause.text), cx.names(&leaves));
    let finding = ABOUT.finding(message)
        .label(clause.span, if clause.held_for.is_some() { "meant not to last" } else { "meant never to hold" })
        .help("change the machine so that this run cannot happen, or rule its inputs out under `assume`")
        .states(leaves)
        .subject(&clause.text);
    let finding = taken.iter().fold(finding, |finding, &id| {
        finding.label(machine[id].span, "it holds after this is taken")
    });
    Ok(Some(finding.transitions(taken).witness(cx.script(witness)?)))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{quiet_with, witness};

    #[test]
    fn the_witness_waits_in_one_line() {
        assert_eq!(
            witness(&ABOUT, &[("200ms", "30s")]),
            "send dash\nwait 30s\nexpect state idle\nexpect that invincible and not in(dash)\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("true}", "true, exit: invincible = false}")]);
        quiet_with(&ABOUT, &[("200ms", "200ms, do: invincible = false")]);
    }
}
