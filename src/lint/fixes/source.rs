//! A definition's text, and the edits that fixes are made of.

use std::path::Path as FilePath;

use crate::formats::text::Edited;
use crate::formats::yaml::edit::apply::apply;
use crate::formats::yaml::edit::operation::{END, Operation, Path};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::tree::{self, Node};
use crate::formats::{self, Definition};
use crate::model::Span;

pub struct Source<'a> {
    pub text: &'a str,
    root: Node,
    /// None if it does not load.
    pub definition: Option<Definition>,
}

pub fn text(value: impl Into<String>) -> Yaml {
    Yaml::Scalar(Scalar::Text(value.into()))
}

pub fn literal(value: impl Into<String>) -> Yaml {
    Yaml::Scalar(Scalar::Literal(value.into()))
}

pub fn map<const N: usize>(entries: [(&str, Yaml); N]) -> Yaml {
    Yaml::Map(entries.map(|(key, value)| (Scalar::Text(key.to_owned()), value)).into())
}

impl<'a> Source<'a> {
    /// None if it is not YAML.
    pub fn new(path: &FilePath, text: &'a str) -> Option<Self> {
        let (root, _) = tree::parse(text).ok()?;
        Some(Self { text, root, definition: formats::load(path, text.into()).definitions.pop() })
    }

    pub fn edit(&self, operations: impl IntoIterator<Item = Option<Operation>>) -> Option<Edited> {
        let operations: Vec<Operation> = operations.into_iter().collect::<Option<_>>()?;
        apply(self.text, operations).ok().filter(|it| it.text != self.text)
    }

    /// The scalar at `span`, or else the value of the key there. With it comes whether it is a key's.
    pub fn find(&self, span: Span) -> Option<(Path, &Node, bool)> {
        find(&self.root, span, Path::default())
    }

    pub fn transition(&self, place: usize) -> Option<(Path, &Node)> {
        let path = Path::default().key("transitions");
        match self.root.get("transitions")? {
            Node::List(items, _) => Some((path.item(place), items.get(place)?)),
            only => Some((path, only)),
        }
    }

    pub fn top(&self) -> (Path, &Node) {
        (Path::default(), &self.root)
    }

    /// Gives a state one more `item` under `key`. One that is only a name in a list becomes a map.
    pub fn add_to_state(&self, name: Span, key: &str, item: Yaml) -> Option<Operation> {
        Some(match self.find(name)? {
            (path, Node::Scalar(name) | Node::Null(name), false) => {
                Operation::Set(path, map([(&name.value, map([(key, item)]))]))
            }
            (path, node, _) => add_item((path, node), key, item),
        })
    }

    /// Adds `name` to the list or map under a `key` of the file.
    pub fn declare(&self, key: &str, name: &str, declaration: Option<Yaml>) -> Operation {
        let (to, scalar) = (Path::default().key(key), Scalar::Text(name.to_owned()));
        match (self.root.get(key), declaration) {
            (Some(Node::Map(..)), it) => Operation::Add {
                to,
                before: END,
                key: Some(scalar),
                value: it.unwrap_or(Yaml::Map(Vec::new())),
            },
            (None | Some(Node::Null(_)), None) => {
                set_key(self.top(), key, Yaml::List(vec![text(name)]))
            }
            (_, Some(declaration)) => add_item(self.top(), key, map([(name, declaration)])),
            (_, None) => add_item(self.top(), key, text(name)),
        }
    }
}

fn find(node: &Node, span: Span, path: Path) -> Option<(Path, &Node, bool)> {
    match node {
        Node::Scalar(text) | Node::Null(text) => (text.span == span).then_some((path, node, false)),
        Node::List(items, _) => {
            items.iter().enumerate().find_map(|(place, it)| find(it, span, path.item(place)))
        }
        Node::Map(entries, _) => entries.iter().find_map(|(key, value)| match key.span == span {
            true => Some((path.key(&key.value), value, true)),
            false => find(value, span, path.key(&key.value)),
        }),
    }
}

pub fn set_key((path, node): (Path, &Node), key: &str, value: Yaml) -> Operation {
    match node.get(key) {
        Some(_) => Operation::Set(path.key(key), value),
        None => Operation::Add {
            to: path,
            before: END,
            key: Some(Scalar::Literal(key.to_owned())),
            value,
        },
    }
}

/// To what a map has under `key`: nothing, one item, or a list.
pub fn add_item((path, node): (Path, &Node), key: &str, item: Yaml) -> Operation {
    match node.get(key) {
        Some(Node::List(..)) => {
            Operation::Add { to: path.key(key), before: END, key: None, value: item }
        }
        Some(Node::Scalar(only)) => {
            Operation::Set(path.key(key), Yaml::List(vec![text(only.value.as_str()), item]))
        }
        _ => set_key((path, node), key, item),
    }
}
