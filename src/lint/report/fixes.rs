//! What the formats share of a fix.

use similar::{ChangeTag, TextDiff};

use crate::lint::file::FileReport;
use crate::lint::fixes::{Fix, Standing};
use crate::model::name::{clipped, printable};
use crate::model::span::{Lines, Position};
use crate::render::{Style, Tint};

/// Each with where it starts and ends.
pub fn edits<'f>(file: &FileReport, fix: &'f Fix) -> Vec<((Position, Position), &'f str)> {
    let lines = Lines::new(&file.text);
    let edits = fix.edited.edits.iter();
    edits
        .map(|(span, text)| {
            ((lines.position(span.start()), lines.position(span.end())), text.as_str())
        })
        .collect()
}

/// Its title, and the lines that it writes, or else those that it removes.
pub fn draw(file: &FileReport, fix: &Fix, style: Style) -> String {
    const MOST_LINES: usize = 4;
    let diff = TextDiff::from_lines(&file.text, &fix.edited.text);
    let writes = diff.iter_all_changes().any(|it| it.tag() == ChangeTag::Insert);
    let (tag, sign, tint) = if writes {
        (ChangeTag::Insert, '+', Tint::Green)
    } else {
        (ChangeTag::Delete, '-', Tint::Red)
    };
    let lines = diff.iter_all_changes().filter(|it| it.tag() == tag).take(MOST_LINES);
    let lines = lines.map(|it| {
        format!(
            "    {}\n",
            style.paint(tint, format!("{sign} {}", clipped(it.value().trim(), 200)))
        )
    });
    let label = if fix.standing == Standing::ByHand { "if it is meant:" } else { "fix:" };
    format!(
        "  {} {}\n{}",
        style.paint(Tint::Cyan, label),
        printable(&fix.title),
        lines.collect::<String>()
    )
}
