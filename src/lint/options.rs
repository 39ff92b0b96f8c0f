//! What the user asks of lint.

use crate::analysis::{DEFAULT_BUDGET, Environment};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Problem, Rule, Tuning};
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
    /// Knobs by name, each with a value as text: one more tuning to check.
    pub tune: Vec<(String, String)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            notes: false,
            allow: Vec::new(),
            deny: Vec::new(),
            budget: DEFAULT_BUDGET,
            external: Vec::new(),
            tune: Vec::new(),
        }
    }
}

impl Options {
    pub fn environment_for(&self, machine: &Machine) -> Environment {
        let mut environment = Environment::of(machine);
        self.external
            .iter()
            .filter_map(|name| machine.state_named(name))
            .for_each(|state| environment.add_external(state));
        environment
    }

    /// None if `tune` names none of the machine's knobs.
    pub fn tuning_for(&self, machine: &Machine) -> Result<Option<Tuning>, Problem> {
        let mut values = Vec::new();
        for (name, text) in &self.tune {
            let Some(id) = machine.knobs().find(|&id| machine[id].name == *name) else { continue };
            let scope = Scope { machine, names: &Names::of(machine) };
            let value = scope.value_in_range(&machine[id], text, machine[id].span);
            values.push((
                id,
                value
                    .map_err(|it| Problem { message: format!("`--tune`: {}", it.message), ..it })?,
            ));
        }
        Ok((!values.is_empty()).then_some(Tuning { preset: None, values }))
    }

    /// The level at which to show a finding of `rule` that is found at `severity`, if at all.
    pub(super) fn level(&self, rule: Rule, severity: Severity) -> Option<Severity> {
        match severity {
            _ if self.deny.contains(&rule) => Some(Severity::Error),
            _ if self.allow.contains(&rule) => None,
            Severity::Note if !self.notes => None,
            severity => Some(severity),
        }
    }
}
