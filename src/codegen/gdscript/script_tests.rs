//! Scripts as methods that `run_tests` runs against the generated code.

use super::class::function;
use super::syntax::{GdScript, from_tabs};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::{FALSE, TRUE};
use crate::codegen::plan::{Hook, Test};
use crate::codegen::printer::{Place, Printer};

pub fn write(script: GdScript, code: &mut Code) {
    let plan = script.plan;
    let name = |test: &Test| plan.names.local("test", &test.name);
    let doc = "Runs each script on a machine of its own, and prints the first failure of each.";
    function(doc, "run_tests() -> bool", code, |code| {
        code.line(format!(
            "return not [{}].has(false)",
            commas(plan.tests.iter().map(|it| format!("_fsm_{}()", name(it))))
        ));
    });
    for test in &plan.tests {
        function("", &format!("_fsm_{}() -> bool", name(test)), code, |code| {
            write_test(script, test, code)
        });
    }
    code.items(&from_tabs(include_str!("script_log.gd")));
    code.indented(|code| plan.hooks.iter().for_each(|hook| write_hook(script, hook, code)));
}

fn write_test(script: GdScript, test: &Test, code: &mut Code) {
    let in_test = GdScript { place: Place::Test, ..script };
    code.lines("var script_log = FsmScriptLog.new()\nvar machine = get_script().new()");
    for hook in script.plan.hooks.iter().filter(|it| it.extends_path != FALSE) {
        code.line(format!("_fsm_connect(machine, \"{0}\", script_log, \"_on_{0}\")", hook.method));
    }
    if script.plan.queues_rolls {
        code.line("machine._fsm_rolls = script_log.rolls");
    }
    script.write_test_lines(&test.setup, 0, code);
    if let Some(tuning) = &test.tuning {
        code.line(format!("machine.set_tuning({})", script.expr(tuning)));
    }
    let seed = test.seed.iter().map(|it| script.expr(it));
    code.line(format!(
        "machine.start({})",
        commas(["script_log".to_owned()].into_iter().chain(seed))
    ));
    in_test.write_test_lines(&test.lines, 0, code);
    code.line("return script_log.passes");
}

fn write_hook(script: GdScript, hook: &Hook, code: &mut Code) {
    let extend = |code: &mut Code| code.line(r#"lists["path"].append(STATE_NAMES[state])"#);
    let parameter = match &hook.action {
        Some(_) => hook.parameter.map_or("", |_| "_delta: float"),
        None if hook.extends_path == FALSE => return,
        None => "state: int",
    };
    code.blank();
    code.block(format!("func _on_{}({parameter}) -> void", hook.method), |code| {
        match &hook.action {
            Some(name) => code.line(format!("note({})", script.string(name))),
            None if hook.extends_path == TRUE => extend(code),
            None => code.block(format!("if {}", script.expr(&hook.extends_path)), extend),
        }
    });
}
