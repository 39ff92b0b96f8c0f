//! The rules, and the reports of what they find.

pub mod baseline;
mod context;
pub mod file;
mod finding;
mod identity;
pub mod registry;
pub mod report;
mod rules;
#[cfg(test)]
mod tests;
mod wording;

use self::context::Context;
pub use self::finding::Finding;
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::model::{Machine, Rule};
use crate::render::Severity;

#[derive(Clone, Debug)]
pub struct Options {
    /// Look for notes too.
    pub notes: bool,
    pub allow: Vec<Rule>,
    /// Rules whose findings are errors, and are looked for even if they are notes.
    pub deny: Vec<Rule>,
    pub budget: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { notes: false, allow: Vec::new(), deny: Vec::new(), budget: DEFAULT_BUDGET }
    }
}

impl Options {
    /// The level at which to show a finding of `rule` that is found at `severity`, if at all.
    fn level(&self, rule: Rule, severity: Severity) -> Option<Severity> {
        match severity {
            _ if self.deny.contains(&rule) => Some(Severity::Error),
            _ if self.allow.contains(&rule) => None,
            Severity::Note if !self.notes => None,
            severity => Some(severity),
        }
    }
}

/// The findings for one machine, in the order of its text.
pub fn check(machine: &Machine, options: &Options) -> Vec<Finding> {
    let space = Space::new(&[machine], options.budget);
    let choices = Choices::new(machine, &space);
    if choices.assumed.is_empty() && !space.is_broken() {
        return vec![rules::loading::impossible_assumptions(machine)];
    }
    let context = Context::new(&choices, options);
    let mut findings: Vec<Finding> =
        machine.remarks.iter().map(|remark| Finding::of_remark(remark, machine)).collect();
    for rule in registry::all() {
        let is_wanted = options.level(rule.rule, rule.severity).is_some()
            && !machine.allow.contains(&rule.rule);
        if is_wanted {
            findings.extend(context.run(rule));
        }
    }
    findings.extend(rules::analysis_incomplete::finding(&context));
    findings.retain_mut(|finding| {
        let level = options.level(finding.rule, finding.severity);
        finding.severity = level.unwrap_or(finding.severity);
        level.is_some() && !finding.is_allowed_in(machine)
    });
    findings.sort_by_key(|finding| (finding.span(), finding.rule));
    findings
}
