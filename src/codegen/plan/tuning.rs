//! Knobs. The machine keeps each in a cell of its own, and the game gives them all as a `Tuning`.

use super::context::Context;
use super::statement::{
    Expr, Helper, Literal, Routine, Statement, TRUE, Type, Unary, all_cases, declare, local, nanos,
    returns, set, when,
};
use crate::model::machine::Passed;
use crate::model::name::code as quoted;
use crate::model::odds::roundest;
use crate::model::{Amount, Comparison, Kind, StateId, Tuning, Value, VariableId};

/// A field of `Tuning`.
pub struct Knob {
    pub name: String,
    pub doc: String,
    pub of_type: Type,
}

/// The defaults, or a preset.
pub struct NamedTuning {
    pub name: String,
    pub doc: String,
    /// By knob.
    pub values: Vec<Expr>,
}

impl Context<'_> {
    pub fn knobs(&self) -> Vec<Knob> {
        let knob = |id: VariableId| {
            let (own, (min, max)) = (&self.machine[id], self.machine[id].kind.bounds());
            let unit = match own.kind {
                Kind::Duration { .. } if !self.names.conventions.has_exact_durations => {
                    ", in seconds"
                }
                Kind::Percentage { .. } => ", where 1 is 100%",
                _ => "",
            };
            let ends = [("least", min), ("most", max)]
                .map(|(word, end)| Some(format!(" At {word} {}.", end?)));
            let doc = format!(
                "The knob {}{unit}.{}",
                quoted(&own.name),
                String::from_iter(ends.into_iter().flatten())
            );
            Knob {
                name: self.names.variables[id.index()].whole.clone(),
                doc,
                of_type: self.public_type(id),
            }
        };
        self.machine.knobs().map(knob).collect()
    }

    /// The defaults come first.
    pub fn named_tunings(&self) -> Vec<NamedTuning> {
        let named = |(tuning, name): (Tuning, &String)| {
            let preset = tuning
                .preset
                .map(|it| format!("The preset {}.", quoted(&self.machine.presets[it].name)));
            let doc = preset.unwrap_or("Each knob at its default.".to_owned());
            NamedTuning {
                name: name.clone(),
                doc,
                values: self.knob_values(&self.machine.values_with(&tuning)),
            }
        };
        self.machine.named_tunings().zip(&self.names.tunings).map(named).collect()
    }

    /// By knob, as a game gives them. `values` are by variable.
    pub fn knob_values(&self, values: &[Value]) -> Vec<Expr> {
        self.machine.knobs().map(|id| public_value(id, values[id.index()])).collect()
    }

    /// That in which a game gives and reads a variable.
    pub fn public_type(&self, id: VariableId) -> Type {
        match self.machine[id].kind {
            Kind::Duration { .. } => Type::Duration,
            Kind::Percentage { .. } => Type::Fraction,
            _ => self.type_of(id),
        }
    }

    /// A variable's value, in that type.
    pub fn as_public(&self, id: VariableId) -> Expr {
        match self.machine[id].kind {
            Kind::Duration { .. } => self.variable(id).then(Unary::Duration),
            Kind::Percentage { .. } => Helper::Fraction.of([self.variable(id)]),
            _ => self.variable(id),
        }
    }

    pub fn amount(&self, amount: Amount) -> Expr {
        amount.knob.map_or(nanos(amount.value), |knob| self.variable(knob))
    }

    /// `tuning` and `set_tuning`.
    pub fn tuning_routines(&self) -> Vec<Routine> {
        if !self.machine.has_knobs() {
            return Vec::new();
        }
        let body =
            returns(Expr::Tuning(self.machine.knobs().map(|id| self.as_public(id)).collect()));
        let getter = Routine::query(&self.names.fixed("tuning"), &[], Type::Tuning, body);
        let mut body: Vec<_> = self.machine.knobs().flat_map(|id| self.store_knob(id)).collect();
        for ((state, passed, knobs), cell) in &self.cells.tuned_data {
            body.push(set(*cell, self.tuned_data(*state, passed, knobs)));
        }
        let setter =
            Routine::private(&self.names.fixed("set tuning"), &[("tuning", Type::Tuning)], body);
        let doc =
            "Sets every knob, within its range. NaN is ignored. It counts from the next step on.";
        vec![getter.public("The knobs as they are."), setter.public(doc)]
    }

    fn store_knob(&self, id: VariableId) -> Vec<Statement> {
        let (cell, kind) = (self.variable(id), &self.machine[id].kind);
        let given =
            local("tuning").then(Unary::Field(self.names.variables[id.index()].whole.clone()));
        let is_number = Helper::IsNumber.of([given.clone()]);
        let (is_number, value) = match kind {
            Kind::Duration { .. } if self.names.conventions.has_exact_durations => {
                (TRUE, given.then(Unary::Nanos))
            }
            Kind::Duration { .. } => (is_number, given.then(Unary::Nanos)),
            Kind::Percentage { .. } => (is_number, Helper::Odds.of([given])),
            _ => return vec![self.store_in(cell, id, given)],
        };
        let mut body = vec![set(cell.clone(), value)];
        for (end, beyond) in
            kind.ends().into_iter().flatten().zip([Comparison::Less, Comparison::Greater])
        {
            if end.rank() > 0 || beyond == Comparison::Greater {
                let end = Expr::from(Literal::of(id, end));
                body.extend(when(
                    cell.clone().compared(beyond, end.clone()),
                    vec![set(cell.clone(), end)],
                ));
            }
        }
        when(is_number, body)
    }

    /// A state to enter. Data that knobs fill is put together when they are set, so that a step
    /// allocates nothing.
    pub fn tuned_target(
        &self,
        state: StateId,
        passed: &Passed,
        knobs: &[(usize, VariableId)],
    ) -> Expr {
        let mut known = self.cells.tuned_data.iter();
        match known.find(|((own, with, by), _)| (*own, with, &by[..]) == (state, passed, knobs)) {
            Some(&(_, cell)) => cell.into(),
            None => self.target(state, passed),
        }
    }

    fn tuned_data(&self, state: StateId, passed: &Passed, knobs: &[(usize, VariableId)]) -> Expr {
        let (fields, values) = (&self.machine[state].fields, self.data_values(state, passed));
        let value = |(place, (_, datum)): (usize, (_, _))| {
            let own = fields[place].knob.filter(|_| passed.iter().all(|(at, _)| *at != place));
            let knob = knobs.iter().find(|(at, _)| *at == place).map(|it| it.1).or(own);
            knob.map_or(Literal::Plain(datum).into(), |id| self.variable(id))
        };
        Expr::Data(state, values.into_iter().enumerate().map(value).collect())
    }

    /// The states whose data has a knob for a default.
    pub fn tuned_states(&self) -> impl Iterator<Item = StateId> {
        self.machine
            .state_ids()
            .filter(|&id| self.machine[id].fields.iter().any(|it| it.knob.is_some()))
    }

    /// The local `target` with its knobs filled in, after what it takes to do that.
    pub fn tuned_travel(&self) -> (Vec<Statement>, Expr) {
        let fill = |state: StateId| {
            let values = self.machine[state].fields.iter().map(|field| match field.knob {
                Some(knob) => self.variable(knob),
                None => local("target").then(Unary::Datum(field.name.clone(), field.data_type)),
            });
            (vec![state], vec![set(local("tuned"), Expr::Data(state, values.collect()))])
        };
        let mut ways: Vec<_> = self.tuned_states().map(fill).collect();
        if ways.is_empty() {
            return (Vec::new(), local("target"));
        }
        ways.push((Vec::new(), Vec::new()));
        let filling = all_cases(local("target").then(Unary::State), ways);
        ([vec![declare("tuned", Type::Data, local("target"))], filling].concat(), local("tuned"))
    }
}

pub fn public_value(id: VariableId, value: Value) -> Expr {
    match value {
        Value::Duration(time) => nanos(time).then(Unary::Duration),
        Value::Odds(odds) => Literal::Fraction(roundest(odds..=odds).1).into(),
        _ => Literal::of(id, value).into(),
    }
}
