//! Every way that one step can go in both machines.
//!
//! The engine makes the step, and asks a judge about each condition. Where the inputs allow either
//! answer, the step is made again with the other: symbolic execution (King 1976).

use super::Product;
use super::rolls::{Numbers, Thrower};
use super::unknowns::Unknowns;
use crate::analysis::logic::Set;
use crate::analysis::system::{Act, ranks_of};
use crate::analysis::{Decided, Undecided};
use crate::engine::{Runner, Snapshot, Watcher};
use crate::model::{
    Action, Comparison, Condition, Kind, Operator, StateId, TransitionId, Value, VariableId,
};
use crate::program::{Roll, Test};

/// What a step costs, apart from its conditions.
pub const WORK_A_STEP: u64 = 25;

pub type Pair = [Snapshot; 2];

/// The machines after a step that is made within `set`.
pub struct Fork<'a> {
    pub set: Set,
    pub numbers: Numbers,
    pub runners: [Runner<'a>; 2],
    /// An open signal is set there, and the game finds it cleared in just one of them.
    pub parts_a_signal: bool,
}

/// A step to be made, in the host's terms.
#[derive(Clone, Copy)]
pub struct Trial<'t> {
    pub act: Act,
    pub set: Set,
    /// Triggers and cues of the host whose bits say whether they are set.
    pub open_signals: &'t [VariableId],
    /// What stands in for the values in the snapshots, if anything.
    pub unknowns: Option<&'t Unknowns<'t>>,
}

impl<'a> Product<'a> {
    pub fn runners(&self, pair: &Pair) -> [Runner<'a>; 2] {
        [0, 1]
            .map(|side| Runner::resume(self.inventories[side].program.clone(), pair[side].clone()))
    }

    /// The tick, the events that either machine could answer, and travel.
    pub fn acts(&self, runners: &[Runner; 2]) -> Decided<Vec<Act>> {
        let (host, mut acts) = (&self.interface.host, vec![Act::Tick]);
        let heard = runners.each_ref().map(|runner| {
            let edges = runner.candidates();
            edges
                .iter()
                .flat_map(|&edge| &runner.machine()[edge].events)
                .copied()
                .collect::<Vec<_>>()
        });
        self.budget().charge((host.events.len() + heard[0].len() + heard[1].len()) as u64)?;
        for (id, own) in host.event_ids().zip(&self.interface.events) {
            if own
                .iter()
                .zip(&heard)
                .any(|(own, heard)| own.is_some_and(|own| heard.contains(&own)))
            {
                acts.push(Act::Send(id));
            }
        }
        acts.extend(self.interface.travel.iter().map(|&[target, _]| Act::Travel(target)));
        Ok(acts)
    }

    /// Sets a variable of the host, in each machine that has it.
    pub fn set(&self, runners: &mut [Runner; 2], id: VariableId, value: Value) {
        for (runner, own) in runners.iter_mut().zip(self.interface.variables[id.index()]) {
            if let Some(own) = own {
                runner.set(own, runner.machine()[own].adopt(value, &self.interface.host[id]));
            }
        }
    }

    pub fn travel_target(&self, side: usize, target: StateId) -> Option<StateId> {
        let place =
            self.interface.travel.binary_search_by_key(&target, |targets| targets[0]).ok()?;
        Some(self.interface.travel[place][side])
    }

    pub fn forks(&self, here: &[Runner<'a>; 2], trial: Trial) -> Decided<Vec<Fork<'a>>> {
        let mut here = here.clone();
        trial.open_signals.iter().for_each(|&id| self.set(&mut here, id, Value::Bool(true)));
        let mut forks = Vec::new();
        for (set, numbers, old) in self.forks_of(0, &here[0], trial, Numbers::new())? {
            for (set, numbers, new) in
                self.forks_of(1, &here[1], Trial { set, ..trial }, numbers)?
            {
                let mut fork =
                    Fork { set, numbers, runners: [old.clone(), new], parts_a_signal: false };
                self.settle(&mut fork, trial.open_signals)?;
                forks.push(fork);
            }
        }
        Ok(forks)
    }

    /// Clears the open signals, but for one that tells the machines apart.
    fn settle(&self, fork: &mut Fork<'a>, signals: &[VariableId]) -> Decided<()> {
        let views = if signals.is_empty() { Vec::new() } else { self.views(None, &fork.runners) };
        for &signal in signals {
            if let ([Some(old), Some(new)], Some(input)) =
                (self.interface.variables[signal.index()], self.inputs.get(signal))
                && (fork.runners[0].value(old) != fork.runners[1].value(new)
                    || views.iter().any(|it| self.sees_apart(it, signal)))
            {
                let was_set = self.inputs.and(fork.set, self.inputs.bit(input.bit())?)?;
                if !was_set.is_empty() {
                    (fork.set, fork.parts_a_signal) = (was_set, true);
                    continue;
                }
            }
            self.set(&mut fork.runners, signal, Value::Bool(false));
        }
        Ok(())
    }

    fn forks_of(
        &self,
        side: usize,
        here: &Runner<'a>,
        trial: Trial,
        numbers: Numbers,
    ) -> Decided<Vec<(Set, Numbers, Runner<'a>)>> {
        let (mut pending, mut forks) = (vec![(Vec::new(), trial.set, numbers)], Vec::new());
        while let Some((answers, set, numbers)) =
            pending.pop().filter(|(_, set, _)| !set.is_empty())
        {
            self.budget().charge(
                WORK_A_STEP + 2 * answers.len() as u64 + here.snapshot().values.len() as u64 / 4,
            )?;
            let trial = Trial { set, ..trial };
            let mut judge = Judge {
                product: self,
                side,
                trial,
                answers,
                asked: 0,
                thrower: Thrower {
                    product: self,
                    side,
                    numbers,
                    counts_ranges: trial.unknowns.is_none(),
                },
                pending: &mut pending,
                failure: None,
            };
            let mut runner = Runner::resume(here.program().clone(), here.snapshot().clone());
            match trial.act {
                // Where times are unknown, the snapshots hold labels, which must not grow.
                Act::Tick if trial.unknowns.is_some() => runner.tick(0, &mut judge),
                Act::Tick => runner.tick(runner.machine().dt(), &mut judge),
                Act::Send(event) => {
                    if let Some(own) = self.interface.events[event.index()][side] {
                        runner.send(own, &[], &mut judge);
                    }
                }
                Act::Travel(target) => {
                    runner.travel(
                        self.travel_target(side, target).unwrap_or(target),
                        &Vec::new(),
                        &mut judge,
                    );
                }
            }
            judge.failure.map_or(Ok(()), Err)?;
            forks.push((judge.trial.set, judge.thrower.numbers, runner));
        }
        Ok(forks)
    }

    /// Where a condition holds at the point that `runner` has come to.
    pub fn holding(
        &self,
        side: usize,
        condition: &Condition,
        runner: &Runner,
        trial: Trial,
    ) -> Decided<Set> {
        let machine = self.machines[side];
        let is_open = |own: VariableId| {
            trial.open_signals.contains(&self.interface.in_host[side][own.index()])
        };
        self.inputs.condition(side, condition, &|term| {
            if let Some(set) = trial.unknowns.and_then(|unknowns| unknowns.term(side, term, runner))
            {
                return Some(set);
            }
            let is_up_to_the_game = match *term {
                Condition::Pressed(button) if !runner.lets_edge_hold(button, true) => {
                    return Some(Ok(Set::NONE));
                }
                Condition::Released(button) if !runner.lets_edge_hold(button, false) => {
                    return Some(Ok(Set::NONE));
                }
                Condition::Relate(left, comparison, right)
                    if machine[left].is_var != machine[right].is_var =>
                {
                    let against_a_value = match machine[left].is_var {
                        true => {
                            Condition::Compare(right, comparison.mirrored(), runner.value(left))
                        }
                        false => Condition::Compare(left, comparison, runner.value(right)),
                    };
                    return Some(self.inputs.condition(side, &against_a_value, &|_| None));
                }
                _ => term.variable().is_some_and(|own| match machine[own].kind {
                    Kind::Trigger | Kind::Cue => runner.value(own).is_true() && is_open(own),
                    _ => !machine[own].is_var,
                }),
            };
            (!is_up_to_the_game).then(|| Ok(Set::constant(runner.holds(term))))
        })
    }
}

struct Judge<'j, 'a> {
    product: &'j Product<'a>,
    side: usize,
    /// Its set is where all of the answers are right.
    trial: Trial<'j>,
    answers: Vec<bool>,
    asked: usize,
    thrower: Thrower<'j, 'a>,
    /// The other ways that the step can go: the answers to begin with, and where those are right.
    pending: &'j mut Vec<(Vec<bool>, Set, Numbers)>,
    failure: Option<Undecided>,
}

impl Judge<'_, '_> {
    fn answer(&mut self, holding: impl FnOnce(&Self) -> Decided<Set>) -> bool {
        if self.asked == self.answers.len() {
            let answer = holding(self).and_then(|holds| self.fork(holds));
            self.failure = self.failure.or(answer.err());
            self.answers.push(answer.unwrap_or(false));
        }
        self.asked += 1;
        self.answers[self.asked - 1]
    }

    fn fork(&mut self, holds: Set) -> Decided<bool> {
        let logic = &self.product.inputs;
        let (yes, no) = (logic.and(self.trial.set, holds)?, logic.minus(self.trial.set, holds)?);
        if yes.is_empty() {
            return Ok(false);
        }
        if !no.is_empty() {
            self.pending.push((
                [&self.answers[..], &[false]].concat(),
                no,
                self.thrower.numbers.clone(),
            ));
        }
        self.trial.set = yes;
        Ok(true)
    }
}

impl Watcher for Judge<'_, '_> {
    fn passes(
        &mut self,
        runner: &Runner,
        tests: &[Test],
        id: TransitionId,
        source: StateId,
    ) -> bool {
        let unknowns = self.trial.unknowns;
        let is_judged = |test: Test| {
            matches!(test, Test::Holds(_))
                || unknowns.is_some_and(|it| it.judges(test, (id, source), runner))
        };
        if !tests.iter().all(|test| is_judged(*test) || runner.passes(test, id, source)) {
            return false;
        }
        self.answer(|judge| {
            let tests = tests.iter().copied().filter(|&test| is_judged(test));
            judge.product.inputs.all(tests.map(|test| match (test, unknowns) {
                (Test::Holds(condition), _) => {
                    judge.product.holding(judge.side, condition, runner, judge.trial)
                }
                (_, Some(unknowns)) => unknowns.test(test, (id, source), runner, judge.trial.act),
                (_, None) => Ok(Set::ALL),
            }))
        })
    }

    fn rolls(&mut self, runner: &Runner, roll: Roll) -> Option<u32> {
        let (number, others) = self.thrower.throw(runner, roll);
        self.pending.extend(others.map(|it| (self.answers.clone(), self.trial.set, it)));
        Some(number)
    }

    /// An input is found by halves, among the values that make a difference.
    fn reads(&mut self, runner: &Runner, action: Action) -> Option<Value> {
        let (Action::Assign(var, operator, source), machine) = (action, runner.machine()) else {
            return None;
        };
        if machine[source].is_var || self.trial.unknowns.is_some_and(|it| it.shares(self.side, var))
        {
            return None;
        }
        let holds = |judge: &Self, comparison, rank| {
            let term =
                Condition::Compare(source, comparison, machine[source].default.with_rank(rank));
            judge.product.inputs.condition(judge.side, &term, &|_| None)
        };
        let ((least, most), own) =
            (ranks_of(&machine[var].kind).into_inner(), ranks_of(&machine[source].kind));
        if !matches!(machine[var].kind, Kind::Int { .. }) {
            let rank = own
                .into_iter()
                .find(|&rank| self.answer(|it| holds(it, Comparison::Equal, rank)))?;
            return Some(machine[source].default.with_rank(rank));
        }
        let telling = if operator == Operator::Becomes {
            [least, most]
        } else {
            [least - most, most - least]
        };
        let [mut low, mut high] = telling.map(|it| it.clamp(*own.start(), *own.end()));
        while low < high {
            let middle = low + (high - low) / 2;
            if self.answer(|it| holds(it, Comparison::LessOrEqual, middle)) {
                high = middle
            } else {
                low = middle + 1
            }
        }
        Some(Value::Int(low as i32))
    }

    fn runs(&mut self, runner: &Runner, condition: &Condition) -> bool {
        self.trial.unknowns.is_none()
            && self
                .answer(|judge| judge.product.holding(judge.side, condition, runner, judge.trial))
    }
}
