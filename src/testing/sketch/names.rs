//! Names and other free text, and how YAML spells them.

use fastrand::Rng;

use super::chance::pick;

/// Keywords, names that the generated code uses itself, names that collide, and text that tries
/// to leave a comment or a string.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "type", "Self", "self", "crate", "super", "gen", "async", "2d", "007", "_", "__x", "a-b",
    "a_b", "a b", "AB", "a_b_2", "a_l_l", "state", "State", "data", "Data", "tick", "send",
    "new", "is", "render", "entered", "resumed", "animation", "suspended", "time_in_state",
    "enter_state", "set_a", "a", "a_was_held", "clear_a", "a_int", "clone", "default", "next",
    "len", "to_string", "from_name", "name", "Option", "Some", "None", "Ok", "Result", "Error",
    "Debug", "Display", "Duration", "Text", "Layer", "Save", "Name", "ScriptLog", "a data", "h",
    "w", "machine", "value", "hooks", "log", "finish", "write", "save", "load", "core", "std",
    "serde", "u64", "foo", "Größe", "Gro\u{308}ße", "µ", "待機", "カ", "力", "бег", "\u{430}", "ο",
    "ǅ", "İ", "ŉ", "ª", "ᚠ", "כן", "विराम", "🔥", "+", "a\u{200b}b", "*/", "/*", "\"", "\\",
    "{x}", "{", "`", "```", "a\nb", "a\rb", "\u{202e}x", "\0", "#", "a->b", "'",
    "class", "constructor", "__proto__", "prototype", "toString", "event", "Math", "System", "Clip",
    "Kind", "Names", "Nanos", "Equals", "string", "Target", "stack", "depth", "begin", "settle",
    "state_in", "a left", "a timer", "default_data", "taken", "spent", "𠮷", "@ts-expect-error",
    "${x}", "$HOOKS", "Main", "x {", "leftover", "a went down", "time", "ticks", "dt",
];
const WORDS: [&str; 9] =
    ["air", "crouch", "dash", "grounded", "idle", "jump", "locomotion", "up", "attacking"];
pub const DOCS: [&str; 6] = [
    "@ts-expect-error & </summary> {",
    "See https://example.com/door.",
    "*/ \" \\\nfn broken(\r}",
    "Try:\n\n    panic!()\n\n```\npanic!()\n```\n- [a]\n<b>",
    "/\t\u{202e}",
    " ",
];

#[derive(Clone, Copy)]
pub enum Naming {
    Ordinary,
    Awkward,
}

impl Naming {
    pub fn one(self, rng: &mut Rng) -> String {
        match self {
            Self::Awkward => pick(rng, AWKWARD).to_owned(),
            Self::Ordinary => {
                let words = rng.usize(1..=3);
                rng.choose_multiple(WORDS, words).join("_")
            }
        }
    }

    pub fn distinct(self, rng: &mut Rng, count: std::ops::RangeInclusive<usize>) -> Vec<String> {
        let (count, mut names) = (rng.usize(count), Vec::new());
        while names.len() < count {
            let name = self.one(rng);
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

/// In quotes only where it may need them, so that the machine of a failing test reads well.
pub fn scalar(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " _()<>=!.+-".contains(c);
    match text.starts_with(|c: char| c.is_ascii_lowercase() || c == '(') {
        true if text.chars().all(is_plain) => text.to_owned(),
        _ => serde_json::Value::from(text).to_string(),
    }
}

pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<String> = items.into_iter().map(|it| scalar(it.as_ref())).collect();
    format!("[{}]", items.join(", "))
}

/// Of names and the YAML of their values.
pub fn map<'a>(entries: impl IntoIterator<Item = (&'a String, impl AsRef<str>)>) -> String {
    let entry =
        |(name, value): (&String, _)| format!("{}: {}", scalar(name), AsRef::as_ref(&value));
    format!("{{{}}}", entries.into_iter().map(entry).collect::<Vec<_>>().join(", "))
}
