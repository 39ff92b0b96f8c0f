use super::prelude::*;
use crate::analysis::system::{Pass, Quantity};
use crate::model::VariableId;
use crate::model::name::{as_word, code};
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::LostPress,
    severity: Severity::Warning,
    summary: "A press is lost between two states that would both have taken it.",
    explanation: "`pressed(b)` holds for one tick. If an earlier transition takes that tick, the press is \
        gone by the time that the next state looks, and the player sees a button that did nothing. Put \
        the transition for the press first, make the target `instant`, or make `b` a trigger with \
        `lasts`.\n\nIt is not reported where the winner reads the button, needs another press or a \
        trigger, or leads to a state that would have ignored the press. There is one finding a button.",
    example: "\
initial: idle
params: {moving: bool, jump: button}
states: [idle, walk, air]
transitions:
  - {from: idle, when: moving, to: walk}
  - {from: [idle, walk], when: pressed(jump), to: air}
  - {from: walk, when: not moving, to: idle}
  - {from: air, after: 0.5s, to: idle}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let mut presses: Vec<(VariableId, TransitionId)> = Vec::new();
    for id in machine.transition_ids() {
        let edges = machine[id].guard.condition.edges().into_iter();
        presses.extend(edges.filter(|&(_, is_press)| is_press).map(|(button, _)| (button, id)));
    }
    presses.sort_unstable();
    let search = |presses: &[(VariableId, TransitionId)]| {
        cx.decide(ABOUT.rule, Subject::Transition(presses[0].1), || {
            let (button, system) = (presses[0].0, cx.system()?);
            let pressed = system.button_edge(button, true, Pass::First)?;
            let takers = those(presses.iter().map(|it| it.1), |id| system.requires(id, pressed))?;
            Press { cx, button, takers }.finding()
        })
    };
    presses.chunk_by(|a, b| a.0 == b.0).filter_map(search).collect()
}

struct Press<'c, 'm> {
    cx: &'c Context<'m>,
    button: VariableId,
    /// The transitions that need it, in order.
    takers: Vec<TransitionId>,
}

impl Press<'_, '_> {
    fn finding(&self) -> Decided<Option<Finding>> {
        let machine = self.cx.machine;
        let ways = self.takers.iter().flat_map(|&id| machine.sources(id).map(move |it| (id, it)));
        first_answer(ways, |(loser, source)| {
            let in_line = machine.lineage(source).skip(1).chain(machine.subtree(source));
            let mut winners: Vec<TransitionId> =
                in_line.flat_map(|it| machine.outgoing(it)).collect();
            winners.sort_unstable();
            winners.dedup();
            winners.retain(|&it| {
                it < loser
                    && self.may_steal(it)
                    && !self.cx.allows(ABOUT.rule, &[source], &[it, loser])
            });
            first_answer(winners, |winner| self.loss(winner, loser, source))
        })
    }

    fn may_steal(&self, id: TransitionId) -> bool {
        let (transition, guard) = (&self.cx.machine[id], &self.cx.machine[id].guard);
        transition.answers(None)
            && transition.movement != Move::Internal
            && guard.triggers.is_empty()
            && !guard.condition.needs_an_edge(true)
            && !guard.condition.variables().contains(&self.button)
    }

    /// Where the next tick would take a press of the button, had that not been down before.
    fn listening(&self, winner: TransitionId) -> Decided<Set> {
        let (machine, system) = (self.cx.machine, self.cx.system()?);
        let target = machine[winner].movement.target();
        let is_near = |&&id: &&TransitionId| {
            machine
                .sources(id)
                .any(|source| target.is_none_or(|it| machine.can_coexist(source, it)))
        };
        let taking = |&id: &TransitionId| {
            let tick = Query { is_quiet: true, ..Query::new(Act::Tick, Set::ALL) };
            system.before(tick.with(Probe::takes(id, None)))
        };
        let taking = system.any(self.takers.iter().filter(is_near).map(taking))?;
        let was_up = system.bits_of(system.id(Quantity::WasHeld(self.button)))?;
        system.exists(system.given(taking, was_up)?, system.bits.unknowns)
    }

    fn loss(
        &self,
        winner: TransitionId,
        loser: TransitionId,
        source: StateId,
    ) -> Decided<Option<Finding>> {
        let (cx, machine) = (self.cx, self.cx.machine);
        let (reach, system) = (cx.reach()?, cx.system()?);
        let when = system.open(system.instance_from(loser, source), Pass::First)?;
        let reads_it =
            |id: TransitionId| machine[id].guard.condition.variables().contains(&self.button);
        let is_taker = |id: TransitionId| reads_it(id) && self.takers.binary_search(&id).is_ok();
        let tick =
            Query { avoids: Some(&is_taker), ..Query::new(Act::Tick, self.listening(winner)?) };
        let set = system.before(tick.with(Probe::Takes {
            edge: winner,
            source: None,
            when,
            rival: None,
        }))?;
        let Some(run) = reach.find(set, None)? else { return Ok(None) };

        let mut witness = Witness::through(reach, Step { run, act: Act::Tick, set })?;
        let thief = cx.arrow(witness.source_of(winner)?, winner);
        witness.run(Command::TICK)?;
        witness.expect_state_near(source);
        let press = code(&format!("pressed({})", as_word(&machine[self.button].name)));
        let finding = ABOUT
            .finding(format!(
                "{press} is lost on the tick that takes {thief}, though both states listen for it"
            ))
            .label(machine[loser].span, "this would have taken the press")
            .label(machine[winner].span, "this comes first, and the press is gone by the next tick")
            .help(format!(
                "put the transition for the press first, or make {} a trigger with `lasts`",
                cx.variable(self.button)
            ));
        let finding = finding.states([source]).transitions([winner, loser]);
        Ok(Some(finding.subject(&machine[self.button].name).witness(cx.script(witness)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{quiet_with, witness};

    #[test]
    fn the_first_step_eats_the_jump() {
        assert_eq!(
            witness(&ABOUT, &[]),
            "set moving = true\npress jump\ntick 2\nexpect state walk\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("[idle, walk], when", "idle, when")]);
        quiet_with(&ABOUT, &[("when: moving", "when: moving and not jump")]);
        quiet_with(
            &ABOUT,
            &[("when: moving", "when: pressed(go)"), ("jump: button", "jump: button, go: button")],
        );
        quiet_with(&ABOUT, &[("[idle, walk, air]", "{idle: , walk: {instant: true}, air: }")]);
        quiet_with(
            &ABOUT,
            &[("pressed(jump)", "jump"), ("button", "{type: trigger, lasts: 80ms}")],
        );
        quiet_with(&ABOUT, &[("when: moving", "on: step")]);
    }
}
