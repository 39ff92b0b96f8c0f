//! All that a run of lint found, and the line that sums it up.

use std::collections::BTreeMap;

use crate::analysis::settings;
use crate::lint::file::{Entry, FileReport};
use crate::model::name::{counted, listed};
use crate::render::Severity;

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

    pub(super) fn machine_files(&self) -> usize {
        self.files.iter().filter(|file| file.counts).count()
    }

    pub fn fails(&self) -> bool {
        self.entries().any(|(_, entry)| entry.finding.severity >= self.fail_on)
    }

    /// "Checked 3 machines in 2 files: 1 error and 2 warnings."
    pub(super) fn summary(&self) -> String {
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
        format!("Checked {checked}{}{}: {found}.", self.rates(machines), self.tunings(machines))
    }

    fn tunings(&self, machines: usize) -> String {
        match Vec::from_iter(self.files.iter().flat_map(|file| &file.tunings))[..] {
            [] => String::new(),
            [only] if machines == 1 => format!(", with {only}"),
            ref all => format!(", {} with each preset and the ends of each range", all.len()),
        }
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
