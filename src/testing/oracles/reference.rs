//! A plain interpreter of the manual, over the machine as it was written. It shares no code with
//! `program/` or `engine/`, so that a mistake in lowering cannot hide in both.

use crate::model::{
    Action, Amount, Condition, EventId, HookId, Kind, Machine, Move, Nanos, Operator, Spread,
    StateId, TransitionId, Value, VariableId, limits,
};

/// All that a machine remembers, but for animations and data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    /// By state: the time in it, if it is active.
    pub times: Vec<Option<Nanos>>,
    /// Each with the values at the `push`.
    pub stack: Vec<(Vec<Option<Nanos>>, Vec<Value>)>,
    pub values: Vec<Value>,
    /// By variable.
    pub held: Vec<bool>,
    pub trigger_ages: Vec<Nanos>,
    /// By timer: for how long it has run, and is to.
    pub timers: Vec<Option<(Nanos, Nanos)>>,
    /// The time in a source from which a transition is open, where a roll has had a say. Each is of
    /// the states with that many sets suspended beneath them. In order.
    pub waits: Vec<((usize, TransitionId, StateId), Nanos)>,
    /// By state.
    pub history: Vec<Option<StateId>>,
    /// Those above zero.
    pub counts: Vec<((TransitionId, StateId), Nanos)>,
    /// By entry of `never`.
    pub lasting: Vec<Nanos>,
}

/// What a step did.
#[derive(Clone, Default)]
pub struct Log {
    pub taken: Vec<Taken>,
    /// Entered or resumed, in order.
    pub arrivals: Vec<StateId>,
    /// The children that were entered by their parent's history.
    pub recalled: Vec<StateId>,
    pub hooks: Vec<HookId>,
    /// Those that only the stack kept from being taken.
    pub passed_over: Vec<(TransitionId, StateId)>,
    /// The places in `never` that are violated after a tick.
    pub violated: Vec<usize>,
    /// For each roll made: a number for each way that it could have gone, at the machine's rate.
    pub rolls: Vec<Vec<u32>>,
}

#[derive(Clone)]
pub struct Taken {
    pub id: TransitionId,
    pub source: StateId,
    /// The later transitions of the same input that were open from the same source.
    pub rivals: Vec<TransitionId>,
    /// The flags without which its condition would not have held.
    pub needed: Vec<VariableId>,
    /// The triggers that were set, and the buttons that were just pressed.
    pub signals: Vec<VariableId>,
    /// The states that it left inactive, and those that it entered or resumed.
    pub left: Vec<StateId>,
    pub arrivals: Vec<StateId>,
    /// How many sets of states were suspended before it.
    pub depth: usize,
}

pub struct Step<'m> {
    machine: &'m Machine,
    pub world: World,
    pub log: Log,
    /// What its rolls come up with, in turn, and then zero.
    rolls: Vec<u32>,
    spent: Vec<StateId>,
    fresh: Vec<StateId>,
    is_tick: bool,
    is_instant: bool,
}

impl World {
    pub fn is_active(&self, state: StateId) -> bool {
        self.times[state.index()].is_some()
    }

    pub fn set(&mut self, id: VariableId, value: Value) {
        (self.values[id.index()], self.trigger_ages[id.index()]) = (value, 0);
    }
}

impl<'m> Step<'m> {
    pub fn from(machine: &'m Machine, world: World) -> Self {
        Self {
            machine,
            world,
            log: Log::default(),
            rolls: Vec::new(),
            spent: Vec::new(),
            fresh: Vec::new(),
            is_tick: false,
            is_instant: false,
        }
    }

    pub fn rolling(self, rolls: &[u32]) -> Self {
        Self { rolls: rolls.to_vec(), ..self }
    }

    pub fn start(machine: &'m Machine, rolls: &[u32]) -> Self {
        let (states, variables) = (machine.states.len(), machine.variables.len());
        let world = World {
            times: vec![None; states],
            stack: Vec::new(),
            values: machine.variables.iter().map(|it| it.default).collect(),
            held: vec![false; variables],
            trigger_ages: vec![0; variables],
            timers: vec![None; machine.timers.len()],
            waits: Vec::new(),
            history: vec![None; states],
            counts: Vec::new(),
            lasting: vec![0; machine.never.len()],
        };
        Self::from(machine, world).rolling(rolls).travel(machine.initial)
    }

    pub fn travel(mut self, target: StateId) -> Self {
        self.exit_everything();
        self.enter_down_to(None, target);
        self.instant_passes();
        self
    }

    pub fn send(mut self, event: EventId, fields: &[(VariableId, Value)]) -> Self {
        let declared = &self.machine[event].fields;
        declared.iter().for_each(|field| self.world.set(field.variable, field.default));
        fields.iter().for_each(|&(id, value)| self.world.set(id, value));
        self.pass(Some(event));
        self.instant_passes();
        declared
            .iter()
            .for_each(|field| self.world.set(field.variable, self.machine[field.variable].default));
        self
    }

    pub fn tick(mut self, dt: Nanos) -> Self {
        let machine = self.machine;
        self.is_tick = true;
        self.age(dt);
        self.pass(None);
        self.instant_passes();
        for state in self.active() {
            if !self.log.arrivals.contains(&state) {
                self.run(&machine[state].update);
            }
        }
        for id in machine.variable_ids() {
            self.world.held[id.index()] = machine[id].kind == Kind::Button && self.is_set(id);
            let age = self.world.trigger_ages[id.index()];
            if machine[id].lasts.is_some_and(|lasts| age >= self.amount(lasts)) {
                self.world.set(id, Value::Bool(false));
            }
        }
        for (place, clause) in machine.never.iter().enumerate() {
            let holds = self.holds(&clause.condition);
            let least = clause.held_for.map_or(0, |it| self.amount(it));
            let lasting = &mut self.world.lasting[place];
            *lasting = if holds && clause.held_for.is_some() { *lasting + dt } else { 0 };
            if holds && *lasting >= least {
                self.log.violated.push(place);
            }
        }
        self
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        let machine = self.machine;
        let edge_counts = |edge| {
            let is_used = self
                .log
                .taken
                .iter()
                .any(|it| machine[it.id].guard.condition.edges().contains(&edge));
            !self.is_instant || self.is_tick && !is_used
        };
        match *condition {
            Condition::Constant(holds) => holds,
            Condition::Flag(id) => self.is_set(id),
            Condition::Pressed(id) => {
                self.is_set(id) && !self.world.held[id.index()] && edge_counts((id, true))
            }
            Condition::Released(id) => {
                !self.is_set(id) && self.world.held[id.index()] && edge_counts((id, false))
            }
            Condition::Compare(id, comparison, value) => {
                comparison.holds(self.world.values[id.index()].compare(value))
            }
            Condition::Relate(left, comparison, right) => {
                let values = &self.world.values;
                comparison.holds(values[left.index()].compare(values[right.index()]))
            }
            Condition::In(state) => self.world.is_active(state),
            Condition::Finished(state) => self.is_finished(state),
            Condition::Running(id) => {
                self.world.timers[id.index()].is_some_and(|(age, length)| age < length)
            }
            Condition::Expired(id) => {
                self.world.timers[id.index()].is_some_and(|(age, length)| age >= length)
            }
            Condition::Not(ref inner) => !self.holds(inner),
            Condition::All(ref parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(ref parts) => parts.iter().any(|part| self.holds(part)),
        }
    }

    fn amount(&self, amount: Amount) -> u64 {
        amount.knob.map_or(amount.value, |id| self.world.values[id.index()].rank() as u64)
    }

    /// `outcome` never falls as the number grows. Those that round up to one multiple of `unit` count
    /// as one way to go.
    fn roll(&mut self, unit: u64, outcome: impl Fn(u128) -> u64) -> u64 {
        let class = |number: u32| outcome(number.into()).div_ceil(unit);
        let mut numbers = vec![0];
        while let Some(&last) = numbers.last().filter(|&&it| class(it) < class(u32::MAX)) {
            let (mut low, mut high) = (last, u32::MAX);
            while high - low > 1 {
                let middle = low.midpoint(high);
                (low, high) =
                    if class(middle) == class(last) { (middle, high) } else { (low, middle) };
            }
            numbers.push(high);
        }
        let number = self.rolls.get(self.log.rolls.len()).copied().unwrap_or(0);

        self.log.rolls.push(numbers);
        outcome(number.into())
    }

    fn draw(&mut self, spread: Spread) -> Nanos {
        let least = self.amount(spread.least);
        let Some(most) = spread.most else { return least };
        let width = u128::from(self.amount(most).saturating_sub(least));
        self.roll(self.machine.dt(), |number| least + ((number * width) >> 32) as u64)
    }

    fn set_wait(&mut self, id: TransitionId, source: StateId, wait: Nanos) {
        let key = (self.world.stack.len(), id, source);
        self.world.waits.retain(|it| it.0 != key);
        self.world.waits.push((key, wait));
        self.world.waits.sort();
    }

    /// The transition to take, which is another for a later target. None for a miss.
    fn try_luck(&mut self, id: TransitionId, source: StateId) -> Option<TransitionId> {
        let (machine, transition) = (self.machine, &self.machine[id]);
        if let Some(odds) = transition.chance.map(|it| self.amount(it))
            && self.roll(1, |number| (number >= odds.into()).into()) == 1
        {
            if transition.held_for.is_some() {
                self.world.counts.retain(|it| it.0 != (id, source));
            } else if transition.events.is_empty()
                && !transition.guard.condition.needs_an_edge(true)
            {
                self.set_wait(id, source, Nanos::MAX);
            }
            return None;
        }
        if transition.share.is_none() {
            return Some(id);
        }
        let shares = machine.shares_of(id).filter_map(|it| machine[it].share);
        let weights: Vec<u128> = shares.map(|it| self.amount(it.weight).into()).collect();
        let place = self.roll(1, |number| {
            let point = number * weights.iter().sum::<u128>();
            (1..weights.len())
                .filter(|&it| weights[..it].iter().sum::<u128>() << 32 <= point)
                .count() as u64
        });
        Some(TransitionId::new(id.index() + place as usize))
    }

    fn is_set(&self, id: VariableId) -> bool {
        self.world.values[id.index()].is_true()
    }

    fn is_finished(&self, state: StateId) -> bool {
        let (machine, mut children) = (self.machine, self.machine[state].children.iter().copied());
        self.world.is_active(state)
            && match machine[state].parallel {
                true => children.all(|region| machine[region].is_final || self.is_finished(region)),
                false => {
                    children.any(|child| self.world.is_active(child) && machine[child].is_final)
                }
            }
    }

    fn active(&self) -> Vec<StateId> {
        self.machine.state_ids().filter(|&state| self.world.is_active(state)).collect()
    }

    fn is_at_or_below(&self, inner: StateId, outer: StateId) -> bool {
        inner == outer
            || self.machine[inner].parent.is_some_and(|parent| self.is_at_or_below(parent, outer))
    }

    fn leaves_at(&self, outer: StateId) -> Vec<StateId> {
        let mut leaves = self.active();
        leaves.retain(|&state| {
            self.machine[state].children.is_empty() && self.is_at_or_below(state, outer)
        });
        leaves
    }

    fn sources(&self, id: TransitionId) -> Vec<StateId> {
        let machine = self.machine;
        let mut sources =
            if machine[id].wildcard { self.active() } else { machine[id].from.clone() };
        sources.retain(|&it| {
            self.world.is_active(it)
                && !(machine[id].wildcard && (machine[it].parent.is_some() || machine[it].is_final))
        });
        sources
    }

    fn count(&self, key: (TransitionId, StateId)) -> Nanos {
        self.world.counts.iter().find(|(other, _)| *other == key).map_or(0, |&(_, count)| count)
    }

    fn age(&mut self, dt: Nanos) {
        let machine = self.machine;
        self.world.times.iter_mut().flatten().for_each(|time| *time += dt);
        for id in machine.timer_ids() {
            if machine[id].within.is_none_or(|state| self.world.is_active(state)) {
                self.world.timers[id.index()].iter_mut().for_each(|(age, _)| *age += dt);
            }
        }
        for id in machine.variable_ids().filter(|&id| machine[id].lasts.is_some()) {
            if self.is_set(id) && machine[id].within.is_none_or(|state| self.world.is_active(state))
            {
                self.world.trigger_ages[id.index()] += dt;
            }
        }
        let counted = machine.transition_ids().filter(|&id| {
            machine[id].held_for.is_some()
                && machine[id].leads()
                && self.holds(&machine[id].guard.condition)
        });
        let keys =
            counted.flat_map(|id| self.sources(id).into_iter().map(move |source| (id, source)));
        self.world.counts = keys.map(|key| (key, self.count(key) + dt)).collect();
    }

    /// Whether all but the stack lets it be taken from an active `source`.
    fn is_ready(&self, id: TransitionId, source: StateId) -> bool {
        let (transition, time) = (&self.machine[id], self.world.times[source.index()].unwrap_or(0));
        let drawn = self.world.waits.iter().find(|it| it.0 == (self.world.stack.len(), id, source));
        time >= drawn.map_or(self.amount(transition.after.least), |it| it.1)
            && transition.before.is_none_or(|before| time < self.amount(before))
            && self.count((id, source)) >= transition.held_for.map_or(0, |it| self.amount(it))
            && self.holds(&transition.guard.condition)
            && !transition.closed_in.iter().any(|&state| self.world.is_active(state))
            && self.log.taken.iter().all(|taken| self.machine.lead_of(taken.id) != id)
            && !self.leaves_at(source).iter().any(|leaf| self.spent.contains(leaf))
    }

    fn fits(&self, id: TransitionId) -> bool {
        match self.machine[id].movement {
            Move::Push(_) => self.world.stack.len() < limits::STACK_DEPTH,
            Move::Pop => !self.world.stack.is_empty(),
            _ => true,
        }
    }

    fn pass(&mut self, event: Option<EventId>) {
        let machine = self.machine;
        let answers = |&id: &TransitionId| {
            event.map_or(machine[id].events.is_empty(), |it| machine[id].events.contains(&it))
        };
        let leads = machine.transition_ids().filter(|&id| machine[id].leads());
        let tried: Vec<TransitionId> = leads.filter(answers).collect();
        for (place, &id) in tried.iter().enumerate() {
            let mut ready = self.sources(id);
            ready.retain(|&source| self.is_ready(id, source));
            match ready.first() {
                Some(_) if self.fits(id) => {
                    let hit = ready.iter().find_map(|&it| Some((self.try_luck(id, it)?, it)));
                    hit.into_iter()
                        .for_each(|(share, source)| self.take(share, source, &tried[place + 1..]));
                }
                _ => self.log.passed_over.extend(ready.into_iter().map(|source| (id, source))),
            }
        }
    }

    fn instant_passes(&mut self) {
        self.is_instant = true;
        while !self.fresh.is_empty() {
            let fresh = std::mem::take(&mut self.fresh);
            self.spent = self.active().into_iter().filter(|state| !fresh.contains(state)).collect();
            self.pass(None);
        }
        self.is_instant = false;
    }

    fn take(&mut self, id: TransitionId, source: StateId, later: &[TransitionId]) {
        let (machine, transition) = (self.machine, &self.machine[id]);
        let is_rival = |&other: &TransitionId| {
            self.sources(other).contains(&source)
                && self.is_ready(other, source)
                && self.fits(other)
        };
        let rivals = later.iter().copied().filter(is_rival).collect();
        let is_signal = |&it: &VariableId| match machine[it].kind {
            Kind::Button => self.is_set(it) && !self.world.held[it.index()],
            _ => machine[it].kind == Kind::Trigger && self.is_set(it),
        };
        let signals = machine.variable_ids().filter(is_signal).collect();
        let mut needed = transition.guard.condition.variables();
        needed.retain(|&flag| {
            self.is_set(flag) && {
                self.world.values[flag.index()] = Value::Bool(false);
                let holds = self.holds(&transition.guard.condition);
                self.world.values[flag.index()] = Value::Bool(true);
                !holds
            }
        });
        let (mut left, arrived, depth) =
            (self.active(), self.log.arrivals.len(), self.world.stack.len());
        self.spent.extend(self.leaves_at(source));
        transition
            .guard
            .triggers
            .iter()
            .for_each(|&trigger| self.world.set(trigger, Value::Bool(false)));
        self.world.counts.retain(|((other, _), _)| *other != machine.lead_of(id));
        self.make(transition.movement, &transition.actions);
        left.retain(|&state| !self.world.is_active(state));
        let arrivals = self.log.arrivals[arrived..].to_vec();
        self.log.taken.push(Taken { id, source, rivals, needed, signals, left, arrivals, depth });
    }

    fn make(&mut self, movement: Move, actions: &[Action]) {
        let machine = self.machine;
        match movement {
            Move::Internal => self.run(actions),
            Move::To(target) => {
                let holder = self
                    .active()
                    .into_iter()
                    .rfind(|&state| state != target && self.is_at_or_below(target, state));
                let child =
                    self.active().into_iter().find(|&state| machine[state].parent == holder);
                self.exit(if holder.is_some_and(|it| machine[it].parallel) {
                    Some(target)
                } else {
                    child
                });
                self.run(actions);
                self.enter_down_to(holder, target);
            }
            Move::Push(target) => {
                self.run(actions);
                let times =
                    std::mem::replace(&mut self.world.times, vec![None; machine.states.len()]);
                let cues = machine
                    .variable_ids()
                    .map(|id| Value::Bool(machine[id].kind == Kind::Cue && self.is_set(id)));
                self.world.stack.push((times, cues.collect()));
                self.world.counts.clear();
                self.fresh.clear();
                self.enter_down_to(None, target);
            }
            Move::Pop => {
                self.exit(self.active().first().copied());
                self.run(actions);
                let (times, values) = self.world.stack.pop().unwrap();
                self.world.times = times;
                for cue in machine.variable_ids().filter(|&id| machine[id].kind == Kind::Cue) {
                    self.world.set(cue, values[cue.index()]);
                }
                self.spent.extend(self.active());
                self.log.arrivals.extend(self.active());
            }
            Move::Reset(target) => {
                self.exit_everything();
                self.run(actions);
                self.enter_down_to(None, target);
            }
        }
    }

    fn exit_everything(&mut self) {
        self.exit(self.active().first().copied());
        while let Some((times, _)) = self.world.stack.pop() {
            self.world.times = times;
            self.exit(self.active().first().copied());
        }
    }

    fn exit(&mut self, state: Option<StateId>) {
        let Some(state) = state else { return };
        let own = &self.machine[state];
        for &child in own.children.iter().rev() {
            if self.world.is_active(child) {
                self.world.history[state.index()] = own.history.then_some(child);
                self.exit(Some(child));
            }
        }
        self.world.times[state.index()] = None;
        self.world.counts.retain(|((_, source), _)| *source != state);
        let depth = self.world.stack.len();
        self.world.waits.retain(|&((at, _, source), _)| (at, source) != (depth, state));
        self.fresh.retain(|&leaf| leaf != state);
        self.run(&own.exit);
    }

    fn enter_down_to(&mut self, holder: Option<StateId>, target: StateId) {
        let is_on_the_way = |&state: &StateId| {
            self.machine[state].parent == holder && self.is_at_or_below(target, state)
        };
        self.enter(self.machine.state_ids().find(is_on_the_way).unwrap(), target);
    }

    fn enter(&mut self, state: StateId, target: StateId) {
        let (machine, own) = (self.machine, &self.machine[state]);
        self.world.times[state.index()] = Some(0);
        self.log.arrivals.push(state);
        self.spent.push(state);
        self.fresh.extend(own.instant.then_some(state));
        for cue in machine.variable_ids().filter(|&id| machine[id].kind == Kind::Cue) {
            if machine[cue].within.is_none_or(|outer| self.is_at_or_below(state, outer)) {
                self.world.set(cue, Value::Bool(false));
            }
        }
        for id in machine
            .transition_ids()
            .filter(|&id| machine[id].leads() && machine[id].after.is_range())
        {
            if machine.sources(id).any(|source| source == state) {
                let wait = self.draw(machine[id].after);
                self.set_wait(id, state, wait);
            }
        }
        self.run(&own.enter);
        let named = own.children.iter().copied().find(|&child| self.is_at_or_below(target, child));
        self.log.recalled.extend(self.world.history[state.index()].filter(|_| named.is_none()));
        let chosen = named.or(self.world.history[state.index()]).or(own.initial);
        for &child in own.children.iter().filter(|&&child| own.parallel || Some(child) == chosen) {
            self.enter(child, target);
        }
    }

    fn add(&mut self, var: VariableId, amount: i64) {
        let Kind::Int { min, max } = self.machine[var].kind else { unreachable!() };
        let sum = self.world.values[var.index()].rank() + amount;
        self.world.set(var, Value::Int(sum.clamp(min.into(), max.into()) as i32));
    }

    fn run(&mut self, actions: &[Action]) {
        for &action in actions {
            match action {
                Action::Call(hook) => self.log.hooks.push(hook),
                Action::Set(var, value) => self.world.set(var, value),
                Action::Add(var, amount) => self.add(var, amount),
                Action::Assign(var, operator, source) => {
                    let value = self.world.values[source.index()];
                    match operator {
                        Operator::Becomes => {
                            self.world.set(var, self.machine[var].kind.clamp(value))
                        }
                        Operator::Plus => self.add(var, value.rank()),
                        Operator::Minus => self.add(var, -value.rank()),
                    }
                }
                Action::Start(timer) => {
                    self.world.timers[timer.index()] =
                        Some((0, self.draw(self.machine[timer].lasts)))
                }
                Action::Stop(timer) => self.world.timers[timer.index()] = None,
                Action::Clear(signal) => self.world.set(signal, Value::Bool(false)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Dice, Effect, Runner};
    use crate::formats::machine_from;
    use crate::script;
    use crate::sim::Command;
    use crate::testing::{Sketch, seeds};

    #[test]
    fn the_engine_does_the_same() {
        for seed in seeds(1_200) {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let sketch = if seed % 2 == 0 { Sketch::rich(rng) } else { Sketch::lucky(rng) };
            let (machine, script) = (machine_from(&sketch.yaml()), sketch.script(rng, 40));
            let (mut runner, mut step) = (Runner::start(&machine), Step::start(&machine, &[]));
            *runner.dice_mut() = Dice::seeded(seed as u32);
            let rolls = |runner: &Runner| runner.rolls().iter().map(|it| it.1).collect::<Vec<_>>();
            for (command, _) in script::parse::parse(&script, &machine).unwrap().lines {
                let taken: Vec<_> = step.log.taken.iter().map(|it| (it.id, it.source)).collect();
                let arrivals = runner.effects().iter().filter_map(|effect| match *effect {
                    Effect::Entered(state) | Effect::Resumed(state) => Some(state),
                    _ => None,
                });
                assert_eq!(
                    runner.rolls().len(),
                    step.log.rolls.len(),
                    "seed {seed}:\n{}",
                    sketch.yaml()
                );
                assert_eq!(
                    (
                        runner.taken().collect(),
                        runner.hooks().collect(),
                        arrivals.collect(),
                        runner.active_states().collect(),
                        &runner.snapshot().values
                    ),
                    (
                        taken,
                        step.log.hooks.clone(),
                        step.log.arrivals.clone(),
                        step.active(),
                        &step.world.values
                    ),
                    "seed {seed}:\n{}\n{script}",
                    sketch.yaml()
                );
                let (dt, next) = (
                    rng.choice([30_000_000, 100_000_000]).unwrap(),
                    Step::from(&machine, step.world.clone()),
                );
                let mut set = |id, value| {
                    runner.set(id, value);
                    step.world.set(id, value);
                };
                if let Some(knob) = rng.choice(machine.knobs().collect::<Vec<_>>())
                    && rng.usize(..8) == 0
                {
                    let value = rng.choice(machine[knob].written_ends).flatten();
                    value.into_iter().for_each(|value| set(knob, value));
                    continue;
                }
                match command {
                    Command::Set(values) => {
                        values.into_iter().for_each(|(id, value)| set(id, value))
                    }
                    Command::Press(buttons) => set(buttons[0], Value::Bool(true)),
                    Command::Release(buttons) => set(buttons[0], Value::Bool(false)),
                    Command::Send(event, fields) => {
                        runner.send(event, &fields, &mut ());
                        step = next.rolling(&rolls(&runner)).send(event, &fields);
                    }
                    Command::Tap(_) => {
                        let target = StateId::new(rng.usize(..machine.states.len()));
                        runner.travel(target, &Vec::new(), &mut ());
                        step = next.rolling(&rolls(&runner)).travel(target);
                    }
                    _ => {
                        runner.tick(dt, &mut ());
                        step = next.rolling(&rolls(&runner)).tick(dt);
                        let violated: Vec<usize> =
                            (0..machine.never.len()).filter(|&it| runner.violates(it)).collect();
                        assert_eq!(violated, step.log.violated, "seed {seed}");
                    }
                }
            }
        }
    }
}
