//! Where games write their recordings: the files of `--live`, and the feed.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::model::limits;
use crate::script::RECORDING_HEADING;

pub struct Sources {
    /// A recording, or a folder of them. It need not exist yet.
    pub path: Option<PathBuf>,
    /// Files with no name, so memory is bounded and nothing is left behind.
    fed: BTreeMap<String, File>,
}

/// Why a post was not taken, with the status that says so.
pub struct Refusal(pub u16, pub String);

const UNKNOWN_RUN: u16 = 409;
const NO_ROOM: u16 = 507;
const FED: &str = "feed/";

impl Sources {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, fed: BTreeMap::new() }
    }

    /// By name.
    pub fn list(&self) -> BTreeMap<String, Metadata> {
        let fed =
            self.fed.iter().filter_map(|(name, it)| Some((name.clone(), it.metadata().ok()?)));
        let mut found: BTreeMap<_, _> = fed.collect();
        let Some(path) = &self.path else { return found };
        match fs::read_dir(path) {
            // A link in the folder is not followed.
            Ok(entries) => found.extend(entries.flatten().filter_map(|it| {
                let name = it.file_name().into_string().ok().filter(|it| is_script(it.as_ref()))?;
                Some((name, fs::symlink_metadata(it.path()).ok()?))
            })),
            Err(_) => found.extend(name_of(path).zip(path.metadata().ok())),
        }
        found.retain(|_, it| it.is_file());
        found
    }

    /// `name` is one that is listed.
    pub fn open(&self, name: &str) -> io::Result<File> {
        match (self.fed.get(name), &self.path) {
            (Some(file), _) => file.try_clone(),
            (None, Some(folder)) if folder.is_dir() => File::open(folder.join(name)),
            (None, Some(file)) => File::open(file),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// Adds to a run. Returns the name of one that this starts anew.
    pub fn feed(&mut self, name: &str, lines: &[u8]) -> Result<Option<String>, Refusal> {
        let (name, starts) =
            (format!("{FED}{name}"), lines.starts_with(RECORDING_HEADING.as_bytes()));
        let failed = |error: io::Error| Refusal(NO_ROOM, format!("cannot keep the run: {error}"));
        if starts {
            self.fed.remove(&name);
        }
        if self.fed.len() == limits::FED_RUNS && starts {
            let message = format!("the feed takes {} runs: use a name again", limits::FED_RUNS);
            return Err(Refusal(NO_ROOM, message));
        }
        let kept = self.fed.values().filter_map(|it| it.metadata().ok()).map(|it| it.len());
        if kept.sum::<u64>() + lines.len() as u64 > limits::FED_BYTES {
            let message =
                format!("the feed keeps {} GiB: start the runs anew", limits::FED_BYTES >> 30);
            return Err(Refusal(NO_ROOM, message));
        }
        if starts {
            self.fed.insert(name.clone(), tempfile::tempfile().map_err(failed)?);
        }
        let Some(mut file) = self.fed.get(&name) else {
            return Err(Refusal(UNKNOWN_RUN, "post this run from its first line".to_owned()));
        };
        file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(lines)).map_err(failed)?;
        Ok(starts.then_some(name))
    }
}

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}

fn name_of(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into_owned())
}
