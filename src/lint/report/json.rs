//! The report as one JSON object.

use serde_json::{Value, json};

use super::fixes;
use super::totals::Report;
use crate::lint::file::FileReport;
use crate::lint::fixes::{Fix, Standing};
use crate::render::json_text;

fn fix(file: &FileReport, fix: &Fix) -> Value {
    let edits = fixes::edits(file, fix).into_iter().map(|((start, end), text)| {
        json!({"line": start.line, "column": start.column, "end_line": end.line, "end_column": end.column, "text": text})
    });
    json!({"title": fix.title, "safe": fix.standing == Standing::Safe, "edits": edits.collect::<Vec<_>>()})
}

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
            "fixes": entry.fixes.iter().map(|it| fix(file, it)).collect::<Vec<_>>(),
        })
    });
    json_text(&json!({"files": report.machine_files(), "findings": findings.collect::<Vec<_>>()}))
}
