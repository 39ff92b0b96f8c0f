//! A definition's text, and the operations that fixes and gestures are made of.

use crate::formats::text::Edited;
use crate::formats::yaml::edit::apply::apply;
use crate::formats::yaml::edit::operation::{END, Operation, Path, Step};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::tree::{self, Node};

use crate::model::Span;

pub struct Source<'a> {
    pub text: &'a str,
    root: Node,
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
    pub fn new(text: &'a str) -> Option<Self> {
        Some(Self { text, root: tree::parse(text).ok()?.0 })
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

    /// Adds `name` to the list or map that `holder` has under `key`.
    pub fn declare_in(
        &self,
        holder: (Path, &Node),
        key: &str,
        name: &str,
        declaration: Option<Yaml>,
    ) -> Operation {
        match (holder.1.get(key), declaration) {
            (Some(Node::Map(..)), it) => {
                let value = it.unwrap_or(Yaml::Map(Vec::new()));
                Operation::Add {
                    to: holder.0.key(key),
                    before: END,
                    key: Some(Scalar::Text(name.to_owned())),
                    value,
                }
            }
            (None | Some(Node::Null(_)), None) => {
                set_key(holder, key, Yaml::List(vec![text(name)]))
            }
            (_, Some(declaration)) => add_item(holder, key, map([(name, declaration)])),
            (_, None) => add_item(holder, key, text(name)),
        }
    }

    /// An entry that is all of an item in a list takes that item with it.
    pub fn remove(&self, mut path: Path) -> Operation {
        if let [ref to_item @ .., Step::Key(_)] = path.0[..]
            && matches!(to_item.last(), Some(Step::Item(_)))
            && matches!(to_item.iter().try_fold(&self.root, follow), Some(Node::Map(entries, _)) if entries.len() == 1)
        {
            path.0.pop();
        }
        Operation::Remove(path)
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

fn follow<'n>(node: &'n Node, step: &Step) -> Option<&'n Node> {
    match (node, step) {
        (Node::List(items, _), Step::Item(place)) => items.get(*place),
        (_, Step::Key(key)) => node.get(key),
        _ => None,
    }
}

pub fn remove_key((path, node): (Path, &Node), key: &str) -> Option<Operation> {
    node.get(key).map(|_| Operation::Remove(path.key(key)))
}

/// A new key goes last, but for the file's `layout`.
pub fn set_key((path, node): (Path, &Node), key: &str, value: Yaml) -> Operation {
    let layout = match node {
        Node::Map(entries, _) if path.0.is_empty() => {
            entries.iter().position(|(it, _)| it.value == "layout")
        }
        _ => None,
    };
    match node.get(key) {
        Some(_) => Operation::Set(path.key(key), value),
        None => Operation::Add {
            to: path,
            before: layout.unwrap_or(END),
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
