//! Saves, as plain objects for `JSON.stringify` and from `JSON.parse`.

use super::syntax::{TypeScript, datum, write_doc};
use crate::codegen::code::{Code, GAP, chained, commas};
use crate::codegen::plan::statement::Type;
use crate::codegen::plan::{Saves, Section};
use crate::codegen::printer::Printer;
use crate::model::name::as_string;
use crate::model::{DataType, Field};

const TYPES: &str = "
    export type SavedMap = Record<string, boolean | number | string | null>;

    export interface SavedLayer {
      state: string;
      time_ns: number;
      animation?: string | null;
      cues?: SavedMap;
      data?: SavedMap;
      others?: SavedLayer[];
    }";

const HELPERS: [(&str, &str); 8] = [
    (
        "saved(",
        "
        /** What a save has under `key`: one value, or none. */
        function saved<T>(map: object | undefined, key: string, read: (value: unknown) => T): T[] {
          const value: unknown = Object.getOwnPropertyDescriptor(map ?? {}, key)?.value;
          return value === undefined || value === null ? [] : [read(value)];
        }",
    ),
    (
        "readBool",
        r#"
        function readBool(value: unknown): boolean {
          return typeof value === "boolean" ? value : refuse(`${JSON.stringify(value)} is not a bool`);
        }"#,
    ),
    (
        "readText",
        r#"
        function readText(value: unknown): string {
          return typeof value === "string" ? value : refuse(`${JSON.stringify(value)} is not text`);
        }"#,
    ),
    (
        "readFloat",
        "
        function readFloat(value: unknown): number {
          return Math.fround(readNumber(value));
        }",
    ),
    (
        "readNanos",
        "
        function readNanos(value: unknown): number {
          return Math.max(Math.floor(readNumber(value)), 0);
        }

        /** A time that the other languages can read. */
        function savedNanos(nanos: number): number {
          return Math.min(nanos, 9e18);
        }",
    ),
    (
        "readNumber",
        r#"
        function readNumber(value: unknown): number {
          return typeof value === "number" ? value : refuse(`${JSON.stringify(value)} is not a number`);
        }"#,
    ),
    (
        "oneOf(",
        r#"
        function oneOf<T>(names: readonly T[]): (value: unknown) => T {
          return (value) =>
            names.find((name) => name === value) ?? refuse(`${JSON.stringify(value)} is not a known name`);
        }"#,
    ),
    (
        "refuse(",
        "
        function refuse(cause: string): never {
          throw new Error(`cannot load the save: ${cause}`);
        }",
    ),
];

pub fn write_types(saves: &Saves, code: &mut Code) {
    write_doc("A machine as plain data, in the shape that its Rust and C# versions use too.", code);
    code.block("export interface Save", |code| {
        code.line("active: SavedLayer;");
        code.line("suspended?: SavedLayer[];");
        saves.sections.iter().for_each(|section| code.line(format!("{}?: SavedMap;", section.key)));
    });
    code.items(TYPES);
    code.helpers(&HELPERS);
}

pub fn write_methods(script: TypeScript, saves: &Saves, code: &mut Code) {
    write_save(script, saves, code);
    write_load(script, saves, code);
    write_save_of_layer(script, saves, code);
    write_load_of_layer(script, saves, code);
    write_load_of_visit(script, saves, code);
    saves.routines().for_each(|routine| script.write_routine(routine, &[], code));
}

/// A suspended layer is saved by making it the active one of a copy.
fn write_save(script: TypeScript, saves: &Saves, code: &mut Code) {
    write_doc("The machine as plain data, for `JSON.stringify`.", code);
    code.block("save(): Save", |code| {
        code.block_with("return", ";", |code| {
            code.line("active: this.saveLayer(),");
            if script.plan.has_stack() {
                code.block_with("suspended: this.suspended.map((layer) =>", "),", |code| {
                    code.line("const copy = new Machine();");
                    code.line("Layer.copyLayer(layer, copy);");
                    code.line("return copy.saveLayer();");
                });
            }
            saves.sections.iter().for_each(|section| write_section(script, section, code));
        });
    });
}

fn write_load(script: TypeScript, saves: &Saves, code: &mut Code) {
    let plan = script.plan;
    write_doc(
        "A machine as it was saved. It calls no hooks, and throws if the save does not fit.",
        code,
    );
    code.block("static load(save: Save): Machine", |code| {
        code.line("const machine = new Machine();");
        code.line("machine.loadAll(save);");
        code.line("return machine;");
    });
    code.blank();
    code.block("protected loadAll(save: Save): void", |code| {
        if plan.has_stack() {
            code.block("for (const layer of save.suspended ?? [])", |code| {
                code.block(format!("if (this._depth === {})", plan.stack_size), |code| {
                    code.line(r#"refuse("too many states are suspended");"#);
                });
                code.line("this.loadLayer(layer);");
                code.line(format!("this.{}();", plan.lifecycle.push_layer));
            });
        }
        code.line(r#"this.loadLayer(save.active ?? refuse("no state is active"));"#);
        saves
            .sections
            .iter()
            .for_each(|section| write_load_of_section(script, "save", section, code));
    });
}

/// Written plainly, `__proto__` would set the object's prototype.
fn key(name: &str) -> String {
    if name == "__proto__" { format!("[{}]", as_string(name)) } else { as_string(name) }
}

fn write_section(script: TypeScript, section: &Section, code: &mut Code) {
    let entries = section.entries.iter().map(|entry| {
        let value = script.expr(&entry.cell.into());
        let value = match script.plan.cells[entry.cell].of_type {
            _ if entry.may_be_stopped => format!("{value} === Infinity ? null : {value}"),
            Type::Plain(DataType::Float) => format!("finite({value})"),
            Type::Nanos => format!("savedNanos({value})"),
            _ => value,
        };
        format!("{}: {value},", key(&entry.key))
    });
    code.list(format!("{}:", section.key), ",", entries);
}

fn reader(script: TypeScript, of_type: Type) -> String {
    match of_type {
        Type::Plain(DataType::Bool) => "readBool".to_owned(),
        Type::Plain(DataType::Int) => "readNumber".to_owned(),
        Type::Plain(DataType::Float) => "readFloat".to_owned(),
        Type::Plain(DataType::Text) => "readText".to_owned(),
        Type::Nanos => "readNanos".to_owned(),
        _ => format!("oneOf({})", script.list_of(of_type)),
    }
}

fn write_load_of_section(script: TypeScript, owner: &str, section: &Section, code: &mut Code) {
    for entry in &section.entries {
        let read = reader(script, script.plan.cells[entry.cell].of_type);
        let saved = format!("saved({owner}.{}, {}, {read})", section.key, as_string(&entry.key));
        code.block(format!("for (const value of {saved})"), |code| {
            script.write_body(&entry.load, code)
        });
    }
}

fn write_save_of_layer(script: TypeScript, saves: &Saves, code: &mut Code) {
    code.blank();
    code.block("protected saveLayer(): SavedLayer", |code| {
        code.block_with("return", ";", |code| {
            code.line("...this.saveVisit(this.state),");
            saves.cues.iter().for_each(|cues| write_section(script, cues, code));
            if saves.nesting.is_some() {
                code.line("others: allStates");
                code.indented(|code| {
                    code.line(".filter((state) => state !== this.state && this.is(state))");
                    code.line(".map((state) => this.saveVisit(state)),");
                });
            }
        });
    });
    code.blank();
    code.block("protected saveVisit(state: State): SavedLayer", |code| {
        saves
            .visit_data
            .iter()
            .for_each(|data| code.line(format!("const data = {};", script.expr(data))));
        code.block_with("return", ";", |code| {
            code.line("state,");
            code.line(format!("time_ns: savedNanos({}),", script.expr(&saves.time)));
            saves
                .animation
                .iter()
                .for_each(|it| code.line(format!("animation: {},", script.expr(it))));
            let entries = saves.data.iter().map(|entry| {
                let holders =
                    entry.holders.iter().map(|&id| format!("data.state === {}", script.state(id)));
                let mut value = format!("data.{}", script.data_field(&entry.name));
                if entry.data_type == DataType::Float {
                    value = format!("finite({value})");
                }
                format!("{}: {} ? {value} : null,", key(&entry.key), chained(holders, "||"))
            });
            if script.plan.has_data() {
                code.list("data:", ",", entries);
            }
        });
    });
}

/// A state that is active now, and was not saved, is as if it had just been entered.
fn write_load_of_layer(script: TypeScript, saves: &Saves, code: &mut Code) {
    code.blank();
    code.block("protected loadLayer(layer: SavedLayer): void", |code| {
        if let Some(cues) = &saves.cues {
            script.write_body(&saves.reset_cues, code);
            write_load_of_section(script, "layer", cues, code);
        }
        let Some(nesting) = &saves.nesting else {
            return code.line("this.loadVisit(oneOf(allStates)(layer.state), layer);");
        };
        code.line("const visits = [...(layer.others ?? []), layer];");
        code.line(format!("this.{}();", nesting.clear.name));
        code.line(format!("visits.forEach((visit) => this.{}(oneOf(allStates)(visit.state)));", nesting.select.name));
        code.line(format!("this.{}();", nesting.trim.name));
        code.block("for (const state of allStates.filter((state) => this.is(state)).reverse())", |code| {
            code.line("this.loadVisit(state, visits.find((it) => it.state === state) ?? { state, time_ns: 0 });");
        });
    });
}

fn write_load_of_visit(script: TypeScript, saves: &Saves, code: &mut Code) {
    let plan = script.plan;
    let field = |field: &Field| {
        let (key, read) = (
            &saves.data_entry(&field.name, field.data_type).key,
            reader(script, Type::Plain(field.data_type)),
        );
        let default = field
            .default
            .as_ref()
            .map_or(r#"refuse("the state's data is missing")"#.to_owned(), datum);
        format!(
            "{}: saved(visit.data, {}, {read})[0] ??{GAP}{default},",
            script.data_field(&field.name),
            as_string(key)
        )
    };
    code.blank();
    code.block("protected loadVisit(state: State, visit: SavedLayer): void", |code| {
        let mut arguments = vec!["state", "readNanos(visit.time_ns)"];
        if plan.stores_animation() {
            code.line(
                r#"const animation = saved(visit, "animation", oneOf(allAnimations))[0] ?? null;"#,
            );
            arguments.push("animation");
        }
        if plan.has_data() {
            code.line(format!("let data = this.{}(state);", plan.lifecycle.default_data));
            arguments.push("data");
        }
        for &id in plan.names.structs.keys() {
            let fields =
                ["state,".to_owned()].into_iter().chain(plan.machine[id].fields.iter().map(field));
            code.block(format!("if (state === {})", script.state(id)), |it| {
                it.list("data =", ";", fields)
            });
        }
        code.line(format!("this.{}({});", saves.restore.name, commas(arguments)));
    });
}
