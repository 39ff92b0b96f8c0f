//! Rewrites a draft with groups of states merged.
//!
//! One member of a group stays, with its own transitions. Those that led to the others now lead to
//! it, and carry the animation and data of the state they used to enter.

use rustc_hash::FxHashSet;

use crate::model::draft::{MoveDraft, StateDraft, TransitionDraft};
use crate::model::{DataType, Datum, Draft, Field, Machine, Span, StateId, Text, TransitionId};

/// The first of each of `merges` stays.
pub fn rewrite(draft: &Draft, machine: &Machine, merges: &[Vec<StateId>]) -> Draft {
    let mut rewriter = Rewriter { draft, machine, stands_for: machine.state_ids().collect() };
    let mut states: Vec<Option<StateDraft>> = draft.states.iter().cloned().map(Some).collect();
    for group in merges {
        for member in &group[1..] {
            rewriter.stands_for[member.index()] = group[0];
            states[member.index()] = None;
        }
        states[group[0].index()] = Some(rewriter.merged_state(group));
    }
    let mut transitions: Vec<_> =
        machine.transition_ids().map(|id| rewriter.transition(id)).collect();
    for gone in machine.transition_ids() {
        let (None, Some(doc)) = (&transitions[gone.index()], &machine[gone].doc) else { continue };
        let heir = machine
            .sources(gone)
            .next()
            .map_or(machine.initial, |source| rewriter.stands_for[source.index()]);
        match rewriter.counterpart(gone, heir).and_then(|id| transitions[id.index()].as_mut()) {
            Some(transition) => add_doc(&mut transition.doc, doc),
            None => states[heir.index()].iter_mut().for_each(|state| add_doc(&mut state.doc, doc)),
        }
    }
    let places: Vec<usize> = (0..states.len()).filter(|&place| states[place].is_some()).collect();
    let renumbered = |state: StateDraft| StateDraft {
        parent: state.parent.and_then(|old| places.binary_search(&old).ok()),
        ..state
    };
    Draft {
        states: states.into_iter().flatten().map(renumbered).collect(),
        transitions: transitions.into_iter().flatten().collect(),
        ..draft.clone()
    }
}

fn add_doc(docs: &mut Option<String>, doc: &str) {
    match docs {
        Some(text) if !format!("\n{text}\n").contains(&format!("\n{doc}\n")) => {
            *text += &format!("\n{doc}")
        }
        Some(_) => {}
        None => *docs = Some(doc.to_owned()),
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
        members().filter_map(|it| it.doc.as_deref()).for_each(|doc| add_doc(&mut merged.doc, doc));
        // `"*"` passes over final states, so one that it leaves has to stay as it is.
        let is_covered =
            self.machine.wildcards.iter().any(|&it| self.machine.wildcard_covers(it, group[0]));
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
    fn transition(&self, id: TransitionId) -> Option<TransitionDraft> {
        let (checked, mut sources) = (&self.machine[id], self.machine.sources(id));
        if sources.clone().next().is_some() && !sources.any(|it| self.stays(it)) {
            return None;
        }
        let mut transition = self.draft.transitions[id.index()].clone();
        let target = checked.movement.target().map(|old| self.redirect(&mut transition, old));
        let staying = |states: &[StateId], but: Option<StateId>| {
            states
                .iter()
                .filter(|&&it| self.stays(it) && Some(it) != but)
                .map(|&it| self.name(it))
                .collect()
        };
        if checked.wildcard {
            transition.except = staying(&checked.closed_in, target);
            transition.reenter = target.is_some_and(|it| !checked.closed_in.contains(&it));
        } else {
            transition.from = staying(&checked.from, None);
            transition.except = staying(&checked.closed_in, None);
        }
        Some(transition)
    }

    /// The transition of `heir` that does the work of one that is gone.
    fn counterpart(&self, gone: TransitionId, heir: StateId) -> Option<TransitionId> {
        let outcome = |id: TransitionId| {
            let transition = &self.machine[id];
            (
                &transition.events,
                &transition.actions,
                transition.movement.target().map(|it| self.stands_for[it.index()]),
            )
        };
        self.machine.outgoing(heir).into_iter().find(|&id| outcome(id) == outcome(gone))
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
