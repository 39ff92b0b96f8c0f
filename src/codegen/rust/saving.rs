//! Serde support. A machine is saved through a struct for each record of the plan's `Saves`.

use std::collections::BTreeSet;

use super::syntax::{Rust, start_item};
use super::{data, enums};
use crate::codegen::code::{Code, GAP, commas};
use crate::codegen::identifier::Case;
use crate::codegen::plan::Saves;
use crate::codegen::plan::statement::{Literal, Part, Record, Shape, Type};
use crate::codegen::printer::{Binding, Printer, SaveSyntax};
use crate::model::name::as_string;
use crate::model::{DataType, Datum};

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
        fn prepend(&mut self, item: T) {
            self.0.rotate_right(1);
            self.0[0] = Some(item);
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

const CONVERSIONS: &str = "
    impl From<super::Machine> for Save {
        fn from(mut machine: super::Machine) -> Self {
            machine.$PACK()
        }
    }

    impl TryFrom<Save> for super::Machine {
        type Error = &'static str;

        fn try_from(save: Save) -> Result<Self, Self::Error> {
            let mut machine = Self::before_start();
            machine.$UNPACK(save)?;
            Ok(machine)
        }
    }";

pub fn write(rust: Rust, saves: &Saves, code: &mut Code) {
    let (plan, rust) = (rust.plan, Rust { path: "super::", ..rust });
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
        saves.records.iter().for_each(|record| write_struct(rust, record, code));
        code.items(&CONVERSIONS.replace("$PACK", &saves.pack).replace("$UNPACK", &saves.unpack));
        code.blank();
        code.block("impl super::Machine", |code| {
            saves.routines.iter().for_each(|routine| rust.write_routine(routine, code));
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

/// A save may lack any entry of a map, and serde then takes it from the map's default.
fn write_struct(rust: Rust, record: &Record, code: &mut Code) {
    let (name, is_map) = (rust.saved_type(record.shape), matches!(record.shape, Shape::Map(_)));
    code.items("#[derive(Clone, Copy, Serialize, Deserialize)]");
    if is_map {
        code.line("#[serde(default)]");
    }
    let public = if record.shape == Shape::Save { "pub " } else { "" };
    code.block(format!("{public}struct {name}"), |code| {
        for part in &record.parts {
            if part.key != part.name {
                code.line(format!("#[serde(rename = {})]", as_string(&part.key)));
            }
            if !is_map && part.default.is_some() {
                code.line("#[serde(default)]");
            }
            let plain =
                if is_text(part) { "Text".to_owned() } else { rust.type_name(part.of_type) };
            let of_type = if part.only_if.is_some() { format!("Option<{plain}>") } else { plain };
            code.line(format!("{}: {of_type},", part.name));
        }
    });
    if is_map {
        let default = |part: &Part| match (&part.only_if, &part.default) {
            (None, Some(default)) => format!("{}: {},", part.name, rust.expr(default)),
            _ => format!("{}: None,", part.name),
        };
        code.blank();
        code.block(format!("impl Default for {name}"), |code| {
            code.block("fn default() -> Self", |code| {
                code.list("Self", "", record.parts.iter().map(default))
            });
        });
    }
}

fn is_text(part: &Part) -> bool {
    part.of_type == Type::Plain(DataType::Text)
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

impl SaveSyntax for Rust<'_> {
    const PASS_ON: &'static str = "?";

    fn saved_type(&self, shape: Shape) -> String {
        match shape {
            Shape::Save => "Save".to_owned(),
            Shape::Layer => "Layer".to_owned(),
            Shape::Visit => "Visit".to_owned(),
            Shape::Map(key) => Case::Camel.convert(key),
        }
    }

    fn stored(&self, _: Shape, part: &Part) -> String {
        let value = self.expr(&part.value);
        let value = match part.of_type {
            Type::Plain(DataType::Float) => format!("finite({value})"),
            Type::Plain(DataType::Text) => format!("Text({value})"),
            _ => value,
        };
        match &part.only_if {
            Some(test) => {
                format!("{}: {}.then_some({value})", part.name, self.operand(test, Binding::Tight))
            }
            None => format!("{}: {value}", part.name),
        }
    }

    fn record(&self, shape: Shape, parts: String) -> String {
        format!("{} {parts}", self.saved_type(shape))
    }

    fn part(&self, record: &str, key: &str, _: Type) -> String {
        format!("{record}.{key}")
    }

    fn entry(&self, _: Shape, map: &str, part: &Part, otherwise: &str) -> String {
        let (entry, inner) =
            (format!("{map}.{}", part.name), if is_text(part) { "Text(it)" } else { "it" });
        match part.only_if {
            Some(_) => {
                format!("if let Some({inner}) = {entry} {{ it }}{GAP}else {{ {otherwise} }}")
            }
            None => entry,
        }
    }

    fn refusal(&self, cause: &str) -> String {
        format!("return Err({})", as_string(cause))
    }

    fn each(&self, name: &str, _: Shape, list: &str) -> String {
        format!("for &{name} in {list}.iter()")
    }

    fn prepend(&self, list: &str, item: &str) -> String {
        format!("{list}.prepend({item});")
    }
}
