//! The structs `Machine` and `Layer`.

use super::syntax::{CSharp, INLINE, field_of, is_property, write_doc};
use super::tuning;
use crate::codegen::code::{BREAK, Code, commas};
use crate::codegen::plan::Cell;
use crate::codegen::plan::statement::{Routine, Statement, Type};
use crate::codegen::printer::{Printer, grouped, start_doc, with_doc};
use crate::model::name::code as quoted;
use crate::model::{DataType, limits};

const NANOS: &str = "
    /// <summary>Rounds up, so that `n` steps of `1 / n` make a second.</summary>
    $INLINE
    public static ulong Of(double seconds) =>
            seconds > 0 ? (ulong)(long)((seconds < $LONGEST ? seconds : $LONGEST) * 1e9 + 0.999) : 0;

    $INLINE
    internal static ulong Plus(ulong time, ulong more) {
        ulong sum = unchecked(time + more);
        return sum < time ? ulong.MaxValue : sum;
    }

    $INLINE
    internal static ulong Minus(ulong time, ulong less) => time > less ? time - less : 0;";

/// Nothing keeps a game from making a struct without `Start`. A release build pays nothing for this.
const START_CHECK: &str = r#"
    [global::System.Diagnostics.Conditional("DEBUG")]
    private readonly void checkStarted() {
        if (!started) {
            throw new global::System.InvalidOperationException("make the machine with Machine.Start");
        }
    }"#;

pub fn write(sharp: CSharp, code: &mut Code) {
    let (plan, machine) = (sharp.plan, sharp.plan.machine);
    let what =
        format!("The machine {}. Make one with `Start`. Times are seconds.", quoted(&machine.name));
    write_doc(&with_doc(&what, machine.doc.as_ref()), code);
    code.block("public partial struct Machine", |code| {
        write_constants(sharp, code);
        code.blank();
        write_fields(sharp, plan.cells.all.iter(), |cell| is_for_the_recorder(sharp, cell), code);
        (0..plan.stack_size).for_each(|place| code.line(format!("private Layer layer{place};")));
        if plan.has_stack() {
            code.line("private byte depth;");
        }
        code.line("private bool started;");
        write_steps(sharp, code);
        plan.queries.iter().for_each(|it| write_as_the_layer(sharp, it, code));
        plan.accessors.iter().for_each(|it| sharp.write_routine(it, "private", code));
        if plan.has_stack() {
            write_stack(sharp, code);
        }
        write_constructors(sharp, code);
        code.items(START_CHECK);
        plan.helpers.iter().for_each(|it| sharp.write_routine(it, "private", code));
    });
    write_doc("What is active, or what a `push` suspended, with all that it keeps.", code);
    code.block("public struct Layer", |code| {
        write_fields(sharp, plan.cells.in_layer(), |_| true, code);
        plan.queries.iter().for_each(|it| sharp.write_routine(it, "internal", code));
    });
    write_doc("Times in whole nanoseconds, which neither drift nor overflow.", code);
    code.block("public static class Nanos", |code| {
        code.lines(
            &NANOS
                .replace("$LONGEST", &grouped(limits::DURATION_SECONDS))
                .replace("$INLINE", INLINE),
        );
        if plan.needs_helpers() {
            code.items(tuning::HELPERS);
        }
    });
}

fn is_for_the_recorder(sharp: CSharp, cell: &Cell) -> bool {
    let cells = &sharp.plan.cells;
    let mut buttons = cells.went_down.keys().map(|id| &cells[cells.variables[id]]);
    cell.is_unsaved || buttons.any(|button| button.name == cell.name)
}

/// A struct keeps the order of its fields, so the widest go first and leave no gaps.
fn write_fields<'a>(
    sharp: CSharp,
    cells: impl Iterator<Item = &'a Cell>,
    is_internal: impl Fn(&Cell) -> bool,
    code: &mut Code,
) {
    let mut cells: Vec<_> = cells.collect();
    cells.sort_by_key(|cell| match cell.of_type {
        Type::Nanos | Type::Data => 0,
        Type::Plain(DataType::Int | DataType::Float) | Type::Optional(Type::Event) => 1,
        _ => 2,
    });
    for cell in cells {
        let access = if is_internal(cell) { "internal" } else { "private" };
        code.line(format!("{access} {} {};", sharp.type_name(cell.of_type), field_of(&cell.name)));
    }
}

fn write_constants(sharp: CSharp, code: &mut Code) {
    for constant in &sharp.plan.constants {
        let (of_type, value) = (sharp.type_name(constant.of_type), sharp.expr(&constant.value));
        write_doc(&constant.doc, code);
        code.line(format!("public const {of_type} {} = {value};", constant.name));
    }
}

fn write_steps(sharp: CSharp, code: &mut Code) {
    for inputs in sharp.plan.starts() {
        let typed = sharp.parameters(&[&inputs[..], &[("hooks".to_owned(), Type::Hooks)]].concat());
        write_doc(start_doc(&inputs), code);
        code.block(format!("public static Machine Start<H>({typed}) where H : IHooks"), |code| {
            code.line("Machine machine = BeforeStart();");
            sharp.write_setup(&inputs, code);
            code.line(format!("machine.{}(ref hooks);", sharp.plan.start));
            code.line("return machine;");
        });
        write_overloads(sharp, "static Machine", "Start", &inputs, code);
    }
    for step in &sharp.plan.steps {
        let mut checked = step.clone();
        checked.body.insert(0, Statement::Call("checkStarted".to_owned(), Vec::new()));
        sharp.write_routine(&checked, "private", code);
        write_overloads(sharp, &sharp.return_type(step), &step.name, &step.parameters[..1], code);
    }
}

/// For hooks that are a class, as `this` cannot be passed by `ref`, and for none.
fn write_overloads(
    sharp: CSharp,
    returns: &str,
    name: &str,
    inputs: &[(String, Type)],
    code: &mut Code,
) {
    let (typed, comma) = (sharp.parameters(inputs), if inputs.is_empty() { "" } else { ", " });
    let call = format!(
        "{name}({}{comma}ref hooks);",
        commas(inputs.iter().map(|(it, _)| sharp.local(it)))
    );
    code.blank();
    code.line(format!(
        "public {returns} {name}<H>({typed}{comma}H hooks) where H : class, IHooks =>{BREAK}{call}"
    ));
    if sharp.plan.machine.hooks.is_empty() {
        code.items(INLINE);
        code.block(format!("public {returns} {name}({typed})"), |code| {
            code.line("NoHooks hooks = default;");
            code.line(if returns == "void" { call } else { format!("return {call}") });
        });
    }
}

/// One that is a single expression is written out again, which spares a copy of the layer.
fn write_as_the_layer(sharp: CSharp, query: &Routine, code: &mut Code) {
    if let [Statement::Return(_)] = query.body[..] {
        return sharp.write_routine(query, "private", code);
    }
    let arguments = if is_property(query) { "" } else { "(state)" };
    write_doc(query.doc.as_deref().unwrap_or_default(), code);
    code.line(format!(
        "{} =>{BREAK}ActiveLayer().{}{arguments};",
        sharp.signature(query, "private"),
        query.name
    ));
}

fn write_constructors(sharp: CSharp, code: &mut Code) {
    let cells = &sharp.plan.cells;
    let initial =
        cells.all.iter().map(|it| format!("{} = {},", field_of(&it.name), sharp.expr(&it.initial)));
    let initial = initial.chain(["started = true,".to_owned()]);
    code.blank();
    code.list("private static Machine BeforeStart() => new Machine", ";", initial);
    let copies = cells.in_layer().map(|cell| format!("{0} = {0},", field_of(&cell.name)));
    code.blank();
    code.list("private readonly Layer ActiveLayer() => new Layer", ";", copies);
}

/// `layer0` is the top of the stack.
fn write_stack(sharp: CSharp, code: &mut Code) {
    let (plan, bottom) = (sharp.plan, sharp.plan.stack_size - 1);
    write_doc("How many layers are suspended.", code);
    code.line("public readonly int SuspendedCount => depth;");
    write_doc("A suspended layer, counted from the bottom.", code);
    code.block_with(
        "public readonly Layer Suspended(int place) => (depth - 1 - place) switch",
        ";",
        |code| {
            (0..=bottom).for_each(|at| code.line(format!("{at} when place >= 0 => layer{at},")));
            code.line("_ => throw new global::System.ArgumentOutOfRangeException(nameof(place)),");
        },
    );
    code.blank();
    code.block(format!("private void {}()", plan.lifecycle.push_layer), |code| {
        (0..bottom).rev().for_each(|at| code.line(format!("layer{} = layer{at};", at + 1)));
        code.line("layer0 = ActiveLayer();");
        code.line("depth++;");
    });
    code.blank();
    code.block(format!("private void {}()", plan.lifecycle.pop_layer), |code| {
        plan.cells
            .in_layer()
            .for_each(|it| code.line(format!("{0} = layer0.{0};", field_of(&it.name))));
        (0..bottom).for_each(|at| code.line(format!("layer{at} = layer{};", at + 1)));
        code.line(format!("layer{bottom} = default;"));
        code.line("depth--;");
    });
}
