use super::prelude::*;
use crate::model::name::{code, listed, nearest, suggestion};
use crate::project::facts::{NameKind, UnknownName};

pub const ABOUT: About = About {
    rule: Rule::UnknownInScript,
    severity: Severity::Warning,
    summary: "A script passes a name that no Animator Controller or AnimationTree has.",
    explanation: "The call does nothing, or logs an error when it runs. Correct the name in the \
        script, or add the parameter, condition or state. Case and spaces matter. The names of one kind in \
        one script are one finding.\n\nOnly constant \
        names are checked: literals, constants, and hashes of those. In Unity the receiver has to be \
        declared as an `Animator`, and a name is accepted if any controller of the project has it. In \
        Godot it is held against the trees of the scenes that the script is part of, or against all \
        trees if the script reaches into another scene. Nothing is reported where one of those could \
        not be read.",
    example: "",
    check: Check::Elsewhere,
};

/// Several names of one kind most likely have one cause: the script was written for another machine.
pub fn finding(first: &UnknownName, others: &[&UnknownName]) -> Finding {
    let (lack, plural) = match first.kind {
        NameKind::AnimatorParameter => ("no Animator Controller has a parameter", "parameters"),
        NameKind::AnimatorState => ("no Animator Controller has a state", "states"),
        NameKind::TreeCondition => ("this AnimationTree has no condition", "conditions"),
        NameKind::TreeState => ("this AnimationTree has no state", "states"),
        NameKind::TreePath => ("this AnimationTree has no state machine at", "paths"),
    };
    let all = || [first].into_iter().chain(others.iter().copied());
    let help = match first.known.is_empty() {
        true => "correct the name, or remove the call".to_owned(),
        false if !others.is_empty() => {
            format!("the {plural} are {}", listed(first.known.iter().map(|it| code(it)), "and"))
        }
        false => suggestion(&first.name, plural, first.known.iter().map(String::as_str)),
    };
    let mut finding =
        ABOUT.finding(format!("{lack} {}", listed(all().map(|it| code(&it.name)), "or")));
    for unknown in all() {
        let meant = nearest(&unknown.name, unknown.known.iter().map(String::as_str))
            .filter(|_| !others.is_empty());
        let label = meant.map(|it| format!("did you mean {}?", code(it))).unwrap_or_default();
        finding = unknown.spans.iter().fold(finding, |finding, &span| finding.label(span, &label));
    }
    finding.other_subjects = others.iter().map(|it| it.name.clone()).collect();
    let finding = finding.help(help).subject(&first.name);
    match all().all(|it| it.is_leftover) {
        true => finding.excused("Godot ignores the write, and every condition of the tree is set"),
        false => finding,
    }
}
