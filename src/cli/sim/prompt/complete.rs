//! Completes commands, and the machine's own names where each of them can stand.

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};

use super::desk::WORDS;
use crate::model::Machine;
use crate::script::offers::{Offers, split};

pub struct Completions<'m> {
    machine: &'m Machine,
}

impl<'m> Completions<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        Self { machine }
    }

    /// Where the word that `typed` ends with starts, and what it may become.
    fn of(&self, typed: &str) -> (usize, Vec<String>) {
        let mut words: Vec<&str> = split(typed).into_iter().map(|(_, word)| word).collect();
        let last = words.pop().unwrap_or_default();
        let start = last.trim_start_matches('`').to_lowercase();
        let mut found: Vec<String> =
            Offers(self.machine).after(&words).into_iter().map(|it| it.text).collect();
        found.extend(WORDS.into_iter().filter(|_| words.is_empty()).map(String::from));
        found.retain(|it| it.trim_start_matches('`').to_lowercase().starts_with(&start));
        found.sort();
        found.dedup();
        (typed.len() - last.len(), found)
    }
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
