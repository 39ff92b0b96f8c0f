//! What the game gives to both machines, as bits that they share.
//!
//! Between steps the game remembers which buttons were held on the last tick.

use std::cell::Cell;
use std::ops::Deref;

use super::interface::{Interface, translate};
use crate::analysis::logic::{Cube, Level, Logic, MOST_LEVELS, Renaming, Set, Shift};
use crate::analysis::system::{Cut, Register, conditions_of, ranks_of};
use crate::analysis::{Budget, Decided, Undecided};
use crate::model::{Action, Comparison, Condition, Kind, Machine, Value, VariableId};

pub struct Inputs<'a> {
    logic: Logic,
    machines: [&'a Machine; 2],
    interface: &'a Interface,
    /// By variable of the host. None for a var, and for what no step reads or clears.
    all: Vec<Option<Input>>,
    levels: Cell<usize>,
    /// What either machine allows, as some game gives that.
    pub assumed: Set,
    /// From each button's bit to that of its being held on the last tick, and back.
    remembering: [Renaming; 2],
    /// By whether the step is a tick: the bits that it forgets.
    forgotten: [Cube; 2],
    /// The bits that are not remembered between steps.
    fleeting: Cube,
}

pub struct Input {
    pub register: Register,
    /// For a button of which a condition reads an edge.
    pub was_held: Option<Level>,
}

impl<'a> Inputs<'a> {
    pub fn new(
        machines: [&'a Machine; 2],
        interface: &'a Interface,
        budget: &Budget,
    ) -> Decided<Self> {
        let logic = Logic::new(budget.clone());
        let mut inputs = Self {
            remembering: [logic.renaming([]); 2],
            logic,
            machines,
            interface,
            all: Vec::new(),
            levels: Cell::new(0),
            assumed: Set::ALL,
            forgotten: [Cube::EMPTY; 2],

            fleeting: Cube::EMPTY,
        };
        let uses = interface.host.variable_ids().zip(inputs.uses());
        inputs.all = uses
            .map(|(id, used)| used.map(|used| inputs.input(id, used)).transpose())
            .collect::<Decided<_>>()?;
        inputs.group_bits()?;
        let allowed = |side: usize| {
            inputs.all(
                machines[side]
                    .assume
                    .iter()
                    .map(|it| inputs.condition(side, &it.condition, &|_| None)),
            )
        };
        inputs.assumed = inputs.or(allowed(0)?, allowed(1)?)?;
        Ok(inputs)
    }

    /// By variable of the host, if a condition reads it or an action clears it.
    fn uses(&self) -> Vec<Option<Use>> {
        let mut uses: Vec<Option<Use>> = vec![None; self.interface.variables.len()];
        for (side, machine) in self.machines.into_iter().enumerate() {
            let cleared = machine.actions().filter_map(Action::cleared).map(Condition::Flag);
            for condition in conditions_of(machine).chain(&cleared.collect::<Vec<_>>()) {
                condition.for_each_term(&mut |term| {
                    let Some(own) = term.variable().filter(|&own| !machine[own].is_var) else {
                        return;
                    };
                    let used = uses[self.interface.in_host[side][own.index()].index()]
                        .get_or_insert_default();
                    let ranks = ranks_of(&machine[own].kind);
                    used.bounds.extend([*ranks.start(), *ranks.end()]);
                    used.has_edges |=
                        matches!(term, Condition::Pressed(_) | Condition::Released(_));
                    if let Condition::Compare(_, comparison, value) = *term {
                        used.cuts.extend(Cut::around(comparison, value));
                    }
                });
            }
        }
        uses
    }

    fn input(&self, id: VariableId, Use { bounds, mut cuts, has_edges }: Use) -> Decided<Input> {
        let variable = &self.interface.host[id];
        let ranks =
            bounds.iter().copied().min().unwrap_or(0)..=bounds.iter().copied().max().unwrap_or(0);
        Cut::tidy(&mut cuts, &ranks);
        let is_number = matches!(variable.kind, Kind::Int { .. } | Kind::Float { .. });
        Ok(Input {
            register: self.with_bits(Register::new(ranks, is_number.then_some(cuts)))?,
            was_held: has_edges.then(|| self.fresh_level()).transpose()?,
        })
    }

    fn group_bits(&mut self) -> Decided<()> {
        let all = || self.all.iter().flatten();
        let buttons: Vec<(Level, Level)> =
            all().filter_map(|it| it.was_held.map(|was_held| (it.bit(), was_held))).collect();
        let values = || all().flat_map(|it| it.register.number.0.iter().copied());
        let cube =
            |levels: &mut dyn Iterator<Item = Level>| self.cube(levels.map(|level| (level, false)));
        let plain = all()
            .filter(|it| it.was_held.is_none())
            .flat_map(|it| it.register.number.0.iter().copied());
        let by_tick = cube(&mut plain.chain(buttons.iter().map(|&(_, was_held)| was_held)))?;
        let fleeting = cube(&mut values())?;
        (self.forgotten, self.fleeting) = ([fleeting, by_tick], fleeting);
        self.remembering = [
            self.renaming(buttons.iter().copied()),
            self.renaming(buttons.iter().map(|&(now, was)| (was, now))),
        ];
        Ok(())
    }

    fn fresh_level(&self) -> Decided<Level> {
        let level = self.levels.replace(self.levels.get() + 1);
        if level < MOST_LEVELS { Ok(level as Level) } else { Err(Undecided::TooWide) }
    }

    /// Gives a register bits below all others.
    pub fn with_bits(&self, mut register: Register) -> Decided<Register> {
        for _ in 0..register.width() {
            register.number.0.insert(0, self.fresh_level()?);
        }
        Ok(register)
    }

    pub fn get(&self, id: VariableId) -> Option<&Input> {
        self.all[id.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (VariableId, &Input)> {
        self.interface.host.variable_ids().filter_map(|id| Some((id, self.get(id)?)))
    }

    /// Where a condition of one side holds. `known` has the first word on each of its terms, and
    /// has to answer for all that are not about inputs.
    pub fn condition(
        &self,
        side: usize,
        condition: &Condition,
        known: &impl Fn(&Condition) -> Option<Decided<Set>>,
    ) -> Decided<Set> {
        let part = |part: &Condition| self.condition(side, part, known);
        match *condition {
            Condition::Constant(holds) => Ok(Set::constant(holds)),
            Condition::Not(ref inner) => self.not(part(inner)?),
            Condition::All(ref parts) => self.all(parts.iter().map(part)),
            Condition::Any(ref parts) => self.any(parts.iter().map(part)),
            _ => known(condition).unwrap_or_else(|| self.term(side, condition)),
        }
    }

    fn term(&self, side: usize, term: &Condition) -> Decided<Set> {
        let Some(own) = term.variable() else { return Ok(Set::NONE) };
        let (variable, id) = (&self.machines[side][own], self.interface.in_host[side][own.index()]);
        let Some(input) = self.get(id) else { return Ok(Set::NONE) };
        let (comparison, value) = match *term {
            Condition::Compare(_, comparison, value) => (comparison, value),
            _ => (Comparison::Equal, Value::Bool(true)),
        };
        let ranks = ranks_of(&variable.kind);
        let clamp = Shift { add: 0, least: *ranks.start(), most: *ranks.end() };
        let rank = translate(value, variable, &self.interface.host[id]).rank();
        let holds = input.register.compared_after(self, clamp, comparison, rank)?;
        match (term, input.was_held) {
            (Condition::Pressed(_), Some(level)) => self.minus(holds, self.bit(level)?),
            (Condition::Released(_), Some(level)) => self.minus(self.bit(level)?, holds),
            _ => Ok(holds),
        }
    }

    /// What the game remembers after a step made within `set`.
    pub fn memory_after(&self, set: Set, is_tick: bool) -> Decided<Set> {
        let kept = self.exists(set, self.forgotten[usize::from(is_tick)])?;
        if is_tick { self.rename(kept, self.remembering[0]) } else { Ok(kept) }
    }

    /// Where a step has to be made, for the next to be able to be made within `set`.
    pub fn leading_to(&self, set: Set, is_tick: bool) -> Decided<Set> {
        let wanted = self.exists(set, self.fleeting)?;
        if is_tick { self.rename(wanted, self.remembering[1]) } else { Ok(wanted) }
    }

    /// No trigger is set, and every button is as it was on the last tick.
    pub fn at_rest(&self) -> Decided<Set> {
        self.all(self.iter().map(|(id, input)| match input.was_held {
            Some(level) => self.iff(self.bit(level)?, self.bit(input.bit())?),
            None if self.interface.host[id].kind == Kind::Trigger => {
                self.not(self.bit(input.bit())?)
            }
            None => Ok(Set::ALL),
        }))
    }
}

impl Input {
    /// Of a flag.
    pub fn bit(&self) -> Level {
        self.register.number.0[0]
    }
}

impl Deref for Inputs<'_> {
    type Target = Logic;

    fn deref(&self) -> &Logic {
        &self.logic
    }
}

/// How the conditions of both machines read one variable.
#[derive(Clone, Default)]
struct Use {
    /// Of its range in each.
    bounds: Vec<i64>,
    cuts: Vec<Cut>,
    has_edges: bool,
}
