//! The generator, and what goes by its rolls: gates, chances and weights.

use std::collections::BTreeMap;

use super::context::Context;
use super::statement::{
    CellId, Expr, FALSE, Helper, NO_TIME, Routine, Statement, TRUE, Type, declare, either, local,
    nanos, returns, set, when,
};
use crate::model::odds::CERTAIN;
use crate::model::{Amount, Comparison, Spread, StateId, TransitionId};
use crate::program::{GateId, Miss, SlotId};

/// What Mulberry32 adds to its state for each roll.
const STRIDE: u64 = 0x6D2B_79F5;

#[derive(Default)]
pub struct Dice {
    /// None if nothing is ever rolled.
    pub generator: Option<CellId>,
    /// By gate: the time that was drawn, and whether a miss stands.
    pub waits: BTreeMap<GateId, CellId>,
    pub misses: BTreeMap<GateId, CellId>,
    /// By the cell that a miss changes: the routine that rolls for it.
    pub attempts: BTreeMap<CellId, String>,
}

impl Context<'_> {
    /// `queues` is whether a script test has `roll` lines.
    pub fn dice_routines(&self, queues: bool) -> Vec<Routine> {
        let Some(generator) = self.cells.dice.generator.map(Expr::from) else { return Vec::new() };
        let scaled = |number: Expr| returns(Helper::Scaled.of([number, local("span")]));
        let mut body = Vec::from_iter(queues.then(|| Statement::IfQueued(scaled(local("queued")))));
        body.push(set(generator.clone(), generator.clone().plus(nanos(STRIDE))));
        let has_wrapped = generator.clone().compared(Comparison::GreaterOrEqual, nanos(CERTAIN));
        body.extend(when(
            has_wrapped,
            vec![set(generator.clone(), generator.clone().minus(nanos(CERTAIN)))],
        ));
        body.extend(scaled(Helper::Mixed.of([generator.clone()])));
        let roll =
            Routine::private(&self.names.fixed("roll below"), &[("span", Type::Nanos)], body);

        let body = vec![set(generator, Helper::Seed.of([local("seed")]))];
        let reseed = Routine::private(&self.names.fixed("reseed"), &[("seed", Type::Seed)], body)
            .public(
                "Starts the rolls anew. The same seed gives the same rolls, in every language.",
            );
        let attempts =
            self.cells.dice.attempts.iter().map(|(&cell, name)| self.attempt(cell, name));
        [reseed, roll.returning(Type::Nanos)].into_iter().chain(attempts).collect()
    }

    fn attempt(&self, cell: CellId, name: &str) -> Routine {
        let after_a_miss = if self.cells[cell].of_type == Type::BOOL { TRUE } else { NO_TIME };
        let mut body = when(self.hits(local("odds")), returns(TRUE));
        body.push(set(cell, after_a_miss));
        body.extend(returns(FALSE));
        Routine::private(name, &[("odds", Type::Nanos)], body).returning(Type::BOOL)
    }

    fn roll_below(&self, span: Expr) -> Expr {
        Expr::Query(self.names.fixed("roll below"), vec![span])
    }

    fn hits(&self, odds: Expr) -> Expr {
        self.roll_below(nanos(CERTAIN)).compared(Comparison::Less, odds)
    }

    /// Rolls, if it is a range.
    pub fn drawn(&self, Spread { least, most }: Spread) -> Expr {
        let Some(most) = most else { return self.amount(least) };
        let span = match least.knob.or(most.knob) {
            Some(_) => self.amount(most).minus(self.amount(least)),
            None => nanos(most.value - least.value),
        };
        if least == 0.into() {
            self.roll_below(span)
        } else {
            self.roll_below(span).plus(self.amount(least))
        }
    }

    /// The last test of an edge from `source`.
    pub fn chance(&self, odds: Amount, edge: TransitionId, source: StateId) -> Expr {
        let (program, dice) = (&self.program, &self.cells.dice);
        let changed = match Miss::of(&self.machine[edge]) {
            Some(Miss::ResetsClock) => {
                program.clock_in(edge, source).map(|it| self.cells.clocks[it.index()])
            }
            Some(Miss::ShutsGate) => program.gate_in(edge, source).map(|it| dice.misses[&it]),
            Some(Miss::ChangesNothing) | None => None,
        };
        match changed {
            Some(cell) => Expr::Query(dice.attempts[&cell].clone(), vec![self.amount(odds)]),
            None => self.hits(self.amount(odds)),
        }
    }

    /// `time` is that in the gate's source.
    pub fn is_open(&self, gate: GateId, time: Expr) -> Expr {
        let dice = &self.cells.dice;
        let has_waited =
            dice.waits.get(&gate).map(|&it| time.compared(Comparison::GreaterOrEqual, it.into()));
        Expr::all(
            has_waited
                .into_iter()
                .chain(dice.misses.get(&gate).map(|&it| Expr::from(it).negated())),
        )
    }

    pub fn draw_gates(&self, state: StateId) -> Vec<Statement> {
        let gates = self.program.gates_from(state).into_iter();
        let draw = |gate| {
            Some(set(*self.cells.dice.waits.get(&gate)?, self.drawn(self.program[gate].wait?)))
        };
        gates.filter_map(draw).collect()
    }

    pub fn reset_gates(&self, is_left: impl Fn(SlotId) -> bool) -> Vec<Statement> {
        let gates = self.cells.dice.waits.iter().chain(&self.cells.dice.misses);
        let left = gates.filter(|&(&gate, _)| is_left(self.program[gate].slot));
        left.map(|(_, &cell)| set(cell, self.cells[cell].initial.clone())).collect()
    }

    /// Runs what `take` gives for one of the shares of `lead`, or for itself if it has none.
    pub fn pick(
        &self,
        lead: TransitionId,
        take: impl Fn(TransitionId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let shares: Vec<_> = self
            .machine
            .shares_of(lead)
            .filter_map(|id| Some((id, self.machine[id].share?.weight)))
            .collect();
        let Some((&(last, _), earlier)) = shares.split_last() else { return take(lead) };
        let sum_up_to = |count: usize| {
            let (knobs, fixed): (Vec<Amount>, Vec<_>) =
                shares[..count].iter().map(|it| it.1).partition(|it| it.knob.is_some());
            let fixed = Some(fixed.iter().map(|it| it.value).sum()).filter(|&sum| sum > 0);
            let terms = knobs.into_iter().map(|it| Helper::Weight.of([self.amount(it)]));
            terms.chain(fixed.map(nanos)).reduce(Expr::plus).unwrap_or(NO_TIME)
        };
        let rolled = self.roll_below(sum_up_to(shares.len()));
        let ways = earlier.iter().enumerate().filter(|(_, (_, weight))| *weight != 0.into());
        let choice = ways.rev().fold(take(last), |later, (place, &(id, _))| {
            either(local("pick").compared(Comparison::Less, sum_up_to(place + 1)), take(id), later)
        });
        match choice == take(last) {
            true => [vec![Statement::Call(self.names.fixed("roll below"), vec![nanos(1)])], choice]
                .concat(),
            false => [vec![declare("pick", Type::Nanos, rolled)], choice].concat(),
        }
    }
}
