//! Reads a cell of the `time` column: `1.5`, `1500ms`, `0:01.5` or `2024-05-01T12:00:01.5Z`.

use super::numbers::{Numbers, Reading};

/// What a recording counts time in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Second,
    Millisecond,
    Microsecond,
    Nanosecond,
}

impl Unit {
    pub const ALL: [Self; 4] =
        [Self::Second, Self::Millisecond, Self::Microsecond, Self::Nanosecond];

    pub fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "s" | "sec" | "secs" | "seconds" => Some(Self::Second),
            "ms" | "msec" | "millis" | "milliseconds" => Some(Self::Millisecond),
            "us" | "µs" | "μs" | "usec" | "microseconds" => Some(Self::Microsecond),
            "ns" | "nsec" | "nanoseconds" => Some(Self::Nanosecond),
            _ => None,
        }
    }

    /// That of a column called `time_ms`, `Time (s)` or the like.
    pub fn of_time_column(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let rest = name.strip_prefix("time").filter(|_| name != "times")?;
        Self::named(rest.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    pub fn in_seconds(self) -> f64 {
        match self {
            Self::Second => 1.0,
            Self::Millisecond => 1e-3,
            Self::Microsecond => 1e-6,
            Self::Nanosecond => 1e-9,
        }
    }
}

pub struct Stamp {
    /// In seconds if the cell has a unit of its own.
    pub amount: f64,
    pub has_unit: bool,
    /// The digits that were written, from the first that is not zero.
    pub digits: i32,
    /// The date and zone around a time of day, which have to stay the same.
    pub day: String,
}

impl Stamp {
    pub fn read(text: &str, numbers: &mut Numbers) -> Option<Self> {
        if text.contains(':') {
            return Self::read_time_of_day(text);
        }
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let unit = match &text.trim()[number.len()..] {
            "" => None,
            name => Some(Unit::named(name)?),
        };
        let amount = match numbers.read_usual(number) {
            Some(amount) => amount,
            None => match numbers.read(number) {
                Reading::Sure(amount) => amount,
                _ => return None,
            },
        };
        let mantissa = number.bytes().take_while(|byte| !b"eE".contains(byte));
        let digits = mantissa.filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').count();
        Some(Self {
            amount: amount * unit.map_or(1.0, Unit::in_seconds),
            has_unit: unit.is_some(),
            digits: digits as i32,
            day: String::new(),
        })
    }

    fn read_time_of_day(text: &str) -> Option<Self> {
        let is_part = |c: char| c.is_ascii_digit() || ":.,".contains(c);
        let date = text[..text.find(':')?].trim_end_matches(|c: char| c.is_ascii_digit());
        let zone = text[date.len()..].trim_start_matches(is_part);
        let time = text[date.len()..text.len() - zone.len()].replace(',', ".");
        let decimals = time.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        // `1:30` may be minutes and seconds, or hours and minutes.
        if !matches!((time.matches(':').count(), decimals), (2, _) | (1, 1..)) {
            return None;
        }
        let add_part = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
        let amount = time.split(':').try_fold(0.0, add_part).filter(|it| it.is_finite())?;
        let digits = whole_digits(amount) + decimals as i32;
        Some(Self { amount, has_unit: true, digits, day: format!("{date}{zone}") })
    }
}

/// The digits before the decimal mark, or less the zeros after it: 2 for 12.5, and -1 for 0.05.
pub fn whole_digits(amount: f64) -> i32 {
    if amount == 0.0 { 0 } else { amount.abs().log10().floor() as i32 + 1 }
}
