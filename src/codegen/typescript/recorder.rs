//! `Recorder`, which wraps a machine and writes its input as a script.

use super::syntax::{TypeScript, write_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::Recorder;
use crate::codegen::plan::statement::Type;
use crate::codegen::printer::{Place, Printer, RecorderSyntax};
use crate::model::DataType;
use crate::model::name::as_string;

const FIELDS: &str = r#"
    /** The machine, to read. What is done to it directly is not recorded. */
    readonly machine: Machine;
    private readonly write: (line: string) => void;
    private line = "";

    /** Starts a machine and its script. Each line comes with its line break. */
    "#;

const METHODS: &str = r#"
    private writeValue(before: string, value: boolean | number | string): void {
      this.line += before + value;
    }

    private endLine(text: string): void {
      const line = this.line + text + "\n";
      this.line = "";
      this.write(line);
    }"#;

const SPELLING: &str = r#"
    function label(name: string): string {
      return /^[\p{L}\p{N}_-]+$/u.test(name) ? name : quote(name);
    }

    function quote(text: string): string {
      const escape = (control: string) => `\\u{${control.charCodeAt(0).toString(16)}}`;
      return `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, escape)}"`;
    }"#;

pub fn write(script: TypeScript, recorder: &Recorder, code: &mut Code) {
    let script = TypeScript { place: Place::Recorder, ..script };
    let [typed, passed] = script.start_inputs();
    write_doc("A machine that writes all it is fed as a script, which `fsm sim` replays.", code);
    code.block("export class Recorder", |code| {
        code.lines(FIELDS);
        code.block(format!("constructor(write: (line: string) => void, {typed})"), |code| {
            code.line("this.write = write;");
            code.line(format!("this.endLine({});", as_string(&recorder.heading)));
            code.line(format!("this.machine = Machine.start({passed});"));
            script.write_body(&recorder.start, code);
        });
        code.items(METHODS);
        recorder.routines.iter().for_each(|routine| script.write_routine(routine, code));
    });
    code.items(SPELLING);
}

impl RecorderSyntax for TypeScript<'_> {
    fn spelt(&self, value: &str, of_type: Type) -> String {
        match of_type {
            Type::Plain(DataType::Bool) | Type::Fraction => value.to_owned(),
            Type::Seed => format!("ofSeed({value})"),
            Type::Plain(DataType::Int) => format!("whole({value})"),
            Type::Plain(DataType::Float) => format!("finite({value})"),
            Type::Plain(DataType::Text) => format!("quote({value})"),
            Type::Nanos => format!(
                r#"Math.floor({value} / 1e9) + "." + String({value} % 1e9).padStart(9, "0")"#
            ),
            Type::Event if self.plan.cells.event.is_some() => format!("label(nameOf({value}))"),
            _ => format!("label({value})"),
        }
    }
}
