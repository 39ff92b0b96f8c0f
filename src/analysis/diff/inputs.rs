//! What the game gives to both machines, as bits that they share.
//!
//! Between steps the game remembers which buttons were held on the last tick.

use std::cell::Cell;
use std::ops::Deref;

use super::interface::Interface;
use crate::analysis::logic::{Cube, Level, Logic, MOST_LEVELS, Renaming, Set, Shift};
use crate::analysis::system::ties::{marked_ranks, sample_cuts, tied_pairs};
use crate::analysis::system::{Cut, Register, conditions_of, ranks_of};
use crate::analysis::{Budget, Decided, Undecided};
use crate::model::{Comparison, Condition, Kind, Machine, Value, VariableId};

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
        let uses = inputs.uses();
        let samples = inputs.samples(&uses);
        let uses = interface.host.variable_ids().zip(uses);
        inputs.all = uses
            .map(|(id, used)| used.map(|used| inputs.input(id, used, &samples)).transpose())
            .collect::<Decided<_>>()?;
        inputs.interleave_tied_ints()?;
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

    /// By variable of the host, if a condition or an action reads it, or an action clears it.
    fn uses(&self) -> Vec<Option<Use>> {
        let mut uses: Vec<Option<Use>> = vec![None; self.interface.variables.len()];
        for (side, machine) in self.machines.into_iter().enumerate() {
            let touched = machine
                .actions()
                .filter_map(|it| it.cleared().or(it.source()))
                .map(Condition::Flag);
            let tied = tied_pairs(machine).concat();
            let mut note = |term: &Condition, own: VariableId| {
                let used =
                    uses[self.interface.in_host[side][own.index()].index()].get_or_insert_default();
                let ranks = ranks_of(&machine[own].kind);
                used.bounds.extend([*ranks.start(), *ranks.end()]);
                used.has_edges |= matches!(term, Condition::Pressed(_) | Condition::Released(_));
                used.is_tied |= tied.contains(&own);
                if let Condition::Compare(_, comparison, value) = *term {
                    used.cuts.extend(Cut::around(comparison, value));
                }
            };
            for condition in conditions_of(machine).chain(&touched.collect::<Vec<_>>()) {
                condition.for_each_term(&mut |term| {
                    term.operands()
                        .filter(|&own| !machine[own].is_var)
                        .for_each(|own| note(term, own))
                });
            }
        }
        uses
    }

    /// The cuts that all tied floats share.
    fn samples(&self, uses: &[Option<Use>]) -> Vec<Cut> {
        let is_sampled = |id: &VariableId| {
            matches!(self.interface.host[*id].kind, Kind::Float { .. })
                && uses[id.index()].as_ref().is_some_and(|it| it.is_tied)
        };
        let mut marked = Vec::new();
        for (machine, in_host) in self.machines.iter().zip(&self.interface.in_host) {
            let own = machine.variable_ids().filter(|own| is_sampled(&in_host[own.index()]));
            marked.extend(own.flat_map(|own| marked_ranks(machine, own)));
        }
        sample_cuts(marked, self.interface.host.variable_ids().filter(is_sampled).count())
    }

    /// They are those that have no bits yet.
    fn interleave_tied_ints(&mut self) -> Decided<()> {
        let mut all = std::mem::take(&mut self.all);
        for power in (0..i32::BITS).rev() {
            for Input { register, .. } in all.iter_mut().flatten() {
                if register.number.0.len() < register.width() as usize && power < register.width() {
                    register.number.0.insert(0, self.fresh_level()?);
                }
            }
        }
        self.all = all;
        Ok(())
    }

    fn input(&self, id: VariableId, used: Use, samples: &[Cut]) -> Decided<Input> {
        let Use { bounds, mut cuts, has_edges, is_tied } = used;
        let ranks =
            bounds.iter().copied().min().unwrap_or(0)..=bounds.iter().copied().max().unwrap_or(0);
        Cut::tidy(&mut cuts, &ranks);
        let register = match self.interface.host[id].kind {
            Kind::Int { .. } if is_tied => Register::new(ranks, None),
            Kind::Float { .. } if is_tied => self.with_bits(Register::sampled(ranks, samples))?,
            ref kind => self.with_bits(Register::new(ranks, kind.ends().map(|_| cuts)))?,
        };
        Ok(Input { register, was_held: has_edges.then(|| self.fresh_level()).transpose()? })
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
        if let Condition::Relate(left, comparison, right) = *term {
            let word = |own: VariableId| {
                let input = self
                    .get(self.interface.in_host[side][own.index()])
                    .ok_or(Undecided::TooWide)?;
                input.register.word_within(self, ranks_of(&self.machines[side][own].kind))
            };
            return word(left)?.compared(self, comparison, word(right)?);
        }
        let Some(own) = term.variable() else { return Ok(Set::NONE) };
        let (variable, id) = (&self.machines[side][own], self.interface.in_host[side][own.index()]);
        let Some(input) = self.get(id) else { return Ok(Set::NONE) };
        let (comparison, value) = match *term {
            Condition::Compare(_, comparison, value) => (comparison, value),
            _ => (Comparison::Equal, Value::Bool(true)),
        };
        let ranks = ranks_of(&variable.kind);
        let clamp = Shift { add: 0, least: *ranks.start(), most: *ranks.end() };
        let rank = self.interface.host[id].adopt(value, variable).rank();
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
    is_tied: bool,
}
