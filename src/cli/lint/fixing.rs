//! `--fix`, `--unsafe-fixes` and `--diff`.

use crate::cli::console::Console;
use crate::cli::error::Error;
use crate::cli::input::{display_name, is_stdin};
use crate::cli::{search, signals, unified};
use crate::model::name::printable;
use crate::tasks::lint::Linter;
use crate::tasks::{fix, rewrite};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true).conflicts_with_all(["baseline", "write_baseline"]))]
pub struct FixArgs {
    /// Apply the safe fixes to each definition, and report what is left
    #[arg(long)]
    pub fix: bool,

    /// Also apply the first fix that may change the behaviour, for each finding
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,

    /// Print what --fix would change, and write nothing. The exit status is 1 if that is anything
    #[arg(long, conflicts_with_all = ["output", "format"])]
    pub diff: bool,
}

/// Returns whether there was anything to fix.
pub fn run(
    args: &FixArgs,
    linter: &Linter,
    errors: &mut Vec<Error>,
    console: &Console,
) -> Result<bool, Error> {
    if !args.diff && linter.files.iter().any(|it| is_stdin(it)) {
        return Err(Error::with_help(
            "stdin cannot be changed in place",
            "name a file, or use --diff",
        ));
    }
    signals::guard_writes();
    let results = search::in_parallel(&linter.files, |path| {
        let fixed = fix::settle(linter, path, args.unsafe_fixes)?;
        if !args.diff && !fixed.titles.is_empty() {
            rewrite::write(path, &fixed.bytes[0], &fixed.bytes[1])?;
        }
        Ok((display_name(linter.name_of(path)), fixed))
    });
    let mut has_fixes = false;
    for (name, fixed) in
        results.into_iter().filter_map(|it| it.map_err(|error| errors.push(error)).ok())
    {
        has_fixes |= !fixed.titles.is_empty();
        if args.diff {
            console.print(unified::diff(
                &name,
                &fixed.texts[0],
                &fixed.texts[1],
                console.style(),
            ))?;
        } else {
            fixed.titles.iter().for_each(|title| {
                console.tell(&format!("fixed {}: {}\n", printable(&name), printable(title)))
            });
        }
    }
    Ok(has_fixes)
}
