//! Both machines on one script, with real values, up to the first difference.

use rustc_hash::FxHashMap;

use super::forks::WORK_A_STEP;

use super::observe::Observed;
use super::{Product, Wanted};
use crate::analysis::logic::{Bit, Level, Set};
use crate::analysis::system::{Act, settings_as_commands};
use crate::analysis::{Decided, Undecided};
use crate::engine::{Dice, Fields, Runner};
use crate::model::{EventId, Kind, Value, VariableId};
use crate::sim::Command;

/// A step in the host's terms, to be made within `set` after `signals` have been set.
#[derive(Clone)]
pub struct Planned {
    pub signals: Vec<VariableId>,
    pub act: Act,
    pub times: u64,
    pub set: Set,
    pub rolls: Vec<u32>,
}

#[derive(Clone)]
pub struct JointRun<'r, 'a> {
    pub product: &'r Product<'a>,
    pub wanted: Wanted,
    pub runners: [Runner<'a>; 2],
    /// In the host's terms.
    pub commands: Vec<Command>,
    /// After the last step.
    pub differences: Vec<Observed>,
    /// By variable of the host: what the game has set it to, if anything.
    given: Vec<Option<Value>>,
    was_held: Vec<bool>,
}

impl Wanted {
    pub fn is_among(self, differences: &[Observed]) -> bool {
        differences.iter().any(|it| self == Self::Any || it.expectation.is_some())
    }
}

impl<'r, 'a> JointRun<'r, 'a> {
    /// `rolls` are queued before the start.
    pub fn start(product: &'r Product<'a>, wanted: Wanted, rolls: Vec<u32>) -> Self {
        let runners = product.inventories.each_ref().map(|inventory| {
            let mut runner = Runner::unstarted(inventory.program.clone());
            *runner.dice_mut() = Dice::seeded(0);
            runner.dice_mut().queue(&rolls);
            runner.begin(&mut ());
            runner
        });
        let count = product.interface.variables.len();
        let differences = product.differences(None, &runners);
        Self {
            product,
            wanted,
            runners,
            commands: Vec::from_iter((!rolls.is_empty()).then_some(Command::Roll(rolls))),
            differences,
            given: vec![None; count],
            was_held: vec![false; count],
        }
    }

    pub fn has_difference(&self) -> bool {
        self.wanted.is_among(&self.differences)
    }

    /// What the game remembers now.
    pub fn memory(&self) -> Decided<Set> {
        let inputs = &self.product.inputs;
        let bits = inputs
            .iter()
            .filter_map(|(id, input)| Some((input.was_held?, self.was_held[id.index()])));
        Ok(inputs.cube(bits)?.set())
    }

    /// What the game has set a variable of the host to, or else its default.
    pub fn value(&self, id: VariableId) -> Value {
        self.given[id.index()].unwrap_or(self.product.interface.host[id].default)
    }

    /// Fails if the engine does not come to a difference as the plan says.
    pub fn follow(&mut self, plan: &[Planned]) -> Decided<()> {
        let host = &self.product.interface.host;
        for step in plan {
            let (fields, mut settings): (Vec<_>, Vec<_>) =
                self.changes(step)?.into_iter().partition(|&(id, _)| host[id].is_field);
            settings.extend(step.signals.iter().map(|&id| (id, Value::Bool(true))));
            let mut commands = settings_as_commands(host, settings);
            commands.extend((!step.rolls.is_empty()).then(|| Command::Roll(step.rolls.clone())));
            commands.push(match step.act {
                Act::Tick => Command::repeat(step.times, vec![Command::TICK]),
                Act::Send(event) => Command::Send(event, fields),
                Act::Travel(state) => Command::travel_with_zeros(host, state),
            });
            self.play(&commands)?;
        }
        if self.has_difference() { Ok(()) } else { Err(Undecided::TooLong) }
    }

    /// As few changes to the inputs as bring a step into its set.
    fn changes(&self, step: &Planned) -> Decided<Vec<(VariableId, Value)>> {
        let (inputs, interface) = (&self.product.inputs, self.product.interface);
        let host = &interface.host;
        let fields = step.act.event().map_or(&[][..], |event| &host[event].fields);
        let field = |id: VariableId| {
            fields.iter().find(|it| host[it.variable].name == host[id].name && host[id].is_field)
        };
        let current = |id: VariableId| match host[id].kind {
            Kind::Trigger => Value::Bool(false),
            _ => field(id).map_or(self.value(id), |it| it.default),
        };
        let mut bits: FxHashMap<Level, Bit> = FxHashMap::default();
        for (id, input) in inputs.iter() {
            let price = Some(if host[id].kind == Kind::Trigger { 1_000 } else { 1 });
            let own = input.register.number.bits_of(input.register.interval_of(current(id).rank()));
            bits.extend(own.map(|(level, value)| (level, Bit { value, price })));
            bits.extend(
                input
                    .was_held
                    .map(|level| (level, Bit { value: self.was_held[id.index()], price: None })),
            );
        }
        let flipped =
            inputs.cheapest_way_into(step.set, &|level| bits[&level])?.ok_or(Undecided::TooLong)?;
        let mut changes = Vec::new();
        for (id, input) in inputs.iter() {
            let (register, old) = (&input.register, current(id));
            let powers = (0..).zip(&register.number.0).filter(|(_, level)| flipped.contains(level));
            let flips = powers.fold(0, |flips, (power, _)| flips | 1_u64 << power);
            if flips != 0 {
                changes
                    .push((id, register.value_in(register.interval_of(old.rank()) ^ flips, old)));
            } else if self.has_to_be_cleared(id) {
                changes.push((id, old));
            }
        }
        Ok(changes)
    }

    /// Whether it is a trigger that is left over, and that the plan takes to be chosen anew.
    fn has_to_be_cleared(&self, id: VariableId) -> bool {
        let mut own = self.runners.iter().zip(self.product.interface.variables[id.index()]);
        self.product.interface.host[id].kind == Kind::Trigger
            && !self.product.may_linger(id)
            && own.any(|(runner, own)| own.is_some_and(|own| runner.value(own).is_true()))
    }

    /// The commands have to be those that the analysis makes: settings, steps and repeats.
    pub fn play<'c>(&mut self, commands: impl IntoIterator<Item = &'c Command>) -> Decided<()> {
        for command in commands {
            match command {
                _ if self.has_difference() => return Ok(()),
                Command::Repeat(times, lines) => {
                    self.repeat(
                        *times,
                        &lines.iter().map(|(command, _)| command.clone()).collect::<Vec<_>>(),
                    )?;
                    continue;
                }
                &Command::Tick { count: count @ 2.., .. } => {
                    self.repeat(count, &[Command::TICK])?;
                    continue;
                }
                Command::Set(values) => values.iter().for_each(|&(id, value)| self.set(id, value)),
                Command::Press(buttons) => {
                    buttons.iter().for_each(|&id| self.set(id, Value::Bool(true)))
                }
                Command::Release(buttons) => {
                    buttons.iter().for_each(|&id| self.set(id, Value::Bool(false)))
                }
                Command::Roll(rolls) => {
                    self.runners.iter_mut().for_each(|it| _ = it.dice_mut().queue(rolls))
                }
                step => self.step(step)?,
            }
            self.commands.push(command.clone());
        }
        Ok(())
    }

    /// If it stops within a round, the whole rounds stay a `repeat`.
    fn repeat(&mut self, times: u64, body: &[Command]) -> Decided<()> {
        let (place, dt) = (self.commands.len(), self.product.machines[0].dt());
        let mut done = 0;
        while done < times {
            self.play(body)?;
            if self.has_difference() {
                break;
            }
            self.commands.truncate(place);
            done += 1;
            if body == [Command::TICK] {
                let alike = self
                    .runners
                    .iter()
                    .map(|runner| runner.repeats(dt))
                    .fold(times - done, u64::min);
                if alike > 0 {
                    self.runners.iter_mut().for_each(|runner| runner.repeat(alike, dt));
                    done += alike;
                }
            }
        }
        self.commands.insert(place, Command::repeat(done, body.to_vec()));
        Ok(())
    }

    fn set(&mut self, id: VariableId, value: Value) {
        self.product.set(&mut self.runners, id, value);
        self.given[id.index()] = Some(value);
    }

    fn step(&mut self, command: &Command) -> Decided<()> {
        let product = self.product;
        product.budget().charge(WORK_A_STEP + self.given.len() as u64 / 2)?;
        let before = self.runners.each_ref().map(|runner| runner.snapshot().clone());
        for side in 0..2 {
            match *command {
                Command::Send(event, ref fields) => self.send(side, event, fields),
                Command::Travel(target, _) => {
                    let own = product.travel_target(side, target).ok_or(Undecided::TooLong)?;
                    self.runners[side].travel(own, &Vec::new(), &mut ());
                }
                _ => self.runners[side].tick(product.machines[side].dt(), &mut ()),
            }
        }
        if matches!(command, Command::Tick { .. }) {
            self.was_held
                .iter_mut()
                .zip(&self.given)
                .for_each(|(held, given)| *held = given.is_some_and(Value::is_true));
        }
        self.differences = product.differences(Some(&before), &self.runners);
        Ok(())
    }

    fn send(&mut self, side: usize, event: EventId, fields: &Fields) {
        let (interface, runner) = (self.product.interface, &mut self.runners[side]);
        let (host, machine) = (&interface.host, runner.machine());
        let Some(own) = interface.events[event.index()][side] else {
            *runner = Runner::resume(runner.program().clone(), runner.snapshot().clone());
            return;
        };
        let given = machine[own].fields.iter().filter_map(|field| {
            let variable = &machine[field.variable];
            let &(id, value) = fields.iter().find(|&&(id, _)| host[id].name == variable.name)?;
            Some((field.variable, variable.adopt(value, &host[id])))
        });
        runner.send(own, &given.collect::<Vec<_>>(), &mut ());
    }
}
