//! Completes commands, and the machine's own names where each of them can stand.

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};

use super::desk::WORDS;
use crate::model::name::{as_label, as_word};
use crate::model::{Kind, Machine, Variable, VariableId};
use crate::script::parse::{COMMANDS, EXPECTATIONS};

pub struct Completions<'m> {
    machine: &'m Machine,
}

impl<'m> Completions<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self { machine }
    }

    /// Where the word that `typed` ends with starts, and what it may become.
    fn of(&self, typed: &str) -> (usize, Vec<String>) {
        let mut words = split(typed);
        let last = words.pop().unwrap_or_default();
        let start = last.trim_start_matches('`').to_lowercase();
        let mut found = self.after(&words);
        found.retain(|it| it.trim_start_matches('`').to_lowercase().starts_with(&start));
        found.sort();
        found.dedup();
        (typed.len() - last.len(), found)
    }

    fn after(&self, words: &[&str]) -> Vec<String> {
        let machine = self.machine;
        let fields = machine.states.iter().flat_map(|state| &state.fields);
        let states = || labels(machine.states.iter().map(|it| &it.name));
        match *words {
            [] => COMMANDS.into_iter().chain(WORDS).map(String::from).collect(),
            ["expect", "that", ref condition @ ..] | ["tick", "until", ref condition @ ..] => {
                self.in_condition(condition)
            }
            ["set" | "tune", .., name, "="] => {
                self.values(machine.variable_named(name.trim_matches('`')))
            }
            ["set", ..] => self.variables(Variable::is_parameter),
            ["tune", ..] => self.variables(|it| it.is_knob),
            ["preset"] => labels(machine.presets.iter().map(|it| &it.name)),
            ["tick"] => vec!["until".to_owned()],
            ["send", event, .., name, "="] => {
                let name = name.trim_matches('`');
                self.values(self.fields(event).into_iter().find(|&id| machine[id].name == name))
            }
            ["send", event, ..] => {
                labels(self.fields(event).into_iter().map(|id| &machine[id].name))
            }
            ["press" | "release" | "tap", ..] => self.variables(|it| it.kind == Kind::Button),
            ["send"] => labels(machine.events.iter().map(|it| &it.name)),
            ["travel"] | ["expect", "state"] | ["expect", "path" | "suspended", ..] => states(),
            ["travel", .., "="] => Vec::new(),
            ["travel", state, ..] => {
                let state = machine.state_named(state.trim_matches('`'));
                labels(state.iter().flat_map(|&id| &machine[id].fields).map(|it| &it.name))
            }
            ["expect"] => EXPECTATIONS.map(String::from).to_vec(),
            ["expect", "actions", ..] | ["expect", "calls"] => labels(machine.hooks.iter()),
            ["expect", "plays"] => labels(machine.animations.iter().map(|it| &it.name)),
            ["expect", "data"] => labels(fields.map(|it| &it.name)),
            _ => Vec::new(),
        }
    }

    fn in_condition(&self, words: &[&str]) -> Vec<String> {
        let machine = self.machine;
        match *words {
            [.., name, "="] => self.values(machine.variable_named(name.trim_matches('`'))),
            [.., "in" | "finished"] => labels(machine.states.iter().map(|it| &it.name)),
            [.., "running" | "expired"] => labels(machine.timers.iter().map(|it| &it.name)),
            _ => self.variables(|it| !it.is_field),
        }
    }

    fn fields(&self, event: &str) -> Vec<VariableId> {
        let event = self.machine.event_named(event.trim_matches('`'));
        event.iter().flat_map(|&id| &self.machine[id].fields).map(|it| it.variable).collect()
    }

    fn variables(&self, is_wanted: fn(&Variable) -> bool) -> Vec<String> {
        let wanted = self.machine.variables.iter().filter(|it| is_wanted(it));
        wanted.map(|it| as_word(&it.name).into_owned()).collect()
    }

    fn values(&self, variable: Option<VariableId>) -> Vec<String> {
        match variable.map(|id| &self.machine[id].kind) {
            Some(Kind::Enum { values }) => {
                values.iter().map(|it| as_word(it).into_owned()).collect()
            }
            Some(kind) if kind.is_flag() => vec!["true".to_owned(), "false".to_owned()],
            _ => Vec::new(),
        }
    }
}

fn labels<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.map(|name| as_label(name).into_owned()).collect()
}

/// The words of a line, with `=` as a word. The last is the one being typed, and may be empty.
fn split(typed: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let (mut start, mut is_in_backticks) = (0, false);
    for (at, c) in typed.char_indices() {
        is_in_backticks ^= c == '`';
        if !is_in_backticks && (c.is_whitespace() || ",()=<>!".contains(c)) {
            words.extend(Some(&typed[start..at]).filter(|word| !word.is_empty()));
            if c == '=' && words.last() != Some(&"=") {
                words.push("=");
            }
            start = at + c.len_utf8();
        }
    }
    words.push(&typed[start..]);
    words
}

impl Completer for Completions<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if ["save ", "include "].iter().any(|word| line[..at].trim_start().starts_with(word)) {
            return FilenameCompleter::new().complete_path(line, at);
        }
        let (start, words) = self.of(&line[..at]);
        let pair = |word: String| Pair { replacement: format!("{word} "), display: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl rustyline::hint::Hinter for Completions<'_> {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completions<'_> {}

impl rustyline::validate::Validator for Completions<'_> {}

impl rustyline::Helper for Completions<'_> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::machine_from;

    #[test]
    fn each_place_offers_the_names_that_fit_it() {
        let machine = machine_from(
            "initial: idle
params: {speed: float, start: button, ground: {type: enum, values: [grass, mud]}}
vars: {stunned: bool}
timers: {coyote: 1s}
events: {jump: {side: {type: enum, values: [left, right]}}}
states: {idle: {enter: sigh}, in the air: {needs: {height: int}}}
transitions: [{from: idle, on: jump, to: in the air, with: {height: 1}}]",
        );
        let cases: [(&str, usize, &[&str]); 14] = [
            ("s", 0, &["save", "seed", "send", "set", "show"]),
            ("set s", 4, &["speed", "start"]),
            ("set speed = 1, ground=", 22, &["grass", "mud"]),
            ("tap ", 4, &["start"]),
            ("send ", 5, &["jump"]),
            ("send jump ", 10, &["side"]),
            ("send jump side = l", 17, &["left"]),
            ("tick until expired(", 19, &["coyote"]),
            ("expect suspended id", 17, &["idle"]),
            ("travel `in t", 7, &["`in the air`"]),
            ("travel `in the air` ", 20, &["height"]),
            ("expect path idle -> i", 20, &["`in the air`", "idle"]),
            ("expect that !st", 13, &["start", "stunned"]),
            ("expect that ground != m", 22, &["mud"]),
        ];
        for (typed, start, words) in cases {
            let words = words.iter().map(|&it| it.to_owned()).collect();
            assert_eq!(Completions::new(&machine).of(typed), (start, words), "{typed}");
        }
    }
}
