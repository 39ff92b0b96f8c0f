//! `Recorder`, which wraps a machine and writes its input as a script.

use super::code::Code;
use super::lifecycle::HOOKS;
use super::plan::Plan;
use super::steps::{TARGET, TRAVEL};
use super::{ALLOW, data, literal, machine};
use crate::model::name::{as_label, as_word, shown};
use crate::model::{DataType, Kind, StateId, VariableId, limits};

const STRUCT: &str = "
    use core::fmt::{self, Display, Write};
    use core::time::Duration;

    use super::{Event, Hooks, Machine, Target};

    /// A machine that writes all it is fed to `W`, as a script that `fsm sim` replays.
    ///
    /// It dereferences to the machine, for reading. After a failed write the machine runs on,
    /// nothing more is written, and `finish` reports the failure.
    #[derive(Clone, Debug)]
    pub struct Recorder<W> {
        machine: Machine,
        script: W,
        status: fmt::Result,
    }

    impl<W> core::ops::Deref for Recorder<W> {
        type Target = Machine;

        fn deref(&self) -> &Machine {
            &self.machine
        }
    }";

/// A step is written before it is made, so that the script of a crash ends with its cause.
const METHODS: &str = r#"
    /// Starts a machine and its script.
    pub fn new<H: Hooks + ?Sized>(script: W, hooks: &mut H) -> Self {
        let mut recorder = Self {
            machine: Machine::new(hooks),
            script,
            status: Ok(()),
        };
        recorder.write(format_args!("{HEADING}\n"));
        recorder
    }

    /// The machine that is being recorded.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// What the script is being written to.
    pub fn script(&self) -> &W {
        &self.script
    }

    /// Ends the recording. Fails if any write did.
    pub fn finish(self) -> core::result::Result<W, fmt::Error> {
        self.status.map(|()| self.script)
    }

    /// As [`Machine::tick`].
    pub fn tick<H: Hooks + ?Sized>(&mut self, dt: Duration, hooks: &mut H) -> bool {
        if dt == Machine::TICK {
            self.write(format_args!("tick\n"));
        } else {
            let dt = dt.min(LONGEST_TICK);
            let (seconds, nanos) = (dt.as_secs(), dt.subsec_nanos());
            self.write(format_args!("tick dt={seconds}.{nanos:09}s\n"));
        }
        let taken = self.machine.tick(dt, hooks);
        self.write_outcome(taken)
    }

    /// As [`Machine::send`].
    pub fn send<H: Hooks + ?Sized>(&mut self, event: Event, hooks: &mut H) -> bool {
        self.write(format_args!("send {}\n", Name(event.name())));
        let taken = self.machine.send(event, hooks);
        self.write_outcome(taken)
    }"#;

const HELPERS: &str = r#"
    fn write_outcome(&mut self, taken: bool) -> bool {
        if taken {
            let state = Name(self.machine.state().name());
            self.write(format_args!("expect state {state}\n"));
        }
        taken
    }

    fn write_value(&mut self, before: &str, value: impl Display, after: &str) {
        self.write(format_args!("{before} = {value}{after}"));
    }

    fn write(&mut self, text: fmt::Arguments<'_>) {
        self.status = self.status.and_then(|()| self.script.write_fmt(text));
    }"#;

const SPELLING: &str = r#"
    struct Name(&'static str);

    impl Display for Name {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
            if !self.0.is_empty() && self.0.chars().all(is_plain) {
                f.write_str(self.0)
            } else {
                Quoted(self.0).fmt(f)
            }
        }
    }

    struct Quoted(&'static str);

    impl Display for Quoted {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_char('"')?;
            for c in self.0.chars() {
                match c {
                    '"' | '\\' => write!(f, "\\{c}")?,
                    _ if c.is_control() => write!(f, "{}", c.escape_unicode())?,
                    _ => f.write_char(c)?,
                }
            }
            f.write_char('"')
        }
    }"#;

pub fn write(plan: &Plan, code: &mut Code) {
    code.blank();
    code.line("#[allow(unused_imports)]");
    code.line("pub use self::recording::Recorder;");
    code.blank();
    code.line(ALLOW);
    code.block("mod recording", |code| {
        code.items(STRUCT);
        code.blank();
        let heading = format!("# A recording of {}", shown(&plan.machine.name));
        code.assign("const HEADING: &str", &literal::string(&heading));
        code.line("/// The most that a script can say. No `after` is longer.");
        let seconds = literal::grouped(limits::DURATION_SECONDS);
        code.assign("const LONGEST_TICK: Duration", &format!("Duration::from_secs({seconds})"));
        code.blank();
        code.block("impl<W: Write> Recorder<W>", |code| {
            code.items(METHODS);
            write_travel(plan, code);
            plan.variable_ids().for_each(|id| write_setters(plan, id, code));
            code.items(HELPERS);
        });
        code.items(SPELLING);
        if plan.has_floats() {
            code.items(data::FINITE);
        }
    });
}

fn write_travel(plan: &Plan, code: &mut Code) {
    code.doc("As [`Machine::travel`].");
    code.function(TRAVEL, &["&mut self", TARGET, HOOKS], "", |code| {
        let state = if plan.has_data() { "target.state()" } else { "target" };
        code.line("let target = target.into();");
        code.line(format!(r#"self.write(format_args!("travel {{}}", Name({state}.name())));"#));
        if plan.has_data() {
            code.block("match target", |code| {
                plan.structs.keys().for_each(|&id| write_data_arm(plan, id, code));
                if plan.structs.len() < plan.states.len() {
                    code.line("_ => {}");
                }
            });
        }
        code.line(r#"self.write(format_args!("\n"));"#);
        code.line("self.machine.travel(target, hooks);");
    });
}

fn write_data_arm(plan: &Plan, id: StateId, code: &mut Code) {
    code.block(format!("{} =>", data::variant(plan, "Target", id, "data")), |code| {
        for (place, field) in plan.machine[id].fields.iter().enumerate() {
            let comma = if place == 0 { "" } else { "," };
            let value = format!("data.{}", plan.field(&field.name));
            let value = match field.data_type {
                DataType::Text => format!("Quoted({value})"),
                DataType::Float => format!("finite({value})"),
                DataType::Bool | DataType::Int => value,
            };
            write_value(&format!("{comma} {}", as_label(&field.name)), &value, "", code);
        }
    });
}

/// Games set every parameter on every frame, so only a change is written.
fn write_setters(plan: &Plan, id: VariableId, code: &mut Code) {
    let variable = &plan.machine[id];
    let field = plan.variable(id);
    machine::write_setters(plan, id, "super::", code, |call, _, code| {
        code.line("let machine = &mut self.machine;");
        code.assign("let old", &format!("machine.{field}"));
        code.line(format!("machine.{call};"));
        code.assign("let new", &format!("machine.{field}"));
        code.block("if new != old", |code| {
            let value = match variable.kind {
                Kind::Enum { .. } => "Name(new.name())",
                Kind::Float { .. } => "finite(new)",
                _ => "new",
            };
            write_value(&format!("set {}", as_word(&variable.name)), value, "\n", code);
        });
    });
}

fn write_value(before: &str, value: &str, after: &str, code: &mut Code) {
    code.list(
        "self.write_value(",
        &[literal::string(before).as_str(), value, literal::string(after).as_str()],
        ");",
    );
}
