//! Expressions, statements, routines and comments.

use super::table::Table;
use crate::codegen::code::{BREAK, Code, GAP, chained, commas, prose};
use crate::codegen::plan::Plan;
use crate::codegen::plan::statement::{
    Arm, Expr, Literal, NO_TIME, Range, Routine, Statement, TRUE, Type, Unary,
};
use crate::codegen::printer::{
    Binding, Choice, Printer, RecorderSyntax, SaveSyntax, Text, grouped, tight,
};
use crate::model::name::as_string;
use crate::model::{DataType, Datum, EventId, StateId, VariableId};

/// Spelt out because an import could clash with one beside an `include!`.
const DURATION: &str = "core::time::Duration";

#[derive(Clone, Copy)]
pub struct Rust<'a> {
    pub plan: &'a Plan<'a>,
    /// What leads to the file's types from the module that is being written.
    pub path: &'static str,
    pub receiver: &'static str,
    /// What comes between the receiver and a cell: `machine.` in the recorder.
    pub holder: &'static str,
    pub hooks: &'static str,
}

impl<'a> Rust<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, path: "", receiver: "self", holder: "", hooks: "hooks" }
    }

    pub fn write_routine(self, routine: &Routine, code: &mut Code) {
        self.start_routine(routine, code);
        code.block(self.signature(routine), |code| {
            if routine.takes(Type::Target) {
                code.line(format!("let target: {}Target = target.into();", self.path));
            }
            self.write_block(&routine.body, true, code);
            if routine.returns == Some(Type::Outcome) {
                code.line("Ok(())");
            }
        });
    }

    pub fn start_routine(self, routine: &Routine, code: &mut Code) {
        write_doc(routine.doc.as_deref().unwrap_or_default(), code);
        if !routine.is_query || !routine.parameters.is_empty() {
            code.line("#[inline]");
        }
    }

    pub fn signature(self, routine: &Routine) -> String {
        // `==` on states is not `const`, and a nested machine's queries use it.
        let is_const = routine.is_query && routine.parameters.is_empty() && !self.plan.is_nested();
        let public = if routine.doc.is_some() { "pub " } else { "" };
        let keyword = if is_const { "const fn" } else { "fn" };
        let generics = if routine.takes(Type::Hooks) { "<H: Hooks + ?Sized>" } else { "" };
        let receiver = if routine.is_query { "&self" } else { "&mut self" };
        let typed = routine.parameters.iter().map(|(name, of_type)| {
            let mutable = if routine.sets_flag(name) { "mut " } else { "" };
            format!("{mutable}{name}: {}", self.type_name(*of_type))
        });
        let parameters = commas([receiver.to_owned()].into_iter().chain(typed));
        let returns = routine.returns.map(|it| format!("{GAP}-> {}", self.type_name(it)));
        format!(
            "{public}{keyword} {}{generics}({parameters}){}",
            routine.name,
            returns.unwrap_or_default()
        )
    }

    /// The variant of `Data` for a state, with `inner` for its data if it has any.
    pub fn data_variant(self, id: StateId, inner: &str) -> String {
        let variant = format!("{}Data::{}", self.path, self.plan.names.states[id.index()].whole);
        if self.plan.names.structs.contains_key(&id) {
            format!("{variant}({inner})")
        } else {
            variant
        }
    }

    pub fn data_field(self, name: &String) -> &'a str {
        &self.plan.names.data[name].identifier.whole
    }

    /// An event, with a value or a pattern for each of its fields.
    fn event(self, id: EventId, values: impl IntoIterator<Item = String>) -> String {
        let (machine, names) = (self.plan.machine, &self.plan.names);
        let variant = format!("{}Event::{}", self.path, names.events[id.index()].whole);
        if machine[id].fields.is_empty() {
            return variant;
        }
        let fields =
            machine[id].fields.iter().map(|it| &names.fields[&machine[it.variable].name].whole);
        format!(
            "{variant} {}",
            braced(fields.zip(values).map(|(name, it)| format!("{name}: {it}")))
        )
    }

    /// It binds each field to what `Printer::field` calls it.
    fn event_pattern(self, id: EventId) -> String {
        self.event(id, self.plan.machine[id].fields.iter().map(|it| self.field(id, it.variable)))
    }

    fn pattern(self, states: &[StateId]) -> String {
        if states.is_empty() {
            return "_".to_owned();
        }
        chained(states.iter().map(|&id| self.state(id)), "|")
    }

    fn guarded(self, pattern: String, guard: &Expr) -> String {
        if *guard == TRUE { pattern } else { format!("{pattern}{BREAK}if {}", self.expr(guard)) }
    }

    fn write_by_state_and_event(self, arms: &[(EventId, Arm)], code: &mut Code) {
        if let Some(table) = Table::of(&self, arms) {
            return table.write(code);
        }
        code.block("match (self.state, event)", |code| {
            for (id, arm) in arms {
                let pattern =
                    format!("({}, {})", self.pattern(&arm.states), self.event_pattern(*id));
                self.write_arm(&self.guarded(pattern, &arm.guard), &arm.body, false, code);
            }
            code.line("_ => {}");
        });
    }

    fn write_arm(self, head: &str, body: &[Statement], is_last: bool, code: &mut Code) {
        match body {
            [] => code.line(format!("{head} => {{}}")),
            [Statement::Return(value)] if is_last => {
                code.line(format!("{head} =>{BREAK}{},", self.expr(value)))
            }
            [Statement::Set(place, value)] => {
                code.line(format!("{head} =>{BREAK}{} = {},", self.expr(place), self.expr(value)));
            }
            [Statement::Call(name, arguments)] => {
                code.line(format!("{head} =>{BREAK}{},", self.call(name, arguments)));
            }
            [Statement::Hook { method, argument, .. }] => {
                let call = self.hook_call(method, argument.as_ref().map(|it| self.expr(it)), false);
                code.line(format!("{head} =>{BREAK}{},", call.trim_end_matches(';')));
            }
            _ => code.block(format!("{head} =>"), |code| self.write_block(body, is_last, code)),
        }
    }
}

impl Printer for Rust<'_> {
    fn plan(&self) -> &Plan<'_> {
        self.plan
    }

    fn type_name(&self, of_type: Type) -> String {
        let own = |name: &str| format!("{}{name}", self.path);
        match of_type {
            Type::Plain(DataType::Bool) => "bool".to_owned(),
            Type::Plain(DataType::Int) => "i32".to_owned(),
            Type::Plain(DataType::Float) => "f32".to_owned(),
            Type::Plain(DataType::Text) => "&'static str".to_owned(),
            Type::Enum(id) => own(&self.plan.names.enums[&id].name),
            Type::Nanos => "u64".to_owned(),
            Type::Duration => DURATION.to_owned(),
            Type::Count | Type::Seed => "u32".to_owned(),
            Type::Fraction => "f64".to_owned(),
            Type::Tuning => own("Tuning"),
            Type::State => own("State"),
            Type::Event => own("Event"),
            Type::Animation => own("Animation"),
            Type::Data => own("Data"),
            Type::Optional(inner) => format!("Option<{}>", self.type_name(*inner)),
            Type::Hooks => "&mut H".to_owned(),
            Type::Target => format!("impl Into<{}>", own("Target")),
            Type::Saved(shape) => self.saved_type(shape),
            Type::List(shape, room) => format!("List<{}, {room}>", self.saved_type(shape)),
            Type::Outcome => "Result<(), &'static str>".to_owned(),
        }
    }

    fn literal(&self, literal: &Literal) -> String {
        let names = &self.plan.names;
        let variant = |of_type, name: &str| format!("{}::{name}", self.type_name(of_type));
        match literal {
            Literal::Plain(plain) => datum(plain),
            Literal::Variant(id, place) => {
                variant(Type::Enum(*id), &names.enums[id].variants[*place].whole)
            }
            Literal::Nanos(time) => grouped(*time),
            Literal::Fraction(fraction) => format!("{fraction:?}"),
            Literal::Stopped => "u64::MAX".to_owned(),
            Literal::State(id) => variant(Type::State, &names.states[id.index()].whole),
            Literal::Animation(id) => variant(Type::Animation, &names.animations[id.index()].whole),
            Literal::Event(id, values) => self.event(*id, values.iter().map(|it| self.literal(it))),
            Literal::Data(id, passed) => self.data_literal(*id, passed),
            Literal::None => "None".to_owned(),
            Literal::Empty(of_type) => format!("<{}>::default()", self.type_name(*of_type)),
        }
    }

    fn helpers(&self) -> String {
        format!("{}numbers::", self.path)
    }

    fn tuning(&self, knobs: Vec<(&str, String)>) -> String {
        format!(
            "{}Tuning {}",
            self.path,
            braced(knobs.iter().map(|(name, it)| format!("{name}: {it}")))
        )
    }

    fn if_queued(&self) -> [&'static [&'static str]; 2] {
        [&["#[cfg(test)]", "if let Some(queued) = script_tests::next_roll()"], &[]]
    }

    fn simple(&self, expr: &Expr) -> Text {
        let top = self.plan.stack_size.saturating_sub(1);
        tight(match expr {
            Expr::Cell(id) => self.member(&format!("{}{}", self.holder, self.plan.cells[*id].name)),
            Expr::StackHasRoom => self.member(&format!("suspended[{top}].is_none()")),
            Expr::StackHasStates => self.member("suspended[0].is_some()"),
            Expr::Dt => "dt".to_owned(),
            _ => self.hooks.to_owned(),
        })
    }

    fn field(&self, _: EventId, field: VariableId) -> String {
        let names = &self.plan.names;
        names.local("sent", &names.fields[&self.plan.machine[field].name])
    }

    fn data(&self, id: StateId, values: Vec<String>) -> String {
        let name = self.plan.names.structs.get(&id).map_or("", String::as_str);
        let fields = self.plan.machine[id].fields.iter().zip(values);
        let fields =
            fields.map(|(field, value)| format!("{}: {value}", self.data_field(&field.name)));
        self.data_variant(id, &format!("{}{name} {}", self.path, braced(fields)))
    }

    fn unary(&self, operator: &Unary, operand: &Expr) -> Text {
        let value = self.operand(operand, Binding::Tight);
        tight(match operator {
            Unary::Not => format!("!{value}"),
            Unary::Among(states) => format!("matches!({value},{GAP}{})", self.pattern(states)),
            Unary::Some => format!("Some({value})"),
            Unary::IsSome => format!("{value}.is_some()"),
            Unary::Duration if *operand == NO_TIME => format!("{DURATION}::ZERO"),
            Unary::Duration => format!("{DURATION}::from_nanos({value})"),
            Unary::Nanos => {
                let nanos = format!("{value}.as_nanos().min(u64::MAX as u128) as u64");
                return (nanos, Binding::Arithmetic);
            }
            Unary::State => format!("{value}.state()"),
            Unary::Datum(name, data_type) => {
                format!(
                    "{value}.{}().unwrap_or_default()",
                    self.plan.names.data[name].getter(*data_type)
                )
            }
            Unary::Field(name) => format!("{value}.{name}"),
            Unary::Part(key, of_type) => self.part(&value, key, *of_type),
            Unary::Spelt(of_type) => self.spelt(&value, *of_type),
            &Unary::Sum { amount, bound, is_wide } => {
                let (sign, stop) = if amount < 0 { ('-', "max") } else { ('+', "min") };
                match is_wide {
                    true => {
                        format!("({value} as i64 {sign} {}).{stop}({bound}) as i32", amount.abs())
                    }
                    false => format!(
                        "({value} {sign} {}).{stop}({})",
                        amount.abs(),
                        datum(&Datum::Int(bound))
                    ),
                }
            }
        })
    }

    fn sum(&self, left: &Expr, right: &Expr, is_minus: bool) -> Text {
        let method = if is_minus { "saturating_sub" } else { "saturating_add" };
        let suffix = if matches!(left, Expr::Literal(_)) { "_u64" } else { "" };
        tight(format!("{}{suffix}.{method}({})", self.expr(left), self.expr(right)))
    }

    fn member(&self, name: &str) -> String {
        format!("{}.{name}", self.receiver)
    }

    fn query(&self, name: &str, arguments: &[Expr]) -> String {
        self.call(name, arguments)
    }

    fn head(&self, keyword: &str, test: &str) -> String {
        format!("{keyword} {test}")
    }

    fn declaration(&self, name: &str, _: Type, value: &str) -> String {
        format!("let mut {name} = {value};")
    }

    fn returned(&self, value: &str, is_last: bool) -> String {
        if is_last { value.to_owned() } else { format!("return {value};") }
    }

    fn hook_call(&self, method: &str, argument: Option<String>, _: bool) -> String {
        format!("hooks.{method}({});", commas(["self".to_owned()].into_iter().chain(argument)))
    }

    fn write_store(&self, place: &str, value: &str, range: &Range, code: &mut Code) {
        let store = match (range.min.as_ref().map(datum), range.max.as_ref().map(datum)) {
            (Some(min), Some(max)) => format!("{place} = {value}.clamp({min}, {max});"),
            (Some(min), None) => format!("{place} = {value}.max({min});"),
            (None, Some(max)) => format!("{place} = {value}.min({max});"),
            (None, None) => format!("{place} = {value};"),
        };
        if range.is_float {
            code.block(format!("if !{value}.is_nan()"), |code| code.line(store));
        } else {
            code.line(store);
        }
    }

    fn write_choice(&self, choice: Choice, code: &mut Code) {
        // A guard may roll, and so must not find the machine borrowed by the `match`.
        let subject = self.expr(choice.subject);
        let is_copied = choice.arms.iter().any(|arm| arm.guard.may_roll());
        let subject =
            if is_copied { format!("::core::convert::identity({subject})") } else { subject };
        code.block(format!("match {subject}"), |code| {
            for Arm { states, guard, body } in choice.arms {
                let head = self.guarded(self.pattern(states), guard);
                self.write_arm(&head, body, choice.is_last, code);
            }
            self.write_arm("_", choice.otherwise, choice.is_last, code);
        });
    }

    fn write_on_event(&self, cases: &[(EventId, Vec<Statement>)], code: &mut Code) {
        if let Some(arms) = self.plan.arms_by_event(cases) {
            return self.write_by_state_and_event(&arms, code);
        }
        let has_others = cases.len() < self.plan.machine.events.len();
        if let [(id, body)] = cases
            && has_others
            && !self.plan.machine[*id].fields.is_empty()
        {
            let head = format!("if let {} = event", self.event_pattern(*id));
            return code.block(head, |code| self.write_block(body, false, code));
        }
        code.block("match event", |code| {
            for (id, body) in cases {
                self.write_arm(&self.event_pattern(*id), body, false, code);
            }
            if has_others {
                code.line("_ => {}");
            }
        });
    }

    fn each_state(&self, is_backwards: bool) -> String {
        let order = if is_backwards { ".into_iter().rev()" } else { "" };
        format!("for state in {}State::ALL{order}", self.path)
    }

    fn test_loop(&self, times: u64, _: usize) -> String {
        format!("for _ in 0..{times}")
    }

    fn test_list(&self, _: Type, items: String) -> String {
        format!("&[{items}]")
    }
}

/// The fields of a struct, between their braces.
pub fn braced(fields: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", commas(fields))
}

fn datum(datum: &Datum) -> String {
    match *datum {
        Datum::Bool(flag) => flag.to_string(),
        Datum::Int(i32::MIN) => "i32::MIN".to_owned(),
        Datum::Int(i32::MAX) => "i32::MAX".to_owned(),
        Datum::Int(number) => number.to_string(),
        Datum::Float(f32::MIN) => "f32::MIN".to_owned(),
        Datum::Float(f32::MAX) => "f32::MAX".to_owned(),
        Datum::Float(number) => format!("{number:?}"),
        // The escapes of a script's strings are a subset of Rust's.
        Datum::Text(ref text) => as_string(text),
    }
}

/// Starts a top-level item. The attributes stand on each, because `include!` takes no inner ones.
/// A game seldom uses all that is generated, and the tools have opinions on names and conditions
/// that are the author's. A formatter would make the file look stale to `--check`.
pub fn start_item(doc: &str, code: &mut Code) {
    write_doc(doc, code);
    code.line("#[rustfmt::skip]");
    code.line("#[allow(unused, irrefutable_let_patterns, clippy::all, rustdoc::bare_urls)]");
}

/// Starts an item. Rustdoc runs code blocks as tests and follows links and tags, so none of those
/// is left.
pub fn write_doc(text: &str, code: &mut Code) {
    code.blank();
    write_inner_doc(text, code);
}

pub fn write_inner_doc(text: &str, code: &mut Code) {
    prose(text).for_each(|line| code.verbatim(&format!("/// {}", inert(&line))));
}

fn inert(line: &str) -> String {
    let has_spans = line.matches('`').count().is_multiple_of(2)
        && !line.contains("``")
        && !line.contains("\\`");
    let has_fence = line.contains("~~~");
    let mut is_in_span = false;
    let mut safe = String::with_capacity(line.len());
    for c in line.chars() {
        match c {
            '`' if has_spans => is_in_span = !is_in_span,
            '`' | '[' | '<' | '\\' if !is_in_span => safe.push('\\'),
            '~' if has_fence && !is_in_span => safe.push('\\'),
            _ => {}
        }
        safe.push(c);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_holds_no_code_block_link_or_line_break() {
        let text = "Use `a[0]` or [b].\n\n    panic!()\n```\n~~~\n<b>\rx\u{202e}";
        let expected =
            [r"Use `a[0]` or \[b].", "", "panic!()", r"\`\`\`", r"\~\~\~", r"\<b> x\\u{202e}"];
        assert_eq!(prose(text).map(|line| inert(&line)).collect::<Vec<_>>(), expected);
    }
}
