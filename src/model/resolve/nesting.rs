//! States within states: what each enters first, and who passes the data that one needs.

use super::Resolver;
use crate::model::draft::StateDraft;
use crate::model::name::{code, listed};
use crate::model::{Problem, Rule, Span, StateId, Text, limits};

impl Resolver<'_> {
    pub(super) fn nesting(&mut self) {
        for (id, draft) in self.machine.state_ids().zip(&self.draft.states) {
            if self.is_hopeless() {
                return;
            }
            self.check_place(id);
            self.machine.states[id.index()].initial = self.initial_child(id, draft);
        }
        for id in self.machine.state_ids() {
            self.check_implied_entry(id);
        }
    }

    pub(super) fn initial(&mut self) {
        let Some(name) = &self.draft.initial else {
            let help = match self.machine.states.first() {
                Some(first) => format!("add {}", code(&format!("initial: {}", first.name))),
                None => "add `initial:` and `states:`".to_owned(),
            };
            let message = "the machine has no initial state";
            let problem = Problem::new(Rule::MissingInitial, self.draft.span, message);
            return self.problems.push(problem.help(help));
        };
        let Some(initial) = self.child_named(name, None) else { return };
        self.machine.initial = initial;
        if let Some(needed) = self.need_of(initial) {
            let message = format!("the initial state needs {needed}");
            self.problems.push(missing_data(name.span, message));
        }
    }

    /// Notes each state that needs data and is entered on the way to `target`, from `sources` of
    /// which some lie outside it.
    pub(super) fn check_way_to(&mut self, target: StateId, sources: &[StateId], span: Span) {
        let ancestors: Vec<StateId> = self.machine.lineage(target).skip(1).collect();
        for outer in ancestors {
            let stays_active = !sources.is_empty()
                && sources.iter().all(|&source| self.machine.is_within(source, outer));
            if let (Some(needed), false) = (self.need_of(outer), stays_active) {
                let (outer, target) = (&self.machine[outer].name, &self.machine[target].name);
                let (outer, target) = (code(outer), code(target));
                let message =
                    format!("{outer} needs {needed}, and is entered on the way to {target}");
                let help = format!("lead to {outer} itself, or give the data a default");
                self.problems.push(Problem::new(Rule::MissingData, span, message).help(help));
            }
        }
    }

    /// Notes the keys that make no sense where the state is.
    fn check_place(&mut self, id: StateId) {
        let state = &self.machine[id];
        let name = code(&state.name);
        if self.machine.lineage(id).count() == limits::STATE_DEPTH + 1 {
            let message = format!("states may nest {} levels deep", limits::STATE_DEPTH);
            let help = "move the innermost states up, or to a machine of their own";
            self.problems.push(Problem::limit(state.span, message).help(help));
        }
        let (message, help) = if state.is_leaf() && state.parallel {
            (format!("{name} is `parallel`, and has no regions"), "list them under its `states`")
        } else if state.is_leaf() && state.history {
            let help = "put `history` on the state that holds those to come back to";
            (format!("{name} has `history`, and no states to remember"), help)
        } else if state.parallel && state.history {
            let help = "put `history` on each region that is to remember its state";
            (format!("{name} is `parallel`, so it has no one child to remember"), help)
        } else if !state.is_leaf() && state.instant {
            let help = "put `instant` on the leaves that are to be passed through";
            (format!("{name} holds other states, and only a leaf can be `instant`"), help)
        } else {
            return;
        };
        self.problems.push(Problem::mismatch(state.span, message).help(help));
    }

    fn initial_child(&mut self, id: StateId, draft: &StateDraft) -> Option<StateId> {
        let state = &self.machine[id];
        let name = code(&state.name);
        let problem = match (&draft.initial, state.children.first()) {
            (None, None) => return None,
            (None, Some(_)) if state.parallel => return None,
            (None, Some(&first)) => {
                let line = code(&format!("initial: {}", self.machine[first].name));
                let message =
                    format!("{name} holds states, and does not say which is entered first");
                Problem::new(Rule::MissingInitial, state.span, message)
                    .help(format!("add {line}, or `parallel: true` if all are active at once"))
            }
            (Some(text), None) => {
                Problem::mismatch(text.span, format!("{name} has an `initial`, and no `states`"))
                    .help("list the states that it holds under `states`, or remove `initial`")
            }
            (Some(text), Some(_)) if state.parallel => {
                let message = format!("{name} is `parallel`, so it enters all of its regions");
                Problem::mismatch(text.span, message).help("remove `initial`")
            }
            (Some(text), Some(_)) => return self.child_named(text, Some(id)),
        };
        self.problems.push(problem);
        None
    }

    /// The state of an `initial`, which has to lie directly in `parent`.
    fn child_named(&mut self, name: &Text, parent: Option<StateId>) -> Option<StateId> {
        let child = self.state(name)?;
        let machine = &self.machine;
        if machine[child].parent == parent {
            return Some(child);
        }
        // It may mean a namesake, which is reported as declared twice.
        if machine.states.iter().any(|it| it.parent == parent && it.name == name.value) {
            return None;
        }
        let place = match parent {
            Some(parent) => format!("a child of {}", code(&machine[parent].name)),
            None => "a top-level state".to_owned(),
        };
        let help = match machine.lineage(child).find(|&outer| machine[outer].parent == parent) {
            Some(outer) => {
                format!("name {}, whose own `initial` leads further in", code(&machine[outer].name))
            }
            None => {
                let children = machine.state_ids().filter(|&id| machine[id].parent == parent);
                format!("name {}", listed(children.map(|id| code(&machine[id].name)), "or"))
            }
        };
        let message =
            format!("`initial` has to name {place}, and {} is not one", code(&name.value));
        self.problems.push(Problem::new(Rule::MissingInitial, name.span, message).help(help));
        None
    }

    /// Notes a state that needs data and can be entered without being named.
    fn check_implied_entry(&mut self, id: StateId) {
        let (Some(parent), Some(needed)) = (self.machine[id].parent, self.need_of(id)) else {
            return;
        };
        let (state, parent) = (&self.machine[id], &self.machine[parent]);
        let role = if parent.parallel {
            "a region"
        } else if parent.initial == Some(id) {
            "the initial state"
        } else if parent.history {
            "entered by the history"
        } else {
            return;
        };
        let (name, parent) = (code(&state.name), code(&parent.name));
        let message =
            format!("{name} needs {needed}, which nothing passes when it is {role} of {parent}");
        self.problems.push(missing_data(state.span, message));
    }

    /// The first of a state's `needs`, for a message.
    fn need_of(&self, state: StateId) -> Option<String> {
        let needed = self.machine[state].fields.iter().find(|field| field.default.is_none());
        needed.map(|field| code(&field.name))
    }
}

fn missing_data(span: Span, message: String) -> Problem {
    Problem::new(Rule::MissingData, span, message)
        .help("move it from `needs` to `data`, with a default")
}
