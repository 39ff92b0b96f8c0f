//! Linting a Unity or Godot machine in the light of what its project says.

pub mod cards;
mod godot;
pub mod jumps;
pub mod words;

use super::rules::never_set;
use super::{Finding, Options};
use crate::analysis::Game;
use crate::model::{Machine, Rule};
use crate::project::facts::MachineFacts;
use crate::render::Severity;

/// Every finding for `machine`, and some that `options` may yet leave out.
pub fn check(
    machine: &Machine,
    game: &Game,
    facts: &MachineFacts,
    options: &Options,
) -> Vec<Finding> {
    let mut findings = super::check(machine, game, options);
    let mut more = godot::findings(machine, facts);
    if !options.allow.contains(&Rule::NeverSet) || options.deny.contains(&Rule::NeverSet) {
        more.extend(never_set::check(machine, game, facts, options));
    }
    more.retain(|finding| !finding.is_allowed_in(machine));
    findings.extend(more);
    findings
}

/// A fault in what is no part of the game harms nobody. `reason` says why it is none.
pub fn as_excused(mut finding: Finding, reason: &str) -> Finding {
    if finding.severity > Severity::Note && !finding.stops_checking {
        finding.severity = Severity::Note;
        let help = finding.help.map_or(String::new(), |help| help + "\n");
        finding.help = Some(format!("{help}this is only a note, as {reason}"));
    }
    finding
}
