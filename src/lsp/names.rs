//! Definitions, references, renames and symbols, across a machine and its scripts.

use std::sync::Arc;

use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};

use super::Reply;
use super::document::{Document, Role};
use super::workspace::Workspace;
use crate::model::name::{as_label, as_word};
use crate::model::resolve::index::Sort;
use crate::model::span::Lines;
use crate::model::{Machine, Span, StateId};
use crate::render::Style;
use crate::script::offers::{Offers, split};
use crate::tasks;

pub type Name = (Sort, String);

struct Mention {
    name: Name,
    span: Span,
    is_declaration: bool,
}

/// Of a definition, or of a script for `machine`. Only words that `may_be_it` need be told.
fn mentions(
    document: &Document,
    machine: &Document,
    may_be_it: impl Fn(Span) -> bool,
) -> Vec<Mention> {
    if document.role == Role::Script {
        return machine
            .latest
            .as_ref()
            .map_or(Vec::new(), |it| in_script(&document.text, &it.machine, may_be_it));
    }
    let passages = document.resolution.iter().flat_map(|it| &it.index.passages);
    let mut all = Vec::new();
    for passage in passages.filter(|it| !it.text.span.range().is_empty()) {
        all.extend(passage.mentions.iter().map(|it| Mention {
            name: (it.sort, it.name.clone()),
            span: passage.text.locate(it.part),
            is_declaration: it.is_declaration,
        }));
    }
    all
}

/// A word is a name if completion would have offered that name there.
fn in_script(text: &str, machine: &Machine, may_be_it: impl Fn(Span) -> bool) -> Vec<Mention> {
    let (lines, mut all) = (Lines::new(text), Vec::new());
    for line in (1..=lines.count()).map(|number| lines.range_of(number)) {
        let mut before = Vec::new();
        for (at, word) in
            split(&text[line.clone()]).into_iter().take_while(|(_, word)| !word.starts_with('#'))
        {
            let span = Span::new(at, at + word.len()).shifted(line.start);
            let offers = if may_be_it(span) { Offers(machine).after(&before) } else { Vec::new() };
            let name = offers
                .into_iter()
                .find(|it| it.text.trim_matches('`') == word.trim_matches('`'))
                .and_then(|it| it.name);
            all.extend(name.map(|name| Mention { name, span, is_declaration: false }));
            before.push(word);
        }
    }
    all
}

pub fn at(document: &Document, machine: &Document, offset: usize) -> Option<Name> {
    let is_here = |span: Span| (span.start()..=span.end()).contains(&offset);
    mentions(document, machine, is_here).into_iter().find(|it| is_here(it.span)).map(|it| it.name)
}

fn mentions_of(name: &Name, document: &Document, machine: &Document) -> Vec<Mention> {
    let spelling = as_word(&name.1);
    let is_it =
        |span: Span| document.text[span.range()].trim_matches('`') == spelling.trim_matches('`');
    mentions(document, machine, is_it).into_iter().filter(|it| it.name == *name).collect()
}

/// An event or a hook that is not listed is declared by its first use.
pub fn declaration(machine: &Document, name: &Name) -> Option<Span> {
    let all = mentions_of(name, machine, machine);
    all.iter().find(|it| it.is_declaration).or(all.first()).map(|it| it.span)
}

/// The name that a request points at, and the definition that has it.
fn subject(
    workspace: &Workspace,
    document: &Arc<Document>,
    params: &Value,
) -> Option<(Name, Arc<Document>)> {
    let machine = workspace.machine_of(document)?;
    Some((at(document, &machine, document.places().offset(&params["position"]))?, machine))
}

pub fn definition(workspace: &Workspace, document: &Arc<Document>, params: &Value) -> Reply {
    let location = |(name, machine): (Name, Arc<Document>)| {
        Some(
            json!({"uri": machine.uri, "range": machine.places().range(declaration(&machine, &name)?)}),
        )
    };
    Ok(json!(subject(workspace, document, params).and_then(location)))
}

pub fn references(workspace: &Workspace, document: &Arc<Document>, params: &Value) -> Reply {
    let Some((name, machine)) = subject(workspace, document, params) else {
        return Ok(Value::Null);
    };
    let is_wanted =
        |it: &Mention| !it.is_declaration || params["context"]["includeDeclaration"] != false;
    let mut locations = Vec::new();
    for file in [machine.clone()].into_iter().chain(workspace.scripts_of(&machine)) {
        let (places, found) =
            (file.places(), mentions_of(&name, &file, &machine).into_iter().filter(is_wanted));
        locations.extend(found.map(|it| json!({"uri": file.uri, "range": places.range(it.span)})));
    }
    Ok(json!(locations))
}

pub fn rename(workspace: &Workspace, document: &Arc<Document>, params: &Value) -> Reply {
    let refusal = |cause: &str| (ErrorCode::RequestFailed, cause.to_owned());
    let (name, machine) =
        subject(workspace, document, params).ok_or(refusal("there is no name here"))?;
    let resolution = machine.resolution.as_ref().filter(|_| machine.problems.is_empty());
    let resolution = resolution.ok_or(refusal("the definition has to load first"))?;
    let new = params["newName"].as_str().unwrap_or_default();
    let renamed = tasks::rename::in_text(&machine.text, resolution, (name.0, &name.1), new)
        .map_err(|error| {
            refusal(error.render(Style::PLAIN).trim_start_matches("error: ").trim())
        })?;

    let (mut changes, places) = (Map::new(), machine.places());
    changes.insert(
        machine.uri.clone(),
        renamed.edited.edits.iter().map(|it| places.edit(it)).collect(),
    );
    let spelling = if matches!(name.0, Sort::State | Sort::Event | Sort::Hook) {
        as_label(new)
    } else {
        as_word(new)
    };
    for script in workspace.scripts_of(&machine) {
        let (places, found) = (script.places(), mentions_of(&name, &script, &machine));
        let edits: Vec<Value> =
            found.iter().map(|it| places.edit(&(it.span, spelling.to_string()))).collect();
        changes.extend((!edits.is_empty()).then(|| (script.uri.clone(), edits.into())));
    }
    Ok(json!({"changes": changes}))
}

/// The states as a tree, and all else that is declared.
pub fn symbols(_: &Workspace, document: &Arc<Document>, _: &Value) -> Reply {
    let Some(resolution) = &document.resolution else { return Ok(json!([])) };
    let (machine, places) = (&resolution.machine, document.places());
    let symbol = |sort: Sort, name: &str, span: Span, whole: Span, children: Vec<Value>| {
        let name = if name.trim().is_empty() { format!("\"{name}\"") } else { name.to_owned() };
        json!({
            "name": name,
            "detail": sort.word(),
            "kind": symbol_kind(sort),
            "range": places.range(whole),
            "selectionRange": places.range(span),
            "children": children,
        })
    };
    fn tree(
        machine: &Machine,
        id: StateId,
        symbol: &impl Fn(Sort, &str, Span, Span, Vec<Value>) -> Value,
    ) -> Value {
        let whole =
            machine.subtree(id).fold(machine[id].span, |all, it| all.join(machine[it].span));
        let children = machine[id].children.iter().map(|&it| tree(machine, it, symbol)).collect();
        symbol(Sort::State, &machine[id].name, machine[id].span, whole, children)
    }
    let declared = mentions(document, document, |_| true)
        .into_iter()
        .filter(|it| it.is_declaration && it.name.0 != Sort::State);
    let others = declared.map(|it| symbol(it.name.0, &it.name.1, it.span, it.span, Vec::new()));
    Ok(others.chain(machine.top_level_states().map(|id| tree(machine, id, &symbol))).collect())
}

/// The protocol's number for it.
fn symbol_kind(sort: Sort) -> u8 {
    match sort {
        Sort::State => 5,
        Sort::Param | Sort::Knob => 7,
        Sort::Field => 8,
        Sort::Hook => 12,
        Sort::Var | Sort::Timer => 13,
        Sort::Const | Sort::Preset | Sort::Animation => 14,
        Sort::Event => 24,
    }
}
