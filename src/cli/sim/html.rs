//! `fsm sim --html`

use std::path::Path;

use super::Run;
use crate::cli::error::Error;
use crate::cli::input::display_name;
use crate::cli::output::is_stdout;
use crate::diagram::page::{self, Recorder};
use crate::files::folder_of;
use crate::files::overwrite::Product;
use crate::files::paths::in_real_folder;
use crate::render::Style;
use crate::tasks::play::{Input, Played, Unmet};

impl<'a> Run<'a> {
    /// Plays the input as usual, and writes its page whether or not its expectations are met.
    pub(super) fn play_to_page(
        &self,
        file: &Path,
        input: Input,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Played<'a>, Error> {
        let is_stdout = is_stdout(file);
        let is_shared = match self.args.output.path() {
            Some(trace) => in_real_folder(trace) == in_real_folder(file),
            None => is_stdout && !self.args.quiet,
        };
        if is_shared {
            let help = "give the page a file of its own, or leave out the trace with --quiet";
            return Err(Error::with_help("the page and the trace would go to one place", help));
        }
        // A live recording cannot be played again, so this should not fail only at its end.
        folder_of(file).metadata().map_err(|error| Error::file("write", file, &error))?;

        let mut recorder = Recorder::new(self.machine);
        let mut played = self.play(input, &mut recorder, warn)?;
        recorder.finish(played.session.runner());
        let failure = played.unmet.as_mut().map(report_without_folder);
        let source = without_folder(&display_name(self.path));
        let text = page::write(self.machine, &recorder, &source, failure.as_deref());
        if is_stdout {
            self.console.print(text)?;
        } else {
            self.args.output.writer(Product::Report, &[]).write(file, text.as_bytes())?;
        }
        if recorder.is_cut() {
            warn("the run is too long for one page, which holds only its end");
        }
        Ok(played)
    }
}

/// A page is passed on, and should not tell where it was made.
fn without_folder(name: &str) -> String {
    name.rsplit('/').next().unwrap_or(name).to_owned()
}

fn report_without_folder(unmet: &mut Unmet) -> String {
    let name = without_folder(&unmet.file);
    let path = std::mem::replace(&mut unmet.file, name);
    let report = unmet.render(Style { color: false, width: None });
    unmet.file = path;
    report
}
