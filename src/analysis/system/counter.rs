//! What is known of a number that sums change, before any search.

use std::ops::RangeInclusive;

use super::quantity::{Cut, Quantity};
use crate::model::{Action, Kind, Machine, VariableId};

pub struct Counter {
    /// Its cuts, and one sum short of each: where a run is worth stopping.
    pub landmarks: Vec<Cut>,
    /// The values that it is set to or stops at. Passing through one is not like passing through
    /// its neighbours, so an iteration cannot be repeated by arithmetic across it.
    pub fixed_points: Vec<Cut>,
    /// All of its sums are multiples of this.
    stride: i64,
    /// The values that sums can start from. Every value lies a multiple of the stride from one.
    origins: Vec<i64>,
    /// The bounds at which a sum can stop.
    stops: Vec<i64>,
}

impl Counter {
    pub fn of(
        quantity: Quantity,
        ranks: &RangeInclusive<i64>,
        cuts: &[Cut],
        machine: &Machine,
    ) -> Option<Self> {
        let (mut origins, amounts) = match quantity {
            Quantity::Var(var) if matches!(machine[var].kind, Kind::Int { .. }) => {
                changes_to(var, machine)
            }
            Quantity::Wait(_) | Quantity::Time(_) | Quantity::TimeLeft(_) | Quantity::Clock(_) => {
                (vec![0], vec![1])
            }
            _ => return None,
        };
        let (least, most) = (*ranks.start(), *ranks.end());
        let (rises, falls) = (amounts.iter().any(|&it| it > 0), amounts.iter().any(|&it| it < 0));
        let stops = [falls.then_some(least), rises.then_some(most)].into_iter().flatten().collect();
        if rises && falls {
            origins.extend([least, most]);
        }
        let mut landmarks = cuts.to_vec();
        if matches!(quantity, Quantity::Var(_)) {
            landmarks.extend(
                cuts.iter().flat_map(|cut| amounts.iter().map(|amount| Cut::at(cut.rank - amount))),
            );
            landmarks.extend([Cut::at(least + 1), Cut::at(most)]);
        }
        Cut::tidy(&mut landmarks, ranks);
        let fixed = origins.iter().copied().chain([least, most]);
        let mut fixed_points = fixed.flat_map(|rank| [Cut::at(rank), Cut::at(rank + 1)]).collect();
        Cut::tidy(&mut fixed_points, ranks);
        let stride = amounts.iter().fold(0, |stride, amount| gcd(stride, amount.abs()));
        Some(Self { landmarks, fixed_points, stride, origins, stops })
    }

    /// The least and the greatest of `ranks` that it can ever be, whatever the conditions on its
    /// sums. None if it is never one of them: gold that comes in tens is never 25.
    pub fn narrow(&self, ranks: &RangeInclusive<i64>) -> Option<RangeInclusive<i64>> {
        let (first, last) = (*ranks.start(), *ranks.end());
        let ends_from = |&origin: &i64| match self.stride {
            0 => [origin, origin],
            stride => [
                first + (origin - first).rem_euclid(stride),
                last - (last - origin).rem_euclid(stride),
            ],
        };
        let ends = self.origins.iter().flat_map(ends_from).chain(self.stops.iter().copied());
        let inside = ends.filter(|rank| ranks.contains(rank));
        Some(inside.clone().min()?..=inside.max()?)
    }
}

/// The values that a var is given, and the amounts that are added to it.
fn changes_to(var: VariableId, machine: &Machine) -> (Vec<i64>, Vec<i64>) {
    let (mut values, mut amounts) = (vec![machine[var].default.rank()], Vec::new());
    for action in machine.actions() {
        match action {
            Action::Set(id, value) if id == var => values.push(value.rank()),
            Action::Add(id, amount) if id == var => amounts.push(amount),
            Action::Assign(id, ..) if id == var => amounts.extend([-1, 1]),
            _ => {}
        }
    }
    for list in [&mut values, &mut amounts] {
        list.sort_unstable();
        list.dedup();
    }
    (values, amounts)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
