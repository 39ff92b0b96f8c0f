//! The resources of a scene or resource file, and where its state machines are mounted.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::{Entry, Reference, Section, Value, parse};
use crate::formats::scripted::{cut_short, dangling};
use crate::model::Problem;
use crate::model::name::code;

pub const MACHINE: &str = "AnimationNodeStateMachine";
pub const TRANSITION: &str = "AnimationNodeStateMachineTransition";
/// Bytes in the path of a mount. A machine that is further down is named by its id.
const LONGEST_PATH: usize = 1_000;

pub struct Scene<'a> {
    pub text: &'a str,
    pub is_godot_3: bool,
    pub sections: Vec<Section<'a>>,
    /// The place of each sub-resource, by id.
    places: FxHashMap<Cow<'a, str>, usize>,
}

/// A state machine, and the first place at which it is used.
pub struct Mount<'s, 'a> {
    pub machine: &'s Section<'a>,
    pub name: String,
    /// The AnimationTree node, and the start of the keys under which it saves the conditions.
    pub saved_in: Option<(&'s Section<'a>, String)>,
}

impl<'a> Scene<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Problem> {
        let sections = parse(text)?;
        let format = sections.first().and_then(|it| it.attribute("format"));
        let is_godot_3 = matches!(format.as_deref(), Some("1" | "2"));
        let resources = sections.iter().enumerate().filter(|(_, it)| it.tag == "sub_resource");
        let places = resources.filter_map(|(at, it)| Some((it.attribute("id")?, at))).collect();
        let scene = Self { text, is_godot_3, sections, places };
        scene.check_ending()?;
        Ok(scene)
    }

    /// The nodes, or the main resource, come last.
    fn check_ending(&self) -> Result<(), Problem> {
        let has = |tag| self.sections.iter().any(|it| it.tag == tag);
        let Some(main) = self.sections.last().filter(|it| it.tag == "resource") else {
            let symptom =
                if has("gd_resource") { "it has no `[resource]`" } else { "it has no node" };
            let is_whole = has("node") || has("resource");
            return if is_whole { Ok(()) } else { Err(cut_short(self.text, symptom)) };
        };
        let has_stray_transitions = self.sections.iter().any(|it| self.is_of_type(it, TRANSITION))
            && self.sections.iter().all(|it| it.get("transitions").is_none());
        if self.is_of_type(main, MACHINE) && has_stray_transitions {
            return Err(cut_short(self.text, "it has transitions, and no list of them"));
        }
        Ok(())
    }

    pub fn is_of_type(&self, section: &Section<'a>, wanted: &str) -> bool {
        self.type_of(section).is_some_and(|it| it == wanted)
    }

    /// The class of a resource.
    pub fn type_of(&self, section: &Section<'a>) -> Option<Cow<'a, str>> {
        match section.tag {
            "sub_resource" => section.attribute("type"),
            "resource" => self.sections[0].attribute("type"),
            _ => None,
        }
    }

    /// The sub-resource that `value` refers to, if that is what it does.
    pub fn follow(&self, value: Value) -> Result<Option<&Section<'a>>, Problem> {
        let Some(Reference::Local(id)) = value.reference() else { return Ok(None) };
        match self.places.get(&*id) {
            Some(&place) => Ok(Some(&self.sections[place])),
            None => Err(dangling(value.span, &format!("the sub-resource {}", code(&id)))),
        }
    }

    /// Every machine once, each before those within it.
    pub fn mounts(&self, file_name: &str) -> Result<Vec<Mount<'_, 'a>>, Problem> {
        let mut walk = Walk { scene: self, seen: FxHashSet::default(), mounts: Vec::new() };
        for main in self.sections.iter().filter(|it| it.tag == "resource") {
            walk.descend(main, file_name, None);
        }
        let is_tree = |it: &&Section| it.tag == "node" && it.get("tree_root").is_some();
        let mut namesakes: FxHashMap<_, usize> = FxHashMap::default();
        for tree in self.sections.iter().filter(is_tree) {
            *namesakes.entry(tree.attribute("name")).or_default() += 1;
        }
        for tree in self.sections.iter().filter(is_tree) {
            let name = tree.attribute("name").unwrap_or(file_name.into());
            let name = match tree.attribute("parent").filter(|it| it != ".") {
                Some(parent) if namesakes[&tree.attribute("name")] > 1 => {
                    format!("{parent}/{name}")
                }
                _ => name.into_owned(),
            };
            if let Some(root) =
                tree.get("tree_root").map(|it| self.follow(it)).transpose()?.flatten()
            {
                walk.descend(root, &name, Some(tree));
            }
        }
        // A resource comes after those that it uses, so this meets the outermost first.
        for section in self.sections.iter().rev().filter(|it| self.is_of_type(it, MACHINE)) {
            walk.descend(section, &section.attribute("id").unwrap_or(file_name.into()), None);
        }
        Ok(walk.mounts)
    }
}

struct Walk<'s, 'a> {
    scene: &'s Scene<'a>,
    /// Where the sections that were met start.
    seen: FxHashSet<usize>,
    mounts: Vec<Mount<'s, 'a>>,
}

impl<'s, 'a> Walk<'s, 'a> {
    fn descend(&mut self, root: &'s Section<'a>, name: &str, tree: Option<&'s Section<'a>>) {
        let name: String = name.chars().take(LONGEST_PATH).collect();
        let mut waiting = vec![(root, String::new())];
        while let Some((section, path)) = waiting.pop() {
            if !self.seen.insert(section.span.start()) {
                continue;
            }
            if self.scene.is_of_type(section, MACHINE) {
                let saved_in = tree.map(|tree| (tree, format!("parameters{path}/conditions/")));
                self.mounts.push(Mount {
                    machine: section,
                    name: format!("{name}{path}"),
                    saved_in,
                });
            }
            for entry in section.entries.iter().rev() {
                let step = child_name(entry).filter(|it| path.len() + it.len() < LONGEST_PATH);
                if let Some((step, child)) = step.zip(self.scene.follow(entry.value).ok().flatten())
                {
                    waiting.push((child, format!("{path}/{step}")));
                }
            }
        }
    }
}

/// The name under which a machine, a blend tree or a blend space holds the node of `entry`.
pub fn child_name<'e>(entry: &'e Entry) -> Option<&'e str> {
    let holder = entry.key.strip_suffix("/node")?;
    ["states/", "nodes/", "blend_point_"].iter().find_map(|prefix| holder.strip_prefix(prefix))
}
