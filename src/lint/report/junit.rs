//! The report as JUnit XML: a suite a file, and a case a finding.

use super::details::details;
use super::totals::Report;
use crate::lint::file::{Entry, FileReport};
use crate::render::junit::{Case, Status, Suite, document};

pub fn render(report: &Report) -> String {
    let case = |file: &FileReport, entry: &Entry| {
        let ((start, _), details) = (entry.place(), details(file, entry));
        let status = if entry.finding.severity >= report.fail_on {
            Status::Failed { message: file.message(entry), details }
        } else {
            Status::Passed(details)
        };
        let name =
            format!("{} at {}:{}:{}", entry.finding.rule, file.name, start.line, start.column);
        Case { name, file: file.name.clone(), line: Some(start.line), status }
    };
    let suite = |file: &FileReport| {
        let mut cases: Vec<Case> = file.entries.iter().map(|entry| case(file, entry)).collect();
        if cases.is_empty() {
            let name = format!("no findings in {}", file.name);
            cases.push(Case {
                name,
                file: file.name.clone(),
                line: None,
                status: Status::Passed(String::new()),
            });
        }
        Suite { name: file.name.clone(), cases }
    };
    document("fsm lint", &report.files.iter().map(suite).collect::<Vec<_>>())
}
