use super::console::Console;
use super::error::{Error, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Outcome {
    Err(Error::new("this command is not written yet"))
}
