//! Rewrites a draft with groups of states merged.
//!
//! One member of a group stays, with its own transitions. Those that led to the others now lead to
//! it, and carry the animation and data of the state they used to enter.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Comparison, Group, Verdict, grouped};
use crate::analysis::OutOfBudget;
use crate::analysis::alike::blocks;
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::model::draft::{MoveDraft, StateDraft, TransitionDraft};
use crate::model::name::shown;
use crate::model::resolve::resolve;
use crate::model::{
    Condition, DataType, Datum, Draft, Field, Machine, Origin, Span, StateId, Text, Transition,
};

#[derive(Default)]
pub struct Merged {
    pub draft: Draft,
    /// The names of each merged group. The first is the one that stays.
    pub merged: Vec<Vec<String>>,
    /// Groups that pass the test and cannot be merged, each with the reason.
    pub left: Vec<(Vec<String>, String)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    OutOfBudget,
    /// The result does not load, or does not behave as the original does.
    Unproved,
}

impl From<OutOfBudget> for Failure {
    fn from(_: OutOfBudget) -> Self {
        Self::OutOfBudget
    }
}

/// `all` takes in the groups that are entered differently. The result is a native definition.
pub fn apply(draft: &Draft, all: bool, budget: u64) -> Result<Merged, Failure> {
    let mut result =
        Merged { draft: Draft { origin: Origin::Native, ..draft.clone() }, ..Merged::default() };
    // Merging can leave other states entered the same way, so go on until nothing changes.
    loop {
        let machine = resolve(&result.draft).map_err(|_| Failure::Unproved)?;
        let space = Space::new(&[&machine], budget);
        let choices = Choices::new(&machine, &space);
        let Plan { merges, left } = Plan::of(&Comparison::of(&choices)?, all)?;
        let names = |states: &[StateId]| {
            states.iter().map(|&it| machine[it].name.clone()).collect::<Vec<_>>()
        };
        if merges.is_empty() {
            result.left =
                left.into_iter().map(|(states, reason)| (names(&states), reason)).collect();
            return Ok(result);
        }
        result.merged.extend(merges.iter().map(|states| names(states)));
        result.draft = rewrite(&result.draft, &machine, &merges);
    }
}

#[derive(Default)]
struct Plan {
    /// The first of each stays.
    merges: Vec<Vec<StateId>>,
    left: Vec<(Vec<StateId>, String)>,
}

impl Plan {
    fn of(comparison: &Comparison, all: bool) -> Result<Self, OutOfBudget> {
        let machine = comparison.choices.machine;
        let of_kind =
            |verdict| comparison.groups.iter().filter(move |it: &&Group| it.verdict == verdict);
        let groups: Vec<&Group> = of_kind(Verdict::EnteredDifferently)
            .filter(|_| all)
            .chain(of_kind(Verdict::Same))
            .collect();
        let mut plan = Self::default();
        if groups.is_empty() {
            return Ok(plan);
        }
        let pins = pins(machine);
        // The test passes over animations and data, but a merged state has only one set of
        // transitions to carry them on.
        let strict = blocks(&[&comparison.choices], true, |_, state| {
            pins.contains_key(&state).then_some(state)
        });
        let mut settled = FxHashSet::default();
        for Group { states, .. } in groups {
            if settled.contains(&states[0]) {
                continue;
            }
            if let Some((state, pin)) = states.iter().find_map(|it| pins.get_key_value(it)) {
                plan.left.push((states.clone(), format!("{} {pin}", shown(&machine[*state].name))));
                continue;
            }
            settled.extend(states.iter().copied());
            // A transition can replace the animation of the initial state, but not take it away.
            let is_silent = |state: StateId| {
                states.contains(&machine.initial)
                    && machine[machine.initial].plays.is_some()
                    && machine[state].plays.is_none()
            };
            let parts = grouped(states.iter().copied(), |it| {
                (strict[it.index()], shape(machine, it), is_silent(it))
            });
            if parts.is_empty() {
                let reason = if states
                    .iter()
                    .any(|&it| shape(machine, it) != shape(machine, states[0]))
                {
                    "they do not hold the same kinds of data"
                } else if states.iter().any(|&it| strict[it.index()] != strict[states[0].index()]) {
                    "what follows them differs in animation or data, or in a state that has to stay"
                } else {
                    "one of them plays no animation, and the initial state does"
                };
                plan.left.push((states.clone(), reason.to_owned()));
            }
            for mut part in parts {
                part.sort_by_key(|&it| (it != machine.initial, machine[it].plays.is_some()));
                plan.merges.push(part);
            }
        }
        if comparison.choices.space.is_spent() { Err(OutOfBudget) } else { Ok(plan) }
    }
}

/// The states whose names mean something outside the transitions, each with what that is.
fn pins(machine: &Machine) -> FxHashMap<StateId, &'static str> {
    let mut pins = FxHashMap::default();
    for clause in &machine.never {
        clause.condition.for_each_term(&mut |term| {
            if let Condition::In(state) = *term {
                pins.insert(state, "is named by `in()`");
            }
        });
    }
    let external = machine.state_ids().filter(|&it| machine[it].external);
    pins.extend(external.map(|state| (state, "is external, so game code names it")));
    pins
}

/// The names and types of a state's data. An int can become a float.
fn shape(machine: &Machine, state: StateId) -> Vec<(&str, &'static str)> {
    let kind = |data_type| if data_type == DataType::Int { DataType::Float } else { data_type };
    let mut shape: Vec<_> = machine[state]
        .fields
        .iter()
        .map(|it| (it.name.as_str(), kind(it.data_type).name()))
        .collect();
    shape.sort_unstable();
    shape
}

fn rewrite(draft: &Draft, machine: &Machine, merges: &[Vec<StateId>]) -> Draft {
    let mut rewriter = Rewriter { draft, machine, stands_for: machine.state_ids().collect() };
    let mut states: Vec<Option<StateDraft>> = draft.states.iter().cloned().map(Some).collect();
    for group in merges {
        for member in &group[1..] {
            rewriter.stands_for[member.index()] = group[0];
            states[member.index()] = None;
        }
        states[group[0].index()] = Some(rewriter.merged_state(group));
    }
    let transitions = draft.transitions.iter().zip(&machine.transitions);
    Draft {
        states: states.into_iter().flatten().collect(),
        transitions: transitions
            .filter_map(|(written, checked)| rewriter.transition(written, checked))
            .collect(),
        ..draft.clone()
    }
}

struct Rewriter<'a> {
    draft: &'a Draft,
    machine: &'a Machine,
    /// By state: the one that takes its place, which may be itself.
    stands_for: Vec<StateId>,
}

impl Rewriter<'_> {
    fn stays(&self, state: StateId) -> bool {
        self.stands_for[state.index()] == state
    }

    fn name(&self, state: StateId) -> Text {
        self.draft.states[state.index()].name.clone()
    }

    fn merged_state(&self, group: &[StateId]) -> StateDraft {
        let mut merged = self.draft.states[group[0].index()].clone();
        let members = || group.iter().map(|it| &self.draft.states[it.index()]);
        let mut docs: Vec<&str> = members().filter_map(|it| it.doc.as_deref()).collect();
        docs.dedup();
        merged.doc = (!docs.is_empty()).then(|| docs.join("\n"));
        // `"*"` passes over final states, so one that it leaves has to stay as it is.
        let is_covered =
            self.machine[group[0]].outgoing.iter().any(|&it| self.machine[it].wildcard);
        merged.is_final = !is_covered && members().any(|it| it.is_final);
        let mut rules = FxHashSet::default();
        merged.allow = members()
            .flat_map(|it| &it.allow)
            .filter(|it| rules.insert(&it.value))
            .cloned()
            .collect();

        let floats = group
            .iter()
            .flat_map(|&it| &self.machine[it].fields)
            .filter(|it| it.data_type == DataType::Float);
        let floats: FxHashSet<&str> = floats.map(|field| field.name.as_str()).collect();
        let texts = merged.data.iter_mut().chain(&mut merged.needs).map(|(_, text)| text);
        for (field, text) in self.machine[group[0]].fields.iter().zip(texts) {
            if field.data_type == DataType::Int && floats.contains(field.name.as_str()) {
                let as_float = match field.default {
                    Some(Datum::Int(number)) => format!("{number}.0"),
                    _ => DataType::Float.name().to_owned(),
                };
                *text = Text::new(as_float, Span::default());
            }
        }
        merged
    }

    /// None if all of its sources are gone.
    fn transition(
        &self,
        written: &TransitionDraft,
        checked: &Transition,
    ) -> Option<TransitionDraft> {
        let sources: Vec<StateId> =
            checked.sources.iter().copied().filter(|&it| self.stays(it)).collect();
        if sources.is_empty() && !checked.sources.is_empty() {
            return None;
        }
        let mut transition = written.clone();
        let target = checked.movement.target().map(|old| self.redirect(&mut transition, old));
        if checked.wildcard {
            let is_source = |state: &StateId| sources.binary_search(state).is_ok();
            let covered =
                self.machine.state_ids().filter(|&it| self.stays(it) && !self.machine[it].is_final);
            transition.except = covered
                .filter(|it| !is_source(it) && Some(*it) != target)
                .map(|it| self.name(it))
                .collect();
            transition.reenter = target.is_some_and(|it| is_source(&it));
        } else {
            transition.from = sources.into_iter().map(|it| self.name(it)).collect();
        }
        Some(transition)
    }

    /// Leads a transition to the state that stands for `old`, and returns that.
    fn redirect(&self, transition: &mut TransitionDraft, old: StateId) -> StateId {
        let new = self.stands_for[old.index()];
        if let MoveDraft::To(name) | MoveDraft::Push(name) | MoveDraft::Reset(name) =
            &mut transition.movement
        {
            *name = self.name(new);
        }
        let (machine, written) = (self.machine, &self.draft.states[old.index()]);
        if transition.plays.is_none() && machine[old].plays != machine[new].plays {
            transition.plays = written.plays.clone();
        }
        for (field, (name, text)) in machine[old].fields.iter().zip(&written.data) {
            let default = |it: &Field| it.default.as_ref().map(Datum::canonical);
            let is_default = machine[new]
                .fields
                .iter()
                .any(|it| it.name == field.name && default(it) == default(field));
            if !is_default && transition.with.iter().all(|(given, _)| given.value != name.value) {
                transition.with.push((name.clone(), text.clone()));
            }
        }
        new
    }
}
