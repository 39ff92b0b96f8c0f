//! Scripts as tests of the generated code.

use super::accessors::is_signal;
use super::context::Context;
use super::queries::Describer;
use super::statement::{Expr, FALSE, Literal, Statement, Unary, flag, nanos, state};
use super::ticks;
use super::tuning::public_value;
use crate::codegen::extras::{ScriptTest, file_name};
use crate::codegen::identifier::Identifier;
use crate::model::name::{clipped, shown};
use crate::model::value::whole;
use crate::model::{
    AnimationId, DataType, Datum, EventId, Nanos, StateId, Tuning, Value, VariableId,
};
use crate::script::Line as ScriptLine;
use crate::script::files::Places;
use crate::script::{Command, Expectation};

/// Characters of a script's line that a failure shows.
const SHOWN_CHARACTERS: usize = 80;

pub struct Test {
    pub name: Identifier,
    /// What comes before the start: the rolls that are queued.
    pub setup: Vec<Line>,
    /// None for the defaults.
    pub tuning: Option<Expr>,
    /// None if the machine does not roll.
    pub seed: Option<Expr>,
    pub lines: Vec<Line>,
}

pub enum Line {
    /// A call of the machine. Its hooks are a log, which is told that a step begins.
    Do(Statement),
    /// Rolls, for the log to queue.
    Queue(Vec<u32>),
    /// It stops early, before a round, if `until` holds.
    Repeat { times: u64, until: Expr, body: Vec<Line> },
    /// With the place and text of the script's line, for a failure to show.
    Expect(Claim, String),
}

pub enum Claim {
    Holds(Expr),
    /// The log's list `path` or `actions` holds these names.
    Logged(&'static str, Vec<String>),
    Calls(String, u64),
    /// A state of each suspended layer, from the bottom.
    Suspended(Vec<StateId>),
}

pub fn plan(describer: Describer, tests: &[ScriptTest]) -> Vec<Test> {
    let context = describer.context;
    let test = |(test, name): (&ScriptTest, &Identifier)| {
        let translator = Translator { context, describer, places: test.script.files.places() };
        translator.test(name, &test.script.lines)
    };
    tests.iter().zip(&context.names.tests).map(test).collect()
}

struct Translator<'a> {
    context: &'a Context<'a>,
    describer: Describer<'a>,
    places: Places<'a>,
}

impl Translator<'_> {
    fn test(&self, name: &Identifier, lines: &[ScriptLine]) -> Test {
        let (context, machine) = (self.context, self.context.machine);
        let (first, rest) = lines.split_at(lines.iter().take_while(|(it, _)| it.sets_up()).count());
        let (mut setup, mut tuning, mut seed) = (Vec::new(), Tuning::default(), 0);
        for line in first {
            match &line.0 {
                Command::Seed(given) => seed = *given,
                Command::Preset(place) => {
                    tuning = Tuning { preset: Some(*place), values: Vec::new() }
                }
                Command::Tune(values) => tuning.values.extend(values),
                _ => setup.extend(self.line(line)),
            }
        }
        let is_tuned = machine.has_knobs() && tuning != Tuning::default();
        Test {
            name: name.clone(),
            setup,
            tuning: is_tuned
                .then(|| Expr::Tuning(context.knob_values(&machine.values_with(&tuning)))),
            seed: machine.has_luck().then(|| nanos(seed.into())),
            lines: self.lines(rest),
        }
    }

    /// The other knobs stay as they are.
    fn tune(&self, given: &[(VariableId, Value)]) -> Vec<Line> {
        let context = self.context;
        let value = |id: VariableId| match given.iter().rfind(|(knob, _)| *knob == id) {
            Some(&(_, value)) => public_value(id, value),
            None => context.as_public(id),
        };
        let tuning = Expr::Tuning(context.machine.knobs().map(value).collect());
        let call = Statement::Call(context.names.fixed("set tuning"), vec![tuning]);
        Vec::from_iter(context.machine.has_knobs().then_some(Line::Do(call)))
    }

    fn lines(&self, lines: &[ScriptLine]) -> Vec<Line> {
        lines.iter().flat_map(|line| self.line(line)).collect()
    }

    fn line(&self, (command, span): &ScriptLine) -> Vec<Line> {
        let (context, tick) = (self.context, self.context.machine.tick_length());
        let step = |words: &str, input: Expr| {
            vec![Line::Do(Statement::Call(context.names.fixed(words), vec![input, Expr::Hooks]))]
        };
        let hold = |buttons: &[VariableId], is_held: bool| -> Vec<Line> {
            buttons.iter().filter_map(|&id| self.set(id, Value::Bool(is_held))).collect()
        };
        let expect = |claim: Claim| {
            let (file, line) = self.places.of(*span);
            let text = clipped(&command.spell(context.machine), SHOWN_CHARACTERS);
            Line::Expect(claim, format!("{}:{line}: {text}", shown(&file_name(file))))
        };
        match command {
            Command::Set(values) => {
                values.iter().filter_map(|&(id, it)| self.set(id, it)).collect()
            }
            Command::Send(event, fields) => step("send", self.event(*event, fields)),
            Command::Travel(state, passed) => step("travel", context.target(*state, passed)),
            Command::Tune(values) => self.tune(values),
            Command::Preset(place) => self.tune(&context.machine.presets[*place].values),
            Command::Seed(_) | Command::Roll(_) if !context.machine.has_luck() => Vec::new(),
            Command::Seed(seed) => vec![Line::Do(Statement::Call(
                context.names.fixed("reseed"),
                vec![nanos((*seed).into())],
            ))],
            Command::Roll(rolls) => vec![Line::Queue(rolls.clone())],
            Command::Load(_) | Command::Restart => Vec::new(),
            Command::Press(buttons) => hold(buttons, true),
            Command::Release(buttons) => hold(buttons, false),
            Command::Tap(buttons) => {
                let phase = |is_held| hold(buttons, is_held).into_iter().chain([self.tick(None)]);
                phase(true).chain(phase(false)).collect()
            }
            Command::Tick { count, dt } => repeat(*count, vec![self.tick(*dt)]),
            Command::Wait(time) => repeat(time.div_ceil(tick), vec![self.tick(None)]),
            Command::Repeat(times, body) => repeat(*times, self.lines(body)),
            Command::TickUntil { condition, within } => {
                let (times, until) = (within.div_ceil(tick), context.condition(condition, &()));
                let check = expect(Claim::Holds(until.clone()));
                vec![Line::Repeat { times, until, body: vec![self.tick(None)] }, check]
            }
            Command::Expect(expectation) => vec![expect(self.claim(expectation))],
        }
    }

    /// One at the machine's rate is given as a game would give it.
    fn tick(&self, dt: Option<Nanos>) -> Line {
        let usual = nanos(self.context.machine.tick_length()).then(Unary::Duration);
        let (name, arguments) = match dt {
            Some(dt) => ticks::exact_call(self.context, nanos(dt)),
            None => (self.context.names.fixed("tick"), vec![usual, Expr::Hooks]),
        };
        Line::Do(Statement::Call(name, arguments))
    }

    /// None if the machine does not hold it.
    fn set(&self, id: VariableId, value: Value) -> Option<Line> {
        let context = self.context;
        context.cells.variables.get(&id)?;
        let (verb, arguments) = match (is_signal(&context.machine[id].kind), value.is_true()) {
            (true, true) => ("set", Vec::new()),
            (true, false) => ("clear", Vec::new()),
            (false, _) => ("set", vec![Literal::of(id, value).into()]),
        };
        let setter = context.names.variables[id.index()].affixed(verb, "");
        Some(Line::Do(Statement::Call(setter, arguments)))
    }

    fn event(&self, id: EventId, given: &[(VariableId, Value)]) -> Expr {
        let values = self.context.machine[id].fields.iter().map(|field| {
            let given = given.iter().rfind(|(id, _)| *id == field.variable);
            Literal::of(field.variable, given.map_or(field.default, |&(_, value)| value))
        });
        Literal::Event(id, values.collect()).into()
    }

    fn claim(&self, expectation: &Expectation) -> Claim {
        let (context, machine) = (self.context, self.context.machine);
        match expectation {
            Expectation::State(id) => Claim::Holds(self.is(*id)),
            Expectation::Suspended(states) if !context.has_stack() => {
                Claim::Holds(flag(states.is_empty()))
            }
            Expectation::Suspended(states) => Claim::Suspended(states.clone()),
            Expectation::Path(path) => {
                Claim::Logged("path", path.iter().map(|&id| machine[id].name.clone()).collect())
            }
            Expectation::Actions(hooks) => {
                Claim::Logged("actions", hooks.iter().map(|&id| machine[id].clone()).collect())
            }
            Expectation::Calls(id, count) => Claim::Calls(machine[*id].clone(), *count),
            Expectation::Plays(Some(id)) => Claim::Holds(self.some_leaf_plays(Some(*id))),
            Expectation::Plays(None) => Claim::Holds(self.some_leaf_plays(None).negated()),
            Expectation::Data(name, datum) => Claim::Holds(self.has_datum(name, datum)),
            Expectation::That(condition) => Claim::Holds(context.condition(condition, &())),
        }
    }

    fn is(&self, id: StateId) -> Expr {
        Expr::Query(self.context.names.fixed("is"), vec![state(id)])
    }

    /// With none, any animation will do.
    fn some_leaf_plays(&self, animation: Option<AnimationId>) -> Expr {
        let (context, layout) = (self.context, &self.context.program.layout);
        Expr::any(layout.lane_ids().map(|lane| {
            let tip = Expr::from(context.cells.tip(lane));
            let playing = self.describer.animation_of(tip.clone());
            let plays = match animation {
                Some(_) => playing.equals(context.animation(animation)),
                None => playing.then(Unary::IsSome),
            };
            let leaves = layout[lane].tips.iter().filter(|&&id| context.machine[id].is_leaf());
            let is_at_leaf = (layout.lanes.len() > 1).then(|| tip.among(leaves.copied().collect()));
            Expr::all(is_at_leaf.into_iter().chain([plays]))
        }))
    }

    /// It is read from the last active state that has it.
    fn has_datum(&self, name: &String, datum: &Datum) -> Expr {
        let machine = self.context.machine;
        let types = &self.context.names.data[name].types;
        let holders = || types.iter().flat_map(|(of_type, it)| it.iter().map(|&id| (id, *of_type)));
        Expr::any(holders().map(|(holder, data_type)| {
            let Some(expected) = converted(datum, data_type) else { return FALSE };
            let later = holders().filter(|&(it, _)| it > holder && machine.can_coexist(it, holder));
            let is_last = Expr::all(later.map(|(id, _)| self.is(id).negated()));
            let data = self.describer.data_at(state(holder));
            let found = data.then(Unary::Datum(name.clone(), data_type));
            Expr::all([self.is(holder), is_last, found.equals(Literal::Plain(expected).into())])
        }))
    }
}

/// One name may be an int in one state and a float in another, and then either will do.
fn converted(datum: &Datum, data_type: DataType) -> Option<Datum> {
    match (datum, data_type) {
        (&Datum::Int(int), DataType::Float) if f64::from(int as f32) == f64::from(int) => {
            Some(Datum::Float(int as f32))
        }
        (&Datum::Float(float), DataType::Int) => whole(float.into()).map(Datum::Int),
        _ => (datum.data_type() == data_type).then(|| datum.clone()),
    }
}

fn repeat(times: u64, body: Vec<Line>) -> Vec<Line> {
    match times {
        0 => Vec::new(),
        1 => body,
        _ => vec![Line::Repeat { times, until: FALSE, body }],
    }
}
