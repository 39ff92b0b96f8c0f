//! Applying an entry of `machines`. Its glob may take in machines with different names in them, so
//! each clause and state holds for those that have its names, and is a mistake if it fits none.

use super::settings::MachineSettings;
use crate::formats::Definition;
use crate::model::name::{code, suggestion};
use crate::model::resolve::resolve;
use crate::model::{Draft, Problem, Rule, Text};

#[derive(Clone, Copy)]
enum List {
    Assume,
    Never,
}

impl List {
    fn add(self, clause: Text, draft: &mut Draft) {
        match self {
            Self::Assume => draft.assume.push(clause),
            Self::Never => draft.never.push(clause.into()),
        }
    }

    /// The mistakes that `clause` has in the machine of `draft`.
    fn mistakes(self, clause: &Text, draft: &Draft) -> Vec<Problem> {
        let mut draft = draft.clone();
        self.add(clause.clone(), &mut draft);
        resolve(&draft).err().unwrap_or_default()
    }
}

impl MachineSettings {
    fn is_for(&self, definition: &Definition) -> bool {
        self.machine.as_ref().is_none_or(|name| name.value == definition.machine.name)
    }

    fn clauses(&self) -> impl Iterator<Item = (List, &Text)> {
        let assumed = self.assume.iter().map(|clause| (List::Assume, clause));
        assumed.chain(self.never.iter().map(|clause| (List::Never, clause)))
    }

    /// They hold for scripts too, and for a file that is skipped.
    pub fn allowed_in_whole_file(&self) -> &[Rule] {
        if self.machine.is_none() { &self.allow } else { &[] }
    }

    /// Its `allow` leaves out the rules that are `denied` by a flag.
    pub fn apply(&self, definition: &mut Definition, denied: &[Rule]) {
        if !self.is_for(definition) {
            return;
        }
        let draft = &mut definition.draft;
        // A finding points into the machine's file, where the clause has no place of its own.
        let span = draft.span;
        for (list, clause) in self.clauses() {
            if list.mistakes(clause, draft).is_empty() {
                list.add(Text::new(clause.value.clone(), span), draft);
            }
        }
        let allowed = self.allow.iter().filter(|rule| !denied.contains(rule));
        draft.allow.extend(allowed.map(|rule| Text::new(rule.name(), span)));
        for state in &mut draft.states {
            state.external |= self.external.iter().any(|name| name.value == state.name.value);
        }
        if let Ok(machine) = resolve(draft) {
            definition.machine = machine;
        }
    }

    /// `found` are all machines of the files that it is for.
    pub(super) fn mistakes(&self, found: &[Definition]) -> Vec<Problem> {
        let meant: Vec<&Definition> = found.iter().filter(|it| self.is_for(it)).collect();
        if meant.is_empty() {
            let names = found.iter().map(|it| it.machine.name.as_str());
            return self.machine.iter().map(|it| unknown(it, "machine", names.clone())).collect();
        }
        let mut problems = Vec::new();
        for (list, clause) in self.clauses() {
            let each = meant.iter().map(|it| list.mistakes(clause, &it.draft));
            problems.extend(each.min_by_key(Vec::len).unwrap_or_default());
        }
        let states = meant.iter().flat_map(|it| &it.machine.states).map(|it| it.name.as_str());
        for name in &self.external {
            if !states.clone().any(|state| state == name.value) {
                problems.push(unknown(name, "state", states.clone()));
            }
        }
        problems
    }
}

fn unknown<'a>(name: &Text, what: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    let mut known: Vec<&str> = known.collect();
    known.sort_unstable();
    known.dedup();
    let message = format!("these files have no {what} {}", code(&name.value));
    Problem::new(Rule::UnknownName, name.span, message).help(suggestion(
        &name.value,
        &format!("{what}s"),
        known.into_iter(),
    ))
}
