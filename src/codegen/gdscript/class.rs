//! The members of the class, in the order that Godot's style guide gives.

use super::syntax::{GdScript, dictionary, private, write_doc};
use crate::codegen::code::{Code, GAP, commas};
use crate::codegen::plan::Cell;
use crate::codegen::plan::statement::{Expr, Literal, Routine, Type};
use crate::codegen::printer::{Place, Printer, start_doc, with_doc};
use crate::model::name::code as quoted;

const LIMITS: &str = "
    const _FSM_LONGEST: int = 4_000_000_000_000_000_000
    const _FSM_STOPPED: int = 1 << 62";

pub fn write(script: GdScript, code: &mut Code) {
    let (plan, machine) = (script.plan, script.plan.machine);
    write_doc(
        &with_doc(&format!("The machine {}.", quoted(&machine.name)), machine.doc.as_ref()),
        code,
    );
    code.blank();
    for hook in plan.hooks.iter().filter(|it| it.action.is_none()) {
        write_doc(&hook.doc, code);
        code.line(format!("signal {}({})", hook.method, hook.parameter.map_or("", |it| it.0)));
    }
    if plan.recorder.is_some() {
        write_doc("A line of the recording, with its line break. Connect it before `start`.", code);
        code.line("signal recorded(line)");
    }
    write_enums(script, code);
    write_constants(script, code);
    write_variables(script, code);
    write_start(script, code);
    for routine in
        plan.steps.iter().chain(&plan.queries).chain(&plan.accessors).chain(&plan.helpers)
    {
        // Of the steps, a recorder wraps only those that take whole nanoseconds.
        if plan.recorder.is_none() || !routine.takes(Type::Duration) {
            write_routine(script, routine, code);
        }
    }
    for routine in plan.recorder.iter().flat_map(|it| &it.routines) {
        write_routine(GdScript { place: Place::Recorder, ..script }, routine, code);
    }
    if plan.cells.event.is_some() {
        function(
            "The fields of the event that is being handled.",
            "get_event_fields() -> Dictionary",
            code,
            |code| {
                code.line("return _fsm_fields");
            },
        );
    }
    write_copying(script, code);
}

fn write_enums(script: GdScript, code: &mut Code) {
    for listing in script.plan.names.listings(script.plan.machine) {
        if listing.of_type != Type::Animation && !listing.members.is_empty() {
            code.blank();
            write_doc(&listing.doc, code);
            code.verbatim(&format!("enum {} {{", script.enum_names(listing.of_type)[0]));
            for member in &listing.members {
                code.indented(|code| {
                    write_doc(member.doc.map_or("", String::as_str), code);
                    code.line(format!("{},", member.variant));
                });
            }
            code.verbatim("}");
        }
    }
}

fn write_constants(script: GdScript, code: &mut Code) {
    let (plan, machine) = (script.plan, script.plan.machine);
    code.blank();
    for constant in &plan.constants {
        write_doc(&constant.doc, code);
        code.line(format!(
            "const {} = {}",
            script.typed(&constant.name, constant.of_type),
            script.expr(&constant.value)
        ));
    }
    if machine.has_knobs() {
        let knobs = plan.knobs().into_iter().map(|it| format!("\n{}", it.doc));
        write_doc(
            &format!("The defaults and each preset, for `set_tuning`.{}", String::from_iter(knobs)),
            code,
        );
        let tunings = plan.named_tunings();
        let entries =
            tunings.iter().map(|it| (&*it.name, script.expr(&Expr::Tuning(it.values.clone()))));
        code.line(format!("const TUNING: Dictionary = {}", dictionary(entries)));
    }
    for listing in plan.names.listings(machine) {
        let names = commas(listing.members.iter().map(|it| script.string(it.name)));
        code.line(format!("const {}: Array = [{names}]", script.enum_names(listing.of_type)[1]));
    }
    if plan.cells.event.is_some() {
        let defaults = machine.event_ids().map(|id| {
            let fields = machine[id].fields.iter();
            script
                .fields(id, fields.map(|it| script.literal(&Literal::of(it.variable, it.default))))
        });
        code.line(format!("const _FSM_FIELDS: Array = [{}]", commas(defaults)));
    }
    if plan.has_data() {
        let needs = machine.states.iter().map(|state| {
            let needed = state.fields.iter().filter(|it| it.default.is_none());
            script.test_list(
                Type::State,
                commas(needed.map(|it| script.string(script.data_key(&it.name)))),
            )
        });
        code.line(format!("const _FSM_NEEDS: Array = [{}]", commas(needs)));
    }
    code.lines(LIMITS);
}

fn write_variables(script: GdScript, code: &mut Code) {
    let plan = script.plan;
    code.blank();
    for cell in &plan.cells.all {
        code.line(script.declaration(
            &private(&cell.name),
            cell.of_type,
            &script.expr(&cell.initial),
        ));
    }
    let own = [
        (true, "host: Object = null"),
        (plan.has_stack(), "stack: Array = []"),
        (plan.cells.event.is_some(), "fields: Dictionary = {}"),
        (plan.queues_rolls, "rolls: Array = []"),
        (plan.saves.is_some(), r#"refusal: String = """#),
        (plan.recorder.is_some(), r#"line: String = """#),
        (plan.recorder.is_some(), "is_recording: bool = false"),
    ];
    own.iter().filter(|it| it.0).for_each(|(_, it)| code.line(format!("var _fsm_{it}")));
}

fn write_start(script: GdScript, code: &mut Code) {
    let (plan, inputs) = (script.plan, script.plan.starts().remove(0));
    let seed = if inputs.is_empty() { "" } else { ", the_seed: int" };
    let doc = start_doc(&inputs);
    let head = format!("start({}{seed}) -> void", host_parameter(script, seed.is_empty()));
    let knobs = if plan.machine.has_knobs() { " The knobs stay as they are." } else { "" };
    let doc = format!("{doc}\n`host` has a method for each action.{knobs}");
    function(&doc, &head, code, |code| {
        write_adoption(script, code);
        write_fresh(script, code);
        code.line("copy_from(fresh)");
        if !inputs.is_empty() {
            code.line(format!("{}(the_seed)", script.method("reseed")));
        }
        code.line(format!("{}()", script.method(&plan.start)));
        if let Some(recorder) = &plan.recorder {
            code.line("_fsm_is_recording = true");
            code.line(format!("_fsm_end_line({})", script.string(&recorder.heading)));
            GdScript { place: Place::Recorder, ..script }.write_body(&recorder.start, code);
        }
    });
}

/// Declares `fresh`: a machine that has not started, with the knobs of this one.
pub fn write_fresh(script: GdScript, code: &mut Code) {
    code.line("var fresh = get_script().new()");
    if script.plan.machine.has_knobs() {
        code.line("fresh.set_tuning(get_tuning())");
    }
}

/// The last parameter can be left out if the machine has no actions.
pub fn host_parameter(script: GdScript, is_last: bool) -> &'static str {
    if is_last && script.plan.machine.hooks.is_empty() {
        "host: Object = null"
    } else {
        "host: Object"
    }
}

/// Takes the local `host`, and names any hook that it lacks.
pub fn write_adoption(script: GdScript, code: &mut Code) {
    let actions = script.plan.hooks.iter().filter(|it| it.action.is_some());
    let hooks: Vec<_> =
        actions.map(|it| format!("\"_on_{}\": {}", it.method, it.parameter.iter().len())).collect();
    code.line("_fsm_host = host");
    if !hooks.is_empty() {
        code.line(format!("var has_hooks: bool = _fsm_has_hooks(host,{GAP}{{{}}})", commas(hooks)));
        code.line(r#"assert(has_hooks, "A hook is missing. The error before this one names it.")"#);
    }
}

pub fn function(doc: &str, head: &str, code: &mut Code, body: impl FnOnce(&mut Code)) {
    code.part_items();
    write_doc(doc, code);
    code.block(format!("func {head}"), body);
}

pub fn write_routine(script: GdScript, routine: &Routine, code: &mut Code) {
    let (plan, name) = (script.plan, script.method(&routine.name));
    let is_public = !name.starts_with('_');
    let (mut parameters, mut opening) = (Vec::new(), Vec::new());
    for parameter @ (name, of_type) in &routine.parameters {
        match of_type {
            Type::Hooks => {}
            Type::Event if is_public && plan.cells.event.is_some() => {
                parameters.push("event: int, fields: Dictionary = {}".to_owned());
                opening.push("_fsm_fields = _fsm_filled(_FSM_FIELDS[event], fields)".to_owned());
            }
            Type::Target if is_public && plan.has_data() => {
                let defaults = private(&plan.lifecycle.default_data);
                parameters.push("state: int, data: Dictionary = {}".to_owned());
                opening.push("_fsm_require(data, _FSM_NEEDS[state])".to_owned());
                opening
                    .push(format!("var target: Dictionary = _fsm_filled({defaults}(state), data)"));
            }
            Type::Tuning if is_public => {
                parameters.push("knobs: Dictionary".to_owned());
                opening
                    .push("var tuning: Dictionary = _fsm_filled(get_tuning(), knobs)".to_owned());
            }
            _ if routine.reads(parameter) => {
                parameters.push(script.typed(&script.local(name), *of_type))
            }
            _ => parameters.push(script.typed(&format!("_fsm_unused_{name}"), *of_type)),
        }
    }
    let returns = match routine.returns {
        Some(Type::Optional(_)) => String::new(),
        returns => format!(" -> {}", script.type_name(returns.unwrap_or(Type::Outcome))),
    };
    let doc = routine.doc.as_deref().filter(|_| is_public).unwrap_or_default();
    function(doc, &format!("{name}({}){returns}", commas(parameters)), code, |code| {
        opening.iter().for_each(|line| code.line(line));
        script.write_body(&routine.body, code);
    });
}

fn write_copying(script: GdScript, code: &mut Code) {
    let plan = script.plan;
    let copy =
        |cell: &Cell, code: &mut Code| code.line(format!("{0} = other.{0}", private(&cell.name)));
    function(
        "A copy that goes its own way from here. Its signals are not connected.",
        "clone() -> Object",
        code,
        |code| {
            code.lines("var copy = get_script().new()\ncopy._fsm_host = _fsm_host\ncopy.copy_from(self)\nreturn copy");
        },
    );
    function("Becomes what `other` is: a rollback.", "copy_from(other) -> void", code, |code| {
        plan.cells.all.iter().for_each(|cell| copy(cell, code));
        if plan.has_stack() {
            code.line("_fsm_stack = other._fsm_stack.duplicate()");
        }
        if plan.recorder.is_some() {
            code.line("_fsm_is_recording = false");
        }
    });
    if plan.has_stack() {
        let doc = "The suspended layers, from the bottom up. Each answers about its states as the machine does.";
        function(doc, "get_suspended() -> Array", code, |code| {
            code.line("return _fsm_stack.duplicate()")
        });
        function("", &format!("{}() -> void", private(&plan.lifecycle.push_layer)), code, |code| {
            code.line("_fsm_stack.append(clone())");
        });
        function("", &format!("{}() -> void", private(&plan.lifecycle.pop_layer)), code, |code| {
            code.line("var other = _fsm_stack.pop_back()");
            plan.cells.in_layer().for_each(|cell| copy(cell, code));
        });
    }
}
