//! Notes names in the index as they are resolved. Ordinary loading has no index, and skips all this.

use super::index::{Index, Sort};
use super::scope::Scope;
use crate::model::scanner::Atom;
use crate::model::value::parse_number;
use crate::model::{Kind, Span, Text, VariableId};

impl Scope<'_> {
    fn index(self, write: impl FnOnce(&mut Index)) {
        if let Some(index) = &self.names.index {
            write(&mut index.borrow_mut());
        }
    }

    pub(super) fn index_declaration(self, sort: Sort, name: &Text) {
        self.index(|index| index.add_whole(sort, name, true));
    }

    pub(super) fn index_use(self, sort: Sort, name: &Text) {
        self.index(|index| index.add_whole(sort, name, false));
    }

    /// For a number or a duration, which may be a const or a knob: `grace`, `grace ms`, `short..long`.
    pub(super) fn index_amount(self, text: &Text) {
        self.index(|index| {
            index.open(text, false);
            for (start, end) in self.ends_of(&text.value) {
                let whole = end.trim();
                let written = match whole.rsplit_once(' ') {
                    Some((name, _unit)) if self.amount_named(whole).is_none() => name.trim_end(),
                    _ => whole,
                };
                if let (None, Some((sort, name))) =
                    (parse_number(written), self.amount_named(written))
                {
                    let start = start + end.len() - end.trim_start().len();
                    index.add(sort, name, Span::new(start, start + written.len()), false);
                }
            }
        });
    }

    fn amount_named(&self, name: &str) -> Option<(Sort, &String)> {
        let constant = self.find_const(name).map(|it| (Sort::Const, &self.machine.consts[it].name));
        constant.or_else(|| Some((Sort::Knob, &self.machine[self.find_knob(name)?].name)))
    }

    /// Comes before the parts of a condition or an action.
    pub(super) fn index_code(self, text: &Text) {
        self.index(|index| index.open(text, true));
    }

    pub(super) fn index_part(self, sort: Sort, name: &str, part: Span) {
        self.index(|index| index.add(sort, name, part, false));
    }

    pub(super) fn index_variable(self, id: VariableId, name: &Atom) {
        self.index_part(Sort::of(&self.machine[id]), &name.text, name.span);
    }

    /// For what `variable` is given or compared with, which may be a const.
    pub(super) fn index_operand(self, variable: VariableId, operand: &Atom) {
        self.index(|index| {
            let is_number =
                matches!(self.machine[variable].kind, Kind::Int { .. } | Kind::Float { .. });
            let is_name = is_number && parse_number(&operand.text).is_none();
            if let Some(place) = self.find_const(&operand.text).filter(|_| is_name) {
                index.add(Sort::Const, &self.machine.consts[place].name, operand.span, false);
            }
        });
    }
}
