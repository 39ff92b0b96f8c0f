//! `Recorder`, which wraps a machine and writes its input as a script.

use super::syntax::{CSharp, write_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::Type;
use crate::codegen::plan::{Setter, Written};
use crate::codegen::printer::{Printer, grouped};
use crate::model::time::SECOND;
use crate::model::{DataType, limits};

/// A step is written before it is made, so that the script of a crash ends with its cause.
const METHODS: &str = r#"
    private readonly global::System.IO.TextWriter script;
    private Machine machine;

    /// <summary>Starts a machine and its script.</summary>
    public Recorder(global::System.IO.TextWriter script, $HOOKS) {
        this.script = script;
        script.Write($HEADING + "\n");
        machine = Machine.Start($PASSED);
    }

    /// <summary>The machine, to read.</summary>
    public ref readonly Machine Machine => ref machine;

    /// <summary>As `Machine.Tick`.</summary>
    public bool Tick(double seconds, $HOOKS) => TickNanos(Nanos.Of(seconds), hooks);

    /// <summary>As `Machine.TickNanos`.</summary>
    public bool TickNanos(ulong nanos, $HOOKS) {
        ulong dt = global::System.Math.Min(nanos, $LONGEST);
        script.Write(dt == $TICK ? "tick\n" : $"tick dt={dt / 1_000_000_000}.{dt % 1_000_000_000:D9}s\n");
        return WriteOutcome(machine.TickNanos(nanos, $PASSED));
    }"#;

const HELPERS: &str = r#"
    private bool WriteOutcome(bool taken) {
        if (taken) {
            script.Write("expect state " + Label(machine.State.Name()) + "\n");
        }
        return taken;
    }

    private static string Spell(bool value) => value ? "true" : "false";

    private static string Spell(int value) =>
        value.ToString(global::System.Globalization.CultureInfo.InvariantCulture);

    /// <summary>A script has no way to spell NaN or infinity.</summary>
    private static string Spell(float value) {
        float finite = float.IsNaN(value) ? 0
            : global::System.Math.Max(float.MinValue, global::System.Math.Min(value, float.MaxValue));
        return finite.ToString("R", global::System.Globalization.CultureInfo.InvariantCulture);
    }

    private static string Spell(string text) {
        global::System.Text.StringBuilder quoted = new("\"");
        foreach (char c in text ?? "") {
            quoted.Append(char.IsControl(c) ? "\\u{" + ((int)c).ToString("x") + "}" : c is '"' or '\\' ? "\\" + c : c.ToString());
        }
        return quoted.Append('"').ToString();
    }

    private static string Label(string name) {
        bool isPlain = global::System.Array.TrueForAll(
            name.ToCharArray(), c => char.IsLetterOrDigit(c) || c is '_' or '-');
        return isPlain && name.Length > 0 ? name : Spell(name);
    }"#;

pub fn write(sharp: CSharp, code: &mut Code) {
    let plan = sharp.plan;
    let hooks = match plan.machine.hooks.is_empty() {
        true => Hooks { parameter: "IHooks hooks = null", passed: "hooks ?? none" },
        false => Hooks { parameter: "IHooks hooks", passed: "hooks" },
    };
    let methods = METHODS
        .replace("$HOOKS", hooks.parameter)
        .replace("$PASSED", hooks.passed)
        .replace("$TICK", &grouped(plan.machine.tick_length()))
        .replace("$LONGEST", &grouped(limits::DURATION_SECONDS * SECOND))
        .replace("$HEADING", &sharp.string(&plan.recording_heading()));
    write_doc("A machine that writes all it is fed as a script, which `fsm sim` replays.", code);
    code.block("public sealed class Recorder", |code| {
        if plan.machine.hooks.is_empty() {
            code.line("private static readonly IHooks none = new NoHooks();");
        }
        code.lines(&methods);
        write_advance(sharp, hooks, code);
        write_send(sharp, hooks, code);
        write_travel(sharp, hooks, code);
        plan.setters.iter().for_each(|setter| write_setter(sharp, setter, code));
        code.items(HELPERS);
    });
}

/// They can be left out if the machine calls no actions.
#[derive(Clone, Copy)]
struct Hooks {
    parameter: &'static str,
    passed: &'static str,
}

fn write_advance(sharp: CSharp, hooks: Hooks, code: &mut Code) {
    let advance = &sharp.plan.advance;
    write_doc(advance.doc.as_deref().unwrap_or_default(), code);
    code.block(format!("public int {}(double dt, {})", advance.name, hooks.parameter), |code| {
        CSharp { holder: "machine.", hooks: "hooks", ..sharp }.write_body(&advance.body, code);
    });
}

fn write_send(sharp: CSharp, hooks: Hooks, code: &mut Code) {
    let kind = if sharp.plan.cells.event.is_some() { "@event.Kind" } else { "@event" };
    let cases = sharp.plan.written_events().into_iter().map(|(id, fields)| {
        let fields = fields.iter().map(|field| written(sharp, field, &sharp.field(id, field.what)));
        (format!("{kind} == {}", sharp.event_kind(id)), fields.collect())
    });
    write_doc("As `Machine.Send`.", code);
    code.block(format!("public bool Send(Event @event, {})", hooks.parameter), |code| {
        write_line(&format!(r#""send " + Label({kind}.Name())"#), cases.collect(), code);
        code.line(format!("return WriteOutcome(machine.Send(@event, {}));", hooks.passed));
    });
}

fn write_travel(sharp: CSharp, hooks: Hooks, code: &mut Code) {
    let state = if sharp.plan.has_data() { "target.State" } else { "target" };
    let cases = sharp.plan.written_targets().into_iter().map(|(id, fields)| {
        let fields = fields.iter().map(|field| {
            let getter = sharp.data_getter(&field.what.name, field.what.data_type);
            let value =
                if field.what.data_type == DataType::Text { "" } else { ".GetValueOrDefault()" };
            written(sharp, field, &format!("target.{getter}{value}"))
        });
        (format!("{state} == {}", sharp.state(id)), fields.collect())
    });
    write_doc("As `Machine.Travel`.", code);
    code.block(
        format!(
            "public void Travel({} target, {})",
            sharp.type_name(Type::Target),
            hooks.parameter
        ),
        |code| {
            write_line(&format!(r#""travel " + Label({state}.Name())"#), cases.collect(), code);
            code.line(format!("machine.Travel(target, {});", hooks.passed));
        },
    );
}

/// Each case is a test, and what goes on the line if that holds.
fn write_line(start: &str, cases: Vec<(String, Vec<String>)>, code: &mut Code) {
    code.line(format!("string line = {start};"));
    for (test, parts) in cases {
        code.list(format!("if ({test})"), "", parts.iter().map(|part| format!("line += {part};")));
    }
    code.line(r#"script.Write(line + "\n");"#);
}

/// Games set every parameter on every frame, so only a change is written.
fn write_setter(sharp: CSharp, setter: &Setter, code: &mut Code) {
    let routine = &setter.routine;
    let arguments = commas(routine.parameters.iter().map(|(name, _)| name));
    let call = format!("machine.{}({arguments});", routine.name);
    let value = format!("machine.{}", sharp.plan.cells[setter.cell].name);
    let line = written(sharp, &sharp.plan.written_setting(setter.variable), &value);
    let write = format!(r#"script.Write({line} + "\n");"#);
    write_doc(routine.doc.as_deref().unwrap_or_default(), code);
    code.block(sharp.signature(routine, "public"), |code| {
        if setter.renews {
            return [call, write].iter().for_each(|line| code.line(line));
        }
        code.line(sharp.declaration("old", sharp.plan.cells[setter.cell].of_type, &value));
        code.line(call);
        code.block(format!("if ({value} != old)"), |code| code.line(write));
    });
}

fn written<T>(sharp: CSharp, written: &Written<T>, value: &str) -> String {
    let value = match written.of_type {
        Type::Enum(_) => format!("Label({value}.Name())"),
        _ => format!("Spell({value})"),
    };
    format!("{} + {value}", sharp.string(&written.before))
}
