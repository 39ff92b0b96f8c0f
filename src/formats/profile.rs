//! All that a format changes about lint: levels, words and help. Each reader supplies one.

use super::inspector::Inspector;
use crate::model::{Kind, Machine, Rule, TransitionId};

pub struct Profile {
    /// Rules whose findings are only notes here.
    pub notes: &'static [Rule],
    /// Rules whose findings are warnings here.
    pub warnings: &'static [Rule],
    pub words: Words,
    pub help: Help,
    /// None if the file shows all that the game does with a machine.
    pub engine: Option<Engine>,
}

/// Parts of messages, and labels.
pub struct Words {
    /// What a dead transition without an event does, and its label.
    pub is_never_taken: &'static str,
    pub never_taken: &'static str,
    /// Why a transition from every state has no source.
    pub wildcard_is_empty: &'static str,
    /// How often a flicker goes round.
    pub on_every_tick: &'static str,
    /// What a fleeting state does, and the label of its way out.
    pub lasts_one_tick: &'static str,
    pub leaves_again: &'static str,
}

/// What to do about each fault whose remedy depends on the format.
pub struct Help {
    pub empty_wildcard: &'static str,
    /// For a dead transition and those that win instead. None if moving it up the list is the way.
    pub hidden_transition: fn(&Machine, TransitionId, &[TransitionId]) -> Option<String>,
    pub flicker: &'static str,
    pub restart: &'static str,
    pub restart_by_wildcard: &'static str,
    pub nondeterministic_transition: &'static str,
    pub one_frame_state: &'static str,
    pub order_dependent: &'static str,
    pub overlapping_conditions: &'static str,
    /// For the name of the trigger.
    pub stale_trigger: fn(&str) -> String,
    pub trap_state: &'static str,
    pub unreachable_state: &'static str,
    pub wildcard_escape: &'static str,
}

/// An engine whose scripts and assets do more with a machine than its file shows.
pub struct Engine {
    /// Reads the text of a file.
    pub inspector: for<'t> fn(&'t str) -> Option<Box<dyn Inspector + 't>>,
    /// What its editor calls a machine.
    pub machine_noun: &'static str,
    /// Whether its editor has a list of the parameters.
    pub lists_parameters: bool,
    /// Whether `else` stands for a priority that was set to make a transition lose.
    pub else_is_priority: bool,
    /// Whether a parameter that is saved as true is meant to stay so.
    pub true_default_is_meant: bool,
    /// How a script sets the parameter of that name.
    pub setting_parameter: fn(&str, &Kind) -> String,
    /// What to call these clips, which are missing, and what to do.
    pub missing_clips: fn(&[&str]) -> (String, &'static str),
    pub missing_clip_label: fn(&str) -> String,
}

/// For fsm's own definitions. The others say how they differ from it.
pub const NATIVE: Profile = Profile {
    notes: &[],
    warnings: &[],
    words: Words {
        is_never_taken: "is never taken",
        never_taken: "never taken",
        wildcard_is_empty: "`*` stands for no state here",
        on_every_tick: "on every tick",
        lasts_one_tick: "always lasts just one tick",
        leaves_again: "the next tick leaves again, as here",
    },
    help: Help {
        empty_wildcard: "`*` leaves out final states, those in `except`, and the target",
        hidden_transition: |_, _, _| None,
        flicker: "make the conditions exclusive, or give one of the transitions an `after`",
        restart: "give the transition an `after`, or a condition that holds only once",
        restart_by_wildcard: "remove `reenter`, or use a trigger or an event, which fire once",
        nondeterministic_transition: "change one of the conditions, or remove one of the \
            transitions",
        one_frame_state: "lead straight to the state that follows, or let this one last",
        order_dependent: "check that the right one comes first",
        overlapping_conditions: "make the conditions exclusive, or start the later one with `else` \
            if the order is meant",
        stale_trigger: |_| {
            "give it `lasts` if it is meant as an input buffer; otherwise send an event instead, \
             or `clear` it"
                .to_owned()
        },
        trap_state: "add a way out, or mark it `final: true` if it is meant to be the end",
        unreachable_state: "add a transition to it, remove it, or mark it `external: true` if game \
            code travels to it",
        wildcard_escape: "if it is meant to be the end, mark it `final: true`, or list it under \
            `except`",
    },
    engine: None,
};

/// What Unity and Godot have in common. A script may move the machine on, or pick the order.
pub const SCRIPTED: Profile = Profile {
    notes: &[
        Rule::LostPress,
        Rule::LostRelease,
        Rule::OneFrameState,
        Rule::WildcardEscape,
        Rule::OverlappingConditions,
        Rule::SoftLock,
        Rule::SteppedOver,
        Rule::StrandedState,
        Rule::TrapState,
        Rule::UnusedName,
    ],
    warnings: &[Rule::NondeterministicTransition],
    words: Words {
        // A cross-fade makes it last longer, and Godot 4 may not show it for a single frame.
        lasts_one_tick: "is always left as soon as it is entered",
        leaves_again: "leaves at once",
        ..NATIVE.words
    },
    ..NATIVE
};
