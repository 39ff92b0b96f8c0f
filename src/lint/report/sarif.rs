//! SARIF 2.1.0, with all that GitHub's code scanning asks for.

use serde_json::{Value, json};

use super::details::details;
use super::fixes;
use super::totals::Report;
use crate::files::uri;
use crate::lint::about::About;
use crate::lint::file::{Entry, FileReport};
use crate::lint::fixes::Fix;
use crate::lint::registry;
use crate::model::Rule;
use crate::model::span::Position;
use crate::render::json_text;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub fn render(report: &Report) -> String {
    json_text(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "fsm",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": registry::all().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": report.entries().map(|(file, entry)| result(file, entry)).collect::<Vec<_>>(),
        }],
    }))
}

fn rule(about: &About) -> Value {
    json!({
        "id": about.rule.name(),
        "shortDescription": message(about.summary),
        "fullDescription": message(about.explanation),
        "help": {"text": literal(about.explanation), "markdown": about.markdown()},
        "defaultConfiguration": {"level": about.severity.name()},
    })
}

fn result(file: &FileReport, entry: &Entry) -> Value {
    let finding = &entry.finding;
    let others = entry.places.iter().zip(&finding.labels).enumerate().skip(1);
    let related = others.map(|(id, (&place, (_, text)))| {
        json!({"id": id, "physicalLocation": location(file, place), "message": message(text)})
    });
    let machine = entry.machine.as_deref().unwrap_or_default();
    json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": Rule::ALL.iter().position(|&rule| rule == finding.rule),
        "level": finding.severity.name(),
        "message": message(&details(file, entry)),
        "locations": [{"physicalLocation": location(file, entry.place())}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "fixes": entry.fixes.iter().map(|it| fix(file, it)).collect::<Vec<_>>(),
        "partialFingerprints": {"fsmFinding/v1": format!("{machine}: {}", entry.identity)},
    })
}

fn fix(file: &FileReport, fix: &Fix) -> Value {
    let edits = fixes::edits(file, fix);
    let replacements = edits.iter().map(|&(place, text)| json!({"deletedRegion": location(file, place)["region"], "insertedContent": {"text": text}}));
    let artifact =
        edits.first().map(|&(place, _)| location(file, place)["artifactLocation"].clone());
    json!({
        "description": message(&fix.title),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements.collect::<Vec<_>>()}],
    })
}

fn location(file: &FileReport, (start, end): (Position, Position)) -> Value {
    json!({
        "artifactLocation": {"uri": uri::of(&file.name)},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}

fn message(text: &str) -> Value {
    json!({"text": literal(text)})
}

/// Braces would be read as placeholders, and `[text](target)` as a link.
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}
