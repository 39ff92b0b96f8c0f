use super::prelude::*;
use crate::formats::profile::Engine;
use crate::model::name::{listed, shown};
use crate::project::facts::MissingClip;

pub const ABOUT: About = About {
    rule: Rule::MissingClip,
    severity: Severity::Warning,
    summary: "States of a Unity or Godot machine play clips that are not there.",
    explanation: "The character freezes or falls back to its rest pose in those states. Give each a \
        clip again, or restore the file. There is one finding for each file. It is a note if \
        nothing leads to those states or names them.\n\nIn Unity, no `.meta` \
        file of the project has the clip's GUID. That is also so for assets that are not in the \
        repository: `allow` the rule for those files. Nothing is reported while a package that may hold \
        the clip is not on disk. In Godot, the tree's \
        AnimationPlayer has no clip of that name. Nothing is reported if its clips come from a model, \
        a binary file or a script.",
    example: "",
    check: Check::Elsewhere,
};

/// `states` are the names of those that play the `clips`.
pub fn finding(engine: &Engine, clips: &[&MissingClip], states: &[String]) -> Finding {
    let mut names: Vec<&str> = clips.iter().map(|it| it.clip.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let subject = match states {
        [] => "the override controller has".to_owned(),
        [only] => format!("{} plays", shown(only)),
        _ => format!("{} play", listed(states.iter().map(|it| shown(it)), "and")),
    };
    let (object, help) = (engine.missing_clips)(&names);
    let mut finding = ABOUT.finding(format!("{subject} {object}"));
    for MissingClip { clip, span, .. } in clips {
        finding = finding.label(*span, (engine.missing_clip_label)(clip));
    }
    finding.help(help).subject(names.join(", "))
}
