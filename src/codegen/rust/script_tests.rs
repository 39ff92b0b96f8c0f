//! Scripts as `#[test]` functions that run against the generated code.

use std::path::Path;

use super::code::Code;
use super::condition::{Operator, Test};
use super::plan::Plan;
use super::{ALLOW, DURATION, data, literal, traits};
use crate::model::name::shown;
use crate::model::span::Lines;
use crate::model::value::whole;
use crate::model::{Condition, DataType, Datum, HookId, Nanos, Value, VariableId};
use crate::sim::{Command, Expectation, Script};

pub struct ScriptTest {
    /// Without its folder, so that the output does not depend on where the command is run.
    file: String,
    /// Each command with the number of its line.
    commands: Vec<(Command, usize)>,
}

impl ScriptTest {
    /// `text` is what `script` was read from.
    pub fn new(path: &Path, text: &str, script: Script) -> Self {
        let lines = Lines::new(text);
        let commands = script.lines.into_iter();
        Self {
            file: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            commands: commands.map(|(it, span)| (it, lines.line_of(span.start()))).collect(),
        }
    }

    pub(super) fn name(&self) -> &str {
        if self.file == "-" { "script" } else { self.file.trim_end_matches(".sim") }
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.commands.iter().filter_map(|(command, _)| match command {
            Command::Expect(Expectation::That(condition)) => Some(condition),
            _ => None,
        })
    }
}

/// The hooks of every test. They keep what expectations ask about.
const LOG: &str = "
    extern crate std;

    use super::*;

    #[derive(Default)]
    struct ScriptLog {
        path: std::vec::Vec<State>,
        /// The hooks that the last step called.
        actions: std::vec::Vec<&'static str>,
        calls: std::collections::BTreeMap<&'static str, u64>,
    }

    impl ScriptLog {
        fn step(&mut self) -> &mut Self {
            self.actions.clear();
            self
        }

        fn note(&mut self, hook: &'static str) {
            self.actions.push(hook);
            *self.calls.entry(hook).or_default() += 1;
        }

        fn calls(&self, hook: &str) -> u64 {
            self.calls.get(hook).copied().unwrap_or_default()
        }
    }";

pub fn write(plan: &Plan, tests: &[ScriptTest], code: &mut Code) {
    code.blank();
    code.line("#[cfg(test)]");
    code.line(ALLOW);
    code.block("mod script_tests", |code| {
        code.items(LOG);
        write_hooks(plan, code);
        for (test, identifier) in tests.iter().zip(&plan.tests) {
            code.blank();
            code.line("#[test]");
            code.line("#[rustfmt::skip]");
            code.line("#[allow(unused_mut, unused_variables)]");
            code.block(format!("fn {}()", identifier.whole), |code| {
                code.line("let mut log: ScriptLog = Default::default();");
                code.line("let mut machine = Machine::new(&mut log);");
                for (command, line) in &test.commands {
                    write_command(plan, command, &format!("{}:{line}", shown(&test.file)), code);
                }
            });
        }
    });
}

fn write_hooks(plan: &Plan, code: &mut Code) {
    code.blank();
    code.block("impl Hooks for ScriptLog", |code| {
        for (hook, name) in plan.hooks.iter().zip(&plan.machine.hooks) {
            code.blank();
            let parameters = traits::hook_parameters(hook, "_");
            code.function(&format!("fn {}", hook.method), &parameters, "", |code| {
                code.list("self.note(", &[literal::string(name)], ");");
            });
        }
        for arrival in ["entered"].into_iter().chain(plan.has_stack().then_some("resumed")) {
            code.blank();
            code.block(
                format!("fn {arrival}(&mut self, _machine: &Machine, state: State)"),
                |code| {
                    code.line("self.path.push(state);");
                },
            );
        }
    });
}

/// `place` is the script's name and line, for a failure to show.
fn write_command(plan: &Plan, command: &Command, place: &str, code: &mut Code) {
    let hold = |buttons: &[VariableId], is_held: bool, code: &mut Code| {
        buttons.iter().for_each(|&id| write_set(plan, id, Value::Bool(is_held), code));
    };
    match command {
        Command::Set(values) => values.iter().for_each(|&(id, it)| write_set(plan, id, it, code)),
        Command::Repeat(..)
        | Command::TickUntil { .. }
        | Command::Expect(Expectation::Suspended(_)) => {
            code.line(r#"compile_error!("this line of the script has no translation");"#);
        }
        Command::Send(id, _) => {
            code.line(format!("machine.send({}, log.step());", plan.event(*id)))
        }
        Command::Press(buttons) => hold(buttons, true, code),
        Command::Release(buttons) => hold(buttons, false, code),
        Command::Tap(buttons) => {
            for is_held in [true, false] {
                hold(buttons, is_held, code);
                write_ticks(1, None, code);
            }
        }
        Command::Tick { count, dt } => write_ticks(*count, *dt, code),
        Command::Wait(time) => write_ticks(time.div_ceil(plan.machine.tick_length()), None, code),
        Command::Travel(state, passed) => {
            let target = data::bind_target(plan, *state, passed, code);
            code.line(format!("machine.travel({target}, log.step());"));
        }
        Command::Expect(expectation) => {
            let place = literal::string(&place.replace('{', "{{").replace('}', "}}"));
            code.line(match claim(plan, expectation) {
                Claim::Equal(found, expected) => {
                    format!("assert_eq!({found}, {expected}, {place});")
                }
                Claim::Holds(test) => format!("assert!({}, {place});", test.flat()),
            });
        }
    }
}

fn write_set(plan: &Plan, id: VariableId, value: Value, code: &mut Code) {
    if !plan.holds(id) {
        return;
    }
    code.line(match (plan.is_signal(id), value.is_true()) {
        (true, true) => format!("machine.{}();", plan.setter(id)),
        (true, false) => format!("machine.{}();", plan.clearer(id)),
        (false, _) => format!("machine.{}({});", plan.setter(id), plan.value(id, value)),
    });
}

fn write_ticks(count: u64, dt: Option<Nanos>, code: &mut Code) {
    let given = |dt| format!("{DURATION}::from_nanos({})", literal::grouped(dt));
    let tick = format!("machine.tick({}, log.step());", dt.map_or("Machine::TICK".into(), given));
    match count {
        0 => {}
        1 => code.line(tick),
        _ => code.block(format!("for _ in 0..{count}"), |code| code.line(tick)),
    }
}

enum Claim {
    Equal(String, String),
    Holds(Test),
}

fn claim(plan: &Plan, expectation: &Expectation) -> Claim {
    let equal = |found: &str, expected: String| Claim::Equal(found.to_owned(), expected);
    let array = |items: Vec<String>| format!("[{}]", items.join(", "));
    let hook = |id: &HookId| literal::string(&plan.machine[*id]);
    match expectation {
        Expectation::State(id) => equal("machine.state()", plan.state(*id)),
        Expectation::Suspended(_) => Claim::Holds(Test::Term("false".into())),
        Expectation::Path(path) => {
            equal("log.path", array(path.iter().map(|&id| plan.state(id)).collect()))
        }
        Expectation::Actions(hooks) if hooks.is_empty() => {
            equal("log.actions", r#"[""; 0]"#.into())
        }
        Expectation::Actions(hooks) => {
            equal("log.actions", array(hooks.iter().map(hook).collect()))
        }
        Expectation::Calls(id, count) => {
            equal(&format!("log.calls({})", hook(id)), count.to_string())
        }
        Expectation::Plays(id) => equal("machine.animation()", plan.animation(*id)),
        Expectation::Data(name, datum) => claim_of_data(plan, name, datum),
        Expectation::That(condition) => Claim::Holds(Test::of(condition, "machine", plan)),
    }
}

/// One name may be an int in one state and a float in another, and then either will do.
fn claim_of_data(plan: &Plan, name: &String, datum: &Datum) -> Claim {
    let field = &plan.fields[name];
    let reading = |&(data_type, _): &(DataType, _)| {
        let expected = match (datum, data_type) {
            (&Datum::Int(int), DataType::Float) if f64::from(int as f32) == f64::from(int) => {
                Datum::Float(int as f32)
            }
            (&Datum::Float(float), DataType::Int) => Datum::Int(whole(float.into())?),
            _ => Some(datum).filter(|it| it.data_type() == data_type)?.clone(),
        };
        let found = format!("machine.data().{}()", field.getter(data_type));
        Some((found, format!("Some({})", literal::datum(&expected))))
    };
    let mut readings: Vec<(String, String)> = field.types.iter().filter_map(reading).collect();
    if readings.len() == 1 {
        let (found, expected) = readings.remove(0);
        return Claim::Equal(found, expected);
    }
    let terms = readings.iter().map(|(found, it)| Test::Term(format!("{found} == {it}")));
    Claim::Holds(Test::chain(Operator::Or, terms))
}
