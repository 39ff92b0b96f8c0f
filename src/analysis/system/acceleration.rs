//! Steps that do nothing but add to counters, taken many at once by doubling.
//!
//! If such a step can be made `n` times from a set, then it can be made `2n` times from the part
//! of that set which those `n` lead back into it. So a wait costs the logarithm of its length.

use super::change::Change;
use super::conditions::Pass;
use super::{Act, Quantity, RegisterId, System};
use crate::analysis::Decided;
use crate::analysis::logic::{Set, Shift};
use crate::model::{Move, StateId};

/// One step, made `times` times with the same inputs.
#[derive(Clone)]
pub struct Acceleration {
    pub act: Act,
    pub times: u64,
    /// Where that does nothing but `sums`.
    from: Set,
    sums: Vec<(RegisterId, Shift)>,
}

impl System<'_> {
    /// The accelerations within `set`, in which no other states are active than `states`. Those of
    /// one step come in rising order. Where a step can take several edges, there are only waits.
    pub fn accelerations(&self, set: Set, states: &[StateId]) -> Decided<Vec<Acceleration>> {
        let is_counted = |&id: &RegisterId| self.is_accelerated(id);
        if !self.inventory.counters.iter().any(is_counted) {
            return Ok(Vec::new());
        }
        let takes_edges = self.program.takes_one_edge_a_step();
        let mut accelerations = Vec::new();
        for act in if takes_edges { self.acts_in(states) } else { vec![Act::Tick] } {
            let held = self.all([Ok(set), self.assumed_for(act), self.steady_buttons()])?;
            for mut acceleration in self.single_steps(
                Acceleration { act, times: 1, from: held, sums: Vec::new() },
                states,
                takes_edges,
            )? {
                while acceleration.sums.iter().any(|(_, shift)| shift.add != 0) {
                    acceleration = self.doubled(&acceleration)?;
                    if acceleration.from.is_empty() {
                        break;
                    }
                    accelerations.push(acceleration.clone());
                }
            }
        }
        Ok(accelerations)
    }

    pub fn after_acceleration(&self, acceleration: &Acceleration, set: Set) -> Decided<Set> {
        let set = self.exists(self.and(set, acceleration.from)?, self.bits.inputs)?;
        acceleration.sums.iter().try_fold(set, |set, &(id, shift)| self.sum_image(id, shift, set))
    }

    pub fn before_acceleration(&self, acceleration: &Acceleration, after: Set) -> Decided<Set> {
        self.and(acceleration.from, self.before_sums(acceleration, after)?)
    }

    fn is_accelerated(&self, id: RegisterId) -> bool {
        self.inventory.is_wide(id) && !self.is_coarse(id)
    }

    fn before_sums(&self, acceleration: &Acceleration, after: Set) -> Decided<Set> {
        acceleration
            .sums
            .iter()
            .try_fold(after, |set, &(id, shift)| self.sum_preimage(id, shift, set))
    }

    fn doubled(&self, acceleration: &Acceleration) -> Decided<Acceleration> {
        let sums = acceleration.sums.iter().map(|&(id, shift)| (id, shift.then(shift))).collect();
        Ok(Acceleration {
            act: acceleration.act,
            times: 2 * acceleration.times,
            from: self.before_acceleration(acceleration, acceleration.from)?,
            sums,
        })
    }

    /// The cases of a step that takes no edge, or an internal one.
    fn single_steps(
        &self,
        start: Acceleration,
        states: &[StateId],
        takes_edges: bool,
    ) -> Decided<Vec<Acceleration>> {
        let (act, around) = (start.act, self.around_passes(start.act)?);
        let mut cases = Vec::new();
        let read = self.registers_in(start.from)?;
        let others = self.inventory.ids().filter(|&id| self.is_trigger(id) && !read.contains(&id));
        let start =
            Acceleration { from: self.and(start.from, self.bits_of(others)?.set())?, ..start };
        for mut idle in self.follow(&around.head, vec![start])? {
            for instance in self
                .candidates(act, Some(states))?
                .into_iter()
                .flat_map(|edge| self.instances(edge))
            {
                let open = self.before_sums(
                    &idle,
                    self.given(self.open(instance, Pass::First)?, self.bits.scratch)?,
                )?;
                if takes_edges && self.machine[instance.edge].movement == Move::Internal {
                    let taking = Acceleration { from: self.and(idle.from, open)?, ..idle.clone() };
                    cases.extend(self.follow(&self.effects(instance)?, vec![taking])?);
                }
                let missing =
                    self.given(self.missing(instance, Pass::First)?, self.bits.scratch)?;
                idle.from =
                    self.minus(idle.from, self.or(open, self.before_sums(&idle, missing)?)?)?;
            }
            cases.push(idle);
        }
        self.follow(&around.tail, cases)
    }

    /// Adds `changes` to each case, which keeps to where they leave all else as it is.
    fn follow(
        &self,
        changes: &[Change],
        mut cases: Vec<Acceleration>,
    ) -> Decided<Vec<Acceleration>> {
        for change in changes {
            let mut next = Vec::new();
            for mut case in cases.into_iter().filter(|case| !case.from.is_empty()) {
                match *change {
                    Change::Set(id, rank) if self.is_accelerated(id) => {
                        case.add(id, Shift::to(rank))
                    }
                    Change::Add(id, amount) if self.is_accelerated(id) => {
                        case.add(id, self.sum(id, amount))
                    }
                    Change::If(condition, ref then, ref otherwise)
                        if self.changes_accelerated(change) =>
                    {
                        let condition =
                            self.before_sums(&case, self.given(condition, self.bits.scratch)?)?;
                        let taken =
                            Acceleration { from: self.and(case.from, condition)?, ..case.clone() };
                        case.from = self.minus(case.from, condition)?;
                        next.extend(self.follow(then, vec![taken])?);
                        next.extend(self.follow(otherwise, vec![case])?);
                        continue;
                    }
                    _ => {
                        case.from = self
                            .and(case.from, self.before_sums(&case, self.unchanged_by(change)?)?)?
                    }
                }
                next.push(case);
            }
            self.budget.charge(10 * next.len() as u64)?;
            cases = next;
        }
        Ok(cases)
    }

    fn changes_accelerated(&self, change: &Change) -> bool {
        match change {
            Change::Set(id, _) | Change::Add(id, _) => self.is_accelerated(*id),
            Change::If(_, then, otherwise) => {
                then.iter().chain(otherwise).any(|it| self.changes_accelerated(it))
            }
            _ => false,
        }
    }

    fn unchanged_by(&self, change: &Change) -> Decided<Set> {
        let by_all =
            |changes: &[Change]| self.all(changes.iter().map(|change| self.unchanged_by(change)));
        match *change {
            Change::Set(id, _) if matches!(self.quantity(id), Quantity::Scratch(_)) => Ok(Set::ALL),
            Change::Set(id, rank) => Ok(self[id].holding(self, rank)?.set()),
            Change::Add(id, amount) => self.stays_in_interval(id, self.sum(id, amount)),
            Change::If(condition, ref then, ref otherwise) => self.if_else(
                self.given(condition, self.bits.scratch)?,
                by_all(then)?,
                by_all(otherwise)?,
            ),
            Change::Assign(id, relation) => self.is_unchanged_by(id, relation),
            Change::Forget(_) | Change::Move { .. } | Change::Arrival(_) => Ok(Set::NONE),
        }
    }
}

impl Acceleration {
    fn add(&mut self, id: RegisterId, shift: Shift) {
        match self.sums.iter_mut().find(|(other, _)| *other == id) {
            Some((_, so_far)) => *so_far = so_far.then(shift),
            None => self.sums.push((id, shift)),
        }
    }
}
