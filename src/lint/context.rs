//! What the rules of one machine share: the search, and the account of what was left undecided.

use std::cell::{OnceCell, RefCell};

use super::finding::is_allowed;
use super::registry::{About, Check};
use super::rules::rivals::{self, Rivals};
use super::{Finding, Options};
use crate::analysis::choices::{Branch, Choices};
use crate::analysis::logic::Space;
use crate::analysis::picker::Picker;
use crate::analysis::runs::{Runs, Step};
use crate::analysis::witness::{Witness, replayed};
use crate::model::resolve::scope::{Names, Scope};
use crate::model::{Machine, Rule, StateId, TransitionId};
use crate::sim::Command;

pub struct Context<'a> {
    pub machine: &'a Machine,
    pub space: &'a Space<'a>,
    pub choices: &'a Choices<'a>,
    pub options: &'a Options,
    pub runs: Runs<'a>,
    /// The search reached all that can be reached.
    pub is_complete: bool,
    /// Pairs that nothing but order tells apart: source, earlier, later.
    pub duplicates: Vec<(StateId, TransitionId, TransitionId)>,
    /// The logic held out until all of those were found.
    pub has_all_duplicates: bool,
    live: Vec<bool>,
    /// By state.
    live_from: Vec<OnceCell<Vec<TransitionId>>>,
    rivals: OnceCell<Vec<Rivals>>,
    picker: Picker<'a>,
    names: OnceCell<Names>,
    /// Rules that did not finish, each with the states in doubt if it knows them.
    pub undecided: RefCell<Vec<(Rule, Vec<StateId>)>>,
}

impl<'a> Context<'a> {
    pub fn new(choices: &'a Choices<'a>, options: &'a Options) -> Self {
        let (machine, space) = (choices.machine, choices.space);
        let duplicates = super::rules::nondeterministic_transition::pairs(choices);
        let has_all_duplicates = !space.is_broken();
        let (runs, is_complete) = Runs::search(choices);
        let live = runs.live_transitions();
        space.grant_reserve();
        Self {
            machine,
            space,
            choices,
            options,
            runs,
            is_complete,
            duplicates,
            has_all_duplicates,
            live,
            live_from: vec![OnceCell::new(); machine.states.len()],
            rivals: OnceCell::new(),
            picker: Picker::new(machine, space),
            names: OnceCell::new(),
            undecided: RefCell::default(),
        }
    }

    /// What a rule finds, as far as it can be believed.
    pub fn run(&self, about: &About) -> Vec<Finding> {
        let findings = match about.check {
            Check::Elsewhere => return Vec::new(),
            Check::Static(check) => return check(self),
            Check::AllRuns(_) if !self.is_complete => Vec::new(),
            Check::SomeRuns(check) | Check::AllRuns(check) => check(self),
        };
        if !self.is_complete || self.space.is_spent() {
            self.leave_undecided(about.rule, Vec::new());
        }
        // A witness was replayed when it was made. Any other finding rests on the logic alone.
        let stands = |finding: &Finding| {
            !self.space.is_broken()
                || finding.witness.is_some() && matches!(about.check, Check::SomeRuns(_))
        };
        findings.into_iter().filter(stands).collect()
    }

    pub fn leave_undecided(&self, rule: Rule, states: Vec<StateId>) {
        let mut undecided = self.undecided.borrow_mut();
        if undecided.iter().all(|(known, _)| *known != rule) {
            undecided.push((rule, states));
        }
    }

    /// Whether some run takes it.
    pub fn is_live(&self, id: TransitionId) -> bool {
        self.live[id.index()]
    }

    /// The transitions that some run takes from `state`, in order.
    pub fn live_from(&self, state: StateId) -> &[TransitionId] {
        self.live_from[state.index()].get_or_init(|| {
            let mut taken: Vec<_> =
                self.runs.sites_of(state).flat_map(|site| self.runs.taken_at(site)).collect();
            taken.sort_unstable();
            taken.dedup();
            taken
        })
    }

    /// Whether a finding that lists these would be silenced. A rule that reports one example of
    /// many has to pass over such an example, which would otherwise silence the rest.
    pub fn allows(&self, rule: Rule, states: &[StateId], transitions: &[TransitionId]) -> bool {
        is_allowed(self.machine, rule, states, transitions)
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { machine: self.machine, names: self.names.get_or_init(|| Names::of(self.machine)) }
    }

    pub fn rivals(&self) -> &[Rivals] {
        self.rivals.get_or_init(|| rivals::find(self))
    }

    /// Every step that takes a `wanted` transition, nearest to the start first, until the budget ends.
    pub fn steps_taking(
        &self,
        wanted: impl Fn(TransitionId) -> bool,
    ) -> impl Iterator<Item = (TransitionId, Step)> {
        let steps = self.steps(move |branch| branch.transition.is_some_and(&wanted));
        steps.filter_map(|step| Some((step.branch.transition?, step)))
    }

    pub fn steps(&self, wanted: impl Fn(&Branch) -> bool) -> impl Iterator<Item = Step> {
        let pieces = self.runs.piece_ids().take_while(|_| !self.space.is_spent());
        pieces.flat_map(move |piece| self.runs.steps_from(piece, &wanted))
    }

    /// The script of the run that `drive` makes. Without one, `rule` is left undecided.
    pub fn show(
        &self,
        rule: Rule,
        drive: impl FnOnce(&mut Witness) -> Option<()>,
    ) -> Option<String> {
        let mut witness = Witness::new(&self.picker);
        let commands = drive(&mut witness).map(|()| witness.into_commands());
        self.replay(rule, commands)
    }

    pub fn replay(&self, rule: Rule, commands: Option<Vec<Command>>) -> Option<String> {
        let script = commands.and_then(|commands| replayed(&commands, self.scope()));
        if script.is_none() {
            self.leave_undecided(rule, Vec::new());
        }
        script
    }
}
