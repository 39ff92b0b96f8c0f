//! Follows the running games of each machine that a page has asked about.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io::{Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::inputs::too_long;
use super::instance::Instance;
use super::log::{Entry, News};
use super::moment;
use super::sources::{Refusal, Sources};
use super::stage::Stage;
use super::tape::Found;
use crate::model::name::{code, shown};
use crate::model::{Machine, limits};
use crate::studio::folder::{Key, Opened};
use crate::tasks::Error;
use crate::tasks::input::display_name;

/// What one round plays for each game, and what those that are behind share. A long recording
/// then keeps no other waiting.
const OWN_BYTES: u64 = 16 << 10;
const SHARED_BYTES: u64 = 512 << 10;

pub struct Live {
    sources: Sources,
    watches: BTreeMap<Key, Watch>,
    /// Counts the looks at the sources.
    round: u64,
    /// Recordings past the limit.
    left_out: usize,
}

struct Watch {
    opened: Arc<Opened>,
    instances: BTreeMap<String, Instance>,
}

impl Live {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { sources: Sources::new(path), watches: BTreeMap::new(), round: 0, left_out: 0 }
    }

    pub fn has_a_path(&self) -> bool {
        self.sources.path.is_some()
    }

    pub fn feed(&mut self, name: &str, lines: &[u8]) -> Result<(), Refusal> {
        if let Some(restarted) = self.sources.feed(name, lines)? {
            self.watches.values_mut().for_each(|it| _ = it.instances.remove(&restarted));
        }
        Ok(())
    }

    /// Plays what is new. Returns whether more is waiting.
    pub fn follow(&mut self) -> bool {
        if self.watches.is_empty() {
            return false;
        }
        self.round += 1;
        let mut found = self.sources.list();
        self.left_out = found.len().saturating_sub(limits::LIVE_RUNS);
        for name in oldest(&found, self.left_out) {
            found.remove(&name);
        }
        let mut shared = SHARED_BYTES;
        for Watch { opened, instances } in self.watches.values_mut() {
            let (Ok(definition), mut stage) = (opened.definition(), None) else { continue };
            instances.retain(|name, _| found.contains_key(name));
            for (name, metadata) in &found {
                let instance =
                    instances.entry(name.clone()).or_insert_with(|| Instance::new(self.round));
                if instance.has_news(metadata) {
                    let stage = stage.get_or_insert_with(|| Stage::new(&definition.machine));
                    let file = self.sources.open(name);
                    // One that cannot be read now is tried again in the next round.
                    let played = file
                        .and_then(|it| instance.read(&it, OWN_BYTES + shared, self.round, stage));
                    shared = shared.saturating_sub(played.unwrap_or(0));
                }
            }
        }
        self.watches.values().flat_map(|it| it.instances.values()).any(|it| it.is_behind)
    }

    /// `wish` has the `instance` and the `step` to show, and what to stop on. With no step, it is the latest.
    pub fn show(
        &mut self,
        opened: &Arc<Opened>,
        wish: &Value,
        stage: &Stage,
    ) -> Result<Value, Error> {
        match self.watches.get_mut(&opened.key()) {
            Some(watch) if watch.opened.has_machine_of(opened) => watch.opened = opened.clone(),
            _ => {
                let watch = Watch { opened: opened.clone(), instances: BTreeMap::new() };
                self.watches.insert(opened.key(), watch);
                self.follow();
            }
        }
        let all = &self.watches[&opened.key()].instances;
        let own = || all.iter().filter(|(_, it)| it.is_of(stage));
        let stop = own()
            .filter_map(|(name, it)| Some((name, stop_in(it, wish, stage.machine())?)))
            .min_by_key(|(_, (entry, _))| entry.round);
        let (name, step) = match &stop {
            Some((name, (entry, _))) => (Some(name.as_str()), Some(entry.clock.step)),
            None => (wish["instance"].as_str(), wish["step"].as_u64()),
        };
        let named = own().find(|(it, _)| Some(it.as_str()) == name);
        let chosen = named.or_else(|| own().min_by_key(|(_, it)| it.is_quiet()));
        let mut view = json!({
            "version": opened.version(),
            "round": self.round,
            "path": self.sources.path.as_deref().map(display_name),
            "left_out": self.left_out,
            "instances": all.iter().filter_map(|(name, it)| row(name, it, stage)).collect::<Vec<_>>(),
            "stop": stop.as_ref().map(|(name, (entry, what))| format!("At tick {}, {} {what}.", entry.clock.tick, code(name))),
        });
        if let Some((name, Instance { tape, is_behind, round, .. })) = chosen {
            (view["instance"], view["run"]) = (name.as_str().into(), (*round).into());
            (view["trouble"], view["last"]) =
                (json!(tape.trouble.as_ref().map(|it| &it.message)), json!(tape.last_step()));
            // What is not known to be the game's present is never shown as that.
            let is_shown = step.is_some() || (tape.trouble.is_none() && !is_behind);
            if let Some(last) = tape.last_step().filter(|_| is_shown) {
                let found =
                    tape.find(self.sources.open(name)?, step.unwrap_or(last).min(last), stage)?;
                view["moment"] = moment::of(&found, tape);
            }
        }
        Ok(view)
    }

    /// The recording of `name`, from its start to `step`.
    pub fn text_to(
        &self,
        key: &Key,
        name: &str,
        step: u64,
        stage: &Stage,
    ) -> Result<String, Error> {
        let gone = || Error::new(format!("{} is gone, or has started again", code(name)));
        let instance =
            self.watches.get(key).and_then(|it| it.instances.get(name)).ok_or_else(gone)?;
        if instance.tape.last_step() < Some(step) {
            return Err(gone());
        }
        let (mut file, mut text) = (self.sources.open(name)?, String::new());
        let Found { offset, begun, .. } = instance.tape.find(&file, step, stage)?;
        if offset > limits::FILE_BYTES as u64 {
            return Err(too_long());
        }
        file.rewind()?;
        file.take(offset).read_to_string(&mut text)?;
        text.extend(begun.map(|it| it.spell(stage.machine())));
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }
}

fn oldest(found: &BTreeMap<String, Metadata>, count: usize) -> Vec<String> {
    let mut names: Vec<_> = found.iter().map(|(name, it)| (it.modified().ok(), name)).collect();
    names.sort_unstable();
    names.into_iter().take(count).map(|(_, name)| name.clone()).collect()
}

/// The first entry since the round `since` that the page is to stop on, and what it says.
fn stop_in<'a>(
    instance: &'a Instance,
    wish: &Value,
    machine: &Machine,
) -> Option<(&'a Entry, String)> {
    let (since, entries) = (wish["since"].as_u64()?, &instance.tape.log.entries);
    let new = entries.range(entries.partition_point(|it| it.round <= since)..);
    let state = wish["entering"].as_str().and_then(|name| machine.state_named(name));
    new.filter(|it| Some(it.clock.step) <= instance.tape.last_step()).find_map(|entry| match &entry
        .news
    {
        News::Scene(scene) => {
            let state = state.filter(|it| scene.arrived.contains(it))?;
            Some((entry, format!("enters {}", shown(&machine[state].name))))
        }
        News::Broken(place) => {
            (wish["breaking"] == true).then(|| (entry, moment::broken(*place, machine)))
        }
    })
}

fn row(name: &str, instance: &Instance, stage: &Stage) -> Option<Value> {
    let (recorded, state) = (instance.recorded.as_deref()?, &*instance.tape.state);
    let (status, text) = match () {
        () if recorded.is_empty() => ("other", "not from a recorder".to_owned()),
        () if !instance.is_of(stage) => ("other", format!("a recording of {recorded}")),
        () if instance.tape.trouble.is_some() => ("differs", "disagrees with this file".to_owned()),
        () if instance.is_behind => ("behind", "catching up".to_owned()),
        () if instance.is_quiet() => ("quiet", format!("last in {state}")),
        () => ("live", state.to_owned()),
    };
    Some(json!({"name": name, "status": status, "text": text}))
}
