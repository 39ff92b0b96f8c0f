//! What the rest of a project says about a file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::model::Span;

#[derive(Clone, Default)]
pub struct FileFacts {
    /// No built scene, `Resources` folder or script leads to it.
    pub is_unused: bool,
    /// By the place of the machine.
    pub machines: FxHashMap<Span, MachineFacts>,
    pub missing_clips: Vec<MissingClip>,
    /// Some of the project's files have been left out of this copy of it.
    pub is_partial: bool,
    /// In a script.
    pub unknown_names: Vec<UnknownName>,
}

#[derive(Clone, Default)]
pub struct MachineFacts {
    /// No tree that holds it is ever active.
    pub is_unused: bool,
    /// The parameters that nothing in the project can set.
    pub never_set: Vec<String>,
    /// The states that scripts may jump to. None if they may jump to any.
    pub jumps: Option<Vec<String>>,
    pub endless_waits: Vec<EndlessWait>,
    pub missing_base: Option<MissingBase>,
    pub unseen_names: Option<UnseenNames>,
    /// The states that a Godot script certainly travels to.
    pub travelled_to: Vec<String>,
    /// The states whose clips are constant and have no events.
    pub still: Vec<String>,
    /// The states whose clips are so short that nobody minds waiting for their end.
    pub brief: Vec<String>,
}

#[derive(Clone)]
pub struct MissingClip {
    /// The place of a machine, and its state that plays the clip. An override controller has none.
    pub state: Option<(Span, String)>,
    /// Its name in Godot, and its GUID in Unity.
    pub clip: String,
    pub span: Span,
    /// A script may play its state, with no transition.
    pub may_be_jumped_to: bool,
}

/// A Godot edge that waits for an end which never comes.
#[derive(Clone, PartialEq)]
pub struct EndlessWait {
    pub edge: Span,
    /// The clip that loops. Without one, the state is a machine that never gets to `End`.
    pub clip: Option<String>,
}

/// The node on which a tree runs its advance expressions is not there.
#[derive(Clone)]
pub struct MissingBase {
    pub path: String,
    /// Where the tree names it, if that is in the machine's file.
    pub span: Option<Span>,
    pub edges: Vec<Span>,
}

/// What advance expressions read, and their base node does not have. Each such expression is false.
#[derive(Clone, Default, PartialEq)]
pub struct UnseenNames {
    pub names: BTreeSet<String>,
    pub edges: Vec<Span>,
    /// The base node is the AnimationTree, as it is by default.
    pub is_the_tree: bool,
}

/// A constant name in a script that no machine has.
#[derive(Clone)]
pub struct UnknownName {
    pub kind: NameKind,
    pub name: String,
    /// Each argument that passes it.
    pub spans: Vec<Span>,
    /// The names of that kind which the machines that it most likely means do have.
    pub known: Vec<String>,
    /// The real paths of those machines' files.
    pub machine_files: Vec<PathBuf>,
    /// It is a Godot condition that is like none of the tree's, and those are all set.
    pub is_leftover: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameKind {
    AnimatorParameter,
    AnimatorState,
    TreeCondition,
    TreeState,
    /// The path of a machine's playback or conditions.
    TreePath,
}

impl FileFacts {
    /// A name that is passed again is one mistake.
    pub(super) fn add_unknown(&mut self, new: UnknownName) {
        let mut earlier = self.unknown_names.iter_mut();
        match earlier.find(|known| known.kind == new.kind && known.name == new.name) {
            Some(known) => known.spans.extend(new.spans),
            None => self.unknown_names.push(new),
        }
    }
}
