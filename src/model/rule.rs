//! The names of the rules. They are here because `allow:` is checked when a definition loads.

use std::fmt;

use super::name::nearest;

macro_rules! rules {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {
            $($variant,)*
        }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Rule::$variant => $name,)*
                }
            }
        }
    };
}

rules! {
    Syntax "syntax",
    UnknownKey "unknown-key",
    UnknownState "unknown-state",
    UnknownName "unknown-name",
    UnknownAnimation "unknown-animation",
    DuplicateName "duplicate-name",
    TypeMismatch "type-mismatch",
    MissingInitial "missing-initial",
    MissingData "missing-data",
    LimitExceeded "limit-exceeded",
    NondeterministicTransition "nondeterministic-transition",
    InvariantViolated "invariant-violated",
    StackMisuse "stack-misuse",
    UnreachableState "unreachable-state",
    DeadTransition "dead-transition",
    OverlappingConditions "overlapping-conditions",
    Flicker "flicker",
    TrapState "trap-state",
    HeldButton "held-button",
    UnbalancedLifecycle "unbalanced-lifecycle",
    EndlessWait "endless-wait",
    SoftLock "soft-lock",
    StrandedState "stranded-state",
    LostRelease "lost-release",
    SteppedOver "stepped-over",
    ConstantVar "constant-var",
    LostPress "lost-press",
    MissingUnit "missing-unit",
    UnusedHistory "unused-history",
    AbandonedTimer "abandoned-timer",

UnusedName "unused-name",
    IgnoredCondition "ignored-condition",
    SkippedFile "skipped-file",
    AnalysisIncomplete "analysis-incomplete",
    OrderDependent "order-dependent",
    StaleTrigger "stale-trigger",
    OneFrameState "one-frame-state",
Chatter "chatter",
    WildcardEscape "wildcard-escape",
    UnknownInScript "unknown-in-script",
    NeverSet "never-set",
    MissingClip "missing-clip",
}

impl Rule {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// What to tell someone who typed `name`, which is no rule.
    pub fn advice_for(name: &str) -> String {
        match nearest(name, Self::ALL.iter().map(|rule| rule.name())) {
            Some(rule) => format!("did you mean `{rule}`?"),
            None => "`fsm explain` lists the rules".to_owned(),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
