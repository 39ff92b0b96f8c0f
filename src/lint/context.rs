//! What the rules of one machine share: the search, and the account of what was left undecided.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::Options;
use super::finding::is_allowed;
use super::settings::Elsewhere;
use super::shared::{Duplicate, Shared};
use crate::analysis::reach::{Reach, possible_states};
use crate::analysis::system::System;
use crate::analysis::witness::Witness;
use crate::analysis::{Decided, Environment, Undecided};
use crate::formats::profile::Profile;
use crate::formats::profile_of;
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Rule, StateId, TransitionId};
use crate::program::Program;
use crate::render::Severity;

pub struct Context<'a> {
    pub machine: &'a Machine,
    elsewhere: &'a Elsewhere<'a>,
    pub profile: &'static Profile,
    pub environment: &'a Environment,
    pub options: &'a Options,
    /// Pairs that nothing but order tells apart.
    pub duplicates: Decided<Vec<Duplicate>>,
    reach: Decided<Reach<'a>>,
    /// For the runs in which no script of an engine jumps.
    unscripted: OnceCell<Reach<'a>>,
    /// By state, for when there is no search at all: whether transitions lead to it.
    has_way_in: OnceCell<Vec<bool>>,
    /// By state.
    reached: Vec<OnceCell<Decided<bool>>>,
    /// By transition.
    live: Vec<OnceCell<Decided<bool>>>,
    pub(super) shared: Shared,
    names: OnceCell<Names>,
    pub doubts: RefCell<Vec<Doubt>>,
}

/// A question that a rule could not decide.
pub struct Doubt {
    pub rule: Rule,
    pub subject: Subject,
    pub cause: Undecided,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Machine,
    State(StateId),
    Transition(TransitionId),
}

impl<'a> Context<'a> {
    pub fn new(
        machine: &'a Machine,
        elsewhere: &'a Elsewhere<'a>,
        environment: &'a Environment,
        options: &'a Options,
        system: Decided<Rc<System<'a>>>,
        duplicates: Decided<Vec<Duplicate>>,
    ) -> Self {
        Self {
            machine,
            elsewhere,
            profile: profile_of(machine),
            environment,
            options,
            duplicates,
            reach: system.map(|system| Reach::new(system, environment)),
            unscripted: OnceCell::new(),
            has_way_in: OnceCell::new(),
            reached: vec![OnceCell::new(); machine.states.len()],
            live: vec![OnceCell::new(); machine.transitions.len()],
            shared: Shared::default(),
            names: OnceCell::new(),
            doubts: RefCell::default(),
        }
    }

    /// Whether it is certain that no values meet the machine's `assume`.
    pub fn has_no_runs(&self) -> bool {
        self.reach().is_ok_and(|reach| reach.system.assumed.is_empty())
    }

    pub fn reach(&self) -> Decided<&Reach<'a>> {
        self.reach.as_ref().map_err(|&cause| cause)
    }

    pub fn system(&self) -> Decided<&System<'a>> {
        Ok(&self.reach()?.system)
    }

    /// What `question` finds. If it cannot tell, that is noted, and nothing is found.
    pub fn decide<T>(
        &self,
        rule: Rule,
        subject: Subject,
        question: impl FnOnce() -> Decided<Option<T>>,
    ) -> Option<T> {
        question().unwrap_or_else(|cause| {
            self.doubts.borrow_mut().push(Doubt { rule, subject, cause });
            None
        })
    }

    /// Whether some run makes it active.
    pub fn reaches(&self, state: StateId) -> Decided<bool> {
        *self.reached[state.index()].get_or_init(|| match self.reach() {
            Ok(reach) => reach.enters(state),
            Err(_) if !self.has_way_in(state) => Ok(false),
            Err(cause) => Err(cause),
        })
    }

    /// Whether a run reaches `state` without a jump that only an engine's scripts could make.
    pub fn reaches_unscripted(&self, state: StateId) -> Decided<bool> {
        match self.reach() {
            _ if !self.environment.jumps_anywhere => self.reaches(state),
            Ok(reach) if reach.has_entered_without_jumps(state) => Ok(true),
            _ if !self.has_way_in(state) => Ok(false),
            reach => {
                let system = reach?.system.clone();
                self.unscripted
                    .get_or_init(|| Reach::new(system, &self.environment.without_jumps()))
                    .enters(state)
            }
        }
    }

    fn has_way_in(&self, state: StateId) -> bool {
        let find = || {
            possible_states(&Program::new(self.machine), &self.environment.without_jumps(), |_| {
                true
            })
        };
        self.has_way_in.get_or_init(find)[state.index()]
    }

    /// Whether some run takes it.
    pub fn is_live(&self, id: TransitionId) -> Decided<bool> {
        *self.live[id.index()].get_or_init(|| self.reach()?.takes(id, None))
    }

    /// Whether no run takes the transition that it was written as, at any tuning that is checked.
    pub fn is_dead(&self, id: TransitionId) -> Decided<bool> {
        let shares = self.machine.shares_of(self.machine.lead_of(id));
        Ok(!holds_for_any(shares.clone(), |it| self.is_live(it))?
            && !holds_for_any(shares, |it| self.elsewhere.takes(self.machine, it))?)
    }

    /// As `reaches_unscripted`, at any tuning that is checked.
    pub fn reaches_at_any_tuning(&self, state: StateId) -> Decided<bool> {
        Ok(self.reaches_unscripted(state)? || self.elsewhere.enters(self.machine, state)?)
    }

    /// Whether a finding that lists these would be silenced. A rule that reports one example of
    /// many has to pass over such an example, which would otherwise silence the rest.
    pub fn allows(&self, rule: Rule, states: &[StateId], transitions: &[TransitionId]) -> bool {
        is_allowed(self.machine, rule, states, transitions)
    }

    /// Whether a finding of `rule` that is only a note would be shown.
    pub fn wants_notes(&self, rule: Rule) -> bool {
        self.options.level(rule, Severity::Note).is_some()
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { machine: self.machine, names: self.names.get_or_init(|| Names::of(self.machine)) }
    }

    /// The text of a witness, which has been replayed from that text.
    pub fn script(&self, witness: Witness) -> Decided<String> {
        witness.into_script(self.scope())
    }
}

/// The first answer of `question` for one of `items`.
pub fn first_answer<Item, T>(
    items: impl IntoIterator<Item = Item>,
    question: impl FnMut(Item) -> Decided<Option<T>>,
) -> Decided<Option<T>> {
    items.into_iter().map(question).find_map(Result::transpose).transpose()
}

/// Whether `question` holds for one of `items`. One that is undecided matters only if none does.
pub fn holds_for_any<Item>(
    items: impl IntoIterator<Item = Item>,
    question: impl FnMut(Item) -> Decided<bool>,
) -> Decided<bool> {
    let mut answer = Ok(false);
    for outcome in items.into_iter().map(question) {
        match outcome {
            Ok(true) => return outcome,
            Ok(false) => {}
            Err(_) => answer = outcome,
        }
    }
    answer
}

/// Those of `items` for which `question` holds.
pub fn those<Item: Copy>(
    items: impl IntoIterator<Item = Item>,
    mut question: impl FnMut(Item) -> Decided<bool>,
) -> Decided<Vec<Item>> {
    let answers = items.into_iter().map(|item| Ok(question(item)?.then_some(item)));
    answers.filter_map(Result::transpose).collect()
}
