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
use self::gestures::{Editor, Made};
pub use self::http::Server;
use crate::diagram::arrangement::{Drawn, Positions};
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
    /// By file and machine.
    drawn: FxHashMap<(String, String), Drawn>,
    /// What gestures have replaced, the oldest first.
    history: Vec<Earlier>,
}

struct Earlier {
    version: String,
    bytes: Vec<u8>,
    /// A text without `layout` does not have them.
    positions: Positions,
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
        view::of(opened, &body["folded"], self.memory().drawn.entry(opened.key()).or_default())
    }

    fn edit(&self, opened: &Opened, body: &Value) -> Result<Value, Error> {
        if body["version"] != opened.version() {
            let help = "it is shown as it is now: make the change again";
            return Err(Error::with_help("the file has been changed from outside", help));
        }
        let gesture = &body["gesture"];
        let positions = self.memory().drawn.entry(opened.key()).or_default().positions.clone();
        let made = match gesture["restore"].as_str() {
            Some(version) => self.restore(opened, version)?,
            None => Editor::new(opened, positions.clone()).make(gesture)?,
        };
        opened.write(&made.edited.bytes)?;
        let mut memory = self.memory();
        memory.drawn.entry(opened.key()).or_default().positions = made.positions;
        memory.history.push(Earlier {
            version: opened.version(),
            bytes: opened.bytes.clone(),
            positions,
        });
        while memory.history.iter().map(|it| it.bytes.len()).sum::<usize>() > HISTORY_BYTES {
            memory.history.remove(0);
        }
        drop(memory);
        let mut view = self.view(&made.edited, body);
        (view["selection"], view["only_moved"]) = (made.selection, made.only_moves.into());
        Ok(view)
    }

    fn restore(&self, opened: &Opened, version: &str) -> Result<Made, Error> {
        let memory = self.memory();
        let found = memory.history.iter().rfind(|it| it.version == version);
        let Earlier { bytes, positions, .. } =
            found.ok_or(Error::new("that text is too old to be brought back"))?;
        let (edited, positions) = (opened.with(bytes.clone()), positions.clone());
        Ok(Made { edited, positions, selection: Value::Null, only_moves: false })
    }
}
