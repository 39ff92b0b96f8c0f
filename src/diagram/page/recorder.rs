//! Watches a run, and keeps only what changes.
//!
//! A run is a row of steps, numbered from 0: the start, then each tick, event and travel.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::scene::Scene;
use crate::engine::{Effect, Runner};
use crate::model::{EventId, Machine, Nanos, TimerId, Value, VariableId};
use crate::sim::choices::Choices;
use crate::sim::{Cause, Choice, Observer, Step};

/// Changes that a page holds, at 10 to 20 bytes each. A longer run loses its start, because what
/// is being reported is usually at the end.
const MOST_CHANGES: usize = 5_000_000;

/// Values, each with the step from which it holds.
pub struct Track<T>(pub Vec<(u64, T)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Track<T> {
    fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    /// Keeps what is needed to know the value at `step` and after. Returns how many entries that is.
    fn forget_before(&mut self, step: u64) -> usize {
        let in_force = self.0.partition_point(|(start, _)| *start <= step).saturating_sub(1);
        self.0.drain(..in_force);
        self.0.len()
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
    /// By active leaf: the time since the start, less the time in the leaf.
    pub entered: Box<[Nanos]>,
}

/// A timer after a step.
pub struct Countdown {
    /// None if it is stopped.
    pub left: Option<Nanos>,
    /// Until the next entry, the time that passes comes off `left`.
    pub is_ageing: bool,
    /// The time since the start.
    pub time: Nanos,
}

/// The `frame`, `tick` or `time` of a recording's row.
pub struct Label {
    pub kind: &'static str,
    pub text: String,
    /// If the text is a whole number: how far it is ahead of the row's tick. Until the next entry,
    /// each row counts on from it.
    pub lead: Option<i64>,
}

pub struct Recorder {
    pub(super) clock: Track<Clock>,
    pub(super) happenings: Track<Happening>,
    /// The values that conditions saw, with a line for each transition of the step.
    pub(super) readings: Track<String>,
    pub(super) labels: Track<Label>,
    /// By variable: a parameter as each step found it, so that a trigger shows on the step that
    /// uses it up, and a var as each step left it.
    pub(super) values: Vec<Track<Value>>,
    /// By timer.
    pub(super) timers: Vec<Track<Countdown>>,
    /// The parameters that were set after the last step.
    pub(super) late_values: Vec<(VariableId, Value)>,
    /// The steps that are kept.
    pub(super) steps: std::ops::Range<u64>,
    scenes: FxHashSet<Rc<Scene>>,
    choices: Choices,
    /// As the last step left them.
    last_values: Vec<Value>,
    last_tick: u64,
    changes: usize,
    most_changes: usize,
}

impl Recorder {
    pub fn new(machine: &Machine) -> Self {
        Self {
            values: machine.variables.iter().map(|_| Track::default()).collect(),
            timers: machine.timers.iter().map(|_| Track::default()).collect(),
            clock: Track::default(),
            happenings: Track::default(),
            readings: Track::default(),
            labels: Track::default(),
            late_values: Vec::new(),
            steps: 0..0,
            scenes: FxHashSet::default(),
            choices: Choices::new(false),
            last_values: Vec::new(),
            last_tick: 0,
            changes: 0,
            most_changes: MOST_CHANGES,
        }
    }

    /// Notes what has been set since the last step.
    pub fn finish(&mut self, runner: &Runner) {
        let ids = runner.machine().variable_ids();
        let changed = ids.filter(|&id| runner.value(id) != self.last_values[id.index()]);
        self.late_values = changed.map(|id| (id, runner.value(id))).collect();
    }

    /// Whether the run was too long to keep from its start.
    pub fn is_cut(&self) -> bool {
        self.steps.start > 0
    }

    /// In no order.
    pub(super) fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.scenes.iter().map(Rc::as_ref)
    }

    fn note_values(&mut self, runner: &Runner, of_vars: bool) {
        let machine = runner.machine();
        for id in machine.variable_ids().filter(|&id| machine[id].is_var == of_vars) {
            let track = &mut self.values[id.index()];
            if track.last() != Some(&runner.value(id)) && !machine[id].is_field {
                track.0.push((self.steps.end, runner.value(id)));
                self.changes += 1;
            }
        }
    }

    fn note_timer(&mut self, id: TimerId, step: &Step) {
        let runner = step.runner;
        let left = runner.time_left(id);
        // One that is started on every tick stands still.
        let starts =
            |effect: &Effect| matches!(*effect, Effect::Started { timer, .. } if timer == id);
        let is_ageing = left > Some(0)
            && runner.machine()[id].within.is_none_or(|state| runner.is_active(state))
            && !runner.effects().iter().any(starts);
        let track = &mut self.timers[id.index()];
        let is_foreseen = track.last().is_some_and(|last| {
            let passed = if last.is_ageing { step.time - last.time } else { 0 };
            last.is_ageing == is_ageing && last.left.map(|it| it.saturating_sub(passed)) == left
        });
        if !is_foreseen {
            track.0.push((self.steps.end, Countdown { left, is_ageing, time: step.time }));
            self.changes += 1;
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

    fn note_readings(&mut self, machine: &Machine) {
        let taken = self.choices.take().taken;
        if taken.is_empty() {
            return;
        }
        let text = taken.iter().map(|it| it.values(machine)).collect::<Vec<_>>().join("\n");
        if self.readings.last() != Some(&text) {
            self.readings.0.push((self.steps.end, text));
            self.changes += 1;
        }
    }

    fn note_happening(&mut self, step: &Step) {
        let Some(scene) = Scene::of(step) else { return };
        let scene = self.scenes.get(&scene).cloned().unwrap_or_else(|| Rc::new(scene));
        self.scenes.insert(Rc::clone(&scene));
        let entry_time = |leaf| step.time.saturating_sub(step.runner.time_in(leaf));
        let entered = step.runner.leaves().map(entry_time).collect();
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
        let values: usize = self.values.iter_mut().map(|track| track.forget_before(start)).sum();
        let timers: usize = self.timers.iter_mut().map(|track| track.forget_before(start)).sum();
        self.changes = values
            + timers
            + self.clock.forget_before(start)
            + self.happenings.forget_before(start)
            + self.readings.forget_before(start)
            + self.labels.forget_before(start);
        self.scenes.retain(|scene| Rc::strong_count(scene) > 1);
    }
}

impl Observer for Recorder {
    fn before(&mut self, _: Cause, runner: &Runner) {
        self.note_values(runner, false);
    }

    fn choosing(&mut self, runner: &Runner, event: Option<EventId>, next: Option<Choice>) {
        self.choices.choosing(runner, event, next);
    }

    fn after(&mut self, step: &Step) {
        if step.cause == Cause::Start {
            self.note_values(step.runner, false);
        }
        self.note_values(step.runner, true);
        step.runner.machine().timer_ids().for_each(|timer| self.note_timer(timer, step));
        self.note_clock(step);
        self.note_readings(step.runner.machine());
        self.note_happening(step);
        self.last_values.clone_from(&step.runner.snapshot().values);
        self.last_tick = step.tick;
        self.steps.end += step.count;
        if self.changes > self.most_changes {
            self.forget_oldest_quarter();
        }
    }

    fn labelled(&mut self, kind: &'static str, text: &str) {
        let number = text.parse::<u32>().ok();
        let lead = number.map(|number| i64::from(number) - (self.last_tick as i64 + 1));
        let is_foreseen = match self.labels.last() {
            Some(last) => {
                last.kind == kind && last.lead == lead && (lead.is_some() || last.text == text)
            }
            None => text.is_empty(),
        };
        if !is_foreseen {
            self.labels.0.push((self.steps.end, Label { kind, text: text.to_owned(), lead }));
            self.changes += 1;
        }
    }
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
            session.give(n, Value::Int(tick), &mut ());
            session.tick(machine.tick_length(), &mut recorder);
        }
        assert!(recorder.is_cut());
        assert_eq!(recorder.steps.end, 1_001);
        let kept = &recorder.values[n.index()].0;
        assert!((50..=100).contains(&kept.len()));
        let expected: Vec<_> =
            recorder.steps.clone().map(|it| (it, Value::Int(it as i32))).collect();
        assert_eq!(*kept, expected);
        assert_eq!(recorder.happenings.last().unwrap().scene.moves[0].summary, "a → b");
    }
}
