//! What may mend the finding of each rule. None of it is offered until it has been checked.

use super::Fix;
use super::conditions::{self, Threshold, thresholds, without_edge};
use crate::formats::Definition;
use crate::formats::text::Edited;
use crate::formats::yaml::edit::operation::Operation;
use crate::formats::yaml::edit::source::{Source, add_item, literal, map, set_key, text};
use crate::lint::Finding;
use crate::model::expression::Function;
use crate::model::name::{as_word, code, shown};
use crate::model::{Action, Comparison, Condition, Draft, Machine, Rule, TransitionId};

struct Proposer<'a> {
    finding: &'a Finding,
    source: &'a Source<'a>,
    draft: &'a Draft,
    machine: &'a Machine,
}

pub fn proposals(
    finding: &Finding,
    source: &Source,
    Definition { draft, machine }: &Definition,
) -> Vec<Fix> {
    let it = Proposer { finding, source, draft, machine };
    let fixes = match (finding.rule, &finding.transitions[..]) {
        (Rule::UnusedName, _) => vec![it.remove_name()],
        (Rule::MissingUnit, _) => {
            vec![it.with_unit("ms"), it.with_unit(" ticks"), it.with_unit("s").map(Fix::by_hand)]
        }
        (Rule::SteppedOver, _) => vec![it.with_inequality()],
        (Rule::LostRelease, _) => vec![it.without_release()],
        (Rule::LostPress, &[winner, _]) => vec![it.presses_first(winner), it.buffered()],
        (Rule::Flicker, &[one, other]) => vec![it.exclusive(other, one), it.exclusive(one, other)],
        (Rule::OverlappingConditions, &[first, later]) => {
            vec![it.exclusive(later, first), it.with_else(later)]
        }
        (Rule::OrderDependent, &[_, later]) => vec![it.with_else(later)],
        (Rule::DeadTransition, &[ref winners @ .., dead]) => {
            vec![it.moved_up(dead, winners), it.removed(dead)]
        }
        (Rule::UnbalancedLifecycle, _) => vec![it.restoring()],
        (Rule::AbandonedTimer, _) => {
            vec![it.on_exit(format!("stop {}", as_word(&finding.subject)))]
        }
        (Rule::TrapState | Rule::WildcardEscape, _) => vec![it.made_final()],
        _ => Vec::new(),
    };
    fixes.into_iter().flatten().collect()
}

pub fn allowing(finding: &Finding, source: &Source, machine: &Machine) -> Option<Fix> {
    let rule = literal(finding.rule.name());
    let (place, operation) = match (finding.at_fault().last(), finding.states.first()) {
        (Some(&id), _) => (
            "on this transition".to_owned(),
            add_item(source.transition(machine[id].place)?, "allow", rule),
        ),
        (None, Some(&id)) => (
            format!("in {}", shown(&machine[id].name)),
            source.add_to_state(machine[id].span, "allow", rule)?,
        ),
        (None, None) => ("in this file".to_owned(), add_item(source.top(), "allow", rule)),
    };
    Some(
        Fix::of(format!("Allow `{}` {place}", finding.rule), source.edit([Some(operation)]))?
            .by_hand(),
    )
}

impl Proposer<'_> {
    fn when(&self, id: TransitionId) -> &str {
        self.draft.transitions[self.machine[id].place].when.as_ref().map_or("", |it| &it.value)
    }

    fn set_when(&self, id: TransitionId, condition: String) -> Option<Operation> {
        Some(set_key(self.source.transition(self.machine[id].place)?, "when", text(condition)))
    }

    /// For those of `ids` whose condition `change` changes.
    fn reworded(
        &self,
        ids: impl IntoIterator<Item = TransitionId>,
        change: impl Fn(&str) -> String,
    ) -> Vec<Option<Operation>> {
        let changed = ids
            .into_iter()
            .filter(|&id| self.machine[id].leads() && change(self.when(id)) != self.when(id));
        changed.map(|id| self.set_when(id, change(self.when(id)))).collect()
    }

    fn remove_name(&self) -> Option<Fix> {
        let (path, ..) = self.source.find(self.finding.span())?;
        let (sort, name) = self.finding.subject.split_once(' ')?;
        Fix::of(
            format!("Remove the {sort} {}", code(name)),
            self.source.edit([Some(self.source.remove(path))]),
        )
    }

    fn with_unit(&self, unit: &str) -> Option<Fix> {
        let constant =
            self.draft.consts.iter().find(|(name, _)| name.value == self.finding.subject);
        let (number, span) = constant
            .map_or((&*self.finding.subject, self.finding.span()), |(_, it)| (&it.value, it.span));
        let new = format!("{number}{unit}");
        let edited = match self.source.find(span) {
            Some((path, ..)) => self.source.edit([Some(Operation::Set(path, literal(&new)))]),
            None => Some(Edited::new(self.source.text, vec![(span, new.clone())])),
        };
        Fix::of(format!("Write {}", code(&new)), edited)
    }

    fn with_inequality(&self) -> Option<Fix> {
        let number = &self.machine[self.machine.variable_named(&self.finding.subject)?];
        let is_gate = |it: &Threshold| it.name == number.name && it.comparison == Comparison::Equal;
        let gate =
            thresholds(self.when(*self.finding.transitions.first()?)).into_iter().find(is_gate)?;
        let rises =
            number.kind.parse(&gate.bound).is_some_and(|it| number.default.compare(it).is_lt());
        let new =
            gate.spell(if rises { Comparison::GreaterOrEqual } else { Comparison::LessOrEqual });
        let change = |old: &str| {
            thresholds(old)
                .into_iter()
                .find(is_gate)
                .map_or(old.to_owned(), |it| it.replaced_in(old, &new))
        };
        Fix::of(
            format!("Write {}", code(&new)),
            self.source.edit(self.reworded(self.finding.transitions.clone(), change)),
        )
    }

    fn without_release(&self) -> Option<Fix> {
        let (button, new) =
            (&self.finding.subject, format!("not {}", as_word(&self.finding.subject)));
        let change = |old: &str| without_edge(old, Function::Released, button, &new);
        Fix::of(
            format!("Write {}", code(&new)),
            self.source.edit(self.reworded(self.finding.transitions.clone(), change)),
        )
    }

    /// All that take the press go above the one that ate it.
    fn presses_first(&self, winner: TransitionId) -> Option<Fix> {
        let (machine, button) = (self.machine, self.machine.variable_named(&self.finding.subject)?);
        let takes_it = |&id: &TransitionId| {
            machine[id].leads() && machine[id].guard.condition.edges().contains(&(button, true))
        };
        let moves = machine
            .transition_ids()
            .filter(|&id| id > winner)
            .filter(takes_it)
            .map(|id| self.move_above(id, winner));
        let press = code(&format!("pressed({})", as_word(&self.finding.subject)));
        Fix::of(
            format!("Move the transitions on {press} above {}", machine.describe(winner)),
            self.source.edit(moves),
        )
    }

    /// Only for a button of which nothing but presses is read.
    fn buffered(&self) -> Option<Fix> {
        let (machine, name) = (self.machine, &self.finding.subject);
        let button = machine.variable_named(name)?;
        let is_held = |id: TransitionId| {
            let mut reads = false;
            machine[id]
                .guard
                .condition
                .for_each_term(&mut |term| reads |= *term == Condition::Flag(button));
            reads
        };
        let (path, ..) = self
            .source
            .find(machine[button].span)
            .filter(|_| !machine.transition_ids().any(is_held))?;
        let mut operations = self.reworded(machine.transition_ids(), |old| {
            without_edge(old, Function::Pressed, name, &as_word(name))
        });
        operations.push(Some(Operation::Set(
            path,
            map([("type", literal("trigger")), ("lasts", literal("100ms"))]),
        )));
        Fix::of(
            format!("Make {} a trigger that lasts 100ms", code(name)),
            self.source.edit(operations),
        )
    }

    /// Makes `id` stop where a threshold of `other` starts.
    fn exclusive(&self, id: TransitionId, other: TransitionId) -> Option<Fix> {
        let (old, own) = (self.when(id), thresholds(self.when(id)));
        let is_shared = |it: &Threshold| {
            !it.comparison.is_equality() && own.iter().any(|own| own.name == it.name)
        };
        let edge = thresholds(self.when(other)).into_iter().find(is_shared)?;
        let limit = edge.spell(edge.comparison.negated());
        let faces_it = |it: &&Threshold| {
            it.name == edge.name
                && !it.comparison.is_equality()
                && it.is_a_floor() != edge.is_a_floor()
        };
        let new = own
            .iter()
            .find(faces_it)
            .map_or_else(|| conditions::and(&limit, old), |it| it.replaced_in(old, &limit));
        Fix::of(
            format!("Take {} only when {}", self.machine.describe(id), code(&limit)),
            self.source.edit([self.set_when(id, new)]),
        )
    }

    fn with_else(&self, id: TransitionId) -> Option<Fix> {
        let operation = self.set_when(id, conditions::and("else", self.when(id)));
        Some(
            Fix::of("Say with `else` that the order is meant", self.source.edit([operation]))?
                .by_hand(),
        )
    }

    fn move_above(&self, id: TransitionId, other: TransitionId) -> Option<Operation> {
        Some(Operation::Move {
            path: self.source.transition(self.machine[id].place)?.0,
            before: self.machine[other].place,
        })
    }

    /// What was hidden may then overlap what hid it, which falls back with `else`.
    fn moved_up(&self, dead: TransitionId, winners: &[TransitionId]) -> Option<Fix> {
        let first = *winners.iter().min()?;
        let overlaps =
            |&&id: &&TransitionId| self.machine[id].leads() && !self.machine[id].guard.is_else;
        let fallbacks = winners
            .iter()
            .filter(overlaps)
            .map(|&id| self.set_when(id, conditions::and("else", self.when(id))));
        let title = format!("Move it above {}", self.machine.describe(first));
        Fix::of(title, self.source.edit(fallbacks.chain([self.move_above(dead, first)])))
    }

    fn removed(&self, dead: TransitionId) -> Option<Fix> {
        let (path, _) = self.source.transition(self.machine[dead].place)?;
        Some(
            Fix::of("Remove the transition", self.source.edit([Some(Operation::Remove(path))]))?
                .by_hand(),
        )
    }

    fn restoring(&self) -> Option<Fix> {
        let var = self.machine.variable_named(&self.finding.subject)?;
        self.on_exit(Action::Set(var, self.machine[var].default).spell(self.machine))
    }

    fn on_exit(&self, action: String) -> Option<Fix> {
        let state = &self.machine[*self.finding.states.first()?];
        let title = format!("Add {} to the `exit` of {}", code(&action), shown(&state.name));
        Fix::of(
            title,
            self.source.edit([self.source.add_to_state(state.span, "exit", text(action))]),
        )
    }

    fn made_final(&self) -> Option<Fix> {
        let state = &self.machine[*self.finding.states.first()?];
        let operation = self.source.add_to_state(state.span, "final", literal("true"));
        Some(
            Fix::of(
                format!("Mark {} as `final`", shown(&state.name)),
                self.source.edit([operation]),
            )?
            .by_hand(),
        )
    }
}
