//! Every rule with its level and explanation. `fsm explain`, SARIF and the docs all read this.

use super::about::About;
use super::rules::*;
use crate::model::Rule;

pub fn all() -> impl Iterator<Item = &'static About> {
    Rule::ALL.iter().map(|&rule| about(rule))
}

pub fn about(rule: Rule) -> &'static About {
    match rule {
        Rule::Syntax => &loading::SYNTAX,
        Rule::UnknownKey => &loading::UNKNOWN_KEY,
        Rule::UnknownState => &loading::UNKNOWN_STATE,
        Rule::UnknownName => &loading::UNKNOWN_NAME,
        Rule::UnknownAnimation => &loading::UNKNOWN_ANIMATION,
        Rule::DuplicateName => &loading::DUPLICATE_NAME,
        Rule::TypeMismatch => &loading::TYPE_MISMATCH,
        Rule::MissingInitial => &loading::MISSING_INITIAL,
        Rule::MissingData => &loading::MISSING_DATA,
        Rule::LimitExceeded => &loading::LIMIT_EXCEEDED,
        Rule::IgnoredCondition => &loading::IGNORED_CONDITION,
        Rule::SkippedFile => &loading::SKIPPED_FILE,
        Rule::NondeterministicTransition => &nondeterministic_transition::ABOUT,
        Rule::InvariantViolated => &invariant_violated::ABOUT,
        Rule::StackMisuse => &stack_misuse::ABOUT,
        Rule::UnreachableState => &unreachable_state::ABOUT,
        Rule::DeadTransition => &dead_transition::ABOUT,
        Rule::OverlappingConditions => &overlapping_conditions::ABOUT,
        Rule::Flicker => &flicker::ABOUT,
        Rule::TrapState => &trap_state::ABOUT,
        Rule::HeldButton => &held_button::ABOUT,
        Rule::UnbalancedLifecycle => &unbalanced_lifecycle::ABOUT,
        Rule::EndlessWait => &endless_wait::ABOUT,
        Rule::SoftLock => &soft_lock::ABOUT,
        Rule::StrandedState => &stranded_state::ABOUT,
        Rule::LostRelease => &lost_release::ABOUT,
        Rule::SteppedOver => &stepped_over::ABOUT,
        Rule::ConstantVar => &constant_var::ABOUT,
        Rule::LostPress => &lost_press::ABOUT,
        Rule::MissingUnit => &missing_unit::ABOUT,
        Rule::UnusedHistory => &unused_history::ABOUT,
        Rule::AbandonedTimer => &abandoned_timer::ABOUT,
        Rule::UnusedName => &unused_name::ABOUT,
        Rule::AnalysisIncomplete => &analysis_incomplete::ABOUT,
        Rule::OrderDependent => &order_dependent::ABOUT,
        Rule::StaleTrigger => &stale_trigger::ABOUT,
        Rule::OneFrameState => &one_frame_state::ABOUT,
        Rule::Chatter => &chatter::ABOUT,
        Rule::WildcardEscape => &wildcard_escape::ABOUT,
        Rule::UnknownInScript => &unknown_in_script::ABOUT,
        Rule::NeverSet => &never_set::ABOUT,
        Rule::MissingClip => &missing_clip::ABOUT,
    }
}
