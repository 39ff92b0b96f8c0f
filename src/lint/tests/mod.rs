//! What the rules' own tests share, and the checks that hold for every rule.

mod allowing;
mod oracle;
mod reference;

use std::path::Path;

use super::about::About;
use super::{Finding, Options, registry};
use crate::analysis::Environment;
use crate::formats::{self, machine_from};
use crate::model::{Machine, Rule};
use crate::render::Severity;

pub fn check(machine: &Machine, options: &Options) -> Vec<Finding> {
    super::check(machine, &Environment::of(machine), options)
}

pub fn findings_in(about: &About, yaml: &str) -> Vec<Finding> {
    let mut findings = check(&machine_from(yaml), &Options { notes: true, ..Options::default() });
    assert!(findings.iter().all(|it| it.rule != Rule::AnalysisIncomplete), "{findings:#?}");
    findings.retain(|finding| finding.rule == about.rule);
    findings
}

/// A rule's example, with each of `edits` made once.
fn edited(about: &About, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(about.example.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        text.replacen(old, new, 1)
    })
}

pub fn messages_in(about: &About, yaml: &str) -> Vec<String> {
    findings_in(about, yaml).into_iter().map(|finding| finding.message).collect()
}

pub fn messages(about: &About, edits: &[(&str, &str)]) -> Vec<String> {
    messages_in(about, &edited(about, edits))
}

pub fn witness(about: &About, edits: &[(&str, &str)]) -> String {
    findings_in(about, &edited(about, edits)).remove(0).witness.unwrap()
}

pub fn help(about: &About, edits: &[(&str, &str)]) -> String {
    findings_in(about, &edited(about, edits)).remove(0).help.unwrap()
}

#[track_caller]
pub fn quiet_with(about: &About, edits: &[(&str, &str)]) {
    assert_eq!(messages(about, edits), [""; 0], "with {edits:?}");
}

#[track_caller]
pub fn only_a_note_with(about: &About, edits: &[(&str, &str)]) {
    let levels: Vec<Severity> =
        findings_in(about, &edited(about, edits)).iter().map(|it| it.severity).collect();
    assert_eq!(levels, [Severity::Note], "with {edits:?}");
}

#[test]
fn every_example_fires_its_rule() {
    for about in registry::all().filter(|about| !about.example.is_empty()) {
        let document = formats::load(Path::new("example.fsm.yaml"), about.example.into());
        match document.problems.as_slice() {
            [] => assert_eq!(messages(about, &[]).len(), 1, "{}", about.rule),
            problems => {
                assert_eq!(problems.iter().map(|it| it.rule).collect::<Vec<_>>(), [about.rule])
            }
        }
    }
}

#[test]
fn impossible_assumptions_are_one_finding() {
    let yaml = "initial: a\nparams: {x: bool}\nassume: [x, not x]\nstates: [a, b]";
    let findings = check(&machine_from(yaml), &Options::default());
    assert_eq!(findings.iter().map(|it| it.rule).collect::<Vec<_>>(), [Rule::TypeMismatch]);
}

#[test]
fn many_triggered_wildcards_stay_cheap() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut params, mut states, mut moves) = (String::new(), String::new(), String::new());
    for it in 0..32 {
        params += &format!("  t{it}: trigger\n  b{it}: bool\n  f{it}: float\n");
        states += &format!("  s{it}:\n");
        let condition = format!("b{} and f{} > {it} and t{it}", rng.usize(..32), rng.usize(..12));
        moves += &format!("  - {{from: \"*\", to: s{it}, when: {condition}}}\n");
    }
    let machine = machine_from(&format!(
        "initial: s0\nparams:\n{params}states:\n{states}transitions:\n{moves}"
    ));
    let findings = check(&machine, &Options { budget: 200_000, ..Options::default() });
    assert!(findings.iter().all(|it| it.rule == Rule::UnusedName), "{findings:#?}");
}

#[test]
fn many_exclusive_conditions_stay_cheap() {
    let moves: String =
        (0..2_000).map(|it| format!("- {{from: a, when: n == {it}, do: hook{it}}}\n")).collect();
    let machine =
        machine_from(&format!("initial: a\nparams: {{n: int}}\nstates: a\ntransitions:\n{moves}"));
    let findings = check(&machine, &Options { budget: 4_000_000, ..Options::default() });
    assert!(findings.is_empty(), "{findings:#?}");
}

#[test]
fn the_registry_lists_each_rule_under_its_own_name() {
    for &rule in Rule::ALL {
        assert_eq!(registry::about(rule).rule, rule);
        assert!(
            registry::about(rule).explanation.len() <= 1000,
            "GitHub cuts a longer description"
        );
    }
}
