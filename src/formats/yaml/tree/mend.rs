//! Harmless things that editors and other programs write, and that the parser refuses.
//!
//! Each is replaced by text of the same length, so that places in the result are places in the file.

use crate::formats::yaml::syntax::looks_like_json;

/// The parser knows no surrogate pairs. Their long form is two bytes shorter, and starts with this.
const PADDING: &str = r"\0";
const PAIR_LENGTH: usize = r"\ud83d\ude00".len();

/// None if there is nothing to mend.
pub fn mended(source: &str) -> Option<String> {
    let content = without_ending(source);
    let mut text = String::with_capacity(source.len());
    for line in content.split_inclusive('\n') {
        let rest = line.trim_start_matches([' ', '\t']);
        let is_filler = rest.is_empty() || rest.starts_with(['#', '\r', '\n']);
        let blanked = if is_filler { line.len() - rest.len() } else { 0 };
        text.extend(std::iter::repeat_n(' ', blanked));
        text.push_str(&line[blanked..]);
    }
    text.extend(std::iter::repeat_n(' ', source.len() - content.len()));
    if looks_like_json(source) {
        text = without_surrogates(&text);
    }
    (text != source).then_some(text)
}

/// Without DOS's end-of-file mark, and without a `---` that nothing follows.
fn without_ending(source: &str) -> &str {
    let text = source.trim_end().strip_suffix('\u{1a}').unwrap_or(source);
    text.trim_end().strip_suffix("---").filter(|rest| rest.ends_with('\n')).unwrap_or(text)
}

/// JSON writers spell a character such as an emoji as two escapes.
fn without_surrogates(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(c) = surrogate_pair(rest) {
            text += &format!("{PADDING}\\U{:08X}", u32::from(c));
            rest = &rest[PAIR_LENGTH..];
        } else {
            let (escape, after) = rest.split_at(if rest.starts_with(r"\\") { 2 } else { 1 });
            text.push_str(escape);
            rest = after;
        }
    }
    text + rest
}

fn surrogate_pair(text: &str) -> Option<char> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    char::decode_utf16([unit(0)?, unit(6)?]).next()?.ok().filter(|c| c.len_utf16() == 2)
}

/// A value that was read from mended text.
pub fn unpadded(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    for c in value.chars() {
        if c.len_utf16() == 2 && text.ends_with('\0') {
            text.pop();
        }
        text.push(c);
    }
    text
}
