//! Holds the other readers to serde_yaml, for the property tests and the fuzzer.

use super::{general, quick, shape};

/// Panics if the quick reader and serde_yaml disagree. Returns whether the quick one gave a tree.
pub fn check_readers_agree(source: &str) -> bool {
    let Some(quickly) = quick::parse(source) else { return false };
    let generally = general::parse(source);
    match quickly {
        Ok(_) => assert_eq!(quickly, generally, "in {source:?}"),
        Err(_) => assert!(generally.is_err(), "{quickly:?} in {source:?}"),
    }
    quickly.is_ok()
}

/// Panics if sound YAML hides from `shape` the deep nesting that follows it. Returns whether the
/// YAML was sound.
pub fn check_shape_agrees(source: &str) -> bool {
    let is_sound = |text: &str| serde_yaml::from_str::<serde::de::IgnoredAny>(text).is_ok();
    let ended = format!("{source}\n");
    // The padding may break a tag such as `!<a!,b>`. The builder then meets the limit, only later.
    if shape::check(source).is_err() || source.contains("!<") || !is_sound(&ended) {
        return false;
    }
    let deep = format!("{ended}--- {}{}", "[".repeat(100), "]".repeat(100));
    assert!(shape::check(&deep).is_err(), "in {source:?}");
    true
}
