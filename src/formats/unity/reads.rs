//! Which parameters any part of a controller reads.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::dialect::{Fields, Node};
use super::objects::{self, Objects};
use crate::model::Problem;

#[derive(Default)]
pub struct Reads<'a> {
    pub names: FxHashSet<Cow<'a, str>>,
    /// A blend tree is in another file, so any float may be read.
    pub has_outside_tree: bool,
    seen_trees: FxHashSet<i64>,
}

impl<'a> Reads<'a> {
    /// Notes what a blend tree and those below it read. A clip reads nothing.
    pub fn add_motion(&mut self, motion: Option<Node<'a>>, objects: &Objects<'a>) {
        let mut waiting = Vec::from_iter(motion);
        while let Some(motion) = waiting.pop() {
            self.has_outside_tree |= may_be_outside_tree(motion);
            let found = motion.reference().ok().flatten().and_then(|id| objects.find(id));
            let Some(tree) = found.filter(|it| it.class == objects::BLEND_TREE) else { continue };
            if !self.seen_trees.insert(tree.id) {
                continue;
            }
            let fields = tree.fields();
            self.names.extend(["m_BlendParameter", "m_BlendParameterY"].map(|it| fields.text(it)));
            for child in fields.items("m_Childs").map(Node::fields) {
                self.names.insert(child.text("m_DirectBlendParameter"));
                waiting.extend(child.get("m_Motion"));
            }
        }
    }

    pub fn add_state(&mut self, state: &Fields<'a>, objects: &Objects<'a>) -> Result<(), Problem> {
        const PARAMETERS: [(&str, &str); 4] = [
            ("m_SpeedParameter", "m_SpeedParameterActive"),
            ("m_TimeParameter", "m_TimeParameterActive"),
            ("m_MirrorParameter", "m_MirrorParameterActive"),
            ("m_CycleOffsetParameter", "m_CycleOffsetParameterActive"),
        ];
        for (name, switch) in PARAMETERS {
            if state.flag(switch)? {
                self.names.insert(state.text(name));
            }
        }
        self.add_motion(state.get("m_Motion"), objects);
        Ok(())
    }
}

/// Clips are in model files, of type 3, or in files of their own, where they have a fixed id.
fn may_be_outside_tree(motion: Node) -> bool {
    const CLIP_ID: &str = "7400000";
    let reference = motion.fields();
    reference.text("type") == "2" && reference.text("fileID") != CLIP_ID
}
