//! A program as the cells that a generated machine holds and the routines that work on them.
//!
//! It knows no language, only that language's `Conventions` for names.

mod accessors;
mod advance;
mod cells;
mod context;
mod hooks;
mod lifecycle;
mod names;
mod pass;
mod queries;
mod recording;
mod saves;
mod scripts;
pub mod statement;
mod steps;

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
use self::statement::Routine;
use self::steps::{StepNames, Steps};
use super::extras::{Extras, ScriptTest};
use crate::model::Machine;

pub struct Plan<'m> {
    context: Context<'m>,
    pub constants: Vec<Constant>,
    pub hooks: Vec<Hook>,
    pub steps: Steps,
    pub advance: Routine,
    /// Both the machine and a layer have these.
    pub queries: Vec<Routine>,
    pub getters: Vec<Routine>,
    pub setters: Vec<Routine>,
    pub lifecycle: Lifecycle,
    /// The private routines that the steps call.
    pub helpers: Vec<Routine>,
    /// A query, if some state has data. Only a nested machine's steps call it.
    pub default_data: Option<Routine>,
    pub saves: Option<Saves>,
    pub recorder: Option<Recorder>,
    pub tests: Vec<Test>,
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
        Self {
            recorder: extras
                .recorder
                .then(|| Recorder::new(&context, &steps, &advance.routine, &setters)),
            constants,
            hooks: hooks::plan(&context),
            steps,
            advance: advance.routine,
            queries: describer.routines(&lifecycle.default_data),
            getters,
            setters: setters.into_iter().map(|it| it.routine).collect(),
            helpers: settle.into_iter().chain(moves.routines()).collect(),
            default_data: context
                .has_data()
                .then(|| describer.default_data(&lifecycle.default_data)),
            saves: extras.saves.then(|| Saves::new(moves, describer, save_names)),
            tests: scripts::plan(describer, &extras.tests),
            lifecycle,
            context,
        }
    }
}

/// The machine, its names and its cells.
impl<'m> Deref for Plan<'m> {
    type Target = Context<'m>;

    fn deref(&self) -> &Context<'m> {
        &self.context
    }
}
