//! All that a sketch declares, and the conditions, actions and data that can be made of it.

use fastrand::Rng;

use super::chance::{one_in, pick};
use super::names::{Naming, list, scalar};
use super::variables::{Place, Type, Variable};
use crate::model::name::{as_label, as_word};

#[derive(Clone, Default)]
pub struct Vocabulary {
    /// It may use all of the format, and not only flat states and `after`.
    pub is_rich: bool,
    /// For a wide sketch, which is not meant to have all its runs listed.
    pub naming: Option<Naming>,
    /// Each after its parent and the earlier children of that.
    pub states: Vec<String>,
    /// By state.
    pub parents: Vec<Option<usize>>,
    pub params: Vec<Variable>,
    pub vars: Vec<Variable>,
    pub knobs: Vec<Variable>,
    /// The values of the one that it may have, as YAML.
    pub preset: Option<String>,
    /// Each with its declaration.
    pub timers: Vec<(String, String)>,
    /// Each with its fields.
    pub events: Vec<(String, Vec<Variable>)>,
    pub hooks: Vec<String>,
    pub animations: Vec<String>,
    /// By state, in a wide sketch. Every state of a small one has `pace`.
    pub fields: Vec<Vec<Field>>,
    pub has_stack: bool,
    pub has_time: bool,
    pub has_events: bool,
    /// Also knobs, and names in place of values.
    pub has_luck: bool,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub data_type: &'static str,
    pub is_needed: bool,
}

impl Vocabulary {
    pub fn is_wide(&self) -> bool {
        self.naming.is_some()
    }

    pub fn children(&self, parent: Option<usize>) -> Vec<usize> {
        (0..self.parents.len()).filter(|&state| self.parents[state] == parent).collect()
    }

    /// As YAML.
    pub fn any_state(&self, rng: &mut Rng) -> String {
        scalar(&pick(rng, &self.states))
    }

    /// `usual` suits the rate of a small sketch.
    pub fn duration(&self, usual: &[&str], rng: &mut Rng) -> String {
        let wide = ["1 tick", "2 ticks", "grace", "0.1", "5s"];
        self.or_knob(Type::Duration, if self.is_wide() { &wide } else { usual }, rng)
    }

    pub fn plays(&self, usual: &str, rng: &mut Rng) -> Option<String> {
        let animation = if self.is_wide() { rng.choice(&self.animations)? } else { usual };
        Some(format!("plays: {}", scalar(animation)))
    }

    /// A `when`, and whether it can hold for only one step at a time.
    pub fn condition(&self, has_edges: bool, rng: &mut Rng) -> (String, bool) {
        let place = Place { has_edges, uses_up_triggers: true, is_negated: false };
        let (shape, mut is_momentary) = (rng.usize(..12), false);
        let mut part = || {
            let (text, is_brief) = self.part(place, rng);
            is_momentary |= is_brief;
            text
        };
        let text = match shape {
            0..=2 => format!("{} and {}", part(), part()),
            3 => format!("{} or {}", part(), part()),
            4 => format!("({} or {}) and {}", part(), part(), part()),
            5 => format!("else and {}", part()),
            _ => part(),
        };
        (text, is_momentary)
    }

    /// A term, or in a wide sketch perhaps several in brackets.
    fn part(&self, place: Place, rng: &mut Rng) -> (String, bool) {
        if !self.is_wide() || !one_in(rng, 4) {
            return self.term(place, rng);
        }
        let not = pick(rng, &["", "", "not "]);
        let place = Place { is_negated: place.is_negated || !not.is_empty(), ..place };
        let (parts, are_momentary): (Vec<String>, Vec<bool>) =
            (0..rng.usize(2..=3)).map(|_| self.part(place, rng)).unzip();
        let parts = parts.join(pick(rng, &[" and ", " or "]));
        (format!("{not}({parts})"), are_momentary.contains(&true))
    }

    pub fn term(&self, place: Place, rng: &mut Rng) -> (String, bool) {
        if self.has_luck
            && one_in(rng, 3)
            && let Some(relation) = self.relation(rng)
        {
            return (relation, false);
        }
        let (state, not) = (rng.usize(..self.states.len()), pick(rng, &["", "", "not "]));
        let (name, is_leaf) =
            (as_label(&self.states[state]), self.children(Some(state)).is_empty());
        let text = match rng.usize(..8) {
            0 | 1 if !self.timers.is_empty() => {
                let timer = pick(rng, &self.timers).0;
                format!("{not}{}({})", pick(rng, &["running", "expired"]), as_word(&timer))
            }
            2 if self.is_rich && !is_leaf => format!("{not}finished({name})"),
            2 if self.is_rich => format!("{not}in({name})"),
            3 if self.is_wide() && rng.bool() => format!("{not}in({name})"),
            4 if self.is_wide() && rng.bool() => rng.bool().to_string(),
            _ => return pick(rng, &[&self.params[..], &self.vars].concat()).term(place, rng),
        };
        (text, false)
    }

    /// As YAML. None if there is nothing that an action could name.
    pub fn actions(&self, rng: &mut Rng) -> Option<String> {
        let count = pick(rng, if self.is_wide() { &[1, 2, 3] } else { &[1, 1, 2] });
        let actions: Vec<String> = (0..count).filter_map(|_| self.action(rng)).collect();
        (!actions.is_empty()).then(|| list(actions))
    }

    fn action(&self, rng: &mut Rng) -> Option<String> {
        if self.has_luck
            && one_in(rng, 3)
            && let Some(assignment) = self.assignment(&[], rng)
        {
            return Some(assignment);
        }
        if !self.timers.is_empty() && rng.bool() {
            let timer = pick(rng, &self.timers).0;
            let verb = pick(rng, &["start", "start", "start", "stop"]);
            return Some(format!("{verb} {}", as_word(&timer)));
        }
        let can_be_cleared = |it: &&Variable| {
            matches!(it.of_type, Type::Trigger | Type::Cue) && !it.declaration.is_empty()
        };
        let signal = self.params.iter().find(can_be_cleared);
        if let Some(signal) = signal.filter(|_| self.is_rich && one_in(rng, 6)) {
            return Some(format!("clear {}", as_word(&signal.name)));
        }
        Some(match self.vars.get(rng.usize(..=self.vars.len())) {
            Some(var) => format!("{} {}", as_word(&var.name), pick(rng, &var.changes)),
            None => as_label(rng.choice(&self.hooks)?).into_owned(),
        })
    }

    /// As YAML.
    pub fn datum(&self, data_type: &str, rng: &mut Rng) -> String {
        let of_type = [("bool", Type::Bool), ("int", Type::Int), ("float", Type::Float)];
        let knob = self.knobs.iter().find(|it| of_type.contains(&(data_type, it.of_type)));
        if let Some(knob) = knob.filter(|it| {
            scalar(&it.name) == it.name && it.name.chars().all(char::is_alphabetic) && rng.bool()
        }) {
            return knob.name.clone();
        }
        match (data_type, self.naming) {
            ("bool", _) => rng.bool().to_string(),
            ("int", _) => pick(rng, &[0, -7, i32::MIN]).to_string(),
            ("float", _) => pick(rng, &["0.0", "-2.5", "1e-30", "3.141592653589793"]).to_owned(),
            // In quotes, as it may be the name of a knob.
            (_, naming) => {
                serde_json::Value::from(naming.unwrap_or(Naming::Ordinary).one(rng)).to_string()
            }
        }
    }
}
