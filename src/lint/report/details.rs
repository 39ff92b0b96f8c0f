//! One finding as plain lines.

use crate::lint::file::{Entry, FileReport};

/// The message, the fix and the witness as plain lines, for formats with one text a finding.
pub fn details(file: &FileReport, entry: &Entry) -> String {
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
pub fn abridged(witness: &str) -> Vec<String> {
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
