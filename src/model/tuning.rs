//! Values for a machine's knobs, and the machine with those written in their place.

use super::machine::Passed;
use super::{Action, Amount, Condition, Datum, Machine, Span, Spread, Value, VariableId};

#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    pub name: String,
    pub span: Span,
    /// Of every knob: the default, unless the preset gives another.
    pub values: Vec<(VariableId, Value)>,
}

/// The defaults, then a preset, and then some values, as the first lines of a script give them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    pub preset: Option<usize>,
    pub values: Vec<(VariableId, Value)>,
}

impl Machine {
    pub fn knobs(&self) -> impl Iterator<Item = VariableId> + Clone {
        self.variable_ids().filter(|&id| self[id].is_knob)
    }

    pub fn has_knobs(&self) -> bool {
        self.knobs().next().is_some()
    }

    /// The defaults, and each preset.
    pub fn named_tunings(&self) -> impl Iterator<Item = Tuning> + use<> {
        let presets = [None].into_iter().chain((0..self.presets.len()).map(Some));
        presets.map(|preset| Tuning { preset, values: Vec::new() })
    }

    /// By variable: what a machine with this tuning starts with.
    pub fn values_with(&self, tuning: &Tuning) -> Vec<Value> {
        let mut values: Vec<Value> = self.variables.iter().map(|it| it.default).collect();
        let preset = tuning.preset.iter().flat_map(|&place| &self.presets[place].values);
        for &(id, value) in preset.chain(&tuning.values) {
            values[id.index()] = self[id].kind.clamp(value);
        }
        values
    }

    /// A copy in which nothing reads a knob, for an analysis.
    pub fn tuned(&self, tuning: &Tuning) -> Self {
        let values = self.values_with(tuning);
        let folder = Folder { machine: self, values: &values };
        let mut tuned = Self { tuning: tuning.clone(), ..self.clone() };
        for (variable, &value) in tuned.variables.iter_mut().zip(&values) {
            variable.default = value;
            variable.lasts.iter_mut().for_each(|it| folder.amount(it));
        }
        tuned.timers.iter_mut().for_each(|timer| folder.spread(&mut timer.lasts));
        for state in &mut tuned.states {
            let actions = state.enter.iter_mut().chain(&mut state.update).chain(&mut state.exit);
            actions.for_each(|action| folder.action(action));
            for field in &mut state.fields {
                if let Some(knob) = field.knob.take() {
                    field.default = Some(Datum::of(values[knob.index()]));
                }
            }
        }
        for it in &mut tuned.transitions {
            folder.condition(&mut it.guard.condition);
            folder.spread(&mut it.after);
            let weight = it.share.as_mut().map(|share| &mut share.weight);
            let amounts = [it.before.as_mut(), it.held_for.as_mut(), it.chance.as_mut(), weight];
            amounts.into_iter().flatten().for_each(|amount| folder.amount(amount));
            it.actions.iter_mut().for_each(|action| folder.action(action));
            it.with = passed_with(&it.with, &std::mem::take(&mut it.with_knobs), &values);
        }
        for clause in tuned.never.iter_mut().chain(&mut tuned.assume) {
            folder.condition(&mut clause.condition);
            clause.held_for.iter_mut().for_each(|it| folder.amount(it));
        }
        tuned
    }
}

/// `passed`, with what `knobs` give at their places. `values` are by variable.
pub fn passed_with(passed: &Passed, knobs: &[(usize, VariableId)], values: &[Value]) -> Passed {
    let tuned = |(place, datum): &(usize, Datum)| match knobs.iter().find(|(at, _)| at == place) {
        Some((_, knob)) => (*place, Datum::of(values[knob.index()])),
        None => (*place, datum.clone()),
    };
    passed.iter().map(tuned).collect()
}

struct Folder<'a> {
    machine: &'a Machine,
    values: &'a [Value],
}

impl Folder<'_> {
    fn knob(&self, id: VariableId) -> Option<Value> {
        self.machine[id].is_knob.then(|| self.values[id.index()])
    }

    fn amount(&self, amount: &mut Amount) {
        *amount = amount.among(self.values).into();
    }

    fn spread(&self, spread: &mut Spread) {
        spread.most.iter_mut().chain([&mut spread.least]).for_each(|it| self.amount(it));
    }

    fn action(&self, action: &mut Action) {
        let Some(value) = action.source().and_then(|id| self.knob(id)) else { return };
        *action = action.given(value, self.machine);
    }

    fn condition(&self, condition: &mut Condition) {
        match *condition {
            Condition::Not(ref mut inner) => self.condition(inner),
            Condition::All(ref mut parts) | Condition::Any(ref mut parts) => {
                parts.iter_mut().for_each(|part| self.condition(part))
            }
            _ => {
                if let Some(folded) = self.term(condition) {
                    *condition = folded;
                    self.condition(condition);
                }
            }
        }
    }

    /// With one knob fewer, if it has any.
    fn term(&self, term: &Condition) -> Option<Condition> {
        match *term {
            Condition::Flag(id) => Some(Condition::Constant(self.knob(id)?.is_true())),
            Condition::Compare(id, comparison, value) => {
                Some(Condition::Constant(comparison.holds(self.knob(id)?.compare(value))))
            }
            Condition::Relate(left, comparison, right) => match self.knob(right) {
                Some(value) => Some(Condition::Compare(left, comparison, value)),
                None => Some(Condition::Compare(right, comparison.mirrored(), self.knob(left)?)),
            },
            _ => None,
        }
    }
}
