//! A file a report format.

mod details;
mod fixes;
mod github;
mod human;
mod json;
mod junit;
mod sarif;
mod totals;

pub use self::details::abridged;
pub use self::totals::Report;
use crate::render::Style;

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

impl Report {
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
}
