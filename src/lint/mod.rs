//! The rules, and the reports of what they find.

pub mod about;
pub mod baseline;
mod context;
mod engine;
pub mod file;
mod finding;
pub mod fixes;
mod identity;
mod options;
mod problems;
pub mod registry;
pub mod report;
mod rules;
mod settings;
mod shared;
#[cfg(test)]
mod tests;
mod wording;

use std::rc::Rc;

use self::about::{About, Check};
use self::context::Context;
pub use self::finding::{Finding, is_allowed};
pub use self::options::Options;
use self::rules::{analysis_incomplete, nondeterministic_transition};
use crate::analysis::system::System;
use crate::analysis::{Budget, Environment};
use crate::model::{Machine, limits};

/// The findings for one machine, in the order of its text.
pub fn check(machine: &Machine, environment: &Environment, options: &Options) -> Vec<Finding> {
    let given = match options.tuning_for(machine) {
        Ok(given) => given,
        Err(problem) => return vec![Finding::of_remark(&problem, machine)],
    };
    let mut findings =
        settings::check_each(machine, given, environment, options, |setting, elsewhere| {
            check_one_setting(setting, elsewhere, environment, options)
        });
    findings.sort_by_key(|finding| (finding.span(), finding.rule));
    findings
}

fn check_one_setting(
    machine: &Machine,
    elsewhere: &settings::Elsewhere,
    environment: &Environment,
    options: &Options,
) -> Vec<Finding> {
    let budget = Budget::for_machine(options.budget, machine);
    let system = System::exact(machine, environment, &budget).map(Rc::new);
    let mut duplicates = system.clone().and_then(|it| nondeterministic_transition::duplicates(&it));
    duplicates
        .iter_mut()
        .for_each(|all| all.retain(|it| elsewhere.takes(machine, it.later) == Ok(false)));
    let context = Context::new(machine, elsewhere, environment, options, system, duplicates);
    if context.has_no_runs() {
        return vec![rules::loading::impossible_assumptions(machine)];
    }
    let level = |about: &About| options.level(about.rule, about.severity_in(context.profile));
    let shown = |mut finding: Finding| {
        let highest = registry::about(finding.rule).severity_in(context.profile);
        finding.severity = options.level(finding.rule, finding.severity.min(highest))?;
        (!finding.is_allowed_in(machine)).then_some(finding)
    };
    let is_wanted = |about: &&About| level(about).is_some() && !machine.allow.contains(&about.rule);
    let mut findings = Vec::new();
    let mut remarks: Vec<Finding> =
        machine.remarks.iter().map(|it| Finding::of_remark(it, machine)).collect();
    for about in registry::all().filter(is_wanted) {
        let Check::Here(check) = about.check else { continue };
        let mut found: Vec<Finding> = check(&context).into_iter().filter_map(shown).collect();
        if found.len() > limits::FINDINGS {
            remarks
                .push(analysis_incomplete::unlisted(machine, &found.split_off(limits::FINDINGS)));
        }
        findings.extend(found);
    }

    context.doubts.borrow_mut().retain(|doubt| level(registry::about(doubt.rule)).is_some());
    remarks.extend(analysis_incomplete::finding(&context));
    findings.splice(0..0, remarks.into_iter().filter_map(shown));
    findings
}
