//! What each gesture does to the text. It is made in steps, and counts only if the result loads.

use serde_json::{Value, json};

use super::fields::{self, NAMED_SECTIONS};
use super::folder::Opened;
use super::subject::{Subject, named, section_of};
use super::view::Positions;
use crate::formats::text::{Edit, Edited};
use crate::formats::yaml::edit::apply::{apply, without_places};
use crate::formats::yaml::edit::operation::{END, Operation};
use crate::formats::yaml::edit::source::{Source, literal, map, remove_key, set_key, text};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::tree::Node;
use crate::formats::{self, Definition};
use crate::model::draft::MoveDraft;
use crate::model::name::code;
use crate::model::resolve::index::Sort;
use crate::model::resolve::resolve_for_editing;
use crate::model::{Span, StateId, Text};
use crate::tasks::input::problems_in;
use crate::tasks::{Error, rename, rewrite};

pub struct Editor<'a> {
    opened: &'a Opened,
    text: String,
    pub bytes: Vec<u8>,
    pub positions: Positions,
    /// What the gesture has made or renamed, for the page to show.
    pub selection: Value,
}

type Done = Result<(), Error>;

fn state(name: &str) -> Value {
    json!({"section": "states", "name": name})
}

fn transition(place: usize) -> Value {
    json!({"section": "transitions", "place": place})
}

/// The state of that name, or else the machine.
fn holder(name: Option<&str>) -> Value {
    name.map_or(json!({}), state)
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn point(value: &Value) -> [i32; 2] {
    [0, 1].map(|axis| value[axis].as_f64().unwrap_or(0.0).round() as i32)
}

impl<'a> Editor<'a> {
    pub fn new(opened: &'a Opened, positions: Positions) -> Self {
        Self {
            opened,
            text: opened.document.text.clone(),
            bytes: opened.bytes.clone(),
            positions,
            selection: Value::Null,
        }
    }

    pub fn make(mut self, gesture: &Value) -> Result<Self, Error> {
        let subject = &gesture["subject"];
        match string(&gesture["do"]) {
            "set" => self.set_typed(subject, string(&gesture["key"]), string(&gesture["value"])),
            "nest" => self.nest(string(&subject["name"]), string(&gesture["parent"]).trim()),
            "rename" => self.rename(subject, string(&gesture["name"]).trim()),
            "add state" => self.add_state(gesture["parent"].as_str(), point(&gesture["at"])),
            "move" => self.move_states(list(&gesture["states"])),
            "connect" => self.connect(string(&gesture["from"]), string(&gesture["to"])),
            "reorder" => {
                self.reorder(subject, gesture["before"].as_u64().map_or(END, |it| it as usize))
            }
            "declare" => self.declare(string(&gesture["section"])),
            "delete" => self.delete(list(&gesture["subjects"])),
            "tidy" => {
                self.positions.clear();
                self.set(&holder(None), "layout", None)
            }
            "fix" => self.fix(list(&gesture["edits"])),
            _ => Err(Error::new("the studio has no such gesture")),
        }?;
        // A fix may mend one mistake of several.
        let problems = formats::load(&self.opened.path, self.bytes.clone()).problems;
        let is_sound =
            problems.is_empty() || gesture["do"] == "fix" && self.opened.definition().is_err();
        if is_sound {
            Ok(self)
        } else {
            Err(problems_in(&self.opened.path, String::new(), problems))
        }
    }

    /// As it was before the gesture.
    fn definition(&self) -> Result<&'a Definition, Error> {
        self.opened.definition()
    }

    fn accept(&mut self, edited: Edited) -> Done {
        self.bytes = rewrite::edited(&self.bytes, &edited.edits)?;
        self.text = edited.text;
        Ok(())
    }

    fn step(&mut self, operations: impl FnOnce(&Source) -> Result<Vec<Operation>, Error>) -> Done {
        let source = Source::new(&self.text).ok_or(Error::new("the file is not sound YAML"))?;
        match operations(&source)? {
            operations if operations.is_empty() => Ok(()),
            operations => {
                self.accept(apply(&self.text, operations).map_err(|it| Error::new(it.to_string()))?)
            }
        }
    }

    fn set(&mut self, subject: &Value, key: &str, value: Option<Yaml>) -> Done {
        self.step(|source| Ok(Vec::from_iter(Subject::find(source, subject)?.set(key, value))))
    }

    fn set_typed(&mut self, subject: &Value, key: &str, typed: &str) -> Done {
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

    fn rename(&mut self, subject: &Value, new: &str) -> Done {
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

    /// `stem`, with a number if something has that name.
    fn free_name(&self, stem: &str) -> Result<String, Error> {
        let passages = resolve_for_editing(&self.definition()?.draft).index.passages;
        let is_free =
            |name: &String| passages.iter().flat_map(|it| &it.mentions).all(|it| it.name != *name);
        Ok([stem.to_owned()]
            .into_iter()
            .chain((2..).map(|it| format!("{stem}_{it}")))
            .find(is_free)
            .unwrap_or_default())
    }

    fn add_state(&mut self, parent: Option<&str>, at: [i32; 2]) -> Done {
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
    fn mend_initial(&mut self, parent: Option<&str>) -> Done {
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
    fn nest(&mut self, name: &str, parent: &str) -> Done {
        const FIRST_CORNER: [i32; 2] = [24, 44];
        let (machine, parent) =
            (&self.definition()?.machine, Some(parent).filter(|it| !it.is_empty()));
        if let Some(parent) = parent {
            let [Some(own), Some(outer)] = [name, parent].map(|it| machine.state_named(it)) else {
                return Err(Error::new(format!("there is no state {}", code(parent))));
            };
            if machine.is_within(outer, own) {
                return Err(Error::new("a state cannot be within itself"));
            }
        }
        self.move_states(&[json!({"name": name, "parent": parent, "at": FIRST_CORNER})])
    }

    /// Each has its `name`, and the `parent` and the place `at` which it was dropped.
    fn move_states(&mut self, states: &[Value]) -> Done {
        let machine = &self.definition()?.machine;
        for moved in states {
            let (name, parent) = (string(&moved["name"]), moved["parent"].as_str());
            let id =
                machine.state_named(name).ok_or(Error::new("that is no longer in the file"))?;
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

    /// Returns its keys, if it has any.
    fn take_out(&mut self, subject: &Value) -> Result<Option<Yaml>, Error> {
        let mut keys = None;
        self.step(|source| {
            let own = Subject::find(source, subject)?;
            keys = matches!(own.node, Node::Map(..)).then(|| without_places(own.node.clone()));
            Ok(vec![source.remove(own.path)])
        })?;
        Ok(keys)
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

    /// A transition from `"*"` goes first, as it is meant to interrupt.
    fn connect(&mut self, from: &str, to: &str) -> Done {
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

    fn reorder(&mut self, subject: &Value, before: usize) -> Done {
        self.step(|source| {
            Ok(vec![Operation::Move { path: Subject::find(source, subject)?.path, before }])
        })
    }

    fn declare(&mut self, section: &str) -> Done {
        let Definition { draft, machine } = self.definition()?;
        let (stem, declaration, implied): (_, _, Vec<&String>) = match section {
            "never" | "assume" => {
                let place = if section == "never" { draft.never.len() } else { draft.assume.len() };
                self.selection = json!({"section": section, "place": place});
                return self.insert(section, place, literal((section == "assume").to_string()));
            }
            "params" => ("new_parameter", Some(literal("bool")), Vec::new()),
            "vars" => ("new_var", Some(literal("bool")), Vec::new()),
            "timers" => ("new_timer", Some(literal("1s")), Vec::new()),
            "tuning" => ("new_knob", Some(literal("1.0")), Vec::new()),
            "consts" => ("new_const", Some(literal("1")), Vec::new()),
            "presets" => ("new_preset", Some(Yaml::Map(Vec::new())), Vec::new()),
            // Once there is a list, all that is used has to be in it.
            "events" => (
                "new_event",
                None,
                machine
                    .events
                    .iter()
                    .map(|it| &it.name)
                    .filter(|_| draft.events.is_none())
                    .collect(),
            ),
            "animations" => (
                "new_animation",
                None,
                machine
                    .animations
                    .iter()
                    .map(|it| &it.name)
                    .filter(|_| draft.animations.is_none())
                    .collect(),
            ),
            _ => return Err(Error::new("the format has no such section")),
        };
        let name = self.free_name(stem)?;
        self.selection = json!({"section": section, "name": name});
        implied.into_iter().try_for_each(|it| {
            self.step(|source| Ok(vec![source.declare_in(source.top(), section, it, None)]))
        })?;
        self.step(|source| Ok(vec![source.declare_in(source.top(), section, &name, declaration)]))
    }

    /// A state goes with all that it holds, and with the transitions that are left without a source or a target.
    fn delete(&mut self, subjects: &[Value]) -> Done {
        let Definition { draft, machine } = self.definition()?;
        let states = subjects
            .iter()
            .filter(|it| section_of(it) == "states")
            .filter_map(|it| machine.state_named(string(&it["name"])));
        let states: Vec<StateId> = states.collect();
        let is_gone = |name: &Text| {
            machine
                .state_named(&name.value)
                .is_some_and(|id| states.iter().any(|&it| machine.is_within(id, it)))
        };
        for (place, own) in draft.transitions.iter().enumerate().rev() {
            let targets: Vec<&Text> = match &own.movement {
                MoveDraft::To(it) | MoveDraft::Push(it) | MoveDraft::Reset(it) => vec![it],
                MoveDraft::OneOf(all) => all.iter().map(|(it, _)| it).collect(),
                MoveDraft::Pop | MoveDraft::Internal => Vec::new(),
            };
            let leads_nowhere = !targets.is_empty() && targets.iter().all(|it| is_gone(it));
            if subjects.contains(&transition(place))
                || own.from.iter().all(is_gone)
                || leads_nowhere
            {
                self.take_out(&transition(place))?;
            } else if own.from.iter().chain(&own.except).chain(targets).any(is_gone) {
                self.forget(&transition(place), &["from", "except", "to"], is_gone)?;
            }
        }
        self.forget(&holder(None), &["home", "layout"], is_gone)?;
        let is_outermost =
            |&&id: &&StateId| !machine.lineage(id).skip(1).any(|it| states.contains(&it));
        for &id in states.iter().filter(is_outermost) {
            self.take_out(&state(&machine[id].name))?;
            self.mend_initial(machine[id].parent.map(|it| machine[it].name.as_str()))?;
        }
        self.mend_initial(None)?;
        let mut declarations =
            subjects.iter().filter(|it| !matches!(section_of(it), "" | "states" | "transitions"));
        declarations.try_for_each(|it| self.take_out(it).map(drop))
    }

    /// Takes the names that are gone out of what a subject has under `keys`.
    fn forget(&mut self, subject: &Value, keys: &[&str], is_gone: impl Fn(&Text) -> bool) -> Done {
        self.step(|source| {
            let (own, mut operations) = (Subject::find(source, subject)?, Vec::new());
            for &key in keys {
                let all: Vec<_> =
                    own.get(key).into_iter().flat_map(|it| named(it, own.path.key(key))).collect();
                let gone: Vec<_> =
                    all.iter().filter(|it| is_gone(&Text::new(it.0, Span::default()))).collect();
                match gone.len() {
                    0 => {}
                    count if count == all.len() => {
                        operations.extend(remove_key((own.path.clone(), own.node), key))
                    }
                    _ => operations
                        .extend(gone.into_iter().map(|it| Operation::Remove(it.1.clone()))),
                }
            }
            Ok(operations)
        })
    }

    /// Each edit is a start, an end and a text, as the findings gave them.
    fn fix(&mut self, edits: &[Value]) -> Done {
        let edit = |it: &Value| {
            let range = it[0].as_u64()? as usize..it[1].as_u64()? as usize;
            self.text
                .get(range.clone())
                .and(Some((Span::new(range.start, range.end), it[2].as_str()?.to_owned())))
        };
        let are_in_order =
            |all: &Vec<Edit>| all.windows(2).all(|it| it[0].0.end() <= it[1].0.start());
        let edits = edits.iter().map(edit).collect::<Option<Vec<Edit>>>().filter(are_in_order);
        self.accept(Edited::new(
            &self.text,
            edits.ok_or(Error::new("the fix does not fit the file"))?,
        ))
    }
}
