//! Follows a transition through Entry and Exit nodes to each state in which it can end.

use super::conditions::Term;
use super::layer::{Layer, Link, TOP, Target};
use crate::formats::scripted::Budget;
use crate::model::{Problem, Span, limits};

pub struct Route<'l> {
    pub state: usize,
    /// The transition's own terms, then those met on the way.
    pub terms: Vec<&'l Term>,
    /// It takes a turn at which Unity's behaviour is commonly believed, not documented.
    pub is_presumed: bool,
    /// The nodes that it passes. Empty if they are too many to draw.
    pub junctions: Vec<Junction>,
    /// The terms of each stretch that it follows: to each of those nodes, and on to the state.
    pub stretches: Vec<&'l [Term]>,
}

const MOST_JUNCTIONS_KEPT: usize = 8;

/// A node that passes a transition on.
#[derive(Clone, Copy, PartialEq)]
pub enum Junction {
    Entry(usize),
    Exit(usize),
}

/// The routes of `link`, which starts in `group`, in the order Unity tries them.
pub fn routes<'l>(
    layer: &'l Layer,
    link: &'l Link,
    group: usize,
    budget: &mut Budget,
) -> Result<Vec<Route<'l>>, Problem> {
    let mut search = Search {
        layer,
        budget,
        span: link.span,
        terms: link.terms.iter().collect(),
        passed: Vec::new(),
        stretches: Vec::new(),
        found: Vec::new(),
    };
    search.follow(link, group, false)?;
    Ok(search.found)
}

/// The state that a group falls back on. One with no states of its own has the layer's.
pub fn default_state(layer: &Layer, group: usize) -> usize {
    own_default(layer, group).or(own_default(layer, TOP)).unwrap_or(0)
}

fn own_default(layer: &Layer, group: usize) -> Option<usize> {
    layer.state_places.get(&layer.groups[group].default_state?).copied()
}

struct Search<'l, 'b> {
    layer: &'l Layer,
    budget: &'b mut Budget,
    span: Span,
    terms: Vec<&'l Term>,
    passed: Vec<Junction>,
    /// By node passed: the terms of the link that led to it. Then those of the link from the last.
    stretches: Vec<&'l [Term]>,
    found: Vec<Route<'l>>,
}

impl<'l> Search<'l, '_> {
    fn follow(&mut self, link: &'l Link, group: usize, is_presumed: bool) -> Result<(), Problem> {
        let layer = self.layer;
        self.stretches.resize(self.passed.len(), &[]);
        self.stretches.push(&link.terms);
        match link.target {
            Target::State(id) => match layer.state_places.get(&id) {
                Some(&state) => self.arrive(state, is_presumed),
                None => Ok(()),
            },
            Target::Entry(id) => match layer.group_places.get(&id) {
                Some(&group) => self.pass(Junction::Entry(group), is_presumed),
                None => Ok(()),
            },
            Target::Exit => self.pass(Junction::Exit(group), is_presumed),
            Target::Nowhere => Ok(()),
        }
    }

    fn arrive(&mut self, state: usize, is_presumed: bool) -> Result<(), Problem> {
        let bytes = self.terms.iter().map(|term| term.text.len()).sum();
        // The first route is the transition itself, which is paid for.
        self.budget.spend(usize::from(!self.found.is_empty()), bytes, self.span)?;
        let (mut junctions, mut stretches) = (Vec::new(), Vec::new());
        if (1..=MOST_JUNCTIONS_KEPT).contains(&self.passed.len()) {
            junctions.clone_from(&self.passed);
            stretches.clone_from(&self.stretches);
            stretches.resize(junctions.len() + 1, &[]);
        }
        let terms = self.terms.clone();
        self.found.push(Route { state, terms, is_presumed, junctions, stretches });
        Ok(())
    }

    fn pass(&mut self, junction: Junction, is_presumed: bool) -> Result<(), Problem> {
        const LONGEST: usize = 4 * limits::NESTING;
        if self.passed.contains(&junction) {
            let (Junction::Entry(group) | Junction::Exit(group)) = junction;
            return self.arrive(default_state(self.layer, group), true);
        }
        if self.passed.len() == LONGEST {
            let message = format!("a transition may pass {LONGEST} Entry and Exit nodes");
            return Err(Problem::limit(self.span, message));
        }
        self.passed.push(junction);
        self.branch(junction, is_presumed)?;
        self.passed.pop();
        Ok(())
    }

    fn branch(&mut self, junction: Junction, is_presumed: bool) -> Result<(), Problem> {
        let layer = self.layer;
        match junction {
            Junction::Entry(group) => {
                if !self.try_each(&layer.groups[group].from_entry, group, is_presumed)? {
                    let has_none = own_default(layer, group).is_none();
                    self.arrive(default_state(layer, group), is_presumed || has_none)?;
                }
            }
            Junction::Exit(group) => {
                let parent = layer.groups[group].parent.unwrap_or(TOP);
                if !self.try_each(&layer.groups[group].from_exit, parent, is_presumed)? {
                    self.pass(Junction::Entry(parent), true)?;
                }
            }
        }
        Ok(())
    }

    /// Returns whether one of `links` is sure to be taken, so that nothing after it matters.
    fn try_each(
        &mut self,
        links: &'l [Link],
        group: usize,
        is_presumed: bool,
    ) -> Result<bool, Problem> {
        for link in links {
            let (known, routes) = (self.terms.len(), self.found.len());
            self.budget.spend(0, 16 * (known + 1) * (link.terms.len() + 1), self.span)?;
            if link.terms.iter().any(|new| self.terms.iter().any(|old| old.excludes(new))) {
                continue;
            }
            for term in &link.terms {
                if !self.terms[..known].contains(&term) {
                    self.terms.push(term);
                }
            }
            self.follow(link, group, is_presumed || link.terms.is_empty())?;
            if self.terms.len() == known && self.found.len() > routes {
                return Ok(true);
            }
            self.terms.truncate(known);
            self.stretches.truncate(self.passed.len());
        }
        Ok(false)
    }
}
