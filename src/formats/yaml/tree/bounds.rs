//! The limits on YAML, as every reader checks and words them.

use crate::model::{Problem, Span, limits};

/// `depth` counts the lists and maps around a key or a value.
pub fn check_depth(depth: usize, at: Span) -> Result<(), Problem> {
    if depth > limits::NESTING {
        return Err(Problem::limit(at, format!("YAML may nest {} levels deep", limits::NESTING)));
    }
    Ok(())
}

/// Whether a list or a map that has `taken` places has one more.
pub fn check_room(taken: usize, is_list: bool, at: Span) -> Result<(), Problem> {
    if taken < limits::LIST_ITEMS {
        return Ok(());
    }
    let (whole, parts) = if is_list { ("list", "items") } else { ("map", "keys") };
    Err(Problem::limit(at, format!("a {whole} may have {} {parts}", limits::LIST_ITEMS)))
}

/// `nodes` counts all keys and values so far, with aliases expanded.
pub fn check_nodes(nodes: usize, at: Span) -> Result<(), Problem> {
    let most = limits::YAML_NODES;
    if nodes > most {
        let message =
            format!("the file has over {most} values, counting keys and what aliases repeat");
        return Err(Problem::limit(at, message));
    }
    Ok(())
}

pub fn too_much_text(at: Span) -> Problem {
    let most = limits::YAML_BYTES >> 20;
    Problem::limit(at, format!("with aliases expanded, the file has over {most} MiB of text"))
}
