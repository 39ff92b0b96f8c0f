//! From any name to a Rust identifier that no other has and that draws no warning.
//!
//! Games are written against these identifiers, so the rules here must not change.

use std::collections::BTreeSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_security::mixed_script::AugmentedScriptSet;
use unicode_security::{GeneralSecurityProfile, is_potential_mixed_script_confusable_char};

use crate::model::name::{continues_word, starts_word};

/// Of every edition, the reserved ones included.
const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Camel,
}

/// What a name is called in Rust.
#[derive(Clone, Debug, Default)]
pub struct Identifier {
    /// To stand alone: `type_`, `_2d`.
    pub whole: String,
    /// To follow a prefix such as `set_`: `type`, `2d`.
    pub stem: String,
}

/// A name that needs an identifier.
pub struct Request<'a> {
    pub name: &'a str,
    /// Prefixes and suffixes that make further identifiers from its stem, in the same namespace.
    pub affixes: &'a [(&'a str, &'a str)],
}

impl<'a> From<&'a String> for Request<'a> {
    fn from(name: &'a String) -> Self {
        Self { name, affixes: &[] }
    }
}

/// Names one namespace after another. It remembers them all, because rustc looks for
/// identifiers that could be mistaken for each other across a whole crate.
#[derive(Default)]
pub struct Namer {
    /// Each identifier given so far, by what it looks like.
    looks: FxHashMap<String, String>,
    foreign_letters: BTreeSet<char>,
}

impl Namer {
    /// An identifier for each request. `reserved` is words, parted by spaces, that none may be.
    ///
    /// Where names collide, one that needed no change wins, and then the first in code point
    /// order. So reordering a definition renames nothing.
    pub fn namespace<'a>(
        &mut self,
        case: Case,
        reserved: &str,
        requests: impl IntoIterator<Item = impl Into<Request<'a>>>,
    ) -> Vec<Identifier> {
        let reserved: FxHashSet<&str> = KEYWORDS.split(' ').chain(reserved.split(' ')).collect();
        let requests: Vec<Request> = requests.into_iter().map(Into::into).collect();
        let stems: Vec<String> = requests.iter().map(|it| stem(it.name, case)).collect();
        let mut waiting: Vec<usize> = (0..requests.len()).collect();
        waiting.sort_by_key(|&at| (stems[at] != requests[at].name, requests[at].name));

        let mut given = vec![Identifier::default(); requests.len()];
        let mut taken = FxHashSet::default();
        let mut claim = |at: usize, stem: String| {
            let identifier = Identifier { whole: standing_alone(&stem, &reserved), stem };
            let is_free = self.claim(&identifier, requests[at].affixes, &mut taken);
            given[at] = identifier;
            is_free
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
                let numbered = match case {
                    Case::Snake => format!("{}_{number}", stems[at]),
                    Case::Camel => format!("{}{number}", stems[at]),
                };
                if claim(at, numbered) {
                    break;
                }
            }
        }
        given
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
        with_valid_start(format!("{prefix}{}{suffix}", self.stem))
    }
}

fn look(identifier: &str) -> String {
    unicode_security::skeleton(identifier).collect()
}

fn is_allowed(c: char) -> bool {
    continues_word(c) && c.identifier_allowed()
}

/// The name's words in `case`. A character that cannot be kept is spelt by its code point.
fn stem(name: &str, case: Case) -> String {
    let convert = |text: &str| match case {
        Case::Snake => text.to_snake_case(),
        Case::Camel => text.to_upper_camel_case(),
    };
    let code_point = |c: char| format!("u{:x}", u32::from(c));
    let mut words = convert(&name.nfkc().collect::<String>());
    if words.is_empty() {
        words = convert(&name.chars().map(|c| code_point(c) + " ").collect::<String>());
    }
    if words.is_empty() {
        return convert("unnamed");
    }
    let spell = |c: char| if is_allowed(c) { c.to_string() } else { convert(&code_point(c)) };
    words.nfc().map(spell).collect::<String>().nfc().collect()
}

fn standing_alone(stem: &str, reserved: &FxHashSet<&str>) -> String {
    if reserved.contains(stem) { format!("{stem}_") } else { with_valid_start(stem.to_owned()) }
}

fn with_valid_start(word: String) -> String {
    if word.starts_with(starts_word) { word } else { format!("_{word}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(case: Case, names: &[&str]) -> Vec<String> {
        let requests = names.iter().map(|name| Request { name, affixes: &[("set_", "")] });
        let given = Namer::default().namespace(case, "tick", requests);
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
