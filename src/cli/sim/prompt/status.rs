//! What the prompt says of where a run stands. Each text ends in a line break.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::TransitionId;
use crate::model::name::{counted, shown};
use crate::render::{Style, Tint};
use crate::sim::trace::path_line;
use crate::sim::{Cause, Session, why};

/// The transitions of the active state, and what each waits for.
pub fn exits(session: &Session, style: Style) -> String {
    let machine = session.runner().machine();
    table(session, style, |id| why::requirements(machine, id))
}

/// What the next tick, or each event if it came now, would do with each transition.
pub fn why(session: &Session, style: Style) -> String {
    let now = session.runner();
    let mut later = now.clone();
    later.pass_time(session.tick_length());
    let machine = now.machine();
    let inputs: FxHashSet<_> =
        machine[now.state()].outgoing.iter().map(|&id| machine[id].event).collect();
    let refusals = inputs.into_iter().flat_map(|event| match event {
        Some(event) => why::refusals(Cause::Event(event), now),
        None => why::refusals(Cause::Tick { dt: session.tick_length() }, &later),
    });
    let reasons: FxHashMap<_, _> = refusals.map(|it| (it.transition, it.reason)).collect();
    table(session, style, |id| {
        let step = match machine[id].event {
            Some(event) => format!("the event {}", shown(&machine[event].name)),
            None => "the next tick".to_owned(),
        };
        let taken = || style.paint(Tint::Green, format!("{step} takes it"));
        reasons.get(&id).cloned().unwrap_or_else(taken)
    })
}

/// The state, its values and the way here.
pub fn all(session: &Session, style: Style) -> String {
    let runner = session.runner();
    let (machine, state) = (runner.machine(), &runner.machine()[runner.state()]);
    let values = |are_vars: bool| {
        let ids = machine.variable_ids().filter(|&id| machine[id].is_var == are_vars);
        ids.map(|id| pair(&machine[id].name, &machine[id].plain(runner.value(id)))).collect()
    };
    let data = state.fields.iter().zip(runner.data());
    let suspended = runner.snapshot().suspended.iter().rev();
    let (time, ticks) = (why::rounded_seconds(runner.time_in_state()), session.ticks());
    let rows: [(&str, Vec<String>); 6] = [
        (
            "state",
            vec![format!("{} for {time} s, after {}", shown(&state.name), counted(ticks, "tick"))],
        ),
        ("suspended", suspended.map(|it| shown(&machine[it.visits[0].state].name)).collect()),
        ("plays", runner.animation().iter().map(|&id| shown(&machine[id].name)).collect()),
        ("data", data.map(|(field, datum)| pair(&field.name, &datum.to_string())).collect()),
        ("params", values(false)),
        ("vars", values(true)),
    ];
    let rows = rows.iter().filter(|(_, items)| !items.is_empty());
    let rows: String =
        rows.map(|(title, items)| format!("{title}: {}\n", items.join(", "))).collect();
    format!("{rows}{}\n{}", path_line(session), exits(session, style))
}

fn pair(name: &str, value: &str) -> String {
    format!("{} = {}", shown(name), shown(value))
}

fn table(session: &Session, style: Style, remark: impl Fn(TransitionId) -> String) -> String {
    let machine = session.runner().machine();
    let state = &machine[session.runner().state()];
    let Some(&last) = state.outgoing.last() else {
        return format!("no transition leaves {}\n", shown(&state.name));
    };
    let outcomes = state.outgoing.iter().map(|&id| machine.describe_outcome(id).chars().count());
    let (width, digits) =
        (outcomes.max().unwrap_or(0).min(30), why::number(last).to_string().len());
    let rows = state.outgoing.iter().map(|&id| {
        let number = style.paint(Tint::Dim, format!("{:>digits$}", why::number(id)));
        format!("  {number} → {:width$}  {}\n", machine.describe_outcome(id), remark(id))
    });
    format!("from {}:\n{}", style.paint(Tint::Bold, shown(&state.name)), rows.collect::<String>())
}
