//! Findings and mistakes, as the protocol has them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::document::{Document, Places, Role};
use super::notify;
use super::workspace::Workspace;
use crate::files::paths::in_real_folder;
use crate::formats;
use crate::lint::file::FileReport;
use crate::lint::{Finding, Options};
use crate::model::name::code;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Problem, Rule, Span};
use crate::render::{Severity, Style};
use crate::script::parse::{machine_line, parse_file};
use crate::tasks::Error;
use crate::tasks::input::{display_name, pick};
use crate::tasks::lint::Linter;

pub fn publish(document: &Document, diagnostics: Vec<Value>) {
    let mut params = json!({"uri": document.uri, "diagnostics": diagnostics});
    document.version.into_iter().for_each(|it| params["version"] = it.into());
    notify("textDocument/publishDiagnostics", params);
}

pub fn publish_problems(document: &Document, problems: &[Problem]) {
    let places = document.places();
    publish(
        document,
        problems.iter().map(|it| diagnostic(&it.into(), document, &places)).collect(),
    );
}

pub fn diagnostic(finding: &Finding, document: &Document, places: &Places) -> Value {
    let related = finding.labels.iter().skip(1).map(|(span, label)| {
        json!({"location": {"uri": document.uri, "range": places.range(*span)}, "message": label})
    });
    let help = finding.help.as_ref().map(|it| format!("\nhelp: {it}")).unwrap_or_default();
    json!({
        "range": places.range(finding.span()),
        "severity": match finding.severity { Severity::Error => 1, Severity::Warning => 2, Severity::Note => 3 },
        "source": "fsm",
        "code": finding.rule.name(),
        "message": format!("{}{help}", finding.message),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

pub fn proved(document: &Document) -> Vec<Value> {
    let report = report(document);
    let places =
        if document.role == Role::Engine { Places::of(&report.text) } else { document.places() };
    report.entries.iter().map(|it| diagnostic(&it.finding, document, &places)).collect()
}

pub fn linter(document: &Document) -> Result<Linter<'_>, Error> {
    Linter::for_editor(&document.path, document.role == Role::Engine)
}

pub fn report(document: &Document) -> &FileReport {
    document.report.get_or_init(|| {
        lint(document).unwrap_or_else(|error| {
            let cause = error.render(Style::PLAIN);
            let finding = Finding::new(
                Rule::SkippedFile,
                Severity::Warning,
                format!("it is not checked:\n{cause}"),
            );
            FileReport::of_finding(String::new(), finding, &Options::default())
        })
    })
}

fn lint(document: &Document) -> Result<FileReport, Error> {
    let (linter, path) = (linter(document)?, &document.path);
    Ok(match document.role {
        Role::Definition if !linter.files.is_empty() || !document.problems.is_empty() => {
            linter
                .lint_document(
                    path,
                    formats::load(path, document.text.clone().into()),
                    linter.budget(),
                )
                .report
        }
        Role::Engine if linter.files.contains(path) => linter.lint(path)?.report,
        Role::Engine => {
            let mut scripts = linter.lint_scripts().into_iter();
            scripts
                .find(|it| in_real_folder(&it.path) == in_real_folder(path))
                .unwrap_or_default()
                .report
        }
        _ => FileReport::default(),
    })
}

/// Against its machine as that stands in the editor. One that names none may be there to be included.
pub fn of_script(workspace: &Workspace, script: &Arc<Document>) -> Vec<Problem> {
    let line = match machine_line(&script.text) {
        Ok(Some(line)) => line,
        other => return other.err().into_iter().collect(),
    };
    let on_that_line = |message: String| vec![Problem::syntax(line.span, message)];
    let Some(file) = workspace.machine_of(script) else {
        return on_that_line(format!("cannot read {}", code(&line.file)));
    };
    let loaded = formats::load(&file.path, file.text.clone().into());
    let machine = match pick(&file.path, loaded, line.name.as_deref(), "name=NAME") {
        Ok(loaded) => loaded.machine,
        Err(Error::Message { message, .. }) => return on_that_line(message),
        Err(_) => {
            return on_that_line(format!(
                "{} does not load, so this script is not checked",
                code(&line.file)
            ));
        }
    };
    match parse_file(
        &script.path,
        &script.text,
        Scope { machine: &machine, names: &Names::of(&machine) },
    ) {
        Ok(_) => Vec::new(),
        Err(mistakes) if mistakes.path == script.path => mistakes.problems,
        Err(mistakes) => {
            let moved = |it: Problem| {
                Problem::new(
                    it.rule,
                    Span::default(),
                    format!("in {}: {}", display_name(&mistakes.path), it.message),
                )
            };
            mistakes.problems.iter().cloned().map(moved).collect()
        }
    }
}
