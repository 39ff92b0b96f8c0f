//! From a draft to a tidy definition that loads back to the same machine.

use super::emit::{self, Yaml};
use crate::model::draft::{
    AnimationDraft, ClauseDraft, EventDraft, MoveDraft, StateDraft, TimerDraft, TransitionDraft,
    VariableDraft,
};
use crate::model::value::{parse_bool, parse_number};
use crate::model::{Draft, Text};

/// Conditions, actions and numbers keep their spelling. Comments are not in a draft, and the
/// format has no place for its origin, remarks and approximations.
pub fn write(draft: &Draft) -> String {
    let mut heading = Keys::default();
    heading.put("name", Yaml::Scalar(emit::string(&draft.name)));
    heading.doc(&draft.doc);
    heading.names("allow", &draft.allow);
    heading.optional("initial", &draft.initial, name);
    heading.names("home", &draft.home);
    heading.optional("tick_rate", &draft.tick_rate, literal);
    if !draft.frame_rates.is_empty() {
        heading.put("frame_rates", Yaml::List(draft.frame_rates.iter().map(literal).collect()));
    }
    let mut out = String::new();
    heading.0.iter().for_each(|(key, value)| value.write_entry(key, 0, &mut out));

    section("consts", pairs(&draft.consts, literal), &mut out);
    section("params", variables(&draft.params), &mut out);
    section("vars", variables(&draft.vars), &mut out);
    section("timers", named(draft.timers.iter().map(|it| (&it.name, timer(it)))), &mut out);
    if let Some(all) = &draft.events {
        write_events(all, &mut out);
    }
    if let Some(hooks) = &draft.hooks {
        Yaml::List(hooks.iter().map(name).collect()).write_entry("hooks", 0, &mut out);
    }
    if let Some(all) = &draft.animations {
        animations(all).write_entry("animations", 0, &mut out);
    }
    write_states(&draft.states, &mut out);
    let transitions = draft.transitions.iter().map(transition);
    section("transitions", Yaml::List(transitions.collect()), &mut out);
    section("never", Yaml::List(draft.never.iter().map(clause).collect()), &mut out);
    section("assume", Yaml::List(draft.assume.iter().map(name).collect()), &mut out);
    out
}

/// An empty one is left out.
fn section(key: &str, content: Yaml, out: &mut String) {
    match &content {
        Yaml::List(items) if items.is_empty() => {}
        Yaml::Map(entries) if entries.is_empty() => {}
        _ => content.write_section(key, out),
    }
}

fn variables(all: &[VariableDraft]) -> Yaml {
    named(all.iter().map(|it| (&it.name, variable(it))))
}

fn variable(draft: &VariableDraft) -> Yaml {
    let mut keys = Keys::default();
    keys.optional("type", &draft.kind, name);
    keys.optional("min", &draft.min, literal);
    keys.optional("max", &draft.max, literal);
    if let Some(values) = &draft.values {
        keys.put("values", Yaml::List(values.iter().map(name).collect()));
    }
    keys.optional("default", &draft.default, if draft.values.is_some() { name } else { literal });
    keys.optional("lasts", &draft.lasts, literal);
    keys.optional("in", &draft.within, name);
    match &draft.kind {
        Some(kind) if keys.0.len() == 1 => name(kind),
        _ => Yaml::Map(keys.0),
    }
}

fn timer(draft: &TimerDraft) -> Yaml {
    if let (Some(lasts), None) = (&draft.lasts, &draft.within) {
        return literal(lasts);
    }
    let mut keys = Keys::default();
    keys.optional("lasts", &draft.lasts, literal);
    keys.optional("in", &draft.within, name);
    Yaml::Map(keys.0)
}

fn write_events(all: &[EventDraft], out: &mut String) {
    if all.iter().all(|event| event.fields.is_empty()) {
        Yaml::List(all.iter().map(|event| name(&event.name)).collect())
            .write_entry("events", 0, out);
    } else {
        named(all.iter().map(|event| (&event.name, variables(&event.fields))))
            .write_section("events", out);
    }
}

fn clause(draft: &ClauseDraft) -> Yaml {
    let Some(held_for) = &draft.held_for else { return name(&draft.when) };
    Yaml::Map(vec![("when".to_owned(), name(&draft.when)), ("for".to_owned(), literal(held_for))])
}

fn animations(all: &[AnimationDraft]) -> Yaml {
    if all.iter().all(|it| it.playback.is_none()) {
        return Yaml::List(all.iter().map(|it| name(&it.name)).collect());
    }
    let playback = |it: &AnimationDraft| it.playback.as_ref().map_or(plain("null"), name);
    named(all.iter().map(|it| (&it.name, playback(it))))
}

fn write_states(states: &[StateDraft], out: &mut String) {
    match children(states, None, &mut 0) {
        list @ Yaml::List(_) => list.write_entry("states", 0, out),
        map => map.write_section("states", out),
    }
}

/// The states that `parent` holds, which start at `next`. They are a list if none has a key.
fn children(states: &[StateDraft], parent: Option<usize>, next: &mut usize) -> Yaml {
    let mut entries = Vec::new();
    while let Some(draft) = states.get(*next).filter(|draft| draft.parent == parent) {
        let place = Some(*next);
        *next += 1;
        let mut keys = state(draft);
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

fn state(draft: &StateDraft) -> Keys {
    let mut keys = Keys::default();
    keys.doc(&draft.doc);
    keys.optional("initial", &draft.initial, name);
    keys.flag("parallel", draft.parallel);
    keys.flag("history", draft.history);
    keys.flag("instant", draft.instant);
    keys.optional("plays", &draft.plays, name);
    keys.pairs("data", &draft.data, datum);
    keys.pairs("needs", &draft.needs, name);
    keys.names("enter", &draft.enter);
    keys.names("update", &draft.update);
    keys.names("exit", &draft.exit);
    keys.flag("final", draft.is_final);
    keys.flag("external", draft.external);
    keys.names("allow", &draft.allow);
    keys
}

fn transition(draft: &TransitionDraft) -> Yaml {
    let mut keys = Keys::default();
    keys.names("from", &draft.from);
    keys.names("except", &draft.except);
    keys.names("on", &draft.on);
    match &draft.movement {
        MoveDraft::To(target) => keys.put("to", name(target)),
        MoveDraft::Push(target) => keys.put("push", name(target)),
        MoveDraft::Reset(target) => keys.put("reset", name(target)),
        MoveDraft::Pop => keys.flag("pop", true),
        MoveDraft::Internal => {}
    }
    keys.flag("reenter", draft.reenter);
    keys.optional("when", &draft.when, name);
    keys.optional("after", &draft.after, literal);
    keys.optional("before", &draft.before, literal);
    keys.optional("for", &draft.held_for, literal);
    keys.names("do", &draft.actions);
    keys.pairs("with", &draft.with, datum);
    keys.optional("plays", &draft.plays, name);
    keys.names("allow", &draft.allow);
    keys.doc(&draft.doc);
    Yaml::Map(keys.0)
}

/// The entries of a map with fixed keys. What has no value is left out.
#[derive(Default)]
struct Keys(Vec<(String, Yaml)>);

impl Keys {
    fn put(&mut self, key: &str, value: Yaml) {
        self.0.push((key.to_owned(), value));
    }

    fn optional(&mut self, key: &str, text: &Option<Text>, spell: fn(&Text) -> Yaml) {
        if let Some(text) = text {
            self.put(key, spell(text));
        }
    }

    fn doc(&mut self, doc: &Option<String>) {
        if let Some(doc) = doc {
            self.put("doc", Yaml::prose(doc));
        }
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
            _ => self.put(key, Yaml::List(texts.iter().map(name).collect())),
        }
    }

    fn pairs(&mut self, key: &str, entries: &[(Text, Text)], spell: fn(&Text) -> Yaml) {
        if !entries.is_empty() {
            self.put(key, pairs(entries, spell));
        }
    }
}

fn named<'a>(entries: impl Iterator<Item = (&'a Text, Yaml)>) -> Yaml {
    Yaml::Map(entries.map(|(key, value)| (emit::string(&key.value), value)).collect())
}

fn pairs(entries: &[(Text, Text)], spell: fn(&Text) -> Yaml) -> Yaml {
    named(entries.iter().map(|(key, value)| (key, spell(value))))
}

fn plain(text: &str) -> Yaml {
    Yaml::Scalar(text.to_owned())
}

/// A name, a condition or an action.
fn name(text: &Text) -> Yaml {
    Yaml::Scalar(emit::string(&text.value))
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
    match text.value.as_str() {
        value if !text.quoted && emit::is_plain(value) => plain(value),
        value if !text.quoted && emit::is_plain_in_block(value) => {
            Yaml::BlockScalar(value.to_owned())
        }
        value => Yaml::Scalar(emit::quoted(value)),
    }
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
