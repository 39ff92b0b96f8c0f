//! Pairs of transitions that hold in the same step, for the two rules that report them.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::analysis::alike::Numbering;
use crate::analysis::choices::Branch;
use crate::analysis::logic::Set;
use crate::model::{Condition, Transition, TransitionId, VariableId};
use crate::sim::Expectation;

/// A run takes `first` while `later`, which is live and does something else, holds too.
pub struct Rivals {
    pub first: TransitionId,
    pub later: TransitionId,
    /// The place among the sites of the nearest at which that happens.
    site: usize,
    set: Set,
    /// They answer the same input and read the same things, so one of them was meant to stop
    /// where the other starts.
    pub is_overlap: bool,
}

pub fn find(cx: &Context) -> Vec<Rivals> {
    let (machine, space) = (cx.machine, cx.space);
    let wants_all = cx.options.level(Rule::OrderDependent, Severity::Note).is_some();
    let duplicates: FxHashSet<TransitionId> =
        cx.duplicates.iter().map(|&(.., later)| later).collect();
    let mut numbering = Numbering::new();
    let kinds: Vec<u32> =
        machine.transitions.iter().map(|it| numbering.of(overlap_key(it))).collect();

    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for (place, site) in cx.runs.sites().iter().enumerate().take_while(|_| !space.is_spent()) {
        let table = cx.choices.table(site.situation);
        for same_input in table.branches.chunk_by(|a, b| a.event == b.event) {
            let ids: Vec<TransitionId> = same_input.iter().filter_map(|it| it.transition).collect();
            let untriggered = ids.iter().take_while(|&&it| machine[it].guard.triggers.is_empty());
            let untriggered = untriggered.count();
            for (count, &later) in ids.iter().enumerate().skip(1) {
                if machine[later].guard.is_else || !cx.is_live(later) || duplicates.contains(&later)
                {
                    continue;
                }
                // Conditions that divide the cases between them need not be compared in pairs.
                if count <= untriggered && never_loses(cx, later, same_input[count].taken) {
                    continue;
                }
                space.charge(count as u64 / 8);
                for (rank, &first) in ids[..count].iter().enumerate() {
                    let is_overlap = kinds[first.index()] == kinds[later.index()];
                    let rule =
                        if is_overlap { Rule::OverlappingConditions } else { Rule::OrderDependent };
                    let pair = (machine[first].span, machine[later].span);
                    let is_new = || pair.0 != pair.1 && !seen.contains(&pair);
                    if !(is_overlap || wants_all)
                        || !is_new()
                        || machine[first].has_outcome_of(&machine[later])
                        || cx.allows(rule, &[site.situation.state], &[first, later])
                    {
                        continue;
                    }
                    let set = space.and(site.set, both_hold(cx, &same_input[..=rank], later));
                    if !set.is_empty() {
                        seen.insert(pair);
                        found.push(Rivals { first, later, site: place, set, is_overlap });
                    }
                }
            }
        }
    }
    found
}

fn never_loses(cx: &Context, id: TransitionId, taken: Set) -> bool {
    cx.space.and(cx.choices.guard(id), cx.choices.assumed) == taken
}

/// Where the last of `branches` is taken while `later` holds too.
fn both_hold(cx: &Context, branches: &[Branch], later: TransitionId) -> Set {
    let Some((winner, earlier)) = branches.split_last() else { return Set::NONE };
    let named = winner.transition.into_iter().chain([later]);
    let triggers: Vec<VariableId> =
        named.flat_map(|id| cx.machine[id].guard.triggers.clone()).collect();
    cx.choices.despite(cx.space.and(winner.taken, cx.choices.guard(later)), earlier, &triggers)
}

/// Equal for two transitions with the same event if they can overlap.
fn overlap_key(transition: &Transition) -> (bool, Vec<VariableId>, Vec<(VariableId, bool)>) {
    if transition.event.is_some() {
        return (transition.wildcard, Vec::new(), Vec::new());
    }
    (
        transition.wildcard,
        transition.guard.condition.variables(),
        transition.guard.condition.edges(),
    )
}

impl Rivals {
    /// "idle → run and idle → walk both hold when 10 < speed < 12", with its labels and witness.
    pub fn finding(&self, cx: &Context, rule: Rule, ending: &str) -> Option<Finding> {
        let (machine, space) = (cx.machine, cx.space);
        let site = &cx.runs.sites()[self.site];
        let source = site.situation.state;
        let witness = cx.show(rule, |run| {
            run.follow_towards(&cx.runs.plan_to_site(site, self.set)?, self.set)?;
            run.prepare(self.set)?;
            let later = &machine[self.later].guard.condition;
            if *later != Condition::Constant(true) {
                run.expect(Expectation::That(later.clone()))?;
            }
            run.take(self.first, self.set)?;
            run.expect_state()
        })?;
        let both = space.and(cx.choices.guard(self.first), cx.choices.guard(self.later));
        let (first, later) = (cx.arrow(source, self.first), cx.arrow(source, self.later));
        let when = cx.clause("when", both, space.or(space.not(both), site.set));
        let finding = Finding::new(
            rule,
            format!("{first} and {later} both hold{}{when}{ending}", cx.on_event(self.first)),
        )
        .label(machine[self.later].span, "this one holds too")
        .label(machine[self.first].span, "this one comes first, and is taken")
        .states([source])
        .transitions([self.first, self.later]);
        Some(finding.witness(witness))
    }
}
