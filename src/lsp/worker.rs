//! The thread that proves. It does one thing at a time, and drops what an edit has overtaken.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::{io, thread};

use lsp_server::{ErrorCode, RequestId};
use serde_json::Value;

use super::document::Document;
use super::{diagnostics, respond};
use crate::analysis::Budget;

type Work = Box<dyn FnOnce(&Document) -> Value + Send>;

/// A document that has been replaced is gone by the time of its turn, so a queue holds no texts.
struct Job {
    document: Weak<Document>,
    /// None for its diagnostics.
    request: Option<(RequestId, Work)>,
}

pub struct Worker {
    jobs: Sender<Job>,
    current: Arc<Mutex<Weak<Document>>>,
}

impl Worker {
    pub fn start() -> Self {
        /// As much as the main thread has, for which the limits on nesting are chosen.
        const STACK_BYTES: usize = 8 << 20;
        let ((jobs, queue), current) = (channel(), Arc::new(Mutex::new(Weak::new())));
        let shared = current.clone();
        _ = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || queue.into_iter().for_each(|job| run(job, &shared)));
        Self { jobs, current }
    }

    pub fn prove(&self, document: Arc<Document>) {
        if document.problems.is_empty() {
            _ = self.jobs.send(Job { document: Arc::downgrade(&document), request: None });
        }
    }

    pub fn answer(
        &self,
        id: RequestId,
        document: Arc<Document>,
        work: impl FnOnce(&Document) -> Value + Send + 'static,
    ) {
        _ = self
            .jobs
            .send(Job { document: Arc::downgrade(&document), request: Some((id, Box::new(work))) });
    }

    /// Nothing more is said of it.
    pub fn give_up_on(&self, document: &Arc<Document>) {
        document.is_stale.store(true, Ordering::SeqCst);
        if let Ok(current) = self.current.lock()
            && current.ptr_eq(&Arc::downgrade(document))
        {
            Budget::freeze_all(true);
        }
    }
}

fn run(Job { document, request }: Job, current: &Mutex<Weak<Document>>) {
    if let Ok(mut current) = current.lock() {
        *current = document.clone();
        Budget::freeze_all(false);
    }
    let is_fresh = |it: &Arc<Document>| !it.is_stale.load(Ordering::SeqCst);
    let document = document.upgrade().filter(is_fresh);
    match (request, document) {
        (Some((id, work)), document) => {
            let answer = document.and_then(|it| Some(work(&it)).filter(|_| is_fresh(&it)));
            respond(
                id,
                answer.ok_or((ErrorCode::ContentModified, "the file has changed".to_owned())),
            );
        }
        (None, Some(document)) => {
            let found = diagnostics::proved(&document);
            // Held from the test to the message, so that these cannot follow a later version's.
            let _turn = io::stdout().lock();
            if is_fresh(&document) {
                diagnostics::publish(&document, found);
            }
        }
        (None, None) => {}
    }
}
