//! A definition's numbers and text, spelt so that in Rust they stay what they are.

use crate::model::name::{as_string, printable};
use crate::model::{DataType, Datum};

/// The escapes of a script's strings are a subset of Rust's.
pub fn string(text: &str) -> String {
    as_string(text)
}

pub fn int(number: i32) -> String {
    match number {
        i32::MIN => "i32::MIN".to_owned(),
        i32::MAX => "i32::MAX".to_owned(),
        _ => number.to_string(),
    }
}

pub fn float(number: f32) -> String {
    match number {
        f32::MIN => "f32::MIN".to_owned(),
        f32::MAX => "f32::MAX".to_owned(),
        _ => format!("{number:?}"),
    }
}

/// With its digits in threes.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{}_{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn datum(datum: &Datum) -> String {
    match datum {
        Datum::Bool(flag) => flag.to_string(),
        Datum::Int(number) => int(*number),
        Datum::Float(number) => float(*number),
        Datum::Text(text) => string(text),
    }
}

pub fn data_type(data_type: DataType) -> &'static str {
    match data_type {
        DataType::Bool => "bool",
        DataType::Int => "i32",
        DataType::Float => "f32",
        DataType::Text => "&'static str",
    }
}

/// The lines of a comment. Rustdoc runs code blocks as tests and follows links and tags, so
/// none of those is left.
pub fn prose(text: &str) -> impl Iterator<Item = String> {
    text.trim().lines().map(|line| {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        inert(&printable(&words))
    })
}

fn inert(line: &str) -> String {
    let has_spans = line.matches('`').count().is_multiple_of(2)
        && !line.contains("``")
        && !line.contains("\\`");
    let has_fence = line.contains("~~~");
    let mut is_in_span = false;
    let mut safe = String::with_capacity(line.len());
    for c in line.chars() {
        match c {
            '`' if has_spans => is_in_span = !is_in_span,
            '`' | '[' | '<' | '\\' if !is_in_span => safe.push('\\'),
            '~' if has_fence && !is_in_span => safe.push('\\'),
            _ => {}
        }
        safe.push(c);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_holds_no_code_block_link_or_line_break() {
        let text = "Use `a[0]` or [b].\n\n    panic!()\n```\n~~~\n<b>\rx\u{202e}";
        let expected =
            [r"Use `a[0]` or \[b].", "", "panic!()", r"\`\`\`", r"\~\~\~", r"\<b> x\\u{202e}"];
        assert_eq!(prose(text).collect::<Vec<_>>(), expected);
    }
}
