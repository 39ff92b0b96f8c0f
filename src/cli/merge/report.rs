//! The behavioral test's results in words.

use crate::analysis::merge::pair::Answers;
use crate::analysis::merge::{Comparison, Group, Likeness};
use crate::analysis::{Decided, settings};
use crate::model::name::{counted, listed, shown};
use crate::model::{Action, Machine, State, StateId};
use crate::render::{Style, Tint};

pub fn groups(comparison: &Comparison, style: Style) -> Decided<String> {
    let machine = comparison.machine;
    let mut text: String =
        comparison.groups.iter().map(|it| group(machine, it, style) + "\n").collect();
    let reachable = || {
        machine
            .state_ids()
            .map(|it| comparison.is_reachable(it).map(usize::from))
            .sum::<Decided<usize>>()
    };
    let has = |verdict| comparison.groups.iter().any(|group| group.verdict == verdict);
    let rates = settings::phrase(&machine.frame_rates);
    text += &match comparison.groups.len() {
        0 => format!(
            "Looked at {}{rates}: no two are one state.",
            counted(machine.states.len(), "state")
        ),
        count => format!(
            "Compared {}{rates}: {}.",
            counted(reachable()?, "reachable state"),
            counted(count, "group")
        ),
    };
    if has(Likeness::EnteredDifferently) {
        text += " `--apply --all` merges those that are alike.";
    } else if has(Likeness::Same) {
        text += " `--apply` merges those that are the same.";
    }
    Ok(text + "\n")
}

fn group(machine: &Machine, group: &Group, style: Style) -> String {
    let (tint, why) = match group.verdict {
        Likeness::Same => (
            Tint::Green,
            "They are entered the same way, are left under the same conditions, and respond alike to every input.",
        ),
        Likeness::EnteredDifferently => (
            Tint::Yellow,
            "They respond alike to every input, but are not all entered the same way.\n  \
             Merging is safe, though the design may want them apart.",
        ),
        Likeness::Variants => (
            Tint::Cyan,
            "They are entered the same way and are alike, but for swapping among themselves.\n  \
             One state could do, if the game did the swapping and picked the data.",
        ),
    };
    let names = listed(group.states.iter().map(|&it| shown(&machine[it].name)), "and");
    let mut text =
        format!("{} {names}\n  {why}\n", style.paint(tint, format!("{}:", group.verdict.name())));
    let data = would_be_data(machine, &group.states);
    if data.is_empty() {
        return text + "  Only their names differ.\n";
    }
    text += "  What would become data:\n";
    data.into_iter().fold(text, |text, line| format!("{text}    {line}\n"))
}

/// A line for the animation and for each field in which the states differ.
fn would_be_data(machine: &Machine, states: &[StateId]) -> Vec<String> {
    let line = |what: &str, value: &dyn Fn(&State) -> Option<String>| {
        let differs = states.iter().any(|&it| value(&machine[it]) != value(&machine[states[0]]));
        let values = states.iter().map(|&it| {
            format!(
                "{} in {}",
                value(&machine[it]).map_or("none".to_owned(), |it| shown(&it)),
                shown(&machine[it].name)
            )
        });
        differs.then(|| format!("{}: {}", shown(what), listed(values, "and")))
    };
    let mut names: Vec<&str> =
        states.iter().flat_map(|&it| &machine[it].fields).map(|it| it.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let fields = names.into_iter().map(|name| {
        line(name, &|state| {
            let field = state.fields.iter().find(|field| field.name == name)?;
            Some(field.default.as_ref().map_or("no default".to_owned(), ToString::to_string))
        })
    });
    [line("plays", &|state| Some(machine[state.plays?].name.clone()))]
        .into_iter()
        .chain(fields)
        .flatten()
        .collect()
}

pub fn pair(machine: &Machine, pair: [StateId; 2], answers: &Answers, style: Style) -> String {
    let questions = [
        ("Entered the same way?", &answers.entry),
        ("Left under the same conditions?", &answers.leaving),
        ("Same response to every input?", &answers.response),
    ];
    let mut text = String::new();
    for (question, difference) in questions {
        text += &match difference {
            None => format!("{question:32} {}\n", style.paint(Tint::Green, "yes")),
            Some(difference) => {
                format!("{question:32} {}\n  {difference}\n", style.paint(Tint::Red, "no"))
            }
        };
    }
    let [one, other] = pair.map(|state| &machine[state]);
    let names = format!("{} and {}", shown(&one.name), shown(&other.name));
    let rate = settings::phrase(&machine.frame_rates);
    let verdict = match answers.verdict {
        Some(Likeness::Same) => format!("{names} are one state (same){rate}."),
        Some(Likeness::EnteredDifferently) => {
            format!("{names} are alike, but not entered the same way (entered-differently){rate}.")
        }
        Some(Likeness::Variants) => {
            format!("{names} differ only in swapping with each other (variants){rate}.")
        }
        None => format!("{names} are two states."),
    };
    text += &format!("\n{}\n", style.paint(Tint::Bold, verdict));
    if answers.verdict.is_some() {
        text.extend(
            would_be_data(machine, &pair).into_iter().map(|line| format!("  as data, {line}\n")),
        );
    }
    text + &rules_of_thumb(machine, [one, other], answers.verdict == Some(Likeness::Same))
}

fn rules_of_thumb(machine: &Machine, states: [&State; 2], is_one: bool) -> String {
    let animations =
        states.map(|state| state.plays.map_or("nothing".to_owned(), |id| shown(&machine[id].name)));
    let hooks = states.map(|state| {
        let actions = [&state.enter, &state.update, &state.exit].into_iter().flatten().copied();
        actions.filter(|action| action.hook().is_some()).collect::<Vec<Action>>()
    });
    let calls = hooks.each_ref().map(|it| {
        if it.is_empty() { "no hook".to_owned() } else { shown(&machine.spell_actions(it)) }
    });
    let rules = [
        ("One animation, one state", states[0].plays == states[1].plays, "play", animations),
        ("One action, one state", hooks[0] == hooks[1], "call", calls),
    ];
    let lines = rules.into_iter().map(|(rule, says_one, verb, [first, second])| {
        let reason = match says_one {
            true => format!("one state, as both {verb} {first}"),
            false => format!("two states, as one {verb}s {first} and the other {second}"),
        };
        let stance = if says_one == is_one { "agrees" } else { "disagrees" };
        format!("  {rule}: {reason}. That {stance} with the test.\n")
    });
    format!("\nThe rules of thumb would say:\n{}", lines.collect::<String>())
}
