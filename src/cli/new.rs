//! `fsm new`

use std::io;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::display_name;
use crate::files;
use crate::model::name::{code, is_unprintable};
use crate::script::parse::MachineLine;

const DEFINITION: &str = r#"# The game sets the params. On each tick, the machine takes the first transition that holds.
initial: idle

params:
  speed: {type: float, min: 0}
  grounded: {type: bool, default: true}
  jump: trigger                           # stays set until a transition uses it

states:
  idle: {plays: idle}
  run: {plays: run}
  jump: {plays: jump, enter: take_off}    # take_off is a hook, which the game implements

transitions:
  - {from: "*", to: jump, when: jump and grounded}
  - {from: jump, to: idle, when: grounded, after: 0.1s}
  # The gap between the two speeds keeps a value near one of them from switching back and forth.
  - {from: idle, to: run, when: speed > 1}
  - {from: run, to: idle, when: speed < 0.5}
"#;

const SCRIPT: &str = "
# It runs once it is fast enough, and stops when it is slow.
set speed = 4
tick
expect state run
set speed = 0
tick
expect state idle

# It jumps, and stays in the air until the game says that it has landed.
set jump
tick
expect actions take_off
set grounded = false
wait 0.5s
expect state jump
set grounded = true
tick
expect path idle -> run -> idle -> jump -> idle
";

/// Start a definition and a script that tests it
///
/// Writes NAME.fsm.yaml and NAME.sim. If either exists, nothing is written.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm new hero
  fsm new enemies/slime")]
pub struct Args {
    /// The machine's name, which may follow the folder to put it in
    name: String,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let (folder, name) = split(&args.name)?;
    let definition_name = format!("{name}.fsm.yaml");
    let (definition, script) = (folder.join(&definition_name), folder.join(format!("{name}.sim")));
    if let Some(taken) = [&definition, &script].iter().find(|it| it.symlink_metadata().is_ok()) {
        let message = format!("{} already exists", display_name(taken));
        return Err(Error::with_help(message, "pick another name"));
    }
    std::fs::create_dir_all(&folder).map_err(|error| Error::file("create", &folder, &error))?;
    super::signals::guard_writes();
    let cannot_write = |path: &Path, error: io::Error| Error::file("write", path, &error);
    files::create(&definition, DEFINITION.as_bytes())
        .map_err(|it| cannot_write(&definition, it))?;
    let machine_line = MachineLine::spell(&definition_name, None);
    let text = format!("{}\n{SCRIPT}", machine_line.trim_end());
    if let Err(error) = files::create(&script, text.as_bytes()) {
        // Half of a pair would stand in the way of the next try.
        _ = std::fs::remove_file(&definition);
        return Err(cannot_write(&script, error));
    }
    let (definition, script) = (as_argument(&definition), as_argument(&script));
    console.print(format!(
        "Wrote {definition} and {script}. Try:\n  \
         fsm lint {definition}\n  \
         fsm sim {definition} {script}\n  \
         fsm dot {definition}\n"
    ))?;
    Ok(Answer::Yes)
}

/// The folder and the name, without an ending that was typed along with it.
fn split(typed: &str) -> Result<(PathBuf, &str), Error> {
    let start = typed.rfind(std::path::is_separator).map_or(0, |at| at + 1);
    let (folder, file) = typed.split_at(start);
    let endings = [".fsm.yaml", ".fsm.yml", ".yaml", ".yml", ".fsm", ".sim"];
    let name = endings.iter().find_map(|ending| file.strip_suffix(ending)).unwrap_or(file);
    if name.is_empty() || name.starts_with('.') || typed.contains(is_unprintable) {
        let message = format!("{} cannot be the name of a machine", code(typed));
        return Err(Error::with_help(message, "give a name such as `hero` or `enemies/slime`"));
    }
    Ok((folder.into(), name))
}

/// A path as it has to be typed to a shell.
fn as_argument(path: &Path) -> String {
    let name = display_name(path);
    let name = if name.starts_with('-') { format!("./{name}") } else { name };
    if name.chars().all(|c| c.is_alphanumeric() || "._-/:".contains(c)) {
        name
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
