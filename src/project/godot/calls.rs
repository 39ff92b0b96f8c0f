//! The names that scripts pass to AnimationTrees, held against the trees that they could mean.

use rayon::prelude::*;

use super::tree::{Mount, Tree};
use crate::formats::godot::{END, START};
use crate::model::Span;
use crate::model::name::nearest;
use crate::project::facts::{NameKind, UnknownName};
use crate::project::listing::{FileId, Listing};
use crate::project::mentions::Mentions;
use crate::project::scripts::{Call, Expression, INDEXING, Meaning, Name, Script, Scripts};

const PLAYBACK: &str = "AnimationNodeStateMachinePlayback";
const ACCESSORS: [&str; 7] = [INDEXING, "get", "set", "set_deferred", "Get", "Set", "SetDeferred"];

/// A constant name that a script passes.
pub struct Claim {
    /// The start of the machine's properties, if the script says which machine it means.
    mount: Option<String>,
    /// Without one, the script only asks for the machine's playback.
    name: Option<(NameKind, String)>,
    span: Span,
    /// It is made on a tree of the script's own scene.
    pub is_on_own: bool,
}

pub struct ScriptCalls {
    pub file: FileId,
    pub claims: Vec<Claim>,
    /// It travels to or starts a state.
    pub jumps: bool,
    /// It does so by a name that only the game knows.
    pub jumps_anywhere: bool,
}

impl ScriptCalls {
    pub fn of_all(scripts: &Scripts) -> Vec<Self> {
        let defines_travel =
            |it: &Script| it.text.contains("func travel(") || it.text.contains(" Travel(");
        let has_own_travel = scripts.all.iter().any(defines_travel);
        scripts.all.par_iter().map(|script| Self::read(scripts, script, has_own_travel)).collect()
    }

    /// `has_own_travel` is whether the project has a method of that name, which may take anything.
    fn read(scripts: &Scripts, script: &Script, has_own_travel: bool) -> Self {
        let mut found =
            Self { file: script.file, claims: Vec::new(), jumps: false, jumps_anywhere: false };
        let signs = ["parameters/", "travel", "Travel", "playback", "Playback"];
        if !signs.iter().any(|sign| script.text.contains(sign)) {
            return found;
        }
        found.jumps_anywhere = !script.calls(&["travel", "Travel"]).are_all;
        let meaning = Meaning::new(scripts, script);
        for call in script.all_calls() {
            match (call.method.as_str(), &call.arguments[..]) {
                (method, [(path, span), ..]) if ACCESSORS.contains(&method) => {
                    let Name::Constant(paths) = meaning.name(path) else { continue };
                    for (mount, name) in paths.iter().filter_map(|path| machine_property(path)) {
                        let name = name.map(|name| (NameKind::TreeCondition, name.to_owned()));
                        let (mount, is_on_own) =
                            (Some(mount.into()), meaning.is_own(&call.receiver));
                        found.claims.push(Claim { mount, name, span: *span, is_on_own });
                    }
                }
                ("call_deferred" | "CallDeferred", [(Expression::Text(method), _), state, ..]) => {
                    found.add_jump(&meaning, call, method, state, has_own_travel);
                }
                (method, [state, ..]) => {
                    found.add_jump(&meaning, call, method, state, has_own_travel)
                }
                (_, []) => {}
            }
        }
        found
    }

    fn add_jump<'s>(
        &mut self,
        meaning: &Meaning<'s>,
        call: &'s Call,
        method: &str,
        (state, span): &'s (Expression, Span),
        has_own_travel: bool,
    ) {
        let is_travel = method.eq_ignore_ascii_case("travel");
        if !is_travel && !method.eq_ignore_ascii_case("start") {
            return;
        }
        let (mount, has_playback_key) = match meaning.key_of(&call.receiver) {
            Some(Name::Constant(paths)) if paths.len() == 1 => {
                let mount = paths[0].strip_suffix("/playback");
                (mount.map(String::from), mount.is_some())
            }
            Some(Name::Built(pattern)) => (None, pattern.end.ends_with("playback")),
            _ => (None, false),
        };
        let is_playback = has_playback_key || meaning.type_of(&call.receiver) == Some(PLAYBACK);
        // Timers and threads are started too.
        if !is_playback && !is_travel {
            return;
        }
        self.jumps = true;
        let Name::Constant(states) = meaning.name(state) else {
            self.jumps_anywhere = true;
            return;
        };
        if is_playback || !has_own_travel {
            let is_on_own = meaning.is_own(&call.receiver);
            for state in states {
                let name = Some((NameKind::TreeState, state));
                self.claims.push(Claim { mount: mount.clone(), name, span: *span, is_on_own });
            }
        }
    }
}

/// The mount of `parameters/MOUNT/playback`, or the mount and name of a condition.
fn machine_property(path: &str) -> Option<(&str, Option<&str>)> {
    if !path.starts_with("parameters/") {
        return None;
    }
    match path.rsplit_once("/conditions/") {
        Some((mount, name)) => Some((mount, Some(name))),
        None => Some((path.strip_suffix("/playback")?, None)),
    }
}

impl Claim {
    /// The state that it travels to, if it may mean this machine.
    pub fn state_in(&self, mount: &Mount) -> Option<&String> {
        let (kind, name) = self.name.as_ref()?;
        (*kind == NameKind::TreeState && self.mount.as_ref().is_none_or(|it| *it == mount.path))
            .then_some(name)
    }

    /// The mistake, if none of `trees` has the name.
    pub fn check(
        &self,
        trees: &[&Tree],
        listing: &Listing,
        mentions: &Mentions,
    ) -> Option<UnknownName> {
        if trees.is_empty() || trees.iter().any(|tree| !tree.is_whole) {
            return None;
        }
        let all = || trees.iter().flat_map(|tree| &tree.mounts);
        let is_meant = |mount: &&Mount| self.mount.as_ref().is_none_or(|path| *path == mount.path);
        let mut meant: Vec<&Mount> = all().filter(is_meant).collect();
        let (kind, name, mut known): (_, _, Vec<String>) = match (&self.name, meant.is_empty()) {
            (None, false) => return None,
            // The place that asks for the playback has the finding.
            (Some((NameKind::TreeState, _)), true) => return None,
            (name, true) => {
                let rest = match name {
                    Some((_, name)) => format!("conditions/{name}"),
                    None => "playback".to_owned(),
                };
                meant.extend(all());
                let known = all().map(|mount| format!("{}/{rest}", mount.path)).collect();
                (NameKind::TreePath, format!("{}/{rest}", self.mount.as_ref()?), known)
            }
            (Some((kind, name)), false) => {
                let known = meant.iter().flat_map(|mount| names_in(mount, *kind)).collect();
                (*kind, name.clone(), known)
            }
        };
        // Of `Group/State`, only the first step is a state of this machine.
        let first_step = name.split('/').next().unwrap_or_default();
        let is_there = match kind {
            NameKind::TreeState => {
                [START, END, ".."].contains(&first_step) || known.iter().any(|it| it == first_step)
            }
            _ => known.contains(&name),
        };
        known.sort();
        known.dedup();
        let machine_files = meant.iter().map(|mount| listing.real_path(mount.file)).collect();
        (!is_there).then(|| UnknownName {
            is_leftover: kind == NameKind::TreeCondition
                && !known.is_empty()
                && known.iter().all(|it| mentions.include(it))
                && nearest(&name, known.iter().map(String::as_str)).is_none(),
            kind,
            name,
            spans: vec![self.span],
            known,
            machine_files,
        })
    }
}

fn names_in(mount: &Mount, kind: NameKind) -> Vec<String> {
    match kind {
        NameKind::TreeState => mount.machine.states.iter().map(|it| it.name.clone()).collect(),
        _ => mount.machine.edges.iter().filter_map(|edge| edge.condition.clone()).collect(),
    }
}
