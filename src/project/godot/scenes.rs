//! Following resources and node paths from one scene or resource file to the next.

use rustc_hash::FxHashMap;

use crate::formats::godot::outline::{Link, MAIN_RESOURCE, Node, Outline, Resource};
use crate::model::limits;
use crate::project::listing::FileId;

pub struct Scene {
    pub outline: Outline,
    /// The files of those of its `externals` that are there.
    pub included: FxHashMap<String, FileId>,
}

/// Those that could be read.
#[derive(Default)]
pub struct Scenes(pub FxHashMap<FileId, Scene>);

/// What is at a node's path.
pub enum Lookup<'s> {
    /// Each section that describes it with its file, the one that overrides the others first.
    Found(Vec<(FileId, &'s Node)>),
    Missing,
    /// The path leaves the scene, or enters one that cannot be read, such as a model.
    Unknown,
}

impl Scenes {
    /// The resource that `link` names in `file`, and the file that holds it.
    pub fn follow(&self, file: FileId, link: &Link) -> Option<(FileId, &Resource)> {
        let (file, id) = match link {
            Link::Local(id) => (file, id.as_str()),
            Link::External(id) => (*self.0.get(&file)?.included.get(id)?, MAIN_RESOURCE),
            Link::Empty => return None,
        };
        Some((file, self.0.get(&file)?.outline.resources.get(id)?))
    }

    /// The other file that `link` names in `file`.
    pub fn file_of(&self, file: FileId, link: &Link) -> Option<FileId> {
        let Link::External(id) = link else { return None };
        self.0.get(&file)?.included.get(id).copied()
    }

    /// The node that the node at `origin` means by `path`.
    pub fn node(&self, file: FileId, origin: &str, path: &str) -> Lookup<'_> {
        let Some(path) = joined(origin, path) else { return Lookup::Unknown };
        let mut found = Vec::new();
        let mut waiting = vec![(file, path)];
        for _ in 0..limits::NESTING {
            let Some((file, path)) = waiting.pop() else {
                return if found.is_empty() { Lookup::Missing } else { Lookup::Found(found) };
            };
            let scene = &self.0[&file];
            let node = scene.outline.nodes.get(&path);
            found.extend(node.map(|node| (file, node)));
            if node.is_some_and(|node| node.has_type) {
                continue;
            }
            // It may come from a scene that it, or a node above it, is an instance of.
            let cuts = path.match_indices('/').map(|(at, _)| at).chain([0, path.len()]);
            let mut cuts: Vec<usize> = cuts.collect();
            cuts.sort_unstable();
            cuts.dedup();
            for (above, rest) in cuts.into_iter().map(|cut| path.split_at(cut)) {
                let instance = scene.outline.nodes.get(above).and_then(|it| it.instance.as_ref());
                let Some(Link::External(id)) = instance else { continue };
                match scene.included.get(id).filter(|source| self.0.contains_key(source)) {
                    Some(&source) => {
                        waiting.push((source, rest.trim_start_matches('/').to_owned()))
                    }
                    None => return Lookup::Unknown,
                }
            }
        }
        Lookup::Unknown
    }
}

/// None if `path` does not stay within the scene, or goes by a unique name.
pub fn joined(origin: &str, path: &str) -> Option<String> {
    if path.is_empty() || path.starts_with('/') || path.contains('%') {
        return None;
    }
    let mut steps: Vec<&str> = origin.split('/').filter(|step| !step.is_empty()).collect();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            name => steps.push(name),
        }
    }
    Some(steps.join("/"))
}
