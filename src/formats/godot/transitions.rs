//! From Godot's edges to the parameters and transitions of a draft.

use std::borrow::Cow;

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use super::edges::{Advance, Connection};
use super::guards::Guards;
use super::scene::Mount;
use crate::formats::scripted::{Budget, RELATED_PLACES, note_once, spelling};
use crate::model::draft::{MoveDraft, TransitionDraft, VariableDraft};
use crate::model::machine::ANIM_DONE_NAME;
use crate::model::name::{code, counted, listed, shown};
use crate::model::{Draft, Problem, Rule, Text, TransitionId};

/// `names` leads from a state's name in the file to its name in the draft.
pub fn add(
    draft: &mut Draft,
    edges: &[Connection],
    names: &FxHashMap<Cow<str>, String>,
    mount: &Mount,
    budget: &mut Budget,
) -> Result<(), Problem> {
    let mut builder = Builder::default();
    builder.declare_conditions(edges, mount, budget)?;
    let automatic = edges.iter().filter(|edge| edge.settings.advance == Advance::Auto);
    for (expression, _) in automatic.filter_map(|edge| edge.settings.expression.as_ref()) {
        builder.guards.survey(expression);
    }
    let mut ignored = Vec::new();
    let mut implied = Vec::new();
    for edge in ranked(edges) {
        let text = |value: &str| Text::new(value, edge.span);
        let (from, to) = (&names[&edge.from], &names[&edge.to]);
        let id = TransitionId::new(draft.transitions.len());
        let travel = TransitionDraft {
            span: edge.span,
            from: vec![text(from)],
            on: vec![text(&format!("travel_{to}"))],
            when: edge.settings.waits_for_end.then(|| text(ANIM_DONE_NAME)),
            movement: MoveDraft::To(text(to)),
            ..Default::default()
        };
        if edge.settings.advance != Advance::Auto {
            if edge.settings.guard_span().is_some() && !edge.settings.is_veiled {
                ignored.push((edge, id));
            }
            draft.transitions.push(travel);
            continue;
        }
        let when = builder.automatic(edge);
        budget.spend(0, when.as_ref().map_or(0, String::len), edge.span)?;
        draft.remarks.extend(unparsed(edge, id));
        let when = when.map(|it| text(&it));
        draft.transitions.push(TransitionDraft { on: Vec::new(), when, ..travel.clone() });
        // `travel()` takes an Auto edge too, whatever its condition.
        implied.push(TransitionDraft { is_implied: true, ..travel });
    }
    draft.transitions.extend(implied);
    draft.remarks.extend(ignored_conditions(ignored));
    note_approximations(&mut draft.approximations, edges, &builder.guards);
    assume_opposites_apart(draft, &builder.guards.parameters.drafts[..builder.conditions.len()]);
    draft.params = builder.guards.parameters.drafts;
    Ok(())
}

/// State by state, in the order that decides: the lowest priority, and of those the last.
fn ranked<'e, 'a>(edges: &'e [Connection<'a>]) -> Vec<&'e Connection<'a>> {
    let mut first_places = FxHashMap::default();
    for (place, edge) in edges.iter().enumerate() {
        first_places.entry(&edge.from).or_insert(place);
    }
    let mut ranked: Vec<&Connection> = edges.iter().rev().collect();
    ranked.sort_by(|a, b| {
        let by_source = first_places[&a.from].cmp(&first_places[&b.from]);
        by_source.then(a.settings.priority.total_cmp(&b.settings.priority))
    });
    ranked
}

#[derive(Default)]
struct Builder<'e> {
    guards: Guards,
    /// How a condition spells each of Godot's named conditions.
    conditions: FxHashMap<&'e str, String>,
    /// For each state, the guards of the At End edges met so far. An empty one always holds.
    waiting: FxHashMap<&'e str, Vec<String>>,
    /// For each state and condition, the priority of the last edge met that has them.
    priorities: FxHashMap<(&'e str, String), f64>,
}

impl<'e> Builder<'e> {
    fn declare_conditions(
        &mut self,
        edges: &'e [Connection],
        mount: &Mount,
        budget: &mut Budget,
    ) -> Result<(), Problem> {
        for (name, span) in edges.iter().filter_map(|edge| edge.settings.condition.as_ref()) {
            if self.conditions.contains_key(&**name) {
                continue;
            }
            let draft = self.guards.parameters.declare(name, "bool", *span);
            if let Some((tree, prefix)) = &mount.saved_in {
                budget.spend(0, tree.entries.len(), *span)?;
                draft.default =
                    tree.flag(&format!("{prefix}{name}")).then(|| Text::new("true", *span));
            }
            self.conditions.insert(name, spelling(draft));
        }
        Ok(())
    }

    /// The condition of an edge that fires by itself.
    fn automatic(&mut self, edge: &'e Connection) -> Option<String> {
        let mut parts = self.guard(edge);
        let waiting = self.waiting.entry(&edge.from).or_default();
        // Godot picks the winner before it looks at the time, so an At End edge that holds keeps
        // those below it waiting too. Once the clip has ended, its rank does that unaided.
        if edge.settings.waits_for_end {
            waiting.push(parts.join(" and "));
            parts.push(ANIM_DONE_NAME.to_owned());
        } else if waiting.iter().any(String::is_empty) {
            parts.push(ANIM_DONE_NAME.to_owned());
        } else if !waiting.is_empty() {
            parts.push(format!("({ANIM_DONE_NAME} or not ({}))", waiting.join(" or ")));
        }
        // Giving it a priority of its own says that it is meant to lose.
        let priority = edge.settings.priority;
        let rival = self.priorities.insert((&edge.from, parts.join(" and ")), priority);
        if rival.is_some_and(|rival| rival != priority) {
            parts.insert(0, "else".to_owned());
        }
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    fn guard(&mut self, Connection { span, from, to, settings }: &Connection) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some((name, _)) = &settings.condition {
            parts.push(self.conditions[&**name].clone());
        }
        if let Some((expression, span)) = &settings.expression {
            parts.push(self.guards.spell(expression, *span));
        }
        if settings.is_veiled {
            let draft =
                self.guards.parameters.declare(&format!("{from} may go to {to}"), "bool", *span);
            draft.unknown = true;
            // Where the file gives a guard, that is most likely all there is to it.
            draft.default = (!parts.is_empty()).then(|| Text::new("true", *span));
            parts.push(spelling(draft));
        }
        parts
    }
}

/// The finding for an edge whose expression Godot cannot parse. In the machine it is false.
fn unparsed(
    Connection { span, from, to, settings }: &Connection,
    id: TransitionId,
) -> Option<Problem> {
    let help = settings.syntax_error?;
    let message = format!(
        "{} → {} never fires, as Godot cannot parse its advance expression",
        shown(from),
        shown(to)
    );
    Some(Problem {
        transitions: vec![id],
        ..Problem::new(Rule::DeadTransition, *span, message).help(help)
    })
}

/// A condition cannot be negated, so authors pair `is_moving` with `is_not_moving`.
fn assume_opposites_apart(draft: &mut Draft, conditions: &[VariableDraft]) {
    let words =
        |it: &VariableDraft| format!("_{}_", it.name.value.replace('!', "not_").to_snake_case());
    let by_words: FxHashMap<_, _> = conditions.iter().map(|it| (words(it), it)).collect();
    for negative in conditions.iter().filter(|it| words(it).contains("_not_")) {
        let positive = by_words.get(&words(negative).replacen("_not_", "_", 1));
        if let Some(positive) =
            positive.filter(|it| it.default.is_none() || negative.default.is_none())
        {
            let clause = format!("not ({} and {})", spelling(positive), spelling(negative));
            draft.assume.push(Text::new(clause, negative.name.span));
            let sentence =
                "conditions whose names differ by a `not` are assumed never to hold together";
            note_once(&mut draft.approximations, sentence);
        }
    }
}

/// One finding for all the guards on edges that only `travel()` takes.
fn ignored_conditions(mut ignored: Vec<(&Connection, TransitionId)>) -> Option<Problem> {
    ignored.sort_by_key(|(edge, _)| edge.settings.guard_span());
    let (first, _) = ignored.first()?;
    let arrow = |edge: &Connection| format!("{} → {}", shown(&edge.from), shown(&edge.to));
    let message = match ignored.len() {
        1 => format!(
            "Godot ignores the condition of the transition from {} to {}, which only `travel()` uses",
            code(&first.from),
            code(&first.to)
        ),
        count => format!(
            "Godot ignores the conditions of {}, which only `travel()` uses",
            counted(count, "transition")
        ),
    };
    let mut help = "set Advance > Mode to Auto, or remove the condition".to_owned();
    if ignored.len() > 1 {
        help += &format!(": {}", listed(ignored.iter().map(|(edge, _)| arrow(edge)), "and"));
    }
    let span = first.settings.guard_span()?;
    let mut remark = Problem::new(Rule::IgnoredCondition, span, message).help(help);
    let others =
        ignored.iter().filter_map(|(edge, _)| Some((edge.settings.guard_span()?, arrow(edge))));
    remark.related.extend(others.filter(|(other, _)| *other != span).take(RELATED_PLACES));
    remark.transitions = ignored.iter().map(|&(_, id)| id).collect();
    remark.transitions.sort();
    Some(remark)
}

fn note_approximations(sentences: &mut Vec<String>, edges: &[Connection], guards: &Guards) {
    let cases = [
        (
            !edges.is_empty(),
            "`travel()` is the event `travel_STATE`, which takes one transition whatever its \
             condition: no route is searched for",
        ),
        (
            edges.iter().any(|edge| edge.settings.waits_for_end),
            "At End waits for `anim_done`, which the game sets when the clip ends",
        ),
        (
            edges.iter().any(|edge| edge.settings.fades),
            "cross-fades take no time, and so hold up no other transition",
        ),
        (
            guards.has_operands(),
            "each value that an advance expression reads is a parameter, with the type that its \
             uses suggest",
        ),
    ];
    for (_, sentence) in cases.into_iter().filter(|&(applies, _)| applies) {
        note_once(sentences, sentence);
    }
    sentences.extend(guards.parameters.approximation());
}
