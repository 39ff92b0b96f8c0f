//! The facts of one machine that another breaks.

use super::prover::Prover;
use super::{Claim, Fact, find, lasting_states, prove, returns, watching_all, words};
use crate::model::name::{code, shown};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Clause, Machine};

pub struct LostFact {
    pub state: Option<String>,
    pub text: String,
    /// The entry of `never` that would have kept it.
    pub never: Option<String>,
    /// It passes on the new machine.
    pub script: String,
}

/// Those that the budget proves of `old` and refutes of `new`. Names that `new` lacks are passed over.
pub fn lost(old: &Machine, new: &Machine, budget: u64) -> Vec<LostFact> {
    let [old_settings, new_settings] = [old, new].map(watching_all);
    let [before, now] = [&old_settings, &new_settings].map(|it| Prover::new(it, budget));
    let scope = Scope { machine: new, names: &Names::of(new) };
    let breach = |fact: &Fact| {
        if let (Claim::Returns(Ok(())), Some(state)) = (&fact.claim, fact.state) {
            return returns::exile(new, &now, new.state_named(&old[state].name)?).ok()?;
        }
        let never = fact.never(old)?;
        let condition = scope.claim(&never.condition.spell(old)).ok()?;
        match never.held_for {
            Some(_) => find(new, Clause { condition, ..never }, budget).ok()?,
            None => now.script_to(&condition).ok()?,
        }
    };
    let mut facts = prove(old, &before, &lasting_states(old, &before), budget);
    facts.sort_by_key(|fact| fact.state);
    let lost = |fact: &Fact| {
        Some(LostFact {
            script: breach(fact)?,
            state: fact.state.map(|it| old[it].name.clone()),
            text: in_words(old, fact)?,
            never: fact.never(old).map(|it| words::entry(old, &it)),
        })
    };
    facts.iter().filter_map(lost).collect()
}

fn in_words(machine: &Machine, fact: &Fact) -> Option<String> {
    let state = fact.state.map(|it| shown(&machine[it].name));
    let place = state.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
    Some(match &fact.claim {
        Claim::Excludes(term) => format!(
            "{} was {}{place}; now it can be {}",
            words::subject(machine, term),
            words::exclusion(machine, term),
            words::predicate(machine, term)
        ),
        Claim::Range(var, range) => {
            let range = words::range(machine, *var, *range);
            format!("{} was {range}{place}; now it need not be", code(&machine[*var].name))
        }
        Claim::Brief(limit) => {
            format!("{} lasted {}; now it can last longer", state?, words::stay(machine, *limit))
        }
        Claim::Returns(_) => {
            format!("{} could always be reached again; now it can be out of reach for good", state?)
        }
        Claim::OddWay(..) | Claim::Undecided(_) => return None,
    })
}
