//! Pairs of transitions from one source that hold in the same step, for the two rules that report
//! them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::analysis::system::{Pass, Quantity};
use crate::lint::shared::Pair;
use crate::model::{Condition, TimerId, Transition, VariableId};

/// "idle → run and idle → walk both hold when 10 < speed < 12" and then `ending`, for each pair of
/// the rule in which some run takes the first while the later, which is live, holds too.
pub fn findings(cx: &Context, about: &About, ending: &str) -> Vec<Finding> {
    let rule = about.rule;
    let pairs = cx.shared.rivals.get_or_init(|| {
        cx.decide(rule, Subject::Machine, || pairs(cx).map(Some)).unwrap_or_default()
    });
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for pair in pairs.iter().filter(|pair| pair.is_overlap == (rule == Rule::OverlappingConditions))
    {
        let places = (cx.machine[pair.first].span, cx.machine[pair.later].span);
        if reported.contains(&places)
            || cx.allows(rule, pair.source.as_slice(), &[pair.first, pair.later])
        {
            continue;
        }
        if let Some(finding) =
            cx.decide(rule, Subject::Transition(pair.later), || pair.finding(cx, about, ending))
        {
            reported.insert(places);
            findings.push(finding);
        }
    }
    findings
}

fn pairs(cx: &Context) -> Decided<Vec<Pair>> {
    let machine = cx.machine;
    let wants_all = cx.wants_notes(Rule::OrderDependent);
    let duplicates: FxHashSet<TransitionId> =
        cx.duplicates.iter().flatten().map(|it| it.later).collect();
    let lists = machine.state_ids().map(|state| (Some(state), &machine[state].transitions));
    let mut pairs = Vec::new();
    for (source, list) in
        lists.chain([(None, &machine.wildcards)]).filter(|(_, list)| list.len() > 1)
    {
        let system = cx.system()?;
        // Each group with where one of its conditions holds: those that divide the cases between
        // them need not be compared in pairs.
        let mut groups: FxHashMap<(Act, Reads), (Set, Vec<TransitionId>)> = FxHashMap::default();
        for (place, &later) in list.iter().enumerate() {
            let guard = system.guard(later)?;
            let mut alike = Vec::new();
            for act in Act::answered_by(&machine[later]) {
                let (union, members) = groups.entry((act, Reads::of(&machine[later]))).or_default();
                if system.meets(*union, guard)? {
                    alike.extend(members.iter().copied());
                }
                *union = system.or(*union, guard)?;
                members.push(later);
            }
            if machine[later].guard.is_else || duplicates.contains(&later) {
                continue;
            }
            alike.sort_unstable();
            alike.dedup();
            for &first in if wants_all && source.is_some() { &list[..place] } else { &alike[..] } {
                system.budget.charge(1)?;
                if can_be_rivals(&machine[first], &machine[later])
                    && system.meets(system.guard(first)?, guard)?
                {
                    pairs.push(Pair {
                        first,
                        later,
                        source,
                        is_overlap: alike.binary_search(&first).is_ok(),
                    });
                }
            }
        }
    }
    Ok(pairs)
}

fn can_be_rivals(first: &Transition, later: &Transition) -> bool {
    Act::answered_by(first).any(|act| later.answers(act.event()))
        && first.held_for == later.held_for
        && first.chance.is_none()
        && first.span != later.span
        && !first.has_outcome_of(later)
}

/// Equal for two transitions with the same input if they can overlap.
#[derive(Default, PartialEq, Eq, Hash)]
struct Reads {
    variables: Vec<VariableId>,
    edges: Vec<(VariableId, bool)>,
    timers: Vec<TimerId>,
    states: Vec<StateId>,
}

impl Reads {
    fn of(transition: &Transition) -> Self {
        if !transition.events.is_empty() {
            return Self::default();
        }
        let it = &transition.guard.condition;
        Self {
            variables: it.variables(),
            edges: it.edges(),
            timers: it.timers(),
            states: it.states(),
        }
    }
}

impl Pair {
    fn finding(&self, cx: &Context, about: &About, ending: &str) -> Decided<Option<Finding>> {
        let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
        let when = match self.source {
            None => system.not(system.any_active(
                machine.top_level_states().filter(|&it| cx.allows(about.rule, &[it], &[])),
            )?)?,
            Some(_) if self.is_overlap => Set::ALL,
            Some(_) => self.with_one_signal_at_most(system)?,
        };
        let probe =
            Probe::Takes { edge: self.first, source: self.source, when, rival: Some(self.later) };
        let mut acts = reach.acts_for(self.first);
        acts.retain(|act| {
            machine[self.later].events.is_empty() || machine[self.later].answers(act.event())
        });
        let Some(step) = reach.find_step(acts, probe, Set::ALL)? else { return Ok(None) };
        if !cx.is_live(self.later)? {
            return Ok(None);
        }
        let mut witness = Witness::new(reach, step.run);
        let command = witness.prepare(step.act, step.set)?;
        let (later, member) = (&machine[self.later].guard.condition, witness.point());
        let reads_fields = later.variables().iter().any(|&id| machine[id].is_field);
        if *later != Condition::Constant(true) && !reads_fields && witness.runner().holds(later) {
            witness.expect_that(later.clone());
        }
        witness.run(command)?;
        let source = witness.source_of(self.first)?;
        witness.expect_state_near(machine[self.first].movement.target().unwrap_or(source));

        let when = cx.clause(
            "when",
            system.and(system.guard(self.first)?, system.guard(self.later)?)?,
            &member,
        )?;
        let (first, later) = (cx.arrow(source, self.first), cx.arrow(source, self.later));
        let message = format!(
            "{first} and {later} both hold{}{when}{ending}",
            cx.on_shared_event(self.first, self.later)
        );
        let finding = about
            .finding(message)
            .label(machine[self.later].span, "this one holds too")
            .label(machine[self.first].span, "this one comes first, and is taken")
            .states([source])
            .transitions([self.first, self.later]);
        Ok(Some(finding.witness(cx.script(witness)?)))
    }

    /// Where no two of the triggers and presses that the pair names come on one tick.
    fn with_one_signal_at_most(&self, system: &System) -> Decided<Set> {
        let mut signals = Vec::new();
        for guard in [self.first, self.later].map(|id| &system.machine[id].guard) {
            for &trigger in &guard.triggers {
                signals.push(system.is_set(Quantity::Input(trigger))?);
            }
            for (button, _) in guard.condition.edges().into_iter().filter(|&(_, is_press)| is_press)
            {
                signals.push(system.button_edge(button, true, Pass::First)?);
            }
        }
        signals.sort_unstable();
        signals.dedup();
        let (mut one, mut two) = (Set::NONE, Set::NONE);
        for signal in signals {
            (one, two) = (system.or(one, signal)?, system.or(two, system.and(one, signal)?)?);
        }
        system.not(two)
    }
}
