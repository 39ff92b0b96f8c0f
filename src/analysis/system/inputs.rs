//! Picks the inputs for one step of a run: as few changes as will do, to round values.

use super::{Act, Point, Quantity, RegisterId, System};
use crate::analysis::Decided;
use crate::analysis::logic::{Bit, Level, Set, least};
use crate::engine::Snapshot;
use crate::model::{Kind, Machine, Value, VariableId};
use crate::sim::Command;

type Settings = Vec<(VariableId, Value)>;

/// What to do with the buttons that a step does not need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buttons {
    Keep,
    Release,
}

impl System<'_> {
    /// Whether some inputs and cues bring `point` into `set`.
    pub fn admits(&self, set: Set, point: &Point) -> Decided<bool> {
        Ok(self.cheapest_way_into(set, &|level| self.bit_at(point, level))?.is_some())
    }

    /// The nearest point in `set` that differs from `point` only in its inputs and cues.
    pub fn nearest_in(&self, set: Set, point: &Point) -> Decided<Option<Point>> {
        let Some(mut levels) = self.cheapest_way_into(set, &|level| self.bit_at(point, level))?
        else {
            return Ok(None);
        };
        // The bits of tied registers lie among each other.
        levels.sort_by_key(|&level| self.owner(level).0);
        let mut chosen = self.flipped(point, &levels);
        for changed in levels.chunk_by(|&a, &b| self.owner(a).0 == self.owner(b).0) {
            self.draw_near(&mut chosen, self.owner(changed[0]).0, point, set)?;
        }
        Ok(Some(chosen))
    }

    /// Some point in `set`, whether or not a run gets there. `set` must not be empty.
    pub fn member_of(&self, set: Set) -> Decided<Point> {
        let point = self.inventory.point(&Snapshot::before_start(&self.program));
        let any_bit = |level| Bit { price: Some(1), ..self.bit_at(&point, level) };
        let levels = self.cheapest_way_into(set, &any_bit)?.unwrap_or_default();
        Ok(self.flipped(&point, &levels))
    }

    fn flipped(&self, origin: &Point, levels: &[Level]) -> Point {
        let mut point = origin.clone();
        for changed in levels.chunk_by(|&a, &b| self.owner(a).0 == self.owner(b).0) {
            let id = self.owner(changed[0]).0;
            let interval =
                changed.iter().fold(self[id].interval_of(origin[id]), |interval, &level| {
                    interval ^ 1 << self.owner(level).1
                });
            point[id] = *self[id].ranks_of(interval).start();
        }
        point
    }

    /// The commands that make `act` from within `set`. None if no inputs bring `now` into it.
    pub fn commands(
        &self,
        act: Act,
        set: Set,
        now: &Snapshot,
        buttons: Buttons,
    ) -> Decided<Option<Vec<Command>>> {
        let Some((changes, load)) = self.changes(act, set, now, buttons)? else { return Ok(None) };
        let (fields, settings) =
            changes.into_iter().partition(|&(id, _)| self.machine[id].is_field);
        let mut commands = settings_as_commands(self.machine, settings);
        commands.extend(load);
        commands.push(match act {
            Act::Tick => Command::TICK,
            Act::Send(event) => Command::Send(event, fields),
            Act::Travel(state) => Command::travel_with_zeros(self.machine, state),
        });
        Ok(Some(commands))
    }

    /// A trigger is clear unless `set` needs it, and a buffer that it needs is set anew.
    fn changes(
        &self,
        act: Act,
        set: Set,
        now: &Snapshot,
        buttons: Buttons,
    ) -> Decided<Option<(Settings, Option<Command>)>> {
        let machine = self.machine;
        let fields = act.event().map_or(&[][..], |event| &machine[event].fields);
        let current =
            |variable: VariableId| match fields.iter().find(|field| field.variable == variable) {
                Some(field) => field.default,
                None => now.values[variable.index()],
            };
        let mut wanted = self.inventory.point(now);
        self.budget.charge(4 + self.registers.len() as u64 / 2)?;
        for (id, variable) in self.settable() {
            wanted[id] = match machine[variable].kind {
                Kind::Trigger => 0,
                Kind::Button if buttons == Buttons::Release => 0,
                _ => current(variable).rank(),
            };
        }
        let Some(chosen) = self.nearest_in(set, &wanted)? else { return Ok(None) };
        let mut changes = Vec::new();
        for (id, variable) in self.settable() {
            let (own, old) = (&machine[variable], current(variable));
            let is_renewed = own.lasts.is_some() && chosen[id] == 1;
            let is_given = !own.is_field || fields.iter().any(|field| field.variable == variable);
            if is_given && (is_renewed || chosen[id] != old.rank()) {
                let new = self[id].value_in(self[id].interval_of(chosen[id]), old);
                changes.extend((is_renewed || new != old).then_some((variable, new)));
            }
        }
        changes.sort_by_key(|&(variable, _)| variable);
        Ok(Some((changes, self.load(&wanted, &chosen))))
    }

    fn settable(&self) -> impl Iterator<Item = (RegisterId, VariableId)> {
        self.inventory.ids().filter_map(|id| match self.quantity(id) {
            Quantity::Input(variable) | Quantity::Cue(variable) => Some((id, variable)),
            _ => None,
        })
    }

    fn owner(&self, level: Level) -> (RegisterId, u32) {
        self.owners[usize::from(level)]
    }

    fn bit_at(&self, point: &Point, level: Level) -> Bit {
        let (id, power) = self.owner(level);
        let value = self[id].interval_of(point[id]) >> power & 1 == 1;
        // Triggers and cues cost most, as those cannot be taken back.
        let price = match self.quantity(id) {
            Quantity::Input(input) if self.machine[input].kind == Kind::Trigger => Some(10_000),
            Quantity::Input(_) | Quantity::Roll(_) => Some(1),
            Quantity::Cue(_) if !value => Some(100),
            _ => None,
        };
        Bit { value, price }
    }

    /// Moves a register of `chosen` as near to `origin` as `set` lets it.
    fn draw_near(
        &self,
        chosen: &mut Point,
        id: RegisterId,
        origin: &Point,
        set: Set,
    ) -> Decided<()> {
        let register = &self[id];
        let [home, far] = [origin[id], chosen[id]].map(|rank| register.interval_of(rank));
        if home.abs_diff(far) <= 1 && (home == far || far > home) {
            return Ok(());
        }
        let others =
            self.read_by(set)?.iter().copied().filter(|&other| other != id).collect::<Vec<_>>();
        let open = self.given(set, self.bits_at(chosen, others)?)?;
        let fits = |intervals| self.meets(open, register.in_intervals(self, intervals)?);
        let above = |distance: u64| (home + distance).min(register.last_interval());
        let distance =
            least(0..=home.abs_diff(far), |it| fits(home.saturating_sub(it)..=above(it)))?;
        let interval = if fits(home..=above(distance))? {
            above(distance)
        } else {
            home.saturating_sub(distance)
        };
        // A set that fixes single bits can hold a code past the last interval, and not that interval.
        if self.meets(open, register.number.exactly(self, interval)?.set())? {
            chosen[id] = *register.ranks_of(interval).start();
        }
        Ok(())
    }
}

pub fn settings_as_commands(machine: &Machine, settings: Settings) -> Vec<Command> {
    let (buttons, others): (Vec<_>, Vec<_>) =
        settings.into_iter().partition(|&(id, _)| machine[id].kind == Kind::Button);
    let those = |held: bool| {
        let ids: Vec<VariableId> = buttons
            .iter()
            .filter(|(_, value)| value.is_true() == held)
            .map(|&(id, _)| id)
            .collect();
        (!ids.is_empty()).then_some(ids)
    };
    let set = (!others.is_empty()).then_some(Command::Set(others));
    [set, those(false).map(Command::Release), those(true).map(Command::Press)]
        .into_iter()
        .flatten()
        .collect()
}
