//! The language server. This thread answers what needs no proof, and `worker` the rest.

mod actions;
mod completion;
mod diagnostics;
mod document;
mod hover;
mod names;
mod place;
mod worker;
mod workspace;

use std::io::{self, ErrorKind};
use std::sync::Arc;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

pub use self::completion::offers_under;
use self::document::{Document, Role};
use self::worker::Worker;
use self::workspace::Workspace;

/// An answer, or why there is none.
type Reply = Result<Value, (ErrorCode, String)>;

struct Server {
    workspace: Workspace,
    worker: Worker,
    is_initialized: bool,
    is_shut_down: bool,
}

/// Until the client says `exit`, or goes away. Returns whether it had asked for a shutdown.
pub fn serve() -> bool {
    let mut server = Server {
        workspace: Workspace::default(),
        worker: Worker::start(),
        is_initialized: false,
        is_shut_down: false,
    };
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Ok(Some(Message::Request(request))) => server.answer(request),
            Ok(Some(Message::Notification(it))) if it.method == "exit" => break,
            Ok(Some(Message::Notification(it))) if server.is_initialized => {
                _ = server.take_note(&it.method, &it.params)
            }
            Ok(Some(_)) => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => {}
            Ok(None) | Err(_) => break,
        }
    }
    server.is_shut_down
}

/// A client that has gone is noticed when its next message is read.
fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

fn respond(id: RequestId, reply: Reply) {
    send(match reply {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    });
}

fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params));
}

fn capabilities() -> Value {
    json!({
        "serverInfo": {"name": "fsm", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "completionProvider": {"triggerCharacters": [" ", "(", "{", "["]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        },
    })
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) {
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.workspace.open(uri));
        let reply = match (method.as_str(), document) {
            ("initialize", _) => {
                (self.workspace.root, self.is_initialized) =
                    (params["rootUri"].as_str().map(document::path_of), true);
                Ok(capabilities())
            }
            _ if !self.is_initialized => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
            }
            _ if self.is_shut_down => {
                Err((ErrorCode::InvalidRequest, "the server has shut down".into()))
            }
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            ("textDocument/hover", Some(document)) => {
                let subject = self.workspace.machine_of(&document);
                return self
                    .worker
                    .answer(id, document, move |it| hover::at(it, subject, &params["position"]));
            }
            ("textDocument/codeAction", Some(document)) => {
                return self
                    .worker
                    .answer(id, document, move |it| actions::within(it, &params["range"]));
            }
            (method, document) => self.answer_at_once(method, document, &params),
        };
        respond(id, reply);
    }

    fn answer_at_once(
        &self,
        method: &str,
        document: Option<Arc<Document>>,
        params: &Value,
    ) -> Reply {
        let handler = match method {
            "textDocument/completion" => completion::at,
            "textDocument/definition" => names::definition,
            "textDocument/references" => names::references,
            "textDocument/rename" => names::rename,
            "textDocument/documentSymbol" => names::symbols,
            "textDocument/hover" | "textDocument/codeAction" => return Ok(Value::Null),
            _ => return Err((ErrorCode::MethodNotFound, format!("fsm does not answer {method}"))),
        };
        document.map_or(Ok(Value::Null), |it| handler(&self.workspace, &it, params))
    }

    /// None if the message makes no sense.
    fn take_note(&mut self, method: &str, params: &Value) -> Option<()> {
        let about = &params["textDocument"];
        let (uri, version) = (about["uri"].as_str()?, about["version"].as_i64());
        match method {
            "textDocument/didOpen" => self.update(uri, version, about["text"].as_str()?),
            "textDocument/didChange" => {
                let change = params["contentChanges"]
                    .as_array()?
                    .last()
                    .filter(|it| it["range"].is_null())?;
                self.update(uri, version, change["text"].as_str()?);
            }
            "textDocument/didSave" => self.after_a_save(uri),
            "textDocument/didClose" => {
                let closed = self.workspace.close(uri)?;
                self.worker.give_up_on(&closed);
                diagnostics::publish(&closed, Vec::new());
                self.check_scripts();
            }
            _ => {}
        }
        Some(())
    }

    fn update(&mut self, uri: &str, version: Option<i64>, text: &str) {
        let earlier = self.workspace.open(uri);
        earlier.iter().for_each(|it| self.worker.give_up_on(it));
        let document = self.workspace.insert(Document::new(uri, version, text, earlier.as_deref()));
        match document.role {
            Role::Definition => {
                // Findings stay until the next ones are proved, or they would flash on each key.
                if !document.problems.is_empty()
                    || earlier.is_some_and(|it| !it.problems.is_empty())
                {
                    diagnostics::publish_problems(&document, &document.problems);
                }
                self.worker.prove(document);
                self.check_scripts();
            }
            Role::Script => diagnostics::publish_problems(
                &document,
                &diagnostics::of_script(&self.workspace, &document),
            ),
            Role::Config => diagnostics::publish_problems(&document, &document.problems),
            Role::Engine if earlier.is_none() => self.worker.prove(document),
            Role::Engine | Role::Other => {}
        }
    }

    fn check_scripts(&self) {
        for script in self.workspace.with_role(Role::Script) {
            diagnostics::publish_problems(
                &script,
                &diagnostics::of_script(&self.workspace, &script),
            );
        }
    }

    /// A project's files bear on each other, and the configuration on all.
    fn after_a_save(&mut self, uri: &str) {
        let roles: &[Role] = match self.workspace.open(uri).map(|it| it.role) {
            Some(Role::Config) => &[Role::Definition, Role::Engine],
            Some(Role::Engine) => &[Role::Engine],
            _ => &[],
        };
        for old in roles.iter().flat_map(|&role| self.workspace.with_role(role)).collect::<Vec<_>>()
        {
            self.worker.give_up_on(&old);
            self.worker.prove(self.workspace.insert(old.renewed()));
        }
        self.check_scripts();
    }
}
