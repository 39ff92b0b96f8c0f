//! The transitions of a machine as Godot loads them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::expression::{self, Expression};
use super::scene::Scene;
use super::sections::{Reference, Section, Value};
use crate::formats::scripted::Budget;
use crate::model::name::{code, suggestion};
use crate::model::{Problem, Rule, Span, limits};

/// The states that every Godot 4 machine has.
pub const START: &str = "Start";
pub const END: &str = "End";

pub struct Connection<'a> {
    /// Its three items in the machine's `transitions`. The resource may serve other edges too.
    pub span: Span,
    pub from: Cow<'a, str>,
    pub to: Cow<'a, str>,
    pub settings: Settings<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Advance {
    Disabled,
    /// Only `travel()` takes it.
    Travel,
    Auto,
}

pub struct Settings<'a> {
    pub advance: Advance,
    pub condition: Option<(Cow<'a, str>, Span)>,
    pub expression: Option<(Expression, Span)>,
    /// Why Godot cannot parse the expression, and what to write instead.
    pub syntax_error: Option<&'static str>,
    /// The lowest wins.
    pub priority: f64,
    pub waits_for_end: bool,
    pub fades: bool,
    /// Something that is not in this file has a say in whether it is taken.
    pub is_veiled: bool,
}

impl<'a> Settings<'a> {
    /// For an edge that fires by itself, with nothing more known of it.
    pub fn automatic(is_veiled: bool) -> Self {
        Self {
            advance: Advance::Auto,
            condition: None,
            expression: None,
            syntax_error: None,
            priority: 1.0,
            waits_for_end: false,
            fades: false,
            is_veiled,
        }
    }

    pub fn read(section: &Section<'a>, is_godot_3: bool) -> Result<Self, Problem> {
        const AT_END: f64 = 2.0;
        let text = |key| section.get(key).map(|it: Value<'a>| (it.text(), it.span));
        // The engine refuses a name that would not fit in a property's path.
        let mut condition =
            text("advance_condition").filter(|(it, _)| !it.is_empty() && !it.contains(['/', ':']));
        let expression = text("advance_expression").filter(|(it, _)| !it.trim().is_empty());
        // Godot 3 saves `disabled`, and does not obey it.
        let advance = if !is_godot_3 {
            match section.number("advance_mode", 1.0)? {
                0.0 => Advance::Disabled,
                2.0 => Advance::Auto,
                _ => Advance::Travel,
            }
        } else if section.flag("auto_advance") {
            condition = None;
            Advance::Auto
        } else if condition.is_some() {
            Advance::Auto
        } else {
            Advance::Travel
        };
        let expression = expression.filter(|_| !is_godot_3);
        let syntax_error = expression.as_ref().and_then(|(text, _)| expression::syntax_error(text));
        let parse = |text: &str| {
            syntax_error
                .map_or_else(|| expression::parse(text.trim()), |_| Expression::Constant(false))
        };
        Ok(Self {
            advance,
            syntax_error,
            condition,
            expression: expression.map(|(text, span)| (parse(&text), span)),
            priority: section.number("priority", 1.0)?,
            waits_for_end: section.number("switch_mode", 0.0)? == AT_END,
            fades: section.number("xfade_time", 0.0)? > 0.0,
            is_veiled: has_script(section),
        })
    }

    /// The place of its condition, or else of its expression.
    pub fn guard_span(&self) -> Option<Span> {
        self.condition.as_ref().map(|it| it.1).or(self.expression.as_ref().map(|it| it.1))
    }
}

pub fn has_script(section: &Section) -> bool {
    section.get("script").and_then(Value::reference).is_some()
}

pub struct Loader<'l, 'a> {
    pub scene: &'l Scene<'a>,
    /// With `Start` and `End`, in Godot 4.
    pub states: &'l FxHashMap<Cow<'a, str>, String>,
    /// Gets a finding for each edge that the engine drops.
    pub remarks: &'l mut Vec<Problem>,
    pub budget: &'l mut Budget,
}

impl<'a> Loader<'_, 'a> {
    /// In the order of the file.
    pub fn edges(mut self, machine: &Section<'a>) -> Result<Vec<Connection<'a>>, Problem> {
        let Some(array) = machine.get("transitions") else { return Ok(Vec::new()) };
        let items = array.items(self.scene.text)?;
        let (triples, []) = items.as_chunks() else {
            let message = "`transitions` does not come in threes, so Godot loses all of them";
            return Err(Problem::syntax(array.span, message)
                .help("each is a state, another state and a resource"));
        };
        let mut edges = Vec::new();
        let mut pairs = FxHashMap::default();
        for &[from, to, resource] in triples {
            let span = from.span.join(resource.span);
            let settings = self.settings(resource)?;
            if !self.knows(from) || !self.knows(to) {
                continue;
            }
            let (from, to) = (from.text(), to.text());
            let is_backwards = !self.scene.is_godot_3 && (from == END || to == START);
            let fault = match settings {
                None => "it has no resource",
                _ if from == to => "it joins a state to itself",
                _ if is_backwards => "it leaves `End` or enters `Start`",
                _ if *pairs.entry((from.clone(), to.clone())).or_insert(span) != span => {
                    "an earlier one joins the same states"
                }
                Some(settings) => {
                    edges.push(Connection { span, from, to, settings });
                    continue;
                }
            };
            let (from, to) = (code(&from), code(&to));
            let message = format!("Godot drops the transition from {from} to {to}, as {fault}");
            self.remark(Problem::new(Rule::DeadTransition, span, message).help("remove it"));
        }
        Ok(edges)
    }

    fn settings(&mut self, resource: Value<'a>) -> Result<Option<Settings<'a>>, Problem> {
        let section = self.scene.follow(resource)?;
        self.budget.spend(1, section.map_or(0, Section::size), resource.span)?;
        let Some(section) = section else {
            let is_external = matches!(resource.reference(), Some(Reference::External(_)));
            return Ok(is_external.then(|| Settings::automatic(true)));
        };
        if let Some(Value { span, .. }) = section.get("advance_expression") {
            self.budget.spend(0, Budget::EXPRESSION * span.range().len(), span)?;
        }
        Settings::read(section, self.scene.is_godot_3).map(Some)
    }

    fn knows(&mut self, state: Value) -> bool {
        let name = state.text();
        let is_known = self.states.contains_key(&*name);
        if !is_known && self.remarks.len() < limits::PROBLEMS {
            let mut known: Vec<&str> = self.states.keys().take(1_000).map(|it| &**it).collect();
            known.sort_unstable();
            let message =
                format!("there is no state {}, so Godot drops this transition", code(&name));
            let help = suggestion(&name, "states", known.into_iter());
            self.remark(Problem::new(Rule::UnknownState, state.span, message).help(help));
        }
        is_known
    }

    fn remark(&mut self, remark: Problem) {
        if self.remarks.len() < limits::PROBLEMS {
            self.remarks.push(remark);
        }
    }
}
