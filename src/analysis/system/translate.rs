//! Carries a set over from the exact system to a coarse one of the same program.

use rustc_hash::FxHashMap;

use super::System;
use crate::analysis::Decided;
use crate::analysis::logic::Set;

impl System<'_> {
    /// The situations of this system that stand for some in a `set` of the `exact` one.
    pub fn translate(&self, exact: &System, set: Set) -> Decided<Set> {
        self.translate_known(exact, set, &mut FxHashMap::default())
    }

    fn translate_known(
        &self,
        exact: &System,
        set: Set,
        known: &mut FxHashMap<Set, Set>,
    ) -> Decided<Set> {
        let Some((level, low, high)) = exact.split(set) else { return Ok(set) };
        if let Some(&translated) = known.get(&set) {
            return Ok(translated);
        }
        let (id, power) = exact.owners[usize::from(level)];
        let translated = if self.is_coarse(id) {
            let mut cells = Set::NONE;
            for cell in 0..=self[id].last_cell() {
                let part = exact.and(set, exact[id].within(exact, self[id].ranks_of(cell))?)?;
                let rest =
                    self.translate_known(exact, exact.exists(part, exact.bits_of([id])?)?, known)?;
                cells = self.or(cells, self.and(self[id].in_cells(self, cell..=cell)?, rest)?)?;
            }
            cells
        } else {
            let (low, high) = (
                self.translate_known(exact, low, known)?,
                self.translate_known(exact, high, known)?,
            );
            self.if_else(self.bit(self[id].number.0[power as usize])?, high, low)?
        };
        known.insert(set, translated);
        Ok(translated)
    }
}
