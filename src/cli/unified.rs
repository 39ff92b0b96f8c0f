//! A change to a file, as a unified diff.

use similar::TextDiff;

use crate::model::name::printable;
use crate::render::{Style, Tint};

pub fn diff(file: &str, old: &str, new: &str, style: Style) -> String {
    // Most lines stay in place, so even a diff that is cut short is a short one.
    let mut config = TextDiff::configure();
    let lines = config.timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
    let file = printable(file);
    let diff = lines.unified_diff().header(&file, &file).to_string();
    let show = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let safe = content.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        let painted = match content.chars().next() {
            Some('-') => style.paint(Tint::Red, safe),
            Some('+') => style.paint(Tint::Green, safe),
            Some('@') => style.paint(Tint::Cyan, safe),
            _ => safe,
        };
        painted + &line[content.len()..]
    };
    diff.split_inclusive('\n').map(show).collect()
}
