//! Reports for a terminal: drawn in full, or a line a finding.

use super::{Report, abridged};
use crate::model::name::printable;
use crate::render::{Source, Style, Tint};

pub fn render(report: &Report, style: Style) -> String {
    let mut text = String::new();
    for file in report.files.iter().filter(|file| !file.entries.is_empty()) {
        let source = Source::new(&file.name, &file.text);
        for entry in &file.entries {
            text += &file.draw(entry, &source, style);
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
