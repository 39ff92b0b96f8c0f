//! What the columns of a recording mean.

use std::fmt;

use rustc_hash::FxHashSet;

use super::index::Index;
use super::names::Names;
use super::numbers::Numbers;
use super::remark::Remark;
use super::stamp::Unit;
use crate::model::name::{code, listed, nearest, shown};
use crate::model::{Machine, VariableId};

/// Names of columns that are not a parameter's. A parameter of the same name comes first.
const BUILT_IN: [(&str, Role); 6] = [
    ("event", Role::Event),
    ("dt", Role::Dt),
    ("state", Role::State),
    ("frame", Role::Label("frame")),
    ("tick", Role::Label("tick")),
    ("time", Role::Time),
];
/// Unknown columns that are warned of by name.
const NAMED_IN_WARNINGS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Parameter(VariableId),
    Knob(VariableId),
    Seed,
    Event,
    Dt,
    State,
    /// A count of ticks.
    Label(&'static str),
    /// A label that may be the clock too.
    Time,
    Ignored,
}

impl Role {
    /// Whether it makes a difference to the run.
    pub fn has_meaning(self) -> bool {
        !matches!(self, Self::Label(_) | Self::Time | Self::Ignored)
    }
}

pub struct Column {
    pub name: String,
    /// From 1, in a table.
    pub place: Option<usize>,
    pub role: Role,
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(f, "column {place} ({})", code(&self.name)),
            None => write!(f, "column {}", code(&self.name)),
        }
    }
}

/// What reading a recording's cells needs to know, and what it has found doubtful.
pub struct Columns<'a> {
    pub machine: &'a Machine,
    pub warnings: Vec<Remark>,
    pub(super) numbers: Numbers,
    pub(super) names: Names<'a>,
    roles: Index<'a, Role>,
    /// Games write it on every row, and only another one counts.
    pub(super) last_seed: Option<u32>,
    has_meaning: bool,
    pub(super) has_dt: bool,
    pub(super) counts_ticks: bool,
    has_time: bool,
    /// What the name of the `time` column says.
    pub(super) time_unit: Option<Unit>,
    unknown: Vec<String>,
}

impl<'a> Columns<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let parameters = parameters(machine).map(|(name, id)| (name, Role::Parameter(id)));
        let knobs = machine.knobs().map(|id| (machine[id].name.as_str(), Role::Knob(id)));
        let seed = machine.has_luck().then_some(("seed", Role::Seed));
        Self {
            machine,
            warnings: Vec::new(),
            numbers: Numbers::default(),
            names: Names::of(machine),
            roles: Index::new(parameters.chain(knobs).chain(BUILT_IN).chain(seed)),
            last_seed: None,
            has_meaning: false,
            has_dt: false,
            counts_ticks: false,
            has_time: false,
            time_unit: None,
            unknown: Vec::new(),
        }
    }

    /// How many different things `names` would mean as a header.
    pub fn count_known(&self, names: &[String]) -> usize {
        names.iter().filter_map(|name| self.role_of(name)).collect::<FxHashSet<_>>().len()
    }

    fn role_of(&self, name: &str) -> Option<Role> {
        self.roles.find(name).or_else(|| Unit::of_time_column(name).map(|_| Role::Time))
    }

    /// Takes note of a column, and warns if it means nothing.
    pub fn add(&mut self, name: &str, place: Option<usize>, line: u64) -> Column {
        let role = self.role_of(name).filter(|&role| role != Role::Time || !self.has_time);
        let role = role.unwrap_or(Role::Ignored);
        match role {
            Role::Dt => self.has_dt = true,
            Role::Label(_) => self.counts_ticks = true,
            Role::Time => (self.has_time, self.time_unit) = (true, Unit::of_time_column(name)),
            _ => {}
        }
        let column = Column { name: name.to_owned(), place, role };
        self.has_meaning |= role.has_meaning();
        // A column with no name is an index, or comes of a separator at the end of each row.
        if role == Role::Ignored && !name.is_empty() && self.unknown.len() <= NAMED_IN_WARNINGS {
            self.warnings.push(if self.unknown.len() < NAMED_IN_WARNINGS {
                let message = format!("{column} is ignored: {}", self.why_unknown(name));
                Remark::new(line, message)
            } else {
                Remark::new(line, "more columns are ignored")
            });
            self.unknown.push(code(name));
        }
        column
    }

    /// Whether any column so far makes a difference to the run.
    pub fn has_meaning(&self) -> bool {
        self.has_meaning
    }

    /// The error for a recording that says nothing to the machine, with its first line of names.
    pub fn meaningless(&self, header: Option<(u64, &[String])>) -> Remark {
        let found = match header {
            Some((_, names)) => listed(names.iter().map(|name| code(name)), "and"),
            None => listed(&self.unknown, "and"),
        };
        let mut message = format!("no column means anything to {}", code(&self.machine.name));
        if !found.is_empty() {
            message += &format!(": found {found}");
        }
        let own = parameters(self.machine).skip(1).map(|(name, _)| code(name));
        let own =
            Some(listed(own, "or")).filter(|it| !it.is_empty()).unwrap_or("`anim_done`".into());
        Remark::new(header.map(|(line, _)| line), message)
            .help(format!("name columns `event`, `dt`, `state`, or after a parameter: {own}"))
    }

    fn why_unknown(&self, name: &str) -> String {
        if self.role_of(name) == Some(Role::Time) {
            return "an earlier column gives the time".to_owned();
        }
        if let Some(id) = self.machine.variable_named(name) {
            return match self.machine[id].is_field {
                true => format!(
                    "it is a field, which follows its event's name as `{} = VALUE`",
                    shown(name)
                ),
                false => "it is a var, which only the machine changes".to_owned(),
            };
        }
        if self.machine.timers.iter().any(|timer| timer.name == name) {
            return "it is a timer, which only the machine starts".to_owned();
        }
        if self.machine.event_named(name).is_some() {
            return "it is an event, whose name goes in the cells of a column `event`".to_owned();
        }
        let known = parameters(self.machine).map(|it| it.0).chain(BUILT_IN.map(|it| it.0));
        match nearest(name, known) {
            Some(known) => format!("did you mean {}?", code(known)),
            None => "there is no such parameter".to_owned(),
        }
    }
}

/// `anim_done` first.
fn parameters(machine: &Machine) -> impl Iterator<Item = (&str, VariableId)> {
    let ids = machine.variable_ids().filter(|&id| machine[id].is_parameter());
    ids.map(|id| (machine[id].name.as_str(), id))
}
