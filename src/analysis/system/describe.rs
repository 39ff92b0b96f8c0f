//! Puts a set into the author's words: "10 < speed < 12 and not grounded".

use super::{Point, Quantity, RegisterId, System, conditions_of};
use crate::analysis::Decided;
use crate::analysis::logic::{Set, least};
use crate::model::name::{as_label, as_word, shown};
use crate::model::time::as_duration;
use crate::model::{Comparison, Condition, Kind, TimerId, Value, VariableId};
use crate::program::LaneId;

/// What is said of one variable, timer or lane.
struct Term {
    subject: Subject,
    set: Set,
    words: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Variable(VariableId),
    Timer(TimerId),
    Lane(LaneId),
    /// Of two numbers.
    Relation,
}

impl System<'_> {
    /// A condition around `member` under which `set` holds, as wide as one `and` of ranges can be.
    /// What `assume` rules out goes unsaid, and so does what no condition can say, such as the time
    /// in a state. Empty if there is nothing to say.
    pub fn describe(&self, set: Set, member: &Point) -> Decided<String> {
        let unsaid = self.inventory.ids().filter(|&id| self.subject(id).is_none());
        let set = self.given(set, self.bits_at(member, unsaid)?)?;
        let allowed = self.or(set, self.not(self.assumed)?)?;
        let mut terms: Vec<Term> = Vec::new();
        for id in self.registers_in(self.and(set, self.assumed)?)? {
            let Some(subject) = self.subject(id) else { continue };
            let value = self.bits_at(member, [id])?.set();
            match terms.iter_mut().find(|term| term.subject == subject) {
                Some(term) => term.set = self.and(term.set, value)?,
                None => terms.push(Term { subject, set: value, words: None }),
            }
        }
        terms.extend(self.relations(&terms, member)?);
        // Triggers and vars come and go by themselves, so try hardest to leave them unsaid.
        let is_held = |term: &Term| matches!(term.subject, Subject::Variable(id) if !self.machine[id].is_var && !matches!(self.machine[id].kind, Kind::Trigger | Kind::Cue));
        let mut order: Vec<usize> = (0..terms.len()).collect();
        order.sort_by_key(|&place| {
            (terms[place].subject == Subject::Relation, is_held(&terms[place]))
        });
        for place in order {
            let others = terms.iter().enumerate().filter(|&(other, _)| other != place);
            let others = self.all(others.map(|(_, term)| Ok(term.set)))?;
            let fits = |part: Set| self.is_within(self.and(part, others)?, allowed);
            if fits(Set::ALL)? {
                (terms[place].set, terms[place].words) = (Set::ALL, None);
            } else if terms[place].subject != Subject::Relation {
                let (set, words) = self.widest(terms[place].subject, member, &fits)?;
                terms[place].set = set.unwrap_or(terms[place].set);
                terms[place].words = Some(words);
            }
        }
        let words: Vec<String> = terms.into_iter().filter_map(|term| term.words).collect();
        Ok(words.join(" and "))
    }

    /// The machine's comparisons of two numbers that are among `terms`, each as it is at `member`.
    fn relations(&self, terms: &[Term], member: &Point) -> Decided<Vec<Term>> {
        let is_said = |id| terms.iter().any(|term| term.subject == Subject::Variable(id));
        let mut relations = Vec::new();
        for condition in conditions_of(self.machine) {
            condition.for_each_term(&mut |term| match *term {
                Condition::Relate(left, comparison, right) if is_said(left) && is_said(right) => {
                    relations.push((left, comparison, right))
                }
                _ => {}
            });
        }
        let term = |(left, comparison, right): (_, Comparison, _)| {
            let holds = self.condition(&Condition::Relate(left, comparison, right))?;
            let here = self.bits_at(member, self.registers_in(holds)?)?;
            let comparison =
                if self.given(holds, here)?.is_empty() { comparison.negated() } else { comparison };
            let relation = Condition::Relate(left, comparison, right);
            let words = Some(shown(&relation.spell(self.machine)));
            Ok(Term { subject: Subject::Relation, set: self.condition(&relation)?, words })
        };
        relations.into_iter().map(term).collect()
    }

    fn subject(&self, id: RegisterId) -> Option<Subject> {
        match self.quantity(id) {
            Quantity::Input(it) | Quantity::Var(it) | Quantity::Cue(it) | Quantity::WasHeld(it) => {
                Some(Subject::Variable(it))
            }
            Quantity::TimeLeft(timer) | Quantity::IsStarted(timer) => Some(Subject::Timer(timer)),
            Quantity::Innermost(lane) => Some(Subject::Lane(lane)),
            _ => None,
        }
    }

    /// The words for a subject, and the set that they stand for if it is wider than `member`.
    fn widest(
        &self,
        subject: Subject,
        member: &Point,
        fits: &dyn Fn(Set) -> Decided<bool>,
    ) -> Decided<(Option<Set>, String)> {
        let rank = |quantity| self.id(quantity).map_or(0, |id| member[id]);
        match subject {
            Subject::Variable(variable) => self.widest_of_variable(variable, member, fits),
            Subject::Relation => Ok((None, String::new())),
            Subject::Timer(timer) => Ok((None, self.timer_in_words(timer, member, fits)?)),
            Subject::Lane(lane) => {
                let name = |state| {
                    shown(&as_label(&self.machine.states[crate::model::StateId::index(state)].name))
                };
                let place = (rank(Quantity::Innermost(lane)) as usize).checked_sub(1);
                let Some(mut state) =
                    place.map(|place| self.inventory.lane_states[lane.index()][place])
                else {
                    let region = self.program.layout[lane].region.unwrap_or(self.machine.initial);
                    return Ok((None, format!("not in({})", name(region))));
                };
                while let Some(parent) =
                    self.machine[state].parent.filter(|_| !self.machine.is_region(state))
                {
                    if !fits(self.active(parent)?)? {
                        break;
                    }
                    state = parent;
                }
                Ok((Some(self.active(state)?), format!("in({})", name(state))))
            }
        }
    }

    fn timer_in_words(
        &self,
        timer: TimerId,
        member: &Point,
        fits: &dyn Fn(Set) -> Decided<bool>,
    ) -> Decided<String> {
        let name = shown(&as_word(&self.machine[timer].name));
        let rank = |quantity| self.id(quantity).map_or(0, |id| member[id]);
        let (left, running) = (Quantity::TimeLeft(timer), self.is_set(Quantity::TimeLeft(timer))?);
        Ok(match (rank(left), rank(Quantity::IsStarted(timer))) {
            (1.., is_started) => {
                let started = self.at_least(Quantity::IsStarted(timer), is_started)?;
                match fits(self.and(running, started)?)? {
                    true => format!("running({name})"),
                    false => {
                        let time = as_duration(
                            rank(left) as u64 * self.machine.dt(),
                            self.machine.tick_length(),
                        );
                        format!("{name} has {time} left")
                    }
                }
            }
            _ if fits(self.not(running)?)? => format!("not running({name})"),
            (_, 1..) => format!("expired({name})"),
            _ => format!("{name} is stopped"),
        })
    }

    fn widest_of_variable(
        &self,
        id: VariableId,
        member: &Point,
        fits: &dyn Fn(Set) -> Decided<bool>,
    ) -> Decided<(Option<Set>, String)> {
        let (variable, name) = (&self.machine[id], shown(&as_word(&self.machine[id].name)));
        let Some(own) = self.register_of(id) else { return Ok((None, name)) };
        let register = &self[own];
        let (interval, last) = (register.interval_of(member[own]), register.last_interval());
        let intervals = |low: u64, high: u64| register.in_intervals(self, low..=high);
        match variable.kind {
            Kind::Int { .. } | Kind::Float { .. } => {
                let low = least(0..=interval, |low| fits(intervals(low, interval)?))?;
                let high = least(interval..=last, |high| {
                    Ok(high == last || !fits(intervals(low, high + 1)?)?)
                })?;
                let ranks = (*register.ranks_of(low).start(), *register.ranks_of(high).end());
                Ok((Some(intervals(low, high)?), self.range_in_words(own, id, &name, ranks)))
            }
            Kind::Enum { .. } => {
                let mut outside = Vec::new();
                for other in 0..=last {
                    outside.extend((!fits(intervals(other, other)?)?).then_some(other));
                }
                let value = |interval: u64| shown(&variable.spell(Value::Enum(interval as u32)));
                Ok(match outside[..] {
                    [only] if last > 1 => (
                        Some(self.not(intervals(only, only)?)?),
                        format!("{name} != {}", value(only)),
                    ),
                    _ => (None, format!("{name} == {}", value(interval))),
                })
            }
            _ => {
                let alone = Some(intervals(interval, interval)?);
                let was_held = self.id(Quantity::WasHeld(id)).map(|was_held| member[was_held] == 1);
                Ok(
                    match (
                        interval == 1,
                        if fits(intervals(interval, interval)?)? { None } else { was_held },
                    ) {
                        (true, None) => (alone, name),
                        (false, None) => (alone, format!("not {name}")),
                        (true, Some(false)) => (None, format!("pressed({name})")),
                        (false, Some(true)) => (None, format!("released({name})")),
                        (true, Some(true)) => (None, format!("{name} and not pressed({name})")),
                        (false, Some(false)) => {
                            (None, format!("not {name} and not released({name})"))
                        }
                    },
                )
            }
        }
    }

    /// With each bound as its author wrote it.
    fn range_in_words(
        &self,
        register: RegisterId,
        id: VariableId,
        name: &str,
        (first, last): (i64, i64),
    ) -> String {
        let (variable, item) = (&self.machine[id], &self.inventory[register]);
        let spell = |rank: i64| variable.spell(variable.default.with_rank(rank));
        let follows_literal = |rank: i64| {
            item.cuts
                .iter()
                .find(|cut| cut.rank == rank && item.counter.is_none())
                .map(|cut| cut.follows_literal)
        };
        let lower = (first > *item.ranks.start()).then(|| match follows_literal(first) {
            Some(true) => (spell(first - 1), ""),
            _ => (spell(first), "="),
        });
        let upper = (last < *item.ranks.end()).then(|| match follows_literal(last + 1) {
            Some(false) => (spell(last + 1), ""),
            _ => (spell(last), "="),
        });
        match (lower, upper) {
            _ if first == last => format!("{name} == {}", spell(first)),
            (Some((low, low_equal)), Some((high, high_equal))) => {
                format!("{low} <{low_equal} {name} <{high_equal} {high}")
            }
            (Some((low, equal)), None) => format!("{name} >{equal} {low}"),
            (None, Some((high, equal))) => format!("{name} <{equal} {high}"),
            (None, None) => format!("any {name}"),
        }
    }
}
