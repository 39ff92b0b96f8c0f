//! The names that a project spells anywhere. One that it never spells, it cannot pass to a machine
//! other than by computing it.

use rustc_hash::FxHashSet;

use crate::model::name::continues_word;

/// A name that is put together at run time, by the parts that are known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub start: String,
    pub end: String,
}

#[derive(Default)]
pub struct Mentions {
    names: FxHashSet<String>,
    /// The stored strings of several words. `names` has each of those words.
    phrases: FxHashSet<String>,
    patterns: FxHashSet<Pattern>,
}

/// What parts the names in a path or a list.
const SEPARATORS: [char; 6] = ['/', '.', ',', ';', ':', '|'];

impl Mentions {
    /// A string in a script. Words that are only part of a sentence, as in a log, do not count.
    pub fn add_literal(&mut self, text: &str) {
        self.add_name(text);
        text.split(SEPARATORS).for_each(|piece| self.add_name(piece.trim()));
        let is_gap = |c| matches!(c, '{' | '%');
        if let (Some(first), Some(last)) = (text.find(is_gap), text.rfind(['}', '%'])) {
            // A `%` is followed by the letter for its format.
            let skipped = if text[last..].starts_with('%') { 2 } else { 1 };
            self.add_pattern(&text[..first], text.get(last + skipped..).unwrap_or_default());
        }
    }

    /// A string in an asset. Plug-ins keep names within longer commands there, so each word counts.
    pub fn add_stored(&mut self, text: &str) {
        if text.chars().all(continues_word) {
            self.add_name(text);
        } else if !self.phrases.contains(text) {
            self.phrases.insert(text.to_owned());
            words(text).for_each(|word| self.add_name(word));
        }
    }

    /// Of a path, only the last name is what a machine knows.
    pub fn add_pattern(&mut self, start: &str, end: &str) {
        let start = start.rsplit('/').next().unwrap_or_default();
        let says_something = start.contains(continues_word) || end.contains(continues_word);
        if says_something {
            self.patterns.insert(Pattern { start: start.to_owned(), end: end.to_owned() });
        }
    }

    fn add_name(&mut self, name: &str) {
        if !self.names.contains(name) {
            self.names.insert(name.to_owned());
        }
    }

    pub fn join(mut self, mut other: Self) -> Self {
        if self.names.len() < other.names.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.names.extend(other.names);
        self.phrases.extend(other.phrases);
        self.patterns.extend(other.patterns);
        self
    }

    pub fn include(&self, name: &str) -> bool {
        let fits = |pattern: &Pattern| {
            name.strip_prefix(&pattern.start).is_some_and(|rest| rest.ends_with(&pattern.end))
        };
        self.names.contains(name) || self.is_in_phrase(name) || self.patterns.iter().any(fits)
    }

    fn is_in_phrase(&self, name: &str) -> bool {
        words(name).all(|word| self.names.contains(word))
            && self.phrases.iter().any(|phrase| phrase.contains(name))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !continues_word(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_in_an_asset_and_not_in_a_script() {
        let mut mentions = Mentions::default();
        mentions.add_literal("Start the game");
        mentions.add_literal("parameters/conditions/dead");
        mentions.add_stored("AnimatorBool(Last Save, true)");
        let found = ["Start", "dead", "Last Save", "Save Last"].map(|name| mentions.include(name));
        assert_eq!(found, [false, true, true, false]);
    }

    #[test]
    fn a_format_string_stands_for_all_that_it_can_give() {
        let mut mentions = Mentions::default();
        ["Attack {n}", "x/hit_%d_left", "%s", "{0}: {1}", "100%"]
            .into_iter()
            .for_each(|text| mentions.add_literal(text));
        let names = ["Attack 2", "hit_1_left", "hit_1_right", "Jump"];
        assert_eq!(names.map(|name| mentions.include(name)), [true, true, false, false]);
    }
}
