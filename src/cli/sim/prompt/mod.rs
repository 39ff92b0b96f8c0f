//! The prompt: line editing and history. `Desk` answers the lines.

mod complete;
mod desk;
mod status;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{env, io};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use self::complete::Completions;
use self::desk::Desk;
use crate::cli::console::Console;
use crate::cli::error::{Answer, Error, Outcome};
use crate::cli::input::Loaded;

const HISTORY_LINES: usize = 1_000;

pub fn run(
    file: &Path,
    loaded: &Loaded,
    says_why: bool,
    force: bool,
    console: &Console,
) -> Outcome {
    let mut editor = editor().map_err(unusable)?;
    editor.set_helper(Some(Completions::new(&loaded.machine)));
    let history = history_file();
    // There is no history at first, and none at all where the home folder is read-only.
    if let Some(history) = &history {
        _ = editor.load_history(history);
    }
    let mut out = io::stdout();
    let mut desk = Desk::start(file, loaded, says_why, console.style(), &mut out)?;
    desk.force = force;
    desk.ctrl_c.catch();
    loop {
        let lines = match editor.readline(&desk.prompt()) {
            Ok(lines) => lines,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(Answer::Yes),
            Err(error) => return Err(unusable(error)),
        };
        if let Some(history) = &history {
            _ = editor.append_history(history);
        }
        if desk.answer(&lines, &mut out)? == ControlFlow::Break(()) {
            return Ok(Answer::Yes);
        }
    }
}

fn editor<'m>() -> rustyline::Result<Editor<Completions<'m>, FileHistory>> {
    let config = Config::builder().auto_add_history(true).max_history_size(HISTORY_LINES)?;
    Editor::with_config(config.completion_type(CompletionType::List).build())
}

fn history_file() -> Option<PathBuf> {
    let folder = |name: &str| env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let state = folder("XDG_STATE_HOME").or_else(|| folder("LOCALAPPDATA"));
    let folder = state.or_else(|| Some(folder("HOME")?.join(".local/state")))?.join("fsm");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

fn unusable(error: ReadlineError) -> Error {
    Error::with_help(format!("cannot use the terminal: {error}"), "name a script to run")
}
