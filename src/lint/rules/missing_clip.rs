use super::prelude::*;
use crate::model::Origin;
use crate::model::name::{code, listed, shown};
use crate::project::facts::MissingClip;

pub const ABOUT: About = About {
    rule: Rule::MissingClip,
    severity: Severity::Warning,
    summary: "States of a Unity or Godot machine play clips that are not there.",
    explanation: "The character freezes or falls back to its rest pose in those states. Give each a \
        clip again, or restore the file. There is one finding for each file.\n\nIn Unity, no `.meta` \
        file of the project has the clip's GUID. That is also so for a clip from a package, or from \
        assets that are not in the repository: `allow` the rule for those files. In Godot, the tree's \
        AnimationPlayer has no clip of that name. Nothing is reported if its clips come from a model, \
        a binary file or a script.",
    example: "",
    check: Check::Elsewhere,
};

/// `states` are the names of those that play the `clips`.
pub fn finding(origin: Origin, clips: &[&MissingClip], states: &[String]) -> Finding {
    let mut names: Vec<&str> = clips.iter().map(|it| it.clip.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let subject = match states {
        [] => "the override controller has".to_owned(),
        [only] => format!("{} plays", shown(only)),
        _ => format!("{} play", listed(states.iter().map(|it| shown(it)), "and")),
    };
    let (object, help) = match (origin, names.len()) {
        (Origin::Godot, _) => (
            format!(
                "{}, which the tree has no clip for",
                listed(names.iter().map(|it| code(it)), "and")
            ),
            "pick the Animation again, or add the clip to the AnimationPlayer",
        ),
        (_, 1) => (
            "a clip that is not in the project".to_owned(),
            "assign the clip again in the Inspector, or restore it with its `.meta` file",
        ),
        _ => (
            "clips that are not in the project".to_owned(),
            "assign the clips again in the Inspector, or restore them with their `.meta` files",
        ),
    };
    let mut finding = Finding::new(ABOUT.rule, format!("{subject} {object}"));
    for MissingClip { clip, span, .. } in clips {
        let label = match origin {
            Origin::Godot => "no such clip".to_owned(),
            _ => format!("nothing has the GUID {clip}"),
        };
        finding = finding.label(*span, label);
    }
    finding.help(help).subject(names.join(", "))
}
