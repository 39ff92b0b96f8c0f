//! Expressions, statements and comments.

use crate::codegen::code::{Code, GAP, chained, commas, prose};
use crate::codegen::plan::Plan;
use crate::codegen::plan::statement::{Expr, Literal, Range, Statement, Type, Unary};
use crate::codegen::printer::{
    Binding, Place, Printer, RecorderSyntax, SaveSyntax, Text, grouped, tight,
};
use crate::model::name::is_unprintable;
use crate::model::value::format_float;
use crate::model::{DataType, Datum, EventId, StateId, VariableId};

/// The methods of `Object` and `RefCounted`, in Godot 3 or 4, that a name could come to.
const NATIVE: &str = "get_class get_incoming_connections get_indexed get_instance_id get_meta \
    get_meta_list get_method_argument_count get_method_list get_property_list get_reference_count \
    get_script get_signal_connection_list get_signal_list get_translation_domain set_block_signals \
    set_deferred set_indexed set_message_translation set_meta set_script set_translation_domain \
    _get _get_property_list _init _iter_get _iter_init _iter_next _notification _property_can_revert \
    _property_get_revert _set _static_init _to_string _validate_property";

#[derive(Clone, Copy)]
pub struct GdScript<'a> {
    pub plan: &'a Plan<'a>,
    pub place: Place,
}

impl GdScript<'_> {
    /// What a routine of the plan is called in the class.
    pub fn method(self, name: &str) -> String {
        if let Some(wrapped) = name.strip_prefix("machine.") {
            return Self { place: Place::Machine, ..self }.method(wrapped);
        }
        let mut recorders = self.plan.recorder.iter().flat_map(|it| &it.routines);
        let is_wrapped = recorders.any(|it| it.name == name && it.doc.is_some());
        match (self.plan.public(name), self.place) {
            (Some(_), Place::Machine) if is_wrapped => format!("_fsm_plain_{name}"),
            (Some(_), _) if name == "is" => "is_in".to_owned(),
            (Some(routine), _) if routine.is_query => unreserved(format!("get_{name}")),
            (Some(_), _) => unreserved(name.to_owned()),
            (None, Place::Recorder) => format!("_fsm_{name}"),
            (None, _) => private(name),
        }
    }

    /// The enum of a type that has one, and the constant that lists its names.
    pub fn enum_names(self, of_type: Type) -> [String; 2] {
        match of_type {
            Type::State => ["State", "STATE_NAMES"].map(str::to_owned),
            Type::Event => ["Event", "EVENT_NAMES"].map(str::to_owned),
            // The suffix keeps it apart from Godot's classes.
            Type::Enum(id) => [
                format!("{}Value", self.plan.names.enums[&id].name),
                format!("_FSM_NAMES_{}", id.index()),
            ],
            _ => [String::new(), "_FSM_ANIMATIONS".to_owned()],
        }
    }

    pub fn typed(self, name: &str, of_type: Type) -> String {
        match of_type {
            Type::Optional(_) => name.to_owned(),
            _ => format!("{name}: {}", self.type_name(of_type)),
        }
    }

    pub fn fields(self, event: EventId, values: impl Iterator<Item = String>) -> String {
        let fields = self.plan.machine[event].fields.iter();
        dictionary(fields.map(|it| self.field_key(it.variable)).zip(values))
    }

    fn field_key(&self, id: VariableId) -> &str {
        &self.plan.names.fields[&self.plan.machine[id].name].whole
    }

    pub fn data_key(&self, name: &String) -> &str {
        &self.plan.names.data[name].identifier.whole
    }

    fn receiver(self) -> &'static str {
        if self.place == Place::Test { "machine." } else { "" }
    }
}

impl Printer for GdScript<'_> {
    const AND_OR: [&'static str; 2] = ["and", "or"];
    const LOG: &'static str = "script_log";

    fn plan(&self) -> &Plan<'_> {
        self.plan
    }

    fn type_name(&self, of_type: Type) -> String {
        let name = match of_type {
            Type::Plain(DataType::Bool) => "bool",
            Type::Plain(DataType::Float) | Type::Duration | Type::Fraction => "float",
            Type::Plain(DataType::Text) | Type::Animation => "String",
            Type::Tuning | Type::Data | Type::Saved(_) => "Dictionary",
            Type::Target if self.plan.has_data() => "Dictionary",
            Type::List(..) => "Array",
            Type::Outcome => "void",
            _ => "int",
        };
        name.to_owned()
    }

    fn literal(&self, literal: &Literal) -> String {
        let names = &self.plan.names;
        match literal {
            Literal::Plain(plain) => datum(plain),
            Literal::Variant(id, place) => {
                format!(
                    "{}.{}",
                    self.enum_names(Type::Enum(*id))[0],
                    names.enums[id].variants[*place].whole
                )
            }
            Literal::Nanos(time) => grouped(*time),
            Literal::Fraction(fraction) => format!("{fraction:?}"),
            Literal::Stopped => "_FSM_STOPPED".to_owned(),
            Literal::State(id) => format!("State.{}", names.states[id.index()].whole),
            Literal::Animation(id) => self.string(&self.plan.machine[*id].name),
            Literal::Event(id, values) => {
                let fields = self.fields(*id, values.iter().map(|it| self.literal(it)));
                let event = format!("Event.{}", names.events[id.index()].whole);
                if values.is_empty() { event } else { commas([event, fields]) }
            }
            Literal::Data(id, passed) => self.data_literal(*id, passed),
            Literal::None => "null".to_owned(),
            Literal::Empty(Type::List(..)) => "[]".to_owned(),
            Literal::Empty(_) => "{}".to_owned(),
        }
    }

    fn helpers(&self) -> String {
        "_fsm_".to_owned()
    }

    fn tuning(&self, knobs: Vec<(&str, String)>) -> String {
        dictionary(knobs.into_iter())
    }

    fn if_queued(&self) -> [&'static [&'static str]; 2] {
        [&["var queued = _fsm_rolls.pop_front()", "if queued != null"], &[]]
    }

    fn simple(&self, expr: &Expr) -> Text {
        match expr {
            Expr::Cell(id) => {
                tight(format!("{}{}", self.receiver(), private(&self.plan.cells[*id].name)))
            }
            Expr::StackHasRoom => {
                (format!("_fsm_stack.size() < {}", self.plan.stack_size), Binding::Comparison)
            }
            Expr::StackHasStates => ("_fsm_stack.size() > 0".to_owned(), Binding::Comparison),
            _ => ("nanos / 1e9".to_owned(), Binding::Arithmetic),
        }
    }

    fn field(&self, _: EventId, field: VariableId) -> String {
        format!("_fsm_fields[{}]", self.string(self.field_key(field)))
    }

    fn data(&self, id: StateId, values: Vec<String>) -> String {
        let keys = self.plan.machine[id].fields.iter().map(|it| self.data_key(&it.name));
        dictionary([("state", self.state(id))].into_iter().chain(keys.zip(values)))
    }

    fn unary(&self, operator: &Unary, operand: &Expr) -> Text {
        let value = self.operand(operand, Binding::Tight);
        let entry = |key: &str| tight(format!("{value}[{}]", self.string(key)));
        match operator {
            Unary::Not => (format!("not {value}"), Binding::Comparison),
            Unary::Among(states) => {
                let tests = states.iter().map(|&id| format!("{value} == {}", self.state(id)));
                (
                    chained(tests, "or"),
                    if states.len() > 1 { Binding::Logic } else { Binding::Comparison },
                )
            }
            Unary::Some => tight(value),
            Unary::IsSome => (format!("{value} != null"), Binding::Comparison),
            Unary::Duration => (format!("{value} / 1e9"), Binding::Arithmetic),
            Unary::Nanos => tight(format!("to_nanos({value})")),
            Unary::State => entry("state"),
            Unary::Datum(name, _) => entry(self.data_key(name)),
            Unary::Field(name) => entry(name),
            Unary::Part(key, of_type) => (self.part(&value, key, *of_type), Binding::Logic),
            Unary::Spelt(of_type) => tight(self.spelt(&value, *of_type)),
            &Unary::Sum { amount, bound, .. } => {
                let (sign, stop) = if amount < 0 { ('-', "max") } else { ('+', "min") };
                tight(format!("int({stop}({value} {sign} {}, {bound}))", amount.abs()))
            }
        }
    }

    /// A call costs more than all else in a tick, so the time of a cell grows without one.
    fn sum(&self, left: &Expr, right: &Expr, is_minus: bool) -> Text {
        let (one, other) =
            (self.operand(left, Binding::Arithmetic), self.operand(right, Binding::Tight));
        match (left, right) {
            _ if is_minus => tight(format!("int(max({one} - {other}, 0))")),
            (Expr::Cell(_), Expr::Local(_)) => {
                (format!("{one} + {other}{GAP}if {one} < _FSM_LONGEST else {one}"), Binding::Logic)
            }
            _ => tight(format!("_fsm_plus({one},{GAP}{other})")),
        }
    }

    fn member(&self, name: &str) -> String {
        format!("{}{}", self.receiver(), self.method(name))
    }

    fn query(&self, name: &str, arguments: &[Expr]) -> String {
        self.call(name, arguments)
    }

    /// The machine keeps its hooks, and a game gives `travel` the state apart from its data.
    fn call(&self, name: &str, arguments: &[Expr]) -> String {
        let is_step = self.place == Place::Test && arguments.contains(&Expr::Hooks);
        let state = match arguments.first() {
            Some(Expr::Literal(Literal::Data(id, _))) if is_step => Some(self.state(*id)),
            _ => None,
        };
        let given = arguments.iter().filter(|it| **it != Expr::Hooks).map(|it| self.expr(it));
        let member = if is_step {
            format!("script_log.step(machine).{}", self.method(name))
        } else {
            self.member(name)
        };
        format!("{member}({})", commas(state.into_iter().chain(given)))
    }

    fn head(&self, keyword: &str, test: &str) -> String {
        format!("{keyword} {test}")
    }

    /// These would hide a function of Godot's, or a member.
    fn local(&self, name: &str) -> String {
        if ["seed", "save", "suspended"].contains(&name) {
            format!("the_{name}")
        } else {
            name.to_owned()
        }
    }

    fn declaration(&self, name: &str, of_type: Type, value: &str) -> String {
        format!("var {} = {value}", self.typed(&self.local(name), of_type))
    }

    fn hook_call(&self, method: &str, argument: Option<String>, is_optional: bool) -> String {
        match is_optional {
            true => format!(
                "emit_signal({})",
                commas([self.string(method)].into_iter().chain(argument))
            ),
            false => format!("_fsm_host._on_{method}({})", argument.unwrap_or_default()),
        }
    }

    fn write_comment(&self, text: &str, code: &mut Code) {
        prose(text).for_each(|line| code.verbatim(&format!("# {line}")));
    }

    fn write_store(&self, place: &str, value: &str, range: &Range, code: &mut Code) {
        if !range.is_float {
            let [min, max] = [(&range.min, i32::MIN), (&range.max, i32::MAX)]
                .map(|(end, open)| end.as_ref().map_or(open.to_string(), datum));
            return code.line(format!("{place} = int(clamp({value}, {min}, {max}))"));
        }
        let mut within = single(value);
        for (end, beyond) in [(&range.max, '>'), (&range.min, '<')] {
            if let Some(end) = end.as_ref().map(datum) {
                within = format!("{end} if {value} {beyond} {end}{GAP}else {within}");
            }
        }
        // Only NaN differs from itself, and `is_nan` is a call.
        code.block(format!("if {value} == {value}"), |code| {
            code.line(format!("{place} = {within}"))
        });
    }

    fn write_on_event(&self, cases: &[(EventId, Vec<Statement>)], code: &mut Code) {
        let test = |id| format!("event == {}", self.literal(&Literal::Event(id, Vec::new())));
        self.write_ifs(
            cases.iter().map(|(id, body)| (test(*id), &body[..])).collect(),
            &[],
            false,
            code,
        );
    }

    fn each_state(&self, is_backwards: bool) -> String {
        let count = self.plan.machine.states.len();
        format!(
            "for state in range({})",
            if is_backwards { format!("{}, -1, -1", count - 1) } else { count.to_string() }
        )
    }

    fn test_loop(&self, times: u64, depth: usize) -> String {
        format!("for _fsm_round_{depth} in range({times})")
    }

    fn test_list(&self, _: Type, items: String) -> String {
        format!("[{items}]")
    }
}

impl RecorderSyntax for GdScript<'_> {
    fn spelt(&self, value: &str, of_type: Type) -> String {
        match of_type {
            Type::Plain(DataType::Bool) => format!(r#""true" if {value} else "false""#),
            Type::Plain(DataType::Int) => {
                format!("str(_fsm_whole({value}, {}, {}))", i32::MIN, i32::MAX)
            }
            Type::Plain(DataType::Float) => format!("_fsm_number({value})"),
            Type::Plain(DataType::Text) => format!("_fsm_quoted({value})"),
            Type::Fraction => format!(r#""%.12f" % {value}"#),
            Type::Seed => format!("str(_fsm_of_seed({value}))"),
            Type::Nanos => format!("_fsm_seconds({value})"),
            _ => format!("_fsm_label({}[{value}])", self.enum_names(of_type)[1]),
        }
    }
}

/// A cell, or a routine that games do not call.
pub fn private(name: &str) -> String {
    unreserved(format!("_{name}{}", if name.starts_with("fsm_") { "_" } else { "" }))
}

fn unreserved(name: String) -> String {
    if NATIVE.split(' ').any(|it| it == name) { name + "_" } else { name }
}

pub fn dictionary<'k>(entries: impl Iterator<Item = (&'k str, String)>) -> String {
    format!("{{{}}}", commas(entries.map(|(key, value)| format!("\"{key}\": {value}"))))
}

/// Rounded to 32 bits, which is what a `Color` has in every build of Godot.
fn single(value: &str) -> String {
    format!("Color({value}, 0, 0).r")
}

fn datum(datum: &Datum) -> String {
    match datum {
        // Godot reads a literal a little off, unless it is a short one that a float holds exactly.
        &Datum::Float(number) if (number * 64.0).fract() == 0.0 && number.abs() < 1e5 => {
            format!("{:?}", f64::from(number))
        }
        &Datum::Float(number) => single(&format_float(number)),
        Datum::Text(text) => {
            let escape = |c: char| match c {
                '"' | '\\' => format!("\\{c}"),
                // No string of Godot's can hold it.
                '\0' => "\\ufffd".to_owned(),
                _ if is_unprintable(c) || c == '\u{feff}' => format!("\\u{:04x}", u32::from(c)),
                _ => c.to_string(),
            };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        }
        _ => datum.to_string(),
    }
}

/// GDScript as it is written, for `Code::lines`.
pub fn from_tabs(source: &str) -> String {
    source.replace('\r', "").replace('\t', "    ")
}

/// Godot reads a documentation comment as BBCode.
pub fn write_doc(text: &str, code: &mut Code) {
    prose(text).for_each(|line| code.verbatim(&format!("## {}", line.replace('[', "[lb]"))));
}
