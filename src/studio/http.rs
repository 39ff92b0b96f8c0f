//! Serves the page to one browser on this computer, and to nothing else.

use std::io::Read;
use std::net::Ipv4Addr;
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::Studio;
use crate::model::limits;
use crate::tasks::Error;

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";

/// Each at the path that it has below src/, so that imports are the same for the type checker.
macro_rules! served {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../", $path)))),*] };
}

const PAGE: &str = include_str!("page/studio.html");
const FILES: &[(&str, &str)] = served![
    "diagram/picture.css",
    "diagram/page/scripts/dom.js",
    "studio/page/studio.css",
    "studio/page/session.js",
    "studio/page/camera.js",
    "studio/page/canvas.js",
    "studio/page/pointer.js",
    "studio/page/inspector.js",
    "studio/page/findings.js",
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
}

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
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|cause| Error::new(format!("cannot make a token: {cause}")))?;
        Ok(Self {
            host: listener.server_addr().to_string(),
            token: format!("{:032x}", u128::from_le_bytes(secret)),
            listener,
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Until the process ends. A proof must not keep an edit waiting, so each request has a thread.
    pub fn run(&self, studio: &Studio) {
        /// As much as the main thread has, for which the limits on nesting are chosen.
        const STACK_BYTES: usize = 8 << 20;
        thread::scope(|scope| {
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
        let headers = HEADERS
            .into_iter()
            .chain([("Content-Type", kind)])
            .flat_map(|(name, value)| Header::from_bytes(name, value));
        _ = request.respond(
            headers.fold(Response::from_data(text).with_status_code(status), Response::with_header),
        );
    }

    /// The error is the status of a refusal.
    fn answer(
        &self,
        request: &mut Request,
        studio: &Studio,
    ) -> Result<(u16, &'static str, String), u16> {
        const FORBIDDEN: u16 = 403;
        const BAD_REQUEST: u16 = 400;
        let header = |name| {
            request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.to_string())
        };
        let (token, path) =
            request.url().trim_start_matches('/').split_once('/').ok_or(FORBIDDEN)?;
        if header("Host").as_ref() != Some(&self.host) || !self.is_token(token) {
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
        let answer = studio.answer(&question, &body);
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

    /// It looks at every byte, so that the time taken tells nothing.
    fn is_token(&self, given: &str) -> bool {
        given.len() == self.token.len()
            && given.bytes().zip(self.token.bytes()).fold(0, |any, (a, b)| any | a ^ b) == 0
    }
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
