//! Properties of the behavioral test and of merging, on random machines.

use std::path::Path;

use fastrand::Rng;

use super::apply::apply;
use super::{Comparison, Likeness};
use crate::analysis::diff::{Ignored, compare};
use crate::analysis::{DEFAULT_BUDGET, settings};
use crate::formats::yaml::edit::redraft;
use crate::formats::{self, Definition, machine_from};
use crate::model::draft::{MoveDraft, WILDCARD};
use crate::model::{Draft, Machine, Span, StateId, Text};
use crate::script;
use crate::sim::{Observer, Session, Step};
use crate::testing::{Sketch, seeds};

fn definition(yaml: &str) -> Definition {
    formats::load(Path::new("test.fsm.yaml"), yaml.into()).definitions.remove(0)
}

/// The text of `new`, made by editing that of `old`.
fn edited(yaml: &str, old: &Draft, new: &Draft) -> String {
    let text = redraft(yaml, old, new).expect(yaml).text;
    let write = formats::yaml::write;
    assert_eq!(write(&definition(&text).draft), write(new), "from:\n{yaml}");
    text
}

fn groups(machine: &Machine) -> (Vec<(Likeness, Vec<String>)>, Vec<bool>) {
    let settings = settings::at_each_rate(machine);
    let comparison = Comparison::of(machine, &settings, DEFAULT_BUDGET).unwrap();
    let is_reachable =
        machine.state_ids().map(|state| comparison.is_reachable(state).unwrap()).collect();
    let groups = comparison.groups;
    let names =
        |states: Vec<StateId>| states.into_iter().map(|it| machine[it].name.clone()).collect();
    (groups.into_iter().map(|group| (group.verdict, names(group.states))).collect(), is_reachable)
}

fn is_the_same(old: &Machine, new: &Machine) -> bool {
    let ignored = Ignored { names: true, vars: false };
    compare(old, new, ignored, DEFAULT_BUDGET).unwrap().is_equivalent()
}

/// Adds `twin`, which does all that `original` does under another clip, and takes over some of the
/// ways into it.
fn with_twin(
    Definition { mut draft, machine }: Definition,
    original: StateId,
    rng: &mut Rng,
) -> Draft {
    let text = |value: &str| Text::new(value, Span::default());
    let mut twin = draft.states[original.index()].clone();
    (twin.name, twin.plays) = (text("twin"), Some(text("mimic")));
    twin.data[0].1 = text("2.5");
    draft.states.push(twin);
    for (written, id) in draft.transitions.iter_mut().zip(machine.transition_ids()) {
        let (checked, is_source) =
            (&machine[id], machine.sources(id).any(|source| source == original));
        if !checked.wildcard {
            written.from.extend(is_source.then(|| text("twin")));
        } else if !is_source {
            written.except.push(text("twin"));
        }
        if let MoveDraft::To(target) | MoveDraft::Push(target) = &mut written.movement
            && checked.movement.target() == Some(original)
            && written.from[0].value != WILDCARD
            && rng.bool()
        {
            *target = text("twin");
        }
    }
    draft
}

/// Everything but the names of the states.
#[derive(Default, Debug, PartialEq)]
struct Log(Vec<String>);

impl Observer for Log {
    fn after(&mut self, Step { runner, count, .. }: &Step) {
        let machine = runner.machine();
        let hooks: Vec<_> = runner.hooks().map(|it| &machine[it]).collect();
        let data = runner.datum("pace").map(|it| it.canonical());
        let seen = format!(
            "{:?}",
            (
                hooks,
                runner.animation_of(runner.state()).map(|it| &machine[it].name),
                data,
                &runner.snapshot().values
            )
        );
        self.0.extend(std::iter::repeat_n(seen, *count as usize));
    }
}

fn log(script: &str, machine: &Machine) -> Log {
    let mut log = Log::default();
    Session::start(machine, &mut log)
        .play(&script::parse::parse(script, machine).unwrap(), &mut log)
        .unwrap();
    log
}

#[test]
fn twins_are_found_and_merging_changes_nothing_but_names() {
    let (mut found, mut merged) = (0, 0);
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        // Random scripts take no notice of assumptions.
        let mut sketch = Sketch::random(rng);
        sketch.assume.clear();
        let original = StateId::new(rng.usize(..sketch.states.len()));
        let draft = with_twin(definition(&sketch.yaml()), original, rng);
        let yaml = formats::yaml::write(&draft);
        let context = format!("seed {seed}:\n{yaml}");
        let Definition { draft, machine } = definition(&yaml);

        let (groups, is_reachable) = groups(&machine);
        if is_reachable[original.index()] && is_reachable[machine.states.len() - 1] {
            let has_both = |names: &Vec<String>| {
                names.contains(&machine[original].name) && names.contains(&"twin".to_owned())
            };
            assert!(
                groups
                    .iter()
                    .any(|(verdict, names)| *verdict != Likeness::Variants && has_both(names)),
                "{context}"
            );
            found += 1;
        }
        for all in [false, true] {
            let once = apply(&draft, all, DEFAULT_BUDGET).expect(&context);
            let result = definition(&edited(&yaml, &draft, &once.draft));
            assert!(is_the_same(&machine, &result.machine), "{context}");
            let script = sketch.script(rng, 60);
            assert_eq!(
                log(&script, &machine),
                log(&script, &result.machine),
                "{context}\n{script}"
            );
            assert!(
                apply(&result.draft, all, DEFAULT_BUDGET).unwrap().merged.is_empty(),
                "{context}"
            );
            merged += once.merged.len();
        }
    }
    println!("found {found} planted twins, and merged {merged} groups");
    assert!(found > 0 && merged > 0);
}

#[test]
fn merging_nested_machines_changes_nothing_but_names() {
    let mut merged = 0;
    for seed in seeds(200) {
        let mut sketch = Sketch::rich(&mut Rng::with_seed(seed));
        // States that do nothing of their own are often alike.
        sketch.states.iter_mut().for_each(|keys| {
            keys.retain(|key| key.starts_with("plays") || key.starts_with("data"))
        });
        let (yaml, Definition { draft, machine }) = (sketch.yaml(), definition(&sketch.yaml()));
        let result = apply(&draft, true, DEFAULT_BUDGET).expect(&yaml);
        assert!(
            is_the_same(&machine, &definition(&edited(&yaml, &draft, &result.draft)).machine),
            "seed {seed}:\n{yaml}"
        );
        merged += result.merged.len();
    }
    assert!(merged > 0);
}

/// Each state's place in a ring of `length` can be told only by counting the steps to the one
/// that beeps, which is where a careless refinement goes wrong.
#[test]
fn a_ring_folds_onto_its_period() {
    let (length, period) = (60, 12);
    let state = |place: usize| {
        format!(
            "  s{place}: {{enter: [{}]}}\n",
            if place.is_multiple_of(period) { "beep" } else { "" }
        )
    };
    let step =
        |place: usize| format!("  - {{from: s{place}, on: next, to: s{}}}\n", (place + 1) % length);
    let (states, steps): (String, String) =
        (0..length).map(|place| (state(place), step(place))).unzip();
    let ring = definition(&format!("initial: s0\nstates:\n{states}transitions:\n{steps}"));
    assert_eq!(apply(&ring.draft, true, DEFAULT_BUDGET).unwrap().draft.states.len(), period);
}

#[test]
fn conditions_count_by_meaning_after_order() {
    let with_second = |transitions: &str| {
        let yaml = format!(
            "initial: hub\nparams: {{n: int, a: bool}}\nstates: [hub, x, y]\ntransitions:
  - {{from: hub, on: go, when: a, to: x}}
  - {{from: hub, on: go, when: else, to: y}}
  - {{from: x, to: hub, when: n > 3 or a, after: 0.1}}\n{transitions}"
        );
        !groups(&machine_from(&yaml)).0.is_empty()
    };
    assert!(with_second(
        "  - {from: y, to: hub, when: a, after: 100ms}\n  - {from: y, to: hub, when: 4 <= n, after: 6 ticks}"
    ));
    assert!(!with_second("  - {from: y, to: hub, when: n > 3 or a, after: 0.2}"));
    assert!(!with_second("  - {from: y, to: hub, when: n > 4 or a, after: 0.1}"));
    assert!(!with_second(
        "  - {from: y, to: hub, when: n > 3 or a, after: 0.1}\n  - {from: y, on: go, to: y}"
    ));
}
