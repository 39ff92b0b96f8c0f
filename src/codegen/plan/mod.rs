//! A program as the cells that a generated machine holds and the routines that work on them.
//!
//! It knows no language, only that language's `Conventions` for names.

mod accessors;
mod advance;
mod cells;
mod context;
mod hooks;
mod lifecycle;
mod luck;
mod names;
mod pass;
mod queries;
mod recording;
mod saves;
mod scripts;
pub mod shared_move;
pub mod statement;
mod steps;
mod ticks;
mod tuning;

use std::ops::Deref;

pub use self::accessors::Constant;
use self::advance::Advance;
pub use self::cells::Cell;
use self::context::Context;
pub use self::hooks::Hook;
pub use self::lifecycle::Lifecycle;
use self::lifecycle::Moves;
pub use self::names::{Conventions, Listing};
use self::queries::{Describer, Queries};
pub use self::recording::Recorder;
use self::saves::SaveNames;
pub use self::saves::Saves;
pub use self::scripts::{Claim, Line, Test};
use self::statement::{Routine, Type};
use self::steps::StepNames;
use super::extras::{Extras, ScriptTest};
use crate::model::Machine;

pub struct Plan<'m> {
    context: Context<'m>,
    pub constants: Vec<Constant>,
    pub hooks: Vec<Hook>,
    /// The helper that enters the initial state of a machine whose cells have their initial values.
    pub start: String,
    /// `tick`, `advance`, `send` and `travel`. Each takes one input, and the hooks.
    pub steps: Vec<Routine>,
    /// Both the machine and a layer have these.
    pub queries: Vec<Routine>,
    pub accessors: Vec<Routine>,
    pub lifecycle: Lifecycle,
    /// The private routines that the steps call.
    pub helpers: Vec<Routine>,
    pub saves: Option<Saves>,
    pub recorder: Option<Recorder>,
    pub tests: Vec<Test>,
    /// Some test has a `roll` line.
    pub queues_rolls: bool,
}

impl<'m> Plan<'m> {
    pub fn new(machine: &'m Machine, extras: &Extras, conventions: &'static Conventions) -> Self {
        let mut context = Context::new(machine, &extras.tests, conventions);
        // What is public is named first, and so keeps its name.
        let constants = accessors::constants(&mut context);
        let mut getters = accessors::getters(&mut context);
        let advance = Advance::new(&mut context);
        getters.push(advance.leftover);
        let lifecycle = Lifecycle::new(&mut context);
        let query_names = Queries::new(&mut context);
        let step_names = StepNames::new(&mut context);
        let save_names = SaveNames::new(&mut context);

        let moves = Moves { context: &context, names: &lifecycle };
        let describer = Describer { context: &context, names: &query_names };
        let (steps, settle) = steps::plan(moves, step_names);
        let setters = accessors::setters(&context);
        let queues_rolls = machine.has_luck() && extras.tests.iter().any(ScriptTest::queues_rolls);
        let (for_the_game, for_steps): (Vec<_>, Vec<_>) = context
            .dice_routines(queues_rolls)
            .into_iter()
            .chain(context.tuning_routines())
            .partition(|it| it.doc.is_some());
        let recorder = extras
            .recorder
            .then(|| Recorder::new(&context, &steps, &advance.routine, &setters, &for_the_game));
        let mut public_steps = ticks::routines(&context, steps.tick);
        public_steps.extend([advance.routine, shared_move::share(moves, steps.send), steps.travel]);
        Self {
            constants,
            hooks: hooks::plan(&context),
            start: steps.start.name.clone(),
            steps: public_steps,
            queries: describer.routines(&lifecycle.default_data),
            accessors: getters
                .into_iter()
                .chain(setters.into_iter().map(|it| it.routine))
                .chain(for_the_game)
                .collect(),
            helpers: [steps.start]
                .into_iter()
                .chain(settle)
                .chain(moves.routines())
                .chain(for_steps)
                .collect(),
            recorder,
            saves: extras.saves.then(|| Saves::new(moves, describer, save_names)),
            tests: scripts::plan(describer, &extras.tests),
            queues_rolls,
            lifecycle,
            context,
        }
    }

    /// The routine of that name, if games may call it.
    pub fn public(&self, name: &str) -> Option<&Routine> {
        let mut all = self.steps.iter().chain(&self.queries).chain(&self.accessors);
        all.find(|it| it.name == name && it.doc.is_some())
    }

    /// The ways to start a machine, each as what it takes before its hooks: with the default tuning,
    /// and with another if there are knobs. One that rolls always takes a seed.
    pub fn starts(&self) -> Vec<Vec<(String, Type)>> {
        let seed = Vec::from_iter(self.machine.has_luck().then(|| ("seed".to_owned(), Type::Seed)));
        let tuned = self
            .machine
            .has_knobs()
            .then(|| [vec![("tuning".to_owned(), Type::Tuning)], seed.clone()].concat());
        [seed].into_iter().chain(tuned).collect()
    }
}

/// The machine, its names and its cells.
impl<'m> Deref for Plan<'m> {
    type Target = Context<'m>;

    fn deref(&self) -> &Context<'m> {
        &self.context
    }
}
