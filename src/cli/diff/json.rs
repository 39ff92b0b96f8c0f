//! A comparison or a review, as JSON.

use serde_json::{Value, json};

use crate::analysis::diff::changes::Change;
use crate::analysis::facts::LostFact;
use crate::analysis::settings;
use crate::cli::budget::cause;
use crate::tasks::review::{Comparison, Entry, Status};

pub fn comparison(Comparison { verdict, changes, lost_facts }: &Comparison) -> Value {
    let observed = verdict.run.iter().flat_map(|run| &run.differences);
    let observed = observed.map(|it| format!("{} was {} and is now {}", it.what, it.old, it.new));
    let change = |it: &Change| json!({"change": it.edit.name(), "kind": it.kind, "old": it.old, "new": it.new});
    let fact = |it: &LostFact| json!({"state": it.state, "text": it.text, "never": it.never, "script": it.script});
    let witness = verdict.run.as_ref().filter(|run| run.is_witness);
    json!({
        "equivalent": verdict.is_equivalent(),
        "witness": witness.map(|run| &run.script),
        "shortest": witness.map(|run| run.is_best),
        "rates": verdict.rates,
        "only_at_tick_rate": settings::only(&verdict.rates).filter(|_| verdict.is_equivalent()),
        "differences": verdict.interface.iter().cloned().chain(observed).collect::<Vec<_>>(),
        "changes": changes.iter().map(change).collect::<Vec<_>>(),
        "lost_facts": lost_facts.iter().map(fact).collect::<Vec<_>>(),
    })
}

pub fn review(entries: &[Entry], revision: &str) -> Value {
    json!({"since": revision, "machines": entries.iter().map(entry).collect::<Vec<_>>()})
}

fn entry(entry: &Entry) -> Value {
    let (status, mut object) = match &entry.status {
        Status::Added => ("added", json!({})),
        Status::Deleted => ("deleted", json!({})),
        Status::Compared(it) => ("changed", comparison(it)),
        Status::Undecided(why) => ("undecided", json!({"cause": cause(*why)})),
        Status::DidNotLoad(cause) => ("did-not-load", json!({"cause": cause})),
        Status::DoesNotLoad(cause) => ("does-not-load", json!({"cause": cause})),
    };
    object["file"] = json!(entry.file);
    object["old_file"] = json!(entry.old_file);
    object["machine"] = json!(entry.machine);
    object["status"] = json!(status);
    object
}
