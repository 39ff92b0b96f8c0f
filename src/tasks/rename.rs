//! Renames a state, parameter, var or event in a definition's file.

use std::path::Path;

use super::Error;
use super::input::{self, display_name, is_stdin, problems_in};
use crate::files;
use crate::formats::yaml::rename::{self, Refusal, Renamed, Subject};
use crate::formats::{self, Definition};
use crate::model::name::{code, listed, suggestion};
use crate::model::{EventId, Machine, Origin, limits};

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
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Param => "param",
            Self::Var => "var",
            Self::Event => "event",
        }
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
        .map_err(|refusal| refused(refusal, request))?;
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
    // Replacing a file asks only for its folder's leave, and would get round a lock on it.
    if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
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

/// All that can be renamed. The first variable is built in.
fn names(machine: &Machine) -> impl Iterator<Item = (&str, Kind, Subject)> + Clone {
    let states =
        machine.state_ids().map(|id| (&*machine[id].name, Kind::State, Subject::State(id)));
    let variables = machine.variable_ids().skip(1).map(|id| {
        let kind = if machine[id].is_var { Kind::Var } else { Kind::Param };
        (&*machine[id].name, kind, Subject::Variable(id))
    });
    let events = (0..machine.events.len()).map(EventId::new);
    states
        .chain(variables)
        .chain(events.map(|id| (&*machine[id].name, Kind::Event, Subject::Event(id))))
}

fn find(machine: &Machine, request: &Request) -> Result<(Kind, Subject), Error> {
    let candidates = names(machine).filter(|it| request.kind.is_none_or(|kind| kind == it.1));
    let found: Vec<_> = candidates.clone().filter(|it| it.0 == request.old).collect();
    let namesakes = names(machine).filter(|it| it.0 == request.old);
    let options = listed(namesakes.map(|it| format!("`--kind {}`", it.1.word())), "or");
    let old = code(request.old);
    match found.as_slice() {
        &[(_, kind, subject)] => Ok((kind, subject)),
        [] => {
            let what = request.kind.map_or("state, param, var or event", Kind::word);
            let plural =
                request.kind.map_or("names".to_owned(), |kind| format!("{}s", kind.word()));
            let help = match options.is_empty() {
                true => suggestion(request.old, &plural, candidates.map(|it| it.0)),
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

/// States and events have names of their own. Params, vars and consts share theirs.
fn check_free(machine: &Machine, kind: Kind, new: &str) -> Result<(), Error> {
    let holder = match kind {
        Kind::State => machine.state_named(new).map(|_| "a state"),
        Kind::Event => machine.event_named(new).map(|_| "an event"),
        Kind::Param | Kind::Var => match machine.variable_named(new) {
            Some(id) => Some(if machine[id].is_var { "a var" } else { "a param" }),
            None => machine.consts.iter().any(|it| it.name == new).then_some("a const"),
        },
    };
    let Some(holder) = holder else { return Ok(()) };
    let message = format!("there is already {holder} called {}", code(new));
    Err(Error::with_help(message, "pick another name"))
}

fn refused(refusal: Refusal, request: &Request) -> Error {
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
            "if a YAML alias shares the name with something else, write the alias out first",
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
