//! The part of a definition that the page means: a state, a transition, a declaration or the machine.
//!
//! In JSON it is the top-level `section` that holds it, with its `name` or its `place` there.

use serde_json::Value;

use crate::formats::yaml::edit::operation::{Operation, Path};
use crate::formats::yaml::edit::source::{Source, map, remove_key, set_key};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::keys;
use crate::formats::yaml::tree::Node;
use crate::tasks::Error;

/// The one field of a declaration that has no keys.
pub const VALUE: &str = "value";

pub struct Subject<'s> {
    pub section: &'s str,
    pub path: Path,
    pub node: &'s Node,
    /// Where it is nothing but a name in a list.
    bare_name: Option<&'s str>,
}

pub fn section_of(subject: &Value) -> &str {
    subject["section"].as_str().unwrap_or_default()
}

/// The keys that lead to one of its fields, with any name in the place of its own.
pub fn schema_path<'a>(subject: &'a Value, key: &'a str) -> Vec<&'a str> {
    let name = subject["name"].as_str().map(|_| "");
    let section = Some(section_of(subject)).filter(|it| !it.is_empty());
    section.into_iter().chain(name).chain(Some(key).filter(|&it| it != VALUE)).collect()
}

/// Each name below `node`, which is a name, a map from names, or a list of those.
pub fn named(node: &Node, path: Path) -> Vec<(&str, Path, &Node)> {
    match node {
        Node::Scalar(name) => vec![(&name.value, path, node)],
        Node::Null(_) => Vec::new(),
        Node::List(items, _) => {
            items.iter().enumerate().flat_map(|(place, it)| named(it, path.item(place))).collect()
        }
        Node::Map(entries, _) => entries
            .iter()
            .map(|(name, it)| (name.value.as_str(), path.key(&name.value), it))
            .collect(),
    }
}

/// Each item of `node`, which is a list or one item alone.
pub fn items(node: &Node, path: Path) -> Vec<(Path, &Node)> {
    match node {
        Node::Null(_) => Vec::new(),
        Node::List(items, _) => {
            items.iter().enumerate().map(|(place, it)| (path.item(place), it)).collect()
        }
        _ => vec![(path, node)],
    }
}

fn find_named<'s>(holder: (Path, &'s Node), section: &str, name: &str) -> Option<(Path, &'s Node)> {
    let all = named(holder.1.get(section)?, holder.0.key(section));
    let own = all.iter().find(|it| it.0 == name).map(|(_, path, node)| (path.clone(), *node));
    own.or_else(|| {
        all.into_iter()
            .filter(|_| section == "states")
            .find_map(|(_, path, node)| find_named((path, node), section, name))
    })
}

impl<'s> Subject<'s> {
    pub fn find(source: &'s Source, subject: &'s Value) -> Result<Self, Error> {
        let (section, (top, root)) = (section_of(subject), source.top());
        let found = match (subject["name"].as_str(), subject["place"].as_u64()) {
            _ if section.is_empty() => Some((top, root)),
            (Some(name), _) => find_named((top, root), section, name),
            (None, place) => root.get(section).zip(place).and_then(|(it, place)| {
                items(it, top.key(section)).into_iter().nth(place as usize)
            }),
        };
        let (path, node) = found.ok_or(Error::new("that is no longer in the file"))?;
        let bare_name = subject["name"].as_str().filter(|name| !path.ends_in_key(name));
        Ok(Self { section, path, node, bare_name })
    }

    /// Those that the page lets a person type in.
    pub fn keys(&self) -> Vec<&'static str> {
        match self.section {
            "" => {
                vec!["name", "initial", "tick_rate", "frame_rates", "home", "hooks", "doc", "allow"]
            }
            "states" => keys::STATE_KEYS.into_iter().filter(|&it| it != "states").collect(),
            "transitions" => keys::TRANSITION_KEYS.to_vec(),
            "params" => keys::PARAMETER_KEYS.to_vec(),
            "vars" => keys::VARIABLE_KEYS.to_vec(),
            "tuning" => keys::KNOB_KEYS.to_vec(),
            "timers" => keys::TIMER_KEYS.to_vec(),
            "never" => keys::CLAUSE_KEYS.to_vec(),
            _ => vec![VALUE],
        }
    }

    /// The key that a scalar stands for.
    fn main_key(&self) -> &'static str {
        match self.section {
            "params" | "vars" => "type",
            "tuning" => "default",
            "timers" => "lasts",
            "never" => "when",
            _ => VALUE,
        }
    }

    pub fn get(&self, key: &str) -> Option<&'s Node> {
        match self.node {
            _ if self.bare_name.is_some() => None,
            node if key == VALUE => Some(node),
            node @ Node::Scalar(_) => (key == self.main_key()).then_some(node),
            node => node.get(key),
        }
    }

    /// Without a `value`, the key goes. None if there is nothing to do.
    pub fn set(&self, key: &str, value: Option<Yaml>) -> Option<Operation> {
        let (path, main_key) = (self.path.clone(), self.main_key());
        Some(match (self.bare_name, self.node, value) {
            (Some(name), _, value) => Operation::Set(
                path,
                map([(name, if key == VALUE { value? } else { map([(key, value?)]) })]),
            ),
            (None, _, value) if key == VALUE => {
                Operation::Set(path, value.unwrap_or(Yaml::Map(Vec::new())))
            }
            (None, Node::Scalar(_), value) if key == main_key => {
                Operation::Set(path, value.unwrap_or(Yaml::Map(Vec::new())))
            }
            (None, Node::Scalar(old), value) => Operation::Set(
                path,
                map([(main_key, Yaml::Scalar(Scalar::of(old))), (key, value?)]),
            ),
            (None, node, Some(value)) => set_key((path, node), key, value),
            (None, node, None) => remove_key((path, node), key)?,
        })
    }
}
