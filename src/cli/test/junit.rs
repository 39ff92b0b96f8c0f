//! The results of `fsm test`, for a CI server.

use super::report;
use crate::render::Style;
use crate::render::junit::{self, Suite};
use crate::tasks::test::{Case, Ending, Results};

/// A case for each script, and one for the coverage if it has a minimum.
pub fn document(results: &Results) -> String {
    let cases = results.cases.iter().map(script_case).collect();
    let mut suites = vec![Suite { name: "scripts".to_owned(), cases }];
    if results.min_coverage.is_some() {
        suites.push(Suite { name: "coverage".to_owned(), cases: vec![coverage_case(results)] });
    }
    junit::document("fsm test", &suites)
}

fn script_case(case: &Case) -> junit::Case {
    let (status, line) = match &case.verdict {
        Ending::Passed { .. } => (junit::Status::Passed(case.warnings.join("\n")), None),
        Ending::Failed(unmet) => {
            let (message, details) = (unmet.mismatch.to_string(), unmet.render(Style::default()));
            (junit::Status::Failed { message, details }, Some(unmet.line))
        }
        Ending::Broken(error) => {
            let (message, details) = ("could not run".to_owned(), error.render(Style::default()));
            (junit::Status::Error { message, details }, None)
        }
    };
    junit::Case { name: case.script.clone(), file: case.script.clone(), line, status }
}

fn coverage_case(results: &Results) -> junit::Case {
    let details = report::coverage(results, Style::default());
    let status = match results.shortfall() {
        Some(message) => junit::Status::Failed { message, details },
        None => junit::Status::Passed(details),
    };
    let file = results.machines.first().map(|(loaded, _)| loaded.name.clone()).unwrap_or_default();
    junit::Case { name: "minimum coverage".to_owned(), file, line: None, status }
}
