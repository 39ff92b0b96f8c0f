//! The trace for people.

use std::io::{self, Write};

use super::{Entry, Format, action_words, move_name, refusal_title};
use crate::engine::{Effect, Phase};
use crate::model::name::{as_label, counted, listed, shown};
use crate::model::odds::as_fraction;
use crate::model::time::{MILLISECOND, SECOND};
use crate::model::value::parse_number;
use crate::model::{Machine, Move, StateId};
use crate::sim::choices::Taken;
use crate::sim::words::state_list;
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

    /// The line for a step as a whole, unless its first transition says it all.
    fn headline(&self, entry: &Entry, first: &[Effect], machine: &Machine) -> Option<String> {
        let Self { strong, faint } = self;
        let leaves = || state_list(machine, entry.leaves.iter().copied());
        let arrivals = || state_list(machine, first.iter().filter_map(|it| it.arrival(machine)));
        let rolls = listed(entry.rolls.iter().map(|&it| as_fraction(it)), "and");
        let misses = if rolls.is_empty() { rolls } else { format!(" (rolled {rolls})") };
        Some(match entry.cause {
            Cause::Start => format!("start in {strong}{}{strong:#}", arrivals()),
            Cause::Travel => {
                let from = shown(&machine[entry.from].name);
                format!("{strong}{from} → {}{strong:#}  by travel", arrivals())
            }
            _ if !entry.taken.is_empty() => return None,
            Cause::Event(event) => {
                let (event, fields) = (shown(&machine[event].name), entry.field_words(machine));
                format!("event {event}{} dropped in {}{misses}", in_brackets(&fields), leaves())
            }
            Cause::Tick { .. } => {
                format!("{faint}{} in {}{misses}{faint:#}", counted(entry.count, "tick"), leaves())
            }
        })
    }

    /// The line for a transition, which had these `effects` on each of `ticks`.
    fn move_line(
        &self,
        taken: &Taken,
        effects: &[Effect],
        ticks: u64,
        machine: &Machine,
    ) -> String {
        let (id, from) = (taken.transition, shown(&machine[taken.from].name));
        let mut to = state_list(machine, effects.iter().filter_map(|it| it.arrival(machine)));
        if let Some(target) = machine[id].movement.target()
            && !machine[target].is_leaf()
        {
            to = format!("{}: {to}", shown(&machine[target].name));
        }
        let movement = match machine[id].movement {
            Move::To(_) => format!("{from} → {to}"),
            Move::Internal if ticks > 1 => {
                format!("stays in {from} for {}", counted(ticks, "tick"))
            }
            Move::Internal => format!("stays in {from}"),
            _ => format!("{from} → {to} ({})", move_name(id, machine)),
        };
        let (strong, requirements) = (self.strong, why::requirements(machine, id));
        format!(
            "{strong}{movement}{strong:#}  {requirements}{}",
            in_brackets(&taken.values(machine))
        )
    }

    /// The tick and the time, with the first words of an entry.
    fn write_first_line(&self, entry: &Entry, words: &str, out: &mut dyn Write) -> io::Result<()> {
        let faint = self.faint;
        let time = entry.time.saturating_add(MILLISECOND / 2);
        let (seconds, thousandths) = (time / SECOND, time % SECOND / MILLISECOND);
        write!(out, "{faint}{:>6} {seconds:>4}.{thousandths:03}s{faint:#}  {words}", entry.tick)?;
        let (kind, text) = &entry.label;
        if !text.is_empty() && parse_number(text) != Some(entry.tick as f64) {
            write!(out, "  {faint}[{kind} {}]{faint:#}", shown(text))?;
        }
        writeln!(out)
    }

    fn write_actions(
        &self,
        effects: &[Effect],
        machine: &Machine,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let faint = self.faint;
        let actions: Vec<_> = effects.iter().filter_map(|&it| action_words(it, machine)).collect();
        for group in actions.chunk_by(|a, b| a.0 == b.0) {
            let words: Vec<&str> = group.iter().map(|(_, words)| words.as_str()).collect();
            let title = phase_title(group[0].0, machine);
            writeln!(out, "{INDENT}{faint}{title}:{faint:#} {}", words.join(", "))?;
        }
        for effect in effects {
            if let Effect::Lapsed(trigger) = *effect {
                writeln!(out, "{INDENT}{faint}lapsed:{faint:#} {}", shown(&machine[trigger].name))?;
            }
        }
        Ok(())
    }
}

impl Format for Text {
    fn begin(&self, out: &mut dyn Write) -> io::Result<()> {
        let faint = self.faint;
        writeln!(out, "{faint}{:>6} {:>9}{faint:#}", "tick", "time")
    }

    fn entry(&self, entry: &Entry, machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
        let faint = self.faint;
        let mut is_first_line = true;
        let mut write_line =
            |words: &str, out: &mut dyn Write| match std::mem::take(&mut is_first_line) {
                true => self.write_first_line(entry, words, out),
                false => writeln!(out, "{}{words}", &INDENT[2..]),
            };
        // What came before the first transition, and then what each of them did.
        let mut parts = entry.effects.split(|effect| matches!(effect, Effect::Took { .. }));
        let first = parts.next().unwrap_or_default();
        for effect in first {
            if let Effect::Expired(timer) = *effect {
                write_line(&format!("{} expires", shown(&machine[timer].name)), out)?;
            }
        }
        // An expiry tells enough of a tick that takes nothing.
        let has_expiry = matches!(first, [Effect::Expired(_), ..]);
        if !has_expiry && let Some(headline) = self.headline(entry, first, machine) {
            write_line(&headline, out)?;
        }
        self.write_actions(first, machine, out)?;
        for (taken, effects) in entry.taken.iter().zip(parts) {
            write_line(&self.move_line(taken, effects, entry.count, machine), out)?;
            self.write_actions(effects, machine, out)?;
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
        stops.extend(path.last.map(name));
    }
    format!("path: {}", stops.join(" -> "))
}

/// Nothing for no words.
fn in_brackets(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!(" ({words})") }
}

fn phase_title(phase: Phase, machine: &Machine) -> String {
    match phase {
        Phase::Exit(state) | Phase::Enter(state) => {
            format!("{} {}", phase.key(), shown(&machine[state].name))
        }
        Phase::Update(state) if machine[state].parent.is_some() || !machine[state].is_leaf() => {
            format!("update {}", shown(&machine[state].name))
        }
        Phase::Do | Phase::Update(_) => phase.key().to_owned(),
    }
}
