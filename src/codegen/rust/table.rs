//! `send` as a lookup, for a machine whose events do little but change its state.
//!
//! A `match` on a state and an event compiles to indirect jumps, which a processor predicts badly.
//! Where every arm would do the same but for its target, a table needs none of them.

use super::code::{Code, width};
use super::condition::Test;
use super::plan::Plan;
use super::{arms, lifecycle};
use crate::model::{Action, EventId, Move, StateId, Transition};

/// Every condition is tested on every event, and each doubles the table.
const MOST_CONDITIONS: usize = 3;
/// Actions are found by comparisons after the lookup. More kinds would bring the jumps back.
const MOST_ACTION_LISTS: usize = 3;
const WIDEST_CONDITION: usize = 80;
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

pub struct Table<'m> {
    conditions: Vec<String>,
    /// The distinct `do` lists, numbered from 1.
    actions: Vec<&'m [Action]>,
    rows: Vec<Row<'m>>,
}

struct Row<'m> {
    transition: &'m Transition,
    event: EventId,
    target: StateId,
    /// The bit of its condition, or zero.
    needs: usize,
    /// The number of its `do` list, or zero.
    actions: usize,
}

impl<'m> Table<'m> {
    /// None if a `match` would serve better.
    pub fn of(plan: &Plan<'m>) -> Option<Self> {
        let machine = plan.machine;
        let entered = machine.states.iter().filter(|it| !it.enter.is_empty()).count();
        let exited = machine.states.iter().filter(|it| !it.exit.is_empty()).count();
        if entered.max(exited) > MOST_ACTION_LISTS || plan.has_data() {
            return None;
        }
        let mut table = Self { conditions: Vec::new(), actions: Vec::new(), rows: Vec::new() };
        for transition in &machine.transitions {
            let Some(event) = transition.event else { continue };
            let Move::To(target) = transition.movement else { return None };
            let is_plain = transition.guard.triggers.is_empty() && transition.plays.is_none();
            let needs = match arms::guard(plan, transition) {
                _ if !is_plain => return None,
                _ if transition.sources.is_empty() => continue,
                Test::Constant(false) => continue,
                Test::Constant(true) => 0,
                test if width(&test.flat()) > WIDEST_CONDITION => return None,
                test => 1 << place_in(&mut table.conditions, test.flat(), MOST_CONDITIONS)?,
            };
            let actions = match transition.actions.as_slice() {
                [] => 0,
                actions => 1 + place_in(&mut table.actions, actions, MOST_ACTION_LISTS)?,
            };
            table.rows.push(Row { transition, event, target, needs, actions });
        }
        let cells: usize = table.sizes(plan).iter().product();
        (cells <= MOST_CELLS && ROWS.contains(&table.row_count())).then_some(table)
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
        let (outcome, pattern) = if self.actions.is_empty() {
            ("State", "target")
        } else {
            ("(State, u8)", "(target, actions)")
        };
        self.write_rows(plan, outcome, code);
        let [events, holds, states] = self.sizes(plan);
        let array = |cell: &str| format!("[[[{cell}; {states}]; {holds}]; {events}]");
        code.line("// The same, laid out at compile time so that a lookup takes no search.");
        code.line(format!("type TableCell = Option<{outcome}>;"));
        code.block_with(format!("static TABLE: {} =", array("TableCell")), ";", |code| {
            code.line(format!("let mut table = {};", array("None")));
            code.lines(FILL);
        });

        code.blank();
        code.line(if self.conditions.is_empty() { "let holds = 0;" } else { "let mut holds = 0;" });
        for (place, condition) in self.conditions.iter().enumerate() {
            let set = format!("holds |= {};", self.bits(1 << place));
            code.block(format!("if {condition}"), |code| code.line(set));
        }
        let lookup = "TABLE[event as usize][holds][self.state as usize]";
        code.block_with(format!("let Some({pattern}) = {lookup} else"), ";", |code| {
            code.line("hooks.dropped(self, event);");
            code.line("return false;");
        });
        code.line("self.exit_state(hooks);");
        for (number, actions) in (1..).zip(&self.actions) {
            code.block(format!("if actions == {number}"), |code| {
                lifecycle::write_actions(plan, actions, None, code);
            });
        }
        lifecycle::call_enter_with(plan, "target", None, code);
        code.line("true");
    }

    fn write_rows(&self, plan: &Plan, outcome: &str, code: &mut Code) {
        let actions = if self.actions.is_empty() { "" } else { " and actions" };
        code.line(format!(
            "// Source, event, bits needed in `holds`, target{actions}. The first to fit wins."
        ));
        code.line(format!(
            "const ROWS: [(State, Event, usize, {outcome}); {}] = [",
            self.row_count()
        ));
        code.indented(|code| {
            for row in &self.rows {
                code.prose("//", row.transition.doc.as_deref().unwrap_or_default());
                let mut outcome = plan.state(row.target);
                if !self.actions.is_empty() {
                    outcome = format!("({outcome}, {})", row.actions);
                }
                let (event, needs) = (plan.event(row.event), self.bits(row.needs));
                for &source in &row.transition.sources {
                    code.list("(", &[&plan.state(source), &event, &needs, &outcome], "),");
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
