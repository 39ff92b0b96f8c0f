//! The calls that scripts make on Animators.

use crate::model::{Kind, Span};
use crate::project::facts::NameKind;
use crate::project::listing::FileId;
use crate::project::mentions::Pattern;
use crate::project::scripts::{Meaning, Name, Script, Scripts};

/// What a call can do to a machine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Power {
    /// Unity lets each of these calls stand in for the other.
    SetBoolOrTrigger,
    SetInt,
    SetFloat,
    Jump,
}

impl Power {
    pub const ALL: [Self; 4] = [Self::SetBoolOrTrigger, Self::SetInt, Self::SetFloat, Self::Jump];

    pub fn to_set(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Bool | Kind::Trigger => Some(Self::SetBoolOrTrigger),
            Kind::Int { .. } => Some(Self::SetInt),
            Kind::Float { .. } => Some(Self::SetFloat),
            _ => None,
        }
    }
}

/// `HasState` is not here, as it is how a script asks about a name that may be unknown.
const METHODS: [(&str, NameKind, Option<Power>); 13] = [
    ("SetBool", NameKind::AnimatorParameter, Some(Power::SetBoolOrTrigger)),
    ("SetTrigger", NameKind::AnimatorParameter, Some(Power::SetBoolOrTrigger)),
    ("SetInteger", NameKind::AnimatorParameter, Some(Power::SetInt)),
    ("SetFloat", NameKind::AnimatorParameter, Some(Power::SetFloat)),
    ("ResetTrigger", NameKind::AnimatorParameter, None),
    ("GetBool", NameKind::AnimatorParameter, None),
    ("GetInteger", NameKind::AnimatorParameter, None),
    ("GetFloat", NameKind::AnimatorParameter, None),
    ("Play", NameKind::AnimatorState, Some(Power::Jump)),
    ("PlayInFixedTime", NameKind::AnimatorState, Some(Power::Jump)),
    ("CrossFade", NameKind::AnimatorState, Some(Power::Jump)),
    ("CrossFadeInFixedTime", NameKind::AnimatorState, Some(Power::Jump)),
    ("IsName", NameKind::AnimatorState, None),
];

/// A call of which only the game knows the name.
pub struct OpenCall {
    pub power: Power,
    /// It is made on an Animator of the script's own object, or one that the Inspector gives it.
    pub is_on_own: bool,
    /// The name is a field, so it is spelt out wherever the script is attached.
    pub is_stored: bool,
}

pub struct ScriptCalls {
    pub file: FileId,
    /// The constant names that are passed to what is certainly an Animator.
    pub names: Vec<(NameKind, String, Span)>,
    pub patterns: Vec<Pattern>,
    pub open: Vec<OpenCall>,
    /// Names that are put together from constants, and so are spelt out nowhere.
    pub joined: Vec<String>,
    pub jumps: bool,
}

impl ScriptCalls {
    pub fn read(scripts: &Scripts, script: &Script) -> Self {
        let mut found = Self {
            file: script.file,
            names: Vec::new(),
            patterns: Vec::new(),
            open: Vec::new(),
            joined: Vec::new(),
            jumps: false,
        };
        let calls = script.calls(&METHODS.map(|(method, ..)| method));
        if !calls.are_all {
            let named = METHODS.iter().filter(|(method, ..)| script.has_any_word(&[method]));
            let open = |power| OpenCall { power, is_on_own: true, is_stored: false };
            found.open.extend(named.filter_map(|&(.., power)| power).map(open));
        }
        let meaning = Meaning::new(scripts, script);
        let has_own_animator_class = scripts.declaring("Animator").next().is_some();
        for call in calls.found {
            let Some(&(_, kind, power)) = METHODS.iter().find(|(it, ..)| *it == call.method) else {
                continue;
            };
            let is_certain = match meaning.type_of(&call.receiver) {
                Some("Animator" | "AnimatorStateInfo") => !has_own_animator_class,
                Some("NetworkAnimator") | None => false,
                Some(_) => continue,
            };
            found.jumps |= power == Some(Power::Jump);
            let Some((argument, span)) = call.arguments.first() else { continue };
            match meaning.name(argument) {
                Name::Constant(names) => {
                    found.joined.extend(names.iter().cloned());
                    let claimed = names.into_iter().filter(|name| is_certain && !name.is_empty());
                    found.names.extend(claimed.map(|name| (kind, name, *span)));
                }
                Name::Built(pattern) => found.patterns.push(pattern),
                // Sounds and tweens are played by name too.
                _ if !is_certain && power == Some(Power::Jump) => {}
                name => found.open.extend(power.map(|power| OpenCall {
                    power,
                    is_on_own: meaning.is_own(&call.receiver),
                    is_stored: name == Name::Stored,
                })),
            }
        }
        found
    }
}
