//! Saving to plain classes, for a JSON library to write, and loading from them.

use super::saved_classes::{self, MAP, entry_field};
use super::syntax::CSharp;
use crate::codegen::code::{BREAK, Code, GAP};
use crate::codegen::plan::Saves;
use crate::codegen::plan::statement::{Part, Shape, Type};
use crate::codegen::printer::{Printer, SaveSyntax};
use crate::model::DataType;

const METHODS: &str = "
    /// <summary>The machine as plain data, for a JSON library to write.</summary>
    public readonly Save ToSave() {
        Machine copy = this;
        return copy.$PACK();
    }

    /// <summary>A machine as it was saved. It calls no hooks, and throws if the save does not fit.</summary>
    public static Machine FromSave(Save save) {
        Machine machine = BeforeStart();
        machine.$UNPACK(save);
        return machine;
    }";

/// A library gives a value of a map in a type of its own choice, so each is read from its text.
const READERS: &str = r#"
    private static readonly global::System.IFormatProvider invariant =
        global::System.Globalization.CultureInfo.InvariantCulture;

    /// <summary>What a save has under a key, or null.</summary>
    internal static object ValueAt($MAP map, string key) =>
        map != null && map.TryGetValue(key, out object value) ? value : null;

    internal static string TextAt($MAP map, string key) =>
        ValueAt(map, key) is object value ? AsString(value) : null;

    internal static string AsString(object value) => global::System.Convert.ToString(value, invariant);

    internal static bool AsBool(object value) => bool.Parse(AsString(value));

    internal static ulong AsNanos(object value) => ulong.Parse(AsString(value), invariant);

    internal static int AsInt(object value) =>
        (int)global::System.Math.Max(int.MinValue, global::System.Math.Min(AsDouble(value), int.MaxValue));

    internal static float AsFloat(object value) => value is float exact ? exact : Finite((float)AsDouble(value));

    private static double AsDouble(object value) => double.Parse(AsString(value), invariant);

    /// <summary>JSON has no way to spell NaN or infinity.</summary>
    internal static float Finite(float value) =>
        float.IsNaN(value) ? 0
            : global::System.Math.Max(float.MinValue, global::System.Math.Min(value, float.MaxValue));

    internal static global::System.FormatException Refusal(string cause) => new(cause);"#;

const TUNED: &str = "
    /// <summary>The same, with another tuning than the defaults.</summary>
    public static Machine FromSave(Save save, Tuning tuning) {
        Machine machine = FromSave(save);
        machine.SetTuning(tuning);
        return machine;
    }";

pub fn write(sharp: CSharp, saves: &Saves, code: &mut Code) {
    saved_classes::write(sharp, saves, code);
    code.blank();
    code.block("public partial struct Machine", |code| {
        code.lines(&METHODS.replace("$PACK", &saves.pack).replace("$UNPACK", &saves.unpack));
        if sharp.plan.machine.has_knobs() {
            code.items(TUNED);
        }
        saves.routines.iter().for_each(|routine| sharp.write_routine(routine, "private", code));
    });
    code.blank();
    code.block("internal static class Saved", |code| {
        code.lines(&READERS.replace("$MAP", MAP));
        for listing in sharp.plan.names.listings(sharp.plan.machine) {
            let name = sharp.enum_name(listing.of_type);
            let refusal = r#"throw Refusal($"\"{name}\" is not a known name")"#;
            let parse =
                format!("Names.TryParse(AsString(name), out {name} value) ? value{GAP}: {refusal}");
            code.blank();
            code.line(format!("internal static {name} Read{name}(object name) =>{BREAK}{parse};"));
        }
    });
}

fn read(sharp: CSharp, of_type: Type, value: &str) -> String {
    match of_type {
        Type::Plain(DataType::Bool) => format!("Saved.AsBool({value})"),
        Type::Plain(DataType::Int) => format!("Saved.AsInt({value})"),
        Type::Plain(DataType::Float) => format!("Saved.AsFloat({value})"),
        Type::Plain(DataType::Text) => format!("Saved.AsString({value})"),
        Type::Nanos => format!("Saved.AsNanos({value})"),
        _ => format!("Saved.Read{}({value})", sharp.type_name(of_type)),
    }
}

/// The machine saves and loads `data` through `Typed` too, or Unity would strip that as unused.
fn property(key: &str) -> &str {
    if key == "data" { "Typed" } else { key }
}

impl SaveSyntax for CSharp<'_> {
    fn saved_type(&self, shape: Shape) -> String {
        let name = match shape {
            Shape::Save => "Save",
            Shape::Layer => "SavedLayer",
            Shape::Visit => "SavedVisit",
            Shape::DATA => "SavedVisit.Entries",
            Shape::Map(_) => MAP,
        };
        name.to_owned()
    }

    fn stored(&self, shape: Shape, part: &Part) -> String {
        let value = self.expr(&part.value);
        let mut value = match part.of_type {
            Type::Plain(DataType::Float) => format!("Saved.Finite({value})"),
            Type::State | Type::Enum(_) => format!("{value}.Name()"),
            Type::Optional(_) => format!("{value}?.Name()"),
            _ => value,
        };
        if let Some(test) = &part.only_if {
            let cast = if part.of_type == Type::Plain(DataType::Text) { "" } else { "(object)" };
            value = format!("({}){GAP}? {cast}{value} : null", self.expr(test));
        }
        match shape {
            Shape::DATA => format!("{} = {value}", entry_field(part)),
            Shape::Map(_) => format!("[{}] = {value}", self.string(&part.key)),
            _ => format!("{} = {value}", property(&part.key)),
        }
    }

    fn record(&self, _: Shape, parts: String) -> String {
        format!("new() {parts}")
    }

    fn part(&self, record: &str, key: &str, of_type: Type) -> String {
        let part = format!("{record}.{}", property(key));
        match of_type {
            Type::State => read(*self, of_type, &part),
            Type::Optional(&inner) => format!(
                "{part} == null ? null : ({}){}",
                self.type_name(of_type),
                read(*self, inner, &part)
            ),
            Type::Saved(Shape::Layer) => {
                format!("{part} ?? {}", self.refusal("no state is active"))
            }
            Type::List(..) => format!("{part} ?? new()"),
            _ => part,
        }
    }

    fn entry(&self, shape: Shape, map: &str, part: &Part, otherwise: &str) -> String {
        let saved = match shape {
            Shape::DATA => format!("{map}?.{}", entry_field(part)),
            _ => format!("Saved.ValueAt({map}, {})", self.string(&part.key)),
        };
        format!("{saved} == null ? {otherwise}{GAP}: {}", read(*self, part.of_type, &saved))
    }

    fn refusal(&self, cause: &str) -> String {
        format!("throw Saved.Refusal({})", self.string(cause))
    }

    fn each(&self, name: &str, shape: Shape, list: &str) -> String {
        format!("foreach ({} {name} in {list})", self.saved_type(shape))
    }

    fn prepend(&self, list: &str, item: &str) -> String {
        format!("{list}.Insert(0, {item});")
    }
}
