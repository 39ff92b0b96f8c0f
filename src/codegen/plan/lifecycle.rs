//! The private routines that enter, exit, suspend and resume states.
//!
//! They go by *family*: states of which at most one is active. That is the top-level states, the
//! children of a state that is not parallel, or a region alone.

use std::collections::BTreeMap;

use super::context::Context;
use super::statement::{
    CellId, Expr, FALSE, NO_TIME, NONE, Routine, Statement, Type, Unary, all_cases, cases, either,
    local, set, state, when,
};
use crate::model::{Kind, StateId};
use crate::program::{Descent, LaneId, SlotId};

struct Family {
    members: Vec<StateId>,
    enter: String,
    exit: String,
}

/// The names of the routines, for others to call.
pub struct Lifecycle {
    /// By the first member.
    families: BTreeMap<StateId, Family>,
    suspend: String,
    resume: String,
    exit_suspended: String,
    pub default_data: String,
    /// A printer writes these two, which move the cells of the layer to and from the stack.
    pub push_layer: String,
    pub pop_layer: String,
}

/// A member of the top-level family.
pub const FIRST: StateId = StateId::new(0);

impl Lifecycle {
    pub fn new(context: &mut Context) -> Self {
        let (machine, names) = (context.machine, &mut context.names);
        let top = Family {
            members: machine.top_level_states().collect(),
            enter: names.fixed("enter state"),
            exit: names.fixed("exit state"),
        };
        let mut families = BTreeMap::from([(FIRST, top)]);
        let mut add = |members: Vec<StateId>, words: String| {
            let [enter, exit] = ["enter", "exit"].map(|it| names.member(&format!("{it} {words}")));
            families.insert(members[0], Family { members, enter, exit });
        };
        for id in machine.state_ids() {
            let own = &machine[id];
            if machine.is_region(id) {
                add(vec![id], own.name.clone());
            }
            if !own.parallel && !own.is_leaf() {
                add(own.children.clone(), format!("child of {}", own.name));
            }
        }
        Self {
            families,
            suspend: names.fixed("suspend state"),
            resume: names.fixed("resume state"),
            exit_suspended: names.member("exit suspended"),
            default_data: names.member("default data"),
            push_layer: names.member("push layer"),
            pop_layer: names.member("pop layer"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Moves<'a> {
    pub context: &'a Context<'a>,
    pub names: &'a Lifecycle,
}

impl Moves<'_> {
    /// Exits the active state of the family of `member`.
    pub fn exit(self, member: StateId) -> Statement {
        Statement::Call(self.family_of(member).exit.clone(), vec![Expr::Hooks])
    }

    /// Enters the family of `member` on the way to `target`, and goes on to leaves.
    pub fn enter(self, member: StateId, target: Expr, animation: Expr) -> Statement {
        let animation = self.context.stores_animation().then_some(animation);
        let arguments = [target].into_iter().chain(animation).chain([Expr::Hooks]);
        Statement::Call(self.family_of(member).enter.clone(), arguments.collect())
    }

    pub fn suspend(self) -> Statement {
        Statement::Call(self.names.suspend.clone(), vec![Expr::Hooks])
    }

    pub fn resume(self) -> Statement {
        Statement::Call(self.names.resume.clone(), vec![Expr::Hooks])
    }

    pub fn exit_suspended(self) -> Option<Statement> {
        let call = Statement::Call(self.names.exit_suspended.clone(), vec![Expr::Hooks]);
        self.context.has_stack().then_some(call)
    }

    pub fn routines(self) -> Vec<Routine> {
        let families = self.names.families.values();
        let both = families.flat_map(|it| [self.enter_routine(it), self.exit_routine(it)]);
        both.chain(self.stack_routines()).collect()
    }

    fn family_of(&self, member: StateId) -> &Family {
        let machine = self.context.machine;
        let first = match machine[member].parent {
            None => FIRST,
            Some(parent) if machine[parent].parallel => member,
            Some(parent) => machine[parent].children[0],
        };
        &self.names.families[&first]
    }

    fn enter_routine(self, family: &Family) -> Routine {
        let (context, first) = (self.context, family.members[0]);
        let (tip, time) = (context.tip_near(first), context.cells.time(context.lane_of(first)));
        let target = match context.has_data() {
            true => local("target").then(Unary::State),
            false => local("target"),
        };
        let mut body = self.pick_member(family, &target);
        if let Some(head_start) = self.head_start_of_parent(first) {
            body.push(set(head_start, time));
        }
        body.push(set(time, NO_TIME));
        body.extend(self.take_data(first, &target));
        for &cue in context.program.cues.iter() {
            let clearing = family.members.iter().filter(|&&it| context.program.clears_cue(it, cue));
            let clearing: Vec<StateId> = clearing.copied().collect();
            if clearing == family.members {
                body.extend(context.store(cue, FALSE));
            } else {
                body.extend(when(tip.clone().among(clearing), context.store(cue, FALSE)));
            }
        }
        if !context.cells.dice.waits.is_empty() {
            body.extend(self.by_member(family, |member| context.draw_gates(member)));
        }
        body.push(context.notify("entered", tip));
        body.extend(self.by_member(family, |member| {
            let inner = self.first_of_each_inner_family(member);
            let onward = inner.map(|first| self.enter(first, local("target"), local("animation")));
            context.actions(&context.machine[member].enter, &()).into_iter().chain(onward).collect()
        }));

        let mut parameters = vec![("target".to_owned(), context.target_type())];
        if context.stores_animation() {
            parameters.push(("animation".to_owned(), Type::ANIMATION_OR_NONE));
        }
        parameters.push(hooks());
        Routine { name: family.enter.clone(), parameters, body, ..Routine::default() }
    }

    /// Makes the member that lies on the way to `target` the tip of its lane.
    fn pick_member(self, family: &Family, target: &Expr) -> Vec<Statement> {
        let (context, first) = (self.context, family.members[0]);
        let machine = context.machine;
        let becomes = |member: Expr| vec![set(context.tip_near(first), member)];
        if family.members.len() == 1 {
            return becomes(state(first));
        }
        let (leaves, parents): (Vec<_>, Vec<_>) =
            family.members.iter().partition(|&&member| machine[member].is_leaf());
        let through = |parent| (machine.subtree(parent).collect(), becomes(state(parent)));
        let mut ways: Vec<_> = parents.into_iter().map(through).collect();
        if !leaves.is_empty() {
            ways.push((leaves, becomes(target.clone())));
        }
        let Some(parent) = machine[first].parent else { return all_cases(target.clone(), ways) };
        let undecided = match context.program.descent_from(parent, parent) {
            Descent::Bookmarked(bookmark) => context.cells.bookmarks[bookmark.index()].into(),
            _ => state(machine[parent].initial.unwrap_or(first)),
        };
        cases(target.clone(), ways, becomes(undecided))
    }

    /// What is passed goes to the target alone.
    fn take_data(self, member: StateId, target: &Expr) -> Vec<Statement> {
        let (context, slot) = (self.context, self.slot_of(member));
        let tip = context.tip_near(member);
        let (mut passed, mut own) = (Vec::new(), Vec::new());
        if let Some(&data) = context.cells.data.get(&slot) {
            passed.push(set(data, local("target")));
            own.push(set(data, Expr::Query(self.names.default_data.clone(), vec![tip.clone()])));
            let tuned = context.tuned_states().filter(|&it| self.slot_of(it) == slot);
            let fill = |it| (vec![it], vec![set(data, context.tuned_target(it, &Vec::new(), &[]))]);
            own.extend(cases(tip.clone(), tuned.map(fill), Vec::new()));
        }
        if let Some(&animation) = context.cells.animations.get(&slot) {
            passed.push(set(animation, local("animation")));
            own.push(set(animation, NONE));
        }
        if context.is_nested() { either(tip.equals(target.clone()), passed, own) } else { passed }
    }

    fn exit_routine(self, family: &Family) -> Routine {
        let (context, first) = (self.context, family.members[0]);
        let (machine, tip) = (context.machine, context.tip_near(first));
        let exit_inner = |&member: &StateId| {
            let inner = self.first_of_each_inner_family(member).rev().map(|it| self.exit(it));
            (
                context.tips_within(member),
                self.remember_child(member).into_iter().chain(inner).collect(),
            )
        };
        let mut body = self.among_members(family, family.members.iter().map(exit_inner).collect());
        body.extend(self.by_member(family, |member| context.actions(&machine[member].exit, &())));
        body.push(context.notify("exited", tip.clone()));
        body.extend(self.reset_clocks(|slot| slot == self.slot_of(first)));
        // The last top-level state stays, for the hooks of `do` to see.
        if let Some(parent) = machine[first].parent {
            body.push(set(tip, state(parent)));
            let time = context.cells.time(context.lane_of(first));
            match self.head_start_of_parent(first) {
                Some(head_start) => {
                    body.push(set(time, Expr::from(time).plus(head_start.clone())));
                    body.push(set(head_start, NO_TIME));
                }
                None => body.push(set(time, NO_TIME)),
            }
            let kept = [&context.cells.data, &context.cells.animations];
            for &cell in kept.iter().filter_map(|cells| cells.get(&self.slot_of(first))) {
                body.push(self.reset(cell));
            }
        }
        Routine { name: family.exit.clone(), parameters: vec![hooks()], body, ..Routine::default() }
    }

    fn remember_child(self, parent: StateId) -> Vec<Statement> {
        let (context, tip) = (self.context, self.context.tip_near(parent));
        let Some(bookmark) = context.program.bookmark_of(parent) else { return Vec::new() };
        let remember = |&child: &StateId| {
            let tips = context.tips_within(child);
            let value = if tips == [child] { tip.clone() } else { state(child) };
            (tips, vec![set(context.cells.bookmarks[bookmark.index()], value)])
        };
        all_cases(tip.clone(), context.machine[parent].children.iter().map(remember).collect())
    }

    fn stack_routines(self) -> Vec<Routine> {
        let context = self.context;
        if !context.has_stack() {
            return Vec::new();
        }
        let tell_each = |what: &str| match context.is_nested() {
            true => Statement::EachActive(vec![context.notify(what, local("state"))]),
            false => context.notify(what, context.tip_near(FIRST)),
        };
        let push = Statement::Call(self.names.push_layer.clone(), Vec::new());
        let pop = Statement::Call(self.names.pop_layer.clone(), Vec::new());

        let mut suspend = vec![tell_each("suspended"), push];
        suspend.extend(self.reset_clocks(|_| true));
        if context.is_nested() {
            suspend.extend(self.empty_slots());
            for lane in context.program.layout.lane_ids().filter(|&lane| lane != LaneId::TOP) {
                suspend.extend(
                    [context.cells.tip(lane), context.cells.time(lane)].map(|it| self.reset(it)),
                );
            }
        }
        let resume = vec![pop.clone(), tell_each("resumed")];
        let routine = |name: &String, body| Routine {
            name: name.clone(),
            parameters: vec![hooks()],
            body,
            ..Routine::default()
        };
        vec![
            routine(&self.names.suspend, suspend),
            routine(&self.names.resume, resume),
            routine(&self.names.exit_suspended, self.exit_each_layer(pop)),
        ]
    }

    /// Only a `pop` restores cues. Those without `in` are cleared by the entry that follows.
    fn exit_each_layer(self, pop: Statement) -> Vec<Statement> {
        let context = self.context;
        let (mut keep, mut restore) = (Vec::new(), Vec::new());
        for (&id, &cell) in &context.cells.variables {
            let variable = &context.machine[id];
            if variable.kind == Kind::Cue && variable.within.is_some() {
                let kept = context.names.local("kept", &context.names.variables[id.index()]);
                restore.push(set(cell, local(&kept)));
                keep.push(Statement::Let(kept, Type::BOOL, cell.into()));
            }
        }
        let each = [keep, vec![pop], restore, vec![self.exit(FIRST)]].concat();
        vec![Statement::While(Expr::StackHasStates, each)]
    }

    pub fn empty_slots(self) -> Vec<Statement> {
        let cells = &self.context.cells;
        let slots = [&cells.head_starts, &cells.data, &cells.animations];
        slots.iter().flat_map(|cells| cells.values()).map(|&cell| self.reset(cell)).collect()
    }

    pub fn reset(self, cell: CellId) -> Statement {
        set(cell, self.context.cells[cell].initial.clone())
    }

    /// And gates.
    fn reset_clocks(self, is_left: impl Fn(SlotId) -> bool) -> Vec<Statement> {
        let clocks = self.context.program.clocks.iter().zip(&self.context.cells.clocks);
        clocks
            .filter(|(clock, _)| clock.slot.is_some_and(&is_left))
            .map(|(_, &it)| set(it, NO_TIME))
            .chain(self.context.reset_gates(&is_left))
            .collect()
    }

    /// Runs what belongs to the member that is the tip of its lane.
    fn by_member(
        self,
        family: &Family,
        body: impl Fn(StateId) -> Vec<Statement>,
    ) -> Vec<Statement> {
        self.among_members(family, family.members.iter().map(|&it| (vec![it], body(it))).collect())
    }

    fn among_members(
        self,
        family: &Family,
        each: Vec<(Vec<StateId>, Vec<Statement>)>,
    ) -> Vec<Statement> {
        let tip = self.context.tip_near(family.members[0]);
        if each.len() == 1 { all_cases(tip, each) } else { cases(tip, each, Vec::new()) }
    }

    fn first_of_each_inner_family(self, id: StateId) -> impl DoubleEndedIterator<Item = StateId> {
        let firsts = match self.context.program.descent_from(id, id) {
            Descent::Nowhere => &[],
            Descent::Regions(regions) => regions,
            Descent::Child(_) | Descent::Bookmarked(_) => &self.context.machine[id].children[..1],
        };
        firsts.iter().copied()
    }

    /// None unless the parent is in the same lane.
    fn head_start_of_parent(self, id: StateId) -> Option<Expr> {
        let machine = self.context.machine;
        let parent = machine[id].parent.filter(|&parent| !machine[parent].parallel)?;
        Some(self.context.cells.head_starts[&self.slot_of(parent)].into())
    }

    fn slot_of(self, id: StateId) -> SlotId {
        self.context.program.layout.slot_of(id)
    }
}

pub fn hooks() -> (String, Type) {
    ("hooks".to_owned(), Type::Hooks)
}
