//! The findings of one file, with names and lines in place of ids and offsets.

use super::engine;
use super::engine::cards::{Cards, Parts};
use super::fixes::Fix;
use super::identity::identity;
use super::rules::{missing_clip, unknown_in_script};
use super::{Finding, Options};
use crate::formats::{Document, engine_of, unity};
use crate::model::name::shown;
use crate::model::span::Position;
use crate::model::{Machine, Rule, Span};
use crate::project::facts::{FileFacts, MachineFacts, MissingClip, UnknownName};
use crate::render::{Diagnostic, Source, Style};

use crate::analysis::settings::tunings_in_words;

const UNUSED_FILE: &str = "nothing in the game uses this file";
const UNUSED_TREE: &str = "no tree that the game uses and activates holds this machine";

#[derive(Default)]
pub struct FileReport {
    pub name: String,
    /// Kept only if there are findings to draw.
    pub text: String,
    pub machines: usize,
    /// For each machine with durations: the rates at which it was checked.
    pub rates: Vec<Vec<u32>>,
    /// For each machine with knobs: the tunings at which it was checked, in words.
    pub tunings: Vec<String>,
    /// It holds a machine, or something that was meant to be one.
    pub counts: bool,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub finding: Finding,
    pub machine: Option<String>,
    pub states: Vec<String>,
    /// Their places in the file.
    pub transitions: Vec<usize>,
    /// Where each label starts and ends.
    pub places: Vec<(Position, Position)>,
    /// In a Unity or Godot file, what to show in place of the text.
    pub cards: Option<Cards>,
    /// What the finding is about, in words that stay the same when lines move.
    pub identity: String,
    /// Where its witness was saved.
    pub witness_file: Option<String>,
    /// Empty until they are asked for.
    pub fixes: Vec<Fix>,
}

impl Entry {
    pub fn place(&self) -> (Position, Position) {
        const START: Position = Position { line: 1, column: 1 };
        self.places.first().copied().unwrap_or((START, START))
    }
}

impl Options {
    /// `finding` at the level at which to show it, if it is shown.
    fn apply(&self, finding: Finding) -> Option<Finding> {
        Some(Finding { severity: self.level(finding.rule, finding.severity)?, ..finding })
    }
}

/// Findings, with the machine that they are about.
type Group<'m> = (Option<&'m Machine>, Vec<Finding>);

impl FileReport {
    pub fn new(name: String, document: Document, facts: &FileFacts, options: &Options) -> Self {
        let Document { text, definitions, problems, skipped } = document;
        // The drafts go first, as the analysis of a large machine needs their memory.
        let machines: Vec<Machine> = definitions.into_iter().map(|it| it.machine).collect();
        let weighed = |finding: Finding, machine: Option<&Machine>| {
            let of_machine = machine.and_then(|machine| facts.machines.get(&machine.span));
            options.apply(match of_machine {
                _ if facts.is_unused => finding.excused(UNUSED_FILE),
                Some(MachineFacts { is_unused: true, .. }) => finding.excused(UNUSED_TREE),
                _ => finding,
            })
        };
        // A machine that does not load is not checked, so no option may hide the reason.
        let mut general: Vec<Finding> =
            problems.iter().map(|it| Finding { stops_checking: true, ..it.into() }).collect();
        general.extend(skipped.iter().filter_map(|it| weighed(it.into(), None)));
        let mut groups: Vec<Group> = vec![(None, general)];
        let no_facts = MachineFacts::default();
        for machine in &machines {
            let its_facts = facts.machines.get(&machine.span).unwrap_or(&no_facts);
            let found =
                engine::check(machine, &options.environment_for(machine), its_facts, options)
                    .into_iter();
            let keep =
                |it: Finding| if it.stops_checking { Some(it) } else { weighed(it, Some(machine)) };
            groups.push((Some(machine), found.filter_map(keep).collect()));
        }
        if let Some((machine, finding)) = missing_clips(&machines, facts) {
            groups.push((machine, Vec::from_iter(weighed(finding, machine))));
        }
        let counts = !machines.is_empty() || !problems.is_empty() || skipped.is_some();
        let rates =
            machines.iter().map(|it| it.frame_rates.clone()).filter(|it| !it.is_empty()).collect();
        let tunings = machines
            .iter()
            .filter(|it| it.has_knobs())
            .map(|it| tunings_in_words(it, options.tuning_for(it).ok().flatten()))
            .collect();
        Self {
            machines: machines.len(),
            rates,
            counts,
            tunings,
            ..Self::with_findings(name, text, groups)
        }
    }

    pub fn of_script(
        name: String,
        text: &str,
        unknown_names: &[&UnknownName],
        is_unused: bool,
        options: &Options,
    ) -> Self {
        let mut names = unknown_names.to_vec();
        names.sort_by_key(|it| it.kind as u8);
        let groups = names.chunk_by(|one, other| one.kind == other.kind);
        let found = groups.map(|group| unknown_in_script::finding(group[0], &group[1..]));
        let found = found.map(|it| if is_unused { it.excused(UNUSED_FILE) } else { it });
        let findings = found.filter_map(|finding| options.apply(finding)).collect();
        Self::with_findings(name, text.to_owned(), vec![(None, findings)])
    }

    pub fn of_finding(name: String, finding: Finding, options: &Options) -> Self {
        let findings = Vec::from_iter(options.apply(finding));
        Self { counts: true, ..Self::with_findings(name, String::new(), vec![(None, findings)]) }
    }

    fn with_findings(name: String, text: String, mut groups: Vec<Group>) -> Self {
        groups.retain(|(_, findings)| !findings.is_empty());
        if groups.is_empty() {
            return Self { name, ..Self::default() };
        }
        let source = Source::new(&name, &text);
        let engine = groups.iter().find_map(|&(machine, _)| engine_of(machine?));
        let inspector = engine.and_then(|engine| (engine.inspector)(&text));
        let mut entries = Vec::new();
        for (machine, findings) in groups {
            let parts = machine.and_then(|it| Some(Parts::new(it, engine?, inspector.as_deref()?)));
            entries
                .extend(findings.into_iter().map(|it| entry(it, machine, parts.as_ref(), &source)));
        }
        drop(inspector);
        entries.sort_by_key(|entry| entry.finding.span());
        Self { name, text, entries, ..Self::default() }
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
        let render = |labels, help| {
            let (severity, code, message) = (*severity, Some(rule.name()), self.message(entry));
            Diagnostic { severity, code, message, labels, help }.render(source, style)
        };
        let Some(cards) = &entry.cards else { return render(labels.clone(), help.clone()) };
        let mut text = render(Vec::new(), help.clone());
        let end_of_message = render(Vec::new(), None).len();
        text.insert_str(end_of_message, &cards.draw(&self.name, entry.place().0, style));
        text
    }
}

/// The one finding for them all, with their machine if they are in one.
fn missing_clips<'m>(
    machines: &'m [Machine],
    facts: &FileFacts,
) -> Option<(Option<&'m Machine>, Finding)> {
    let machine_at = |span: Span| machines.iter().find(|machine| machine.span == span);
    let is_wanted = |clip: &&MissingClip| match &clip.state {
        Some((machine, _)) => {
            machine_at(*machine).is_some_and(|it| !it.allow.contains(&Rule::MissingClip))
        }
        None => true,
    };
    let mut clips: Vec<&MissingClip> = facts.missing_clips.iter().filter(is_wanted).collect();
    clips.sort_by_key(|clip| clip.span);
    let first = clips.first()?.state.as_ref().and_then(|(machine, _)| machine_at(*machine));
    let states: Vec<_> = clips.iter().filter_map(|clip| clip.state.as_ref()).collect();
    let mut names: Vec<String> = states.iter().map(|(_, name)| name.clone()).collect();
    names.sort();
    names.dedup();
    // Only Unity's override controllers have clips outside a machine.
    let engine = first.and_then(engine_of).unwrap_or(&unity::ENGINE);
    let may_play = |clip: &&MissingClip| {
        let state = clip.state.as_ref().and_then(|(span, name)| {
            let machine = machine_at(*span)?;
            Some((machine, machine.state_named(name)?))
        });
        clip.may_be_jumped_to
            || state.is_none_or(|(machine, state)| {
                machine.initial == state
                    || machine[state].external
                    || machine
                        .transitions
                        .iter()
                        .any(|it| it.movement.target() == Some(state) && it.from != [state])
            })
    };
    let mut finding = missing_clip::finding(engine, &clips, &names);
    if !clips.iter().any(may_play) {
        finding = finding.excused("no transition leads there, and nothing in the project names it");
    } else if facts.is_partial {
        finding = finding.excused("this copy of the project lacks scenes, and may lack clips too");
    }
    let only = first.filter(|first| states.iter().all(|(machine, _)| *machine == first.span));
    let ids = only.iter().flat_map(|machine| names.iter().filter_map(|it| machine.state_named(it)));
    Some((only, finding.states(ids)))
}

fn entry(
    finding: Finding,
    machine: Option<&Machine>,
    parts: Option<&Parts>,
    source: &Source,
) -> Entry {
    let place = |&(span, _): &(Span, String)| {
        (source.lines.position(span.start()), source.lines.position(span.end()))
    };
    let states = machine
        .iter()
        .flat_map(|machine| finding.states.iter().map(|&id| machine[id].name.clone()));
    let states: Vec<String> = states.collect();
    let mut transitions: Vec<usize> = finding
        .transitions
        .iter()
        .map(|&id| machine.map_or(id.index(), |it| it[id].place))
        .collect();
    transitions.dedup();
    Entry {
        machine: machine.map(|machine| machine.name.clone()),
        places: finding.labels.iter().map(place).collect(),
        cards: parts.and_then(|parts| parts.cards(&finding.labels)),
        identity: identity(&finding, machine),
        witness_file: None,
        fixes: Vec::new(),
        transitions,
        states,
        finding,
    }
}
