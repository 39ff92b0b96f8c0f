//! From a mounted state machine to a draft.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{Advance, Connection, END, Loader, START, Settings, has_script};
use super::scene::{MACHINE, Mount, Scene};
use super::sections::Section;
use super::transitions;
use crate::formats::scripted::{Budget, Namer, note_once};
use crate::model::draft::StateDraft;
use crate::model::name::code;
use crate::model::{Draft, Origin, Problem, Rule, Span, Text};

/// None for a machine with no states of its own.
pub fn read<'a>(
    scene: &Scene<'a>,
    mount: &Mount<'_, 'a>,
    budget: &mut Budget,
) -> Result<Option<Draft>, Problem> {
    let section = mount.machine;
    let draft = Draft {
        name: mount.name.clone(),
        origin: Origin::Godot,
        span: section.span,
        ..Draft::default()
    };
    let mut reader = Reader {
        scene,
        section,
        draft,
        names: FxHashMap::default(),
        namer: Namer::default(),
        groups: FxHashSet::default(),
    };
    reader.states(budget)?;
    if reader.draft.states.is_empty() {
        return Ok(None);
    }
    let remarks = &mut reader.draft.remarks;
    let mut edges = Loader { scene, states: &reader.names, remarks, budget }.edges(section)?;
    reader.drop_disabled(&mut edges);
    if scene.is_godot_3 {
        reader.start_as_in_godot_3(&edges);
    } else {
        reader.veil(&mut edges);
        reader.start_and_end(&mut edges);
    }
    let Reader { mut draft, names, .. } = reader;
    transitions::add(&mut draft, &edges, &names, mount, budget)?;
    Ok(Some(draft))
}

struct Reader<'r, 'a> {
    scene: &'r Scene<'a>,
    section: &'r Section<'a>,
    draft: Draft,
    /// From a state's name in the file to its name in the draft.
    names: FxHashMap<Cow<'a, str>, String>,
    namer: Namer,
    /// The states that are Grouped machines.
    groups: FxHashSet<Cow<'a, str>>,
}

impl<'a> Reader<'_, 'a> {
    fn states(&mut self, budget: &mut Budget) -> Result<(), Problem> {
        if !self.scene.is_godot_3 {
            self.names.extend([START, END].map(|name| (name.into(), self.namer.claim(name))));
        }
        let positions = self.section.entries.iter().filter_map(|entry| {
            Some((
                entry.key.strip_prefix("states/")?.strip_suffix("/position")?,
                entry.value.vector()?,
            ))
        });
        let positions: rustc_hash::FxHashMap<&str, [i32; 2]> = positions.collect();
        for entry in &self.section.entries {
            let name = entry.key.strip_prefix("states/").and_then(|it| it.strip_suffix("/node"));
            let Some(name) = name.filter(|&it| !self.names.contains_key(it)) else { continue };
            let node = self.scene.follow(entry.value)?;
            budget.spend(1, node.map_or(0, Section::size), entry.key_span)?;
            let own_name = Text::new(self.namer.claim(name), entry.key_span);
            let clip = node.and_then(|it| it.get("animation")).map(|it| (it.text(), it.span));
            // A blend or a machine has no name but that of its state.
            let plays = match clip.filter(|(clip, _)| !matches!(&**clip, "" | "*")) {
                Some((clip, span)) => Text::new(clip, span),
                None => own_name.clone(),
            };
            if let Some(inner) = node.filter(|it| self.scene.is_of_type(it, MACHINE)) {
                self.note(
                    "a state that holds a machine is a plain state; that machine is read apart",
                );
                self.groups.extend(is_grouped(inner).then(|| name.to_owned().into()));
            }
            self.names.insert(name.to_owned().into(), own_name.value.to_string());
            self.draft.layout.extend(positions.get(name).map(|&at| (own_name.clone(), at)));
            self.draft.states.push(StateDraft {
                name: own_name,
                plays: Some(plays),
                ..Default::default()
            });
        }
        Ok(())
    }

    fn drop_disabled(&mut self, edges: &mut Vec<Connection>) {
        let count = edges.len();
        edges.retain(|edge| edge.settings.advance != Advance::Disabled);
        if edges.len() < count {
            self.note("disabled transitions are left out");
        }
    }

    /// Marks the edges that a script, or the machine around or within this one, has a say in.
    fn veil(&self, edges: &mut [Connection]) {
        let (is_grouped, has_script) = (is_grouped(self.section), has_script(self.section));
        for edge in edges {
            // These take their settings from the parent's edges into and out of the group.
            if is_grouped && (edge.from == START || edge.to == END) {
                edge.settings = Settings::automatic(edge.from != START);
            }
            edge.settings.is_veiled |= has_script || self.groups.contains(&edge.from);
        }
    }

    /// `Start` is a state only if the machine can stay there or has a choice to make.
    fn start_and_end(&mut self, edges: &mut Vec<Connection>) {
        let from_start: Vec<usize> =
            (0..edges.len()).filter(|&it| edges[it].from == START).collect();
        let is_sure = |Connection { settings, to, .. }: &Connection| {
            settings.advance == Advance::Auto
                && settings.guard_span().is_none()
                && !settings.is_veiled
                && to != END
        };
        match from_start[..] {
            [only] if is_sure(&edges[only]) => {
                let edge = edges.remove(only);
                self.draft.initial = Some(Text::new(&self.names[&edge.to], edge.span));
            }
            _ => self.start_at(START.to_owned()),
        }
        for edge in edges.iter_mut().filter(|edge| edge.from == START) {
            edge.settings.waits_for_end = false;
        }
        if edges.iter().any(|edge| edge.to == END) {
            let end = StateDraft { is_final: true, ..self.implied(END.to_owned()) };
            self.draft.states.push(end);
        }
        if edges.iter().any(|edge| edge.settings.advance == Advance::Auto) {
            self.note("one transition is taken a tick, where Godot 4 may take several in a frame");
        }
    }

    fn start_as_in_godot_3(&mut self, edges: &[Connection]) {
        let named = |key| self.section.get(key).map(|it| (it.text(), it.span));
        let end = named("end_node").filter(|(end, _)| edges.iter().all(|edge| edge.from != *end));
        if let Some(end) = end.and_then(|(end, _)| self.names.get(&end)) {
            self.draft.states.iter_mut().for_each(|it| it.is_final = it.name.value == *end);
        }
        if let Some((start, span)) = named("start_node").filter(|(start, _)| !start.is_empty()) {
            if let Some(name) = self.names.get(&start) {
                self.draft.initial = Some(Text::new(name, span));
                return;
            }
            let message = format!("there is no state {} to start in", code(&start));
            self.draft.remarks.push(Problem::new(Rule::UnknownState, span, message));
        }
        // Nothing plays until a script says what.
        let name = self.namer.claim(START);
        self.start_at(name);
    }

    fn start_at(&mut self, name: String) {
        let start = self.implied(name);
        self.draft.initial = Some(start.name.clone());
        self.draft.states.insert(0, start);
    }

    fn implied(&self, name: String) -> StateDraft {
        let key = format!("states/{name}/position");
        let entry = self.section.entries.iter().find(|entry| entry.key == key);
        let span: Span = entry.map_or(self.section.span, |entry| entry.key_span);
        StateDraft { name: Text::new(name, span), is_implied: true, ..Default::default() }
    }

    fn note(&mut self, sentence: &str) {
        note_once(&mut self.draft.approximations, sentence);
    }
}

fn is_grouped(machine: &Section) -> bool {
    machine.get("state_machine_type").is_some_and(|it| it.text() == "2")
}
