use super::prelude::*;
use super::{stack_misuse, stepped_over, stranded_state, trap_state};
use crate::analysis::reach::{Escape, RunId};
use crate::analysis::system::Quantity;
use crate::analysis::traversal::Bounds;
use crate::model::Machine;
use crate::model::name::listed;
use crate::program::SHUT;
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::SoftLock,
    severity: Severity::Warning,
    summary: "A run gets to a point from which an active state is never left, or `home` is out of reach.",
    explanation: "With the values that the message names, no way out of the leaf opens again, whatever \
        the game sends and however long it waits. Other regions may go on, and restarting, being \
        suspended and travel are not leaving. Add a way out for those values, or keep the machine from \
        getting there.\n\nWith `home`, it is also reported where the machine can never again get to one \
        of those states or to a top-level `final` one.\n\nA leaf is left alone if it lies in a `final` \
        or `external` state or is the only one of its region, and where `trap-state`, `dead-transition`, \
        `stack-misuse`, `stranded-state` or `stepped-over` gives the cause. So is an initial state that \
        only ever pushes others, for as long as it can. It is a note for a region that rests in its \
        `initial` while others move, and in Unity and Godot files.",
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

const WORTH_A_TRY: u64 = 500_000;

/// A leaf, and a run into situations from which it is never left.
struct Lock {
    leaf: StateId,
    run: RunId,
    set: Set,
    is_rest: bool,
}

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let explained = explained_states(cx);
    let is_explained = |state: StateId| {
        let is_stranded = |finding: &Finding| finding.states.last() == Some(&state);
        explained.binary_search(&state).is_ok()
            || stranded_state::findings(cx).iter().any(is_stranded)
    };
    let is_suspect = |&leaf: &StateId| {
        trap_state::is_suspect(cx, leaf) && !machine.lineage(leaf).any(is_explained)
    };
    let search = |leaf| cx.decide(ABOUT.rule, Subject::State(leaf), || lock(cx, leaf, &explained));
    let mut locks: Vec<Lock> = machine.state_ids().filter(is_suspect).filter_map(search).collect();
    locks.sort_by_key(|lock| lock.is_rest);

    let mut findings: Vec<Finding> = Vec::new();
    for lock in &locks {
        if !findings.iter().any(|finding| finding.states.contains(&lock.leaf)) {
            let finding = || finding(cx, lock, &locks).map(Some);
            findings.extend(cx.decide(ABOUT.rule, Subject::State(lock.leaf), finding));
        }
    }
    let locked = locks.iter().filter(|lock| !lock.is_rest).map(|lock| lock.leaf);
    let stuck_in: Vec<StateId> = explained.iter().copied().chain(locked).collect();
    if !machine.home.is_empty() {
        cx.decide(ABOUT.rule, Subject::Machine, || exiles(cx, stuck_in, &mut findings).map(Some));
    }
    findings
}

/// Those in which another rule gives the cause of being stuck, or that allow it. In rising order.
fn explained_states(cx: &Context) -> Vec<StateId> {
    let is_trap = |&leaf: &StateId| {
        trap_state::is_suspect(cx, leaf)
            && cx.reach().is_ok_and(|reach| reach.may_enter(leaf))
            && trap_state::is_never_left(cx, leaf) == Ok(true)
    };
    let mut states: Vec<StateId> = cx.machine.state_ids().filter(is_trap).collect();
    states.extend(stack_misuse::passed_over(cx).iter().map(|it| it.source));
    states.extend(stepped_over::misses(cx).iter().flat_map(|miss| &miss.stuck_in));
    states.extend(cx.machine.state_ids().filter(|&state| cx.allows(ABOUT.rule, &[state], &[])));
    states.sort_unstable();
    states
}

fn lock(cx: &Context, leaf: StateId, explained: &[StateId]) -> Decided<Option<Lock>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let here = system.active(leaf)?;
    if !reach.may_enter(leaf) {
        return Ok(None);
    }
    let exits = exits(cx, leaf)?;
    // While it is suspended, the states above it may open a way.
    let bounds = Bounds::within(if system.id(Quantity::Depth).is_some() { Set::ALL } else { here });
    let search = |from: Set, goal: Set, is_rest: bool| {
        let lost = reach.find_lost(Escape { from, goal, bounds: bounds.clone() }, |set| {
            plainest_run(reach, set, Some(leaf))
        })?;
        let Some((run, set)) = lost else { return Ok(None) };
        let has_dead_exits =
            !exits.is_empty() && !holds_for_any(&exits, |&(id, _)| Ok(!cx.is_dead(id)?))?;
        Ok((!has_dead_exits).then_some(Lock { leaf, run, set, is_rest }))
    };
    let leaving = leaving(cx, &exits, here)?;
    if !is_place_of_rest(machine, leaf, &exits) || system.is_within(here, leaving)? {
        return search(here, leaving, false);
    }
    // Where another region has come to its end, or is stuck, a standstill says nothing of this one.
    let has_ended = |&state: &StateId| machine[state].is_final || cx.environment.is_external(state);
    let others = system
        .any_active(machine.state_ids().filter(has_ended).chain(explained.iter().copied()))?;
    let is_another =
        |state: Option<StateId>| state.is_none_or(|it| it != leaf && machine[it].is_leaf());
    match search(system.minus(here, others)?, reach.arriving(&is_another)?, false)? {
        None if cx.wants_notes(ABOUT.rule) && !exits.is_empty() => search(here, leaving, true),
        standstill => Ok(standstill),
    }
}

/// Whether its region begins there. The top counts if the leaf is just the base of a stack.
fn is_place_of_rest(machine: &Machine, leaf: StateId, exits: &[Exit]) -> bool {
    let mut lane = machine.lineage(leaf).take_while(|&outer| !machine.is_region(outer));
    lane.all(|state| match machine[state].parent {
        Some(parent) => machine[parent].initial == Some(state),
        None => machine.initial == state && exits.is_empty(),
    })
}

/// A transition, and the step's probe for its ending a visit to the leaf.
type Exit = (TransitionId, Probe<'static>);

/// Those that need the least come first.
fn exits(cx: &Context, leaf: StateId) -> Decided<Vec<Exit>> {
    let (machine, system) = (cx.machine, cx.system()?);
    let mut exits = Vec::new();
    for (id, source) in trap_state::ways_out(cx, leaf) {
        if !matches!(machine[id].movement, Move::Push(_)) {
            let when = trap_state::leaving(system, id, source, leaf)?;
            let probe = Probe::Takes { edge: id, source: Some(source), when, rival: None };
            exits.extend((!when.is_empty()).then_some((id, probe)));
        }
    }
    if system.id(Quantity::Depth).is_some() {
        // It is active or suspended until it is left, so any `reset` exits it.
        let here = system.active(leaf)?;
        for id in
            machine.transition_ids().filter(|&id| matches!(machine[id].movement, Move::Reset(_)))
        {
            let restarts =
                system.any(system.instances(id).map(|way| system.leading_into(way, here)))?;
            let when = system.not(restarts)?;
            exits.extend(
                (!when.is_empty())
                    .then_some((id, Probe::Takes { edge: id, source: None, when, rival: None })),
            );
        }
    }
    exits.sort_by_key(|&(id, _)| (machine[id].is_timed(), machine[id].answers(None)));
    Ok(exits)
}

/// Where the next tick or event can take one of `exits`, or as much of that as holds `here`.
fn leaving(cx: &Context, exits: &[Exit], here: Set) -> Decided<Set> {
    let (reach, system) = (cx.reach()?, cx.system()?);
    let mut set = Set::NONE;
    for &(id, probe) in exits {
        for act in reach.acts_for(id).into_iter().filter(|act| !matches!(act, Act::Travel(_))) {
            let step = system
                .before(Query { forgets_inputs: true, ..Query::new(act, Set::ALL) }.with(probe))?;
            set = system.or(set, system.downward_closure(step, system.bits.cues)?)?;
            if system.is_within(here, set)? {
                return Ok(set);
            }
        }
    }
    Ok(set)
}

/// It names each of `all` that is locked at the same point, as those share a cause.
fn finding(cx: &Context, lock: &Lock, all: &[Lock]) -> Decided<Finding> {
    let (machine, system, leaf) = (cx.machine, cx.system()?, lock.leaf);
    let mut witness = arrive(cx, lock.run, lock.set)?;
    let point = witness.point();
    let companions =
        those(all, |it| Ok(it.is_rest == lock.is_rest && system.admits(it.set, &point)?))?;
    let leaves: Vec<StateId> = companions.iter().map(|it| it.leaf).collect();
    let exits: Vec<TransitionId> = exits(cx, leaf)?.into_iter().map(|(id, _)| id).collect();
    let gates = witness.runner().snapshot().active.iter().flat_map(|visit| &visit.gates);
    let has_missed = gates
        .into_iter()
        .any(|&(gate, time)| time == SHUT && exits.contains(&system.program[gate].edge));
    let once = match values(cx, lock.set, &witness, &leaves)? {
        once if once.is_empty() && has_missed => " once a `chance` has missed".to_owned(),
        once if once.is_empty() && exits.is_empty() => ", but only suspended".to_owned(),
        once if once.is_empty() => " once its transitions have closed".to_owned(),
        once => once,
    };

    let mut events: Vec<_> = exits.iter().flat_map(|&id| &machine[id].events).collect();
    events.sort_unstable();
    events.dedup();
    events.into_iter().try_for_each(|&event| witness.run(Command::Send(event, Vec::new())))?;
    let longest = exits.iter().map(|&id| machine[id].after.longest()).max().unwrap_or(0);
    witness.run(Command::repeat(longest.div_ceil(machine.dt()).max(1), vec![Command::TICK]))?;
    witness.expect_state_near(leaf);

    let (name, verb) = (cx.name(leaf), if leaves.len() == 1 { "is" } else { "are" });
    let help = match exits.is_empty() {
        _ if has_missed => format!(
            "a miss stands until {name} is entered again: add `for: 1s` to roll once a second, or another way out"
        ),
        true => format!("add a way out of {name}, or mark it `final: true` if it is meant to stay"),
        false => format!(
            "add a transition from {name} that is open{once}, or keep the machine from getting there like that"
        ),
    };
    let mut finding = ABOUT
        .finding(format!("{} {verb} never left{once}", cx.names(&leaves)))
        .label(machine[leaf].span, "the machine stays here for good")
        .help(help);
    for id in exits
        .into_iter()
        .filter(|&id| machine[id].from.iter().any(|&it| machine.is_within(leaf, it)))
    {
        finding = finding.label(machine[id].span, "this never opens again");
    }
    Ok(finding.states(leaves).note_if(lock.is_rest).witness(cx.script(witness)?))
}

/// Adds a finding for each place from which neither `home`, the end, nor a state in which the
/// machine is known to be stuck can be reached.
fn exiles(cx: &Context, mut stuck_in: Vec<StateId>, findings: &mut Vec<Finding>) -> Decided<()> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let ends = machine.top_level_states().filter(|&state| machine[state].is_final);
    let safe = reach.entering(&machine.home.iter().copied().chain(ends).collect::<Vec<_>>())?;
    let home = listed(machine.home.iter().map(|&state| cx.name(state)), "or");
    loop {
        let goal = system.or(safe, system.any_active(stuck_in.iter().copied())?)?;
        let escape = Escape { from: Set::ALL, goal, bounds: Bounds::within(Set::ALL) };
        let Some((run, lost)) = reach.find_lost(escape, |set| plainest_run(reach, set, None))?
        else {
            return Ok(());
        };
        let mut witness = arrive(cx, run, lost)?;
        let leaves: Vec<StateId> = witness.runner().leaves().collect();
        let once = values(cx, lost, &witness, &leaves)?;
        witness.expect_state_near(leaves[0]);
        let finding = ABOUT
            .finding(format!("there is no way back to {home} from {}{once}", cx.names(&leaves)))
            .label(machine[leaves[0]].span, "from here on the game is shut out")
            .label(machine[machine.home[0]].span, "meant to stay within reach")
            .help(format!(
                "add a way from {}, or from a state that it leads to, to {home}",
                cx.name(leaves[0])
            ));
        stuck_in.extend(&leaves);
        findings.push(finding.states(leaves).witness(cx.script(witness)?));
    }
}

/// A run into `set`. One in which its timers have run out is the easiest to explain.
fn plainest_run(reach: &Reach, set: Set, focus: Option<StateId>) -> Decided<Option<RunId>> {
    let system = &reach.system;
    let Some(run) = reach.find(set, focus)? else { return Ok(None) };
    let timers = system
        .registers_in(set)?
        .into_iter()
        .filter(|&id| matches!(system.quantity(id), Quantity::TimeLeft(_)));
    let run_out = system.and(set, system.bits_of(timers)?.set())?;
    Ok(Some(
        system
            .budget
            .within(WORTH_A_TRY, || reach.find(run_out, focus))
            .ok()
            .flatten()
            .unwrap_or(run),
    ))
}

fn arrive<'c, 'm>(cx: &'c Context<'m>, run: RunId, set: Set) -> Decided<Witness<'c, 'm>> {
    let (system, mut witness) = (cx.system()?, Witness::new(cx.reach()?, run));
    witness.prepare(Act::Tick, system.and(set, system.assumed)?)?;
    Ok(witness)
}

/// " once attempts == 3": what keeps a run in `set`, besides its being in `leaves`.
fn values(cx: &Context, set: Set, witness: &Witness, leaves: &[StateId]) -> Decided<String> {
    let (system, point) = (cx.system()?, witness.point());
    let states = leaves.iter().flat_map(|&leaf| cx.machine.lineage(leaf));
    let lanes =
        states.filter_map(|it| system.id(Quantity::Innermost(system.program.layout.lane_of(it))));
    cx.clause("once", system.given(set, system.bits_at(&point, lanes)?)?, &point)
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{findings_in, messages, messages_in, quiet_with, witness};
    use crate::render::Severity;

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
    fn a_pause_screen_is_no_way_out() {
        let pause = [
            ("wait]", "wait, paused]"),
            (
                "transitions:",
                "transitions:\n  - {from: \"*\", on: pause, push: paused}\n  - {from: paused, on: back, pop: true}",
            ),
        ];
        assert_eq!(messages(&ABOUT, &pause), ["wait is never left once attempts == 3"]);
        let base = "initial: a\nstates: [a, b]\ntransitions: [{from: a, on: go, push: b}, {from: b, on: go, pop: true}]";
        assert_eq!(messages_in(&ABOUT, base), [""; 0]);
    }

    #[test]
    fn a_region_may_rest_while_others_move() {
        let yaml = "
initial: both
vars: {seen: bool}
states:
  both:
    parallel: true
    states:
      hint: {initial: hidden, states: [hidden, shown]}
      body: {initial: stand, states: [stand, run]}
transitions:
  - {from: hidden, when: not seen, do: seen = true, to: shown}
  - {from: shown, after: 2s, to: hidden}
  - {from: stand, on: go, to: run}
  - {from: run, on: stop, to: stand}";
        let levels = |yaml: &str| {
            findings_in(&ABOUT, yaml)
                .into_iter()
                .map(|it| (it.severity, it.message))
                .collect::<Vec<_>>()
        };
        assert_eq!(levels(yaml), [(Severity::Note, "hidden is never left once seen".to_owned())]);
        assert_eq!(
            levels(&yaml.replace("on: go,", "on: go, when: not seen,")),
            [(Severity::Warning, "hidden and stand are never left once seen".to_owned())]
        );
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
