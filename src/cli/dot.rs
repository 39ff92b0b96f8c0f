//! `fsm dot`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::graphviz;
use super::input::{Loaded, MachineArgs, display_name, refuse_stdin_twice};
use super::output::OutputArgs;
use super::time_unit::TimeUnitArgs;
use crate::diagram::graph::{Diagram, Direction, Marks, Selection, View};
use crate::diagram::{dot, mermaid};
use crate::formats::Definition;
use crate::lint;
use crate::model::name::{code, suggestion};
use crate::model::{Machine, Rule};
use crate::tasks::configured::configure;
use crate::tasks::play::play;

/// Draw a machine, as DOT, Mermaid, SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm dot hero.fsm.yaml -o hero.svg            Draw it with Graphviz
  fsm dot hero.fsm.yaml --format mermaid       Print it for a Markdown page
  fsm dot hero.fsm.yaml --focus air            Draw one state and its neighbours
  fsm dot hero.fsm.yaml --lint -o faults.png   Mark what `fsm lint` finds
  fsm dot hero.fsm.yaml --trace hero.sim       Mark the path that a script takes
  fsm dot hero.fsm.yaml -o hero.dot --check    Fail if the file is out of date")]
pub struct Args {
    #[command(flatten)]
    input: MachineArgs,

    /// What to write [default: by the extension of -o, or else dot]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    /// Write nothing, and exit 1 if the file named by -o is out of date
    #[arg(long, requires = "output")]
    check: bool,

    /// Show each state's enter, update and exit actions, animation and data
    #[arg(long)]
    details: bool,

    /// Leave out all actions
    #[arg(long)]
    no_actions: bool,

    /// Draw only this state or sub-state machine, what is in it, and its neighbours
    #[arg(long, value_name = "STATE")]
    focus: Option<String>,

    /// Which way the diagram flows: left to right, top to bottom, or the reverse of either
    #[arg(long, value_enum, ignore_case = true, default_value = "lr")]
    direction: Flow,

    /// Mark unreachable states, dead transitions and flicker
    #[arg(long)]
    lint: bool,

    /// Mark the path that a script or a recording takes
    #[arg(long, value_name = "SCRIPT")]
    trace: Option<PathBuf>,

    #[command(flatten)]
    time: TimeUnitArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Dot,
    Mermaid,
    Svg,
    Png,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Flow {
    #[value(alias = "right")]
    Lr,
    #[value(aliases = ["td", "down"])]
    Tb,
    #[value(alias = "up")]
    Bt,
    #[value(alias = "left")]
    Rl,
}

impl From<Flow> for Direction {
    fn from(flow: Flow) -> Self {
        match flow {
            Flow::Tb => Self::Down,
            Flow::Lr => Self::Right,
            Flow::Bt => Self::Up,
            Flow::Rl => Self::Left,
        }
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let format = args.format()?;
    if let Some(script) = &args.trace {
        refuse_stdin_twice(&args.input.file, script)?;
    }
    let Loaded { draft, machine, .. } = args.input.load()?;
    let selection = args.focus.as_deref().map(|name| focus(&machine, name)).transpose()?;
    let mut marks = Marks::default();
    if args.lint {
        let mut authored = Definition { draft, machine: machine.clone() };
        authored.drop_implied_transitions();
        configure(&mut authored, &args.input.file)?;
        marks = findings(&authored.machine, console);
    }
    let mut answer = Answer::Yes;
    if let Some(script) = &args.trace {
        // The path up to a failed expectation is still worth drawing.
        let played =
            play(script, args.time.column(), &machine, &mut marks, &mut |it| console.warn(it))?;
        answer = super::sim::report(&played, console);
    }
    let diagram = Diagram::new(View {
        machine: &machine,
        details: args.details,
        folded: &[],
        actions: !args.no_actions,
        marks: &marks,
        selection: selection.as_ref(),
    });
    let source = || dot::write(&diagram, &machine, args.direction.into());
    let contents = match format {
        Format::Dot => source().into_bytes(),
        Format::Mermaid => args.mermaid(&diagram, console).into_bytes(),
        Format::Svg => graphviz::render(&source(), &["-Tsvg"], console)?,
        // Small text is blurred at the usual 96 dots an inch.
        Format::Png => graphviz::render(&source(), &["-Tpng", "-Gdpi=144"], console)?,
    };
    if args.check {
        let is_fresh = args.output.check(contents, console)? == Answer::Yes;
        return Ok(if is_fresh { answer } else { Answer::No });
    }
    let inputs = [Some(args.input.file.as_path()), args.trace.as_deref()];
    args.output.write(contents, &inputs.into_iter().flatten().collect::<Vec<_>>(), console)?;
    Ok(answer)
}

fn focus(machine: &Machine, name: &str) -> Result<Selection, Error> {
    Selection::around(machine, name).ok_or_else(|| Error::Message {
        message: format!("there is no state {} to focus on", code(name)),
        help: Some(suggestion(name, "states", machine.states.iter().map(|it| it.name.as_str()))),
    })
}

fn findings(machine: &Machine, console: &Console) -> Marks {
    let mut marks = Marks::default();
    for finding in
        lint::check(machine, &crate::analysis::Environment::of(machine), &lint::Options::default())
    {
        match finding.rule {
            Rule::UnreachableState => marks.add_unreachable(&finding.states),
            Rule::DeadTransition => marks.add_dead(finding.at_fault()),
            Rule::Flicker => marks.add_flicker(&finding.states, &finding.moves, machine),
            // Without this, a picture with no marks would pass for a clean one.
            Rule::AnalysisIncomplete => {
                console.warn(&format!("marks may be missing: {}", finding.message));
            }
            _ => {}
        }
    }
    marks
}

impl Args {
    fn format(&self) -> Result<Format, Error> {
        let path = self.output.path();
        if self.format == Some(Format::Png) && path.is_none() && io::stdout().is_terminal() {
            return Err(Error::with_help("a PNG cannot be shown here", "write it with -o FILE"));
        }
        let (None, Some(path)) = (self.format, path) else {
            return Ok(self.format.unwrap_or(Format::Dot));
        };
        match extension(path).as_str() {
            "" | "dot" | "gv" | "txt" => Ok(Format::Dot),
            "mmd" | "mermaid" => Ok(Format::Mermaid),
            "svg" => Ok(Format::Svg),
            "png" => Ok(Format::Png),
            _ => Err(Error::with_help(
                format!("cannot tell the format from the name {}", display_name(path)),
                "end it in .dot, .mmd, .svg or .png, or choose with --format",
            )),
        }
    }

    fn mermaid(&self, diagram: &Diagram, console: &Console) -> String {
        let text = mermaid::write(diagram, self.direction.into());
        if text.encode_utf16().count() > mermaid::DEFAULT_TEXT_LIMIT {
            console.warn(&format!(
                "Mermaid draws at most {} characters, unless its `maxTextSize` is raised",
                mermaid::DEFAULT_TEXT_LIMIT
            ));
        }
        text
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
