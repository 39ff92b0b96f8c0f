//! Seeded random machines and scripts.
//!
//! A *small* sketch has a few fixed names and narrow ranges, so that an oracle can list its runs. A
//! *wide* one has what that leaves out: any names, data, extreme numbers and long conditions.

mod chance;
mod keys;
mod luck;
mod names;
mod outlines;
mod variables;
mod vocabulary;

use fastrand::Rng;

use self::chance::{one_in, pick};
pub use self::names::Naming;
use self::names::{list, map, scalar};
pub use self::variables::FLOAT_SAMPLES;
use self::variables::{Place, Type, Variable};
use self::vocabulary::Vocabulary;
use crate::model::name::as_label;

/// A definition that loads, kept in pieces so that a test can change one.
#[derive(Clone, Default)]
pub struct Sketch {
    /// The keys of each state.
    pub states: Vec<Vec<String>>,
    /// The keys of each transition.
    pub transitions: Vec<Vec<String>>,
    pub assume: Vec<String>,
    never: Vec<String>,
    /// By state: the keys that other parts rely on.
    structure: Vec<Vec<String>>,
    /// Further keys of the machine.
    heading: Vec<String>,
    words: Vocabulary,
}

impl Sketch {
    /// A small flat machine with a few of the features.
    pub fn random(rng: &mut Rng) -> Self {
        Self::outlined(outlines::small(rng), rng).filled(rng)
    }

    /// One whose counters have many values, go in steps other than 1, and depend on each other.
    pub fn with_counters(rng: &mut Rng) -> Self {
        Self::outlined(outlines::with_counters(rng), rng).filled(rng)
    }

    /// One that mixes nesting, regions, history, time, instant states, fields and the stack.
    pub fn rich(rng: &mut Rng) -> Self {
        Self::enriched(outlines::rich(rng, 3..=8), rng)
    }

    /// A rich one with knobs, rolls, and names in place of values.
    pub fn lucky(rng: &mut Rng) -> Self {
        Self::enriched(outlines::lucky(rng), rng)
    }

    /// A rich one with too many runs to list, as a rule.
    pub fn large(rng: &mut Rng) -> Self {
        Self::enriched(outlines::rich(rng, 9..=14), rng)
    }

    /// A wide one that may use all of the format.
    pub fn wide(rng: &mut Rng, naming: Naming) -> Self {
        Self::outlined(outlines::wide(rng, naming, true), rng).filled(rng)
    }

    /// A wide one that is flat and has no data, and whose events do little but move it.
    pub fn wide_and_flat(rng: &mut Rng) -> Self {
        Self::outlined(outlines::wide(rng, Naming::Ordinary, false), rng).filled(rng)
    }

    fn enriched(words: Vocabulary, rng: &mut Rng) -> Self {
        let mut sketch = Self::outlined(words, rng);
        for name in ["fuse", "wick"].into_iter().take(pick(rng, &[0, 0, 0, 1, 1, 2])) {
            outlines::add_timer(&mut sketch.words, name, rng);
        }
        if one_in(rng, 4) {
            sketch.heading.push(format!("home: [{}]", sketch.words.any_state(rng)));
        }
        outlines::confine_signals(&mut sketch.words, rng);
        sketch.filled(rng)
    }

    fn outlined(words: Vocabulary, rng: &mut Rng) -> Self {
        let mut structure: Vec<Vec<String>> =
            (0..words.states.len()).map(|state| keys::holding(&words, state, rng)).collect();
        for (own, fields) in structure.iter_mut().zip(&words.fields) {
            own.extend(keys::fields(&words, fields, rng));
        }
        let heading = match words.naming {
            None => vec!["tick_rate: 10".to_owned()],
            Some(naming) => vec![
                format!("name: {}", scalar(&naming.one(rng))),
                keys::doc(rng),
                "tick_rate: 30".to_owned(),
                "consts: {limit: 3, pace_of: 0.1, grace: 2 ticks}".to_owned(),
            ],
        };
        Self { structure, heading, words, ..Self::default() }
    }

    fn filled(mut self, rng: &mut Rng) -> Self {
        if self.words.is_wide() || !self.words.has_stack && one_in(rng, 4) {
            self.words.params.push(Variable::new("anim_done", Type::Cue, ""));
        }
        let count = self.words.states.len();
        self.states = (0..count).map(|_| self.state(rng)).collect();
        for state in 0..count {
            if self.words.is_rich && self.words.children(Some(state)).is_empty() && one_in(rng, 7) {
                self.structure[state].push("instant: true".to_owned());
            }
        }
        let transitions =
            if self.words.is_wide() { 0..=7 + 2 * count } else { 1..=3 + count.max(4) };
        self.transitions = (0..rng.usize(transitions)).map(|_| self.transition(rng)).collect();
        if one_in(rng, 4) {
            self.never.push(self.never_clause(rng));
        }
        let free = self.words.params.iter().filter(|it| it.holds_a_value());
        let terms: Vec<String> = free.map(|it| it.term(Place::default(), rng).0).collect();
        if terms.len() > 1 && one_in(rng, 3) {
            self.assume.push(terms.join(" or "));
        }
        self
    }

    fn never_clause(&self, rng: &mut Rng) -> String {
        let (state, place) = (pick(rng, &self.words.states), pick(rng, &["in", "not in"]));
        let (term, _) = self.words.term(Place::default(), rng);
        let condition = scalar(&format!("{place}({}) and {term}", as_label(&state)));
        match self.words.is_rich && rng.bool() {
            true => format!("{{when: {condition}, for: 0.25}}"),
            false => condition,
        }
    }

    pub fn state(&self, rng: &mut Rng) -> Vec<String> {
        keys::state(&self.words, rng)
    }

    pub fn transition(&self, rng: &mut Rng) -> Vec<String> {
        keys::transition(&self.words, rng)
    }

    pub fn yaml(&self) -> String {
        let Vocabulary { states, params, vars, timers, events, .. } = &self.words;
        let mut lines = vec![format!("initial: {}", scalar(&states[0]))];
        lines.extend(self.heading.iter().cloned());
        let events = match self.words.is_rich {
            true => map(events.iter().map(|(name, fields)| (name, map(declarations(fields))))),
            false => list(events.iter().map(|(name, _)| name)),
        };
        lines.push(format!("events: {events}"));
        for (key, variables) in [("params", params), ("vars", vars)] {
            lines.push(format!("{key}:"));
            lines.extend(
                declarations(variables).map(|(name, it)| format!("  {}: {it}", scalar(name))),
            );
        }
        if !self.words.knobs.is_empty() {
            lines.push(format!("tuning: {}", map(declarations(&self.words.knobs))));
        }
        lines.extend(self.words.preset.iter().map(|it| format!("presets: {{elite: {it}}}")));
        lines.push(format!("timers: {}", map(timers.iter().map(|(name, it)| (name, it)))));
        lines.push("states:".to_owned());
        for state in self.words.children(None) {
            lines.push(format!("  {}: {}", scalar(&states[state]), self.state_yaml(state)));
        }
        lines.push("transitions:".to_owned());
        lines.extend(self.transitions.iter().map(|keys| format!("  - {{{}}}", keys.join(", "))));
        lines.push(format!("never: [{}]", self.never.join(", ")));
        lines.push(format!("assume: {}", list(&self.assume)));
        lines.join("\n") + "\n"
    }

    fn state_yaml(&self, state: usize) -> String {
        let mut keys = [&self.states[state][..], &self.structure[state]].concat();
        let children = self.words.children(Some(state));
        if !children.is_empty() {
            let entry = |&child: &usize| (&self.words.states[child], self.state_yaml(child));
            keys.push(format!("states: {}", map(children.iter().map(entry))));
        }
        format!("{{{}}}", keys.join(", "))
    }

    /// A script for a small sketch, with no expectations. It may break the machine's assumptions.
    pub fn script(&self, rng: &mut Rng, lines: usize) -> String {
        let line = |rng: &mut Rng| match rng.usize(..12) {
            0..=3 => pick(rng, &self.words.params).input(rng),
            4 | 5 => format!("send {}", pick(rng, &self.words.events).0),
            6 => format!("tick {}", rng.usize(2..6)),
            _ => "tick".to_owned(),
        };
        (0..lines).map(|_| line(rng) + "\n").collect()
    }
}

fn declarations(variables: &[Variable]) -> impl Iterator<Item = (&String, &String)> {
    variables.iter().filter(|it| !it.declaration.is_empty()).map(|it| (&it.name, &it.declaration))
}
