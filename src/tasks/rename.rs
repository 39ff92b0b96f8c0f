//! Renames something in a definition's file.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::input::{self, display_name, is_stdin, problems_in};
use super::{Error, rewrite};
use crate::files;
use crate::formats;
use crate::formats::yaml::edit::rename::{self, Refusal, Renamed};
use crate::model::machine::ANIM_DONE_NAME;
use crate::model::name::{code, listed, suggestion};
use crate::model::resolve::index::{Index, Sort};
use crate::model::resolve::{Resolution, resolve_for_editing};
use crate::model::{Draft, Origin, limits};

pub struct Request<'a> {
    pub file: &'a Path,
    pub old: &'a str,
    pub new: &'a str,
    /// What `old` is, where several things have that name.
    pub kind: Option<Sort>,
}

pub struct Change {
    pub kind: Sort,
    pub old_text: String,
    old_bytes: Vec<u8>,
    new_bytes: Vec<u8>,
    pub renamed: Renamed,
}

/// Works out the change, and writes nothing.
pub fn plan(request: &Request) -> Result<Change, Error> {
    let path = request.file;
    if is_stdin(path) {
        return Err(Error::with_help("stdin cannot be changed in place", "name a file"));
    }
    let old_bytes = input::read(path)?;
    let (old_text, draft) = load(path, old_bytes.clone())?;
    let resolution = resolve_for_editing(&draft);
    let kind = find(&subjects(&resolution.index), request)?;
    let renamed = in_text(&old_text, &resolution, (kind, request.old), request.new)?;
    let new_bytes = rewrite::edited(&old_bytes, &renamed.edited.edits)?;
    Ok(Change { kind, old_text, old_bytes, new_bytes, renamed })
}

/// `resolution` is that of `source`, and has no problems.
pub fn in_text(
    source: &str,
    resolution: &Resolution,
    (kind, old): (Sort, &str),
    new: &str,
) -> Result<Renamed, Error> {
    check_free(&subjects(&resolution.index), kind, new)?;
    rename::rename(source, resolution, (kind, old), new)
        .map_err(|refusal| refused(refusal, old, new, source))
}

/// Makes the change, once any other rename of the file has finished.
pub fn apply(request: &Request) -> Result<Change, Error> {
    let _turn = files::wait_for_turn(request.file);
    let change = plan(request)?;
    rewrite::write(request.file, &change.old_bytes, &change.new_bytes)?;
    Ok(change)
}

fn load(path: &Path, bytes: Vec<u8>) -> Result<(String, Draft), Error> {
    let mut document = formats::load(path, bytes);
    document.problems.extend(document.skipped);
    if !document.problems.is_empty() {
        return Err(problems_in(path, document.text, document.problems));
    }
    match document.definitions.pop() {
        Some(definition) if definition.draft.origin == Origin::Native => {
            Ok((document.text, definition.draft))
        }
        _ => Err(Error::with_help(
            format!("{} is not a definition, and fsm only reads it", display_name(path)),
            "rename it in the engine's editor, or make a definition of it with `fsm convert`",
        )),
    }
}

const BUILT_IN: (Sort, &str) = (Sort::Param, ANIM_DONE_NAME);

/// All that can be renamed. An animation has the name of a clip in the game.
fn subjects(index: &Index) -> Vec<(Sort, &str)> {
    let mentions = index.passages.iter().flat_map(|passage| &passage.mentions);
    let mut seen = FxHashSet::from_iter([BUILT_IN]);
    let mut all: Vec<_> = mentions.map(|it| (it.sort, it.name.as_str())).collect();
    all.retain(|&subject| subject.0 != Sort::Animation && seen.insert(subject));
    all.sort_by_key(|&(kind, _)| kind);
    all
}

fn find(all: &[(Sort, &str)], request: &Request) -> Result<Sort, Error> {
    let is_wanted = |kind: Sort| request.kind.is_none_or(|wanted| wanted == kind);
    let namesakes = all.iter().filter(|&&(_, name)| name == request.old).map(|&(kind, _)| kind);
    let mut found: Vec<Sort> = namesakes.clone().filter(|&kind| is_wanted(kind)).collect();
    // Without `--kind`, a state, param, var or event comes before a hook or a const of its name.
    if found.iter().any(|kind| matches!(kind, Sort::State | Sort::Param | Sort::Var | Sort::Event))
    {
        found.retain(|kind| !matches!(kind, Sort::Const | Sort::Hook));
    }
    let options = listed(namesakes.map(|kind| format!("`--kind {}`", kind.word())), "or");
    let old = code(request.old);
    match found[..] {
        [only] => Ok(only),
        [] => {
            let what = request.kind.map_or("name", Sort::word);
            let candidates = all.iter().filter(|&&(kind, _)| is_wanted(kind));
            let known = candidates.map(|&(_, name)| name);
            let help = match options.is_empty() {
                true => suggestion(request.old, &format!("{what}s"), known),
                false => format!("did you mean {options}?"),
            };
            Err(Error::with_help(format!("there is no {what} {old}"), help))
        }
        _ => Err(Error::with_help(
            format!("more than one thing is called {old}"),
            format!("say which with {options}"),
        )),
    }
}

fn check_free(all: &[(Sort, &str)], kind: Sort, new: &str) -> Result<(), Error> {
    // States, events, presets and hooks have names of their own. The others share theirs.
    let is_apart = |kind| matches!(kind, Sort::State | Sort::Event | Sort::Preset | Sort::Hook);
    let shares_names = |other| kind == other || !is_apart(kind) && !is_apart(other);
    let mut taken = all.iter().copied().chain([BUILT_IN]);
    let holder = taken.find(|&(other, name)| shares_names(other) && name == new);
    let Some((holder, _)) = holder else { return Ok(()) };
    let article = if holder == Sort::Event { "an" } else { "a" };
    let message = format!("there is already {article} {} called {}", holder.word(), code(new));
    Err(Error::with_help(message, "pick another name"))
}

fn refused(refusal: Refusal, old: &str, new: &str, source: &str) -> Error {
    let (old, new) = (code(old), code(new));
    match refusal {
        Refusal::NotAName => Error::with_help(
            format!("{new} cannot be a name"),
            format!("a name is 1 to {} bytes of printable text, and not `*`", limits::NAME_BYTES),
        ),
        Refusal::ChangesMore(cause) => Error::with_help(
            format!("renaming {old} to {new} would change more than the name: {cause}"),
            match source.contains('&') {
                true => {
                    "if a YAML alias shares the name with something else, write the alias out first"
                }
                false => "pick another name, or make the change by hand",
            },
        ),
    }
}
