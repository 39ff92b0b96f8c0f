//! Serde support. A machine is saved through types of its own, which have the shape of the plan's
//! `Saves`.

use std::collections::BTreeSet;

use super::syntax::Rust;
use super::{data, enums, start_item};
use crate::codegen::code::{Code, GAP, commas};
use crate::codegen::identifier::Case;
use crate::codegen::plan::statement::{Literal, STOPPED, Type};
use crate::codegen::plan::{Saves, Section};
use crate::codegen::printer::Printer;
use crate::model::name::as_string;
use crate::model::{DataType, Datum, Field, StateId};

const DERIVE: &str = "#[derive(Clone, Copy, Serialize, Deserialize)]";

/// Derived code would save an enum by number in a binary format.
const BY_NAME: &str = r#"
    use core::fmt;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    /// Reads a string, and looks up what it stands for.
    struct Lookup<T>(&'static str, fn(&str) -> Option<T>);

    impl<T> serde::de::Visitor<'_> for Lookup<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<T, E> {
            let unknown = serde::de::Unexpected::Str(name);
            (self.1)(name).ok_or_else(|| E::invalid_value(unknown, &self))
        }
    }

    macro_rules! by_name {
        ($type:ty, $expected:literal) => {
            impl Serialize for $type {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_str(self.name())
                }
            }

            impl<'de> Deserialize<'de> for $type {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_str(Lookup($expected, Self::from_name))
                }
            }
        };
    }"#;

const LIST: &str = r#"
    /// A list of at most `N`, which needs no allocation.
    #[derive(Clone, Copy)]
    struct List<T, const N: usize>([Option<T>; N]);

    impl<T: Copy, const N: usize> Default for List<T, N> {
        fn default() -> Self {
            Self([None; N])
        }
    }

    impl<T: Copy, const N: usize> List<T, N> {
        fn of(mut items: impl Iterator<Item = T>) -> Self {
            Self(core::array::from_fn(|_| items.next()))
        }

        fn iter(&self) -> impl Iterator<Item = &T> {
            self.0.iter().flatten()
        }
    }

    impl<T: Copy + Serialize, const N: usize> Serialize for List<T, N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            use serde::ser::SerializeSeq;
            let mut list = serializer.serialize_seq(Some(self.iter().count()))?;
            self.iter().try_for_each(|item| list.serialize_element(item))?;
            list.end()
        }
    }

    impl<'de, T: Copy + Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Self::default())
        }
    }

    impl<'de, T: Copy + Deserialize<'de>, const N: usize> serde::de::Visitor<'de> for List<T, N> {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of states")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(mut self, mut seq: A) -> Result<Self, A::Error> {
            let mut slots = self.0.iter_mut();
            while let Some(item) = seq.next_element()? {
                let slot = slots.next().ok_or("too many states are suspended or active");
                *slot.map_err(serde::de::Error::custom)? = Some(item);
            }
            Ok(self)
        }
    }"#;

/// Text is `&'static str`, which a save can only become by being found again or being leaked.
const TEXT: &str = r#"
    #[derive(Clone, Copy)]
    struct Text(&'static str);

    by_name!(Text, "text");

    impl Text {
        fn name(self) -> &'static str {
            self.0
        }

        /// Text that the definition lacks came by `travel`. A copy is kept for good.
        fn from_name(text: &str) -> Option<Self> {
            extern crate alloc;
            let known = KNOWN_TEXTS.into_iter().find(|known| *known == text);
            let keep = || &*alloc::boxed::Box::<str>::leak(text.into());
            Some(Self(known.unwrap_or_else(keep)))
        }
    }"#;

/// A field of one of the saved structs.
struct Part {
    name: String,
    of_type: String,
    /// How it is read from the machine.
    value: String,
    /// Its attribute, without `#[serde()]`.
    serde: Option<String>,
}

impl Part {
    fn required(name: &str, of_type: &str, value: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            of_type: of_type.to_owned(),
            value: value.into(),
            serde: None,
        }
    }

    fn optional(name: &str, of_type: &str, value: impl Into<String>) -> Self {
        Self { serde: Some("default".to_owned()), ..Self::required(name, of_type, value) }
    }

    fn keyed(key: &str, name: &str, of_type: &str, value: String) -> Self {
        let serde = (key != name).then(|| format!("rename = {}", as_string(key)));
        Self { serde, ..Self::required(name, of_type, value) }
    }
}

pub fn write(rust: Rust, saves: &Saves, code: &mut Code) {
    let (plan, rust) = (rust.plan, Rust { path: "super::", receiver: "machine", ..rust });
    start_item("", code);
    code.block("mod saving", |code| {
        code.items(BY_NAME);
        code.blank();
        for listing in
            plan.names.listings(plan.machine).iter().filter(|it| !enums::has_fields(rust, it))
        {
            let expected = match listing.of_type {
                Type::State => "a state",
                Type::Event => "an event",
                Type::Animation => "an animation",
                _ => "a value of the enum",
            };
            code.line(format!("by_name!({}, {expected:?});", rust.type_name(listing.of_type)));
        }
        write_save(rust, saves, code);
        write_layer(rust, saves, code);
        saves.sections.iter().chain(&saves.cues).for_each(|it| write_section(rust, it, code));
        if plan.has_data() {
            write_data(rust, saves, code);
        }
        code.blank();
        code.block("impl super::Machine", |code| {
            saves
                .routines()
                .for_each(|it| Rust { receiver: "self", ..rust }.write_routine(it, &[], code));
        });
        if plan.has_stack() || plan.is_nested() {
            code.items(LIST);
        }
        if plan.has_data_of(DataType::Text) {
            write_text(rust, code);
        }
        if plan.has_floats() {
            code.items(data::FINITE);
        }
    });
}

/// The struct, and its `save`, which takes `parameters`. `more` writes its other methods.
fn write_struct(
    name: &str,
    parts: &[Part],
    parameters: &str,
    code: &mut Code,
    more: impl FnOnce(&mut Code),
) {
    code.line(DERIVE);
    // These are maps, of which a save may lack any entry.
    if !matches!(name, "Save" | "Layer" | "Visit") {
        code.line("#[serde(default)]");
    }
    let public = if name == "Save" { "pub " } else { "" };
    code.block(format!("{public}struct {name}"), |code| {
        for Part { name, of_type, serde, .. } in parts {
            serde.iter().for_each(|serde| code.line(format!("#[serde({serde})]")));
            code.line(format!("{name}: {of_type},"));
        }
    });
    code.blank();
    code.block(format!("impl {name}"), |code| {
        code.block(format!("fn save({parameters}) -> Self"), |code| {
            code.list(
                "Self",
                "",
                parts.iter().map(|part| match part.name == part.value {
                    true => format!("{},", part.name),
                    false => format!("{}: {},", part.name, part.value),
                }),
            );
        });
        code.blank();
        more(code);
    });
}

fn section_type(section: &Section) -> String {
    Case::Camel.convert(section.key)
}

fn write_save(rust: Rust, saves: &Saves, code: &mut Code) {
    let plan = rust.plan;
    let mut parts = vec![Part::required(
        "active",
        "Layer",
        "Layer::save(&machine.active_layer(), machine.state())",
    )];
    if plan.has_stack() {
        let stack = format!("List<Layer, {}>", plan.stack_size);
        parts.push(Part::optional(
            "suspended",
            &stack,
            "List::of(machine.suspended().map(|it| Layer::save(it, it.state())))",
        ));
    }
    for section in &saves.sections {
        let name = section_type(section);
        parts.push(Part::optional(section.key, &name, format!("{name}::save(machine)")));
    }
    code.blank();
    write_struct("Save", &parts, "machine: &super::Machine", code, |code| {
        code.block("fn load(&self) -> Result<super::Machine, &'static str>", |code| {
            code.line("let mut machine = super::Machine::before_start();");
            if plan.has_stack() {
                code.block("for layer in self.suspended.iter()", |code| {
                    code.line("layer.load(&mut machine)?;");
                    code.line(format!("machine.{}();", plan.lifecycle.push_layer));
                });
            }
            code.line("self.active.load(&mut machine)?;");
            saves
                .sections
                .iter()
                .for_each(|it| code.line(format!("self.{}.load(&mut machine);", it.key)));
            code.line("Ok(machine)");
        });
    });
    code.items(
        "
        impl From<super::Machine> for Save {
            fn from(machine: super::Machine) -> Self {
                Self::save(&machine)
            }
        }

        impl TryFrom<Save> for super::Machine {
            type Error = &'static str;

            fn try_from(save: Save) -> Result<Self, Self::Error> {
                save.load()
            }
        }",
    );
}

/// Its default is what a new machine has, so that is what a save lacks gets.
fn write_section(rust: Rust, section: &Section, code: &mut Code) {
    let (name, cells) = (section_type(section), &rust.plan.cells);
    let stopped = rust.expr(&STOPPED);
    let parts = section.entries.iter().map(|entry| {
        let (cell, value) = (&cells[entry.cell], rust.expr(&entry.cell.into()));
        let (of_type, value) = match cell.of_type {
            Type::Plain(DataType::Float) => ("f32".to_owned(), format!("finite({value})")),
            _ if entry.may_be_stopped => {
                ("Option<u64>".to_owned(), format!("({value} != {stopped}).then_some({value})"))
            }
            of_type => (rust.type_name(of_type), value),
        };
        Part::keyed(&entry.key, &cell.name, &of_type, value)
    });
    let (owner, fresh) = match section.key {
        "cues" => ("Layer", ".active_layer()"),
        _ => ("Machine", ""),
    };
    code.blank();
    write_struct(
        &name,
        &parts.collect::<Vec<_>>(),
        &format!("machine: &super::{owner}"),
        code,
        |code| {
            code.block("fn load(&self, machine: &mut super::Machine)", |code| {
                for entry in &section.entries {
                    let or_stopped = if entry.may_be_stopped {
                        format!(".unwrap_or({stopped})")
                    } else {
                        String::new()
                    };
                    code.line(format!("let value = self.{}{or_stopped};", cells[entry.cell].name));
                    rust.write_body(&entry.load, code);
                }
            });
        },
    );
    code.blank();
    code.block(format!("impl Default for {name}"), |code| {
        code.block("fn default() -> Self", |code| {
            code.line(format!("Self::save(&super::Machine::before_start(){fresh})"));
        });
    });
}

fn write_layer(rust: Rust, saves: &Saves, code: &mut Code) {
    let (plan, of_layer) = (rust.plan, Rust { receiver: "layer", ..rust });
    let visit = |cues: bool| {
        let animation = saves.animation.as_ref().map(|it| of_layer.expr(it));
        let data = saves.visit_data.as_ref().map(|it| format!("Data::save({})", of_layer.expr(it)));
        let mut parts = vec![
            Part::required("state", "super::State", "state"),
            Part::required("time_ns", "u64", of_layer.expr(&saves.time)),
        ];
        parts.extend(
            animation.map(|it| Part::optional("animation", "Option<super::Animation>", it)),
        );
        parts.extend(cues.then(|| Part::optional("cues", "Cues", "Cues::save(layer)")));
        parts.extend(data.map(|it| Part::optional("data", "Data", it)));
        parts
    };
    let mut parts = visit(saves.cues.is_some());
    if plan.is_nested() {
        let others = "super::State::ALL.into_iter().filter(|&it| it != state && layer.is(it))";
        let value = format!("List::of({others}.map(|it| Visit::save(layer, it)))");
        parts.push(Part::optional("others", &format!("List<Visit, {}>", saves.most_others), value));
    }
    let visited = "layer: &super::Layer, state: super::State";
    let restore = |code: &mut Code| {
        code.block(
            "fn restore(&self, machine: &mut super::Machine) -> Result<(), &'static str>",
            |code| {
                let animation = saves.animation.as_ref().map(|_| "self.animation");
                let data = saves.visit_data.as_ref().map(|_| "data");
                if data.is_some() {
                    code.line("let data = self.data.load(machine, self.state)?;");
                }
                let arguments =
                    ["self.state", "self.time_ns"].into_iter().chain(animation).chain(data);
                code.line(format!("machine.{}({});", saves.restore.name, commas(arguments)));
                code.line("Ok(())");
            },
        );
    };
    code.blank();
    write_struct("Layer", &parts, visited, code, |code| {
        code.block(
            "fn load(&self, machine: &mut super::Machine) -> Result<(), &'static str>",
            |code| {
                if saves.cues.is_some() {
                    code.line("self.cues.load(machine);");
                }
                write_load_of_states(saves, &visit(false), code);
            },
        );
        code.blank();
        restore(code);
    });
    if plan.is_nested() {
        code.blank();
        write_struct("Visit", &visit(false), visited, code, restore);
    }
}

/// A state that is active now, and was not saved, is as if it had just been entered.
fn write_load_of_states(saves: &Saves, visit: &[Part], code: &mut Code) {
    let Some(nesting) = &saves.nesting else { return code.line("self.restore(machine)") };
    code.line(format!("machine.{}();", nesting.clear.name));
    code.block("for state in self.others.iter().map(|it| it.state).chain([self.state])", |code| {
        code.line(format!("machine.{}(state);", nesting.select.name));
    });
    code.line(format!("machine.{}();", nesting.trim.name));
    let blank = commas(visit[1..].iter().map(|part| format!("{}: Default::default()", part.name)));
    code.block("for state in super::State::ALL.into_iter().rev()", |code| {
        code.block("match self.others.iter().find(|it| it.state == state)", |code| {
            code.line("_ if !machine.is(state) => {}");
            code.line("_ if state == self.state => self.restore(machine)?,");
            code.line("Some(visit) => visit.restore(machine)?,");
            code.line(format!("None => Visit {{ state, {blank} }}.restore(machine)?,"));
        });
    });
    code.line("Ok(())");
}

fn write_data(rust: Rust, saves: &Saves, code: &mut Code) {
    let plan = rust.plan;
    let parts = saves.data.iter().map(|entry| {
        let (of_type, conversion) = match entry.data_type {
            DataType::Text => ("Text".to_owned(), ".map(Text)"),
            DataType::Float => ("f32".to_owned(), ".map(finite)"),
            data_type => (rust.type_name(Type::Plain(data_type)), ""),
        };
        let value = format!("data.{}(){conversion}", entry.getter);
        Part::keyed(&entry.key, &entry.getter, &format!("Option<{of_type}>"), value)
    });
    code.items("#[derive(Default)]");
    write_struct("Data", &parts.collect::<Vec<_>>(), "data: super::Data", code, |code| {
        let parameters = "&self, machine: &super::Machine, state: super::State";
        code.block(
            format!("fn load({parameters}){GAP}-> Result<super::Data, &'static str>"),
            |code| {
                code.line(format!(
                    "let mut loaded = machine.{}(state);",
                    plan.lifecycle.default_data
                ));
                plan.names.structs.keys().for_each(|&id| write_load_of_data(rust, saves, id, code));
                code.line("Ok(loaded)");
            },
        );
    });
}

fn write_load_of_data(rust: Rust, saves: &Saves, id: StateId, code: &mut Code) {
    let load = |field: &Field| {
        let place = format!("data.{}", rust.data_field(&field.name));
        let saved = &saves.data_entry(&field.name, field.data_type).getter;
        let text = if field.data_type == DataType::Text { ".map(Text::name)" } else { "" };
        match field.default {
            Some(_) => format!("{place} = self.{saved}{text}.unwrap_or({place});"),
            None => {
                format!(r#"{place} = self.{saved}{text}.ok_or("the state's data is missing")?;"#)
            }
        }
    };
    let head = format!("if let {} = &mut loaded", rust.data_variant(id, "data"));
    code.list(head, "", rust.plan.machine[id].fields.iter().map(load));
}

fn write_text(rust: Rust, code: &mut Code) {
    let machine = rust.plan.machine;
    let defaults =
        machine.states.iter().flat_map(|it| &it.fields).filter_map(|it| it.default.as_ref());
    let passed = machine.transitions.iter().flat_map(|it| &it.with).map(|(_, datum)| datum);
    let texts = defaults.chain(passed).filter(|datum| matches!(datum, Datum::Text(_)));
    let texts: BTreeSet<String> =
        texts.map(|text| rust.literal(&Literal::Plain(text.clone()))).collect();
    code.blank();
    code.line(format!("const KNOWN_TEXTS: [&str; {}] = [{}];", texts.len(), commas(&texts)));
    code.items(TEXT);
}
