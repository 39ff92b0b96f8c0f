//! The input of one tick.

use crate::model::{EventId, Nanos, StateId, Value, VariableId};
use crate::sim::expect::Mismatch;
use crate::sim::{Expectation, Observer, Session};

#[derive(Debug, Default)]
pub struct Row {
    pub line: u64,
    /// The kind and text of its first label: `frame` and `120`. The text is empty without one.
    pub label: (&'static str, String),
    pub(super) values: Vec<(VariableId, Value)>,
    /// These and the seed come first, and in the first row before the start.
    pub(super) knobs: Vec<(VariableId, Value)>,
    pub(super) seed: Option<u32>,
    /// In order, each with the fields that are given.
    pub(super) events: Vec<(EventId, Vec<(VariableId, Value)>)>,
    /// The text of its `time`, and that as a number if it may be the clock.
    pub(super) time: String,
    pub(super) stamp: Option<f64>,
    pub(super) dt: Option<Nanos>,
    pub(super) state: Option<StateId>,
}

impl Row {
    #[inline]
    pub fn play(
        &self,
        session: &mut Session,
        observer: &mut impl Observer,
    ) -> Result<(), Mismatch> {
        for &(id, value) in &self.knobs {
            session.give(id, value, observer);
        }
        if let Some(seed) = self.seed {
            session.reseed(seed);
        }
        session.begin(observer);
        observer.labelled(self.label.0, &self.label.1);
        for &(id, value) in &self.values {
            session.give(id, value, observer);
        }
        for (event, fields) in &self.events {
            session.send(*event, fields, observer);
        }
        session.tick(self.dt.unwrap_or(session.tick_length()), observer);
        match self.state {
            Some(state) if !session.runner().is_active(state) => {
                session.check(&Expectation::State(state))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn begin(&mut self, line: u64) {
        self.line = line;
        self.label.1.clear();
        self.time.clear();
        self.values.clear();
        self.knobs.clear();
        self.seed = None;
        self.events.clear();
        (self.stamp, self.dt, self.state) = (None, None, None);
    }

    #[inline]
    pub(super) fn offer_label(&mut self, kind: &'static str, text: &str) {
        if self.label.1.is_empty() {
            self.label.0 = kind;
            self.label.1.push_str(text);
        }
    }

    /// Whether it does nothing but tick.
    pub(super) fn is_idle(&self) -> bool {
        self.values.is_empty()
            && self.knobs.is_empty()
            && self.seed.is_none()
            && self.events.is_empty()
            && (self.dt, self.state) == (None, None)
    }
}
