//! Watches a run, and keeps only what changes.
//!
//! A run is a row of steps, numbered from 0: the start, then each tick, event and travel.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::diagram::graph;
use crate::engine::{Effect, Runner};
use crate::model::name::{as_word, clipped, shown};
use crate::model::{Machine, Move, Nanos, StateId, TransitionId, Value};
use crate::sim::{Cause, Observer, Step};

/// Changes that a page holds, at 10 to 20 bytes each. A longer run loses its start, because what
/// is being reported is usually at the end.
const MOST_CHANGES: usize = 5_000_000;
const TEXT_CHARACTERS: usize = 400;

/// Values, each with the step from which it holds.
pub struct Track<T>(pub Vec<(u64, T)>);

impl<T> Track<T> {
    fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    /// Keeps what is needed to know the value at `step` and after.
    fn forget_before(&mut self, step: u64) {
        let in_force = self.0.partition_point(|(start, _)| *start <= step).saturating_sub(1);
        self.0.drain(..in_force);
    }
}

/// The clock after a step. Until the next entry, each step is a tick of `dt`.
pub struct Clock {
    pub tick: u64,
    pub time: Nanos,
    /// None if the step is not a tick.
    pub dt: Option<Nanos>,
}

/// A step that did more than let time pass and run `update`.
pub struct Happening {
    pub scene: Rc<Scene>,
    /// Steps in a row that did the same.
    pub count: u64,
    /// The time since the start, less the time in the state.
    pub entered: Nanos,
}

/// What a happening did and left behind. A long run has few different ones.
#[derive(PartialEq, Eq, Hash)]
pub struct Scene {
    pub state: StateId,
    /// With the state that it was taken from.
    pub transition: Option<(TransitionId, StateId)>,
    pub is_dropped_event: bool,
    pub summary: String,
    pub cause: String,
    pub actions: String,
    pub suspended: Vec<StateId>,
    pub holds: String,
}

pub struct Recorder {
    pub(super) clock: Track<Clock>,
    pub(super) happenings: Track<Happening>,
    /// By variable: a parameter as each step found it, so that a trigger shows on the step that
    /// uses it up, and a var as each step left it.
    pub(super) values: Vec<Track<Value>>,
    /// The steps that are kept.
    pub(super) steps: std::ops::Range<u64>,
    scenes: FxHashSet<Rc<Scene>>,
    changes: usize,
    most_changes: usize,
}

impl Recorder {
    pub fn new(machine: &Machine) -> Self {
        Self {
            clock: Track(Vec::new()),
            happenings: Track(Vec::new()),
            values: machine.variables.iter().map(|_| Track(Vec::new())).collect(),
            steps: 0..0,
            scenes: FxHashSet::default(),
            changes: 0,
            most_changes: MOST_CHANGES,
        }
    }

    /// Whether the run was too long to keep from its start.
    pub fn is_cut(&self) -> bool {
        self.steps.start > 0
    }

    fn note_values(&mut self, runner: &Runner, of_vars: bool) {
        let machine = runner.machine();
        for id in machine.variable_ids().filter(|&id| machine[id].is_var == of_vars) {
            let track = &mut self.values[id.index()];
            if track.last() != Some(&runner.value(id)) {
                track.0.push((self.steps.end, runner.value(id)));
                self.changes += 1;
            }
        }
    }

    fn note_clock(&mut self, step: &Step) {
        let dt = if let Cause::Tick { dt } = step.cause { Some(dt) } else { None };
        // Repeats follow a tick of the same length, so a new entry is always for one step.
        if dt.is_none() || self.clock.last().is_none_or(|clock| clock.dt != dt) {
            self.clock.0.push((self.steps.end, Clock { tick: step.tick, time: step.time, dt }));
            self.changes += 1;
        }
    }

    fn note_happening(&mut self, step: &Step) {
        let Some(scene) = Scene::of(step) else { return };
        let scene = self.scenes.get(&scene).cloned().unwrap_or_else(|| Rc::new(scene));
        self.scenes.insert(Rc::clone(&scene));
        let entered = step.time.saturating_sub(step.runner.time_in(step.runner.state()));
        match self.happenings.0.last_mut() {
            Some((start, last))
                if *start + last.count == self.steps.end
                    && last.entered == entered
                    && last.scene == scene =>
            {
                last.count += step.count;
            }
            _ => {
                let happening = Happening { scene, count: step.count, entered };
                self.happenings.0.push((self.steps.end, happening));
                self.changes += 1;
            }
        }
    }

    fn forget_oldest_quarter(&mut self) {
        let start = self.steps.start + (self.steps.end - self.steps.start) / 4;
        self.steps.start = start;
        self.clock.forget_before(start);
        self.happenings.forget_before(start);
        self.values.iter_mut().for_each(|track| track.forget_before(start));
        self.scenes.retain(|scene| Rc::strong_count(scene) > 1);
        let values: usize = self.values.iter().map(|track| track.0.len()).sum();
        self.changes = self.clock.0.len() + self.happenings.0.len() + values;
    }
}

impl Observer for Recorder {
    fn before(&mut self, _: Cause, runner: &Runner) {
        self.note_values(runner, false);
    }

    fn after(&mut self, step: &Step) {
        if step.cause == Cause::Start {
            self.note_values(step.runner, false);
        }
        self.note_values(step.runner, true);
        self.note_clock(step);
        self.note_happening(step);
        self.steps.end += step.count;
        if self.changes > self.most_changes {
            self.forget_oldest_quarter();
        }
    }
}

impl Scene {
    fn of(step: &Step) -> Option<Self> {
        let (runner, machine) = (step.runner, step.runner.machine());
        let name = |state: StateId| shown(&machine[state].name);
        let now = name(runner.state());
        let mut transition = None;
        let first = *runner.effects().first()?;
        let (summary, cause) = match first {
            Effect::Took { transition: id, from } => {
                transition = Some((id, from));
                let cause = graph::cause(machine, id).join(" ");
                match machine[id].movement {
                    Move::Internal => (format!("stays in {now}"), cause),
                    _ => (format!("{} → {now}", name(from)), cause),
                }
            }
            Effect::Travelled { from, .. } => {
                (format!("{} → {now}", name(from)), "«travel»".to_owned())
            }
            Effect::Dropped(event) => {
                (format!("{} is dropped in {now}", shown(&machine[event].name)), String::new())
            }
            Effect::Entered(_) => (format!("starts in {now}"), String::new()),
            _ => return None,
        };
        Some(Self {
            state: runner.state(),
            transition,
            is_dropped_event: matches!(first, Effect::Dropped(_)),
            summary,
            cause,
            actions: actions(runner),
            suspended: runner
                .snapshot()
                .suspended
                .iter()
                .map(|frame| frame.visits[0].state)
                .collect(),
            holds: holdings(runner),
        })
    }
}

fn actions(runner: &Runner) -> String {
    let machine = runner.machine();
    let action = |effect: &Effect| match *effect {
        Effect::Called { hook, phase } => Some(format!("{}: {}", phase.key(), machine[hook])),
        Effect::Assigned { var, value, phase } => {
            let var = &machine[var];
            Some(format!("{}: {} = {}", phase.key(), as_word(&var.name), var.spell(value)))
        }
        _ => None,
    };
    let actions: Vec<String> = runner.effects().iter().filter_map(action).collect();
    clipped(&actions.join(", "), TEXT_CHARACTERS)
}

/// The active state's animation and data.
fn holdings(runner: &Runner) -> String {
    let machine = runner.machine();
    let plays = runner.animation_of(runner.state()).map(|id| format!("plays {}", machine[id].name));
    let visits = runner.snapshot().active.iter();
    let fields = visits.flat_map(|visit| machine[visit.state].fields.iter().zip(&visit.data));
    let data = fields.map(|(field, datum)| format!("{} = {datum}", field.name));
    clipped(&plays.into_iter().chain(data).collect::<Vec<_>>().join(", "), TEXT_CHARACTERS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Session;

    #[test]
    fn a_run_that_is_too_long_keeps_its_end_and_the_values_in_force_there() {
        let machine = crate::formats::machine_from(
            "{initial: a, states: [a, b], params: {n: int}, transitions: {from: a, to: b}}",
        );
        let n = machine.variable_named("n").unwrap();
        let mut recorder = Recorder { most_changes: 100, ..Recorder::new(&machine) };
        let mut session = Session::start(&machine, &mut recorder);
        for tick in 1..=1_000 {
            session.set(n, Value::Int(tick));
            session.tick(machine.tick_length(), &mut recorder);
        }
        assert!(recorder.is_cut());
        assert_eq!(recorder.steps.end, 1_001);
        let kept = &recorder.values[n.index()].0;
        assert!((50..=100).contains(&kept.len()));
        let expected: Vec<_> =
            recorder.steps.clone().map(|it| (it, Value::Int(it as i32))).collect();
        assert_eq!(*kept, expected);
        assert_eq!(recorder.happenings.last().unwrap().scene.summary, "a → b");
    }
}
