//! Runs the examples in the README and the manual.
//!
//! In a `console` block, each `$` line is run and has to print the lines after it, of which `...`
//! stands for any number. A block marked `title=NAME` is saved under that name first.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Project, files_in, root};

fn pages() -> Vec<PathBuf> {
    [files_in("docs", ".md"), vec![root().join("README.md")]].concat()
}

/// Each fenced block, with the text after its opening fence.
fn blocks(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut lines = page.lines();
    let mut blocks = Vec::new();
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((info, lines.by_ref().take_while(|&line| line != "```").collect()));
    }
    blocks
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

fn run(command: &str, project: &Project) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_fsm")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("exec 2>&1; {command}"))
        .env("PATH", path)
        .current_dir(project.path(""));
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

#[test]
fn examples_print_what_the_pages_say() {
    let mut commands = 0;
    for page in pages() {
        let project = Project::new();
        run(&format!("cp -R '{}/fixtures' .", root().display()), &project);
        for (info, lines) in blocks(&fs::read_to_string(&page).unwrap()) {
            if let Some((_, name)) = info.split_once(" title=") {
                project.write(name, lines.join("\n") + "\n");
            }
            let sessions =
                lines.chunk_by(|_, next| !next.starts_with("$ ")).filter(|_| info == "console");
            for session in sessions {
                let output = run(&session[0]["$ ".len()..], &project);
                let actual: Vec<&str> = output.trim_end().lines().collect();
                let expected = session[1..].join("\n");
                let expected: Vec<&str> = expected.trim_end().lines().collect();
                assert!(
                    matches(&expected, &actual),
                    "in {}:\n{}\n{output}",
                    page.display(),
                    session[0]
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets =
            text.split("](").skip(1).filter_map(|rest| rest.split_once(')')).map(|it| it.0);
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let linked = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(linked.exists(), "{} links to {target}", page.display());
            let is_heading = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#') && title.replace(['`', ',', '.', ':'], "") == anchor
            };
            let is_there =
                anchor.is_empty() || fs::read_to_string(linked).unwrap().lines().any(is_heading);
            assert!(is_there, "{} links to {target}", page.display());
        }
    }
}
