//! The names and words that can stand at each place of a script's line, or of a condition.

use super::parse::{COMMANDS, EXPECTATIONS};
use crate::model::name::{as_label, as_word};
use crate::model::resolve::index::Sort;
use crate::model::{Kind, Machine, Variable, VariableId};

pub struct Offer {
    /// As code spells it.
    pub text: String,
    /// None for a keyword or a value.
    pub name: Option<(Sort, String)>,
}

impl Offer {
    pub fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        words.into_iter().map(|word| Self { text: word.to_owned(), name: None }).collect()
    }

    fn named(sort: Sort, name: &str) -> Self {
        let is_label =
            matches!(sort, Sort::State | Sort::Event | Sort::Hook | Sort::Animation | Sort::Preset);
        let text = if is_label { as_label(name) } else { as_word(name) };
        Self { text: text.into_owned(), name: Some((sort, name.to_owned())) }
    }
}

#[derive(Clone, Copy)]
pub struct Offers<'m>(pub &'m Machine);

impl Offers<'_> {
    /// After the first `words` of a line.
    pub fn after(self, words: &[&str]) -> Vec<Offer> {
        let machine = self.0;
        match *words {
            [] => Offer::words(COMMANDS),
            ["expect", "that", ref condition @ ..] | ["tick", "until", ref condition @ ..] => {
                match condition {
                    [.., "within"] => self.all(Sort::Const),
                    _ => self.in_condition(condition),
                }
            }
            ["set" | "tune", .., name, "="] => self.values(machine.variable_named(bare(name))),
            ["set", ..] => self.variables(Variable::is_parameter),
            ["tune", ..] => self.all(Sort::Knob),
            ["preset"] => self.all(Sort::Preset),
            ["tick"] => Offer::words(["until"]).into_iter().chain(self.all(Sort::Const)).collect(),
            ["wait" | "repeat" | "roll" | "seed" | "tick", ..] => self.all(Sort::Const),
            ["send", event, .., name, "="] => {
                self.values(self.fields(event).find(|&id| machine[id].name == bare(name)))
            }
            ["send", event, ..] => {
                self.fields(event).map(|id| Offer::named(Sort::Field, &machine[id].name)).collect()
            }
            ["press" | "release" | "tap", ..] => self.variables(|it| it.kind == Kind::Button),
            ["send"] => self.all(Sort::Event),
            ["travel"] | ["expect", "state"] | ["expect", "path" | "suspended", ..] => {
                self.all(Sort::State)
            }
            ["travel" | "expect", .., "="] => self.all(Sort::Const),
            ["travel", state, ..] => self.data(|it| it == bare(state)),
            ["expect"] => Offer::words(EXPECTATIONS),
            ["expect", "actions", ..] | ["expect", "calls"] => self.all(Sort::Hook),
            ["expect", "plays"] => self.all(Sort::Animation),
            ["expect", "data"] => self.data(|_| true),
            _ => Vec::new(),
        }
    }

    /// After the first `words` of a condition.
    pub fn in_condition(self, words: &[&str]) -> Vec<Offer> {
        match *words {
            [.., name, "="] => {
                let (machine, id) = (self.0, self.0.variable_named(bare(name)));
                let is_alike = |it: &Variable| {
                    id.is_none_or(|id| {
                        it.kind.name() == machine[id].kind.name() && it.name != machine[id].name
                    })
                };
                self.values(id).into_iter().chain(self.variables(is_alike)).collect()
            }
            [.., "in" | "finished"] => self.all(Sort::State),
            [.., "running" | "expired"] => self.all(Sort::Timer),
            [.., "pressed" | "released"] => self.variables(|it| it.kind == Kind::Button),
            _ => {
                self.variables(|it| !it.is_field).into_iter().chain(self.all(Sort::Const)).collect()
            }
        }
    }

    pub fn all(self, sort: Sort) -> Vec<Offer> {
        let machine = self.0;
        let names: Vec<&String> = match sort {
            Sort::State => machine.states.iter().map(|it| &it.name).collect(),
            Sort::Event => machine.events.iter().map(|it| &it.name).collect(),
            Sort::Timer => machine.timers.iter().map(|it| &it.name).collect(),
            Sort::Const => machine.consts.iter().map(|it| &it.name).collect(),
            Sort::Preset => machine.presets.iter().map(|it| &it.name).collect(),
            Sort::Hook => machine.hooks.iter().collect(),
            Sort::Animation => machine.animations.iter().map(|it| &it.name).collect(),
            Sort::Param | Sort::Var | Sort::Field | Sort::Knob => {
                return self.variables(|it| Sort::of(it) == sort);
            }
        };
        names.into_iter().map(|name| Offer::named(sort, name)).collect()
    }

    pub fn variables(self, is_wanted: impl Fn(&Variable) -> bool) -> Vec<Offer> {
        self.0
            .variables
            .iter()
            .filter(|it| is_wanted(it))
            .map(|it| Offer::named(Sort::of(it), &it.name))
            .collect()
    }

    /// What a variable can be given.
    pub fn values(self, variable: Option<VariableId>) -> Vec<Offer> {
        match variable.map(|id| &self.0[id].kind) {
            Some(Kind::Enum { values }) => values
                .iter()
                .map(|it| Offer { text: as_word(it).into_owned(), name: None })
                .collect(),
            Some(kind) if kind.is_flag() => Offer::words(["true", "false"]),
            _ => self.all(Sort::Const),
        }
    }

    /// Of the states whose names are `wanted`.
    pub fn data(self, wanted: impl Fn(&str) -> bool) -> Vec<Offer> {
        let fields = self.0.states.iter().filter(|it| wanted(&it.name)).flat_map(|it| &it.fields);
        fields.map(|it| Offer { text: as_label(&it.name).into_owned(), name: None }).collect()
    }

    fn fields(self, event: &str) -> impl Iterator<Item = VariableId> {
        let event = self.0.event_named(bare(event));
        event.into_iter().flat_map(move |id| &self.0[id].fields).map(|it| it.variable)
    }
}

fn bare(word: &str) -> &str {
    word.trim_matches('`')
}

/// The words of a line with their offsets, and `=` as a word. The last is the one being typed, and may
/// be empty.
pub fn split(typed: &str) -> Vec<(usize, &str)> {
    let mut words = Vec::new();
    let (mut start, mut is_in_backticks) = (0, false);
    for (at, c) in typed.char_indices() {
        is_in_backticks ^= c == '`';
        if !is_in_backticks
            && (c.is_whitespace() || ",()=<>!".contains(c) || typed[at..].starts_with("->"))
        {
            words.extend((start < at).then(|| (start, &typed[start..at])));
            if c == '=' && words.last().is_none_or(|&(_, last)| last != "=") {
                words.push((at, "="));
            }
            start = at + c.len_utf8();
        }
    }
    words.push((start, &typed[start..]));
    words
}
