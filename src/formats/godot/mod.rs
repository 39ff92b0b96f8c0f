//! The AnimationNodeStateMachines in the text scenes and resources of Godot 3 and 4.

mod edges;
mod expression;
mod guards;
mod inspector;
mod machine;
pub mod outline;
mod profile;
mod scene;
mod sections;
mod transitions;

pub use self::edges::{Advance, END, START};
pub use self::profile::PROFILE;
use self::scene::{MACHINE, Scene};
use super::reading::{Reading, Unreadable, conflict_markers};
use super::scripted::Budget;
use crate::model::Problem;

pub fn is_text_resource(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(';')).unwrap_or_default();
    first.starts_with("[gd_scene") || first.starts_with("[gd_resource")
}

/// As `.scn` and `.res` files are, plain or compressed.
pub fn is_binary_resource(text: &str) -> bool {
    (text.starts_with("RSRC") || text.starts_with("RSCC")) && text.contains('\0')
}

pub fn reason_to_skip(text: &str) -> Option<Unreadable> {
    let reason = ("it is in Godot's binary format", "save it as `.tscn` or `.tres`");
    is_binary_resource(text).then_some(reason)
}

/// Whether a header defines a machine, or a transition for one that may have been cut off.
pub fn may_hold_machine(text: &str) -> bool {
    /// More than a header has before its type.
    const LOOK_BACK: usize = 256;
    let bytes = text.as_bytes();
    memchr::memmem::find_iter(bytes, MACHINE).any(|at| {
        let (before, after) =
            (&bytes[at.saturating_sub(LOOK_BACK)..at], &bytes[at + MACHINE.len()..]);
        let header = before.rsplit(|&byte| byte == b'[').next().unwrap_or_default();
        before.ends_with(b"\"")
            && (after.starts_with(b"\"") || after.starts_with(b"Transition\""))
            && (header.starts_with(b"sub_resource") || header.starts_with(b"gd_resource"))
    })
}

pub fn read(text: &str, default_name: &str) -> Reading {
    read_machines(text, default_name).unwrap_or_else(Reading::from)
}

fn read_machines(text: &str, default_name: &str) -> Result<Reading, Problem> {
    if let Some(conflict) = conflict_markers(text) {
        return Err(conflict);
    }
    let scene = Scene::parse(text)?;
    let mut reading = Reading::default();
    let mut budget = Budget::default();
    for mount in scene.mounts(default_name)? {
        match machine::read(&scene, &mount, &mut budget) {
            Ok(draft) => reading.drafts.extend(draft.map(|draft| (draft, Vec::new()))),
            Err(problem) if budget.is_spent() => return Err(problem),
            Err(problem) => reading.problems.push(problem),
        }
    }
    Ok(reading)
}
