//! JUnit XML, in the shape that most dashboards read.

use rustc_hash::FxHashMap;

use crate::model::name::printable;

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub file: String,
    pub line: Option<usize>,
    pub status: Status,
}

pub enum Status {
    /// With anything there is to say, which may be nothing.
    Passed(String),
    Failed {
        message: String,
        details: String,
    },
    /// It could not be run.
    Error {
        message: String,
        details: String,
    },
}

pub fn document(name: &str, suites: &[Suite]) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text += &format!(
        "<testsuites name=\"{}\" {}>\n",
        escaped(name),
        totals(suites.iter().flat_map(|it| &it.cases))
    );
    // GitLab keeps only the first of the cases that share a name.
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    for suite in suites {
        text += &format!(
            "  <testsuite name=\"{}\" {}>\n",
            escaped(&suite.name),
            totals(suite.cases.iter())
        );
        for case in &suite.cases {
            let count = namesakes.entry(&case.name).or_default();
            *count += 1;
            let name =
                if *count == 1 { case.name.clone() } else { format!("{} ({count})", case.name) };
            text += &case_element(case, &name, &suite.name);
        }
        text += "  </testsuite>\n";
    }
    text + "</testsuites>\n"
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let failures = cases.clone().filter(|it| matches!(it.status, Status::Failed { .. })).count();
    let errors = cases.clone().filter(|it| matches!(it.status, Status::Error { .. })).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", cases.count())
}

fn case_element(case: &Case, name: &str, suite: &str) -> String {
    let line = case.line.map_or(String::new(), |line| format!(" line=\"{line}\""));
    let (name, suite, file) = (escaped(name), escaped(suite), escaped(&case.file));
    let opening =
        format!("    <testcase name=\"{name}\" classname=\"{suite}\" file=\"{file}\"{line}");
    let (tag, message, details) = match &case.status {
        Status::Passed(details) if details.is_empty() => return opening + "/>\n",
        Status::Passed(details) => ("system-out", None, details),
        Status::Failed { message, details } => ("failure", Some(message), details),
        Status::Error { message, details } => ("error", Some(message), details),
    };
    let message = message.map_or(String::new(), |it| format!(" message=\"{}\"", escaped(it)));
    let details = details.lines().map(escaped).collect::<Vec<_>>().join("\n");
    format!("{opening}>\n      <{tag}{message}>{details}</{tag}>\n    </testcase>\n")
}

/// XML has no way to write most control characters, nor the last two of the basic plane.
fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
