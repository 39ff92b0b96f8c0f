//! `fsm rename`

use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{self, display_name, is_stdin, problems_in};
use super::output::write_file;
use crate::formats::yaml::rename::{self, Refusal, Subject};
use crate::formats::{self, Definition};
use crate::model::name::{code, counted, listed, printable, suggestion};
use crate::model::{EventId, Machine, Origin, limits};
use crate::render::{Style, Tint};

/// Rename a state, parameter, var or event throughout a definition
///
/// Conditions and actions change too. Comments, layout, encoding and line endings stay as they
/// are, and so does an animation or a hook that only shares the name. The file is replaced only if
/// the result is the same machine but for the name. Scripts and recordings are not changed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm rename hero.fsm.yaml run sprint
  fsm rename hero.fsm.yaml speed pace --dry-run    Show the change, and write nothing
  fsm rename hero.fsm.yaml jump leap --kind state  Leave the trigger `jump` alone")]
pub struct Args {
    /// A definition
    file: PathBuf,

    /// The name it has
    old: String,

    /// The name to give it, with no quotes or backticks of its own
    new: String,

    /// What OLD is, where several things have that name
    #[arg(long, value_enum)]
    kind: Option<Kind>,

    /// Print the change as a diff, and leave the file alone
    #[arg(short = 'n', long)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    State,
    #[value(alias = "parameter")]
    Param,
    Var,
    Event,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Param => "param",
            Self::Var => "var",
            Self::Event => "event",
        }
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (path, file) = (args.file.as_path(), display_name(&args.file));
    if is_stdin(path) {
        return Err(Error::with_help("stdin cannot be changed in place", "name a file"));
    }
    let bytes = input::read(path)?;
    let (text, definition) = load(path, bytes.clone())?;
    let (kind, subject) = find(&definition.machine, &args)?;
    check_free(&definition.machine, kind, &args.new)?;
    let renamed = rename::rename(path, &bytes, &text, definition, subject, &args.new)
        .map_err(|refusal| refused(refusal, &args))?;
    if args.dry_run {
        console.print(diff(&file, &text, &renamed.text, console.style()))?;
        return Ok(Answer::Yes);
    }
    // Replacing a file asks only for its folder's leave, and would get round a lock on it.
    if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
        return Err(Error::with_help(format!("{file} is read-only"), "make it writable first"));
    }
    write_file(path, &renamed.bytes, &[])?;
    console.print(format!(
        "Renamed the {} {} to {} in {} of {}\n",
        kind.word(),
        code(&args.old),
        code(&args.new),
        counted(renamed.places, "place"),
        printable(&file),
    ))?;
    Ok(Answer::Yes)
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

fn find(machine: &Machine, args: &Args) -> Result<(Kind, Subject), Error> {
    let candidates = names(machine).filter(|it| args.kind.is_none_or(|kind| kind == it.1));
    let found: Vec<_> = candidates.clone().filter(|it| it.0 == args.old).collect();
    let namesakes = names(machine).filter(|it| it.0 == args.old);
    let options = listed(namesakes.map(|it| format!("`--kind {}`", it.1.word())), "or");
    let old = code(&args.old);
    match found.as_slice() {
        &[(_, kind, subject)] => Ok((kind, subject)),
        [] => {
            let what = args.kind.map_or("state, param, var or event", Kind::word);
            let plural = args.kind.map_or("names".to_owned(), |kind| format!("{}s", kind.word()));
            let help = match options.is_empty() {
                true => suggestion(&args.old, &plural, candidates.map(|it| it.0)),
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

fn refused(refusal: Refusal, args: &Args) -> Error {
    let (old, new) = (code(&args.old), code(&args.new));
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

fn diff(file: &str, old: &str, new: &str, style: Style) -> String {
    // A rename keeps lines in place, so even a diff that is cut short is a short one.
    let mut config = TextDiff::configure();
    let lines = config.timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
    let file = printable(file);
    let diff = lines.unified_diff().header(&file, &file).to_string();
    let show = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let safe = content.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let painted = match content.chars().next() {
            Some('-') => style.paint(Tint::Red, safe),
            Some('+') => style.paint(Tint::Green, safe),
            Some('@') => style.paint(Tint::Cyan, safe),
            _ => safe,
        };
        painted + &line[content.len()..]
    };
    diff.split_inclusive('\n').map(show).collect()
}
