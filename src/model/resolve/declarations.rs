//! Consts, the tick rate, knobs, parameters, vars and animations.

use super::Resolver;
use super::data::is_written_as_float;
use super::index::Sort;
use super::knobs::KNOB_TYPES;
use crate::model::draft::VariableDraft;
use crate::model::machine::{ANIM_DONE, ANIM_DONE_NAME, Animation, Const};
use crate::model::name::{code, nearest, suggestion};
use crate::model::odds::CERTAIN;
use crate::model::time::{DurationError, LONGEST, SECOND, is_in_ticks, parse_duration};
use crate::model::value::parse_number;
use crate::model::{
    AnimationId, Kind, Problem, Rule, Span, Text, Value, Variable, VariableId, limits,
};

const PARAMETER_TYPES: [&str; 7] = ["bool", "int", "float", "enum", "trigger", "button", "cue"];

/// How many of those, from the first, a field may have.
const FIELD_TYPES: usize = 4;

impl<'a> Resolver<'a> {
    /// With `tick_rate`, which may be a const, and which a const in ticks depends on.
    pub(super) fn consts(&mut self) {
        let draft = self.draft;
        let consts = draft.consts.iter().map(|(name, _)| name);
        let variables =
            draft.knobs.iter().chain(&draft.params).chain(&draft.vars).map(|it| &it.name);
        let timers = draft.timers.iter().map(|it| &it.name);
        self.check_distinct("name", consts.chain(variables).chain(timers));
        for (name, text) in &draft.consts {
            self.scope().index_declaration(Sort::Const, name);
            self.names.consts.insert(name.value.to_string(), self.machine.consts.len());
            self.machine.consts.push(Const {
                name: name.value.to_string(),
                span: name.span,
                value: parse_number(&text.value).unwrap_or(1.0),
                duration: None,
                is_in_ticks: is_in_ticks(&text.value),
                is_float: is_written_as_float(&text.value),
                used: false,
            });
        }
        self.tick_rate();
        for (place, (_, text)) in draft.consts.iter().enumerate() {
            if parse_number(&text.value).is_none() && !self.is_hopeless() {
                self.duration_const(place, text);
            }
        }
    }

    fn duration_const(&mut self, place: usize, text: &Text) {
        let found = code(&text.value);
        let problem = match parse_duration(&text.value, self.machine.tick_length(), |_| None) {
            Ok(duration) => {
                let constant = &mut self.machine.consts[place];
                constant.duration = Some(duration);
                constant.value = duration as f64 / SECOND as f64;
                if !self.names.is_const_used(place) {
                    return;
                }
                Problem::mismatch(text.span, format!("`tick_rate` is a number, and {found} is not"))
                    .help("write the ticks in a second, with no unit")
            }
            Err(DurationError::Malformed) => {
                let message = format!("a const is a number or a duration, and {found} is not");
                Problem::mismatch(text.span, message)
            }
            Err(error @ DurationError::TooLong) => {
                Problem::limit(text.span, format!("{found} {}", error.predicate()))
            }
            Err(error) => Problem::mismatch(text.span, format!("{found} {}", error.predicate())),
        };
        self.problems.push(problem);
        self.names.broken.insert(self.machine.consts[place].name.clone());
    }

    pub(super) fn knobs(&mut self) {
        let anim_done = Variable::new(ANIM_DONE_NAME.to_owned(), Span::default(), Kind::Cue);
        self.declare(Variable { used_elsewhere: true, ..anim_done });
        self.declare_all(&self.draft.knobs, Sort::Knob);
        for draft in &self.draft.knobs {
            if draft.default.as_ref().is_some_and(|it| self.scope().is_in_ticks(&it.value)) {
                self.names.knobs_in_ticks.extend(self.scope().find_knob(&draft.name.value));
            }
        }
    }

    pub(super) fn variables(&mut self) {
        self.declare_all(&self.draft.params, Sort::Param);
        self.declare_all(&self.draft.vars, Sort::Var);
    }

    fn declare_all(&mut self, drafts: &'a [VariableDraft], sort: Sort) {
        for draft in drafts {
            let variable = self.variable(draft, sort);
            match self.note(variable) {
                Some(variable) if variable.name == ANIM_DONE_NAME => {
                    self.place_anim_done(&variable)
                }
                Some(variable) => self.declare(variable),
                None => _ = self.names.broken.insert(draft.name.value.to_string()),
            }
        }
    }

    /// The built-in cue may be declared, which gives it an `in`.
    fn place_anim_done(&mut self, declared: &Variable) {
        if declared.kind == Kind::Cue {
            self.machine.variables[ANIM_DONE.index()].within = declared.within;
        } else {
            let problem =
                Problem::new(Rule::DuplicateName, declared.span, "`anim_done` is built in");
            self.problems
                .push(problem.help("use it without declaring it, or declare it as a `cue`"));
        }
    }

    fn declare(&mut self, variable: Variable) {
        let id = VariableId::new(self.machine.variables.len());
        self.names.variables.entry(variable.name.clone()).or_insert(id);
        self.machine.variables.push(variable);
    }

    pub(super) fn variable(
        &mut self,
        draft: &'a VariableDraft,
        sort: Sort,
    ) -> Result<Variable, Problem> {
        self.scope().index_declaration(sort, &draft.name);
        let kind = self.kind(draft, sort)?;
        let mut variable = Variable {
            is_var: sort == Sort::Var,
            is_field: sort == Sort::Field,
            is_knob: sort == Sort::Knob,
            lasts: draft.lasts.as_ref().and_then(|text| self.length(text, "lasts")),
            within: draft.within.as_ref().and_then(|name| self.state(name)),
            unknown: draft.unknown,
            used_elsewhere: draft.used_elsewhere,
            ..Variable::new(draft.name.value.to_string(), draft.name.span, kind)
        };
        self.check_keys_fit(draft, &variable.kind);
        self.apply_range(draft, &mut variable)?;
        if variable.is_knob {
            self.bound_weight(&mut variable);
            let (ends, written) = (variable.kind.ends(), [&draft.min, &draft.max]);
            variable.written_ends =
                [0, 1].map(|end| written[end].as_ref().and(ends).map(|it| it[end]));
        }
        if let Some(text) = &draft.default {
            let default = self.scope().value_in_range(&variable, &text.value, text.span);
            variable.default = self.note(default).unwrap_or(variable.default);
        }
        Ok(variable)
    }

    /// The type, with its whole range.
    fn kind(&mut self, draft: &'a VariableDraft, sort: Sort) -> Result<Kind, Problem> {
        let is_var = sort == Sort::Var;
        let types = match sort {
            Sort::Field => &PARAMETER_TYPES[..FIELD_TYPES],
            Sort::Knob => &KNOB_TYPES,
            _ => &PARAMETER_TYPES,
        };
        let name = code(&draft.name.value);
        let text = &match &draft.kind {
            Some(text) if sort != Sort::Knob || draft.default.is_some() => text.clone(),
            _ if sort == Sort::Knob => Text::new(self.implied_type(draft)?, draft.name.span),
            _ => {
                let problem = Problem::mismatch(draft.name.span, format!("{name} has no type"));
                return Err(problem.help(match draft.name.value.contains(':') {
                    true => "put a space after the `:`".to_owned(),
                    false => suggestion("", "types", types.iter().copied()),
                }));
            }
        };
        let kind = match text.value.to_lowercase().as_str() {
            other if sort == Sort::Knob && !types.contains(&other) => {
                let message = format!("{} is not a type of knob", code(&text.value));
                return Err(Problem::mismatch(text.span, message).suggest(
                    other,
                    "types",
                    types.iter().copied(),
                ));
            }
            "duration" if sort == Sort::Knob => Kind::Duration { min: 0, max: LONGEST },
            "percentage" if sort == Sort::Knob => Kind::Percentage { min: 0, max: CERTAIN },
            "bool" => Kind::Bool,
            "int" => Kind::Int { min: i32::MIN, max: i32::MAX },
            "float" => Kind::Float { min: f32::MIN, max: f32::MAX },
            "enum" => self.enumeration(draft)?,
            "trigger" => Kind::Trigger,
            "button" => Kind::Button,
            "cue" => Kind::Cue,
            other => {
                let problem =
                    Problem::mismatch(text.span, format!("{} is not a type", code(&text.value)));
                return Err(match other {
                    "timer" => problem
                        .help("declare a timer under `timers`, as in `timers: {cooldown: 2s}`"),
                    "duration" | "percentage" => {
                        problem.help("only a knob has it: declare it under `tuning`")
                    }
                    _ => problem.suggest(other, "types", types.iter().copied()),
                });
            }
        };
        match kind {
            Kind::Int { .. } if is_var && (draft.min.is_none() || draft.max.is_none()) => {
                let message = format!("the int var {name} needs both `min` and `max`");
                Err(Problem::mismatch(draft.name.span, message)
                    .help("write it as `{type: int, min: 0, max: 3}`"))
            }
            Kind::Float { .. } | Kind::Trigger | Kind::Button | Kind::Cue if is_var => {
                let message =
                    format!("a var is a bool, an int or an enum, not {}", kind.with_article());
                Err(Problem::mismatch(text.span, message)
                    .help("declare it under `params` if the game sets it"))
            }
            Kind::Trigger | Kind::Button | Kind::Cue if sort == Sort::Field => {
                let kind = kind.with_article();
                let message = format!("a field is a bool, an int, a float or an enum, not {kind}");
                Err(Problem::mismatch(text.span, message).help("declare it under `params`"))
            }
            kind => Ok(kind),
        }
    }

    fn enumeration(&mut self, draft: &'a VariableDraft) -> Result<Kind, Problem> {
        let values = draft.values.as_deref().unwrap_or_default();
        if values.is_empty() {
            let message = format!("the enum {} has no values", code(&draft.name.value));
            return Err(Problem::mismatch(draft.name.span, message)
                .help("write it as `{type: enum, values: [grass, mud]}`"));
        }
        if values.len() > limits::ENUM_VALUES {
            let message = format!("an enum may have {} values", limits::ENUM_VALUES);
            return Err(Problem::limit(draft.name.span, message));
        }
        self.check_distinct("value", values.iter());
        Ok(Kind::Enum { values: values.iter().map(|value| value.value.to_string()).collect() })
    }

    fn check_keys_fit(&mut self, draft: &VariableDraft, kind: &Kind) {
        let is_number = kind.ends().is_some();
        let is_signal = matches!(kind, Kind::Trigger | Kind::Button | Kind::Cue);
        let first_value = draft.values.as_ref().and_then(|values| values.first());
        let set_default =
            draft.default.as_ref().filter(|it| !it.value.eq_ignore_ascii_case("false"));
        let keys = [
            ("min", draft.min.as_ref(), is_number),
            ("max", draft.max.as_ref(), is_number),
            ("values", first_value, matches!(kind, Kind::Enum { .. })),
            ("default", set_default, !is_signal),
            ("lasts", draft.lasts.as_ref(), *kind == Kind::Trigger),
            ("in", draft.within.as_ref(), matches!(kind, Kind::Trigger | Kind::Cue)),
        ];
        for (key, text, fits) in keys {
            if let (Some(text), false) = (text, fits) {
                let message = format!("{} has no `{key}`", kind.with_article());
                let help = match key {
                    "lasts" => Some("only a trigger has one; to time anything else, use a timer"),
                    "in" => Some("only a cue, or a trigger with `lasts`, has one"),
                    _ => None,
                };
                let help = help.map(str::to_owned);
                self.problems.push(Problem { help, ..Problem::mismatch(text.span, message) });
            }
        }
        if let (Kind::Trigger, None, Some(text)) = (kind, &draft.lasts, &draft.within) {
            let message = "`in` says where a trigger ages, and without `lasts` it does not";
            self.problems
                .push(Problem::mismatch(text.span, message).help("add `lasts`, or remove `in`"));
        }
    }

    fn apply_range(&self, draft: &VariableDraft, variable: &mut Variable) -> Result<(), Problem> {
        let Some([least, most]) = variable.kind.ends() else { return Ok(()) };
        for text in [&draft.min, &draft.max, &draft.default].into_iter().flatten() {
            self.scope().index_amount(text);
        }
        let bound = |text: &Option<Text>, otherwise: Value| match text {
            Some(text) => self.scope().value(variable, &text.value, text.span),
            None => Ok(otherwise),
        };
        let ends = [bound(&draft.min, least)?, bound(&draft.max, most)?];
        variable.kind = Kind::between(ends).ok_or_else(|| {
            let span = draft.min.as_ref().map_or(draft.name.span, |min| min.span);
            Problem::mismatch(span, "`min` is above `max`")
        })?;
        variable.default = variable.kind.zero();
        Ok(())
    }

    pub(super) fn animations(&mut self) {
        let Some(animations) = &self.draft.animations else { return };
        self.check_distinct("animation", animations.iter().map(|it| &it.name));
        for animation in animations {
            if self.is_hopeless() {
                return;
            }
            let playback = animation.playback.as_ref();
            let is = |word: &str| playback.is_some_and(|it| it.value.eq_ignore_ascii_case(word));
            if let Some(text) = playback.filter(|_| !is("loop") && !is("once")) {
                let message = format!("expected `loop` or `once`, found {}", code(&text.value));
                let mut problem = Problem::mismatch(text.span, message);
                problem.help =
                    nearest(&text.value, ["loop", "once"]).map(|it| format!("write `{it}`"));
                self.problems.push(problem);
            }
            self.scope().index_declaration(Sort::Animation, &animation.name);
            self.add_animation(&animation.name, is("loop"), is("once"));
        }
    }

    /// The animation of a `plays`. Without an `animations` list, naming one declares it.
    pub(super) fn animation(&mut self, name: &Text) -> Option<AnimationId> {
        if self.draft.animations.is_none()
            && !self.names.animations.contains_key(name.value.as_str())
        {
            self.check_name("animation", name);
            self.add_animation(name, false, false);
        }
        let found = self.scope().animation(&name.value, name.span);
        self.note_use(Sort::Animation, name, found)
    }

    fn add_animation(&mut self, name: &Text, loops: bool, plays_once: bool) {
        let id = AnimationId::new(self.machine.animations.len());
        self.names.animations.insert(name.value.to_string(), id);
        self.machine.animations.push(Animation { name: name.value.to_string(), loops, plays_once });
    }
}
