//! What may mend a file that does not load.

use super::{Fix, Standing};
use crate::formats::text::Edited;
use crate::formats::yaml::edit::source::{Source, literal, map};
use crate::formats::yaml::emit::quoted;
use crate::lint::Finding;
use crate::model::Rule;
use crate::model::name::{as_word, code};

pub fn proposals(finding: &Finding, source: &Source) -> Vec<Fix> {
    respelling(finding, source).into_iter().chain(declarations(finding, source)).collect()
}

fn respelling(finding: &Finding, source: &Source) -> Option<Fix> {
    let (guess, span) = (finding.meant.as_ref()?, finding.span());
    let is_whole = source.find(span).is_some();
    let is_word = as_word(&guess.text) == guess.text || finding.rule == Rule::Syntax;
    let spelling = match source.text.get(span.range())? {
        written if is_whole && (!is_word || written.starts_with('"')) => quoted(&guess.text),
        _ if is_word => guess.text.clone(),
        _ => as_word(&guess.text).into_owned(),
    };
    let fix = Fix::of(
        format!("Write {}", code(&guess.text)),
        Some(Edited::new(source.text, vec![(span, spelling)])),
    )?;
    Some(if guess.is_the_only_one { Fix { standing: Standing::Safe, ..fix } } else { fix })
}

/// Every sort is tried, and the check keeps those that fit the place.
fn declarations(finding: &Finding, source: &Source) -> Vec<Fix> {
    let counter = map([("type", literal("int")), ("min", literal("0")), ("max", literal("100"))]);
    let sorts = match finding.rule {
        Rule::UnknownState => vec![("state", "states", None)],
        Rule::UnknownAnimation => vec![("animation", "animations", None)],
        Rule::UnknownName => vec![
            ("bool parameter", "params", Some(literal("bool"))),
            ("float parameter", "params", Some(literal("float"))),
            ("button", "params", Some(literal("button"))),
            ("bool var", "vars", Some(literal("bool"))),
            ("int var", "vars", Some(counter)),
            ("timer", "timers", Some(literal("1s"))),
            ("event", "events", None),
            ("hook", "hooks", None),
        ],
        _ => Vec::new(),
    };
    let name =
        source.text.get(finding.span().range()).unwrap_or_default().trim_matches(['`', '"', '\'']);
    let declare = |(sort, key, declaration)| {
        Fix::of(
            format!("Declare the {sort} {}", code(name)),
            source.edit([Some(source.declare_in(source.top(), key, name, declaration))]),
        )
    };
    sorts.into_iter().filter_map(declare).map(Fix::by_hand).collect()
}
