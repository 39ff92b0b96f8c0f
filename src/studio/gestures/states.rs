//! Adding states, and moving them about and between parents.

use serde_json::{Value, json};

use super::{Done, Editor, holder, point, state, string};
use crate::formats::yaml::edit::operation::{END, Operation};
use crate::formats::yaml::edit::source::{literal, map, set_key, text};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::tree::Node;
use crate::studio::subject::{Subject, named};
use crate::tasks::Error;
use crate::tasks::input::state_named;

impl Editor<'_> {
    pub(super) fn add_state(&mut self, parent: Option<&str>, at: [i32; 2]) -> Done {
        let name = self.free_name("new_state")?;
        self.put_state(&name, None, parent)?;
        self.positions.insert(name.clone(), at);
        self.selection = state(&name);
        if self.definition()?.draft.layout.is_empty() { Ok(()) } else { self.write_layout(&[name]) }
    }

    fn put_state(&mut self, name: &str, keys: Option<Yaml>, parent: Option<&str>) -> Done {
        self.step(|source| {
            let parent_subject = holder(parent);
            let parent = Subject::find(source, &parent_subject)?;
            Ok(Vec::from_iter(
                match parent.get("states").filter(|it| !matches!(it, Node::Null(_))) {
                    Some(_) => {
                        Some(source.declare_in((parent.path, parent.node), "states", name, keys))
                    }
                    None => parent
                        .set("states", Some(map([(name, keys.unwrap_or(Yaml::Map(Vec::new())))]))),
                },
            ))
        })?;
        self.mend_initial(parent)
    }

    /// Makes its first child the `initial` of a parent that has lost its own, or has just become one.
    pub(super) fn mend_initial(&mut self, parent: Option<&str>) -> Done {
        let subject = holder(parent);
        self.step(|source| {
            let own = Subject::find(source, &subject)?;
            let children: Vec<&str> = own
                .get("states")
                .into_iter()
                .flat_map(|it| named(it, own.path.clone()))
                .map(|it| it.0)
                .collect();
            let scalar = |key| {
                if let Some(Node::Scalar(it)) = own.get(key) {
                    Some(it.value.as_str())
                } else {
                    None
                }
            };
            let is_there = |name: &str| {
                children.contains(&name)
                    || parent.is_none() && Subject::find(source, &state(name)).is_ok()
            };
            Ok(match children.first() {
                None if parent.is_none() => {
                    return Err(Error::new("a machine needs at least one state"));
                }
                None => ["states", "initial", "history", "parallel"]
                    .into_iter()
                    .filter_map(|key| own.set(key, None))
                    .collect(),
                Some(_)
                    if scalar("parallel") == Some("true")
                        || scalar("initial").is_some_and(is_there) =>
                {
                    Vec::new()
                }
                Some(&first) => Vec::from_iter(own.set("initial", Some(text(first)))),
            })
        })
    }

    /// With no name for the `parent`, the state goes to the top.
    pub(super) fn nest(&mut self, name: &str, parent: &str) -> Done {
        const FIRST_CORNER: [i32; 2] = [24, 44];
        let (machine, parent) =
            (&self.definition()?.machine, Some(parent).filter(|it| !it.is_empty()));
        if let Some(parent) = parent
            && machine.is_within(state_named(machine, parent)?, state_named(machine, name)?)
        {
            return Err(Error::new("a state cannot be within itself"));
        }
        self.move_states(&[json!({"name": name, "parent": parent, "at": FIRST_CORNER})])
    }

    /// Each has its `name`, and the `parent` and the place `at` which it was dropped.
    pub(super) fn move_states(&mut self, states: &[Value]) -> Done {
        let machine = &self.definition()?.machine;
        for moved in states {
            let (name, parent) = (string(&moved["name"]), moved["parent"].as_str());
            let id = state_named(machine, name)?;
            let old_parent = machine[id].parent.map(|it| machine[it].name.as_str());
            if parent != old_parent {
                let keys = self.take_out(&state(name))?;
                self.put_state(name, keys, parent)?;
                self.mend_initial(old_parent)?;
            }
            self.positions.insert(name.to_owned(), point(&moved["at"]));
        }
        // With all of them written, none moves when the file is next opened.
        self.write_layout(&machine.states.iter().map(|it| it.name.clone()).collect::<Vec<_>>())
    }

    fn write_layout(&mut self, names: &[String]) -> Done {
        let old = &self.definition()?.draft.layout;
        let is_written =
            |name: &str, at| old.iter().any(|(own, place)| own.value == name && *place == at);
        let changed = names
            .iter()
            .filter_map(|name| Some((name, *self.positions.get(name)?)))
            .filter(|&(name, at)| !is_written(name, at));
        let entries: Vec<(Scalar, Yaml)> = changed
            .map(|(name, at)| {
                (
                    Scalar::Text(name.clone()),
                    Yaml::List(at.map(|it| literal(it.to_string())).into()),
                )
            })
            .collect();
        self.step(|source| {
            let (top, root) = source.top();
            let Some(layout @ Node::Map(..)) = root.get("layout") else {
                return Ok(vec![set_key((top, root), "layout", Yaml::Map(entries))]);
            };
            let operation = |(key, value): (Scalar, Yaml)| match layout.get(key.value()) {
                Some(_) => Operation::Set(top.key("layout").key(key.value()), value),
                None => {
                    Operation::Add { to: top.key("layout"), before: END, key: Some(key), value }
                }
            };
            Ok(entries.into_iter().map(operation).collect())
        })
    }
}
