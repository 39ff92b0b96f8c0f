use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::model::name::code;
use crate::model::{Action, Condition, EventId, HookId, Machine, Span, TimerId, VariableId};

pub const ABOUT: About = About {
    rule: Rule::UnusedName,
    severity: Severity::Warning,
    summary: "A parameter, var, const, timer, event, field or listed hook is never used.",
    explanation: "It is often the trace of a condition that was meant to read it. Use it or remove it. \
        A var that is assigned and never read is used, as the game can read it, and so is a timer that \
        is only started. For a field that only hooks read, `allow` the rule. In Unity and Godot \
        files it is a note.",
    example: "\
initial: idle
params: {speed: float}
states: [idle]
",
    check: Check::Here(check),
};

/// What is named anywhere but in its declaration.
#[derive(Default)]
struct Uses {
    variables: FxHashSet<VariableId>,
    timers: FxHashSet<TimerId>,
    hooks: FxHashSet<HookId>,
    events: FxHashSet<EventId>,
    fields: FxHashSet<(EventId, VariableId)>,
}

impl Uses {
    fn of(machine: &Machine) -> Self {
        let mut uses = Self::default();
        for transition in &machine.transitions {
            uses.events.extend(&transition.events);
            uses.note(&transition.guard.condition, &transition.events);
            for source in transition.actions.iter().filter_map(|action| action.source()) {
                uses.note(&Condition::Flag(source), &transition.events);
            }
        }
        for clause in machine.never.iter().chain(&machine.assume) {
            uses.note(&clause.condition, &[]);
        }
        for action in machine.actions() {
            uses.variables.extend(action.var().into_iter().chain(action.source()));
            uses.hooks.extend(action.hook());
            if let Action::Start(timer) = action {
                uses.timers.insert(timer);
            }
        }
        uses
    }

    fn note(&mut self, condition: &Condition, events: &[EventId]) {
        self.timers.extend(condition.timers());
        for variable in condition.variables() {
            self.variables.insert(variable);
            self.fields.extend(events.iter().map(|&event| (event, variable)));
        }
    }
}

fn check(cx: &Context) -> Vec<Finding> {
    let (machine, uses) = (cx.machine, Uses::of(cx.machine));
    let mut findings = Vec::new();
    let mut report = |kind: &str, name: &str, span: Span| {
        let finding = ABOUT
            .finding(format!("the {kind} {} is never used", code(name)))
            .label(span, "declared here")
            .help("use it, or remove it")
            .subject(format!("{kind} {name}"));
        findings.push(finding);
    };
    for id in machine.variable_ids().filter(|id| !uses.variables.contains(id)) {
        let variable = &machine[id];
        if !(variable.is_field || variable.used_elsewhere || variable.unknown) {
            report(variable.role(), &variable.name, variable.span);
        }
    }
    for constant in machine.consts.iter().filter(|constant| !constant.used) {
        report("const", &constant.name, constant.span);
    }
    for id in machine.timer_ids().filter(|id| !uses.timers.contains(id)) {
        report("timer", &machine[id].name, machine[id].span);
    }
    for id in machine.event_ids() {
        if !uses.events.contains(&id) {
            report("event", &machine[id].name, machine[id].span);
            continue;
        }
        for field in
            machine[id].fields.iter().filter(|field| !uses.fields.contains(&(id, field.variable)))
        {
            report("field", &machine[field.variable].name, field.span);
        }
    }
    for (place, &span) in machine.hook_spans.iter().enumerate() {
        if !uses.hooks.contains(&HookId::new(place)) {
            report("hook", &machine.hooks[place], span);
        }
    }
    findings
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
