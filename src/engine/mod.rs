//! Runs a program. Everything that runs a machine, or replays a claim about a run, uses this.

mod dice;
mod effect;
mod luck;
mod operations;
mod pass;
mod snapshot;
#[cfg(test)]
mod tests;
mod time;

use std::rc::Rc;

pub use self::dice::Dice;
pub use self::effect::{Effect, Phase};
use self::pass::Marks;
pub use self::pass::{Obstacle, Watcher};
pub use self::snapshot::{Ages, Frame, Snapshot, Visit};
use crate::model::machine::Passed;
use crate::model::{
    Action, Amount, AnimationId, Condition, Datum, EventId, HookId, Machine, Nanos, StateId,
    TimerId, TransitionId, Value, VariableId,
};
use crate::program::{Operation, Owner, Program, Roll, Stage};

/// The values that an event comes with. A field that is left out has its default.
pub type Fields = [(VariableId, Value)];

/// A machine in motion.
#[derive(Clone)]
pub struct Runner<'m> {
    program: Rc<Program<'m>>,
    machine: &'m Machine,
    now: Snapshot,
    effects: Vec<Effect>,
    rolls: Vec<(Roll, u32)>,
    marks: Marks,
    /// Each transition with each of its active sources, in the order they are tried.
    tries: Vec<(TransitionId, StateId)>,
    /// A state has become active since `tries` was listed.
    has_moved: bool,
    /// The last step was a tick that changed nothing but times and ages.
    is_steady: bool,
    /// As they were before the last tick.
    earlier_ages: Ages,
}

impl<'m> Runner<'m> {
    /// Gives everything its default and enters the initial state.
    #[cfg(test)]
    pub fn start(machine: &'m Machine) -> Self {
        Self::start_program(Rc::new(Program::new(machine)), &mut ())
    }

    /// With loaded dice, for an analysis.
    pub fn start_program(program: Rc<Program<'m>>, watcher: &mut impl Watcher) -> Self {
        let mut runner = Self::unstarted(program);
        runner.begin(watcher);
        runner
    }

    /// It can be tuned and given other dice, and then has to `begin`.
    pub fn unstarted(program: Rc<Program<'m>>) -> Self {
        let now = Snapshot::before_start(&program);
        Self::resume(program, now)
    }

    pub fn begin(&mut self, watcher: &mut impl Watcher) {
        self.arrive(self.machine.initial, &Passed::new(), watcher);
    }

    /// Goes back to the start, with the dice as they are.
    pub fn restart(&mut self) {
        let dice = self.now.dice.clone();
        *self = Self::unstarted(self.program.clone());
        self.now.dice = dice;
        self.begin(&mut ());
    }

    pub fn resume(program: Rc<Program<'m>>, now: Snapshot) -> Self {
        Self {
            machine: program.machine,
            program,
            now,
            effects: Vec::new(),
            rolls: Vec::new(),
            marks: Marks::default(),
            tries: Vec::new(),
            has_moved: true,
            is_steady: false,
            earlier_ages: Ages::default(),
        }
    }

    pub fn machine(&self) -> &'m Machine {
        self.machine
    }

    pub fn program(&self) -> &Rc<Program<'m>> {
        &self.program
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.now
    }

    #[inline]
    pub fn is_active(&self, state: StateId) -> bool {
        self.now.visit(state).is_some()
    }

    /// In the order of the file.
    pub fn active_states(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone {
        self.now.active.iter().map(|visit| visit.state)
    }

    /// In the order of the file.
    pub fn leaves(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone {
        self.active_states().filter(|&state| self.machine[state].is_leaf())
    }

    /// The first active leaf, which without regions is the only one.
    pub fn state(&self) -> StateId {
        self.leaves().next().unwrap_or(self.machine.initial)
    }

    /// Zero unless it is active.
    pub fn time_in(&self, state: StateId) -> Nanos {
        self.now.visit(state).map_or(0, |visit| visit.time)
    }

    /// That of an active state's visit, or else of its nearest ancestor with one.
    pub fn animation_of(&self, state: StateId) -> Option<AnimationId> {
        self.machine.lineage(state).find_map(|outer| self.now.visit(outer)?.animation)
    }

    /// From the last active state, in the order of the file, that has it.
    pub fn datum(&self, name: &str) -> Option<&Datum> {
        self.now.active.iter().rev().find_map(|visit| {
            let fields = &self.machine[visit.state].fields;
            fields.iter().position(|field| field.name == name).map(|place| &visit.data[place])
        })
    }

    #[inline]
    pub fn value(&self, id: VariableId) -> Value {
        self.now.values[id.index()]
    }

    /// With the knobs as they are.
    #[inline]
    pub fn amount(&self, amount: Amount) -> u64 {
        amount.among(&self.now.values)
    }

    /// None if it is stopped, and zero if it has expired.
    pub fn time_left(&self, timer: TimerId) -> Option<Nanos> {
        self.now.ages.timers[timer.index()]
    }

    /// Whether the entry of `never` at `place` is violated. It is meant to be asked after a tick.
    pub fn violates(&self, place: usize) -> bool {
        match self.program.clocks_of(Owner::Claim(place)).next() {
            Some(clock) => self.has_reached(clock),
            None => self.holds(&self.machine.never[place].condition),
        }
    }

    /// What the last start, event, tick or travel did, in order.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The hooks that the last step called, in order.
    pub fn hooks(&self) -> impl Iterator<Item = HookId> {
        self.effects.iter().filter_map(|effect| effect.hook())
    }

    /// The actions that the last step ran, in order.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let machine = self.machine;
        // Each action of a list has one effect, and a list is run whole.
        let (mut rest, mut of_transition): (&[Action], &[Action]) = (&[], &[]);
        self.effects.iter().filter_map(move |effect| {
            if let Effect::Took { transition, .. } = *effect {
                of_transition = &machine[transition].actions;
            }
            let list = match effect.phase()? {
                _ if !rest.is_empty() => rest,
                Phase::Exit(state) => &machine[state].exit,
                Phase::Do => of_transition,
                Phase::Enter(state) => &machine[state].enter,
                Phase::Update(state) => &machine[state].update,
            };
            let action;
            (action, rest) = list.split_first()?;
            Some(*action)
        })
    }

    /// The transitions that the last step took, in order, each with its source.
    pub fn taken(&self) -> impl Iterator<Item = (TransitionId, StateId)> + Clone {
        self.effects.iter().filter_map(|effect| match *effect {
            Effect::Took { transition, from } => Some((transition, from)),
            _ => None,
        })
    }

    /// Most conditions are one flag or one comparison, and those need no call.
    #[inline]
    pub fn holds(&self, condition: &Condition) -> bool {
        match *condition {
            Condition::Flag(id) => self.value(id).is_true(),
            Condition::Compare(id, comparison, value) => {
                comparison.holds(self.value(id).compare(value))
            }
            _ => self.holds_slowly(condition),
        }
    }

    #[inline(never)]
    fn holds_slowly(&self, condition: &Condition) -> bool {
        let has_edge = |button, is_press| {
            self.value(button).is_true() == is_press
                && self.now.was_held(button) != is_press
                && self.lets_edge_hold(button, is_press)
        };
        match *condition {
            Condition::Flag(_) | Condition::Compare(..) => self.holds(condition),
            Condition::Constant(value) => value,
            Condition::Relate(left, comparison, right) => {
                comparison.holds(self.value(left).compare(self.value(right)))
            }
            Condition::Pressed(button) => has_edge(button, true),
            Condition::Released(button) => has_edge(button, false),
            Condition::In(state) => self.is_active(state),
            Condition::Finished(state) => self.holds(&self.program.finished(state)),
            Condition::Running(timer) => self.time_left(timer) > Some(0),
            Condition::Expired(timer) => self.time_left(timer) == Some(0),
            Condition::Not(ref inner) => !self.holds(inner),
            Condition::All(ref parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.holds(part)),
        }
    }

    /// Sets a parameter or a knob, within its range. This moves nothing.
    #[inline(always)]
    pub fn set(&mut self, id: VariableId, value: Value) {
        let variable = &self.machine[id];
        self.now.values[id.index()] = variable.kind.clamp(value);
        if !self.now.ages.clocks.is_empty() {
            self.reset_clocks(Owner::Signal(id));
        }
    }

    #[inline]
    pub fn tick(&mut self, dt: Nanos, watcher: &mut impl Watcher) {
        self.begin_step();
        self.is_steady = true;
        self.marks.is_tick = true;
        self.run_stages(|program| &program.tick, None, dt, watcher);
    }

    pub fn send(&mut self, event: EventId, fields: &Fields, watcher: &mut impl Watcher) {
        self.begin_step();
        let declared = &self.machine[event].fields;
        let defaults = declared.iter().map(|field| (field.variable, field.default));
        for (id, value) in defaults.chain(fields.iter().copied()) {
            self.set(id, value);
        }
        self.run_stages(|program| &program.event, Some(event), 0, watcher);
        for field in declared {
            self.set(field.variable, self.machine[field.variable].default);
        }
        if self.effects.is_empty() {
            self.effects.push(Effect::Dropped(event));
        }
    }

    /// A `reset` that the game orders. `data` has to cover what the state needs. What a knob fills is
    /// filled by that, as the game's data has only its default.
    pub fn travel(&mut self, target: StateId, data: &Passed, watcher: &mut impl Watcher) {
        self.begin_step();
        self.effects.push(Effect::Travelled { from: self.state(), to: target });
        let data =
            data.iter().filter(|(place, _)| self.machine[target].fields[*place].knob.is_none());
        self.arrive(target, &data.cloned().collect(), watcher);
    }

    fn arrive(&mut self, target: StateId, data: &Passed, watcher: &mut impl Watcher) {
        for operation in Operation::travel(target, data) {
            self.perform(operation, None, watcher);
        }
        self.run_stages(|program| &program.arrival, None, 0, watcher);
    }

    fn begin_step(&mut self) {
        self.effects.clear();
        self.rolls.clear();
        self.is_steady = false;
    }

    #[inline]
    fn run_stages(
        &mut self,
        stages: impl for<'p> Fn(&'p Program<'m>) -> &'p Vec<Stage>,
        event: Option<EventId>,
        dt: Nanos,
        watcher: &mut impl Watcher,
    ) {
        let program = &*self.program.clone();
        for stage in stages(program) {
            match stage {
                Stage::Age => self.age(program, dt),
                Stage::Clocks => self.run_clocks(program, *stage, dt, watcher),
                Stage::Pass => self.pass(program, event, watcher),
                Stage::InstantPasses => self.instant_passes(program, watcher),
                Stage::Update => self.update(watcher),
                Stage::RememberButtons => self.remember_buttons(program),
                Stage::Lapse => self.lapse(program),
                Stage::Claims => self.run_clocks(program, *stage, dt, &mut ()),
            }
        }
        self.marks.clear();
    }

    fn update(&mut self, watcher: &mut impl Watcher) {
        for place in 0..self.now.active.len() {
            let state = self.now.active[place].state;
            if !self.marks.arrived.contains(&state) {
                self.run(&self.machine[state].update, Phase::Update(state), watcher);
            }
        }
    }

    fn remember_buttons(&mut self, program: &Program) {
        let values = &self.now.values;
        let held =
            program.buttons.iter().copied().filter(|button| values[button.index()].is_true());
        if !held.clone().eq(self.now.held.iter().copied()) {
            self.is_steady = false;
            self.now.held.clear();
            self.now.held.extend(held);
        }
    }
}
