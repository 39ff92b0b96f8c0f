//! What each gesture does to the text. It is made in steps, and counts only if the result loads.

mod declarations;
mod deletion;
mod states;

use serde_json::{Value, json};

use super::folder::Opened;
use super::subject::Subject;
use crate::diagram::arrangement::Positions;
use crate::formats::Definition;
use crate::formats::text::{Edit, Edited};
use crate::formats::yaml::edit::apply::apply;
use crate::formats::yaml::edit::operation::{END, Operation};
use crate::formats::yaml::edit::source::Source;
use crate::formats::yaml::emit::Yaml;
use crate::model::Span;
use crate::model::resolve::resolve_for_editing;
use crate::tasks::input::problems_in;
use crate::tasks::{Error, rewrite};

pub struct Editor<'a> {
    opened: &'a Opened,
    text: String,
    bytes: Vec<u8>,
    positions: Positions,
    selection: Value,
}

pub struct Made {
    /// It is not written yet.
    pub edited: Opened,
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

    pub fn make(mut self, gesture: &Value) -> Result<Made, Error> {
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
        let Self { opened, bytes, positions, selection, .. } = self;
        let edited = opened.with(bytes);
        // A fix may mend one mistake of several.
        let mends = gesture["do"] == "fix" && opened.definition().is_err();
        if !edited.document.problems.is_empty() && !mends {
            return Err(problems_in(&opened.path, String::new(), edited.document.problems));
        }
        Ok(Made { edited, positions, selection })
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
