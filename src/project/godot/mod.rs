//! A Godot project: the folder that holds `project.godot`.

mod calls;
mod files;
mod scenes;
mod tree;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::calls::ScriptCalls;
use self::files::Files;
use self::scenes::{Scene, Scenes};
use self::tree::{Mount, Tree};
use super::Project;
use super::facts::{FileFacts, MachineFacts};
use super::listing::{FileId, FileSet, Links, Listing};
use super::scripts::{Script, Scripts};
use crate::formats::godot::END;
use crate::formats::godot::outline::Outline;

/// What a scene says of its own machines, with no project around it. It is taken to be from the
/// newest Godot.
pub fn facts_of_lone_scene(text: &str) -> FileFacts {
    let mut facts = FileFacts::default();
    let Some(outline) = Outline::read(text).filter(|it| !it.is_godot_3) else { return facts };
    let mut scenes = Scenes::default();
    scenes.0.insert(FileId::ONLY, Scene { outline, included: FxHashMap::default() });
    for tree in Tree::all_in(&scenes, FileId::ONLY) {
        for mount in &tree.mounts {
            facts.machines.entry(mount.machine.span).or_insert_with(|| MachineFacts {
                endless_waits: tree.endless_waits(mount, false),
                missing_base: tree.missing_base(mount),
                ..MachineFacts::default()
            });
        }
    }
    facts
}

pub(super) fn read(root: &Path) -> Project {
    let listing = Listing::new(root, &[""]);
    let scripts = Scripts::read(&listing);
    let files = Files::read(&listing, &scripts);
    let facts = Survey::new(&listing, &scripts, &files).facts();
    Project::new(listing, facts, scripts, &files.used)
}

struct Survey<'p> {
    listing: &'p Listing,
    scripts: &'p Scripts,
    files: &'p Files,
    /// Each file leads to the scenes that include it.
    holders: Links,
    heirs: Links,
    trees: Vec<Tree<'p>>,
    /// The scenes that define them.
    with_trees: FileSet,
    calls: Vec<(FileId, ScriptCalls)>,
}

impl<'p> Survey<'p> {
    fn new(listing: &'p Listing, scripts: &'p Scripts, files: &'p Files) -> Self {
        let scenes = listing.ids().filter(|file| files.scenes.0.contains_key(file));
        let trees: Vec<Tree> = scenes.flat_map(|it| Tree::all_in(&files.scenes, it)).collect();
        let defines_travel =
            |it: &Script| ["func travel(", " Travel("].iter().any(|m| it.text.contains(m));
        let has_own_travel = scripts.all.iter().any(defines_travel);
        let read =
            |script: &Script| (script.file, ScriptCalls::read(scripts, script, has_own_travel));
        let mut survey = Self {
            listing,
            scripts,
            files,
            holders: files.includes.reversed(),
            heirs: scripts.heirs(listing),
            with_trees: trees.iter().map(|tree| tree.scene).collect(),
            trees,
            calls: scripts.all.par_iter().map(read).collect(),
        };
        let adds_clips = survey.game_has_word(&[
            "add_animation",
            "add_animation_library",
            "AddAnimation",
            "AddAnimationLibrary",
        ]);
        let overriders = files.scenes.0.iter().filter(|(_, scene)| scene.outline.overrides_clips);
        let overridden = overriders.flat_map(|(&file, _)| files.includes.from(file)).copied();
        let overridden = files.includes.reach(overridden);
        for tree in &mut survey.trees {
            if adds_clips || overridden.contains(&tree.scene) {
                tree.forget_clips();
            }
        }
        survey
    }

    fn game_has_word(&self, words: &[&str]) -> bool {
        let mut scripts = self.scripts.all.iter();
        scripts.any(|it| self.files.used.may_include(it.file) && it.has_any_word(words))
    }

    /// The scenes whose trees a script or a scene can call its own: those that it is part of, and
    /// those within the scenes that it is attached in. With no tree there, any may be meant.
    fn scenes_near(&self, file: FileId) -> FileSet {
        let family = self.heirs.reach([file]);
        let attached = family.iter().flat_map(|&script| self.holders.from(script)).copied();
        let mut near = self.files.includes.reach(attached.chain([file]));
        near.extend(self.holders.reach(family));
        near.retain(|scene| self.with_trees.contains(scene));
        if near.is_empty() { self.with_trees.clone() } else { near }
    }

    fn facts(&self) -> FxHashMap<FileId, FileFacts> {
        let mut facts = self.facts_of_scripts();
        let files = self.files;
        let builders = files.builders.iter().filter(|&&file| files.used.may_include(file));
        let powers = Powers {
            open_conditions: builders.flat_map(|&file| self.scenes_near(file)).collect(),
            jumps: self.calls.iter().any(|(_, it)| it.jumps) || files.mentions.include("travel"),
            jumps_anywhere: self.calls.iter().any(|(_, it)| it.jumps_anywhere),
            changes_loops: self.game_has_word(&["loop_mode", "LoopMode", "set_loop_mode"]),
        };
        for tree in &self.trees {
            let is_unused = !files.used.may_include(tree.scene) || self.is_never_active(tree);
            for mount in &tree.mounts {
                let new = MachineFacts { is_unused, ..self.machine_facts(tree, mount, &powers) };
                let machines = &mut facts.entry(mount.file).or_default().machines;
                match machines.get_mut(&mount.machine.span) {
                    Some(known) => add_mount(known, new),
                    None => _ = machines.insert(mount.machine.span, new),
                }
            }
            for (file, clip) in tree.missing_clips() {
                facts.entry(file).or_default().missing_clips.push(clip);
            }
        }
        // A machine that no tree mounts can still be unused.
        for (&file, scene) in &files.scenes.0 {
            if scene.outline.has_machine() {
                facts.entry(file).or_default();
            }
        }
        facts
    }

    fn facts_of_scripts(&self) -> FxHashMap<FileId, FileFacts> {
        let mut facts: FxHashMap<FileId, FileFacts> = FxHashMap::default();
        if self.game_has_word(&["add_transition", "AddTransition", "tree_root", "TreeRoot"]) {
            return facts;
        }
        let all: Vec<&Tree> = self.trees.iter().collect();
        for (file, calls) in self.calls.iter().filter(|(_, it)| !it.claims.is_empty()) {
            let scenes = self.scenes_near(*file);
            let near: Vec<&Tree> =
                self.trees.iter().filter(|it| scenes.contains(&it.scene)).collect();
            let is_bound = near.len() < all.len();
            for claim in &calls.claims {
                let trees = if claim.is_on_own { &near } else { &all };
                if (self.files.is_whole || claim.is_on_own && is_bound)
                    && let Some(unknown) = claim.check(trees, self.listing)
                {
                    facts.entry(*file).or_default().add_unknown(unknown);
                }
            }
        }
        facts
    }

    fn machine_facts(&self, tree: &Tree, mount: &Mount, powers: &Powers) -> MachineFacts {
        let Files { mentions, is_whole, version, scenes, .. } = self.files;
        let mut facts =
            MachineFacts { missing_base: tree.missing_base(mount), ..Default::default() };
        let is_godot_3 = scenes.0[&tree.scene].outline.is_godot_3;
        if !is_godot_3 && *version != Some((4, 0)) {
            facts.endless_waits = tree.endless_waits(mount, powers.jumps && mentions.include(END));
            facts.endless_waits.retain(|wait| wait.clip.is_none() || !powers.changes_loops);
        }
        if !is_whole || mount.machine.is_veiled {
            return facts;
        }
        if !powers.open_conditions.contains(&tree.scene) {
            let conditions = mount.machine.edges.iter().filter_map(|edge| edge.condition.as_ref());
            let unset: FxHashSet<_> = conditions.filter(|name| !mentions.include(name)).collect();
            facts.never_set.extend(unset.into_iter().cloned());
        }
        if !powers.jumps_anywhere {
            let states = mount.machine.states.iter().map(|state| state.name.clone());
            facts.jumps =
                Some(states.filter(|name| powers.jumps && mentions.include(name)).collect());
        }
        facts
    }

    /// It is saved as inactive, and nothing in or around its scene so much as names it.
    fn is_never_active(&self, tree: &Tree) -> bool {
        let Files { scenes, version, includes, .. } = self.files;
        // Before 4.2, a tree is inactive unless it says otherwise.
        let is_old =
            scenes.0[&tree.scene].outline.is_godot_3 || version.is_some_and(|it| it < (4, 2));
        if tree.node.active.unwrap_or(!is_old || !tree.node.has_type) || !self.files.is_whole {
            return false;
        }
        let name = tree.path.rsplit('/').next().unwrap_or_default();
        let around = self.holders.reach([tree.scene]);
        let within = includes.reach([tree.scene]);
        let attached = around.iter().flat_map(|&scene| includes.from(scene)).chain(&within);
        let uses_tree = |script: &Script| {
            script.has_any_word(&["active", "Active", "set_active"])
                || within.contains(&script.file) && script.text.contains(name)
        };
        let bases = self.heirs.reversed().reach(attached.copied());
        !around.iter().any(|scene| scenes.0[scene].outline.activates)
            && !bases.iter().filter_map(|&file| self.scripts.get(file)).any(uses_tree)
    }
}

/// What the project's scripts can do to its trees.
struct Powers {
    /// The scenes in whose trees a script may set any condition.
    open_conditions: FileSet,
    jumps: bool,
    jumps_anywhere: bool,
    changes_loops: bool,
}

/// Of a machine that is mounted several times, only what holds for each mount is kept.
fn add_mount(known: &mut MachineFacts, new: MachineFacts) {
    known.is_unused &= new.is_unused;
    known.never_set.retain(|name| new.never_set.contains(name));
    known.endless_waits.retain(|wait| new.endless_waits.contains(wait));
    if new.missing_base.is_none() {
        known.missing_base = None;
    }
}
