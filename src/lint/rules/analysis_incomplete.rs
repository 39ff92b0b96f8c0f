use super::prelude::*;
use crate::analysis::Undecided;
use crate::analysis::system::Quantity;
use crate::lint::Options;
use crate::lint::context::Doubt;
use crate::model::name::{code, listed};
use crate::model::{Machine, VariableId, limits};

pub const ABOUT: About = About {
    rule: Rule::AnalysisIncomplete,
    severity: Severity::Warning,
    summary: "Some rules could not be decided.",
    explanation: "Each machine has a budget of work. It counts steps and not seconds, so a result is \
        the same on every computer. When it runs out, the finding names the states and \
        transitions that are left open, and the counter that was in the way. All else has been \
        decided, and what needs no search always is. Raise the budget with `--budget`, or narrow the \
        range of that counter.\n\nIt is also given for a file that uses an engine feature \
        whose effect is not known, for a machine whose conditions read thousands of values, and \
        where one rule has over 10,000 findings in one machine.",
    example: "",
    check: Check::Elsewhere,
};

/// For the findings of one rule that are past the limit. It weighs no more than they do.
pub fn unlisted(machine: &Machine, rest: &[Finding]) -> Finding {
    let (rule, listed, all) = (rest[0].rule, limits::FINDINGS, limits::FINDINGS + rest.len());
    let message = format!("only {listed} of the {all} findings of {rule} are listed");
    // With the count in it, a baseline does not cover new findings among those that are not listed.
    let finding =
        ABOUT.finding(message).label(machine.span, "").subject(format!("{all} of {rule}"));
    let are_notes = rest.iter().all(|finding| finding.severity == Severity::Note);
    finding.help("the others show once these are fixed").note_if(are_notes)
}

/// For parameters that nothing sets, where it is not known whether that cuts off a state.
pub fn of_never_set(machine: &Machine, open: &[VariableId], options: &Options) -> Option<Finding> {
    if open.is_empty() {
        return None;
    }
    let names = listed(open.iter().map(|&id| code(&machine[id].name)), "and");
    let message = format!("the work budget ran out, which leaves undecided: never-set ({names})");
    let finding = ABOUT.finding(message).label(machine.span, "").subject("never-set");
    Some(finding.help(more_budget(options)))
}

fn more_budget(options: &Options) -> String {
    format!("give it more with `--budget {}`", options.budget.saturating_mul(10))
}

/// Comes after every other rule.
pub fn finding(cx: &Context) -> Option<Finding> {
    let mut doubts = cx.doubts.take();
    doubts.sort_by_key(|doubt| (doubt.rule, doubt.subject));
    doubts.dedup_by_key(|doubt| (doubt.rule, doubt.subject));
    let rules: Vec<String> =
        doubts.chunk_by(|a, b| a.rule == b.rule).map(|it| left_open(cx, it)).collect();
    let rules = match rules.split_last()? {
        (only, []) => only.clone(),
        (last, others) => listed([&others.join(", "), last], "and"),
    };
    let has = |cause| doubts.iter().any(|doubt| doubt.cause == cause);
    let (cause, help) = if has(Undecided::TooWide) {
        ("conditions read too many values".to_owned(), "split the machine in two".to_owned())
    } else if has(Undecided::OutOfBudget) {
        let more = more_budget(cx.options);
        match counters_at_fault(cx) {
            names if names.is_empty() => ("the work budget ran out".to_owned(), more),
            names => (
                format!("the work budget ran out on {names}"),
                format!("{more}, or narrow the range of {names}"),
            ),
        }
    } else {
        (
            "a witness was too long to replay".to_owned(),
            "shorten the longest wait, or the largest count".to_owned(),
        )
    };
    let finding = ABOUT.finding(format!("{cause}, which leaves undecided: {rules}"));
    Some(finding.label(cx.machine.span, "").help(help))
}

/// "dead-transition (idle → run and run → idle)"
fn left_open(cx: &Context, doubts: &[Doubt]) -> String {
    let subjects = doubts.iter().filter_map(|doubt| match doubt.subject {
        Subject::Machine => None,
        Subject::State(state) => Some(cx.name(state)),
        Subject::Transition(id) => Some(cx.machine.describe(id)),
    });
    match listed(subjects, "and") {
        subjects if subjects.is_empty() => doubts[0].rule.to_string(),
        subjects => format!("{} ({subjects})", doubts[0].rule),
    }
}

fn counters_at_fault(cx: &Context) -> String {
    let Ok(reach) = cx.reach() else { return String::new() };
    let mut counters = reach.counters_in_doubt.borrow().clone();
    counters.sort_unstable();
    let mut names: Vec<String> = Vec::new();
    for id in counters {
        let name = match reach.system.quantity(id) {
            Quantity::Var(var) => cx.variable(var),
            Quantity::TimeLeft(timer) => code(&cx.machine[timer].name),
            Quantity::Time(_) => "the time in a state".to_owned(),
            _ => "a `for`".to_owned(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    listed(names, "and")
}

#[cfg(test)]
mod tests {
    use crate::formats::machine_from;
    use crate::lint::Options;
    use crate::lint::tests::check;
    use crate::model::Rule;

    /// `n` never gets to 5000, as `odd` keeps track of it, but only its every value shows that.
    const COUNTER: &str = "
initial: count
vars: {n: {type: int, min: 0, max: 5000}, odd: bool}
states: {count: , orphan: , done: {final: true}}
transitions:
  - {from: count, to: done, when: n > 4000 and n < 4002 and not odd}
  - {from: count, on: hit, when: odd, do: [n += 1, odd = false]}
  - {from: count, on: hit, when: not odd, do: [n += 1, odd = true]}";

    fn messages(budget: u64) -> Vec<String> {
        let findings = check(&machine_from(COUNTER), &Options { budget, ..Options::default() });
        findings.into_iter().map(|finding| finding.message).collect()
    }

    #[test]
    fn a_spent_budget_names_what_is_open_and_reports_what_needs_no_search() {
        let orphan = "orphan is unreachable: no transition leads to it";
        assert_eq!(messages(0)[1..], [orphan]);
        let open = "the work budget ran out on `n`, which leaves undecided: unreachable-state (done), \
                    dead-transition (count → done), trap-state (count) and soft-lock (count)";
        assert_eq!(messages(1_000_000), [open, orphan]);
        assert!(messages(Options::default().budget)[1].starts_with("done is unreachable"));
    }

    #[test]
    fn a_rule_that_needs_no_runs_is_undecided_too_when_the_logic_breaks() {
        let example = crate::lint::registry::about(Rule::NondeterministicTransition).example;
        let findings = check(&machine_from(example), &Options { budget: 0, ..Options::default() });
        assert!(findings[0].message.contains("nondeterministic-transition"), "{findings:?}");
    }

    #[test]
    fn findings_past_the_limit_are_counted() {
        let states: String = (0..10_003).map(|it| format!("  s{it}: {{final: true}}\n")).collect();
        let machine = machine_from(&format!("initial: s0\nstates:\n{states}"));
        let findings = check(&machine, &Options::default());
        assert_eq!(findings.len(), 10_001);
        assert_eq!(findings[0].subject, "10002 of unreachable-state");
        assert_eq!(
            findings[0].message,
            "only 10000 of the 10002 findings of unreachable-state are listed"
        );
    }
}
