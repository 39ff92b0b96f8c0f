//! A Godot project: the folder that holds `project.godot`.

mod base;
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
use self::tree::{Mount, Tree};
use super::facts::{FileFacts, MachineFacts};
use super::listing::{FileId, Listing};
use super::scripts::Scripts;
use super::survey::{Project, unchecked_parameters};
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
                unseen_names: base::unseen_names(&tree, mount, |_, _| true)
                    .filter(|it| it.is_the_tree),
                brief: tree.brief_states(mount),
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

    let within_those_that = |overrides: fn(&Outline) -> bool| {
        let overriders = files.scenes.0.iter().filter(|(_, scene)| overrides(&scene.outline));
        files.includes.reach(overriders.flat_map(|(&file, _)| files.includes.from(file)).copied())
    };
    let overridden = within_those_that(|it| it.overrides_clips);
    let rebased = within_those_that(|it| it.overrides_bases);
    let travellers = calls.iter().filter(|it| it.jumps && files.used.may_include(it.file));
    let travellers: Vec<_> = travellers.map(|it| (it, bindings.scenes_near(it.file))).collect();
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
            let mut new = MachineFacts { is_unused, ..powers.over(tree, mount) };
            if !powers.changes_bases && !rebased.contains(&tree.scene) {
                new.unseen_names =
                    base::unseen_names(tree, mount, |file, name| scripts.may_declare(file, name));
            }
            for (script, near) in &travellers {
                let is_near = near.as_ref().is_none_or(|it| it.contains(&tree.scene));
                let claims = script.claims.iter().filter(|it| is_near || !it.is_on_own);
                new.travelled_to.extend(claims.filter_map(|it| it.state_in(mount)).cloned());
            }
            let machines = &mut facts.entry(mount.file).or_default().machines;
            match machines.get_mut(&mount.machine.span) {
                Some(known) => add_mount(known, new),
                None => _ = machines.insert(mount.machine.span, new),
            }
        }
        for (file, clip) in tree.missing_clips(|state| powers.may_jump_to(state)) {
            facts.entry(file).or_default().missing_clips.push(clip);
        }
    }
    if !powers.changes_machines {
        for script in calls.iter().filter(|script| !script.claims.is_empty()) {
            let found = check_script(script, &trees, &bindings, &listing, &files);
            if !found.unknown_names.is_empty() {
                facts.insert(script.file, found);
            }
        }
    }
    let has_conditions = |it: &Mount| it.machine.edges.iter().any(|edge| edge.condition.is_some());
    let gap =
        files.gap.as_deref().filter(|_| trees.iter().flat_map(|it| &it.mounts).any(has_conditions));
    Project::new(
        listing,
        facts,
        scripts,
        &files.used,
        Vec::from_iter(gap.map(unchecked_parameters)),
    )
}

fn check_script(
    script: &ScriptCalls,
    trees: &[Tree],
    bindings: &Bindings,
    listing: &Listing,
    files: &Files,
) -> FileFacts {
    let all: Vec<&Tree> = if files.gap.is_none() { trees.iter().collect() } else { Vec::new() };
    let own: Vec<&Tree> = match bindings.scenes_near(script.file) {
        Some(scenes) => trees.iter().filter(|tree| scenes.contains(&tree.scene)).collect(),
        None => all.clone(),
    };
    let mut facts = FileFacts::default();
    for claim in script.claims.iter().take(limits::FINDINGS) {
        if let Some(unknown) =
            claim.check(if claim.is_on_own { &own } else { &all }, listing, &files.mentions)
        {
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
    known.brief.retain(|state| new.brief.contains(state));
    known.travelled_to.extend(new.travelled_to);
    known.unseen_names.take_if(|it| Some(&*it) != new.unseen_names.as_ref());
    if new.missing_base.is_none() {
        known.missing_base = None;
    }
}
