use super::prelude::*;
use crate::model::name::listed;
use crate::model::{Machine, limits};

pub const ABOUT: About = About {
    rule: Rule::AnalysisIncomplete,
    severity: Severity::Warning,
    summary: "Some rules could not be decided.",
    explanation: "Each machine has a budget of work. It counts steps and not seconds, so a result is \
        the same on every computer. When it runs out, the rules that claim \"never\" say nothing, and \
        the others report only what they can replay. Raise it with `--budget`, or narrow the range \
        of a counter that conditions read.\n\nIt is also given for a file that uses an engine feature \
        whose effect is not known, for a machine whose conditions read thousands of values, and \
        where one rule has over 10,000 findings in one machine.",
    example: "",
    check: Check::Elsewhere,
};

/// For the `count` findings of `rule` that are past the limit, if there are any.
pub fn unlisted(machine: &Machine, rule: Rule, count: usize) -> Option<Finding> {
    if count == 0 {
        return None;
    }
    let (listed, all) = (limits::FINDINGS, limits::FINDINGS + count);
    let message = format!("only {listed} of the {all} findings of {rule} are listed");
    // With the count in it, a baseline does not cover new findings among those that are not listed.
    let subject = format!("{all} of {rule}");
    let finding = Finding::new(ABOUT.rule, message).label(machine.span, "").subject(subject);
    Some(finding.help("the others show once these are fixed"))
}

/// Comes after every other rule.
pub fn finding(cx: &Context) -> Option<Finding> {
    let undecided = cx.undecided.borrow();
    let rules = undecided.iter().map(|(rule, states)| match states.as_slice() {
        [] => rule.to_string(),
        states => format!("{rule} (through {})", cx.names(states)),
    });
    let rules: Vec<String> = rules.collect();
    let rules = match rules.split_last()? {
        (only, []) => only.clone(),
        (last, others) => listed([&others.join(", "), last], "and"),
    };
    let (cause, help) = if cx.space.is_too_wide() {
        ("conditions read too many values", "split the machine in two".to_owned())
    } else if !cx.is_complete || cx.space.is_spent() {
        let more = cx.options.budget.saturating_mul(10);
        ("the work budget ran out", format!("give it more with `--budget {more}`"))
    } else {
        ("a witness was too long to replay", "shorten the longest `after`".to_owned())
    };
    let finding = Finding::new(ABOUT.rule, format!("{cause}, which leaves undecided: {rules}"));
    Some(finding.label(cx.machine.span, "").help(help))
}

#[cfg(test)]
mod tests {
    use crate::formats::machine_from;
    use crate::lint::{Options, check};
    use crate::model::Rule;

    const COUNTER: &str = "
initial: count
vars: {n: {type: int, min: 0, max: 5000}}
states: {count: , done: {final: true}}
transitions:
  - {from: count, to: done, when: n == 5000}
  - {from: count, on: hit, do: n += 1}";

    #[test]
    fn a_spent_budget_claims_nothing() {
        let machine = machine_from(COUNTER);
        for budget in [0, 10, 1_000, 30_000] {
            let findings = check(&machine, &Options { budget, ..Options::default() });
            assert_eq!(
                findings.iter().map(|it| it.rule).collect::<Vec<_>>(),
                [Rule::AnalysisIncomplete]
            );
            assert!(findings[0].message.contains("unreachable-state"));
        }
        assert!(check(&machine, &Options::default()).is_empty());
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
