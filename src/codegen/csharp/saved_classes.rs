//! The plain classes that a save is made of.

use super::syntax::{CSharp, write_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::Saves;
use crate::codegen::plan::statement::{Part, Record, Shape, Type};
use crate::codegen::printer::Printer;
use crate::model::DataType;

pub const MAP: &str = "global::System.Collections.Generic.Dictionary<string, object>";

/// Json.NET goes by these, and System.Text.Json by what is public.
const CONTRACT: &str = "[global::System.Runtime.Serialization.DataContract]";
const MEMBER: &str = "global::System.Runtime.Serialization.DataMember";

pub fn write(sharp: CSharp, saves: &Saves, code: &mut Code) {
    let parts = |shape| saves.record(shape).into_iter().flat_map(|record| &record.parts);
    let member = |part| format!("[{MEMBER}] {}", property(sharp, part));
    let is_of_visit = |part: &&Part| !matches!(part.key.as_str(), "cues" | "luck" | "others");
    write_doc(
        "A machine as plain data, in the shape that its Rust and TypeScript versions use too.",
        code,
    );
    code.list("public sealed class Save", "", parts(Shape::Save).map(|it| property(sharp, it)));
    code.items(CONTRACT);
    code.block("public class SavedVisit", |code| {
        for part in parts(Shape::Layer).filter(is_of_visit) {
            code.line(if part.key == "data" { property(sharp, part) } else { member(part) });
        }
        saves.record(Shape::DATA).into_iter().for_each(|data| write_typed_data(sharp, data, code));
    });
    code.items(CONTRACT);
    let of_layer = parts(Shape::Layer).filter(|part| !is_of_visit(part));
    code.list("public sealed class SavedLayer : SavedVisit", "", of_layer.map(member));
}

/// The field of `SavedVisit.Entries` for a part of the data.
pub fn entry_field(part: &Part) -> String {
    format!("entry{}", part.name)
}

fn property(sharp: CSharp, part: &Part) -> String {
    let of_type = match part.of_type {
        Type::State | Type::ANIMATION_OR_NONE => "string".to_owned(),
        Type::Saved(Shape::Map(_)) => MAP.to_owned(),
        of_type => sharp.type_name(of_type),
    };
    format!("public {of_type} {} {{ get; set; }}", part.key)
}

fn write_typed_data(sharp: CSharp, data: &Record, code: &mut Code) {
    let entries = data.parts.iter().map(|it| {
        (sharp.string(&it.key), entry_field(it), it.of_type == Type::Plain(DataType::Text))
    });
    write_doc("`data` for Json.NET, which takes text for a date unless it is typed as text.", code);
    code.line(format!(r#"[{MEMBER}(Name = "data")]"#));
    code.block("internal Entries Typed", |code| {
        let from_map = entries.clone().map(|(key, field, is_text)| {
            format!("{field} = Saved.{}(data, {key}),", if is_text { "TextAt" } else { "ValueAt" })
        });
        code.list("get => data == null ? null : new Entries", ";", from_map);
        let to_map = entries.clone().map(|(key, field, _)| format!("[{key}] = value.{field},"));
        code.list("set => data = value == null ? null : new()", ";", to_map);
    });
    code.items(CONTRACT);
    let fields = entries.map(|(key, field, is_text)| {
        let of_type = if is_text { "string" } else { "object" };
        format!("[{MEMBER}(Name = {key})] internal {of_type} {field};")
    });
    code.list("internal sealed class Entries", "", fields);
}
