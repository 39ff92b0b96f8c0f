//! An AnimationTree with the machines in it, wherever their files are, and the clips that it has.

use rustc_hash::FxHashMap;

use super::scenes::{Lookup, Scenes};
use crate::formats::godot::outline::{Link, Machine, MachineType, Node, Resource};
use crate::formats::godot::{Advance, END};
use crate::model::{Span, limits};
use crate::project::facts::{EndlessWait, MissingBase, MissingClip};
use crate::project::listing::FileId;

/// Nodes of one tree that are looked at. A resource can be mounted within itself.
const MOST_NODES: usize = 10_000;

pub struct Tree<'s> {
    pub scenes: &'s Scenes,
    pub scene: FileId,
    /// Of its node.
    pub path: &'s str,
    pub node: &'s Node,
    pub mounts: Vec<Mount<'s>>,
    plays: Vec<Play<'s>>,
    /// Every resource in it could be read, and no script adds to its machines.
    pub is_whole: bool,
    /// Each clip, if it could be read. None if the tree may have other clips.
    clips: Option<FxHashMap<String, Option<Clip>>>,
}

#[derive(Clone, Copy)]
struct Clip {
    loops: bool,
    seconds: f64,
}

pub struct Mount<'s> {
    /// As the tree's properties start: `parameters/Blend/Locomotion`.
    pub path: String,
    pub file: FileId,
    pub machine: &'s Machine,
}

/// A clip that a state plays, alone or in a blend.
struct Play<'s> {
    file: FileId,
    /// With the place of its machine.
    state: (Span, &'s str),
    clip: &'s str,
    span: Span,
}

impl<'s> Tree<'s> {
    /// Those that `scene` gives a root to, in the order of their paths.
    pub fn all_in(scenes: &'s Scenes, scene: FileId) -> Vec<Self> {
        let nodes = scenes.0[&scene].outline.nodes.iter();
        let trees = nodes.filter_map(|(path, node)| Some((path, node, node.tree_root.as_ref()?)));
        let mut trees: Vec<Self> = trees
            .map(|(path, node, root)| {
                let (mounts, plays) = (Vec::new(), Vec::new());
                let mut tree =
                    Self { scenes, scene, path, node, mounts, plays, is_whole: true, clips: None };
                tree.clips = tree.find_clips();
                tree.descend(root);
                tree
            })
            .collect();
        trees.sort_by_key(|tree| tree.path);
        trees
    }

    fn descend(&mut self, root: &'s Link) {
        let mut waiting = vec![(self.scene, root, "parameters".to_owned(), None)];
        for _ in 0..MOST_NODES {
            let Some((file, link, path, state)) = waiting.pop() else { return };
            let found = self.scenes.follow(file, link).filter(|_| path.len() < limits::NAME_BYTES);
            let Some((file, resource)) = found else {
                self.is_whole &= matches!(link, Link::Empty);
                continue;
            };
            let (children, machine) = match resource {
                Resource::Machine(machine) => {
                    self.is_whole &= !machine.is_veiled;
                    self.mounts.push(Mount { path: path.clone(), file, machine });
                    (&machine.states, Some(machine.span))
                }
                Resource::Blend(children) => (children, None),
                Resource::Play { clip, span, .. } => {
                    self.plays.extend(state.map(|state| Play { file, state, clip, span: *span }));
                    continue;
                }
                Resource::Clip { .. } | Resource::Library(_) => continue,
            };
            for child in children.iter().rev() {
                let state = machine.map(|span| (span, child.name.as_str())).or(state);
                waiting.push((file, &child.node, format!("{path}/{}", child.name), state));
            }
        }
        self.is_whole = false;
    }

    fn find_clips(&self) -> Option<FxHashMap<String, Option<Clip>>> {
        let Lookup::Found(tree) = self.scenes.node(self.scene, self.path, ".") else { return None };
        let holder = match tree.iter().find_map(|(_, node)| node.anim_player.as_ref()) {
            None => tree,
            Some(player) => match self.scenes.node(self.scene, self.path, player) {
                Lookup::Found(player) => player,
                Lookup::Missing | Lookup::Unknown => return None,
            },
        };
        let read = |file, link| match self.scenes.follow(file, link) {
            Some((_, &Resource::Clip { loops, seconds })) => Some(Clip { loops, seconds }),
            _ => None,
        };
        let mut clips = FxHashMap::default();
        for &(file, node) in holder.iter().rev() {
            for (name, link) in &node.animations {
                if self.scenes.0[&file].outline.is_godot_3 {
                    clips.insert(name.clone(), read(file, link));
                    continue;
                }
                let (file, Resource::Library(library)) = self.scenes.follow(file, link)? else {
                    return None;
                };
                for (clip, link) in library {
                    let full =
                        if name.is_empty() { clip.clone() } else { format!("{name}/{clip}") };
                    clips.insert(full, read(file, link));
                }
            }
        }
        // A tree with no clips at all is a template, or gets them from a script.
        (!clips.is_empty()).then_some(clips)
    }

    /// For where something that is not in its files may change them.
    pub fn forget_clips(&mut self) {
        self.clips = None;
    }

    /// Each with the file that names it. A blend in a file of its own is left out.
    pub fn missing_clips(&self, may_jump_to: impl Fn(&str) -> bool) -> Vec<(FileId, MissingClip)> {
        let Some(clips) = &self.clips else { return Vec::new() };
        let missing =
            self.plays.iter().filter(|it| !it.clip.is_empty() && !clips.contains_key(it.clip));
        let described = |&Play { file, state: (machine, state), clip, span }: &Play| {
            (
                file,
                MissingClip {
                    state: Some((machine, state.to_owned())),
                    clip: clip.to_owned(),
                    span,
                    may_be_jumped_to: may_jump_to(state),
                },
            )
        };
        missing.map(described).collect()
    }

    fn clip(&self, name: &str) -> Option<Clip> {
        *self.clips.as_ref()?.get(name)?
    }

    /// Those whose clip is over within a reaction's time.
    pub fn brief_states(&self, mount: &Mount) -> Vec<String> {
        const BRIEF_SECONDS: f64 = 0.25;
        let is_brief = |link| match self.scenes.follow(mount.file, link) {
            Some((_, Resource::Play { clip, loops: None, .. })) => {
                self.clip(clip).is_some_and(|it| !it.loops && it.seconds <= BRIEF_SECONDS)
            }
            _ => false,
        };
        mount
            .machine
            .states
            .iter()
            .filter(|it| is_brief(&it.node))
            .map(|it| it.name.clone())
            .collect()
    }

    /// As Godot has it from 4.1 on. `may_travel_to_end` is whether a script can end a machine.
    pub fn endless_waits(&self, mount: &Mount, may_travel_to_end: bool) -> Vec<EndlessWait> {
        let states: FxHashMap<_, _> =
            mount.machine.states.iter().map(|state| (&state.name, &state.node)).collect();
        let mut waits = Vec::new();
        for edge in &mount.machine.edges {
            if !edge.waits_for_end || edge.advance == Advance::Disabled {
                continue;
            }
            let source = states.get(&edge.from).and_then(|it| self.scenes.follow(mount.file, it));
            let clip = match source {
                Some((_, Resource::Play { clip, loops, .. })) => {
                    if edge.breaks_loop
                        || loops.or_else(|| Some(self.clip(clip)?.loops)) != Some(true)
                    {
                        continue;
                    }
                    Some(clip.clone())
                }
                Some((_, Resource::Machine(inner))) if !may_travel_to_end && never_ends(inner) => {
                    None
                }
                _ => continue,
            };
            waits.push(EndlessWait { edge: edge.span, clip });
        }
        waits
    }

    pub fn missing_base(&self, mount: &Mount) -> Option<MissingBase> {
        let (path, span) = self.node.expression_base.as_ref()?;
        let edges = mount.machine.edges.iter();
        let edges = edges.filter(|edge| edge.has_expression && edge.advance == Advance::Auto);
        let edges: Vec<Span> = edges.map(|edge| edge.span).collect();
        let is_missing = matches!(self.scenes.node(self.scene, self.path, path), Lookup::Missing);
        let span = (mount.file == self.scene).then_some(*span);
        (is_missing && !edges.is_empty()).then(|| MissingBase { path: path.clone(), span, edges })
    }
}

fn never_ends(machine: &Machine) -> bool {
    let edges = || machine.edges.iter().filter(|edge| edge.advance != Advance::Disabled);
    let is_left = |name: &String| edges().any(|edge| edge.from == *name);
    let ends_elsewhere = match machine.kind {
        MachineType::Root => false,
        MachineType::Nested => !machine.states.iter().all(|state| is_left(&state.name)),
        MachineType::Grouped => true,
    };
    !machine.is_veiled && !ends_elsewhere && edges().all(|edge| edge.to != END)
}
