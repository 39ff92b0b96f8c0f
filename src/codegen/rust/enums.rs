//! `State`, `Event`, `Animation` and the types of enum parameters and vars.

use super::code::Code;
use super::identifier::Identifier;
use super::plan::Plan;
use super::{ALLOW, literal};
use crate::model::Kind;
use crate::model::name::code as quoted;

struct Variant<'a> {
    identifier: &'a str,
    name: &'a str,
    doc: Option<&'a str>,
}

pub fn write(plan: &Plan, code: &mut Code) {
    let machine = plan.machine;
    let mut states = variants(&plan.states, machine.states.iter().map(|it| &it.name));
    for (variant, state) in states.iter_mut().zip(&machine.states) {
        variant.doc = state.doc.as_deref();
    }
    write_enum("State", "The states of the machine.", &states, code);
    let events = variants(&plan.events, machine.events.iter().map(|it| &it.name));
    write_enum("Event", "What the game can send to the machine.", &events, code);
    let animations = variants(&plan.animations, machine.animations.iter().map(|it| &it.name));
    write_enum("Animation", "What a state can play.", &animations, code);
    for (&id, named) in &plan.enums {
        if let Kind::Enum { values } = &machine[id].kind {
            let doc = format!("The values of {}.", quoted(&machine[id].name));
            write_enum(&named.name, &doc, &variants(&named.variants, values.iter()), code);
        }
    }
}

fn variants<'a>(
    identifiers: &'a [Identifier],
    names: impl Iterator<Item = &'a String>,
) -> Vec<Variant<'a>> {
    let pairs = identifiers.iter().zip(names);
    pairs.map(|(it, name)| Variant { identifier: &it.whole, name, doc: None }).collect()
}

fn write_enum(name: &str, doc: &str, variants: &[Variant], code: &mut Code) {
    code.blank();
    code.prose("///", doc);
    code.line(ALLOW);
    code.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
    code.block(format!("pub enum {name}"), |code| {
        for variant in variants {
            code.prose("///", &quoted(variant.name));
            code.more_doc(variant.doc);
            code.line(format!("{},", variant.identifier));
        }
    });

    let paths: Vec<String> = variants.iter().map(|it| format!("Self::{}", it.identifier)).collect();
    code.blank();
    code.line(ALLOW);
    code.block(format!("impl {name}"), |code| {
        code.doc("Every one, in the order of the definition.");
        code.list(&format!("pub const ALL: [Self; {}] = [", paths.len()), &paths, "];");
        code.doc("Its name in the definition.");
        code.block("pub const fn name(self) -> &'static str", |code| {
            code.block("match self", |code| {
                for (path, variant) in paths.iter().zip(variants) {
                    code.arm(path, &literal::string(variant.name));
                }
            });
        });
        code.items(
            "
            /// The one that has `name` in the definition.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|it| it.name() == name)
            }",
        );
    });
    code.blank();
    code.block(format!("impl core::fmt::Display for {name}"), |code| {
        code.items(
            "
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }",
        );
    });
}
