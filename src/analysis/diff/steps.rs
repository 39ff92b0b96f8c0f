//! The steps that two machines can make together.
//!
//! Triggers and cues are part of each snapshot, but one is set only at the last step where setting
//! it could still make a difference. That keeps their combinations out of the search.

use super::product::{Product, WORK_A_PAIR};
use crate::analysis::logic::{Register, Set, role};
use crate::analysis::runs::{Act, Planned};
use crate::engine::Runner;
use crate::model::{EventId, Kind, Move, TransitionId, Value, VariableId};

/// The transition that each machine takes, if any.
pub type Picks = [Option<TransitionId>; 2];

/// A step, and the machines after it.
pub struct Successor<'a> {
    pub step: Planned,
    pub picks: Picks,
    pub runners: [Runner<'a>; 2],
}

/// What setting a trigger or a cue before a step means for the steps after it.
#[derive(PartialEq, Eq)]
enum Signal {
    /// Neither machine keeps it.
    Forgotten,
    /// It could as well be set later.
    CanWait,
    Matters,
}

impl<'a> Product<'a> {
    pub fn movements(&self, picks: Picks) -> [Move; 2] {
        [0, 1].map(|side| {
            picks[side].map_or(Move::Internal, |id| self.sides[side].machine[id].movement)
        })
    }

    /// With `is_for_old`, only the events that the old machine knows are sent.
    pub fn successors(
        &self,
        here: &[Runner<'a>; 2],
        set: Set,
        is_for_old: bool,
    ) -> Vec<Successor<'a>> {
        let interface = self.interface;
        let mut successors = Vec::new();
        let is_heard = |events: &[Option<EventId>; 2]| {
            let hears = |(runner, event): (&Runner, &Option<EventId>)| {
                event.is_some()
                    && runner.machine()[runner.state()]
                        .outgoing
                        .iter()
                        .any(|&id| runner.machine()[id].event == *event)
            };
            (events[0].is_some() || !is_for_old) && here.iter().zip(events).any(hears)
        };
        self.space().charge(interface.events.len() as u64);
        let events = interface.events.iter().enumerate().filter(|(_, it)| is_heard(it));
        let events = events.map(|(place, own)| (Act::Send(EventId::new(place)), *own));
        for (act, own) in [(Act::Ticks(1), [None; 2])].into_iter().chain(events) {
            let [first, second] = [0, 1].map(|side| self.picks(&here[side], act, own[side], set));
            for (&(one, when), &(other, too)) in
                first.iter().flat_map(|a| second.iter().map(move |b| (a, b)))
            {
                let step = Planned { act, set: self.space().and(when, too) };
                successors.extend(self.make(here, step, [one, other]));
            }
        }
        for &[target, _] in &interface.travel {
            let mut runners = here.clone();
            self.space().charge(WORK_A_PAIR);
            self.travel(&mut runners, target);
            let set = self.space().with_none_of(set, role::TRIGGER | role::CUE);
            successors.push(Successor {
                step: Planned { act: Act::Travel(target), set },
                picks: [None; 2],
                runners,
            });
        }
        successors.retain(|it| !it.step.set.is_empty());
        successors
    }

    /// What one machine picks, and where. A trigger or cue that it has not got may be set now.
    fn picks(
        &self,
        runner: &Runner,
        act: Act,
        event: Option<EventId>,
        mut open: Set,
    ) -> Vec<(Option<TransitionId>, Set)> {
        let (machine, space) = (runner.machine(), self.space());
        let is_tick = matches!(act, Act::Ticks(_));
        let time = runner.time_in_state() + if is_tick { machine.tick_length() } else { 0 };
        let known = |id: VariableId| {
            let is_pending =
                matches!(machine[id].kind, Kind::Trigger | Kind::Cue) && runner.value(id).is_true();
            (machine[id].is_var || is_pending).then(|| runner.value(id))
        };
        let mut picks = Vec::new();
        for &id in machine[runner.state()].outgoing.iter().filter(|_| is_tick || event.is_some()) {
            let transition = &machine[id];
            space.charge(1);
            if transition.event == event
                && time >= transition.after
                && transition.movement.fits(runner.snapshot().suspended.len())
            {
                let holds =
                    space.condition_given(machine, &transition.guard.condition, None, &known);
                picks.push((Some(id), space.and(open, holds)));
                open = space.minus(open, holds);
            }
        }
        picks.push((None, open));
        picks.retain(|(_, set)| !set.is_empty());
        picks
    }

    /// A successor for each choice of the triggers and cues that matter.
    fn make(&self, here: &[Runner<'a>; 2], step: Planned, picks: Picks) -> Vec<Successor<'a>> {
        let cases =
            if step.set.is_empty() { Vec::new() } else { self.cases(here, step.set, picks) };
        let successor = |(set, signals): (Set, Vec<VariableId>)| {
            self.space().charge(WORK_A_PAIR);
            let mut runners = here.clone();
            signals.into_iter().for_each(|id| self.set(&mut runners, id, Value::Bool(true)));
            for (runner, pick) in runners.iter_mut().zip(picks) {
                if matches!(step.act, Act::Ticks(_)) {
                    runner.pass_time(runner.machine().tick_length());
                    runner.finish_tick(pick);
                } else if let Some(id) = pick {
                    runner.finish_event(id);
                }
            }
            Successor { step: Planned { set, ..step }, picks, runners }
        };
        cases.into_iter().take_while(|_| !self.space().is_spent()).map(successor).collect()
    }

    /// Parts of `set`, each with the triggers and cues of the host that are set in it.
    fn cases(&self, here: &[Runner; 2], set: Set, picks: Picks) -> Vec<(Set, Vec<VariableId>)> {
        let space = self.space();
        let read = space.registers_in(set);
        let mut cases = vec![(set, Vec::new())];
        let signals = self.registers().filter(|(it, _)| it.role & (role::TRIGGER | role::CUE) != 0);
        for (register, id) in signals.take_while(|_| !space.is_spent()) {
            let is_read = read.iter().any(|it| std::ptr::eq(*it, register));
            let signal = self.signal(here, picks, (register, id), is_read);
            if signal == Signal::Forgotten || signal == Signal::CanWait && !is_read {
                continue;
            }
            let bit = space.bit(register.level);
            let with = cases.iter().filter(|_| signal == Signal::Matters);
            let with: Vec<_> =
                with.map(|(set, ids)| (space.and(*set, bit), [&ids[..], &[id]].concat())).collect();
            cases.iter_mut().for_each(|(set, _)| *set = space.minus(*set, bit));
            cases.extend(with);
            cases.retain(|(set, _)| !set.is_empty());
            space.charge(cases.len() as u64);
        }
        cases
    }

    fn signal(
        &self,
        here: &[Runner; 2],
        picks: Picks,
        (register, id): (&Register, VariableId),
        is_read: bool,
    ) -> Signal {
        let own = self.interface.variables[id.index()];
        let reads = |side: usize, transition: TransitionId| {
            let read = self.sides[side].machine[transition].guard.condition.variables();
            own[side].is_some_and(|own| read.contains(&own))
        };
        if register.role == role::TRIGGER {
            return match [0, 1].map(|side| picks[side].is_some_and(|it| reads(side, it))) {
                [true, true] => Signal::Forgotten,
                [false, false] => Signal::CanWait,
                _ => Signal::Matters,
            };
        }
        let movements = self.movements(picks);
        let keeps = |side: usize| {
            let outgoing = &self.sides[side].machine[here[side].state()].outgoing;
            matches!(movements[side], Move::Internal | Move::Push(_))
                && outgoing.iter().any(|&it| reads(side, it))
        };
        match movements {
            [Move::Internal, Move::Internal] if !is_read => Signal::CanWait,
            _ if keeps(0) || keeps(1) => Signal::Matters,
            _ => Signal::Forgotten,
        }
    }
}
