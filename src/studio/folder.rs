//! The machines below the studio's path, which are all that it reads and writes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::lock;
use crate::files::{self, folder_of};
use crate::formats::{self, Definition, Document, Format};
use crate::model::Machine;
use crate::model::name::{code, continues_word};
use crate::project::search;
use crate::tasks::input::{self, display_name, problems_in};
use crate::tasks::{Error, rewrite};

const NEW_MACHINE: &str = "initial: idle\nstates:\n  idle:\n";

pub struct Folder {
    /// The real path of the folder, or of the one file, that was named.
    named: PathBuf,
    root: PathBuf,
    /// A run asks about the same text on every frame.
    last_opened: Mutex<Option<Arc<Opened>>>,
}

/// A file, and the name of a machine if it holds several.
pub type Key = (String, String);

/// A file as it was at one moment.
pub struct Opened {
    /// Its path from the root.
    pub file: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub document: Document,
    /// The name of the machine, where the file holds several.
    wanted: Option<String>,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let named = path.canonicalize().map_err(|error| Error::file("open", path, &error))?;
        if !named.is_dir() && Format::of_found_file(&named).is_none() {
            return Err(Error::with_help(
                format!("{} is not named as a machine is", display_name(path)),
                "name it *.fsm.yaml",
            ));
        }
        Ok(Self {
            root: if named.is_dir() { named.clone() } else { folder_of(&named).to_owned() },
            named,
            last_opened: Mutex::default(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Each with its `file`, and its `machine` if the file holds several. One that does not load is among them.
    pub fn machines(&self) -> Value {
        let found = search::find(std::slice::from_ref(&self.named), |it| {
            Format::of_found_file(it).is_some()
        })
        .files;
        let files =
            found.iter().filter_map(|it| Some(display_name(it.strip_prefix(&self.root).ok()?)));
        let machines_in = |opened: Arc<Opened>| -> Vec<Value> {
            match &opened.document.definitions[..] {
                [] if opened.document.problems.is_empty() => Vec::new(),
                [] | [_] => vec![json!({"file": opened.file})],
                several => several
                    .iter()
                    .map(|it| json!({"file": opened.file, "machine": it.machine.name}))
                    .collect(),
            }
        };
        files.filter_map(|file| self.open(&file, None).ok()).flat_map(machines_in).collect()
    }

    /// Links are followed first, so none leads out.
    fn path_of(&self, file: &str) -> Result<PathBuf, Error> {
        let real = self.root.join(file).canonicalize().ok();
        let real = real.filter(|it| {
            it.starts_with(&self.named) && it.is_file() && Format::of_found_file(it).is_some()
        });
        real.ok_or_else(|| {
            Error::new(format!("{} is gone, or is not a machine of this folder", code(file)))
        })
    }

    pub fn version(&self, file: &str) -> Result<String, Error> {
        let path = self.path_of(file)?;
        Ok(version_of(&path, &input::read(&path)?))
    }

    pub fn open(&self, file: &str, machine: Option<&str>) -> Result<Arc<Opened>, Error> {
        let path = self.path_of(file)?;
        let (file, bytes, wanted) =
            (file.to_owned(), input::read(&path)?, machine.map(str::to_owned));
        let last = lock(&self.last_opened).clone();
        if let Some(same) = last.filter(|it| {
            (&it.file, &it.path, &it.bytes, &it.wanted) == (&file, &path, &bytes, &wanted)
        }) {
            return Ok(same);
        }
        let document = formats::load(&path, bytes.clone());
        Ok(self.remember(Opened { file, path, bytes, document, wanted }))
    }

    pub fn remember(&self, opened: Opened) -> Arc<Opened> {
        lock(&self.last_opened).insert(Arc::new(opened)).clone()
    }

    /// Returns the name of its file.
    pub fn create(&self, name: &str) -> Result<String, Error> {
        if self.named != self.root {
            return Err(Error::new("the studio was started on one file, and makes no other"));
        }
        let file = file_name(name, "fsm.yaml")?;
        files::create(&self.root.join(&file), NEW_MACHINE.as_bytes())
            .map_err(|it| Error::file("create", Path::new(&file), &it))?;
        Ok(file)
    }
}

/// For a new file, which it keeps from leaving its folder.
pub fn file_name(name: &str, extension: &str) -> Result<String, Error> {
    if name.is_empty() || !name.chars().all(|c| continues_word(c) || c == '-') {
        return Err(Error::new("the name of a new file is letters, digits, `_` and `-`"));
    }
    Ok(format!("{name}.{extension}"))
}

/// It changes whenever the page would look different.
fn version_of(path: &Path, bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    (bytes, files::overwrite::is_read_only(path)).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

impl Opened {
    pub fn version(&self) -> String {
        version_of(&self.path, &self.bytes)
    }

    /// Whether the two differ in nothing but positions.
    pub fn has_machine_of(&self, other: &Self) -> bool {
        let unplaced = |it: &Self| {
            let machine = it.definition().ok()?.machine.clone();
            Some(Machine { layout: Vec::new(), span: Default::default(), ..machine })
        };
        std::ptr::eq(self, other) || unplaced(self) == unplaced(other)
    }

    pub fn key(&self) -> Key {
        (self.file.clone(), self.wanted.clone().unwrap_or_default())
    }

    pub fn is_definition(&self) -> bool {
        Format::of_found_file(&self.path) == Some(Format::Yaml)
    }

    pub fn definition(&self) -> Result<&Definition, Error> {
        let Document { definitions, problems, skipped, .. } = &self.document;
        let found = definitions
            .iter()
            .find(|it| self.wanted.as_ref().is_none_or(|name| *name == it.machine.name));
        found.ok_or_else(|| match problems.first().or(skipped.as_ref()) {
            Some(problem) => problems_in(&self.path, String::new(), vec![problem.clone()]),
            None => Error::new("the file no longer holds this machine"),
        })
    }

    /// The same file, with other contents.
    pub fn with(&self, bytes: Vec<u8>) -> Self {
        let document = formats::load(&self.path, bytes.clone());
        Self {
            file: self.file.clone(),
            path: self.path.clone(),
            wanted: self.wanted.clone(),
            bytes,
            document,
        }
    }

    /// Only if the file still is as it was opened.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        /// Two tabs take turns, also where files cannot be locked.
        static TURN: Mutex<()> = Mutex::new(());
        if !self.is_definition() {
            return Err(Error::with_help(
                "an engine's file is only shown",
                "make a definition of it with `fsm convert`",
            ));
        }
        let _turns = (TURN.lock(), files::wait_for_turn(&self.path));
        if bytes == self.bytes { Ok(()) } else { rewrite::write(&self.path, &self.bytes, bytes) }
    }
}
