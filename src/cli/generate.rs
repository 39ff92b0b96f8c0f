//! `fsm gen`

use std::path::{Path, PathBuf};

use super::console::Console;
use super::error::{Answer, Error, Outcome};
use super::input::{MachineArgs, read_script, refuse_stdin_twice};
use super::output::OutputArgs;
use crate::codegen::{self, Extras, Language, ScriptTest};
use crate::files::overwrite::Product;
use crate::model::name::code;

/// Write a machine as one Rust, C#, TypeScript or GDScript file that has no dependencies
#[derive(clap::Args)]
#[command(
    override_usage = "fsm gen <FILE> [OPTIONS]",
    after_help = "\
Examples:
  fsm gen hero.fsm.yaml -o src/hero.rs
  fsm gen hero.fsm.yaml -o Assets/Hero.cs --namespace Game.Hero
  fsm gen hero.fsm.yaml -o src/hero.ts --check
  fsm gen hero.fsm.yaml -o hero_fsm.gd
  fsm gen hero.fsm.yaml -o src/hero.rs --serde --recorder --tests hero.sim"
)]
pub struct Args {
    #[command(flatten)]
    input: MachineArgs,

    /// The language [default: that of the extension of -o, or else rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Lang>,

    /// The namespace of C# code, or the class_name of GDScript [default: the machine's name and `Fsm`]
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,

    /// Add saving and loading, by names rather than numbers. In Rust, that is through serde
    #[arg(long, visible_alias = "saves")]
    serde: bool,

    /// Add a wrapper that writes the machine's input as a script for `fsm sim`
    #[arg(long)]
    recorder: bool,

    /// Add a test for each script, which runs it against the generated code
    #[arg(long, value_name = "SCRIPT", num_args = 1..)]
    tests: Vec<PathBuf>,

    /// Write nothing, and exit 1 if the file named by -o is out of date
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    #[value(alias = "rs")]
    Rust,
    #[value(alias = "cs", alias = "c#")]
    Csharp,
    #[value(alias = "ts")]
    Typescript,
    #[value(alias = "gd")]
    Gdscript,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let language = match args.lang {
        Some(Lang::Rust) => Language::Rust,
        Some(Lang::Csharp) => Language::CSharp,
        Some(Lang::Typescript) => Language::TypeScript,
        Some(Lang::Gdscript) => Language::GdScript,
        None => args.output.path().map_or(Language::Rust, Language::of_file),
    };
    if let Some(namespace) = &args.namespace {
        check_namespace(namespace, language)?;
    }
    args.tests.iter().try_for_each(|script| refuse_stdin_twice(&args.input.file, script))?;
    let machine = args.input.load()?.machine;
    let (mut tests, mut errors) = (Vec::new(), Vec::new());
    let mut inputs = vec![args.input.file.clone()];
    for path in &args.tests {
        match read_script(path, &machine) {
            Ok(script) => {
                inputs.extend(script.files.paths().map(Path::to_owned));
                tests.push(ScriptTest::new(script));
            }
            Err(error) => errors.push(error),
        }
    }
    console.fail_with(errors)?;

    let extras =
        Extras { saves: args.serde, recorder: args.recorder, tests, namespace: args.namespace };
    let source = codegen::generate(&machine, language, &extras);
    if args.check {
        return args.output.check(source, console);
    }
    let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
    args.output.write_product(Product::Code, source.as_bytes(), &inputs, console)?;
    Ok(Answer::Yes)
}

fn check_namespace(namespace: &str, language: Language) -> Result<(), Error> {
    let (is_sound, noun, help) = match language {
        Language::CSharp => (
            codegen::is_namespace(namespace),
            "namespace",
            "write identifiers with dots between them, as in Game.Hero",
        ),
        Language::GdScript => (
            codegen::is_class_name(namespace),
            "class name",
            "write ASCII letters and digits, with a capital first, as in HeroBrain",
        ),
        _ => {
            let help = "add --lang csharp, or name a .cs or .gd file with -o";
            return Err(Error::with_help("only C# and GDScript have a --namespace", help));
        }
    };
    if is_sound {
        Ok(())
    } else {
        Err(Error::with_help(format!("{} is not a {noun}", code(namespace)), help))
    }
}
