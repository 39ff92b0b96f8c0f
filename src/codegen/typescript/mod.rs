//! TypeScript: one ES module with no imports.

mod machine;
mod recorder;
mod saving;
mod script_tests;
mod syntax;
mod tuning;
mod types;

use self::syntax::TypeScript;
use super::code::{Braces, Code};
use super::extras::Extras;
use super::identifier::Case;
use super::plan::{Conventions, Plan};
use super::printer::{Place, write_heading};
use crate::model::Machine;

/// A keyword may name a member, and every local has a prefix, so none has to be kept clear of.
const CONVENTIONS: Conventions = Conventions {
    member: Case::LowerCamel,
    local: Case::LowerCamel,
    constant: Case::Upper,
    variant: Case::Camel,
    last_letter: '\u{ffff}',
    has_exact_durations: false,
    tick_length: "TICK",
    keywords: "constructor prototype then toJSON toLocaleString toString valueOf hasOwnProperty \
        isPrototypeOf propertyIsEnumerable",
    types: "Animation Data Event EventName EventOf Hooks Layer Machine Recorder Save SavedLayer SavedMap \
        ScriptLog State Target Error Exclude Extract Map Record T",
    variants: "",
    events: "",
    members: "TICK clone copyFrom copyLayer depth load loadAll loadLayer save saveLayer saveVisit stack \
        start tickNanos toData loadVisit",
    hooks: "new",
    data: "state",
    fields: "name",
};

/// Each is written if the code before it calls it.
const HELPERS: [(&str, &str); 3] = [
    (
        "whole(",
        "
        function whole(value: number): number {
          return Math.min(Math.max(value, -0x8000_0000), 0x7fff_ffff) | 0;
        }",
    ),
    (
        "finite(",
        "
        /** Scripts and saves have no way to spell NaN or infinity. */
        function finite(value: number): number {
          const most = 3.4028234663852886e38;
          return Number.isNaN(value) ? 0 : Math.min(Math.max(value, -most), most);
        }",
    ),
    (
        "valueIn(",
        "
        function valueIn(data: Data, name: string): unknown {
          return (data as Record<string, unknown>)[name];
        }",
    ),
];

pub fn generate(machine: &Machine, extras: &Extras) -> String {
    let plan = Plan::new(machine, extras, &CONVENTIONS);
    let constants = Default::default();
    let script = TypeScript { plan: &plan, place: Place::Machine, data_constants: &constants };
    let mut code = Code::new(2, Braces::OnSameLine);
    write_heading(&plan, "//", &mut code);
    types::write(script, &mut code);
    if machine.has_knobs() {
        tuning::write(script, &mut code);
    }
    machine::write(script, &mut code);
    if let Some(saves) = &plan.saves {
        saving::write_types(saves, &mut code);
    }
    if let Some(recorder) = &plan.recorder {
        recorder::write(script, recorder, &mut code);
    }
    if !plan.tests.is_empty() {
        script_tests::write(script, &mut code);
    }
    script.write_data_constants(&mut code);
    code.helpers(&HELPERS);
    if plan.needs_helpers() {
        code.helpers(&tuning::HELPERS);
    }
    code.finish()
}
