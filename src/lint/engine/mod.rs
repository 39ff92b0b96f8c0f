//! Linting a Unity or Godot machine in the light of what its project says.

pub mod cards;
mod excuses;
mod godot;

use self::excuses::Judge;
use super::rules::never_set;
use super::{Finding, Options};
use crate::analysis::Environment;
use crate::formats::engine_of;
use crate::model::{Machine, Rule};
use crate::project::facts::MachineFacts;

/// Every finding for `machine`, and some that `options` may yet leave out.
pub fn check(
    machine: &Machine,
    environment: &Environment,
    facts: &MachineFacts,
    options: &Options,
) -> Vec<Finding> {
    let mut findings = super::check(machine, environment, options);
    let mut more = godot::findings(machine, facts);
    if !options.allow.contains(&Rule::NeverSet) || options.deny.contains(&Rule::NeverSet) {
        more.extend(never_set::check(machine, environment, facts, options));
    }
    more.retain(|finding| !finding.is_allowed_in(machine));
    findings.extend(more);
    match engine_of(machine) {
        Some(_) => Judge { machine, environment, facts, options }.weigh(findings),
        None => findings,
    }
}
