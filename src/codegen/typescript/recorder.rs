//! `Recorder`, which wraps a machine and writes its input as a script.

use super::syntax::{Place, TypeScript, write_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::Type;
use crate::codegen::plan::{Setter, Written};
use crate::codegen::printer::{Printer, grouped};
use crate::model::DataType;
use crate::model::name::as_string;

/// A step is written before it is made, so that the script of a crash ends with its cause.
const METHODS: &str = r#"
    /** The machine, to read. What is done to it directly is not recorded. */
    readonly machine: Machine;
    private readonly write: (line: string) => void;

    /** Starts a machine and its script. Each line comes with its line break. */
    constructor(write: (line: string) => void, $HOOKS) {
      this.write = write;
      write($HEADING + "\n");
      this.machine = Machine.start(hooks);
    }

    /** As `Machine.tick`. */
    tick(seconds: number, $HOOKS): boolean {
      return this.tickNanos(toNanos(seconds), hooks);
    }

    /** As `Machine.tickNanos`. */
    tickNanos(nanos: number, $HOOKS): boolean {
      const dt = `${Math.floor(nanos / 1e9)}.${String(nanos % 1e9).padStart(9, "0")}`;
      this.write(nanos === $TICK ? "tick\n" : `tick dt=${dt}s\n`);
      return this.writeOutcome(this.machine.tickNanos(nanos, hooks));
    }

    private writeOutcome(taken: boolean): boolean {
      if (taken) {
        this.write(`expect state ${label(this.machine.state)}\n`);
      }
      return taken;
    }"#;

const SPELLING: &str = r#"
    function label(name: string): string {
      return /^[\p{L}\p{N}_-]+$/u.test(name) ? name : quote(name);
    }

    function quote(text: string): string {
      const escape = (control: string) => `\\u{${control.charCodeAt(0).toString(16)}}`;
      return `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, escape)}"`;
    }"#;

pub fn write(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    let methods = METHODS
        .replace("$HOOKS", &script.hooks_parameter("hooks"))
        .replace("$TICK", &grouped(plan.machine.tick_length()))
        .replace("$HEADING", &as_string(&plan.recording_heading()));
    write_doc("A machine that writes all it is fed as a script, which `fsm sim` replays.", code);
    code.block("export class Recorder", |code| {
        code.lines(&methods);
        TypeScript { place: Place::Recorder, ..script }.write_routine(&plan.advance, &[], code);
        write_send(script, code);
        write_travel(script, code);
        plan.setters.iter().for_each(|setter| write_setter(script, setter, code));
    });
    code.items(SPELLING);
}

fn write_send(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    let name = if plan.cells.event.is_some() { "nameOf(event)" } else { "event" };
    let cases = plan.written_events().into_iter().map(|(id, fields)| {
        let fields = fields.iter().map(|field| written(field, &script.field(id, field.what)));
        (format!("{name} === {}", as_string(&plan.machine[id].name)), fields.collect())
    });
    write_doc("As `Machine.send`.", code);
    code.block(script.signature(&plan.steps.send), |code| {
        write_line(&format!(r#""send " + label({name})"#), cases.collect(), code);
        code.line("return this.writeOutcome(this.machine.send(event, hooks));");
    });
}

fn write_travel(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    let cases = plan.written_targets().into_iter().map(|(id, fields)| {
        let fields = fields
            .iter()
            .map(|it| written(it, &format!("data.{}", script.data_field(&it.what.name))));
        (format!("data.state === {}", script.state(id)), fields.collect())
    });
    write_doc("As `Machine.travel`.", code);
    code.block(script.signature(&plan.steps.travel), |code| {
        if plan.has_data() {
            code.line(r#"const data = this.machine["toData"](target);"#);
        }
        let state = if plan.has_data() { "data.state" } else { "target" };
        write_line(&format!(r#""travel " + label({state})"#), cases.collect(), code);
        code.line("this.machine.travel(target, hooks);");
    });
}

/// Each case is a test, and what goes on the line if that holds.
fn write_line(start: &str, cases: Vec<(String, Vec<String>)>, code: &mut Code) {
    code.line(format!("{} line = {start};", if cases.is_empty() { "const" } else { "let" }));
    for (test, parts) in cases {
        code.list(format!("if ({test})"), "", parts.iter().map(|part| format!("line += {part};")));
    }
    code.line(r#"this.write(line + "\n");"#);
}

/// Games set every parameter on every frame, so only a change is written.
fn write_setter(script: TypeScript, setter: &Setter, code: &mut Code) {
    let routine = &setter.routine;
    let arguments = commas(routine.parameters.iter().map(|(name, _)| name));
    let call = format!("this.machine.{}({arguments});", routine.name);
    let value = format!("this.machine.{}", script.plan.cells[setter.cell].name);
    let line = written(&script.plan.written_setting(setter.variable), &value);
    let write = format!(r#"this.write({line} + "\n");"#);
    write_doc(routine.doc.as_deref().unwrap_or_default(), code);
    code.block(script.signature(routine), |code| {
        if setter.renews {
            return [call, write].iter().for_each(|line| code.line(line));
        }
        code.line(format!("const old = {value};"));
        code.line(call);
        code.block(format!("if ({value} !== old)"), |code| code.line(write));
    });
}

fn written<T>(written: &Written<T>, value: &str) -> String {
    let value = match written.of_type {
        Type::Plain(DataType::Text) => format!("quote({value})"),
        Type::Plain(DataType::Float) => format!("finite({value})"),
        Type::Plain(DataType::Int) => format!("whole({value})"),
        Type::Enum(_) => format!("label({value})"),
        _ => value.to_owned(),
    };
    format!("{} + {value}", as_string(&written.before))
}
