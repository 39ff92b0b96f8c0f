//! `fsm sim`

mod html;
mod prompt;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{self, Loaded, MachineArgs, is_stdin};
use super::output::{OutputArgs, is_stdout};
use super::time_unit::TimeUnitArgs;
use crate::files::overwrite::Product;
use crate::model::Machine;
use crate::script;
use crate::sim::Observer;
use crate::sim::trace::{self, Trace};
use crate::tasks::play::{Input, Played};

/// Run a machine on a script or a recording, or by hand at a prompt
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm sim hero.fsm.yaml                          Try it at a prompt
  fsm sim hero.fsm.yaml hero.sim                 Run a script
  fsm sim hero.fsm.yaml playtest.csv --why       Replay a recording, and see what held moves back
  fsm sim hero.fsm.yaml bug.csv --html bug.html  Make a page to replay it in a browser
  game | fsm sim hero.fsm.yaml --quiet           Check a log as it is written")]
pub struct Args {
    #[command(flatten)]
    machine: MachineArgs,

    /// A script, or a recording in CSV, TSV or JSON Lines; `-` is stdin. Without one: a prompt on
    /// a terminal, and else stdin
    script: Option<PathBuf>,

    /// How to print the trace [default: by the extension of --output, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Say what stopped each transition that was not taken
    #[arg(long)]
    why: bool,

    /// Print no trace, only warnings and a failed expectation
    #[arg(short, long, conflicts_with_all = ["why", "output"])]
    quiet: bool,

    /// Also write a page that replays the run in a browser, to attach to a bug report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    time: TimeUnitArgs,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "human")]
    Text,
    Jsonl,
    Csv,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    if args.script.is_none() && io::stdin().is_terminal() && !is_stdin(&args.machine.file) {
        return run_prompt(&args, console);
    }
    let path = args.script.as_deref().unwrap_or(Path::new("-"));
    input::refuse_stdin_twice(&args.machine.file, path)?;
    let input = Input::open(path, args.time.column())?;
    check_outputs(&args, path, &input)?;
    let machine = load(&args.machine, &input)?.machine;
    // After the trace, warnings are still on the screen. A live recording has no such moment.
    let is_live = is_stdin(path) && matches!(input, Input::Recording(..));
    let mut warnings = Vec::new();
    let mut warn = |warning: &str| match is_live {
        true => console.warn(warning),
        false => warnings.push(warning.to_owned()),
    };
    let run = Run { args: &args, path, machine: &machine, console };
    let played = match &args.html {
        Some(page) => run.play_to_page(page, input, &mut warn),
        None => run.play(input, &mut (), &mut warn),
    };
    warnings.iter().for_each(|warning| console.warn(warning));
    Ok(report(&played?, console))
}

/// A live recording cannot be played again, so this comes before the run.
fn check_outputs(args: &Args, path: &Path, input: &Input) -> Result<(), Error> {
    let page = args.html.as_deref().filter(|page| !is_stdout(page));
    for output in args.output.path().into_iter().chain(page) {
        let included = match input {
            Input::Script(text) => script::parse::included_by(path, text),
            Input::Recording(..) => BTreeSet::new(),
        };
        let mut inputs = vec![path, &args.machine.file];
        inputs.extend(included.iter().map(PathBuf::as_path));
        args.output.writer(Product::Report, &inputs).check(output)?;
    }
    Ok(())
}

/// Shows the failed expectation, if there is one, on stderr.
pub fn report(played: &Played, console: &Console) -> Answer {
    if let Some(unmet) = &played.unmet {
        console.tell(&unmet.render(console.error_style()));
    }
    played.unmet.is_none().into()
}

fn run_prompt(args: &Args, console: &Console) -> Outcome {
    if args.format.is_some() || args.quiet || args.html.is_some() || args.output.path().is_some() {
        let help = "name a script or a recording, or leave out the options for the trace";
        return Err(Error::with_help("there is nothing to trace", help));
    }
    prompt::run(&args.machine.file, &args.machine.load()?, args.why, args.output.force, console)
}

/// The script's `machine` line picks among several machines, unless `--machine` does.
fn load(args: &MachineArgs, input: &Input) -> Result<Loaded, Error> {
    let name = match input {
        Input::Script(text) if args.machine.is_none() => {
            script::parse::machine_line(text).ok().flatten().and_then(|line| line.name)
        }
        _ => None,
    };
    let Some(name) = name else { return args.load() };
    input::load_loosely(&args.file, Some(&name))
}

struct Run<'a> {
    args: &'a Args,
    path: &'a Path,
    machine: &'a Machine,
    console: &'a Console,
}

impl<'a> Run<'a> {
    /// Plays the input, and sends its trace where the options say.
    fn play(
        &self,
        input: Input,
        observer: &mut impl Observer,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Played<'a>, Error> {
        if self.args.quiet {
            return input.play(self.path, self.machine, observer, warn);
        }
        let Some(file) = self.args.output.path() else {
            return self.trace(input, observer, warn, io::stdout().lock());
        };
        super::signals::guard_writes();
        let written = crate::files::write_with(file, |out| self.trace(input, observer, warn, out));
        written.map_err(|error| match error {
            Error::Output(error) => Error::file("write", file, &error),
            other => other,
        })
    }

    fn trace(
        &self,
        input: Input,
        observer: &mut impl Observer,
        warn: &mut dyn FnMut(&str),
        out: impl Write,
    ) -> Result<Played<'a>, Error> {
        let (format, mut out) = (self.format(), BufWriter::new(out));
        let mut trace = Trace::new(self.machine, &*format, self.args.why, &mut out);
        let played = input.play(self.path, self.machine, &mut (&mut trace, observer), warn);
        match trace.finish(played.as_ref().ok().map(|it| &it.session)) {
            // A reader that has left does not change the answer.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => played,
        }
    }

    fn format(&self) -> Box<dyn trace::Format> {
        let Args { format, why: says_why, ref output, .. } = *self.args;
        let extension = output.path().and_then(Path::extension).and_then(|it| it.to_str());
        let by_extension = extension.and_then(|it| clap::ValueEnum::from_str(it, true).ok());
        match format.or(by_extension).unwrap_or(Format::Text) {
            Format::Text => Box::new(trace::Text::new(output.style(self.console).color)),
            Format::Jsonl => Box::new(trace::JsonLines { says_why }),
            Format::Csv => Box::new(trace::Csv::new(self.machine, says_why)),
        }
    }
}
