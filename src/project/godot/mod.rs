//! A Godot project: the folder that holds `project.godot`.

mod binding;
mod calls;
mod files;
mod powers;
mod scenes;
mod tree;

use std::path::Path;

use rustc_hash::FxHashMap;

use self::binding::Bindings;
use self::calls::ScriptCalls;
use self::files::Files;
use self::powers::Powers;
use self::scenes::{Scene, Scenes};
use self::tree::Tree;
use super::facts::{FileFacts, MachineFacts};
use super::listing::{FileId, Listing};
use super::scripts::Scripts;
use super::survey::Project;
use crate::formats::godot::outline::Outline;
use crate::model::limits;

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
    let scenes = listing.ids().filter(|file| files.scenes.0.contains_key(file));
    let mut trees: Vec<Tree> = scenes.flat_map(|it| Tree::all_in(&files.scenes, it)).collect();
    let calls = ScriptCalls::of_all(&scripts);
    let bindings = Bindings::new(&listing, &scripts, &files, &trees);
    let powers = Powers::new(&files, &scripts, &calls, &bindings);

    let overriders = files.scenes.0.iter().filter(|(_, scene)| scene.outline.overrides_clips);
    let overridden = overriders.flat_map(|(&file, _)| files.includes.from(file)).copied();
    let overridden = files.includes.reach(overridden);
    let mut facts: FxHashMap<FileId, FileFacts> = FxHashMap::default();
    // A machine that no tree mounts can still be unused.
    let with_machine = files.scenes.0.iter().filter(|(_, scene)| scene.outline.has_machine());
    facts.extend(with_machine.map(|(&file, _)| (file, FileFacts::default())));
    for tree in &mut trees {
        if powers.adds_clips || overridden.contains(&tree.scene) {
            tree.forget_clips();
        }
        let is_unused = !files.used.may_include(tree.scene) || bindings.is_never_active(tree);
        for mount in &tree.mounts {
            let new = MachineFacts { is_unused, ..powers.over(tree, mount) };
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
    if !powers.changes_machines {
        for script in calls.iter().filter(|script| !script.claims.is_empty()) {
            let found = check_script(script, &trees, &bindings, &listing, files.is_whole);
            if !found.unknown_names.is_empty() {
                facts.insert(script.file, found);
            }
        }
    }
    Project::new(listing, facts, scripts, &files.used)
}

/// `has_all_trees` is whether every scene that may hold one has been read.
fn check_script(
    script: &ScriptCalls,
    trees: &[Tree],
    bindings: &Bindings,
    listing: &Listing,
    has_all_trees: bool,
) -> FileFacts {
    let all: Vec<&Tree> = if has_all_trees { trees.iter().collect() } else { Vec::new() };
    let own: Vec<&Tree> = match bindings.scenes_near(script.file) {
        Some(scenes) => trees.iter().filter(|tree| scenes.contains(&tree.scene)).collect(),
        None => all.clone(),
    };
    let mut facts = FileFacts::default();
    for claim in script.claims.iter().take(limits::FINDINGS) {
        if let Some(unknown) = claim.check(if claim.is_on_own { &own } else { &all }, listing) {
            facts.add_unknown(unknown);
        }
    }
    facts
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
