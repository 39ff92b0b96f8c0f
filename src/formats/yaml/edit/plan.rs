//! Operations sorted into the shape of the document, and the document that they are meant to give.

use rustc_hash::FxHashMap;

use super::operation::{Operation, Path, Refusal, Step};
use crate::formats::yaml::emit::{Scalar, Yaml};
use crate::formats::yaml::syntax::spells_null;

/// What happens to one entry, and within it.
#[derive(Default)]
pub struct Plan {
    pub fate: Fate,

    pub new_value: Option<Yaml>,
    pub additions: Vec<Addition>,
    pub within: FxHashMap<Step, Plan>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Stays,
    Removed,
    MovedBefore(usize),
}

pub struct Addition {
    pub before: usize,
    pub key: Option<Scalar>,
    pub value: Yaml,
}

impl Plan {
    pub fn of(operations: Vec<Operation>) -> Self {
        let mut plan = Self::default();
        for operation in operations {
            match operation {
                Operation::Add { to, before, key, value } => {
                    plan.at(to).additions.push(Addition { before, key, value });
                }
                Operation::Remove(path) => plan.at(path).fate = Fate::Removed,
                Operation::Move { path, before } => plan.at(path).fate = Fate::MovedBefore(before),
                Operation::Set(path, value) => plan.at(path).new_value = Some(value),
            }
        }
        plan
    }

    fn at(&mut self, path: Path) -> &mut Self {
        path.0.into_iter().fold(self, |plan, step| plan.within.entry(step).or_default())
    }

    pub fn changes_entries(&self) -> bool {
        !self.additions.is_empty() || !self.within.is_empty()
    }

    /// What `old`, which is at `path`, is to become. If none of its entries stays, there is nothing
    /// to place the others by, so the plan is changed to set it whole.
    pub fn intended(&mut self, old: Yaml, path: &Path) -> Result<Yaml, Refusal> {
        if let Some(value) = &self.new_value {
            return Ok(value.clone());
        } else if !self.changes_entries() {
            return Ok(old);
        }
        let is_map = match self.additions.first() {
            Some(first) if old.is_empty() || is_nothing(&old) => first.key.is_some(),
            _ => matches!(old, Yaml::Map(_)),
        };
        let entries: Vec<(Option<Scalar>, Yaml)> = match old {
            Yaml::Map(entries) => entries.into_iter().map(|(key, it)| (Some(key), it)).collect(),
            Yaml::List(items) => items.into_iter().map(|item| (None, item)).collect(),
            _ if is_nothing(&old) || self.additions.is_empty() => Vec::new(),
            Yaml::Scalar(_) => return Err(Refusal::WrongShape(path.clone())),
        };
        if self.additions.iter().any(|it| it.key.is_some() != is_map) {
            return Err(Refusal::WrongShape(path.clone()));
        }

        let mut unmet: FxHashMap<&Step, &mut Self> = self.within.iter_mut().collect();
        // Each with the place that it comes before, and whether it stood there already.
        let mut placed = Vec::new();
        for (place, (key, value)) in entries.into_iter().enumerate() {
            let step = Step::to(place, key.as_ref().map(Scalar::value));
            let Some(plan) = unmet.remove(&step) else {
                placed.push(((place, true), key, value));
                continue;
            };
            let order = match plan.fate {
                Fate::Stays => (place, true),
                Fate::MovedBefore(before) => (before, false),
                Fate::Removed => continue,
            };

            placed.push((order, key, plan.intended(value, &path.then(step))?));
        }
        if let Some(&step) = unmet.keys().next() {
            return Err(Refusal::NoSuchPlace(path.then(step.clone())));
        }
        for Addition { before, key, value } in &self.additions {
            placed.push(((*before, false), key.clone(), value.clone()));
        }
        placed.sort_by_key(|&(order, ..)| order);

        let is_all_new = placed.iter().all(|&((_, stays), ..)| !stays);
        let entries = placed.into_iter();
        let new = match is_map {
            true => Yaml::Map(entries.filter_map(|(_, key, value)| Some((key?, value))).collect()),
            false => Yaml::List(entries.map(|(.., value)| value).collect()),
        };
        if is_all_new {
            self.new_value = Some(new.clone());
        }
        Ok(new)
    }
}

fn is_nothing(value: &Yaml) -> bool {
    matches!(value, Yaml::Scalar(Scalar::Bare(text)) if text.is_empty() || spells_null(text))
}
