//! A reader for each format. All of them yield drafts, which one resolver checks.

mod crossfire;
#[cfg(test)]
mod damage_tests;
mod document;
pub mod godot;
pub mod inspector;
pub mod profile;
mod reading;
pub mod scripted;
pub mod text;
pub mod unity;
pub mod yaml;

use std::path::Path;

use rustc_hash::FxHashMap;

pub use self::document::{Definition, Document, Unpicked};
use self::profile::{Engine, Profile};
use self::reading::{Reading, Unreadable};
use crate::model::resolve::{Resolution, check_edges, resolve, resolve_for_editing};
use crate::model::{Machine, Origin, Problem, Rule, Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Yaml,
    Crossfire,
    Unity,
    Godot,
}

/// What the reader of `machine` changes about lint.
pub fn profile_of(machine: &Machine) -> &'static Profile {
    match machine.origin {
        Origin::Native => &profile::NATIVE,
        Origin::Crossfire => &crossfire::PROFILE,
        Origin::Unity => &unity::PROFILE,
        Origin::Godot => &godot::PROFILE,
    }
}

pub fn engine_of(machine: &Machine) -> Option<&'static Engine> {
    profile_of(machine).engine.as_ref()
}

impl Format {
    /// The format of a file met in a folder, or none if it is not one to look into.
    pub fn of_found_file(path: &Path) -> Option<Self> {
        const ENDINGS: [(&str, Format); 7] = [
            (".fsm.yaml", Format::Yaml),
            (".fsm.yml", Format::Yaml),
            (".fsm.json", Format::Yaml),
            (".xml", Format::Crossfire),
            (".controller", Format::Unity),
            (".tscn", Format::Godot),
            (".tres", Format::Godot),
        ];
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        ENDINGS.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| format)
    }

    /// The format of a file that was asked for by name, whatever that name is.
    pub fn of_file(path: &Path, text: &str) -> Self {
        Self::of_found_file(path).unwrap_or_else(|| {
            if unity::is_text_asset(text) || unity::is_binary_asset(text) {
                Self::Unity
            } else if godot::is_text_resource(text) || godot::is_binary_resource(text) {
                Self::Godot
            } else if text.trim_start().starts_with('<') {
                Self::Crossfire
            } else {
                Self::Yaml
            }
        })
    }
}

/// Loads the contents of a file. `path` only picks the format and names an unnamed machine.
pub fn load(path: &Path, bytes: Vec<u8>) -> Document {
    let (text, problem) = text::decode(bytes);
    let format = Format::of_file(path, &text);
    if let Some(reason) = reason_to_skip(format, path, &text) {
        return Document { skipped: Some(skipping(reason)), ..Document::default() };
    }
    if !may_hold_machine(format, path, &text) {
        return Document::default();
    }
    let reading = match problem {
        Some(problem) => problem.into(),
        None => read(format, &text, &default_name(path)),
    };
    check(text, reading)
}

/// What stops a definition from loading, and all that can be made of it if it is YAML.
pub fn load_for_editing(path: &Path, text: &str) -> (Vec<Problem>, Option<Resolution>) {
    let reading = yaml::read(text, &default_name(path));
    let resolution = reading.drafts.first().map(|(draft, _)| resolve_for_editing(draft));
    (check(String::new(), reading).problems, resolution)
}

fn read(format: Format, text: &str, default_name: &str) -> Reading {
    match format {
        Format::Yaml => yaml::read(text, default_name),
        Format::Crossfire => crossfire::read(text, default_name),
        Format::Unity => unity::read(text, default_name),
        Format::Godot => godot::read(text, default_name),
    }
}

const POINTER: Unreadable = ("it is a Git LFS pointer", "fetch its contents with `git lfs pull`");

/// Why a Git LFS pointer is skipped.
pub fn pointer() -> Problem {
    skipping(POINTER)
}

fn reason_to_skip(format: Format, path: &Path, text: &str) -> Option<Unreadable> {
    if text.starts_with("version https://git-lfs") {
        // Most XML has nothing to do with machines.
        let name = path.to_string_lossy().to_lowercase();
        let is_other_xml = format == Format::Crossfire
            && !name.ends_with(".scene.xml")
            && !name.ends_with(".component.xml");
        return (!is_other_xml).then_some(POINTER);
    }
    match format {
        Format::Unity => unity::reason_to_skip(text),
        Format::Godot => godot::reason_to_skip(text),
        Format::Yaml | Format::Crossfire => None,
    }
}

fn skipping((reason, remedy): Unreadable) -> Problem {
    let message = format!("the file is skipped, as {reason}");
    Problem::new(Rule::SkippedFile, Span::default(), message).help(remedy)
}

/// Whether a scene, or a part of one that is too big to load, shows that there is a machine in it.
pub fn shows_machine(part: &[u8]) -> bool {
    let text = String::from_utf8_lossy(part);
    godot::may_hold_machine(&text) || crossfire::may_hold_machine(&text)
}

/// Lets scenes and other assets pass without being parsed, and so without being judged.
fn may_hold_machine(format: Format, path: &Path, text: &str) -> bool {
    match format {
        Format::Yaml => true,
        Format::Crossfire => crossfire::may_hold_machine(text),
        // A file that is called a controller and holds none is damaged.
        Format::Unity => Format::of_found_file(path).is_some() || unity::holds_controller(text),
        Format::Godot => godot::may_hold_machine(text),
    }
}

fn check(text: String, reading: Reading) -> Document {
    let reading = match check_edges(reading.drafts.iter().map(|(draft, _)| draft)) {
        Ok(()) => reading,
        Err(problem) => problem.into(),
    };
    let mut problems = reading.problems;
    let mut definitions = Vec::new();
    let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
    for (mut draft, seen_by_reader) in reading.drafts {
        if problems.len() > limits::PROBLEMS {
            break;
        }
        // `--machine` has to be able to tell them apart.
        let count = namesakes.entry(draft.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            draft.name = format!("{} ({count})", draft.name);
        }
        match resolve(&draft) {
            Ok(machine) if seen_by_reader.is_empty() => {
                definitions.push(Definition { draft, machine });
            }
            Ok(_) => {}
            Err(found) => problems.extend(found),
        }
        problems.extend(seen_by_reader);
    }
    problems.sort_by_key(|problem| problem.span);
    problems.dedup();
    if problems.len() > limits::PROBLEMS {
        let span = problems[limits::PROBLEMS].span;
        problems.truncate(limits::PROBLEMS);
        let message = format!("stopped after {} mistakes", limits::PROBLEMS);
        problems.push(Problem::limit(span, message));
    }
    Document { text, definitions, problems, skipped: None }
}

/// The file's name up to its first dot.
pub fn default_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').find(|part| !part.is_empty()).filter(|&stem| stem != "-");
    stem.unwrap_or("machine").to_owned()
}

/// The machine of a YAML definition that has to load.
#[cfg(test)]
pub fn machine_from(yaml: &str) -> Machine {
    let mut document = load(Path::new("test.fsm.yaml"), yaml.into());
    assert_eq!(document.problems, [], "in:\n{yaml}");
    document.definitions.remove(0).machine
}
