//! A pass, as a choice among the edges of one lane after another.
//!
//! Taking an edge spends every source in its lane, so a *run* of neighbouring edges of one lane is
//! one choice, in which the first that fits wins. What a step has to keep in mind are *marks*:
//! local flags, of which only those that something reads are kept.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::context::{Context, Scope};
use super::lifecycle::{FIRST, Moves};
use super::statement::{
    Arm, Expr, FALSE, Statement, TRUE, Type, choose, contains, either, for_each_read, local,
    retain, set, when,
};
use crate::model::{Amount, Comparison, EventId, StateId, TransitionId, VariableId};
use crate::program::{LaneId, Operation, Owner, SlotId, Sources, Test};

/// A `"*"` with more sources than this is spelt by the states it leaves out, if they are fewer.
const LISTED_SOURCES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The step's first pass took an edge.
    Taken,
    Took(TransitionId),
    /// All leaves in the lane and below it are spent. Those above it hold a spent leaf.
    Spent(LaneId),
    /// The lane's tip was entered by the last pass or move.
    Fresh(LaneId),
    /// The slot's state was entered or resumed in this step.
    Arrived(SlotId),
    /// An edge of this tick named a press of the button, or else a release.
    Used(VariableId, bool),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Tick,
    Event(EventId),
    /// An instant pass, within a tick or not.
    Instant {
        is_in_tick: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub moves: Moves<'a>,
    pub input: Input,
    /// Nothing follows the first edge that it takes, so the step can return there.
    pub returns: bool,
}

/// An edge with those of its sources that can be tested as one.
struct Branch {
    edge: TransitionId,
    lane: LaneId,
    /// One of the sources. They all keep their time and their clock alike.
    source: StateId,
    tips: Vec<StateId>,
    /// The edge has sources in another lane too.
    is_split: bool,
}

impl Mark {
    pub fn name(self, context: &Context) -> String {
        let (names, layout) = (&context.names, &context.program.layout);
        let words = |words: &str| names.conventions.local.convert(words);
        let of_lane = |prefix: &str, lane: LaneId| match layout[lane].region {
            Some(region) => names.local(prefix, &names.state_words[region.index()]),
            None => words(prefix),
        };
        match self {
            Self::Taken => words("taken"),
            Self::Took(edge) => words(&format!("took {}", edge.index() + 1)),
            Self::Spent(lane) => of_lane("spent", lane),
            Self::Fresh(lane) => of_lane("fresh", lane),
            Self::Arrived(_) if !context.is_nested() => words("arrived"),
            Self::Arrived(slot) => {
                let lane = layout.slots[slot.index()];
                let depth = layout[lane].slots.iter().take_while(|&&outer| outer != slot).count();
                of_lane(&format!("arrived {depth}"), lane)
            }
            Self::Used(button, is_press) => {
                let prefix = if is_press { "used press" } else { "used release" };
                names.local(prefix, &names.variables[button.index()])
            }
        }
    }

    pub fn get(self, context: &Context) -> Expr {
        Expr::Local(self.name(context))
    }
}

/// Declares the marks that `body` both sets and reads, and takes out the setting of the others.
/// `given` are its other locals.
pub fn declare_marks(mut body: Vec<Statement>, given: impl Fn(&str) -> bool) -> Vec<Statement> {
    let mut read = BTreeSet::new();
    for_each_read(&body, &mut |expr| {
        if let Expr::Local(name) = expr {
            read.insert(name.clone());
        }
    });
    retain(&mut body, &|statement| match statement {
        Statement::Set(Expr::Local(name), _) => read.contains(name),
        _ => true,
    });
    let marks = read.into_iter().filter(|name| !given(name) && !declares(&body, name));
    let marks: Vec<_> = marks.map(|name| Statement::Let(name, Type::BOOL, FALSE)).collect();
    [marks, body].concat()
}

fn declares(body: &[Statement], name: &str) -> bool {
    body.iter().any(|it| {
        matches!(it, Statement::Let(own, ..) if own == name)
            || it.blocks().into_iter().any(|it| declares(it, name))
    })
}

impl Scope for Pass<'_> {
    fn lets_edge_hold(&self, button: VariableId, is_press: bool) -> Expr {
        match self.input {
            Input::Instant { is_in_tick: true } => self.get(Mark::Used(button, is_press)).negated(),
            Input::Instant { is_in_tick: false } => FALSE,
            Input::Tick | Input::Event(_) => TRUE,
        }
    }

    fn field(&self, id: VariableId) -> Option<Expr> {
        let Input::Event(event) = self.input else { return None };
        Some(checked_field(self.moves.context, id).map_or(Expr::Field(event, id), Expr::Local))
    }
}

/// The local that holds a number which came with an event, brought into its range.
pub fn checked_field(context: &Context, id: VariableId) -> Option<String> {
    let field = &context.machine[id];
    let is_number = !field.kind.is_flag() && !context.names.enums.contains_key(&id);
    is_number.then(|| context.names.local("checked", &context.names.fields[&field.name]))
}

impl Pass<'_> {
    /// `edges` are those of its input, in order. `otherwise` runs if it `returns` and takes none.
    pub fn over(self, edges: &[TransitionId], otherwise: &[Statement]) -> Vec<Statement> {
        let context = self.moves.context;
        let branches: Vec<Branch> = edges.iter().flat_map(|&edge| self.branches(edge)).collect();
        if branches.is_empty() {
            return otherwise.to_vec();
        }
        let runs: Vec<&[Branch]> = branches.chunk_by(|one, other| one.lane == other.lane).collect();
        let lanes = context.program.layout.lane_ids();
        let spending = |lane: LaneId| set(self.get(Mark::Spent(lane)), TRUE);
        let mut may_be_spent = BTreeSet::new();
        if matches!(self.input, Input::Instant { .. }) && context.program.layout.lanes.len() > 1 {
            may_be_spent.extend(lanes.clone());
        }
        let mut body = Vec::new();
        for (place, run) in runs.iter().enumerate() {
            let related = may_be_spent.iter().filter(|&&lane| self.are_in_line(lane, run[0].lane));
            let is_open = Expr::all(related.map(|&lane| self.get(Mark::Spent(lane)).negated()));
            let mut choice = self.choice(run, otherwise);
            let later: BTreeSet<LaneId> = runs[place + 1..].iter().map(|run| run[0].lane).collect();
            for lane in lanes.clone() {
                let spending = spending(lane);
                if !later.iter().any(|&other| self.are_in_line(lane, other)) {
                    retain(&mut choice, &|statement| *statement != spending);
                } else if contains(&choice, &spending) {
                    may_be_spent.insert(lane);
                }
            }
            body.extend(when(is_open, choice));
        }
        body
    }

    /// Whether one lane is the other, or lies within it.
    fn are_in_line(self, one: LaneId, other: LaneId) -> bool {
        let (machine, layout) = (self.moves.context.machine, &self.moves.context.program.layout);
        match (layout[one].region, layout[other].region) {
            (Some(one), Some(other)) => machine.is_within(one.max(other), one.min(other)),
            _ => true,
        }
    }

    fn branches(self, edge: TransitionId) -> Vec<Branch> {
        let context = self.moves.context;
        let (machine, program) = (context.machine, &context.program);
        let sources: Vec<StateId> = match program[edge].sources {
            Sources::Named(named) => named.to_vec(),
            Sources::TopLevel => machine.sources(edge).collect(),
        };
        let is_timed = |test: &Test| matches!(test, Test::After(_) | Test::Before(_) | Test::Gate);
        let is_timed = program[edge].tests.iter().any(is_timed);
        let kind = |source: StateId| {
            let time = is_timed.then(|| self.time_in(source));
            (
                context.lane_of(source),
                time,
                program.clock_in(edge, source),
                program.gate_in(edge, source),
                // Two that are active at once each have a roll.
                machine[edge].chance.map(|_| program.layout.slot_of(source)),
            )
        };
        let is_split = sources.iter().any(|&it| context.lane_of(it) != context.lane_of(sources[0]));
        let branch = |alike: &[StateId]| {
            let mut tips: Vec<_> = alike.iter().flat_map(|&it| context.tips_within(it)).collect();
            if matches!(self.input, Input::Instant { .. }) {
                tips.retain(|&tip| machine.subtree(tip).any(|state| machine[state].instant));
            }
            tips.sort_unstable();
            tips.dedup();
            Branch { edge, lane: context.lane_of(alike[0]), source: alike[0], tips, is_split }
        };
        let branches = sources.chunk_by(|&one, &other| kind(one) == kind(other)).map(branch);
        branches.filter(|branch| !branch.tips.is_empty()).collect()
    }

    /// Leaves out what could never be reached, of which compilers warn.
    fn choice(self, run: &[Branch], otherwise: &[Statement]) -> Vec<Statement> {
        let (context, lane) = (self.moves.context, run[0].lane);
        let (all_tips, tip) = (&context.program.layout[lane].tips, context.cells.tip(lane));
        let mut settled = FxHashSet::default();
        let mut arms = Vec::new();
        for branch in run {
            let mut states = branch.tips.clone();
            states.retain(|state| !settled.contains(state));
            let mut guard = self.guard(branch, &mut states);
            if states.is_empty() || guard == FALSE {
                continue;
            }
            let body = context.pick(branch.edge, |share| self.take(branch, share, &states));
            if guard == TRUE {
                settled.extend(states.iter().copied());
            }
            // Only the top lane is always at one of its tips.
            let others = all_tips.len() - states.len();
            if lane == LaneId::TOP && settled.len() == all_tips.len() {
                return choose(tip.into(), arms, body);
            }
            if lane == LaneId::TOP && (others == 0 || states.len() > LISTED_SOURCES.max(others)) {
                let left_out = all_tips.iter().filter(|it| states.binary_search(it).is_err());
                let is_left_out = Expr::from(tip).among(left_out.copied().collect());
                (guard, states) = (Expr::all([is_left_out.negated(), guard]), Vec::new());
            }
            arms.push(Arm { states, guard, body });
        }
        choose(tip.into(), arms, otherwise.to_vec())
    }

    /// The tests of an edge. Those that the lane's tip decides narrow `tips` instead.
    fn guard(self, branch: &Branch, tips: &mut Vec<StateId>) -> Expr {
        let (context, edge, source) = (self.moves.context, branch.edge, branch.source);
        let may_be_taken = branch.is_split || matches!(self.input, Input::Instant { .. });
        let mut tests =
            vec![if may_be_taken { self.get(Mark::Took(edge)).negated() } else { TRUE }];
        let has_passed = |time: Amount| {
            self.time_in(source).compared(Comparison::GreaterOrEqual, context.amount(time))
        };
        for &test in &context.program[edge].tests {
            tests.push(match test {
                Test::Outside(state) if context.lane_of(state) == branch.lane => {
                    tips.retain(|&tip| !context.machine.is_within(tip, state));
                    TRUE
                }
                Test::Outside(state) => context.is_active(state).negated(),
                Test::After(duration) => has_passed(duration),
                Test::Before(duration) => has_passed(duration).negated(),
                Test::Gate => context
                    .program
                    .gate_in(edge, source)
                    .map_or(FALSE, |it| context.is_open(it, self.time_in(source))),
                Test::Chance(odds) => context.chance(odds, edge, source),
                Test::Picked(_) => TRUE,
                Test::Holds(condition) => context.condition(condition, &self),
                Test::Reached => context
                    .program
                    .clock_in(edge, source)
                    .map_or(FALSE, |it| context.has_reached(it)),
                Test::StackHasRoom | Test::StackHasStates if !context.has_stack() => FALSE,
                Test::StackHasRoom => Expr::StackHasRoom,
                Test::StackHasStates => Expr::StackHasStates,
            });
        }
        Expr::all(tests)
    }

    fn time_in(self, source: StateId) -> Expr {
        let (context, own) = (self.moves.context, &self.moves.context.machine[source]);
        match own.is_leaf() || own.parallel {
            true => context.cells.time(context.lane_of(source)).into(),
            false => context.time_at_depth_of(source),
        }
    }

    fn take(self, branch: &Branch, share: TransitionId, tips: &[StateId]) -> Vec<Statement> {
        let (context, edge) = (self.moves.context, branch.edge);
        let doc = context.machine[edge].doc.iter().filter(|doc| !doc.trim().is_empty());
        let mut body: Vec<Statement> = doc.cloned().map(Statement::Comment).collect();
        let operations = &context.program[share].operations;
        let target = operations.iter().find_map(|operation| match *operation {
            Operation::MakeWayFor(target) => Some(target),
            _ => None,
        });
        let perform = |outermost| self.perform(operations, Some(edge), outermost);
        body.extend(target.map_or_else(|| perform(None), |it| self.by_holder(it, tips, perform)));

        let mut marks = vec![Mark::Spent(branch.lane), Mark::Took(edge)];
        let edges = context.machine[edge].guard.condition.edges();
        marks.extend(edges.into_iter().map(|(button, is_press)| Mark::Used(button, is_press)));
        if !matches!(self.input, Input::Instant { .. }) {
            marks.push(Mark::Taken);
        }
        for mark in marks.into_iter().map(|mark| set(self.get(mark), TRUE)) {
            if !body.contains(&mark) {
                body.push(mark);
            }
        }
        body.extend(self.returns.then_some(Statement::Return(TRUE)));
        body
    }

    /// Finds the innermost active state that has `target` below it, and gives `perform` its child
    /// on the way there. It tests only what `tips`, of which one is active, leave open.
    fn by_holder(
        self,
        target: StateId,
        tips: &[StateId],
        perform: impl Fn(Option<StateId>) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let (context, machine) = (self.moves.context, self.moves.context.machine);
        let mut open = Vec::new();
        let mut outermost = target;
        while let Some(holder) = machine[outermost].parent {
            // A region is active whenever its parallel state is.
            let decider = machine.lineage(holder).find(|&it| !machine.is_region(it));
            if tips.iter().all(|&tip| machine.is_within(tip, decider.unwrap_or(holder))) {
                break;
            }
            let may_be_innermost = outermost == target || !machine[holder].parallel;
            if may_be_innermost && tips.iter().any(|&tip| machine.can_coexist(tip, holder)) {
                open.push((holder, outermost));
            }
            outermost = holder;
        }
        open.into_iter().rev().fold(perform(Some(outermost)), |further_out, (holder, child)| {
            either(context.is_active(holder), perform(Some(child)), further_out)
        })
    }

    /// `outermost` is the first state to be entered, unless the move begins at the top.
    pub fn perform(
        self,
        operations: &[Operation],
        edge: Option<TransitionId>,
        outermost: Option<StateId>,
    ) -> Vec<Statement> {
        let (moves, context) = (self.moves, self.moves.context);
        let mut body = Vec::new();
        for &operation in operations {
            match operation {
                Operation::UseUp(trigger) => body.extend(context.store(trigger, FALSE)),
                Operation::ResetClocks => {
                    body.extend(
                        edge.into_iter().flat_map(|id| context.reset_clocks(Owner::Edge(id))),
                    );
                }
                Operation::MakeWayFor(target) => body.push(moves.exit(outermost.unwrap_or(target))),
                Operation::ExitActive => body.push(moves.exit(FIRST)),
                Operation::ExitSuspended => body.extend(moves.exit_suspended()),
                Operation::Do(actions) => body.extend(context.actions(actions, &self)),
                Operation::Suspend => body.push(moves.suspend()),
                Operation::Resume => {
                    body.push(moves.resume());
                    body.extend(self.mark_arrival(None, FALSE));
                }
                Operation::Enter { target, with, with_knobs, plays } => {
                    let top = context.machine.lineage(target).last();
                    let first = outermost.or(top).unwrap_or(target);
                    let target = context.tuned_target(target, with, with_knobs);
                    body.push(moves.enter(first, target, context.animation(plays)));
                    body.extend(self.mark_arrival(Some(first), TRUE));
                }
            }
        }
        body
    }

    /// Marks `outermost`, or else the whole machine, as just entered or resumed.
    fn mark_arrival(self, outermost: Option<StateId>, is_fresh: Expr) -> Vec<Statement> {
        let (machine, layout) = (self.moves.context.machine, &self.moves.context.program.layout);
        let (mut slots, mut lanes) = (BTreeSet::new(), BTreeSet::new());
        match outermost {
            Some(outermost) => {
                for state in machine.subtree(outermost) {
                    slots.insert(layout.slot_of(state));
                    lanes.extend(machine[state].instant.then(|| layout.lane_of(state)));
                }
            }
            None => {
                slots.extend((0..layout.slots.len()).map(SlotId::new));
                lanes.extend(layout.lane_ids());
            }
        }
        let spent = Mark::Spent(layout.lane_of(outermost.unwrap_or(FIRST)));
        let marks = slots.into_iter().map(Mark::Arrived).chain([spent]);
        let fresh = lanes.into_iter().map(|it| set(self.get(Mark::Fresh(it)), is_fresh.clone()));
        marks.map(|mark| set(self.get(mark), TRUE)).chain(fresh).collect()
    }

    fn get(self, mark: Mark) -> Expr {
        local(&mark.name(self.moves.context))
    }
}
