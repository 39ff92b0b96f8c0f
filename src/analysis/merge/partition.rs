//! The coarsest stable partition, by Hopcroft's "all but the largest part" (1971), in O(m log n).
//!
//! An edge is taken under a guard and not on a single symbol, so a state is told from another by
//! the union of its guards into a block. The guards of a state are disjoint, which makes the union
//! into the largest part follow from the others, as in Valmari and Franceschinis (2010).

use crate::analysis::Decided;
use crate::analysis::logic::{Logic, Set};

#[derive(Clone, Copy)]
pub struct GuardedArc {
    pub from: u32,
    pub label: u32,
    pub guard: Set,
    pub to: u32,
}

/// The block of each state. `initial` has blocks numbered from 0 with no gaps.
pub fn refine(initial: Vec<u32>, mut edges: Vec<GuardedArc>, logic: &Logic) -> Decided<Vec<u32>> {
    edges.sort_unstable_by_key(|edge| edge.to);
    let mut first_edge = vec![0; initial.len() + 1];
    edges.iter().for_each(|edge| first_edge[edge.to as usize + 1] += 1);
    (0..initial.len()).for_each(|state| first_edge[state + 1] += first_edge[state]);

    let mut partition = Partition::new(initial);
    let mut incoming: Vec<(u32, u32, Set)> = Vec::new();
    while let Some(splitter) = partition.next_splitter() {
        incoming.clear();
        for &state in partition.members(splitter) {
            let into = &edges[first_edge[state as usize]..first_edge[state as usize + 1]];
            incoming.extend(into.iter().map(|edge| (edge.label, edge.from, edge.guard)));
        }
        incoming.sort_unstable();
        logic.budget.charge(incoming.len() as u64)?;
        let unions = incoming.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(|same| {
            Ok((same[0].0, same[0].1, logic.any(same.iter().map(|&(_, _, guard)| Ok(guard)))?))
        });
        let mut unions = unions.collect::<Decided<Vec<_>>>()?;
        for same_label in unions.chunk_by_mut(|a, b| a.0 == b.0) {
            partition.split(same_label);
        }
    }
    Ok(partition.block_of)
}

struct Partition {
    /// The members of each block lie together.
    states: Vec<u32>,
    place_of: Vec<usize>,
    block_of: Vec<u32>,
    blocks: Vec<Block>,
    splitters: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Block {
    start: usize,
    end: usize,
    is_splitter: bool,
}

impl Partition {
    fn new(block_of: Vec<u32>) -> Self {
        let mut states: Vec<u32> = (0..block_of.len() as u32).collect();
        states.sort_by_key(|&state| block_of[state as usize]);
        let mut place_of = vec![0; states.len()];
        states.iter().enumerate().for_each(|(place, &state)| place_of[state as usize] = place);
        let mut blocks: Vec<Block> = Vec::new();
        for members in states.chunk_by(|&a, &b| block_of[a as usize] == block_of[b as usize]) {
            let start = blocks.last().map_or(0, |last| last.end);
            blocks.push(Block { start, end: start + members.len(), is_splitter: true });
        }
        let splitters = (0..blocks.len() as u32).collect();
        Self { states, place_of, block_of, blocks, splitters }
    }

    fn next_splitter(&mut self) -> Option<u32> {
        self.splitters.pop().inspect(|&block| self.blocks[block as usize].is_splitter = false)
    }

    fn members(&self, block: u32) -> &[u32] {
        let Block { start, end, .. } = self.blocks[block as usize];
        &self.states[start..end]
    }

    /// Parts the states that have different guards, and those that have one from those that do not.
    fn split(&mut self, guarded: &mut [(u32, u32, Set)]) {
        // The label has done its work, and its place serves for the block.
        guarded.iter_mut().for_each(|entry| entry.0 = self.block_of[entry.1 as usize]);
        guarded.sort_unstable_by_key(|&(block, _, guard)| (block, guard));
        for in_block in guarded.chunk_by(|a, b| a.0 == b.0) {
            let (block, first_new) = (in_block[0].0, self.blocks.len() as u32);
            for part in in_block.chunk_by(|a, b| a.2 == b.2) {
                if part.len() < self.members(block).len() {
                    self.carve(block, part.iter().map(|entry| entry.1));
                }
            }
            let parts = (first_new..self.blocks.len() as u32).chain([block]);
            let largest = parts.clone().max_by_key(|&part| self.members(part).len());
            let exempt =
                if self.blocks[block as usize].is_splitter { Some(block) } else { largest };
            for part in parts.filter(|&part| Some(part) != exempt) {
                self.blocks[part as usize].is_splitter = true;
                self.splitters.push(part);
            }
        }
    }

    /// Moves `part` to the end of `block`, and makes it a block of its own.
    fn carve(&mut self, block: u32, part: impl Iterator<Item = u32>) {
        let end = self.blocks[block as usize].end;
        let mut start = end;
        for state in part {
            start -= 1;
            let (place, displaced) = (self.place_of[state as usize], self.states[start]);
            self.states.swap(place, start);
            self.place_of[displaced as usize] = place;
            self.place_of[state as usize] = start;
            self.block_of[state as usize] = self.blocks.len() as u32;
        }
        self.blocks[block as usize].end = start;
        self.blocks.push(Block { start, end, is_splitter: false });
    }
}
