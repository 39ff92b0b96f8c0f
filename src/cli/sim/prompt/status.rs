//! What the prompt says of where a run stands. Each text ends in a line break.

use crate::engine::Runner;
use crate::model::name::{counted, shown};
use crate::model::{StateId, TransitionId, Variable};
use crate::render::{Style, Tint};
use crate::sim::expect::animations;
use crate::sim::prospects::{Prospect, outline, prospects};
use crate::sim::trace::path_line;
use crate::sim::words::{leaves, rounded_seconds, state_list, timer_status};
use crate::sim::{Session, why};

/// The transitions of the active states, and what each waits for.
pub fn exits(session: &Session, style: Style) -> String {
    let machine = session.runner().machine();
    let exits = why::exits(session.runner()).into_iter();
    table(session.runner(), style, exits.map(|id| (id, why::requirements(machine, id))).collect())
}

/// What the next tick, or each event if it came now, would do with each transition.
pub fn why(session: &Session, style: Style) -> String {
    let row = |Prospect { transition, is_taken, words }| {
        (transition, if is_taken { style.paint(Tint::Green, words) } else { words })
    };
    let rows = prospects(session, session.tick_length()).into_iter().map(row);
    table(session.runner(), style, rows.collect())
}

/// The states, their values and the way here.
pub fn all(session: &Session, style: Style) -> String {
    let runner = session.runner();
    let (machine, now) = (runner.machine(), runner.snapshot());
    let values = |is_wanted: fn(&Variable) -> bool| {
        let ids = machine.variable_ids().filter(|&id| is_wanted(&machine[id]));
        ids.map(|id| pair(&machine[id].name, &machine[id].plain(runner.value(id)))).collect()
    };
    let name = |state: StateId| shown(&machine[state].name);
    let mut states: Vec<String> = Vec::new();
    let mut data = Vec::new();
    for visit in &now.active {
        states.push(format!("{} for {} s", name(visit.state), rounded_seconds(visit.time)));
        let fields = machine[visit.state].fields.iter().zip(&visit.data);
        data.extend(fields.map(|(field, datum)| pair(&field.name, &datum.to_string())));
    }
    states.push(format!("after {}", counted(session.ticks(), "tick")));
    let suspended = now.suspended.iter().rev().map(|it| state_list(machine, it.leaves(machine)));
    let bookmarks = runner.program().bookmarks.iter().zip(&now.bookmarks);
    let history =
        bookmarks.map(|(bookmark, &child)| format!("{} → {}", name(bookmark.parent), name(child)));
    let rows: [(&str, Vec<String>); 9] = [
        ("state", states),
        ("suspended", suspended.collect()),
        ("history", history.collect()),
        ("plays", animations(runner).iter().map(|&id| shown(&machine[id].name)).collect()),
        ("data", data),
        ("tuning", values(|variable| variable.is_knob)),
        ("params", values(Variable::is_parameter)),
        ("vars", values(|variable| variable.is_var)),
        ("timers", machine.timer_ids().map(|timer| timer_status(timer, runner)).collect()),
    ];
    let rows = rows.iter().filter(|(_, items)| !items.is_empty());
    let rows: String =
        rows.map(|(title, items)| format!("{title}: {}\n", items.join(", "))).collect();
    format!("{rows}{}\n{}", path_line(session), exits(session, style))
}

fn pair(name: &str, value: &str) -> String {
    format!("{} = {}", shown(name), shown(value))
}

fn table(runner: &Runner, style: Style, exits: Vec<(TransitionId, String)>) -> String {
    let machine = runner.machine();
    let Some(&(last, _)) = exits.last() else {
        return format!("no transition leaves {}\n", leaves(runner));
    };
    let widest = exits.iter().map(|&(id, _)| outline(id, runner).chars().count()).max();
    let (width, digits) =
        (widest.unwrap_or(0).min(32), why::number(last, machine).to_string().len());
    let rows = exits.into_iter().map(|(id, remark)| {
        let number = style.paint(Tint::Dim, format!("{:>digits$}", why::number(id, machine)));
        format!("  {number} {:width$}  {remark}\n", outline(id, runner))
    });
    format!("from {}:\n{}", style.paint(Tint::Bold, leaves(runner)), rows.collect::<String>())
}
