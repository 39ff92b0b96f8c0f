//! A file a rule: its explanation, its check and its near misses.

pub mod abandoned_timer;
pub mod analysis_incomplete;
pub mod chatter;
pub mod constant_var;
pub mod dead_transition;
pub mod endless_wait;
pub mod flicker;
pub mod held_button;
pub mod invariant_violated;
pub mod loading;
pub mod lost_press;
pub mod lost_release;
pub mod missing_clip;
pub mod missing_unit;
pub mod never_set;
pub mod nondeterministic_transition;
pub mod one_frame_state;
pub mod order_dependent;
pub mod overlapping_conditions;
pub mod rivals;
pub mod soft_lock;
pub mod stack_misuse;
pub mod stale_trigger;
pub mod stepped_over;
pub mod stranded_state;
pub mod trap_state;
pub mod unbalanced_lifecycle;
pub mod unknown_in_script;
pub mod unreachable_state;
pub mod unused_history;
pub mod unused_name;
pub mod wildcard_escape;

/// What every rule's file needs.
pub(super) mod prelude {
    pub use crate::analysis::Decided;
    pub use crate::analysis::logic::Set;
    pub use crate::analysis::reach::{Reach, Step};
    pub use crate::analysis::system::{Act, Probe, Query, System};
    pub use crate::analysis::witness::Witness;
    pub use crate::lint::Finding;
    pub use crate::lint::about::About;
    pub(in crate::lint) use crate::lint::about::Check;
    pub use crate::lint::context::{Context, Subject, first_answer, holds_for_any, those};
    pub use crate::model::{Move, Rule, StateId, TransitionId};
    pub use crate::render::Severity;
}
