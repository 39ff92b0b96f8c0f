//! The findings that a project has accepted, so that only new ones fail.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::file::{Entry, FileReport};
use crate::render::json_text;

const VERSION: u64 = 1;
const FIELDS: [&str; 4] = ["file", "machine", "rule", "about"];

type Key = [String; 4];

/// How many of each finding are accepted. A second one just like an accepted one is new.
#[derive(Default)]
pub struct Baseline(FxHashMap<Key, usize>);

/// A finding that stands for several is accepted as each of them.
fn keys(file: &str, entry: &Entry) -> Vec<Key> {
    let (machine, rule) = (entry.machine.as_deref().unwrap_or_default(), entry.finding.rule.name());
    let all = [&entry.identity].into_iter().chain(&entry.finding.other_subjects);
    all.map(|about| [file, machine, rule, about].map(str::to_owned)).collect()
}

/// Accepting the reason why a machine is not checked at all would hide everything.
fn can_accept(entry: &Entry) -> bool {
    !entry.finding.stops_checking
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, String> {
        let root: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        match root["version"].as_u64() {
            Some(VERSION) => {}
            Some(other) => {
                return Err(format!(
                    "it has version {other}, and this fsm reads version {VERSION}"
                ));
            }
            None => return Err("it has no `version`".to_owned()),
        }
        let mut baseline = Self::default();
        let findings = root["findings"].as_array().ok_or("it has no list of `findings`")?;
        for (place, finding) in findings.iter().enumerate() {
            if let Some(field) = FIELDS.iter().find(|&field| !finding[field].is_string()) {
                return Err(format!("finding {} has no `{field}`", place + 1));
            }
            let key = FIELDS.map(|field| finding[field].as_str().unwrap_or_default().to_owned());
            *baseline.0.entry(key).or_default() += 1;
        }
        Ok(baseline)
    }

    /// Takes the accepted findings out of `report`, whose path from the baseline's folder is
    /// `file`. Returns how many.
    pub fn remove_from(&mut self, report: &mut FileReport, file: &str) -> usize {
        let before = report.entries.len();
        report.entries.retain(|entry| {
            let keys = keys(file, entry);
            let is_accepted = can_accept(entry) && keys.iter().all(|it| self.0.get(it) > Some(&0));
            for key in keys.into_iter().filter(|_| is_accepted) {
                self.0.entry(key).and_modify(|left| *left -= 1);
            }
            !is_accepted
        });
        before - report.entries.len()
    }

    pub fn accept(&mut self, report: &FileReport, file: &str) {
        for entry in report.entries.iter().filter(|entry| can_accept(entry)) {
            keys(file, entry).into_iter().for_each(|key| *self.0.entry(key).or_default() += 1);
        }
    }

    /// Sorted, so that a change to it reads well in a review.
    pub fn text(&self) -> String {
        let mut keys: Vec<&Key> =
            self.0.iter().flat_map(|(key, &count)| std::iter::repeat_n(key, count)).collect();
        keys.sort();
        let finding = |key: &Key| FIELDS.into_iter().zip(key.clone()).collect::<Value>();
        json_text(
            &json!({"version": VERSION, "findings": keys.into_iter().map(finding).collect::<Vec<_>>()}),
        )
    }
}
