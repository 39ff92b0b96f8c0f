use super::prelude::*;
use crate::model::name::{code, suggestion};
use crate::project::facts::{NameKind, UnknownName};

pub const ABOUT: About = About {
    rule: Rule::UnknownInScript,
    severity: Severity::Warning,
    summary: "A script passes a name that no Animator Controller or AnimationTree has.",
    explanation: "The call does nothing, or logs an error when it runs. Correct the name in the \
        script, or add the parameter, condition or state. Case and spaces matter.\n\nOnly constant \
        names are checked: literals, constants, and hashes of those. In Unity the receiver has to be \
        declared as an `Animator`, and a name is accepted if any controller of the project has it. In \
        Godot it is held against the trees of the scenes that the script is part of, or against all \
        trees if the script reaches into another scene. Nothing is reported where one of those could \
        not be read.",
    example: "",
    check: Check::Elsewhere,
};

pub fn finding(unknown: &UnknownName) -> Finding {
    let (lack, plural) = match unknown.kind {
        NameKind::AnimatorParameter => ("no Animator Controller has a parameter", "parameters"),
        NameKind::AnimatorState => ("no Animator Controller has a state", "states"),
        NameKind::TreeCondition => ("this AnimationTree has no condition", "conditions"),
        NameKind::TreeState => ("this AnimationTree has no state", "states"),
        NameKind::TreePath => ("this AnimationTree has no state machine at", "paths"),
    };
    let help = match unknown.known.is_empty() {
        true => "correct the name, or remove the call".to_owned(),
        false => suggestion(&unknown.name, plural, unknown.known.iter().map(String::as_str)),
    };
    let finding = ABOUT.finding(format!("{lack} {}", code(&unknown.name)));
    let labelled = unknown.spans.iter().fold(finding, |finding, &span| finding.label(span, ""));
    labelled.help(help).subject(&unknown.name)
}
