//! Knobs, rolls and values, for the sketches that have them.

use fastrand::Rng;

use super::chance::{one_in, pick};
use super::names::{map, scalar};
use super::variables::{Type, Variable};
use super::vocabulary::Vocabulary;
use crate::model::name::as_word;

/// Each with the value that the preset gives it.
const KNOBS: [(Type, &str, &str); 5] = [
    (Type::Duration, "{default: 2 ticks, min: 1 tick, max: 0.3}", "0.15"),
    (Type::Percentage, "50%", "100%"),
    (Type::Int, "{default: 1, min: 0, max: 2}", "2"),
    (Type::Float, "{default: 1.0, min: 1, max: 2}", "2"),
    (Type::Bool, "false", "true"),
];

impl Vocabulary {
    /// Gives it luck, and a knob of another type for each name.
    pub fn add_luck(&mut self, names: &[impl AsRef<str>], rng: &mut Rng) {
        self.has_luck = true;
        let (mut knobs, mut preset) = (KNOBS, Vec::new());
        rng.shuffle(&mut knobs);
        for (name, (of_type, declaration, other)) in names.iter().zip(knobs) {
            self.knobs.push(Variable::new(name.as_ref(), of_type, declaration));
            preset.extend(rng.bool().then_some((name.as_ref().to_owned(), other)));
        }
        self.preset =
            (!preset.is_empty()).then(|| map(preset.iter().map(|(name, value)| (name, value))));
    }

    /// As YAML: one of `usual`, or now and then the knob of that type.
    pub fn or_knob(&self, of_type: Type, usual: &[&str], rng: &mut Rng) -> String {
        match self.knobs.iter().find(|it| it.of_type == of_type) {
            Some(knob) if one_in(rng, 3) => scalar(&knob.name),
            _ => pick(rng, usual).to_owned(),
        }
    }

    pub fn range(&self, rng: &mut Rng) -> Option<String> {
        let knob = self.knobs.iter().find(|it| it.of_type == Type::Duration && rng.bool());
        (self.has_luck && one_in(rng, 3)).then(|| match knob {
            Some(knob) => scalar(&format!("{}..0.4", as_word(&knob.name))),
            None => pick(rng, &["1 tick..2 ticks", "0.1..0.35", "0.05..0.2"]).to_owned(),
        })
    }

    pub fn chance(&self, rng: &mut Rng) -> Option<String> {
        (self.has_luck && one_in(rng, 3))
            .then(|| self.or_knob(Type::Percentage, &["25%", "0.5", "2/3", "100%"], rng))
    }

    pub fn weighted_targets(&self, rng: &mut Rng) -> Option<String> {
        if !self.has_luck || !one_in(rng, 4) {
            return None;
        }
        let needs = |state: usize| {
            self.fields.get(state).is_some_and(|it| it.iter().any(|it| it.is_needed))
        };
        let open = (0..self.states.len()).filter(|&state| !needs(state));
        let count = rng.usize(2..=3);
        let targets = rng.choose_multiple(open, count);
        let weighted = targets.iter().enumerate().map(|(place, &state)| {
            let weight =
                if place == 0 { "3".to_owned() } else { self.or_knob(Type::Int, &["1", "2"], rng) };
            (&self.states[state], weight)
        });
        Some(map(weighted)).filter(|_| targets.len() > 1)
    }

    /// A comparison of two names.
    pub fn relation(&self, rng: &mut Rng) -> Option<String> {
        let left = pick(rng, &[&self.params[..], &self.vars].concat());
        let right = self.namesake(&left, &[], rng)?;
        let symbols = ["==", "!=", "<", "<=", ">", ">="];
        let is_number = matches!(left.of_type, Type::Int | Type::Float);
        let symbol = pick(rng, &symbols[..if is_number { 6 } else { 2 }]);
        Some(format!("{} {symbol} {right}", as_word(&left.name)))
    }

    /// An action that gives a var the value of a name, which may be one of `fields`.
    pub fn assignment(&self, fields: &[Variable], rng: &mut Rng) -> Option<String> {
        let var = rng.choice(&self.vars)?;
        let operator = if var.of_type == Type::Int { pick(rng, &["=", "+=", "-="]) } else { "=" };
        Some(format!("{} {operator} {}", as_word(&var.name), self.namesake(var, fields, rng)?))
    }

    /// Another of the same type.
    fn namesake(&self, of: &Variable, fields: &[Variable], rng: &mut Rng) -> Option<String> {
        let all = self.params.iter().chain(&self.vars).chain(&self.knobs).chain(fields);
        let fits = |it: &&Variable| {
            let is_alike = it.of_type != Type::Enum || it.declaration == of.declaration;
            it.name != of.name && it.of_type == of.of_type && it.holds_a_value() && is_alike
        };
        let all: Vec<&Variable> = all.filter(fits).collect();
        Some(as_word(&rng.choice(all)?.name).into_owned())
    }
}

/// A second parameter for a small sketch, which is there to be compared with the first.
pub fn partner_of(param: &Variable) -> Option<Variable> {
    let declaration = match param.of_type {
        Type::Float => "{type: float, min: -1, max: 4}",
        Type::Int | Type::Enum => &param.declaration,
        _ => return None,
    };
    let mut partner = param.clone();
    (partner.name, partner.declaration) = ("other".to_owned(), declaration.to_owned());
    Some(partner)
}
