//! Keeps the man pages current. `FSM_BLESS=1 cargo test` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};
use roff::{Inline, Roff, bold, italic, roman};

use super::Cli;

/// Fixed, so that the same help gives the same pages.
const DATE: &str = "2026-12-25";
const EXAMPLES: &str = "Examples:\n";

fn fsm() -> Command {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    command
}

fn title(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

/// The example lines of a command's help, and the text that follows them.
fn examples(command: &Command) -> (Vec<String>, String) {
    let help = command.get_after_long_help().or(command.get_after_help());
    let help = help.map(ToString::to_string).unwrap_or_default();
    let (before, rest) = help.split_once(EXAMPLES).unwrap_or((&help, ""));
    let (lines, after) = rest.split_once("\n\n").unwrap_or((rest, ""));
    (lines.lines().map(|line| line.trim().to_owned()).collect(), format!("{before}{after}"))
}

/// Help text as a sentence, with what it has in backticks in bold.
fn prose(text: &str) -> Vec<Inline> {
    let text = text.trim();
    let sentence = if text.ends_with(['.', ']']) { text.to_owned() } else { format!("{text}.") };
    let parts = sentence.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(place, part)| if place % 2 == 1 { bold(part) } else { roman(part) }).collect()
}

fn paragraphs(page: &mut Roff, text: &str) {
    for (place, paragraph) in text.split("\n\n").filter(|it| !it.trim().is_empty()).enumerate() {
        if place > 0 {
            page.control("PP", []);
        }
        page.text(prose(paragraph));
    }
}

fn option(page: &mut Roff, arg: &Arg) {
    let flags =
        [arg.get_short().map(|it| format!("-{it}")), arg.get_long().map(|it| format!("--{it}"))];
    let flags = flags.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let takes_value = arg.get_action().takes_values();
    let value = arg.get_value_names().filter(|_| takes_value).map(|names| names.join(" "));
    page.control("TP", []).text(match value {
        Some(value) if flags.is_empty() => vec![italic(value)],
        Some(value) => vec![bold(flags), roman(" "), italic(value)],
        None => vec![bold(flags)],
    });
    let help = arg.get_long_help().or(arg.get_help()).map(ToString::to_string);
    page.text(prose(&help.unwrap_or_default().replace("\n\n", " ")));
    if !takes_value {
        return;
    }
    let choices: Vec<_> =
        arg.get_possible_values().into_iter().filter(|it| !it.is_hide_set()).collect();
    if !choices.is_empty() {
        let names: Vec<_> = choices.iter().map(|it| format!("`{}`", it.get_name())).collect();
        page.text(prose(&format!("One of {}", names.join(", "))));
    }
    if let [default] = arg.get_default_values() {
        page.text([roman("[default: "), bold(default.to_string_lossy()), roman("]")]);
    }
    for choice in &choices {
        if let Some(help) = choice.get_help() {
            page.control("br", []).text(prose(&format!("`{}`: {help}", choice.get_name())));
        }
    }
}

fn page(command: &Command) -> String {
    let (name, about) = (title(command), command.get_about().unwrap().to_string());
    let source = format!("fsm {}", env!("CARGO_PKG_VERSION"));
    let mut page = Roff::new();
    page.control("TH", [&name.to_uppercase(), "1", DATE, &source]);
    page.control("nh", []).control("ad", ["l"]);
    page.control("SH", ["NAME"]).text([roman(format!("{name} - {}", about.replace('`', "")))]);

    let usage = command.clone().render_usage().to_string();
    let invocation = command.get_bin_name().unwrap_or(name);
    let (_, arguments) = usage.split_once(invocation).unwrap();
    page.control("SH", ["SYNOPSIS"])
        .text([bold(invocation), roman(arguments.replace(['<', '>'], ""))]);

    let (examples, remarks) = examples(command);
    let description = command.get_long_about().map_or(about, ToString::to_string);
    page.control("SH", ["DESCRIPTION"]);
    paragraphs(&mut page, &format!("{description}\n\n{remarks}"));

    if command.has_subcommands() {
        page.control("SH", ["COMMANDS"]);
    }
    for subcommand in command.get_subcommands() {
        page.control("TP", []).text([bold(title(subcommand)), roman("(1)")]);
        page.text(prose(&subcommand.get_about().unwrap().to_string()));
    }

    page.control("SH", ["OPTIONS"]);
    let mut args: Vec<&Arg> = command.get_arguments().filter(|it| !it.is_hide_set()).collect();
    args.sort_by_key(|arg| !arg.is_positional());
    args.into_iter().for_each(|arg| option(&mut page, arg));

    page.control("SH", ["EXAMPLES"]);
    for (place, example) in examples.iter().enumerate() {
        match example.split_once("  ") {
            Some((line, purpose)) => page.control("TP", []).text([bold(line)]).text(prose(purpose)),
            None if place == 0 => page.text([bold(example)]),
            None => page.control("PP", []).text([bold(example)]),
        };
    }

    page.control("SH", ["SEE ALSO"]);
    if !command.has_subcommands() {
        page.text([bold("fsm"), roman("(1),")]);
    }
    page.text([bold("fsm"), roman("(5)")]);
    page.render()
}

#[test]
fn the_pages_are_those_of_the_help() {
    let fsm = fsm();
    let commands = std::iter::once(&fsm).chain(fsm.get_subcommands());
    let pages: BTreeMap<_, _> = commands.map(|it| (format!("{}.1", title(it)), page(it))).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("man");
    for (name, text) in &pages {
        if std::env::var_os("FSM_BLESS").is_some() {
            fs::write(folder.join(name), text).unwrap();
        }
        let saved = fs::read_to_string(folder.join(name)).unwrap_or_default().replace("\r\n", "\n");
        assert!(saved == *text, "man/{name} is stale: run `FSM_BLESS=1 cargo test manual`");
    }
    for entry in fs::read_dir(folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.ends_with(".1") || pages.contains_key(&name), "man/{name} has no command");
    }
}

#[test]
fn every_command_has_an_example_and_every_option_is_explained() {
    for command in fsm().get_subcommands() {
        let invocation = command.get_bin_name().unwrap();
        let (examples, _) = examples(command);
        assert!(examples.iter().any(|it| it.contains(invocation)), "{invocation} has no example");
        for arg in command.get_arguments() {
            assert!(arg.get_help().is_some(), "{invocation} does not explain {arg}");
        }
    }
}
