//! A Unity project: the folder that holds `Assets/` and `ProjectSettings/`.

mod assets;
mod calls;
mod controller;
mod names;
mod usage;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::assets::{Assets, read_text};
use self::calls::{Power, ScriptCalls};
use self::controller::{Controller, Layer};
use self::names::Names;
use self::usage::Usage;
use super::facts::{FileFacts, MachineFacts};
use super::kinds::{Engine, root_around};
use super::listing::{FileId, FileSet, Links, Listing, Used};
use super::mentions::Mentions;
use super::scripts::Scripts;
use super::survey::Project;
use crate::files::paths::{in_real_folder, real_folder, relative_to_here};
use crate::formats::unity::assets::{Guid, Overrides};

const FOLDERS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];

/// The controller whose states an override controller plays its clips in. It is looked for in the
/// project, or without one in the folder of `path`.
pub fn base_controller(path: &Path) -> Option<PathBuf> {
    let folder = real_folder(path);
    let listing = match root_around(&folder) {
        Some((root, Engine::Unity)) => Listing::new(root, &FOLDERS),
        _ => Listing::new(&folder, &[""]),
    };
    let guid_of = |file: &Path| {
        let mut meta = file.as_os_str().to_owned();
        meta.push(".meta");
        Guid::of_meta(&read_text(Path::new(&meta))?)
    };
    let candidates = listing.with_extension(&["controller"]).into_iter();
    let base = Overrides::read(&read_text(&in_real_folder(path))?)?.base?;
    let found =
        candidates.map(|file| listing.real_path(file)).find(|it| guid_of(it) == Some(base))?;
    Some(relative_to_here(&found))
}

pub(super) fn read(root: &Path) -> Project {
    let listing = Listing::new(root, &FOLDERS);
    let (mut assets, scripts) = rayon::join(|| Assets::read(&listing), || Scripts::read(&listing));
    let usage = Usage::new(&listing, &assets, &scripts);
    let files = listing.with_extension(&["controller", "overridecontroller"]).into_par_iter();
    let (controllers, calls): (Vec<Controller>, Vec<ScriptCalls>) = rayon::join(
        || files.map(|file| Controller::read(&listing, file, &assets.by_guid)).collect(),
        || scripts.all.par_iter().map(|script| ScriptCalls::read(&scripts, script)).collect(),
    );
    let mentions = std::mem::take(&mut assets.mentions).join(scripts.mentions());
    let holders = Holders { assets: assets.links.reversed(), heirs: scripts.heirs(&listing) };
    let powers = Powers::new(mentions, &calls, &assets.links, &holders, &usage.used);

    let mut facts = FxHashMap::default();
    let is_lost = |it: &Controller| !it.is_read && usage.used.may_include(it.file);
    if controllers.iter().any(|it| !it.layers.is_empty()) && !controllers.iter().any(is_lost) {
        let names = Names::new(&listing, &controllers);
        for script in &calls {
            let found = names.check(script);
            let may_mean_another = || {
                let holders = holders.of(script.file);
                holders.iter().any(|holder| assets.with_outside_controller.contains(holder))
            };
            if !found.unknown_names.is_empty() && !may_mean_another() {
                facts.insert(script.file, found);
            }
        }
    }
    for Controller { file, layers, missing_clips, .. } in controllers {
        let of_layer = |layer: Layer| (layer.span, powers.over(file, layer, usage.is_whole));
        let machines = layers.into_iter().map(of_layer).collect();
        facts.insert(file, FileFacts { machines, missing_clips, ..FileFacts::default() });
    }
    Project::new(listing, facts, scripts, &usage.used)
}

struct Holders {
    /// Each file leads to the assets that refer to it.
    assets: Links,
    heirs: Links,
}

impl Holders {
    /// The scenes, prefabs and controllers that `script` is attached in, or a class derived from it.
    fn of(&self, script: FileId) -> Vec<FileId> {
        let family = self.heirs.reach([script]);
        family.into_iter().flat_map(|script| self.assets.from(script)).copied().collect()
    }
}

/// What the project can do to its controllers.
struct Powers {
    mentions: Mentions,
    /// For each power, the files on which a script may use it with any name. None for all files.
    open: FxHashMap<Power, Option<FileSet>>,
    /// Some script plays a state by name.
    jumps: bool,
}

impl Powers {
    fn new(
        mut mentions: Mentions,
        calls: &[ScriptCalls],
        links: &Links,
        holders: &Holders,
        used: &Used,
    ) -> Self {
        for script in calls {
            script.joined.iter().for_each(|name| mentions.add_literal(name));
            script.patterns.iter().for_each(|it| mentions.add_pattern(&it.start, &it.end));
        }
        let reach_of = |power: Power| {
            let mut starts = Vec::new();
            for script in calls.iter().filter(|it| !it.open.is_empty() && used.may_include(it.file))
            {
                let holders = holders.of(script.file);
                for call in script.open.iter().filter(|call| call.power == power) {
                    if holders.is_empty() || !call.is_on_own && !call.is_stored {
                        return None;
                    } else if !call.is_stored {
                        starts.extend(&holders);
                    }
                }
            }
            Some(links.reach(starts))
        };
        let open = Power::ALL.into_iter().map(|power| (power, reach_of(power))).collect();
        Self { mentions, open, jumps: calls.iter().any(|script| script.jumps) }
    }

    fn is_open(&self, power: Power, file: FileId) -> bool {
        self.open[&power].as_ref().is_none_or(|files| files.contains(&file))
    }

    /// `is_whole` is whether all that could set a parameter has been read.
    fn over(&self, file: FileId, layer: Layer, is_whole: bool) -> MachineFacts {
        if !is_whole {
            return MachineFacts::default();
        }
        let mut never_set = Vec::new();
        for (name, power) in layer.tested {
            if !self.is_open(power, file) && !self.mentions.include(&name) {
                never_set.push(name);
            }
        }
        let is_named =
            |state: &String| self.jumps && state.split('/').any(|name| self.mentions.include(name));
        let named = layer.states.into_iter().filter(is_named).collect();
        let jumps = (!self.is_open(Power::Jump, file)).then_some(named);
        MachineFacts { never_set, jumps, ..MachineFacts::default() }
    }
}
