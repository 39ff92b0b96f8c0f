//! Which transition a state takes under which values, once order has had its say.
//!
//! Time in a state is counted in ticks, and matters only through the `after`s of its transitions.
//! They cut it into *phases*, and each phase has one table of choices. Time stops counting at the
//! start of the last phase.
//!
//! A trigger that a transition does not name can only help an earlier one to win. So a table takes
//! such triggers to be clear, which keeps a long list of triggered `"*"` transitions cheap.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::{Set, Space, Update, role};
use crate::model::{
    Action, EventId, Kind, Machine, Move, StateId, TransitionId, VariableId, limits,
};

/// Ticks since a state was entered, between two steps.
pub type Ticks = u64;

/// All that a choice can depend on of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stack {
    Empty,
    PartFull,
    Full,
}

impl Stack {
    pub const ALL: [Self; 3] = [Self::Empty, Self::PartFull, Self::Full];

    pub fn of(depth: usize) -> Self {
        match depth {
            0 => Self::Empty,
            limits::STACK_DEPTH.. => Self::Full,
            _ => Self::PartFull,
        }
    }

    pub fn allows(self, movement: Move) -> bool {
        movement.fits(match self {
            Self::Empty => 0,
            Self::PartFull => 1,
            Self::Full => limits::STACK_DEPTH,
        })
    }
}

/// A state, a stack and a phase: all that picks a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    pub state: StateId,
    pub stack: Stack,
    pub phase: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// None for a tick.
    pub event: Option<EventId>,
    /// None for a tick on which no transition is taken.
    pub transition: Option<TransitionId>,
    /// Where it holds and none before it does, with no trigger set that it does not name.
    pub taken: Set,
}

#[derive(Default)]
pub struct Table {
    /// The transitions that time and the stack allow: by input, ticks first, and then in order.
    pub branches: Vec<Branch>,
    /// Those that only the stack forbids. `taken` is where they would have been.
    pub passed_over: Vec<Branch>,
}

impl Table {
    /// The branches that are tried before `branch`.
    pub fn before(&self, branch: &Branch) -> impl Iterator<Item = &Branch> {
        let same_input = self.branches.iter().filter(|it| it.event == branch.event);
        same_input.take_while(|it| it.transition != branch.transition)
    }

    pub fn on_tick(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().take_while(|branch| branch.event.is_none())
    }
}

/// A machine's tables, each worked out when it is first asked for.
pub struct Choices<'a> {
    pub machine: &'a Machine,
    pub space: &'a Space<'a>,
    pub assumed: Set,
    pub can_travel: bool,
    guards: Vec<OnceCell<Set>>,
    /// By state: the start of each phase but the first.
    phase_starts: Vec<Vec<Ticks>>,
    tables: Rc<RefCell<FxHashMap<Situation, Rc<Table>>>>,
    /// Triggers that every branch takes account of, in order.
    watched: Vec<VariableId>,
    /// By transition: its guard with only the watched triggers left free.
    quiet_guards: Vec<OnceCell<Set>>,
    /// Transitions to leave out, each from one source.
    ignored: FxHashSet<(StateId, TransitionId)>,
}

impl<'a> Choices<'a> {
    pub fn new(machine: &'a Machine, space: &'a Space<'a>) -> Self {
        let starts_of = |state: StateId| {
            let opening = machine[state].outgoing.iter().map(|&id| opens_at(machine, id));
            let mut starts: Vec<Ticks> = opening.filter(|&start| start > 0).collect();
            starts.sort_unstable();
            starts.dedup();
            starts
        };
        let mut watched: Vec<_> =
            machine.never.iter().flat_map(|it| it.condition.variables()).collect();
        watched.retain(|&id| machine[id].kind == Kind::Trigger);
        watched.sort_unstable();
        Self {
            machine,
            space,
            watched,
            quiet_guards: vec![OnceCell::new(); machine.transitions.len()],
            assumed: space.assumptions(machine),
            can_travel: machine.state_ids().any(|state| machine.is_travel_target(state)),
            guards: vec![OnceCell::new(); machine.transitions.len()],
            phase_starts: machine.state_ids().map(starts_of).collect(),
            tables: Rc::default(),
            ignored: FxHashSet::default(),
        }
    }

    /// Choices whose tables take account of every trigger, and leave out the `ignored` transitions.
    pub fn in_full(&self, ignored: FxHashSet<(StateId, TransitionId)>) -> Self {
        let triggers =
            self.machine.variable_ids().filter(|&id| self.machine[id].kind == Kind::Trigger);
        let watched: Vec<VariableId> = triggers.collect();
        let has_same_tables = watched == self.watched && ignored == self.ignored;
        Self {
            tables: if has_same_tables { self.tables.clone() } else { Rc::default() },
            ignored,
            watched,
            guards: self.guards.clone(),
            assumed: self.assumed,
            ..Self::new(self.machine, self.space)
        }
    }

    /// Whether it is certain that no values meet the machine's `assume`.
    pub fn has_no_runs(&self) -> bool {
        self.assumed.is_empty() && !self.space.is_broken()
    }

    /// The start of each phase of `state` but the first.
    pub fn phase_starts(&self, state: StateId) -> &[Ticks] {
        &self.phase_starts[state.index()]
    }

    pub fn table_at(&self, state: StateId, (stack, time): (Stack, Ticks)) -> Rc<Table> {
        self.table(Situation { stack, ..self.situation(state, 0, time) })
    }

    /// Where a transition's condition holds, whatever is assumed.
    pub fn guard(&self, id: TransitionId) -> Set {
        *self.guards[id.index()]
            .get_or_init(|| self.space.condition(self.machine, &self.machine[id].guard.condition))
    }

    /// Where a transition's condition holds while no triggers are set but the watched ones and
    /// some of `set`.
    pub fn guard_with(&self, id: TransitionId, set: &[VariableId]) -> Set {
        let (machine, space) = (self.machine, self.space);
        let triggers = machine[id].guard.triggers.iter();
        let clear =
            triggers.filter(|it| !set.contains(it) && self.watched.binary_search(it).is_err());
        let registers = clear.filter_map(|&trigger| space.register_of(&machine[trigger]));
        registers.fold(self.guard(id), |guard, it| space.cleared(guard, it.bits(role::TRIGGER)))
    }

    /// The part of `set` in which none of the `earlier` branches holds, if `triggers` may be set.
    /// It has to be clear of them already while no trigger is.
    pub fn despite<'b>(
        &self,
        set: Set,
        earlier: impl IntoIterator<Item = &'b Branch>,
        triggers: &[VariableId],
    ) -> Set {
        let mut scanned = 0;
        let earlier =
            earlier.into_iter().take_while(|_| !triggers.is_empty()).filter_map(|it| it.transition);
        let woken = earlier
            .inspect(|_| scanned += 1)
            .filter(|&id| self.machine[id].guard.triggers.iter().any(|it| triggers.contains(it)));
        let rest = woken.fold(set, |set, id| self.space.minus(set, self.guard_with(id, triggers)));
        self.space.charge(scanned / 16);
        rest
    }

    /// The time from which nothing more changes in `state`.
    pub fn last_time(&self, state: StateId) -> Ticks {
        self.phase_starts[state.index()].last().copied().unwrap_or(0)
    }

    pub fn situation(&self, state: StateId, depth: usize, time: Ticks) -> Situation {
        let phase = self.phase_starts[state.index()].partition_point(|&start| start <= time);
        Situation { state, stack: Stack::of(depth), phase }
    }

    pub fn next_phase(&self, situation: Situation) -> Option<Ticks> {
        self.phase_starts[situation.state.index()].get(situation.phase).copied()
    }

    pub fn has_waited_for(&self, situation: Situation, id: TransitionId) -> bool {
        self.next_phase(situation).is_none_or(|next| opens_at(self.machine, id) < next)
    }

    pub fn table(&self, situation: Situation) -> Rc<Table> {
        self.tables
            .borrow_mut()
            .entry(situation)
            .or_insert_with(|| Rc::new(self.work_out(situation)))
            .clone()
    }

    fn work_out(&self, situation: Situation) -> Table {
        let (machine, space) = (self.machine, self.space);
        let mut candidates = machine[situation.state].outgoing.clone();
        space.charge(8 * (candidates.len() as u64 + 1));
        candidates.retain(|&id| {
            self.has_waited_for(situation, id) && !self.ignored.contains(&(situation.state, id))
        });
        candidates.sort_by_key(|&id| machine[id].event);
        let on_tick = candidates.partition_point(|&id| machine[id].event.is_none());
        let (on_tick, on_events) = candidates.split_at(on_tick);

        let mut table = Table::default();
        let rest = self.add_branches(&mut table, on_tick, situation.stack);
        table.branches.push(Branch { event: None, transition: None, taken: rest });
        for rivals in on_events.chunk_by(|&a, &b| machine[a].event == machine[b].event) {
            self.add_branches(&mut table, rivals, situation.stack);
        }
        table
    }

    /// Returns where none of `rivals` is taken.
    fn add_branches(&self, table: &mut Table, rivals: &[TransitionId], stack: Stack) -> Set {
        let space = self.space;
        let (mut open, first) = (self.assumed, table.branches.len());
        for &id in rivals {
            let (transition, guard) = (&self.machine[id], self.guard(id));
            let taken = self.despite(guard, &table.branches[first..], &transition.guard.triggers);
            let branch = Branch {
                event: transition.event,
                transition: Some(id),
                taken: space.and(taken, open),
            };
            if stack.allows(transition.movement) {
                table.branches.push(branch);
                open = space.minus(
                    open,
                    *self.quiet_guards[id.index()].get_or_init(|| self.guard_with(id, &[])),
                );
            } else {
                table.passed_over.push(branch);
            }
        }
        open
    }

    pub fn movement(&self, branch: &Branch) -> Move {
        branch.transition.map_or(Move::Internal, |id| self.machine[id].movement)
    }

    pub fn update(&self, actions: &[Action]) -> Update {
        self.space.update(self.machine, actions)
    }

    /// What leaving `state` for good does to the vars, with `unwinding` for those below it.
    pub fn exit_all(&self, state: StateId, unwinding: &Update) -> Update {
        self.update(&self.machine[state].exit).then(unwinding, self.space)
    }

    /// What a whole step from `state` does to the vars.
    pub fn update_of(&self, state: StateId, branch: &Branch, unwinding: &Update) -> Update {
        let machine = self.machine;
        let movement = self.movement(branch);
        let before = match movement {
            Move::To(_) | Move::Pop => self.update(&machine[state].exit),
            Move::Reset(_) => self.exit_all(state, unwinding),
            Move::Push(_) | Move::Internal => Update::default(),
        };
        let during = branch.transition.map_or(&[][..], |id| &machine[id].actions);
        let after = match movement.target() {
            Some(target) => &machine[target].enter[..],
            None if movement == Move::Internal && branch.event.is_none() => &machine[state].update,
            None => &[],
        };
        before.then(&self.update(during), self.space).then(&self.update(after), self.space)
    }
}

/// The time before a step from which a transition's `after` lets it be taken.
fn opens_at(machine: &Machine, id: TransitionId) -> Ticks {
    let ticks = machine[id].after.div_ceil(machine.tick_length());
    // A tick's own time passes before its transition is chosen.
    if machine[id].event.is_none() { ticks.saturating_sub(1) } else { ticks }
}
