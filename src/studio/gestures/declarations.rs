//! Adding transitions and declarations, and changing their keys and names.

use serde_json::{Value, json};

use super::{Done, Editor, string, transition};
use crate::formats::Definition;
use crate::formats::yaml::edit::apply::without_places;
use crate::formats::yaml::edit::operation::Operation;
use crate::formats::yaml::edit::source::{literal, map, set_key, text};
use crate::formats::yaml::emit::Yaml;
use crate::formats::yaml::tree::Node;
use crate::model::resolve::index::Sort;
use crate::model::resolve::resolve_for_editing;
use crate::studio::fields::{self, NAMED_SECTIONS};
use crate::studio::subject::{Subject, section_of};
use crate::tasks::{Error, rename};

impl Editor<'_> {
    pub(super) fn set_typed(&mut self, subject: &Value, key: &str, typed: &str) -> Done {
        const MOVES: [&str; 4] = ["to", "push", "pop", "reset"];
        let value = fields::parse(section_of(subject), key, typed, &self.definition()?.machine)?;
        let is_set = value.is_some();
        self.set(subject, key, value)?;
        match key {
            _ if MOVES.contains(&key) && is_set => MOVES
                .into_iter()
                .filter(|&it| it != key)
                .try_for_each(|other| self.set(subject, other, None)),
            "parallel" if is_set => {
                ["initial", "history"].into_iter().try_for_each(|it| self.set(subject, it, None))
            }
            "parallel" => self.mend_initial(subject["name"].as_str()),
            "type" => self.fit_to_type(subject, typed),
            _ => Ok(()),
        }
    }

    /// Adds the keys that the type needs, and takes out those that it cannot have.
    fn fit_to_type(&mut self, subject: &Value, kind: &str) -> Done {
        let is_number = matches!(kind, "int" | "float" | "duration" | "percentage");
        let is_bounded = kind == "int" && section_of(subject) == "vars";
        for (key, is_allowed, needed) in [
            ("min", is_number, is_bounded.then(|| literal("0"))),
            ("max", is_number, is_bounded.then(|| literal("100"))),
            (
                "values",
                kind == "enum",
                (kind == "enum").then(|| Yaml::List(vec![text("one"), text("other")])),
            ),
            ("lasts", kind == "trigger", None),
            ("in", matches!(kind, "trigger" | "cue"), None),
            ("default", false, None),
        ] {
            self.step(|source| {
                let subject = Subject::find(source, subject)?;
                let is_right = subject.get(key).is_some() && is_allowed;
                Ok(subject.set(key, needed).filter(|_| !is_right).into_iter().collect())
            })?;
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, subject: &Value, new: &str) -> Done {
        let (section, old) = (section_of(subject), string(&subject["name"]));
        let sort = NAMED_SECTIONS
            .iter()
            .find(|it| it.0 == section)
            .ok_or(Error::new("that has no name"))?
            .1;
        let resolution = resolve_for_editing(&self.definition()?.draft);
        self.accept(rename::in_text(&self.text, &resolution, (sort, old), new)?.edited)?;
        let position = self.positions.get(old).copied().filter(|_| sort == Sort::State);
        self.positions.extend(position.map(|it| (new.to_owned(), it)));
        self.selection = json!({"section": section, "name": new});
        Ok(())
    }

    /// A transition from `"*"` goes first, as it is meant to interrupt.
    pub(super) fn connect(&mut self, from: &str, to: &str) -> Done {
        let place = if from == "*" { 0 } else { self.definition()?.draft.transitions.len() };
        self.selection = transition(place);
        self.insert("transitions", place, map([("from", text(from)), ("to", text(to))]))
    }

    fn insert(&mut self, section: &str, place: usize, value: Yaml) -> Done {
        self.step(|source| {
            let (top, root) = source.top();
            Ok(vec![match root.get(section) {
                Some(Node::List(..)) => {
                    Operation::Add { to: top.key(section), before: place, key: None, value }
                }
                Some(only @ (Node::Map(..) | Node::Scalar(_))) => {
                    let mut both = vec![without_places(only.clone())];
                    both.insert(place.min(1), value);
                    Operation::Set(top.key(section), Yaml::List(both))
                }
                _ => set_key((top, root), section, Yaml::List(vec![value])),
            }])
        })
    }

    pub(super) fn reorder(&mut self, subject: &Value, before: usize) -> Done {
        self.step(|source| {
            Ok(vec![Operation::Move { path: Subject::find(source, subject)?.path, before }])
        })
    }

    pub(super) fn declare(&mut self, section: &str) -> Done {
        let Definition { draft, machine } = self.definition()?;
        let (stem, declaration) = match section {
            "never" | "assume" => {
                let place = if section == "never" { draft.never.len() } else { draft.assume.len() };
                self.selection = json!({"section": section, "place": place});
                return self.insert(section, place, literal((section == "assume").to_string()));
            }
            "params" => ("new_parameter", Some(literal("bool"))),
            "vars" => ("new_var", Some(literal("bool"))),
            "timers" => ("new_timer", Some(literal("1s"))),
            "tuning" => ("new_knob", Some(literal("1.0"))),
            "consts" => ("new_const", Some(literal("1"))),
            "presets" => ("new_preset", Some(Yaml::Map(Vec::new()))),
            "events" => ("new_event", None),
            "animations" => ("new_animation", None),
            _ => return Err(Error::new("the format has no such section")),
        };
        // Once there is a list, all that is used has to be in it.
        let implied: Vec<&String> = match section {
            "events" if draft.events.is_none() => {
                machine.events.iter().map(|it| &it.name).collect()
            }
            "animations" if draft.animations.is_none() => {
                machine.animations.iter().map(|it| &it.name).collect()
            }
            _ => Vec::new(),
        };
        let name = self.free_name(stem)?;
        self.selection = json!({"section": section, "name": name});
        implied.into_iter().try_for_each(|it| {
            self.step(|source| Ok(vec![source.declare_in(source.top(), section, it, None)]))
        })?;
        self.step(|source| Ok(vec![source.declare_in(source.top(), section, &name, declaration)]))
    }
}
