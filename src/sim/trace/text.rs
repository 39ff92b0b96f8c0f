//! The trace for people.

use std::io::{self, Write};

use super::{Entry, Format, action_words, refusal_title};
use crate::engine::Phase;
use crate::model::name::{as_label, counted, listed, shown};
use crate::model::time::{MILLISECOND, SECOND};
use crate::model::value::parse_number;
use crate::model::{Machine, Move, StateId, TransitionId};
use crate::sim::{Cause, Session, why};

/// Stops of a path that are spelled out.
const SHOWN_STOPS: usize = 200;
/// Under the start of an entry's words, and a little further.
const INDENT: &str = "                    ";

/// The escape sequences around a kind of text. Both are empty without colour.
type Paint = clap::builder::styling::Style;

pub struct Text {
    strong: Paint,
    faint: Paint,
}

impl Text {
    pub fn new(has_color: bool) -> Self {
        let plain = Paint::new();
        if has_color {
            Self { strong: plain.bold(), faint: plain.dimmed() }
        } else {
            Self { strong: plain, faint: plain }
        }
    }

    fn headline(&self, entry: &Entry, machine: &Machine) -> String {
        let Self { strong, faint } = self;
        let (from, state) = (shown(&machine[entry.from].name), shown(&machine[entry.state].name));
        let ticks = counted(entry.count, "tick");
        let Some(id) = entry.transition else {
            return match entry.cause {
                Cause::Start => format!("start in {strong}{state}{strong:#}"),
                Cause::Travel => format!("{strong}{from} → {state}{strong:#}  by travel"),
                Cause::Event(event) => {
                    format!("event {} dropped in {state}", shown(&machine[event].name))
                }
                Cause::Tick { .. } => format!("{faint}{ticks} in {state}{faint:#}"),
            };
        };
        let movement = match machine[id].movement {
            Move::To(_) => format!("{from} → {state}"),
            Move::Push(_) => format!("{from} → {state} (push)"),
            Move::Pop => format!("{from} → {state} (pop)"),
            Move::Reset(_) => format!("{from} → {state} (reset)"),
            Move::Internal if entry.count > 1 => format!("stays in {state} for {ticks}"),
            Move::Internal => format!("stays in {state}"),
        };
        format!("{strong}{movement}{strong:#}  {}", reason(id, entry, machine))
    }
}

impl Format for Text {
    fn begin(&self, out: &mut dyn Write) -> io::Result<()> {
        let faint = self.faint;
        writeln!(out, "{faint}{:>6} {:>9}{faint:#}", "tick", "time")
    }

    fn entry(&self, entry: &Entry, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
        let faint = self.faint;
        let time = entry.time.saturating_add(MILLISECOND / 2);
        let (seconds, thousandths) = (time / SECOND, time % SECOND / MILLISECOND);
        write!(out, "{faint}{:>6} {seconds:>4}.{thousandths:03}s{faint:#}  ", entry.tick)?;
        write!(out, "{}", self.headline(entry, machine))?;
        match &entry.label {
            Some((kind, text)) if parse_number(text) != Some(entry.tick as f64) => {
                writeln!(out, "  {faint}[{kind} {}]{faint:#}", shown(text))?;
            }
            _ => writeln!(out)?,
        }
        let actions: Vec<_> =
            entry.effects.iter().filter_map(|&it| action_words(it, machine)).collect();
        for group in actions.chunk_by(|a, b| a.0 == b.0) {
            let words: Vec<&str> = group.iter().map(|(_, words)| words.as_str()).collect();
            let title = phase_title(group[0].0, machine);
            writeln!(out, "{INDENT}{faint}{title}:{faint:#} {}", words.join(", "))?;
        }
        for refusal in &entry.refusals {
            let (title, reason) = (refusal_title(refusal, machine), &refusal.reason);
            writeln!(out, "{INDENT}{faint}not {title}:{faint:#} {reason}")?;
        }
        Ok(())
    }

    fn end(&self, session: &Session, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n{}", path_line(session))
    }
}

/// The path as `expect path` spells it. Only the ends of a long one are shown.
pub fn path_line(session: &Session) -> String {
    let (path, machine) = (session.path(), session.runner().machine());
    let name = |id: StateId| shown(&as_label(&machine[id].name));
    let mut stops: Vec<String> = path.states.iter().take(SHOWN_STOPS).map(|&id| name(id)).collect();
    if path.length > SHOWN_STOPS as u64 {
        stops.truncate(SHOWN_STOPS / 10);
        stops.push(format!("… {} more …", path.length - stops.len() as u64 - 1));
        stops.push(name(session.runner().state()));
    }
    format!("path: {}", stops.join(" -> "))
}

/// What the transition asked for, and the values that its words leave open.
fn reason(id: TransitionId, entry: &Entry, machine: &Machine) -> String {
    let requirements = why::requirements(machine, id);
    let telling = entry.read.iter().filter(|(id, _)| !machine[*id].kind.is_flag());
    let values = telling.map(|&(id, value)| {
        format!("{} is {}", shown(&machine[id].name), shown(&machine[id].plain(value)))
    });
    match listed(values, "and") {
        values if values.is_empty() => requirements,
        values => format!("{requirements} ({values})"),
    }
}

fn phase_title(phase: Phase, machine: &Machine) -> String {
    match phase {
        Phase::Exit(state) | Phase::Enter(state) => {
            format!("{} {}", phase.key(), shown(&machine[state].name))
        }
        Phase::Do | Phase::Update(_) => phase.key().to_owned(),
    }
}
