//! `send` as a lookup, for a flat machine whose events do little but change its state.
//!
//! A `match` on an event and a state compiles to indirect jumps, which a processor predicts badly.
//! Where every arm would do the same but for its target, a table needs none of them.

use crate::codegen::code::Code;
use crate::codegen::plan::statement::{Arm, Expr, Literal, Statement, TRUE};
use crate::codegen::printer::Printer;
use crate::model::{EventId, StateId};

/// Every condition is tested on every event, and each doubles the table.
const MOST_CONDITIONS: usize = 3;
/// Actions are found by comparisons after the lookup. More kinds would bring the jumps back.
const MOST_ACTION_LISTS: usize = 3;
const MOST_CELLS: usize = 4096;
/// With fewer, a `match` is a few comparisons. With more, it is the shorter to read.
const ROWS: std::ops::RangeInclusive<usize> = 6..=200;

/// Later rows are filled in first, so that earlier ones win.
const FILL: &str = "
    let mut step = ROWS.len() * table[0].len();
    while step > 0 {
        step -= 1;
        let (source, event, needs, outcome) = ROWS[step / table[0].len()];
        let holds = step % table[0].len();
        if holds & needs == needs {
            table[event as usize][holds][source as usize] = Some(outcome);
        }
    }
    table";

pub struct Table<'a, P> {
    rust: &'a P,
    conditions: Vec<Expr>,
    /// The distinct `do` lists, numbered from 1.
    actions: Vec<Vec<Statement>>,
    rows: Vec<Row>,
}

struct Row {
    doc: String,
    sources: Vec<StateId>,
    event: EventId,
    target: StateId,
    /// The bit of its condition, or zero.
    needs: usize,
    /// The number of its `do` list, or zero.
    actions: usize,
}

impl<'a, P: Printer> Table<'a, P> {
    /// None if a `match` would serve better.
    pub fn of(rust: &'a P, arms: &[(EventId, Arm)]) -> Option<Self> {
        let machine = rust.plan().machine;
        let entered = machine.states.iter().filter(|it| !it.enter.is_empty()).count();
        let exited = machine.states.iter().filter(|it| !it.exit.is_empty()).count();
        if entered.max(exited) > MOST_ACTION_LISTS || rust.plan().is_nested() {
            return None;
        }
        let mut table =
            Self { rust, conditions: Vec::new(), actions: Vec::new(), rows: Vec::new() };
        arms.iter().try_for_each(|(event, arm)| table.add(*event, arm))?;
        let cells: usize = table.sizes().iter().product();
        (cells <= MOST_CELLS && ROWS.contains(&table.row_count())).then_some(table)
    }

    /// None unless the arm exits, acts, enters a state with no data or animation, and returns.
    fn add(&mut self, event: EventId, arm: &Arm) -> Option<()> {
        let (doc, body) = match &arm.body[..] {
            [Statement::Comment(doc), body @ ..] => (doc.clone(), body),
            body => (String::new(), body),
        };
        let [
            Statement::Call(exit, _),
            actions @ ..,
            Statement::Call(_, entry),
            Statement::Return(_),
        ] = body
        else {
            return None;
        };
        let [Expr::Literal(Literal::State(target)), Expr::Hooks] = entry[..] else { return None };
        if exit != "exit_state" {
            return None;
        }
        let needs = match &arm.guard {
            guard if *guard == TRUE => 0,
            guard => 1 << place_in(&mut self.conditions, guard.clone(), MOST_CONDITIONS)?,
        };
        let actions = match actions {
            [] => 0,
            _ => 1 + place_in(&mut self.actions, actions.to_vec(), MOST_ACTION_LISTS)?,
        };
        let all = || self.rust.plan().machine.state_ids().collect();
        let sources = if arm.states.is_empty() { all() } else { arm.states.clone() };
        self.rows.push(Row { doc, sources, event, target, needs, actions });
        Some(())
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
        let (outcome, pattern) = match self.actions.is_empty() {
            true => ("State", "target"),
            false => ("(State, u8)", "(target, actions)"),
        };
        self.write_rows(outcome, code);
        let [events, holds, states] = self.sizes();
        let array = |cell: &str| format!("[[[{cell}; {states}]; {holds}]; {events}]");
        code.line("// The same, laid out at compile time so that a lookup takes no search.");
        code.line(format!("type TableCell = Option<{outcome}>;"));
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
        code.block(format!("if let Some({pattern}) = {lookup}"), |code| {
            code.line("self.exit_state(hooks);");
            for (number, actions) in (1..).zip(&self.actions) {
                code.block(format!("if actions == {number}"), |it| {
                    self.rust.write_body(actions, it)
                });
            }
            code.line("self.enter_state(target, hooks);");
            code.line("return true;");
        });
    }

    fn write_rows(&self, outcome: &str, code: &mut Code) {
        let (rust, count) = (self.rust, self.row_count());
        let actions = if self.actions.is_empty() { "" } else { " and actions" };
        code.line(format!(
            "// Source, event, bits needed in `holds`, target{actions}. The first to fit wins."
        ));
        code.line(format!("const ROWS: [(State, Event, usize, {outcome}); {count}] = ["));
        code.indented(|code| {
            for row in &self.rows {
                rust.write_comment(&row.doc, code);
                let mut outcome = rust.state(row.target);
                if !self.actions.is_empty() {
                    outcome = format!("({outcome}, {})", row.actions);
                }
                let event = rust.literal(&Literal::Event(row.event, Vec::new()));
                let needs = self.bits(row.needs);
                for &source in &row.sources {
                    code.line(format!("({}, {event}, {needs}, {outcome}),", rust.state(source)));
                }
            }
        });
        code.line("];");
    }

    fn bits(&self, bits: usize) -> String {
        format!("0b{bits:00$b}", self.conditions.len())
    }
}

/// The place of `item`, which is added if it is new. None if that makes more than `most`.
fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T, most: usize) -> Option<usize> {
    let place = items.iter().position(|it| *it == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    });
    (place < most).then_some(place)
}
