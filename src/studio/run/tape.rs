//! An index of a run's text, from which any step is found again. Its size does not grow with the run.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use super::log::{Log, Logger, Past};
use super::stage::{Clock, Stage, in_words, makes_a_step};
use crate::engine::Snapshot;
use crate::model::{Nanos, limits};
use crate::script::RECORDING_HEADING;
use crate::sim::words::leaves;
use crate::sim::{Command, Expectation, Failure, Session};

const MOST_MARKS: usize = 256;
const FIRST_SPACING: u64 = 4096;

pub struct Tape {
    /// Whether a game wrote it, and so said after each transition where it was.
    is_recording: bool,
    /// In order, and about `spacing` bytes apart. The first is before the start.
    marks: Vec<Mark>,
    spacing: u64,
    end: Mark,
    pub log: Log,
    /// The active leaves at `last_step`.
    pub state: String,
    /// Why the rest of the text cannot be played.
    pub trouble: Option<Trouble>,
}

pub struct Trouble {
    pub message: String,
    /// None if not even the start can be trusted.
    last_sound_step: Option<u64>,
}

/// Where a run stands between two lines.
#[derive(Clone, Default)]
struct Mark {
    offset: u64,
    /// None before the start.
    snapshot: Option<Snapshot>,
    past: Past,
    /// The last line of a recording was a tick or an event, and the game has yet to say how that went.
    is_unconfirmed: bool,
}

/// A run after one of its steps, with the inputs for the next.
pub struct Found<'m> {
    pub session: Session<'m>,
    pub clock: Clock,
    /// Of the line of the next step.
    pub offset: u64,
    /// The ticks that this line has made already.
    pub begun: Option<Command>,
    pub next_dt: Option<Nanos>,
}

impl Tape {
    pub fn of_a_game() -> Self {
        Self::new(true, limits::LIVE_LOG)
    }

    pub fn of_a_player() -> Self {
        Self::new(false, limits::PLAY_LOG)
    }

    fn new(is_recording: bool, most_entries: usize) -> Self {
        Self {
            is_recording,
            marks: vec![Mark::default()],
            spacing: FIRST_SPACING,
            end: Mark::default(),
            log: Log::new(most_entries),
            state: String::new(),
            trouble: None,
        }
    }

    /// How many bytes have been played.
    pub fn length(&self) -> u64 {
        self.end.offset
    }

    /// The last that may be shown.
    pub fn last_step(&self) -> Option<u64> {
        match &self.trouble {
            Some(trouble) => trouble.last_sound_step,
            None => Some(self.end.past.clock.step - u64::from(self.end.awaits_a_state())),
        }
    }

    /// Plays about `budget` bytes more of the text. A line with no end is left for later.
    pub fn read_on(
        &mut self,
        mut text: impl Read + Seek,
        budget: u64,
        stage: &Stage,
    ) -> io::Result<()> {
        let (mut reader, mut line) = (reader_at(&mut text, self.end.offset)?, Vec::new());
        let (mut mark, mut session) = (self.end.clone(), stage.session(self.end.snapshot.as_ref()));
        while self.trouble.is_none() && mark.offset - self.end.offset < budget {
            let outcome = match next_line(&mut reader, &mut line)? {
                true => self.play(&line, &mut mark, &mut session, stage),
                false if line.len() < limits::LINE_BYTES => break,
                false => Err(mark.cannot_go_on("a line is longer than 1 MiB")),
            };
            self.trouble = outcome.err();
            mark.offset += line.len() as u64;
            let is_due =
                self.marks.last().is_some_and(|it| mark.offset >= it.offset + self.spacing);
            if is_due && session.has_begun() && self.trouble.is_none() {
                self.keep(mark.of(&session));
            }
        }
        drop(reader);
        if self.trouble.is_some() {
            self.log.keep_to(self.last_step());
        } else if session.has_begun() {
            self.end = mark.of(&session);
            if self.end.awaits_a_state() {
                session = self.find(text, self.end.past.clock.step - 1, stage)?.session;
            }
            self.state = leaves(session.runner());
        }
        Ok(())
    }

    fn play(
        &mut self,
        line: &[u8],
        mark: &mut Mark,
        session: &mut Session,
        stage: &Stage,
    ) -> Result<(), Trouble> {
        if mark.offset > 0 && line.starts_with(RECORDING_HEADING.as_bytes()) {
            return Err(mark.cannot_go_on("a second recording begins, and needs a file of its own"));
        }
        let Some(command) = stage.command(line).map_err(|it| mark.cannot_go_on(&it))? else {
            return Ok(());
        };
        let is_expectation = matches!(command, Command::Expect(_));
        if makes_a_step(&command) && mark.awaits_a_state() {
            let reached = leaves(session.runner());
            let message =
                format!("the game took no transition, and this file takes one to {reached}");
            return Err(mark.disagrees(&message));
        }
        let outcome =
            session.run(&command, &mut Logger { past: &mut mark.past, log: &mut self.log });
        match (outcome, &command) {
            (Err(Failure::Unmet(_)), Command::Expect(Expectation::State(state))) => {
                let (game, file) = (&stage.machine()[*state].name, leaves(session.runner()));
                return Err(
                    mark.disagrees(&format!("the game is in {game}, and this file in {file}"))
                );
            }
            (Err(failure), _) => return Err(mark.disagrees(&in_words(failure))),
            (Ok(()), _) if is_expectation && mark.is_unconfirmed && !mark.awaits_a_state() => {
                return Err(mark.disagrees("the game took a transition, and this file takes none"));
            }
            (Ok(()), _) => {}
        }
        if !command.is_a_setting() {
            mark.is_unconfirmed =
                self.is_recording && matches!(command, Command::Tick { .. } | Command::Send(..));
        }
        Ok(())
    }

    fn keep(&mut self, mark: Mark) {
        if self.marks.len() == MOST_MARKS {
            self.marks = self.marks.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        self.marks.push(mark);
    }

    /// Forgets the text from `offset` on, and some before it that `read_on` will play again.
    pub fn rewind(&mut self, offset: u64) {
        self.marks.retain(|it| it.offset <= offset);
        self.end = self.marks.last().cloned().unwrap_or_default();
        self.log.keep_to(self.end.snapshot.as_ref().map(|_| self.end.past.clock.step));
        self.trouble = None;
    }

    /// `step` is no later than `last_step`.
    pub fn find<'m>(
        &self,
        text: impl Read + Seek,
        step: u64,
        stage: &Stage<'m>,
    ) -> io::Result<Found<'m>> {
        let mut marks =
            self.marks.iter().chain([&self.end]).filter(|it| it.past.clock.step <= step);
        let mark = marks.next_back().unwrap_or(&self.marks[0]);
        let (mut reader, mut line) = (reader_at(text, mark.offset)?, Vec::new());
        let (session, clock) = (stage.session(mark.snapshot.as_ref()), mark.past.clock);
        let mut found = Found { session, clock, offset: mark.offset, begun: None, next_dt: None };
        while next_line(&mut reader, &mut line)? {
            let left = step.saturating_sub(found.clock.step);
            match stage.command(&line) {
                Ok(Some(Command::Tick { count, dt })) if count > left => {
                    found.begun = (left > 0).then_some(Command::Tick { count: left, dt });
                    found.next_dt = dt;
                    break;
                }
                Ok(Some(command)) if left == 0 && makes_a_step(&command) => break,
                // Whatever can fail has been looked at by `read_on`.
                Ok(Some(command)) => _ = found.session.run(&command, &mut found.clock),
                Ok(None) => {}
                Err(_) => break,
            }
            found.offset += line.len() as u64;
        }
        found.session.begin(&mut ());
        if let Some(ticks) = &found.begun {
            _ = found.session.run(ticks, &mut found.clock);
        }
        Ok(found)
    }
}

impl Mark {
    fn of(&self, session: &Session) -> Self {
        Self { snapshot: Some(session.runner().snapshot().clone()), ..self.clone() }
    }

    fn awaits_a_state(&self) -> bool {
        self.is_unconfirmed && self.past.took_a_transition()
    }

    fn disagrees(&self, how: &str) -> Trouble {
        let Clock { step, tick, .. } = self.past.clock;
        let when = if step == 0 { "At the start".to_owned() } else { format!("At tick {tick}") };
        Trouble { message: format!("{when} {how}."), last_sound_step: step.checked_sub(1) }
    }

    fn cannot_go_on(&self, why: &str) -> Trouble {
        let Clock { step, tick, .. } = self.past.clock;
        Trouble {
            message: format!("After tick {tick} the input does not fit this file: {why}."),
            last_sound_step: Some(step - u64::from(self.awaits_a_state())),
        }
    }
}

fn reader_at(mut text: impl Read + Seek, offset: u64) -> io::Result<impl BufRead> {
    text.seek(SeekFrom::Start(offset))?;
    Ok(BufReader::new(text))
}

/// Whether `line` is a whole one.
pub fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    reader.take(limits::LINE_BYTES as u64).read_until(b'\n', line)?;
    Ok(line.ends_with(b"\n"))
}
