//! What there is to know about a running machine, each thing as a whole number.

use std::ops::RangeInclusive;

use crate::model::ids::ids;
use crate::model::{Comparison, Kind, Machine, TimerId, TransitionId, Value, VariableId};
use crate::program::{BookmarkId, ClockId, GateId, LaneId, Roll, SlotId};

ids!(RegisterId);

/// Times are in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// A parameter other than a cue, or a field. The game chooses it anew for every step. So it
    /// does a trigger: none can be negated, so a run loses nothing by setting each when it is used.
    Input(VariableId),

    /// Luck chooses it anew for every step.
    Roll(Roll),

    Var(VariableId),
    /// The game may set it between steps, and does not take it back.
    Cue(VariableId),
    WasHeld(VariableId),
    /// The innermost active state of a lane, counted from 1. Zero if the lane is not active.
    Innermost(LaneId),
    /// The time in the slot's active state, if anything tests that.
    Time(SlotId),
    /// The place of its child among the children.
    Bookmark(BookmarkId),
    TimeLeft(TimerId),
    /// The timer is running or has expired.
    IsStarted(TimerId),
    Clock(ClockId),
    /// What is left until the time that was drawn for a gate.
    Wait(GateId),
    IsShut(GateId),
    /// How many sets of states are suspended.
    Depth,
    /// What a register held when the set of states at this place on the stack was suspended.
    Suspended(usize, RegisterId),

    /// Zero when a step begins, and forgotten when it ends.
    Scratch(Scratch),
}

impl Quantity {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Input(_) | Self::Roll(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scratch {
    /// The step has done what a query asks about.
    Mark,
    Spent(LaneId),
    /// The lane's leaf is `instant`, and the last pass or move entered it.
    Fresh(LaneId),
    /// The slot's state was entered or resumed.
    Arrived(SlotId),
    Taken(TransitionId),
    /// How often an edge's `chance` has missed, if a step can roll it more than once.
    Misses(TransitionId),
    /// An edge of a button no longer holds in instant passes. True is for a press.
    EdgeUsed(VariableId, bool),
    /// The clock of a signal has run. The game can set the signal anew for each step, which makes the
    /// clock zero, so it matters only if one tick takes it to its limit.
    HasRun(ClockId),
}

/// Where an *interval* starts: a range of values that no condition tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    /// Of `Value::rank`.
    pub rank: i64,
    /// Its author wrote the value before it, as in `> 10`.
    pub follows_literal: bool,
}

impl Cut {
    pub fn at(rank: i64) -> Self {
        Self { rank, follows_literal: false }
    }

    /// Where the outcome of a comparison with `value` can change.
    pub fn around(comparison: Comparison, value: Value) -> impl Iterator<Item = Self> {
        let below = !matches!(comparison, Comparison::Greater | Comparison::LessOrEqual);
        let above = !matches!(comparison, Comparison::GreaterOrEqual | Comparison::Less);
        let after = Self { rank: value.rank() + 1, follows_literal: true };
        [below.then_some(Self::at(value.rank())), above.then_some(after)].into_iter().flatten()
    }

    /// Keeps those that divide `ranks`, once each and in order.
    pub fn tidy(cuts: &mut Vec<Self>, ranks: &RangeInclusive<i64>) {
        cuts.retain(|cut| cut.rank > *ranks.start() && cut.rank <= *ranks.end());
        cuts.sort_unstable();
        cuts.dedup_by_key(|cut| cut.rank);
    }
}

/// The interval of `rank` among those that `cuts` divide `ranks` into.
pub fn interval_around(
    rank: i64,
    cuts: &[Cut],
    ranks: &RangeInclusive<i64>,
) -> RangeInclusive<i64> {
    let place = cuts.partition_point(|cut| cut.rank <= rank);
    let start = place.checked_sub(1).map_or(*ranks.start(), |place| cuts[place].rank);
    start..=cuts.get(place).map_or(*ranks.end(), |cut| cut.rank - 1)
}

/// The quantity that holds a variable's value.
pub fn quantity_of(id: VariableId, machine: &Machine) -> Quantity {
    match machine[id].kind {
        _ if machine[id].is_var => Quantity::Var(id),
        Kind::Cue => Quantity::Cue(id),
        _ => Quantity::Input(id),
    }
}

pub fn ranks_of(kind: &Kind) -> RangeInclusive<i64> {
    match (kind, kind.ends()) {
        (_, Some([min, max])) => min.rank()..=max.rank(),
        (Kind::Enum { values }, _) => 0..=values.len() as i64 - 1,
        _ => 0..=1,
    }
}
