//! The order within each column, chosen so that few arrows cross.

use super::{Grid, Slot};

const SWEEPS: usize = 16;

/// Sorts each column by where its neighbours are, to and fro, and keeps the best order seen.
pub fn untangle(grid: &mut Grid) {
    fill_depth_first(grid);
    let Grid { slots, columns, .. } = grid;
    let mut rows = vec![0; slots.len()];
    columns.iter().for_each(|column| number(column, &mut rows));
    let mut best = (crossings(slots, columns, &rows), columns.clone());
    for sweep in 0..SWEEPS {
        if sweep % 2 == 0 {
            columns.iter_mut().for_each(|it| sort(it, &mut rows, |slot| &slots[slot].left));
        } else {
            columns.iter_mut().rev().for_each(|it| sort(it, &mut rows, |slot| &slots[slot].right));
        }
        columns.iter_mut().for_each(|column| swap_neighbours(column, slots, &mut rows));
        let count = crossings(slots, columns, &rows);
        if count < best.0 {
            best = (count, columns.clone());
        }
    }
    *columns = best.1;
}

/// A start in which a tree has no crossing.
fn fill_depth_first(grid: &mut Grid) {
    let mut pending: Vec<usize> = (0..grid.boxes.len()).rev().collect();
    pending.sort_by_key(|&place| std::cmp::Reverse(grid.slots[place].column));
    let mut is_placed = vec![false; grid.slots.len()];
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut is_placed[place], true) {
            grid.columns[grid.slots[place].column].push(place);
            pending.extend(grid.slots[place].right.iter().rev());
        }
    }
}

fn number(column: &[usize], rows: &mut [usize]) {
    column.iter().enumerate().for_each(|(row, &slot)| rows[slot] = row);
}

/// A slot with no neighbour on that side keeps its row.
fn sort<'a>(column: &mut [usize], rows: &mut [usize], neighbours: impl Fn(usize) -> &'a [usize]) {
    let mean_row = |slot: usize| {
        let sum: usize = neighbours(slot).iter().map(|&it| rows[it]).sum();
        sum as f64 / neighbours(slot).len() as f64
    };
    let is_joined = |slot: &usize| !neighbours(*slot).is_empty();
    let mut sorted: Vec<(f64, usize)> =
        column.iter().copied().filter(is_joined).map(|slot| (mean_row(slot), slot)).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (place, (_, slot)) in column.iter_mut().filter(|it| is_joined(it)).zip(sorted) {
        *place = slot;
    }
    number(column, rows);
}

fn swap_neighbours(column: &mut [usize], slots: &[Slot], rows: &mut [usize]) {
    for row in 1..column.len() {
        let inverted = |upper: &[usize], lower: &[usize]| -> usize {
            upper.iter().map(|&a| lower.iter().filter(|&&b| rows[a] > rows[b]).count()).sum()
        };
        let cost = |upper: &Slot, lower: &Slot| {
            inverted(&upper.left, &lower.left) + inverted(&upper.right, &lower.right)
        };
        let (upper, lower) = (column[row - 1], column[row]);
        if cost(&slots[lower], &slots[upper]) < cost(&slots[upper], &slots[lower]) {
            column.swap(row - 1, row);
            rows.swap(upper, lower);
        }
    }
}

fn crossings(slots: &[Slot], columns: &[Vec<usize>], rows: &[usize]) -> usize {
    let mut count = 0;
    for column in columns {
        // The rows where the arrows from the slots above end, sorted.
        let mut ends: Vec<usize> = Vec::new();
        for &slot in column {
            let targets = slots[slot].right.iter().map(|&it| rows[it]);
            for row in targets.clone() {
                count += ends.len() - ends.partition_point(|&end| end <= row);
            }
            for row in targets {
                ends.insert(ends.partition_point(|&end| end <= row), row);
            }
        }
    }
    count
}
