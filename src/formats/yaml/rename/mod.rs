//! Renames by editing the source in place, and proves the result by loading it.

mod mentions;
mod respell;

use std::path::Path;

use crate::formats::{self, Definition, text};
use crate::model::draft::WILDCARD;
use crate::model::name::is_unprintable;
use crate::model::{EventId, HookId, Machine, Span, StateId, TimerId, VariableId, limits};

/// The thing to rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    State(StateId),
    Variable(VariableId),
    Event(EventId),
    Timer(TimerId),
    /// With the fields of other events that have its name.
    Field(VariableId),
    /// By its place.
    Const(usize),
    Hook(HookId),
}

impl Subject {
    pub fn name(self, machine: &Machine) -> &str {
        match self {
            Self::State(id) => &machine[id].name,
            Self::Variable(id) | Self::Field(id) => &machine[id].name,
            Self::Event(id) => &machine[id].name,
            Self::Timer(id) => &machine[id].name,
            Self::Const(place) => &machine.consts[place].name,
            Self::Hook(id) => &machine[id],
        }
    }

    fn set_name(self, machine: &mut Machine, new: &str) {
        let old = self.name(machine).to_owned();
        let names: Vec<&mut String> = match self {
            Self::State(id) => vec![&mut machine.states[id.index()].name],
            Self::Variable(_) | Self::Field(_) => {
                let names = machine.variables.iter_mut().map(|variable| &mut variable.name);
                names.filter(|name| **name == old).collect()
            }
            Self::Event(id) => vec![&mut machine.events[id.index()].name],
            Self::Timer(id) => vec![&mut machine.timers[id.index()].name],
            Self::Const(place) => vec![&mut machine.consts[place].name],
            Self::Hook(id) => vec![&mut machine.hooks[id.index()]],
        };
        names.into_iter().for_each(|name| new.clone_into(name));
    }
}

pub struct Renamed {
    /// In the encoding of the original.
    pub bytes: Vec<u8>,
    pub text: String,
    /// How often the name stood in the file.
    pub places: usize,
}

#[derive(Debug)]
pub enum Refusal {
    NotAName,
    /// The file's encoding, which lacks a character of the name.
    Unencodable(&'static str),
    /// What else would be different.
    ChangesMore(String),
}

/// `source` and `definition` are what `bytes` loaded as.
pub fn rename(
    path: &Path,
    bytes: &[u8],
    source: &str,
    definition: Definition,
    subject: Subject,
    new: &str,
) -> Result<Renamed, Refusal> {
    if !(1..=limits::NAME_BYTES).contains(&new.len())
        || new == WILDCARD
        || new.contains(is_unprintable)
    {
        return Err(Refusal::NotAName);
    }
    let mentions = mentions::find(&definition, subject, new);
    let places = mentions.iter().map(|mention| mention.parts.len()).sum();
    let edits: Vec<_> = mentions.iter().flat_map(|it| respell::edits(source, it)).collect();
    let bytes = text::edited(bytes, &edits).map_err(Refusal::Unencodable)?;

    let mut expected = { definition }.machine;
    subject.set_name(&mut expected, new);
    let mut document = formats::load(path, bytes.clone());
    if let Some(problem) = document.problems.into_iter().next() {
        return Err(Refusal::ChangesMore(problem.message));
    }
    if document.definitions.pop().map(|it| unspelt(it.machine)) != Some(unspelt(expected)) {
        return Err(Refusal::ChangesMore("the result is another machine".to_owned()));
    }
    Ok(Renamed { bytes, text: document.text, places })
}

/// The machine without its places and without the wording of its conditions.
fn unspelt(mut machine: Machine) -> Machine {
    let nowhere = Span::default();
    machine.span = nowhere;
    machine.consts.iter_mut().for_each(|it| it.span = nowhere);
    machine.variables.iter_mut().for_each(|it| it.span = nowhere);
    machine.timers.iter_mut().for_each(|it| it.span = nowhere);
    machine.hook_spans.fill(nowhere);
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
    use crate::model::name::as_label;
    use crate::testing::{Sketch, seeds};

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
        let path = Path::new("a.fsm.yaml");
        let source = EVERY_PLACE.replace('@', "old_");
        let renamed = |source: &str, subject, new: &str| {
            let definition = formats::load(path, source.into()).definitions.remove(0);
            let result = rename(path, source.as_bytes(), source, definition, subject, new);
            result.unwrap_or_else(|it| panic!("{it:?}: {subject:?} to {new:?}")).text
        };
        for (sort, subject) in [
            ("state", Subject::State(StateId::new(0))),
            ("inner", Subject::State(StateId::new(1))),
            ("param", Subject::Variable(VariableId::new(2))),
            ("field", Subject::Field(VariableId::new(5))),
            ("timer", Subject::Timer(TimerId::new(0))),
            ("const", Subject::Const(0)),
            ("length", Subject::Const(1)),
            ("hook", Subject::Hook(HookId::new(0))),
        ] {
            let expected = source.replace(&format!("old_{sort}"), "new");
            assert_eq!(renamed(&source, subject, "new"), expected, "{sort}");
            for awkward in ["a b", "not", "start", "Größe", "x-y"] {
                let back = renamed(&renamed(&source, subject, awkward), subject, "new");
                assert_eq!(back.replace('"', ""), expected, "{sort} by way of {awkward}");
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
        let path = Path::new("a.fsm.yaml");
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
                    let Some(definition) =
                        formats::load(path, source.clone().into()).definitions.pop()
                    else {
                        break;
                    };
                    let subject = Subject::State(StateId::new(1));
                    let result = rename(path, source.as_bytes(), &source, definition, subject, new);
                    let text =
                        result.unwrap_or_else(|it| panic!("{it:?}: to {new:?} in:\n{source}")).text;
                    assert_eq!(text.matches("# note").count(), source.matches("# note").count());
                    tried += 1;
                }
            }
        }
        assert!(tried > 800, "{tried}");
    }

    #[test]
    fn anything_can_take_any_name_and_get_its_own_back() {
        let path = Path::new("a.fsm.yaml");
        let renamed = |source: &str, subject, new: &str| {
            let definition = formats::load(path, source.into()).definitions.remove(0);
            let result = rename(path, source.as_bytes(), source, definition, subject, new);
            result.unwrap_or_else(|it| panic!("{it:?}: {subject:?} to {new:?} in:\n{source}")).text
        };
        for seed in seeds(300) {
            let rng = &mut Rng::with_seed(seed);
            let source = Sketch::random(rng).yaml();
            let machine = formats::machine_from(&source);
            let state = rng.choice(machine.state_ids().collect::<Vec<_>>()).unwrap();
            let variable = VariableId::new(rng.usize(1..machine.variables.len()));
            let (subject, old) = match rng.usize(..4) {
                0 => (Subject::State(state), machine[state].name.as_str()),
                1 => (Subject::Event(EventId::new(0)), "go"),
                _ => (Subject::Variable(variable), machine[variable].name.as_str()),
            };
            let names =
                [rng.choice(AWKWARD).unwrap(), "between", rng.choice(AWKWARD).unwrap(), old];
            let end = names.iter().fold(source.clone(), |text, new| renamed(&text, subject, new));
            assert_eq!(end.replace('"', ""), source.replace('"', ""), "seed {seed}");
        }
    }
}
