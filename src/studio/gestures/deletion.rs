//! Deleting, with all that would be left dangling.

use serde_json::Value;

use super::{Done, Editor, holder, state, string, transition};
use crate::formats::Definition;
use crate::formats::yaml::edit::apply::without_places;
use crate::formats::yaml::edit::operation::Operation;
use crate::formats::yaml::edit::source::remove_key;
use crate::formats::yaml::emit::Yaml;
use crate::formats::yaml::tree::Node;
use crate::model::draft::MoveDraft;
use crate::model::{Span, StateId, Text};
use crate::studio::subject::{Subject, named, section_of};
use crate::tasks::Error;

impl Editor<'_> {
    /// A state goes with all that it holds, and with the transitions that are left without a source or a target.
    pub(super) fn delete(&mut self, subjects: &[Value]) -> Done {
        let Definition { draft, machine } = self.definition()?;
        let states = subjects
            .iter()
            .filter(|it| section_of(it) == "states")
            .filter_map(|it| machine.state_named(string(&it["name"])));
        let states: Vec<StateId> = states.collect();
        let is_gone = |name: &Text| {
            machine
                .state_named(&name.value)
                .is_some_and(|id| states.iter().any(|&it| machine.is_within(id, it)))
        };
        for (place, own) in draft.transitions.iter().enumerate().rev() {
            let targets: Vec<&Text> = match &own.movement {
                MoveDraft::To(it) | MoveDraft::Push(it) | MoveDraft::Reset(it) => vec![it],
                MoveDraft::OneOf(all) => all.iter().map(|(it, _)| it).collect(),
                MoveDraft::Pop | MoveDraft::Internal => Vec::new(),
            };
            let leads_nowhere = !targets.is_empty() && targets.iter().all(|it| is_gone(it));
            if subjects.contains(&transition(place))
                || own.from.iter().all(is_gone)
                || leads_nowhere
            {
                self.take_out(&transition(place))?;
            } else if own.from.iter().chain(&own.except).chain(targets).any(is_gone) {
                self.forget(&transition(place), &["from", "except", "to"], is_gone)?;
            }
        }
        self.forget(&holder(None), &["home", "layout"], is_gone)?;
        let is_outermost =
            |&&id: &&StateId| !machine.lineage(id).skip(1).any(|it| states.contains(&it));
        for &id in states.iter().filter(is_outermost) {
            self.take_out(&state(&machine[id].name))?;
            self.mend_initial(machine[id].parent.map(|it| machine[it].name.as_str()))?;
        }
        self.mend_initial(None)?;
        let mut declarations =
            subjects.iter().filter(|it| !matches!(section_of(it), "" | "states" | "transitions"));
        declarations.try_for_each(|it| self.take_out(it).map(drop))
    }

    /// Returns its keys, if it has any.
    pub(super) fn take_out(&mut self, subject: &Value) -> Result<Option<Yaml>, Error> {
        let mut keys = None;
        self.step(|source| {
            let own = Subject::find(source, subject)?;
            keys = matches!(own.node, Node::Map(..)).then(|| without_places(own.node.clone()));
            Ok(vec![source.remove(own.path)])
        })?;
        Ok(keys)
    }

    /// Takes the names that are gone out of what a subject has under `keys`.
    fn forget(&mut self, subject: &Value, keys: &[&str], is_gone: impl Fn(&Text) -> bool) -> Done {
        self.step(|source| {
            let (own, mut operations) = (Subject::find(source, subject)?, Vec::new());
            for &key in keys {
                let all: Vec<_> =
                    own.get(key).into_iter().flat_map(|it| named(it, own.path.key(key))).collect();
                let gone: Vec<_> =
                    all.iter().filter(|it| is_gone(&Text::new(it.0, Span::default()))).collect();
                match gone.len() {
                    0 => {}
                    count if count == all.len() => {
                        operations.extend(remove_key((own.path.clone(), own.node), key))
                    }
                    _ => operations
                        .extend(gone.into_iter().map(|it| Operation::Remove(it.1.clone()))),
                }
            }
            Ok(operations)
        })
    }
}
