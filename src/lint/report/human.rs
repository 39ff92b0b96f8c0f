//! Reports for a terminal: drawn in full, or a line a finding.

use std::collections::BTreeMap;

use super::details::abridged;
use super::fixes;
use super::totals::Report;
use crate::model::Rule;
use crate::model::name::{counted, printable, shown};
use crate::render::{Severity, Source, Style, Tint};

/// Of one rule in one machine, so that many of one kind do not bury the rest.
const NOTES_SHOWN: usize = 3;

pub fn render(report: &Report, style: Style) -> String {
    let mut text = String::new();
    for file in report.files.iter().filter(|file| !file.entries.is_empty()) {
        let source = Source::new(&file.name, &file.text);
        let mut notes: BTreeMap<(Option<&str>, Rule), usize> = BTreeMap::new();
        for entry in &file.entries {
            if entry.finding.severity == Severity::Note {
                let count =
                    notes.entry((entry.machine.as_deref(), entry.finding.rule)).or_default();
                *count += 1;
                if *count > NOTES_SHOWN {
                    continue;
                }
            }
            text += &file.draw(entry, &source, style);
            text.extend(entry.fixes.first().map(|fix| fixes::draw(file, fix, style)));
            if let Some(witness) = &entry.finding.witness {
                let saved = entry
                    .witness_file
                    .as_ref()
                    .map_or(String::new(), |it| format!(" {}", printable(it)));
                text += &format!("  {}{saved}\n", style.paint(Tint::Cyan, "witness:"));
                text.extend(abridged(witness).iter().map(|line| format!("    {line}\n")));
            }
            text.push('\n');
        }
        for ((machine, rule), count) in notes.into_iter().filter(|&(_, count)| count > NOTES_SHOWN)
        {
            let more = counted(count - NOTES_SHOWN, &format!("more {rule} note"));
            let place = machine.map_or(String::new(), |name| format!(" ({})", shown(name)));
            text += &format!(
                "{}{place}: {more}; `--format short` lists all\n\n",
                printable(&file.name)
            );
        }
    }
    text + &summary(report, style)
}

pub fn render_short(report: &Report, style: Style) -> String {
    let lines = report.entries().map(|(file, entry)| {
        let (start, _) = entry.place();
        let severity = entry.finding.severity;
        let label =
            style.severity(severity, format!("{}[{}]", severity.name(), entry.finding.rule));
        let (name, message) = (printable(&file.name), file.message(entry));
        format!("{name}:{}:{}: {label}: {}\n", start.line, start.column, printable(&message))
    });
    lines.collect()
}

fn summary(report: &Report, style: Style) -> String {
    if report.files.is_empty() && report.scripts == 0 {
        return String::new();
    }
    style.paint(if report.fails() { Tint::Bold } else { Tint::Green }, report.summary()) + "\n"
}
