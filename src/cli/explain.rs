//! `fsm explain`

use super::console::Console;
use super::error::{Answer, Outcome};
use super::lint::parse_rule;
use crate::lint::about::{About, wrapping};
use crate::lint::registry;
use crate::model::Rule;
use crate::render::{Style, Tint};

/// Say what a rule means and how to fix it, or list the rules
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fsm explain\n  fsm explain flicker")]
pub struct Args {
    /// The rule's name, as a finding shows it
    #[arg(value_parser = parse_rule)]
    rule: Option<Rule>,
}

pub fn run(args: Args, console: &Console) -> Outcome {
    let style = console.style();
    console.print(match args.rule {
        Some(rule) => explanation(registry::about(rule), style),
        None => registry::all().map(|about| row(about, style)).collect(),
    })?;
    Ok(Answer::Yes)
}

fn row(about: &About, style: Style) -> String {
    let width = Rule::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or(0);
    let level = style.severity(about.severity, format!("{:7}", about.severity.name()));
    let indent = " ".repeat(width + 11);
    let summary = textwrap::fill(
        about.summary,
        wrapping(style.width.unwrap_or(200).saturating_sub(indent.len()).max(30)),
    );
    format!(
        "{:width$}  {level}  {}\n",
        about.rule.name(),
        summary.replace('\n', &format!("\n{indent}"))
    )
}

fn explanation(about: &About, style: Style) -> String {
    let title = format!(
        "{} ({})",
        style.paint(Tint::Bold, about.rule),
        style.severity(about.severity, about.severity.name())
    );
    let body = format!("{}\n\n{}", about.summary, about.explanation);
    let mut text = format!(
        "{title}\n\n{}\n",
        textwrap::fill(&body, wrapping(style.width.unwrap_or(80).min(80)))
    );
    if !about.example.is_empty() {
        text += &format!("\nFor example:\n\n{}", textwrap::indent(about.example, "    "));
    }
    text
}
