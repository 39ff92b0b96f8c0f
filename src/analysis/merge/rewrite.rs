//! Rewrites a draft with groups of states merged.
//!
//! One member of a group stays, with its own transitions. Those that led to the others now lead to
//! it, and carry the animation and data of the state they used to enter.
//!
//! Drafts are taken apart with no `..`, so that a new key does not compile until it has a rule.

use rustc_hash::FxHashSet;

use crate::model::draft::{MoveDraft, StateDraft, TransitionDraft};
use crate::model::{DataType, Datum, Draft, Field, Machine, Span, StateId, Text, TransitionId};

/// The first of each of `merges` stays.
pub fn rewrite(draft: &Draft, machine: &Machine, merges: &[Vec<StateId>]) -> Draft {
    let mut rewriter = Rewriter {
        draft,
        machine,
        stands_for: machine.state_ids().collect(),
        gone: FxHashSet::default(),
    };
    let mut states: Vec<Option<StateDraft>> = draft.states.iter().cloned().map(Some).collect();
    for group in merges {
        for member in &group[1..] {
            rewriter.stands_for[member.index()] = group[0];
            rewriter.gone.insert(&machine[*member].name);
            states[member.index()] = None;
        }
        states[group[0].index()] = Some(rewriter.merged_state(group));
    }
    let leads = machine.transition_ids().filter(|&id| machine[id].leads());
    let mut transitions: Vec<_> = leads.clone().map(|id| rewriter.transition(id)).collect();
    for gone in leads {
        let (None, Some(doc)) = (&transitions[machine[gone].place], &machine[gone].doc) else {
            continue;
        };
        let heir = machine
            .sources(gone)
            .next()
            .map_or(machine.initial, |source| rewriter.stands_for[source.index()]);
        match rewriter
            .counterpart(gone, heir)
            .and_then(|id| transitions[machine[id].place].as_mut())
        {
            Some(transition) => add_doc(&mut transition.doc, doc),
            None => states[heir.index()].iter_mut().for_each(|state| add_doc(&mut state.doc, doc)),
        }
    }
    let places: Vec<usize> = (0..states.len()).filter(|&place| states[place].is_some()).collect();
    let renumbered = |state: StateDraft| StateDraft {
        parent: state.parent.and_then(|old| places.binary_search(&old).ok()),
        ..state
    };
    let mut merged = draft.clone();
    let Draft {
        states: merged_states,
        transitions: merged_transitions,
        layout,
        // These may name a state, and one that they name stays.
        initial: _,
        params: _,
        timers: _,
        home: _,
        never: _,
        // These name none.
        name: _,
        origin: _,
        span: _,
        doc: _,
        allow: _,
        tick_rate: _,
        frame_rates: _,
        consts: _,
        knobs: _,
        presets: _,
        vars: _,
        events: _,
        hooks: _,
        animations: _,
        assume: _,
        remarks: _,
        approximations: _,
    } = &mut merged;
    *merged_states = states.into_iter().flatten().map(renumbered).collect();
    let kept: rustc_hash::FxHashSet<&str> =
        merged_states.iter().map(|it| it.name.value.as_str()).collect();
    layout.retain(|(name, _)| kept.contains(name.value.as_str()));
    *merged_transitions = transitions.into_iter().flatten().collect();
    merged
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
    /// The names of those that do not stay.
    gone: FxHashSet<&'a str>,
}

impl Rewriter<'_> {
    fn stays(&self, state: StateId) -> bool {
        self.stands_for[state.index()] == state
    }

    fn merged_state(&self, group: &[StateId]) -> StateDraft {
        let mut merged = self.draft.states[group[0].index()].clone();
        let StateDraft {
            doc,
            allow,
            is_final,
            data,
            needs,
            // The members agree in these, or the ways in make up for the difference.
            parent: _,
            enter: _,
            update: _,
            exit: _,
            instant: _,
            plays: _,
            // Only leaves that are not external are merged.
            initial: _,
            parallel: _,
            history: _,
            external: _,
            // These do not bear on what it does.
            name: _,
            is_implied: _,
            has_behaviour: _,
            groups: _,
        } = &mut merged;
        let members = || group.iter().map(|it| &self.draft.states[it.index()]);
        members().filter_map(|it| it.doc.as_deref()).for_each(|text| add_doc(doc, text));
        // `"*"` passes over final states, so one that it leaves has to stay as it is.
        let is_covered =
            self.machine.wildcards.iter().any(|&it| self.machine.wildcard_covers(it, group[0]));
        *is_final = !is_covered && members().any(|it| it.is_final);
        let mut rules = FxHashSet::default();
        *allow = members()
            .flat_map(|it| &it.allow)
            .filter(|it| rules.insert(&it.value))
            .cloned()
            .collect();

        let floats = group
            .iter()
            .flat_map(|&it| &self.machine[it].fields)
            .filter(|it| it.data_type == DataType::Float);
        let floats: FxHashSet<&str> = floats.map(|field| field.name.as_str()).collect();
        let texts = data.iter_mut().chain(needs).map(|(_, text)| text);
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
        let mut transition = self.draft.transitions[checked.place].clone();
        let TransitionDraft {
            from,
            except,
            reenter,
            movement,
            with,
            plays,
            // A state that a condition asks about is not merged.
            when: _,
            // These name no state.
            on: _,
            after: _,
            before: _,
            held_for: _,
            chance: _,
            actions: _,
            doc: _,
            allow: _,
            span: _,
            is_implied: _,
            legs: _,
        } = &mut transition;
        from.retain(|name| !self.gone.contains(name.value.as_str()));
        except.retain(|name| !self.gone.contains(name.value.as_str()));
        // The targets of a weighted `to` stay.
        if let (MoveDraft::To(name) | MoveDraft::Push(name) | MoveDraft::Reset(name), Some(old)) =
            (movement, checked.movement.target())
        {
            let new = self.stands_for[old.index()];
            *name = self.draft.states[new.index()].name.clone();
            *reenter |= checked.wildcard && !checked.closed_in.contains(&new);
            self.carry_look(old, plays, with);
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

    /// Gives a way into `old` its animation and data, where the state that stands for it has others.
    fn carry_look(&self, old: StateId, plays: &mut Option<Text>, with: &mut Vec<(Text, Text)>) {
        let new = self.stands_for[old.index()];
        let (machine, written) = (self.machine, &self.draft.states[old.index()]);
        if plays.is_none() && machine[old].plays != machine[new].plays {
            *plays = written.plays.clone();
        }
        for (field, (name, text)) in machine[old].fields.iter().zip(&written.data) {
            let default = |it: &Field| (it.default.as_ref().map(Datum::canonical), it.knob);
            let is_default = machine[new]
                .fields
                .iter()
                .any(|it| it.name == field.name && default(it) == default(field));
            if !is_default && with.iter().all(|(given, _)| given.value != name.value) {
                with.push((name.clone(), text.clone()));
            }
        }
    }
}
