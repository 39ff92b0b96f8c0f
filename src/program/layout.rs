//! Where the active states of a machine can be kept in a fixed amount of room.
//!
//! A *lane* is the top of the machine or a region, without the regions further in. Its active
//! states are one chain, and so are told by the innermost of them, its *tip*: a leaf or a parallel
//! state. A *slot* is one depth of a lane, and holds at most one active state.

use std::ops::Index;

use crate::model::ids::ids;
use crate::model::{Machine, StateId};

ids!(LaneId, SlotId);

pub struct Layout {
    /// The top, and then the regions in the order of the file.
    pub lanes: Vec<Lane>,
    /// By slot: the lane that has it.
    pub slots: Vec<LaneId>,
    /// By state.
    slot_of: Vec<SlotId>,
}

#[derive(Default)]
pub struct Lane {
    /// None for the top.
    pub region: Option<StateId>,
    /// In the order of the file.
    pub tips: Vec<StateId>,
    /// From the outermost in.
    pub slots: Vec<SlotId>,
}

impl LaneId {
    pub const TOP: Self = Self::new(0);
}

impl Layout {
    pub(super) fn new(machine: &Machine) -> Self {
        let mut layout =
            Self { lanes: vec![Lane::default()], slots: Vec::new(), slot_of: Vec::new() };
        let mut depths = Vec::with_capacity(machine.states.len());
        for state in machine.state_ids() {
            let (lane, depth) = match machine[state].parent {
                None => (LaneId::TOP, 0),
                Some(parent) if machine[parent].parallel => {
                    layout.lanes.push(Lane { region: Some(state), ..Lane::default() });
                    (LaneId::new(layout.lanes.len() - 1), 0)
                }
                Some(parent) => (layout.lane_of(parent), depths[parent.index()] + 1),
            };
            depths.push(depth);
            let own = &mut layout.lanes[lane.index()];
            if own.slots.len() == depth {
                own.slots.push(SlotId::new(layout.slots.len()));
                layout.slots.push(lane);
            }
            layout.slot_of.push(own.slots[depth]);
            if machine[state].is_leaf() || machine[state].parallel {
                own.tips.push(state);
            }
        }
        layout
    }

    pub fn slot_of(&self, state: StateId) -> SlotId {
        self.slot_of[state.index()]
    }

    pub fn lane_of(&self, state: StateId) -> LaneId {
        self.slots[self.slot_of(state).index()]
    }

    pub fn lane_ids(&self) -> impl DoubleEndedIterator<Item = LaneId> + Clone + use<> {
        (0..self.lanes.len()).map(LaneId::new)
    }

    /// The lane of `state`, and those of the regions below it.
    pub fn lanes_from(
        &self,
        state: StateId,
        machine: &Machine,
    ) -> impl Iterator<Item = LaneId> + use<> {
        let last = StateId::new(state.index() + machine[state].descendants);
        let after = |state: StateId| self.lanes.partition_point(|lane| lane.region <= Some(state));
        [self.lane_of(state)].into_iter().chain((after(state)..after(last)).map(LaneId::new))
    }
}

impl Index<LaneId> for Layout {
    type Output = Lane;

    fn index(&self, id: LaneId) -> &Lane {
        &self.lanes[id.index()]
    }
}
