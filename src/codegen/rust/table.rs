//! `send` as a lookup, for a flat machine whose events do nothing but change its state.
//!
//! A `match` on an event and a state compiles to indirect jumps, which a processor predicts badly.
//! Where the arms differ only in their targets, a table needs none of them.

use crate::codegen::code::Code;
use crate::codegen::plan::shared_move::{note_of_move, noted_target};
use crate::codegen::plan::statement::{Arm, Expr, Literal, Statement, TRUE, local};
use crate::codegen::printer::Printer;
use crate::model::{EventId, StateId};

/// Every condition is tested on every event, and each doubles the table.
const MOST_CONDITIONS: usize = 3;
const MOST_CELLS: usize = 4096;
/// With fewer, a `match` is a few comparisons. With more, it is the shorter to read.
const ROWS: std::ops::RangeInclusive<usize> = 6..=200;

/// Later rows are filled in first, so that earlier ones win.
const FILL: &str = "
    let mut step = ROWS.len() * table[0].len();
    while step > 0 {
        step -= 1;
        let (source, event, needs, target) = ROWS[step / table[0].len()];
        let holds = step % table[0].len();
        if holds & needs == needs {
            table[event as usize][holds][source as usize] = Some(target);
        }
    }
    table";

pub struct Table<'a, P> {
    rust: &'a P,
    conditions: Vec<Expr>,
    rows: Vec<Row>,
}

struct Row {
    doc: String,
    sources: Vec<StateId>,
    event: EventId,
    target: StateId,
    /// The bit of its condition, or zero.
    needs: usize,
}

impl<'a, P: Printer> Table<'a, P> {
    /// None if a `match` would serve better.
    pub fn of(rust: &'a P, arms: &[(EventId, Arm)]) -> Option<Self> {
        let mut table = Self { rust, conditions: Vec::new(), rows: Vec::new() };
        arms.iter().try_for_each(|(event, arm)| table.add(*event, arm))?;
        let cells: usize = table.sizes().iter().product();
        (cells <= MOST_CELLS && ROWS.contains(&table.row_count())).then_some(table)
    }

    /// None unless the arm only moves to a state.
    fn add(&mut self, event: EventId, arm: &Arm) -> Option<()> {
        (!arm.guard.may_roll()).then_some(())?;
        let (doc, body) = match &arm.body[..] {
            [Statement::Comment(doc), body @ ..] => (doc.clone(), body),
            body => (String::new(), body),
        };
        let target = noted_target(body)?;
        let needs = match &arm.guard {
            guard if *guard == TRUE => 0,
            guard => 1 << self.place_of(guard)?,
        };
        let all = || self.rust.plan().machine.state_ids().collect();
        let sources = if arm.states.is_empty() { all() } else { arm.states.clone() };
        self.rows.push(Row { doc, sources, event, target, needs });
        Some(())
    }

    /// It is added if it is new. None if that makes too many.
    fn place_of(&mut self, condition: &Expr) -> Option<usize> {
        if !self.conditions.contains(condition) {
            self.conditions.push(condition.clone());
        }
        self.conditions.iter().take(MOST_CONDITIONS).position(|it| it == condition)
    }

    /// The inner two are powers of two, so that an index is made by shifts.
    fn sizes(&self) -> [usize; 3] {
        let machine = self.rust.plan().machine;
        [machine.events.len(), 1 << self.conditions.len(), machine.states.len().next_power_of_two()]
    }

    fn row_count(&self) -> usize {
        self.rows.iter().map(|row| row.sources.len()).sum()
    }

    pub fn write(&self, code: &mut Code) {
        self.write_rows(code);
        let [events, holds, states] = self.sizes();
        let array = |cell: &str| format!("[[[{cell}; {states}]; {holds}]; {events}]");
        code.line("// The same, laid out at compile time so that a lookup takes no search.");
        code.line("type TableCell = Option<State>;");
        code.block_with(format!("static TABLE: {} =", array("TableCell")), ";", |code| {
            code.line(format!("let mut table = {};", array("None")));
            code.lines(FILL);
        });

        code.items("let mut holds = 0;");
        for (place, condition) in self.conditions.iter().enumerate() {
            let set = format!("holds |= {};", self.bits(1 << place));
            code.block(format!("if {}", self.rust.expr(condition)), |code| code.line(set));
        }
        let lookup = "TABLE[event as usize][holds][self.state as usize]";
        code.block(format!("if let Some(target) = {lookup}"), |code| {
            self.rust.write_body(&note_of_move(local("target")), code);
        });
    }

    fn write_rows(&self, code: &mut Code) {
        let (rust, count) = (self.rust, self.row_count());
        code.line("// Source, event, bits needed in `holds`, and target. The first to fit wins.");
        code.line(format!("const ROWS: [(State, Event, usize, State); {count}] = ["));
        code.indented(|code| {
            for row in &self.rows {
                rust.write_comment(&row.doc, code);
                let target = rust.state(row.target);
                let event = rust.literal(&Literal::Event(row.event, Vec::new()));
                let needs = self.bits(row.needs);
                for &source in &row.sources {
                    code.line(format!("({}, {event}, {needs}, {target}),", rust.state(source)));
                }
            }
        });
        code.line("];");
    }

    fn bits(&self, bits: usize) -> String {
        format!("0b{bits:00$b}", self.conditions.len())
    }
}
