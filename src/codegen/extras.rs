//! What a caller asks for besides the machine.

use std::borrow::Cow;
use std::path::Path;

use crate::model::Condition;
use crate::script::{Command, Expectation, Script};

#[derive(Default)]
pub struct Extras {
    pub saves: bool,
    pub recorder: bool,
    pub tests: Vec<ScriptTest>,
    /// The namespace of C# or the class of GDScript, in place of one that is named after the machine.
    pub namespace: Option<String>,
}

pub struct ScriptTest {
    name: String,
    pub(super) script: Script,
}

impl ScriptTest {
    /// `script` has to know its files.
    pub fn new(script: Script) -> Self {
        let file = script.files.paths().next().map(file_name).unwrap_or_default();
        let name = if file == "-" { "script" } else { file.trim_end_matches(".sim") };
        Self { name: name.to_owned(), script }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn queues_rolls(&self) -> bool {
        self.script.commands().iter().any(|command| matches!(command, Command::Roll(_)))
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.script.commands().into_iter().filter_map(|command| match command {
            Command::Expect(Expectation::That(condition))
            | Command::TickUntil { condition, .. } => Some(condition),
            _ => None,
        })
    }
}

/// Without its folder, so that the output does not depend on where the command is run.
pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
