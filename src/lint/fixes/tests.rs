use std::path::Path;

use fastrand::Rng;

use super::*;
use crate::analysis::DEFAULT_BUDGET;
use crate::formats::machine_from;
use crate::lint::{Options, registry};
use crate::project::facts::FileFacts;
use crate::testing::{Sketch, seeds};

fn lint(document: Document) -> FileReport {
    FileReport::new(String::new(), document, &FileFacts::default(), &Options::default())
}

/// Of the findings that are `wanted`, in order.
fn fixes(text: &str, wanted: impl Fn(Rule) -> bool) -> Vec<Fix> {
    let path = Path::new("a.fsm.yaml");
    let report = lint(formats::load(path, text.into()));
    let fixer = Fixer::new(path, text, &lint, Some(DEFAULT_BUDGET / 50)).unwrap();
    report
        .entries
        .iter()
        .filter(|it| wanted(it.finding.rule))
        .flat_map(|it| fixer.fixes(it))
        .collect()
}

#[test]
fn the_example_of_each_rule_with_a_fix_is_mended() {
    use Standing::*;
    for (rule, standing, new) in [
        (Rule::MissingUnit, Unsafe, "after: 250ms"),
        (Rule::SteppedOver, Unsafe, "when: lives <= 0"),
        (Rule::LostRelease, Unsafe, "when: not key"),
        (Rule::LostPress, Unsafe, "to: air}\n  - {from: idle, when: moving"),
        (Rule::Flicker, Unsafe, "when: speed <= 10"),
        (Rule::OverlappingConditions, Safe, "speed > 0 and speed <= 10"),
        (Rule::UnbalancedLifecycle, Unsafe, "exit: invincible = false"),
        (Rule::AbandonedTimer, Unsafe, "picking: {exit: stop handover}"),
        (Rule::TrapState, ByHand, "final: true"),
        (Rule::WildcardEscape, ByHand, "dead: {final: true}"),
    ] {
        let found = fixes(registry::about(rule).example, |it| it == rule);
        let first = found.first().unwrap_or_else(|| panic!("no fix for {rule}"));
        assert!(first.edited.text.contains(new), "{rule}:\n{}", first.edited.text);
        assert_eq!(first.standing, standing, "{rule}");
    }
}

#[test]
fn a_hidden_transition_moves_up_with_its_comment() {
    let text = "initial: idle\nparams: {speed: float}\nstates: [idle, walk, run]\ntransitions:
  - {from: idle, to: walk, when: speed > 0}
  # Fast.
  - {from: idle, to: run, when: speed > 10}
  - {from: [walk, run], on: stop, to: idle}\n";
    let found = fixes(text, |it| it == Rule::DeadTransition);
    assert!(found[0].edited.text.contains("transitions:\n  # Fast.\n  - {from: idle, to: run"));
    assert_eq!(
        found.iter().map(|it| it.standing).collect::<Vec<_>>(),
        [Standing::Unsafe, Standing::ByHand]
    );
}

#[test]
fn a_misspelling_is_safe_only_if_one_name_is_near() {
    let first = |states: &str| {
        let fix = fixes(&format!("initial: wolk\nstates: [{states}]"), |_| true).remove(0);
        (fix.title, fix.standing)
    };
    assert_eq!(first("walk, run"), ("Write `walk`".to_owned(), Standing::Safe));
    assert_eq!(first("walk, work"), ("Write `walk`".to_owned(), Standing::Unsafe));
    assert_eq!(first("run"), ("Declare the state `wolk`".to_owned(), Standing::ByHand));
}

#[test]
fn only_the_sorts_that_fit_the_place_are_declared() {
    let titles = |keys: &str| -> Vec<String> {
        let text = format!("initial: a\nstates: a\ntransitions: {{from: a, on: e, {keys}}}");
        fixes(&text, |_| true).into_iter().map(|it| it.title).collect()
    };
    assert_eq!(titles("do: start fuse"), ["Declare the timer `fuse`"]);
    assert_eq!(
        titles("do: x, when: speed > 1"),
        ["Declare the float parameter `speed`", "Declare the int var `speed`"]
    );
}

#[test]
fn fixing_settles_keeps_every_comment_and_when_safe_the_behaviour() {
    let (mut safe, mut all) = (0, 0);
    for seed in seeds(60) {
        let sketch = [Sketch::random, Sketch::rich, Sketch::lucky][seed as usize % 3];
        let yaml = sketch(&mut Rng::with_seed(seed)).yaml();
        let mut text: String = yaml
            .lines()
            .zip(0..)
            .map(|(line, place)| format!("{line}  # note {place}.\n"))
            .collect();
        let mut rounds = 0;
        while let Some(fix) =
            fixes(&text, |_| true).into_iter().find(|it| it.standing != Standing::ByHand)
        {
            if fix.standing == Standing::Safe {
                let [old, new] = [&text, &fix.edited.text].map(|it| machine_from(it));
                assert!(
                    compare(&old, &new, Ignored::default(), DEFAULT_BUDGET)
                        .unwrap()
                        .is_equivalent(),
                    "seed {seed}"
                );
                safe += 1;
            }
            (text, rounds, all) = (fix.edited.text, rounds + 1, all + 1);
            assert!(rounds < 30, "seed {seed} does not settle:\n{text}");
        }
        let is_kept = |place| text.contains(&format!("# note {place}."));
        assert!((0..yaml.lines().count()).all(is_kept), "seed {seed}:\n{text}");
    }
    assert!(safe > 0 && all > 20, "{safe} of {all}");
}
