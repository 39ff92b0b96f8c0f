//! `Recorder`, which wraps a machine and writes its input as a script.

use super::syntax::{CSharp, write_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::Recorder;
use crate::codegen::plan::statement::Type;
use crate::codegen::printer::{Printer, RecorderSyntax};

const FIELDS: &str = r#"
    private readonly global::System.IO.TextWriter script;
    private Machine machine;
    private string line = "";"#;

const METHODS: &str = r#"
    /// <summary>The machine, to read.</summary>
    public ref readonly Machine Machine => ref machine;

    private void WriteValue(string before, string value) => line += before + value;

    private void EndLine(string text) {
        string whole = line + text + "\n";
        line = "";
        script.Write(whole);
    }

    private static string Spell(ulong nanos) => $"{nanos / 1_000_000_000}.{nanos % 1_000_000_000:D9}";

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

pub fn write(sharp: CSharp, recorder: &Recorder, code: &mut Code) {
    let needs_hooks = !sharp.plan.machine.hooks.is_empty();
    let hooks = if needs_hooks { "hooks" } else { "hooks ?? none" };
    let sharp = CSharp { holder: "machine.", hooks, ..sharp };
    write_doc("A machine that writes all it is fed as a script, which `fsm sim` replays.", code);
    code.block("public sealed class Recorder", |code| {
        if !needs_hooks {
            code.line("private static readonly IHooks none = new NoHooks();");
        }
        code.lines(FIELDS);
        for inputs in sharp.plan.starts() {
            let typed =
                sharp.parameters(&[&inputs[..], &[("hooks".to_owned(), Type::Hooks)]].concat());
            let passed = commas(inputs.iter().map(|(name, _)| name.as_str()).chain([hooks]));
            write_doc("Starts a machine and its script.", code);
            code.block(
                format!(
                    "public Recorder(global::System.IO.TextWriter script, {typed}{})",
                    sharp.hooks_default()
                ),
                |code| {
                    code.line("this.script = script;");
                    code.line(format!("EndLine({});", sharp.string(&recorder.heading)));
                    code.line(format!("machine = Machine.Start({passed});"));
                    sharp.write_body(&recorder.start, code);
                },
            );
        }
        code.items(METHODS);
        recorder.routines.iter().for_each(|routine| sharp.write_routine(routine, "private", code));
    });
}

impl RecorderSyntax for CSharp<'_> {
    fn spelt(&self, value: &str, of_type: Type) -> String {
        match of_type {
            Type::Plain(_) | Type::Nanos => format!("Spell({value})"),
            Type::Fraction | Type::Seed => {
                let format = if of_type == Type::Seed { "D" } else { "R" };
                format!(
                    "{value}.ToString(\"{format}\", global::System.Globalization.CultureInfo.InvariantCulture)"
                )
            }
            Type::Event if self.plan.cells.event.is_some() => format!("Label({value}.Kind.Name())"),
            _ => format!("Label({value}.Name())"),
        }
    }
}
