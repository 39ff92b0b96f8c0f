//! The report as one JSON object.

use std::fmt::Write;

use serde_json::{Value, json};

use super::Report;
use crate::model::name::is_unprintable;

pub fn render(report: &Report) -> String {
    let findings = report.entries().map(|(file, entry)| {
        let (finding, (start, end)) = (&entry.finding, entry.place());
        json!({
            "rule": finding.rule.name(),
            "severity": finding.severity.name(),
            "message": finding.message,
            "help": finding.help,
            "file": file.name,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "machine": entry.machine,
            "states": entry.states,
            "transitions": finding.transitions.iter().map(|id| id.index()).collect::<Vec<_>>(),
            "witness": finding.witness,
        })
    });
    json_text(&json!({"files": report.files.len(), "findings": findings.collect::<Vec<_>>()}))
}

/// Indented JSON that is safe on a terminal too: serde_json leaves some control characters raw.
pub fn json_text(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c != '\n' && is_unprintable(c) {
            _ = write!(text, "\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}
