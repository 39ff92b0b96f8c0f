//! The graph editor. This side decides everything about a machine; `page/` shows and asks.

mod fields;
mod folder;
mod gestures;
mod http;
mod proofs;
mod subject;
#[cfg(test)]
mod tests;
mod view;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::folder::{Folder, Opened};
use self::gestures::Editor;
pub use self::http::Server;
use self::view::Positions;
use crate::lsp::offers_under;
use crate::tasks::Error;

/// Texts kept for undo, of all files together.
const HISTORY_BYTES: usize = 256 << 20;

pub struct Studio {
    folder: Folder,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// By file and machine: where each state was last drawn.
    positions: FxHashMap<(String, String), Positions>,
    /// The texts that gestures have replaced, each with its version, the oldest first.
    history: Vec<(String, Vec<u8>)>,
}

impl Studio {
    pub fn new(path: &Path) -> Result<Self, Error> {
        Ok(Self { folder: Folder::new(path)?, memory: Mutex::default() })
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, question: &str, body: &Value) -> Result<Value, Error> {
        let text = |key: &str| body[key].as_str().unwrap_or_default();
        match question {
            "machines" => return Ok(self.folder.machines()),
            "new" => return Ok(self.folder.create(text("name"))?.into()),
            "version" => return Ok(self.folder.version(text("file"))?.into()),
            _ => {}
        }
        let opened = self.folder.open(text("file"), body["machine"].as_str())?;
        match question {
            "view" => Ok(self.view(&opened, body)),
            "proofs" => proofs::findings(&opened),
            "facts" => Ok(proofs::facts(&opened)),
            "changes" => Ok(proofs::changes(&opened)),
            "inspect" => fields::inspect(&opened, &body["subject"]),
            "complete" => {
                let path = subject::schema_path(&body["subject"], text("key"));
                let (offers, typed) =
                    offers_under(&path, text("typed"), text("on"), &opened.definition()?.machine);
                Ok(
                    json!({"offers": offers.iter().map(|it| &it.text).collect::<Vec<_>>(), "typed": typed}),
                )
            }
            "check" => Editor::new(&opened, Positions::default())
                .make(&body["gesture"])
                .map(|_| Value::Null),
            "edit" => self.edit(&opened, body),
            _ => Err(Error::new("the studio has no such question")),
        }
    }

    fn view(&self, opened: &Opened, body: &Value) -> Value {
        let mut positions = self.memory().positions.get(&opened.key()).cloned().unwrap_or_default();
        let view = view::of(opened, &body["folded"], &mut positions);
        self.memory().positions.insert(opened.key(), positions);
        view
    }

    fn edit(&self, opened: &Opened, body: &Value) -> Result<Value, Error> {
        if body["version"] != opened.version() {
            let help = "it is shown as it is now: make the change again";
            return Err(Error::with_help("the file has been changed from outside", help));
        }
        let (gesture, positions) = (
            &body["gesture"],
            self.memory().positions.get(&opened.key()).cloned().unwrap_or_default(),
        );
        let (bytes, positions, selection) = match gesture["restore"].as_str() {
            Some(version) => (self.earlier(version)?, positions, Value::Null),
            None => Editor::new(opened, positions)
                .make(gesture)
                .map(|it| (it.bytes, it.positions, it.selection))?,
        };
        opened.write(&bytes)?;
        let mut memory = self.memory();
        memory.positions.insert(opened.key(), positions);
        memory.history.push((opened.version(), opened.bytes.clone()));
        while memory.history.iter().map(|(_, it)| it.len()).sum::<usize>() > HISTORY_BYTES {
            memory.history.remove(0);
        }
        drop(memory);
        let mut view = self.view(&opened.with(bytes), body);
        view["selection"] = selection;
        Ok(view)
    }

    fn earlier(&self, version: &str) -> Result<Vec<u8>, Error> {
        let memory = self.memory();
        let found = memory.history.iter().find(|(it, _)| it == version);
        found
            .map(|(_, bytes)| bytes.clone())
            .ok_or(Error::new("that text is too old to be brought back"))
    }
}
