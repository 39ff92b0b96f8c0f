//! The unions of names, events with fields, data, and the hooks.

use super::syntax::{TypeScript, write_doc, write_inner_doc};
use crate::codegen::code::{Code, GAP, commas};
use crate::codegen::plan::Listing;
use crate::codegen::plan::statement::Type;
use crate::codegen::printer::Printer;
use crate::model::name::as_string;
use crate::model::{EventId, Field, StateId};

const EVENT_HELPERS: &str = r#"
    /** The event of that name, with its fields. */
    export type EventOf<T extends EventName> = Extract<Event, { name: T }>;

    /** The name of an event, whether or not it has fields. */
    export function nameOf(event: Event): EventName {
      return typeof event === "string" ? event : event.name;
    }"#;

pub fn write(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    plan.names.listings(plan.machine).iter().for_each(|it| write_listing(script, it, code));
    if plan.cells.event.is_some() {
        write_doc("An event: its name, or an object with its name and all its fields.", code);
        write_union("Event", plan.machine.event_ids().map(|id| (event(script, id), None)), code);
        code.items(EVENT_HELPERS);
    }
    write_data(script, code);
    write_hooks(script, code);
}

/// Each member comes with its documentation.
fn write_union<'a>(
    name: &str,
    members: impl Iterator<Item = (String, Option<&'a String>)>,
    code: &mut Code,
) {
    let mut members = members.peekable();
    if members.peek().is_none() {
        return code.line(format!("export type {name} = never;"));
    }
    code.line(format!("export type {name} ="));
    code.indented(|code| {
        while let Some((member, doc)) = members.next() {
            write_inner_doc(doc.map_or("", String::as_str), code);
            code.line(format!("| {member}{}", if members.peek().is_none() { ";" } else { "" }));
        }
    });
}

fn write_listing(script: TypeScript, listing: &Listing, code: &mut Code) {
    let name = match listing.of_type {
        Type::Event if script.plan.cells.event.is_some() => "EventName".to_owned(),
        of_type => script.type_name(of_type),
    };
    write_doc(&listing.doc, code);
    write_union(&name, listing.members.iter().map(|it| (as_string(it.name), it.doc)), code);
    let names = commas(listing.members.iter().map(|member| as_string(member.name)));
    write_doc("Every one, in the order of the definition.", code);
    code.line(format!(
        "export const {}: readonly {name}[] = [{names}];",
        script.list_of(listing.of_type)
    ));
}

fn event(script: TypeScript, id: EventId) -> String {
    let (event, plan) = (&script.plan.machine[id], script.plan);
    if event.fields.is_empty() {
        return as_string(&event.name);
    }
    let ids = event.fields.iter().map(|field| field.variable);
    let fields =
        ids.map(|id| format!("{}: {}", script.field_name(id), script.type_name(plan.type_of(id))));
    object_type([format!("name: {}", as_string(&event.name))].into_iter().chain(fields))
}

fn object_type(fields: impl Iterator<Item = String>) -> String {
    let fields: Vec<String> = fields.map(|field| format!("readonly {field}")).collect();
    format!("{{ {} }}", fields.join(&format!(";{GAP}")))
}

fn write_data(script: TypeScript, code: &mut Code) {
    let (machine, structs) = (script.plan.machine, &script.plan.names.structs);
    if structs.is_empty() {
        write_doc("Where `travel` can go.", code);
        return code.line("export type Target = State;");
    }
    let with_data = |id: StateId, is_optional: fn(&Field) -> bool| {
        let fields = machine[id].fields.iter().map(|field| {
            let (name, of_type) = (script.data_field(&field.name), Type::Plain(field.data_type));
            format!(
                "{name}{}: {}",
                if is_optional(field) { "?" } else { "" },
                script.type_name(of_type)
            )
        });
        (object_type([format!("state: {}", script.state(id))].into_iter().chain(fields)), None)
    };
    write_doc("A state together with its data.", code);
    write_union("Data", machine.state_ids().map(|id| with_data(id, |_| false)), code);

    let needs_nothing = |id: &StateId| machine[*id].fields.iter().all(|it| it.default.is_some());
    let bare = machine.state_ids().filter(needs_nothing).map(|id| (script.state(id), None));
    let partial = structs.keys().map(|&id| with_data(id, |field| field.default.is_some()));
    write_doc("Where `travel` can go: a state, with at least the data that it needs.", code);
    write_union("Target", bare.chain(partial).chain([("Data".to_owned(), None)]), code);
}

fn write_hooks(script: TypeScript, code: &mut Code) {
    write_doc(
        "What the machine calls in the game. Each method sees the machine as it then stands.",
        code,
    );
    code.block("export interface Hooks", |code| {
        for hook in &script.plan.hooks {
            let more =
                hook.parameter.map(|(name, it)| format!(", {name}: {}", script.type_name(it)));
            let optional = if hook.action.is_some() { "" } else { "?" };
            let method = &hook.method;
            write_doc(&hook.doc, code);
            code.line(format!(
                "{method}{optional}(machine: Machine{}): void;",
                more.unwrap_or_default()
            ));
        }
    });
}
