//! Puts findings in the engine's words. The rules speak of `*`, `final` and ticks, which neither
//! Unity nor Godot has.

use crate::lint::Finding;
use crate::model::name::{code, shown};
use crate::model::{Machine, Origin, Rule, TransitionId};

pub fn reword(mut finding: Finding, machine: &Machine) -> Finding {
    let help = match machine.origin {
        Origin::Unity => for_unity(&mut finding, machine),
        Origin::Godot => for_godot(&mut finding, machine),
        Origin::Native | Origin::Crossfire => return finding,
    };
    // A cross-fade makes it last longer, and Godot 4 may not show it for a single frame.
    if finding.rule == Rule::OneFrameState {
        rephrase(
            &mut finding,
            "always lasts just one tick",
            "is always left as soon as it is entered",
        );
        finding
            .labels
            .iter_mut()
            .skip(1)
            .for_each(|(_, label)| *label = "leaves at once".to_owned());
    }
    if let Some(help) = help {
        // Any further line says why it is only a note.
        let old = finding.help.take().unwrap_or_default();
        finding.help = Some(help + &old[old.find('\n').unwrap_or(old.len())..]);
    }
    finding
}

fn rephrase(finding: &mut Finding, old: &str, new: &str) {
    finding.message = finding.message.replacen(old, new, 1);
}

/// The dead transition, and those that win instead. A reader's own remark is in the right words.
fn dead_and_winners(finding: &Finding) -> Option<(TransitionId, Vec<TransitionId>)> {
    let (&dead, winners) = finding.transitions.split_last()?;
    let is_from_rule = finding.rule == Rule::DeadTransition && finding.subject.is_empty();
    is_from_rule.then(|| (dead, winners.to_vec()))
}

/// Rewords the message, and gives new help if the rule's does not fit.
fn for_unity(finding: &mut Finding, machine: &Machine) -> Option<String> {
    if let Some((dead, winners)) = dead_and_winners(finding) {
        if machine.sources(dead).next().is_none() {
            let cause = "its target is the only state, and Can Transition To Self is off";
            finding.message = format!("{} is never taken: {cause}", machine.describe(dead));
            return Some(
                "turn on Can Transition To Self, or remove the transition from Any State".into(),
            );
        }
        let can_be_reordered = |&winner: &TransitionId| {
            machine[winner].wildcard == machine[dead].wildcard
                && !machine[winner].has_outcome_of(&machine[dead])
        };
        let source =
            machine[dead].from.first().map_or("Any State".into(), |&it| shown(&machine[it].name));
        return (!winners.is_empty() && winners.iter().all(can_be_reordered)).then(|| {
            format!("select {source} and drag it up in Transitions, or narrow the Conditions of what wins")
        });
    }
    Some(match finding.rule {
        Rule::NondeterministicTransition => {
            "Unity takes the first under Transitions: change the Conditions of one, or remove it".into()
        }
        Rule::OrderDependent | Rule::OverlappingConditions => {
            "Unity tries Any State first, then the state's Transitions from the top: check that order".into()
        }
        Rule::StaleTrigger => {
            let call = code(&format!("ResetTrigger(\"{}\")", finding.subject));
            format!("unless it is meant as an input buffer, call {call}, or use a bool")
        }
        Rule::OneFrameState => "lead straight to the state that follows, or turn on Has Exit Time".into(),
        Rule::WildcardEscape => {
            "Any State leaves every state: if this is the end, add a condition that fails there".into()
        }
        _ => return for_jumps(finding, "`Animator.Play`"),
    })
}

fn for_godot(finding: &mut Finding, machine: &Machine) -> Option<String> {
    if dead_and_winners(finding).is_some_and(|(dead, _)| machine[dead].events.is_empty()) {
        // `travel()` still takes it.
        rephrase(finding, "is never taken", "never fires by itself");
        finding.labels[0].1 = "never fires".to_owned();
    }
    Some(match finding.rule {
        // How often depends on cross-fades and on the version.
        Rule::Flicker => {
            rephrase(finding, "on every tick", "over and over");
            "make the conditions exclusive, or set Switch Mode to At End on one of the transitions".into()
        }
        Rule::NondeterministicTransition => {
            "of equal priorities Godot takes the last: change a Condition, or set the Priority of one".into()
        }
        Rule::OrderDependent | Rule::OverlappingConditions => {
            "make the conditions exclusive, or give the one that should win a lower Priority".into()
        }
        Rule::OneFrameState => "lead straight to the state that follows, or set Switch Mode to At End".into(),
        _ => return for_jumps(finding, "`travel()` or `start()`"),
    })
}

/// `call` is how the engine's scripts move a machine.
fn for_jumps(finding: &Finding, call: &str) -> Option<String> {
    const REMEDY: &str = "list it under `external` in fsm.config.yaml";
    match finding.rule {
        Rule::TrapState => {
            Some(format!("add a way out, or if a script moves on with {call}, {REMEDY}"))
        }
        Rule::UnreachableState if finding.labels.len() == 1 => Some(format!(
            "add a transition to it, or remove it. If a script gets there with {call}, {REMEDY}"
        )),
        _ => None,
    }
}
