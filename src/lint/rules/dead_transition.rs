use rustc_hash::FxHashSet;

use super::prelude::*;
use super::stack_misuse;
use crate::analysis::choices::Branch;
use crate::analysis::logic::{Set, role};
use crate::analysis::runs::Site;
use crate::model::name::listed;
use crate::model::time::as_duration;
use crate::model::{Condition, Kind, Move, Origin, Span, StateId, TransitionId, VariableId};

pub const ABOUT: About = About {
    rule: Rule::DeadTransition,
    severity: Severity::Warning,
    summary: "No run takes a transition.",
    explanation: "The message says why: its condition can never hold, earlier transitions always win, \
        the state is always left before its `after`, or the vars never have those values there. A \
        transition with several sources is dead only if it is taken from none.\n\nIt is not reported \
        when its source is unreachable, nor when `nondeterministic-transition` or `stack-misuse` \
        already gives the cause. In a Unity file, a transition with neither a condition nor an exit \
        time is dead too, as the engine ignores it.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, walk, run]
transitions:
  - {from: idle, to: walk, when: speed > 0}
  - {from: idle, to: run, when: speed > 10}
",
    check: Check::AllRuns(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let explained = cx.duplicates.iter().map(|&(.., later)| later);
    let explained = explained.chain(stack_misuse::passed_over(cx).into_iter().map(|(id, ..)| id));
    let remarks = machine.remarks.iter().filter(|remark| remark.rule == ABOUT.rule);
    let explained = explained.chain(remarks.flat_map(|remark| remark.transitions.iter().copied()));
    // Transitions that share a place were written as one, which is dead only if they all are.
    let live = machine.transition_ids().filter(|&id| cx.is_live(id));
    let mut settled: FxHashSet<Span> = live.chain(explained).map(|id| machine[id].span).collect();
    let has_source = |id: TransitionId| {
        machine[id].sources.is_empty() || machine[id].sources.iter().any(|&it| cx.runs.reaches(it))
    };
    let dead =
        machine.transition_ids().filter(|&id| has_source(id) && settled.insert(machine[id].span));
    dead.take_while(|_| !cx.space.is_spent()).map(|id| finding(cx, id)).collect()
}

struct Cause {
    words: String,
    help: String,
    /// The transitions that win instead.
    winners: Vec<TransitionId>,
}

impl Cause {
    fn new(words: String, help: &str) -> Self {
        Self { words, help: help.to_owned(), winners: Vec::new() }
    }
}

fn finding(cx: &Context, id: TransitionId) -> Finding {
    let machine = cx.machine;
    let sources: Vec<StateId> =
        machine[id].sources.iter().copied().filter(|&it| cx.runs.reaches(it)).collect();
    let sites: Vec<&Site> = sources.iter().flat_map(|&source| cx.runs.sites_of(source)).collect();
    let waited: Vec<&Site> =
        sites.iter().copied().filter(|it| cx.choices.has_waited_for(it.situation, id)).collect();
    let cause = impossible(cx, id)
        .or_else(|| hidden(cx, id, &waited))
        .or_else(|| waited.is_empty().then(|| left_too_soon(cx, id, &sources)))
        .unwrap_or_else(|| never_occurs(cx, id, &sources, &waited));
    let message =
        format!("{}{} is never taken: {}", machine.describe(id), cx.on_event(id), cause.words);
    let finding = Finding::new(ABOUT.rule, message).label(machine[id].span, "never taken");
    let finding = cause
        .winners
        .iter()
        .fold(finding, |it, &winner| it.label(machine[winner].span, "taken instead"));
    let named = sources.iter().copied().filter(|_| !machine[id].wildcard);
    finding.help(cause.help).states(named).transitions(cause.winners.into_iter().chain([id]))
}

fn impossible(cx: &Context, id: TransitionId) -> Option<Cause> {
    let (guard, condition) = (cx.choices.guard(id), cx.condition(id));
    if cx.machine[id].sources.is_empty() {
        let words = "`*` stands for no state here".to_owned();
        return Some(Cause::new(
            words,
            "`*` leaves out final states, those in `except`, and the target",
        ));
    }
    if cx.space.meets(guard, cx.choices.assumed) {
        return None;
    }
    if !guard.is_empty() {
        return Some(Cause::new(
            format!("`assume` rules out {condition}"),
            "correct the condition or the assumption",
        ));
    }
    Some(match out_of_range(cx, &cx.machine[id].guard.condition) {
        Some(range) => Cause::new(
            format!("{condition} cannot hold, as {range}"),
            "correct the condition or the range",
        ),
        None => Cause::new(
            format!("{condition} can never hold"),
            "correct the condition, or remove the transition",
        ),
    })
}

/// "`health` is from 0 to 100", if a range alone keeps the condition from holding.
fn out_of_range(cx: &Context, condition: &Condition) -> Option<String> {
    let decided = failing_variable(cx, condition, true)?;
    let range = match cx.machine[decided].kind.bounds() {
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max?),
    };
    Some(format!("{} is {range}", cx.variable(decided)))
}

/// The variable of a term that keeps `condition` from being `wanted`, whatever the others are.
fn failing_variable(cx: &Context, condition: &Condition, wanted: bool) -> Option<VariableId> {
    if cx.space.condition(cx.machine, condition) != Set::constant(!wanted) {
        return None;
    }
    match condition {
        Condition::Not(inner) => failing_variable(cx, inner, !wanted),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter().find_map(|part| failing_variable(cx, part, wanted))
        }
        term => term.variable(),
    }
}

fn hidden(cx: &Context, id: TransitionId, sites: &[&Site]) -> Option<Cause> {
    let (machine, space) = (cx.machine, cx.space);
    let mut winners = Vec::new();
    for site in sites {
        let holds = space.and(site.set, cx.choices.guard(id));
        let table = cx.choices.table(site.situation);
        let start = table.branches.partition_point(|it| it.event < machine[id].event);
        let earlier = table.branches[start..].iter().take_while(|it| {
            it.event == machine[id].event && it.transition.is_some_and(|it| it < id)
        });
        let guard = |it: &Branch| {
            space.charge(1);
            it.transition
                .map_or(Set::NONE, |it| cx.choices.guard_with(it, &machine[id].guard.triggers))
        };
        let winning = earlier.filter(|it| space.meets(space.and(holds, guard(it)), it.taken));
        // One that is enough on its own is the cause, whatever else happens to come first.
        let is_enough =
            |it: &&Branch| space.is_within(space.and(holds, cx.choices.assumed), guard(it));
        match winning.clone().find(is_enough) {
            Some(branch) => winners.extend(branch.transition),
            None => winners.extend(winning.filter_map(|it| it.transition)),
        }
    }
    winners.sort_unstable();
    winners.dedup();
    let names = listed(winners.iter().map(|&winner| machine.describe(winner)), "or");
    let help = match winners.as_slice() {
        [] => return None,
        [only] if machine[*only].has_outcome_of(&machine[id]) => {
            "remove it: the earlier one does the same"
        }
        _ if machine.origin == Origin::Godot => {
            "give it a lower priority number, or narrow the condition of what wins: of equal \
             priorities, Godot takes the last"
        }
        [first, ..]
            if machine.origin == Origin::Unity
                && machine[*first].wildcard
                && !machine[id].wildcard =>
        {
            "Any State goes first: narrow its condition, or remove this transition"
        }
        [_] => "move it above that transition, or narrow that one's condition",
        _ => "move it above those transitions, or narrow their conditions",
    };
    Some(Cause {
        winners,
        ..Cause::new(format!("whenever it could be, {names} comes first"), help)
    })
}

fn left_too_soon(cx: &Context, id: TransitionId, sources: &[StateId]) -> Cause {
    let after = as_duration(cx.machine[id].after, cx.machine.tick_length());
    let mut winners: Vec<TransitionId> =
        sources.iter().flat_map(|&source| cx.live_from(source)).copied().collect();
    cx.space.charge(winners.len() as u64 / 8);
    winners
        .retain(|&it| cx.machine[it].event.is_none() && cx.machine[it].movement != Move::Internal);
    let verb = if sources.len() == 1 { "is" } else { "are" };
    let words = format!("{} {verb} always left before {after}", cx.names(sources));
    Cause { winners, ..Cause::new(words, "shorten its `after`, or let the state last longer") }
}

fn never_occurs(cx: &Context, id: TransitionId, sources: &[StateId], sites: &[&Site]) -> Cause {
    let space = cx.space;
    let holds = space.and(cx.choices.guard(id), cx.choices.assumed);
    let reached = space.any(sites.iter().map(|site| site.set));
    let place = match cx.machine[id].after {
        0 => format!("in {}", cx.names(sources)),
        after => format!(
            "after {} in {}",
            as_duration(after, cx.machine.tick_length()),
            cx.names(sources)
        ),
    };
    let unmet = space.not(space.exists(holds, role::INPUTS));
    let read = cx.machine[id].guard.condition.variables();
    let vars: Vec<_> = read.iter().filter(|&&it| cx.machine[it].is_var).collect();
    let fact = match vars.as_slice() {
        [var] if space.registers_in(unmet).len() == 1 && cx.machine[**var].kind == Kind::Bool => {
            let is_true =
                space.meets(reached, space.condition(cx.machine, &Condition::Flag(**var)));
            format!(", where {} is always {is_true}", cx.variable(**var))
        }
        _ => String::new(),
    };
    let help = match vars.is_empty() {
        true => "an earlier tick always leaves the state before it can hold".to_owned(),
        false => format!(
            "look at the actions that change {}",
            listed(vars.iter().map(|&&it| cx.variable(it)), "and")
        ),
    };
    Cause::new(format!("{} never holds {place}{fact}", cx.condition(id)), &help)
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    fn cause(edits: &[(&str, &str)]) -> String {
        messages(&ABOUT, edits).concat().replace("idle → run is never taken: ", "")
    }

    #[test]
    fn says_why() {
        assert_eq!(cause(&[]), "whenever it could be, idle → walk comes first");
        assert_eq!(
            cause(&[("speed > 10", "speed > 10 and speed < 5")]),
            "`speed > 10 and speed < 5` can never hold"
        );
        assert_eq!(
            cause(&[("float", "{type: float, max: 5}")]),
            "`speed > 10` cannot hold, as `speed` is at most 5"
        );
        let at_least_0 = ("float", "{type: float, min: 0}");
        assert!(
            cause(&[at_least_0, ("speed > 10", "speed >= 0 and speed > 10 and speed < 5")])
                .ends_with("can never hold")
        );
        assert!(cause(&[at_least_0, ("speed > 10", "not speed >= 0")]).ends_with("at least 0"));
        assert_eq!(
            cause(&[("states:", "assume: speed < 9\nstates:")]),
            "`assume` rules out `speed > 10`"
        );
        assert_eq!(
            cause(&[("when: speed > 0", "after: 1"), ("when: speed > 10", "after: 2")]),
            "idle is always left before 2s"
        );
        assert_eq!(
            cause(&[("states:", "vars: {tired: bool}\nstates:"), ("speed > 10", "tired")]),
            "`tired` never holds in idle, where `tired` is always false"
        );
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("speed > 0", "speed > 0 and speed < 11")]);
        quiet_with(&ABOUT, &[("speed > 0", "speed > 0, after: 1")]);
        quiet_with(&ABOUT, &[("from: idle, to: run", "from: [idle, walk], to: run")]);
        quiet_with(
            &ABOUT,
            &[("from: idle, to: run, when: speed > 10", "from: run, to: idle, when: false")],
        );
    }
}
