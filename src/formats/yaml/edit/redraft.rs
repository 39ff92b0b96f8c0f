//! Brings a definition's text up to date with a draft that was made from it.

use rustc_hash::FxHashMap;

use super::apply::apply;
use super::operation::{END, Operation, Path, Refusal};
use crate::formats::text::Edited;
use crate::formats::yaml::emit::{Entries, Scalar, Yaml};
use crate::formats::yaml::tree::{self, Node};
use crate::formats::yaml::write;
use crate::model::Draft;
use crate::model::draft::StateDraft;

/// `old` was read from `source`. `new` may lack some of its states and transitions, and have other
/// keys in the rest.
pub fn redraft(source: &str, old: &Draft, new: &Draft) -> Result<Edited, Refusal> {
    let (root, _) = tree::parse(source).map_err(|_| Refusal::NotYaml)?;
    let top = Path::default();
    let mut changes = Changes { old: by_name(old), new: by_name(new), operations: Vec::new() };
    if root.get("name").is_none() {
        // The result goes to another file, from which it would take another name.
        let key = Some(Scalar::Literal("name".to_owned()));
        let value = Yaml::Scalar(Scalar::Text(new.name.clone()));
        changes.operations.push(Operation::Add { to: top.clone(), before: 0, key, value });
    }
    changes.states_within(&root, &top);
    if let Some(node) = root.get("transitions") {
        changes.transitions(old, new, node, &top.key("transitions"));
    }
    apply(source, changes.operations)
}

fn by_name(draft: &Draft) -> FxHashMap<&str, &StateDraft> {
    draft.states.iter().map(|state| (state.name.value.as_str(), state)).collect()
}

struct Changes<'a> {
    old: FxHashMap<&'a str, &'a StateDraft>,
    new: FxHashMap<&'a str, &'a StateDraft>,
    operations: Vec<Operation>,
}

impl Changes<'_> {
    fn states_within(&mut self, parent: &Node, path: &Path) {
        if let Some(node) = parent.get("states") {
            self.states(node, &path.key("states"));
        }
    }

    /// `node` is a name, a map from names, or a list of those.
    fn states(&mut self, node: &Node, path: &Path) {
        match node {
            Node::Scalar(name) | Node::Null(name) => match self.keys_of(&name.value) {
                Some((old, new)) if old == new => {}
                Some((_, new)) => {
                    let state = (Scalar::Text(name.value.to_string()), Yaml::Map(new));
                    self.operations.push(Operation::Set(path.clone(), Yaml::Map(vec![state])));
                }
                None => self.operations.push(Operation::Remove(path.clone())),
            },
            Node::List(items, _) => {
                items.iter().enumerate().for_each(|(place, it)| self.states(it, &path.item(place)));
            }
            Node::Map(entries, _)
                if !entries.is_empty()
                    && entries.iter().all(|(name, _)| self.is_gone(&name.value)) =>
            {
                self.operations.push(Operation::Remove(path.clone()));
            }
            Node::Map(entries, _) => {
                for (name, node) in entries {
                    let path = path.key(&name.value);
                    match self.keys_of(&name.value) {
                        Some((old, new)) => {
                            self.keys(&old, &new, node, &path);
                            self.states_within(node, &path);
                        }
                        None => self.operations.push(Operation::Remove(path)),
                    }
                }
            }
        }
    }

    fn is_gone(&self, state: &str) -> bool {
        self.old.contains_key(state) && !self.new.contains_key(state)
    }

    /// The old ones and the new, or none if the state is gone.
    fn keys_of(&self, state: &str) -> Option<(Entries, Entries)> {
        let keys =
            |draft: Option<&&StateDraft>| draft.map(|it| write::state(it)).unwrap_or_default();
        (!self.is_gone(state)).then(|| (keys(self.old.get(state)), keys(self.new.get(state))))
    }

    fn transitions(&mut self, old: &Draft, new: &Draft, node: &Node, path: &Path) {
        let places: Vec<(&Node, Path)> = match node {
            Node::List(items, _) => items.iter().zip((0..).map(|it| path.item(it))).collect(),
            alone => vec![(alone, path.clone())],
        };
        let mut kept = new.transitions.iter().peekable();
        for (old, (node, path)) in old.transitions.iter().zip(places) {
            match kept.next_if(|new| new.span == old.span) {
                Some(new) => {
                    self.keys(&write::transition(old), &write::transition(new), node, &path)
                }
                None => self.operations.push(Operation::Remove(path)),
            }
        }
    }

    fn keys(&mut self, old: &Entries, new: &Entries, node: &Node, path: &Path) {
        for (key, _) in old.iter().filter(|(key, _)| value_of(key, new).is_none()) {
            self.operations.push(Operation::Remove(path.key(key.value())));
        }
        for (key, value) in new {
            match (value_of(key, old), node.get(key.value())) {
                (Some(old), _) if old == value => {}
                (old, Some(node)) => self.value(old, value, node, path.key(key.value())),
                (_, None) => {
                    let (key, value) = (Some(key.clone()), value.clone());
                    self.operations.push(Operation::Add {
                        to: path.clone(),
                        before: END,
                        key,
                        value,
                    });
                }
            }
        }
    }

    fn value(&mut self, old: Option<&Yaml>, new: &Yaml, node: &Node, path: Path) {
        match (old, new, node) {
            (Some(Yaml::Map(old)), Yaml::Map(new), _) => self.keys(old, new, node, &path),
            (Some(old), _, Node::List(..)) => {
                let mut wanted = items(new).iter().peekable();
                for (place, item) in items(old).iter().enumerate() {
                    if wanted.next_if_eq(&item).is_none() {
                        self.operations.push(Operation::Remove(path.item(place)));
                    }
                }
                for value in wanted.cloned() {
                    self.operations.push(Operation::Add {
                        to: path.clone(),
                        before: END,
                        key: None,
                        value,
                    });
                }
            }
            _ => self.operations.push(Operation::Set(path, new.clone())),
        }
    }
}

fn value_of<'a>(key: &Scalar, entries: &'a Entries) -> Option<&'a Yaml> {
    entries.iter().find(|(it, _)| it == key).map(|(_, value)| value)
}

/// The writer lets a single item stand alone.
fn items(value: &Yaml) -> &[Yaml] {
    if let Yaml::List(items) = value { items } else { std::slice::from_ref(value) }
}
