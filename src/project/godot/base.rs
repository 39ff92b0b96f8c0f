//! The names that advance expressions cannot find. Godot looks each up on the base node alone, so
//! they see no singleton, autoload or class.

use super::scenes::Lookup;
use super::tree::{Mount, Tree};
use crate::formats::godot::Advance;
use crate::project::facts::UnseenNames;
use crate::project::listing::FileId;

/// What an AnimationTree has, that a condition could read. Its other such methods start with one of `ASKS`.
const OF_A_TREE: &str = "active advance_expression_base_node anim_player audio_max_polyphony \
    auto_translate_mode call callv callback_mode_discrete callback_mode_method callback_mode_process \
    deterministic editor_description multiplayer name owner physics_interpolation_mode process_mode \
    process_physics_priority process_priority reset_on_save root_motion_local root_motion_track root_node \
    scene_file_path script to_string tr tree_root unique_name_in_owner is_active is_ancestor_of \
    is_blocking_signals is_class is_connected is_deterministic is_greater_than is_in_group is_inside_tree \
    is_multiplayer_authority is_node_ready is_queued_for_deletion";
const ASKS: [&str; 7] =
    ["get", "has_", "find_", "can_", "is_physics_", "is_processing", "process_"];

/// `may_declare` is whether a script, or one that it extends, may have a member of that name.
pub fn unseen_names(
    tree: &Tree,
    mount: &Mount,
    may_declare: impl Fn(FileId, &str) -> bool,
) -> Option<UnseenNames> {
    let path = tree.node.expression_base.as_ref().map_or(".", |(path, _)| path);
    let Lookup::Found(base) = tree.scenes.node(tree.scene, tree.path, path) else { return None };
    let script = match base.iter().find_map(|(file, node)| Some((*file, node.script.as_ref()?))) {
        // One that is built in, or is not there, may have anything.
        Some((file, link)) => Some(tree.scenes.file_of(file, link)?),
        None => None,
    };
    let is_the_tree = base.iter().any(|(_, node)| std::ptr::eq(*node, tree.node));
    let may_be_native = |name: &str| match is_the_tree {
        _ if name.starts_with(char::is_uppercase) => {
            name.contains('_') && !name.contains(char::is_lowercase)
        }
        true => {
            OF_A_TREE.split(' ').any(|it| it == name) || ASKS.iter().any(|it| name.starts_with(it))
        }
        false => true,
    };
    let is_unseen =
        |name: &&String| !may_be_native(name) && !script.is_some_and(|it| may_declare(it, name));
    let mut unseen = UnseenNames { is_the_tree, ..UnseenNames::default() };
    for edge in mount.machine.edges.iter().filter(|edge| edge.advance == Advance::Auto) {
        let names: Vec<&String> = edge.looks_up.iter().filter(is_unseen).collect();
        unseen.edges.extend((!names.is_empty()).then_some(edge.span));
        unseen.names.extend(names.into_iter().cloned());
    }
    (!unseen.edges.is_empty()).then_some(unseen)
}
