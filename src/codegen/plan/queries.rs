//! The routines that describe a layer: the active states, or a set of suspended ones.

use super::context::Context;
use super::lifecycle::FIRST;
use super::statement::{
    Arm, Expr, Literal, NO_TIME, NONE, Routine, Statement, Type, Unary, all_cases, cases, choose,
    either, local, returns, state,
};
use crate::model::StateId;
use crate::model::machine::Passed;
use crate::program::{LaneId, SlotId};

/// The names of the private queries of a nested machine. Each takes an active state.
pub struct Queries {
    first_leaf: String,
    nanos_in: String,
    animation_of: String,
    chosen_animation: String,
    data_at: String,
}

impl Queries {
    pub fn new(context: &mut Context) -> Self {
        let names = &mut context.names;
        Self {
            first_leaf: names.member("first leaf"),
            nanos_in: names.member("nanos in"),
            animation_of: names.member("animation of"),
            chosen_animation: names.member("chosen animation"),
            data_at: names.member("data at"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub context: &'a Context<'a>,
    pub names: &'a Queries,
}

/// These take an active state. In a flat machine that can only be the one, and they read its cells.
impl Describer<'_> {
    pub fn nanos_in(self, state: Expr) -> Expr {
        self.ask(&self.names.nanos_in, state, || self.context.cells.time(LaneId::TOP).into())
    }

    pub fn data_at(self, state: Expr) -> Expr {
        let cells = &self.context.cells.data;
        self.ask(&self.names.data_at, state, || cells[&SlotId::new(0)].into())
    }

    /// What the transition into it chose to play.
    pub fn chosen_animation(self, state: Expr) -> Expr {
        let cells = &self.context.cells.animations;
        self.ask(&self.names.chosen_animation, state, || cells[&SlotId::new(0)].into())
    }

    pub fn animation_of(self, state: Expr) -> Expr {
        let own = || Expr::Query(self.context.names.fixed("animation"), Vec::new());
        self.ask(&self.names.animation_of, state, own)
    }

    fn ask(self, query: &str, state: Expr, if_flat: impl FnOnce() -> Expr) -> Expr {
        if self.context.is_nested() {
            Expr::Query(query.to_owned(), vec![state])
        } else {
            if_flat()
        }
    }

    fn first_leaf(self, state: Expr) -> Expr {
        Expr::Query(self.names.first_leaf.clone(), vec![state])
    }
}

impl Describer<'_> {
    pub fn routines(self, default_data: &str) -> Vec<Routine> {
        let mut routines = self.of_the_state();
        if self.context.is_nested() {
            routines.extend(self.of_any_state());
            routines.extend(self.private(default_data));
        }
        routines.extend(self.context.has_data().then(|| self.default_data(default_data)));
        routines
    }

    fn of_the_state(self) -> Vec<Routine> {
        let context = self.context;
        let top = context.tip_near(FIRST);
        let (leaf, subject) = match context.program.layout.lanes.len() {
            1 if !context.is_nested() => (top, "The state"),
            1 => (top, "The innermost active state"),
            _ => (self.first_leaf(top), "The first active leaf, in the order of the definition"),
        };
        let time = match context.program.layout.lanes.len() {
            1 => context.cells.time(LaneId::TOP).into(),
            _ => self.nanos_in(leaf.clone()),
        };
        let animation = match context.is_nested() {
            true => returns(self.animation_of(leaf.clone())),
            false => self.animation(leaf.clone()),
        };
        let query = |words, doc: &str, of_type, body| Routine {
            parameters: Vec::new(),
            ..self.public(words, doc, of_type, body)
        };
        let timed = "The time since that state was entered, less any for which it was suspended.";
        let mut routines = vec![
            query("state", &format!("{subject}."), Type::State, returns(leaf.clone())),
            query("time in state", timed, Type::Duration, returns(time.then(Unary::Duration))),
            query("animation", "What that state plays.", Type::ANIMATION_OR_NONE, animation),
        ];
        if context.has_data() {
            let data = returns(self.data_at(leaf));
            routines.push(query("data", "That state, with its data.", Type::Data, data));
        }
        routines.push(self.public("is", "Whether `state` is active.", Type::BOOL, self.is()));
        routines
    }

    fn of_any_state(self) -> Vec<Routine> {
        let asked = || local("state");
        let is_active = Expr::Query(self.context.names.fixed("is"), vec![asked()]);
        let if_active =
            |answer: Expr, or: Expr| either(is_active.clone(), returns(answer), returns(or));
        let leaf = self.first_leaf(asked());
        let mut routines = vec![
            self.public(
                "state in",
                "The first active leaf at or below `state`, such as that of a region.",
                Type::Optional(&Type::State),
                if_active(leaf.clone().then(Unary::Some), NONE),
            ),
            self.public(
                "animation in",
                "What that leaf plays: its own animation, or else that of its nearest ancestor.",
                Type::ANIMATION_OR_NONE,
                if_active(self.animation_of(leaf), NONE),
            ),
            self.public(
                "time in",
                "The time since `state` was entered. Zero if it is not active.",
                Type::Duration,
                if_active(
                    self.nanos_in(asked()).then(Unary::Duration),
                    NO_TIME.then(Unary::Duration),
                ),
            ),
        ];
        if self.context.has_data() {
            let body = if_active(self.data_at(asked()).then(Unary::Some), NONE);
            let doc = "`state` with its data, if it is active.";
            routines.push(self.public("data of", doc, Type::Optional(&Type::Data), body));
        }
        routines
    }

    fn private(self, default_data: &str) -> Vec<Routine> {
        let (context, names, cells) = (self.context, self.names, &self.context.cells);
        let by_slot = |answer: &dyn Fn(SlotId, StateId) -> Expr| {
            let each = self.slots().map(|(slot, states)| {
                let answer = returns(answer(slot, states[0]));
                (states, answer)
            });
            all_cases(local("state"), each.collect())
        };
        let mut routines = vec![
            query(&names.first_leaf, Type::State, self.find_first_leaf()),
            query(&names.nanos_in, Type::Nanos, by_slot(&|_, id| context.time_at_depth_of(id))),
            query(&names.animation_of, Type::ANIMATION_OR_NONE, self.animation(local("state"))),
        ];
        if context.has_data() {
            let bare = Expr::Query(default_data.to_owned(), vec![local("state")]);
            let data = |slot, _| cells.data.get(&slot).map_or(bare.clone(), |&cell| cell.into());
            routines.push(query(&names.data_at, Type::Data, by_slot(&data)));
        }
        if context.stores_animation() {
            let chosen = |slot, _| cells.animations.get(&slot).map_or(NONE, |&cell| cell.into());
            routines.push(query(
                &names.chosen_animation,
                Type::ANIMATION_OR_NONE,
                by_slot(&chosen),
            ));
        }
        routines
    }

    /// A state with the data that it has when nothing is passed.
    fn default_data(self, name: &str) -> Routine {
        let case = |id| (vec![id], returns(Literal::Data(id, Passed::new())));
        let each = self.context.machine.state_ids().map(case).collect();
        query(name, Type::Data, all_cases(local("state"), each))
    }

    /// A hook may ask while a move is under way, when any state can be the tip of its lane.
    fn is(self) -> Vec<Statement> {
        let (context, machine) = (self.context, self.context.machine);
        let mut each = Vec::new();
        for lane in context.program.layout.lane_ids() {
            let (tip, mut innermost) = (Expr::from(context.cells.tip(lane)), Vec::new());
            for id in self.states_of(lane) {
                let within = machine.subtree(id).filter(|&inner| context.lane_of(inner) == lane);
                match within.collect::<Vec<_>>() {
                    within if within.len() == 1 => innermost.push(id),
                    within => each.push((vec![id], returns(tip.clone().among(within)))),
                }
            }
            each.push((innermost, returns(tip.equals(local("state")))));
        }
        all_cases(local("state"), each)
    }

    fn find_first_leaf(self) -> Vec<Statement> {
        let (context, machine) = (self.context, self.context.machine);
        let in_lane = |lane: LaneId| {
            let tip = Expr::from(context.cells.tip(lane));
            let tips = context.program.layout[lane].tips.iter();
            let inward = tips.filter_map(|&id| {
                let region = *machine[id].children.first()?;
                let guard = context.tip_near(region).among(vec![id]).negated();
                Some(Arm { states: vec![id], guard, body: returns(self.first_leaf(state(region))) })
            });
            (self.states_of(lane).collect(), choose(tip.clone(), inward.collect(), returns(tip)))
        };
        all_cases(local("state"), context.program.layout.lane_ids().map(in_lane).collect())
    }

    fn animation(self, subject: Expr) -> Vec<Statement> {
        let (context, machine) = (self.context, self.context.machine);
        let own = machine.state_ids().map(|id| {
            let animation = match (machine[id].plays, machine[id].parent) {
                (None, Some(parent)) => self.animation_of(state(parent)),
                (plays, _) => context.animation(plays),
            };
            (vec![id], returns(animation))
        });
        let own = cases(subject.clone(), own, returns(NONE));
        let mut body = Vec::new();
        for (slot, states) in self.slots() {
            let Some(&chosen) = context.cells.animations.get(&slot) else { continue };
            let is_here = context.is_nested().then(|| subject.clone().among(states));
            let is_chosen =
                Expr::all(is_here.into_iter().chain([Expr::from(chosen).then(Unary::IsSome)]));
            body.push(Statement::If(is_chosen, returns(chosen), Vec::new()));
        }
        [body, own].concat()
    }

    fn states_of(self, lane: LaneId) -> impl Iterator<Item = StateId> {
        self.context.machine.state_ids().filter(move |&id| self.context.lane_of(id) == lane)
    }

    /// Each with its states.
    pub fn slots(self) -> impl Iterator<Item = (SlotId, Vec<StateId>)> {
        let layout = &self.context.program.layout;
        let mut slots = vec![Vec::new(); layout.slots.len()];
        self.context.machine.state_ids().for_each(|id| slots[layout.slot_of(id).index()].push(id));
        (0..).map(SlotId::new).zip(slots)
    }

    fn public(self, words: &str, doc: &str, of_type: Type, body: Vec<Statement>) -> Routine {
        query(&self.context.names.fixed(words), of_type, body).public(doc)
    }
}

/// A private one that takes a state.
fn query(name: &str, of_type: Type, body: Vec<Statement>) -> Routine {
    Routine::query(name, &[("state", Type::State)], of_type, body)
}
