//! The report as one JSON object.

use serde_json::json;

use super::totals::Report;
use crate::render::json_text;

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
            "transitions": entry.transitions,
            "witness": finding.witness,
        })
    });
    json_text(&json!({"files": report.machine_files(), "findings": findings.collect::<Vec<_>>()}))
}
