//! What the game can read and set besides the states: parameters, vars, timers and consts.

use super::context::Context;
use super::statement::{
    Expr, FALSE, Literal, NO_TIME, Routine, STOPPED, Statement, TRUE, Type, Unary, either, local,
    nanos, returns, set,
};
use crate::model::name::code as quoted;
use crate::model::value::whole;
use crate::model::{DataType, Datum, Kind, VariableId};

pub struct Setter {
    pub variable: VariableId,
    pub routine: Routine,
    /// Setting it again makes its age zero, so a recording has to say so.
    pub renews: bool,
}

pub struct Constant {
    pub name: String,
    pub doc: String,
    pub of_type: Type,
    pub value: Expr,
}

pub fn constants(context: &mut Context) -> Vec<Constant> {
    let machine = context.machine;
    let duration = |time| (Type::Duration, nanos(time).then(Unary::Duration));
    let plain = |datum: Datum| (Type::Plain(datum.data_type()), Literal::Plain(datum).into());
    let mut wanted = Vec::new();
    for constant in &machine.consts {
        let float = (constant.value as f32).clamp(f32::MIN, f32::MAX);
        let value = match (constant.duration, whole(constant.value)) {
            (Some(time), _) => duration(time),
            (None, Some(int)) if !constant.is_float => plain(Datum::Int(int)),
            (None, _) => plain(Datum::Float(float)),
        };
        wanted.push((&constant.name, format!("The const {}.", quoted(&constant.name)), value));
    }
    for timer in &machine.timers {
        let doc = format!("How long the timer {} lasts.", quoted(&timer.name));
        wanted.extend(timer.lasts.fixed().map(|lasts| (&timer.name, doc, duration(lasts))));
    }
    let names: Vec<&String> = wanted.iter().map(|(name, ..)| *name).collect();
    let names = context.names.constants(&names).into_iter().map(|it| it.whole);
    let rate = format!("One tick at the definition's rate of {} a second.", machine.tick_rate);
    let tick =
        (context.names.conventions.tick_length.to_owned(), (rate, duration(machine.tick_length())));
    let named =
        [tick].into_iter().chain(names.zip(wanted.into_iter().map(|(_, doc, it)| (doc, it))));
    named.map(|(name, (doc, (of_type, value)))| Constant { name, doc, of_type, value }).collect()
}

pub fn getters(context: &mut Context) -> Vec<Routine> {
    let public = |&id: &VariableId| (context.public_type(id), context.as_public(id));
    let values: Vec<_> = context.cells.variables.keys().map(public).collect();
    let (machine, cells) = (context.machine, &context.cells);
    let mut getters = Vec::new();
    let mut add = |name: String, doc: String, of_type: Type, body: Vec<Statement>| {
        getters.push(Routine::query(&name, &[], of_type, body).public(&doc));
    };
    for ((&id, &cell), (of_type, value)) in cells.variables.iter().zip(values) {
        let variable = &machine[id];
        let noun = match variable.kind {
            Kind::Trigger | Kind::Button | Kind::Cue => variable.kind.name(),
            _ => variable.role(),
        };
        let doc = format!("The {noun} {}.", quoted(&variable.name));
        add(cells[cell].name.clone(), doc, of_type, returns(value));
    }
    for (&id, &cell) in &cells.lengths {
        let doc = format!("What the timer {} was last started with.", quoted(&machine[id].name));
        add(
            cells[cell].name.clone(),
            doc,
            Type::Duration,
            returns(Expr::from(cell).then(Unary::Duration)),
        );
    }
    for (timer, &cell) in machine.timers.iter().zip(&cells.timers) {
        let (name, left) = (quoted(&timer.name), Expr::from(cell));
        let [none, some] = [NO_TIME, left.clone()].map(|it| returns(it.then(Unary::Duration)));
        add(
            context.names.member(&format!("{} left", timer.name)),
            format!("What the timer {name} has left to run. Zero unless it is running."),
            Type::Duration,
            either(left.clone().equals(STOPPED), none, some),
        );
        add(
            context.names.member(&format!("{} expired", timer.name)),
            format!("Whether the timer {name} has run out, and not been started or stopped since."),
            Type::Plain(DataType::Bool),
            returns(left.equals(NO_TIME)),
        );
    }
    if let Some(cell) = cells.event {
        let doc = "The event that is being handled, for a hook to read.".to_owned();
        add(cells[cell].name.clone(), doc, cells[cell].of_type, returns(cell));
    }
    getters
}

pub fn setters(context: &Context) -> Vec<Setter> {
    let mut setters = Vec::new();
    for &id in context.cells.variables.keys() {
        let variable = &context.machine[id];
        let name = quoted(&variable.name);
        let mut add = |verb: &str, doc: String, value: Expr| {
            let parameter = (value == local("value")).then(|| ("value", context.type_of(id)));
            let renews = value == TRUE && variable.lasts.is_some();
            let method = context.names.variables[id.index()].affixed(verb, "");
            let body =
                note_press(context, id).into_iter().chain(context.store(id, value)).collect();
            let routine = Routine::private(&method, parameter.as_slice(), body).public(&doc);
            setters.push(Setter { variable: id, routine, renews });
        };
        let doc = match variable.kind {
            Kind::Duration { .. } | Kind::Percentage { .. } => continue,
            _ if !variable.is_parameter() => continue,
            Kind::Trigger if variable.lasts.is_some() => {
                format!("Sets {name}, until a transition that names it is taken or it grows old.")
            }
            Kind::Trigger => format!("Sets {name}, until a transition that names it is taken."),
            Kind::Cue => match variable.within.map(|id| quoted(&context.machine[id].name)) {
                Some(state) => {
                    format!("Sets {name}, until {state} or a state below it is entered.")
                }
                None => format!("Sets {name}, until a state is entered."),
            },
            Kind::Button => format!("Sets whether {name} is held."),
            Kind::Float { .. } => format!("Sets {name}, within its range. NaN is ignored."),
            Kind::Int { .. } => format!("Sets {name}, within its range."),
            Kind::Bool | Kind::Enum { .. } => format!("Sets {name}."),
        };
        if is_signal(&variable.kind) {
            add("set", doc, TRUE);
            add("clear", format!("Clears {name}."), FALSE);
        } else {
            add("set", doc, local("value"));
        }
    }
    setters
}

/// So that `advance` knows of a press that is over before the next tick.
fn note_press(context: &Context, id: VariableId) -> Option<Statement> {
    let &went_down = context.cells.went_down.get(&id)?;
    let is_press = Expr::all([local("value"), context.variable(id).negated()]);
    Some(set(went_down, Expr::any([went_down.into(), is_press])))
}

/// A trigger or a cue, which is set and cleared rather than given a value.
pub fn is_signal(kind: &Kind) -> bool {
    matches!(kind, Kind::Trigger | Kind::Cue)
}
