//! The first step at which two versions of a machine do different things with the same input.

use super::stage::{Clock, Stage};
use crate::model::name::shown;
use crate::sim::expect::animations;
use crate::sim::trace::action_words;
use crate::sim::words::leaves;
use crate::sim::{Cause, Observer, Step};

pub struct Difference {
    pub step: u64,
    pub message: String,
}

/// What a game would see of each step, with the first step of those in a row that look the same.
#[derive(Default)]
struct Outcomes {
    clock: Clock,
    changes: Vec<(Clock, String)>,
}

impl Observer for Outcomes {
    fn after(&mut self, step: &Step) {
        let mut first = self.clock;
        first.after(&Step { count: 1, ..*step });
        self.clock.after(step);
        let (runner, machine) = (step.runner, step.runner.machine());
        let mut words = vec![leaves(runner)];
        words.extend(
            animations(runner).iter().map(|&id| format!("plays {}", shown(&machine[id].name))),
        );
        let actions = runner.effects().iter().filter_map(|&it| action_words(it, machine));
        words.extend(actions.map(|(_, action)| format!("runs {action}")));
        let outcome = words.join(", ");
        if step.cause == Cause::Start || self.changes.last().is_some_and(|it| it.1 != outcome) {
            self.changes.push((first, outcome));
        }
    }
}

/// Up to the first line that the machine cannot take.
fn outcomes(text: &str, stage: &Stage) -> Outcomes {
    let (mut session, mut outcomes) = (stage.session(None), Outcomes::default());
    let commands = text.lines().map_while(|line| stage.command(line.as_bytes()).ok());
    _ = commands.flatten().try_for_each(|command| session.run(&command, &mut outcomes));
    session.begin(&mut outcomes);
    outcomes
}

pub fn first(text: &str, old: &Stage, new: &Stage) -> Option<Difference> {
    let (old, new) = (outcomes(text, old), outcomes(text, new));
    let at = |run: &'_ Outcomes, step| {
        run.changes[run.changes.partition_point(|it| it.0.step <= step) - 1].1.clone()
    };
    let clocks = old.changes.iter().chain(&new.changes).map(|it| it.0);
    let Clock { step, tick, .. } = clocks
        .filter(|it| it.step <= old.clock.step.min(new.clock.step))
        .filter(|it| at(&old, it.step) != at(&new, it.step))
        .min_by_key(|it| it.step)?;
    let (was, is) = (at(&old, step), at(&new, step));
    Some(Difference {
        step,
        message: format!("The edit changes tick {tick} from `{was}` to `{is}`."),
    })
}
