//! From operations to edits of the text, with the proof that those do what was meant.

use super::operation::{Operation, Path, Refusal};
use super::plan::Plan;
use super::splice;
use crate::formats::text::Edited;
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::tree::outline::Outline;
use crate::formats::yaml::tree::{self, Node};
use crate::model::Text;

/// The source has to be YAML, but not a definition that loads: an edit may be what mends it.
pub fn apply(source: &str, operations: Vec<Operation>) -> Result<Edited, Refusal> {
    let old = read(source).ok_or(Refusal::NotYaml)?;
    let mut plan = Plan::of(operations);
    let intended = plan.intended(old, &Path::default())?;

    let outline = Outline::of(source).ok_or(Refusal::NotYaml)?;
    let edits = splice::edits(source, &outline, &plan)?;
    let are_apart = edits.windows(2).all(|pair| pair[0].0.end() <= pair[1].0.start());
    let edited = Edited::new(source, edits);
    match read(&edited.text) {
        Some(found) if are_apart && is_as_intended(&intended, &found) => Ok(edited),
        _ => Err(Refusal::Unproved),
    }
}

/// Every scalar comes back `Bare` or `Quoted`.
pub fn read(source: &str) -> Option<Yaml> {
    tree::parse(source).ok().map(|(root, _)| without_places(root))
}

pub fn without_places(node: Node) -> Yaml {
    let scalar = |text: Text| Scalar::of(&text);
    match node {
        Node::Scalar(text) | Node::Null(text) => Yaml::Scalar(scalar(text)),
        Node::List(items, _) => Yaml::List(items.into_iter().map(without_places).collect()),
        Node::Map(entries, _) => {
            let entry = |(key, value)| (scalar(key), without_places(value));
            Yaml::Map(entries.into_iter().map(entry).collect())
        }
    }
}

fn is_as_intended(intended: &Yaml, found: &Yaml) -> bool {
    match (intended, found) {
        (Yaml::Scalar(Scalar::Bare(_) | Scalar::Quoted(_)), _) => intended == found,
        (Yaml::Scalar(one), Yaml::Scalar(other)) => one.value() == other.value(),
        (Yaml::List(one), Yaml::List(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_as_intended(a, b))
        }
        (Yaml::Map(one), Yaml::Map(other)) => {
            let is_same = |(a, b): (&(Scalar, Yaml), &(Scalar, Yaml))| {
                a.0.value() == b.0.value() && is_as_intended(&a.1, &b.1)
            };
            one.len() == other.len() && one.iter().zip(other).all(is_same)
        }
        _ => false,
    }
}
