//! One recording, followed as it grows.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::time::{Duration, SystemTime};

use super::stage::Stage;
use super::tape::{Tape, next_line};
use crate::model::name::shown;
use crate::script::RECORDING_HEADING;

/// A game that writes nothing for this long has stopped, or is paused.
const QUIET: Duration = Duration::from_secs(2);
const TAIL_BYTES: u64 = 256;

pub struct Instance {
    /// That in which this run was first seen. It tells a restart.
    pub round: u64,
    /// The machine that its first line names, or else nothing. None until that line is whole.
    pub recorded: Option<String>,
    pub tape: Tape,
    pub is_behind: bool,
    /// The length and the time of the file when it was last read.
    seen: Option<(u64, Option<SystemTime>)>,
    /// The last bytes that were played. If they change, the game has started again.
    tail: Vec<u8>,
}

impl Instance {
    pub fn new(round: u64) -> Self {
        let tape = Tape::of_a_game();
        Self { round, recorded: None, tape, is_behind: false, seen: None, tail: Vec::new() }
    }

    pub fn has_news(&self, metadata: &Metadata) -> bool {
        self.is_behind || self.seen != Some((metadata.len(), metadata.modified().ok()))
    }

    pub fn is_of(&self, stage: &Stage) -> bool {
        self.recorded.as_deref() == Some(shown(&stage.machine().name).trim())
    }

    pub fn is_quiet(&self) -> bool {
        self.seen.and_then(|it| it.1?.elapsed().ok()).is_some_and(|it| it > QUIET)
    }

    /// Plays about `budget` bytes more, and returns how many it did.
    pub fn read(&mut self, file: &File, budget: u64, round: u64, stage: &Stage) -> io::Result<u64> {
        let metadata = file.metadata()?;
        let has_shrunk = self.seen.is_some_and(|(length, _)| metadata.len() < length);
        if has_shrunk || self.tail != tail(file, self.tape.length())? {
            *self = Self::new(round);
        }
        self.seen = Some((metadata.len(), metadata.modified().ok()));
        let before = self.tape.length();
        if before == 0 {
            (self.recorded, self.tape) = (heading(file)?, Tape::of_a_game());
        }
        if self.is_of(stage) {
            self.tape.log.round = round;
            self.tape.read_on(file, budget, stage)?;
            self.tail = tail(file, self.tape.length())?;
        }
        let played = self.tape.length() - before;
        self.is_behind = played >= budget;
        Ok(played)
    }
}

fn tail(mut file: &File, end: u64) -> io::Result<Vec<u8>> {
    let (start, mut bytes) = (end.saturating_sub(TAIL_BYTES), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(end - start).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn heading(mut file: &File) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    file.rewind()?;
    let is_whole = next_line(&mut BufReader::new(file), &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let name = line.trim_start_matches('\u{feff}').strip_prefix(RECORDING_HEADING);
    Ok(is_whole.then(|| name.unwrap_or_default().trim().to_owned()))
}
