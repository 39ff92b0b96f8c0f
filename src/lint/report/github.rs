//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use super::details::details;
use super::totals::Report;
use crate::model::name::printable;
use crate::render::Severity;

pub fn render(report: &Report) -> String {
    let lines = report.entries().map(|(file, entry)| {
        let level = match entry.finding.severity {
            Severity::Note => "notice",
            other => other.name(),
        };
        let (start, end) = entry.place();
        let mut place =
            format!("file={},line={},endLine={}", property(&file.name), start.line, end.line);
        if start.line == end.line {
            place += &format!(",col={},endColumn={}", start.column, end.column);
        }
        // The log shows only the message, so it names the place too.
        let message = format!(
            "{}:{}:{}: {}",
            printable(&file.name),
            start.line,
            start.column,
            details(file, entry)
        );
        format!("::{level} {place},title={}::{}\n", entry.finding.rule, data(&message))
    });
    // GitHub shows ten of each level, so the total says whether there are more.
    lines.collect::<String>() + &report.summary() + "\n"
}

fn data(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| printable(&line.replace('%', "%25").replace('\r', "%0D")).into_owned());
    lines.collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
