//! The test's three questions for two states, each "no" with an input that shows it.

use super::alike::watched;
use super::responses::{Response, Responses};
use super::verbatim;
use super::{Comparison, Input, Likeness};
use crate::analysis::Decided;
use crate::analysis::logic::{Set, least};
use crate::analysis::settings;
use crate::analysis::system::{Act, Quantity, System};
use crate::model::name::{as_word, clipped, listed, shown};
use crate::model::time::as_duration;
use crate::model::{Machine, Move, StateId, TransitionId, VariableId, limits};

/// Each is none for a yes, and otherwise says what differs.
pub struct Answers {
    pub entry: Option<String>,
    pub leaving: Option<String>,
    pub response: Option<String>,
    /// Of the closest group that holds both.
    pub verdict: Option<Likeness>,
}

/// Where two states each pick a transition, or none.
struct Case<'c, 'm> {
    /// That of its setting.
    system: &'c System<'m>,
    /// The least height of the stack at which they do, and then the least time, in ticks.
    moment: (u64, u64),
    act: Act,
    set: Set,
    picks: [Option<TransitionId>; 2],
}

impl Comparison<'_> {
    /// The two have to be leaves with one parent.
    pub fn answers(&self, states: [StateId; 2]) -> Decided<Answers> {
        let machine = self.machine;
        let edges = states.map(|state| verbatim::edges(machine, state));
        let is_verbatim = edges.iter().any(|it| !it.is_empty());
        let verbatim = is_verbatim.then(|| self.verbatim_difference(states)).flatten();
        let mut cases = Vec::new();
        for responses in self.responses.iter().filter(|_| !is_verbatim) {
            cases.extend(cases_of(responses, states)?);
        }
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
        let in_words =
            |case: Option<&Case>| case.map(|case| self.in_words(case, states)).transpose();
        Ok(Answers {
            entry: self.entry_difference(states)?,
            leaving: in_words(leaving)?,
            response: hook_difference(machine, states)
                .or(in_words(response)?)
                .or(verbatim)
                .or_else(|| role_difference(machine, states)),
            verdict: holding.next().map(|group| group.verdict),
        })
    }

    /// The first of their transitions that are not one for one.
    fn verbatim_difference(&self, states: [StateId; 2]) -> Option<String> {
        let machine = self.machine;
        let edges = states.map(|state| verbatim::tried(machine, state));
        let meaning = |side: usize, place: usize| {
            let &id = edges[side].get(place)?;
            let target = machine[id].movement.target().map(|it| self.block[it.index()]);
            Some((verbatim::occasion(machine, id, states[side]), Response::of(machine, id), target))
        };
        let place =
            (0..edges[0].len().max(edges[1].len())).find(|&it| meaning(0, it) != meaning(1, it))?;
        let [one, other] = [0, 1].map(|side| {
            let name = shown(&machine[states[side]].name);
            match edges[side].get(place).zip(meaning(side, place)) {
                Some((&id, (occasion, ..))) => {
                    format!("{name} {} ({})", deed(machine, id), shown(&occasion))
                }
                None => format!("{name} has no further transition"),
            }
        });
        Some(format!("{one} but {other}"))
    }

    fn entry_difference(&self, states @ [first, second]: [StateId; 2]) -> Decided<Option<String>> {
        let is_variant = |group: &super::Group| {
            group.verdict == Likeness::Variants && states.iter().all(|it| group.states.contains(it))
        };
        if self.groups.iter().any(is_variant) {
            return Ok(None);
        }
        Ok(self.entry_of_only(first, second)?.or(self.entry_of_only(second, first)?))
    }

    fn entry_of_only(&self, one: StateId, other: StateId) -> Decided<Option<String>> {
        let machine = self.machine;
        let (name, other_name) = (shown(&machine[one].name), shown(&machine[other].name));
        let own = [one, other].map(|state| self.block[state.index()]);
        let (entry, others) =
            (self.entry(one, &self.block, &own)?, self.entry(other, &self.block, &own)?);
        if entry.is_initial {
            return Ok(Some(format!("{name} is the initial state")));
        }
        if entry.is_external && !others.is_external {
            return Ok(Some(format!("{name} is external, and {other_name} is not")));
        }
        Ok(self.ways_in(one)?.iter().find_map(|&(source, id)| {
            let mut ways = Input::all_of(machine, id)
                .into_iter()
                .map(|input| (self.block[source.index()], input));
            let (_, input) =
                ways.find(|way| entry.ways.contains(way) && !others.ways.contains(way))?;
            let (source, input) = (shown(&machine[source].name), input.in_words(machine));
            Some(format!("{name} is entered from {source} {input}, and {other_name} is not"))
        }))
    }

    fn circumstances(&self, case: &Case) -> Decided<String> {
        let (machine, system) = (case.system.machine, case.system);
        let tick = machine.tick_length();
        let mut words = case
            .act
            .event()
            .map_or("on a tick".to_owned(), |event| format!("on {}", shown(&machine[event].name)));
        let values = system.describe(case.set, &system.member_of(case.set)?)?;
        if !values.is_empty() {
            words += &format!(" when {}", clipped(&values, 240));
        }
        let picked = || case.picks.iter().flatten().map(|&id| &machine[id]);
        if let Some(held) =
            picked().filter_map(|transition| transition.held_for).max_by_key(|it| it.value)
        {
            words += &format!(" for {}", held.as_duration(machine));
        }
        let (depth, ticks) = case.moment;
        if ticks > 0 {
            let written = picked()
                .map(|transition| transition.after.least.value)
                .find(|after| after.div_ceil(machine.dt()) == ticks);
            words +=
                &format!(" after {}", as_duration(written.unwrap_or(ticks * machine.dt()), tick));
        }
        if machine.frame_rate != machine.tick_rate {
            words += &settings::phrase(&[machine.frame_rate]);
        }
        Ok(words
            + match depth as usize {
                0 => "",
                limits::STACK_DEPTH.. => " with the stack full",
                _ => " above a suspended state",
            })
    }

    fn in_words(&self, case: &Case, states: [StateId; 2]) -> Decided<String> {
        let (machine, words) = (self.machine, self.circumstances(case)?);
        let does = |side: usize| {
            let name = shown(&machine[states[side]].name);
            match case.picks[side] {
                Some(id) => format!("{name} {}", deed(machine, id)),
                None if case.act != Act::Tick => format!("{name} ignores it"),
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
        Ok(format!("{words}, {} but {}{ending}", does(0), does(1)))
    }
}

fn cases_of<'c, 'm>(
    responses: &'c Responses<'m>,
    states: [StateId; 2],
) -> Decided<Vec<Case<'c, 'm>>> {
    let system = &*responses.system;
    let tables = [responses.table(states[0])?, responses.table(states[1])?];
    let mut acts: Vec<Act> =
        tables.iter().flat_map(|table| table.iter().map(|branch| branch.act)).collect();
    acts.sort_unstable();
    acts.dedup();
    let mut cases = Vec::new();
    for act in acts {
        let others = picks(responses, states[1], act)?;
        for (one, when) in picks(responses, states[0], act)? {
            for &(other, too) in &others {
                let set = system.and(when, too)?;
                if set.is_empty() {
                    continue;
                }
                let (depth, set) = lowest(system, Quantity::Depth, set)?;
                let (time, set) =
                    lowest(system, Quantity::Time(system.program.layout.slot_of(states[0])), set)?;
                // Any tick takes the time of one.
                let time = if act == Act::Tick && time == 1 { 0 } else { time };
                cases.push(Case { system, moment: (depth, time), act, set, picks: [one, other] });
            }
        }
    }
    cases.sort_by_key(|case| case.moment);
    Ok(cases)
}

/// The least value that a quantity has in `set`, and the part of `set` where it has that.
fn lowest(system: &System, quantity: Quantity, set: Set) -> Decided<(u64, Set)> {
    let most = system.id(quantity).map_or(0, |id| *system[id].ranks.end() as u64);
    let up_to = |value: u64| system.minus(set, system.at_least(quantity, value as i64 + 1)?);
    let value = least(0..=most, |value| Ok(!up_to(value)?.is_empty()))?;
    Ok((value, up_to(value)?))
}

/// What a state picks on one kind of step, and where.
fn picks(
    responses: &Responses,
    state: StateId,
    act: Act,
) -> Decided<Vec<(Option<TransitionId>, Set)>> {
    let (system, table) = (&responses.system, responses.table(state)?);
    let mut picks: Vec<_> =
        table.iter().filter(|it| it.act == act).map(|it| (Some(it.edge), it.taken)).collect();
    let taken = system.any(picks.iter().map(|&(_, set)| Ok(set)))?;
    picks.push((None, system.minus(responses.possible(state, act)?, taken)?));
    Ok(picks)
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

/// What sets one apart in the eyes of the rest of the machine.
fn role_difference(machine: &Machine, states: [StateId; 2]) -> Option<String> {
    let watched = watched(machine);
    [states, [states[1], states[0]]].into_iter().find_map(|[one, other]| {
        let role = match (&machine[one], &machine[other]) {
            (own, others) if own.instant && !others.instant => "is `instant`",
            (own, others) if own.is_final && !others.is_final && own.parent.is_some() => {
                "is `final`"
            }
            _ => watched.get(&one)?,
        };
        Some(format!("{} {role}", shown(&machine[one].name)))
    })
}

impl Input {
    /// "on jump", "on a tick", "on pressed(start)".
    fn in_words(&self, machine: &Machine) -> String {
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
