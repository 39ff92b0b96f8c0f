//! What an expression stands for, found by following variables to their declarations: in the script,
//! in its base classes, and in the classes of its fields. The order of statements is not looked at.

use std::cell::Cell;

use super::collection::Scripts;
use super::outline::{Call, Expression, INDEXING, Setter, Variable};
use super::script::Script;
use crate::project::mentions::Pattern;

/// Steps that one question may take. Declarations can refer to each other in circles.
const STEPS: usize = 300;

/// A name that a script passes.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    /// Each of these can be it, and nothing else can.
    Constant(Vec<String>),
    Built(Pattern),
    /// It is spelt out somewhere: in the Inspector, or as one of a variable's several values.
    Stored,
    /// Other code hands it over.
    Passed,
    Computed,
}

/// Answers questions about the expressions of one script.
pub struct Meaning<'s> {
    scripts: &'s Scripts,
    script: &'s Script,
    steps_left: Cell<usize>,
}

/// A variable, and the script in which its values are written.
type Declaration<'s> = (&'s Script, &'s Variable);

impl<'s> Meaning<'s> {
    pub fn new(scripts: &'s Scripts, script: &'s Script) -> Self {
        Self { scripts, script, steps_left: Cell::new(0) }
    }

    pub fn type_of(&self, expression: &'s Expression) -> Option<&'s str> {
        self.steps_left.set(STEPS);
        self.type_in(self.script, expression)
    }

    pub fn name(&self, expression: &'s Expression) -> Name {
        self.steps_left.set(STEPS);
        self.name_in(self.script, expression)
    }

    /// Whether it is part of the script's own object or scene, and not something that it is handed.
    pub fn is_own(&self, expression: &'s Expression) -> bool {
        self.steps_left.set(STEPS);
        self.is_own_in(self.script, expression)
    }

    /// The name that was looked up, as in `tree.get(name)`, to give this value, if it is always that.
    pub fn key_of(&self, expression: &'s Expression) -> Option<Name> {
        self.steps_left.set(STEPS);
        self.key_in(self.script, expression)
    }

    fn step(&self) -> Option<()> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        Some(())
    }

    /// The declarations of the variable or method that `expression` names.
    fn declarations(&self, script: &'s Script, expression: &'s Expression) -> Vec<Declaration<'s>> {
        let (owner, name) = match expression {
            Expression::Name(name, at) => {
                if let Some(outline) = script.outline()
                    && let Some(place) = outline.local(name, *at)
                {
                    return vec![(script, &outline.variables[name][place])];
                }
                (&Expression::This, name)
            }
            Expression::Member(owner, name) => (&**owner, name),
            Expression::Call(call) => (&call.receiver, &call.method),
            _ => return Vec::new(),
        };
        let mut waiting = match owner {
            Expression::This => vec![script],
            _ => match self.type_in(script, owner) {
                Some(owner_type) => self.scripts.declaring(owner_type).collect(),
                None => Vec::new(),
            },
        };
        let mut found = Vec::new();
        while let Some(class) = waiting.pop() {
            if self.step().is_none() {
                return Vec::new();
            }
            if class.has_any_word(&[name]) {
                let namesakes = class.outline().and_then(|outline| outline.variables.get(name));
                let members = namesakes.into_iter().flatten().filter(|it| it.scope.is_none());
                found.extend(members.map(|member| (class, member)));
            }
            let bases = class.skim.bases.iter().flat_map(|base| self.scripts.declaring(base));
            waiting.extend(bases.filter(|base| base.file != class.file));
        }
        found
    }

    fn type_in(&self, script: &'s Script, expression: &'s Expression) -> Option<&'s str> {
        self.step()?;
        match expression {
            Expression::Typed(name, _) => return Some(name),
            Expression::Call(call) if call.method == INDEXING => {
                return self.type_in(script, &call.receiver);
            }
            Expression::Call(call) if call.method.ends_with("AnimatorStateInfo") => {
                return Some("AnimatorStateInfo");
            }
            _ => {}
        }
        let declarations = self.declarations(script, expression);
        if let (Expression::Name(name, _), []) = (expression, &declarations[..]) {
            // What is no variable may be a class. `Animator` is as likely a property of a base.
            return (name.starts_with(char::is_uppercase) && name != "Animator").then_some(name);
        }
        if let (Expression::Member(_, name), []) = (expression, &declarations[..]) {
            // A class within a class or a namespace.
            return self.scripts.declaring(name).next().map(|_| name.as_str());
        }
        let declared: Vec<&str> =
            declarations.iter().filter_map(|(_, it)| it.type_name.as_deref()).collect();
        match (&declared[..], &declarations[..]) {
            ([first, others @ ..], _) => others.iter().all(|it| it == first).then_some(first),
            ([], [(script, variable)]) => self.type_in(script, variable.values.first()?),
            ([], _) => None,
        }
    }

    fn name_in(&self, script: &'s Script, expression: &'s Expression) -> Name {
        if self.step().is_none() {
            return Name::Computed;
        }
        let each = |parts: &'s [Expression]| -> Vec<Name> {
            parts.iter().map(|part| self.name_in(script, part)).collect()
        };
        match expression {
            Expression::Text(text) => Name::Constant(vec![text.clone()]),
            Expression::Joined(parts) => joined(&each(parts)),
            Expression::Either(parts) => either(each(parts)),
            Expression::Typed(_, value) => self.name_in(script, value),
            Expression::Call(call) => match (call.method.as_str(), &call.arguments[..]) {
                ("StringToHash" | "StringName", [(name, _)]) => self.name_in(script, name),
                (INDEXING, _) if self.name_in(script, &call.receiver) == Name::Stored => {
                    Name::Stored
                }
                (INDEXING, _) => Name::Passed,
                _ => Name::Computed,
            },
            _ => match self.declarations(script, expression)[..] {
                [(script, variable)] => self.name_in_variable(script, variable),
                [] => Name::Computed,
                _ => Name::Passed,
            },
        }
    }

    fn name_in_variable(&self, script: &'s Script, variable: &'s Variable) -> Name {
        let values: Vec<Name> = variable.values.iter().map(|it| self.name_in(script, it)).collect();
        match (variable.setter, &values[..]) {
            (Setter::Nobody, [only]) => only.clone(),
            // A hash that is public is a constant in all but name.
            (Setter::Code, [only]) if variable.values.iter().all(is_hash) => only.clone(),
            (Setter::Code, [Name::Constant(_)]) if variable.scope.is_none() => Name::Stored,
            (Setter::Nobody, []) | (Setter::Code, _) => Name::Passed,
            _ => match either(values) {
                Name::Constant(_) => Name::Stored,
                other => other,
            },
        }
    }

    fn is_own_in(&self, script: &'s Script, expression: &'s Expression) -> bool {
        let leaves_scene = |path: &str| path.contains("..") || path.contains("/root");
        if self.step().is_none() {
            return false;
        }
        match expression {
            Expression::This => true,
            Expression::Node(path) => !leaves_scene(path),
            Expression::Typed(_, value) => self.is_own_in(script, value),
            Expression::Call(call) if is_lookup(call) => self.is_own_in(script, &call.receiver),
            Expression::Call(call) => {
                let finds_part = ["GetComponent", "GetNode", "get_node"];
                let stays = |(path, _): &(Expression, _)| matches!(path, Expression::Text(path) if !leaves_scene(path));
                matches!(call.receiver, Expression::This)
                    && finds_part.iter().any(|method| call.method.starts_with(method))
                    && call.arguments.iter().all(stays)
            }
            Expression::Member(owner, _) if !matches!(**owner, Expression::This) => false,
            _ => {
                let declarations = self.declarations(script, expression);
                let is_given =
                    |(_, it): &Declaration| !it.values.is_empty() || it.setter == Setter::Inspector;
                declarations.iter().any(is_given)
                    && values(&declarations).all(|(script, value)| self.is_own_in(script, value))
            }
        }
    }

    fn key_in(&self, script: &'s Script, expression: &'s Expression) -> Option<Name> {
        self.step()?;
        match expression {
            Expression::Typed(_, value) => self.key_in(script, value),
            Expression::Call(call) if is_lookup(call) => {
                Some(self.name_in(script, &call.arguments.first()?.0))
            }
            // C# gets a Variant, and unwraps it.
            Expression::Call(call) if call.method.starts_with("As") => {
                self.key_in(script, &call.receiver)
            }
            _ => {
                let declarations = self.declarations(script, expression);
                let mut keys = values(&declarations).map(|(script, it)| self.key_in(script, it));
                let first = keys.next()??;
                keys.all(|key| key.as_ref() == Some(&first)).then_some(first)
            }
        }
    }
}

fn values<'s>(all: &[Declaration<'s>]) -> impl Iterator<Item = (&'s Script, &'s Expression)> {
    all.iter().flat_map(|&(script, it)| it.values.iter().map(move |value| (script, value)))
}

fn is_hash(value: &Expression) -> bool {
    matches!(value, Expression::Call(call) if call.method == "StringToHash")
}

fn is_lookup(call: &Call) -> bool {
    [INDEXING, "get", "Get"].contains(&call.method.as_str())
}

fn either(names: Vec<Name>) -> Name {
    let mut constants = Vec::new();
    let mut is_stored = false;
    for name in names {
        match name {
            Name::Constant(texts) => constants.extend(texts),
            Name::Stored => is_stored = true,
            Name::Built(_) | Name::Passed | Name::Computed => return Name::Computed,
        }
    }
    if is_stored { Name::Stored } else { Name::Constant(constants) }
}

fn joined(parts: &[Name]) -> Name {
    let whole = |part: &Name| match part {
        Name::Constant(texts) if texts.len() == 1 => Some(texts[0].clone()),
        _ => None,
    };
    let mut start: String = parts.iter().map_while(whole).collect();
    if start.len() > crate::model::limits::NAME_BYTES {
        return Name::Computed;
    }
    let Some(first_gap) = parts.iter().position(|part| whole(part).is_none()) else {
        return Name::Constant(vec![start]);
    };
    if let Name::Built(pattern) = &parts[first_gap] {
        start += &pattern.start;
    }
    let end = parts.last().and_then(whole).unwrap_or_default();
    if start.is_empty() && end.is_empty() {
        Name::Computed
    } else {
        Name::Built(Pattern { start, end })
    }
}
