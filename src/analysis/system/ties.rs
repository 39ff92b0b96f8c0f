//! Numbers that meet in a comparison or an action. Their own cuts do not say what comes of that.
//!
//! Tied ints are known exactly. Tied floats are parameters, and free at every step, so some samples
//! between each two values that matter give every order that they can be in.

use std::ops::RangeInclusive;

use super::inventory::conditions_of;
use super::quantity::{Cut, ranks_of};
use super::register::round_value_in;
use crate::model::{Action, Condition, Kind, Machine, Value, VariableId};

/// Those of an action come with its var first.
pub fn tied_pairs(machine: &Machine) -> Vec<[VariableId; 2]> {
    let mut pairs = Vec::new();
    for condition in conditions_of(machine) {
        condition.for_each_term(&mut |term| {
            if let Condition::Relate(left, _, right) = *term {
                pairs.push([left, right]);
            }
        });
    }
    for action in machine.actions() {
        if let Action::Assign(var, _, source) = action
            && matches!(machine[var].kind, Kind::Int { .. })
        {
            pairs.push([var, source]);
        }
    }
    pairs
}

/// The ranks that a float has by default, ends at, or is compared with.
pub fn marked_ranks(machine: &Machine, id: VariableId) -> Vec<i64> {
    let ranks = ranks_of(&machine[id].kind);
    let mut marked = vec![*ranks.start(), *ranks.end(), machine[id].default.rank()];
    let fields = machine.events.iter().flat_map(|event| &event.fields);
    marked.extend(fields.filter(|it| it.variable == id).map(|it| it.default.rank()));
    for condition in conditions_of(machine) {
        condition.for_each_term(&mut |term| match *term {
            Condition::Compare(own, _, value) if own == id => marked.push(value.rank()),
            _ => {}
        });
    }
    marked
}

/// The cuts that `count` tied floats share: around each of the `marked`, and into `count` between them.
pub fn sample_cuts(mut marked: Vec<i64>, count: usize) -> Vec<Cut> {
    marked.sort_unstable();
    marked.dedup();
    let mut cuts = Vec::new();
    for pair in marked.windows(2) {
        cuts.push(Cut { rank: pair[0] + 1, follows_literal: true });
        cuts.extend(divide(pair[0] + 1..=pair[1] - 1, count));
        cuts.push(Cut::at(pair[1]));
    }
    Cut::tidy(&mut cuts, &(i64::MIN..=i64::MAX));
    cuts
}

/// Cuts next to round values, which then stand for their intervals.
fn divide(gap: RangeInclusive<i64>, count: usize) -> Vec<Cut> {
    let (mut cuts, mut pieces) = (Vec::new(), vec![gap]);
    while cuts.len() + 1 < count
        && let Some(piece) = pieces.pop()
    {
        let (first, last) = (*piece.start(), *piece.end());
        if first >= last {
            continue;
        }
        let round = round_value_in(&piece, Value::Float(0.0)).rank();
        let is_upward = round == first || round >= 0 && round < last;
        let cut = Cut { rank: round + i64::from(is_upward), follows_literal: is_upward };
        let (lower, upper) = (first..=cut.rank - 1, cut.rank..=last);
        pieces.extend(if is_upward { [lower, upper] } else { [upper, lower] });
        cuts.push(cut);
    }
    cuts
}
