//! States, and those within them.

use crate::formats::yaml::fields::{Fields, INNER_STATES_HELP, Reader};
use crate::formats::yaml::tree::Node;
use crate::model::Text;
use crate::model::draft::StateDraft;

pub const STATE_KEYS: [&str; 15] = [
    "plays", "enter", "update", "exit", "data", "needs", "final", "external", "instant", "states",
    "initial", "parallel", "history", "doc", "allow",
];

const PARALLEL_HELP: &str = "write `parallel: true`, and list the regions under `states`";
const HISTORY_HELP: &str = "write `history: true`; for deep history, on the inner states too";

impl Reader {
    /// Adds the `states` of `fields` to `all`, each followed by those that it holds.
    pub(super) fn states(
        &mut self,
        fields: &mut Fields,
        parent: Option<usize>,
        all: &mut Vec<StateDraft>,
    ) {
        let Some(node) = fields.take("states") else { return };
        for (name, node) in self.named_entries(node, "`states`") {
            if matches!(&node, Node::List(names, _) if !names.is_empty()) {
                self.with_help(INNER_STATES_HELP, |it| it.wrong_shape(&node, "a state", "a map"));
                all.push(StateDraft { name, parent, ..StateDraft::default() });
                continue;
            }
            let fields = &mut self.fields(node, "a state", &STATE_KEYS);
            all.push(self.state(name, parent, fields));
            self.states(fields, Some(all.len() - 1), all);
        }
    }

    fn state(&mut self, name: Text, parent: Option<usize>, fields: &mut Fields) -> StateDraft {
        StateDraft {
            name,
            parent,
            initial: self.text(fields, "initial"),
            parallel: self.with_help(PARALLEL_HELP, |it| it.flag(fields, "parallel")),
            history: self.with_help(HISTORY_HELP, |it| it.flag(fields, "history")),
            instant: self.flag(fields, "instant"),
            doc: self.doc(fields),
            allow: self.list(fields, "allow"),
            plays: self.optional(fields, "plays"),
            enter: self.actions(fields, "enter"),
            update: self.actions(fields, "update"),
            exit: self.actions(fields, "exit"),
            data: self.pairs(fields, "data"),
            needs: self.pairs(fields, "needs"),
            is_final: self.flag(fields, "final"),
            external: self.flag(fields, "external"),
            ..StateDraft::default()
        }
    }
}
