//! What a Godot project's scripts can do to its trees.

use super::binding::Bindings;
use super::calls::ScriptCalls;
use super::files::Files;
use super::tree::{Mount, Tree};
use crate::formats::godot::outline::Machine;
use crate::formats::godot::{Advance, END};
use crate::project::facts::MachineFacts;
use crate::project::listing::FileSet;
use crate::project::scripts::Scripts;

pub struct Powers<'p> {
    files: &'p Files,
    /// The scenes in whose trees a script may set any condition.
    open_conditions: FileSet,
    /// Some script travels to a state or starts one.
    jumps: bool,
    jumps_anywhere: bool,
    changes_loops: bool,
    pub adds_clips: bool,
    pub changes_machines: bool,
    pub changes_bases: bool,
}

impl<'p> Powers<'p> {
    pub fn new(
        files: &'p Files,
        scripts: &Scripts,
        calls: &[ScriptCalls],
        bindings: &Bindings,
    ) -> Self {
        let used = || scripts.all.iter().filter(|script| files.used.may_include(script.file));
        let has_word = |words: &[&str]| used().any(|script| script.has_any_word(words));
        let sets_root = used().any(|script| script.assigns(&["tree_root", "TreeRoot"]));
        let mut open_conditions = FileSet::default();
        for &file in files.builders.iter().filter(|&&file| files.used.may_include(file)) {
            open_conditions
                .extend(bindings.scenes_near(file).as_ref().unwrap_or(&bindings.with_trees));
        }
        Self {
            files,
            open_conditions,
            // A signal can be connected straight to `travel`, by its name.
            jumps: calls.iter().any(|script| script.jumps) || files.mentions.include("travel"),
            jumps_anywhere: calls.iter().any(|script| script.jumps_anywhere),
            changes_loops: has_word(&["loop_mode", "set_loop_mode", "LoopMode"]),
            adds_clips: has_word(&["add_animation", "add_animation_library"])
                || has_word(&["AddAnimation", "AddAnimationLibrary"]),
            changes_bases: has_word(&[
                "advance_expression_base_node",
                "set_advance_expression_base_node",
                "set_script",
            ]) || has_word(&["AdvanceExpressionBaseNode", "SetScript"]),
            changes_machines: sets_root
                || has_word(&[
                    "add_node",
                    "add_transition",
                    "set_tree_root",
                    "AddNode",
                    "AddTransition",
                ]),
        }
    }

    pub fn may_jump_to(&self, state: &str) -> bool {
        self.jumps_anywhere || self.jumps && self.files.mentions.include(state)
    }

    pub fn over(&self, tree: &Tree, mount: &Mount) -> MachineFacts {
        let Files { mentions, gap, version, scenes, .. } = self.files;
        let may_jump_to = |state: &str| self.jumps && mentions.include(state);
        let mut facts = MachineFacts {
            missing_base: tree.missing_base(mount),
            brief: tree.brief_states(mount),
            ..Default::default()
        };
        if !scenes.0[&tree.scene].outline.is_godot_3 && *version != Some((4, 0)) {
            facts.endless_waits = tree.endless_waits(mount, may_jump_to(END));
            facts.endless_waits.retain(|wait| wait.clip.is_none() || !self.changes_loops);
        }
        if gap.is_some() || mount.machine.is_veiled {
            return facts;
        }
        if !self.open_conditions.contains(&tree.scene) {
            let conditions = mount.machine.edges.iter().filter_map(|edge| edge.condition.as_ref());
            facts.never_set.extend(conditions.filter(|name| !mentions.include(name)).cloned());
        }
        if !self.jumps_anywhere {
            let states = mount.machine.states.iter().map(|state| state.name.as_str());
            let routes =
                states.filter(|it| may_jump_to(it)).flat_map(|it| route_to(it, mount.machine));
            facts.jumps = Some(routes.map(String::from).collect());
        }
        facts
    }
}

/// `target`, and the states that `travel()` may pass on its way there. It goes by no condition, and
/// always takes a direct edge.
fn route_to<'m>(target: &'m str, machine: &'m Machine) -> Vec<&'m str> {
    let edges = || machine.edges.iter().filter(|edge| edge.advance != Advance::Disabled);
    let direct: Vec<&str> =
        edges().filter(|it| it.to == target).map(|it| it.from.as_str()).collect();
    let mut before = direct.clone();
    let mut passed = vec![target];
    while let Some(state) = before.pop() {
        let ways_in = edges().filter(|edge| edge.to == state).map(|edge| edge.from.as_str());
        let farther: Vec<&str> =
            ways_in.filter(|&it| it != target && !direct.contains(&it)).collect();
        if !farther.is_empty() && !passed.contains(&state) {
            passed.push(state);
            before.extend(farther);
        }
    }
    passed
}
