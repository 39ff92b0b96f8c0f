//! The report as one JSON object.

use serde_json::{Value, json};

use super::Report;
use crate::model::name::printable_json;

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

/// Indented, and safe on a terminal.
pub fn json_text(value: &Value) -> String {
    printable_json(format!("{value:#}\n"))
}
