//! What one step did and left behind, in the words of the page.

use crate::diagram::graph::{self, Arrow};
use crate::engine::{Effect, Runner};
use crate::model::name::{as_word, clipped};
use crate::model::{Machine, Move, StateId};
use crate::sim::{Cause, Step};

/// Far more than a real name or list of actions has.
const TEXT_CHARACTERS: usize = 1_000;

/// A long run has few different ones.
#[derive(PartialEq, Eq, Hash)]
pub struct Scene {
    /// In the order of the file.
    pub active: Vec<StateId>,
    /// The states that it entered or resumed, even if it left them again.
    pub arrived: Vec<StateId>,
    pub arrows: Vec<Arrow>,
    /// The start or a travel, if it is one, and then each transition.
    pub moves: Vec<MoveText>,
    /// What else came to pass: an event was dropped, a timer expired.
    pub remarks: Vec<String>,
    pub actions: String,
    pub suspended: Vec<StateId>,
    pub holds: String,
}

#[derive(PartialEq, Eq, Hash)]
pub struct MoveText {
    pub summary: String,
    pub cause: String,
}

impl Scene {
    /// None for a step that only let time pass and ran `update`.
    pub fn of(step: &Step) -> Option<Self> {
        let (runner, machine) = (step.runner, step.runner.machine());
        let moves = moves(step);
        let remarks: Vec<_> =
            runner.effects().iter().filter_map(|&it| remark(it, runner)).collect();
        if moves.is_empty() && remarks.is_empty() {
            return None;
        }
        let arrival = |effect: &Effect| match *effect {
            Effect::Entered(state) | Effect::Resumed(state) => Some(state),
            _ => None,
        };
        let suspended = runner.snapshot().suspended.iter().flat_map(|frame| &frame.visits);
        Some(Self {
            active: runner.active_states().collect(),
            arrived: runner.effects().iter().filter_map(arrival).collect(),
            arrows: runner.taken().map(|(id, from)| graph::arrow(machine, id, from)).collect(),
            moves,
            remarks,
            actions: actions(runner),
            suspended: suspended.map(|visit| visit.state).collect(),
            holds: holdings(runner),
        })
    }
}

/// Printable, and cut only if it is absurdly long.
pub fn whole(text: &str) -> String {
    clipped(text, TEXT_CHARACTERS)
}

fn names(states: impl IntoIterator<Item = StateId>, machine: &Machine) -> String {
    let names: Vec<&str> = states.into_iter().map(|state| &*machine[state].name).collect();
    whole(&names.join(" + "))
}

fn moves(step: &Step) -> Vec<MoveText> {
    let machine = step.runner.machine();
    let mut moves = Vec::new();
    for effects in step.runner.effects().chunk_by(|_, next| !matches!(next, Effect::Took { .. })) {
        let leaves = || names(effects.iter().filter_map(|it| it.arrival(machine)), machine);
        let name = |state: StateId| whole(&machine[state].name);
        let (summary, cause) = match effects[0] {
            Effect::Took { transition, from } => {
                let summary = match machine[transition].movement {
                    Move::Internal => format!("stays in {}", name(from)),
                    _ => format!("{} → {}", name(from), leaves()),
                };
                (summary, graph::cause(machine, transition).join(" "))
            }
            Effect::Travelled { from, .. } => {
                (format!("{} → {}", name(from), leaves()), "«travel»".to_owned())
            }
            _ if step.cause == Cause::Start => (format!("starts in {}", leaves()), String::new()),
            _ => continue,
        };
        moves.push(MoveText { summary, cause });
    }
    moves
}

fn remark(effect: Effect, runner: &Runner) -> Option<String> {
    let machine = runner.machine();
    match effect {
        Effect::Dropped(event) => {
            let leaves = names(runner.leaves(), machine);
            Some(format!("{} is dropped in {leaves}", whole(&machine[event].name)))
        }
        Effect::Expired(timer) => Some(format!("{} expires", whole(&machine[timer].name))),
        Effect::Lapsed(trigger) => Some(format!("{} lapses unused", whole(&machine[trigger].name))),
        _ => None,
    }
}

fn actions(runner: &Runner) -> String {
    let machine = runner.machine();
    let action = |effect: &Effect| {
        let (phase, words) = match *effect {
            Effect::Called { hook, phase } => (phase, machine[hook].clone()),
            Effect::Assigned { var, value, phase } => {
                let var = &machine[var];
                (phase, format!("{} = {}", as_word(&var.name), var.spell(value)))
            }
            Effect::Started { timer, phase, .. } => {
                (phase, format!("start {}", machine[timer].name))
            }
            Effect::Stopped { timer, phase } => (phase, format!("stop {}", machine[timer].name)),
            Effect::Cleared { signal, phase } => (phase, format!("clear {}", machine[signal].name)),
            _ => return None,
        };
        Some(format!("{}: {words}", phase.key()))
    };
    whole(&runner.effects().iter().filter_map(action).collect::<Vec<_>>().join(", "))
}

/// The animations and the data of the active states.
fn holdings(runner: &Runner) -> String {
    let machine = runner.machine();
    let animations = runner.leaves().filter_map(|leaf| runner.animation_of(leaf));
    let plays = animations.map(|id| format!("plays {}", machine[id].name));
    let visits = runner.snapshot().active.iter();
    let fields = visits.flat_map(|visit| machine[visit.state].fields.iter().zip(&visit.data));
    let data = fields.map(|(field, datum)| format!("{} = {datum}", field.name));
    whole(&plays.chain(data).collect::<Vec<_>>().join(", "))
}
