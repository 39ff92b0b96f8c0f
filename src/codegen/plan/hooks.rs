//! What the machine calls in the game.

use super::context::Context;
use super::statement::{Expr, FALSE, Type, local};
use crate::model::HookId;
use crate::model::name::code as quoted;

pub struct Hook {
    pub method: String,
    pub doc: String,
    /// What it gets after the machine.
    pub parameter: Option<(&'static str, Type)>,
    /// Its name in the definition. None for one that only tells the game what is happening.
    pub action: Option<String>,
    /// When a script's `path` gains the local `state`.
    pub extends_path: Expr,
}

pub fn plan(context: &Context) -> Vec<Hook> {
    let machine = context.machine;
    let mut hooks = Vec::new();
    for (place, name) in machine.hooks.iter().enumerate() {
        let is_timed = context.timed_hooks.contains(&HookId::new(place));
        let dt = if is_timed { " `dt` is the tick's, or zero outside `update`." } else { "" };
        hooks.push(Hook {
            method: context.names.hooks[place].whole.clone(),
            doc: format!("The action {}.{dt}", quoted(name)),
            parameter: is_timed.then_some(("dt", Type::Duration)),
            action: Some(name.clone()),
            extends_path: FALSE,
        });
    }
    let parents = machine.state_ids().filter(|&id| !machine[id].is_leaf());
    let is_leaf = local("state").among(parents.collect()).negated();
    let mut notify = |words: &str, doc: &str, parameter, extends_path: &Expr| {
        let (method, doc) = (context.names.fixed(words), doc.to_owned());
        let (parameter, extends_path) = (Some(parameter), extends_path.clone());
        hooks.push(Hook { method, doc, parameter, action: None, extends_path });
    };
    let state = ("state", Type::State);
    notify("entered", "`state` has been entered. Its `enter` actions come next.", state, &is_leaf);
    notify("exited", "`state` is being left. Its `exit` actions have run.", state, &FALSE);
    notify("dropped", "No transition took the event.", ("event", Type::Event), &FALSE);
    if context.has_stack() {
        notify("suspended", "Another state is about to be pushed over `state`.", state, &FALSE);
        notify("resumed", "`state` is active again after a `pop`.", state, &is_leaf);
    }
    hooks
}
