//! Scripts as `#[test]` functions that run against the generated code.

use super::syntax::{Rust, start_item};
use super::traits;
use crate::codegen::code::Code;
use crate::codegen::plan::statement::{FALSE, TRUE};
use crate::codegen::printer::Printer;
use crate::model::name::as_string;

/// The hooks of every test. They keep what expectations ask about.
const LOG: &str = r#"
    extern crate std;

    use super::*;

    #[derive(Default)]
    struct ScriptLog {
        path: std::vec::Vec<&'static str>,
        /// The hooks that the last step called.
        actions: std::vec::Vec<&'static str>,
        calls: std::collections::BTreeMap<&'static str, u64>,
    }"#;

const CHECKS: &str = r#"
    fn step(&mut self) -> &mut Self {
        self.actions.clear();
        self
    }

    fn note(&mut self, hook: &'static str) {
        self.actions.push(hook);
        *self.calls.entry(hook).or_default() += 1;
    }

    #[track_caller]
    fn expect(&self, machine: Machine, holds: bool, line: &str) {
        assert!(holds, "{line}\n{machine:?}");
    }

    #[track_caller]
    fn expect_list(&self, list: &str, expected: &[&str], line: &str) {
        let found = if list == "path" { &self.path } else { &self.actions };
        assert_eq!(found, expected, "{line}");
    }

    #[track_caller]
    fn expect_calls(&self, hook: &str, expected: u64, line: &str) {
        assert_eq!(self.calls.get(hook).copied().unwrap_or_default(), expected, "{line}");
    }"#;

const STACK_CHECK: &str = "
    #[track_caller]
    fn expect_suspended(&self, machine: Machine, states: &[State], line: &str) {
        let agree = machine.suspended().zip(states).all(|(layer, &state)| layer.is(state));
        self.expect(machine, agree && machine.suspended().count() == states.len(), line);
    }";

const QUEUE: &str = "
    std::thread_local! {
        static ROLLS: core::cell::RefCell<std::collections::VecDeque<u64>> = Default::default();
    }

    pub(super) fn next_roll() -> Option<u64> {
        ROLLS.with(|rolls| rolls.borrow_mut().pop_front())
    }

    impl ScriptLog {
        fn queue_rolls(&self, more: &[u64]) {
            ROLLS.with(|rolls| rolls.borrow_mut().extend(more));
        }
    }

    impl Drop for ScriptLog {
        fn drop(&mut self) {
            ROLLS.with(|rolls| rolls.borrow_mut().clear());
        }
    }";

pub fn write(rust: Rust, code: &mut Code) {
    let in_test = Rust { receiver: "machine", hooks: "log.step()", ..rust };
    start_item("", code);
    code.line("#[cfg(test)]");
    code.block("mod script_tests", |code| {
        code.items(LOG);
        code.blank();
        code.block("impl ScriptLog", |code| {
            code.lines(CHECKS);
            if rust.plan.has_stack() {
                code.items(STACK_CHECK);
            }
        });
        if rust.plan.queues_rolls {
            code.items(QUEUE);
        }
        write_hooks(rust, code);
        for test in &rust.plan.tests {
            code.items("#[test]");
            code.block(format!("fn {}()", test.name.whole), |code| {
                code.line("let mut log: ScriptLog = Default::default();");
                in_test.write_test_lines(&test.setup, 0, code);
                let name = if test.tuning.is_some() { "with_tuning" } else { "new" };
                let inputs: String =
                    test.tuning.iter().chain(&test.seed).map(|it| rust.expr(it) + ", ").collect();
                code.line(format!("let mut machine = Machine::{name}({inputs}&mut log);"));
                in_test.write_test_lines(&test.lines, 0, code);
            });
        }
    });
}

fn write_hooks(rust: Rust, code: &mut Code) {
    code.blank();
    code.block("impl Hooks for ScriptLog", |code| {
        for hook in
            rust.plan.hooks.iter().filter(|it| it.action.is_some() || it.extends_path != FALSE)
        {
            let extend = |code: &mut Code| code.line("self.path.push(state.name());");
            code.blank();
            code.block(traits::hook_signature(rust, hook), |code| match &hook.action {
                Some(name) => code.line(format!("self.note({});", as_string(name))),
                None if hook.extends_path == TRUE => extend(code),
                None => code.block(format!("if {}", rust.expr(&hook.extends_path)), extend),
            });
        }
    });
}
