//! From any name to an identifier that no other has and that draws no warning.
//!
//! Games are written against these identifiers, so the rules here must not change.

use std::collections::BTreeSet;

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_security::mixed_script::AugmentedScriptSet;
use unicode_security::{GeneralSecurityProfile, is_potential_mixed_script_confusable_char};

use crate::model::name::{continues_word, starts_word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Snake,
    Upper,
    Camel,
    LowerCamel,
}

impl Case {
    pub fn convert(self, words: &str) -> String {
        match self {
            Self::Snake => words.to_snake_case(),
            Self::Upper => words.to_shouty_snake_case(),
            Self::Camel => words.to_upper_camel_case(),
            Self::LowerCamel => words.to_lower_camel_case(),
        }
    }

    /// That of the words after the first.
    fn further(self) -> Self {
        if self == Self::LowerCamel { Self::Camel } else { self }
    }

    pub fn joint(self) -> &'static str {
        if matches!(self, Self::Snake | Self::Upper) { "_" } else { "" }
    }
}

/// What a name is called in generated code.
#[derive(Clone, Debug, Default)]
pub struct Identifier {
    /// To stand alone: `type_`, `_2d`.
    pub whole: String,
    /// To follow a prefix such as `set`: `type`, `2d`.
    pub stem: String,
    case: Case,
}

/// A name that needs an identifier.
pub struct Request<'a> {
    pub name: &'a str,
    /// Words before and after it that make further identifiers, in the same namespace.
    pub affixes: &'a [(&'a str, &'a str)],
}

impl<'a> From<&'a String> for Request<'a> {
    fn from(name: &'a String) -> Self {
        Self { name, affixes: &[] }
    }
}

/// Identifiers that have to differ from each other.
pub struct Namespace {
    case: Case,
    reserved: FxHashSet<String>,
    taken: FxHashSet<String>,
}

impl Namespace {
    /// `reserved` is identifiers, parted by spaces, that no name may become.
    pub fn new(case: Case, reserved: &[&str]) -> Self {
        let reserved = reserved.iter().flat_map(|words| words.split_whitespace());
        Self { case, reserved: reserved.map(str::to_owned).collect(), taken: FxHashSet::default() }
    }

    /// Reserves more, which are given in snake case.
    pub fn reserving(mut self, words: &str) -> Self {
        self.reserved.extend(words.split_whitespace().map(|word| self.case.convert(word)));
        self
    }

    /// Spells further names in another case.
    pub fn continue_in(&mut self, case: Case) {
        self.case = case;
    }
}

/// Names one namespace after another. It remembers them all, because rustc looks for
/// identifiers that could be mistaken for each other across a whole crate.
pub struct Namer {
    /// The language takes no later character in an identifier.
    last_letter: char,
    /// Each identifier given so far, by what it looks like.
    looks: FxHashMap<String, String>,
    foreign_letters: BTreeSet<char>,
}

impl Namer {
    pub fn new(last_letter: char) -> Self {
        Self { last_letter, looks: FxHashMap::default(), foreign_letters: BTreeSet::new() }
    }

    /// An identifier for each request. Those that `space` has already given stay as they are.
    ///
    /// Where names collide, one that needed no change wins, and then the first in code point
    /// order. So reordering a definition renames nothing.
    pub fn name<'a>(
        &mut self,
        space: &mut Namespace,
        requests: impl IntoIterator<Item = impl Into<Request<'a>>>,
    ) -> Vec<Identifier> {
        let case = space.case;
        let requests: Vec<Request> = requests.into_iter().map(Into::into).collect();
        let stems: Vec<String> =
            requests.iter().map(|it| stem(it.name, case.further(), self.last_letter)).collect();
        let mut waiting: Vec<usize> = (0..requests.len()).collect();
        waiting
            .sort_by_key(|&at| (leading(&stems[at], case) != requests[at].name, requests[at].name));

        let mut given = vec![Identifier::default(); requests.len()];
        let mut claim = |at: usize, stem: String| {
            let whole = standing_alone(leading(&stem, case), &space.reserved);
            given[at] = Identifier { whole, stem, case };
            self.claim(&given[at], requests[at].affixes, &mut space.taken)
        };
        // Numbers are handed out last, so that none takes the natural identifier of another name.
        waiting.retain(|&at| !claim(at, stems[at].clone()));
        let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
        for at in waiting {
            // Stems that collide share a counter. Those in ASCII collide only if they are equal.
            let stem = &stems[at];
            let key = if stem.is_ascii() { stem.clone() } else { look(stem) };
            let number = last_numbers.entry(key).or_insert(1);
            loop {
                *number += 1;
                if claim(at, format!("{stem}{}{number}", case.joint())) {
                    break;
                }
            }
        }
        given
    }

    /// A word of the generator's own, with `_` after it if a name has that identifier already.
    pub fn name_or_underscored(&mut self, space: &mut Namespace, word: &str) -> String {
        let stem = space.case.convert(word);
        let mut identifier = Identifier { whole: stem.clone(), stem, case: space.case };
        while !self.claim(&identifier, &[], &mut space.taken) {
            identifier.whole.push('_');
        }
        identifier.whole
    }

    fn claim(
        &mut self,
        identifier: &Identifier,
        affixes: &[(&str, &str)],
        taken: &mut FxHashSet<String>,
    ) -> bool {
        let affixed = affixes.iter().map(|(prefix, suffix)| identifier.affixed(prefix, suffix));
        let forms: Vec<String> = affixed.chain([identifier.whole.clone()]).collect();
        if forms.iter().any(|form| taken.contains(form) || self.has_lookalike(form)) {
            return false;
        }
        for form in forms {
            self.foreign_letters.extend(form.chars().filter(|c| !c.is_ascii()));
            self.looks.entry(look(&form)).or_insert_with(|| form.clone());
            taken.insert(form);
        }
        true
    }

    fn has_lookalike(&self, form: &str) -> bool {
        let look = look(form);
        // Generated code has type parameters of one letter.
        let is_like_parameter = !form.is_ascii() && matches!(look.as_bytes(), [b'A'..=b'Z']);
        let is_other = |other: &String| other != form && !(other.is_ascii() && form.is_ascii());
        is_like_parameter || self.looks.get(&look).is_some_and(is_other)
    }

    /// An unmistakable letter of each script whose letters so far could all pass for another's.
    pub fn alphabet_samples(&self) -> Vec<char> {
        let script = AugmentedScriptSet::for_char;
        let is_clear = |c: char| !is_potential_mixed_script_confusable_char(c);
        let mut shown = vec![script('a')];
        shown.extend(self.foreign_letters.iter().filter(|&&c| is_clear(c)).map(|&c| script(c)));
        shown.dedup();
        let mut samples = Vec::new();
        for &letter in &self.foreign_letters {
            if !shown.contains(&script(letter)) && !script(letter).is_all() {
                shown.push(script(letter));
                let is_sample = |&c: &char| {
                    script(c) == script(letter) && starts_word(c) && is_allowed(c) && is_clear(c)
                };
                samples.extend(('\u{80}'..=char::MAX).find(is_sample));
            }
        }
        samples
    }
}

impl Identifier {
    pub fn affixed(&self, prefix: &str, suffix: &str) -> String {
        let (before, after) = (self.case.convert(prefix), self.case.further().convert(suffix));
        let stem =
            if prefix.is_empty() { leading(&self.stem, self.case) } else { self.stem.clone() };
        let words = [before, stem, after].into_iter().filter(|word| !word.is_empty());
        with_valid_start(words.collect::<Vec<_>>().join(self.case.joint()))
    }
}

/// A stem as it is spelt at the start of an identifier.
fn leading(stem: &str, case: Case) -> String {
    if case == Case::LowerCamel { with_small_start(stem) } else { stem.to_owned() }
}

pub fn with_small_start(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn look(identifier: &str) -> String {
    unicode_security::skeleton(identifier).collect()
}

fn is_allowed(c: char) -> bool {
    continues_word(c) && c.identifier_allowed()
}

/// The name's words in `case`. A character that cannot be kept is spelt by its code point.
fn stem(name: &str, case: Case, last_letter: char) -> String {
    let convert = |text: &str| case.convert(text);
    let code_point = |c: char| format!("u{:x}", u32::from(c));
    let mut words = convert(&name.nfkc().collect::<String>());
    if words.is_empty() {
        words = convert(&name.chars().map(|c| code_point(c) + " ").collect::<String>());
    }
    if words.is_empty() {
        return convert("unnamed");
    }
    let is_kept = |c: char| is_allowed(c) && c <= last_letter;
    let spell = |c: char| if is_kept(c) { c.to_string() } else { convert(&code_point(c)) };
    words.nfc().map(spell).collect::<String>().nfc().collect()
}

fn standing_alone(word: String, reserved: &FxHashSet<String>) -> String {
    if reserved.contains(&word) { format!("{word}_") } else { with_valid_start(word) }
}

fn with_valid_start(word: String) -> String {
    if word.starts_with(starts_word) { word } else { format!("_{word}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(case: Case, names: &[&str]) -> Vec<String> {
        let requests = names.iter().map(|name| Request { name, affixes: &[("set", "")] });
        let given = Namer::new(char::MAX)
            .name(&mut Namespace::new(case, &["Self self type tick"]), requests);
        given.into_iter().map(|it| it.whole).collect()
    }

    #[test]
    fn any_name_gets_the_documented_identifier() {
        let names = ["type", "Self", "2d", "Größe", "Air/Double Jump", "🔥", "tick", "待機", ""];
        let camel =
            ["Type", "Self_", "_2d", "Größe", "AirDoubleJump", "U1f525", "Tick", "待機", "Unnamed"];
        assert_eq!(spell(Case::Camel, &names), camel);
        let snake = "type_ self_ _2d größe air_double_jump u1f525 tick_ 待機 unnamed";
        assert_eq!(spell(Case::Snake, &names).join(" "), snake);
        let lower = "type_ self_ _2d größe airDoubleJump u1f525 tick_ 待機 unnamed";
        assert_eq!(spell(Case::LowerCamel, &names).join(" "), lower);
    }

    #[test]
    fn collisions_are_settled_whatever_the_order() {
        assert_eq!(spell(Case::Snake, &["a-b", "a_b", "a_b_2"]), ["a_b_3", "a_b", "a_b_2"]);
        assert_eq!(spell(Case::Camel, &["a-b", "a_b"]), ["AB", "AB2"]);
        assert_eq!(spell(Case::Camel, &["a_b", "a-b"]), ["AB2", "AB"]);
        assert_eq!(spell(Case::Snake, &["a", "set_a"]), ["a", "set_a_2"]);
        assert_eq!(spell(Case::Snake, &["\u{430}", "a"]), ["\u{430}_2", "a"]);
        assert_eq!(spell(Case::Camel, &["\u{41d}"]), ["\u{41d}2"], "it looks like `H`");
    }
}
