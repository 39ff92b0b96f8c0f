//! Saving to plain classes, for a JSON library to write, and loading from them.

use super::saved_classes::{self, LIST, MAP, entry_field};
use super::syntax::{CSharp, datum, write_doc};
use crate::codegen::code::{BREAK, Code, GAP, commas};
use crate::codegen::plan::statement::Type;
use crate::codegen::plan::{Saves, Section};
use crate::codegen::printer::Printer;
use crate::model::{DataType, Field};

/// A library gives a value of a map in a type of its own choice, so each is read from its text.
const READERS: &str = r#"
    private static readonly global::System.IFormatProvider invariant =
        global::System.Globalization.CultureInfo.InvariantCulture;

    /// <summary>What a save has under a key, or null.</summary>
    internal static object ValueAt($MAP map, string key) =>
        map != null && map.TryGetValue(key, out object value) ? value : null;

    internal static string TextAt($MAP map, string key) =>
        ValueAt(map, key) is object value ? AsString(value) : null;

    /// <summary>The same as one value, or none.</summary>
    internal static object[] At($MAP map, string key) =>
        ValueAt(map, key) is object value ? new[] { value } : new object[0];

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

pub fn write(sharp: CSharp, saves: &Saves, code: &mut Code) {
    saved_classes::write(sharp, saves, code);
    code.blank();
    code.block("public partial struct Machine", |code| {
        write_save(sharp, saves, code);
        write_load(sharp, saves, code);
        write_save_of_layer(sharp, saves, code);
        write_load_of_layer(sharp, saves, code);
        write_load_of_visit(sharp, saves, code);
        saves.routines().for_each(|routine| sharp.write_routine(routine, "private", code));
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

/// A suspended layer is saved by making it the active one of a copy.
fn write_save(sharp: CSharp, saves: &Saves, code: &mut Code) {
    write_doc("The machine as plain data, for a JSON library to write.", code);
    code.block("public readonly Save ToSave()", |code| {
        code.line("Save save = new() { active = SaveLayer() };");
        if sharp.plan.has_stack() {
            code.line("save.suspended = new();");
            code.block("for (Machine copy = this; copy.depth > 0;)", |code| {
                code.line(format!("copy.{}();", sharp.plan.lifecycle.pop_layer));
                code.line("save.suspended.Insert(0, copy.SaveLayer());");
            });
        }
        saves.sections.iter().for_each(|section| write_section(sharp, "save", section, code));
        code.line("return save;");
    });
}

fn write_load(sharp: CSharp, saves: &Saves, code: &mut Code) {
    let plan = sharp.plan;
    write_doc(
        "A machine as it was saved. It calls no hooks, and throws if the save does not fit.",
        code,
    );
    code.block("public static Machine FromSave(Save save)", |code| {
        code.line("Machine machine = BeforeStart();");
        code.line("machine.Load(save);");
        code.line("return machine;");
    });
    code.blank();
    code.block("private void Load(Save save)", |code| {
        if plan.has_stack() {
            code.block("foreach (SavedLayer layer in save.suspended ?? new())", |code| {
                code.block(format!("if (depth == {})", plan.stack_size), |code| {
                    code.line(r#"throw Saved.Refusal("too many states are suspended");"#);
                });
                code.line("LoadLayer(layer);");
                code.line(format!("{}();", plan.lifecycle.push_layer));
            });
        }
        code.line(r#"LoadLayer(save.active ?? throw Saved.Refusal("no state is active"));"#);
        saves
            .sections
            .iter()
            .for_each(|section| write_load_of_section(sharp, "save", section, code));
    });
}

fn write_section(sharp: CSharp, owner: &str, section: &Section, code: &mut Code) {
    let entries = section.entries.iter().map(|entry| {
        let value = sharp.expr(&entry.cell.into());
        let value = match sharp.plan.cells[entry.cell].of_type {
            _ if entry.may_be_stopped => {
                format!("{value} == ulong.MaxValue ? null : (object){value}")
            }
            Type::Plain(DataType::Float) => format!("Saved.Finite({value})"),
            Type::Plain(_) | Type::Nanos => value,
            _ => format!("{value}.Name()"),
        };
        format!("[{}] = {value},", sharp.string(&entry.key))
    });
    code.list(format!("{owner}.{} = new()", section.key), ";", entries);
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

fn write_load_of_section(sharp: CSharp, owner: &str, section: &Section, code: &mut Code) {
    for entry in &section.entries {
        let key = sharp.string(&entry.key);
        code.block(
            format!("foreach (object saved in Saved.At({owner}.{}, {key}))", section.key),
            |code| {
                let of_type = sharp.plan.cells[entry.cell].of_type;
                code.line(sharp.declaration("value", of_type, &read(sharp, of_type, "saved")));
                sharp.write_body(&entry.load, code);
            },
        );
    }
}

fn write_save_of_layer(sharp: CSharp, saves: &Saves, code: &mut Code) {
    code.blank();
    code.block("private readonly SavedLayer SaveLayer()", |code| {
        code.line("SavedLayer layer = new();");
        code.line("SaveVisit(State, layer);");
        saves.cues.iter().for_each(|cues| write_section(sharp, "layer", cues, code));
        if saves.nesting.is_some() {
            code.line("layer.others = new();");
            code.block(sharp.each_state(), |code| {
                code.block("if (state != State && Is(state))", |code| {
                    code.line("layer.others.Add(SaveVisit(state, new SavedVisit()));");
                });
            });
        }
        code.line("return layer;");
    });
    code.blank();
    code.block("private readonly SavedVisit SaveVisit(State state, SavedVisit visit)", |code| {
        code.line("visit.state = state.Name();");
        code.line(format!("visit.time_ns = {};", sharp.expr(&saves.time)));
        saves
            .animation
            .iter()
            .for_each(|it| code.line(format!("visit.animation = {}?.Name();", sharp.expr(it))));
        if let Some(data) = &saves.visit_data {
            code.line(format!("Data data = {};", sharp.expr(data)));
            let entries = saves.data.iter().map(|entry| {
                let (field, value) =
                    (entry_field(saves, &entry.key), format!("data.{}", entry.getter));
                match entry.data_type {
                    DataType::Float => format!(
                        "{field} = {value} == null ? null : (object)Saved.Finite({value}.Value),"
                    ),
                    _ => format!("{field} = {value},"),
                }
            });
            code.list("visit.Typed = new()", ";", entries);
        }
        code.line("return visit;");
    });
}

/// A state that is active now, and was not saved, is as if it had just been entered.
fn write_load_of_layer(sharp: CSharp, saves: &Saves, code: &mut Code) {
    code.blank();
    code.block("private void LoadLayer(SavedLayer layer)", |code| {
        if let Some(cues) = &saves.cues {
            sharp.write_body(&saves.reset_cues, code);
            write_load_of_section(sharp, "layer", cues, code);
        }
        let Some(nesting) = &saves.nesting else {
            return code.line("LoadVisit(Saved.ReadState(layer.state), layer);");
        };
        code.line(format!("{LIST}<SavedVisit> visits = new(layer.others ?? new()) {{ layer }};"));
        code.line(format!("{}();", nesting.clear.name));
        code.block("foreach (SavedVisit visit in visits)", |code| {
            code.line(format!("{}(Saved.ReadState(visit.state));", nesting.select.name));
        });
        code.line(format!("{}();", nesting.trim.name));
        let last = sharp.plan.machine.states.len() - 1;
        code.block(format!("for (int place = {last}; place >= 0; place--)"), |code| {
            code.line("State state = (State)place;");
            code.block("if (Is(state))", |code| {
                code.line("LoadVisit(state, visits.Find(it => it.state == state.Name()) ?? new SavedVisit());");
            });
        });
    });
}

fn write_load_of_visit(sharp: CSharp, saves: &Saves, code: &mut Code) {
    let plan = sharp.plan;
    let load = |field: &Field| {
        let entry = saves.data_entry(&field.name, field.data_type);
        let missing = r#"throw Saved.Refusal("the state's data is missing")"#;
        let default = field.default.as_ref().map_or(missing.to_owned(), datum);
        let saved = format!("saved?.{}{GAP}?? {default}", entry_field(saves, &entry.key));
        format!("data.{} = {};", entry.getter, read(sharp, Type::Plain(field.data_type), &saved))
    };
    code.blank();
    code.block("private void LoadVisit(State state, SavedVisit visit)", |code| {
        let mut arguments = vec!["state", "visit.time_ns"];
        if plan.stores_animation() {
            code.line("Clip? animation = visit.animation == null ? (Clip?)null : Saved.ReadClip(visit.animation);");
            arguments.push("animation");
        }
        if plan.has_data() {
            code.line(format!("Data data = {}(state);", plan.lifecycle.default_data));
            code.line("SavedVisit.Entries saved = visit.Typed;");
            arguments.push("data");
        }
        for &id in plan.names.structs.keys() {
            code.list(format!("if (state == {})", sharp.state(id)), "", plan.machine[id].fields.iter().map(load));
        }
        code.line(format!("{}({});", saves.restore.name, commas(arguments)));
    });
}
