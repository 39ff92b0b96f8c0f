use super::prelude::*;
use super::stack_misuse;
use crate::analysis::reach::Escape;
use crate::analysis::system::Quantity;
use crate::analysis::traversal::Bounds;
use crate::model::{Machine, limits};
use crate::sim::Expectation;

pub const ABOUT: About = About {
    rule: Rule::StrandedState,
    severity: Severity::Warning,
    summary: "A `to` leaves a pushed state, and the state beneath is never resumed or exited.",
    explanation: "`to` replaces only the state on top. The one beneath stays suspended, so its `exit` \
        never runs: the level's music plays on over the credits. Write `reset`, which exits the whole \
        stack.\n\nIt is reported only if the pushed state has a `pop` too, the state beneath has `exit` \
        actions, and no run gets back to it without travel. Where the stack fills up, `stack-misuse` \
        gives the cause instead.",
    example: "\
initial: play
states:
  play: {enter: start_music, exit: stop_music}
  paused:
  credits: {final: true}
transitions:
  - {from: play, on: pause, push: paused}
  - {from: paused, on: resume, pop: true}
  - {from: paused, on: quit, to: credits}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    findings(cx).to_vec()
}

/// The last state of each is the one that stays suspended.
pub fn findings<'c>(cx: &'c Context) -> &'c [Finding] {
    cx.shared.stranded.get_or_init(|| search(cx))
}

fn search(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let mut pushed: Vec<StateId> = machine
        .transitions
        .iter()
        .filter_map(|it| match it.movement {
            Move::Push(target) => Some(target),
            _ => None,
        })
        .collect();
    pushed.sort_unstable();
    pushed.dedup();
    pushed.retain(|&top| {
        transitions_within(machine, top).any(|(id, _)| machine[id].movement == Move::Pop)
    });
    let has_exits = machine.states.iter().any(|state| !state.exit.is_empty());
    if pushed.is_empty()
        || !has_exits
        || stack_misuse::passed_over(cx)
            .iter()
            .any(|it| machine[it.transition].movement != Move::Pop)
    {
        return Vec::new();
    }
    let leaves = |top: StateId| {
        let is_away = move |&(id, _): &(TransitionId, StateId)| matches!(machine[id].movement, Move::To(target) if !machine.is_within(target, top));
        transitions_within(machine, top).filter(is_away)
    };
    let mut ways: Vec<(TransitionId, StateId)> = pushed.into_iter().flat_map(leaves).collect();
    ways.retain(|&(id, source)| !cx.allows(ABOUT.rule, &[source], &[id]));
    ways.sort_unstable();
    let search = |ways: &[(TransitionId, StateId)]| {
        let places =
            ways.iter().flat_map(|&way| (0..limits::STACK_DEPTH).map(move |place| (way, place)));
        let search = || first_answer(places, |(way, place)| finding(cx, way, place));
        cx.decide(ABOUT.rule, Subject::Transition(ways[0].0), search)
    };
    ways.chunk_by(|a, b| a.0 == b.0).filter_map(search).collect()
}

fn transitions_within(
    machine: &Machine,
    top: StateId,
) -> impl Iterator<Item = (TransitionId, StateId)> {
    machine
        .subtree(top)
        .flat_map(|state| machine.outgoing(state).into_iter().map(move |id| (id, state)))
}

/// For the states that are suspended at `place`, the top of the stack.
fn finding(
    cx: &Context,
    (id, source): (TransitionId, StateId),
    place: usize,
) -> Decided<Option<Finding>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let counts =
        |&state: &StateId| !machine[state].exit.is_empty() && !cx.allows(ABOUT.rule, &[state], &[]);
    let on_top = system.not(system.at_least(Quantity::Depth, place as i64 + 2)?)?;
    let when = system.and(
        on_top,
        system
            .any(machine.state_ids().filter(counts).map(|state| system.suspended(state, place)))?,
    )?;
    let leaving = Probe::Takes { edge: id, source: Some(source), when, rival: None };
    let still_there = system.at_least(Quantity::Depth, place as i64 + 1)?;
    if reach.find_step(reach.acts_for(id), leaving, still_there)?.is_none() {
        return Ok(None);
    }
    let goal = system.and(freeing(cx, on_top)?, still_there)?;
    let escape = Escape { from: still_there, goal, bounds: Bounds::within(still_there) };
    let Some((step, _)) =
        reach.find_lost(escape, |set| reach.find_step(reach.acts_for(id), leaving, set))?
    else {
        return Ok(None);
    };

    let mut witness = Witness::through(reach, step)?;
    let frames = &witness.runner().snapshot().suspended;
    let beneath = frames
        .get(place)
        .and_then(|frame| frame.visits.iter().map(|visit| visit.state).find(counts));
    let Some(beneath) = beneath else { return Ok(None) };
    let stack = frames.iter().filter_map(|frame| frame.leaves(machine).next()).collect();
    witness.expect_state_near(machine[id].movement.target().unwrap_or(source));
    witness.expect(Expectation::Suspended(stack));
    let (name, actions) = (cx.name(beneath), machine.spell_actions(&machine[beneath].exit));
    let message = format!(
        "after {}, {name} stays suspended for good, and its `exit` never runs",
        cx.arrow(source, id)
    );
    let finding = ABOUT
        .finding(message)
        .label(machine[id].span, "`to` leaves the state beneath on the stack")
        .label(machine[beneath].span, format!("never does {}", crate::model::name::shown(&actions)))
        .help(format!("write `reset` in place of `to`, which exits {name} too"))
        .states([source, beneath])
        .transitions([id]);
    Ok(Some(finding.witness(cx.script(witness)?)))
}

/// Where the next tick or event can take a `reset`, or a `pop` while those states are `on_top`.
fn freeing(cx: &Context, on_top: Set) -> Decided<Set> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let mut sets = Vec::new();
    for edge in machine.transition_ids() {
        let when = match machine[edge].movement {
            Move::Pop => on_top,
            Move::Reset(_) => Set::ALL,
            _ => continue,
        };
        for act in reach.acts_for(edge).into_iter().filter(|act| !matches!(act, Act::Travel(_))) {
            let query = Query { forgets_inputs: true, ..Query::new(act, Set::ALL) };
            sets.push(system.before(query.with(Probe::Takes {
                edge,
                source: None,
                when,
                rival: None,
            })));
        }
    }
    system.any(sets)
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with, witness};

    #[test]
    fn the_music_plays_on() {
        assert_eq!(
            messages(&ABOUT, &[]),
            ["after paused → credits, play stays suspended for good, and its `exit` never runs"]
        );
        assert_eq!(
            witness(&ABOUT, &[]),
            "send pause\nsend quit\nexpect state credits\nexpect suspended play\n"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("to: credits", "reset: credits")]);
        quiet_with(&ABOUT, &[(", exit: stop_music", "")]);
        quiet_with(
            &ABOUT,
            &[("to: credits}", "to: credits}\n  - {from: credits, on: back, pop: true}")],
        );
        quiet_with(&ABOUT, &[("to: credits", "to: play")]);
    }
}
