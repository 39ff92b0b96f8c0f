//! Users' text in Markdown, where it has to stay text.

use crate::model::name::printable;

/// The fence is longer than any run of backticks within.
pub fn fenced(lines: &str) -> String {
    let longest = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let lines: String = lines.lines().map(|line| format!("{}\n", printable(line))).collect();
    format!("{fence}text\n{lines}{fence}\n")
}

/// What is in backticks stays code, unless a name with backticks of its own makes that unclear.
pub fn prose(sentence: &str) -> String {
    let parts: Vec<&str> = sentence.split('`').collect();
    if parts.len().is_multiple_of(2) || sentence.contains("``") {
        return escaped(sentence);
    }
    let spell = |(place, part): (usize, &str)| match place % 2 {
        0 => escaped(part),
        _ => format!("`{}`", printable(part)),
    };
    parts.into_iter().enumerate().map(spell).collect()
}

pub fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&|~#!$@".contains(c).then_some('\\').into_iter().chain([c]);
    let text: String = printable(text).chars().flat_map(escape).collect();
    text.replace("://", "\\://").replace("www.", "www\\.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        assert_eq!(prose("`a_b` in <b>[x](http://y)*"), r"`a_b` in \<b\>\[x\](http\://y)\*");
        assert_eq!(prose("`a``<i>`"), r"\`a\`\`\<i\>\`");
        assert_eq!(prose("a`<i>"), r"a\`\<i\>");
        assert_eq!(fenced("```\nx"), "````text\n```\nx\n````\n");
    }
}
