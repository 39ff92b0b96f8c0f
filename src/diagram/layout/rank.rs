//! How far to the right each box stands.

use super::geometry::Link;

/// By box. The two ends of a link never share a rank, unless they are one box. The flow starts
/// from `firsts`.
pub fn ranks(count: usize, links: &[Link], firsts: &[usize]) -> Vec<usize> {
    let order = breadth_first(count, links, firsts);
    let mut turn = vec![0; count];
    order.iter().enumerate().for_each(|(place, &node)| turn[node] = place);
    // Pointing every link from the box that is met first leaves no cycle.
    let (mut earlier, mut later) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for link in links.iter().filter(|link| link.from != link.to) {
        let mut ends = [link.from, link.to];
        ends.sort_by_key(|&end| turn[end]);
        later[ends[0]].push(ends[1]);
        earlier[ends[1]].push(ends[0]);
    }
    let mut ranks = vec![0; count];
    for &node in &order {
        ranks[node] = earlier[node].iter().map(|&it| ranks[it] + 1).max().unwrap_or(0);
    }
    // Moving a box to the right is a gain where it shortens more links than it lengthens.
    for &node in order.iter().rev() {
        if later[node].len() > earlier[node].len() {
            ranks[node] = later[node].iter().map(|&it| ranks[it] - 1).min().unwrap_or(0);
        }
    }
    ranks
}

/// All boxes, in a group for each search. Links only lead into groups that were searched earlier,
/// so those come later and such links point to the right.
fn breadth_first(count: usize, links: &[Link], firsts: &[usize]) -> Vec<usize> {
    let mut targets = vec![Vec::new(); count];
    let mut is_target = vec![false; count];
    for link in links.iter().filter(|link| link.from != link.to) {
        targets[link.from].push(link.to);
        is_target[link.to] = true;
    }
    let mut groups = Vec::new();
    let mut is_met = vec![false; count];
    let sources = (0..count).filter(|&node| !is_target[node]);
    for root in firsts.iter().copied().chain(sources).chain(0..count) {
        let (mut order, mut next) = (Vec::new(), 0);
        if !std::mem::replace(&mut is_met[root], true) {
            order.push(root);
        }
        while let Some(&node) = order.get(next) {
            let is_new = |&&target: &&usize| !std::mem::replace(&mut is_met[target], true);
            order.extend(targets[node].iter().filter(is_new));
            next += 1;
        }
        groups.push(order);
    }
    groups.into_iter().rev().flatten().collect()
}
