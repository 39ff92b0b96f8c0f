use fastrand::Rng;

use super::*;
use crate::formats::machine_from;
use crate::model::Machine;
use crate::testing::{Sketch, seeds};

const FILE: &str = "a.fsm.yaml";

/// A gesture, and what is true once it has been made.
type Trial = (Value, Box<dyn Fn(&Machine) -> bool>);

fn random_gesture(machine: &Machine, rng: &mut Rng) -> Trial {
    let name = |rng: &mut Rng| rng.choice(&machine.states).unwrap().name.clone();
    let (one, other) = (name(rng), name(rng));
    let parent_of =
        |it: &Machine, name: &str| it[it.state_named(name)?].parent.map(|id| it[id].name.clone());
    let (state, count) = (json!({"section": "states", "name": one}), machine.states.len());
    match rng.usize(..7) {
        0 => (
            json!({"do": "add state", "parent": rng.bool().then_some(&one), "at": [5, 5]}),
            Box::new(move |it| it.states.len() == count + 1),
        ),
        1 => (
            json!({"do": "delete", "subjects": [state]}),
            Box::new(move |it| it.state_named(&one).is_none()),
        ),
        2 => {
            let new = format!("{one}, too");
            (
                json!({"do": "rename", "subject": state, "name": new}),
                Box::new(move |it| it.state_named(&new).is_some()),
            )
        }
        3 => (
            json!({"do": "connect", "from": one, "to": other}),
            Box::new(move |it| {
                it.transitions
                    .last()
                    .is_some_and(|last| last.movement.target() == it.state_named(&other))
            }),
        ),
        4 => {
            let parent = rng.bool().then_some(other);
            let gesture =
                json!({"do": "move", "states": [{"name": one, "parent": parent, "at": [40, 90]}]});
            (
                gesture,
                Box::new(move |it| {
                    parent_of(it, &one) == parent
                        && it.layout.contains(&(it.state_named(&one).unwrap(), [40, 90]))
                }),
            )
        }
        5 => (
            json!({"do": "set", "subject": state, "key": "exit", "value": "wave, bow"}),
            Box::new(move |it| {
                it.spell_actions(&it[it.state_named(&one).unwrap()].exit) == "wave, bow"
            }),
        ),
        _ => {
            let count = machine.variables.len();
            (
                json!({"do": "declare", "section": rng.choice(["params", "vars", "tuning"])}),
                Box::new(move |it| it.variables.len() == count + 1),
            )
        }
    }
}

#[test]
fn random_gestures_mean_what_they_say_keep_comments_and_are_undone() {
    let (mut made, mut refused) = (0, 0);
    for seed in seeds(40) {
        let (rng, folder) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let yaml = Sketch::rich(rng).yaml();
        let first: String = yaml
            .lines()
            .zip(0..)
            .map(|(line, place)| format!("{line}  # note {place}.\n"))
            .collect();
        std::fs::write(folder.path().join(FILE), &first).unwrap();
        let (studio, read) = (Studio::new(folder.path(), None).unwrap(), || {
            std::fs::read_to_string(folder.path().join(FILE)).unwrap()
        });
        let version = || studio.answer("view", &json!({"file": FILE})).unwrap()["version"].clone();
        let edit = |gesture: &Value| {
            studio.answer("edit", &json!({"file": FILE, "version": version(), "gesture": gesture}))
        };
        let start = version();
        for _ in 0..8 {
            let before = read();
            let (gesture, is_done) = random_gesture(&machine_from(&before), rng);
            match edit(&gesture) {
                Ok(_) => {
                    assert!(
                        is_done(&machine_from(&read())),
                        "seed {seed}: {gesture}\n{before}\n{}",
                        read()
                    );
                    made += 1;
                }
                Err(error) => {
                    assert_eq!(read(), before, "seed {seed}");
                    assert!(
                        !format!("{error:?}").contains("more than it should"),
                        "seed {seed}: {gesture}\n{before}"
                    );
                    refused += 1;
                }
            }
        }
        assert!(
            (0..yaml.lines().count()).all(|place| read().contains(&format!("# note {place}."))),
            "seed {seed}:\n{}",
            read()
        );
        edit(&json!({"restore": start})).unwrap();
        assert_eq!(read(), first, "seed {seed}");
    }
    assert!(made > 3 * refused, "{made} made, and {refused} refused");
}
