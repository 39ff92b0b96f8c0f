//! Rust: one file that needs nothing but `core`.

mod data;
mod enums;
mod machine;
mod recorder;
mod saving;
mod script_tests;
mod syntax;
mod table;
mod traits;
mod tuning;

use self::syntax::Rust;
use super::code::{Braces, Code};
use super::extras::Extras;
use super::identifier::Case;
use super::plan::{Conventions, Plan};
use super::printer::write_heading;
use crate::model::Machine;

/// Games are written against the identifiers that follow from these, so they must not change.
const CONVENTIONS: Conventions = Conventions {
    member: Case::Snake,
    local: Case::Snake,
    constant: Case::Upper,
    variant: Case::Camel,
    last_letter: char::MAX,
    has_exact_durations: true,
    tick_length: "TICK",
    // Of every edition, the reserved ones included.
    keywords: "Self abstract as async await become box break const continue crate do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return self static struct super trait true try type typeof unsafe unsized \
        use virtual where while yield",
    types: "Animation Data Event Hooks Layer Machine Recorder Render ScriptLog State TableCell \
        Target Box Clone Copy Default Err From Into Iterator None Ok Option Result Sized Some \
        String TryFrom Vec H R W",
    variants: "ALL",
    events: "ALL",
    members: "TICK clone default deserialize eq into ne serialize",
    hooks: "",
    data: "state clone eq into ne",
    fields: "",
};

pub fn generate(machine: &Machine, extras: &Extras) -> String {
    let plan = Plan::new(machine, extras, &CONVENTIONS);
    let rust = Rust::new(&plan);
    let mut code = Code::new(4, Braces::OnSameLine);
    write_heading(&plan, "//", &mut code);
    enums::write(rust, &mut code);
    data::write(rust, &mut code);
    tuning::write(rust, &mut code);
    traits::write(rust, &mut code);
    machine::write(rust, &mut code);
    if let Some(recorder) = &plan.recorder {
        recorder::write(rust, recorder, &mut code);
    }
    if let Some(saves) = &plan.saves {
        saving::write(rust, saves, &mut code);
    }
    write_alphabet_samples(&plan, &mut code);
    if !plan.tests.is_empty() {
        script_tests::write(rust, &mut code);
    }
    code.finish()
}

/// `mixed_script_confusables` can be allowed only for a whole crate, so it has to be satisfied.
fn write_alphabet_samples(plan: &Plan, code: &mut Code) {
    for sample in plan.names.alphabet_samples() {
        code.blank();
        code.line("// Shows rustc that this alphabet is used on purpose.");
        code.line("#[allow(dead_code, non_upper_case_globals)]");
        code.line(format!("const _{sample}: () = ();"));
    }
}
