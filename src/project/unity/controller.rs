//! What a project needs to know of one controller or override controller.

use rustc_hash::{FxHashMap, FxHashSet};

use super::assets::read_text;
use super::calls::Power;
use crate::formats::unity::assets::{self, Guid, Motion, Overrides};
use crate::formats::{self, text};
use crate::model::{Machine, Span};
use crate::project::facts::MissingClip;
use crate::project::kinds::is_override_controller;
use crate::project::listing::{FileId, Listing};

pub struct Controller {
    pub file: FileId,
    /// All of it loads, so that it has no names but these.
    pub is_read: bool,
    pub parameters: Vec<String>,
    pub layers: Vec<Layer>,
    pub missing_clips: Vec<MissingClip>,
    /// The base of an override controller, and the clips of that for which it has one that moves.
    pub enlivens: Vec<(FileId, Guid)>,
}

pub struct Layer {
    pub span: Span,
    pub states: Vec<String>,
    /// The parameters that its conditions read, each with what it takes to set it.
    pub tested: Vec<(String, Power)>,
    /// The states that can restart and show nothing when they do, each with its clips.
    pub still: Vec<(String, Vec<Guid>)>,
}

impl Controller {
    pub fn read(listing: &Listing, file: FileId, by_guid: &FxHashMap<Guid, FileId>) -> Self {
        let path = listing.real_path(file);
        let bytes = crate::files::read(&path).unwrap_or_default();
        let mut controller = Self {
            file,
            is_read: true,
            parameters: Vec::new(),
            layers: Vec::new(),
            missing_clips: Vec::new(),
            enlivens: Vec::new(),
        };
        let mut states = FxHashMap::default();
        let is_still = |guid: &Guid| {
            let clip = by_guid.get(guid).filter(|&&it| listing.has_extension(it, &["anim"]));
            clip.and_then(|&it| read_text(&listing.real_path(it)))
                .is_some_and(|it| assets::is_still(&it))
        };
        let motions = if is_override_controller(&path) {
            let overrides = Overrides::read(&text::decode(bytes).0);
            if let Some(Overrides { base: Some(base), swaps, .. }) = &overrides {
                let moving = swaps.iter().filter(|[_, clip]| !is_still(clip));
                controller
                    .enlivens
                    .extend(moving.filter_map(|&[old, _]| Some((*by_guid.get(base)?, old))));
            }
            overrides.map(|it| it.clips).unwrap_or_default()
        } else {
            let document = formats::load(&path, bytes);
            let machines = || document.definitions.iter().map(|it| &it.machine);
            controller.is_read = document.problems.is_empty() && document.skipped.is_none();
            controller.parameters = assets::parameters(&document.text);
            let motions = assets::motions(&document.text);
            let still_clips = |state: Span| {
                let clips: Vec<_> =
                    motions.iter().filter(|it| it.state == Some(state)).map(|it| it.guid).collect();
                (!clips.is_empty() && clips.iter().all(is_still)).then_some(clips)
            };
            controller.layers = machines().map(|it| Layer::new(it, still_clips)).collect();
            for machine in machines() {
                let named =
                    machine.states.iter().map(|it| (it.span, (machine.span, it.name.clone())));
                states.extend(named);
            }
            motions
        };
        // Where `.meta` files are not kept, no GUID leads anywhere.
        if listing.find(&format!("{}.meta", &listing[file])).is_some() {
            let missing = motions.into_iter().filter(|it| !by_guid.contains_key(&it.guid));
            controller.missing_clips.extend(missing.filter_map(|it| missing_clip(it, &states)));
        }
        controller
    }
}

/// None for a state that was deleted, and is still in the file.
fn missing_clip(motion: Motion, states: &FxHashMap<Span, (Span, String)>) -> Option<MissingClip> {
    let state = match motion.state {
        Some(place) => Some(states.get(&place)?.clone()),
        None => None,
    };
    Some(MissingClip {
        state,
        clip: motion.guid.to_string(),
        span: motion.state.unwrap_or(motion.span),
        may_be_jumped_to: true,
    })
}

impl Layer {
    fn new(machine: &Machine, still_clips: impl Fn(Span) -> Option<Vec<Guid>>) -> Self {
        let restarting: FxHashSet<_> = machine
            .transitions
            .iter()
            .filter_map(|it| {
                it.movement
                    .target()
                    .filter(|to| it.from.contains(to) || it.wildcard && !it.closed_in.contains(to))
            })
            .collect();
        let restarting = restarting.into_iter().map(|it| &machine[it]);
        let read: FxHashSet<_> =
            machine.transitions.iter().flat_map(|it| it.guard.condition.variables()).collect();
        let read = machine.variable_ids().filter(|id| read.contains(id)).map(|id| &machine[id]);
        let parameters = read.filter(|variable| !variable.unknown);
        Self {
            span: machine.span,
            still: restarting
                .filter_map(|it| Some((it.name.clone(), still_clips(it.span)?)))
                .collect(),
            states: machine.states.iter().map(|state| state.name.clone()).collect(),
            tested: parameters
                .filter_map(|it| Some((it.name.clone(), Power::to_set(&it.kind)?)))
                .collect(),
        }
    }
}
