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

/// `level[rule] file: message` for each finding of a run of lint in `project`.
pub fn findings(project: &Project, arguments: &[&str]) -> Vec<String> {
    let report = project.fsm(&[&["lint", "--format", "json"], arguments].concat()).json();
    let line = |finding: &Value| {
        let [level, rule, file, message] =
            ["severity", "rule", "file", "message"].map(|key| finding[key].as_str().unwrap());
        format!("{level}[{rule}] {}: {message}", file.rsplit('/').next().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

/// The same for one rule, with its notes.
pub fn findings_of(project: &Project, rule: &str) -> Vec<String> {
    let mut all = findings(project, &["--notes"]);
    all.retain(|line| line.contains(&format!("[{rule}]")));
    all
}

impl Project {
    /// A copy of a folder of `fixtures/projects`.
    pub fn of_game(name: &str) -> Self {
        let project = Self::new();
        let folder = root().join("fixtures/projects").join(name);
        let mut waiting = vec![folder.clone()];
        while let Some(path) = waiting.pop() {
            match std::fs::read_dir(&path) {
                Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
                    project
                        .write(name, std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"));
                }
            }
        }
        project
    }

    #[track_caller]
    pub fn edited(self, name: &str, old: &str, new: &str) -> Self {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in {name}");
        self.with(name, text.replace(old, new))
    }
}

pub const NONE: [&str; 0] = [];
