//! Runs commands on the engine, and repeats loops by arithmetic.
//!
//! Say that an iteration ends as it began, but for some counters. Then more iterations do the same,
//! and add the same, for as long as every value that a counter takes in them stays in its interval.

use crate::analysis::Decided;
use crate::analysis::system::{Inventory, Point, Quantity, RegisterId, System, interval_around};
use crate::engine::{Effect, Runner, Snapshot};
use crate::model::Value;
use crate::sim::Command;

/// The commands have to be those that the analysis makes: settings, steps and repeats.
pub fn perform(system: &System, runner: &mut Runner, commands: &[Command]) -> Decided<()> {
    let mut iteration = Iteration::begin(system, runner)?;
    commands.iter().try_for_each(|command| iteration.run(runner, command))
}

pub struct Iteration<'s, 'm> {
    system: &'s System<'m>,
    start: Point,
    other_clocks: Vec<u64>,
    /// By counter: how far down and how far up it could be moved with no value leaving its
    /// interval.
    room: Vec<(i64, i64)>,
}

impl<'s, 'm> Iteration<'s, 'm> {
    pub fn begin(system: &'s System<'m>, runner: &Runner) -> Decided<Self> {
        let (inventory, now) = (&system.inventory, runner.snapshot());
        system.budget.charge(4 + now.values.len() as u64 / 4)?;
        // What comes of a tied counter depends on more than its interval.
        let room =
            |&id: &RegisterId| if inventory[id].is_tied { (0, 0) } else { (i64::MAX, i64::MAX) };
        let room = inventory.counters.iter().map(room).collect();
        let mut iteration = Self {
            system,
            start: inventory.point(now),
            other_clocks: inventory.other_clocks(now),
            room,
        };
        iteration.note_counters(now);
        Ok(iteration)
    }

    pub fn run(&mut self, runner: &mut Runner, command: &Command) -> Decided<()> {
        let mut hold = |buttons: &[_], is_held| {
            buttons.iter().for_each(|&it| runner.set(it, Value::Bool(is_held)))
        };
        match command {
            Command::Press(buttons) => hold(buttons, true),
            Command::Release(buttons) => hold(buttons, false),
            Command::Set(values) => values.iter().for_each(|&(id, value)| runner.set(id, value)),
            Command::Load(load) => runner.dice_mut().load(load),
            Command::Repeat(times, lines) => {
                self.repeat(runner, *times, lines.iter().map(|(command, _)| command))?
            }
            step => self.step(runner, step)?,
        }
        Ok(())
    }

    /// Makes up to `most` more iterations like this one at once, if it has ended where `runner` is.
    /// Returns how many. None if it did not come back to where it began, or changed nothing.
    pub fn skip(&self, runner: &mut Runner, most: u64) -> Option<u64> {
        let inventory = &self.system.inventory;
        let end = inventory.point(runner.snapshot());
        let is_back = |id: RegisterId| inventory[id].counter.is_some() || self.start[id] == end[id];
        if end == self.start
            || !inventory.ids().all(is_back)
            || inventory.other_clocks(runner.snapshot()) != self.other_clocks
        {
            return None;
        }
        let drift = |id: RegisterId| end[id] - self.start[id];
        let fitting = inventory.counters.iter().zip(&self.room).filter(|&(&id, _)| drift(id) != 0);
        let fitting = fitting.map(
            |(&id, &(down, up))| if drift(id) < 0 { down / -drift(id) } else { up / drift(id) },
        );
        let iterations = fitting.min().map_or(0, |iterations| (iterations as u64).min(most));
        if iterations > 0 {
            let mut now = runner.snapshot().clone();
            for &id in inventory.counters.iter().filter(|&&id| drift(id) != 0) {
                inventory.write(id, end[id] + drift(id) * iterations as i64, &mut now);
            }
            *runner = Runner::resume(runner.program().clone(), now);
        }
        Some(iterations)
    }

    fn step(&mut self, runner: &mut Runner, command: &Command) -> Decided<()> {
        let (machine, inventory) = (self.system.machine, &self.system.inventory);
        let active = runner.snapshot().active.len();
        self.system.budget.charge(
            (16 + 8 * active + inventory.counters.len() + machine.wildcards.len() / 4) as u64,
        )?;
        match command {
            Command::Send(event, fields) => runner.send(*event, fields, &mut ()),
            Command::Travel(state, data) => runner.travel(*state, data, &mut ()),
            Command::Restart => runner.restart(),
            _ => runner.tick(machine.dt(), &mut ()),
        }
        let drawn = runner
            .rolls()
            .iter()
            .filter_map(|&(roll, _)| inventory.id(Inventory::drawn_into(roll)?));
        for place in drawn.filter_map(|id| inventory.counters.binary_search(&id).ok()) {
            self.room[place] = (0, 0);
        }
        for effect in runner.effects() {
            if let Effect::Assigned { var, value, .. } = *effect
                && let Some(id) = inventory.id(Quantity::Var(var))
                && let Ok(place) = inventory.counters.binary_search(&id)
            {
                self.note(place, value.rank(), runner.snapshot());
            }
        }
        self.note_counters(runner.snapshot());
        Ok(())
    }

    /// The last iteration is always run, so that its values are noted.
    fn repeat<'c>(
        &mut self,
        runner: &mut Runner,
        mut left: u64,
        body: impl Iterator<Item = &'c Command> + Clone,
    ) -> Decided<()> {
        while left > 0 {
            let mut iteration = Self::begin(self.system, runner)?;
            for command in body.clone() {
                iteration.run(runner, command)?;
            }
            left -= 1;
            match iteration.skip(runner, left.saturating_sub(1)) {
                Some(iterations) => left -= iterations,
                None if iteration.changed_nothing(runner) => left = 0,
                None => {}
            }
            for (own, inner) in self.room.iter_mut().zip(iteration.room) {
                *own = (own.0.min(inner.0), own.1.min(inner.1));
            }
        }
        Ok(())
    }

    fn changed_nothing(&self, runner: &Runner) -> bool {
        self.system.inventory.point(runner.snapshot()) == self.start
            && self.system.inventory.other_clocks(runner.snapshot()) == self.other_clocks
    }

    fn note_counters(&mut self, now: &Snapshot) {
        let inventory = &self.system.inventory;
        for (place, &id) in inventory.counters.iter().enumerate() {
            self.note(place, inventory.read(id, now), now);
        }
    }

    fn note(&mut self, place: usize, rank: i64, now: &Snapshot) {
        let inventory: &Inventory = &self.system.inventory;
        let id = inventory.counters[place];
        let fixed_points = inventory[id].counter.iter().map(|counter| &counter.fixed_points[..]);
        for cuts in fixed_points.chain([inventory.landmarks(id, now)]) {
            let (interval, room) =
                (interval_around(rank, cuts, &inventory[id].ranks), &mut self.room[place]);
            *room = (room.0.min(rank - interval.start()), room.1.min(interval.end() - rank));
        }
    }
}
