//! Durations, odds and weights as a transition or a timer has them: written out, or else a knob.

use super::{Value, VariableId};

/// Nanoseconds, odds or a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amount {
    /// For a knob, its default.
    pub value: u64,
    pub knob: Option<VariableId>,
}

impl From<u64> for Amount {
    fn from(value: u64) -> Self {
        Self { value, knob: None }
    }
}

impl Amount {
    /// `values` are by variable.
    #[inline]
    pub fn among(self, values: &[Value]) -> u64 {
        self.knob.map_or(self.value, |knob| values[knob.index()].rank().unsigned_abs())
    }
}

/// A duration that may be a range, from which one is then drawn by a roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spread {
    pub least: Amount,
    /// None unless it is a range.
    pub most: Option<Amount>,
}

impl Spread {
    pub fn is_range(self) -> bool {
        self.most.is_some()
    }

    /// Whether it is nothing, however the machine is tuned.
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// The duration, if neither a roll nor a knob has a say in it.
    pub fn fixed(self) -> Option<u64> {
        (!self.is_range() && self.least.knob.is_none()).then_some(self.least.value)
    }

    /// No draw is longer, with the knobs at their defaults.
    pub fn longest(self) -> u64 {
        self.most.unwrap_or_default().value.max(self.least.value)
    }
}
