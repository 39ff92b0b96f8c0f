//! Colour and width.

use std::fmt;

use super::Severity;

/// How text for people is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub color: bool,
    /// Where to wrap. None leaves each message on one line, for logs.
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Tint {
    Red,
    Green,
    Yellow,
    Cyan,
    Bold,
    Dim,
}

impl Style {
    pub const PLAIN: Self = Self { color: false, width: None };

    pub fn paint(self, tint: Tint, text: impl fmt::Display) -> String {
        use clap::builder::styling::{AnsiColor, Style};
        let style = match tint {
            _ if !self.color => Style::new(),
            Tint::Red => AnsiColor::Red.on_default().bold(),
            Tint::Green => AnsiColor::Green.on_default().bold(),
            Tint::Yellow => AnsiColor::Yellow.on_default().bold(),
            Tint::Cyan => AnsiColor::Cyan.on_default().bold(),
            Tint::Bold => Style::new().bold(),
            Tint::Dim => Style::new().dimmed(),
        };
        format!("{style}{text}{style:#}")
    }

    pub fn severity(self, severity: Severity, text: impl fmt::Display) -> String {
        match severity {
            Severity::Note => self.paint(Tint::Cyan, text),
            Severity::Warning => self.paint(Tint::Yellow, text),
            Severity::Error => self.paint(Tint::Red, text),
        }
    }
}
