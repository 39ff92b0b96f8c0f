//! Actions and conditions as text, in the names of their machine.

use super::name::{as_label, as_word};
use super::{Action, Condition, Machine, VariableId};

impl Action {
    /// As a definition spells it.
    pub fn spell(self, machine: &Machine) -> String {
        let name = |var: VariableId| as_word(&machine[var].name);
        match self {
            Self::Call(hook) => as_label(&machine[hook]).into_owned(),
            Self::Set(var, value) => format!("{} = {}", name(var), machine[var].spell(value)),
            Self::Add(var, amount) if amount < 0 => format!("{} -= {}", name(var), -amount),
            Self::Add(var, amount) => format!("{} += {amount}", name(var)),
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
            Self::In(state) => format!("in({})", as_label(&machine[*state].name)),
            Self::Finished(state) => format!("finished({})", as_label(&machine[*state].name)),
            Self::Running(timer) => format!("running({})", as_word(&machine[*timer].name)),
            Self::Expired(timer) => format!("expired({})", as_word(&machine[*timer].name)),
            Self::Not(inner) => match **inner {
                Self::All(_) | Self::Any(_) | Self::Compare(..) => {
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
