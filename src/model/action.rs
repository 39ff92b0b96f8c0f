//! What a state or a transition does.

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
    pub fn var(self) -> Option<VariableId> {
        match self {
            Self::Set(var, _) | Self::Add(var, _) => Some(var),
            _ => None,
        }
    }

    pub fn cleared(self) -> Option<VariableId> {
        if let Self::Clear(signal) = self { Some(signal) } else { None }
    }

    pub fn hook(self) -> Option<HookId> {
        match self {
            Self::Call(hook) => Some(hook),
            _ => None,
        }
    }
}
