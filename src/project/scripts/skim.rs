//! The words and strings of a script, without its comments. No mistake in its syntax can hide them,
//! as a string ends with its line at the latest.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::CompactString;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::language::Language;
use crate::formats::scripted::unescaped;
use crate::project::mentions::Mentions;

/// Unicode's own class of letters would take longer to compile than a small project takes to read.
const WORD: &str = r"[0-9A-Z_a-z\x{80}-\x{10ffff}]";
const WORD_OR_STRING: &str = r#"\w+|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#;

struct Grammar {
    token: Regex,
    /// Its groups are the name of a type and that of its base. Either may be missing.
    declaration: Regex,
}

impl Grammar {
    fn new(comment: &str, declaration: &str) -> Self {
        let compiled = |pattern: &str| {
            Regex::new(&pattern.replace(r"\w", WORD)).expect("the pattern is valid")
        };
        let token = compiled(&format!("{comment}|{WORD_OR_STRING}"));
        Self { token, declaration: compiled(declaration) }
    }

    fn of(language: Language) -> &'static Self {
        static CSHARP: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                r"//.*|/\*(?s:.*?)(?:\*/|\z)",
                r"^(?:class|struct|interface|enum|record)\s+(\w+)(?:\s*<[^>]{0,80}>)?(?:\s*:\s*(?:\w+\.)*(\w+))?",
            )
        });
        static GDSCRIPT: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new("#.*", r#"^(?:class_name\s+(\w+)|extends\s+["']?(res://[^"'\n]+|\w+))"#)
        });
        match language {
            Language::CSharp => &CSHARP,
            Language::GdScript => &GDSCRIPT,
        }
    }
}

#[derive(Default)]
pub struct Skim {
    pub words: FxHashSet<CompactString>,
    /// With their quotes.
    pub strings: Vec<Range<usize>>,
    /// The types that it declares.
    pub types: Vec<String>,
    /// What those derive from.
    pub bases: Vec<String>,
}

impl Skim {
    pub fn new(text: &str, language: Language) -> Self {
        const DECLARING: [&str; 7] =
            ["class", "struct", "interface", "enum", "record", "class_name", "extends"];
        let grammar = Grammar::of(language);
        let mut skim = Self::default();
        for token in grammar.token.find_iter(text) {
            match token.as_str() {
                comment if comment.starts_with(['/', '#']) => {}
                string if is_string(string) => skim.strings.push(token.range()),
                word if DECLARING.contains(&word) => {
                    let Some(found) = grammar.declaration.captures(&text[token.start()..]) else {
                        continue;
                    };
                    skim.types.extend(found.get(1).map(|name| name.as_str().to_owned()));
                    skim.bases.extend(found.get(2).map(|name| name.as_str().to_owned()));
                }
                word => _ = skim.words.insert(word.into()),
            }
        }
        skim
    }
}

fn is_string(token: &str) -> bool {
    matches!(token.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\''])
}

/// The places of the strings in a GDScript, or in a value of a scene.
pub fn strings_in(text: &str) -> Vec<Range<usize>> {
    let tokens = Grammar::of(Language::GdScript).token.find_iter(text);
    tokens.filter(|it| is_string(it.as_str())).map(|it| it.range()).collect()
}

/// The text of the string at `place`.
pub fn string_at(text: &str, place: &Range<usize>) -> String {
    const LONG_ESCAPE_DIGITS: usize = 8;
    let inner = &text[place.start + 1..place.end - 1];
    if inner.contains('\\') { unescaped(inner, LONG_ESCAPE_DIGITS) } else { inner.to_owned() }
}

/// A string with a `+` beside it may be the start or the end of a name.
pub fn add_mentions(text: &str, strings: &[Range<usize>], mentions: &mut Mentions) {
    for place in strings {
        let string = string_at(text, place);
        mentions.add_literal(&string);
        let is_continued = text[place.end..].trim_ascii_start().starts_with('+');
        let before = text[..place.start].trim_ascii_end();
        if is_continued {
            mentions.add_pattern(&string, "");
        } else if before.ends_with('+') || before.ends_with("+=") {
            mentions.add_pattern("", &string);
        }
    }
}
