//! GDScript: one class, in a typed subset that means the same in Godot 3.2 and 4.
//!
//! Cells and private routines start with `_`, and the printer's own names with `_fsm_`.

mod class;
mod saving;
mod script_tests;
mod syntax;

use self::syntax::{GdScript, from_tabs};
use super::code::{Braces, Code};
use super::extras::Extras;
use super::identifier::Case;
use super::plan::{Conventions, Plan};
use super::printer::{Place, default_namespace, write_heading};
use crate::model::Machine;

/// Methods and locals have prefixes, so only what is in capitals can meet a word of Godot's.
const CONVENTIONS: Conventions = Conventions {
    member: Case::Snake,
    local: Case::Snake,
    constant: Case::Upper,
    variant: Case::Upper,
    last_letter: '\u{7f}',
    has_exact_durations: false,
    tick_length: "TICK",
    keywords: "INF NAN PI TAU AABB RID CCDIK3D FABRIK3D IP JSON JSONRPC OS UPNP XRVRS",
    types: "",
    variants: "",
    events: "",
    members: "TICK TUNING STATE_NAMES EVENT_NAMES event_fields NOTIFICATION_POSTINITIALIZE \
        NOTIFICATION_PREDELETE NOTIFICATION_EXTENSION_RELOADED CONNECT_DEFERRED CONNECT_PERSIST \
        CONNECT_ONESHOT CONNECT_ONE_SHOT CONNECT_REFERENCE_COUNTED CONNECT_APPEND_SOURCE_OBJECT",
    hooks: "",
    data: "state",
    fields: "",
};

/// The size and the shape of the code follow from the definition. It has to be the first line.
const LINT: &str = "# gdlint: disable=max-public-methods,max-file-lines,max-line-length,max-returns
# gdlint: disable=no-elif-return,no-else-return,comparison-with-itself";

/// Each function is written if the code before it calls it.
const RUNTIME: &str = include_str!("runtime.gd");

pub fn generate(machine: &Machine, extras: &Extras) -> String {
    let plan = Plan::new(machine, extras, &CONVENTIONS);
    let script = GdScript { plan: &plan, place: Place::Machine };
    let mut code = Code::new(4, Braces::None);
    code.lines(LINT);
    write_heading(&plan, "#", &mut code);
    let name = extras.namespace.clone().unwrap_or_else(|| default_namespace(machine, &CONVENTIONS));
    code.line(format!("class_name {name}"));
    class::write(script, &mut code);
    if let Some(saves) = &plan.saves {
        saving::write(script, saves, &mut code);
    }
    if !plan.tests.is_empty() {
        script_tests::write(script, &mut code);
    }
    for function in from_tabs(RUNTIME).split("\n\n\n") {
        let call = function.split("func ").nth(1).and_then(|it| it.split_inclusive('(').next());
        code.helpers(&[(call.unwrap_or_default(), function)]);
    }
    code.finish()
}

/// Whether a class can be called so.
pub fn is_class_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
