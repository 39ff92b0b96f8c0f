//! What a diagram points out: faults, and the path of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::arrow::{Arrow, arrow};
use crate::engine::Effect;
use crate::model::{Machine, StateId, TransitionId};
use crate::sim::{Observer, Step};

/// Where several apply, the first gives the colour. The words of all of them are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mark {
    Flicker,
    /// An unreachable state or a dead transition.
    Never,
    Taken,
    /// Beside or around the state that is in focus.
    Outside,
}

impl Mark {
    /// Colours for lines and text, and for filling a box.
    pub fn colors(self) -> (&'static str, &'static str) {
        match self {
            Self::Flicker => ("#b45309", "#fef3c7"),
            Self::Never => ("#b91c1c", "#fee2e2"),
            Self::Taken => ("#1d4ed8", "#dbeafe"),
            Self::Outside => ("#64748b", "#ffffff"),
        }
    }
}

/// As an observer, it marks the run that it watches.
#[derive(Default)]
pub struct Marks {
    unreachable: BTreeSet<StateId>,
    dead: BTreeSet<TransitionId>,
    flickering_states: BTreeSet<StateId>,
    flickering_arrows: BTreeSet<Arrow>,
    visited: BTreeSet<StateId>,
    taken: BTreeMap<Arrow, Steps>,
    travels: BTreeMap<(StateId, StateId), Steps>,
    steps: u64,
    /// The leaves that the run ends in.
    last: Vec<StateId>,
}

impl Marks {
    /// For a run of which only the arrows are known. They get no numbers.
    pub fn of_taken(arrows: impl Iterator<Item = Arrow>) -> Self {
        Self { taken: arrows.map(|arrow| (arrow, Steps::default())).collect(), ..Self::default() }
    }

    pub fn add_unreachable(&mut self, states: &[StateId]) {
        self.unreachable.extend(states);
    }

    pub fn add_dead(&mut self, transitions: &[TransitionId]) {
        self.dead.extend(transitions);
    }

    /// Each of `moves` is a transition with the state that it is taken from.
    pub fn add_flicker(
        &mut self,
        states: &[StateId],
        moves: &[(StateId, TransitionId)],
        machine: &Machine,
    ) {
        self.flickering_states.extend(states);
        self.flickering_arrows.extend(moves.iter().map(|&(from, id)| arrow(machine, id, from)));
    }

    pub(super) fn of_state(&self, id: StateId) -> Option<Mark> {
        first_of(
            self.flickering_states.contains(&id),
            self.unreachable.contains(&id),
            self.visited.contains(&id),
        )
    }

    /// For a line that these arrows share.
    pub(super) fn of_arrows(&self, arrows: &[Arrow]) -> Option<Mark> {
        let is_taken = arrows.iter().any(|&arrow| self.is_taken(arrow));
        first_of(self.any_flickers(arrows), self.are_dead(arrows), is_taken)
    }

    pub(super) fn is_taken(&self, arrow: Arrow) -> bool {
        self.taken.contains_key(&arrow)
    }

    fn any_flickers(&self, arrows: &[Arrow]) -> bool {
        arrows.iter().any(|arrow| self.flickering_arrows.contains(arrow))
    }

    fn are_dead(&self, arrows: &[Arrow]) -> bool {
        !arrows.is_empty() && arrows.iter().all(|(id, _)| self.dead.contains(id))
    }

    pub(super) fn remarks_on_state(&self, id: StateId) -> impl Iterator<Item = String> {
        let remarks = [
            (self.unreachable.contains(&id), "(unreachable)"),
            (self.flickering_states.contains(&id), "(flicker)"),
            (self.last.contains(&id), "(ends here)"),
        ];
        remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned())
    }

    pub(super) fn remarks(&self, arrows: &[Arrow]) -> impl Iterator<Item = String> {
        let steps = Steps::merged(arrows.iter().filter_map(|arrow| self.taken.get(arrow)));
        let remarks = [
            self.are_dead(arrows).then(|| "(dead)".to_owned()),
            self.any_flickers(arrows).then(|| "(flicker)".to_owned()),
            (steps.count > 0).then(|| steps.to_string()),
        ];
        remarks.into_iter().flatten()
    }

    pub(super) fn travels(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.travels.keys().copied()
    }

    pub(super) fn remark_on_travel(&self, from: StateId, to: StateId) -> String {
        format!("«travel» {}", self.travels[&(from, to)])
    }
}

fn first_of(flickers: bool, is_never: bool, is_taken: bool) -> Option<Mark> {
    let marks = [(flickers, Mark::Flicker), (is_never, Mark::Never), (is_taken, Mark::Taken)];
    marks.into_iter().find_map(|(applies, mark)| applies.then_some(mark))
}

impl Observer for Marks {
    fn after(&mut self, step: &Step) {
        for effect in step.runner.effects() {
            let steps = match *effect {
                Effect::Took { transition, from } => {
                    self.taken.entry(arrow(step.runner.machine(), transition, from)).or_default()
                }
                Effect::Travelled { from, to } => self.travels.entry((from, to)).or_default(),
                Effect::Entered(state) => {
                    self.visited.insert(state);
                    continue;
                }
                _ => continue,
            };
            steps.add(self.steps + 1, step.count);
            self.steps += step.count;
        }
        self.last.clear();
        self.last.extend(step.runner.leaves());
    }
}

/// When an arrow was followed, in the order of all the transitions and travels of a run.
#[derive(Default)]
struct Steps {
    first: Vec<u64>,
    count: u64,
}

impl Steps {
    const LISTED: usize = 3;

    fn add(&mut self, number: u64, count: u64) {
        let room = Self::LISTED - self.first.len();
        self.first.extend((number..number + count).take(room));
        self.count += count;
    }

    fn merged<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.first.extend(&part.first);
            all.count += part.count;
        }
        all.first.sort_unstable();
        all.first.truncate(Self::LISTED);
        all
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<String> = self.first.iter().map(|number| format!("#{number}")).collect();
        match self.count - self.first.len() as u64 {
            0 => write!(f, "({})", numbers.join(", ")),
            rest => write!(f, "({} and {rest} more)", numbers.join(", ")),
        }
    }
}
