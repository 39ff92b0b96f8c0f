//! The routines of a recorder, which wraps a machine and writes its input as a script.
//!
//! A printer gives it the field `machine`, and two methods to write with:
//! `write_value(before, value)` and `end_line(text)`. A step is written before it is made, so that
//! the script of a crash ends with its cause.

use super::accessors::Setter;
use super::context::Context;
use super::statement::{
    Expr, Routine, Statement, Type, Unary, argument, cases, declare, either, local, nanos, returns,
    set, state, text, when,
};
use super::steps::Steps;
use super::ticks;
use crate::model::name::{as_label, as_word, shown};
use crate::model::time::SECOND;
use crate::model::{Comparison, EventId, Field, Kind, StateId, VariableId, limits};

use crate::script::RECORDING_HEADING;

pub struct Recorder {
    /// The first line of the script.
    pub heading: String,
    /// What follows once the machine has started. It may read the local `seed`.
    pub start: Vec<Statement>,
    pub routines: Vec<Routine>,
}

impl Recorder {
    pub fn new(
        context: &Context,
        steps: &Steps,
        advance: &Routine,
        setters: &[Setter],
        others: &[Routine],
    ) -> Self {
        let writer = Writer { context };
        let mut routines = ticks::routines(context, writer.tick(&steps.tick));
        routines.extend([advance.clone(), writer.send(&steps.send), writer.travel(&steps.travel)]);
        routines.extend(setters.iter().map(|setter| writer.setter(setter)));
        routines.extend(others.iter().filter(|it| !it.is_query).map(|it| {
            match it.takes(Type::Tuning) {
                true => writer.set_tuning(it),
                false => writer.reseed(it),
            }
        }));
        let start = writer.write_start();
        let call_start = vec![Statement::Call(start.name.clone(), arguments(&start))];
        routines.extend([start, writer.write_outcome(), writer.write_states()]);
        Self {
            heading: format!("{RECORDING_HEADING}{}", shown(&context.machine.name)),
            start: call_start,
            routines,
        }
    }
}

struct Writer<'a> {
    context: &'a Context<'a>,
}

impl Writer<'_> {
    fn tick(&self, tick: &Routine) -> Routine {
        // The most that a script can say. No `after` is longer.
        let longest = nanos(limits::DURATION_SECONDS * SECOND);
        let is_too_long = local("time").compared(Comparison::Greater, longest.clone());
        let mut with_time = vec![declare("time", Type::Nanos, local("nanos"))];
        with_time.extend(when(is_too_long, vec![set(local("time"), longest)]));
        with_time.extend([self.write("tick dt=", local("time"), Type::Nanos), self.end_line("s")]);
        let is_usual = local("nanos").equals(nanos(self.context.machine.tick_length()));
        let mut body = either(is_usual, vec![self.end_line("tick")], with_time);
        let (name, arguments) = ticks::exact_call(self.context, local("nanos"));
        body.extend(self.make_step(&name, arguments));
        Routine { body, ..tick.clone() }
    }

    fn send(&self, send: &Routine) -> Routine {
        let (context, machine) = (self.context, self.context.machine);
        let fields = |event: EventId| {
            let ids = machine[event].fields.iter().map(|field| field.variable);
            let each = ids.map(|id| {
                (as_word(&machine[id].name), Expr::Field(event, id), context.type_of(id))
            });
            (event, self.assignments(each))
        };
        let events = machine.event_ids().filter(|&id| !machine[id].fields.is_empty());
        let mut body = vec![self.write("send ", local("event"), Type::Event)];
        body.extend(context.cells.event.map(|_| Statement::OnEvent(events.map(fields).collect())));
        body.push(self.end_line(""));
        body.extend(self.make_step(&send.name, arguments(send)));
        Routine { body, ..send.clone() }
    }

    fn travel(&self, travel: &Routine) -> Routine {
        let context = self.context;
        let datum = |field: &Field| {
            let value = local("target").then(Unary::Datum(field.name.clone(), field.data_type));
            (as_label(&field.name).to_string(), value, Type::Plain(field.data_type))
        };
        let data = |&id: &StateId| {
            (vec![id], self.assignments(context.machine[id].fields.iter().map(datum)))
        };
        let state =
            if context.has_data() { local("target").then(Unary::State) } else { local("target") };
        let mut body = vec![self.write("travel ", state.clone(), Type::State)];
        body.extend(cases(state, context.names.structs.keys().map(data), Vec::new()));
        body.extend([self.end_line(""), Statement::Call(wrapped(&travel.name), arguments(travel))]);
        body.push(self.expect_states());
        Routine { body, ..travel.clone() }
    }

    /// Games set every parameter on every frame, so only a change is written.
    fn setter(&self, &Setter { variable, ref routine, renews }: &Setter) -> Routine {
        let (context, of_type) = (self.context, self.context.type_of(variable));
        let value =
            Expr::Query(wrapped(&context.names.variables[variable.index()].whole), Vec::new());
        let before = format!("set {} = ", as_word(&context.machine[variable].name));
        let line = vec![self.write(&before, value.clone(), of_type), self.end_line("")];
        let mut body = vec![Statement::Call(wrapped(&routine.name), arguments(routine))];
        if renews {
            body.extend(line);
        } else {
            body.insert(0, declare("old", of_type, value.clone()));
            body.extend(when(value.equals(local("old")).negated(), line));
        }
        Routine { body, ..routine.clone() }
    }

    fn set_tuning(&self, routine: &Routine) -> Routine {
        let (context, knobs) = (self.context, self.context.machine.knobs());
        let old = |id: VariableId| context.names.local("old", &context.names.variables[id.index()]);
        let mut body: Vec<_> = knobs
            .clone()
            .map(|id| declare(&old(id), context.type_of(id), context.variable(id)))
            .collect();
        body.push(Statement::Call(wrapped(&routine.name), arguments(routine)));
        body.extend(knobs.flat_map(|id| {
            when(context.variable(id).equals(local(&old(id))).negated(), self.tune_line(id))
        }));
        Routine { body, ..routine.clone() }
    }

    fn tune_line(&self, id: VariableId) -> Vec<Statement> {
        let (context, knob) = (self.context, &self.context.machine[id]);
        let before = format!("tune {} = ", as_word(&knob.name));
        match knob.kind {
            Kind::Duration { .. } => {
                vec![self.write(&before, context.variable(id), Type::Nanos), self.end_line("s")]
            }
            _ => vec![
                self.write(&before, context.as_public(id), context.public_type(id)),
                self.end_line(""),
            ],
        }
    }

    fn reseed(&self, routine: &Routine) -> Routine {
        let call = Statement::Call(wrapped(&routine.name), arguments(routine));
        Routine { body: [vec![call], self.seed_line()].concat(), ..routine.clone() }
    }

    fn seed_line(&self) -> Vec<Statement> {
        vec![self.write("seed ", local("seed"), Type::Seed), self.end_line("")]
    }

    /// Every knob is written, so that the script means the same once the defaults have changed.
    fn write_start(&self) -> Routine {
        let machine = self.context.machine;
        let mut body = if machine.has_luck() { self.seed_line() } else { Vec::new() };
        body.extend(machine.knobs().flat_map(|id| self.tune_line(id)));
        body.push(self.expect_states());
        let seed = machine.has_luck().then_some(("seed", Type::Seed));
        Routine::private(&self.context.names.fixed("write start"), seed.as_slice(), body)
    }

    /// Makes a step of the machine, and returns what that does.
    fn make_step(&self, name: &str, arguments: Vec<Expr>) -> [Statement; 2] {
        let taken = declare("taken", Type::BOOL, Expr::Query(wrapped(name), arguments));
        let outcome = Expr::Query(self.context.names.fixed("write outcome"), vec![local("taken")]);
        [taken, Statement::Return(outcome)]
    }

    fn write_outcome(&self) -> Routine {
        let names = &self.context.names;
        let body =
            [when(local("taken"), vec![self.expect_states()]), returns(local("taken"))].concat();
        Routine::private(&names.fixed("write outcome"), &[("taken", Type::BOOL)], body)
            .returning(Type::BOOL)
    }

    fn expect_states(&self) -> Statement {
        Statement::Call(self.context.names.fixed("write states"), Vec::new())
    }

    /// Every active leaf, so that a replay on another version of the machine fails where it first differs.
    fn write_states(&self) -> Routine {
        let (machine, names) = (self.context.machine, &self.context.names);
        let line = |state| vec![self.write("expect state ", state, Type::State), self.end_line("")];
        let if_active = |leaf| {
            let is_active = Expr::Query(wrapped(&names.fixed("is")), vec![state(leaf)]);
            when(is_active, line(state(leaf)))
        };
        let body = match machine.states.iter().any(|it| it.parallel) {
            true => machine
                .state_ids()
                .filter(|&id| machine[id].is_leaf())
                .flat_map(if_active)
                .collect(),
            false => line(Expr::Query(wrapped(&names.fixed("state")), Vec::new())),
        };
        Routine::private(&names.fixed("write states"), &[], body)
    }

    /// Writes ` height = low, damage = 12`.
    fn assignments(
        &self,
        each: impl Iterator<Item = (impl AsRef<str>, Expr, Type)>,
    ) -> Vec<Statement> {
        let written = each.enumerate().map(|(place, (name, value, of_type))| {
            let comma = if place == 0 { "" } else { "," };
            self.write(&format!("{comma} {} = ", name.as_ref()), value, of_type)
        });
        written.collect()
    }

    fn write(&self, before: &str, value: Expr, of_type: Type) -> Statement {
        let arguments = vec![text(before), value.then(Unary::Spelt(of_type))];
        Statement::Call(self.context.names.fixed("write value"), arguments)
    }

    fn end_line(&self, end: &str) -> Statement {
        Statement::Call(self.context.names.fixed("end line"), vec![text(end)])
    }
}

/// A member of the machine, as the recorder reaches it.
fn wrapped(member: &str) -> String {
    format!("machine.{member}")
}

/// Its parameters, to pass on.
fn arguments(routine: &Routine) -> Vec<Expr> {
    routine.parameters.iter().map(argument).collect()
}
