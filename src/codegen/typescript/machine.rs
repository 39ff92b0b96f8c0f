//! The classes `Layer` and `Machine`.

use super::saving;
use super::syntax::{TypeScript, write_doc};
use crate::codegen::code::Code;
use crate::codegen::printer::{Printer, grouped, start_doc, with_doc};
use crate::model::limits;
use crate::model::name::code as quoted;

const STACK: &str = "
    /** The suspended layers, from the bottom up. They change with the machine. */
    get suspended(): readonly Layer[] {
      return this._stack.slice(0, this._depth);
    }";

const TO_DATA: &str = r#"
    protected toData(target: Target): Data {
      return typeof target === "string"
        ? this.DEFAULT(target)
        : ({ ...this.DEFAULT(target.state), ...target } as Data);
    }"#;

pub fn write(script: TypeScript, code: &mut Code) {
    let (plan, machine) = (script.plan, script.plan.machine);
    write_doc(
        "Seconds as whole nanoseconds, rounded up so that `n` steps of `1 / n` make a second.",
        code,
    );
    code.block("export function toNanos(seconds: number): number", |code| {
        let longest = grouped(limits::DURATION_SECONDS);
        code.line(format!(
            "return seconds > 0 ? Math.floor(Math.min(seconds, {longest}) * 1e9 + 0.999) : 0;"
        ));
    });
    write_layer(script, code);
    write_doc(
        &with_doc(&format!("The machine {}.", quoted(&machine.name)), machine.doc.as_ref()),
        code,
    );
    code.block("export class Machine extends Layer", |code| {
        write_constants(script, code);
        code.blank();
        write_cells(script, false, code);
        if plan.has_stack() {
            let layers = vec!["new Layer()"; plan.stack_size].join(", ");
            code.line(format!("protected readonly _stack: readonly Layer[] = [{layers}];"));
            code.line("protected _depth = 0;");
        }
        write_steps(script, code);
        if plan.has_stack() {
            code.items(STACK);
        }
        plan.accessors.iter().for_each(|it| script.write_routine(it, code));
        write_copying(script, code);
        if let Some(saves) = &plan.saves {
            saving::write_methods(script, saves, code);
        }
        write_helpers(script, code);
    });
}

fn write_cells(script: TypeScript, is_in_layer: bool, code: &mut Code) {
    for cell in script.plan.cells.all.iter().filter(|cell| cell.is_in_layer == is_in_layer) {
        let (of_type, initial) = (script.type_name(cell.of_type), script.expr(&cell.initial));
        code.line(format!("protected _{}: {of_type} = {initial};", cell.name));
    }
}

fn write_layer(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    write_doc(
        "What is active, or what a `push` suspended, with all that it keeps. Times are seconds.",
        code,
    );
    code.block("export class Layer", |code| {
        write_cells(script, true, code);
        plan.queries.iter().for_each(|it| script.write_routine(it, code));
        code.blank();
        let copies = plan.cells.in_layer().map(|cell| format!("to._{0} = from._{0};", cell.name));
        code.list("protected static copyLayer(from: Layer, to: Layer): void", "", copies);
    });
}

fn write_constants(script: TypeScript, code: &mut Code) {
    for constant in &script.plan.constants {
        write_doc(&constant.doc, code);
        code.line(format!(
            "static readonly {}: number = {};",
            constant.name,
            script.expr(&constant.value)
        ));
    }
}

fn write_steps(script: TypeScript, code: &mut Code) {
    let ([typed, _], inputs) =
        (script.start_inputs(), script.plan.starts().pop().unwrap_or_default());
    code.blank();
    code.block("private constructor()", |code| code.line("super();"));
    write_doc(start_doc(&inputs), code);
    code.block(format!("static start({typed}): Machine"), |code| {
        code.line("const machine = new Machine();");
        script.write_setup(&inputs, code);
        code.line(format!("machine.{}(hooks);", script.plan.start));
        code.line("return machine;");
    });
    script.plan.steps.iter().for_each(|step| script.write_routine(step, code));
}

fn write_copying(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    code.items(
        "
        /** A copy that goes its own way from here. */
        clone(): Machine {
          const copy = new Machine();
          copy.copyFrom(this);
          return copy;
        }

        /** Becomes what `other` is, with no allocation: a rollback. */",
    );
    code.block("copyFrom(other: Machine): void", |code| {
        code.line("Layer.copyLayer(other, this);");
        for cell in plan.cells.all.iter().filter(|cell| !cell.is_in_layer) {
            code.line(format!("this._{0} = other._{0};", cell.name));
        }
        if plan.has_stack() {
            code.line("this._depth = other._depth;");
            code.block("for (let place = 0; place < this._depth; place++)", |code| {
                code.line("Layer.copyLayer(other._stack[place]!, this._stack[place]!);");
            });
        }
    });
}

fn write_helpers(script: TypeScript, code: &mut Code) {
    let (plan, names) = (script.plan, &script.plan.lifecycle);
    plan.helpers.iter().for_each(|it| script.write_routine(it, code));
    if plan.has_data() {
        code.items(&TO_DATA.replace("DEFAULT", &names.default_data));
    }
    if plan.has_stack() {
        let push = (&names.push_layer, "Layer.copyLayer(this, this._stack[this._depth++]!);");
        let pop = (&names.pop_layer, "Layer.copyLayer(this._stack[--this._depth]!, this);");
        for (name, body) in [push, pop] {
            code.blank();
            code.block(format!("protected {name}(): void"), |code| code.line(body));
        }
    }
}
