//! Running Graphviz, which turns DOT into pictures.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::thread;

use super::console::Console;
use super::error::Error;

const INSTALL: &str = "install it with `apt install graphviz`, `brew install graphviz` or \
    `winget install Graphviz.Graphviz`; --format dot and --format mermaid work without it";

/// `options` name the format to make.
pub fn render(source: &str, options: &[&str], console: &Console) -> Result<Vec<u8>, Error> {
    let mut output = run(source, options)?;
    // Some versions fail so on a few graphs with clusters, which their other ranking can draw.
    if String::from_utf8_lossy(&output.stderr).contains("trouble in init_rank") {
        output = run(source, &[options, &["-Gnewrank=true"]].concat())?;
    }
    let complaints = String::from_utf8_lossy(&output.stderr);
    for line in complaints.lines().filter(|line| !line.trim().is_empty()) {
        console.warn(&format!("Graphviz says: {line}"));
    }
    if !output.status.success() || output.stdout.is_empty() {
        let message = format!("Graphviz drew nothing ({})", output.status);
        return Err(Error::with_help(message, "--format dot shows what it was given"));
    }
    Ok(output.stdout)
}

fn run(source: &str, options: &[&str]) -> Result<Output, Error> {
    let cannot_run = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::with_help("SVG and PNG need Graphviz, and its `dot` is not on the PATH", INSTALL)
        }
        _ => Error::file("run", "dot".as_ref(), &error),
    };
    let mut command = Command::new("dot");
    command.args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // Its own thread, or full pipes could leave each process waiting for the other. If
        // Graphviz stops reading, its exit status tells why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(source.as_bytes())));
        child.wait_with_output()
    });
    output.map_err(cannot_run)
}
