use fastrand::Rng;

use super::*;
use crate::analysis::{DEFAULT_BUDGET, Environment};
use crate::formats::machine_from;
use crate::lint::{self, Options};
use crate::model::Rule;
use crate::script;
use crate::sim::Session;
use crate::testing::{Sketch, seeds};

fn replays(text: &str, machine: &Machine) -> bool {
    Session::new(machine).play(&script::parse::parse(text, machine).unwrap(), &mut ()).is_ok()
}

#[test]
fn the_never_of_each_fact_passes_lint_and_each_script_replays() {
    let (mut nevers, mut scripts) = (0, 0);
    for seed in seeds(120) {
        let sketch =
            [Sketch::random, Sketch::with_counters, Sketch::rich, Sketch::lucky][seed as usize % 4];
        let yaml = sketch(&mut Rng::with_seed(seed)).yaml()
            + if seed % 3 == 0 { "frame_rates: [13]\n" } else { "" };
        let machine = machine_from(&yaml);
        let facts = digest(&machine, DEFAULT_BUDGET / 10);
        for text in facts.iter().filter_map(|it| it.script.as_ref()) {
            assert!(replays(text, &machine), "seed {seed}:\n{yaml}\n{text}");
            scripts += 1;
        }
        let entries: Vec<&str> = facts.iter().filter_map(|it| it.never.as_deref()).collect();
        let others = yaml.lines().filter(|line| !line.starts_with("never:"));
        let claimed =
            format!("{}\nnever: [{}]", others.collect::<Vec<_>>().join("\n"), entries.join(", "));
        let machine = machine_from(&claimed);
        let findings = lint::check(&machine, &Environment::of(&machine), &Options::default());
        let broken = findings.iter().find(|it| it.rule == Rule::InvariantViolated);
        assert!(broken.is_none(), "seed {seed}:\n{claimed}\n{broken:?}");
        nevers += entries.len();
    }
    assert!(nevers > 30 && scripts > 3, "{nevers} and {scripts}");
}

#[test]
fn a_machine_loses_no_fact_to_itself_and_each_lost_fact_replays() {
    let mut count = 0;
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let mut sketch = Sketch::rich(rng);
        let old = machine_from(&sketch.yaml());
        assert!(lost(&old, &old, DEFAULT_BUDGET / 10).is_empty(), "seed {seed}");
        sketch.transitions[0] = sketch.transition(rng);
        let new = machine_from(&sketch.yaml());
        for fact in lost(&old, &new, DEFAULT_BUDGET / 10) {
            assert!(replays(&fact.script, &new), "seed {seed}: {}", fact.text);
            count += 1;
        }
    }
    assert!(count > 5, "{count}");
}
