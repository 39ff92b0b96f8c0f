//! The order within each column, chosen so that few arrows cross.

use super::grid::{Grid, Slot};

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
            let left = |slot: usize| (&slots[slot].left[..], slots[slot].left_port);
            columns.iter_mut().for_each(|column| sort(column, &mut rows, left));
        } else {
            let right = |slot: usize| (&slots[slot].right[..], slots[slot].right_port);
            columns.iter_mut().rev().for_each(|column| sort(column, &mut rows, right));
        }
        columns.iter_mut().for_each(|column| swap_neighbours(column, slots, &mut rows));
        let count = crossings(slots, columns, &rows);
        if count <= best.0 {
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

/// `side` gives a slot's neighbours, and its port there. A slot with none keeps its row.
fn sort<'a>(
    column: &mut [usize],
    rows: &mut [usize],
    side: impl Fn(usize) -> (&'a [usize], Option<f64>),
) {
    let height = |slot: usize| {
        let (neighbours, port) = side(slot);
        let sum: usize = neighbours.iter().map(|&it| rows[it]).sum();
        sum as f64 / neighbours.len() as f64 + within_row(port)
    };
    let is_joined = |slot: &usize| !side(*slot).0.is_empty();
    let mut sorted: Vec<(f64, usize)> =
        column.iter().copied().filter(is_joined).map(|slot| (height(slot), slot)).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (place, (_, slot)) in column.iter_mut().filter(|it| is_joined(it)).zip(sorted) {
        *place = slot;
    }
    number(column, rows);
}

/// Ports put the arrows of one box in order, and never past those of the next row.
fn within_row(port: Option<f64>) -> f64 {
    port.unwrap_or(0.0) * 1e-9
}

fn swap_neighbours(column: &mut [usize], slots: &[Slot], rows: &mut [usize]) {
    for row in 1..column.len() {
        let inverted = |upper: &[usize], lower: &[usize]| -> usize {
            upper.iter().map(|&a| lower.iter().filter(|&&b| rows[a] > rows[b]).count()).sum()
        };
        let cost = |upper: &Slot, lower: &Slot| {
            let twists = [
                upper.left == lower.left && is_below(upper.left_port, lower.left_port),
                upper.right == lower.right && is_below(upper.right_port, lower.right_port),
            ];
            inverted(&upper.left, &lower.left)
                + inverted(&upper.right, &lower.right)
                + twists.into_iter().filter(|&is_twisted| is_twisted).count()
        };
        let (upper, lower) = (column[row - 1], column[row]);
        if cost(&slots[lower], &slots[upper]) < cost(&slots[upper], &slots[lower]) {
            column.swap(row - 1, row);
            rows.swap(upper, lower);
        }
    }
}

fn is_below(port: Option<f64>, other: Option<f64>) -> bool {
    port.zip(other).is_some_and(|(port, other)| port > other)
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
