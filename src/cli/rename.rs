//! `fsm rename`

use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::console::Console;
use super::error::{Answer, Outcome};
use super::input::display_name;
use super::{signals, unified};
use crate::model::name::{code, counted, printable};
use crate::model::resolve::index::Sort;
use crate::tasks::rename::{self, Request};

/// Rename a state, parameter, var, event, timer, field, const, knob, preset or hook in a definition
///
/// Conditions and actions change too. Comments, layout, encoding and line endings stay as they
/// are, and so does whatever only shares the name. The file is replaced only if the result is the
/// same machine but for the name. Scripts, recordings and game code are not changed.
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

    /// What OLD is, where several things have that name. A const or a hook that shares its name always needs this
    #[arg(long, value_enum)]
    kind: Option<Sort>,

    /// Print the change as a diff, and leave the file alone
    #[arg(short = 'n', long)]
    dry_run: bool,
}

impl clap::ValueEnum for Sort {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::State,
            Self::Param,
            Self::Var,
            Self::Event,
            Self::Timer,
            Self::Field,
            Self::Const,
            Self::Knob,
            Self::Preset,
            Self::Hook,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let value = PossibleValue::new(self.word());
        Some(if *self == Self::Param { value.alias("parameter") } else { value })
    }
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let request = Request { file: &args.file, old: &args.old, new: &args.new, kind: args.kind };
    let file = display_name(&args.file);
    if args.dry_run {
        let change = rename::plan(&request)?;
        console.print(unified::diff(
            &file,
            &change.old_text,
            &change.renamed.edited.text,
            console.style(),
        ))?;
        return Ok(Answer::Yes);
    }
    signals::guard_writes();
    let change = rename::apply(&request)?;
    console.print(format!(
        "Renamed the {} {} to {} in {} of {}\n",
        change.kind.word(),
        code(&args.old),
        code(&args.new),
        counted(change.renamed.places, "place"),
        printable(&file),
    ))?;
    Ok(Answer::Yes)
}
