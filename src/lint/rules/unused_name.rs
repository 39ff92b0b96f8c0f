use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::model::name::code;
use crate::model::{Action, EventId, Span};

pub const ABOUT: About = About {
    rule: Rule::UnusedName,
    severity: Severity::Warning,
    summary: "A parameter, var, const or event is declared and never used.",
    explanation: "It is often the trace of a condition that was meant to read it. Use it or remove it. \
        A var that is assigned and never read is used, as the game can read it. In Unity and Godot \
        files it is a note.",
    example: "\
initial: idle
params: {speed: float}
states: [idle]
",
    check: Check::Static(check),
};

fn check(cx: &Context) -> Vec<Finding> {
    let machine = cx.machine;
    let assigned: FxHashSet<_> = machine.actions().filter_map(Action::var).collect();
    let heard: FxHashSet<EventId> = machine.transitions.iter().filter_map(|it| it.event).collect();
    let mut unused: Vec<(&str, &str, Span)> = Vec::new();
    for id in machine.variable_ids() {
        let variable = &machine[id];
        let is_read = cx.space.place_of(variable).is_some();
        if !(is_read || assigned.contains(&id) || variable.used_elsewhere || variable.unknown) {
            unused.push((
                if variable.is_var { "var" } else { "parameter" },
                &variable.name,
                variable.span,
            ));
        }
    }
    unused.extend(
        machine.consts.iter().filter(|it| !it.used).map(|it| ("const", it.name.as_str(), it.span)),
    );
    let events = machine
        .events
        .iter()
        .enumerate()
        .filter(|&(place, _)| !heard.contains(&EventId::new(place)));
    unused.extend(events.map(|(_, it)| ("event", it.name.as_str(), it.span)));
    let finding = |(kind, name, span)| {
        Finding::new(ABOUT.rule, format!("the {kind} {} is never used", code(name)))
            .label(span, "declared here")
            .help("use it, or remove it")
            .subject(format!("{kind} {name}"))
            .note_if(machine.origin.is_scripted())
    };
    unused.into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn every_kind_of_name() {
        let more = ("states:", "consts: {top: 3}\nvars: {hurt: bool}\nevents: [hit]\nstates:");
        let expected = ["parameter `speed`", "const `top`", "var `hurt`", "event `hit`"];
        assert_eq!(messages(&ABOUT, &[more]), expected.map(|it| format!("the {it} is never used")));
    }

    #[test]
    fn near_misses() {
        quiet_with(&ABOUT, &[("states:", "consts: {top: 3}\nnever: speed > top\nstates:")]);
        quiet_with(
            &ABOUT,
            &[
                ("params: {speed: float}", "vars: {seen: bool}"),
                ("[idle]", "{idle: {exit: seen = true}}"),
            ],
        );
    }
}
