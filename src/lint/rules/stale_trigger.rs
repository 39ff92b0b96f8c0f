use super::prelude::*;
use crate::analysis::reach::RunId;
use crate::analysis::system::Quantity;
use crate::analysis::traversal::{Bounds, Direction, Traversal};
use crate::model::name::listed;
use crate::model::{Condition, Kind, Value, VariableId};
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::StaleTrigger,
    severity: Severity::Note,
    summary: "A trigger that is set in a state which cannot use it fires later.",
    explanation: "A trigger stays set until a transition takes it. Pressing jump in the air therefore \
        jumps again on landing, however long that takes. For an input buffer, give it \
        `lasts`. Otherwise make it an event, which is dropped if nothing wants it, or `clear` it. Each \
        trigger is reported once, with every state in which it goes stale.",
    example: "\
initial: stand
params: {jump: trigger, grounded: bool}
states: [stand, air]
transitions:
  - {from: stand, to: air, when: jump}
  - {from: air, to: stand, when: grounded}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let triggers = machine
        .variable_ids()
        .filter(|&id| machine[id].kind == Kind::Trigger && machine[id].lasts.is_none());
    let search = |trigger: VariableId| {
        let users: Vec<TransitionId> = machine
            .transition_ids()
            .filter(|&id| machine[id].guard.triggers.contains(&trigger))
            .collect();
        if users.is_empty() {
            Ok(None)
        } else {
            cx.reach()?.with_share(|| Stale { trigger, users }.finding(cx))
        }
    };
    triggers
        .filter_map(|trigger| cx.decide(ABOUT.rule, Subject::Machine, || search(trigger)))
        .collect()
}

struct Stale {
    trigger: VariableId,
    /// The transitions that name it.
    users: Vec<TransitionId>,
}

impl Stale {
    fn finding(&self, cx: &Context) -> Decided<Option<Finding>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let (deaf, mut suspects) = self.deaf(cx)?;
        if suspects.is_empty() {
            return Ok(None);
        }
        let firings = self.firings(cx)?;
        let goal = system
            .any(firings.iter().map(|&(_, _, set)| system.exists(set, system.bits.inputs)))?;
        let (mut set_in, mut example) = (Vec::new(), None);
        // Most need only the states that are deaf to it. Travel comes last, so that the witness does
        // without it if it can.
        let (anywhere, targets) = (reach.possible()?, cx.environment.travel_targets(machine));
        let stages = [(deaf, Vec::new()), (anywhere, Vec::new())]
            .into_iter()
            .chain((!targets.is_empty()).then_some((anywhere, targets)));
        for (within, travel) in stages {
            if suspects.is_empty()
                || !travel.is_empty() && cx.environment.jumps_anywhere && example.is_some()
            {
                break;
            }
            let bounds = Bounds {
                keeps: system.is_set(Quantity::Input(self.trigger))?,
                travel,
                ..Bounds::within(within)
            };
            let mut traversal = Traversal::new(system, Direction::Backward, goal, bounds)?;
            let mut nearest: Option<(RunId, Set)> = None;
            while !suspects.is_empty() && !traversal.is_complete() {
                traversal.advance(system)?;
                for state in std::mem::take(&mut suspects) {
                    let set =
                        system.and(system.and(deaf, system.active(state)?)?, traversal.seen)?;
                    // The runs at hand are enough until the search is at its end.
                    let run = if traversal.is_complete() {
                        reach.find(set, Some(state))?
                    } else {
                        reach.runs().first_in(set, Some(state))?
                    };
                    nearest = nearest.or(run.map(|run| (run, set)));
                    if run.is_some() { &mut set_in } else { &mut suspects }.push(state);
                }
            }
            example = example.or(nearest.map(|(run, set)| (run, set, traversal)));
        }
        let Some((run, set, traversal)) = example else { return Ok(None) };
        set_in.sort_unstable();

        let mut witness = Witness::new(reach, run);
        witness.prepare(Act::Tick, set)?;
        witness.run(Command::Set(vec![(self.trigger, Value::Bool(true))]))?;
        witness.follow(&traversal)?;
        let point = witness.point();
        let firing =
            first_answer(firings, |firing| Ok(system.admits(firing.2, &point)?.then_some(firing)))?;
        let Some((fired, act, set)) = firing else { return Ok(None) };
        witness.step(act, set)?;
        let fires_in = witness.source_of(fired)?;
        witness.expect_state_near(machine[fired].movement.target().unwrap_or(fires_in));
        witness.expect_that(Condition::Flag(self.trigger).negated());

        let (name, places) =
            (cx.variable(self.trigger), listed(set_in.iter().map(|&it| cx.name(it)), "or"));
        let message = format!(
            "{name} set in {places} stays set, and later takes {}",
            cx.arrow(fires_in, fired)
        );
        let finding = ABOUT.finding(message).label(machine[fired].span, "fires late");
        let finding = set_in.iter().fold(finding, |it, &state| {
            it.label(machine[state].span, format!("nothing here uses {name} up"))
        });
        let help = (cx.profile.help.stale_trigger)(&machine[self.trigger].name);
        let finding =
            finding.help(help).states(set_in.into_iter().chain([fires_in])).transitions([fired]);
        Ok(Some(finding.subject(&machine[self.trigger].name).witness(cx.script(witness)?)))
    }

    /// Where no active state has a transition that names it, and the leaves to ask about there.
    fn deaf(&self, cx: &Context) -> Decided<(Set, Vec<StateId>)> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let sources: Vec<StateId> = self.users.iter().flat_map(|&id| machine.sources(id)).collect();
        let deaf = system.minus(reach.possible()?, system.any_active(sources.iter().copied())?)?;
        let mut leaves = system.states_in(deaf)?;
        // A leaf of another region has nothing to do with it.
        let is_elsewhere =
            |leaf: StateId| sources.iter().all(|&source| machine.can_coexist(source, leaf));
        leaves.retain(|&it| {
            machine[it].is_leaf()
                && !machine[it].is_implied
                && !is_elsewhere(it)
                && !cx.allows(ABOUT.rule, &[it], &[])
        });
        Ok((deaf, leaves))
    }

    /// The steps that take a transition only because the trigger is set.
    fn firings(&self, cx: &Context) -> Decided<Vec<(TransitionId, Act, Set)>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let allowed = system
            .any_active(machine.state_ids().filter(|&it| cx.allows(ABOUT.rule, &[it], &[])))?;
        let mut firings = Vec::new();
        for &edge in self.users.iter().filter(|&&id| !cx.allows(ABOUT.rule, &[], &[id])) {
            let probe = Probe::Takes {
                edge,
                source: None,
                when: system.minus(system.needing(edge, self.trigger)?, allowed)?,
                rival: None,
            };
            for act in reach.acts_for(edge) {
                firings.push((edge, act, system.before(Query::new(act, Set::ALL).with(probe))?));
            }
        }
        Ok(firings)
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
            "set jump\ntick\nset jump, grounded = true\ntick 2\nexpect state air\nexpect that not jump\n"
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
