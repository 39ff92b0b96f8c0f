//! Looking up the names that a recording spells in its own way.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::bytes::same;

/// Finds a name as it is written, or else the only one that differs just in case and spacing.
pub struct Index<'a, Id> {
    exact: FxHashMap<&'a str, Id>,
    /// None where two names fold alike.
    folded: FxHashMap<String, Option<Id>>,
    last_found: Option<(&'a str, Id)>,
}

impl<'a, Id: Copy> Index<'a, Id> {
    pub fn new(entries: impl Iterator<Item = (&'a str, Id)>) -> Self {
        let mut index =
            Self { exact: FxHashMap::default(), folded: FxHashMap::default(), last_found: None };
        for (name, id) in entries {
            if !index.exact.contains_key(name) {
                index.exact.insert(name, id);
                index.folded.entry(folded(name)).and_modify(|it| *it = None).or_insert(Some(id));
            }
        }
        index
    }

    /// As `find`, and quick where one name comes many times in a row.
    #[inline(always)]
    pub fn find_often(&mut self, name: &str) -> Option<Id> {
        match self.last_found {
            Some((last, id)) if same(last.as_bytes(), name.as_bytes()) => Some(id),
            _ => self.find_anew(name),
        }
    }

    fn find_anew(&mut self, name: &str) -> Option<Id> {
        self.last_found = self.exact.get_key_value(name).map(|(&name, &id)| (name, id));
        self.last_found.map(|(_, id)| id).or_else(|| self.find(name))
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.exact.get(name).copied().or_else(|| *self.folded.get(&folded(name))?)
    }
}

/// `Anim Done`, `animDone` and `anim_done` fold alike.
fn folded(name: &str) -> String {
    let is_letter = |c: &char| !c.is_whitespace() && *c != '_';
    if name.is_ascii() {
        let letters = name.chars().filter(is_letter);
        return letters.map(|c| c.to_ascii_lowercase()).collect();
    }
    let letters = name.nfkc().filter(is_letter);
    letters.flat_map(char::to_lowercase).collect()
}
