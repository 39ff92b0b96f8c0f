//! Cuts a row of a table into cells.
//!
//! The `csv` crate is not used for this. It takes a quote after `, ` as text, reads the rest of the
//! file into a cell whose quote is never closed, and has no bound on a row's size.

use std::borrow::Cow;

use super::bytes::find_either;

/// The cells of `row` without their quotes, and without the spaces outside them.
/// None if a quote is still open at the end, so that the row goes on in the next line.
pub fn cells(mut row: &str, separator: u8) -> Option<Vec<Cow<'_, str>>> {
    let separator = char::from(separator);
    let mut cells = Vec::new();
    loop {
        let start = row.trim_start_matches(|c: char| c != separator && c.is_whitespace());
        let (quoted, rest) = match start.strip_prefix('"') {
            Some(inside) => inside.split_at(closing_quote(inside)?),
            None => ("", start),
        };
        let (bare, next) = rest.split_once(separator).map_or((rest, None), |it| (it.0, Some(it.1)));
        cells.push(match bare.trim_end() {
            bare if !start.starts_with('"') => bare.into(),
            "\"" if !quoted.contains('"') => quoted.into(),
            bare => (quoted.replace("\"\"", "\"") + &bare[1..]).into(),
        });
        match next {
            Some(next) => row = next,
            None => return Some(cells),
        }
    }
}

/// The first cell of `row` and the rest from its separator on, if the cell has no quotes or just
/// two that stand at its very ends. It gives what `cells` gives, without allocating.
#[inline]
pub fn simple_cell(row: &str, separator: u8) -> Option<(&str, &str)> {
    if let Some(inside) = row.strip_prefix('"') {
        let end = find_either(inside, b'"', b'"')?;
        let is_closed = inside.as_bytes().get(end + 1).is_none_or(|&next| next == separator);
        return is_closed.then(|| (&inside[..end], &inside[end + 1..]));
    }
    let end = find_either(row, separator, b'"');
    let (cell, rest) = row.split_at(end.unwrap_or(row.len()));
    (!rest.starts_with('"')).then(|| (trimmed(cell), rest))
}

#[inline]
fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim(),
    }
}

/// The place of the first quote that is not doubled.
pub fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_what_they_hold() {
        assert_eq!(
            cells(r#" a , "b, c" ,"d""e",5" x,"""#, b',').unwrap(),
            ["a", "b, c", "d\"e", "5\" x", ""]
        );
        assert_eq!(cells("\t\t\" a\"", b'\t').unwrap(), ["", "", " a"]);
        assert_eq!(cells(r#"a,"b"""#, b','), None);
    }

    #[test]
    fn the_simple_way_agrees_where_it_answers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let row: String =
                (0..6).filter_map(|_| rng.choice(['a', 'é', ' ', '"', ','])).collect();
            if let (Some((cell, _)), Some(all)) = (simple_cell(&row, b','), cells(&row, b',')) {
                assert_eq!(cell, all[0], "{row}");
            }
        }
    }
}
