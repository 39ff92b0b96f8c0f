//! A comparison or a review, for a pull request.

use super::text;
use crate::analysis::diff::Ignored;
use crate::model::name::counted;
use crate::render::Style;
use crate::render::markdown::{escaped, fenced, prose};
use crate::tasks::review::{Comparison, Entry, Status};

pub fn review(entries: &[Entry], revision: &str, ignored: Ignored) -> String {
    let mut page = format!("## State machines\n\n{}\n", prose(&text::summary(entries, revision)));
    for entry in entries {
        page += &format!("\n### {}\n\n", escaped(&text::title(entry)));
        page += &match &entry.status {
            Status::Compared(it) => comparison(it, ignored),
            status => prose(&text::status_in_words(status, ignored)) + "\n",
        };
    }
    page
}

/// What is lost comes first, and the rest is folded away.
pub fn comparison(
    Comparison { verdict, changes, lost_facts }: &Comparison,
    ignored: Ignored,
) -> String {
    let mut page = prose(&text::verdict_in_words(verdict, ignored)) + "\n";
    page.extend(verdict.interface.iter().map(|sentence| format!("\n- {}\n", item(sentence))));
    for fact in lost_facts {
        let script = fenced(&fact.script);
        page += &format!("\n- **Lost:** {}\n\n", prose(&fact.text));
        page.extend(script.lines().map(|line| format!("  {line}\n")));
    }
    if let Some(run) = &verdict.run {
        page += &folded("A run that tells them apart", text::run_in_words(run).trim_start());
    }
    if !changes.is_empty() {
        let lines: String =
            changes.iter().map(|it| text::change_in_words(it, Style::PLAIN)).collect();
        page += &folded(&counted(changes.len(), "edit"), &lines);
    }
    page
}

fn folded(summary: &str, lines: &str) -> String {
    format!("\n<details><summary>{summary}</summary>\n\n{}\n</details>\n", fenced(lines))
}

/// At the start of a line, even `1.` or `-` is markup.
fn item(sentence: &str) -> String {
    match sentence.starts_with(|c: char| c.is_alphabetic() || c == '`') {
        true => prose(sentence),
        false => format!("<span></span>{}", prose(sentence)),
    }
}
