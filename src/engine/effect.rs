//! The record of what one step did.

use crate::model::{
    EventId, HookId, Machine, Nanos, StateId, TimerId, TransitionId, Value, VariableId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Comes before all that the transition does.
    Took {
        transition: TransitionId,
        from: StateId,
    },
    Travelled {
        /// The first leaf that was active.
        from: StateId,
        to: StateId,
    },
    /// Comes before the state's `enter` actions.
    Entered(StateId),
    /// Comes after its `exit` actions.
    Exited(StateId),
    Suspended(StateId),
    Resumed(StateId),
    Called {
        hook: HookId,
        phase: Phase,
    },
    Assigned {
        var: VariableId,
        value: Value,
        phase: Phase,
    },
    Started {
        timer: TimerId,
        lasts: Nanos,
        phase: Phase,
    },
    Stopped {
        timer: TimerId,
        phase: Phase,
    },
    /// A trigger or a cue, by `clear`.
    Cleared {
        signal: VariableId,
        phase: Phase,
    },
    Expired(TimerId),
    /// A trigger reached its age unused.
    Lapsed(VariableId),
    Dropped(EventId),
}

impl Effect {
    pub fn hook(self) -> Option<HookId> {
        match self {
            Self::Called { hook, .. } => Some(hook),
            _ => None,
        }
    }

    /// None unless it is that of an action.
    pub fn phase(self) -> Option<Phase> {
        match self {
            Self::Called { phase, .. }
            | Self::Assigned { phase, .. }
            | Self::Started { phase, .. }
            | Self::Stopped { phase, .. }
            | Self::Cleared { phase, .. } => Some(phase),
            _ => None,
        }
    }

    /// The leaf that becomes active, which is one more stop on the path.
    pub fn arrival(self, machine: &Machine) -> Option<StateId> {
        match self {
            Self::Entered(state) | Self::Resumed(state) if machine[state].is_leaf() => Some(state),
            _ => None,
        }
    }
}

/// Which list of actions an action is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Exit(StateId),
    Do,
    Enter(StateId),
    Update(StateId),
}

impl Phase {
    pub fn key(self) -> &'static str {
        match self {
            Self::Exit(_) => "exit",
            Self::Do => "do",
            Self::Enter(_) => "enter",
            Self::Update(_) => "update",
        }
    }
}
