//! From a draft to a tidy definition that loads back to the same machine.
//!
//! Each draft is taken apart with no `..`, so that a new key does not compile until it is written.

use super::emit::{self, Entries, Scalar, Style, Yaml};
use crate::model::draft::{
    AnimationDraft, ClauseDraft, EventDraft, MoveDraft, PresetDraft, StateDraft, TimerDraft,
    TransitionDraft, VariableDraft,
};
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Draft, Text};

/// These have a line for each of their items, and are left out if they have none.
const SECTIONS: [&str; 10] = [
    "consts",
    "tuning",
    "presets",
    "params",
    "vars",
    "timers",
    "transitions",
    "never",
    "assume",
    "layout",
];

/// Conditions, actions and numbers keep their spelling. Comments are not in a draft.
pub fn write(draft: &Draft) -> String {
    let mut text = String::new();
    for (key, value) in machine(draft).0 {
        let key = key.value();
        let is_section = SECTIONS.contains(&key);
        let is_spread = is_section || matches!((key, &value), ("events" | "states", Yaml::Map(_)));
        if !(is_section && value.is_empty()) {
            text += &Style { is_spread, ..Style::TIDY }.entry(key, &value, 0);
            text.push('\n');
        }
    }
    text
}

fn machine(draft: &Draft) -> Keys {
    let Draft {
        name: title,
        doc,
        allow,
        initial,
        home,
        tick_rate,
        frame_rates,
        consts,
        knobs,
        presets,
        params,
        vars,
        timers,
        events: all_events,
        hooks,
        animations: all_animations,
        states,
        transitions,
        never,
        assume,
        layout,
        // The format has no place for these.
        origin: _,
        span: _,
        remarks: _,
        approximations: _,
    } = draft;
    let mut keys = Keys::default();
    keys.put("name", Yaml::Scalar(Scalar::Text(title.clone())));
    keys.doc(doc);
    keys.names("allow", allow);
    keys.optional("initial", initial, name);
    keys.names("home", home);
    keys.optional("tick_rate", tick_rate, literal);
    if !frame_rates.is_empty() {
        keys.put("frame_rates", list(frame_rates, literal));
    }
    keys.put("consts", pairs(consts, literal));
    keys.put("tuning", named(knobs.iter().map(|it| variable(it, "default"))));
    keys.put("presets", named(presets.iter().map(preset)));
    keys.put("params", variables(params));
    keys.put("vars", variables(vars));
    keys.put("timers", named(timers.iter().map(timer)));
    keys.optional("events", all_events, |all| events(all));
    keys.optional("hooks", hooks, |all| list(all, name));
    keys.optional("animations", all_animations, |all| animations(all));
    keys.put("states", children(states, None, &mut 0));
    keys.put("transitions", list(transitions, |draft| Yaml::Map(transition(draft))));
    keys.put("never", list(never, clause));
    keys.put("assume", list(assume, name));
    let point = |at: &[i32; 2]| {
        Yaml::List(at.map(|it| Yaml::Scalar(Scalar::Literal(it.to_string()))).into())
    };
    keys.put("layout", named(layout.iter().map(|(state, at)| (state, point(at)))));
    keys
}

fn variables(all: &[VariableDraft]) -> Yaml {
    named(all.iter().map(|it| variable(it, "type")))
}

fn preset(PresetDraft { name, values }: &PresetDraft) -> (&Text, Yaml) {
    (name, pairs(values, literal))
}

/// `main_key` may stand alone.
fn variable<'d>(draft: &'d VariableDraft, main_key: &str) -> (&'d Text, Yaml) {
    let VariableDraft {
        name: key,
        kind,
        min,
        max,
        default,
        values,
        lasts,
        within,
        // Only engine files have these.
        unknown: _,
        used_elsewhere: _,
    } = draft;
    let mut keys = Keys::default();
    keys.optional("type", kind, name);
    keys.optional("min", min, literal);
    keys.optional("max", max, literal);
    keys.optional("values", values, |all| list(all, name));
    keys.optional("default", default, if values.is_some() { name } else { literal });
    keys.optional("lasts", lasts, literal);
    keys.optional("in", within, name);
    (key, keys.or_alone(main_key))
}

fn timer(TimerDraft { name: key, lasts, within }: &TimerDraft) -> (&Text, Yaml) {
    let mut keys = Keys::default();
    keys.optional("lasts", lasts, literal);
    keys.optional("in", within, name);
    (key, keys.or_alone("lasts"))
}

fn events(all: &[EventDraft]) -> Yaml {
    if all.iter().all(|event| event.fields.is_empty()) {
        return list(all, |event| name(&event.name));
    }
    named(all.iter().map(|EventDraft { name, fields }| (name, variables(fields))))
}

fn clause(ClauseDraft { when, held_for }: &ClauseDraft) -> Yaml {
    let mut keys = Keys::default();
    keys.put("when", name(when));
    keys.optional("for", held_for, literal);
    keys.or_alone("when")
}

fn animations(all: &[AnimationDraft]) -> Yaml {
    if all.iter().all(|it| it.playback.is_none()) {
        return list(all, |it| name(&it.name));
    }
    named(all.iter().map(|AnimationDraft { name: key, playback }| {
        (key, playback.as_ref().map_or(plain("null"), name))
    }))
}

/// The states that `parent` holds, which start at `next`. They are a list if none has a key.
fn children(states: &[StateDraft], parent: Option<usize>, next: &mut usize) -> Yaml {
    let mut entries = Vec::new();
    while let Some(draft) = states.get(*next).filter(|draft| draft.parent == parent) {
        let place = Some(*next);
        *next += 1;
        let mut keys = Keys(state(draft));
        if states.get(*next).is_some_and(|following| following.parent == place) {
            keys.put("states", children(states, place, next));
        }
        entries.push((&draft.name, keys));
    }
    if entries.iter().all(|(_, keys)| keys.0.is_empty()) {
        return Yaml::List(entries.into_iter().map(|(text, _)| name(text)).collect());
    }
    named(entries.into_iter().map(|(text, keys)| (text, Yaml::Map(keys.0))))
}

/// Without the states within it.
pub fn state(draft: &StateDraft) -> Entries {
    let StateDraft {
        doc,
        initial,
        parallel,
        history,
        instant,
        plays,
        data,
        needs,
        enter,
        update,
        exit,
        is_final,
        external,
        allow,
        // These are where it stands.
        name: _,
        parent: _,
        // Only engine files have these.
        is_implied: _,
        has_behaviour: _,
        groups: _,
    } = draft;
    let mut keys = Keys::default();
    keys.doc(doc);
    keys.optional("initial", initial, name);
    keys.flag("parallel", *parallel);
    keys.flag("history", *history);
    keys.flag("instant", *instant);
    keys.optional("plays", plays, name);
    keys.pairs("data", data, datum);
    keys.pairs("needs", needs, name);
    keys.names("enter", enter);
    keys.names("update", update);
    keys.names("exit", exit);
    keys.flag("final", *is_final);
    keys.flag("external", *external);
    keys.names("allow", allow);
    keys.0
}

pub fn transition(draft: &TransitionDraft) -> Entries {
    let TransitionDraft {
        from,
        except,
        on,
        movement,
        reenter,
        when,
        after,
        before,
        held_for,
        chance,
        actions,
        with,
        plays,
        allow,
        doc,
        // The format has no place for these.
        span: _,
        is_implied: _,
        legs: _,
    } = draft;
    let mut keys = Keys::default();
    keys.names("from", from);
    keys.names("except", except);
    keys.names("on", on);
    match movement {
        MoveDraft::To(target) => keys.put("to", name(target)),
        MoveDraft::OneOf(targets) => keys.put("to", pairs(targets, literal)),
        MoveDraft::Push(target) => keys.put("push", name(target)),
        MoveDraft::Reset(target) => keys.put("reset", name(target)),
        MoveDraft::Pop => keys.flag("pop", true),
        MoveDraft::Internal => {}
    }
    keys.flag("reenter", *reenter);
    keys.optional("when", when, name);
    keys.optional("after", after, literal);
    keys.optional("before", before, literal);
    keys.optional("for", held_for, literal);
    keys.optional("chance", chance, literal);
    keys.names("do", actions);
    keys.pairs("with", with, datum);
    keys.optional("plays", plays, name);
    keys.names("allow", allow);
    keys.doc(doc);
    keys.0
}

/// The entries of a map with fixed keys. What has no value is left out.
#[derive(Default)]
struct Keys(Entries);

impl Keys {
    fn put(&mut self, key: &str, value: Yaml) {
        self.0.push((Scalar::Literal(key.to_owned()), value));
    }

    /// The map, or the value of `key` if there is no other.
    fn or_alone(mut self, key: &str) -> Yaml {
        match &self.0[..] {
            [(only, _)] if only.value() == key => self.0.remove(0).1,
            _ => Yaml::Map(self.0),
        }
    }

    fn optional<T>(&mut self, key: &str, value: &Option<T>, spell: fn(&T) -> Yaml) {
        if let Some(value) = value {
            self.put(key, spell(value));
        }
    }

    fn doc(&mut self, doc: &Option<String>) {
        self.optional("doc", doc, |doc| Yaml::Scalar(Scalar::Prose(doc.clone())));
    }

    fn flag(&mut self, key: &str, is_set: bool) {
        if is_set {
            self.put(key, plain("true"));
        }
    }

    fn names(&mut self, key: &str, texts: &[Text]) {
        match texts {
            [] => {}
            [only] => self.put(key, name(only)),
            _ => self.put(key, list(texts, name)),
        }
    }

    fn pairs(&mut self, key: &str, entries: &[(Text, Text)], spell: fn(&Text) -> Yaml) {
        if !entries.is_empty() {
            self.put(key, pairs(entries, spell));
        }
    }
}

fn list<T>(items: &[T], spell: fn(&T) -> Yaml) -> Yaml {
    Yaml::List(items.iter().map(spell).collect())
}

fn named<'a>(entries: impl Iterator<Item = (&'a Text, Yaml)>) -> Yaml {
    Yaml::Map(entries.map(|(key, value)| (Scalar::Text(key.value.to_string()), value)).collect())
}

fn pairs(entries: &[(Text, Text)], spell: fn(&Text) -> Yaml) -> Yaml {
    named(entries.iter().map(|(key, value)| (key, spell(value))))
}

fn plain(text: &str) -> Yaml {
    Yaml::Scalar(Scalar::Literal(text.to_owned()))
}

/// A name, a condition or an action.
fn name(text: &Text) -> Yaml {
    Yaml::Scalar(Scalar::Text(text.value.to_string()))
}

/// A number, a bool or a duration, or a const in its place.
fn literal(text: &Text) -> Yaml {
    let value = text.value.as_str();
    let is_literal = parse_bool(value).is_some()
        || parse_number(value).is_some()
        || value.starts_with(|c: char| c.is_ascii_digit());
    if is_literal && emit::is_plain(value) { plain(value) } else { name(text) }
}

/// In `data` and `with`, quotes decide the type, so none may be added or lost.
fn datum(text: &Text) -> Yaml {
    let value = text.value.to_string();
    let is_bare = !text.quoted && emit::is_plain_in_block(&value);
    Yaml::Scalar(if is_bare { Scalar::Bare(value) } else { Scalar::Quoted(value) })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use fastrand::Rng;

    use super::*;
    use crate::formats::load;
    use crate::model::name::{as_label, as_word};
    use crate::model::resolve::resolve;
    use crate::testing::{Sketch, seeds};

    fn draft_from(yaml: &str) -> Draft {
        let mut document = load(Path::new("test.fsm.yaml"), yaml.into());
        assert_eq!(document.problems, [], "in:\n{yaml}");
        document.definitions.remove(0).draft
    }

    /// All that the machine is, without the places it came from.
    fn meaning(draft: &Draft) -> String {
        let text = format!("{:?}", resolve(draft).unwrap());
        let mut parts = text.split("Span { start: ");
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |all, part| all + part.split_once('}').unwrap().1)
    }

    fn assert_round_trip(draft: &Draft) {
        let written = write(draft);
        let read_back = draft_from(&written);
        assert_eq!(meaning(&read_back), meaning(draft), "in:\n{written}");
        assert_eq!(write(&read_back), written);
    }

    #[test]
    fn a_tidy_definition_is_written_as_it_was() {
        let tidy = "\
name: hero
doc: |-
  Two lines

    of text.
allow: chatter
initial: idle
tick_rate: 30
consts:
  fast: 1e1
params:
  speed: {type: float, min: -.5, max: fast}
  jump: trigger
events: [hit]
animations: {idle: loop, run: null}
states:
  idle: {plays: idle, data: {pace: 5.0, top: fast, code: \"007\", word: hello}}
  \"007\": {needs: {why: string}, final: true}
  run: {}
transitions:
  - {from: [idle, run], to: run, when: speed > fast && jump, after: 100ms}
  - from: \"*\"
    except: run
    on: hit
    reset: \"007\"
    do: [flash, shake_the_screen_for_a_while]
    with:
      why: a, b
never:
  - in(run) and speed < 0
";
        assert_eq!(write(&draft_from(tidy)), tidy);
    }

    #[test]
    fn random_machines_load_back_the_same() {
        for seed in seeds(300) {
            assert_round_trip(&draft_from(&Sketch::random(&mut Rng::with_seed(seed)).yaml()));
        }
    }

    fn awkward_text(rng: &mut Rng) -> String {
        const WORDS: [&str; 24] = [
            "null", "~", "true", "off", "007", "1e3", "0x1F", ".inf", "<<", "---", "...", ": ",
            " #", "- ", "a", "b c", "Größe", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "🙂",
            "\r\n", "!!str ",
        ];
        let piece = |rng: &mut Rng| match rng.usize(..40) {
            0 => "long ".repeat(300),
            1..20 => WORDS[rng.usize(..WORDS.len())].to_owned(),
            _ => rng
                .choice(" \t\n\0\x1b-?:,[]{}#&*!|>'\"%@`\\=.+".as_bytes())
                .map_or(' ', |&it| it.into())
                .into(),
        };
        loop {
            let text: String = (0..rng.usize(1..4)).map(|_| piece(rng)).collect();
            if text != "*" {
                return text;
            }
        }
    }

    #[test]
    fn any_name_and_text_loads_back_the_same() {
        for seed in seeds(1_000) {
            let rng = &mut Rng::with_seed(seed);
            let text = |value: &str| Text::new(value, Default::default());
            let [title, doc, state, flag, event, hook, field, words] =
                std::array::from_fn(|_| text(&awkward_text(rng)));
            let words = Text { quoted: true, ..words };
            let draft = Draft {
                name: title.value.into(),
                doc: Some(doc.value.trim_end().to_owned()),
                initial: Some(state.clone()),
                params: vec![VariableDraft {
                    name: flag.clone(),
                    kind: Some(text("bool")),
                    ..Default::default()
                }],
                states: vec![StateDraft {
                    name: state.clone(),
                    plays: Some(event.clone()),
                    enter: vec![text(&as_label(&hook.value))],
                    data: vec![(field.clone(), words.clone())],
                    ..Default::default()
                }],
                transitions: vec![TransitionDraft {
                    from: vec![state.clone()],
                    on: vec![event],
                    when: Some(text(&as_word(&flag.value))),
                    movement: MoveDraft::To(state),
                    with: vec![(field, words)],
                    ..Default::default()
                }],
                ..Default::default()
            };
            assert_round_trip(&draft);
        }
    }
}
