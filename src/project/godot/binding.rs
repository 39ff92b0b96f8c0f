//! Which scripts have to do with which trees, as far as the scenes that hold them tell.

use super::files::Files;
use super::tree::Tree;
use crate::project::listing::{FileId, FileSet, Links, Listing};
use crate::project::scripts::{Script, Scripts};

pub struct Bindings<'p> {
    scripts: &'p Scripts,
    files: &'p Files,
    /// Each file leads to the scenes that include it.
    holders: Links,
    heirs: Links,
    /// The scenes that define trees.
    pub with_trees: FileSet,
}

impl<'p> Bindings<'p> {
    pub fn new(listing: &Listing, scripts: &'p Scripts, files: &'p Files, trees: &[Tree]) -> Self {
        Self {
            scripts,
            files,
            holders: files.includes.reversed(),
            heirs: scripts.heirs(listing),
            with_trees: trees.iter().map(|tree| tree.scene).collect(),
        }
    }

    /// The scenes whose trees a script or a scene can call its own: those that it is part of, and
    /// those within the scenes that it is attached in. None if there is no tree in them.
    pub fn scenes_near(&self, file: FileId) -> Option<FileSet> {
        let family = self.heirs.reach([file]);
        let attached = family.iter().flat_map(|&script| self.holders.from(script)).copied();
        let mut near = self.files.includes.reach(attached.chain([file]));
        near.extend(self.holders.reach(family));
        near.retain(|scene| self.with_trees.contains(scene));
        (!near.is_empty()).then_some(near)
    }

    /// It is saved as inactive, its scene's scripts do not name it, and nothing around it turns it on.
    pub fn is_never_active(&self, tree: &Tree) -> bool {
        let Files { scenes, version, includes, gap, .. } = self.files;
        let is_godot_3 = scenes.0[&tree.scene].outline.is_godot_3;
        // Before 4.2, a tree is inactive unless it says otherwise.
        let starts_inactive =
            tree.node.has_type && (is_godot_3 || version.is_some_and(|it| it < (4, 2)));
        if tree.node.active.unwrap_or(!starts_inactive) || gap.is_some() {
            return false;
        }
        let name = tree.path.rsplit('/').next().unwrap_or_default();
        let around = self.holders.reach([tree.scene]);
        let within = includes.reach([tree.scene]);
        let uses_tree = |script: &Script| {
            let may_activate = script.has_any_word(&["active", "Active", "set_active"]);
            let names_a_tree = script.text.contains("Tree") || script.text.contains("_tree");
            within.contains(&script.file) && (may_activate || script.text.contains(name))
                || may_activate && names_a_tree
        };
        !around.iter().any(|scene| scenes.0[scene].outline.activates)
            && !self.scripts.all.iter().any(uses_tree)
    }
}
