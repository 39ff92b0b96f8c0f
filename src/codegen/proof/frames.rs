//! A second account of `advance`, which drives the engine.
//!
//! Scripts have no word for it, so a tick of one of `lengths` stands for a call.

use std::collections::BTreeSet;

use crate::codegen::Language;
use crate::codegen::printer::grouped;
use crate::model::{Kind, Machine, Nanos, Value, VariableId};
use crate::sim::{Command, Session};

/// On each side of one tick, and of the most that a call runs.
pub fn lengths(machine: &Machine) -> [Nanos; 8] {
    let tick = machine.tick_length();
    [2, tick / 3, tick * 3 / 4, tick - 101, tick - 7, tick * 5 / 2, tick * 17 / 2, tick * 20]
}

/// Makes a call of `advance` of each tick that stands for one.
pub fn with_calls(mut source: String, machine: &Machine, language: Language) -> String {
    let (tick, advance, unit) = match language {
        Language::Rust => (
            "tick(core::time::Duration::from_nanos",
            "advance(core::time::Duration::from_nanos",
            "",
        ),
        Language::CSharp => ("TickNanos", "Advance", " / 1e9"),
        Language::TypeScript => ("tickNanos", "advance", " / 1e9"),
        Language::GdScript => ("tick_nanos", "advance", " / 1e9"),
    };
    let end = if matches!(language, Language::Rust | Language::GdScript) { ')' } else { ',' };
    let machine_is = if language == Language::GdScript { "(machine)" } else { "machine" };
    for length in lengths(machine).map(grouped) {
        let call = format!("{machine_is}.{advance}({length}{unit}{end}");
        source = source.replace(&format!("{machine_is}.{tick}({length}{end}"), &call);
    }
    source
}

#[derive(Default)]
pub struct Frames {
    leftover: Nanos,
    went_down: BTreeSet<VariableId>,
}

impl Frames {
    pub fn run(&mut self, command: &Command, session: &mut Session) {
        let machine = session.runner().machine();
        match command {
            &Command::Tick { dt: Some(dt), .. } => return self.advance(dt, session),
            Command::Tick { .. } => self.went_down.clear(),
            Command::Set(values) => {
                let is_up =
                    |id: VariableId| machine[id].kind == Kind::Button && !is_down(session, id);
                let presses = values.iter().filter(|&&(id, value)| is_up(id) && value.is_true());
                self.went_down.extend(presses.map(|&(id, _)| id));
            }
            _ => {}
        }
        session.run(command, &mut ()).unwrap();
    }

    fn advance(&mut self, dt: Nanos, session: &mut Session) {
        let (time, tick) = (self.leftover + dt, session.runner().machine().tick_length());
        let due = (time + 100) / tick;
        self.leftover = if due > 8 { 0 } else { time.saturating_sub(due * tick) };
        for _ in 0..due.min(8) {
            let mut taps = std::mem::take(&mut self.went_down);
            taps.retain(|&id| !is_down(session, id));
            let taps = Vec::from_iter(taps);
            for command in [Command::Press(taps.clone()), Command::TICK, Command::Release(taps)] {
                session.run(&command, &mut ()).unwrap();
            }
        }
    }
}

fn is_down(session: &Session, button: VariableId) -> bool {
    session.runner().value(button) == Value::Bool(true)
}
