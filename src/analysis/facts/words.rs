//! Facts in the author's own names.

use super::{Claim, Fact, stays, within};
use crate::model::name::{code, listed, shown};
use crate::model::time::as_duration;
use crate::model::{Clause, Comparison, Condition, Kind, Machine, Nanos, Value, VariableId};

/// The var, timer or state that a term is about.
pub fn subject(machine: &Machine, term: &Condition) -> String {
    match *term {
        Condition::Running(timer) => code(&machine[timer].name),
        Condition::In(state) => shown(&machine[state].name),
        _ => listed(term.variables().iter().map(|&id| code(&machine[id].name)), "and"),
    }
}

/// What a term says of its subject: "true", "`high`", "running".
pub fn predicate(machine: &Machine, term: &Condition) -> String {
    match *term {
        Condition::Running(_) => "running".to_owned(),
        Condition::In(_) => "active".to_owned(),
        Condition::Compare(var, _, value) => self::value(machine, var, value),
        Condition::Not(_) => "false".to_owned(),
        _ => "true".to_owned(),
    }
}

pub fn value(machine: &Machine, var: VariableId, value: Value) -> String {
    match value {
        Value::Enum(_) => code(&machine[var].plain(value)),
        _ => value.to_string(),
    }
}

/// "always false", "never `high`", "never running".
pub fn exclusion(machine: &Machine, term: &Condition) -> String {
    match term {
        Condition::Flag(_) => "always false".to_owned(),
        Condition::Not(_) => "always true".to_owned(),
        _ => format!("never {}", predicate(machine, term)),
    }
}

/// "always 3", "at least 1", "from 1 to 3".
pub fn range(machine: &Machine, var: VariableId, [least, most]: [i32; 2]) -> String {
    match machine[var].kind {
        _ if least == most => format!("always {least}"),
        Kind::Int { min, .. } if least == min => format!("at most {most}"),
        Kind::Int { max, .. } if most == max => format!("at least {least}"),
        _ => format!("from {least} to {most}"),
    }
}

/// For a stay that is shorter than `limit`: "at most 22 ticks", "less than 0.41s".
pub fn stay(machine: &Machine, limit: Nanos) -> String {
    let tick = machine.tick_length();
    match stays::unit(machine) == tick && limit > tick {
        true => format!("at most {}", as_duration(limit - tick, tick)),
        false => format!("less than {}", as_duration(limit, tick)),
    }
}

impl Fact {
    /// The entry of `never` that would keep it true, if one can.
    pub(super) fn never(&self, machine: &Machine) -> Option<Clause> {
        Some(match self.claim {
            Claim::Excludes(ref term) => Clause::of(within(self.state, term.clone())),
            Claim::Range(var, range) => {
                Clause::of(within(self.state, outside(machine, var, range)))
            }
            Claim::Brief(limit) => {
                Clause { held_for: Some(limit.into()), ..Clause::of(Condition::In(self.state?)) }
            }
            Claim::Returns(_) | Claim::OddWay(..) | Claim::Undecided(_) => return None,
        })
    }
}

fn outside(machine: &Machine, var: VariableId, [least, most]: [i32; 2]) -> Condition {
    let compared = |comparison, end| Condition::Compare(var, comparison, Value::Int(end));
    match machine[var].kind {
        _ if least == most => compared(Comparison::NotEqual, least),
        Kind::Int { min, .. } if least == min => compared(Comparison::Greater, most),
        Kind::Int { max, .. } if most == max => compared(Comparison::Less, least),
        _ => Condition::Any(vec![
            compared(Comparison::Less, least),
            compared(Comparison::Greater, most),
        ]),
    }
}

/// As an item of the list under `never`.
pub fn entry(machine: &Machine, clause: &Clause) -> String {
    let condition = clause.condition.spell(machine);
    let is_plain = |c: char| c.is_alphanumeric() || " _()<>=!.-".contains(c);
    let condition = match condition.chars().all(is_plain) {
        true => condition,
        false => serde_json::Value::from(condition).to_string(),
    };
    match clause.held_for {
        Some(time) => format!("{{when: {condition}, for: {}}}", time.as_duration(machine)),
        None => condition,
    }
}
