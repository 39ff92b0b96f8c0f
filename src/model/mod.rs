//! What a machine is: the draft that every reader yields, and the checked form it resolves to.

pub mod action;
mod amount;
pub mod condition;
pub mod draft;
pub mod expression;
pub mod ids;
pub mod limits;
pub mod machine;
pub mod name;
pub mod odds;
pub mod problem;
pub mod resolve;
pub mod rule;
pub mod scanner;
pub mod span;
mod spell;
pub mod time;
mod tree;
pub mod tuning;
pub mod value;

pub use action::{Action, Operator};
pub use amount::{Amount, Spread};
pub use condition::{Clause, Comparison, Condition, Guard};
pub use draft::{Draft, Origin, Text};
pub use ids::{AnimationId, EventId, HookId, StateId, TimerId, TransitionId, VariableId};
pub use machine::{Field, Machine, Move, State, Transition, Variable};
pub use problem::Problem;
pub use rule::Rule;
pub use span::Span;
pub use time::Nanos;
pub use tuning::Tuning;
pub use value::{DataType, Datum, Kind, Value};
