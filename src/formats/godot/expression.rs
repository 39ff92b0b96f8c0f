//! Godot's advance expressions, parsed as far as comparisons and boolean operators go.
//!
//! The tokens are split at the loosest operator outside brackets. Whatever is left between the
//! operators is one opaque operand, so there is no text that fails to parse.

use super::sections::LONG_ESCAPE_DIGITS;
use crate::formats::scripted::unescaped;
use crate::model::name::{continues_word, starts_word};
use crate::model::value::parse_number;
use crate::model::{Comparison, limits};

/// A longer or deeper expression is not looked into, so that it fits the limits of a condition.
const MOST_TOKENS: usize = 1_000;
const DEEPEST: usize = limits::NESTING / 4;
/// Those that have constants. After its name, an expression takes nothing but `(`.
const BUILT_IN_TYPES: &str = "Vector2 Vector2i Vector3 Vector3i Vector4 Vector4i Transform2D Transform3D Plane \
    Quaternion Basis Projection Color";

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Constant(bool),
    /// The operand is true in Godot's wide sense: not zero, not empty, not null.
    Truthy(Operand),
    Compare(Operand, Comparison, Literal),
    /// A test that is not understood, by its text.
    Unknown(String),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

/// A value that the game supplies, such as `get_parent().speed`.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// The same for two that differ only in spaces or a leading `self.`.
    pub text: String,
    /// It has arithmetic or arguments, so it may hang on other operands or change by itself.
    pub is_computed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Number(f64),
    Text(String),
    /// A name in capitals, such as `State.IDLE`.
    Constant(String),
}

impl Expression {
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

pub fn parse(text: &str) -> Expression {
    let understood = tokens(text).and_then(|tokens| any(&tokens, 0));
    understood.unwrap_or_else(|| Expression::Unknown(text.to_owned()))
}

/// What to correct, if `text` is GDScript that Godot's smaller language of expressions refuses.
pub fn syntax_error(text: &str) -> Option<&'static str> {
    let mut rest = text.trim_start();
    let mut follows_value = false;
    while let Some(first) = rest.chars().next() {
        let Some(length) = token_length(rest) else {
            return match first {
                '=' => Some("compare with `==`: an expression cannot assign"),
                '$' => Some("write `get_node(\"Path\")`: an expression has no `$`"),
                '#' => Some("remove the comment: an expression cannot have one"),
                '"' | '\'' => Some("close the string"),
                _ => None,
            };
        };
        let token = &rest[..length];
        let is_value =
            !is_operator(token) && token.starts_with(|c| continues_word(c) || "\"'".contains(c));
        match token {
            _ if BUILT_IN_TYPES.split(' ').any(|it| it == token)
                && rest[length..].trim_start().starts_with('.') =>
            {
                return Some(
                    "write the value out, as in `Vector2(0, 0)`: an expression has no constants of types",
                );
            }
            "%" if !follows_value => {
                return Some("write `get_node(\"%Name\")`: an expression has no `%Name`");
            }
            "&" | "^" if !follows_value => {
                return Some("write a plain string, with no `&` or `^` before it");
            }
            // Godot stops here in silence, and never sees the rest.
            _ if is_value && follows_value => return None,
            _ => {}
        }
        follows_value = is_value || starts_number(token) || nesting(token) < 0;
        rest = rest[length..].trim_start();
    }
    None
}

/// The names that `text` looks up on its base node. Calls count only if they ask as a node's methods do,
/// as the others may be Godot's global functions.
pub fn names_looked_up(text: &str) -> Vec<String> {
    const WORDS: &str = "and or not in true false null self PI TAU INF NAN is_nan is_inf is_finite is_same \
        is_equal_approx is_zero_approx is_instance_valid is_instance_id_valid";
    let tokens = tokens(text).filter(|_| syntax_error(text).is_none()).unwrap_or_default();
    let mut names = Vec::new();
    for (at, &token) in tokens.iter().enumerate().filter(|(_, it)| it.starts_with(starts_word)) {
        let before = &tokens[..at];
        let follows_value = before.last().is_some_and(|it| {
            !is_operator(it) && it.ends_with(|c| continues_word(c) || ")]\"'".contains(c))
        });
        if follows_value && !is_operator(token) {
            // Godot stops here.
            break;
        }
        let is_member = before.ends_with(&["."]) && !before.ends_with(&["self", "."]);
        let is_call = tokens.get(at + 1) == Some(&"(");
        let asks = token.starts_with("is_") || tokens.get(at + 2) == Some(&")");
        let may_be_global = is_call
            && (!asks || token.starts_with("rand") || token.starts_with(char::is_uppercase));
        let is_known = WORDS.split(' ').chain(BUILT_IN_TYPES.split(' ')).any(|it| it == token);
        names.extend((!is_member && !may_be_global && !is_known).then(|| token.to_owned()));
    }
    names
}

fn is_operator(word: &str) -> bool {
    matches!(word, "and" | "or" | "not" | "in")
}

/// None if a string is not closed, or a character has no place.
fn token_length(text: &str) -> Option<usize> {
    const PAIRS: [&str; 9] = ["==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "**"];
    match text.chars().next()? {
        quote @ ('"' | '\'') => string_length(text, quote),
        _ if PAIRS.iter().any(|pair| text.starts_with(pair)) => Some(2),
        _ if starts_number(text) => Some(number_length(text)),
        first if starts_word(first) => {
            Some(text.find(|c| !continues_word(c)).unwrap_or(text.len()))
        }
        first => "()[]{}.,:+-*/%&|^~!<>".contains(first).then_some(1),
    }
}

/// None if the text is too long, a string or bracket is not closed, or a character has no place.
fn tokens(text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let length = token_length(rest)?;
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
        if tokens.len() > MOST_TOKENS {
            return None;
        }
    }
    let depth = tokens.iter().try_fold(0_usize, |depth, it| depth.checked_add_signed(nesting(it)));
    (depth == Some(0)).then_some(tokens)
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let end = text[1..].find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    });
    end.map(|at| at + 2)
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn number_length(text: &str) -> usize {
    let mut previous = ' ';
    let end = text.find(|c: char| {
        let is_exponent_sign = "+-".contains(c) && previous == 'e';
        previous = c;
        !(c.is_ascii_alphanumeric() || c == '.' || is_exponent_sign)
    });
    end.unwrap_or(text.len())
}

fn nesting(token: &str) -> isize {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The tokens that are within no brackets, with their places. The brackets themselves count.
fn outermost<'t>(tokens: &[&'t str]) -> impl Iterator<Item = (usize, &'t str)> {
    let mut depth = 0;
    tokens.iter().copied().enumerate().filter(move |(_, token)| {
        let before = depth;
        depth += nesting(token);
        before.min(depth) == 0
    })
}

/// `parse` of each part between `operators`, joined by `join` if there are several.
fn chain(
    tokens: &[&str],
    operators: [&str; 2],
    join: fn(Vec<Expression>) -> Expression,
    parse: impl Fn(&[&str]) -> Option<Expression>,
) -> Option<Expression> {
    let cuts = outermost(tokens).filter(|(_, token)| operators.contains(token)).map(|(at, _)| at);
    let mut start = 0;
    let mut parts = Vec::new();
    for end in cuts.chain([tokens.len()]) {
        parts.push(parse(&tokens[start..end])?);
        start = end + 1;
    }
    if parts.len() == 1 { parts.pop() } else { Some(join(parts)) }
}

fn any(tokens: &[&str], depth: usize) -> Option<Expression> {
    chain(tokens, ["or", "||"], Expression::Any, |tokens| {
        chain(tokens, ["and", "&&"], Expression::All, |tokens| unary(tokens, depth))
    })
}

/// `not` binds looser than a comparison, so `!a == b` negates all of it.
fn unary(tokens: &[&str], depth: usize) -> Option<Expression> {
    match tokens {
        [] => None,
        _ if depth > DEEPEST => None,
        ["not" | "!", rest @ ..] => Some(unary(rest, depth + 1)?.negated()),
        ["(", inner @ .., ")"] if outermost(tokens).count() == 2 => any(inner, depth + 1),
        _ => Some(test(tokens).unwrap_or_else(|| Expression::Unknown(joined(tokens)))),
    }
}

fn test(tokens: &[&str]) -> Option<Expression> {
    let comparison = |token| Comparison::ALL.into_iter().find(|it| it.symbol() == token);
    let mut found = outermost(tokens).filter_map(|(at, token)| Some((at, comparison(token)?)));
    let Some((at, comparison)) = found.next() else {
        return match literal(tokens) {
            Some(Literal::Bool(value)) => Some(Expression::Constant(value)),
            Some(_) => None,
            None => operand(tokens).map(Expression::Truthy),
        };
    };
    if found.next().is_some() {
        return None;
    }
    let (left, right) = (&tokens[..at], &tokens[at + 1..]);
    let (left, comparison, right) = match (literal(left), literal(right)) {
        (Some(_), None) => (right, comparison.mirrored(), left),
        _ => (left, comparison, right),
    };
    let name = operand(left)?;
    Some(match literal(right).filter(|_| literal(left).is_none()) {
        Some(value) => Expression::Compare(name, comparison, value),
        None => unknown_comparison(&name.text, comparison, &operand(right)?.text),
    })
}

/// A comparison and its opposite are one unknown, so that they are never both true.
pub fn unknown_comparison(left: &str, comparison: Comparison, right: &str) -> Expression {
    match comparison {
        Comparison::NotEqual | Comparison::LessOrEqual | Comparison::GreaterOrEqual => {
            unknown_comparison(left, comparison.negated(), right).negated()
        }
        _ => Expression::Unknown(format!("{left} {} {right}", comparison.symbol())),
    }
}

fn literal(tokens: &[&str]) -> Option<Literal> {
    let is_capitals = |word: &str| {
        word.starts_with(char::is_uppercase) && word.len() > 1 && !word.contains(char::is_lowercase)
    };
    match *tokens {
        ["true"] => Some(Literal::Bool(true)),
        ["false"] => Some(Literal::Bool(false)),
        [number] if starts_number(number) => parse_number(number).map(Literal::Number),
        ["-", number] if starts_number(number) => Some(Literal::Number(-parse_number(number)?)),
        [string] if string.starts_with(['"', '\'']) => {
            Some(Literal::Text(unescaped(&string[1..string.len() - 1], LONG_ESCAPE_DIGITS)))
        }
        [name] | [.., ".", name] if is_capitals(name) => {
            operand(tokens).filter(|it| !it.is_computed).map(|it| Literal::Constant(it.text))
        }
        _ => None,
    }
}

/// None for tokens that are no one value, such as `a in b` or `a if b else c`.
fn operand(tokens: &[&str]) -> Option<Operand> {
    let tokens = tokens.strip_prefix(&["self", "."]).unwrap_or(tokens);
    let is_keyword = |(_, token): (usize, &str)| matches!(token, "in" | "not" | "!" | "if" | "is");
    if tokens.is_empty() || outermost(tokens).any(is_keyword) {
        return None;
    }
    let is_access = |(at, token): (usize, &&str)| match *token {
        "." | ")" => true,
        "(" => tokens.get(at + 1) == Some(&")"),
        word => word.starts_with(starts_word),
    };
    let is_computed = !tokens.iter().enumerate().all(is_access);
    Some(Operand { text: joined(tokens), is_computed })
}

/// The tokens with spaces around operators, and none within a chain of accesses and calls.
fn joined(tokens: &[&str]) -> String {
    let mut text = String::new();
    for (at, &token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map_or("(", |before| tokens[before]);
        let follows_value = previous.ends_with(|c| continues_word(c) || ")]".contains(c));
        let is_tight = matches!(previous, "(" | "[" | ".")
            || matches!(token, ")" | "]" | "." | ",")
            || matches!(token, "(" | "[") && follows_value;
        text.extend([if is_tight { "" } else { " " }, token]);
    }
    text
}
