//! What a game or its hooks can see of two machines on the same step.

use super::Product;
use super::forks::Pair;
use super::rolls::stakes;
use super::views::{Call, View, notice};
use crate::analysis::look::Look;
use crate::engine::{Effect, Frame, Phase, Runner, Visit};
use crate::model::name::{listed, shown};
use crate::model::time::as_duration;
use crate::model::{Condition, Datum, Kind, Machine, Nanos, StateId, TimerId, Value};
use crate::sim::expect::animations;
use crate::sim::{Expectation, words};

/// One thing that differs.
#[derive(Clone)]
pub struct Observed {
    /// "state", "hooks", "animation" and so on, or the name of some data, a var or a timer.
    pub what: String,
    pub old: String,
    pub new: String,
    /// What holds of the old machine and not of the new, if a script can say it. A path is left
    /// empty, as only a run knows it.
    pub(super) expectation: Option<Expectation>,
}

struct Observation<'o, 'a> {
    product: &'o Product<'a>,
    /// None for the start.
    before: Option<&'o Pair>,
    runners: &'o [Runner<'a>; 2],
    found: Vec<Observed>,
}

impl<'a> Product<'a> {
    /// What is less plain to see is looked at only if all else agrees.
    pub fn differences(&self, before: Option<&Pair>, runners: &[Runner<'a>; 2]) -> Vec<Observed> {
        let mut observation = Observation { product: self, before, runners, found: Vec::new() };
        observation.states();
        observation.hooks();
        observation.looks();
        let [old, new] = runners.each_ref().map(Runner::snapshot);
        observation.vars("", [&old.values, &new.values], [&old.ages.timers, &new.ages.timers]);
        observation.stack();
        if observation.found.iter().all(|it| it.expectation.is_none()) {
            observation.parameters();
            observation.signals();
            observation.moves();
        }
        for look in
            [Observation::rolls, Observation::notices, Observation::layers, Observation::views]
        {
            if observation.found.is_empty() {
                look(&mut observation);
            }
        }
        observation.found
    }

    /// What a state is called where the two are compared. None for a parent that only one has.
    pub fn label(&self, side: usize, state: StateId) -> Option<&'a str> {
        let own = &self.machines[side][state];
        match own.is_leaf() {
            true => Some(if self.ignored.names { "a state" } else { &own.name }),
            false => self.interface.parents[side]
                .get(&state)
                .map(|&old| self.machines[0][old].name.as_str()),
        }
    }
}

impl<'a> Observation<'_, 'a> {
    fn note(&mut self, what: &str, values: [String; 2], expectation: Option<Expectation>) {
        let [old, new] =
            values.map(|text| if text.is_empty() { "(none)".to_owned() } else { shown(&text) });
        self.found.push(Observed { what: shown(what), old, new, expectation });
    }

    fn each<T>(&self, see: impl Fn(&Runner<'a>) -> T) -> [T; 2] {
        self.runners.each_ref().map(see)
    }

    fn states(&mut self) {
        let leaves = self.each(|runner| sorted_names(runner.machine(), runner.leaves()));
        if !self.product.ignored.names && leaves[0] != leaves[1] {
            let old = &self.runners[0];
            let missing =
                old.leaves().find(|&leaf| !leaves[1].contains(&old.machine()[leaf].name.as_str()));
            self.note(
                "state",
                leaves.map(|names| names.join(", ")),
                missing.map(Expectation::State),
            );
        }
    }

    fn hooks(&mut self) {
        let hooks = self.each(|runner| {
            runner.hooks().map(|hook| runner.machine()[hook].as_str()).collect::<Vec<_>>()
        });
        if hooks[0] != hooks[1] {
            self.note(
                "hooks",
                hooks.map(|names| names.join(", ")),
                Some(Expectation::Actions(self.runners[0].hooks().collect())),
            );
        }
    }

    fn looks(&mut self) {
        let [old, new] = self.runners;
        let playing = self.each(|runner| {
            let mut names: Vec<&str> = animations(runner)
                .into_iter()
                .map(|id| runner.machine()[id].name.as_str())
                .collect();
            names.sort_unstable();
            names
        });
        if playing[0] != playing[1] {
            let missing = animations(old)
                .into_iter()
                .find(|&id| !playing[1].contains(&old.machine()[id].name.as_str()));
            let expectation =
                (missing.is_some() || playing[0].is_empty()).then_some(Expectation::Plays(missing));
            self.note("animation", playing.map(|names| names.join(", ")), expectation);
        }
        let fields = |runner: &Runner<'a>| {
            runner
                .active_states()
                .flat_map(|state| &runner.machine()[state].fields)
                .collect::<Vec<_>>()
        };
        let added = fields(new).into_iter().filter(|field| old.datum(&field.name).is_none());
        for field in fields(old).into_iter().chain(added) {
            let data = [old, new].map(|runner| runner.datum(&field.name));
            if data[0].map(Datum::canonical) != data[1].map(Datum::canonical) {
                let expectation =
                    data[0].map(|it| Expectation::Data(field.name.clone(), it.clone()));
                self.note(
                    &field.name,
                    data.map(|it| it.map(Datum::to_string).unwrap_or_default()),
                    expectation,
                );
            }
        }
    }

    /// One that is gone counts as staying as it began. One that is new may be a helper. With a
    /// `moment`, it is not the end of the step, so no script can look.
    fn vars(&mut self, moment: &str, values: [&[Value]; 2], timers: [&[Option<Nanos>]; 2]) {
        let ([old, new], interface) = (self.product.machines, self.product.interface);
        let that = |condition: Option<Condition>| {
            condition.filter(|_| moment.is_empty()).map(Expectation::That)
        };
        if self.product.ignored.vars {
            return;
        }
        for id in old.variable_ids().filter(|&id| old[id].is_var) {
            let (variable, value) = (&old[id], values[0][id.index()]);
            let other = interface.variables[id.index()][1]
                .map(|own| variable.adopt(values[1][own.index()], &new[own]));
            if value != other.unwrap_or(variable.default) {
                let texts = [Some(value), other]
                    .map(|it| it.map(|value| variable.plain(value)).unwrap_or_default());
                self.note(
                    &format!("{}{moment}", variable.name),
                    texts,
                    that(Some(Condition::equals(id, value))),
                );
            }
        }
        for (id, other) in old.timer_ids().zip(&interface.timers) {
            let left = [timers[0][id.index()], other.and_then(|own| timers[1][own.index()])];
            if left[0] != left[1] {
                let texts = left.map(|left| time_left(left, old));
                self.note(
                    &format!("{}{moment}", old[id].name),
                    texts,
                    that(status_apart(id, left)),
                );
            }
        }
    }

    fn stack(&mut self) {
        let ignores_names = self.product.ignored.names;
        let seen = self.each(|runner| {
            let names = |frame: &Frame| {
                (!ignores_names)
                    .then(|| sorted_names(runner.machine(), frame.leaves(runner.machine())))
            };
            runner.snapshot().suspended.iter().map(names).collect::<Vec<_>>()
        });
        if seen[0] != seen[1] {
            let suspended = self.each(|runner| {
                let frames = runner.snapshot().suspended.iter();
                frames.filter_map(|frame| frame.leaves(runner.machine()).next()).collect::<Vec<_>>()
            });
            let texts = [0, 1].map(|side| {
                words::state_list(self.product.machines[side], suspended[side].iter().copied())
            });
            let shows =
                suspended[0].len() != suspended[1].len() || !ignores_names && texts[0] != texts[1];
            let [old, _] = suspended;
            self.note("suspended", texts, shows.then_some(Expectation::Suspended(old)));
        }
    }

    /// The game reads back what it set, as the range has left it, or else the default.
    fn parameters(&mut self) {
        let [old, new] = self.product.machines;
        for (id, own) in self.product.interface.parameters() {
            let values =
                [self.runners[0].value(id), old[id].adopt(self.runners[1].value(own), &new[own])];
            if values[0] != values[1] {
                let expectation = Expectation::That(Condition::equals(id, values[0]));
                self.note(&old[id].name, values.map(|it| old[id].plain(it)), Some(expectation));
            }
        }
    }

    /// Triggers and cues that are still set.
    fn signals(&mut self) {
        let host = &self.product.interface.host;
        for (id, _) in self
            .product
            .inputs
            .iter()
            .filter(|&(id, _)| matches!(host[id].kind, Kind::Trigger | Kind::Cue))
        {
            let [Some(old), Some(new)] = self.product.interface.variables[id.index()] else {
                continue;
            };
            let values = [self.runners[0].value(old), self.runners[1].value(new)];
            if values[0] != values[1] {
                let texts =
                    values.map(|value| if value.is_true() { "set" } else { "clear" }.to_owned());
                self.note(
                    &host[id].name,
                    texts,
                    Some(Expectation::That(Condition::equals(old, values[0]))),
                );
            }
        }
    }

    /// Entering a state starts its time anew, and the game is told whether a transition was taken.
    fn moves(&mut self) {
        let arrivals = self.each(|runner| {
            let leaves =
                runner.effects().iter().filter_map(|effect| effect.arrival(runner.machine()));
            leaves.map(|leaf| runner.machine()[leaf].name.as_str()).collect::<Vec<_>>()
        });
        let ignores_names = self.product.ignored.names;
        let have_moved = self.each(|runner| runner.taken().next().is_some());
        if arrivals[0].is_empty() != arrivals[1].is_empty()
            || !ignores_names && arrivals[0] != arrivals[1]
        {
            let expectation = (!ignores_names).then_some(Expectation::Path(Vec::new()));
            self.note("entered", arrivals.map(|names| names.join(", ")), expectation);
        } else if have_moved[0] != have_moved[1] {
            self.note(
                "takes a transition",
                have_moved.map(|yes| if yes { "yes" } else { "no" }.to_owned()),
                None,
            );
        }
    }

    /// Another roll gives another run from the same seed.
    fn rolls(&mut self) {
        let stakes = self.each(stakes);
        if stakes[0] != stakes[1] {
            self.note("rolls for", stakes.map(|it| it.join(", ")), None);
        }
    }

    /// The calls to `entered`, `exited`, `suspended` and `resumed`.
    fn notices(&mut self) {
        let notices = [0, 1].map(|side| {
            let all = self.runners[side].effects().iter().copied().filter_map(notice);
            all.filter_map(|(what, state)| Some((what, self.product.label(side, state)?)))
                .collect::<Vec<_>>()
        });
        if notices[0] != notices[1] {
            let words = |all: Vec<(&str, &str)>| {
                all.iter()
                    .map(|(what, state)| format!("{what} {state}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            self.note("the game is told", notices.map(words), None);
        }
    }

    /// What the game can ask about each state, active or suspended, in the order of the file.
    fn layers(&mut self) {
        let layers = [0, 1].map(|side| {
            let (runner, now) = (&self.runners[side], self.runners[side].snapshot());
            let suspended = now.suspended.iter().map(|frame| self.layer(side, &frame.visits, &[]));
            suspended
                .chain([self.layer(side, &now.active, runner.effects())])
                .flatten()
                .collect::<Vec<_>>()
        });
        if let Some((old, new)) = layers[0].iter().zip(&layers[1]).find(|(old, new)| old != new) {
            self.note("one of the states", [old, new].map(Shown::in_words), None);
        }
    }

    fn layer(&self, side: usize, visits: &[Visit], effects: &[Effect]) -> Vec<Shown<'a>> {
        let machine = self.product.machines[side];
        let shown = |&Visit { state, .. }: &Visit| {
            let look = Look::of(machine, state, visits);
            Some(Shown {
                label: self.product.label(side, state)?,
                look: if machine[state].is_leaf() { look } else { look.without_animation() },
                is_new: effects.contains(&Effect::Entered(state)),
            })
        };
        visits.iter().filter_map(shown).collect()
    }

    fn views(&mut self) {
        let (product, [old_machine, new_machine]) = (self.product, self.product.machines);
        for views @ [old, new] in &product.views(self.before, self.runners) {
            let calls = [0, 1].map(|side| self.call_in_words(side, &views[side]));
            if calls[0] != calls[1] {
                return self.note("the next call", calls, None);
            }
            let moment = format!(", as {} sees it,", calls[0]);
            self.vars(&moment, [&old.values, &new.values], [&old.timers, &new.timers]);
            for id in old_machine.variable_ids().filter(|&id| old.values[id.index()].is_true()) {
                if product.sees_apart(views, id) {
                    let states =
                        if old.has_cleared(id) { ["clear", "set"] } else { ["set", "clear"] };
                    self.note(
                        &format!("{}{moment}", old_machine[id].name),
                        states.map(str::to_owned),
                        None,
                    );
                }
            }
            let (Some((one, old_look)), Some((other, new_look))) = (&old.leaf, &new.leaf) else {
                continue;
            };
            let names = [old_machine[*one].name.clone(), new_machine[*other].name.clone()];
            if !product.ignored.names && names[0] != names[1] {
                self.note(&format!("state{moment}"), names, None);
            } else if old_look != new_look {
                self.note(&format!("data{moment}"), [old_look, new_look].map(Look::in_words), None);
            }
        }
    }

    /// Only a hook that `update` calls is given the tick's `dt`.
    fn call_in_words(&self, side: usize, view: &View) -> String {
        let machine = self.product.machines[side];
        match view.call {
            Call::Hook(hook, Phase::Update(_)) => format!("{}(dt)", machine[hook]),
            Call::Hook(hook, _) => machine[hook].clone(),
            Call::Notice(what, state) => {
                format!("{what}({})", self.product.label(side, state).unwrap_or_default())
            }
        }
    }
}

/// One state of a layer.
#[derive(PartialEq)]
struct Shown<'a> {
    label: &'a str,
    look: Look<'a>,
    /// Its time has just begun again.
    is_new: bool,
}

impl Shown<'_> {
    fn in_words(&self) -> String {
        let parts =
            [self.label, &self.look.in_words(), if self.is_new { "just entered" } else { "" }];
        parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

fn sorted_names(machine: &Machine, states: impl Iterator<Item = StateId>) -> Vec<&str> {
    let mut names: Vec<&str> = states.map(|state| machine[state].name.as_str()).collect();
    names.sort_unstable();
    names
}

fn time_left(left: Option<Nanos>, machine: &Machine) -> String {
    match left {
        None => "stopped".to_owned(),
        Some(0) => "expired".to_owned(),
        Some(left) => format!("{} left", as_duration(left, machine.tick_length())),
    }
}

/// What a condition can say of the old timer and not of the new.
fn status_apart(timer: TimerId, [old, new]: [Option<u64>; 2]) -> Option<Condition> {
    match (old, new) {
        (Some(1..), Some(1..)) => None,
        (Some(1..), _) => Some(Condition::Running(timer)),
        (Some(0), _) => Some(Condition::Expired(timer)),
        (None, Some(0)) => Some(Condition::Expired(timer).negated()),
        (None, _) => Some(Condition::Running(timer).negated()),
    }
}

/// "takes idle → run", "stays in idle".
pub fn last_step(runner: &Runner) -> String {
    let (machine, leaves) = (runner.machine(), words::leaves(runner));
    let way = |(id, from): (_, StateId)| {
        format!("{} → {}", shown(&machine[from].name), machine.describe_outcome(id))
    };
    match runner.effects().first() {
        Some(Effect::Travelled { .. }) => format!("travels to {leaves}"),
        Some(Effect::Entered(_)) => format!("starts in {leaves}"),
        _ if runner.taken().next().is_some() => {
            format!("takes {}", listed(runner.taken().map(way), "and"))
        }
        _ => format!("stays in {leaves}"),
    }
}
