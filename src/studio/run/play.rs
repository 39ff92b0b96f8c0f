//! A run that is made by hand.

use std::io::Cursor;
use std::sync::Arc;

use serde_json::{Value, json};

use super::difference::{self, Difference};
use super::inputs::{self, Flat, too_long};
use super::moment;
use super::stage::Stage;
use super::tape::{Found, Tape};
use crate::model::limits;
use crate::script::Script;
use crate::sim::Command;
use crate::studio::folder::Opened;
use crate::tasks::Error;

pub struct Play {
    /// Its input, as plain lines of a script.
    text: String,
    tape: Tape,
    /// The step that is shown.
    step: u64,
    /// The file that the tape was read with, and that of the last input.
    read_with: Arc<Opened>,
    made_with: Arc<Opened>,
    difference: Option<Difference>,
    /// The first expectation of the script that it came from, to fail.
    unmet: Option<String>,
}

impl Play {
    pub fn new(opened: &Arc<Opened>) -> Self {
        Self {
            text: String::new(),
            tape: Tape::of_a_player(),
            step: 0,
            read_with: opened.clone(),
            made_with: opened.clone(),
            difference: None,
            unmet: None,
        }
    }

    /// It is shown at its end.
    pub fn of(script: &Script, opened: &Arc<Opened>, stage: &Stage) -> Result<Self, Error> {
        let Flat { text, unmet, .. } = Flat::of(&script.lines, stage.session(None))?;
        let unmet = unmet.map(|(tick, how)| format!("At tick {tick} the script {how}."));
        let mut play = Self { unmet, ..Self::new(opened) };
        play.append(&text, stage)?;
        play.step = play.last_step();
        Ok(play)
    }

    /// Plays the same input again, if the machine has been edited.
    pub fn keep_up_with(&mut self, opened: &Arc<Opened>, stage: &Stage) -> Result<(), Error> {
        let last = std::mem::replace(&mut self.read_with, opened.clone());
        if !last.has_machine_of(opened) {
            let last = Stage::new(&last.definition()?.machine);
            let renamed = inputs::renamed(&self.text, &last, stage.machine());
            if let Some(text) = renamed.filter(|it| *it != self.text) {
                (self.text, self.made_with) = (text, opened.clone());
            }
            let old = Stage::new(&self.made_with.definition()?.machine);
            self.difference = difference::first(&self.text, &old, stage);
            (self.tape, self.unmet) = (Tape::of_a_player(), None);
            self.tape.read_on(Cursor::new(&self.text), u64::MAX, stage)?;
            self.go_to(self.step);
        }
        Ok(())
    }

    pub fn go_to(&mut self, step: u64) {
        self.step = step.min(self.last_step());
    }

    pub fn go_back(&mut self) {
        self.go_to(self.step.saturating_sub(1));
    }

    /// Along the run, and past its end by ticks.
    pub fn advance(&mut self, steps: u64, stage: &Stage) -> Result<(), Error> {
        let wanted = self.step.saturating_add(steps);
        if wanted > self.last_step() {
            self.tick_on(wanted - self.last_step(), stage)?;
        }
        self.go_to(wanted);
        Ok(())
    }

    pub fn go_to_next_move(&mut self, stage: &Stage) -> Result<(), Error> {
        /// In stretches, so that a move that comes soon costs little.
        const SECONDS: [u64; 3] = [1, 59, 540];
        let end = self.last_step();
        for seconds in SECONDS {
            if self.moves().all(|it| it <= self.step) {
                self.tick_on(seconds * u64::from(stage.machine().tick_rate), stage)?;
            }
        }
        let next = self.moves().find(|&it| it > self.step);
        if self.last_step() > end {
            self.cut_at(next.unwrap_or(end), stage)?;
        }
        self.step =
            next.ok_or(Error::new("with these inputs, no transition comes in ten minutes"))?;
        Ok(())
    }

    /// What the run did after the step that is shown is dropped.
    pub fn give(&mut self, script: &Script, stage: &Stage) -> Result<(), Error> {
        let Flat { text, unmet, .. } =
            Flat::of(&script.lines, self.find(self.step, stage)?.session)?;
        if let Some((_, how)) = unmet {
            return Err(Error::new(format!("The line {how}.")));
        }
        self.cut_at(self.step, stage)?;
        self.append(&text, stage)?;
        self.step = self.last_step();
        Ok(())
    }

    /// The whole run, as a script that lacks only its `machine` line.
    pub fn as_test(&self, stage: &Stage) -> Result<String, Error> {
        if let Some(trouble) = &self.tape.trouble {
            return Err(Error::new(&trouble.message));
        }
        inputs::as_test(&self.text, &self.moves().collect::<Vec<_>>(), stage)
    }

    pub fn show(&self, stage: &Stage) -> Result<Value, Error> {
        Ok(json!({
            "version": self.read_with.version(),
            "moment": moment::of(&self.find(self.step, stage)?, &self.tape),
            "trouble": self.tape.trouble.as_ref().map(|it| &it.message).or(self.unmet.as_ref()),
            "difference": self.difference.as_ref().map(|it| json!({"step": it.step, "message": it.message})),
        }))
    }

    fn last_step(&self) -> u64 {
        self.tape.last_step().unwrap_or(0)
    }

    fn moves(&self) -> impl Iterator<Item = u64> {
        self.tape.log.entries.iter().filter(|it| it.moving().is_some()).map(|it| it.clock.step)
    }

    fn find<'m>(&self, step: u64, stage: &Stage<'m>) -> Result<Found<'m>, Error> {
        Ok(self.tape.find(Cursor::new(&self.text), step, stage)?)
    }

    fn tick_on(&mut self, count: u64, stage: &Stage) -> Result<(), Error> {
        self.cut_at(self.last_step(), stage)?;
        let ticks = Command::Tick { count: count.min(limits::BUSY_TICKS), dt: None };
        self.append(&(ticks.spell(stage.machine()) + "\n"), stage)
    }

    fn cut_at(&mut self, step: u64, stage: &Stage) -> Result<(), Error> {
        let Found { offset, begun, .. } = self.find(step, stage)?;
        if offset == self.text.len() as u64 {
            return Ok(());
        }
        self.text.truncate(offset as usize);
        self.tape.rewind(offset);
        self.unmet = None;
        self.append(&begun.map(|it| it.spell(stage.machine()) + "\n").unwrap_or_default(), stage)
    }

    fn append(&mut self, lines: &str, stage: &Stage) -> Result<(), Error> {
        if self.text.len() + lines.len() > limits::FILE_BYTES {
            return Err(too_long());
        }
        self.text += lines;
        (self.made_with, self.difference) = (self.read_with.clone(), None);
        Ok(self.tape.read_on(Cursor::new(&self.text), u64::MAX, stage)?)
    }
}
