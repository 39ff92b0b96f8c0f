//! Why a transition is never taken.

use crate::analysis::system::{Pass, Quantity};
use crate::lint::rules::prelude::*;
use crate::model::name::{code, listed};
use crate::model::{Condition, Kind, VariableId};

#[derive(Default)]
pub struct Cause {
    pub words: String,
    pub help: String,
    /// The transitions that are taken instead.
    pub winners: Vec<TransitionId>,
    /// They are taken at the very moment at which it could be.
    pub is_hidden: bool,
}

type Explanation = fn(&Context, TransitionId, &[StateId]) -> Decided<Option<Cause>>;

impl Cause {
    /// The first that is known to hold. `sources` are those that are reached.
    pub fn of(cx: &Context, id: TransitionId, sources: &[StateId]) -> Self {
        let explanations: [Explanation; 4] = [impossible, hidden, left_too_soon, never_holds];
        let known =
            explanations.into_iter().find_map(|explain| explain(cx, id, sources).ok().flatten());
        known.unwrap_or_else(|| {
            Self::new("no run meets all that it needs".to_owned(), "look at what comes before it")
        })
    }

    fn new(words: String, help: &str) -> Self {
        Self { words, help: help.to_owned(), ..Self::default() }
    }
}

fn impossible(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<Option<Cause>> {
    let (machine, system) = (cx.machine, cx.system()?);
    let (guard, condition) = (system.guard(id)?, cx.condition(id));
    let is_closed = |&source: &StateId| {
        machine[id].closed_in.iter().any(|&closed| machine.is_within(source, closed))
    };
    Ok(Some(if sources.is_empty() {
        Cause::new(cx.profile.words.wildcard_is_empty.to_owned(), cx.profile.help.empty_wildcard)
    } else if sources.iter().all(is_closed) {
        Cause::new("its `except` covers its source".to_owned(), "take that state out of `except`")
    } else if machine[id].chance == Some(0.into()) {
        Cause::new("its `chance` is 0%".to_owned(), "raise it, or remove the transition")
    } else if system.meets(guard, system.assumed)? {
        return Ok(None);
    } else if !guard.is_empty() {
        Cause::new(
            format!("`assume` rules out {condition}"),
            "correct the condition or the assumption",
        )
    } else if let Some(range) = out_of_range(cx, &machine[id].guard.condition)? {
        Cause::new(
            format!("{condition} cannot hold, as {range}"),
            "correct the condition or the range",
        )
    } else {
        Cause::new(
            format!("{condition} can never hold"),
            "correct the condition, or remove the transition",
        )
    }))
}

/// "`health` is from 0 to 100", if a range alone keeps the condition from holding.
fn out_of_range(cx: &Context, condition: &Condition) -> Decided<Option<String>> {
    let Some(decided) = failing_variable(cx.system()?, condition, true)? else { return Ok(None) };
    let range = match cx.machine[decided].kind.bounds() {
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => return Ok(None),
    };
    Ok(Some(format!("{} is {range}", cx.variable(decided))))
}

/// The variable of a term that keeps `condition` from being `wanted`, whatever the others are.
fn failing_variable(
    system: &System,
    condition: &Condition,
    wanted: bool,
) -> Decided<Option<VariableId>> {
    if system.condition(condition)? != Set::constant(!wanted) {
        return Ok(None);
    }
    match condition {
        Condition::Not(inner) => failing_variable(system, inner, !wanted),
        Condition::All(parts) | Condition::Any(parts) => {
            first_answer(parts, |part| failing_variable(system, part, wanted))
        }
        term => Ok(term.variable()),
    }
}

fn hidden(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<Option<Cause>> {
    let (machine, reach, system) = (cx.machine, cx.reach()?, cx.system()?);
    let open = system.any(system.instances(id).map(|way| system.open(way, Pass::First)))?;
    let is_related = |one: StateId| {
        sources.iter().any(|&other| machine.is_within(one, other) || machine.is_within(other, one))
    };
    let is_rival = |&earlier: &TransitionId| {
        machine[earlier].span != machine[id].span
            && (machine[earlier].wildcard || machine[earlier].from.iter().copied().any(is_related))
    };
    let (mut winners, mut rest) = (Vec::new(), system.and(open, system.assumed)?);
    for earlier in machine.transition_ids().take(id.index()).filter(is_rival) {
        // Triggers of its own only give it more ways to win.
        let foreign = machine[earlier]
            .guard
            .triggers
            .iter()
            .filter(|it| !machine[id].guard.triggers.contains(it));
        let clear = system.bits_of(foreign.filter_map(|&trigger| system.register_of(trigger)))?;
        let wins = system.given(
            system.any(system.instances(earlier).map(|way| system.open(way, Pass::First)))?,
            clear,
        )?;
        if !system.meets(wins, rest)? {
            continue;
        }
        let probe = Probe::Takes {
            edge: earlier,
            source: None,
            when: system.and(open, clear.set())?,
            rival: None,
        };
        let acts =
            Act::answered_by(&machine[id]).filter(|act| machine[earlier].answers(act.event()));
        if reach.find_step(acts, probe, Set::ALL)?.is_none() {
            continue;
        }
        // One that is enough on its own is the cause, whatever else happens to come first.
        if system.is_within(system.and(open, system.assumed)?, wins)? {
            winners.clear();
        }
        winners.push(earlier);
        rest = system.minus(rest, wins)?;
    }
    let is_from_parent = |winner: TransitionId| {
        machine[winner]
            .from
            .iter()
            .any(|&outer| sources.iter().any(|&it| it != outer && machine.is_within(it, outer)))
    };
    let own_help = (cx.profile.help.hidden_transition)(machine, id, &winners);
    let help = match (winners.as_slice(), &own_help) {
        ([], _) => return Ok(None),
        ([only], _) if machine[*only].has_outcome_of(&machine[id]) => {
            "remove it: the earlier one does the same"
        }
        (_, Some(help)) => help,
        ([only], None) if is_from_parent(*only) => {
            "move it above that transition: only the order counts, and a child does not go before its parent"
        }
        ([_], None) => "move it above that transition, or narrow that one's condition",
        _ => "move it above those transitions, or narrow their conditions",
    };
    let names = listed(winners.iter().map(|&winner| machine.describe(winner)), "or");
    Ok(Some(Cause {
        winners,
        is_hidden: true,
        ..Cause::new(format!("whenever it could be, {names} comes first"), help)
    }))
}

/// Where one of `sources` is active, and has been for long enough.
fn waited(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<Set> {
    let (system, transition) = (cx.system()?, &cx.machine[id]);
    let ticks =
        system.inventory.ticks(transition.after.least.value) - i64::from(transition.answers(None));
    system.any(sources.iter().map(|&source| {
        let time = Quantity::Time(system.program.layout.slot_of(source));
        system.and(system.active(source)?, system.at_least(time, ticks)?)
    }))
}

fn left_too_soon(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<Option<Cause>> {
    let (machine, reach) = (cx.machine, cx.reach()?);
    if machine[id].after.fixed().is_none_or(|it| it == 0)
        || reach.find(waited(cx, id, sources)?, None)?.is_some()
    {
        return Ok(None);
    }
    let mut ways: Vec<(TransitionId, StateId)> = Vec::new();
    for outer in sources.iter().flat_map(|&source| machine.lineage(source)) {
        ways.extend(machine.outgoing(outer).into_iter().map(|other| (other, outer)));
    }
    ways.retain(|&(other, _)| {
        other != id && machine[other].answers(None) && machine[other].movement != Move::Internal
    });
    let winners = those(ways, |(other, source)| reach.takes(other, Some(source)))?
        .into_iter()
        .map(|(other, _)| other)
        .collect();
    let verb = if sources.len() == 1 { "is" } else { "are" };
    let words = format!(
        "{} {verb} always left before {}",
        cx.names(sources),
        machine[id].after.spell(machine)
    );
    Ok(Some(Cause {
        winners,
        ..Cause::new(words, "shorten its `after`, or let the state last longer")
    }))
}

fn never_holds(cx: &Context, id: TransitionId, sources: &[StateId]) -> Decided<Option<Cause>> {
    let (machine, transition) = (cx.machine, &cx.machine[id]);
    let condition = &transition.guard.condition;
    let times = machine.spell_timing(id).into_iter().map(|it| it + " ");
    let mut place = format!("{}in {}", times.collect::<String>(), cx.names(sources));
    let closed: Vec<StateId> =
        transition.closed_in.iter().copied().filter(|&it| machine[it].parent.is_some()).collect();
    if !closed.is_empty() {
        place += &format!(" outside {}", cx.names(&closed));
    }
    if transition.guard.text.is_empty() {
        let words = format!("no step finds the machine {place} with nothing else moving it first");
        return Ok(Some(Cause::new(
            words,
            "look at its times, and at the transitions that come before it",
        )));
    }
    let vars: Vec<VariableId> =
        condition.variables().into_iter().filter(|&it| machine[it].is_var).collect();
    let timers =
        listed(condition.timers().into_iter().map(|timer| code(&machine[timer].name)), "and");
    let help = if !timers.is_empty() {
        format!(
            "look at where {timers} is started, and at what leaves the state before it runs out"
        )
    } else if !vars.is_empty() {
        format!(
            "look at the actions that change {}",
            listed(vars.iter().map(|&it| cx.variable(it)), "and")
        )
    } else if !condition.states().is_empty() {
        "look at which states can be active together".to_owned()
    } else {
        "an earlier tick always leaves the state before it can hold".to_owned()
    };
    let fact = match vars[..] {
        [var] if machine[var].kind == Kind::Bool => constant_flag(cx, id, sources, var)?,
        _ => String::new(),
    };
    Ok(Some(Cause::new(format!("{} never holds {place}{fact}", cx.condition(id)), &help)))
}

/// ", where `tired` is always false", if that is what the condition lacks.
fn constant_flag(
    cx: &Context,
    id: TransitionId,
    sources: &[StateId],
    var: VariableId,
) -> Decided<String> {
    let (reach, system) = (cx.reach()?, cx.system()?);
    let is_true = system.is_set(Quantity::Var(var))?;
    for (needed, always) in [(is_true, false), (system.not(is_true)?, true)] {
        if system.requires(id, needed)?
            && reach.find(system.and(waited(cx, id, sources)?, needed)?, None)?.is_none()
        {
            return Ok(format!(", where {} is always {always}", cx.variable(var)));
        }
    }
    Ok(String::new())
}
