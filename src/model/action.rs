//! What a state or a transition does.

#[cfg(feature = "cli")]
use super::Machine;
#[cfg(feature = "cli")]
use super::name::{as_label, as_word};
use super::{HookId, TimerId, Value, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Call(HookId),
    Set(VariableId, Value),
    /// The sum stops at the var's bounds. Wide enough for `-=` of the least `int`.
    Add(VariableId, i64),
    Start(TimerId),
    Stop(TimerId),
    /// Of a trigger or a cue.
    Clear(VariableId),
}

impl Action {
    /// The var it changes.
    #[cfg(feature = "cli")]
    pub fn var(self) -> Option<VariableId> {
        match self {
            Self::Set(var, _) | Self::Add(var, _) => Some(var),
            _ => None,
        }
    }

    #[cfg(feature = "cli")]
    pub fn cleared(self) -> Option<VariableId> {
        if let Self::Clear(signal) = self { Some(signal) } else { None }
    }

    pub fn hook(self) -> Option<HookId> {
        match self {
            Self::Call(hook) => Some(hook),
            _ => None,
        }
    }

    /// As a definition spells it.
    #[cfg(feature = "cli")]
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
