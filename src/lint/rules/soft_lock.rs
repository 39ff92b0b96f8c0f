use super::prelude::*;
use super::{stack_misuse, stepped_over, trap_state};
use crate::analysis::flood::{Bounds, Direction, Flood};
use crate::analysis::reach::RunId;
use crate::analysis::system::{Pass, Quantity, RegisterId};
use crate::model::name::listed;
use crate::program::Test;
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::SoftLock,
    severity: Severity::Warning,
    summary: "A run gets to a point from which no transition is ever taken, or `home` is out of reach.",
    explanation: "The state has ways out on paper, but with the values that it can be entered with, \
        none of them opens again, whatever the game sends and however long it waits. The message \
        names those values. Add a way out for them, or keep the machine from getting there.\n\nWith \
        `home`, it is also reported where the machine can still move, but never again get to one of \
        those states or to a top-level `final` one. Travel does not count as a way.\n\nIt is not \
        reported while a `final` or `external` state is active, nor where `trap-state`, \
        `stack-misuse` or `stepped-over` gives the cause. Where the search for a way out is too large \
        for the budget, this rule says nothing, and there is no `analysis-incomplete`. In Unity and \
        Godot files it is a note.",
    example: "\
initial: connect
vars: {attempts: {type: int, min: 0, max: 3}}
states: [connect, wait]
transitions:
  - {from: connect, on: failed, do: attempts += 1, to: wait}
  - {from: wait, after: 1s, when: attempts < 3, to: connect}
",
    check: Check::Here(check),
};

/// What the search for a way out of one state may cost, as a share of the budget.
const SHARE: u64 = 48;
/// The same for the way home.
const HOME_SHARE: u64 = 16;

fn check(cx: &Context) -> Vec<Finding> {
    let has_one_leaf = cx.machine.states.iter().filter(|state| state.is_leaf()).nth(1).is_none();
    if has_one_leaf || cx.is_engine_file() && cx.options.level(ABOUT.rule, Severity::Note).is_none()
    {
        return Vec::new();
    }
    let mut findings = Vec::new();
    // Proving that there is a way out takes every counter exactly, so it is only tried.
    _ = search(cx, &mut findings);
    findings.into_iter().map(|finding| finding.note_if(cx.is_engine_file())).collect()
}

fn search(cx: &Context, findings: &mut Vec<Finding>) -> Decided<()> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let is_meant = |&state: &StateId| {
        machine[state].is_final || cx.game.is_external(state) || machine[state].is_implied
    };
    let suspects = system
        .minus(reach.possible()?, system.any_active(machine.state_ids().filter(is_meant))?)?;
    let mut suspects = system.minus(suspects, surely_moves(system)?)?;
    if suspects.is_empty() && machine.home.is_empty() {
        return Ok(());
    }
    let share = |share: u64| (cx.options.budget / share).min(system.budget.left() / 4);
    let mut explained = system.any_active(explained_states(cx)?)?;
    suspects = system.minus(suspects, explained)?;
    for leaf in system.states_in(suspects)?.into_iter().filter(|&it| machine[it].is_leaf()) {
        let here = system.and(suspects, system.active(leaf)?)?;
        if let Ok(Some(finding)) = system.budget.within(share(SHARE), || standstill(cx, leaf, here))
        {
            let locked = system.all(finding.states.iter().map(|&state| system.active(state)))?;
            (suspects, explained) =
                (system.minus(suspects, locked)?, system.or(explained, locked)?);
            findings.push(finding);
        }
    }
    if machine.home.is_empty() {
        return Ok(());
    }
    while let Some(finding) = system.budget.within(share(HOME_SHARE), || exile(cx, explained))? {
        explained = system.or(explained, system.any_active(finding.states.iter().copied())?)?;
        findings.push(finding);
    }
    Ok(())
}

/// Those in which another rule gives the cause of being stuck.
fn explained_states(cx: &Context) -> Decided<Vec<StateId>> {
    let (machine, reach) = (cx.machine, cx.reach()?);
    let suspects = machine
        .state_ids()
        .filter(|&state| trap_state::is_suspect(cx, state) && reach.may_enter(state));
    let mut states = those(suspects, |leaf| trap_state::is_never_left(cx, leaf))?;
    states.extend(stack_misuse::passed_over(cx).iter().map(|it| it.source));
    states.extend(stepped_over::misses(cx).iter().flat_map(|miss| &miss.stuck_in));
    states.extend(machine.state_ids().filter(|&state| cx.allows(ABOUT.rule, &[state], &[])));
    Ok(states)
}

/// Where the game can open some transition by its inputs and by waiting alone. This settles nearly
/// every state with no search.
fn surely_moves(system: &System) -> Decided<Set> {
    let machine = system.machine;
    let is_up_to_the_game = |&id: &TransitionId| {
        let condition = &machine[id].guard.condition;
        let is_timed = machine[id].after > 0
            || machine[id].held_for.is_some()
            || !condition.edges().is_empty();
        let reads_what_drifts = !condition.timers().is_empty()
            || is_timed && condition.variables().iter().any(|&it| machine[it].is_var);
        machine[id].before.is_none() && !reads_what_drifts
    };
    let ways = machine.transition_ids().filter(is_up_to_the_game).flat_map(|id| system.ways(id));
    system.any(ways.map(|way| {
        let open = system
            .passing(way, Pass::First, |test| !matches!(test, Test::After(_) | Test::HeldFor(_)))?;
        let open = system.exists(system.and(open, system.assumed)?, system.bits.inputs)?;
        system.downward_closure(
            system.at_rest(system.exists(open, system.bits.was_held)?)?,
            system.bits.cues,
        )
    }))
}

/// A run into the part of `here` from which no transition is ever taken.
fn standstill(cx: &Context, leaf: StateId, here: Set) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let states = system.states_in(here)?;
    // Waiting changes no state, but it may lead to values with which a transition is sure.
    let within = system
        .exists(here, system.bits_of(system.inventory.ids().filter(|&id| !is_lane(system, id)))?)?;
    let stays = system.all(system.acts_in(&states).into_iter().map(|act| {
        let query =
            Query { avoids: Some(&|_| true), states: Some(&states), ..Query::new(act, Set::ALL) };
        system.for_all(
            system.or(system.before(query)?, system.not(system.assumed)?)?,
            system.bits.inputs,
        )
    }))?;
    let waits = Bounds { takes_edges: false, ..Bounds::within(within) };
    let moves = Flood::new(system, Direction::Backward, system.minus(within, stays)?, waits)?
        .completed(system)?;
    let locked = system.minus(within, moves.seen)?;
    let Some(run) = reach.find(system.and(locked, here)?, Some(leaf))? else { return Ok(None) };

    let (mut witness, once) = arrive(cx, run, locked)?;
    let leaves: Vec<StateId> = witness.runner().leaves().collect();
    let ways_out = witness.runner().candidates();
    let mut events: Vec<_> = ways_out.iter().flat_map(|&id| &machine[id].events).collect();
    events.sort_unstable();
    events.dedup();
    events.into_iter().try_for_each(|&event| witness.run(Command::Send(event, Vec::new())))?;
    let longest = ways_out.iter().map(|&id| machine[id].after).max().unwrap_or(0);
    witness.run(Command::repeat(
        longest.div_ceil(machine.tick_length()).max(1),
        vec![Command::TICK],
    ))?;
    witness.expect_state_near(leaf);

    let (names, verb) = (cx.names(&leaves), if leaves.len() == 1 { "is" } else { "are" });
    let once = if once.is_empty() { " once its transitions have closed".to_owned() } else { once };
    let mut finding = Finding::new(ABOUT.rule, format!("{names} {verb} never left{once}"))
        .label(machine[leaf].span, "the machine stands still here for good")
        .help(format!("add a transition from {} that is open{once}, or keep the machine from getting there like that", cx.name(leaf)));
    for id in ways_out.into_iter().filter(|&id| !machine[id].wildcard) {
        finding = finding.label(machine[id].span, "this never opens again");
    }
    Ok(Some(finding.states(leaves).witness(cx.script(witness)?)))
}

/// A run to where neither `home`, the end, nor what is `explained` can be reached.
fn exile(cx: &Context, explained: Set) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let ends = machine.top_level_states().filter(|&state| machine[state].is_final);
    let safe: Vec<StateId> = machine.home.iter().copied().chain(ends).collect();
    let goal = system.or(explained, reach.entering(&safe)?)?;
    let back = Flood::new(system, Direction::Backward, goal, Bounds::within(reach.possible()?))?
        .completed(system)?;
    let lost = system.minus(reach.possible()?, back.seen)?;
    let Some(run) = reach.find(lost, None)? else { return Ok(None) };

    let (mut witness, once) = arrive(cx, run, lost)?;
    let leaves: Vec<StateId> = witness.runner().leaves().collect();
    witness.expect_state_near(leaves[0]);
    let home = listed(machine.home.iter().map(|&state| cx.name(state)), "or");
    let finding = Finding::new(
        ABOUT.rule,
        format!("there is no way back to {home} from {}{once}", cx.names(&leaves)),
    )
    .label(machine[leaves[0]].span, "from here on the game is shut out")
    .label(machine[machine.home[0]].span, "meant to stay within reach")
    .help(format!(
        "add a way from {}, or from a state that it leads to, to {home}",
        cx.name(leaves[0])
    ));
    Ok(Some(finding.states(leaves).witness(cx.script(witness)?)))
}

/// A witness that gets into `set`, and " once attempts == 3" for the values that keep it there.
fn arrive<'c, 'm>(cx: &'c Context<'m>, run: RunId, set: Set) -> Decided<(Witness<'c, 'm>, String)> {
    let system = cx.system()?;
    let mut witness = Witness::new(cx.reach()?, run);
    witness.prepare(Act::Tick, system.and(set, system.assumed)?)?;
    let point = witness.point();
    let lanes = system.bits_at(&point, system.inventory.ids().filter(|&id| is_lane(system, id)))?;
    let once = cx.clause("once", system.given(set, lanes)?, &point)?;
    Ok((witness, once))
}

fn is_lane(system: &System, id: RegisterId) -> bool {
    matches!(system.quantity(id), Quantity::Innermost(_))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, messages_in, quiet_with, witness};

    #[test]
    fn names_the_values_that_lock_it() {
        assert_eq!(messages(&ABOUT, &[]), ["wait is never left once attempts == 3"]);
        assert!(witness(&ABOUT, &[]).ends_with("send failed\nwait 1s\nexpect state wait\n"));
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("attempts < 3", "attempts <= 3")]);
        quiet_with(&ABOUT, &[("[connect, wait]", "{connect: , wait: {update: attempts -= 1}}")]);
        quiet_with(&ABOUT, &[("[connect, wait]", "{connect: , wait: {final: true}}")]);
        quiet_with(&ABOUT, &[("attempts < 3", "attempts > 5")]);
    }

    #[test]
    fn a_dead_end_that_still_moves_is_one_finding_with_home() {
        let yaml = "
initial: title
states: [title, options, controls]
transitions:
  - {from: title, on: open, to: options}
  - {from: options, on: open, to: controls}
  - {from: controls, on: back, to: options}
";
        assert_eq!(messages_in(&ABOUT, yaml), [""; 0]);
        assert_eq!(
            messages_in(&ABOUT, &format!("{yaml}home: title")),
            ["there is no way back to title from options"]
        );
    }
}
