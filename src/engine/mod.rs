//! The one step function. Everything that runs a machine, or checks a claim about a run, uses it.

mod effect;
mod snapshot;

pub use effect::{Effect, Phase};
pub use snapshot::{Frame, Snapshot};

use crate::model::machine::Passed;
use crate::model::{
    Action, AnimationId, Condition, Datum, EventId, HookId, Kind, Machine, Move, Nanos, StateId,
    TransitionId, Value, VariableId,
};

/// A machine in motion.
#[derive(Clone)]
pub struct Runner<'m> {
    machine: &'m Machine,
    now: Snapshot,
    buttons: Vec<VariableId>,
    effects: Vec<Effect>,
    /// The last step changed nothing but the time in the state.
    is_steady: bool,
}

impl<'m> Runner<'m> {
    /// Gives everything its default and enters the initial state.
    pub fn start(machine: &'m Machine) -> Self {
        let mut runner = Self::resume(machine, Snapshot::before_start(machine));
        runner.enter(machine.initial, &Passed::new(), None);
        runner
    }

    pub fn resume(machine: &'m Machine, now: Snapshot) -> Self {
        let buttons = machine.variable_ids().filter(|&id| machine[id].kind == Kind::Button);
        Self { machine, now, buttons: buttons.collect(), effects: Vec::new(), is_steady: false }
    }

    pub fn machine(&self) -> &'m Machine {
        self.machine
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.now
    }

    pub fn state(&self) -> StateId {
        self.now.active.state
    }

    pub fn time_in_state(&self) -> Nanos {
        self.now.active.time
    }

    pub fn animation(&self) -> Option<AnimationId> {
        self.now.active.animation
    }

    /// The active state's data, in the order of its fields.
    pub fn data(&self) -> &[Datum] {
        &self.now.active.data
    }

    pub fn datum(&self, name: &str) -> Option<&Datum> {
        let fields = &self.machine[self.state()].fields;
        fields.iter().position(|field| field.name == name).map(|place| &self.data()[place])
    }

    pub fn value(&self, id: VariableId) -> Value {
        self.now.values[id.index()]
    }

    /// What the last start, event, tick or travel did, in order.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The hooks that the last step called, in order.
    pub fn hooks(&self) -> impl Iterator<Item = HookId> {
        self.effects.iter().filter_map(|effect| effect.hook())
    }

    /// The transition that the last step took, and the state it took it from.
    pub fn taken(&self) -> Option<(TransitionId, StateId)> {
        match *self.effects.first()? {
            Effect::Took { transition, from } => Some((transition, from)),
            _ => None,
        }
    }

    /// Sets a parameter, within its range. This moves nothing.
    pub fn set(&mut self, id: VariableId, value: Value) {
        let kind = &self.machine[id].kind;
        self.now.values[id.index()] = kind.clamp(value);
        if *kind == Kind::Cue {
            self.now.active.note_cue(id, value.is_true());
        }
    }

    pub fn send(&mut self, event: EventId) -> Option<TransitionId> {
        self.begin_step();
        let chosen = self.choose(Some(event));
        match chosen {
            Some(id) => self.take(id),
            None => self.effects.push(Effect::Dropped(event)),
        }
        chosen
    }

    pub fn tick(&mut self, dt: Nanos) -> Option<TransitionId> {
        self.pass_time(dt);
        let chosen = self.choose(None);
        self.finish_tick(chosen);
        chosen
    }

    /// The rest of a tick, once its time has passed and its transition is chosen.
    pub fn finish_tick(&mut self, chosen: Option<TransitionId>) {
        self.begin_step();
        self.is_steady = true;
        if let Some(id) = chosen {
            self.take(id);
        }
        if chosen.is_none_or(|id| self.machine[id].movement == Move::Internal) {
            let state = self.state();
            self.run(&self.machine[state].update, Phase::Update(state));
        }
        for &button in &self.buttons {
            let is_held = self.now.values[button.index()].is_true();
            let was_held = std::mem::replace(&mut self.now.held[button.index()], is_held);
            self.is_steady &= was_held == is_held;
        }
    }

    /// A `reset` that the game orders. `data` has to cover what the state needs.
    pub fn travel(&mut self, target: StateId, data: &Passed) {
        self.begin_step();
        self.effects.push(Effect::Travelled { from: self.state(), to: target });
        self.exit_all();
        self.enter(target, data, None);
    }

    /// How many more ticks of `dt` would do exactly what the last tick did, with inputs held.
    pub fn repeats(&self, dt: Nanos) -> u64 {
        if !self.is_steady {
            return 0;
        }
        let time = self.time_in_state();
        let waiting = self.machine[self.state()].outgoing.iter().map(|&id| &self.machine[id]);
        let next =
            waiting.filter(|it| it.event.is_none() && it.after > time).map(|it| it.after).min();
        next.and_then(|after| (after - time - 1).checked_div(dt)).unwrap_or(u64::MAX)
    }

    /// Lets time pass in the active state, and nothing else happen.
    pub fn pass_time(&mut self, duration: Nanos) {
        self.now.active.time = self.now.active.time.saturating_add(duration);
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        let is_set = |id: &VariableId| self.now.values[id.index()].is_true();
        match condition {
            Condition::Constant(value) => *value,
            Condition::Flag(id) => is_set(id),
            Condition::Pressed(id) => is_set(id) && !self.now.held[id.index()],
            Condition::Released(id) => !is_set(id) && self.now.held[id.index()],
            Condition::Compare(id, comparison, value) => {
                comparison.holds(self.value(*id).compare(*value))
            }
            Condition::In(state) => self.state() == *state,
            Condition::Not(inner) => !self.holds(inner),
            Condition::All(parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part)),
        }
    }

    /// Whether a transition of the active state could be taken now, were it the first.
    pub fn is_open(&self, id: TransitionId) -> bool {
        let transition = &self.machine[id];
        self.time_in_state() >= transition.after
            && transition.movement.fits(self.now.suspended.len())
            && self.holds(&transition.guard.condition)
    }

    /// The transition that `event`, or else a tick whose time has passed, would take.
    pub fn choose(&self, event: Option<EventId>) -> Option<TransitionId> {
        let outgoing = self.machine[self.state()].outgoing.iter().copied();
        outgoing.filter(|&id| self.machine[id].event == event).find(|&id| self.is_open(id))
    }

    /// An event's step, once its transition is chosen.
    pub fn finish_event(&mut self, chosen: TransitionId) {
        self.begin_step();
        self.take(chosen);
    }

    fn begin_step(&mut self) {
        self.effects.clear();
        self.is_steady = false;
    }

    fn take(&mut self, id: TransitionId) {
        let transition = &self.machine[id];
        self.effects.push(Effect::Took { transition: id, from: self.state() });
        for &trigger in &transition.guard.triggers {
            self.store(trigger, Value::Bool(false));
        }
        match transition.movement {
            Move::To(_) | Move::Pop => self.exit(),
            Move::Reset(_) => self.exit_all(),
            Move::Push(_) | Move::Internal => {}
        }
        self.run(&transition.actions, Phase::Do);
        match transition.movement {
            Move::Push(_) => {
                self.now.suspended.push(self.now.active.clone());
            }
            Move::Pop => {
                if self.now.activate_suspended() {
                    self.effects.push(Effect::Resumed(self.state()));
                }
                self.is_steady = false;
            }
            Move::To(_) | Move::Reset(_) | Move::Internal => {}
        }
        if let Some(target) = transition.movement.target() {
            self.enter(target, &transition.with, transition.plays);
        }
    }

    fn exit(&mut self) {
        let state = self.state();
        self.run(&self.machine[state].exit, Phase::Exit(state));
    }

    fn exit_all(&mut self) {
        self.exit();
        while self.now.activate_suspended() {
            self.exit();
        }
    }

    fn enter(&mut self, state: StateId, data: &Passed, plays: Option<AnimationId>) {
        self.is_steady = false;
        self.now.activate(Frame::entering(self.machine, state, data, plays));
        self.effects.push(Effect::Entered(state));
        self.run(&self.machine[state].enter, Phase::Enter(state));
    }

    fn run(&mut self, actions: &[Action], phase: Phase) {
        for &action in actions {
            let (var, value) = match action {
                Action::Call(hook) => {
                    self.effects.push(Effect::Called { hook, phase });
                    continue;
                }
                Action::Set(var, value) => (var, value),
                Action::Add(var, amount) => {
                    let sum =
                        (self.value(var).rank() + amount).clamp(i32::MIN.into(), i32::MAX.into());
                    (var, self.machine[var].kind.clamp(Value::Int(sum as i32)))
                }
            };
            self.store(var, value);
            self.effects.push(Effect::Assigned { var, value, phase });
        }
    }

    fn store(&mut self, id: VariableId, value: Value) {
        let old = std::mem::replace(&mut self.now.values[id.index()], value);
        self.is_steady &= old == value;
    }
}
