//! The enums and their names, events with fields, data, and the hooks.

use super::syntax::{CSharp, datum, write_doc, write_inner_doc};
use crate::codegen::code::{BREAK, Code, GAP, commas};
use crate::codegen::identifier::with_small_start;
use crate::codegen::plan::{Hook, Listing};
use crate::codegen::printer::{Printer, with_doc};
use crate::model::name::code as quoted;
use crate::model::{DataType, EventId, Field, StateId};

pub fn write(sharp: CSharp, code: &mut Code) {
    let plan = sharp.plan;
    let listings = plan.names.listings(plan.machine);
    listings.iter().for_each(|listing| write_enum(sharp, listing, code));
    write_doc("The names that the definition has for the values of the enums.", code);
    code.block("public static class Names", |code| {
        listings.iter().for_each(|listing| write_names(sharp, listing, code));
    });
    if plan.cells.event.is_some() {
        write_event(sharp, code);
    }
    if plan.has_data() {
        write_data(sharp, code);
    }
    write_hooks(sharp, code);
}

fn write_enum(sharp: CSharp, listing: &Listing, code: &mut Code) {
    let size = if listing.members.len() <= usize::from(u8::MAX) { " : byte" } else { "" };
    write_doc(&listing.doc, code);
    code.block(format!("public enum {}{size}", sharp.enum_name(listing.of_type)), |code| {
        for member in &listing.members {
            write_inner_doc(&with_doc(&quoted(member.name), member.doc), code);
            code.line(format!("{},", member.variant));
        }
    });
}

fn write_names(sharp: CSharp, listing: &Listing, code: &mut Code) {
    let name = sharp.enum_name(listing.of_type);
    let names = commas(listing.members.iter().map(|member| sharp.string(member.name)));
    code.blank();
    code.line(format!("private static readonly string[] of{name} = {{ {names} }};"));
    code.items(&format!("public static string Name(this {name} value) => of{name}[(int)value];"));
    code.blank();
    code.block(format!("public static bool TryParse(string name, out {name} value)"), |code| {
        code.line(format!("int place = global::System.Array.IndexOf(of{name}, name);"));
        code.line(format!("value = ({name})global::System.Math.Max(place, 0);"));
        code.line("return place >= 0;");
    });
}

fn write_event(sharp: CSharp, code: &mut Code) {
    let (plan, machine) = (sharp.plan, sharp.plan.machine);
    write_doc("The fields of all events. Those of other events are zero.", code);
    code.block("public struct EventFields", |code| {
        for id in machine.variable_ids().filter(|&id| machine[id].is_field) {
            let (of_type, name) =
                (sharp.type_name(plan.type_of(id)), &plan.names.variables[id.index()].whole);
            write_doc(&quoted(&machine[id].name), code);
            code.line(format!("public {of_type} {name} {{ get; internal set; }}"));
        }
    });
    write_doc("An event with its fields.", code);
    code.block("public struct Event", |code| {
        code.line("public EventKind Kind { get; private set; }");
        code.line("public EventFields Fields { get; private set; }");
        machine.event_ids().for_each(|id| write_event_maker(sharp, id, code));
    });
}

fn write_event_maker(sharp: CSharp, id: EventId, code: &mut Code) {
    let (plan, machine, names) = (sharp.plan, sharp.plan.machine, &sharp.plan.names);
    let (mut parameters, mut values) = (Vec::new(), Vec::new());
    for field in machine[id].fields.iter().map(|field| field.variable) {
        let parameter = &names.fields[&machine[field].name].whole;
        parameters.push((parameter.clone(), plan.type_of(field)));
        values.push(format!("{} = {parameter}", names.variables[field.index()].whole));
    }
    let (head, kind) =
        (format!("public static Event {}", names.events[id.index()].whole), sharp.event_kind(id));
    write_doc(&quoted(&machine[id].name), code);
    if parameters.is_empty() {
        return code.line(format!("{head} => new Event {{ Kind = {kind} }};"));
    }
    let (parameters, values) = (sharp.parameters(&parameters), commas(values));
    code.line(format!("{head}({parameters}) =>{BREAK}new Event {{ Kind = {kind},{GAP}Fields = new EventFields {{ {values} }} }};"));
}

fn write_data(sharp: CSharp, code: &mut Code) {
    write_doc("A state together with its data.", code);
    code.block("public struct Data", |code| {
        code.line("public State State { get; internal set; }");
        for (name, data) in &sharp.plan.names.data {
            for &(data_type, _) in &data.types {
                let optional = if data_type == DataType::Text { "" } else { "?" };
                write_doc(
                    &format!("{}, or null if this state does not have it.", quoted(name)),
                    code,
                );
                code.line(format!(
                    "public {}{optional} {} {{ get; internal set; }}",
                    data_type.name(),
                    data.getter(data_type)
                ));
            }
        }
    });
    write_doc("Where `Travel` can go: a state, with at least the data that it needs.", code);
    code.block("public static class Target", |code| {
        sharp.plan.machine.state_ids().for_each(|id| write_target_maker(sharp, id, code));
    });
}

fn write_target_maker(sharp: CSharp, id: StateId, code: &mut Code) {
    let (fields, names) = (&sharp.plan.machine[id].fields, &sharp.plan.names);
    let name =
        |field: &Field| sharp.local(&with_small_start(&names.data[&field.name].identifier.whole));
    let (needed, optional): (Vec<_>, Vec<_>) = fields.iter().partition(|it| it.default.is_none());
    let parameters = needed.into_iter().chain(optional).map(|field| {
        let default = field.default.as_ref().map(|default| format!(" = {}", datum(default)));
        format!("{} {}{}", field.data_type.name(), name(field), default.unwrap_or_default())
    });
    let (method, data) = (
        names.states[id.index()].affixed("for", ""),
        sharp.data(id, fields.iter().map(name).collect()),
    );
    code.blank();
    code.line(format!("public static Data {method}({}) =>{BREAK}{data};", commas(parameters)));
}

/// Without what comes before its name.
pub fn hook_signature(sharp: CSharp, hook: &Hook) -> String {
    let more =
        hook.parameter.map(|(name, it)| format!(", {} {}", sharp.type_name(it), sharp.local(name)));
    format!("{}(in Machine machine{})", hook.method, more.unwrap_or_default())
}

/// No method has a default body, because a struct would be boxed to call that.
fn write_hooks(sharp: CSharp, code: &mut Code) {
    let hooks = &sharp.plan.hooks;
    write_doc(
        "What the machine calls in the game. Each method sees the machine as it then stands.",
        code,
    );
    code.block("public interface IHooks", |code| {
        for hook in hooks {
            write_doc(&hook.doc, code);
            code.line(format!("void {};", hook_signature(sharp, hook)));
        }
    });
    if sharp.plan.machine.hooks.is_empty() {
        write_doc("The machine calls no actions, so these will do for its hooks.", code);
        let methods =
            hooks.iter().map(|hook| format!("public void {} {{ }}", hook_signature(sharp, hook)));
        code.list("public struct NoHooks : IHooks", "", methods);
    }
}
