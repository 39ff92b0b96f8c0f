//! What a list of actions does to the vars, as one function that applies to whole sets.

use super::register::{Register, role};
use super::sets::Set;
use super::space::Space;
use crate::model::{Action, Machine};

/// `x + add`, kept within `least..=most`, on the cells of a var. Assignments and saturating sums
/// both have this form, and so has any sequence of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    add: i64,
    least: i64,
    most: i64,
}

impl Shift {
    fn identity(register: &Register) -> Self {
        Self { add: 0, least: 0, most: register.cells() as i64 - 1 }
    }

    fn apply(self, cell: i64) -> i64 {
        (cell + self.add).clamp(self.least, self.most)
    }

    /// The bounds stay values that are really reached, so equal functions are equal shifts.
    fn then(self, next: Self) -> Self {
        let (least, most) = (next.apply(self.least), next.apply(self.most));
        Self { add: if least == most { 0 } else { self.add + next.add }, least, most }
    }
}

/// The shifts of the vars that change, by the place of their register.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Update(Vec<(usize, Shift)>);

impl Update {
    pub fn then(mut self, next: &Self, space: &Space) -> Self {
        for &(place, shift) in &next.0 {
            self.push(place, shift, space);
        }
        self
    }

    fn push(&mut self, place: usize, shift: Shift, space: &Space) {
        let identity = Shift::identity(&space.registers[place]);
        let at = self.0.partition_point(|&(other, _)| other < place);
        let has_entry = self.0.get(at).is_some_and(|&(other, _)| other == place);
        let total = if has_entry { self.0.remove(at).1 } else { identity }.then(shift);
        if total != identity {
            self.0.insert(at, (place, total));
        }
    }
}

impl Space<'_> {
    pub fn update(&self, machine: &Machine, actions: &[Action]) -> Update {
        let mut update = Update::default();
        for &action in actions {
            let Some(place) = action.var().and_then(|var| self.place_of(&machine[var])) else {
                continue;
            };
            let register = &self.registers[place];
            let shift = match action {
                Action::Set(_, value) => {
                    let cell = register.cell_of(value.rank()) as i64;
                    Shift { add: 0, least: cell, most: cell }
                }
                Action::Add(_, add) => Shift { add, ..Shift::identity(register) },
                _ => continue,
            };
            update.push(place, shift, self);
        }
        update
    }

    /// What `set` becomes under `update`.
    pub fn image(&self, set: Set, update: &Update) -> Set {
        update.0.iter().fold(set, |set, &(place, shift)| {
            let register = &self.registers[place];
            let next =
                self.exists(self.and(set, self.relation(place, shift)), register.bits(role::VAR));
            self.moved_up(next, register.bits(role::NEXT_VAR))
        })
    }

    /// Where `set` will hold after `update`.
    pub fn preimage(&self, set: Set, update: &Update) -> Set {
        update.0.iter().fold(set, |set, &(place, shift)| {
            let register = &self.registers[place];
            let next = self.moved_down(set, register.bits(role::VAR));
            if next == set {
                return set;
            }
            self.exists(self.and(next, self.relation(place, shift)), register.bits(role::NEXT_VAR))
        })
    }

    /// Where `update` changes nothing.
    pub fn fixed_by(&self, update: &Update) -> Set {
        self.all(update.0.iter().map(|&(place, shift)| {
            let cells = match shift.add {
                0 => shift.least..=shift.most,
                1.. => shift.most..=shift.most,
                _ => shift.least..=shift.least,
            };
            let is_fixed = shift.apply(*cells.start()) == *cells.start();
            let cells = *cells.start() as u64..=*cells.end() as u64;
            if is_fixed { self.registers[place].within(self, cells) } else { Set::NONE }
        }))
    }

    /// Between a var and its next value.
    fn relation(&self, place: usize, shift: Shift) -> Set {
        *self.relations.borrow_mut().entry((place, shift)).or_insert_with(|| {
            let register = &self.registers[place];
            let from = |cell: i64| register.at_least(self, cell.max(0) as u64);
            let next_is =
                |cell: i64| self.moved_down(register.exactly(self, cell as u64), role::VAR);
            let above_least = from(shift.least - shift.add + 1);
            let at_most = from(shift.most - shift.add);
            self.any([
                self.minus(next_is(shift.least), above_least),
                self.and(next_is(shift.most), at_most),
                self.and(self.minus(above_least, at_most), self.adder(register, shift.add)),
            ])
        })
    }

    /// The next value is this one plus `add`, carried bit by bit and wrapping round.
    fn adder(&self, register: &Register, add: i64) -> Set {
        let mut carry = Set::NONE;
        let mut relation = Set::ALL;
        for power in 0..register.width() {
            let level = register.level_of(power);
            let (bit, added) = (self.bit(level), Set::constant(add >> power & 1 == 1));
            let sum = self.xor(self.xor(bit, added), carry);
            relation = self.and(relation, self.iff(self.bit(level + 1), sum));
            carry = if added == Set::ALL { self.or(bit, carry) } else { self.and(bit, carry) };
        }
        relation
    }
}
