mod cause;

use rustc_hash::FxHashSet;

use self::cause::Cause;
use super::prelude::*;
use super::stack_misuse;
use crate::analysis::system::Pass;
use crate::formats::profile::NATIVE;
use crate::model::machine::ANIM_DONE;
use crate::model::{Kind, Span, Value};
use crate::sim::Command;

pub const ABOUT: About = About {
    rule: Rule::DeadTransition,
    severity: Severity::Warning,
    summary: "No run takes a transition.",
    explanation: "The message says why: its condition can never hold, earlier transitions always win, \
        the state is always left before its `after`, or the vars never have those values there. A \
        transition with several sources is dead only if it is taken from none.\n\nIt is not reported \
        when its source is unreachable, nor when `nondeterministic-transition` or `stack-misuse` \
        already gives the cause. In a Unity file, a transition with neither a condition nor an exit \
        time is dead too, as the engine ignores it. In Unity and Godot files it is a note if the transition is a \
        duplicate, or if the same inputs lead to its target anyway.",
    example: "\
initial: idle
params: {speed: float}
states: [idle, walk, run]
transitions:
  - {from: idle, to: walk, when: speed > 0}
  - {from: idle, to: run, when: speed > 10}
",
    check: Check::Here(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let duplicates = cx.duplicates.iter().flatten().map(|duplicate| duplicate.later);
    let passed_over = stack_misuse::passed_over(cx).iter().map(|it| it.transition);
    let remarks = machine.remarks.iter().filter(|remark| remark.rule == ABOUT.rule);
    let explained =
        duplicates.chain(passed_over).chain(remarks.flat_map(|it| it.transitions.iter().copied()));
    let mut settled: FxHashSet<Span> = explained.map(|id| machine[id].span).collect();
    // Transitions that share a place were written as one, which is dead only if they all are.
    for id in machine.transition_ids() {
        let is_dead = || Ok(cx.is_dead(id)?.then_some(()));
        if !settled.contains(&machine[id].span)
            && cx.decide(ABOUT.rule, Subject::Transition(id), is_dead).is_none()
        {
            settled.insert(machine[id].span);
        }
    }
    let mut findings = Vec::new();
    for id in machine.transition_ids() {
        if !settled.contains(&machine[id].span)
            && let Some(finding) =
                cx.decide(ABOUT.rule, Subject::Transition(id), || finding(cx, id))
        {
            settled.insert(machine[id].span);
            findings.push(finding);
        }
    }
    findings
}

/// None if its sources are unreachable.
fn finding(cx: &Context, id: TransitionId) -> Decided<Option<Finding>> {
    let machine = cx.machine;
    let sources: Vec<StateId> =
        machine.sources(id).filter(|&source| cx.reaches(source) == Ok(true)).collect();
    if sources.is_empty() && machine.sources(id).next().is_some() {
        return holds_for_any(machine.sources(id), |source| cx.reaches(source)).map(|_| None);
    }
    let cause = Cause::of(cx, id, &sources);
    let words = if machine[id].events.is_empty() { &cx.profile.words } else { &NATIVE.words };
    let arrow = format!("{} → {}", machine.describe_sources(id), machine.describe_outcomes(id));
    let (subject, verb) = (arrow + &cx.on_event(id), words.is_never_taken);
    let mut message = format!("{subject} {verb}: {}", cause.words);
    let mut excuse = None;
    if cx.profile.engine.is_some() {
        if let Some(&twin) = cause
            .winners
            .iter()
            .find(|&&winner| cause.is_hidden && machine[winner].has_outcome_of(&machine[id]))
        {
            let when = |id: TransitionId| match machine[id].guard.text.as_str() {
                "" => "with no condition".to_owned(),
                _ => format!("when {}", cx.condition(id)),
            };
            message = format!(
                "{} {} is a duplicate: an earlier one is taken {}",
                machine.describe(id),
                when(id),
                when(twin)
            );
            excuse = Some("the earlier one leads to the same state");
        } else if cause.is_hidden
            && !cause.winners.iter().any(|&winner| waits_for_clip(cx, winner))
            && gets_there_anyway(cx, id, &sources).unwrap_or(false)
        {
            excuse = Some("with the same inputs held, the machine gets to that state anyway");
        }
    }
    let finding = ABOUT.finding(message).label(machine[id].span, words.never_taken);
    let finding = cause
        .winners
        .iter()
        .fold(finding, |it, &winner| it.label(machine[winner].span, "taken instead"));
    let named = if machine[id].wildcard { Vec::new() } else { sources };
    let finding =
        finding.help(cause.help).states(named).transitions(cause.winners.into_iter().chain([id]));
    Ok(Some(excuse.into_iter().fold(finding, Finding::excused)))
}

/// Getting there only once a whole clip has played is a delay that a player sees.
fn waits_for_clip(cx: &Context, id: TransitionId) -> bool {
    cx.machine[id].guard.condition.variables().contains(&ANIM_DONE)
}

/// Whether, from each source, inputs that meet a transition's condition lead to its target all the
/// same, if they are held and exit times come.
fn gets_there_anyway(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<bool> {
    const MOST_TICKS: usize = 32;
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let Some(target) = machine[id].movement.target() else { return Ok(false) };
    let cues =
        machine.variable_ids().filter(|&id| machine[id].kind == Kind::Cue && id != ANIM_DONE);
    let cues = Command::Set(cues.map(|cue| (cue, Value::Bool(true))).collect());
    let misses = |source: StateId| {
        let open = system.and(
            system.open(system.instance_from(id, source), Pass::First)?,
            system.active(source)?,
        )?;
        let (act, open) = (
            Act::answered_by(&machine[id]).next().unwrap_or(Act::Tick),
            system.and(open, system.assumed)?,
        );
        let Some(run) = reach.find(open, Some(source))? else { return Ok(false) };
        let mut witness = Witness::through(reach, Step { run, act, set: open })?;
        for _ in 0..MOST_TICKS {
            if witness.runner().is_active(target) {
                return Ok(false);
            }
            witness.run(Command::TICK)?;
            if witness.runner().taken().next().is_none() {
                witness.run(cues.clone())?;
            }
        }
        Ok(true)
    };
    Ok(!holds_for_any(sources.iter().copied(), misses)?)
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
