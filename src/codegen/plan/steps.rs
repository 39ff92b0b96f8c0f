//! The routines that make a step, a stage of the program at a time.

use std::collections::BTreeMap;

use super::context::Context;
use super::lifecycle::{FIRST, Moves, hooks};
use super::pass::{Input, Mark, Pass, checked_field, declare_marks};
use super::statement::{
    CellId, Expr, FALSE, Literal, NO_TIME, NONE, Routine, STOPPED, Statement, TRUE, Type, Unary,
    always_returns, cases, either, for_each_read, local, returns, set, when,
};
use crate::model::machine::Passed;
use crate::model::{EventId, StateId, TransitionId};
use crate::program::{LaneId, Operation, SlotId, Stage};

pub struct Steps {
    /// Enters the initial state of a machine whose cells have their initial values.
    pub start: Routine,
    /// It takes `nanos`. A printer adds the way to give it a `Duration`.
    pub tick: Routine,
    pub send: Routine,
    pub travel: Routine,
}

/// The names of the routines that are not reserved.
pub struct StepNames {
    start: String,
    settle: String,
}

impl StepNames {
    pub fn new(context: &mut Context) -> Self {
        Self { start: context.names.member("begin"), settle: context.names.member("settle") }
    }
}

struct Planner<'a> {
    moves: Moves<'a>,
    context: &'a Context<'a>,
    names: StepNames,
    /// The edges of the tick, and of each event.
    edges: BTreeMap<Option<EventId>, Vec<TransitionId>>,
    /// The `instant` leaves of each lane that has some.
    instant: BTreeMap<LaneId, Vec<StateId>>,
}

/// With the routine for the instant passes that follow an event or an arrival, if there are any.
pub fn plan(moves: Moves, names: StepNames) -> (Steps, Option<Routine>) {
    let (context, machine) = (moves.context, moves.context.machine);
    let mut planner =
        Planner { moves, context, names, edges: BTreeMap::new(), instant: BTreeMap::new() };
    planner.edges.insert(None, Vec::new());
    for id in machine.transition_ids().filter(|&id| machine[id].leads()) {
        let events = machine[id].events.iter().copied().map(Some);
        for input in events.chain(machine[id].answers(None).then_some(None)) {
            planner.edges.entry(input).or_default().push(id);
        }
    }
    for id in machine.state_ids().filter(|&id| machine[id].instant) {
        planner.instant.entry(context.lane_of(id)).or_default().push(id);
    }
    let steps = Steps {
        start: planner.start(),
        tick: planner.tick(),
        send: planner.send(),
        travel: planner.travel(),
    };
    (steps, planner.settle())
}

impl Planner<'_> {
    fn start(&self) -> Routine {
        let context = self.context;
        let initial = context.tuned_target(context.machine.initial, &Passed::new(), &[]);
        let mut body = vec![self.moves.enter(FIRST, initial, NONE)];
        body.extend(self.after_arrival());
        self.routine(self.names.start.clone(), None, body)
    }

    fn travel(&self) -> Routine {
        let (moves, passed) = (self.moves, Passed::new());
        let (mut body, target) = self.context.tuned_travel();
        for operation in Operation::travel(FIRST, &passed) {
            match operation {
                Operation::Enter { .. } => body.push(moves.enter(FIRST, target.clone(), NONE)),
                _ => body.extend(self.pass(Input::Tick, false).perform(&[operation], None, None)),
            }
        }
        body.extend(self.after_arrival());
        let name = self.context.names.fixed("travel");
        let doc =
            "Exits every state, active or suspended, and enters the target, with no condition.";
        Routine {
            doc: Some(doc.to_owned()),
            ..self.routine(name, Some(("target", Type::Target)), body)
        }
    }

    fn after_arrival(&self) -> Option<Statement> {
        self.context
            .program
            .arrival
            .contains(&Stage::InstantPasses)
            .then(|| self.call_settle(|_| TRUE))
    }

    fn tick(&self) -> Routine {
        let context = self.context;
        let mut body: Vec<_> = context.cells.went_down.values().map(|&it| set(it, FALSE)).collect();
        let mut stages = context.program.tick.clone();
        stages.retain(|&stage| match stage {
            // `never` is for lint and the simulator to check.
            Stage::Claims => false,
            Stage::RememberButtons => !context.cells.held.is_empty(),
            _ => true,
        });
        let ends_with_pass = stages.last() == Some(&Stage::Pass) && self.takes_one_edge();
        let otherwise = if ends_with_pass { returns(FALSE) } else { Vec::new() };
        for stage in stages {
            body.extend(match stage {
                Stage::Age => self.age(),
                Stage::Clocks => self.run_clocks(),
                Stage::Pass => {
                    self.pass(Input::Tick, ends_with_pass).over(&self.edges[&None], &otherwise)
                }
                Stage::InstantPasses => self.instant_passes(true),
                Stage::Update => self.update(),
                Stage::RememberButtons => self.remember_buttons(),
                Stage::Lapse => self.lapse(),
                Stage::Claims => Vec::new(),
            });
        }
        if !always_returns(&body) {
            body.extend(returns(Mark::Taken.get(context)));
        }
        let doc = "Lets time pass, takes what transitions are open, and runs `update` for the states\n\
                   that stayed. Returns whether a transition was taken.";
        let routine = self.routine(context.names.fixed("tick"), Some(("nanos", Type::Nanos)), body);
        Routine { doc: Some(doc.to_owned()), returns: Some(Type::BOOL), ..routine }
    }

    fn send(&self) -> Routine {
        let (context, stages) = (self.context, &self.context.program.event);
        let ends_with_pass = self.takes_one_edge() && context.cells.event.is_none();
        let mut each = Vec::new();
        for (&input, edges) in &self.edges {
            let Some(event) = input else { continue };
            let pass = self.pass(Input::Event(event), ends_with_pass).over(edges, &[]);
            if !pass.is_empty() {
                each.push((event, [self.check_fields(event, &pass), pass].concat()));
            }
        }
        let mut body = Vec::new();
        body.extend(context.cells.event.map(|cell| set(cell, local("event").then(Unary::Some))));
        body.extend((!each.is_empty()).then_some(Statement::OnEvent(each)));
        if stages.contains(&Stage::InstantPasses) {
            body.push(self.call_settle(|lane| Mark::Fresh(lane).get(context)));
        }
        let taken = if ends_with_pass { FALSE } else { Mark::Taken.get(context) };
        body.extend(when(taken.clone().negated(), vec![context.notify("dropped", local("event"))]));
        body.extend(context.cells.event.map(|cell| set(cell, NONE)));
        body.extend(returns(taken));

        let doc = "Takes what transitions on the event are open, and returns whether there was one. If\n\
                   not, the event is dropped. No time passes.";
        let routine = self.routine(context.names.fixed("send"), Some(("event", Type::Event)), body);
        Routine { doc: Some(doc.to_owned()), returns: Some(Type::BOOL), ..routine }
    }

    /// Brings the numbers that `pass` reads into their ranges. NaN counts as zero.
    fn check_fields(&self, event: EventId, pass: &[Statement]) -> Vec<Statement> {
        let context = self.context;
        let mut body = Vec::new();
        for id in context.machine[event].fields.iter().map(|field| field.variable) {
            let Some(name) = checked_field(context, id) else { continue };
            let (checked, mut is_read) = (local(&name), false);
            for_each_read(pass, &mut |expr| is_read |= *expr == checked);
            if is_read {
                let zero = Literal::of(id, context.machine[id].kind.zero());
                body.push(Statement::Let(name, context.type_of(id), zero.into()));
                body.push(context.store_in(checked, id, Expr::Field(event, id)));
            }
        }
        body
    }

    fn settle(&self) -> Option<Routine> {
        let fresh = |&lane: &LaneId| (Mark::Fresh(lane).name(self.context), Type::BOOL);
        let parameters: Vec<_> = self.instant.keys().map(fresh).chain([hooks()]).collect();
        let is_given = |name: &str| parameters.iter().any(|(given, _)| given == name);
        let body = declare_marks(self.instant_passes(false), is_given);
        let routine =
            Routine { name: self.names.settle.clone(), parameters, body, ..Routine::default() };
        self.context.program.has_instant_passes().then_some(routine)
    }

    fn call_settle(&self, is_fresh: impl Fn(LaneId) -> Expr) -> Statement {
        let arguments = self.instant.keys().copied().map(is_fresh).chain([Expr::Hooks]);
        Statement::Call(self.names.settle.clone(), arguments.collect())
    }

    fn instant_passes(&self, is_in_tick: bool) -> Vec<Statement> {
        let (context, layout) = (self.context, &self.context.program.layout);
        let fresh = |lane: LaneId| Mark::Fresh(lane).get(context);
        let mut body = Vec::new();
        for lane in layout.lane_ids().filter(|_| layout.lanes.len() > 1) {
            let tip = Expr::from(context.cells.tip(lane));
            let instant = self.instant.get(&lane).cloned().unwrap_or_default();
            let is_lasting = |id: &StateId| context.machine[*id].is_leaf() && !instant.contains(id);
            let lasting = layout[lane].tips.iter().copied().filter(is_lasting).collect();
            let is_stale = Expr::all([tip.clone().among(instant), fresh(lane).negated()]);
            body.push(set(
                Mark::Spent(lane).get(context),
                Expr::any([tip.among(lasting), is_stale]),
            ));
        }
        body.extend(self.instant.keys().map(|&lane| set(fresh(lane), FALSE)));
        body.extend(self.pass(Input::Instant { is_in_tick }, false).over(&self.edges[&None], &[]));
        vec![Statement::While(Expr::any(self.instant.keys().copied().map(fresh)), body)]
    }

    fn age(&self) -> Vec<Statement> {
        let (context, machine, cells) = (self.context, self.context.machine, &self.context.cells);
        let ages_in = |within: Option<StateId>| within.map_or(TRUE, |it| context.is_active(it));
        let mut times: BTreeMap<Option<StateId>, Vec<Statement>> = BTreeMap::new();
        for lane in context.program.layout.lane_ids() {
            let parallel = context.program.layout[lane].region.and_then(|it| machine[it].parent);
            times.entry(parallel).or_default().push(grow(cells.time(lane)));
        }
        let mut body: Vec<Statement> = times
            .into_iter()
            .flat_map(|(parallel, times)| when(ages_in(parallel), times))
            .collect();
        for (timer, &left) in machine.timers.iter().zip(&cells.timers) {
            let ages =
                Expr::all([Expr::from(left).equals(STOPPED).negated(), ages_in(timer.within)]);
            body.extend(when(ages, vec![set(left, Expr::from(left).minus(local("nanos")))]));
        }

        body
    }

    fn run_clocks(&self) -> Vec<Statement> {
        let context = self.context;
        let mut body = Vec::new();
        for (clock, &cell) in context.program.clocks.iter().zip(&context.cells.clocks) {
            let tips = clock.states.iter().flat_map(|&state| context.tips_within(state));
            let is_in_place =
                clock.states.first().map_or(TRUE, |&it| context.tip_near(it).among(tips.collect()));
            let runs = Expr::all([is_in_place, context.condition(&clock.condition, &())]);
            let otherwise = Vec::from_iter(clock.restarts.then(|| set(cell, NO_TIME)));
            body.extend(either(runs, vec![grow(cell)], otherwise));
        }
        body
    }

    /// Neighbours in the file that share a slot are never both active, and so are one choice.
    fn update(&self) -> Vec<Statement> {
        let (context, machine) = (self.context, self.context.machine);
        let slot = |id: StateId| -> SlotId { context.program.layout.slot_of(id) };
        let updated: Vec<_> =
            machine.state_ids().filter(|&id| !machine[id].update.is_empty()).collect();
        let case = |&id: &StateId| {
            (context.tips_within(id), context.actions_with(&machine[id].update, &Expr::Dt, &()))
        };
        let mut body = Vec::new();
        for rivals in updated.chunk_by(|&one, &other| slot(one) == slot(other)) {
            let choice = cases(context.tip_near(rivals[0]), rivals.iter().map(case), Vec::new());
            body.extend(when(Mark::Arrived(slot(rivals[0])).get(context).negated(), choice));
        }
        body
    }

    fn remember_buttons(&self) -> Vec<Statement> {
        let held = self.context.cells.held.iter();
        held.map(|(&button, &held)| set(held, self.context.variable(button))).collect()
    }

    fn lapse(&self) -> Vec<Statement> {
        let (context, program) = (self.context, &self.context.program);
        let signals = program.clock_ids().filter_map(|id| Some((id, program[id].signal()?)));
        signals
            .flat_map(|(id, signal)| when(context.has_reached(id), context.store(signal, FALSE)))
            .collect()
    }

    fn takes_one_edge(&self) -> bool {
        self.context.program.takes_one_edge_a_step()
    }

    fn pass(&self, input: Input, returns: bool) -> Pass<'_> {
        Pass { moves: self.moves, input, returns }
    }

    fn routine(&self, name: String, input: Option<(&str, Type)>, body: Vec<Statement>) -> Routine {
        let context = self.context;
        let fields = context.machine.variable_ids().filter(|&id| context.machine[id].is_field);
        let mut given: Vec<String> = fields.filter_map(|id| checked_field(context, id)).collect();
        let input = input.map(|(name, of_type)| (name.to_owned(), of_type));
        given.extend(input.iter().map(|(name, _)| name.clone()));
        let body = declare_marks(body, |name| given.iter().any(|it| it == name));
        let parameters = input.into_iter().chain([hooks()]).collect();
        Routine { name, parameters, body, ..Routine::default() }
    }
}

fn grow(time: CellId) -> Statement {
    set(time, Expr::from(time).plus(local("nanos")))
}
