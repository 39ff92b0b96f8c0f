//! Lint against brute force on random machines: no false finding, and no missed one.
//!
//! Each function here restates a rule's definition over the concrete graph of all runs.

mod choosing;
mod locks;
mod slips;
mod stuck;
mod timing;

use std::borrow::Cow;
use std::collections::BTreeSet;

use fastrand::Rng;

use crate::analysis::Environment;
use crate::analysis::settings;
use crate::formats::machine_from;
use crate::lint::identity::identity;
use crate::lint::settings::Elsewhere;
use crate::lint::{Finding, Options, check};
use crate::model::{Machine, Move, Rule, StateId, TransitionId, Tuning};
use crate::testing::oracles::brute_force::Graph;
use crate::testing::oracles::reference::{Log, Taken};
use crate::testing::{Sketch, seeds};

#[test]
fn lint_agrees_with_brute_force_on_flat_machines() {
    compare(Sketch::random, 250, 14);
}

#[test]
fn lint_agrees_with_brute_force_on_counters() {
    compare(Sketch::with_counters, 120, 8);
}

#[test]
fn lint_agrees_with_brute_force_on_the_whole_format() {
    compare(Sketch::rich, 150, 10);
}

#[test]
fn lint_agrees_with_brute_force_on_rolls_and_values() {
    compare(Sketch::lucky, 200, 10);
}

fn at_rate(machine: &Machine, rate: u32) -> Cow<'_, Machine> {
    settings::of(machine, rate, &Tuning::default())
}

fn check_one_setting(
    machine: &Machine,
    environment: &Environment,
    options: &Options,
) -> Vec<Finding> {
    crate::lint::check_one_setting(
        machine,
        &Elsewhere::new(machine, &[], environment, options.budget),
        environment,
        options,
    )
}

/// Slower and faster than a sketch's own rate.
const OTHER_RATES: [u32; 2] = [4, 13];

fn with_other_rates(sketch: &Sketch) -> String {
    format!("{}frame_rates: {OTHER_RATES:?}\n", sketch.yaml())
}

#[test]
fn a_finding_names_just_the_rates_at_which_it_holds() {
    let (options, mut named) = (Options { notes: true, ..Options::default() }, 0);
    for seed in seeds(120) {
        let sketch = if seed % 2 == 0 { Sketch::random } else { Sketch::rich };
        let yaml = with_other_rates(&sketch(&mut Rng::with_seed(seed)));
        let machine = machine_from(&yaml);
        let (environment, fault) =
            (Environment::of(&machine), |it: &Finding| (it.rule, identity(it, Some(&machine))));
        let joined = check(&machine, &environment, &options);
        let rates_of = |it: &Finding| {
            Some(it.message.strip_suffix(" ticks a second")?.rsplit_once(", at ")?.1.to_owned())
        };
        named += joined.iter().filter_map(rates_of).count();
        for rate in OTHER_RATES {
            let holds = |it: &&Finding| match rates_of(it) {
                Some(rates) => rates.split(" and ").any(|it| it == rate.to_string()),
                None => true,
            };
            let found: BTreeSet<_> = joined.iter().filter(holds).map(fault).collect();
            let expected = check_one_setting(&at_rate(&machine, rate), &environment, &options);
            assert_eq!(
                found,
                expected.iter().map(fault).collect(),
                "seed {seed}, at {rate}:\n{yaml}"
            );
        }
    }
    assert!(named > 0);
}

#[test]
fn large_nested_machines_are_decided() {
    let is_undecided = |&seed: &u64| {
        let machine = machine_from(&with_other_rates(&Sketch::large(&mut Rng::with_seed(seed))));
        let findings = check(&machine, &Environment::of(&machine), &Options::default());
        findings.iter().any(|it| it.rule == Rule::AnalysisIncomplete)
    };
    let undecided: Vec<u64> = seeds(60).filter(is_undecided).collect();
    println!("of {} machines, these were undecided: {undecided:?}", seeds(60).count());
    assert!(undecided.len() * 200 < seeds(60).count());
}

fn compare(sketch: fn(&mut Rng) -> Sketch, usual_seeds: u64, least_rules: usize) {
    let mut fired = BTreeSet::new();
    let (mut compared, mut too_big, mut undecided) = (0, 0, 0);
    for seed in seeds(usual_seeds) {
        let yaml = with_other_rates(&sketch(&mut Rng::with_seed(seed)));
        let as_written = machine_from(&yaml);
        let machine = at_rate(&as_written, as_written.frame_rates[seed as usize % 3]);
        let Some(graph) = Graph::of(&machine, 12_000).filter(|graph| !graph.inputs.is_empty())
        else {
            too_big += 1;
            continue;
        };
        let findings = check_one_setting(
            &machine,
            &Environment::of(&machine),
            &Options { notes: true, budget: 20_000_000, ..Options::default() },
        );
        if findings.iter().any(|it| it.rule == Rule::AnalysisIncomplete) {
            undecided += 1;
            continue;
        }
        let lines: Vec<String> = findings
            .iter()
            .map(|it| {
                format!("{}: {}\n{}", it.rule, it.message, it.witness.clone().unwrap_or_default())
            })
            .collect();
        let oracle =
            Oracle::new(&graph, &findings, format!("seed {seed}:\n{yaml}\n{}", lines.concat()));

        oracle.check_all();
        compared += 1;
        fired.extend(findings.iter().map(|finding| finding.rule));
    }
    println!(
        "compared {compared} machines; {too_big} had too many runs to list; {undecided} were undecided; {fired:?}"
    );
    assert!(undecided * 100 <= compared, "lint leaves over one in a hundred undecided");
    assert!(compared > 3 * too_big && fired.len() >= least_rules, "{fired:?}");
}

struct Oracle<'a> {
    graph: &'a Graph<'a>,
    findings: &'a [Finding],
    context: String,
    reached: BTreeSet<StateId>,
    live: BTreeSet<TransitionId>,
    passed_over: BTreeSet<(TransitionId, StateId)>,
}

impl<'a> Oracle<'a> {
    fn new(graph: &'a Graph, findings: &'a [Finding], context: String) -> Self {
        let logs = || graph.all_edges().map(|edge| &edge.log);
        let with_start = || logs().chain(graph.start_logs());
        Self {
            graph,
            findings,
            context,
            reached: with_start().flat_map(|log| &log.arrivals).copied().collect(),
            live: with_start().flat_map(|log: &Log| &log.taken).map(|taken| taken.id).collect(),
            passed_over: logs().flat_map(|log| &log.passed_over).copied().collect(),
        }
    }

    fn check_all(&self) {
        let machine = self.graph.machine;
        let is_outermost = |&state: &StateId| {
            machine[state].parent.is_none_or(|parent| self.reached.contains(&parent))
        };
        let unreached =
            machine.state_ids().filter(is_outermost).filter(|state| !self.reached.contains(state));
        self.agree(Rule::UnreachableState, |it| it.states[0], unreached);
        let violated = self.graph.all_edges().any(|edge| !edge.log.violated.is_empty());
        self.agree(Rule::InvariantViolated, |_| (), violated.then_some(()));
        let duplicates = self.check_duplicates();
        self.check_dead_transitions(&duplicates);
        self.check_rivals(&duplicates);
        self.check_stack();
        self.check_traps();
        self.check_wildcard_escapes();
        self.check_held_buttons();
        self.check_one_frame_states();
        self.check_stale_triggers();
        self.check_chatter();
        self.check_flicker();
        self.check_stranded_states();
        self.check_lost_releases();
        self.check_constant_vars();
        self.check_histories();
        self.check_lost_presses();
        self.check_abandoned_timers();
        let stuck_in = self.check_stepping_over();
        self.check_soft_locks(&stuck_in);
    }

    fn of_rule(&self, rule: Rule) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.rule == rule)
    }

    #[track_caller]
    fn agree<Fault: Ord + std::fmt::Debug>(
        &self,
        rule: Rule,
        fault: impl Fn(&Finding) -> Fault,
        expected: impl IntoIterator<Item = Fault>,
    ) {
        let (found, expected): (BTreeSet<Fault>, BTreeSet<Fault>) =
            (self.of_rule(rule).map(fault).collect(), expected.into_iter().collect());
        assert!(
            found == expected,
            "{rule}: found {found:?}, expected {expected:?}, {}",
            self.context
        );
    }

    /// Those of every step but the start.
    fn taken(&self) -> impl Iterator<Item = &'a Taken> + Clone {
        self.graph.all_edges().flat_map(|edge| &edge.log.taken)
    }

    fn check_dead_transitions(&self, duplicates: &BTreeSet<TransitionId>) {
        let machine = self.graph.machine;
        let is_dead = |&id: &TransitionId| {
            let has_source = machine.sources(id).next().is_none()
                || machine.sources(id).any(|it| self.reached.contains(&it));
            has_source
                && machine[id].leads()
                && machine.shares_of(id).all(|it| !self.live.contains(&it))
                && !duplicates.contains(&id)
                && self.passed_over.iter().all(|it| it.0 != id)
        };
        self.agree(
            Rule::DeadTransition,
            |it| it.at_fault()[0],
            machine.transition_ids().filter(is_dead),
        );
    }

    /// Each `pop` is reported, and one `push` for each way of filling the stack.
    fn check_stack(&self) {
        let machine = self.graph.machine;
        let pop = |id: TransitionId| (machine[id].movement == Move::Pop).then_some(id);
        self.agree(
            Rule::StackMisuse,
            |it| pop(it.transitions[0]),
            self.passed_over.iter().map(|&(id, _)| pop(id)),
        );
        for finding in self.of_rule(Rule::StackMisuse) {
            assert!(
                self.passed_over.contains(&(finding.transitions[0], finding.states[0])),
                "{}",
                self.context
            );
        }
    }
}
