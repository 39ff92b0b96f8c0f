//! Scripts as functions that `runTests` runs against the generated code.

use super::syntax::{TypeScript, write_doc};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::{FALSE, TRUE};
use crate::codegen::printer::{Place, Printer};

/// It keeps what expectations ask about.
const LOG: &str = r#"
    private readonly lists = { path: [] as string[], actions: [] as string[] };
    private readonly calls = new Map<string, number>();

    step(): Hooks {
      this.lists.actions.length = 0;
      return this.hooks;
    }

    note(hook: string): void {
      this.lists.actions.push(hook);
      this.calls.set(hook, (this.calls.get(hook) ?? 0) + 1);
    }

    expect(machine: Machine, holds: boolean, line: string): void {
      this.check(holds, line, machine.state);
    }

    expectList(list: "path" | "actions", expected: string[], line: string): void {
      const found = JSON.stringify(this.lists[list]);
      this.check(found === JSON.stringify(expected), line, found);
    }

    expectCalls(hook: string, expected: number, line: string): void {
      const found = this.calls.get(hook) ?? 0;
      this.check(found === expected, line, found);
    }

    private check(holds: boolean, line: string, found: string | number): void {
      if (!holds) {
        throw new Error(`${line} (found ${found})`);
      }
    }"#;

const STACK_CHECK: &str = "
    expectSuspended(machine: Machine, states: State[], line: string): void {
      const layers = machine.suspended;
      const agree = layers.length === states.length && states.every((it, at) => layers[at]!.is(it));
      this.check(agree, line, JSON.stringify(layers.map((layer) => layer.state)));
    }";

const QUEUE: &str = "
    constructor() {
      queuedRolls.length = 0;
    }

    queueRolls(more: number[]): void {
      queuedRolls.push(...more);
    }";

pub fn write(script: TypeScript, code: &mut Code) {
    let plan = script.plan;
    let names = plan.tests.iter().map(|test| plan.names.local("test", &test.name));
    write_doc("Runs each script, and throws at the first expectation that fails.", code);
    code.list(
        "export function runTests(): void",
        "",
        names.clone().map(|name| format!("{name}();")),
    );
    for (test, name) in plan.tests.iter().zip(names) {
        code.blank();
        code.block(format!("function {name}(): void"), |code| {
            code.line("const log = new ScriptLog();");
            script.write_test_lines(&test.setup, 0, code);
            let [seed, tuning] =
                [&test.seed, &test.tuning].map(|it| it.as_ref().map(|it| script.expr(it)));
            let inputs = commas(seed.into_iter().chain(["log.step()".to_owned()]).chain(tuning));
            code.line(format!("const machine = Machine.start({inputs});"));
            TypeScript { place: Place::Test, ..script }.write_test_lines(&test.lines, 0, code);
        });
    }
    code.blank();
    code.block("class ScriptLog", |code| {
        code.block_with("private readonly hooks: Hooks =", ";", |code| write_hooks(script, code));
        code.lines(LOG);
        if plan.has_stack() {
            code.items(STACK_CHECK);
        }
        if plan.queues_rolls {
            code.items(QUEUE);
        }
    });
    if plan.queues_rolls {
        code.items("const queuedRolls: number[] = [];");
    }
}

fn write_hooks(script: TypeScript, code: &mut Code) {
    for hook in &script.plan.hooks {
        let (method, extend) = (&hook.method, "this.lists.path.push(state)");
        code.line(match &hook.action {
            Some(name) => format!("{method}: () => this.note({}),", script.string(name)),
            None if hook.extends_path == FALSE => continue,
            None if hook.extends_path == TRUE => format!("{method}: (_, state) => {extend},"),
            None => {
                format!("{method}: (_, state) => {} && {extend},", script.expr(&hook.extends_path))
            }
        });
    }
}
