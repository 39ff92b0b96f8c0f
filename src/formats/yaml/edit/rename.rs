//! Renames a thing wherever the resolver's index has it, and proves the result by loading it.

use super::respell;
use crate::formats::text::{Edit, Edited};
use crate::formats::yaml::definition;
use crate::model::draft::WILDCARD;
use crate::model::name::{as_label, as_word, is_unprintable};
use crate::model::resolve::index::Sort;
use crate::model::resolve::{Resolution, resolve};
use crate::model::{Machine, Span, limits};

pub struct Renamed {
    pub edited: Edited,
    /// How often the name stood in the file.
    pub places: usize,
}

#[derive(Debug)]
pub enum Refusal {
    NotAName,
    /// What else would be different.
    ChangesMore(String),
}

/// `resolution` is that of `source`.
pub fn rename(
    source: &str,
    resolution: &Resolution,
    (sort, old): (Sort, &str),
    new: &str,
) -> Result<Renamed, Refusal> {
    if !(1..=limits::NAME_BYTES).contains(&new.len())
        || new == WILDCARD
        || new.contains(is_unprintable)
    {
        return Err(Refusal::NotAName);
    }
    let in_code =
        if matches!(sort, Sort::State | Sort::Hook) { as_label(new) } else { as_word(new) };
    let mut edits: Vec<Edit> = Vec::new();
    let (mut places, mut last_edited) = (0, None);
    for passage in &resolution.index.passages {
        let mentions = passage.mentions.iter().filter(|it| it.sort == sort && it.name == old);
        let parts: Vec<Span> = mentions.map(|mention| mention.part).collect();
        let span = passage.text.span;
        let is_alias = span.range().is_empty() || last_edited == Some(span);
        if !parts.is_empty() && !is_alias {
            let spelling = if passage.is_code { &in_code } else { new };
            edits.extend(respell::edits(source, &passage.text, &parts, spelling));
            places += parts.len();
            last_edited = Some(span);
        }
    }
    let edited = Edited::new(source, edits);

    let mut expected = resolution.machine.clone();
    for name in names_mut(&mut expected, sort).into_iter().filter(|name| *name == old) {
        new.clone_into(name);
    }
    let found = load(&edited.text, &expected.name).map_err(Refusal::ChangesMore)?;
    if unspelt(found) != unspelt(expected) {
        return Err(Refusal::ChangesMore("the result is another machine".to_owned()));
    }
    Ok(Renamed { edited, places })
}

/// The error is the first mistake.
fn load(text: &str, default_name: &str) -> Result<Machine, String> {
    let mut reading = definition::read(text, default_name);
    let problems = match reading.drafts.pop() {
        Some((draft, problems)) if problems.is_empty() => match resolve(&draft) {
            Ok(machine) => return Ok(machine),
            Err(problems) => problems,
        },
        Some((_, problems)) => problems,
        None => reading.problems,
    };
    Err(problems.into_iter().min_by_key(|it| it.span).map(|it| it.message).unwrap_or_default())
}

fn names_mut(machine: &mut Machine, sort: Sort) -> Vec<&mut String> {
    match sort {
        Sort::State => machine.states.iter_mut().map(|it| &mut it.name).collect(),
        Sort::Preset => machine.presets.iter_mut().map(|it| &mut it.name).collect(),
        Sort::Param | Sort::Var | Sort::Knob | Sort::Field => {
            machine.variables.iter_mut().map(|it| &mut it.name).collect()
        }
        Sort::Event => machine.events.iter_mut().map(|it| &mut it.name).collect(),
        Sort::Timer => machine.timers.iter_mut().map(|it| &mut it.name).collect(),
        Sort::Const => machine.consts.iter_mut().map(|it| &mut it.name).collect(),
        Sort::Hook => machine.hooks.iter_mut().collect(),
        Sort::Animation => machine.animations.iter_mut().map(|it| &mut it.name).collect(),
    }
}

/// The machine without its places and without the wording of its conditions.
fn unspelt(mut machine: Machine) -> Machine {
    let nowhere = Span::default();
    machine.span = nowhere;
    machine.consts.iter_mut().for_each(|it| it.span = nowhere);
    machine.variables.iter_mut().for_each(|it| it.span = nowhere);
    machine.timers.iter_mut().for_each(|it| it.span = nowhere);
    machine.presets.iter_mut().for_each(|it| it.span = nowhere);
    machine.hook_spans.fill(nowhere);
    machine.bare_durations.clear();
    for event in &mut machine.events {
        event.span = nowhere;
        event.fields.iter_mut().for_each(|it| it.span = nowhere);
    }
    machine.states.iter_mut().for_each(|it| it.span = nowhere);
    for transition in &mut machine.transitions {
        (transition.span, transition.guard.text) = (nowhere, String::new());
    }
    for clause in machine.never.iter_mut().chain(&mut machine.assume) {
        (clause.span, clause.text) = (nowhere, String::new());
    }
    machine
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::formats::machine_from;
    use crate::model::resolve::resolve_for_editing;
    use crate::testing::{Sketch, seeds};

    fn renamed(source: &str, subject: (Sort, &str), new: &str) -> String {
        let (draft, _) = definition::read(source, "a").drafts.remove(0);
        let result = rename(source, &resolve_for_editing(&draft), subject, new);
        result
            .unwrap_or_else(|it| panic!("{it:?}: {subject:?} to {new:?} in:\n{source}"))
            .edited
            .text
    }

    const AWKWARD: [&str; 40] = [
        "\"",
        "'",
        "\\",
        "`",
        "''",
        "\"a",
        "'a",
        "\\a",
        "a\"",
        "a'",
        "a\\",
        "a ",
        "- a",
        "|",
        "#",
        "r",
        "plain",
        "Größe",
        "main-menu",
        "007",
        "1e3",
        "off",
        "null",
        "true",
        "True",
        "not",
        "else",
        "in",
        "a b",
        " a",
        "a: b",
        "a, b",
        "a #b",
        "{a",
        "it's",
        "\"a\"",
        "a`b",
        "a\\n",
        "<<",
        "red",
    ];

    /// Each `@kind` is a name of its own, and stands everywhere that such a name can.
    const EVERY_PLACE: &str = "
initial: @state
home: @state
tick_rate: @const
consts: {@const: 30, @length: 2s}
params:
  p: {type: trigger, lasts: @length, in: @state}
  @param: {type: cue, in: @inner}
  n: {type: float, min: -50, max: @const, default: @const}
vars: {v: {type: int, min: 0, max: @const}}
timers: {@timer: @const ms, u: {lasts: @length, in: @inner}}
events:
  a: {@field: {type: int, max: @const}}
  b: {@field: bool}
hooks: [@hook]
states:
  @state:
    initial: @inner
    data: {pace: @const, word: x}
    enter: [@hook, start @timer, clear @param, v = @const, v -= @const]
    states: {@inner: {final: true, exit: stop @timer}}
transitions:
  - {from: @inner, except: @inner, on: a, when: @field > @const, to: @state, with: {pace: @const}}
  - {from: @state, on: b, when: not @field and @const < n, do: @hook}
  - from: @state
    when: running(@timer) or expired(@timer) or finished(@state) or in(@inner) or @param
    after: @const ticks
    before: @length
    for: @length
    to: @inner
never: {when: in(@inner) and v == @const, for: @length}
assume: n < @const
";

    #[test]
    fn every_sort_of_name_is_found_in_every_place() {
        let source = EVERY_PLACE.replace('@', "old_");
        for (mark, sort) in [
            ("state", Sort::State),
            ("inner", Sort::State),
            ("param", Sort::Param),
            ("field", Sort::Field),
            ("timer", Sort::Timer),
            ("const", Sort::Const),
            ("length", Sort::Const),
            ("hook", Sort::Hook),
        ] {
            let old = &format!("old_{mark}");
            let expected = source.replace(old, "new");
            assert_eq!(renamed(&source, (sort, old), "new"), expected, "{mark}");
            for awkward in ["a b", "not", "start", "Größe", "x-y"] {
                let back = renamed(&renamed(&source, (sort, old), awkward), (sort, awkward), "new");
                assert_eq!(back.replace('"', ""), expected, "{mark} by way of {awkward}");
            }
        }
    }

    /// The ways to write `text` as a value in a block, some of which may not be sound.
    fn styles(text: &str) -> [String; 9] {
        let in_codes: String = text.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect();
        [
            text.to_owned(),
            format!("!!str {text}"),
            format!("&anchor '{}'", text.replace('\'', "''")),
            format!("'{}'", text.replace('\'', "''")),
            serde_json::Value::from(text).to_string(),
            format!("\"{in_codes}\""),
            format!("|-\n      {text}"),
            format!(">- # note\n      {text}"),
            format!("|2-\n      {text}"),
        ]
    }

    #[test]
    fn an_awkward_name_is_renamed_in_any_style() {
        let (rng, mut tried) = (&mut Rng::with_seed(1), 0);
        for old in AWKWARD.into_iter().chain(["a\tb", "a\n"]) {
            let key = serde_json::Value::from(old);
            let conditions = styles(&format!("in({}) and p", as_label(old)));
            for (name, condition) in styles(old).into_iter().zip(conditions) {
                let alias = if name.starts_with("&anchor") { "*anchor" } else { "x" };
                let source = format!(
                    "initial: x\nparams: {{p: bool}}\nstates: {{x: , {key}: }}\ntransitions:\n  \
                     - from: {name}\n    to: {alias}\n    when: {condition}\n    on: go\n"
                );
                for new in ["calm", rng.choice(AWKWARD).unwrap(), rng.choice(AWKWARD).unwrap()] {
                    if load(&source, "a").is_err() {
                        break;
                    }
                    let text = renamed(&source, (Sort::State, old), new);
                    assert_eq!(text.matches("# note").count(), source.matches("# note").count());
                    tried += 1;
                }
            }
        }
        assert!(tried > 800, "{tried}");
    }

    #[test]
    fn anything_can_take_any_name_and_get_its_own_back() {
        for seed in seeds(300) {
            let rng = &mut Rng::with_seed(seed);
            let source = Sketch::random(rng).yaml();
            let machine = machine_from(&source);
            let state = rng.choice(machine.state_ids().collect::<Vec<_>>()).unwrap();
            let variable = rng.choice(&machine.variables[1..]).unwrap();
            let (sort, old) = match rng.usize(..4) {
                0 => (Sort::State, machine[state].name.as_str()),
                1 => (Sort::Event, "go"),
                _ if variable.is_var => (Sort::Var, variable.name.as_str()),
                _ => (Sort::Param, variable.name.as_str()),
            };
            let names =
                [old, rng.choice(AWKWARD).unwrap(), "between", rng.choice(AWKWARD).unwrap(), old];
            let end = names
                .windows(2)
                .fold(source.clone(), |text, pair| renamed(&text, (sort, pair[0]), pair[1]));
            assert_eq!(end.replace('"', ""), source.replace('"', ""), "seed {seed}");
        }
    }
}
