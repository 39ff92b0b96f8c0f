//! Scripts as methods that a `Main` runs against the generated code.

use super::syntax::{CSharp, write_doc};
use super::types::hook_signature;
use crate::codegen::code::Code;
use crate::codegen::plan::statement::{FALSE, TRUE};
use crate::codegen::printer::Printer;

/// The hooks of every test. They keep what expectations ask about.
const LOG: &str = r#"
    private readonly global::System.Collections.Generic.List<string> path = new();
    private readonly global::System.Collections.Generic.List<string> actions = new();
    private readonly global::System.Collections.Generic.Dictionary<string, long> calls = new();

    /// <summary>Returns 1 if the test fails.</summary>
    public static int Run(string name, global::System.Action<ScriptLog> test) {
        try {
            test(new ScriptLog());
            global::System.Console.WriteLine("ok " + name);
            return 0;
        } catch (global::System.Exception failure) {
            global::System.Console.WriteLine("FAILED " + failure.Message);
            return 1;
        }
    }

    public ScriptLog Step() {
        actions.Clear();
        return this;
    }

    public void Expect(Machine machine, bool holds, string line) => Check(holds, line, machine.State.Name());

    public void ExpectList(string list, string[] expected, string line) {
        string[] found = (list == "path" ? path : actions).ToArray();
        Check(global::System.Linq.Enumerable.SequenceEqual(found, expected), line, string.Join(", ", found));
    }

    public void ExpectCalls(string hook, long expected, string line) {
        calls.TryGetValue(hook, out long found);
        Check(found == expected, line, found);
    }

    private void Note(string hook) {
        actions.Add(hook);
        calls.TryGetValue(hook, out long count);
        calls[hook] = count + 1;
    }

    private static void Check(bool holds, string line, object found) {
        if (!holds) {
            throw new global::System.Exception($"{line} (found {found})");
        }
    }"#;

const STACK_CHECK: &str = "
    public void ExpectSuspended(Machine machine, State[] states, string line) {
        Check(machine.SuspendedCount == states.Length, line, machine.SuspendedCount);
        for (int place = 0; place < states.Length; place++) {
            Layer layer = machine.Suspended(place);
            Check(layer.Is(states[place]), line, layer.State.Name());
        }
    }";

const QUEUE: &str = "
    internal static readonly global::System.Collections.Generic.Queue<ulong> Rolls = new();

    private ScriptLog() => Rolls.Clear();

    public void QueueRolls(ulong[] more) => global::System.Array.ForEach(more, Rolls.Enqueue);";

pub fn write(sharp: CSharp, code: &mut Code) {
    code.items("#if FSM_TESTS");
    code.block("public partial struct Machine", |code| {
        write_doc(
            "The scripts. They are in here so that their conditions can read the machine.",
            code,
        );
        code.block("public static class ScriptTests", |code| write_tests(sharp, code));
    });
    code.blank();
    code.block("internal sealed class ScriptLog : IHooks", |code| {
        code.lines(LOG);
        if sharp.plan.has_stack() {
            code.items(STACK_CHECK);
        }
        if sharp.plan.queues_rolls {
            code.items(QUEUE);
        }
        write_hooks(sharp, code);
    });
    code.line("#endif");
}

fn write_tests(sharp: CSharp, code: &mut Code) {
    let (tests, names) = (&sharp.plan.tests, &sharp.plan.names);
    write_doc("Runs every script, and returns 1 if any fails.", code);
    code.block("public static int Main()", |code| {
        code.line("int status = 0;");
        for test in tests {
            let (label, method) = (sharp.string(&test.name.stem), names.local("test", &test.name));
            code.line(format!("status |= ScriptLog.Run({label}, {method});"));
        }
        code.line("return status;");
    });
    for test in tests {
        code.blank();
        code.block(
            format!("private static void {}(ScriptLog log)", names.local("test", &test.name)),
            |code| {
                sharp.write_test_lines(&test.setup, 0, code);
                let inputs: String =
                    test.tuning.iter().chain(&test.seed).map(|it| sharp.expr(it) + ", ").collect();
                code.line(format!("Machine machine = Machine.Start({inputs}log);"));
                let in_test = CSharp { receiver: "machine.", hooks: "log.Step()", ..sharp };
                in_test.write_test_lines(&test.lines, 0, code);
            },
        );
    }
}

fn write_hooks(sharp: CSharp, code: &mut Code) {
    for hook in &sharp.plan.hooks {
        let extend = |code: &mut Code| code.line("path.Add(state.Name());");
        code.blank();
        code.block(format!("void IHooks.{}", hook_signature(sharp, hook)), |code| {
            match &hook.action {
                Some(name) => code.line(format!("Note({});", sharp.string(name))),
                None if hook.extends_path == FALSE => {}
                None if hook.extends_path == TRUE => extend(code),
                None => code.block(format!("if ({})", sharp.expr(&hook.extends_path)), extend),
            }
        });
    }
}
