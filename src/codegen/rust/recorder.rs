//! `Recorder`, which wraps a machine and writes its input as a script.

use super::data;
use super::machine::start_of;
use super::syntax::{Rust, start_item, write_doc};
use crate::codegen::code::Code;
use crate::codegen::plan::Recorder;
use crate::codegen::plan::statement::Type;
use crate::codegen::printer::{Printer, RecorderSyntax};
use crate::model::DataType;
use crate::model::name::as_string;

const STRUCT: &str = "
    use core::fmt::{self, Display, Write};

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

const METHODS: &str = r#"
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

    fn write_value(&mut self, before: &str, value: impl Display) {
        self.status = self.status.and_then(|()| write!(self.script, "{before}{value}"));
    }

    fn end_line(&mut self, text: &str) {
        self.write_value(text, '\n');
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

pub fn write(rust: Rust, recorder: &Recorder, code: &mut Code) {
    let rust = Rust { path: "super::", holder: "machine.", ..rust };
    start_item("", code);
    code.line("pub use self::recording::Recorder;");
    start_item("", code);
    code.block("mod recording", |code| {
        code.items(STRUCT);
        code.items(&format!("const HEADING: &str = {};", as_string(&recorder.heading)));
        code.blank();
        code.block("impl<W: Write> Recorder<W>", |code| {
            rust.plan.starts().iter().for_each(|inputs| write_start(rust, recorder, inputs, code));
            code.items(METHODS);
            recorder.routines.iter().for_each(|routine| rust.write_routine(routine, code));
        });
        code.items(SPELLING);
        if rust.plan.has_floats() {
            code.items(data::FINITE);
        }
    });
}

fn write_start(rust: Rust, recorder: &Recorder, inputs: &[(String, Type)], code: &mut Code) {
    let (name, typed) = start_of(rust, inputs);
    let passed: String = inputs.iter().map(|(name, _)| format!("{name}, ")).collect();
    write_doc("Starts a machine and its script.", code);
    code.block(format!("pub fn {name}<H: Hooks + ?Sized>(script: W, {typed}hooks: &mut H) -> Self"), |code| {
        code.line(format!("let mut recorder = Self {{ machine: Machine::{name}({passed}hooks), script, status: Ok(()) }};"));
        code.line("recorder.end_line(HEADING);");
        Rust { receiver: "recorder", ..rust }.write_body(&recorder.start, code);
        code.line("recorder");
    });
}

impl RecorderSyntax for Rust<'_> {
    fn spelt(&self, value: &str, of_type: Type) -> String {
        match of_type {
            Type::Plain(DataType::Text) => format!("Quoted({value})"),
            Type::Plain(DataType::Float) => format!("finite({value})"),
            Type::Plain(_) | Type::Fraction | Type::Seed => value.to_owned(),
            Type::Nanos => format!(
                r#"format_args!("{{}}.{{:09}}", {value} / 1_000_000_000, {value} % 1_000_000_000)"#
            ),
            _ => format!("Name({value}.name())"),
        }
    }
}
