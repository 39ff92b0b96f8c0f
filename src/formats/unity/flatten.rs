//! From a layer's nested machines to the flat states and transitions of a draft.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Term;
use super::layer::{Layer, Link, TOP, Target};
use super::routes::{Junction, Route, default_state, routes};
use crate::formats::scripted::{Budget, note_once};
use crate::model::draft::{Gate, Leg, MoveDraft, StateDraft, TransitionDraft, WILDCARD};
use crate::model::name::code;
use crate::model::{Draft, Problem, Rule, Text, TransitionId};

/// Fills in the states, the transitions and the initial state. If the layer begins by trying its
/// entry transitions, `entry` is the name for the state in which it does so.
pub fn flatten(
    layer: &Layer,
    driven: &FxHashSet<usize>,
    entry: Option<String>,
    draft: &mut Draft,
    budget: &mut Budget,
) -> Result<(), Problem> {
    draft.initial = Some(layer.states[default_state(layer, TOP)].name.clone());
    draft.states.extend(layer.states.iter().map(|state| StateDraft {
        name: state.name.clone(),
        plays: state.plays.clone(),
        has_behaviour: state.has_behaviour,
        groups: layer.path_to(state.group),
        ..Default::default()
    }));
    draft.layout.extend(layer.states.iter().filter_map(|it| Some((it.name.clone(), it.position?))));
    let mut flattener = Flattener { layer, driven, draft, budget, paths: FxHashMap::default() };
    if layer.groups.len() > 1 {
        flattener.note(
            "sub-state machines are flattened to `Group/State`, with a transition for each way \
             through their Entry and Exit",
        );
    }
    let entry = entry.map(|name| flattener.start_at_entry(name)).transpose()?;
    for link in &layer.any_state {
        flattener.add(link, Source::Any { except: entry.as_ref() }, TOP)?;
    }
    for state in &layer.states {
        for link in &state.links {
            flattener.add(link, Source::State(&state.name), state.group)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Source<'a> {
    State(&'a Text),
    Any { except: Option<&'a Text> },
}

struct Flattener<'a> {
    layer: &'a Layer,
    /// The places of the parameters that a script on a state may set.
    driven: &'a FxHashSet<usize>,
    draft: &'a mut Draft,
    budget: &'a mut Budget,
    /// By group, as many routes may pass one.
    paths: FxHashMap<usize, Arc<[String]>>,
}

impl Flattener<'_> {
    fn start_at_entry(&mut self, name: String) -> Result<Text, Problem> {
        let name = Text::new(name, self.draft.span);
        self.draft.initial = Some(name.clone());
        let state = StateDraft { name: name.clone(), is_implied: true, ..Default::default() };
        self.draft.states.push(state);
        self.note("the layer takes its first tick to leave Entry, where Unity takes no time");
        let top = self.layer.group_places.iter().find(|(_, place)| **place == TOP);
        let target = top.map_or(Target::Nowhere, |(&id, _)| Target::Entry(id));
        let link = Link { span: self.draft.span, terms: Vec::new(), target, can_reenter: false };
        let routes = routes(self.layer, &link, TOP, self.budget)?;
        self.add_routes(&link, &routes, Source::State(&name))?;
        Ok(name)
    }

    fn add(&mut self, link: &Link, source: Source, group: usize) -> Result<(), Problem> {
        let routes = routes(self.layer, link, group, self.budget)?;
        match routes.last() {
            None => self.note("transitions that lead to no state of the layer are left out"),
            Some(route) if link.terms.is_empty() => self.add_ignored(link, route, source)?,
            Some(_) => self.add_routes(link, &routes, source)?,
        }
        Ok(())
    }

    fn add_routes(&mut self, link: &Link, routes: &[Route], source: Source) -> Result<(), Problem> {
        // Where `*` passes over a route's own target, the later routes must not take its place.
        let skips_target = matches!(source, Source::Any { .. }) && !link.can_reenter;
        let mut not_earlier = Vec::new();
        for (place, route) in routes.iter().enumerate() {
            let fallback = (place > 0).then_some("else");
            let terms = route.terms.iter().map(|term| term.text.as_str());
            let parts = fallback.into_iter().chain(terms);
            let parts: Vec<&str> = parts.chain(not_earlier.iter().map(String::as_str)).collect();
            let mut transition = self.transition(link, route, source, parts.join(" and "))?;
            if let Some(doubt) = self.doubt_about(route) {
                transition.allow.push(Text::new(Rule::Flicker.name(), link.span));
                self.note(doubt);
            }
            transition.legs = self.legs(route);
            self.draft.transitions.push(transition);
            if skips_target {
                not_earlier.extend(negation(&route.terms[link.terms.len()..]));
            }
        }
        Ok(())
    }

    fn legs(&mut self, route: &Route) -> Vec<Leg> {
        let mut gates = route.junctions.iter().map(|&junction| {
            let (Junction::Entry(group) | Junction::Exit(group)) = junction;
            let path = self.paths.entry(group).or_insert_with(|| self.layer.path_to(group).into());
            Gate { groups: Arc::clone(path), is_exit: junction == Junction::Exit(group) }
        });
        let leg = |terms: &&[Term]| {
            let texts: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
            Leg { when: texts.join(" and "), gate: gates.next() }
        };
        route.stretches.iter().map(leg).collect()
    }

    /// Why no flicker may be claimed through `route`, if none may.
    fn doubt_about(&self, route: &Route) -> Option<&'static str> {
        let mut tested = route.terms.iter().filter_map(|term| term.parameter());
        if route.is_presumed {
            Some(
                "`allow: flicker` marks where Unity's way on from an Entry or Exit is not \
                 documented, such as back to Entry after a layer's Exit",
            )
        } else if tested.any(|place| self.driven.contains(&place)) {
            Some("`allow: flicker` marks tests of parameters that a script on a state may set")
        } else {
            None
        }
    }

    /// It stays in the machine, closed, so that a state with no other way in is reported.
    fn add_ignored(&mut self, link: &Link, route: &Route, source: Source) -> Result<(), Problem> {
        let mut transition = self.transition(link, route, source, "false".to_owned())?;
        transition.doc = Some("Unity ignores it: it has no condition and no exit time.".to_owned());
        let from = match source {
            Source::State(name) => code(&name.value),
            Source::Any { .. } => "Any State".to_owned(),
        };
        let to = match link.target {
            Target::Exit => "Exit".to_owned(),
            _ => code(&self.layer.states[route.state].name.value),
        };
        let message = format!(
            "Unity ignores the transition from {from} to {to}, which has neither a condition nor \
             an exit time"
        );
        let mut remark = Problem::new(Rule::DeadTransition, link.span, message)
            .help("give it a condition, or turn on Has Exit Time");
        remark.transitions.push(TransitionId::new(self.draft.transitions.len()));
        self.draft.remarks.push(remark);
        self.draft.transitions.push(transition);
        Ok(())
    }

    fn transition(
        &mut self,
        link: &Link,
        route: &Route,
        source: Source,
        when: String,
    ) -> Result<TransitionDraft, Problem> {
        let text = |value: &str| Text::new(value, link.span);
        let (from, except) = match source {
            Source::State(name) => (name.value.as_str(), None),
            Source::Any { except } => (WILDCARD, except),
        };
        let to = &self.layer.states[route.state].name.value;
        self.budget.spend(0, from.len() + to.len() + when.len(), link.span)?;
        Ok(TransitionDraft {
            span: link.span,
            from: vec![text(from)],
            except: except.into_iter().cloned().collect(),
            reenter: matches!(source, Source::Any { .. }) && link.can_reenter,
            when: (!when.is_empty()).then(|| Text::new(when, link.span)),
            movement: MoveDraft::To(text(to)),
            ..Default::default()
        })
    }

    fn note(&mut self, sentence: &str) {
        note_once(&mut self.draft.approximations, sentence);
    }
}

/// That not all of `terms` hold. None where that cannot be said, as of a trigger.
fn negation(terms: &[&Term]) -> Option<String> {
    let texts: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
    let can_be_said = !terms.is_empty() && !terms.iter().any(|term| term.is_trigger);
    can_be_said.then(|| format!("not ({})", texts.join(" and ")))
}
