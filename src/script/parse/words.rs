//! The first words of a script's lines, and the lines themselves.

pub const COMMANDS: [&str; 16] = [
    "set", "send", "press", "release", "tap", "tick", "wait", "travel", "expect", "repeat", "end",
    "include", "seed", "roll", "tune", "preset",
];
pub const EXPECTATIONS: [&str; 8] =
    ["state", "path", "actions", "calls", "plays", "data", "that", "suspended"];

/// Each line with the offset of its start.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, text[start..end].trim_end()))
    })
}
