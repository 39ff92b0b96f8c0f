//! Scripts as checked commands, and their spelling.

pub mod files;
#[cfg(feature = "cli")]
pub mod offers;
pub mod parse;

use self::files::Files;
use crate::model::machine::Passed;
use crate::model::name::{as_label, as_word};
use crate::model::odds::as_fraction;
use crate::model::time::{as_duration, as_seconds};
use crate::model::{
    AnimationId, Condition, Datum, EventId, HookId, Kind, Machine, Nanos, Span, StateId, Tuning,
    Value, VariableId,
};
use crate::program::Load;

/// How a generated recorder begins its script. The name of the machine follows.
pub const RECORDING_HEADING: &str = "# A recording of ";

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// With the lines of each included file in the place of its `include`.
    pub lines: Vec<Line>,
    /// Empty unless it was read by `parse_file`.
    pub files: Files,
}

/// A command, and its place among the script's files.
pub type Line = (Command, Span);

impl Script {
    /// At any depth, in the order they are written.
    pub fn commands(&self) -> Vec<&Command> {
        let mut commands = Vec::new();
        let mut pending: Vec<&Line> = self.lines.iter().rev().collect();
        while let Some((command, _)) = pending.pop() {
            commands.push(command);
            if let Command::Repeat(_, body) = command {
                pending.extend(body.iter().rev());
            }
        }
        commands
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Set(Vec<(VariableId, Value)>),
    /// With the fields that are given, which may be out of range.
    Send(EventId, Vec<(VariableId, Value)>),
    Press(Vec<VariableId>),
    Release(Vec<VariableId>),
    Tap(Vec<VariableId>),
    /// Without `dt`, ticks come at the machine's `tick_rate`.
    Tick {
        count: u64,
        dt: Option<Nanos>,
    },
    /// No tick if the condition holds already. It fails if that is still false after `within`.
    TickUntil {
        condition: Condition,
        within: Nanos,
    },
    Wait(Nanos),
    Travel(StateId, Passed),
    Repeat(u64, Vec<Line>),
    Expect(Expectation),
    Seed(u32),
    /// Queues the next rolls, and leaves the generator where it is.
    Roll(Vec<u32>),
    /// With values that may be out of range.
    Tune(Vec<(VariableId, Value)>),
    /// By its place.
    Preset(usize),
    /// Only an analysis has these two, and turns them into `roll` lines before a script is written.
    Load(Load),
    /// Goes back to the start, with the dice as they are loaded.
    Restart,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// It is active.
    State(StateId),
    /// A state of each suspended set, from the bottom.
    Suspended(Vec<StateId>),
    Path(Vec<StateId>),
    Actions(Vec<HookId>),
    Calls(HookId, u64),
    /// Some active leaf plays it. None if no animation plays.
    Plays(Option<AnimationId>),
    /// By name, as the state that will be active is not known beforehand.
    Data(String, Datum),
    That(Condition),
}

impl Command {
    /// A travel that passes zero for all that the state needs.
    pub fn travel_with_zeros(machine: &Machine, state: StateId) -> Self {
        let needed =
            machine[state].fields.iter().enumerate().filter(|(_, it)| it.default.is_none());
        Self::Travel(state, needed.map(|(place, it)| (place, Datum::zero(it.data_type))).collect())
    }

    /// Those that bring a machine from its defaults to `tuning`.
    pub fn tuning(tuning: &Tuning) -> Vec<Self> {
        let values = (!tuning.values.is_empty()).then(|| Self::Tune(tuning.values.clone()));
        tuning.preset.map(Self::Preset).into_iter().chain(values).collect()
    }

    /// Whether it applies before the start, if no other command comes before it.
    pub fn sets_up(&self) -> bool {
        matches!(
            self,
            Self::Seed(_) | Self::Roll(_) | Self::Tune(_) | Self::Preset(_) | Self::Load(_)
        )
    }

    /// Whether it changes inputs or dice, and makes no step.
    pub fn is_a_setting(&self) -> bool {
        self.sets_up() || matches!(self, Self::Set(_) | Self::Press(_) | Self::Release(_))
    }

    pub const TICK: Self = Self::Tick { count: 1, dt: None };

    /// A `repeat` of commands that are not from a text.
    pub fn repeat(times: u64, commands: Vec<Self>) -> Self {
        Self::Repeat(times, commands.into_iter().map(|it| (it, Span::default())).collect())
    }

    /// The most ticks that it asks for. In a `repeat`, events and travels count as ticks, and a
    /// round as no fewer than it has lines.
    pub fn ticks(&self, tick_length: Nanos) -> u64 {
        match self {
            Self::Set(_) | Self::Press(_) | Self::Release(_) | Self::Expect(_) => 0,
            Self::Seed(_) | Self::Roll(_) | Self::Tune(_) | Self::Preset(_) | Self::Load(_) => 0,
            Self::Send(..) | Self::Travel(..) | Self::Restart => 1,
            Self::Tap(_) => 2,
            Self::Tick { count, .. } => *count,
            Self::Wait(time) | Self::TickUntil { within: time, .. } => time.div_ceil(tick_length),
            Self::Repeat(times, body) => {
                let ticks = body.iter().map(|(command, _)| command.ticks(tick_length));
                let round = ticks.fold(0, u64::saturating_add).max(body.len() as u64).max(1);
                round.saturating_mul(*times)
            }
        }
    }

    /// The text that parses back to this command.
    pub fn spell(&self, machine: &Machine) -> String {
        let name = |id: &VariableId| as_word(&machine[*id].name);
        let buttons = |ids: &[VariableId]| ids.iter().map(name).collect::<Vec<_>>().join(" ");
        match self {
            Self::Set(values) | Self::Tune(values) => {
                let assignment = |(id, value): &(VariableId, Value)| {
                    let is_signal = matches!(machine[*id].kind, Kind::Trigger | Kind::Cue);
                    if is_signal && value.is_true() {
                        name(id).into_owned()
                    } else {
                        format!("{} = {}", name(id), machine[*id].spell(*value))
                    }
                };
                let verb = if matches!(self, Self::Set(_)) { "set" } else { "tune" };
                format!("{verb} {}", values.iter().map(assignment).collect::<Vec<_>>().join(", "))
            }
            Self::Seed(seed) => format!("seed {seed}"),
            Self::Roll(rolls) => {
                format!(
                    "roll {}",
                    rolls.iter().copied().map(as_fraction).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Preset(place) => format!("preset {}", as_label(&machine.presets[*place].name)),
            Self::Load(_) | Self::Restart => format!("# {self:?}"),
            Self::Send(event, fields) => {
                let field = |(id, value): &(VariableId, Value)| {
                    format!(" {} = {}", name(id), machine[*id].spell(*value))
                };
                let fields: Vec<String> = fields.iter().map(field).collect();
                format!("send {}{}", as_label(&machine[*event].name), fields.join(","))
            }
            Self::Repeat(times, body) => {
                let mut text = format!("repeat {times}");
                for (command, _) in body {
                    text += &format!("\n{}", command.spell(machine)).replace('\n', "\n  ");
                }
                text + "\nend"
            }
            Self::Press(ids) => format!("press {}", buttons(ids)),
            Self::Release(ids) => format!("release {}", buttons(ids)),
            Self::Tap(ids) => format!("tap {}", buttons(ids)),
            Self::Tick { count, dt } => {
                let count = if *count == 1 { String::new() } else { format!(" {count}") };
                let dt = dt.map(|dt| format!(" dt={}s", as_seconds(dt))).unwrap_or_default();
                format!("tick{count}{dt}")
            }
            Self::TickUntil { condition, within } => {
                let within = as_duration(*within, machine.tick_length());
                format!("tick until {} within {within}", condition.spell(machine))
            }
            Self::Wait(duration) => {
                format!("wait {}", as_duration(*duration, machine.tick_length()))
            }
            Self::Travel(state, data) => {
                let state = &machine[*state];
                let data = data.iter().map(|(place, datum)| {
                    format!(" {} = {datum}", as_label(&state.fields[*place].name))
                });
                format!("travel {}{}", as_label(&state.name), data.collect::<Vec<_>>().join(","))
            }
            Self::Expect(expectation) => {
                format!("expect {}", expectation.spell(machine)).trim_end().to_owned()
            }
        }
    }
}

impl Expectation {
    fn spell(&self, machine: &Machine) -> String {
        let state = |id: &StateId| as_label(&machine[*id].name);
        let hook = |id: &HookId| as_label(&machine[*id]);
        match self {
            Self::State(id) => format!("state {}", state(id)),
            Self::Suspended(states) => {
                format!("suspended {}", states.iter().map(state).collect::<Vec<_>>().join(", "))
            }
            Self::Path(path) => {
                format!("path {}", path.iter().map(state).collect::<Vec<_>>().join(" -> "))
            }
            Self::Actions(hooks) => {
                format!("actions {}", hooks.iter().map(hook).collect::<Vec<_>>().join(", "))
            }
            Self::Calls(id, count) => format!("calls {} = {count}", hook(id)),
            Self::Plays(None) => "plays".to_owned(),
            Self::Plays(Some(id)) => format!("plays {}", as_label(&machine[*id].name)),
            Self::Data(name, datum) => format!("data {} = {datum}", as_label(name)),
            Self::That(condition) => format!("that {}", condition.spell(machine)),
        }
    }
}

/// The text of a script, a line a command.
pub fn spell(commands: &[Command], machine: &Machine) -> String {
    commands.iter().map(|command| command.spell(machine) + "\n").collect()
}
