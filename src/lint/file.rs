//! The findings of one file, with names and lines in place of ids and offsets.

use super::identity::identity;
use super::{Finding, Options, check};
use crate::formats::Document;
use crate::model::name::shown;
use crate::model::span::Position;
use crate::model::{Machine, Span};
use crate::render::{Diagnostic, Source, Style};

#[derive(Default)]
pub struct FileReport {
    pub name: String,
    /// Kept only if there are findings to draw.
    pub text: String,
    pub machines: usize,
    /// It holds a machine, or something that was meant to be one.
    pub counts: bool,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub finding: Finding,
    pub machine: Option<String>,
    pub states: Vec<String>,
    /// Where each label starts and ends.
    pub places: Vec<(Position, Position)>,
    /// What the finding is about, in words that stay the same when lines move.
    pub identity: String,
    /// Where its witness was saved.
    pub witness_file: Option<String>,
}

impl Entry {
    pub fn place(&self) -> (Position, Position) {
        const START: Position = Position { line: 1, column: 1 };
        self.places.first().copied().unwrap_or((START, START))
    }
}

impl FileReport {
    pub fn new(name: String, document: Document, options: &Options) -> Self {
        let Document { text, definitions, problems, skipped } = document;
        // The drafts go first, as the analysis of a large machine needs their memory.
        let machines: Vec<Machine> = definitions.into_iter().map(|it| it.machine).collect();
        // A machine that does not load is not checked, so no option may hide the reason.
        let mut found: Vec<(Finding, Option<&Machine>)> =
            problems.iter().map(|it| (it.into(), None)).collect();
        for finding in skipped.iter().map(Finding::from) {
            let level = options.level(finding.rule, finding.severity);
            found.extend(level.map(|severity| (Finding { severity, ..finding }, None)));
        }
        for machine in &machines {
            found.extend(
                check(machine, options).into_iter().map(|finding| (finding, Some(machine))),
            );
        }
        let counts = !machines.is_empty() || !problems.is_empty() || skipped.is_some();
        let mut report = Self { name, machines: machines.len(), counts, ..Self::default() };
        if !found.is_empty() {
            found.sort_by_key(|(finding, _)| finding.span());
            let source = Source::new(&report.name, &text);
            report.entries = found
                .into_iter()
                .map(|(finding, machine)| entry(finding, machine, &source))
                .collect();
            report.text = text;
        }
        report
    }

    /// An entry's message, with its machine's name where the file has several.
    pub fn message(&self, entry: &Entry) -> String {
        match &entry.machine {
            Some(machine) if self.machines > 1 => {
                format!("in {}: {}", shown(machine), entry.finding.message)
            }
            _ => entry.finding.message.clone(),
        }
    }

    pub fn draw(&self, entry: &Entry, source: &Source, style: Style) -> String {
        let Finding { rule, severity, labels, help, .. } = &entry.finding;
        let (message, labels, help) = (self.message(entry), labels.clone(), help.clone());
        Diagnostic { severity: *severity, code: Some(rule.name()), message, labels, help }
            .render(source, style)
    }
}

fn entry(finding: Finding, machine: Option<&Machine>, source: &Source) -> Entry {
    let place = |&(span, _): &(Span, String)| {
        (source.lines.position(span.start()), source.lines.position(span.end()))
    };
    let states = machine
        .iter()
        .flat_map(|machine| finding.states.iter().map(|&id| machine[id].name.clone()));
    let states: Vec<String> = states.collect();
    Entry {
        machine: machine.map(|machine| machine.name.clone()),
        places: finding.labels.iter().map(place).collect(),
        identity: identity(&finding, machine),
        witness_file: None,
        states,
        finding,
    }
}
