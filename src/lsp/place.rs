//! Where the cursor is in YAML, told from the text before it alone, as that may be half typed.

#[derive(Debug, PartialEq, Eq)]
pub struct Place<'t> {
    /// The keys that lead to it.
    pub path: Vec<&'t str>,
    /// A key could be typed here.
    pub may_be_key: bool,
    /// The keys that the innermost map has so far, with their values if those are scalars.
    pub siblings: Vec<(&'t str, &'t str)>,
    /// The scalar so far, without its quote.
    pub typed: &'t str,
    pub is_quoted: bool,
}

/// A map or a list that is open.
struct Level<'t> {
    /// That of its keys, or in brackets that of the line on which it began.
    indent: usize,
    bracket: Option<char>,
    /// The key whose value is being read.
    key: Option<&'t str>,
    entries: Vec<(&'t str, &'t str)>,
}

#[derive(Default)]
struct Scan<'t> {
    levels: Vec<Level<'t>>,
}

/// None within a comment.
pub fn at_end_of(text: &str) -> Option<Place<'_>> {
    let mut scan = Scan::default();
    let (earlier, last) = text.rsplit_once('\n').unwrap_or(("", text));
    for line in earlier
        .trim_end_matches('\r')
        .lines()
        .filter(|it| !matches!(it.trim_start().chars().next(), None | Some('#')))
    {
        let value = scan.line(line).map_or("", |(value, _)| value);
        scan.end_value(value);
    }
    let (typed, has_key) = scan.line(last)?;
    let (typed, innermost) = (typed.trim_start(), scan.levels.last());
    Some(Place {
        path: scan.levels.iter().filter_map(|it| it.key).collect(),
        may_be_key: innermost.is_none_or(|it| match it.bracket {
            Some(bracket) => bracket == '{' && it.key.is_none(),
            None => !has_key,
        }),
        siblings: innermost.map_or(Vec::new(), |it| it.entries.clone()),
        is_quoted: typed.starts_with(['"', '\'']),
        typed: typed.trim_start_matches(['"', '\'']),
    })
}

impl<'t> Scan<'t> {
    /// The scalar that it ends in, and whether it has a key outside brackets. None if it ends in a comment.
    fn line(&mut self, line: &'t str) -> Option<(&'t str, bool)> {
        let (indent, mut start) = (line.len() - line.trim_start().len(), self.open_line(line));
        let (mut quote, mut has_key) = (None, false);
        for (at, c) in line.char_indices().skip_while(move |&(at, _)| at < start) {
            let (so_far, is_in_flow) =
                (line[start..at].trim(), self.levels.last().is_some_and(|it| it.bracket.is_some()));
            let ends_key = || {
                matches!(line[at + 1..].chars().next(), None | Some(' ')) || so_far.ends_with('"')
            };
            match c {
                _ if quote.is_some() => quote = quote.filter(|&it| it != c),
                '"' | '\'' if so_far.is_empty() => quote = Some(c),
                '#' if line[..at].ends_with(' ') || at == 0 => return None,
                ':' if ends_key() && (is_in_flow || !has_key) => {
                    self.levels.last_mut()?.key = Some(so_far.trim_matches(['"', '\'']));
                    (start, has_key) = (at + 1, has_key || !is_in_flow);
                }
                '{' | '[' if so_far.is_empty() => {
                    self.levels.push(Level {
                        indent,
                        bracket: Some(c),
                        key: None,
                        entries: Vec::new(),
                    });
                    start = at + 1;
                }
                ',' | '}' | ']' if is_in_flow => {
                    self.end_value(so_far);
                    self.levels.last_mut()?.key = None;
                    self.levels.truncate(self.levels.len() - usize::from(c != ','));
                    start = at + 1;
                }
                _ => {}
            }
        }
        Some((&line[start..], has_key))
    }

    /// Closes what the line's indentation ends, a bracket that was left open too. Returns where its text starts.
    fn open_line(&mut self, line: &str) -> usize {
        let (mut indent, rest) = (line.len() - line.trim_start().len(), line.trim_start());
        let closes = rest.starts_with(['}', ']']);
        let left_open =
            self.levels.iter().position(|it| it.bracket.is_some() && it.indent >= indent);
        self.levels.truncate(left_open.filter(|_| !closes).unwrap_or(usize::MAX));
        if self.levels.last().is_some_and(|it| it.bracket.is_some()) {
            return indent;
        }
        let is_item = rest.starts_with("- ");
        if is_item {
            indent = line.len() - rest[1..].trim_start().len();
        }
        self.levels.retain(|it| it.indent < indent || it.indent == indent && !is_item);
        match self.levels.last_mut().filter(|it| it.indent == indent) {
            Some(level) => level.key = None,
            None => {
                self.levels.push(Level { indent, bracket: None, key: None, entries: Vec::new() })
            }
        }
        indent
    }

    fn end_value(&mut self, value: &'t str) {
        if let Some(Level { key: Some(key), entries, .. }) = self.levels.last_mut() {
            entries.push((key, value.trim().trim_matches(['"', '\''])));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_typed_text_has_a_place() {
        for (text, path, may_be_key, typed) in [
            ("", "", true, ""),
            ("initial: a\nsta", "", true, "sta"),
            ("initial: ", "initial", false, ""),
            ("states:\n  a:\n    en", "states a", true, "en"),
            ("states:\r\n  a: {enter: [x, sta", "states a enter", false, "sta"),
            ("transitions:\n- from: a\n  when: x and ", "transitions when", false, "x and "),
            ("transitions:\n  - {from: a, wh\n  - {to: ", "transitions to", false, ""),
            ("transitions:\n  - {from: a,\n     when: \"in(", "transitions when", false, "in("),
            ("params: {a: bool  # {\nvars: {b: {", "vars b", true, ""),
            ("{\n  \"states\": {\n    \"a\": {}\n  },\n  \"initial\":\"", "initial", false, ""),
        ] {
            let place = at_end_of(text).unwrap();
            assert_eq!(
                (place.path.join(" ").as_str(), place.may_be_key, place.typed),
                (path, may_be_key, typed),
                "{text:?}"
            );
        }
        assert_eq!(at_end_of("a: b # c"), None);
    }
}
