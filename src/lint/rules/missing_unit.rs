use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::model::Text;
use crate::model::name::code;
use crate::model::value::parse_number;

pub const ABOUT: About = About {
    rule: Rule::MissingUnit,
    severity: Severity::Warning,
    summary: "A duration is a bare number of 100 or more.",
    explanation: "A number with no unit is in seconds, and one so large was more likely meant as \
        milliseconds or ticks. Write `250ms`, or `250s` if that is what you mean. A const whose name \
        says seconds is left alone.",
    example: "\
initial: ready
states: [ready, parry]
transitions:
  - {from: ready, on: guard, to: parry}
  - {from: parry, after: 250, to: ready}
",
    check: Check::Here(check),
};

const LEAST_SUSPECT: f64 = 100.0;

fn check(cx: &Context) -> Vec<Finding> {
    let (machine, mut reported) = (cx.machine, FxHashSet::default());
    let finding = |text: &Text| {
        let constant = machine.consts.iter().find(|it| it.name == text.value);
        let number = constant.map_or(parse_number(&text.value), |it| Some(it.value))?;
        let span = constant.map_or(text.span, |it| it.span);
        if number < LEAST_SUSPECT || says_seconds(&text.value) || !reported.insert(span) {
            return None;
        }
        let holds_it =
            |&id: &TransitionId| machine[id].span.range().contains(&text.span.range().start);
        let finding = ABOUT
            .finding(format!("{} has no unit, and so means {number} seconds", code(&text.value)))
            .label(span, "in seconds")
            .label(text.span, "a duration")
            .help(format!(
                "write `{number}ms` or `{number} ticks`, or `{number}s` if that is meant"
            ));
        Some(
            finding
                .transitions(machine.transition_ids().find(holds_it))
                .subject(text.value.as_str()),
        )
    };
    machine.bare_durations.iter().filter_map(finding).collect()
}

fn says_seconds(name: &str) -> bool {
    let name = name.to_lowercase();
    ["seconds", "secs", "_sec", "_s"].iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::ABOUT;
    use crate::lint::tests::{messages, quiet_with};

    #[test]
    fn a_literal_and_a_const() {
        assert_eq!(messages(&ABOUT, &[]), ["`250` has no unit, and so means 250 seconds"]);
        let named = [("250", "wait"), ("states:", "consts: {wait: 100}\nstates:")];
        assert_eq!(messages(&ABOUT, &named), ["`wait` has no unit, and so means 100 seconds"]);
    }

    #[test]
    fn near_misses() {
        for duration in ["120s", "250ms", "250 ticks", "99", "250, allow: missing-unit"] {
            quiet_with(&ABOUT, &[("250", duration)]);
        }
        quiet_with(
            &ABOUT,
            &[("250", "round_seconds"), ("states:", "consts: {round_seconds: 120}\nstates:")],
        );
        quiet_with(&ABOUT, &[("250", "wait ticks"), ("states:", "consts: {wait: 120}\nstates:")]);
    }
}
