//! Expressions, statements, methods and comments.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::codegen::code::{Code, GAP, chained, commas, prose};
use crate::codegen::plan::Plan;
use crate::codegen::plan::statement::{
    Expr, Literal, NO_TIME, Range, Routine, Statement, TRUE, Type, Unary,
};
use crate::codegen::printer::{
    Binding, Choice, Place, Printer, RecorderSyntax, SaveSyntax, Text, grouped, tight,
};
use crate::model::name::as_string;
use crate::model::value::format_float;
use crate::model::{Comparison, DataType, Datum, EventId, StateId, VariableId};

#[derive(Clone, Copy)]
pub struct TypeScript<'a> {
    pub plan: &'a Plan<'a>,
    pub place: Place,
    /// Each value of `Data`, with its name. They are made once, so that a step allocates nothing.
    pub data_constants: &'a RefCell<BTreeMap<String, String>>,
}

impl TypeScript<'_> {
    pub fn write_routine(self, routine: &Routine, code: &mut Code) {
        write_doc(routine.doc.as_deref().unwrap_or_default(), code);
        let fills_in_data = routine.takes(Type::Target) && self.plan.has_data();
        let mut declared = routine.clone();
        for parameter in &mut declared.parameters {
            if fills_in_data && parameter.1 == Type::Target {
                "destination".clone_into(&mut parameter.0);
            } else if !routine.reads(parameter) {
                parameter.0.insert(0, '_');
            }
        }
        code.block(self.signature(&declared), |code| {
            if fills_in_data {
                code.line(format!("const target = {}(destination);", self.protected("toData")));
            }
            self.write_body(&routine.body, code);
        });
    }

    fn signature(self, routine: &Routine) -> String {
        let access = if routine.doc.is_some() { "" } else { "protected " };
        let get = if routine.is_query && routine.parameters.is_empty() { "get " } else { "" };
        let parameters = routine.parameters.iter().map(|(name, of_type)| match of_type {
            Type::Hooks => self.hooks_parameter(name),
            _ => format!("{name}: {}", self.type_name(*of_type)),
        });
        let returns = routine.returns.map_or("void".to_owned(), |it| self.type_name(it));
        format!("{access}{get}{}({}): {returns}", routine.name, commas(parameters))
    }

    /// It can be left out if the machine calls no actions.
    pub fn hooks_parameter(self, name: &str) -> String {
        format!("{name}{}: Hooks", self.if_no_actions("?"))
    }

    /// The parameters and the arguments of a start. A tuning comes last, and can be left out.
    pub fn start_inputs(self) -> [String; 2] {
        let machine = self.plan.machine;
        let seed = machine.has_luck().then(|| ("seed", "seed: number".to_owned()));
        let tuning =
            machine.has_knobs().then(|| ("tuning", "tuning: Tuning = Tuning.DEFAULT".to_owned()));
        let all: Vec<_> = seed
            .into_iter()
            .chain([("hooks", self.hooks_parameter("hooks"))])
            .chain(tuning)
            .collect();
        [commas(all.iter().map(|it| &it.1)), commas(all.iter().map(|it| it.0))]
    }

    fn if_no_actions(self, text: &str) -> &str {
        if self.plan.machine.hooks.is_empty() { text } else { "" }
    }

    /// The constant that lists all values of a union of names.
    pub fn list_of(self, of_type: Type) -> String {
        format!("all{}s", self.type_name(of_type))
    }

    pub fn data_field(&self, name: &String) -> &str {
        &self.plan.names.data[name].identifier.whole
    }

    pub fn field_name(&self, id: VariableId) -> &str {
        &self.plan.names.fields[&self.plan.machine[id].name].whole
    }

    pub fn write_data_constants(self, code: &mut Code) {
        let constants = self.data_constants.borrow();
        let by_name: BTreeMap<_, _> = constants.iter().map(|(value, name)| (name, value)).collect();
        if !by_name.is_empty() {
            code.blank();
        }
        by_name
            .iter()
            .for_each(|(name, value)| code.line(format!("const {name}: Data = {value};")));
    }

    /// From outside, brackets reach what is protected.
    fn protected(self, name: &str) -> String {
        match self.place {
            Place::Machine => format!("this.{name}"),
            Place::Recorder => format!("this.machine[{}]", as_string(name)),
            Place::Test => format!("machine[{}]", as_string(name)),
        }
    }

    fn write_switch<'b>(
        self,
        subject: &str,
        cases: impl Iterator<Item = (Vec<String>, &'b [Statement])>,
        code: &mut Code,
    ) {
        code.block(format!("switch ({subject})"), |code| {
            for (labels, body) in
                cases.filter(|(labels, body)| !labels.is_empty() || !body.is_empty())
            {
                let mut lines: Vec<_> =
                    labels.iter().map(|label| format!("case {label}:")).collect();
                let last = lines.pop().unwrap_or("default:".to_owned());
                lines.iter().for_each(|line| code.line(line));
                if body.iter().any(|it| matches!(it, Statement::Let(..))) {
                    code.block(last, |code| self.write_case(body, code));
                } else {
                    code.line(last);
                    code.indented(|code| self.write_case(body, code));
                }
            }
        });
    }
}

impl Printer for TypeScript<'_> {
    fn plan(&self) -> &Plan<'_> {
        self.plan
    }

    fn type_name(&self, of_type: Type) -> String {
        let name = match of_type {
            Type::Plain(DataType::Bool) => "boolean",
            Type::Plain(DataType::Int | DataType::Float) => "number",
            Type::Nanos | Type::Duration | Type::Count | Type::Fraction | Type::Seed => "number",
            Type::Tuning => "Tuning",
            Type::Plain(DataType::Text) => "string",
            Type::Enum(id) => &self.plan.names.enums[&id].name,
            Type::State => "State",
            Type::Event => "Event",
            Type::Animation => "Animation",
            Type::Data => "Data",
            Type::Optional(inner) => return format!("{} | null", self.type_name(*inner)),
            Type::Hooks => "Hooks",
            Type::Target => "Target",
            Type::Saved(shape) => return self.saved_type(shape),
            Type::List(shape, _) => return format!("{}[]", self.saved_type(shape)),
            Type::Outcome => "void",
        };
        name.to_owned()
    }

    fn literal(&self, literal: &Literal) -> String {
        let (machine, names) = (self.plan.machine, &self.plan.names);
        match literal {
            Literal::Plain(plain) => datum(plain),
            Literal::Variant(id, place) => as_string(&names.enums[id].values[*place]),
            Literal::Nanos(time) => grouped(*time),
            Literal::Fraction(fraction) => fraction.to_string(),
            Literal::Stopped => "Infinity".to_owned(),
            Literal::State(id) => as_string(&machine[*id].name),
            Literal::Animation(id) => as_string(&machine[*id].name),
            Literal::Event(id, values) if values.is_empty() => as_string(&machine[*id].name),
            Literal::Event(id, values) => {
                let fields = machine[*id].fields.iter().zip(values);
                let fields = fields.map(|(it, value)| {
                    format!("{}: {}", self.field_name(it.variable), self.literal(value))
                });
                object(
                    [format!("name: {}", as_string(&machine[*id].name))].into_iter().chain(fields),
                )
            }
            Literal::Data(id, passed) => {
                let value = self.data_literal(*id, passed);
                let mut constants = self.data_constants.borrow_mut();
                let name = names.local(
                    &format!("data {}", constants.len() + 1),
                    &names.state_words[id.index()],
                );
                constants.entry(value).or_insert(name).clone()
            }
            Literal::None => "null".to_owned(),
            Literal::Empty(Type::List(..)) => "[]".to_owned(),
            Literal::Empty(_) => "{}".to_owned(),
        }
    }

    fn helpers(&self) -> String {
        String::new()
    }

    fn tuning(&self, knobs: Vec<(&str, String)>) -> String {
        object(knobs.iter().map(|(name, it)| format!("{name}: {it}")))
    }

    fn if_queued(&self) -> [&'static [&'static str]; 2] {
        [&["const queued = queuedRolls.shift();", "if (queued !== undefined)"], &[]]
    }

    fn simple(&self, expr: &Expr) -> Text {
        match expr {
            Expr::Cell(id) => tight(self.protected(&format!("_{}", self.plan.cells[*id].name))),
            Expr::StackHasRoom => {
                (format!("this._depth < {}", self.plan.stack_size), Binding::Comparison)
            }
            Expr::StackHasStates => ("this._depth > 0".to_owned(), Binding::Comparison),
            Expr::Dt => ("nanos / 1e9".to_owned(), Binding::Arithmetic),
            _ => tight(if self.place == Place::Test { "log.step()" } else { "hooks" }),
        }
    }

    fn field(&self, event: EventId, field: VariableId) -> String {
        let name = as_string(&self.plan.machine[event].name);
        format!("(event as EventOf<{name}>).{}", self.field_name(field))
    }

    fn data(&self, id: StateId, values: Vec<String>) -> String {
        let fields = self.plan.machine[id].fields.iter().zip(values);
        let fields =
            fields.map(|(field, value)| format!("{}: {value}", self.data_field(&field.name)));
        object([format!("state: {}", self.state(id))].into_iter().chain(fields))
    }

    fn unary(&self, operator: &Unary, operand: &Expr) -> Text {
        let value = self.operand(operand, Binding::Tight);
        match operator {
            Unary::Not => tight(format!("!{value}")),
            Unary::Among(states) => {
                let tests =
                    states.iter().map(|&id| format!("({value} as State) === {}", self.state(id)));
                (
                    chained(tests, "||"),
                    if states.len() > 1 { Binding::Logic } else { Binding::Comparison },
                )
            }
            Unary::Some => tight(value),
            Unary::IsSome => (format!("{value} !== null"), Binding::Comparison),
            Unary::Duration => match *operand {
                _ if *operand == NO_TIME => tight("0"),
                _ => (format!("{value} / 1e9"), Binding::Arithmetic),
            },
            Unary::Nanos => tight(format!("toNanos({value})")),
            Unary::State => tight(format!("{value}.state")),
            Unary::Datum(name, data_type) => {
                let (name, of_type) = (as_string(self.data_field(name)), Type::Plain(*data_type));
                tight(format!("(valueIn({value}, {name}) as {})", self.type_name(of_type)))
            }
            Unary::Field(name) => tight(format!("{value}.{name}")),
            Unary::Part(key, of_type) => tight(self.part(&value, key, *of_type)),
            Unary::Spelt(of_type) => tight(self.spelt(&value, *of_type)),
            &Unary::Sum { amount, bound, .. } => {
                let (sign, stop) = if amount < 0 { ('-', "max") } else { ('+', "min") };
                tight(format!("Math.{stop}({value} {sign} {}, {bound})", amount.abs()))
            }
        }
    }

    /// The cast keeps the compiler from narrowing what a call in between may change.
    fn comparison(&self, left: &Expr, comparison: Comparison, right: &Expr) -> Text {
        if !comparison.is_equality() {
            return self.infix(left, comparison.symbol(), right, Binding::Comparison);
        }
        let (one, symbol, other) = (self.expr(left), comparison.symbol(), self.expr(right));
        (format!("({one} as unknown) {symbol}= {other}"), Binding::Comparison)
    }

    /// A number does not overflow, so only a difference has to stop.
    fn sum(&self, left: &Expr, right: &Expr, is_minus: bool) -> Text {
        match is_minus {
            true => tight(format!(
                "Math.max({}, 0)",
                self.infix(left, "-", right, Binding::Arithmetic).0
            )),
            false => self.infix(left, "+", right, Binding::Arithmetic),
        }
    }

    fn member(&self, name: &str) -> String {
        let is_protected = self.plan.queries.iter().any(|it| it.name == name && it.doc.is_none());
        match self.place {
            _ if is_protected => self.protected(name),
            Place::Test => format!("machine.{name}"),
            Place::Machine | Place::Recorder => format!("this.{name}"),
        }
    }

    fn declaration(&self, name: &str, of_type: Type, value: &str) -> String {
        format!("let {name}: {} = {value};", self.type_name(of_type))
    }

    fn hook_call(&self, method: &str, argument: Option<String>, is_optional: bool) -> String {
        let arguments = commas(["this".to_owned()].into_iter().chain(argument));
        let (if_given, if_present) = (self.if_no_actions("?"), if is_optional { "?." } else { "" });
        format!("hooks{if_given}.{method}{if_present}({arguments});")
    }

    fn write_comment(&self, text: &str, code: &mut Code) {
        prose(text).for_each(|line| code.verbatim(&format!("// {}", inert(&line))));
    }

    fn write_store(&self, place: &str, value: &str, range: &Range, code: &mut Code) {
        let mut within = value.to_owned();
        for (bound, stop) in [(&range.min, "max"), (&range.max, "min")] {
            if let Some(bound) = bound {
                within = format!("Math.{stop}({within},{GAP}{})", datum(bound));
            }
        }
        let within = match range.is_float {
            true => format!("Math.fround({within})"),
            false if range.min.is_some() && range.max.is_some() => format!("{within} | 0"),
            false => format!("whole({within})"),
        };
        let mut head = "if";
        if !range.is_float {
            // `Math.min` works on floats, and so is slow for a number that needs nothing done.
            let bounds = [(&range.min, ">="), (&range.max, "<=")].into_iter();
            let bounds = bounds.filter_map(|(it, symbol)| {
                Some(format!("{value} {symbol} {}", datum(it.as_ref()?)))
            });
            let fits =
                chained([format!("({value} | 0) === {value}")].into_iter().chain(bounds), "&&");
            code.line(format!("if ({fits}) {{"));
            code.indented(|code| code.line(format!("{place} = {value} | 0;")));
            head = "} else if";
        }
        code.block(format!("{head} (!Number.isNaN({value}))"), |code| {
            code.line(format!("{place} = {within};"))
        });
    }

    fn write_choice(&self, choice: Choice, code: &mut Code) {
        let Choice { subject, arms, otherwise, .. } = choice;
        if arms.iter().all(|arm| arm.guard == TRUE && !arm.states.is_empty()) {
            let labels = |states: &[_]| states.iter().map(|&id| self.state(id)).collect();
            let cases = arms.iter().map(|arm| (labels(&arm.states), &arm.body[..]));
            // The cast keeps the compiler from narrowing it.
            let cast = if matches!(subject, Expr::Local(_)) { "" } else { " as State" };
            let subject = format!("{}{cast}", self.expr(subject));
            return self.write_switch(&subject, cases.chain([(Vec::new(), otherwise)]), code);
        }
        self.write_choice_as_ifs(choice, code);
    }

    fn write_on_event(&self, cases: &[(EventId, Vec<Statement>)], code: &mut Code) {
        // As a string, it spares a warning where every event is always taken.
        let subject =
            if self.plan.cells.event.is_some() { "nameOf(event)" } else { "event as string" };
        let label = |id: &EventId| vec![as_string(&self.plan.machine[*id].name)];
        self.write_switch(subject, cases.iter().map(|(id, body)| (label(id), &body[..])), code);
    }

    fn each_state(&self, is_backwards: bool) -> String {
        let states = if is_backwards { "[...allStates].reverse()" } else { "allStates" };
        format!("for (const state of {states})")
    }

    fn test_loop(&self, times: u64, depth: usize) -> String {
        format!("for (let i{depth} = 0; i{depth} < {times}; i{depth}++)")
    }

    fn test_list(&self, _: Type, items: String) -> String {
        format!("[{items}]")
    }
}

fn object(fields: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", commas(fields))
}

fn datum(datum: &Datum) -> String {
    match *datum {
        Datum::Bool(flag) => flag.to_string(),
        Datum::Int(number) => number.to_string(),
        Datum::Float(number) => {
            let short = format_float(number);
            if short.parse() == Ok(f64::from(number)) {
                short
            } else {
                format!("Math.fround({short})")
            }
        }
        // The escapes of a script's strings are a subset of JavaScript's.
        Datum::Text(ref text) => as_string(text),
    }
}

/// Starts an item.
pub fn write_doc(text: &str, code: &mut Code) {
    code.blank();
    write_inner_doc(text, code);
}

pub fn write_inner_doc(text: &str, code: &mut Code) {
    match &prose(text).map(|line| inert(&line)).collect::<Vec<_>>()[..] {
        [] => {}
        [line] => code.verbatim(&format!("/** {line} */")),
        lines => {
            code.verbatim("/**");
            lines.iter().for_each(|line| code.verbatim(&format!(" * {line}")));
            code.verbatim(" */");
        }
    }
}

/// It cannot end its comment, or be a tag or a directive to the compiler.
fn inert(line: &str) -> String {
    line.replace("*/", "*\\/").replace('@', "\\@")
}
