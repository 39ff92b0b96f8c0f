//! Durations, in whole nanoseconds.

use super::limits;
use super::value::parse_number;

pub type Nanos = u64;

pub const SECOND: Nanos = 1_000_000_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const LONGEST: Nanos = limits::DURATION_SECONDS * SECOND;
pub const DEFAULT_TICK_RATE: u32 = 60;

/// Rounded up, so that `tick_rate` ticks always cover a second.
pub fn tick_length(tick_rate: u32) -> Nanos {
    SECOND.div_ceil(Nanos::from(tick_rate.max(1)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DurationError {
    Malformed,
    Negative,
    PartOfATick,
    TooLong,
}

impl DurationError {
    /// The end of a sentence that starts with the duration as typed.
    pub fn predicate(self) -> String {
        match self {
            Self::Malformed => "is not a duration".to_owned(),
            Self::Negative => "is negative, and a duration cannot be".to_owned(),
            Self::PartOfATick => "is not a whole number of ticks".to_owned(),
            Self::TooLong => format!("is over the limit of {} seconds", limits::DURATION_SECONDS),
        }
    }
}

pub const DURATION_HELP: &str = "write a duration as `0.1`, `0.1s`, `100ms` or `6 ticks`";

/// Reads `0.1`, `0.1s`, `100ms` or `6 ticks`. `constant` gives the number that a name stands for.
pub fn parse_duration(
    text: &str,
    tick: Nanos,
    mut constant: impl FnMut(&str) -> Option<f64>,
) -> Result<Nanos, DurationError> {
    const UNITS: [&str; 5] = ["", "ticks", "tick", "ms", "s"];
    let text = text.trim();
    let (amount, unit) = UNITS
        .iter()
        .find_map(|&unit| {
            let amount = text.strip_suffix(unit)?;
            // Only a space parts a const from its unit: `delays` is not `delay` seconds.
            let may_be_name = unit.is_empty() || amount.ends_with(' ');
            let amount = amount.trim_end();
            let named = || may_be_name.then(|| constant(amount)).flatten();
            Some((parse_number(amount).or_else(named)?, unit))
        })
        .ok_or(DurationError::Malformed)?;
    let unit_length = match unit {
        "ticks" | "tick" if amount.fract() != 0.0 => return Err(DurationError::PartOfATick),
        "ticks" | "tick" => tick,
        "ms" => MILLISECOND,
        _ => SECOND,
    };
    to_nanos(amount, unit_length)
}

/// Whether the unit of a duration as written is the tick.
pub fn is_in_ticks(text: &str) -> bool {
    text.trim_end().trim_end_matches('s').ends_with("tick")
}

pub fn seconds_to_nanos(seconds: f64) -> Result<Nanos, DurationError> {
    to_nanos(seconds, SECOND)
}

fn to_nanos(amount: f64, unit_length: Nanos) -> Result<Nanos, DurationError> {
    if amount < 0.0 {
        return Err(DurationError::Negative);
    }
    if amount * unit_length as f64 > LONGEST as f64 {
        return Err(DurationError::TooLong);
    }
    let fraction = (amount.fract() * unit_length as f64).round() as Nanos;
    Ok(amount as Nanos * unit_length + fraction)
}

/// Seconds with no digit lost and none to spare: `0.1`, `30`.
pub fn as_seconds(duration: Nanos) -> String {
    let digits = format!("{}.{:09}", duration / SECOND, duration % SECOND);
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The same whatever the tick: `2s`, `250ms`.
pub fn as_short_duration(duration: Nanos) -> String {
    match duration {
        MILLISECOND..SECOND if duration.is_multiple_of(MILLISECOND) => {
            format!("{}ms", duration / MILLISECOND)
        }
        _ => format!("{}s", as_seconds(duration)),
    }
}

/// A duration that reads back as itself: `30s`, `0.25s`, or `6 ticks` where that is rounder.
pub fn as_duration(duration: Nanos, tick: Nanos) -> String {
    if duration.is_multiple_of(tick) && !duration.is_multiple_of(MILLISECOND) {
        super::name::counted(duration / tick, "tick")
    } else {
        format!("{}s", as_seconds(duration))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Nanos, DurationError> {
        parse_duration(text, tick_length(60), |name| (name == "delay").then_some(2.0))
    }

    #[test]
    fn every_spelling_is_exact() {
        for text in ["0.1", "0.1s", "100ms", "100 ms", ".1 s", "1e-1"] {
            assert_eq!(parse(text), Ok(100_000_000), "{text}");
        }
        assert_eq!(parse("6 ticks"), Ok(100_000_002));
        assert_eq!(parse("delay"), Ok(2 * SECOND));
        assert_eq!(parse("delay ticks"), Ok(33_333_334));
        assert_eq!(as_duration(100_000_002, tick_length(60)), "6 ticks");
        assert_eq!(as_duration(30 * SECOND, tick_length(60)), "30s");
    }

    #[test]
    fn nonsense_is_refused() {
        assert_eq!(parse("delays"), Err(DurationError::Malformed));
        assert_eq!(parse("nan"), Err(DurationError::Malformed));
        assert_eq!(parse("-1"), Err(DurationError::Negative));
        assert_eq!(parse("1.5 ticks"), Err(DurationError::PartOfATick));
        assert_eq!(parse("1e30"), Err(DurationError::TooLong));
    }
}
