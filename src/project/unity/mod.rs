//! A Unity project: the folder that holds `Assets/` and `ProjectSettings/`.

mod assets;
mod calls;
mod controller;
mod names;
mod packages;
mod usage;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::assets::{Assets, read_text};
use self::calls::{Power, ScriptCalls};
use self::controller::{Controller, Layer};
use self::names::Names;
use self::packages::Packages;
use self::usage::Usage;
use super::facts::{FileFacts, MachineFacts};
use super::kinds::{Engine, root_around};
use super::listing::{FileId, FileSet, Links, Listing, Used};
use super::mentions::Mentions;
use super::scripts::{Script, Scripts};
use super::survey::{Project, unchecked_parameters};
use crate::files::paths::{in_real_folder, real_folder, relative_to_here};
use crate::formats::unity::assets::{Guid, Overrides};
use crate::model::name::shown;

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
    let (mut controllers, calls): (Vec<Controller>, Vec<ScriptCalls>) = rayon::join(
        || files.map(|file| Controller::read(&listing, file, &assets.by_guid)).collect(),
        || scripts.all.par_iter().map(|script| ScriptCalls::read(&scripts, script)).collect(),
    );
    let mentions = std::mem::take(&mut assets.mentions).join(scripts.mentions());
    let holders = Holders { assets: assets.links.reversed(), heirs: scripts.heirs(&listing) };
    let mut powers = Powers::new(mentions, &calls, &assets.links, &holders, &usage.used);
    powers.jumps |= assets.plays;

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
                let is_unused = is_stray_behaviour(script.file, &scripts, &holders);
                facts.insert(script.file, FileFacts { is_unused, ..found });
            }
        }
    }
    let has_conditions =
        controllers.iter().flat_map(|it| &it.layers).any(|it| !it.tested.is_empty());
    let mut gaps =
        Vec::from_iter(usage.gap.as_deref().filter(|_| has_conditions).map(unchecked_parameters));
    gaps.extend(leave_out_packages(&mut controllers, &listing));
    let enlivened: FxHashSet<_> = controllers.iter().flat_map(|it| it.enlivens.clone()).collect();
    // Unity deletes a `.meta` file that has lost its asset, so one that is left shows a partial copy.
    let is_partial = assets.unread.iter().any(|&it| listing[it].ends_with(".unity.meta"));
    for Controller { file, layers, mut missing_clips, .. } in controllers {
        for clip in &mut missing_clips {
            clip.may_be_jumped_to = clip.state.as_ref().is_none_or(|(_, state)| {
                // It may be the value of an enum, which is played by its name.
                let is_a_word =
                    |it: &Script| it.has_any_word(&[state.rsplit('/').next().unwrap_or_default()]);
                powers.is_named(state)
                    || powers.is_open(Power::Jump, file) && scripts.all.iter().any(is_a_word)
            });
        }
        let of_layer = |mut layer: Layer| {
            let (span, mut still) = (layer.span, std::mem::take(&mut layer.still));
            still.retain(|(_, clips)| clips.iter().all(|&it| !enlivened.contains(&(file, it))));
            let still = still.into_iter().map(|(state, _)| state).collect();
            (span, MachineFacts { still, ..powers.over(file, layer, usage.gap.is_none()) })
        };
        let machines = layers.into_iter().map(of_layer).collect();
        facts.insert(
            file,
            FileFacts { machines, missing_clips, is_partial, ..FileFacts::default() },
        );
    }
    Project::new(listing, facts, scripts, &usage.used, gaps)
}

/// A StateMachineBehaviour runs only in a controller, whatever the scenes hold.
fn is_stray_behaviour(script: FileId, scripts: &Scripts, holders: &Holders) -> bool {
    let is_behaviour = |it: &Script| it.skim.bases.iter().any(|it| it == "StateMachineBehaviour");
    scripts.get(script).is_some_and(|it| is_behaviour(it) && it.skim.types.len() == 1)
        && holders.of(script).is_empty()
}

/// Drops the missing clips that packages hold, or may. For the latter, it returns what to say.
fn leave_out_packages(controllers: &mut [Controller], listing: &Listing) -> Option<String> {
    let any_is_missing = |all: &[Controller]| all.iter().any(|it| !it.missing_clips.is_empty());
    let Packages { guids, absent } =
        any_is_missing(controllers).then(|| Packages::read(listing))?;
    let guids: FxHashSet<String> = guids.iter().map(Guid::to_string).collect();
    controllers.iter_mut().for_each(|it| it.missing_clips.retain(|it| !guids.contains(&it.clip)));
    let absent = absent.filter(|_| any_is_missing(controllers))?;
    controllers.iter_mut().for_each(|it| it.missing_clips.clear());
    Some(format!(
        "the package {} is not on disk and may hold clips, so `missing-clip` is not checked",
        shown(&absent)
    ))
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

    fn is_named(&self, state: &str) -> bool {
        self.jumps && state.split('/').any(|name| self.mentions.include(name))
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
        let named = layer.states.into_iter().filter(|it| self.is_named(it)).collect();
        let jumps = (!self.is_open(Power::Jump, file)).then_some(named);
        MachineFacts { never_set, jumps, ..MachineFacts::default() }
    }
}
