//! Numbers as spreadsheets write them in different countries.

use unicode_normalization::UnicodeNormalization;

use crate::model::value::parse_number;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Sure(f64),
    /// `1,234` between tabs, before any number that tells which it is.
    Likely(f64),
    /// The same between commas, or in JSON.
    Ambiguous,
    /// Its decimal mark is not that of the numbers before it.
    Mixed,
    Nothing,
}

/// Reads the numbers of one file, which has to keep to one decimal mark.
#[derive(Default)]
pub struct Numbers {
    /// Between a table's cells.
    pub separator: u8,
    decimal_mark: Option<u8>,
}

impl Numbers {
    /// A short number with the file's decimal mark or none, as nearly all are.
    #[inline(always)]
    pub fn read_usual(&self, text: &str) -> Option<f64> {
        let (number, mark) = short_decimal(text.as_bytes())?;
        (mark.is_none() || mark == self.decimal_mark).then_some(number)
    }

    pub fn read(&mut self, text: &str) -> Reading {
        if let Some(number) = self.read_long(text) {
            return Reading::Sure(number);
        }
        let text: String = text.trim().nfkc().map(|c| if c == '−' { '-' } else { c }).collect();
        let last_mark = text.bytes().rfind(|byte| b".,".contains(byte));
        if last_mark == Some(b',') && is_grouped(&text, ',') && text.matches(',').count() == 1 {
            return self.read_doubtful(&text);
        }
        let is_repeated = |mark: &u8| text.bytes().filter(|byte| byte == mark).count() > 1;
        self.read_with(&text, last_mark.filter(|mark| !is_repeated(mark)))
    }

    /// A number with the file's decimal mark and no grouping, such as a double written in full.
    fn read_long(&self, text: &str) -> Option<f64> {
        match self.decimal_mark? {
            b'.' => parse_number(text),
            _ if text.contains('.') => None,
            _ => parse_number(&text.replace(',', ".")),
        }
    }

    /// `1,234` is a little over one, or over a thousand.
    fn read_doubtful(&mut self, text: &str) -> Reading {
        match (self.decimal_mark, self.separator) {
            (Some(b'.'), b';') => Reading::Mixed,
            (Some(b'.'), _) => self.read_with(text, None),
            (Some(_), _) | (None, b';') => self.read_with(text, Some(b',')),
            (None, b'\t') => match self.read_with(text, Some(b',')) {
                Reading::Sure(number) => Reading::Likely(number),
                other => other,
            },
            (None, _) => Reading::Ambiguous,
        }
    }

    fn read_with(&mut self, text: &str, mark: Option<u8>) -> Reading {
        let parts = mark.and_then(|mark| text.rsplit_once(char::from(mark)));
        let (whole, fraction) = parts.unwrap_or((text, ""));
        let group_mark = [',', '.', ' ', '\'', '’'].into_iter().find(|&it| is_grouped(whole, it));
        let whole: String = whole.chars().filter(|&c| Some(c) != group_mark).collect();
        let plain = if parts.is_some() { format!("{whole}.{fraction}") } else { whole };
        match (parse_number(&plain), mark) {
            (None, _) => Reading::Nothing,
            (Some(_), Some(mark)) if *self.decimal_mark.get_or_insert(mark) != mark => {
                Reading::Mixed
            }
            (Some(number), _) => Reading::Sure(number),
        }
    }
}

/// Whether it is a whole number with `mark` before each three digits.
fn is_grouped(text: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && is_digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// A number of a few digits, and its decimal mark. The digits and the power of ten are exact as
/// doubles, so their quotient is rounded just as `str::parse` rounds it.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, Option<u8>)> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (sign, text) = text.strip_prefix(b"-").map_or((1.0, text), |rest| (-1.0, rest));
    if text.len() > POWERS.len() || !text.last()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals, mut mark) = (0_i64, 0, None);
    for (place, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' | b',' if mark.is_none() => {
                (mark, decimals) = (Some(byte), text.len() - place - 1)
            }
            _ => return None,
        }
    }
    Some((sign * digits as f64 / POWERS[decimals], mark))
}

#[cfg(test)]
mod tests {
    use super::Reading::{Ambiguous, Likely, Mixed, Nothing, Sure};
    use super::*;

    /// The reading of the last of `cells`.
    fn last(separator: u8, cells: &[&str]) -> Reading {
        let mut numbers = Numbers { separator, decimal_mark: None };
        cells
            .iter()
            .fold(Nothing, |_, it| numbers.read_usual(it).map_or_else(|| numbers.read(it), Sure))
    }

    #[test]
    fn local_spellings_are_read() {
        for text in ["-1234.5", "-1234,5", "-1,234.5", "-1.234,5", "−1\u{a0}234,5", "-1'234.5"] {
            assert_eq!(last(b',', &[text]), Sure(-1234.5), "{text}");
        }
        assert_eq!(last(b';', &["1,5E+03"]), Sure(1500.0));
        assert_eq!(last(b',', &["1,234,567"]), Sure(1_234_567.0));
        assert_eq!(last(b',', &["0,234"]), Sure(0.234));
    }

    #[test]
    fn three_digits_after_a_comma_are_never_guessed_in_silence() {
        assert_eq!(last(b';', &["1,234"]), Sure(1.234));
        assert_eq!(last(b'\t', &["1,234"]), Likely(1.234));
        assert_eq!(last(b',', &["1,234"]), Ambiguous);
        assert_eq!(last(b',', &["0.5", "1,234"]), Sure(1234.0));
        assert_eq!(last(b',', &["0,5", "1,234"]), Sure(1.234));
        assert_eq!(last(b';', &["0,5", "1.234"]), Mixed);
        assert_eq!(last(b';', &["1.234", "0,5"]), Mixed);
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "-", ".", "NaN", "inf", "1e999", "1.2.3", "1,2,3", "12 m", "1 2", "0x10"] {
            assert_eq!(last(b';', &[text]), Nothing, "{text}");
        }
    }

    #[test]
    fn the_short_way_rounds_as_the_long_way() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (number, decimals) = ((rng.f64() - 0.5) * 1e4, rng.usize(..10));
            let text = format!("{number:.decimals$}");
            assert_eq!(
                short_decimal(text.as_bytes()).map(|it| it.0),
                parse_number(&text),
                "{text}"
            );
        }
    }
}
