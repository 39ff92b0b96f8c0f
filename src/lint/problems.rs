//! What a reader or the resolver reports, as a finding.

use super::Finding;
use super::registry::about;
use crate::model::{Machine, Problem};

impl From<&Problem> for Finding {
    fn from(problem: &Problem) -> Self {
        let finding = about(problem.rule).finding(&problem.message).label(problem.span, "");
        let finding =
            problem.related.iter().fold(finding, |it, (span, text)| it.label(*span, text));
        Self {
            help: problem.help.clone(),
            subject: problem.message.clone(),
            meant: problem.meant.clone(),
            ..finding
        }
    }
}

impl Finding {
    /// What a reader saw in `machine`, with the states that its transitions join.
    pub fn of_remark(remark: &Problem, machine: &Machine) -> Self {
        let ends = remark
            .transitions
            .iter()
            .flat_map(|&id| machine[id].from.iter().copied().chain(machine[id].movement.target()));
        Self::from(remark).states(ends).transitions(remark.transitions.iter().copied())
    }
}
