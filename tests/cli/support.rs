//! Running the binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files directly in a folder of the repository whose names end in `ending`, in order.
pub fn files_in(folder: &str, ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    files.sort();
    assert!(!files.is_empty(), "no {ending} in {folder}");
    files
}

/// Runs `fsm` in the repository, where `fixtures/` is.
pub fn fsm(args: &[&str]) -> Run {
    Run::of(command(root()).args(args))
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
    command.current_dir(folder).env_remove("NO_COLOR");
    command
}

/// A temporary folder to run in.
pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    /// Copies a file from `fixtures/`, without its folder.
    pub fn with_fixture(self, name: &str) -> Self {
        let contents = fs::read(root().join("fixtures").join(name)).unwrap();
        self.with(name.rsplit('/').next().unwrap(), contents)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self) -> Command {
        command(self.folder.path())
    }

    pub fn fsm(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    pub fn fsm_with_input(&self, args: &[&str], stdin: impl Into<Vec<u8>>) -> Run {
        Run::of(self.command().args(args).write_stdin(stdin))
    }
}

/// What a finished command did. Its checks chain.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    fn check(self, holds: bool, what: std::fmt::Arguments) -> Self {
        let Self { code, stdout, stderr } = &self;
        assert!(holds, "{what}\nexit {code}\n--- stdout\n{stdout}--- stderr\n{stderr}");
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == code;
        self.check(holds, format_args!("expected exit {code}"))
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.check(holds, format_args!("expected {text:?} on stdout"))
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.check(holds, format_args!("expected {text:?} on stderr"))
    }

    /// On either stream.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.check(holds, format_args!("did not expect {text:?}"))
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.stdout))
    }
}
