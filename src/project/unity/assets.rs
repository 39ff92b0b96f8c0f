//! One pass over a Unity project's assets: which leads to which, and what names they hold.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::formats::text::decode_lossy;
use crate::formats::unity::assets::{self, Guid};
use crate::formats::unity::is_text_asset;
use crate::model::limits;
use crate::project::listing::{FileId, FileSet, Links, Listing};
use crate::project::mentions::Mentions;
use crate::project::scripts::skim;

/// The kinds of asset that can lead to a controller or a script, or hold a parameter's name.
const KINDS: [&str; 9] = [
    "unity",
    "prefab",
    "asset",
    "controller",
    "overridecontroller",
    "anim",
    "playable",
    "signal",
    "preset",
];

/// Text assets in which a name would be in quotes, and those in which it would not.
const QUOTING: [&str; 5] = ["txt", "json", "xml", "lua", "bytes"];
const PLAIN: [&str; 5] = ["csv", "tsv", "yaml", "yarn", "ink"];

pub struct Assets {
    /// A `.meta` file whose asset is not there stands in for it.
    pub by_guid: FxHashMap<Guid, FileId>,
    pub links: Links,
    pub mentions: Mentions,
    /// Those that are binary, damaged, too large or not there.
    pub unread: FileSet,
    /// Those that are put in an asset bundle.
    pub bundled: Vec<FileId>,
    /// Those that use a controller from outside the project, such as a package's.
    pub with_outside_controller: FileSet,
    pub build_profiles: Vec<FileId>,
    /// A UnityEvent or a text asset may play a state by name.
    pub plays: bool,
}

struct Meta {
    guid: Guid,
    asset: FileId,
    is_bundled: bool,
    /// The default values of a script's fields, and what a model is remapped to.
    references: Vec<Guid>,
    /// Of a model.
    strings: Vec<String>,
}

#[derive(Default)]
struct Pass {
    links: Vec<(FileId, Vec<FileId>)>,
    mentions: Mentions,
    unread: Vec<FileId>,
    with_outside_controller: Vec<FileId>,
    build_profiles: Vec<FileId>,
    plays: bool,
}

impl Assets {
    pub fn read(listing: &Listing) -> Self {
        let metas = listing.with_extension(&["meta"]).into_par_iter();
        let metas: Vec<Meta> = metas.filter_map(|file| read_meta(listing, file)).collect();
        let by_guid: FxHashMap<_, _> = metas.iter().map(|meta| (meta.guid, meta.asset)).collect();
        let passes: Vec<Pass> = listing
            .with_extension(&[&KINDS[..], &QUOTING, &PLAIN].concat())
            .into_par_iter()
            .fold(Pass::default, |pass, file| pass.add(listing, file, &by_guid))
            .collect();
        let mut assets = Self {
            by_guid,
            links: Links::new(listing),
            mentions: Mentions::default(),
            unread: FileSet::default(),
            bundled: Vec::new(),
            with_outside_controller: FileSet::default(),
            build_profiles: Vec::new(),
            plays: false,
        };
        for meta in metas {
            assets.links.add(meta.asset, files_of(&meta.references, &assets.by_guid));
            meta.strings.iter().for_each(|text| assets.mentions.add_stored(text));
            assets.bundled.extend(meta.is_bundled.then_some(meta.asset));
            if listing.has_extension(meta.asset, &["meta"]) {
                assets.unread.insert(meta.asset);
            }
        }
        for pass in passes {
            pass.links.into_iter().for_each(|(from, to)| assets.links.add(from, to));
            assets.mentions = assets.mentions.join(pass.mentions);
            assets.unread.extend(pass.unread);
            assets.build_profiles.extend(pass.build_profiles);
            assets.plays |= pass.plays;
            assets.with_outside_controller.extend(pass.with_outside_controller);
        }
        assets
    }
}

impl Pass {
    fn add(mut self, listing: &Listing, file: FileId, by_guid: &FxHashMap<Guid, FileId>) -> Self {
        let text = read_text(&listing.real_path(file));
        if !listing.has_extension(file, &KINDS) {
            self.add_text(&text.unwrap_or_default(), listing.has_extension(file, &QUOTING));
            return self;
        }
        let Some(text) = text.filter(|text| is_text_asset(text)) else {
            self.unread.push(file);
            return self;
        };
        if !assets::strings(&text, |string| self.mentions.add_stored(&string)) {
            self.unread.push(file);
        }
        self.links.push((file, files_of(&assets::references(&text), by_guid)));
        if assets::controller_references(&text).iter().any(|guid| !by_guid.contains_key(guid)) {
            self.with_outside_controller.push(file);
        }
        let is_profile = listing.has_extension(file, &["asset"]) && assets::is_build_profile(&text);
        self.build_profiles.extend(is_profile.then_some(file));
        self.plays |= assets::plays_by_event(&text);
        self
    }

    /// It may be a script in another language, or a table that one reads.
    fn add_text(&mut self, text: &str, has_quotes: bool) {
        match has_quotes {
            true => skim::add_mentions(text, &skim::strings_in(text), &mut self.mentions),
            false => text.lines().for_each(|line| self.mentions.add_stored(line)),
        }
        self.plays |= text.contains("Play(") || text.contains("CrossFade");
    }
}

fn files_of(guids: &[Guid], by_guid: &FxHashMap<Guid, FileId>) -> Vec<FileId> {
    guids.iter().filter_map(|guid| by_guid.get(guid).copied()).collect()
}

fn read_meta(listing: &Listing, file: FileId) -> Option<Meta> {
    let text = read_text(&listing.real_path(file))?;
    let guid = Guid::of_meta(&text)?;
    let path = &listing[file];
    let asset = listing.find(&path[..path.len() - ".meta".len()]).unwrap_or(file);
    let bundle = text.rsplit_once("assetBundleName:").and_then(|(_, rest)| rest.lines().next());
    let is_model = text.contains("\nModelImporter:");
    let strings = if is_model { assets::strings_of_model(&text).collect() } else { Vec::new() };
    Some(Meta {
        guid,
        asset,
        is_bundled: bundle.is_some_and(|name| !name.trim().is_empty()),
        references: assets::references(&text).into_iter().filter(|&it| it != guid).collect(),
        strings: strings.into_iter().map(String::from).collect(),
    })
}

/// None for a binary file, of which only the start is read: terrain and lighting data are large.
pub fn read_text(path: &Path) -> Option<String> {
    const START: usize = 8 << 10;
    let mut file = File::open(path).ok()?;
    let mut bytes = Vec::with_capacity(START);
    (&mut file).take(START as u64).read_to_end(&mut bytes).ok()?;
    if bytes.contains(&0) {
        return None;
    }
    if bytes.len() == START {
        if file.metadata().ok()?.len() > limits::ASSET_BYTES as u64 {
            return None;
        }
        file.read_to_end(&mut bytes).ok()?;
    }
    Some(decode_lossy(&bytes).into_owned())
}
