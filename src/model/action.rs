//! What a state or a transition does.

use super::{HookId, Machine, TimerId, Value, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Call(HookId),
    Set(VariableId, Value),
    /// The sum stops at the var's bounds. Wide enough for `-=` of the least `int`.
    Add(VariableId, i64),
    /// `=`, `+=` or `-=` with the value of another name. Ints stop at the var's bounds.
    Assign(VariableId, Operator, VariableId),
    Start(TimerId),
    Stop(TimerId),
    /// Of a trigger or a cue.
    Clear(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Becomes,
    Plus,
    Minus,
}

impl Operator {
    /// Longer symbols first, so that a parser can try them in order.
    pub const ALL: [Self; 3] = [Self::Plus, Self::Minus, Self::Becomes];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Becomes => "=",
            Self::Plus => "+=",
            Self::Minus => "-=",
        }
    }
}

impl Action {
    /// The var it changes.
    pub fn var(self) -> Option<VariableId> {
        match self {
            Self::Set(var, _) | Self::Add(var, _) | Self::Assign(var, ..) => Some(var),
            _ => None,
        }
    }

    /// The name whose value it takes.
    pub fn source(self) -> Option<VariableId> {
        if let Self::Assign(.., source) = self { Some(source) } else { None }
    }

    /// What it comes to when its source has `value`.
    pub fn given(self, value: Value, machine: &Machine) -> Self {
        match self {
            Self::Assign(var, Operator::Becomes, source) => {
                Self::Set(var, machine[var].kind.clamp(machine[var].adopt(value, &machine[source])))
            }
            Self::Assign(var, Operator::Plus, _) => Self::Add(var, value.rank()),
            Self::Assign(var, Operator::Minus, _) => Self::Add(var, -value.rank()),
            _ => self,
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
