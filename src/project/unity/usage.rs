//! Which files of a Unity project are part of the game.

use super::assets::{Assets, read_text};
use crate::formats::unity::assets::built_scenes;
use crate::model::name::shown;
use crate::project::listing::{FileId, Listing, Used};
use crate::project::scripts::{Script, Scripts};

pub struct Usage {
    pub used: Used,
    /// None if every scene, and every prefab and script of the game, has been read.
    pub gap: Option<String>,
}

impl Usage {
    pub fn new(listing: &Listing, assets: &Assets, scripts: &Scripts) -> Self {
        // A `.meta` file may stand in for the asset.
        let is_a =
            |file: FileId, kind: &str| listing[file].trim_end_matches(".meta").ends_with(kind);
        let (mut scenes, has_lost_scene) = scenes_in_build(listing, assets);
        // Without a list, Unity builds whichever scene is open.
        if scenes.is_empty() {
            scenes.extend(listing.ids().filter(|&file| is_a(file, ".unity")));
        }
        let mut links = assets.links.clone();
        scripts.add_links(&mut links);
        let mut roots = scenes.clone();
        roots.extend(listing.ids().filter(|&file| is_loaded_by_name(&listing[file])));
        roots.extend(scripts.all.iter().filter(|it| runs_unasked(it)).map(|it| it.file));
        for &bundled in &assets.bundled {
            let folder = format!("{}/", listing[bundled].trim_end_matches(".meta"));
            roots.extend(listing.starting_with(&folder).chain([bundled]));
        }
        add_addressable_folders(listing, assets, &mut roots);
        let used = links.reach(roots);

        let is_needed = |&file: &FileId| used.contains(&file);
        let is_holder =
            |&file: &FileId| [".unity", ".prefab", ".cs"].iter().any(|it| is_a(file, it));
        let unread = || assets.unread.iter().chain(&scripts.unread).copied();
        let needed = unread().filter(is_holder).filter(is_needed).min();
        let is_known =
            !listing.has_gaps && !has_lost_scene && needed.is_none() && !scenes.is_empty();
        let gap = match needed.or_else(|| unread().filter(|&file| is_a(file, ".unity")).min()) {
            Some(file) => Some(format!(
                "{} is not there, or cannot be read as text",
                shown(listing[file].trim_end_matches(".meta"))
            )),
            None if has_lost_scene => Some("a scene of the build is not there".to_owned()),
            None if listing.has_gaps => Some("a folder cannot be read".to_owned()),
            None => scripts.all.is_empty().then(|| "no script was found".to_owned()),
        };
        Self { used: Used(is_known.then_some(used)), gap }
    }
}

/// Also whether a listed scene is not there.
fn scenes_in_build(listing: &Listing, assets: &Assets) -> (Vec<FileId>, bool) {
    let lists = assets.build_profiles.iter().copied().chain(listing.find(BUILD_SETTINGS));
    let mut scenes = Vec::new();
    let mut has_lost_scene = false;
    for text in lists.filter_map(|file| read_text(&listing.real_path(file))) {
        for (path, guid) in built_scenes(&text).into_iter().filter(|(path, _)| !path.is_empty()) {
            let by_guid = guid.and_then(|guid| assets.by_guid.get(&guid).copied());
            match by_guid.or(listing.find(&path)) {
                Some(scene) => scenes.push(scene),
                None => has_lost_scene = true,
            }
        }
    }
    (scenes, has_lost_scene)
}

const BUILD_SETTINGS: &str = "ProjectSettings/EditorBuildSettings.asset";

/// The build settings also list the scenes that are switched off.
fn is_loaded_by_name(path: &str) -> bool {
    let is_setting = path.starts_with("ProjectSettings/") && path != BUILD_SETTINGS;
    let is_resource = path.contains("/Resources/") && !path.ends_with(".meta");
    is_setting || is_resource || path.contains(ADDRESSABLES)
}

const ADDRESSABLES: &str = "/AddressableAssetsData/";

/// A group may name a folder, for all that is in it.
fn add_addressable_folders(listing: &Listing, assets: &Assets, roots: &mut Vec<FileId>) {
    let groups = listing.ids().filter(|&file| listing[file].contains(ADDRESSABLES));
    for &entry in groups.flat_map(|group| assets.links.from(group)) {
        if let Some(folder) = listing[entry].strip_suffix(".meta") {
            roots.extend(listing.starting_with(&format!("{folder}/")));
        }
    }
}

/// Code that is called without its class being named: at start-up, as an ECS system, or as an
/// extension method.
fn runs_unasked(script: &Script) -> bool {
    script.has_any_word(&["RuntimeInitializeOnLoadMethod", "Entities"])
        || script.text.contains("(this ")
}
