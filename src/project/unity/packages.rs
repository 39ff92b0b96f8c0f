//! The packages of a project that are not in its `Packages` folder. They may hold clips.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::assets::read_text;
use crate::formats::unity::assets::Guid;
use crate::project::listing::Listing;

/// Where Unity unpacks them, each as `NAME@VERSION`.
const CACHE: &str = "Library/PackageCache";

pub struct Packages {
    pub guids: FxHashSet<Guid>,
    /// One that is not on disk. Unity's own are left out: their clips are samples, which are copied to `Assets`.
    pub absent: Option<String>,
}

impl Packages {
    pub fn read(listing: &Listing) -> Self {
        let cache = Listing::new(listing.root(), &[CACHE]);
        let metas = cache.with_extension(&["meta"]).into_par_iter();
        let metas = metas.filter(|&it| !cache[it].ends_with(".cs.meta"));
        let guids =
            metas.filter_map(|it| Guid::of_meta(&read_text(&cache.real_path(it))?)).collect();

        let json = |path: &str| {
            serde_json::from_str::<Value>(&read_text(&listing.real_path(listing.find(path)?))?).ok()
        };
        let embedded =
            listing.starting_with("Packages/").filter(|&it| listing[it].ends_with("/package.json"));
        let embedded: Vec<Value> = embedded.filter_map(|it| json(&listing[it])).collect();
        let is_absent = |name: &&String| {
            !name.starts_with("com.unity.")
                && embedded.iter().all(|it| it["name"] != **name)
                && cache.starting_with(&format!("{CACHE}/{name}@")).next().is_none()
        };
        let manifest = json("Packages/manifest.json").unwrap_or_default();
        let absent = manifest["dependencies"].as_object().and_then(|it| it.keys().find(is_absent));
        Self { guids, absent: absent.cloned() }
    }
}
