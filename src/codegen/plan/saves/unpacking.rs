//! The routines that put a save back.

use super::maps::{datum, other_visits, suspended_layers};
use super::saver::Saver;
use crate::codegen::plan::context::Context;
use crate::codegen::plan::lifecycle::{FIRST, Moves};
use crate::codegen::plan::queries::Describer;
use crate::codegen::plan::statement::{
    Expr, Literal, NO_TIME, NONE, Part, Routine, Shape, Statement, TRUE, Type, Unary, all_cases,
    cases, declare, local, set, state, when,
};
use crate::model::{Field, StateId};
use crate::program::LaneId;

impl Saver<'_> {
    pub fn unpacking(&self) -> Vec<Routine> {
        let (context, names) = (self.context, &self.names);
        let mut visit = vec![("state", Type::State), ("nanos", Type::Nanos)];
        visit.extend(context.stores_animation().then_some(("animation", Type::ANIMATION_OR_NONE)));
        visit.extend(context.has_data().then_some(("entries", Type::Saved(Shape::DATA))));
        let routines = [
            Routine::private(
                &names.unpack_all,
                &[("save", Type::Saved(Shape::Save))],
                self.unpack_all(),
            ),
            Routine::private(
                &names.unpack_layer,
                &[("layer", Type::Saved(Shape::Layer))],
                self.unpack_layer(),
            ),
            Routine::private(
                &names.unpack_visit,
                &visit,
                [self.unpack_data(), restore_visit(self.describer)].concat(),
            ),
        ];
        let select = context
            .is_nested()
            .then(|| Routine::private(&names.select, &visit[..1], select_state(context)));
        routines.into_iter().map(|it| it.returning(Type::Outcome)).chain(select).collect()
    }

    fn unpack_all(&self) -> Vec<Statement> {
        let unpack = |layer| Statement::Try(self.names.unpack_layer.clone(), vec![layer]);
        let mut body = Vec::new();
        if self.context.has_stack() {
            let refusal = Statement::Refuse("too many states are suspended");
            let mut each = when(Expr::StackHasRoom.negated(), vec![refusal]);
            each.push(unpack(local("layer")));
            each.push(Statement::Call(self.moves.names.push_layer.clone(), Vec::new()));
            let layers = part("save", "suspended", suspended_layers(self.context));
            body.push(Statement::Each("layer", Shape::Layer, layers, each));
        }
        body.push(unpack(part("save", "active", Type::Saved(Shape::Layer))));
        body.extend(self.maps.sections.iter().flat_map(|it| it.load(self.context, "save")));
        body
    }

    fn unpack_layer(&self) -> Vec<Statement> {
        let mut body: Vec<_> =
            self.maps.of_a_layer.iter().flat_map(|it| it.load(self.context, "layer")).collect();
        body.push(declare("leaf", Type::State, part("layer", "state", Type::State)));
        if !self.context.is_nested() {
            body.push(self.unpack_visit(local("leaf"), Some("layer")));
            return body;
        }
        let select = |state| Statement::Call(self.names.select.clone(), vec![state]);
        body.extend(clear_layer(self.moves));
        body.push(self.each_other(vec![select(part("visit", "state", Type::State))]));
        body.push(select(local("leaf")));
        body.extend(trim_regions(self.context));
        body.push(Statement::EachActiveBackwards(self.find_visit()));
        body
    }

    /// A state that is active now, and was not saved, is as if it had just been entered.
    fn find_visit(&self) -> Vec<Statement> {
        let (state, found) = (local("state"), local("found"));
        let unpack = |record| self.unpack_visit(state.clone(), record);
        let fits = Expr::all([
            found.clone().negated(),
            part("visit", "state", Type::State).equals(state.clone()),
        ]);
        let mut body = vec![declare("found", Type::BOOL, state.clone().equals(local("leaf")))];
        body.extend(when(found.clone(), vec![unpack(Some("layer"))]));
        body.push(
            self.each_other(when(fits, vec![set(found.clone(), TRUE), unpack(Some("visit"))])),
        );
        body.extend(when(found.negated(), vec![unpack(None)]));
        body
    }

    fn each_other(&self, body: Vec<Statement>) -> Statement {
        Statement::Each(
            "visit",
            Shape::Visit,
            part("layer", "others", other_visits(self.context)),
            body,
        )
    }

    /// Unpacks the visit to `state` that a record has, or else a new one.
    fn unpack_visit(&self, state: Expr, record: Option<&str>) -> Statement {
        let saved = |key, of_type, new| record.map_or(new, |record| part(record, key, of_type));
        let data = Type::Saved(Shape::DATA);
        let mut arguments = vec![state, saved("time_ns", Type::Nanos, NO_TIME)];
        arguments.extend(
            self.context
                .stores_animation()
                .then(|| saved("animation", Type::ANIMATION_OR_NONE, NONE)),
        );
        arguments.extend(
            self.context.has_data().then(|| saved("data", data, Literal::Empty(data).into())),
        );
        Statement::Try(self.names.unpack_visit.clone(), arguments)
    }

    /// Declares the local `data`, from the `entries` that were saved for `state`.
    fn unpack_data(&self) -> Vec<Statement> {
        let context = self.context;
        if !context.has_data() {
            return Vec::new();
        }
        let value = |field: &Field| {
            let default = field.default.clone().map(|it| Literal::Plain(it).into());
            let part = Part { default, ..datum(context, &field.name, field.data_type) };
            Expr::Entry(Shape::DATA, Box::new(local("entries")), Box::new(part))
        };
        let load = |&id: &StateId| {
            let values = context.machine[id].fields.iter().map(value).collect();
            (vec![id], vec![set(local("data"), Expr::Data(id, values))])
        };
        let bare = Expr::Query(self.moves.names.default_data.clone(), vec![local("state")]);
        let mut body = vec![declare("data", Type::Data, bare)];
        body.extend(cases(local("state"), context.names.structs.keys().map(load), Vec::new()));
        body
    }
}

/// Of the record in a local.
fn part(record: &str, key: &'static str, of_type: Type) -> Expr {
    local(record).then(Unary::Part(key, of_type))
}

/// The tip of its lane when a state is entered and nothing is remembered.
fn default_tip(context: &Context, mut id: StateId) -> StateId {
    while let Some(initial) = context.machine[id].initial {
        id = initial;
    }
    id
}

/// Leaves no state active but those that are entered by default.
fn clear_layer(moves: Moves) -> Vec<Statement> {
    let (context, cells) = (moves.context, &moves.context.cells);
    let mut body = vec![set(cells.time(LaneId::TOP), NO_TIME)];
    body.extend(moves.empty_slots());
    for lane in context.program.layout.lane_ids() {
        let Some(region) = context.program.layout[lane].region else { continue };
        body.push(set(cells.tip(lane), state(default_tip(context, region))));
        body.push(set(cells.time(lane), NO_TIME));
    }
    body
}

/// Makes the local `state` active in place of its rivals.
fn select_state(context: &Context) -> Vec<Statement> {
    let machine = context.machine;
    let select = |id: StateId| {
        let tip = default_tip(context, id);
        let own = set(context.tip_near(id), if tip == id { local("state") } else { state(tip) });
        let parallels = machine.lineage(id).skip(1).filter(|&outer| machine[outer].parallel);
        let outer = parallels.map(|parallel| set(context.tip_near(parallel), state(parallel)));
        (vec![id], outer.chain([own]).collect())
    };
    all_cases(local("state"), machine.state_ids().map(select).collect())
}

/// Switches off the regions of parallel states that are not active.
fn trim_regions(context: &Context) -> Vec<Statement> {
    let machine = context.machine;
    let mut body = Vec::new();
    for parallel in machine.state_ids().filter(|&id| machine[id].parallel) {
        let regions = machine[parallel].children.iter();
        let off = regions.map(|&region| set(context.tip_near(region), state(parallel)));
        body.extend(when(context.is_active(parallel).negated(), off.collect()));
    }
    body
}

fn restore_visit(describer: Describer) -> Vec<Statement> {
    let (context, cells) = (describer.context, &describer.context.cells);
    let mut in_slots = Vec::new();
    let mut times = Vec::new();
    for (slot, states) in describer.slots() {
        let data = cells.data.get(&slot).map(|&cell| set(cell, local("data")));
        let animation = cells.animations.get(&slot).map(|&cell| set(cell, local("animation")));
        let (lane, first) = (context.lane_of(states[0]), states[0]);
        let (outer, tips): (Vec<_>, Vec<_>) =
            states.iter().partition(|&&id| context.machine[id].initial.is_some());
        times.push((tips, vec![set(cells.time(lane), local("nanos"))]));
        if let Some(&head_start) = cells.head_starts.get(&slot) {
            // The states further in are back already, and its own head start is still zero.
            let lead = local("nanos").minus(context.time_at_depth_of(first));
            times.push((outer, vec![set(head_start, lead)]));
        }
        in_slots.push((states, data.into_iter().chain(animation).collect::<Vec<_>>()));
    }
    if context.is_nested() {
        return [times, in_slots].map(|each| cases(local("state"), each, Vec::new())).concat();
    }
    let tip = set(context.tip_near(FIRST), local("state"));
    [tip].into_iter().chain(times.into_iter().chain(in_slots).flat_map(|(_, it)| it)).collect()
}
