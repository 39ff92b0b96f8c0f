//! Exits, entries and the stack.

use super::List;
use crate::analysis::Decided;
use crate::analysis::system::change::Change;
use crate::analysis::system::{Quantity, RegisterId, Scratch};
use crate::model::{StateId, limits};
use crate::program::{Descent, LaneId, Operation, Roll, SlotId};

impl List<'_, '_> {
    pub(super) fn operation(&mut self, operation: Operation) -> Decided<()> {
        match operation {
            Operation::UseUp(trigger) => self.set(Quantity::Input(trigger), 0),
            Operation::ResetClocks => {}
            Operation::MakeWayFor(target) => self.make_way(target, target)?,
            Operation::ExitActive => {
                self.exit_top()?;
                self.source = None;
            }
            Operation::ExitSuspended => self.exit_suspended()?,
            Operation::Do(actions) => self.actions(actions)?,
            Operation::Suspend => self.suspend()?,
            Operation::Resume => self.resume()?,
            Operation::Enter { target, .. } => {
                let mut way: Vec<StateId> = self.system.machine.lineage(target).collect();
                way.reverse();
                self.enter_along(&way, target)?;
            }
        }
        Ok(())
    }

    /// `holder` is the innermost of the target's lineage that may be active.
    fn make_way(&mut self, target: StateId, holder: StateId) -> Decided<()> {
        let (system, machine) = (self.system, self.system.machine);
        if machine[target].parent.is_none() {
            return self.exit_top();
        }
        let then = self.branch(|list| {
            let stays = if holder == target { machine[target].parent } else { Some(holder) };
            list.exit(machine.subtree(holder).filter(|&state| Some(state) != stays).collect())?;
            let lane = system.program.layout.lane_of(holder);
            let innermost = stays.filter(|&state| system.program.layout.lane_of(state) == lane);
            let rank =
                innermost.map_or(0, |state| *system.inventory.ranks_in_lane(state).1.start());
            list.set(Quantity::Innermost(lane), rank);
            Ok(())
        })?;
        if self.source.is_some_and(|source| machine.is_within(source, holder)) {
            self.changes.extend(then);
            return Ok(());
        }
        let otherwise = self.branch(|list| match machine[holder].parent {
            Some(parent) => list.make_way(target, parent),
            None => list.exit_top(),
        })?;
        self.changes.push(Change::If(system.active(holder)?, then, otherwise));
        Ok(())
    }

    fn exit_top(&mut self) -> Decided<()> {
        let (system, machine) = (self.system, self.system.machine);
        if let Some(top) = self.source.and_then(|source| machine.lineage(source).last()) {
            return self.exit(machine.subtree(top).collect());
        }
        let everything = system
            .lowered
            .exit_everything
            .get((), || Ok(self.branch(|list| list.exit(machine.state_ids().collect()))?.into()))?;
        self.changes.extend(everything.iter().cloned());
        Ok(())
    }

    /// Exits those of `states` that are active.
    fn exit(&mut self, mut states: Vec<StateId>) -> Decided<()> {
        let (system, machine) = (self.system, self.system.machine);
        system.budget.charge(states.len() as u64)?;
        states.retain(|&state| self.source.is_none_or(|source| machine.can_coexist(source, state)));
        for bookmark in states.iter().filter_map(|&state| system.program.bookmark_of(state)) {
            for (place, &child) in
                machine[system.program[bookmark].parent].children.iter().enumerate()
            {
                let remember = |list: &mut Self| {
                    list.set(Quantity::Bookmark(bookmark), place as i64);
                    Ok(())
                };
                self.when(|| system.active(child), remember)?;
            }
        }
        for (_, actions, group) in
            self.groups(states.iter().copied(), |state| &machine[state].exit).into_iter().rev()
        {
            self.when(|| system.any_active(group), |list| list.actions(actions))?;
        }
        let mut slots: Vec<SlotId> =
            states.iter().map(|&state| system.program.layout.slot_of(state)).collect();
        slots.sort_unstable();
        slots.dedup();
        self.vacate(&slots);
        Ok(())
    }

    /// What is not active holds zero, so that equal situations have equal bits.
    fn vacate(&mut self, slots: &[SlotId]) {
        let program = &self.system.program;
        for &slot in slots {
            let lane = program.layout.slots[slot.index()];
            self.set(Quantity::Time(slot), 0);
            self.flag(Scratch::Fresh(lane), false);
            // With a single slot, whatever is entered next takes its place.
            if program.layout[lane].slots[0] == slot && program.layout.slots.len() > 1 {
                self.set(Quantity::Innermost(lane), 0);
            }
        }
        for id in
            program.clock_ids().filter(|&id| program[id].slot.is_some_and(|it| slots.contains(&it)))
        {
            self.set(Quantity::Clock(id), 0);
        }
        for id in program.gate_ids().filter(|&id| slots.contains(&program[id].slot)) {
            self.set(Quantity::Wait(id), 0);
            self.set(Quantity::IsShut(id), 0);
        }
    }

    /// Enters from the first state on the `way` to `target` that is not active.
    fn enter_along(&mut self, way: &[StateId], target: StateId) -> Decided<()> {
        let [outermost, rest @ ..] = way else { return Ok(()) };
        if rest.is_empty() {
            return self.enter(target, target);
        }
        // What holds both the source and the target has stayed active.
        if self.source.is_some_and(|source| self.system.machine.is_within(source, *outermost)) {
            return self.enter_along(rest, target);
        }
        let then = self.branch(|list| list.enter_along(rest, target))?;
        let otherwise = self.branch(|list| list.enter(*outermost, target))?;
        self.changes.push(Change::If(self.system.active(*outermost)?, then, otherwise));
        Ok(())
    }

    fn enter(&mut self, state: StateId, target: StateId) -> Decided<()> {
        let (system, machine, program) = (self.system, self.system.machine, &self.system.program);
        let (lane, ranks) = system.inventory.ranks_in_lane(state);
        self.set(Quantity::Innermost(lane), *ranks.start());
        self.flag(Scratch::Spent(lane), true);
        self.flag(Scratch::Arrived(program.layout.slot_of(state)), true);
        if machine[state].instant {
            self.flag(Scratch::Fresh(lane), true);
        }
        for &cue in program.cues.iter().filter(|&&cue| program.clears_cue(state, cue)) {
            self.set(Quantity::Cue(cue), 0);
        }
        program.gates_from(state).into_iter().try_for_each(|gate| self.draw(Roll::Wait(gate)))?;
        self.changes.push(Change::Arrival(Some(state)));
        self.actions(&machine[state].enter)?;
        match program.descent_from(state, target) {
            Descent::Nowhere => Ok(()),
            Descent::Child(child) => self.enter(child, target),
            Descent::Regions(regions) => {
                regions.iter().try_for_each(|&region| self.enter(region, target))
            }
            Descent::Bookmarked(bookmark) => {
                let Some(id) = system.id(Quantity::Bookmark(bookmark)) else { return Ok(()) };
                for (place, &child) in (0..).zip(&machine[state].children) {
                    self.when(
                        || system[id].within(system, place..=place),
                        |list| list.enter(child, target),
                    )?;
                }
                Ok(())
            }
        }
    }

    fn all_slots(&self) -> Vec<SlotId> {
        (0..self.system.program.layout.slots.len()).map(SlotId::new).collect()
    }

    /// Each register that a `push` saves at `place`, with its copy there.
    fn saved(&self, place: usize) -> impl Iterator<Item = (RegisterId, RegisterId)> + use<'_> {
        let system = self.system;
        system
            .inventory
            .ids()
            .filter_map(move |id| Some((id, system.id(Quantity::Suspended(place, id))?)))
    }

    fn is_cue(&self, id: RegisterId) -> bool {
        matches!(self.system.quantity(id), Quantity::Cue(_))
    }

    /// Cues are copied and not moved, as they outlast a `push`.
    fn move_frame(&mut self, place: usize, is_push: bool) -> Decided<()> {
        let system = self.system;
        let (to_stack, from_stack) = system.lowered.moves.get(place, || {
            let moved = self.saved(place).filter(|&(id, _)| !self.is_cue(id));
            let levels =
                moved.flat_map(|(id, copy)| system[id].number.0.iter().zip(&system[copy].number.0));
            let pairs: Vec<_> = levels.map(|(&own, &copy)| (own, copy)).collect();
            Ok((
                system.renaming(pairs.iter().copied()),
                system.renaming(pairs.iter().map(|&(own, copy)| (copy, own))),
            ))
        })?;
        let (there, back) = if is_push { (to_stack, from_stack) } else { (from_stack, to_stack) };
        self.changes.push(Change::Move { there, back });
        Ok(())
    }

    fn at_depth(
        &mut self,
        depth: usize,
        then: impl FnOnce(&mut Self) -> Decided<()>,
    ) -> Decided<()> {
        let system = self.system;
        let Some(id) = system.id(Quantity::Depth) else { return Ok(()) };
        self.when(|| system[id].within(system, depth as i64..=depth as i64), then)
    }

    fn suspend(&mut self) -> Decided<()> {
        // From the top down, so that what was pushed at one depth is not pushed again at the next.
        for place in (0..limits::STACK_DEPTH).rev() {
            self.at_depth(place, |list| {
                list.move_frame(place, true)?;
                for (id, copy) in list.saved(place).collect::<Vec<_>>() {
                    match list.system.quantity(id) {
                        cue @ Quantity::Cue(_) => {
                            list.copy(list.system.is_set(cue)?, list.system.quantity(copy))
                        }
                        quantity => list.set(quantity, 0),
                    }
                }
                list.set(Quantity::Depth, place as i64 + 1);
                Ok(())
            })?;
        }
        self.vacate(&self.all_slots());
        Ok(())
    }

    /// Makes the states at `place`, the top of the stack, active.
    fn restore(&mut self, place: usize, with_cues: bool) -> Decided<()> {
        let system = self.system;
        for (id, copy) in self.saved(place).collect::<Vec<_>>() {
            if self.is_cue(id) && with_cues {
                self.copy(system.is_set(system.quantity(copy))?, system.quantity(id));
            }
            self.changes.push(Change::Forget(if self.is_cue(id) { copy } else { id }));
        }
        self.move_frame(place, false)?;
        self.set(Quantity::Depth, place as i64);
        Ok(())
    }

    fn resume(&mut self) -> Decided<()> {
        for place in 0..limits::STACK_DEPTH {
            self.at_depth(place + 1, |list| list.restore(place, true))?;
        }
        self.all_slots().into_iter().for_each(|slot| self.flag(Scratch::Arrived(slot), true));
        let lanes = self.system.program.layout.lane_ids();
        lanes.for_each(|lane: LaneId| self.flag(Scratch::Spent(lane), true));
        self.changes.push(Change::Arrival(None));
        Ok(())
    }

    fn exit_suspended(&mut self) -> Decided<()> {
        for place in (0..limits::STACK_DEPTH).rev() {
            self.at_depth(place + 1, |list| {
                list.source = None;
                list.restore(place, false)?;
                list.exit_top()
            })?;
        }
        Ok(())
    }
}
