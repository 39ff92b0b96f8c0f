//! A name's declaration, a state's facts, and a finding's witness.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::diagnostics::report;
use super::document::{Document, Role};
use super::names::{self, Name};
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::facts::digest;
use crate::lint::report::abridged;
use crate::model::name::clipped;
use crate::model::resolve::index::Sort;
use crate::model::span::Lines;
use crate::render::markdown::{fenced, prose};

/// A hover must not keep the next proof waiting.
const BUDGET: u64 = DEFAULT_BUDGET / 25;

/// `machine` is the definition that the document is, or is about.
pub fn at(document: &Document, machine: Option<Arc<Document>>, position: &Value) -> Value {
    let offset = document.places().offset(position);
    let mut parts = Vec::new();
    if let Some(machine) = &machine
        && let Some(name) = names::at(document, machine, offset)
    {
        parts.extend(declaration(machine, &name));
        parts.extend(facts(machine, &name, document));
    }
    let entries = (document.role == Role::Definition).then(|| &report(document).entries);
    for finding in entries
        .into_iter()
        .flatten()
        .map(|it| &it.finding)
        .filter(|it| it.span().range().contains(&offset))
    {
        let witness = finding.witness.as_ref().map(|it| fenced(&abridged(it).join("\n")));
        parts.extend(witness.map(|it| format!("Witness of `{}`:\n{it}", finding.rule)));
    }
    if parts.is_empty() {
        Value::Null
    } else {
        json!({"contents": {"kind": "markdown", "value": parts.join("\n")}})
    }
}

fn declaration(machine: &Document, name: &Name) -> Option<String> {
    let (span, lines) = (names::declaration(machine, name)?, Lines::new(&machine.text));
    let line = machine.text[lines.range_of(lines.line_of(span.start()))].trim();
    Some(format!(
        "{}\n{}",
        prose(&format!("{} `{}`", name.0.word(), name.1)),
        fenced(&clipped(line, 300))
    ))
}

fn facts(document: &Document, (sort, name): &Name, asker: &Document) -> Option<String> {
    let machine = &document
        .resolution
        .as_ref()
        .filter(|_| *sort == Sort::State && document.problems.is_empty())?
        .machine;
    let state = machine.state_named(name)?;
    let proved = document.facts.get().is_none().then(|| digest(machine, BUDGET));
    // An edit of the script that asks may have cut them short.
    proved
        .filter(|_| !asker.is_stale.load(Ordering::SeqCst))
        .into_iter()
        .for_each(|it| _ = document.facts.set(it));
    let facts = document.facts.get()?.iter().filter(|it| it.state == state);
    Some(facts.map(|it| format!("- {}\n", prose(&it.text))).collect::<String>())
        .filter(|it| !it.is_empty())
}
