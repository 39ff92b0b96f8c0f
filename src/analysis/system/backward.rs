//! The situations from which a step does what is asked of it.

use super::change::{Arrivals, Sums, Watch};
use super::conditions::{Instance, Pass};
use super::{Act, Scratch, System};
use crate::analysis::Decided;
use crate::analysis::logic::Set;
use crate::model::{StateId, TransitionId};
use crate::program::Test;

/// Something that happens within a step.
#[derive(Clone, Copy)]
pub enum Probe<'a> {
    /// An edge is taken, from `source` if that is given, while `when` holds and `rival` is open from
    /// the same source.
    Takes {
        edge: TransitionId,
        source: Option<StateId>,
        when: Set,
        rival: Option<TransitionId>,
    },
    /// Nothing but the stack keeps an edge from being taken from `source`.
    PassesOver {
        edge: TransitionId,
        source: StateId,
    },
    Arrives(Arrivals<'a>),
}

/// A step, and what is asked of it.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub act: Act,
    /// What has to hold when it ends. The inputs are as they were, but for triggers that it clears.
    pub after: Set,
    pub probe: Option<Probe<'a>>,
    /// Edges that it must not take.
    pub avoids: Option<&'a dyn Fn(TransitionId) -> bool>,
    /// The answer need hold only where no other states are active than these.
    pub states: Option<&'a [StateId]>,
    /// No trigger is set.
    pub is_quiet: bool,
    /// Any inputs will do, and the answer does not say which. `after` must read none.
    pub forgets_inputs: bool,
    pub sums: Sums,
    /// It comes before the game can set anything, so nothing is assumed of the inputs.
    pub is_start: bool,
}

impl<'a> Query<'a> {
    pub fn new(act: Act, after: Set) -> Self {
        Self {
            act,
            after,
            probe: None,
            avoids: None,
            states: None,
            is_quiet: false,
            forgets_inputs: false,
            sums: Sums::Possible,
            is_start: false,
        }
    }

    pub fn with(self, probe: Probe<'a>) -> Self {
        Self { probe: Some(probe), ..self }
    }

    pub(super) fn watch(&self) -> Watch<'a> {
        let arrivals =
            if let Some(Probe::Arrives(wanted)) = self.probe { Some(wanted) } else { None };
        Watch { arrivals, sums: self.sums }
    }
}

impl Probe<'_> {
    pub fn takes(edge: TransitionId, source: Option<StateId>) -> Self {
        Self::Takes { edge, source, when: Set::ALL, rival: None }
    }

    pub(super) fn edge(self) -> Option<(TransitionId, Option<StateId>)> {
        match self {
            Self::Takes { edge, source, .. } => Some((edge, source)),
            Self::PassesOver { edge, source } => Some((edge, Some(source))),
            Self::Arrives(_) => None,
        }
    }
}

impl System<'_> {
    /// The situations from which the step is as `query` asks. A trigger that the answer does not
    /// read may have to be clear.
    pub fn before(&self, query: Query) -> Decided<Set> {
        let around = self.around_passes(query.act)?;
        let mut set =
            match query.probe.and_then(|probe| Some((probe, probe.edge()?))) {
                Some((probe, (edge, source))) if self.is_one_choice(query.after)? => {
                    let after = self.preimage(&around.tail, query.after, Watch::default())?;
                    self.any(self.instances(edge).map(|instance| {
                        self.first_to_meet(probe, instance, source, query.act, after)
                    }))?
                }
                _ => self.through_passes(&query)?,
            };
        set = self.given(self.preimage(&around.head, set, query.watch())?, self.bits.scratch)?;
        set = self.and(set, self.allowed_by(&query)?)?;
        if query.is_quiet {
            set = self.given(set, self.bits.triggers)?;
        }
        if query.forgets_inputs { self.exists(set, self.bits.inputs) } else { Ok(set) }
    }

    pub(super) fn allowed_by(&self, query: &Query) -> Decided<Set> {
        if query.is_start { Ok(Set::ALL) } else { self.assumed_for(query.act) }
    }

    /// The situations from which `act` takes `edge`.
    pub fn taking(&self, edge: TransitionId, act: Act) -> Decided<Set> {
        self.taking.get((edge, act), || {
            self.before(Query::new(act, Set::ALL).with(Probe::takes(edge, None)))
        })
    }

    /// Where `set` holds as soon as an edge has been taken this way, at the moment before that.
    pub fn leading_into(&self, instance: Instance, set: Set) -> Decided<Set> {
        self.preimage(&self.effects(instance)?, set, Watch::default())
    }

    /// Where a tick takes no transition and no trigger is set, while just `states` are active.
    pub fn idle(&self, states: &[StateId], after: Set) -> Decided<Set> {
        if !self.is_one_choice(after)? {
            let query = Query {
                avoids: Some(&|_| true),
                states: Some(states),
                is_quiet: true,
                ..Query::new(Act::Tick, after)
            };
            return self.before(query);
        }
        let around = self.around_passes(Act::Tick)?;
        let here = self.all(states.iter().map(|&state| self.active(state)))?;
        let after =
            self.given(self.preimage(&around.tail, after, Watch::default())?, self.bits.triggers)?;
        let set =
            self.unopposed(self.and(here, after)?, Act::Tick, None, states.last().copied())?;
        self.and(
            self.given(self.preimage(&around.head, set, Watch::default())?, self.bits.scratch)?,
            self.assumed,
        )
    }

    /// For a step that takes one edge at most, which needs no walk through the whole pass.
    fn first_to_meet(
        &self,
        probe: Probe,
        instance: Instance,
        source: Option<StateId>,
        act: Act,
        after: Set,
    ) -> Decided<Set> {
        let mut set = self.meeting(probe, instance, Pass::First)?;
        if set.is_empty()
            || !self.machine[instance.edge].answers(act.event())
            || matches!(act, Act::Travel(_))
        {
            return Ok(Set::NONE);
        }
        if matches!(probe, Probe::Takes { .. }) && after != Set::ALL {
            set =
                self.and(set, self.preimage(&self.effects(instance)?, after, Watch::default())?)?;
        }
        for earlier in self.instances(instance.edge).take_while(|&earlier| earlier != instance) {
            if earlier
                .source
                .zip(instance.source)
                .is_some_and(|(one, other)| self.machine.can_coexist(one, other))
            {
                set = self.minus(set, self.open(earlier, Pass::First)?)?;
            }
        }
        self.unopposed(set, act, Some(instance.edge), source.or(instance.source))
    }

    /// Where a pass that gets to `instance` does what the probe asks for.
    fn meeting(&self, probe: Probe, instance: Instance, pass: Pass) -> Decided<Set> {
        let Some((edge, source)) = probe.edge() else { return Ok(Set::NONE) };
        if edge != instance.edge
            || source.zip(instance.source).is_some_and(|(wanted, own)| wanted != own)
        {
            return Ok(Set::NONE);
        }
        let open = self.open(instance, pass)?;
        let set = match probe {
            Probe::Takes { when, rival: Some(rival), .. } => {
                let rival = source.map_or(Instance { edge: rival, ..instance }, |source| {
                    self.instance_from(rival, source)
                });
                self.all([Ok(open), Ok(when), self.open(rival, pass)])?
            }
            Probe::Takes { when, .. } => self.and(open, when)?,
            _ => {
                let is_of_the_stack =
                    |test: &Test| matches!(test, Test::StackHasRoom | Test::StackHasStates);
                self.minus(self.passing(instance, pass, |test| !is_of_the_stack(test))?, open)?
            }
        };
        source.map_or(Ok(set), |source| self.and(set, self.active(source)?))
    }

    /// From the end of the step back to the start of its first pass.
    fn through_passes(&self, query: &Query) -> Decided<Set> {
        let mut set = query.after;
        if query.probe.is_some() || matches!(query.sums, Sums::Advancing(..)) {
            set = self.and(set, self.scratch(Scratch::Mark)?)?;
        }
        set = self.preimage(&self.around_passes(query.act)?.tail, set, query.watch())?;
        if self.program.has_instant_passes() {
            set = self.through_instant_passes(set, query)?;
        }
        self.through_pass(&self.candidates(query.act, query.states)?, Pass::First, set, query)
    }

    /// A least fixed point, which is reached as no edge is taken twice.
    fn through_instant_passes(&self, after: Set, query: &Query) -> Decided<Set> {
        let (fresh, prelude) = (self.has_fresh_leaf()?, self.before_instant_pass()?);
        let mut set = self.minus(after, fresh)?;
        loop {
            let earlier =
                self.through_pass(&self.inventory.instant_edges, Pass::Instant, set, query)?;
            let wider =
                self.if_else(fresh, self.preimage(&prelude, earlier, Watch::default())?, after)?;
            if wider == set {
                return Ok(set);
            }
            set = wider;
        }
    }

    fn through_pass(
        &self,
        edges: &[TransitionId],
        pass: Pass,
        after: Set,
        query: &Query,
    ) -> Decided<Set> {
        let has_one_lane = self.program.layout.lanes.len() == 1;
        let scope = match query.states {
            Some(states) if has_one_lane && pass == Pass::First && !edges.is_empty() => self
                .any_active(
                    states.iter().copied().filter(|&state| self.machine[state].is_leaf()),
                )?,
            _ => Set::ALL,
        };
        let forgets = query.forgets_inputs && pass == Pass::First;
        let local = if forgets { self.inputs_of_the_pass_alone(edges, false) } else { Vec::new() };
        let mut local = local.into_iter().peekable();
        let mut set = self.and(after, scope)?;
        for &edge in edges.iter().rev() {
            let is_avoided = query.avoids.is_some_and(|avoids| avoids(edge));
            // An edge is taken from one source at most. With one lane, taking it ends the pass.
            let rest = if has_one_lane { after } else { set };
            for instance in self.instances(edge).rev() {
                let meeting = query
                    .probe
                    .map_or(Ok(Set::NONE), |probe| self.meeting(probe, instance, pass))?;

                let taken = match is_avoided {
                    true => Set::NONE,
                    false => self.preimage(&self.effects(instance)?, rest, query.watch())?,
                };
                let missing = self.missing(instance, pass)?;
                if !missing.is_empty() {
                    let missed =
                        self.preimage(&self.effects_of_a_miss(instance)?, set, query.watch())?;
                    set = self.if_else(missing, missed, set)?;
                }
                if taken != set {
                    let mut open = self.and(self.open(instance, pass)?, scope)?;
                    if query.is_quiet {
                        open = self.given(open, self.bits.triggers)?;
                    }
                    set = self.if_else(open, taken, set)?;
                }
                if !meeting.is_empty() {
                    set = self.if_else(meeting, self.once_marked(set)?, set)?;
                }
            }
            set = self.exists(set, self.inputs_done_with(edge, &mut local)?)?;
        }
        Ok(set)
    }
}
