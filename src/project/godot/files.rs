//! One pass over a Godot project's files: which leads to which, and what names they hold.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::scenes::{Scene, Scenes, joined};
use crate::formats::godot::outline::Outline;
use crate::formats::text::decode;
use crate::model::name::shown;
use crate::project::kinds::is_script;
use crate::project::listing::{FileId, FileSet, Links, Listing, Used};
use crate::project::mentions::Mentions;
use crate::project::scripts::{Scripts, skim};

const SETTINGS: &str = "project.godot";
/// Files that may hold the paths of scenes, and nothing else of use.
const DATA: [&str; 4] = ["godot", "json", "cfg", "dialogue"];

pub struct Files {
    pub scenes: Scenes,
    /// Each scene or resource leads to the scenes, resources and scripts that it includes.
    pub includes: Links,
    pub used: Used,
    /// None if every scene and script that may be part of the game has been read.
    pub gap: Option<String>,
    pub mentions: Mentions,
    /// The files with a string that a condition's name is added to.
    pub builders: FileSet,
    /// The major and minor version of the editor. Godot 3 does not give it.
    pub version: Option<(u32, u32)>,
}

/// What one file holds.
#[derive(Default)]
struct Reading {
    outline: Option<Outline>,
    strings: Vec<String>,
    mentions: Mentions,
}

impl Files {
    pub fn read(listing: &Listing, scripts: &Scripts) -> Self {
        let mut wanted = listing.with_extension(&["tscn", "tres"]);
        wanted.extend(listing.with_extension(&DATA));
        wanted.extend(scripts.all.iter().map(|script| script.file));
        let read = |file| (file, read_file(listing, file, scripts));
        let readings: Vec<(FileId, Reading)> = wanted.into_par_iter().map(read).collect();
        let paths = Paths::new(listing, &readings);
        let settings = text_of(listing, listing.find(SETTINGS));

        let mut files = Self {
            scenes: Scenes::default(),
            includes: Links::new(listing),
            used: Used(None),
            gap: None,
            mentions: scripts.mentions(),
            builders: FileSet::default(),
            version: version_in(&settings),
        };
        let mut links = Links::new(listing);
        scripts.add_links(&mut links);
        let mut with_lost_part = FileSet::default();
        for (file, Reading { outline, strings, mentions }) in readings {
            links.add(file, strings.iter().flat_map(|string| paths.named_by(string, file)));
            files.mentions = files.mentions.join(mentions);
            if strings.iter().any(|string| builds_condition(string)) {
                files.builders.insert(file);
            }
            let Some(outline) = outline else { continue };
            let mut included = FxHashMap::default();
            for (id, (path, uid)) in &outline.externals {
                match paths.external(path, uid.as_deref(), file) {
                    Some(found) => _ = included.insert(id.clone(), found),
                    None if path.ends_with("scn") || is_script(path.as_ref()) => {
                        _ = with_lost_part.insert(file)
                    }
                    None => {}
                }
            }
            links.add(file, included.values().copied());
            files.includes.add(file, included.values().copied());
            files.scenes.0.insert(file, Scene { outline, included });
        }

        let used = links.reach(listing.find(SETTINGS));
        let is_scene = |&&file: &&FileId| listing.has_extension(file, &["tscn", "scn"]);
        let has_main_scene =
            settings.contains("run/main_scene") && used.iter().any(|it| is_scene(&it));
        let is_unread = |&file: &FileId| {
            is_scene(&&file) && !files.scenes.0.contains_key(&file)
                || with_lost_part.contains(&file)
                || scripts.unread.contains(&file)
        };
        let unread =
            listing.ids().filter(is_unread).find(|it| !has_main_scene || used.contains(it));
        files.gap = match unread {
            Some(file) => Some(format!(
                "{} cannot be read, or lacks a scene or a script",
                shown(&listing[file])
            )),
            None => listing.has_gaps.then(|| "a folder cannot be read".to_owned()),
        };
        files.used = Used((files.gap.is_none() && has_main_scene).then_some(used));
        files
    }
}

fn text_of(listing: &Listing, file: Option<FileId>) -> String {
    let bytes = file.and_then(|file| crate::files::read(&listing.real_path(file)).ok());
    let (text, problem) = decode(bytes.unwrap_or_default());
    if problem.is_none() { text } else { String::new() }
}

fn read_file(listing: &Listing, file: FileId, scripts: &Scripts) -> Reading {
    let mut reading = Reading::default();
    if let Some(script) = scripts.get(file) {
        let strings = script.skim.strings.iter();
        reading.strings.extend(strings.map(|place| skim::string_at(&script.text, place)));
        return reading;
    }
    let text = text_of(listing, Some(file));
    if listing.has_extension(file, &DATA) {
        reading.add_strings(&text);
        return Reading { mentions: Mentions::default(), ..reading };
    }
    reading.outline = Outline::read(&text);
    let spans = reading.outline.as_mut().map(|it| std::mem::take(&mut it.script_data));
    for value in spans.into_iter().flatten().map(|span| &text[span.range()]) {
        if value.contains('"') {
            reading.add_strings(value);
        } else if value.starts_with("parameters/") {
            reading.mentions.add_literal(value);
        }
    }
    reading
}

impl Reading {
    fn add_strings(&mut self, value: &str) {
        // A script that is built in is one string, with its own strings escaped within it.
        let value = match value.contains("\\\"") {
            true => &value.trim_matches('"').replace("\\\"", "\""),
            false => value,
        };
        let places = skim::strings_in(value);
        skim::add_mentions(value, &places, &mut self.mentions);
        self.strings.extend(places.iter().map(|place| skim::string_at(value, place)));
    }
}

/// As `"parameters/conditions/" + name` and `"conditions/%s" % name` do.
fn builds_condition(string: &str) -> bool {
    let Some((_, rest)) = string.rsplit_once("conditions") else { return false };
    let is_path = rest.starts_with('/') || rest.is_empty() && !string.contains(' ');
    is_path && (rest.len() <= 1 || rest.contains(['%', '{']))
}

/// From `config/features=PackedStringArray("4.3", ...)`.
fn version_in(settings: &str) -> Option<(u32, u32)> {
    let features = settings.lines().find(|line| line.starts_with("config/features"))?;
    features.split('"').find_map(|feature| {
        let (major, minor) = feature.split_once('.')?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    })
}

struct Paths<'p> {
    listing: &'p Listing,
    by_uid: FxHashMap<String, Vec<FileId>>,
}

impl<'p> Paths<'p> {
    fn new(listing: &'p Listing, readings: &[(FileId, Reading)]) -> Self {
        let own = readings
            .iter()
            .filter_map(|(file, it)| Some((it.outline.as_ref()?.uid.clone()?, *file)));
        // A script's is in a file beside it.
        let beside = listing.with_extension(&["uid"]).into_iter().filter_map(|file| {
            let script = listing.find(listing[file].trim_end_matches(".uid"))?;
            Some((text_of(listing, Some(file)).trim().to_owned(), script))
        });
        let mut by_uid: FxHashMap<_, Vec<_>> = FxHashMap::default();
        own.chain(beside).for_each(|(uid, file)| by_uid.entry(uid).or_default().push(file));
        Self { listing, by_uid }
    }

    /// As in Godot, the path serves only where the uid is not known.
    fn external(&self, path: &str, uid: Option<&str>, holder: FileId) -> Option<FileId> {
        let by_path = self.file_at(path, holder);
        match uid.and_then(|uid| self.by_uid.get(uid)) {
            // A file that was copied outside the editor has the uid of the original.
            Some(files) => by_path.filter(|it| files.contains(it)).or(files.first().copied()),
            None => by_path.or_else(|| self.listing.find_in_any_case(path.strip_prefix("res://")?)),
        }
    }

    fn file_at(&self, path: &str, holder: FileId) -> Option<FileId> {
        match path.strip_prefix("res://") {
            Some(path) => self.listing.find(path),
            None => self.listing.find(&joined(&self.listing[holder], &format!("../{path}"))?),
        }
    }

    /// The files that a string may be the path of, or the start of the path of.
    fn named_by(&self, string: &str, holder: FileId) -> Vec<FileId> {
        // An autoload has a `*` before its path.
        let string = string.trim_start_matches('*');
        if string.starts_with("uid://") {
            return self.by_uid.get(string).cloned().unwrap_or_default();
        }
        let known = string.split(['%', '{']).next().unwrap_or_default();
        let prefix = known.strip_prefix("res://").or(Some(known).filter(|it| it.contains('/')));
        let mut files = Vec::from_iter(self.file_at(string, holder));
        files.extend(prefix.into_iter().flat_map(|prefix| self.listing.starting_with(prefix)));
        files
    }
}
