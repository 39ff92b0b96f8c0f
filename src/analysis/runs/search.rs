//! The search itself.

use rustc_hash::FxHashMap;

use super::{
    Call, CallId, Context, ContextId, Origin, Piece, PieceId, ROOT, Runs, Site, Step, Times,
};
use crate::analysis::choices::Choices;
use crate::analysis::logic::{Set, Update, role};
use crate::engine::{Runner, Snapshot, Visit};
use crate::model::{Move, StateId, Value};

/// A piece costs memory as well as time.
const WORK_A_PIECE: u64 = 40;

/// Travel is tried only once nothing else is left, so that witnesses do without it if they can.
#[derive(Default)]
pub struct Travel {
    /// Each piece with the memories that travelling from it was the first to leave behind.
    pub departures: Vec<(PieceId, Set)>,
    departed: Set,
    /// The part of `departed` that has arrived at every target.
    arrived: Set,
    /// The first piece to be found after every state became a target.
    pub first_scripted: Option<PieceId>,
}

impl<'a> Runs<'a> {
    /// Searches from the start, as far as the budget goes. Returns whether that was all the way.
    pub fn search(choices: &'a Choices<'a>) -> (Self, bool) {
        let mut runs = Self::from_start(choices);
        while runs.explore_next().is_some() {}
        let is_complete = !choices.space.is_spent();
        (runs, is_complete)
    }

    pub fn from_start(choices: &'a Choices<'a>) -> Self {
        Self::from(choices, Runner::start(choices.machine).snapshot())
    }

    /// A search of what can follow `now`, which has not made a step yet.
    pub fn from(choices: &'a Choices<'a>, now: &Snapshot) -> Self {
        let mut runs = Self {
            choices,
            pieces: Vec::new(),
            explored: 0,
            waiting: FxHashMap::default(),
            seen: FxHashMap::default(),
            contexts: vec![Context::default()],
            context_ids: FxHashMap::default(),
            calls: Vec::new(),
            sites: Vec::new(),
            sites_by_state: FxHashMap::default(),
            site_ids: FxHashMap::default(),
            travel: Travel::default(),
        };
        let mut context = ROOT;
        for frame in &now.suspended {
            let (times, cues) = runs.recall(&frame.visits[0], &frame.cues);
            let frame = &frame.visits[0];
            let callee = runs.add_context(context, frame.state);
            runs.add_call(callee, Call { context, state: frame.state, times, cues, push: None });
            context = callee;
        }
        let is_set = |id: &crate::model::VariableId| now.values[id.index()].is_true();
        let set: Vec<_> = choices.machine.variable_ids().filter(is_set).collect();
        let (times, cues) = runs.recall(&now.active[0], &set);
        let (machine, space) = (choices.machine, choices.space);
        let remembered = machine.variable_ids().filter_map(|id| {
            let register = space.register_of(&machine[id])?;
            match register.role {
                role::VAR => {
                    Some(register.exactly(space, register.cell_of(now.values[id.index()].rank())))
                }
                role::BUTTON => {
                    Some(space.iff(register.twin(space), Set::constant(now.was_held(id))))
                }
                _ => None,
            }
        });
        runs.add(
            context,
            now.active[0].state,
            times,
            space.and(cues, space.all(remembered)),
            Origin::Start,
        );
        runs
    }

    fn recall(&self, frame: &Visit, cues: &[crate::model::VariableId]) -> (Times, Set) {
        let (machine, space) = (self.choices.machine, self.choices.space);
        let time = (frame.time / machine.tick_length()).min(self.choices.last_time(frame.state));
        let is_set = |name: &str| Value::Bool(cues.iter().any(|&cue| machine[cue].name == name));
        let cues = space
            .with_role(role::CUE)
            .map(|it| it.exactly(space, it.cell_of(is_set(&it.variable.name).rank())));
        (time..=time, space.all(cues))
    }

    /// Makes every step from the nearest piece not yet explored. None if there is no such piece,
    /// or no budget.
    pub fn explore_next(&mut self) -> Option<PieceId> {
        if self.explored == self.pieces.len() {
            self.travel();
        }
        let id = self.explored;
        let piece = self.pieces.get(id).filter(|_| !self.choices.space.is_spent())?;
        let (situation, context, times) = (piece.situation, piece.context, piece.times.clone());
        self.waiting.remove(&(context, situation.state, times.clone()));
        self.explored += 1;
        self.add_to_site(id);

        if let Some(next_phase) = self.choices.next_phase(situation) {
            let idle = self.choices.space.exists(self.idle(id), role::INPUTS);
            self.add(
                context,
                situation.state,
                times.start() + 1..=next_phase,
                idle,
                Origin::Wait(id),
            );
        }
        for (place, &branch) in self.choices.table(situation).branches.iter().enumerate() {
            if let Some(step) = self.step_by(id, branch, None) {
                self.follow(&step, place);
            }
        }
        self.note_departure(id);
        Some(id)
    }

    fn add_to_site(&mut self, id: PieceId) {
        let Piece { situation, set, .. } = self.pieces[id];
        let place = *self.site_ids.entry(situation).or_insert_with(|| {
            self.sites_by_state.entry(situation.state).or_default().push(self.sites.len());
            self.sites.push(Site { situation, set: Set::NONE, pieces: Vec::new() });
            self.sites.len() - 1
        });
        let site = &mut self.sites[place];
        site.set = self.choices.space.or(site.set, set);
        site.pieces.push(id);
    }

    fn follow(&mut self, step: &Step, place: usize) {
        let image = self.image(step);
        let without_cues = self.choices.space.exists(image, role::CUE);
        let context = self.pieces[step.from].context;
        let origin = Origin::Step(step.from, place);
        match self.choices.movement(&step.branch) {
            Move::Internal => {
                self.add(context, self.source(step), self.times_after(step), image, origin)
            }
            Move::To(target) => self.add(context, target, 0..=0, without_cues, origin),
            Move::Reset(target) => self.add(ROOT, target, 0..=0, without_cues, origin),
            Move::Push(target) => self.push(step, place, target, image),
            Move::Pop => self.pop(step.from, place, without_cues),
        }
    }

    /// The game may set more cues at any moment, so those count as reached too.
    fn add(&mut self, context: ContextId, state: StateId, times: Times, set: Set, origin: Origin) {
        if set.is_empty() {
            return;
        }
        let space = self.choices.space;
        let set = space.raised(set, role::CUE);
        let depth = self.contexts[context].depth;
        for (times, new) in self.seen.entry((context, state)).or_default().add(space, times, set) {
            for (situation, times) in self.by_phase(state, depth, times) {
                space.charge(WORK_A_PIECE);
                let id =
                    *self.waiting.entry((context, state, times.clone())).or_insert_with(|| {
                        self.pieces.push(Piece {
                            situation,
                            times,
                            set: Set::NONE,
                            context,
                            origins: Vec::new(),
                        });
                        self.pieces.len() - 1
                    });
                let piece = &mut self.pieces[id];
                piece.set = space.or(piece.set, new);
                piece.origins.push((new, origin));
            }
        }
    }

    /// The suspended state keeps its cues and the callee gets the rest, so `image` is cut into
    /// parts in which the two do not depend on each other.
    fn push(&mut self, step: &Step, place: usize, target: StateId, image: Set) {
        let space = self.choices.space;
        let (caller, state) = (self.pieces[step.from].context, self.source(step));
        let mut rest = image;
        while !rest.is_empty() && !space.is_broken() {
            let example = self.fewest_cues(rest, role::CUE);
            let entry = space.exists(space.and(image, example), role::CUE);
            let cues = space.for_all(space.or(image, space.not(entry)), role::VAR | role::WAS_HELD);
            rest = space.minus(rest, space.and(cues, entry));

            let key =
                (self.contexts[caller].depth, self.unwinding_above(caller, state), target, entry);
            let callee = self.context_ids.get(&key).copied().unwrap_or_else(|| {
                let callee = self.add_context(caller, state);
                self.context_ids.insert(key, callee);
                self.add(callee, target, 0..=0, entry, Origin::Push);
                callee
            });
            let push = Some((step.from, place));
            self.add_call(
                callee,
                Call { context: caller, state, times: self.times_after(step), cues, push },
            );
        }
    }

    /// One choice of all the cues, or of all their twins, with which `set` can hold.
    pub(super) fn fewest_cues(&self, set: Set, which: u16) -> Set {
        let space = self.choices.space;
        space.with_role(role::CUE).fold(Set::ALL, |chosen, cue| {
            let bit = if which == role::CUE { space.bit(cue.level) } else { cue.twin(space) };
            let without = space.minus(chosen, bit);
            if space.meets(set, without) { without } else { space.and(chosen, bit) }
        })
    }

    fn unwinding_above(&self, caller: ContextId, suspended: StateId) -> Update {
        self.choices.exit_all(suspended, &self.contexts[caller].unwinding)
    }

    fn add_context(&mut self, caller: ContextId, suspended: StateId) -> ContextId {
        let (depth, unwinding) =
            (self.contexts[caller].depth + 1, self.unwinding_above(caller, suspended));
        self.contexts.push(Context { depth, unwinding, ..Context::default() });
        self.contexts.len() - 1
    }

    fn add_call(&mut self, callee: ContextId, call: Call) {
        self.choices.space.charge(WORK_A_PIECE);
        let id = self.calls.len();
        self.calls.push(call);
        self.contexts[callee].calls.push(id);
        for returning in self.contexts[callee].returns.clone() {
            self.resume(id, returning);
        }
    }

    fn pop(&mut self, from: PieceId, place: usize, image: Set) {
        let space = self.choices.space;
        let context = &mut self.contexts[self.pieces[from].context];
        let new = space.minus(image, context.returned);
        if new.is_empty() {
            return;
        }
        context.returned = space.or(context.returned, new);
        context.returns.push((from, place, new));
        for call in context.calls.clone() {
            self.resume(call, (from, place, new));
        }
    }

    fn resume(&mut self, id: CallId, (from, place, returned): (PieceId, usize, Set)) {
        let call = &self.calls[id];
        let set = self.choices.space.and(returned, call.cues);
        self.add(
            call.context,
            call.state,
            call.times.clone(),
            set,
            Origin::Return(from, place, id),
        );
    }

    /// What leaving a piece by travel does to the vars.
    pub(super) fn departure(&self, id: PieceId) -> Update {
        self.unwinding_above(self.pieces[id].context, self.pieces[id].situation.state)
    }

    fn note_departure(&mut self, id: PieceId) {
        let space = self.choices.space;
        if !self.choices.can_travel {
            return;
        }
        let left = space.image(space.exists(self.pieces[id].set, role::CUE), &self.departure(id));
        let new = space.minus(left, self.travel.departed);
        if !new.is_empty() {
            self.travel.departed = space.or(self.travel.departed, new);
            self.travel.departures.push((id, new));
        }
    }

    fn travel(&mut self) {
        let (machine, space) = (self.choices.machine, self.choices.space);
        let new = space.minus(self.travel.departed, self.travel.arrived);
        if !new.is_empty() {
            self.travel.arrived = self.travel.departed;
            let is_scripted = self.travel.first_scripted.is_some();
            space.charge(machine.states.len() as u64);
            for target in machine.state_ids().filter(|&it| machine[it].external || is_scripted) {
                let entered = space.image(new, &self.choices.update(&machine[target].enter));
                self.add(ROOT, target, 0..=0, entered, Origin::Travel);
            }
        }
        let is_done = self.explored == self.pieces.len();
        if is_done && machine.origin.is_scripted() && self.travel.first_scripted.is_none() {
            self.travel.first_scripted = Some(self.pieces.len());
            self.travel.arrived = Set::NONE;
            self.travel();
        }
    }
}
