//! `State`, `Event`, `Animation` and the types of enum parameters, vars and fields.

use super::syntax::{Rust, start_item, write_inner_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::Listing;
use crate::codegen::plan::statement::{Literal, Type};
use crate::codegen::printer::{Printer, with_doc};
use crate::model::name::{as_string, code as quoted};
use crate::model::{EventId, Kind, Variable};

const FROM_NAME: &str = "
    /// The one that has `name` in the definition.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }";

const DISPLAY: &str = "
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }";

pub fn write(rust: Rust, code: &mut Code) {
    for listing in rust.plan.names.listings(rust.plan.machine) {
        write_enum(rust, &listing, code);
        write_methods(rust, &listing, code);
    }
}

/// Whether it is `Event`, and some variant has fields.
pub fn has_fields(rust: Rust, listing: &Listing) -> bool {
    listing.of_type == Type::Event && rust.plan.cells.event.is_some()
}

fn write_enum(rust: Rust, listing: &Listing, code: &mut Code) {
    let (machine, has_fields) = (rust.plan.machine, has_fields(rust, listing));
    let is_float = |it: &Variable| it.is_field && matches!(it.kind, Kind::Float { .. });
    let is_derived = has_fields && rust.plan.saves.is_some();
    let rename = |name: &str, code: &mut Code| {
        if is_derived {
            code.line(format!("#[serde(rename = {})]", as_string(name)));
        }
    };
    start_item(&listing.doc, code);
    let exact =
        if has_fields && machine.variables.iter().any(is_float) { "" } else { ", Eq, Hash" };
    let serde = if is_derived { ", serde::Serialize, serde::Deserialize" } else { "" };
    code.line(format!("#[derive(Clone, Copy, Debug, PartialEq{exact}{serde})]"));
    code.block(format!("pub enum {}", rust.type_name(listing.of_type)), |code| {
        for (place, member) in listing.members.iter().enumerate() {
            write_inner_doc(&with_doc(&quoted(member.name), member.doc), code);
            rename(member.name, code);
            if !has_fields || machine.events[place].fields.is_empty() {
                code.line(format!("{},", member.variant));
                continue;
            }
            code.block_with(member.variant, ",", |code| {
                for id in machine.events[place].fields.iter().map(|field| field.variable) {
                    write_inner_doc(&quoted(&machine[id].name), code);
                    rename(&machine[id].name, code);
                    let name = &rust.plan.names.fields[&machine[id].name].whole;
                    code.line(format!("{name}: {},", rust.type_name(rust.plan.type_of(id))));
                }
            });
        }
    });
}

fn write_methods(rust: Rust, listing: &Listing, code: &mut Code) {
    let (name, has_fields) = (rust.type_name(listing.of_type), has_fields(rust, listing));
    let (mut values, mut arms) = (Vec::new(), Vec::new());
    for (place, member) in listing.members.iter().enumerate() {
        let (mut value, mut rest) = (format!("Self::{}", member.variant), "");
        if has_fields && !rust.plan.machine.events[place].fields.is_empty() {
            let fields = rust.plan.machine.events[place].fields.iter();
            let defaults = fields.map(|field| Literal::of(field.variable, field.default));
            value = rust.literal(&Literal::Event(EventId::new(place), defaults.collect()));
            rest = " { .. }";
        }
        values.push(value);
        arms.push(format!("Self::{}{rest} => {},", member.variant, as_string(member.name)));
    }
    start_item("", code);
    code.block(format!("impl {name}"), |code| {
        let fields = if has_fields { " Fields have their defaults." } else { "" };
        code.line(format!("/// Every one, in the order of the definition.{fields}"));
        code.line(format!("pub const ALL: [Self; {}] = [{}];", values.len(), commas(&values)));
        code.items("/// Its name in the definition.");
        code.block("pub const fn name(self) -> &'static str", |code| {
            code.list("match self", "", arms.into_iter());
        });
        code.items(FROM_NAME);
    });
    start_item("", code);
    code.block(format!("impl core::fmt::Display for {name}"), |code| code.lines(DISPLAY));
}
