//! Expressions, statements, methods and comments.

use crate::codegen::code::{BREAK, Code, GAP, chained, commas, prose};
use crate::codegen::identifier::with_small_start;
use crate::codegen::plan::Plan;
use crate::codegen::plan::statement::{
    Arm, Expr, Literal, NO_TIME, Range, Routine, Statement, TRUE, Type, Unary, size,
};
use crate::codegen::printer::{
    Binding, Choice, Printer, RecorderSyntax, SaveSyntax, Text, grouped, tight,
};
use crate::model::name::is_unprintable;
use crate::model::value::format_float;
use crate::model::{DataType, Datum, EventId, StateId, VariableId};

pub const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

pub const INLINE: &str = "[global::System.Runtime.CompilerServices.MethodImpl(\
    global::System.Runtime.CompilerServices.MethodImplOptions.AggressiveInlining)]";
/// The JIT inlines next to nothing unasked. These are the most statements for which it is asked:
/// a game calls a step in few places, and a step calls a helper in many.
const INLINED_STEP: usize = 64;
const INLINED_HELPER: usize = 8;

#[derive(Clone, Copy)]
pub struct CSharp<'a> {
    pub plan: &'a Plan<'a>,
    /// What comes before a member of the machine: nothing, or `machine.` in a test.
    pub receiver: &'static str,
    /// What comes between that and a cell: `machine.` in the recorder.
    pub holder: &'static str,
    /// The hooks, as an argument.
    pub hooks: &'static str,
}

impl CSharp<'_> {
    /// `access` is that of one which is not public.
    pub fn write_routine(self, routine: &Routine, access: &str, code: &mut Code) {
        write_doc(routine.doc.as_deref().unwrap_or_default(), code);
        let most = if routine.doc.is_some() { INLINED_STEP } else { INLINED_HELPER };
        if !routine.is_query && (2..=most).contains(&size(&routine.body)) {
            code.line(INLINE);
        }
        let signature = self.signature(routine, access);
        let body = |code: &mut Code| self.write_body(&routine.body, code);
        match &routine.body[..] {
            [Statement::Return(value)] if routine.is_query => {
                code.line(format!("{signature} =>{BREAK}{};", self.expr(value)));
            }
            _ if is_property(routine) => code.block(signature, |code| code.block("get", body)),
            _ => code.block(signature, body),
        }
    }

    pub fn signature(self, routine: &Routine, access: &str) -> String {
        let access = if routine.doc.is_some() { "public" } else { access };
        let readonly = if routine.is_query { " readonly" } else { "" };
        let head = format!("{access}{readonly} {} {}", self.return_type(routine), routine.name);
        let parameters = self.parameters(&routine.parameters);
        match routine.takes(Type::Hooks) {
            true if self.is_recorder() => format!("{head}({parameters}{})", self.hooks_default()),
            true => format!("{head}<H>({parameters}){GAP}where H : IHooks"),
            false if is_property(routine) => head,
            false => format!("{head}({parameters})"),
        }
    }

    /// It takes its hooks as an interface, where the machine is generic.
    fn is_recorder(self) -> bool {
        !self.holder.is_empty()
    }

    /// A recorder's hooks can be left out if the machine calls no actions.
    pub fn hooks_default(self) -> &'static str {
        if self.plan.machine.hooks.is_empty() { " = null" } else { "" }
    }

    pub fn return_type(self, routine: &Routine) -> String {
        routine.returns.map_or("void".to_owned(), |it| self.type_name(it))
    }

    pub fn parameters(self, parameters: &[(String, Type)]) -> String {
        commas(
            parameters
                .iter()
                .map(|(name, it)| format!("{} {}", self.type_name(*it), self.local(name))),
        )
    }

    /// The enum that lists names. For events with fields, that is not the type of an event.
    pub fn enum_name(self, of_type: Type) -> String {
        match of_type {
            Type::Event if self.plan.cells.event.is_some() => "EventKind".to_owned(),
            _ => self.type_name(of_type),
        }
    }

    pub fn event_kind(self, id: EventId) -> String {
        format!("{}.{}", self.enum_name(Type::Event), self.plan.names.events[id.index()].whole)
    }

    fn pattern(self, states: &[StateId]) -> String {
        chained(states.iter().map(|&id| self.state(id)), "or")
    }

    fn write_arm(self, pattern: &str, arm: &Arm, code: &mut Code) {
        let guard = (arm.guard != TRUE).then(|| format!("{BREAK}when {}", self.expr(&arm.guard)));
        self.write_section(
            &format!("case {pattern}{}:", guard.unwrap_or_default()),
            &arm.body,
            code,
        );
    }

    fn write_section(self, label: &str, body: &[Statement], code: &mut Code) {
        if body.iter().any(|it| matches!(it, Statement::Let(..))) {
            return code.block(label, |code| self.write_case(body, code));
        }
        code.line(label);
        code.indented(|code| self.write_case(body, code));
    }
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == word)
}

pub fn is_property(routine: &Routine) -> bool {
    routine.is_query && routine.parameters.is_empty()
}

/// The field of a cell.
pub fn field_of(name: &str) -> String {
    format!("_{}", with_small_start(name))
}

impl Printer for CSharp<'_> {
    fn plan(&self) -> &Plan<'_> {
        self.plan
    }

    fn type_name(&self, of_type: Type) -> String {
        let name = match of_type {
            Type::Plain(data_type) => data_type.name(),
            Type::Enum(id) => &self.plan.names.enums[&id].name,
            Type::Nanos => "ulong",
            Type::Duration | Type::Fraction => "double",
            Type::Seed => "uint",
            Type::Tuning => "Tuning",
            Type::Count => "int",
            Type::State => "State",
            Type::Event => "Event",
            // Both engines have a type `Animation`, and so has the machine a property.
            Type::Animation => "Clip",
            Type::Data => "Data",
            Type::Optional(inner) => return format!("{}?", self.type_name(*inner)),
            Type::Hooks if self.is_recorder() => "IHooks",
            Type::Hooks => "ref H",
            Type::Target => return self.type_name(self.plan.target_type()),
            Type::Saved(shape) => return self.saved_type(shape),
            Type::List(shape, _) => {
                return format!(
                    "global::System.Collections.Generic.List<{}>",
                    self.saved_type(shape)
                );
            }
            Type::Outcome => "void",
        };
        name.to_owned()
    }

    fn literal(&self, literal: &Literal) -> String {
        let names = &self.plan.names;
        match literal {
            Literal::Plain(plain) => datum(plain),
            Literal::Variant(id, place) => {
                format!("{}.{}", names.enums[id].name, names.enums[id].variants[*place].whole)
            }
            Literal::Nanos(time) => grouped(*time),
            Literal::Fraction(fraction) => format!("{fraction:?}"),
            Literal::Stopped => "ulong.MaxValue".to_owned(),
            Literal::State(id) => format!("State.{}", names.states[id.index()].whole),
            Literal::Animation(id) => format!("Clip.{}", names.animations[id.index()].whole),
            Literal::Event(id, values) => {
                let event = format!("Event.{}", names.events[id.index()].whole);
                let arguments = commas(values.iter().map(|value| self.literal(value)));
                if values.is_empty() { event } else { format!("{event}({arguments})") }
            }
            Literal::Data(id, passed) => self.data_literal(*id, passed),
            Literal::None => "null".to_owned(),
            Literal::Empty(_) => "new()".to_owned(),
        }
    }

    fn helpers(&self) -> String {
        "Nanos.".to_owned()
    }

    fn tuning(&self, knobs: Vec<(&str, String)>) -> String {
        format!(
            "new Tuning {{ {} }}",
            commas(knobs.iter().map(|(name, it)| format!("{name} = {it}")))
        )
    }

    fn if_queued(&self) -> [&'static [&'static str]; 2] {
        // .NET Standard 2.0 has no `TryDequeue`.
        const TEST: &str =
            "if (ScriptLog.Rolls.Count > 0 && ScriptLog.Rolls.Dequeue() is ulong queued)";
        [&["#if FSM_TESTS", TEST], &["#endif"]]
    }

    fn simple(&self, expr: &Expr) -> Text {
        match expr {
            Expr::Cell(id) => {
                let field = field_of(&self.plan.cells[*id].name);
                tight(self.member(&format!("{}{field}", self.holder)))
            }
            Expr::StackHasRoom => {
                (format!("depth < {}", self.plan.stack_size), Binding::Comparison)
            }
            Expr::StackHasStates => ("depth > 0".to_owned(), Binding::Comparison),
            Expr::Dt => ("nanos / 1e9".to_owned(), Binding::Arithmetic),
            _ => tight(self.hooks),
        }
    }

    fn local(&self, name: &str) -> String {
        if is_keyword(name) { format!("@{name}") } else { name.to_owned() }
    }

    fn field(&self, _: EventId, field: VariableId) -> String {
        format!("@event.Fields.{}", self.plan.names.variables[field.index()].whole)
    }

    fn data(&self, id: StateId, values: Vec<String>) -> String {
        let fields = self.plan.machine[id].fields.iter().zip(values);
        let fields = fields.map(|(it, value)| {
            format!("{} = {value}", self.plan.names.data[&it.name].getter(it.data_type))
        });
        let state = format!("State = {}", self.state(id));
        format!("new Data {{ {} }}", commas([state].into_iter().chain(fields)))
    }

    fn unary(&self, operator: &Unary, operand: &Expr) -> Text {
        let value = self.operand(operand, Binding::Tight);
        let test = |text: String| (text, Binding::Comparison);
        match operator {
            Unary::Not => match operand {
                Expr::Unary(Unary::Among(states), tip) if states.len() == 1 => {
                    test(format!("{} != {}", self.expr(tip), self.pattern(states)))
                }
                _ => tight(format!("!{value}")),
            },
            Unary::Among(states) if states.len() == 1 => {
                test(format!("{value} == {}", self.pattern(states)))
            }
            Unary::Among(states) => {
                (format!("{value} is {}", self.pattern(states)), Binding::Logic)
            }
            Unary::Some => tight(value),
            Unary::IsSome => test(format!("{value} != null")),
            Unary::Duration if *operand == NO_TIME => tight("0"),
            Unary::Duration => (format!("{value} / 1e9"), Binding::Arithmetic),
            Unary::Nanos => tight(format!("Nanos.Of({value})")),
            Unary::State => tight(format!("{value}.State")),
            Unary::Datum(name, data_type) => {
                let unwrap = if *data_type == DataType::Text { "" } else { ".GetValueOrDefault()" };
                tight(format!("{value}.{}{unwrap}", self.plan.names.data[name].getter(*data_type)))
            }
            Unary::Field(name) => tight(format!("{value}.{name}")),
            Unary::Part(key, of_type) => tight(self.part(&value, key, *of_type)),
            Unary::Spelt(of_type) => tight(self.spelt(&value, *of_type)),
            &Unary::Sum { amount, bound, is_wide } => {
                let (sign, stop) = if amount < 0 { ('-', "Max") } else { ('+', "Min") };
                let (cast, long) = if is_wide { ("(int)", "L") } else { ("", "") };
                tight(format!(
                    "{cast}global::System.Math.{stop}({value} {sign} {}{long}, {bound})",
                    amount.abs()
                ))
            }
        }
    }

    fn sum(&self, left: &Expr, right: &Expr, is_minus: bool) -> Text {
        let method = if is_minus { "Minus" } else { "Plus" };
        tight(format!("Nanos.{method}({}, {})", self.expr(left), self.expr(right)))
    }

    fn member(&self, name: &str) -> String {
        format!("{}{name}", self.receiver)
    }

    fn declaration(&self, name: &str, of_type: Type, value: &str) -> String {
        format!("{} {name} = {value};", self.type_name(of_type))
    }

    fn hook_call(&self, method: &str, argument: Option<String>, _: bool) -> String {
        format!("hooks.{method}({});", commas(["in this".to_owned()].into_iter().chain(argument)))
    }

    /// `Math.Max` of floats is slow, for the sake of NaN and negative zero.
    fn write_store(&self, place: &str, value: &str, range: &Range, code: &mut Code) {
        let mut within = String::new();
        for (bound, symbol) in [(&range.min, '<'), (&range.max, '>')] {
            if let Some(bound) = bound.as_ref().map(datum) {
                within += &format!("{value} {symbol} {bound} ? {bound}{GAP}: ");
            }
        }
        let store = format!("{place} = {within}{value};");
        if range.is_float {
            code.block(format!("if (!float.IsNaN({value}))"), |code| code.line(store));
        } else {
            code.line(store);
        }
    }

    fn write_choice(&self, choice: Choice, code: &mut Code) {
        code.block(format!("switch ({})", self.expr(choice.subject)), |code| {
            for arm in choice.arms {
                let states = if arm.states.is_empty() {
                    "State _".to_owned()
                } else {
                    self.pattern(&arm.states)
                };
                self.write_arm(&states, arm, code);
            }
            if !choice.otherwise.is_empty() {
                self.write_section("default:", choice.otherwise, code);
            }
        });
    }

    fn write_on_event(&self, cases: &[(EventId, Vec<Statement>)], code: &mut Code) {
        if let Some(arms) = self.plan.arms_by_event(cases) {
            return code.block("switch (_state, @event)", |code| {
                for (id, arm) in &arms {
                    let states = if arm.states.is_empty() {
                        "_".to_owned()
                    } else {
                        self.pattern(&arm.states)
                    };
                    self.write_arm(&format!("({states}, {})", self.event_kind(*id)), arm, code);
                }
            });
        }
        let kind = if self.plan.cells.event.is_some() { ".Kind" } else { "" };
        code.block(format!("switch (@event{kind})"), |code| {
            for (id, body) in cases {
                self.write_section(&format!("case {}:", self.event_kind(*id)), body, code);
            }
        });
    }

    /// Backwards, it ends by wrapping round.
    fn each_state(&self, is_backwards: bool) -> String {
        let count = self.plan.machine.states.len();
        match is_backwards {
            true => format!(
                "for (State state = (State){}; unchecked((uint)state) < {count}; state = unchecked(state - 1))",
                count - 1
            ),
            false => format!("for (State state = 0; (int)state < {count}; state++)"),
        }
    }

    fn test_loop(&self, times: u64, depth: usize) -> String {
        format!("for (long i{depth} = 0; i{depth} < {times}; i{depth}++)")
    }

    fn test_list(&self, of_type: Type, items: String) -> String {
        format!("new {}[] {{ {items} }}", self.type_name(of_type))
    }
}

pub fn datum(datum: &Datum) -> String {
    match *datum {
        Datum::Bool(flag) => flag.to_string(),
        Datum::Int(number) => number.to_string(),
        Datum::Float(number) => format!("{}f", format_float(number)),
        Datum::Text(ref text) => {
            let escaped = text.chars().map(|c| match c {
                '"' | '\\' => format!("\\{c}"),
                _ if is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
                _ => c.to_string(),
            });
            format!("\"{}\"", escaped.collect::<String>())
        }
    }
}

/// Starts an item.
pub fn write_doc(text: &str, code: &mut Code) {
    code.blank();
    write_inner_doc(text, code);
}

pub fn write_inner_doc(text: &str, code: &mut Code) {
    let escaped =
        |line: String| line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    match &prose(text).map(escaped).collect::<Vec<_>>()[..] {
        [] => {}
        [line] => code.verbatim(&format!("/// <summary>{line}</summary>")),
        lines => {
            code.verbatim("/// <summary>");
            lines.iter().for_each(|line| code.verbatim(&format!("/// {line}")));
            code.verbatim("/// </summary>");
        }
    }
}
