//! Findings about a Godot machine that take its tree, its clips or the machines within it to see.

use rustc_hash::FxHashMap;

use crate::lint::Finding;
use crate::lint::registry::about;
use crate::model::name::{code, counted, listed, shown};
use crate::model::{Machine, Rule, Span, TransitionId};
use crate::project::facts::{EndlessWait, MachineFacts, MissingBase, UnseenNames};

pub fn findings(machine: &Machine, facts: &MachineFacts) -> Vec<Finding> {
    let ids: FxHashMap<Span, TransitionId> =
        machine.transition_ids().map(|id| (machine[id].span, id)).collect();
    let waits = facts.endless_waits.iter();
    let waits = waits.filter_map(|wait| endless_wait(machine, *ids.get(&wait.edge)?, wait));
    let base = facts.missing_base.iter().map(|base| {
        missing_base(
            machine,
            base.edges.iter().filter_map(|it| ids.get(it).copied()).collect(),
            base,
        )
    });
    let unseen = facts.unseen_names.iter().map(|unseen| {
        unseen_names(
            machine,
            unseen.edges.iter().filter_map(|it| ids.get(it).copied()).collect(),
            unseen,
        )
    });
    waits.chain(base).chain(unseen).collect()
}

fn unseen_names(machine: &Machine, ids: Vec<TransitionId>, unseen: &UnseenNames) -> Finding {
    let (base, help) = match unseen.is_the_tree {
        true => (
            "the AnimationTree itself",
            "set Advance Expression Base Node to the node whose members they read",
        ),
        false => (
            "their base node",
            "they see no singleton, autoload or class: copy the value to a variable of that node",
        ),
    };
    let message = format!(
        "advance expressions look for {} on {base}, which has no such member, so {} never {}",
        listed(unseen.names.iter().map(|it| code(it)), "and"),
        listed(ids.iter().map(|&id| machine.describe(id)), "and"),
        if ids.len() == 1 { "fires" } else { "fire" }
    );
    let finding = about(Rule::DeadTransition).finding(message).help(help).subject("unseen names");
    ids.iter().fold(finding, |it, &id| it.label(machine[id].span, "never fires"))
}

fn endless_wait(machine: &Machine, id: TransitionId, wait: &EndlessWait) -> Option<Finding> {
    let source = *machine[id].from.first()?;
    let (cause, of_state, help) = match &wait.clip {
        Some(clip) => (
            format!("{}, which loops", code(clip)),
            format!("plays {}", code(clip)),
            "from Godot 4.1 on a loop has no end: turn off the clip's looping, turn on Break Loop \
             at End, or set Switch Mode to Immediate",
        ),
        None => (
            format!("the machine in {}, which never gets to End", shown(&machine[source].name)),
            "holds a machine with no transition to End".to_owned(),
            "add a transition to End in that machine, or set Switch Mode to Immediate",
        ),
    };
    let message = format!("{} waits for the end of {cause}", machine.describe(id));
    let finding = about(Rule::EndlessWait)
        .finding(message)
        .label(wait.edge, "never fires")
        .label(machine[source].span, of_state);
    Some(finding.help(help).states([source]).transitions([id]))
}

fn missing_base(machine: &Machine, ids: Vec<TransitionId>, base: &MissingBase) -> Finding {
    let message = format!(
        "there is no node {} for advance expressions to run on, so Godot counts {} as true",
        code(&base.path),
        counted(ids.len(), "expression")
    );
    let finding = about(Rule::IgnoredCondition)
        .finding(message)
        .help("set Advance Expression Base Node on the AnimationTree again")
        .subject("base node");
    match base.span {
        Some(span) => finding.label(span, "leads to no node"),
        None => ids.iter().fold(finding, |it, &id| it.label(machine[id].span, "always holds")),
    }
}
