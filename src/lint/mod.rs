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
mod settings;
#[cfg(test)]
mod tests;

mod wording;

use self::context::Context;
pub use self::finding::{Finding, is_allowed};
use self::registry::{About, Check};
use self::rules::analysis_incomplete;

use crate::analysis::{Budget, DEFAULT_BUDGET, Game};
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
    /// The names of states that game code travels to, besides those that a file marks.
    pub external: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            notes: false,
            allow: Vec::new(),
            deny: Vec::new(),
            budget: DEFAULT_BUDGET,
            external: Vec::new(),
        }
    }
}

impl Options {
    pub fn game_for(&self, machine: &Machine) -> Game {
        let mut game = Game::of(machine);
        self.external
            .iter()
            .filter_map(|name| machine.state_named(name))
            .for_each(|state| game.add_external(state));
        game
    }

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
pub fn check(machine: &Machine, game: &Game, options: &Options) -> Vec<Finding> {
    let mut findings =
        settings::check_each(machine, |machine| check_one_setting(machine, game, options));
    findings.sort_by_key(|finding| (finding.span(), finding.rule));
    findings
}

fn check_one_setting(machine: &Machine, game: &Game, options: &Options) -> Vec<Finding> {
    let budget = Budget::for_machine(options.budget, machine);
    let context = Context::new(machine, game, options, &budget);
    if context.has_no_runs() {
        return vec![rules::loading::impossible_assumptions(machine)];
    }
    let shown = |mut finding: Finding| {
        finding.severity = options.level(finding.rule, finding.severity)?;
        (!finding.is_allowed_in(machine)).then_some(finding)
    };
    let is_wanted = |about: &&About| {
        options.level(about.rule, about.severity).is_some() && !machine.allow.contains(&about.rule)
    };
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

    remarks.extend(analysis_incomplete::finding(&context));
    findings.splice(0..0, remarks.into_iter().filter_map(shown));
    findings
}
