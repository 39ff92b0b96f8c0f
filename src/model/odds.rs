//! Rolls and odds, in whole parts of 2³², so that every language agrees on them.

use std::ops::RangeInclusive;

use super::value::parse_number;

/// From 0 to `CERTAIN`. A roll is a hit if it is below its odds.
pub type Odds = u64;

pub const CERTAIN: Odds = 1 << 32;

pub const ODDS_HELP: &str = "write a chance as `25%`, `0.25` or `1/4`";

/// Whether it is written as only odds are.
pub fn is_written_as_odds(text: &str) -> bool {
    text.ends_with('%') || text.contains('/')
}

/// Reads `25%`, `0.25` or `1/4` as the number 0.25.
pub fn parse_fraction(text: &str) -> Option<f64> {
    let number = |text: &str| parse_number(text.trim());
    let fraction = match (text.trim().strip_suffix('%'), text.split_once('/')) {
        (Some(percent), _) => number(percent)? / 100.0,
        (None, Some((part, whole))) => number(part)? / number(whole)?,
        (None, None) => number(text)?,
    };
    fraction.is_finite().then_some(fraction)
}

/// None outside 0 to 1.
pub fn from_fraction(fraction: f64) -> Option<Odds> {
    (0.0..=1.0).contains(&fraction).then(|| (fraction * CERTAIN as f64).round() as Odds)
}

/// The part of `whole` that a roll stands for, rounded down.
pub fn scaled(roll: u32, whole: u64) -> u64 {
    ((u128::from(roll) * u128::from(whole)) >> 32) as u64
}

/// Those among `range` that take the fewest decimals to write, with that fraction.
pub fn roundest(range: RangeInclusive<Odds>) -> (Odds, f64) {
    let least = *range.start() as f64 / CERTAIN as f64;
    let candidates = (0..=10)
        .map(|digits| 10_f64.powi(digits))
        .flat_map(|scale| [(least * scale).floor() / scale, (least * scale).ceil() / scale]);
    candidates
        .filter_map(|fraction| Some((from_fraction(fraction)?, fraction)))
        .find(|(odds, _)| range.contains(odds))
        .unwrap_or((*range.start(), least))
}

/// The shortest text that reads back as the roll: `0.25`.
pub fn as_fraction(roll: u32) -> String {
    roundest(roll.into()..=roll.into()).1.to_string()
}

/// The shortest percentage that reads back as the odds: `25%`.
pub fn as_percentage(odds: Odds) -> String {
    let digits = format!("{:.8}", roundest(odds..=odds).1 * 100.0);
    format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Odds> {
        from_fraction(parse_fraction(text)?)
    }

    #[test]
    fn every_spelling_means_the_same() {
        for text in ["25%", "25 %", "0.25", "1/4", "1 / 4"] {
            assert_eq!(parse(text), Some(1 << 30), "{text}");
        }
        for text in ["101%", "-1%", "25", "1/0", "0/0", "half"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        assert_eq!(as_percentage(parse("10%").unwrap()), "10%");
        assert_eq!([0, CERTAIN].map(as_percentage), ["0%", "100%"]);
        let mut rng = fastrand::Rng::with_seed(1);
        for roll in (0..2_000).map(|_| rng.u32(..)).chain([0, 1, u32::MAX]) {
            assert_eq!(parse(&as_fraction(roll)), Some(roll.into()));
            assert_eq!(parse(&as_percentage(roll.into())), Some(roll.into()));
        }
    }
}
