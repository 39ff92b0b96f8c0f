//! The test's three questions for two states, each "no" with an input that shows it.

use super::{Comparison, Input, Verdict};
use crate::analysis::alike::{Moment, Response, moments};
use crate::analysis::choices::{Stack, Table};
use crate::analysis::logic::Set;
use crate::model::name::{as_word, clipped, listed, shown};
use crate::model::time::as_duration;
use crate::model::{EventId, Machine, Move, StateId, TransitionId, VariableId};

/// Each is none for a yes, and otherwise says what differs.
pub struct Answers {
    pub entry: Option<String>,
    pub leaving: Option<String>,
    pub response: Option<String>,
    /// Of the closest group that holds both.
    pub verdict: Option<Verdict>,
}

/// Values and a moment at which two states each pick a transition, or none.
struct Case {
    moment: Moment,
    event: Option<EventId>,
    set: Set,
    picks: [Option<TransitionId>; 2],
}

impl Comparison<'_> {
    pub fn answers(&self, states: [StateId; 2]) -> Answers {
        let machine = self.choices.machine;
        let cases = self.cases(states);
        let leaves = |pick: Option<TransitionId>| {
            pick.is_some_and(|id| machine[id].movement != Move::Internal)
        };
        let response = |pick: Option<TransitionId>| {
            pick.map(|id| {
                (
                    Response::of(machine, id),
                    machine[id].movement.target().map(|it| self.block[it.index()]),
                )
            })
        };
        let leaving = cases.iter().find(|case| leaves(case.picks[0]) != leaves(case.picks[1]));
        let mut differing =
            cases.iter().filter(|case| response(case.picks[0]) != response(case.picks[1]));
        // What they do themselves shows more than where it leads, and a new case more than a repeat.
        let is_direct = |case: &&Case| {
            response(case.picks[0]).map(|it| it.0) != response(case.picks[1]).map(|it| it.0)
        };
        let is_new = |case: &&Case| leaving.is_none_or(|shown| !std::ptr::eq(shown, *case));
        let response = differing
            .clone()
            .filter(is_direct)
            .find(is_new)
            .or(differing.clone().find(is_direct))
            .or(differing.next());
        let mut holding =
            self.groups.iter().filter(|group| states.iter().all(|it| group.states.contains(it)));
        Answers {
            entry: self.entry_difference(states),
            leaving: leaving.map(|case| self.in_words(case, states)),
            response: hook_difference(machine, states)
                .or(response.map(|case| self.in_words(case, states))),
            verdict: holding.next().map(|group| group.verdict),
        }
    }

    fn entry_difference(&self, states: [StateId; 2]) -> Option<String> {
        let machine = self.choices.machine;
        let is_variant = |group: &super::Group| {
            group.verdict == Verdict::Variants && states.iter().all(|it| group.states.contains(it))
        };
        if self.groups.iter().any(is_variant) {
            return None;
        }
        let own = states.map(|state| self.block[state.index()]);
        let only = |one: StateId, other: StateId| {
            let (name, other_name) = (shown(&machine[one].name), shown(&machine[other].name));
            let (is_initial, is_external, ways) = self.entry(other, &self.block, &own);
            let is_new = |&&(source, id): &&(StateId, TransitionId)| {
                let block = self.block[source.index()];
                !own.contains(&block) && !ways.contains(&(block, Input::of(machine, id)))
            };
            if one == machine.initial && !is_initial {
                Some(format!("{name} is the initial state"))
            } else if machine[one].external && !is_external {
                Some(format!("{name} is external, and {other_name} is not"))
            } else {
                let &(source, id) = self.ways_in[one.index()].iter().find(is_new)?;
                let (source, input) =
                    (shown(&machine[source].name), Input::of(machine, id).in_words(machine));
                Some(format!("{name} is entered from {source} {input}, and {other_name} is not"))
            }
        };
        only(states[0], states[1]).or_else(|| only(states[1], states[0]))
    }

    fn cases(&self, states: [StateId; 2]) -> Vec<Case> {
        let (choices, space) = (&self.choices, self.choices.space);
        let mut cases = Vec::new();
        for moment in moments(choices, &states).into_iter().take_while(|_| !space.is_spent()) {
            let tables = states.map(|state| choices.table_at(state, moment));
            let mut events: Vec<_> =
                tables.iter().flat_map(|it| &it.branches).map(|it| it.event).collect();
            events.sort_unstable();
            events.dedup();
            for event in events {
                let [first, second] =
                    [&tables[0], &tables[1]].map(|table| self.picks(table, event));
                for (&(one, when), &(other, too)) in
                    first.iter().flat_map(|a| second.iter().map(move |b| (a, b)))
                {
                    let set = space.and(when, too);
                    cases.extend((!set.is_empty()).then_some(Case {
                        moment,
                        event,
                        set,
                        picks: [one, other],
                    }));
                }
            }
        }
        cases
    }

    /// What a table picks for an input, and where.
    fn picks(&self, table: &Table, event: Option<EventId>) -> Vec<(Option<TransitionId>, Set)> {
        let space = self.choices.space;
        let branches =
            table.branches.iter().filter(|it| it.event == event && it.transition.is_some());
        let mut picks: Vec<_> = branches.map(|it| (it.transition, it.taken)).collect();
        picks.push((
            None,
            space.minus(self.choices.assumed, space.any(picks.iter().map(|it| it.1))),
        ));
        picks
    }

    fn in_words(&self, case: &Case, states: [StateId; 2]) -> String {
        let (machine, space) = (self.choices.machine, self.choices.space);
        let mut words = case
            .event
            .map_or("on a tick".to_owned(), |event| format!("on {}", shown(&machine[event].name)));
        let values = space.describe(case.set, self.choices.assumed);
        if !values.is_empty() {
            words += &format!(" when {}", clipped(&values, 240));
        }
        let (stack, time) = case.moment;
        if time > 0 {
            let waited =
                case.picks.iter().flatten().map(|&id| machine[id].after).max().unwrap_or(0);
            let ticks = time + u64::from(case.event.is_none());
            let is_that_after = waited.div_ceil(machine.tick_length()) == ticks;
            let time = if is_that_after { waited } else { ticks * machine.tick_length() };
            words += &format!(" after {}", as_duration(time, machine.tick_length()));
        }
        words += match stack {
            Stack::Empty => "",
            Stack::PartFull => " above a suspended state",
            Stack::Full => " with the stack full",
        };
        let does = |side: usize| {
            let name = shown(&machine[states[side]].name);
            match case.picks[side] {
                Some(id) => format!("{name} {}", deed(machine, id)),
                None if case.event.is_some() => format!("{name} ignores it"),
                None => format!("{name} stays"),
            }
        };
        let targets = case.picks.map(|pick| pick.and_then(|id| machine[id].movement.target()));
        let is_only_the_target = matches!(case.picks, [Some(a), Some(b)] if Response::of(machine, a) == Response::of(machine, b));
        let ending = if is_only_the_target && targets[0] != targets[1] {
            ", and those two are not alike"
        } else {
            ""
        };
        format!("{words}, {} but {}{ending}", does(0), does(1))
    }
}

fn deed(machine: &Machine, id: TransitionId) -> String {
    let transition = &machine[id];
    let name = |state: StateId| shown(&machine[state].name);
    let movement = match transition.movement {
        Move::To(target) => format!("goes to {}", name(target)),
        Move::Push(target) => format!("pushes {}", name(target)),
        Move::Reset(target) => format!("resets to {}", name(target)),
        Move::Pop => "pops".to_owned(),
        Move::Internal => "stays".to_owned(),
    };
    let actions = (!transition.actions.is_empty())
        .then(|| format!("does {}", shown(&machine.spell_actions(&transition.actions))));
    let triggers =
        transition.guard.triggers.iter().map(|&it| format!("uses up {}", shown(&machine[it].name)));
    listed([movement].into_iter().chain(actions).chain(triggers), "and")
}

fn hook_difference(machine: &Machine, states: [StateId; 2]) -> Option<String> {
    let [one, other] = states.map(|state| &machine[state]);
    let mut lists = one.action_lists().into_iter().zip(other.action_lists());
    let ((key, first), (_, second)) = lists.find(|(a, b)| a != b)?;
    let does = |actions: &[_]| {
        if actions.is_empty() {
            "nothing".to_owned()
        } else {
            shown(&machine.spell_actions(actions))
        }
    };
    Some(format!(
        "on {key}, {} does {} but {} does {}",
        shown(&one.name),
        does(first),
        shown(&other.name),
        does(second)
    ))
}

impl Input {
    /// "on jump", "on a tick", "on pressed(start)".
    pub fn in_words(&self, machine: &Machine) -> String {
        match self {
            Self::Event(event) => format!("on {}", shown(&machine[*event].name)),
            Self::Tick { triggers, edges } if triggers.is_empty() && edges.is_empty() => {
                "on a tick".to_owned()
            }
            Self::Tick { triggers, edges } => {
                let name = |id: VariableId| shown(&as_word(&machine[id].name));
                let edges = edges.iter().map(|&(id, is_press)| {
                    format!("{}({})", if is_press { "pressed" } else { "released" }, name(id))
                });
                format!("on {}", listed(triggers.iter().map(|&id| name(id)).chain(edges), "and"))
            }
        }
    }
}
