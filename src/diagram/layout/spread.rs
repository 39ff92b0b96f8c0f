//! The height of each slot: as near to its neighbours as the order of its column allows.

use super::grid::Grid;

const ROUNDS: usize = 60;
const GAP: f64 = 12.0;

pub fn settle(grid: &mut Grid) {
    for _ in 0..ROUNDS {
        let columns = 0..grid.columns.len();
        for column in columns.clone().chain(columns.rev()) {
            settle_column(grid, column);
        }
    }
    let top = grid.slots.iter().map(|slot| slot.y - slot.above).fold(f64::INFINITY, f64::min);
    grid.slots.iter_mut().for_each(|slot| slot.y -= top);
}

/// Slots that touch, and so move as one.
struct Block {
    count: usize,
    weight: f64,
    /// How far it would like to be from where it is when the column is packed tight.
    shift: f64,
}

/// The least-squares answer, by pooling adjacent violators.
fn settle_column(grid: &mut Grid, column: usize) {
    let mut packed = Vec::new();
    let mut blocks: Vec<Block> = Vec::new();
    let mut bottom = 0.0;
    for &place in &grid.columns[column] {
        let slot = &grid.slots[place];
        let y = bottom + slot.above;
        bottom = y + slot.below + GAP;
        packed.push(y);
        let (wish, weight) = wish(grid, place);
        let mut block = Block { count: 1, weight, shift: wish - y };
        while let Some(upper) = blocks.pop_if(|upper| upper.shift > block.shift) {
            let weight = upper.weight + block.weight;
            let shift = (upper.shift * upper.weight + block.shift * block.weight) / weight;
            block = Block { count: upper.count + block.count, weight, shift };
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift, block.count));
    for ((&place, y), shift) in grid.columns[column].iter().zip(packed).zip(shifts) {
        grid.slots[place].y = y + shift;
    }
}

/// Where a slot would like to be, and how much.
fn wish(grid: &Grid, place: usize) -> (f64, f64) {
    let is_box = |place: usize| place < grid.boxes.len();
    let slot = &grid.slots[place];
    // A faint pull to the middle gathers the parts that nothing joins.
    let (mut sum, mut total) = (0.0, 0.001);
    for &other in slot.left.iter().chain(&slot.right) {
        // A long arrow should run straight, and bend at its ends.
        let weight = if is_box(place) || is_box(other) { 1.0 } else { 8.0 };
        let port = |at, from| grid.port(at, from).unwrap_or(0.0);
        sum += weight * (grid.slots[other].y + port(other, place) - port(place, other));
        total += weight;
    }
    (sum / total, total)
}
