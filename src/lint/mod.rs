//! The rules, and the reports of what they find.

pub mod baseline;
mod context;
mod engine;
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
use self::registry::About;
use self::rules::analysis_incomplete;
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::choices::Choices;
use crate::analysis::logic::Space;
use crate::model::{Machine, Rule, limits};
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
    if choices.has_no_runs() {
        return vec![rules::loading::impossible_assumptions(machine)];
    }
    let context = Context::new(&choices, options);
    let shown = |mut finding: Finding| {
        finding.severity = options.level(finding.rule, finding.severity)?;
        (!finding.is_allowed_in(machine)).then_some(finding)
    };
    let remarks = machine.remarks.iter().map(|remark| Finding::of_remark(remark, machine));
    let mut findings: Vec<Finding> = remarks.filter_map(shown).collect();
    let is_wanted = |about: &&About| {
        options.level(about.rule, about.severity).is_some() && !machine.allow.contains(&about.rule)
    };
    for about in registry::all().filter(is_wanted) {
        let mut found = context.run(about).into_iter().filter_map(shown);
        findings.extend(found.by_ref().take(limits::FINDINGS));
        let unlisted = analysis_incomplete::unlisted(machine, about.rule, found.count());
        findings.extend(unlisted.and_then(shown));
    }
    findings.extend(analysis_incomplete::finding(&context).and_then(shown));
    findings.sort_by_key(|finding| (finding.span(), finding.rule));
    findings
}
