//! Lint's help for Crossfire, which has no `else`, `final`, `external` or `except`.

use crate::formats::profile::{Help, NATIVE, Profile};
use crate::model::Rule;

pub const PROFILE: Profile = Profile {
    notes: &[Rule::LostPress, Rule::WildcardEscape],
    help: Help {
        overlapping_conditions: "make the conditions exclusive, unless the order is meant",
        trap_state: "add a way out, or name it with `--external` if game code moves on from it",
        unreachable_state: "add a transition to it, remove it, or name it with `--external` if \
            game code travels to it",
        wildcard_escape: "if it is meant to be the end, add a condition that does not hold there",
        ..NATIVE.help
    },
    ..NATIVE
};
