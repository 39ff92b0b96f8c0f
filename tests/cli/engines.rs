//! What the tests of the Unity and Godot readers share.

use serde_json::Value;

use crate::support::{Project, Run, root};

pub fn fixture(name: &str) -> String {
    let text = std::fs::read_to_string(root().join("fixtures/engines").join(name)).unwrap();
    text.replace("\r\n", "\n")
}

/// An engine's file in a folder of its own.
pub struct EngineFile {
    project: Project,
    name: &'static str,
}

impl EngineFile {
    pub fn new(name: &'static str, contents: impl AsRef<[u8]>) -> Self {
        Self { project: Project::new().with(name, contents), name }
    }

    pub fn fsm(&self, command: &str, more: &[&str]) -> Run {
        self.project.fsm(&[&[command, self.name], more].concat())
    }

    /// Runs a script whose lines are joined by `; `, and expects it to pass.
    #[track_caller]
    pub fn replays(&self, script: &str) -> &Self {
        self.project.write("run.sim", script.replace("; ", "\n"));
        self.fsm("sim", &["run.sim"]).exits(0);
        self
    }

    /// The name and the number of states of each machine.
    pub fn machines(&self) -> Vec<String> {
        let list = self.fsm("list", &["--format", "json"]).json();
        let line = |it: &Value| format!("{}: {}", it["name"].as_str().unwrap(), it["states"]);
        list["machines"].as_array().unwrap().iter().map(line).collect()
    }

    pub fn findings(&self, more: &[&str]) -> Vec<Value> {
        let report = self.fsm("lint", &[&["--format", "json"], more].concat()).json();
        assert_eq!(report["files"], 1, "no machine was read");
        report["findings"].as_array().unwrap().clone()
    }

    /// The rules of the errors and warnings, in the order of their names.
    pub fn faults(&self) -> Vec<String> {
        let rule = |it: &Value| it["rule"].as_str().unwrap().to_owned();
        let mut rules: Vec<_> = self.findings(&[]).iter().map(rule).collect();
        rules.sort();
        rules
    }

    /// The only finding of `rule`, which may be a note.
    #[track_caller]
    pub fn finding(&self, rule: &str) -> Value {
        let mut found = self.findings(&["--notes"]);
        found.retain(|it| it["rule"] == rule);
        assert_eq!(found.len(), 1, "{found:#?}");
        found.remove(0)
    }

    /// The line that the only finding of `rule` points at.
    #[track_caller]
    pub fn line_of(&self, rule: &str) -> String {
        let line = self.finding(rule)["line"].as_u64().unwrap() as usize;
        self.project.read(self.name).lines().nth(line - 1).unwrap().trim().to_owned()
    }
}

pub const NONE: [&str; 0] = [];
