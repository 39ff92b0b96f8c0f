use super::prelude::*;
use crate::model::name::{as_word, code};
use crate::model::{Action, Condition, Machine, TimerId};

pub const ABOUT: About = About {
    rule: Rule::AbandonedTimer,
    severity: Severity::Warning,
    summary: "A timer outlives the state that waits for it, and its expiry then moves another.",
    explanation: "It is started in one state only, which waits for it to expire. Another way out leaves it \
        running, and the expiry alone then takes a transition in a state that can also be reached with \
        the timer never started. So a delayed step goes ahead after it was called off. `stop` the timer \
        in the state's `exit`.\n\nA timer that some condition asks `running()` of is a cooldown or a \
        buff, and is left alone. So is one whose expiry moves nothing, or only another region.",
    example: "\
initial: lobby
timers: {handover: 3s}
states: [lobby, picking, loading]
transitions:
  - {from: lobby, on: all_ready, to: picking}
  - {from: picking, on: picked, do: start handover}
  - {from: picking, on: dropped, to: lobby}
  - {from: \"*\", when: expired(handover), do: stop handover, to: loading}
  - {from: loading, on: failed, to: lobby}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let search = |timer: TimerId| {
        let owner = owner_of(cx.machine, timer)?;
        cx.decide(ABOUT.rule, Subject::State(owner), || finding(cx, timer, owner))
    };
    cx.machine.timer_ids().filter_map(search).collect()
}

/// The one state in which the timer is started, unless something asks whether that is running.
pub fn owner_of(machine: &Machine, timer: TimerId) -> Option<StateId> {
    let (start, mut owners) = (Action::Start(timer), Vec::new());
    for (id, state) in machine.state_ids().zip(&machine.states) {
        owners.extend(
            (state.enter.contains(&start) || state.update.contains(&start)).then_some(Some(id)),
        );
        owners.extend(state.exit.contains(&start).then_some(None));
    }
    for (id, transition) in machine.transition_ids().zip(&machine.transitions) {
        transition.guard.condition.for_each_term(&mut |term| {
            owners.extend((*term == Condition::Running(timer)).then_some(None));
        });
        match transition.movement {
            _ if !transition.actions.contains(&start) => {}
            Move::Internal => owners.extend(machine.sources(id).map(Some)),
            movement => owners.push(movement.target()),
        }
    }
    owners.dedup();
    if let [only] = owners[..] { only } else { None }
}

fn finding(cx: &Context, timer: TimerId, owner: StateId) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let expired = system.condition(&Condition::Expired(timer))?;
    let on_expiry = |id: TransitionId| {
        let leaves = machine[id].movement != Move::Internal && machine[id].answers(None);
        Ok(leaves && system.guard(id)? == expired)
    };
    let expiries = those(machine.transition_ids(), on_expiry)?;
    let taking_in = |edge: TransitionId, state: StateId| {
        let probe = Probe::Takes { edge, source: None, when: system.active(state)?, rival: None };
        let is_in_line = |it| machine.is_within(it, state) || machine.is_within(state, it);
        match machine.sources(edge).any(is_in_line) {
            true => reach.find_step([Act::Tick], probe, Set::ALL),
            false => Ok(None),
        }
    };
    if first_answer(&expiries, |&id| taking_in(id, owner))?.is_none() {
        return Ok(None);
    }
    let unstopped = without_stops(machine, timer);
    let fresh = Reach::of(&unstopped, cx.environment, &system.budget)?;
    let untouched =
        Condition::Any(vec![Condition::Running(timer), Condition::Expired(timer)]).negated();

    let elsewhere =
        machine.state_ids().filter(|&it| machine[it].is_leaf() && !machine.can_coexist(it, owner));
    let cases = elsewhere.flat_map(|leaf| expiries.iter().map(move |&id| (leaf, id)));
    first_answer(
        cases.filter(|&(leaf, id)| !cx.allows(ABOUT.rule, &[owner, leaf], &[id])),
        |(leaf, id)| {
            let Some(step) = taking_in(id, leaf)? else { return Ok(None) };
            let never_started = Condition::All(vec![Condition::In(leaf), untouched.clone()]);
            if fresh.find(fresh.system.condition(&never_started)?, Some(leaf))?.is_none() {
                return Ok(None);
            }
            let mut witness = Witness::through(reach, step)?;
            witness.expect_path(leaf)?;
            let (name, home) = (&machine[timer].name, cx.name(owner));
            let message = format!(
                "{} is left running when {home} is left, and its expiry then takes {}",
                code(name),
                cx.arrow(leaf, id)
            );
            let finding = ABOUT
                .finding(message)
                .label(machine[id].span, format!("this is taken in {} too", cx.name(leaf)))
                .label(machine[owner].span, "only this state starts it")
                .help(format!(
                    "add {} to the `exit` of {home}",
                    code(&format!("stop {}", as_word(name)))
                ));
            Ok(Some(
                finding
                    .states([owner, leaf])
                    .transitions([id])
                    .subject(name)
                    .witness(cx.script(witness)?),
            ))
        },
    )
}

/// In this machine a timer that is stopped has never been started.
fn without_stops(machine: &Machine, timer: TimerId) -> Machine {
    let mut copy = machine.clone();
    let of_states =
        copy.states.iter_mut().flat_map(|it| [&mut it.enter, &mut it.update, &mut it.exit]);
    for actions in of_states.chain(copy.transitions.iter_mut().map(|it| &mut it.actions)) {
        actions.retain(|&action| action != Action::Stop(timer));
    }
    copy
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages_in, quiet_with, witness};

    #[test]
    fn the_map_loads_after_the_match_was_called_off() {
        assert_eq!(
            witness(&ABOUT, &[]),
            "send all_ready\nsend picked\nwait 2.98s\nsend dropped\ntick\nexpect path lobby -> picking -> lobby -> loading\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("dropped, to", "dropped, do: stop handover, to")]);
        quiet_with(&ABOUT, &[("from: \"*\"", "from: picking")]);
        quiet_with(&ABOUT, &[("handover, to: loading", "handover")]);
        quiet_with(&ABOUT, &[("all_ready, to", "all_ready, when: not running(handover), to")]);
    }

    #[test]
    fn a_round_and_a_buff_are_meant_to_run_on() {
        let round = "
initial: lobby
timers: {round: 120s}
states: {lobby: , playing: , shop: , over: {final: true}}
transitions:
  - {from: lobby, on: go, do: start round, to: playing}
  - {from: playing, on: buy, to: shop}
  - {from: shop, on: back, to: playing}
  - {from: '*', when: expired(round), to: over}";
        let buff = "
initial: idle
timers: {rage: 10s}
states: {idle: , drink: {enter: start rage}, tired: }
transitions:
  - {from: idle, on: potion, to: drink}
  - {from: [drink, tired], after: 1s, to: idle}
  - {from: '*', when: expired(rage), do: stop rage, to: tired}";
        for yaml in [round, buff] {
            assert_eq!(messages_in(&ABOUT, yaml), [""; 0]);
        }
    }
}
