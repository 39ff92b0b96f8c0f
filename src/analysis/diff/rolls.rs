//! The rolls of a step in two machines, which share a seed: the first of one is the first of the other.

use std::ops::RangeInclusive;

use super::Product;
use crate::analysis::Decided;
use crate::engine::{Runner, Watcher};
use crate::model::odds::{CERTAIN, as_percentage, roundest};
use crate::program::Roll;

/// For each roll of a step in turn: the numbers with which it goes one way.
pub type Numbers = Vec<RangeInclusive<u64>>;

/// Lets each roll come up with the least of its numbers.
pub(super) struct Thrower<'t, 'a> {
    pub product: &'t Product<'a>,
    pub side: usize,
    pub numbers: Numbers,
    /// Otherwise no time is known, and the outcome of a range says nothing.
    pub counts_ranges: bool,
}

impl Thrower<'_, '_> {
    /// Keeps to the numbers that have the same outcome. Returns the others too, if there are any.
    pub fn throw(&mut self, runner: &Runner, roll: Roll) -> (u32, Option<Numbers>) {
        let (inventory, place) = (&self.product.inventories[self.side], runner.rolls().len());
        if place == self.numbers.len() {
            self.numbers.push(0..=CERTAIN - 1);
        }
        if !self.counts_ranges && inventory.program.range_of(roll).is_some() {
            return (u32::MAX, None);
        }
        let (first, last) = self.numbers[place].clone().into_inner();
        let alike = inventory.numbers_with(roll, inventory.outcome(roll, first as u32));
        let mut others = self.numbers.clone();
        (self.numbers[place], others[place]) =
            (first..=last.min(*alike.end()), alike.end() + 1..=last);
        (first as u32, (*alike.end() < last).then_some(others))
    }
}

/// The starts still to make are its second part.
impl Watcher for (Thrower<'_, '_>, &mut Vec<Numbers>) {
    fn rolls(&mut self, runner: &Runner, roll: Roll) -> Option<u32> {
        let (number, others) = self.0.throw(runner, roll);
        self.1.extend(others);
        Some(number)
    }
}

impl<'a> Product<'a> {
    /// Every way that the start can go in both.
    pub fn starts(&self, counts_ranges: bool) -> Decided<Vec<(Numbers, [Runner<'a>; 2])>> {
        let mut starts = Vec::new();
        for (numbers, old) in self.starts_of(0, Numbers::new(), counts_ranges)? {
            let news = self.starts_of(1, numbers, counts_ranges)?.into_iter();
            starts.extend(news.map(|(numbers, new)| (numbers, [old.clone(), new])));
        }
        Ok(starts)
    }

    fn starts_of(
        &self,
        side: usize,
        numbers: Numbers,
        counts_ranges: bool,
    ) -> Decided<Vec<(Numbers, Runner<'a>)>> {
        const WORK_A_START: u64 = 200;
        let (mut pending, mut starts) = (vec![numbers], Vec::new());
        while let Some(numbers) = pending.pop() {
            self.budget().charge(WORK_A_START)?;
            let mut watcher =
                (Thrower { product: self, side, numbers, counts_ranges }, &mut pending);
            let runner =
                Runner::start_program(self.inventories[side].program.clone(), &mut watcher);
            starts.push((watcher.0.numbers, runner));
        }
        Ok(starts)
    }
}

/// What a script queues for them.
pub fn round_numbers(numbers: &Numbers) -> Vec<u32> {
    numbers.iter().map(|range| roundest(range.clone()).0 as u32).collect()
}

/// What each roll of the last step was for: "25%", "3:1", "1s..3s".
pub fn stakes(runner: &Runner) -> Vec<String> {
    let (machine, program) = (runner.machine(), runner.program());
    let stake = |&(roll, _): &(Roll, u32)| match roll {
        Roll::Chance(edge) => as_percentage(machine[edge].chance.unwrap_or_default().value),
        Roll::Target(lead) => {
            let weights = machine.shares_of(lead).filter_map(|id| machine[id].share);
            let total = weights.clone().map(|it| it.weight.value).sum::<u64>().max(1);
            let share =
                |weight: u64| (weight as f64 / total as f64 * CERTAIN as f64).round() as u64;
            weights.map(|it| as_percentage(share(it.weight.value))).collect::<Vec<_>>().join(":")
        }
        Roll::Wait(_) | Roll::Timer(_) => program.range_of(roll).unwrap_or_default().spell(machine),
    };
    runner.rolls().iter().map(stake).collect()
}
