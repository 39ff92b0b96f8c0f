//! `Recorder`, which wraps a machine and writes its input as a script.

use super::syntax::{Rust, write_doc};
use super::{data, start_item};
use crate::codegen::code::{Code, commas};
use crate::codegen::plan::statement::Type;
use crate::codegen::plan::{Setter, Written};
use crate::codegen::printer::{Printer, grouped};
use crate::model::name::as_string;
use crate::model::{DataType, limits};

const STRUCT: &str = "
    use core::fmt::{self, Display, Write};
    use core::time::Duration;

    use super::{Hooks, Machine};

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
        let mut recorder = Self { machine: Machine::new(hooks), script, status: Ok(()) };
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
    }"#;

const HELPERS: &str = r#"
    fn write_outcome(&mut self, taken: bool) -> bool {
        if taken {
            let state = Name(self.machine.state().name());
            self.write(format_args!("expect state {state}\n"));
        }
        taken
    }

    fn write_value(&mut self, before: &str, value: impl Display) {
        self.write(format_args!("{before}{value}"));
    }

    fn end_line(&mut self) {
        self.write(format_args!("\n"));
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

pub fn write(rust: Rust, code: &mut Code) {
    let (plan, rust) = (rust.plan, Rust { path: "super::", ..rust });
    start_item("", code);
    code.line("pub use self::recording::Recorder;");
    start_item("", code);
    code.block("mod recording", |code| {
        code.items(STRUCT);
        code.items(&format!("const HEADING: &str = {};", as_string(&plan.recording_heading())));
        code.line("/// The most that a script can say. No `after` is longer.");
        let seconds = grouped(limits::DURATION_SECONDS);
        code.line(format!("const LONGEST_TICK: Duration = Duration::from_secs({seconds});"));
        code.blank();
        code.block("impl<W: Write> Recorder<W>", |code| {
            code.items(METHODS);
            Rust { holder: "machine.", ..rust }.write_routine(&plan.advance, &[], code);
            write_send(rust, code);
            write_travel(rust, code);
            plan.setters.iter().for_each(|setter| write_setter(rust, setter, code));
            code.items(HELPERS);
        });
        code.items(SPELLING);
        if plan.has_floats() {
            code.items(data::FINITE);
        }
    });
}

fn write_send(rust: Rust, code: &mut Code) {
    let arms = rust.plan.written_events().into_iter().map(|(id, fields)| {
        let lines = fields.iter().map(|field| write_value(field, &rust.field(id, field.what)));
        (rust.event_pattern(id), lines.collect())
    });
    code.items("/// As [`Machine::send`].");
    code.block(rust.signature(&rust.plan.steps.send), |code| {
        code.line(r#"self.write_value("send ", Name(event.name()));"#);
        write_rest_of_line("event", arms.collect(), code);
        code.line("let taken = self.machine.send(event, hooks);");
        code.line("self.write_outcome(taken)");
    });
}

fn write_travel(rust: Rust, code: &mut Code) {
    let arms = rust.plan.written_targets().into_iter().map(|(id, fields)| {
        let lines = fields
            .iter()
            .map(|it| write_value(it, &format!("data.{}", rust.data_field(&it.what.name))));
        (rust.data_variant(id, "data"), lines.collect())
    });
    code.items("/// As [`Machine::travel`].");
    code.block(rust.signature(&rust.plan.steps.travel), |code| {
        let state = if rust.plan.has_data() { "target.state()" } else { "target" };
        code.line("let target: super::Target = target.into();");
        code.line(format!(r#"self.write_value("travel ", Name({state}.name()));"#));
        write_rest_of_line("target", arms.collect(), code);
        code.line("self.machine.travel(target, hooks);");
    });
}

fn write_rest_of_line(subject: &str, arms: Vec<(String, Vec<String>)>, code: &mut Code) {
    for (pattern, lines) in arms {
        code.list(format!("if let {pattern} = {subject}"), "", lines.into_iter());
    }
    code.line("self.end_line();");
}

/// Games set every parameter on every frame, so only a change is written.
fn write_setter(rust: Rust, setter: &Setter, code: &mut Code) {
    let (routine, cell) = (&setter.routine, &rust.plan.cells[setter.cell].name);
    let arguments = commas(routine.parameters.iter().map(|(name, _)| name));
    let call = format!("self.machine.{}({arguments});", routine.name);
    let value = format!("self.machine.{cell}");
    let lines = [
        write_value(&rust.plan.written_setting(setter.variable), &value),
        "self.end_line();".to_owned(),
    ];
    write_doc(routine.doc.as_deref().unwrap_or_default(), code);
    code.block(rust.signature(routine), |code| {
        if setter.renews {
            return [call].into_iter().chain(lines).for_each(|line| code.line(line));
        }
        code.line(format!("let old = {value};"));
        code.line(call);
        code.list(format!("if {value} != old"), "", lines.into_iter());
    });
}

fn write_value<T>(written: &Written<T>, value: &str) -> String {
    let value = match written.of_type {
        Type::Plain(DataType::Text) => format!("Quoted({value})"),
        Type::Plain(DataType::Float) => format!("finite({value})"),
        Type::Enum(_) => format!("Name({value}.name())"),
        _ => value.to_owned(),
    };
    format!("self.write_value({}, {value});", as_string(&written.before))
}
