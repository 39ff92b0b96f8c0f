//! The plain classes that a save is made of.

use super::syntax::{CSharp, write_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::Saves;
use crate::codegen::printer::Printer;
use crate::model::DataType;

pub const MAP: &str = "global::System.Collections.Generic.Dictionary<string, object>";
pub const LIST: &str = "global::System.Collections.Generic.List";

/// Json.NET goes by these, and System.Text.Json by what is public.
const CONTRACT: &str = "[global::System.Runtime.Serialization.DataContract]";
const MEMBER: &str = "global::System.Runtime.Serialization.DataMember";

pub fn write(sharp: CSharp, saves: &Saves, code: &mut Code) {
    let plan = sharp.plan;
    let (layers, visits) = (format!("{LIST}<SavedLayer>"), format!("{LIST}<SavedVisit>"));
    let member = |(of_type, name)| format!("[{MEMBER}] {}", property((of_type, name)));

    let mut parts = vec![("SavedLayer", "active")];
    parts.extend(plan.has_stack().then_some((layers.as_str(), "suspended")));
    parts.extend(saves.sections.iter().map(|section| (MAP, section.key)));
    write_doc(
        "A machine as plain data, in the shape that its Rust and TypeScript versions use too.",
        code,
    );
    code.list("public sealed class Save", "", parts.into_iter().map(property));

    let mut visit = vec![("string", "state"), ("ulong", "time_ns")];
    visit.extend(plan.stores_animation().then_some(("string", "animation")));
    code.items(CONTRACT);
    code.block("public class SavedVisit", |code| {
        visit.into_iter().for_each(|part| code.line(member(part)));
        if plan.has_data() {
            code.line(property((MAP, "data")));
            write_typed_data(sharp, saves, code);
        }
    });

    let cues = saves.cues.as_ref().map(|_| (MAP, "cues"));
    let others = plan.is_nested().then_some((visits.as_str(), "others"));
    code.items(CONTRACT);
    code.list(
        "public sealed class SavedLayer : SavedVisit",
        "",
        cues.into_iter().chain(others).map(member),
    );
}

/// The field of `SavedVisit.Entries` for a key of data.
pub fn entry_field(saves: &Saves, key: &str) -> String {
    format!("entry{}", saves.data.iter().take_while(|entry| entry.key != key).count())
}

fn property((of_type, name): (&str, &str)) -> String {
    format!("public {of_type} {name} {{ get; set; }}")
}

/// The machine saves and loads through it too, or Unity would strip it as unused.
fn write_typed_data(sharp: CSharp, saves: &Saves, code: &mut Code) {
    let entries = saves.data.iter().map(|entry| {
        (
            sharp.string(&entry.key),
            entry_field(saves, &entry.key),
            entry.data_type == DataType::Text,
        )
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
