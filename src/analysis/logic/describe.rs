//! Puts a set into the author's words: "10 < speed < 12 and not grounded".

use super::register::{Register, least, role};
use super::sets::Set;
use super::space::Space;
use crate::model::name::{as_word, shown};
use crate::model::{Kind, Value};

impl Space<'_> {
    /// A condition under which `set` holds, as wide as one `and` of ranges can be. What lies
    /// outside `possible` need not be ruled out. Empty if there is nothing to say.
    pub fn describe(&self, set: Set, possible: Set) -> String {
        let allowed = self.or(set, self.not(possible));
        let mut terms = self.one_member(self.and(set, possible));
        // Triggers and vars come and go by themselves, so try hardest to leave them unsaid.
        let mut order: Vec<usize> = (0..terms.len()).collect();
        order.sort_by_key(|&place| terms[place].register.role & (role::PLAIN | role::BUTTON) != 0);
        for place in order {
            let others = terms.iter().enumerate().filter(|&(other, _)| other != place);
            let others = self.all(others.map(|(_, term)| term.set));
            terms[place].widen(self, |part| self.is_within(self.and(part, others), allowed));
        }
        let words: Vec<String> = terms.into_iter().filter_map(|term| term.words).collect();
        words.join(" and ")
    }

    fn one_member(&self, mut set: Set) -> Vec<Term<'_>> {
        let mut terms = Vec::new();
        for register in self.registers_in(set) {
            let cell = register.nearest_cell(
                self,
                set,
                register.cell_of(register.variable.default.rank()),
            );
            let mut part = register.within(self, cell..=cell);
            let mut was_held = None;
            if register.role == role::BUTTON {
                let steady =
                    self.and(part, self.iff(register.twin(self), Set::constant(cell == 1)));
                let is_steady = self.meets(set, steady);
                was_held = Some(is_steady == (cell == 1));
                part = if is_steady { steady } else { self.minus(part, steady) };
            }
            set = self.and(set, part);
            terms.push(Term { register, cell, was_held, set: part, words: None });
        }
        terms
    }
}

/// What is said of one register.
struct Term<'a> {
    register: &'a Register<'a>,
    cell: u64,
    was_held: Option<bool>,
    set: Set,
    words: Option<String>,
}

impl Term<'_> {
    fn widen(&mut self, space: &Space, fits: impl Fn(Set) -> bool) {
        let register = self.register;
        let cells = |low: u64, high: u64| register.within(space, low..=high);
        if fits(Set::ALL) {
            self.set = Set::ALL;
            return;
        }
        let name = shown(&as_word(&register.variable.name));
        let last = register.cells() - 1;
        self.words = Some(match register.variable.kind {
            Kind::Int { .. } | Kind::Float { .. } => {
                let low = least(0..=self.cell, |low| fits(cells(low, self.cell)));
                let high =
                    least(self.cell..=last, |high| high == last || !fits(cells(low, high + 1)));
                self.set = cells(low, high);
                range_in_words(register, &name, low, high)
            }
            Kind::Enum { .. } => {
                let (inside, outside): (Vec<u64>, Vec<u64>) =
                    (0..=last).partition(|&it| fits(cells(it, it)));
                let value = |cell: u64| shown(&register.variable.spell(Value::Enum(cell as u32)));
                match outside.as_slice() {
                    &[only] if inside.len() > 1 => {
                        self.set = space.not(cells(only, only));
                        format!("{name} != {}", value(only))
                    }
                    _ => format!("{name} == {}", value(self.cell)),
                }
            }
            _ => {
                let is_set = self.cell == 1;
                if fits(cells(self.cell, self.cell)) {
                    self.set = cells(self.cell, self.cell);
                    self.was_held = None;
                }
                match (is_set, self.was_held) {
                    (true, None) => name,
                    (false, None) => format!("not {name}"),
                    (true, Some(false)) => format!("pressed({name})"),
                    (false, Some(true)) => format!("released({name})"),
                    (true, Some(true)) => format!("{name} and not pressed({name})"),
                    (false, Some(false)) => format!("not {name} and not released({name})"),
                }
            }
        });
    }
}

/// Cells `low` to `high` of a number, with each bound as its author wrote it.
fn range_in_words(register: &Register, name: &str, low: u64, high: u64) -> String {
    let variable = register.variable;
    let spell = |rank: i64| variable.spell(variable.default.with_rank(rank));
    let (first, last) = (*register.ranks_of(low).start(), *register.ranks_of(high).end());
    let follows_literal =
        |cell: u64| Some(register.cuts.as_ref()?[cell as usize - 1].follows_literal);
    let lower = (low > 0).then(|| match follows_literal(low) {
        Some(true) => (spell(first - 1), ""),
        _ => (spell(first), "="),
    });
    let upper = (high + 1 < register.cells()).then(|| match follows_literal(high + 1) {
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
