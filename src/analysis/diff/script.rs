//! Turns the plan that tells two machines apart into a script, by running it on both.

use super::Run;
use super::observe::{Observed, differences, last_step};
use super::product::Product;
use crate::analysis::logic::{Register, Set, role, translate};
use crate::analysis::picker::{changes_as_commands, fewest_changes};
use crate::analysis::runs::{Act, Planned};
use crate::analysis::witness::{commands_for, hints, tidy};
use crate::engine::Runner;
use crate::model::{HookId, Machine, Value, VariableId};
use crate::sim::{self, Command, Expectation, Failure, Session};

/// What the game has done so far, by variable of the host.
struct Game<'a> {
    runners: [Runner<'a>; 2],
    values: Vec<Value>,
    was_held: Vec<bool>,
    has_set: Vec<bool>,
    commands: Vec<Command>,
}

impl<'a> Product<'a> {
    /// None if the engine does not do as the plan says.
    pub fn run_of(&self, plan: &[Planned], is_witness: bool) -> Option<Run> {
        let (host, space) = (&self.interface.host, self.space());
        space.grant_reserve();
        let mut game = Game {
            runners: self.sides.each_ref().map(|side| Runner::start(side.machine)),
            values: host.variables.iter().map(|it| it.default).collect(),
            was_held: vec![false; host.variables.len()],
            has_set: vec![false; host.variables.len()],
            commands: Vec::new(),
        };
        for (step, hint) in plan.iter().zip(hints(space, plan, Set::ALL)) {
            self.prepare(&mut game, space.and(step.set, hint))
                .or_else(|| self.prepare(&mut game, step.set))?;
            self.act(&mut game, step.act);
        }
        let differences = differences(&game.runners, self.interface, self.ignore_names);
        differences.first()?;
        let input = sim::script::spell(&tidy(game.commands, host), host);
        let script = if is_witness { self.with_expectation(&input, &differences)? } else { input };
        Some(Run {
            script,
            is_witness,
            differences,
            last_steps: game.runners.each_ref().map(last_step),
        })
    }

    fn prepare(&self, game: &mut Game, set: Set) -> Option<()> {
        let (host, space) = (&self.interface.host, self.space());
        let read = space.registers_in(set);
        let is_read = |(register, _): &(&Register, VariableId)| {
            read.iter().any(|it| std::ptr::eq(*it, *register))
        };
        let mut registers: Vec<_> = self.registers().filter(is_read).collect();
        let held = registers.iter().filter(|(it, _)| it.role == role::BUTTON);
        let mut set = space.and(
            set,
            space.all(held.map(|(it, id)| {
                space.iff(it.twin(space), Set::constant(game.was_held[id.index()]))
            })),
        );
        // A parameter whose defaults differ is left alone for as long as the plan allows.
        let mut to_touch = Vec::new();
        registers.retain(|&(register, id)| {
            let Some(touched) = register.touched.map(|level| space.bit(level)) else { return true };
            let stays_unset = !game.has_set[id.index()] && space.meets(set, space.not(touched));
            set = space.and(set, space.iff(touched, Set::constant(!stays_unset)));
            to_touch.extend((!stays_unset && !game.has_set[id.index()]).then_some(id));
            !stays_unset
        });
        if set.is_empty() {
            return None;
        }
        let register =
            |id: VariableId| space.register_of(&host[id]).map_or(&host[id], |it| it.variable);
        let changes = fewest_changes(space, set, &registers, |id| {
            translate(game.values[id.index()], &host[id], register(id))
        });
        let mut changes: Vec<_> = changes
            .into_iter()
            .map(|(id, it)| (id, translate(it, register(id), &host[id])))
            .collect();
        to_touch.retain(|id| changes.iter().all(|(changed, _)| changed != id));
        changes.extend(to_touch.into_iter().map(|id| (id, game.values[id.index()])));
        for &(id, value) in &changes {
            self.set(&mut game.runners, id, value);
            game.has_set[id.index()] = true;
            // Setting a trigger or a cue is a deed and not a state: each step asks for it anew.
            if space
                .register_of(&host[id])
                .is_some_and(|it| it.role & (role::TRIGGER | role::CUE) == 0)
            {
                game.values[id.index()] = value;
            }
        }
        game.commands.extend(changes_as_commands(host, changes));
        Some(())
    }

    fn act(&self, game: &mut Game, act: Act) {
        game.commands.extend(commands_for(&self.interface.host, act));
        match act {
            Act::Ticks(count) => {
                for runner in &mut game.runners {
                    // A wait of several ticks changes nothing before its last.
                    runner.pass_time((count - 1) * runner.machine().tick_length());
                    runner.tick(runner.machine().tick_length(), &mut ());
                }
                game.was_held = game.values.iter().map(|value| value.is_true()).collect();
            }
            Act::Send(event) => {
                for (runner, own) in
                    game.runners.iter_mut().zip(self.interface.events[event.index()])
                {
                    match own {
                        Some(own) => runner.send(own, &[], &mut ()),
                        None => *runner = Runner::at(runner.machine(), runner.snapshot().clone()),
                    }
                }
            }
            Act::Travel(target) => self.travel(&mut game.runners, target),
        }
    }

    /// `input` with an ending that passes on the old machine and fails on the new. One that the new
    /// machine can read is better than one that it refuses for an unknown name.
    fn with_expectation(&self, input: &str, differences: &[Observed]) -> Option<String> {
        let (old, new) = (self.sides[0].machine, self.sides[1].machine);
        let mut before = Session::start(old, &mut ());
        before.play(&sim::parse::parse(input, old).ok()?, &mut ()).ok()?;
        let shared =
            (0..old.hooks.len()).map(HookId::new).filter(|&hook| new.hooks.contains(&old[hook]));
        let has_other_hooks =
            differences.iter().any(|it| matches!(it.expectation, Some(Expectation::Actions(_))));
        let calls = shared
            .filter(|_| has_other_hooks)
            .take(50)
            .map(|hook| Expectation::Calls(hook, before.calls(hook)));
        let endings = differences.iter().filter_map(|it| it.expectation.clone()).chain(calls);
        let scripts: Vec<String> =
            endings.map(|it| format!("{input}{}\n", Command::Expect(it).spell(old))).collect();
        let with_outcome = |wanted: Option<bool>| {
            scripts
                .iter()
                .find(|script| passes(script, new) == wanted && passes(script, old) == Some(true))
        };
        with_outcome(Some(false)).or_else(|| with_outcome(None)).cloned()
    }
}

/// None if the script cannot be run on the machine.
pub fn passes(script: &str, machine: &Machine) -> Option<bool> {
    match Session::start(machine, &mut ()).play(&sim::parse::parse(script, machine).ok()?, &mut ())
    {
        Ok(()) => Some(true),
        Err((Failure::Unmet(_), _)) => Some(false),
        Err(_) => None,
    }
}
