//! The parameters, vars and fields that a sketch may have, and what it does with each.

use fastrand::Rng;

use super::chance::{one_in, pick};
use super::names::{Naming, list};
use crate::model::name::as_word;

/// Every float in a small sketch is compared with these, so they and their neighbours cover it.
pub const FLOAT_SAMPLES: [f32; 5] = [0.0, 1.0, 1.5, 2.0, 3.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Enum,
    Trigger,
    Button,
    Cue,
    Duration,
    Percentage,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub of_type: Type,
    /// Empty for one that every machine has.
    pub declaration: String,
    /// What conditions compare it with.
    values: Vec<String>,
    /// What follows its name in an action. Empty if it cannot be a var.
    pub changes: Vec<String>,
}

/// What may stand where a term goes. The default is for `never` and `assume`.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub has_edges: bool,
    /// Such a trigger may not be under a `not`.
    pub uses_up_triggers: bool,
    pub is_negated: bool,
}

pub fn small_params() -> [Variable; 9] {
    [
        Variable::new("a", Type::Bool, "bool"),
        Variable::new("b", Type::Bool, "{type: bool, default: true}"),
        Variable::new("n", Type::Int, "{type: int, min: 0, max: 3}").compared_with("0, 1, 2, 3"),
        Variable::new("x", Type::Float, "float").compared_with("1, 2"),
        Variable::of_enum("kind", &["red", "green", "blue"]),
        Variable::new("t", Type::Trigger, "trigger"),
        Variable::new("u", Type::Trigger, "trigger"),
        Variable::new("fire", Type::Button, "button"),
        Variable::new("combo", Type::Cue, "cue"),
    ]
}

pub fn small_vars() -> [Variable; 3] {
    [
        Variable::new("flag", Type::Bool, "bool").changed_by("= true, = false"),
        Variable::new("count", Type::Int, "{type: int, min: 0, max: 2}")
            .compared_with("0, 1, 2")
            .changed_by("+= 1, += 1, -= 1, += 2, = 0"),
        Variable::of_enum("mode", &["low", "mid", "high"]),
    ]
}

/// Wide enough to be cut into cells.
pub fn counters() -> [Variable; 2] {
    [
        Variable::new("gold", Type::Int, "{type: int, min: 0, max: 32}")
            .compared_with("0, 10, 15, 17, 22, 30")
            .changed_by("+= 5, += 5, += 10, -= 15, -= 3, = 0"),
        Variable::new("fuel", Type::Int, "{type: int, min: -2, max: 11, default: 9}")
            .compared_with("0, 0, 1, 4, 10")
            .changed_by("-= 1, -= 1, -= 2, += 3, = 9"),
    ]
}

impl Variable {
    pub fn new(name: &str, of_type: Type, declaration: &str) -> Self {
        let (name, declaration) = (name.to_owned(), declaration.to_owned());
        Self { name, of_type, declaration, values: Vec::new(), changes: Vec::new() }
    }

    fn of_enum(name: &str, values: &[impl AsRef<str>]) -> Self {
        let declaration = format!("{{type: enum, values: {}}}", list(values));
        let values: Vec<String> = values.iter().map(|it| as_word(it.as_ref()).into()).collect();
        let changes = values.iter().map(|value| format!("= {value}")).collect();
        Self { values, changes, ..Self::new(name, Type::Enum, &declaration) }
    }

    pub fn compared_with(self, values: &str) -> Self {
        Self { values: values.split(", ").map(str::to_owned).collect(), ..self }
    }

    fn changed_by(self, changes: &str) -> Self {
        Self { changes: changes.split(", ").map(str::to_owned).collect(), ..self }
    }

    /// Of any type that holds a value, with the extremes of that type.
    pub fn wide(name: &str, naming: Naming, rng: &mut Rng) -> Self {
        let (min, max) = (i32::MIN, i32::MAX);
        let int = |declaration: &str| {
            Self::new(name, Type::Int, declaration)
                .compared_with(&format!("-1, 0, 1, 2, {min}, {max}"))
        };
        let sums = format!("+= 0, += 1, += 1, += 2, += -1, += {min}, += {max}");
        let sums = format!("{sums}, {}", sums.replace('+', "-"));
        let float = |declaration| {
            Self::new(name, Type::Float, declaration).compared_with("-1, 0, 0.1, 1.5, 3.4028235e38")
        };
        match rng.usize(..7) {
            0 => Self::new(name, Type::Bool, &format!("{{type: bool, default: {}}}", rng.bool()))
                .changed_by("= true, = false"),
            1 => int("int"),
            2 => int("{type: int, min: -1, max: 3}").changed_by(&sums),
            3 => int(&format!("{{type: int, min: {min}, max: {max}}}")).changed_by(&sums),
            4 => float("float"),
            5 => float("{type: float, min: 0.5, max: 3}"),
            _ => Self::of_enum(name, &naming.distinct(rng, 1..=3)),
        }
    }

    pub fn holds_a_value(&self) -> bool {
        !matches!(self.of_type, Type::Trigger | Type::Button | Type::Cue)
    }

    /// A term that reads it, and whether that can hold for only one step at a time.
    pub fn term(&self, place: Place, rng: &mut Rng) -> (String, bool) {
        let name = as_word(&self.name);
        let order = pick(rng, &["<", "<=", ">", ">=", "==", "!="]);
        let equality = pick(rng, &["==", "==", "!="]);
        match self.of_type {
            Type::Int | Type::Float => (format!("{name} {order} {}", self.value(rng)), false),
            Type::Enum => (format!("{name} {equality} {}", self.value(rng)), false),
            Type::Trigger if place.is_negated => ("true".to_owned(), false),
            Type::Trigger if place.uses_up_triggers => (name.into_owned(), true),
            Type::Button if place.has_edges && rng.bool() => {
                let edge = pick(rng, &["pressed", "pressed", "released", "not pressed"]);
                (format!("{edge}({name})"), true)
            }
            _ if one_in(rng, 3) => (format!("not {name}"), false),
            _ => (name.into_owned(), false),
        }
    }

    pub fn value(&self, rng: &mut Rng) -> String {
        pick(rng, &self.values)
    }

    /// A line of a script that gives it input.
    pub fn input(&self, rng: &mut Rng) -> String {
        let name = as_word(&self.name);
        match self.of_type {
            Type::Bool => format!("set {name} = {}", rng.bool()),
            Type::Int | Type::Enum => format!("set {name} = {}", self.value(rng)),
            Type::Float => format!("set {name} = {}", pick(rng, &FLOAT_SAMPLES)),
            Type::Button => format!("{} {name}", pick(rng, &["press", "release", "tap"])),
            Type::Trigger | Type::Cue => format!("set {name}"),
            Type::Duration | Type::Percentage => unreachable!("only a knob has that type"),
        }
    }
}
