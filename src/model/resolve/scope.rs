//! Looking up the names of a machine, for the resolver and for scripts.

use std::cell::RefCell;
use std::hash::Hash;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::{self, Usage};
use super::index::Index;
use super::unknown;
use crate::model::machine::Const;
use crate::model::name::{SEARCHED_NAMES, as_label, as_word, code, nearest};
use crate::model::scanner::Scanner;
use crate::model::time::{DURATION_HELP, DurationError, is_in_ticks, parse_duration};
use crate::model::value::parse_number;
use crate::model::{
    AnimationId, EventId, Field, HookId, Kind, Machine, Nanos, Problem, Rule, Span, StateId,
    TimerId, Value, Variable, VariableId,
};
use crate::model::{Condition, expression};

/// From names to ids.
#[derive(Clone, Default)]
pub struct Names {
    /// There may be very many, and a key that is not behind a pointer saves a cache miss.
    pub(super) states: FxHashMap<CompactString, StateId>,
    pub(super) variables: FxHashMap<String, VariableId>,
    pub(super) timers: FxHashMap<String, TimerId>,
    pub(super) events: FxHashMap<String, EventId>,
    pub(super) hooks: FxHashMap<String, HookId>,
    pub(super) animations: FxHashMap<String, AnimationId>,
    pub(super) consts: FxHashMap<String, usize>,
    /// Names whose declaration is wrong. Their uses are not reported as well.
    pub(super) broken: FxHashSet<String>,
    /// A field for each type that the name has in some state. Only scripts need it.
    fields: FxHashMap<String, Vec<Field>>,
    used_consts: RefCell<FxHashSet<usize>>,

    pub(super) used_knobs: RefCell<FxHashSet<VariableId>>,
    /// Those whose default is written in ticks.
    pub(super) knobs_in_ticks: FxHashSet<VariableId>,
    /// Only an editor asks for one.
    pub(super) index: Option<RefCell<Index>>,
}

impl Names {
    pub fn of(machine: &Machine) -> Self {
        fn index<'a, Key: From<&'a str> + Eq + Hash, Id>(
            names: impl Iterator<Item = &'a String>,
            id: fn(usize) -> Id,
        ) -> FxHashMap<Key, Id> {
            names.enumerate().map(|(place, name)| (name.as_str().into(), id(place))).collect()
        }
        let mut fields: FxHashMap<String, Vec<Field>> = FxHashMap::default();
        for field in machine.states.iter().flat_map(|state| &state.fields) {
            let namesakes = fields.entry(field.name.clone()).or_default();
            if namesakes.iter().all(|it| it.data_type != field.data_type) {
                namesakes.push(field.clone());
            }
        }
        // Fields come last, and are looked up by their event.
        let named = machine.variables.iter().take_while(|variable| !variable.is_field);
        Self {
            fields,
            states: index(machine.states.iter().map(|it| &it.name), StateId::new),
            variables: index(named.map(|it| &it.name), VariableId::new),
            timers: index(machine.timers.iter().map(|it| &it.name), TimerId::new),
            events: index(machine.events.iter().map(|it| &it.name), EventId::new),
            hooks: index(machine.hooks.iter(), HookId::new),
            animations: index(machine.animations.iter().map(|it| &it.name), AnimationId::new),
            consts: index(machine.consts.iter().map(|it| &it.name), |place| place),
            ..Self::default()
        }
    }

    pub(super) fn is_const_used(&self, place: usize) -> bool {
        self.used_consts.borrow().contains(&place)
    }
}

fn without_backticks(name: &str) -> &str {
    name.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(name)
}

/// A machine with its names. Each lookup fails with the nearest name as help.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub machine: &'a Machine,
    pub names: &'a Names,
}

impl<'a> Scope<'a> {
    pub fn state(self, name: &str, span: Span) -> Result<StateId, Problem> {
        self.find_state(name).ok_or_else(|| {
            let known = self.machine.states.iter().map(|it| it.name.as_str());
            let problem = unknown(Rule::UnknownState, ("state", "states"), name, span, known);
            let is_lone_list =
                matches!(&self.machine.states[..], [only] if only.name.bytes().take(100).any(|it| it == b','));
            if name.starts_with(['“', '„', '‘']) {
                problem.help("these quotes are curly: write straight ones")
            } else if let Some(inner) = self.last_of_path(name) {
                problem.help(format!("names are unique at every depth: write {} alone", code(inner)))
            } else if name.contains(',') || is_lone_list {
                problem.help("a list goes in brackets: `[a, b]`")
            } else {
                problem
            }
        })
    }

    /// The inner state that `ground.idle` or `ground/idle` is meant to be.
    fn last_of_path(self, path: &str) -> Option<&str> {
        let (_, last) = path.rsplit_once(['.', '/'])?;
        self.machine[self.find_state(last)?].parent.map(|_| last)
    }

    pub fn event(self, name: &str, span: Span) -> Result<EventId, Problem> {
        self.find_event(name).ok_or_else(|| {
            let known = self.machine.events.iter().map(|it| it.name.as_str());
            unknown(Rule::UnknownName, ("event", "events"), name, span, known)
        })
    }

    pub fn timer(self, name: &str, span: Span) -> Result<TimerId, Problem> {
        self.find_timer(name).ok_or_else(|| {
            if let Some(what) = self.sort_of(name) {
                let kind = self.find_variable(name).map(|id| &self.machine[id].kind);
                let help = match kind {
                    Some(Kind::Trigger | Kind::Cue) => "the game sets it, and `clear` clears it",
                    _ => "declare a timer under `timers`, as in `timers: {cooldown: 2s}`",
                };
                let message = format!("{} is {what}, not a timer", code(name));
                return Problem::mismatch(span, message).help(help);
            }
            let known = self.machine.timers.iter().map(|it| it.name.as_str());
            unknown(Rule::UnknownName, ("timer", "timers"), name, span, known)
        })
    }

    /// What a name stands for, with its article, if not for a timer.
    fn sort_of(self, name: &str) -> Option<String> {
        if let Some(id) = self.find_variable(name) {
            return Some(self.machine[id].kind.with_article());
        }
        let sorts = [
            (self.names.consts.contains_key(name), "a const"),
            (self.find_state(name).is_some(), "a state"),
            (self.find_event(name).is_some(), "an event"),
        ];
        sorts.into_iter().find(|&(is_it, _)| is_it).map(|(_, sort)| sort.to_owned())
    }

    /// The mistake of asking for the value of `name`, if that is a timer or a field.
    pub fn unreadable(self, name: &str, span: Span) -> Option<Problem> {
        if self.find_timer(name).is_some() {
            let [running, expired] =
                ["running", "expired"].map(|it| code(&format!("{it}({})", as_word(name))));
            let message = format!("{} is a timer, which has no value", code(name));
            let help = format!("ask for {running} or {expired}, and `start` or `stop` it");
            return Some(Problem::mismatch(span, message).help(help));
        }
        let event =
            self.machine.event_ids().find(|&event| self.find_field(event, name).is_some())?;
        let event = code(&self.machine[event].name);
        let message = format!("{} is a field of the event {event}", code(name));
        Some(Problem::mismatch(span, message).help(format!(
            "only the `when` and the `do` of a transition on {event} read it: to keep what it says, \
             set a var to it there"
        )))
    }

    /// The mistake of naming something that changes, where only a literal or a const can stand.
    pub(super) fn not_a_literal(self, name: &str, span: Span) -> Option<Problem> {
        let Some(id) = self.find_variable(name) else { return self.unreadable(name, span) };
        let role = self.machine[id].role();
        let message =
            format!("{} is a {role}, and only a literal or a const can stand here", code(name));
        Some(Problem::mismatch(span, message).help(match self.machine[id].is_knob {
            true => "what a game may change cannot fix this: write the value, or a const",
            false => "to go by its value, give each case a transition that tests it with `when`",
        }))
    }

    pub fn find_timer(self, name: &str) -> Option<TimerId> {
        self.names.timers.get(name).copied()
    }

    pub fn find_field(self, event: EventId, name: &str) -> Option<VariableId> {
        let mut fields = self.machine[event].fields.iter().map(|field| field.variable);
        fields.find(|&id| self.machine[id].name == name)
    }

    /// Where the parameter, var, const or timer of that name is declared.
    pub fn span_of(self, name: &str) -> Option<Span> {
        let variable = self.find_variable(name).map(|id| self.machine[id].span);
        let timer = self.find_timer(name).map(|id| self.machine[id].span);
        variable.or(timer).or(self
            .names
            .consts
            .get(name)
            .map(|&place| self.machine.consts[place].span))
    }

    pub fn hook(self, name: &str, span: Span) -> Result<HookId, Problem> {
        self.names.hooks.get(name).copied().ok_or_else(|| {
            let known = self.machine.hooks.iter().map(String::as_str);
            unknown(Rule::UnknownName, ("hook", "hooks"), name, span, known)
        })
    }

    pub fn animation(self, name: &str, span: Span) -> Result<AnimationId, Problem> {
        self.names.animations.get(name).copied().ok_or_else(|| {
            let known = self.machine.animations.iter().map(|it| it.name.as_str());
            unknown(Rule::UnknownAnimation, ("animation", "animations"), name, span, known)
        })
    }

    pub fn fields_named(self, name: &str) -> &'a [Field] {
        self.names.fields.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn find_state(self, name: &str) -> Option<StateId> {
        self.names.states.get(name).copied()
    }

    pub fn find_event(self, name: &str) -> Option<EventId> {
        self.names.events.get(name).copied()
    }

    pub fn find_variable(self, name: &str) -> Option<VariableId> {
        self.names.variables.get(name).copied()
    }

    pub fn variable(self, name: &str, span: Span) -> Result<VariableId, Problem> {
        self.find_variable(name).ok_or_else(|| {
            if let Some(problem) = self.unreadable(name, span) {
                return problem;
            }
            let readable = self.machine.variables.iter().filter(|it| !it.is_field);
            let known = readable.map(|it| it.name.as_str());
            let problem = unknown(
                Rule::UnknownName,
                ("parameter or var", "names"),
                name,
                span,
                known.clone(),
            );
            let is_data =
                |state: &crate::model::State| state.fields.iter().any(|it| it.name == name);
            if self.names.events.contains_key(name) {
                problem.help(format!("{} is an event: name it with `on`", code(name)))
            } else if self.names.consts.contains_key(name) {
                problem.help(format!("{} is a const: compare a parameter with it", code(name)))
            } else if self.machine.states.iter().take(SEARCHED_NAMES).any(is_data) {
                problem.help("that is a state's data, which only hooks can read: make it a var")
            } else if self.find_state(name).is_some() && nearest(name, known).is_none() {
                let test = code(&format!("in({})", as_label(name)));
                problem.help(format!("{} is a state: ask for {test}", code(name)))
            } else {
                problem
            }
        })
    }

    pub(super) fn find_const(self, name: &str) -> Option<usize> {
        self.names.consts.get(without_backticks(name)).copied()
    }

    pub fn find_knob(self, name: &str) -> Option<VariableId> {
        self.find_variable(without_backticks(name.trim())).filter(|&id| self.machine[id].is_knob)
    }

    pub fn knob(self, name: &str, span: Span) -> Result<VariableId, Problem> {
        self.find_variable(name).filter(|&id| self.machine[id].is_knob).ok_or_else(|| {
            if let Some(id) = self.find_variable(name) {
                let message =
                    format!("{} is a {}, not a knob", code(name), self.machine[id].role());
                return Problem::mismatch(span, message).help("knobs are declared under `tuning`");
            }
            let known = self.machine.knobs().map(|id| self.machine[id].name.as_str());
            let problem = unknown(Rule::UnknownName, ("knob", "knobs"), name, span, known);
            match self.find_const(name) {
                Some(_) => problem.help("that is a const: move it from `consts` to `tuning`"),
                None => problem,
            }
        })
    }

    pub fn preset(self, name: &str, span: Span) -> Result<usize, Problem> {
        let known = self.machine.presets.iter().map(|it| it.name.as_str());
        let place = known.clone().position(|it| it == name);
        place.ok_or_else(|| unknown(Rule::UnknownName, ("preset", "presets"), name, span, known))
    }

    /// Counts as a use of it.
    pub fn constant(self, name: &str) -> Option<&'a Const> {
        let place = self.find_const(name)?;
        self.names.used_consts.borrow_mut().insert(place);
        Some(&self.machine.consts[place])
    }

    /// A duration as written, in which a const may stand for the number or for all of it.
    pub fn duration(self, text: &str) -> Result<Nanos, DurationError> {
        if let Some(duration) = self.constant(text.trim()).and_then(|it| it.duration) {
            return Ok(duration);
        }
        let number =
            |name: &str| self.constant(name).filter(|it| it.duration.is_none()).map(|it| it.value);
        parse_duration(text, self.machine.tick_length(), number)
    }

    pub(super) fn is_bare_number(self, text: &str) -> bool {
        self.constant(text).map_or(parse_number(text).is_some(), |it| it.duration.is_none())
    }

    /// A condition as `never` would have it.
    pub fn claim(self, text: &str) -> Result<Condition, Vec<Problem>> {
        if text.trim().is_empty() {
            return Err(vec![Problem::syntax(Span::default(), "expected a condition")]);
        }
        let parsed = expression::parse(&mut Scanner::new(text)).map_err(|problem| vec![problem])?;
        Ok(conditions::check(&parsed, self, Usage::Never)?.condition)
    }

    pub fn is_in_ticks(self, duration: &str) -> bool {
        self.ends_of(duration).into_iter().any(|(_, end)| match self.find_knob(end) {
            Some(knob) => self.names.knobs_in_ticks.contains(&knob),
            None => self.constant(end.trim()).map_or(is_in_ticks(end), |it| it.is_in_ticks),
        })
    }

    /// A literal or a const.
    pub fn number(self, text: &str, span: Span) -> Result<f64, Problem> {
        if self.constant(text).is_some_and(|constant| constant.duration.is_some()) {
            let message = format!("{} is a duration, and a number is needed here", code(text));
            return Err(Problem::mismatch(span, message).help("write the const without a unit"));
        }
        let found = parse_number(text).or_else(|| Some(self.constant(text)?.value));
        found.ok_or_else(|| {
            if let Some(problem) = self.not_a_literal(text, span) {
                return problem;
            }
            let looks_like_name = text.starts_with(crate::model::name::starts_word)
                && crate::model::value::parse_bool(text).is_none();
            if looks_like_name {
                let known = self.machine.consts.iter().map(|it| it.name.as_str());
                unknown(Rule::UnknownName, ("const", "consts"), text, span, known)
            } else {
                Problem::mismatch(span, format!("expected a number, found {}", code(text)))
            }
        })
    }

    /// A literal or const of the type of `variable`, whatever its range.
    pub fn value(self, variable: &Variable, text: &str, span: Span) -> Result<Value, Problem> {
        let kind = &variable.kind;
        if let Some(value) = kind.parse(text) {
            return Ok(value);
        }
        if let Some(problem) = self.not_a_literal(text, span) {
            return Err(problem);
        }
        let (name, found) = (code(&variable.name), code(text));
        let mismatch = || {
            Problem::mismatch(
                span,
                format!("{name} is {}, and {found} is not", kind.with_article()),
            )
        };
        match kind {
            Kind::Enum { values } => {
                let message = format!("{found} is not a value of {name}");
                let known = values.iter().map(String::as_str);
                Err(Problem::new(Rule::UnknownName, span, message).suggest(text, "values", known))
            }
            Kind::Int { .. } => kind
                .number(self.number(text, span)?)
                .ok_or_else(|| mismatch().help("an int is a whole number that fits in 32 bits")),
            Kind::Float { .. } => kind
                .number(self.number(text, span)?)
                .ok_or_else(|| mismatch().help("a float has to fit in 32 bits")),
            Kind::Percentage { .. } => self.odds(text, span).map(Value::Odds),
            Kind::Duration { .. } => self.duration(text).map(Value::Duration).map_err(|error| {
                Problem::mismatch(span, format!("{found} {}", error.predicate()))
                    .help(DURATION_HELP)
            }),
            _ => Err(mismatch().help("write `true` or `false`")),
        }
    }

    /// As `value`, and within the variable's range.
    pub fn value_in_range(
        self,
        variable: &Variable,
        text: &str,
        span: Span,
    ) -> Result<Value, Problem> {
        let value = self.value(variable, text, span)?;
        let nearest = variable.kind.clamp(value);
        if nearest == value {
            return Ok(value);
        }
        let bound =
            if value.compare(nearest).is_lt() { "below the `min`" } else { "above the `max`" };
        let (name, limit) = (code(&variable.name), variable.spell(nearest));
        Err(Problem::mismatch(span, format!("{} is {bound} of {name}, {limit}", code(text))))
    }
}
