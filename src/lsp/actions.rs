//! Code actions: the fixes of a finding, `allow` for it, and its witness as a script.

use serde_json::{Value, json};

use super::diagnostics::{diagnostic, linter, report};
use super::document::{Document, Places, Role, uri_of};
use crate::formats::default_name;
use crate::lint::file::Entry;
use crate::lint::fixes::{Fix, Fixer, Standing};
use crate::model::Span;
use crate::model::name::printable;
use crate::script::parse::MachineLine;
use crate::tasks::fix::{Shown, with_fixer};
use crate::tasks::test::WITNESS_MARK;

/// For the findings that begin on the lines of `range`, or reach into them.
pub fn within(document: &Document, range: &Value) -> Value {
    let (places, text) = (document.places(), &document.text);
    let (start, end) = (
        places.offset(&json!({"line": range["start"]["line"]})),
        places.offset(&json!({"line": range["end"]["line"], "character": u32::MAX})),
    );
    let Some(linter) = linter(document).ok().filter(|_| document.role == Role::Definition) else {
        return json!([]);
    };
    let is_here =
        |it: &&Entry| it.finding.span().start() <= end && start <= it.finding.span().end();
    let entries: Vec<&Entry> = report(document).entries.iter().filter(is_here).collect();
    if entries.is_empty() {
        return json!([]);
    }
    let of_all = |fixer: Fixer| {
        let mut actions = Vec::new();
        for entry in &entries {
            let action = |title: &str, edit: Value, is_preferred: bool| {
                json!({
                    "title": title,
                    "kind": "quickfix",
                    "diagnostics": [diagnostic(&entry.finding, document, &places)],
                    "isPreferred": is_preferred,
                    "edit": edit,
                })
            };
            let of_fix = |fix: Fix| {
                let edits: Vec<Value> = fix.edited.edits.iter().map(|it| places.edit(it)).collect();
                action(
                    &fix.title,
                    json!({"changes": {&document.uri: edits}}),
                    fix.standing == Standing::Safe,
                )
            };
            actions.extend(fixer.fixes(entry).chain(fixer.allowing(entry)).map(of_fix));
            actions
                .extend(saving(document, entry).map(|(title, edit)| action(&title, edit, false)));
        }
        actions
    };
    json!(with_fixer(&linter, &document.path, text, Shown::All, of_all).unwrap_or_default())
}

/// Beside the machine, under a name that no file has.
fn saving(document: &Document, entry: &Entry) -> Option<(String, Value)> {
    let (finding, stem) = (&entry.finding, default_name(&document.path));
    let numbered = (2..).map(|number| format!("-{number}"));
    let mut names = [String::new()]
        .into_iter()
        .chain(numbered)
        .map(|it| format!("{stem}-{}{it}.sim", finding.rule));
    let name = names.find(|it| !document.path.with_file_name(it).exists())?;
    let machine = MachineLine::spell(&document.path.file_name()?.to_string_lossy(), None);
    let script = format!(
        "{WITNESS_MARK}{}: {}\n{machine}\n{}",
        finding.rule,
        printable(&finding.message),
        finding.witness.as_ref()?
    );
    let uri = uri_of(&document.path.with_file_name(&name));
    let changes = json!([
        {"kind": "create", "uri": uri},
        {"textDocument": {"uri": uri, "version": null}, "edits": [Places::of("").edit(&(Span::default(), script))]},
    ]);
    Some((format!("Save the witness as {name}"), json!({"documentChanges": changes})))
}
