//! A file a report format.

mod github;
mod human;
mod json;
mod junit;
mod sarif;

use std::collections::BTreeMap;

use super::file::{Entry, FileReport};
use crate::analysis::settings;
use crate::model::name::{counted, listed};
use crate::render::{Severity, Style};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its source, its fix and its witness
    #[default]
    #[value(alias = "text")]
    Human,
    /// A line a finding
    Short,
    /// One object, for scripts
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for test dashboards
    Junit,
}

pub struct Report {
    /// Those that hold a machine, and any other that has a finding.
    pub files: Vec<FileReport>,
    /// How many scripts were held against their project's machines.
    pub scripts: usize,
    /// Findings that a baseline took out.
    pub accepted: usize,
    /// The least level that fails the run.
    pub fail_on: Severity,
}

impl Report {
    pub fn entries(&self) -> impl Iterator<Item = (&FileReport, &Entry)> {
        self.files.iter().flat_map(|file| file.entries.iter().map(move |entry| (file, entry)))
    }

    fn machine_files(&self) -> usize {
        self.files.iter().filter(|file| file.counts).count()
    }

    pub fn fails(&self) -> bool {
        self.entries().any(|(_, entry)| entry.finding.severity >= self.fail_on)
    }

    pub fn render(&self, format: Format, style: Style) -> String {
        match format {
            Format::Human => human::render(self, style),
            Format::Short => human::render_short(self, style),
            Format::Json => json::render(self),
            Format::Github => github::render(self),
            Format::Sarif => sarif::render(self),
            Format::Junit => junit::render(self),
        }
    }

    /// "Checked 3 machines in 2 files: 1 error and 2 warnings."
    fn summary(&self) -> String {
        let count =
            |severity| self.entries().filter(|(_, it)| it.finding.severity == severity).count();
        let levels = [Severity::Error, Severity::Warning, Severity::Note]
            .into_iter()
            .filter(|&it| count(it) > 0);
        let mut found = listed(levels.map(|level| counted(count(level), level.name())), "and");
        if found.is_empty() {
            found = if self.accepted > 0 { "no new findings" } else { "no findings" }.to_owned();
        }
        if self.accepted > 0 {
            found += &format!(" ({} in the baseline)", self.accepted);
        }
        let machines: usize = self.files.iter().map(|file| file.machines).sum();
        let files = counted(self.machine_files(), "file");
        let scripts = counted(self.scripts, "script");
        let checked = match (machines > self.machine_files(), self.scripts) {
            (true, 0) => format!("{machines} machines in {files}"),
            (true, _) => format!("{machines} machines in {files}, and {scripts}"),
            (false, 0) => files,
            (false, _) if self.machine_files() == 0 => scripts,
            (false, _) => format!("{files} and {scripts}"),
        };
        format!("Checked {checked}{}: {found}.", self.rates(machines))
    }

    /// " at 60 ticks a second", or how many of the `machines` were checked at which rates.
    fn rates(&self, machines: usize) -> String {
        let mut counts: BTreeMap<&[u32], usize> = BTreeMap::new();
        for rates in self.files.iter().flat_map(|file| &file.rates) {
            *counts.entry(rates).or_default() += 1;
        }
        match Vec::from_iter(counts)[..] {
            [] => String::new(),
            [(rates, count)] if count == machines => settings::phrase(rates),
            ref all => {
                let each = all
                    .iter()
                    .map(|(rates, count)| format!("{count} {}", settings::in_words(rates)));
                format!(" ({})", each.collect::<Vec<_>>().join("; "))
            }
        }
    }
}

/// The message, the fix and the witness as plain lines, for formats with one text a finding.
fn details(file: &FileReport, entry: &Entry) -> String {
    let mut text = file.message(entry);
    text.extend(entry.cards.iter().flat_map(|cards| cards.lines()).map(|line| format!("\n{line}")));
    if let Some(help) = &entry.finding.help {
        text += &format!("\nhelp: {help}");
    }
    if let Some(witness) = &entry.finding.witness {
        text += "\nwitness:";
        text.extend(abridged(witness).iter().map(|line| format!("\n  {line}")));
    }
    text
}

/// The lines of a witness, without the middle of a long one.
fn abridged(witness: &str) -> Vec<String> {
    const AT_EACH_END: usize = 15;
    let shown = |line: &&str| crate::model::name::clipped(line, 400);
    let lines: Vec<&str> = witness.lines().collect();
    let Some(left_out @ 2..) = lines.len().checked_sub(2 * AT_EACH_END) else {
        return lines.iter().map(shown).collect();
    };
    let gap = format!("# {left_out} more lines, which --witness-dir saves");
    let (start, end) = (&lines[..AT_EACH_END], &lines[AT_EACH_END + left_out..]);
    start.iter().map(shown).chain([gap]).chain(end.iter().map(shown)).collect()
}
