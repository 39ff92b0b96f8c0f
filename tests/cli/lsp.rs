//! `fsm lsp`, through a small client. `.ci/checks/editors.sh` runs it in a real one.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Project;

const FILE: &str = "a.fsm.yaml";
const HERO: &str = "initial: idle
params: {speed: float, ground: {type: enum, values: [grass, mud]}, jump: button}
vars: {armed: bool}
timers: {coyote: 1s}
states: {idle: {exit: stop coyote}, run: {enter: start coyote}}
transitions:
  - {from: idle, when: speed > 10 and ground == mud, do: armed = true, to: run}
  - {from: run, when: pressed(jump) and armed and expired(coyote), to: idle}
";

struct Client {
    project: Project,
    server: Child,
    answers: BufReader<ChildStdout>,
    last_id: i32,
}

impl Client {
    fn start(project: Project) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { project, server, answers, last_id: 0 };
        client.request("initialize", json!({"rootUri": client.uri("")})).unwrap();
        client
    }

    fn uri(&self, name: &str) -> String {
        let path = self.project.path(name).to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.to_owned(), params));
        loop {
            if let Message::Response(response) = Message::read(&mut self.answers).unwrap().unwrap()
            {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn type_in(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "text": text}}),
        );
    }

    /// The next that are published for the file.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        loop {
            match Message::read(&mut self.answers).unwrap().unwrap() {
                Message::Notification(it) if it.params["uri"] == self.uri(name) => {
                    return it.params["diagnostics"].as_array().unwrap().clone();
                }
                _ => {}
            }
        }
    }

    /// Types `text`, and asks about the place of its `|`.
    fn ask(&mut self, method: &str, name: &str, text: &str) -> Result<Value, String> {
        let before = text.split_once('|').unwrap().0;
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        self.type_in(name, &text.replacen('|', "", 1));
        let range = json!({"start": position, "end": position});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position, "range": range, "newName": "in the air"});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn labels(&mut self, name: &str, text: &str) -> Vec<String> {
        texts(&self.ask("completion", name, text).unwrap(), "label")
    }
}

impl Drop for Client {
    /// It has to end when its input does.
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        assert!(
            self.server.wait().unwrap().code().is_some_and(|it| it < 2) || std::thread::panicking()
        );
    }
}

fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn half_typed_text_is_completed() {
    let mut client = Client::start(Project::new());
    assert!(client.labels("new.fsm.yaml", "|").contains(&"initial".to_owned()));
    for (line, wanted, unwanted) in [
        ("  - {from: |", "run", "speed"),
        ("  - {from: run, |", "when", "from"),
        ("  - {from: run, when: speed > 1 and |", "armed", "and"),
        ("  - {from: run, when: armed |", "and", "speed"),
        ("  - {from: run, when: ground == |", "mud", "speed"),
        ("  - {from: run, when: \"not pressed(|", "jump", "speed"),
        ("  - from: run\n    do: [armed = true, start |", "coyote", "armed"),
        ("  - from: run\n    to: |", "idle", "to"),
        ("allow: |", "flicker", "idle"),
    ] {
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri(FILE)}}));
        let labels = client.labels(FILE, &format!("{HERO}{line}"));
        assert!(
            labels.contains(&wanted.to_owned()) && !labels.contains(&unwanted.to_owned()),
            "{line}: {labels:?}"
        );
    }
    assert_eq!(client.labels("a.sim", "machine a.fsm.yaml\nexpect state |"), ["idle", "run"]);
    assert!(client.labels("fsm.config.yaml", "machines:\n  - |").contains(&"files".to_owned()));
}

#[test]
fn unsaved_text_is_checked_with_its_configuration() {
    let stuck =
        "# 🔥\r\ninitial: ö\r\nstates: [ö, '🔥', b]\r\ntransitions: [{from: ö, on: e, to: b}]\r\n";
    let mut client = Client::start(
        Project::new().with(FILE, HERO).with("fsm.config.yaml", "allow: unreachable-state"),
    );
    client.type_in(FILE, stuck);
    let found = client.diagnostics(FILE);
    assert_eq!(texts(&found.clone().into(), "code"), ["trap-state"]);
    assert_eq!(found[0]["range"]["start"], json!({"line": 2, "character": 18}));
    client.type_in(FILE, &stuck.replace("to: b", "to: c"));
    assert_eq!(client.diagnostics(FILE)[0]["code"], "unknown-state");
    client.type_in("fsm.config.yaml", "alow: flicker");
    assert_eq!(client.diagnostics("fsm.config.yaml")[0]["code"], "unknown-key");
}

#[test]
fn a_script_is_checked_against_the_machine_in_the_editor() {
    let mut client = Client::start(Project::new().with(FILE, HERO));
    client.type_in("a.sim", "machine a.fsm.yaml\nexpect state run\n");
    assert_eq!(client.diagnostics("a.sim").len(), 0);
    client.type_in(FILE, &HERO.replace("run", "dash"));
    assert_eq!(client.diagnostics("a.sim")[0]["range"]["start"]["line"], 1);
}

#[test]
fn an_engines_file_is_checked_as_it_is_saved() {
    let scene = include_str!("../../fixtures/hero.scene.xml");
    let mut client = Client::start(Project::new().with("a.xml", scene));
    client.type_in("a.xml", scene);
    assert_eq!(client.diagnostics("a.xml").len(), 0);
    client
        .project
        .write("a.xml", scene.replacen("&gt; 10", "&gt; 1", 1).replacen("> 10", "> 1", 1));
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri("a.xml")}}));
    assert_eq!(client.diagnostics("a.xml")[0]["code"], "flicker");
}

#[test]
fn names_are_followed_across_a_machine_and_its_scripts() {
    let script = "machine ../a.fsm.yaml\nexpect path idle->run  # run\nexpect that in(run)\n";
    let mut client = Client::start(Project::new().with(FILE, HERO).with("tests/a.sim", script));
    let at_run = HERO.replace("to: run", "to: r|un");
    assert_eq!(client.ask("references", FILE, &at_run).unwrap().as_array().unwrap().len(), 5);
    let changes = &client.ask("rename", FILE, &at_run).unwrap()["changes"];
    assert_eq!(texts(&changes[client.uri("tests/a.sim")], "newText"), ["`in the air`"; 2]);
    assert_eq!(changes[client.uri(FILE)].as_array().unwrap().len(), 3);
    assert!(client.ask("rename", FILE, &format!("{HERO}|")).unwrap_err().contains("no name"));

    let found = client.ask("definition", "tests/a.sim", &script.replace("(run", "(|run")).unwrap();
    assert_eq!(
        (&found["uri"], &found["range"]["start"]["line"]),
        (&json!(client.uri(FILE)), &json!(4))
    );
    let symbols = client.ask("documentSymbol", FILE, &at_run).unwrap();
    assert_eq!(
        texts(&symbols, "name"),
        ["speed", "ground", "jump", "armed", "coyote", "idle", "run"]
    );
    let hover = client.ask("hover", FILE, &at_run).unwrap();
    assert!(
        hover["contents"]["value"].as_str().unwrap().contains("`armed` is always true"),
        "{hover}"
    );
}

#[test]
fn a_finding_has_its_fix_allow_and_witness_as_actions() {
    let mut client = Client::start(Project::new());
    let text = include_str!("../../fixtures/faulty/slips/overkill.fsm.yaml")
        .replace("health == 0", "|health == 0");
    let titles = texts(&client.ask("codeAction", FILE, &text).unwrap(), "title");
    let expected = [
        "Write `health <= 0`",
        "Allow `stepped-over` on this transition",
        "Save the witness as a-stepped-over.sim",
    ];
    assert_eq!(titles, expected);
    let hover = client.ask("hover", FILE, &text).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("set health = -1"), "{hover}");
}

#[test]
fn no_message_makes_it_panic_or_hang() {
    const METHODS: [&str; 7] = [
        "completion",
        "hover",
        "definition",
        "references",
        "rename",
        "documentSymbol",
        "codeAction",
    ];
    let (mut client, mut rng) = (Client::start(Project::new()), fastrand::Rng::with_seed(1));
    let script = "machine a.fsm.yaml\nset speed = 1\nsend e\ntick until in(run) within 1s\nexpect path idle -> run\n";
    for _ in 0..600 {
        let (name, text) = rng
            .choice([(FILE, HERO), (FILE, HERO), ("a.sim", script), ("fsm.config.yaml", HERO)])
            .unwrap();
        let mut text: Vec<char> = text.chars().collect();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..text.len());
            text.splice(
                at..(at + rng.usize(..9)).min(text.len()),
                rng.choice("{}[]:,-\"'`#\n\r\t 🔥é&*(=".chars().collect::<Vec<_>>()),
            );
        }
        text.insert(rng.usize(..=text.len()), '|');
        let method = rng.choice(METHODS).unwrap();
        _ = client.ask(method, name, &String::from_iter(text));
        let odd = [
            json!(null),
            json!(7),
            json!({"textDocument": {"uri": client.uri(name)}, "position": {"line": u64::MAX}, "range": 1, "contentChanges": [1]}),
        ];
        let params = rng.choice(odd).unwrap();
        _ = client.request(&format!("textDocument/{method}"), params.clone());
        client.notify(
            rng.choice([
                "textDocument/didChange",
                "textDocument/didSave",
                "textDocument/didClose",
                "$/cancelRequest",
            ])
            .unwrap(),
            params,
        );
    }
    assert!(client.request("workspace/unheard", json!({})).is_err());
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}
