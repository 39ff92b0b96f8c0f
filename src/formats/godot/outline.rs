//! The nodes and animation resources of a scene or resource file, for following them from one file
//! to the next.

use rustc_hash::FxHashMap;

use super::edges::{Advance, Settings, has_script};
use super::expression::names_looked_up;
use super::scene::{MACHINE, Scene, child_name};
use super::sections::{Reference, Section, Value};
use crate::model::Span;

/// The id under which a resource file's main resource is listed.
pub const MAIN_RESOURCE: &str = "";

#[derive(Default)]
pub struct Outline {
    pub is_godot_3: bool,
    pub uid: Option<String>,
    /// By id: the path and the uid of each file that it includes.
    pub externals: FxHashMap<String, (String, Option<String>)>,
    pub resources: FxHashMap<String, Resource>,
    /// By path from the root, whose own is empty.
    pub nodes: FxHashMap<String, Node>,
    /// Values that a script may get to see, and scripts that are built in.
    pub script_data: Vec<Span>,
    /// It changes the clips of a node that another scene defines.
    pub overrides_clips: bool,
    /// It gives such a node another script, or another base for its expressions.
    pub overrides_bases: bool,
    /// It turns on a node that another scene defines, or has a clip that does.
    pub activates: bool,
}

/// A resource by its id, in this file or among the `externals`.
pub enum Link {
    Local(String),
    External(String),
    Empty,
}

pub enum Resource {
    Clip {
        loops: bool,
        seconds: f64,
    },
    Library(Vec<(String, Link)>),
    /// A node that plays a clip. It may have a timeline of its own, which decides whether it loops.
    Play {
        clip: String,
        span: Span,
        loops: Option<bool>,
    },
    /// A blend tree or a blend space, or some other node with nothing in it.
    Blend(Vec<Child>),
    Machine(Machine),
}

pub struct Child {
    pub name: String,
    pub node: Link,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MachineType {
    Root,
    Nested,
    Grouped,
}

pub struct Machine {
    pub span: Span,
    pub kind: MachineType,
    /// A script, or a transition in another file, has a say in what it does.
    pub is_veiled: bool,
    pub states: Vec<Child>,
    pub edges: Vec<Arrow>,
}

pub struct Arrow {
    pub span: Span,
    pub from: String,
    pub to: String,
    pub advance: Advance,
    pub condition: Option<String>,
    pub has_expression: bool,
    /// The names that its expression looks up on the base node.
    pub looks_up: Vec<String>,
    pub waits_for_end: bool,
    pub breaks_loop: bool,
}

pub struct Node {
    /// It is not just a change to a node that another scene defines.
    pub has_type: bool,
    pub instance: Option<Link>,
    pub script: Option<Link>,
    pub tree_root: Option<Link>,
    pub active: Option<bool>,
    pub anim_player: Option<String>,
    pub expression_base: Option<(String, Span)>,
    /// Godot 4's libraries by name, or Godot 3's clips.
    pub animations: Vec<(String, Link)>,
}

impl Outline {
    /// None if the file is damaged.
    pub fn read(text: &str) -> Option<Self> {
        let scene = Scene::parse(text).ok()?;
        let mut outline = Self { is_godot_3: scene.is_godot_3, ..Self::default() };
        for section in &scene.sections {
            let attribute = |key| section.attribute(key).map(String::from);
            match section.tag {
                "gd_scene" | "gd_resource" => outline.uid = attribute("uid"),
                "ext_resource" => {
                    let place = (attribute("path").unwrap_or_default(), attribute("uid"));
                    outline.externals.insert(attribute("id")?, place);
                }
                "sub_resource" | "resource" => outline.add_resource(&scene, section),
                "node" => outline.add_node(&scene, section),
                "connection" => {
                    outline.script_data.extend(section.attribute_value("binds").map(|it| it.span));
                }
                _ => {}
            }
        }
        Some(outline)
    }

    pub fn has_machine(&self) -> bool {
        self.resources.values().any(|resource| matches!(resource, Resource::Machine(_)))
    }

    fn add_resource(&mut self, scene: &Scene, section: &Section) {
        let kind = scene.type_of(section).unwrap_or_default();
        if has_script(section) || kind == "Animation" || kind == "GDScript" {
            self.script_data.extend(section.entries.iter().map(|entry| entry.value.span));
        }
        let loops = section.flag("loop") || section.number("loop_mode", 0.0) != Ok(0.0);
        let resource = match &*kind {
            "Animation" => {
                let mut values = section.entries.iter().map(|entry| entry.value.text());
                self.activates |= values.any(|value| value.ends_with(":active\")"));
                Resource::Clip { loops, seconds: section.number("length", 1.0).unwrap_or(f64::MAX) }
            }
            "AnimationLibrary" => Resource::Library(links_in(scene, section.get("_data"))),
            "AnimationNodeAnimation" => {
                let Some(clip) = section.get("animation") else { return };
                let loops = section.flag("use_custom_timeline").then_some(loops);
                Resource::Play { clip: clip.text().into(), span: clip.span, loops }
            }
            MACHINE => Resource::Machine(machine(scene, section)),
            kind if kind.starts_with("Animation") => Resource::Blend(children(section)),
            _ => return,
        };
        let id = section.attribute("id").unwrap_or(MAIN_RESOURCE.into());
        self.resources.insert(id.into(), resource);
    }

    fn add_node(&mut self, scene: &Scene, section: &Section) {
        let mut animations = links_in(scene, section.get("libraries"));
        for entry in &section.entries {
            let name = entry.key.strip_prefix("libraries/").or(entry.key.strip_prefix("anims/"));
            animations.extend(name.map(|name| (name.to_owned(), link(entry.value))));
            if entry.key.contains("/conditions/") && entry.value.is_true() {
                self.script_data.push(entry.key_span);
            }
        }
        let node = Node {
            has_type: section.attribute("type").is_some(),
            instance: section.attribute_value("instance").map(link),
            script: section.get("script").map(link),
            tree_root: section.get("tree_root").map(link),
            active: section.get("active").map(Value::is_true),
            anim_player: section.get("anim_player").and_then(Value::node_path),
            expression_base: section
                .get("advance_expression_base_node")
                .and_then(|base| Some((base.node_path()?, base.span))),
            animations,
        };
        if !node.has_type {
            self.overrides_clips |= !node.animations.is_empty() || node.anim_player.is_some();
            self.activates |= node.active == Some(true);
            self.overrides_bases |= node.script.is_some() || node.expression_base.is_some();
        }
        if !node.has_type || has_script(section) {
            self.script_data.extend(section.entries.iter().map(|entry| entry.value.span));
        }
        let name = section.attribute("name").unwrap_or_default();
        let path = match section.attribute("parent").as_deref() {
            None => String::new(),
            Some(".") => name.into(),
            Some(parent) => format!("{parent}/{name}"),
        };
        self.nodes.insert(path, node);
    }
}

fn machine(scene: &Scene, section: &Section) -> Machine {
    let items = section.get("transitions").and_then(|array| array.items(scene.text).ok());
    let items = items.unwrap_or_default();
    let (triples, _) = items.as_chunks();
    let edges: Vec<Arrow> = triples.iter().filter_map(|triple| edge(scene, triple)).collect();
    let kind = match section.get("state_machine_type").map(Value::text).as_deref() {
        Some("1") => MachineType::Nested,
        Some("2") => MachineType::Grouped,
        _ => MachineType::Root,
    };
    let is_veiled = has_script(section) || edges.len() < triples.len();
    Machine { span: section.span, kind, is_veiled, states: children(section), edges }
}

fn edge(scene: &Scene, [from, to, resource]: &[Value; 3]) -> Option<Arrow> {
    let section = scene.follow(*resource).ok()??;
    let settings = Settings::read(section, scene.is_godot_3).ok().filter(|it| !it.is_veiled)?;
    Some(Arrow {
        span: from.span.join(resource.span),
        from: from.text().into(),
        to: to.text().into(),
        advance: settings.advance,
        // It is a property of the tree even where the engine never looks at it.
        condition: section.get("advance_condition").map(|name| name.text().into()),
        has_expression: settings.expression.is_some(),
        looks_up: Vec::from_iter(
            settings
                .expression
                .and(section.get("advance_expression"))
                .into_iter()
                .flat_map(|it| names_looked_up(&it.text())),
        ),
        waits_for_end: settings.waits_for_end,
        breaks_loop: section.flag("break_loop_at_end"),
    })
}

fn children(section: &Section) -> Vec<Child> {
    let child =
        |entry| Some(Child { name: child_name(entry)?.to_owned(), node: link(entry.value) });
    section.entries.iter().filter_map(child).collect()
}

fn links_in(scene: &Scene, dictionary: Option<Value>) -> Vec<(String, Link)> {
    let pairs = dictionary.map(|it| it.pairs(scene.text)).unwrap_or_default();
    pairs.into_iter().map(|(name, value)| (name.text().into(), link(value))).collect()
}

fn link(value: Value) -> Link {
    match value.reference() {
        Some(Reference::Local(id)) => Link::Local(id.into()),
        Some(Reference::External(id)) => Link::External(id.into()),
        None => Link::Empty,
    }
}
