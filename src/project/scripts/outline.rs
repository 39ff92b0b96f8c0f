//! What matters of a parsed script, in terms that both languages share: its variables with what
//! they are given, and its calls.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser};

use crate::model::Span;

/// The method that `a[b]` is taken to call.
pub const INDEXING: &str = "[]";
/// Levels of an expression that are looked into.
pub const DEEPEST: usize = 12;

#[derive(Clone)]
pub enum Expression {
    Text(String),
    /// Strings that are joined.
    Joined(Vec<Expression>),
    /// One of these, by some condition.
    Either(Vec<Expression>),
    /// A variable or a type, with the offset at which it is named.
    Name(String, usize),
    /// The script's own object.
    This,
    /// `$Path` in GDScript.
    Node(String),
    Member(Box<Expression>, String),
    Call(Box<Call>),
    /// A value that is cast to a type, or asked for by type.
    Typed(String, Box<Expression>),
    Other,
}

#[derive(Clone)]
pub struct Call {
    pub receiver: Expression,
    pub method: String,
    pub arguments: Vec<(Expression, Span)>,
}

/// Who besides the script itself gives a variable its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setter {
    Nobody,
    /// The Inspector, and other scripts.
    Inspector,
    /// Other scripts, or the callers of a function.
    Code,
}

/// A field, a property, a local, a parameter, or a method, which stands for what it returns.
pub struct Variable {
    /// The bytes in which its name means it. None for a member of a class.
    pub scope: Option<Range<usize>>,
    /// Of a collection, the type of its items.
    pub type_name: Option<String>,
    pub values: Vec<Expression>,
    pub setter: Setter,
}

#[derive(Default)]
pub struct Outline {
    pub variables: FxHashMap<String, Vec<Variable>>,
    /// Those with an argument.
    pub calls: Vec<Call>,
    pub has_errors: bool,
}

impl Outline {
    /// The place, among those of its name, of the local that `name` means at the offset `at`.
    pub fn local(&self, name: &str, at: usize) -> Option<usize> {
        let namesakes = self.variables.get(name)?.iter().enumerate();
        let scopes = namesakes.filter_map(|(place, it)| Some((place, it.scope.as_ref()?)));
        let around = scopes.filter(|(_, scope)| scope.contains(&at));
        around.min_by_key(|(_, scope)| scope.len()).map(|(place, _)| place)
    }
}

pub struct Builder<'t> {
    text: &'t str,
    outline: Outline,
    /// The functions and blocks around the node that is being visited.
    scopes: Vec<Range<usize>>,
    assignments: Vec<(Expression, Expression)>,
}

impl<'t> Builder<'t> {
    /// Has `visit` look at every node. `scope_kinds` are those that hold locals.
    pub fn build(
        text: &'t str,
        language: &Language,
        scope_kinds: &[&str],
        visit: fn(&mut Self, Node),
    ) -> Option<Outline> {
        let tree = parse(text, language)?;
        let outline = Outline { has_errors: tree.root_node().has_error(), ..Outline::default() };
        let mut builder = Self { text, outline, scopes: Vec::new(), assignments: Vec::new() };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if node.is_named() {
                while builder.scopes.pop_if(|scope| scope.end <= node.start_byte()).is_some() {}
                visit(&mut builder, node);
                if scope_kinds.contains(&node.kind()) {
                    builder.scopes.push(node.byte_range());
                }
            }
            if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(builder.finish());
                }
            }
        }
    }

    pub fn text_of(&self, node: Node) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub fn is_in_function(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub fn declare(
        &mut self,
        name: Option<Node>,
        type_name: Option<String>,
        value: Option<Expression>,
        setter: Setter,
    ) {
        let Some(name) = name else { return };
        let scope = self.scopes.last().cloned();
        let variable = Variable { scope, type_name, values: Vec::from_iter(value), setter };
        self.outline.variables.entry(self.text_of(name).to_owned()).or_default().push(variable);
    }

    pub fn assign(&mut self, target: Expression, value: Expression) {
        self.assignments.push((target, value));
    }

    pub fn add_call(&mut self, call: &Call) {
        if !call.arguments.is_empty() {
            self.outline.calls.push(call.clone());
        }
    }

    fn finish(mut self) -> Outline {
        for (target, value) in self.assignments {
            let (local, name) = match target {
                Expression::Name(name, at) => (self.outline.local(&name, at), name),
                Expression::Member(_, name) => (None, name),
                _ => continue,
            };
            let namesakes = self.outline.variables.entry(name).or_default();
            match local.or(namesakes.iter().position(|variable| variable.scope.is_none())) {
                Some(place) => namesakes[place].values.push(value),
                // A base class declares it.
                None => namesakes.push(Variable {
                    scope: None,
                    type_name: None,
                    values: vec![value],
                    setter: Setter::Code,
                }),
            }
        }
        self.outline
    }
}

/// Gives up on text that takes far more work than code does, as recovering from errors can.
fn parse(text: &str, language: &Language) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    // The parser reports after each hundred steps, and code takes about one step a byte.
    let mut reports_left = 100 + text.len() / 10;
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        match reports_left {
            0 => std::ops::ControlFlow::Break(()),
            _ => std::ops::ControlFlow::Continue(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut from = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut from, None, Some(options))
}

/// The named children of `node`, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The text of a string without its quotes and its prefix, such as `@` or `&`.
pub fn string(written: &str) -> Expression {
    let quoted = written.trim_start_matches(['@', '&', '^']);
    let inner = ['"', '\''].iter().find_map(|&it| quoted.strip_prefix(it)?.strip_suffix(it));
    match inner {
        // No claim is worth the rules for escapes in each kind of string.
        Some(inner) if !inner.contains(['\\', '"']) => Expression::Text(inner.to_owned()),
        _ => Expression::Other,
    }
}
