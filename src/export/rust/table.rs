//! `send` as a lookup, for a machine whose events do nothing but change its state.
//!
//! A `match` on a state and an event compiles to indirect jumps, which a processor predicts badly.
//! Where every arm would do the same but for its target, a table needs none of them.

use super::arms;
use super::code::{Code, width};
use super::condition::Test;
use super::lifecycle;
use super::plan::Plan;
use crate::model::{EventId, Move, StateId, Transition};

/// Every condition is tested on every event, and each doubles the table.
const MOST_CONDITIONS: usize = 3;
const WIDEST_CONDITION: usize = 80;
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

pub struct Table<'m> {
    conditions: Vec<String>,
    rows: Vec<Row<'m>>,
}

struct Row<'m> {
    transition: &'m Transition,
    event: EventId,
    target: StateId,
    /// The bit of its condition, or zero.
    needs: usize,
}

impl<'m> Table<'m> {
    /// None if a `match` would serve better.
    pub fn of(plan: &Plan<'m>) -> Option<Self> {
        let machine = plan.machine;
        let has_actions = machine.states.iter().any(|it| it.enter.len() + it.exit.len() > 0);
        if has_actions || plan.has_data() {
            return None;
        }
        let mut table = Self { conditions: Vec::new(), rows: Vec::new() };
        for transition in &machine.transitions {
            let Some(event) = transition.event else { continue };
            let Move::To(target) = transition.movement else { return None };
            let is_plain = transition.actions.is_empty()
                && transition.guard.triggers.is_empty()
                && transition.plays.is_none();
            let needs = match arms::guard(plan, transition) {
                _ if !is_plain => return None,
                Test::Constant(false) => continue,
                Test::Constant(true) => 0,
                test => table.bit_of(test.flat())?,
            };
            table.rows.push(Row { transition, event, target, needs });
        }
        let cells: usize = table.sizes(plan).iter().product();
        (cells <= MOST_CELLS && ROWS.contains(&table.row_count())).then_some(table)
    }

    fn bit_of(&mut self, condition: String) -> Option<usize> {
        if width(&condition) > WIDEST_CONDITION {
            return None;
        }
        let place = self.conditions.iter().position(|it| *it == condition).unwrap_or_else(|| {
            self.conditions.push(condition);
            self.conditions.len() - 1
        });
        (place < MOST_CONDITIONS).then(|| 1 << place)
    }

    /// The inner two are powers of two, so that an index is made by shifts.
    fn sizes(&self, plan: &Plan) -> [usize; 3] {
        [plan.events.len(), 1 << self.conditions.len(), plan.states.len().next_power_of_two()]
    }

    fn row_count(&self) -> usize {
        self.rows.iter().map(|row| row.transition.sources.len()).sum()
    }

    /// The body of `send`.
    pub fn write(&self, plan: &Plan, code: &mut Code) {
        let bits = |bits: usize| format!("0b{bits:00$b}", self.conditions.len());
        code.line(
            "// Source, event, the bits of `holds` it needs, target. The first that fits wins.",
        );
        code.line(format!("const ROWS: [(State, Event, usize, State); {}] = [", self.row_count()));
        code.indented(|code| {
            for &Row { transition, event, target, needs } in &self.rows {
                if !transition.sources.is_empty() {
                    code.prose("//", transition.doc.as_deref().unwrap_or_default());
                }
                for &source in &transition.sources {
                    let row =
                        [plan.state(source), plan.event(event), bits(needs), plan.state(target)];
                    code.list("(", &row, "),");
                }
            }
        });
        code.line("];");

        let [events, holds, states] = self.sizes(plan);
        let array = |cell| format!("[[[{cell}; {states}]; {holds}]; {events}]");
        code.line("// The same, laid out at compile time so that a lookup takes no search.");
        code.block_with(format!("static TABLE: {} =", array("Option<State>")), ";", |code| {
            code.line(format!("let mut table = {};", array("None")));
            code.lines(FILL);
        });

        code.blank();
        code.line(if self.conditions.is_empty() { "let holds = 0;" } else { "let mut holds = 0;" });
        for (place, condition) in self.conditions.iter().enumerate() {
            let set = format!("holds |= {};", bits(1 << place));
            code.block(format!("if {condition}"), |code| code.line(set));
        }
        code.lines(
            "
            let Some(target) = TABLE[event as usize][holds][self.state as usize] else {
                hooks.dropped(self, event);
                return false;
            };
            self.exit_state(hooks);",
        );
        lifecycle::call_enter_with(plan, "target", None, code);
        code.line("true");
    }
}
