//! The types of parameters, vars and data, and the values they hold.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::name::as_string;
use super::odds::{CERTAIN, Odds, as_percentage};
use super::time::{LONGEST, Nanos, as_short_duration};

/// The type of a parameter, a var or a knob.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int {
        min: i32,
        max: i32,
    },
    Float {
        min: f32,
        max: f32,
    },
    Enum {
        values: Vec<String>,
    },
    Trigger,
    Button,
    Cue,
    /// Only a knob has these two.
    Duration {
        min: Nanos,
        max: Nanos,
    },
    Percentage {
        min: Odds,
        max: Odds,
    },
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int { .. } => "int",
            Self::Float { .. } => "float",
            Self::Enum { .. } => "enum",
            Self::Trigger => "trigger",
            Self::Button => "button",
            Self::Cue => "cue",
            Self::Duration { .. } => "duration",
            Self::Percentage { .. } => "percentage",
        }
    }

    /// "a bool", "an int".
    pub fn with_article(&self) -> String {
        let vowel = matches!(self, Self::Int { .. } | Self::Enum { .. });
        format!("{} {}", if vowel { "an" } else { "a" }, self.name())
    }

    /// Whether its values are `Value::Bool`.
    pub fn is_flag(&self) -> bool {
        matches!(self, Self::Bool | Self::Trigger | Self::Button | Self::Cue)
    }

    /// The least and the greatest value, for a type that has a range.
    pub fn ends(&self) -> Option<[Value; 2]> {
        match *self {
            Self::Int { min, max } => Some([min, max].map(Value::Int)),
            Self::Float { min, max } => Some([min, max].map(Value::Float)),
            Self::Duration { min, max } => Some([min, max].map(Value::Duration)),
            Self::Percentage { min, max } => Some([min, max].map(Value::Odds)),
            _ => None,
        }
    }

    /// The type of two values, with those as its `min` and `max`.
    pub fn between(ends: [Value; 2]) -> Option<Self> {
        match ends {
            [min, max] if min.compare(max).is_gt() => None,
            [Value::Int(min), Value::Int(max)] => Some(Self::Int { min, max }),
            [Value::Float(min), Value::Float(max)] => Some(Self::Float { min, max }),
            [Value::Duration(min), Value::Duration(max)] => Some(Self::Duration { min, max }),
            [Value::Odds(min), Value::Odds(max)] => Some(Self::Percentage { min, max }),
            _ => None,
        }
    }

    /// The same type with its whole range.
    pub fn widest(&self) -> Self {
        match self {
            Self::Int { .. } => Self::Int { min: i32::MIN, max: i32::MAX },
            Self::Float { .. } => Self::Float { min: f32::MIN, max: f32::MAX },
            Self::Duration { .. } => Self::Duration { min: 0, max: LONGEST },
            Self::Percentage { .. } => Self::Percentage { min: 0, max: CERTAIN },
            other => other.clone(),
        }
    }

    /// Its `min` and its `max`, where they narrow its type.
    pub fn narrowed_ends(&self) -> [Option<Value>; 2] {
        let ends = self.ends().zip(self.widest().ends());
        [0, 1].map(|end| ends.filter(|(own, widest)| own[end] != widest[end]).map(|it| it.0[end]))
    }

    /// The same as text.
    pub fn bounds(&self) -> (Option<String>, Option<String>) {
        self.narrowed_ends().map(|end| end.map(|it| it.to_string())).into()
    }

    /// The nearest value within range.
    #[inline]
    pub fn clamp(&self, value: Value) -> Value {
        match (self, value) {
            (&Self::Int { min, max }, Value::Int(n)) => Value::Int(n.clamp(min, max)),
            (&Self::Float { min, max }, Value::Float(x)) => Value::float(x.clamp(min, max)),
            (&Self::Duration { min, max }, Value::Duration(n)) => {
                Value::Duration(n.clamp(min, max))
            }
            (&Self::Percentage { min, max }, Value::Odds(n)) => Value::Odds(n.clamp(min, max)),
            _ => value,
        }
    }

    /// Whether `clamp` would leave it as it is.
    #[inline]
    pub fn has_in_range(&self, value: Value) -> bool {
        match (self, value) {
            (&Self::Int { min, max }, Value::Int(n)) => (min..=max).contains(&n),
            (&Self::Float { min, max }, Value::Float(x)) => (min..=max).contains(&x),
            (&Self::Duration { min, max }, Value::Duration(n))
            | (&Self::Percentage { min, max }, Value::Odds(n)) => (min..=max).contains(&n),
            _ => true,
        }
    }

    /// The value held when the definition gives no default.
    pub fn zero(&self) -> Value {
        self.clamp(match self {
            Self::Int { .. } => Value::Int(0),
            Self::Float { .. } => Value::Float(0.0),
            Self::Enum { .. } => Value::Enum(0),
            Self::Duration { .. } => Value::Duration(0),
            Self::Percentage { .. } => Value::Odds(0),
            Self::Bool | Self::Trigger | Self::Button | Self::Cue => Value::Bool(false),
        })
    }

    /// Reads a value of this type, whatever its range. A `Scope` reads durations and percentages.
    pub fn parse(&self, text: &str) -> Option<Value> {
        match self {
            Self::Int { .. } | Self::Float { .. } => self.number(parse_number(text)?),
            Self::Enum { values } => {
                let place = values.iter().position(|value| value == text)?;
                Some(Value::Enum(place as u32))
            }
            Self::Duration { .. } | Self::Percentage { .. } => None,
            _ => parse_bool(text).map(Value::Bool),
        }
    }

    /// A number as a value of this type, if it is one.
    pub fn number(&self, number: f64) -> Option<Value> {
        match self {
            Self::Int { .. } => whole(number).map(Value::Int),
            Self::Float { .. } => single(number).map(Value::Float),
            _ => None,
        }
    }
}

/// A value of a parameter, a var or a knob. A float is finite and never negative zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Float(f32),
    /// A place in the enum's `values`.
    Enum(u32),
    Duration(Nanos),
    Odds(Odds),
}

impl Value {
    pub fn float(number: f32) -> Self {
        // Adding zero turns negative zero into zero.
        Self::Float(number + 0.0)
    }

    pub fn is_true(self) -> bool {
        self == Self::Bool(true)
    }

    /// The value as an integer that keeps its order and leaves no gaps between neighbours.
    #[inline]
    pub fn rank(self) -> i64 {
        match self {
            Self::Bool(flag) => i64::from(flag),
            Self::Int(number) => i64::from(number),
            Self::Enum(place) => i64::from(place),
            Self::Duration(amount) | Self::Odds(amount) => amount as i64,
            Self::Float(number) if number < 0.0 => -i64::from(number.abs().to_bits()),
            Self::Float(number) => i64::from(number.abs().to_bits()),
        }
    }

    /// The value of this one's type that has `rank`.
    pub fn with_rank(self, rank: i64) -> Self {
        match self {
            Self::Bool(_) => Self::Bool(rank != 0),
            Self::Int(_) => Self::Int(rank as i32),
            Self::Enum(_) => Self::Enum(rank as u32),
            Self::Duration(_) => Self::Duration(rank as Nanos),
            Self::Odds(_) => Self::Odds(rank as Odds),
            Self::Float(_) => {
                let magnitude = f32::from_bits(rank.unsigned_abs() as u32);
                Self::Float(if rank < 0 { -magnitude } else { magnitude })
            }
        }
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

/// As a script spells it. Only its variable knows the name of an enum's value.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => f.write_str(&format_float(number)),
            Self::Enum(place) => write!(f, "{place}"),
            Self::Duration(duration) => f.write_str(&as_short_duration(duration)),
            Self::Odds(odds) => f.write_str(&as_percentage(odds)),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    Bool,
    Int,
    Float,
    Text,
}

impl DataType {
    /// As `needs` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Text => "string",
        }
    }
}

/// A value that a state holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(String),
}

impl Datum {
    /// That of a knob which is a bool, an int or a float.
    pub fn of(value: Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Int(number) => Self::Int(number),
            Value::Float(number) => Self::Float(number),
            other => Self::Text(other.to_string()),
        }
    }
    pub fn data_type(&self) -> DataType {
        match self {
            Self::Bool(_) => DataType::Bool,
            Self::Int(_) => DataType::Int,
            Self::Float(_) => DataType::Float,
            Self::Text(_) => DataType::Text,
        }
    }

    /// The same value, as an int if it is a whole number, so that `5` and `5.0` compare equal.
    pub fn canonical(&self) -> Self {
        match *self {
            Self::Float(number) => whole(number.into()).map_or(Self::Float(number), Self::Int),
            _ => self.clone(),
        }
    }

    pub fn zero(data_type: DataType) -> Self {
        match data_type {
            DataType::Bool => Self::Bool(false),
            DataType::Int => Self::Int(0),
            DataType::Float => Self::Float(0.0),
            DataType::Text => Self::Text(String::new()),
        }
    }
}

impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(flag) => flag.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Float(number) => Value::Float(*number).hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

/// As a script spells it.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => f.write_str(&format_float(*number)),
            Self::Text(text) => f.write_str(&as_string(text)),
        }
    }
}

/// The shortest text that reads back as `number`.
pub fn format_float(number: f32) -> String {
    if number == 0.0 || (1e-6..1e12).contains(&number.abs()) {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}

pub fn parse_bool(text: &str) -> Option<bool> {
    [false, true]
        .into_iter()
        .find(|&flag| text.eq_ignore_ascii_case(if flag { "true" } else { "false" }))
}

/// A finite decimal number. Words such as `inf` and `nan` are names.
pub fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number as an `int`, if it is whole and fits.
pub fn whole(number: f64) -> Option<i32> {
    Some(number as i32).filter(|&narrow| f64::from(narrow) == number)
}

/// The number as a `float`, if it fits.
pub fn single(number: f64) -> Option<f32> {
    Some(number as f32 + 0.0).filter(|narrow| narrow.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_follow_the_order_of_floats_without_gaps() {
        for number in [-1e30_f32, -1.5, -0.0, 0.0, 1e-45, 10.0] {
            let value = Value::float(number);
            assert_eq!(value.with_rank(value.rank()), value);
            assert_eq!(value.with_rank(value.rank() + 1), Value::float(number.next_up()));
        }
    }

    #[test]
    fn floats_read_back_as_themselves() {
        for number in [0.1_f32, 10.000_001, f32::MAX, f32::MIN, 1e-45, 0.0] {
            assert_eq!(parse_number(&format_float(number)).and_then(single), Some(number));
        }
    }
}
