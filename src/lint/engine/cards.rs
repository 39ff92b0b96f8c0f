//! Shows the places of a finding as the engine's Inspector does. Nobody who uses Unity or Godot
//! reads the text of these files, in which a transition is an id.

use rustc_hash::FxHashMap;

use crate::formats::inspector::{Inspector, Setting, Shown};
use crate::formats::profile::Engine;
use crate::model::name::{clipped, printable, shown};
use crate::model::span::Position;
use crate::model::{Machine, Span, TransitionId};
use crate::render::{Label, Style, Tint};

/// One state, transition or parameter.
pub struct Card {
    title: String,
    /// What the finding says of it.
    label: String,
    settings: Vec<Setting>,
}

pub struct Cards {
    /// The layer or the machine.
    heading: String,
    /// One for each label.
    cards: Vec<Card>,
}

/// The parts of one machine, by their places.
pub struct Parts<'m> {
    machine: &'m Machine,
    engine: &'m Engine,
    inspector: &'m dyn Inspector,
    /// The first of those that flattening made of one.
    transitions: FxHashMap<Span, TransitionId>,
    titles: FxHashMap<Span, String>,
}

impl<'m> Parts<'m> {
    pub fn new(machine: &'m Machine, engine: &'m Engine, inspector: &'m dyn Inspector) -> Self {
        let transitions = machine.transition_ids().rev().map(|id| (machine[id].span, id)).collect();
        let mut titles = FxHashMap::default();
        if engine.lists_parameters {
            let parameters = machine.variables.iter().filter(|it| !it.unknown);
            titles.extend(parameters.map(|it| (it.span, format!("Parameter {}", shown(&it.name)))));
        }
        titles.extend(
            machine.states.iter().map(|it| (it.span, format!("State {}", shown(&it.name)))),
        );
        Self { machine, engine, inspector, transitions, titles }
    }

    /// None if a label is at some other place, which only the text can show.
    pub fn cards(&self, labels: &[Label]) -> Option<Cards> {
        let cards = labels.iter().map(|(span, label)| self.card(*span, label));
        Some(Cards {
            heading: format!("{}: {}", self.engine.machine_noun, shown(&self.machine.name)),
            cards: cards.collect::<Option<_>>()?,
        })
    }

    fn card(&self, span: Span, label: &str) -> Option<Card> {
        let machine = self.machine;
        let is_from_any_state =
            |span| self.transitions.get(&span).is_some_and(|&id| machine[id].wildcard);
        let (title, settings) = match self.inspector.transition(span, &is_from_any_state) {
            Some(Shown { span, target, settings }) => {
                let id = *self.transitions.get(&span)?;
                let source = match machine[id].from.first() {
                    Some(&state) => shown(&machine[state].name),
                    None => "Any State".to_owned(),
                };
                let target = target.map_or(machine.describe_outcome(id), |name| shown(&name));
                (format!("{source} → {target}"), settings)
            }
            None if span == machine.span => ("In fsm.config.yaml".to_owned(), Vec::new()),
            None => (self.titles.get(&span)?.clone(), Vec::new()),
        };
        // A rule may label a transition with its own name.
        let label = if label.contains(" → ") { String::new() } else { label.to_owned() };
        Some(Card { title, label, settings })
    }
}

impl Cards {
    /// Indented lines. `first` is the place of the first card.
    pub fn draw(&self, file: &str, first: Position, style: Style) -> String {
        let place = format!("{}:{}:{}", printable(file), first.line, first.column);
        let mut text = format!("    ╭─[{}] {}\n", style.paint(Tint::Cyan, place), self.heading);
        for card in &self.cards {
            text += &format!("    │ {}", style.paint(Tint::Bold, &card.title));
            if !card.label.is_empty() {
                text += &format!(
                    "  {}",
                    style.paint(Tint::Yellow, format!("◂ {}", printable(&card.label)))
                );
            }
            text.push('\n');
            let width = card.settings.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
            for (name, value) in &card.settings {
                let name = style.paint(Tint::Dim, format!("{name:width$}"));
                text += &format!("    │     {name}  {}\n", clipped(value, 200));
            }
        }
        text + "    ╰────\n"
    }

    /// A line for each transition, for the formats that have plain text.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let line = |card: &Card| {
            let mut line = card.title.clone();
            for (place, (name, value)) in card.settings.iter().enumerate() {
                let value = clipped(&value.replace("  ", " "), 200);
                line += &match (place, *name) {
                    (0, name) => format!(" ({name}: {value}"),
                    (_, "") => format!(", {value}"),
                    (_, name) => format!("; {name}: {value}"),
                };
            }
            line + ")"
        };
        self.cards.iter().filter(|card| !card.settings.is_empty()).map(line)
    }
}
