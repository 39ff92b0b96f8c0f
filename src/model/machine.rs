//! A checked machine: every name resolved to an id, every value of its type.

use std::ops::Index;

use super::draft::Leg;
use super::name::{as_word, listed, shown};
use super::tuning::Preset;
use super::{
    Action, Amount, AnimationId, Clause, DataType, Datum, EventId, Guard, HookId, Kind, Nanos,
    Origin, Problem, Rule, Span, Spread, StateId, Text, TimerId, TransitionId, Tuning, Value,
    VariableId, time,
};

/// The built-in cue. It is the first variable of every machine.
pub const ANIM_DONE: VariableId = VariableId::new(0);
pub const ANIM_DONE_NAME: &str = "anim_done";

/// States keep the places they have in the draft, and transitions their order.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub name: String,
    pub origin: Origin,
    pub span: Span,
    pub doc: Option<String>,
    pub allow: Vec<Rule>,
    pub initial: StateId,
    pub tick_rate: u32,
    /// Those at which it is checked, in rising order. Empty if they are not worth naming, as it has
    /// no durations or an engine does the ticking.
    pub frame_rates: Vec<u32>,
    /// That of the runs which an analysis makes: `tick_rate`, but in the copy for another setting.
    pub frame_rate: u32,
    /// That which `tuned` has written in the place of the knobs, if this is such a copy.
    pub tuning: Tuning,
    pub consts: Vec<Const>,
    pub presets: Vec<Preset>,
    /// `anim_done`, then the knobs, the parameters, the vars and the fields of events.
    pub variables: Vec<Variable>,
    pub timers: Vec<Timer>,
    pub events: Vec<Event>,
    pub hooks: Vec<String>,
    /// By hook: its place under `hooks`. Empty if there is no such list.
    pub hook_spans: Vec<Span>,
    pub animations: Vec<Animation>,
    /// In the order of the file, so each is followed by all that it holds.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    /// The transitions from `"*"`, in order.
    pub wildcards: Vec<TransitionId>,
    pub home: Vec<StateId>,
    pub never: Vec<Clause>,
    pub assume: Vec<Clause>,
    /// Only pictures read it.
    pub layout: Vec<(StateId, [i32; 2])>,
    pub remarks: Vec<Problem>,
    /// The durations that a definition writes as a number, or a const, with no unit.
    pub bare_durations: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Const {
    pub name: String,
    pub span: Span,
    /// For a duration, its seconds.
    pub value: f64,
    /// It was written with a unit, and so can stand only for a duration.
    pub duration: Option<Nanos>,
    pub is_in_ticks: bool,
    /// It was written with a point or an exponent, so data that takes it is a float.
    pub is_float: bool,
    pub used: bool,
}

impl Const {
    pub fn spell(&self, machine: &Machine) -> String {
        self.duration
            .map_or(self.value.to_string(), |it| time::as_duration(it, machine.tick_length()))
    }
}

/// A parameter, a var, a knob or a field. Events whose fields agree in name and type share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    pub default: Value,
    /// The machine's actions change it, not the game.
    pub is_var: bool,
    /// It comes with an event, and is gone once that is handled.
    pub is_field: bool,
    /// It is of the `tuning`, which the game gives as a whole and does not save.
    pub is_knob: bool,
    /// For a knob: its `min` and its `max`, if they are written.
    pub written_ends: [Option<Value>; 2],
    /// For a trigger: the age at which it is cleared.
    pub lasts: Option<Amount>,
    /// Its `in`: the state in which a trigger ages, or whose entry clears a cue.
    pub within: Option<StateId>,
    /// It stands in for something the reader did not understand.
    pub unknown: bool,
    /// Something outside this machine reads it. For a knob: anything does.
    pub used_elsewhere: bool,
}

impl Variable {
    pub fn new(name: String, span: Span, kind: Kind) -> Self {
        Self {
            name,
            span,
            default: kind.zero(),
            kind,
            is_var: false,
            is_field: false,
            is_knob: false,
            written_ends: [None; 2],
            lasts: None,
            within: None,
            unknown: false,
            used_elsewhere: false,
        }
    }

    /// Whether the game sets it.
    pub fn is_parameter(&self) -> bool {
        !self.is_var && !self.is_field && !self.is_knob
    }

    /// "parameter", "var", "knob" or "field".
    pub fn role(&self) -> &'static str {
        let roles = [(self.is_var, "var"), (self.is_knob, "knob"), (self.is_field, "field")];
        roles.into_iter().find(|&(is_it, _)| is_it).map_or("parameter", |(_, role)| role)
    }

    /// The same value as `other` has, which may be an enum that lists its values in another order.
    pub fn adopt(&self, value: Value, other: &Self) -> Value {
        match value {
            Value::Enum(_) if self.kind != other.kind => {
                self.kind.parse(&other.plain(value)).unwrap_or(value)
            }
            _ => value,
        }
    }

    /// A value as a condition or a script spells it.
    pub fn spell(&self, value: Value) -> String {
        match value {
            Value::Enum(_) => as_word(&self.plain(value)).into_owned(),
            _ => self.plain(value),
        }
    }

    /// A value as plain text, with no backticks around an enum's value.
    pub fn plain(&self, value: Value) -> String {
        match (value, &self.kind) {
            (Value::Enum(place), Kind::Enum { values }) => values[place as usize].clone(),
            _ => value.to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    pub name: String,
    pub span: Span,
    pub lasts: Spread,
    /// Its `in`: it ages only on ticks that begin with this state active.
    pub within: Option<StateId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub span: Span,
    pub fields: Vec<EventField>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EventField {
    pub variable: VariableId,
    pub span: Span,
    pub default: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub name: String,
    /// The definition says that it loops.
    pub loops: bool,
    pub plays_once: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub name: String,
    pub span: Span,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// How many states lie below it, at any depth.
    pub descendants: usize,
    /// A child. None for a leaf and for a parallel state.
    pub initial: Option<StateId>,
    pub parallel: bool,
    pub history: bool,
    pub instant: bool,
    pub doc: Option<String>,
    pub allow: Vec<Rule>,
    pub plays: Option<AnimationId>,
    pub enter: Vec<Action>,
    pub update: Vec<Action>,
    pub exit: Vec<Action>,
    /// `data`, then `needs`.
    pub fields: Vec<Field>,
    pub is_final: bool,
    pub external: bool,
    /// The engine supplies it, and its author did not.
    pub is_implied: bool,
    /// Game code is attached to it, which may set parameters while it is active.
    pub has_behaviour: bool,
    /// The Unity sub-state machines that it is in, the outermost first.
    pub groups: Vec<String>,
    /// The transitions that name it in `from`, in order.
    pub transitions: Vec<TransitionId>,
}

impl State {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    /// Each with its key.
    pub fn action_lists(&self) -> [(&'static str, &[Action]); 3] {
        [("enter", &self.enter), ("update", &self.update), ("exit", &self.exit)]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub data_type: DataType,
    /// None for what the state `needs`.
    pub default: Option<Datum>,
    /// That of which the default is the value, when the state is entered.
    pub knob: Option<VariableId>,
}

/// Values for some of a state's fields, by their places, in rising order.
pub type Passed = Vec<(usize, Datum)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    /// Among the draft's, by which people and JSON know it.
    pub place: usize,
    pub span: Span,
    /// The engine supplies it, and its author did not.
    pub is_implied: bool,
    /// Empty unless it passes through Unity's Entry or Exit nodes.
    pub legs: Vec<Leg>,
    pub doc: Option<String>,
    pub allow: Vec<Rule>,

    /// Empty for `"*"`.
    pub from: Vec<StateId>,
    pub wildcard: bool,
    /// It is closed while one of these is active: its `except`, and the target of a `"*"` that has
    /// no `reenter`. In rising order.
    pub closed_in: Vec<StateId>,
    /// Its `on`. Empty if it is tried on every tick.
    pub events: Vec<EventId>,

    pub guard: Guard,
    pub after: Spread,
    pub before: Option<Amount>,
    /// Its `for`.
    pub held_for: Option<Amount>,
    pub chance: Option<Amount>,
    /// A weighted `to` is a transition for each target. They are neighbours, and differ in nothing else.
    pub share: Option<Share>,
    pub movement: Move,
    pub actions: Vec<Action>,
    pub with: Passed,
    /// The places in `with` that a knob fills. There it has the knob's default.
    pub with_knobs: Vec<(usize, VariableId)>,
    pub plays: Option<AnimationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    /// Among the targets.
    pub place: usize,
    pub weight: Amount,
}

impl Transition {
    /// Whether it has `after`, `before` or `for`.
    pub fn is_timed(&self) -> bool {
        !self.after.is_zero() || self.before.is_some() || self.held_for.is_some()
    }

    /// Whether a roll has a say in it.
    pub fn needs_luck(&self) -> bool {
        self.chance.is_some() || self.share.is_some() || self.after.is_range()
    }

    /// Whether it is one that was written, or the first that such a one has become.
    pub fn leads(&self) -> bool {
        self.share.is_none_or(|share| share.place == 0)
    }

    /// Whether it is tried on `event`, or on a tick for none.
    pub fn answers(&self, event: Option<EventId>) -> bool {
        event.map_or(self.events.is_empty(), |event| self.events.contains(&event))
    }

    pub fn has_outcome_of(&self, other: &Self) -> bool {
        self.movement == other.movement
            && self.actions == other.actions
            && (&self.with, &self.with_knobs) == (&other.with, &other.with_knobs)
            && self.plays == other.plays
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    To(StateId),
    Push(StateId),
    Pop,
    Reset(StateId),
    Internal,
}

impl Move {
    /// The state it enters.
    pub fn target(self) -> Option<StateId> {
        match self {
            Self::To(target) | Self::Push(target) | Self::Reset(target) => Some(target),
            Self::Pop | Self::Internal => None,
        }
    }
}

impl Machine {
    pub fn tick_length(&self) -> Nanos {
        time::tick_length(self.tick_rate)
    }

    pub fn has_durations(&self) -> bool {
        !self.timers.is_empty()
            || self.transitions.iter().any(Transition::is_timed)
            || self.variables.iter().any(|variable| variable.lasts.is_some())
            || self.never.iter().any(|clause| clause.held_for.is_some())
    }

    pub fn has_luck(&self) -> bool {
        self.transitions.iter().any(Transition::needs_luck)
            || self.timers.iter().any(|timer| timer.lasts.is_range())
    }

    /// The first of those that a weighted `to` has become. Any other transition is its own.
    pub fn lead_of(&self, id: TransitionId) -> TransitionId {
        TransitionId::new(id.index() - self[id].share.map_or(0, |share| share.place))
    }

    /// `lead`, and the others of its weighted `to`.
    pub fn shares_of(&self, lead: TransitionId) -> impl Iterator<Item = TransitionId> + Clone {
        let later = (lead.index() + 1..self.transitions.len()).map(TransitionId::new);
        [lead].into_iter().chain(later.take_while(|&id| !self[id].leads()))
    }

    pub fn state_ids(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (0..self.states.len()).map(StateId::new)
    }

    pub fn transition_ids(&self) -> impl DoubleEndedIterator<Item = TransitionId> + Clone + use<> {
        (0..self.transitions.len()).map(TransitionId::new)
    }

    pub fn variable_ids(&self) -> impl DoubleEndedIterator<Item = VariableId> + Clone + use<> {
        (0..self.variables.len()).map(VariableId::new)
    }

    pub fn event_ids(&self) -> impl DoubleEndedIterator<Item = EventId> + Clone + use<> {
        (0..self.events.len()).map(EventId::new)
    }

    pub fn state_named(&self, name: &str) -> Option<StateId> {
        self.state_ids().find(|&id| self[id].name == name)
    }

    pub fn event_named(&self, name: &str) -> Option<EventId> {
        self.events.iter().position(|event| event.name == name).map(EventId::new)
    }
}

impl Machine {
    /// The length of a tick at `frame_rate`.
    pub fn dt(&self) -> Nanos {
        time::tick_length(self.frame_rate)
    }

    pub fn timer_ids(&self) -> impl DoubleEndedIterator<Item = TimerId> + Clone + use<> {
        (0..self.timers.len()).map(TimerId::new)
    }

    pub fn variable_named(&self, name: &str) -> Option<VariableId> {
        self.variable_ids().find(|&id| self[id].name == name)
    }

    /// Those of every state and every transition.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let of_states = self.states.iter().flat_map(State::action_lists).map(|(_, it)| it);
        of_states.chain(self.transitions.iter().map(|it| &it.actions[..])).flatten().copied()
    }

    /// Whether a run may travel to `state`.
    pub fn is_travel_target(&self, state: StateId) -> bool {
        self[state].external || self.origin.is_scripted()
    }

    /// A transition in a few words, for a message: `idle → run`, `* → push paused`.
    pub fn describe(&self, id: TransitionId) -> String {
        format!("{} → {}", self.describe_sources(id), self.describe_outcome(id))
    }

    pub fn describe_sources(&self, id: TransitionId) -> String {
        let transition = &self[id];
        let name = |state: &StateId| shown(&self[*state].name);
        match transition.from.as_slice() {
            _ if transition.wildcard && self.origin == Origin::Unity => "Any State".to_owned(),
            _ if transition.wildcard => "*".to_owned(),
            [only] => name(only),
            [first, second] => format!("[{}, {}]", name(first), name(second)),
            [first, ..] => format!("[{}, …]", name(first)),
            [] => "[]".to_owned(),
        }
    }

    /// Where a transition leads, for a message: `run`, `push paused`, `do jump`.
    pub fn describe_outcome(&self, id: TransitionId) -> String {
        let name = |state: StateId| shown(&self[state].name);
        match self[id].movement {
            Move::To(target) => name(target),
            Move::Push(target) => format!("push {}", name(target)),
            Move::Reset(target) => format!("reset {}", name(target)),
            Move::Pop => "pop".to_owned(),
            Move::Internal => format!("do {}", shown(&self.spell_actions(&self[id].actions))),
        }
    }

    /// As `describe_outcome`, with all the targets of a weighted `to`.
    pub fn describe_outcomes(&self, lead: TransitionId) -> String {
        listed(self.shares_of(lead).map(|id| self.describe_outcome(id)), "or")
    }

    pub fn spell_actions(&self, actions: &[Action]) -> String {
        actions.iter().map(|action| action.spell(self)).collect::<Vec<_>>().join(", ")
    }
}

macro_rules! tables {
    ($($id:ty => $table:ident: $item:ty,)*) => {$(
        impl Index<$id> for Machine {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }
    )*};
}

tables! {
    StateId => states: State,
    TransitionId => transitions: Transition,
    VariableId => variables: Variable,
    TimerId => timers: Timer,
    EventId => events: Event,
    HookId => hooks: String,
    AnimationId => animations: Animation,
}
