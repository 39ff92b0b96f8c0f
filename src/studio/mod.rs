//! The graph editor. This side decides everything about a machine; `page/` shows and asks.

mod fields;
mod folder;
mod gestures;
mod http;
mod proofs;
mod run;
mod subject;
#[cfg(test)]
mod tests;
mod view;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use self::folder::{Folder, Key, Opened};
use self::gestures::{Editor, Made};
pub use self::http::Server;
use self::run::Runs;
use crate::diagram::arrangement::{Drawn, Positions};
use crate::lsp::offers_under;
use crate::tasks::Error;

/// Texts kept for undo, of all files together.
const HISTORY_BYTES: usize = 256 << 20;

pub struct Studio {
    folder: Folder,
    memory: Mutex<Memory>,
    runs: Runs,
}

#[derive(Default)]
struct Memory {
    drawn: FxHashMap<Key, Drawn>,
    /// What gestures have replaced, the oldest first.
    history: Vec<Earlier>,
}

struct Earlier {
    version: String,
    bytes: Vec<u8>,
    /// A text without `layout` does not have them.
    positions: Positions,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Studio {
    /// `live` is a recording, or a folder of them.
    pub fn new(path: &Path, live: Option<PathBuf>) -> Result<Self, Error> {
        Ok(Self { folder: Folder::new(path)?, memory: Mutex::default(), runs: Runs::new(live) })
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.memory)
    }

    fn answer(&self, question: &str, body: &Value) -> Result<Value, Error> {
        let text = |key: &str| body[key].as_str().unwrap_or_default();
        match question {
            "machines" => return Ok(self.folder.machines()),
            "follows" => return Ok(self.runs.follows_files().into()),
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
            "play" => self.runs.play(&self.folder, &opened, body),
            "watch" => self.runs.watch(&opened, body),
            "keep" => self.runs.keep(&self.folder, &opened, body),
            "scripts" => run::script_results(&self.folder, &opened),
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
        let edited = self.folder.remember(made.edited);
        let mut view = self.view(&edited, body);
        (view["selection"], view["only_moved"]) =
            (made.selection, edited.has_machine_of(opened).into());
        Ok(view)
    }

    fn restore(&self, opened: &Opened, version: &str) -> Result<Made, Error> {
        let memory = self.memory();
        let found = memory.history.iter().rfind(|it| it.version == version);
        let Earlier { bytes, positions, .. } =
            found.ok_or(Error::new("that text is too old to be brought back"))?;
        let (edited, positions) = (opened.with(bytes.clone()), positions.clone());
        Ok(Made { edited, positions, selection: Value::Null })
    }
}
