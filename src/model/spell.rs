//! Actions, conditions and durations as text, in the names of their machine.

use super::name::{as_label, as_word};
use super::odds::as_percentage;
use super::time::as_duration;
use super::{Action, Amount, Condition, Machine, Spread, TransitionId, VariableId};

impl Amount {
    pub fn as_duration(self, machine: &Machine) -> String {
        self.spell(machine, |duration| as_duration(duration, machine.tick_length()))
    }

    pub fn as_odds(self, machine: &Machine) -> String {
        self.spell(machine, as_percentage)
    }

    pub fn as_weight(self, machine: &Machine) -> String {
        self.spell(machine, |weight| weight.to_string())
    }

    fn spell(self, machine: &Machine, literal: impl Fn(u64) -> String) -> String {
        self.knob.map_or_else(|| literal(self.value), |id| as_word(&machine[id].name).into_owned())
    }
}

impl Machine {
    /// Those that a transition has of `for 1s`, `after 1s..3s`, `before 4s` and `chance 25%`.
    pub fn spell_timing(&self, id: TransitionId) -> Vec<String> {
        let it = &self[id];
        let parts = [
            it.held_for.map(|time| format!("for {}", time.as_duration(self))),
            (!it.after.is_zero()).then(|| format!("after {}", it.after.spell(self))),
            it.before.map(|time| format!("before {}", time.as_duration(self))),
            it.chance.map(|odds| format!("chance {}", odds.as_odds(self))),
        ];
        parts.into_iter().flatten().collect()
    }
}

impl Spread {
    pub fn spell(self, machine: &Machine) -> String {
        let most = self.most.map(|most| format!("..{}", most.as_duration(machine)));
        self.least.as_duration(machine) + &most.unwrap_or_default()
    }
}

impl Action {
    /// As a definition spells it.
    pub fn spell(self, machine: &Machine) -> String {
        let name = |var: VariableId| as_word(&machine[var].name);
        match self {
            Self::Call(hook) => as_label(&machine[hook]).into_owned(),
            Self::Set(var, value) => format!("{} = {}", name(var), machine[var].spell(value)),
            Self::Add(var, amount) if amount < 0 => format!("{} -= {}", name(var), -amount),
            Self::Add(var, amount) => format!("{} += {amount}", name(var)),
            Self::Assign(var, operator, source) => {
                format!("{} {} {}", name(var), operator.symbol(), name(source))
            }
            Self::Start(timer) => format!("start {}", as_word(&machine[timer].name)),
            Self::Stop(timer) => format!("stop {}", as_word(&machine[timer].name)),
            Self::Clear(signal) => format!("clear {}", name(signal)),
        }
    }
}

impl Condition {
    /// Text that parses back to this condition.
    pub fn spell(&self, machine: &Machine) -> String {
        let name = |id: &VariableId| as_word(&machine[*id].name);
        let joined = |parts: &[Self], word: &str| {
            let parts = parts.iter().map(|part| match part {
                Self::Any(_) => format!("({})", part.spell(machine)),
                _ => part.spell(machine),
            });
            parts.collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Flag(id) => name(id).into_owned(),
            Self::Pressed(id) => format!("pressed({})", name(id)),
            Self::Released(id) => format!("released({})", name(id)),
            Self::Compare(id, comparison, value) => {
                format!("{} {} {}", name(id), comparison.symbol(), machine[*id].spell(*value))
            }
            Self::Relate(left, comparison, right) => {
                format!("{} {} {}", name(left), comparison.symbol(), name(right))
            }
            Self::In(state) => format!("in({})", as_label(&machine[*state].name)),
            Self::Finished(state) => format!("finished({})", as_label(&machine[*state].name)),
            Self::Running(timer) => format!("running({})", as_word(&machine[*timer].name)),
            Self::Expired(timer) => format!("expired({})", as_word(&machine[*timer].name)),
            Self::Not(inner) => match **inner {
                Self::All(_) | Self::Any(_) | Self::Compare(..) | Self::Relate(..) => {
                    format!("not ({})", inner.spell(machine))
                }
                _ => format!("not {}", inner.spell(machine)),
            },
            Self::All(parts) if parts.is_empty() => true.to_string(),
            Self::Any(parts) if parts.is_empty() => false.to_string(),
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
        }
    }
}
