//! Serde support. A machine is saved through types of its own, so that the saved shape, which
//! has to stay loadable for ever, does not follow the machine's fields.

use std::collections::BTreeSet;

use super::code::Code;
use super::plan::Plan;
use super::{ALLOW, data, literal, machine};
use crate::model::{DataType, Datum, Kind, StateId, VariableId};

const DERIVE: &str = "#[derive(Clone, Copy, Serialize, Deserialize)]";
const DERIVE_DEFAULT: &str = "#[derive(Clone, Copy, Default, Serialize, Deserialize)]";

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

const STACK: &str = r#"
    impl Serialize for Stack {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            use serde::ser::SerializeSeq;
            let mut list = serializer.serialize_seq(Some(self.0.iter().flatten().count()))?;
            for layer in self.0.iter().flatten() {
                list.serialize_element(&Layer::save(*layer))?;
            }
            list.end()
        }
    }

    impl<'de> Deserialize<'de> for Stack {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Self::default())
        }
    }

    impl<'de> serde::de::Visitor<'de> for Stack {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of suspended states")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(mut self, mut seq: A) -> Result<Self, A::Error> {
            use serde::de::Error;
            let mut slots = self.0.iter_mut();
            while let Some(layer) = seq.next_element::<Layer>()? {
                let slot = slots.next().ok_or("too many states are suspended");
                *slot.map_err(Error::custom)? = Some(layer.load().map_err(Error::custom)?);
            }
            Ok(self)
        }
    }"#;

/// A field of one of the saved structs.
struct Entry {
    /// What a save calls it.
    key: String,
    field: String,
    rust_type: String,
}

pub fn write(plan: &Plan, code: &mut Code) {
    code.blank();
    code.line(ALLOW);
    code.block("mod saving", |code| {
        code.items(BY_NAME);
        code.blank();
        let enums = plan.enums.values().map(|it| (it.name.as_str(), "a value of the enum"));
        let fixed = [("State", "a state"), ("Event", "an event"), ("Animation", "an animation")];
        for (name, expected) in fixed.into_iter().chain(enums) {
            code.list("by_name!(", &[format!("super::{name}"), literal::string(expected)], ");");
        }
        write_save(plan, code);
        write_values(plan, code);
        write_layer(plan, code);
        if plan.has_stack() {
            code.blank();
            code.line("#[derive(Clone, Copy, Default)]");
            code.line(format!("struct Stack([Option<super::Layer>; {}]);", plan.stack_size));
            code.items(STACK);
        }
        if plan.has_data_of(DataType::Text) {
            write_text(plan, code);
        }
        if plan.has_floats() {
            code.items(data::FINITE);
        }
    });
}

/// The optional parts of a struct: each field, its type, and whether this machine has it.
fn write_parts(parts: &[(&str, &str, bool)], code: &mut Code) {
    for (name, rust_type, _) in parts.iter().filter(|(.., is_present)| *is_present) {
        code.line("#[serde(default)]");
        code.field(name, rust_type);
    }
}

fn write_save(plan: &Plan, code: &mut Code) {
    let has_values = machine::lasting_ids(plan).next().is_some();
    let has_held = !plan.edges.is_empty();
    code.blank();
    code.line(DERIVE);
    code.block("pub struct Save", |code| {
        code.field("active", "Layer");
        let stack = ("suspended", "Stack", plan.has_stack());
        write_parts(&[stack, ("values", "Values", has_values), ("held", "Held", has_held)], code);
    });

    code.blank();
    code.block("impl From<super::Machine> for Save", |code| {
        code.block("fn from(machine: super::Machine) -> Self", |code| {
            let mut fields = vec![("active", "Layer::save(machine.active_layer())".to_owned())];
            fields
                .extend(plan.has_stack().then(|| ("suspended", "Stack(machine.suspended)".into())));
            fields.extend(has_values.then(|| ("values", "Values::save(machine)".into())));
            if has_held {
                let held = |&id| (plan.variable(id), format!("machine.{}", plan.was_held(id)));
                let held: Vec<_> = plan.edges.iter().map(held).collect();
                code.struct_literal("let held = Held", &held, ";");
                fields.push(("held", "held".into()));
            }
            code.struct_literal("Self", &fields, "");
        });
    });

    code.blank();
    code.block("impl TryFrom<Save> for super::Machine", |code| {
        code.line("type Error = &'static str;");
        code.blank();
        code.block("fn try_from(save: Save) -> Result<Self, Self::Error>", |code| {
            write_load(plan, code);
        });
    });
    if has_held {
        write_flags("Held", plan.edges.iter().copied(), plan, code);
    }
}

fn write_load(plan: &Plan, code: &mut Code) {
    code.line("let mut machine = Self::before_start();");
    code.line("let active = save.active.load()?;");
    for (field, _) in machine::layer_fields(plan) {
        code.assign(&format!("machine.{field}"), &format!("active.{field}"));
    }
    if plan.has_stack() {
        code.line("machine.suspended = save.suspended.0;");
    }
    if machine::lasting_ids(plan).next().is_some() {
        code.line("save.values.load(&mut machine);");
    }
    if !plan.edges.is_empty() {
        code.line("let held = save.held;");
    }
    for &id in &plan.edges {
        let held = format!("held.{}", plan.variable(id));
        code.assign(&format!("machine.{}", plan.was_held(id)), &held);
    }
    code.line("Ok(machine)");
}

fn entry(plan: &Plan, id: VariableId) -> Entry {
    Entry {
        key: plan.machine[id].name.clone(),
        field: plan.variable(id).to_owned(),
        rust_type: plan.type_from("super::", id),
    }
}

fn write_flags(name: &str, ids: impl Iterator<Item = VariableId>, plan: &Plan, code: &mut Code) {
    write_entries(name, DERIVE_DEFAULT, ids.map(|id| entry(plan, id)), code);
}

fn write_entries(name: &str, derive: &str, entries: impl Iterator<Item = Entry>, code: &mut Code) {
    code.blank();
    code.line(derive);
    code.line("#[serde(default)]");
    code.block(format!("struct {name}"), |code| {
        for Entry { key, field, rust_type } in entries {
            if key != field {
                code.line(format!("#[serde(rename = {})]", literal::string(&key)));
            }
            code.field(&field, &rust_type);
        }
    });
}

/// A value that the save lacks gets its default, and one out of range is brought into it.
fn write_values(plan: &Plan, code: &mut Code) {
    let ids: Vec<VariableId> = machine::lasting_ids(plan).collect();
    if ids.is_empty() {
        return;
    }
    write_entries("Values", DERIVE, ids.iter().map(|&id| entry(plan, id)), code);
    code.items(
        "
        impl Default for Values {
            fn default() -> Self {
                Self::save(super::Machine::before_start())
            }
        }",
    );
    code.blank();
    code.block("impl Values", |code| {
        let place = |id| format!("machine.{}", plan.variable(id));
        code.block("fn save(machine: super::Machine) -> Self", |code| {
            let value = |id: VariableId| match plan.machine[id].kind {
                Kind::Float { .. } => format!("finite({})", place(id)),
                _ => place(id),
            };
            let fields: Vec<_> = ids.iter().map(|&id| (plan.variable(id), value(id))).collect();
            code.struct_literal("Self", &fields, "");
        });
        code.blank();
        code.block("fn load(self, machine: &mut super::Machine)", |code| {
            for &id in &ids {
                code.assign("let value", &format!("self.{}", plan.variable(id)));
                machine::write_store(plan, id, &place(id), "value", code);
            }
        });
    });
}

fn write_layer(plan: &Plan, code: &mut Code) {
    let has_cues = plan.cues().next().is_some();
    code.blank();
    code.line(DERIVE);
    code.block("struct Layer", |code| {
        code.field("state", "super::State");
        code.field("time_ns", "u64");
        let animation = ("animation", "Option<super::Animation>", plan.stores_animation);
        write_parts(
            &[animation, ("cues", "Cues", has_cues), ("data", "Data", plan.has_data())],
            code,
        );
    });

    let cues = |owner: &str| -> Vec<(&str, String)> {
        plan.cues()
            .map(|id| (plan.variable(id), format!("{owner}.{}", plan.variable(id))))
            .collect()
    };
    code.blank();
    code.block("impl Layer", |code| {
        code.block("fn save(layer: super::Layer) -> Self", |code| {
            let mut fields = vec![
                ("state", "layer.state()".to_owned()),
                ("time_ns", "layer.time_in_state".into()),
            ];
            fields.extend(plan.stores_animation.then(|| ("animation", "layer.animation".into())));
            if has_cues {
                code.struct_literal("let cues = Cues", &cues("layer"), ";");
                fields.push(("cues", "cues".into()));
            }
            fields.extend(plan.has_data().then(|| ("data", "Data::save(layer.data)".into())));
            code.struct_literal("Self", &fields, "");
        });
        code.blank();
        code.block("fn load(self) -> Result<super::Layer, &'static str>", |code| {
            let state = if plan.has_data() { "self.data.load(self.state)?" } else { "self.state" };
            let mut fields = vec![
                (plan.state_field().0, state.to_owned()),
                ("time_in_state", "self.time_ns".into()),
            ];
            fields.extend(plan.stores_animation.then(|| ("animation", "self.animation".into())));
            if has_cues {
                code.line("let cues = self.cues;");
                fields.extend(cues("cues"));
            }
            code.struct_literal("Ok(super::Layer", &fields, ")");
        });
    });
    if has_cues {
        write_flags("Cues", plan.cues(), plan, code);
    }
    if plan.has_data() {
        write_data(plan, code);
    }
}

/// One optional entry for each name of data, whichever states have it.
fn write_data(plan: &Plan, code: &mut Code) {
    let mut entries = Vec::new();
    let mut saved = Vec::new();
    for (&name, field) in &plan.fields {
        for &(data_type, _) in &field.types {
            let getter = field.getter(data_type);
            let mut key = name.clone();
            while field.types.len() > 1 && plan.fields.contains_key(&key) {
                key = format!("{key}:{}", data_type.name());
            }
            let (rust_type, value) = match data_type {
                DataType::Text => ("Text", format!("data.{getter}().map(Text)")),
                DataType::Float => ("f32", format!("data.{getter}().map(finite)")),
                _ => (literal::data_type(data_type), format!("data.{getter}()")),
            };
            saved.push((getter.clone(), value));
            entries.push(Entry { key, field: getter, rust_type: format!("Option<{rust_type}>") });
        }
    }
    write_entries("Data", DERIVE_DEFAULT, entries.into_iter(), code);
    code.blank();
    code.block("impl Data", |code| {
        code.block("fn save(data: super::Data) -> Self", |code| {
            let fields: Vec<_> = saved.iter().map(|(it, value)| (&**it, value.clone())).collect();
            code.struct_literal("Self", &fields, "");
        });
        code.blank();
        let head = "fn load(self, state: super::State) -> Result<super::Data, &'static str>";
        code.block(head, |code| {
            code.line("use super::{Data, State};");
            code.block_with("Ok(match state", ")", |code| {
                plan.machine.state_ids().for_each(|id| write_data_arm(plan, id, code));
            });
        });
    });
}

fn write_data_arm(plan: &Plan, id: StateId, code: &mut Code) {
    let variant = data::variant(plan, "Data", id, "data");
    let Some(name) = plan.structs.get(&id) else { return code.arm(&plan.state(id), &variant) };
    code.block(format!("{} =>", plan.state(id)), |code| {
        let defaults = data::values(plan, id, &Vec::new());
        code.struct_literal(&format!("let mut data = super::{name}"), &defaults, ";");
        for field in &plan.machine[id].fields {
            let place = format!("data.{}", plan.field(&field.name));
            let saved = format!("self.{}", plan.fields[&field.name].getter(field.data_type));
            let value = if field.data_type == DataType::Text { "value.0" } else { "value" };
            if field.default.is_some() {
                code.block(format!("if let Some(value) = {saved}"), |it| it.assign(&place, value));
            } else {
                code.assign("let value", &saved);
                code.line(r#"let value = value.ok_or("the state's data is missing")?;"#);
                code.assign(&place, value);
            }
        }
        code.line(variant);
    });
}

/// Text is `&'static str`, which a save can only become by being found again or being leaked.
fn write_text(plan: &Plan, code: &mut Code) {
    let machine = plan.machine;
    let defaults =
        machine.states.iter().flat_map(|it| &it.fields).filter_map(|it| it.default.as_ref());
    let passed = machine.transitions.iter().flat_map(|it| &it.with).map(|(_, datum)| datum);
    let texts = defaults.chain(passed).filter(|datum| matches!(datum, Datum::Text(_)));
    let texts: BTreeSet<String> = texts.map(literal::datum).collect();
    code.items(
        r#"
        #[derive(Clone, Copy)]
        struct Text(&'static str);

        by_name!(Text, "text");"#,
    );
    code.blank();
    code.block("impl Text", |code| {
        code.line("#[rustfmt::skip]");
        code.line(format!("const KNOWN: [&'static str; {}] = [", texts.len()));
        code.indented(|code| texts.iter().for_each(|text| code.line(format!("{text},"))));
        code.line("];");
        code.items(
            "
            fn name(self) -> &'static str {
                self.0
            }

            /// Text that the definition lacks came by `travel`. A copy is kept for good.
            fn from_name(text: &str) -> Option<Self> {
                extern crate alloc;
                let known = Self::KNOWN.into_iter().find(|known| *known == text);
                let keep = || &*alloc::boxed::Box::<str>::leak(text.into());
                Some(Self(known.unwrap_or_else(keep)))
            }",
        );
    });
}
