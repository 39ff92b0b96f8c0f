//! Whether some run gets into a set of situations, with a run that does or a proof that none can.
//!
//! The cost follows the questions asked, as each goes through no more of these stages than it must:
//!
//! 1. Look among the runs made so far, on real values (`explore`).
//! 2. Rule it out by the shape of the machine alone (`outline`).
//! 3. With regions, search back from the set, and steer one of those runs there (`steer`). That
//!    meets only the regions that have a bearing on it.
//! 4. Search a coarse system, in which counters are intervals. What cannot happen there cannot
//!    happen. If it can, follow that path on real values (`proof`).
//! 5. If the path breaks, steer, make more runs, and make exact the counters at which it broke. Then
//!    search again, with twice the work. This is counterexample-guided abstraction refinement
//!    (Clarke, Grumberg, Jha, Lu and Veith 2000).

mod escape;
mod explore;
mod iterations;
mod novelty;
mod outline;
mod proof;
mod runs;
mod search;
mod steer;

use std::cell::{OnceCell, Ref, RefCell};
use std::rc::Rc;

pub use self::escape::Escape;
pub use self::explore::Explorer;
pub use self::iterations::perform;
use self::outline::Outline;
pub use self::outline::possible_states;
use self::proof::Proof;
pub use self::runs::{RunId, Runs};

use super::logic::Set;
use super::system::{Act, Arrivals, Memo, Precision, Probe, Query, RegisterId, System};

use super::{Budget, Decided, Environment};
use crate::model::{Machine, StateId, TransitionId};

pub struct Reach<'m> {
    pub system: Rc<System<'m>>,
    pub environment: Environment,
    explorer: RefCell<Explorer<'m>>,
    outline: OnceCell<Outline>,
    /// By the counters that each knows exactly.
    coarse_systems: Memo<Vec<RegisterId>, Rc<System<'m>>>,
    proofs: RefCell<Vec<Proof<'m>>>,
    /// Searches stop when this much has been spent, to leave some for what needs none.
    search_limit: u64,
    /// The counters that were being made exact when a question was given up.
    pub counters_in_doubt: RefCell<Vec<RegisterId>>,
}

/// By state: whether some run makes it active.
pub fn reached_states(
    machine: &Machine,
    environment: &Environment,
    budget: u64,
) -> Decided<Vec<bool>> {
    let reach = Reach::of(machine, environment, &Budget::for_machine(budget, machine))?;
    machine.state_ids().map(|state| reach.enters(state)).collect()
}

impl<'m> Reach<'m> {
    pub fn of(machine: &'m Machine, environment: &Environment, budget: &Budget) -> Decided<Self> {
        Ok(Self::new(Rc::new(System::exact(machine, environment, budget)?), environment))
    }

    /// `system` has to be exact. Only the travel of `environment` counts, as the rest is the
    /// system's.
    pub fn new(system: Rc<System<'m>>, environment: &Environment) -> Self {
        let budget = &system.budget;
        let search_limit = budget.spent() + budget.left() / 5 * 4;
        let mut explorer = Explorer::new(system.clone(), environment);
        // What this leaves undone is taken up again by the question that needs it.
        _ = budget.within(budget.left() / 2, || explorer.take_each_edge_once());
        Self {
            explorer: RefCell::new(explorer),
            environment: environment.clone(),
            outline: OnceCell::new(),
            coarse_systems: Memo::default(),
            proofs: RefCell::default(),
            search_limit,
            counters_in_doubt: RefCell::default(),
            system,
        }
    }

    pub fn runs(&self) -> Ref<'_, Runs<'m>> {
        Ref::map(self.explorer.borrow(), |explorer| &explorer.runs)
    }

    /// A run after which some inputs and cues give a situation in `set`. If `focus` is given, it is
    /// active in all of `set`.
    pub fn find(&self, set: Set, focus: Option<StateId>) -> Decided<Option<RunId>> {
        if set.is_empty() {
            return Ok(None);
        }
        if let Some(run) = self.runs().first_in(set, focus)? {
            return Ok(Some(run));
        }
        if !self.system.meets(set, self.possible()?)? {
            return Ok(None);
        }
        self.with_share(|| self.search(set))
    }

    /// Lets `work` have half of what is left for searches, so that one hard question does not
    /// starve the rest.
    pub fn with_share<T>(&self, work: impl FnOnce() -> Decided<T>) -> Decided<T> {
        let budget = &self.system.budget;
        budget.within(self.search_limit.saturating_sub(budget.spent()) / 2, work)
    }

    /// As `find`, for a step on any of `acts` that does what `probe` asks, and ends in `after`.
    pub fn find_step(
        &self,
        acts: impl IntoIterator<Item = Act>,
        probe: Probe,
        after: Set,
    ) -> Decided<Option<Step>> {
        let focus = match probe {
            _ if self.system.program.has_instant_passes() => None,
            Probe::Takes { edge, source: None, .. } => self.system.machine[edge]
                .from
                .first()
                .copied()
                .filter(|_| self.system.machine[edge].from.len() == 1),
            Probe::Takes { source, .. } => source,
            Probe::PassesOver { source, .. } => Some(source),
            Probe::Arrives(_) => None,
        };
        for act in acts {
            let set = self.system.before(Query::new(act, after).with(probe))?;
            if let Some(run) = self.find(set, focus)? {
                return Ok(Some(Step { run, act, set }));
            }
        }
        Ok(None)
    }

    /// A run that is nothing but a start whose rolls make it do what `probe` asks, and end in `after`.
    pub fn start_with(&self, probe: Probe, after: Set) -> Decided<Option<RunId>> {
        if !self.system.program.has_instant_passes() {
            return Ok(None);
        }
        self.explorer.borrow_mut().start_with(Some(probe), after)
    }

    /// The kinds of step that could take `edge`.
    pub fn acts_for(&self, edge: TransitionId) -> Vec<Act> {
        match self.system.inventory.instant_edges.binary_search(&edge) {
            Ok(_) => self.all_acts(),
            Err(_) => Act::answered_by(&self.system.machine[edge]).collect(),
        }
    }

    pub fn all_acts(&self) -> Vec<Act> {
        let machine = self.system.machine;
        let travel = self.environment.travel_targets(machine).into_iter().map(Act::Travel);
        [Act::Tick].into_iter().chain(machine.event_ids().map(Act::Send)).chain(travel).collect()
    }

    /// Whether some run takes `edge`, from `source` if that is given.
    pub fn takes(&self, edge: TransitionId, source: Option<StateId>) -> Decided<bool> {
        if self.runs().have_taken(edge, source) {
            return Ok(true);
        }
        let machine = self.system.machine;
        if !machine[edge].wildcard && !machine[edge].from.iter().any(|&it| self.outline().has(it)) {
            return Ok(false);
        }
        let probe = Probe::takes(edge, source);
        Ok(self.start_with(probe, Set::ALL)?.is_some()
            || self.follow_up(self.find_step(self.acts_for(edge), probe, Set::ALL)?)?)
    }

    /// Whether some run makes `state` active, if only within a step.
    pub fn enters(&self, state: StateId) -> Decided<bool> {
        if self.runs().have_entered(state) {
            return Ok(true);
        }
        if !self.outline().has(state) {
            return Ok(false);
        }
        if self.find(self.system.active(state)?, Some(state))?.is_some() {
            return Ok(true);
        }
        if self.system.program.takes_one_edge_a_step() {
            return Ok(false);
        }
        let arrives = Probe::Arrives(&|arrived| arrived == Some(state));
        Ok(self.start_with(arrives, Set::ALL)?.is_some()
            || self.follow_up(self.find_step(self.all_acts(), arrives, Set::ALL)?)?)
    }

    /// Where one of `states` is active, or the next tick or event can pass through one.
    pub fn entering(&self, states: &[StateId]) -> Decided<Set> {
        let system = &self.system;
        let active = system.any_active(states.iter().copied())?;
        if system.program.takes_one_edge_a_step() {
            return Ok(active);
        }
        let is_wanted = |state: Option<StateId>| state.is_some_and(|state| states.contains(&state));
        system.or(active, self.arriving(&is_wanted)?)
    }

    /// Where the next tick or event can make one of the arrivals that are `wanted`.
    pub fn arriving(&self, wanted: Arrivals) -> Decided<Set> {
        let acts = self.all_acts().into_iter().filter(|act| !matches!(act, Act::Travel(_)));
        let query = |act| {
            Query { forgets_inputs: true, ..Query::new(act, Set::ALL) }.with(Probe::Arrives(wanted))
        };
        let set = self.system.any(acts.map(|act| self.system.before(query(act))))?;
        self.system.downward_closure(set, self.system.bits.cues)
    }

    /// The system that cuts all counters into intervals but the `exact` ones.
    fn system_with(&self, exact: &[RegisterId]) -> Decided<Rc<System<'m>>> {
        let (full, inventory) = (&self.system, &self.system.inventory);
        if !inventory.counters.iter().any(|&id| inventory.is_wide(id)) {
            return Ok(full.clone());
        }
        self.coarse_systems.get(exact.to_vec(), || {
            System::new(
                inventory.clone(),
                &full.environment,
                &Precision::Only(exact.to_vec()),
                &full.budget,
            )
            .map(Rc::new)
        })
    }

    /// Whether a run that needed no jump of an engine's script has entered `state`.
    pub fn has_entered_without_jumps(&self, state: StateId) -> bool {
        self.explorer.borrow().has_entered_without_jumps(state)
    }

    /// Holds every situation that a run gets to, by the shape of the machine alone.
    pub fn possible(&self) -> Decided<Set> {
        self.outline().situations(&self.system)
    }

    /// Whether the shape of the machine lets `state` be active.
    pub fn may_enter(&self, state: StateId) -> bool {
        self.runs().have_entered(state) || self.outline().has(state)
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.system, &self.environment, &self.runs()))
    }

    /// Makes a step that was found and goes on from there, which answers the questions behind it.
    fn follow_up(&self, step: Option<Step>) -> Decided<bool> {
        let Some(Step { run, act, set }) = step else { return Ok(false) };
        _ = self.with_share(|| self.explorer.borrow_mut().go_on(run, act, set));
        Ok(true)
    }
}

/// A run, and how it can go on.
#[derive(Clone, Copy)]
pub struct Step {
    pub run: RunId,
    pub act: Act,
    pub set: Set,
}
