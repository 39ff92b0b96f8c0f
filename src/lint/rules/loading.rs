//! The rules that readers and the resolver check. Their explanations are here.

use super::prelude::*;
use crate::model::Machine;

/// With these no run exists, and every other finding would be true and useless.
pub fn impossible_assumptions(machine: &Machine) -> Finding {
    let finding = TYPE_MISMATCH
        .finding("no values of the parameters meet `assume`")
        .help("correct the assumptions or the ranges: until then the machine cannot be checked");
    let finding = Finding { stops_checking: true, ..finding };
    machine.assume.iter().fold(finding, |finding, clause| finding.label(clause.span, ""))
}

const fn error(
    rule: Rule,
    summary: &'static str,
    explanation: &'static str,
    example: &'static str,
) -> About {
    About {
        rule,
        severity: Severity::Error,
        summary,
        explanation,
        example,
        check: Check::Elsewhere,
    }
}

pub const SYNTAX: About = error(
    Rule::Syntax,
    "The file, a condition or an action cannot be read.",
    "The usual causes are `=` for `==`, a tab in the indentation, and a value that YAML needs in \
     quotes: `\"*\"`, or a condition that starts with `!`.",
    "\
initial: idle
params: {ammo: int}
states: [idle, reload]
transitions:
  - {from: idle, to: reload, when: ammo = 0}
",
);

pub const UNKNOWN_KEY: About = error(
    Rule::UnknownKey,
    "A key is not part of the format.",
    "A key that is passed over in silence would change what the machine does, so none is. The \
     message names the nearest key. Free text goes under `doc`.",
    "\
initial: idle
states:
  idle: {play: idle}
",
);

pub const UNKNOWN_STATE: About = error(
    Rule::UnknownState,
    "A state is named but not declared.",
    "Correct the name, or add the state to `states`. Names are kept as typed, so case matters.",
    "\
initial: idel
states: [idle]
",
);

pub const UNKNOWN_NAME: About = error(
    Rule::UnknownName,
    "A parameter, var, const, event, enum value, field or rule is named but not declared.",
    "Correct the name, or declare it. In a Unity or Godot file the machine still loads, with the \
     parameter read as unknown.",
    "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: sped > 10}
",
);

pub const UNKNOWN_ANIMATION: About = error(
    Rule::UnknownAnimation,
    "`plays` names a clip that is not under `animations`.",
    "Correct the name, or add the clip. Without an `animations` key, any name is accepted.",
    "\
initial: run
animations: [run]
states:
  run: {plays: running}
",
);

pub const DUPLICATE_NAME: About = error(
    Rule::DuplicateName,
    "A name is declared twice, or a key is repeated.",
    "One of the two would be lost. Parameters, vars and consts share one set of names, which also \
     holds the built-in `anim_done`.",
    "\
initial: idle
states: [idle, run, idle]
",
);

pub const TYPE_MISMATCH: About = error(
    Rule::TypeMismatch,
    "A value or a name is used as something it is not.",
    "This covers a number used as a condition, a default outside its range, a negated trigger, two \
     parameters compared with each other, an action that changes a parameter, and assumptions that \
     no values meet. In a Unity or \
     Godot file the machine still loads, with the condition read as unknown.",
    "\
initial: idle
params: {speed: float}
states: [idle, run]
transitions:
  - {from: idle, to: run, when: speed}
",
);

pub const MISSING_INITIAL: About = error(
    Rule::MissingInitial,
    "The machine does not say where it starts.",
    "Name one state under `initial`, or in the `start` attribute of a Crossfire node.",
    "\
states: [idle, run]
",
);

pub const MISSING_DATA: About = error(
    Rule::MissingData,
    "A state is entered without the data it `needs`.",
    "Pass the data with `with`, or move it from `needs` to `data` and give it a default.",
    "\
initial: home
states:
  home:
  dialog: {needs: {message: string}}
transitions:
  - {from: home, on: save, to: dialog}
",
);

pub const LIMIT_EXCEEDED: About = error(
    Rule::LimitExceeded,
    "The file is past one of the limits on size, nesting, counts or durations.",
    "The limits lie far above real use, and keep a damaged file from taking unbounded time or \
     memory. The message gives the limit.",
    "\
initial: wait
states: [wait, done]
transitions:
  - {from: wait, to: done, after: 1e12}
",
);

pub const IGNORED_CONDITION: About = About {
    severity: Severity::Warning,
    ..error(
        Rule::IgnoredCondition,
        "A Godot 4 transition has a condition that the engine never looks at.",
        "Godot 4 checks conditions only on transitions whose advance mode is Auto. With the mode \
         Enabled, only `travel()` uses the transition. Set the mode to Auto, or remove the condition.",
        "",
    )
};

pub const SKIPPED_FILE: About = About {
    severity: Severity::Warning,
    ..error(
        Rule::SkippedFile,
        "A file may hold a machine, but is in a form that cannot be read.",
        "It is a binary Unity controller, a controller from Unity 4, or a Git LFS pointer that \
         stands in for the real file. The message says how to get a readable one.",
        "",
    )
};
