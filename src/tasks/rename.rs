//! Renames something in a definition's file.

use std::collections::BTreeSet;
use std::path::Path;

use super::Error;
use super::input::{self, display_name, is_stdin, problems_in};
use crate::files::{self, overwrite};
use crate::formats::yaml::rename::{self, Refusal, Renamed, Subject};
use crate::formats::{self, Definition};
use crate::model::machine::ANIM_DONE;
use crate::model::name::{code, listed, suggestion};
use crate::model::{HookId, Machine, Origin, limits};

pub struct Request<'a> {
    pub file: &'a Path,
    pub old: &'a str,
    pub new: &'a str,
    /// What `old` is, where several things have that name.
    pub kind: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    State,
    Param,
    Var,
    Event,
    Timer,
    Field,
    Const,
    Hook,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Param => "param",
            Self::Var => "var",
            Self::Event => "event",
            Self::Timer => "timer",
            Self::Field => "field",
            Self::Const => "const",
            Self::Hook => "hook",
        }
    }

    /// States, events and hooks have names of their own. The others share theirs.
    fn shares_names_with(self, other: Self) -> bool {
        let is_apart = |kind| matches!(kind, Self::State | Self::Event | Self::Hook);
        self == other || !is_apart(self) && !is_apart(other)
    }
}

pub struct Change {
    pub kind: Kind,
    pub old_text: String,
    old_bytes: Vec<u8>,
    pub renamed: Renamed,
}

/// Works out the change, and writes nothing.
pub fn plan(request: &Request) -> Result<Change, Error> {
    let path = request.file;
    if is_stdin(path) {
        return Err(Error::with_help("stdin cannot be changed in place", "name a file"));
    }
    let old_bytes = input::read(path)?;
    let (old_text, definition) = load(path, old_bytes.clone())?;
    let (kind, subject) = find(&definition.machine, request)?;
    check_free(&definition.machine, kind, request.new)?;
    let renamed = rename::rename(path, &old_bytes, &old_text, definition, subject, request.new)
        .map_err(|refusal| refused(refusal, request, &old_text))?;
    Ok(Change { kind, old_text, old_bytes, renamed })
}

/// Makes the change, once any other rename of the file has finished.
pub fn apply(request: &Request) -> Result<Change, Error> {
    let _turn = files::wait_for_turn(request.file);
    let change = plan(request)?;
    write(request.file, &change)?;
    Ok(change)
}

fn write(path: &Path, change: &Change) -> Result<(), Error> {
    let file = display_name(path);
    if overwrite::is_read_only(path) {
        return Err(Error::with_help(format!("{file} is read-only"), "make it writable first"));
    }
    // An editor does not wait for its turn.
    if !files::holds(path, &change.old_bytes) {
        let message = format!("{file} changed while it was being renamed, and is left as it is");
        return Err(Error::with_help(message, "run the command again"));
    }
    files::write(path, &change.renamed.bytes).map_err(|error| Error::file("write", path, &error))
}

fn load(path: &Path, bytes: Vec<u8>) -> Result<(String, Definition), Error> {
    let mut document = formats::load(path, bytes);
    document.problems.extend(document.skipped);
    if !document.problems.is_empty() {
        return Err(problems_in(path, document.text, document.problems));
    }
    match document.definitions.pop() {
        Some(definition) if definition.draft.origin == Origin::Native => {
            Ok((document.text, definition))
        }
        _ => Err(Error::with_help(
            format!("{} is not a definition, and fsm only reads it", display_name(path)),
            "rename it in the engine's editor, or make a definition of it with `fsm convert`",
        )),
    }
}

/// All that can be renamed.
fn subjects(machine: &Machine) -> Vec<(Kind, Subject)> {
    let mut all: Vec<_> = machine.state_ids().map(|id| (Kind::State, Subject::State(id))).collect();
    let mut fields = BTreeSet::new();
    for id in machine.variable_ids().filter(|&id| id != ANIM_DONE) {
        let variable = &machine[id];
        if !variable.is_field {
            all.push((
                if variable.is_var { Kind::Var } else { Kind::Param },
                Subject::Variable(id),
            ));
        } else if fields.insert(&variable.name) {
            all.push((Kind::Field, Subject::Field(id)));
        }
    }
    all.extend(machine.event_ids().map(|id| (Kind::Event, Subject::Event(id))));
    all.extend(machine.timer_ids().map(|id| (Kind::Timer, Subject::Timer(id))));
    all.extend((0..machine.consts.len()).map(|place| (Kind::Const, Subject::Const(place))));
    all.extend(
        (0..machine.hooks.len()).map(|place| (Kind::Hook, Subject::Hook(HookId::new(place)))),
    );
    all
}

fn find(machine: &Machine, request: &Request) -> Result<(Kind, Subject), Error> {
    let all = subjects(machine);
    let is_wanted = |kind: Kind| request.kind.is_none_or(|wanted| wanted == kind);
    let namesakes = all.iter().filter(|(_, subject)| subject.name(machine) == request.old);
    let mut found: Vec<_> = namesakes.clone().filter(|&&(kind, _)| is_wanted(kind)).collect();
    // Without `--kind`, a state, param, var or event comes before a hook or a const of its name.
    let is_first_choice =
        |kind| matches!(kind, Kind::State | Kind::Param | Kind::Var | Kind::Event);
    if found.iter().any(|&&(kind, _)| is_first_choice(kind)) {
        found.retain(|&&(kind, _)| !matches!(kind, Kind::Const | Kind::Hook));
    }
    let options = listed(namesakes.map(|(kind, _)| format!("`--kind {}`", kind.word())), "or");
    let old = code(request.old);
    match found[..] {
        [&only] => Ok(only),
        [] => {
            let what = request.kind.map_or("name", Kind::word);
            let candidates = all.iter().filter(|&&(kind, _)| is_wanted(kind));
            let known = candidates.map(|(_, subject)| subject.name(machine));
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

fn check_free(machine: &Machine, kind: Kind, new: &str) -> Result<(), Error> {
    let built_in = (Kind::Param, Subject::Variable(ANIM_DONE));
    let mut rivals = subjects(machine).into_iter().chain([built_in]);
    let holder = rivals
        .find(|&(other, subject)| kind.shares_names_with(other) && subject.name(machine) == new);
    let Some((holder, _)) = holder else { return Ok(()) };
    let article = if holder == Kind::Event { "an" } else { "a" };
    let message = format!("there is already {article} {} called {}", holder.word(), code(new));
    Err(Error::with_help(message, "pick another name"))
}

fn refused(refusal: Refusal, request: &Request, source: &str) -> Error {
    let (old, new) = (code(request.old), code(request.new));
    match refusal {
        Refusal::NotAName => Error::with_help(
            format!("{new} cannot be a name"),
            format!("a name is 1 to {} bytes of printable text, and not `*`", limits::NAME_BYTES),
        ),
        Refusal::Unencodable(encoding) => Error::with_help(
            format!("the file is saved as {encoding}, which cannot spell {new}"),
            "save it as UTF-8 first",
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_made_in_the_meantime_is_not_lost() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("a.fsm.yaml");
        std::fs::write(file, "{initial: a, states: [a]}").unwrap();
        let change = plan(&Request { file, old: "a", new: "b", kind: None }).unwrap();
        let edited = "{initial: a, states: [a, c]}";
        std::fs::write(file, edited).unwrap();
        assert!(write(file, &change).is_err());
        assert_eq!(std::fs::read_to_string(file).unwrap(), edited);
    }
}
