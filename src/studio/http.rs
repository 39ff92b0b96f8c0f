//! Serves the page to one browser on this computer, and takes what its games post.

use std::io::Read;
use std::net::Ipv4Addr;
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::Studio;
use super::run::Refusal;
use crate::files;
use crate::model::limits;
use crate::model::name::shown;
use crate::tasks::Error;

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

const BAD_REQUEST: u16 = 400;
const FORBIDDEN: u16 = 403;
const TOO_LARGE: u16 = 413;

/// Each at the path that it has below src/, so that imports are the same for the type checker.
macro_rules! served {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../", $path)))),*] };
}

const PAGE: &str = include_str!("page/studio.html");
const FILES: &[(&str, &str)] = served![
    "diagram/picture.css",
    "diagram/page/scripts/dom.js",
    "diagram/page/scripts/lights.js",
    "diagram/page/scripts/time.js",
    "studio/page/studio.css",
    "studio/page/run.css",
    "studio/page/session.js",
    "studio/page/camera.js",
    "studio/page/canvas.js",
    "studio/page/pointer.js",
    "studio/page/inspector.js",
    "studio/page/findings.js",
    "studio/page/controls.js",
    "studio/page/moment.js",
    "studio/page/play.js",
    "studio/page/live.js",
    "studio/page/run.js",
    "studio/page/tests.js",
    "studio/page/main.js",
];

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    ),
    ("X-Frame-Options", "DENY"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

pub struct Server {
    listener: tiny_http::Server,
    /// With the port.
    host: String,
    token: String,
    /// It lets a game add to a run, and nothing else.
    feed_token: String,
}

/// Its status, its type and its text.
type Reply = (u16, &'static str, String);

impl Server {
    /// Port 0 is any that is free.
    pub fn bind(port: u16) -> Result<Self, Error> {
        let cannot = |cause| {
            Error::with_help(
                format!("cannot listen on port {port}: {cause}"),
                "name another with --port",
            )
        };
        let listener = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
        let host = listener.server_addr().to_string();
        Ok(Self { host, token: new_token()?, feed_token: new_token()?, listener })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Until the process ends. A proof must not keep an edit waiting, so each request has a thread.
    pub fn run(&self, studio: &Studio) {
        /// As much as the main thread has, for which the limits on nesting are chosen.
        const STACK_BYTES: usize = 8 << 20;
        thread::scope(|scope| {
            scope.spawn(|| studio.runs.follow_games());
            for request in self.listener.incoming_requests() {
                _ = thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || self.respond(request, studio));
            }
        });
    }

    fn respond(&self, mut request: Request, studio: &Studio) {
        let (status, kind, text) = self
            .answer(&mut request, studio)
            .unwrap_or_else(|status| (status, HTML, String::new()));
        // A game is on another origin, and has to read why it was refused.
        let for_games = (kind == TEXT).then_some(("Access-Control-Allow-Origin", "*"));
        let headers = HEADERS
            .into_iter()
            .chain([("Content-Type", kind)])
            .chain(for_games)
            .flat_map(|(name, value)| Header::from_bytes(name, value));
        _ = request.respond(
            headers.fold(Response::from_data(text).with_status_code(status), Response::with_header),
        );
    }

    /// The error is the status of a refusal.
    fn answer(&self, request: &mut Request, studio: &Studio) -> Result<Reply, u16> {
        let header = |name| {
            request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.to_string())
        };
        let (token, path) =
            request.url().trim_start_matches('/').split_once('/').ok_or(FORBIDDEN)?;
        if header("Host").as_ref() != Some(&self.host) {
            return Err(FORBIDDEN);
        }
        if is_same(token, &self.feed_token) && *request.method() == Method::Post {
            let name = percent_decode_str(path).decode_utf8_lossy().into_owned();
            return Ok(match feed(&name, request, studio) {
                Ok(()) => (200, TEXT, String::new()),
                Err(Refusal(status, why)) => (status, TEXT, why),
            });
        }
        if !is_same(token, &self.token) {
            return Err(FORBIDDEN);
        }
        if *request.method() == Method::Get {
            let kind = if path.ends_with(".css") { CSS } else { SCRIPT };
            return match FILES.iter().find(|it| it.0 == path) {
                Some(&(_, text)) => Ok((200, kind, text.to_owned())),
                None if path.is_empty() => Ok((200, HTML, PAGE.to_owned())),
                None => Err(404),
            };
        }
        if *request.method() != Method::Post
            || header("Origin") != Some(format!("http://{}", self.host))
        {
            return Err(FORBIDDEN);
        }
        let question = path.to_owned();
        let body = request.as_reader().take(limits::FILE_BYTES as u64);
        let body: Value =
            serde_json::from_reader(std::io::BufReader::new(body)).map_err(|_| BAD_REQUEST)?;
        let answer = match &*question {
            "feed" => Ok(format!("http://{}/{}/", self.host, self.feed_token).into()),
            _ => studio.answer(&question, &body),
        };
        Ok((
            200,
            JSON,
            answer
                .map_or_else(
                    |error| json!({"refusal": in_words(error)}),
                    |it| json!({"answer": it}),
                )
                .to_string(),
        ))
    }
}

fn feed(name: &str, request: &mut Request, studio: &Studio) -> Result<(), Refusal> {
    let expected = request.body_length().unwrap_or(0) as u64;
    let lines = files::read_bounded(request.as_reader(), expected)
        .map_err(|error| Refusal(BAD_REQUEST, format!("cannot read the post: {error}")))?;
    if lines.len() > limits::FILE_BYTES {
        return Err(Refusal(
            TOO_LARGE,
            format!("a post is at most {} MiB", limits::FILE_BYTES >> 20),
        ));
    }
    studio.runs.feed(&shown(name), &lines)
}

fn new_token() -> Result<String, Error> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret)
        .map_err(|cause| Error::new(format!("cannot make a token: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(secret)))
}

/// It looks at every byte, so that the time taken tells nothing.
fn is_same(given: &str, token: &str) -> bool {
    given.len() == token.len()
        && given.bytes().zip(token.bytes()).fold(0, |any, (a, b)| any | a ^ b) == 0
}

fn in_words(error: Error) -> String {
    let (message, help) = match error {
        Error::Message { message, help } => (message, help),
        Error::Problems { problems, .. } => {
            problems.into_iter().next().map(|it| (it.message, it.help)).unwrap_or_default()
        }
        Error::Output(error) => (error.to_string(), None),
    };
    help.map_or(message.clone(), |help| format!("{message}: {help}"))
}
