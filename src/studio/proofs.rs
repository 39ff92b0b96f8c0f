//! What is proved of a machine, for the page. Each of these may take a while.

use serde_json::{Value, json};

use super::folder::Opened;
use crate::analysis::DEFAULT_BUDGET;
use crate::analysis::diff::Ignored;
use crate::analysis::facts::digest;
use crate::lint::file::Entry;
use crate::lint::fixes::{Fix, Standing};
use crate::tasks::Error;
use crate::tasks::fix::{self, Shown};
use crate::tasks::lint::Linter;
use crate::tasks::review::{self, Status};

pub fn findings(opened: &Opened) -> Result<Value, Error> {
    let linter = Linter::for_editor(&opened.path, false)?;
    let mut report =
        linter.lint_document(&opened.path, opened.document.clone(), linter.budget()).report;
    fix::offer(&linter, &opened.path, &mut report, Shown::All);
    let name = opened.definition().ok().map(|it| &it.machine.name);
    let fix = |it: &Fix| {
        let edits =
            it.edited.edits.iter().map(|(span, text)| json!([span.start(), span.end(), text]));
        json!({"title": it.title, "is_safe": it.standing == Standing::Safe, "edits": edits.collect::<Vec<_>>()})
    };
    let finding = |it: &Entry| {
        json!({
            "rule": it.finding.rule.name(),
            "severity": it.finding.severity.name(),
            "message": it.finding.message,
            "help": it.finding.help,
            "witness": it.finding.witness,
            "line": it.place().0.line,
            "states": it.states,
            "transitions": it.transitions,
            "fixes": it.fixes.iter().map(fix).collect::<Vec<_>>(),
        })
    };
    let own =
        report.entries.iter().filter(|it| it.machine.is_none() || it.machine.as_ref() == name);
    Ok(json!({"version": opened.version(), "findings": own.map(finding).collect::<Vec<_>>()}))
}

pub fn facts(opened: &Opened) -> Value {
    let machines = opened.definition().into_iter().map(|it| &it.machine);
    let facts = machines.flat_map(|machine| {
        digest(machine, DEFAULT_BUDGET / 10).into_iter().map(move |it| (machine, it))
    });
    facts.map(|(machine, it)| json!({"state": machine[it.state].name, "text": it.text, "never": it.never})).collect()
}

/// Since the last commit: each a sentence, and perhaps a script.
pub fn changes(opened: &Opened) -> Value {
    let line = |text: &str, script: Option<&String>| json!({"text": text, "script": script});
    let name = opened.definition().ok().map(|it| &it.machine.name);
    let Ok(entries) = review::since(
        "HEAD",
        std::slice::from_ref(&opened.path),
        Ignored::default(),
        DEFAULT_BUDGET / 5,
    ) else {
        return json!([line("The file is in no git repository, or that has no commit yet.", None)]);
    };
    let entry = entries.iter().find(|it| it.machine.is_none() || it.machine.as_ref() == name);
    let comparison = match entry.map(|it| &it.status) {
        Some(Status::Compared(it)) if !it.verdict.is_equivalent() => it,
        None | Some(Status::Compared(_)) => {
            return json!([line("It behaves as it did at the last commit.", None)]);
        }
        Some(Status::Added) => return json!([line("It is new since the last commit.", None)]),
        Some(Status::Undecided(_)) => {
            return json!([line(
                "The budget ran out. `fsm diff --since HEAD` has a larger one.",
                None
            )]);
        }
        Some(_) => return json!([line("It does not load, or did not at the last commit.", None)]),
    };
    let run = comparison.verdict.run.iter().map(|run| {
        let [old, new] = &run.last_steps;
        line(
            &format!("After this run the committed machine {old}, and this one {new}."),
            Some(&run.script),
        )
    });
    let lost = comparison.lost_facts.iter().map(|it| line(&it.text, Some(&it.script)));
    lost.chain(comparison.verdict.interface.iter().map(|it| line(it, None))).chain(run).collect()
}
