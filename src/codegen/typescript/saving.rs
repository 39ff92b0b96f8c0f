//! Saves, as plain objects for `JSON.stringify` and from `JSON.parse`.

use super::syntax::{TypeScript, write_doc};
use crate::codegen::code::{Code, GAP};
use crate::codegen::plan::Saves;
use crate::codegen::plan::statement::{Part, Shape, Type};
use crate::codegen::printer::{Printer, SaveSyntax};
use crate::model::DataType;
use crate::model::name::as_string;

const METHODS: &str = "
    /** The machine as plain data, for `JSON.stringify`. */
    save(): Save {
      return this.clone().$PACK();
    }

    /** A machine as it was saved. It calls no hooks, and throws if the save does not fit. */
    static load(save: Save$TUNING): Machine {
      const machine = new Machine();$TUNE
      machine.$UNPACK(save);
      return machine;
    }";

const TYPES: &str = "
    export type SavedMap = Record<string, boolean | number | string | null>;

    export interface SavedLayer {
      state: string;
      time_ns: number;
      animation?: string | null;
      cues?: SavedMap;
      luck?: SavedMap;
      data?: SavedMap;
      others?: SavedLayer[];
    }";

const HELPERS: [(&str, &str); 8] = [
    (
        "saved(",
        "
        /** What a save has under `key`, or null. */
        function saved<T>(map: object, key: string, read: (value: unknown) => T): T | null {
          const value: unknown = Object.getOwnPropertyDescriptor(map, key)?.value;
          return value === undefined || value === null ? null : read(value);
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
        let parts = saves.record(Shape::Save).into_iter().flat_map(|save| &save.parts);
        for map in parts.filter(|part| matches!(part.of_type, Type::Saved(Shape::Map(_)))) {
            code.line(format!("{}?: SavedMap;", map.key));
        }
    });
    code.items(TYPES);
    code.helpers(&HELPERS);
}

pub fn write_methods(script: TypeScript, saves: &Saves, code: &mut Code) {
    let (tuning, tune) = match script.plan.machine.has_knobs() {
        true => (", tuning: Tuning = Tuning.DEFAULT", "\n      machine.setTuning(tuning);"),
        false => ("", ""),
    };
    let methods = METHODS.replace("$TUNING", tuning).replace("$TUNE", tune);
    code.items(&methods.replace("$PACK", &saves.pack).replace("$UNPACK", &saves.unpack));
    saves.routines.iter().for_each(|routine| script.write_routine(routine, code));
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

impl SaveSyntax for TypeScript<'_> {
    fn saved_type(&self, shape: Shape) -> String {
        let name = match shape {
            Shape::Save => "Save",
            Shape::Layer | Shape::Visit => "SavedLayer",
            Shape::Map(_) => "SavedMap",
        };
        name.to_owned()
    }

    fn stored(&self, _: Shape, part: &Part) -> String {
        let value = self.expr(&part.value);
        let value = match part.of_type {
            Type::Plain(DataType::Float) => format!("finite({value})"),
            Type::Nanos => format!("savedNanos({value})"),
            _ => value,
        };
        // Written plainly, `__proto__` would set the object's prototype.
        let key = as_string(&part.key);
        let key = if part.key == "__proto__" { format!("[{key}]") } else { key };
        match &part.only_if {
            Some(test) => format!("{key}: {}{GAP}? {value} : null", self.expr(test)),
            None => format!("{key}: {value}"),
        }
    }

    fn record(&self, _: Shape, parts: String) -> String {
        parts
    }

    fn part(&self, record: &str, key: &str, of_type: Type) -> String {
        match of_type {
            Type::Optional(&inner) => {
                format!("saved({record}, {}, {})", as_string(key), reader(*self, inner))
            }
            Type::Saved(Shape::Layer) => {
                format!("{record}.{key} ?? {}", self.refusal("no state is active"))
            }
            Type::Saved(_) => format!("{record}.{key} ?? {{}}"),
            Type::List(..) => format!("{record}.{key} ?? []"),
            _ => format!("{}({record}.{key})", reader(*self, of_type)),
        }
    }

    fn entry(&self, _: Shape, map: &str, part: &Part, otherwise: &str) -> String {
        let (key, read) = (as_string(&part.key), reader(*self, part.of_type));
        format!("saved({map}, {key}, {read}){GAP}?? {otherwise}")
    }

    fn refusal(&self, cause: &str) -> String {
        format!("refuse({})", as_string(cause))
    }

    fn each(&self, name: &str, _: Shape, list: &str) -> String {
        format!("for (const {name} of {list})")
    }

    fn prepend(&self, list: &str, item: &str) -> String {
        format!("{list}.unshift({item});")
    }
}
