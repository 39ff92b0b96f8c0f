//! Random definitions with what `Sketch` has little of: awkward names, data, wide ranges and
//! long conditions.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::model::name::{as_label, as_word};

/// Keywords, names that the generated code uses itself, names that collide, and text that tries
/// to leave a comment or a string.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "type", "Self", "self", "crate", "super", "gen", "async", "2d", "007", "_", "__x", "a-b",
    "a_b", "a b", "AB", "a_b_2", "a_l_l", "state", "State", "data", "Data", "tick", "send",
    "new", "is", "render", "entered", "resumed", "animation", "suspended", "time_in_state",
    "enter_state", "set_a", "a", "a_was_held", "clear_a", "a_int", "clone", "default", "next",
    "len", "to_string", "from_name", "name", "Option", "Some", "None", "Ok", "Result", "Error",
    "Debug", "Display", "Duration", "Text", "Layer", "Save", "Name", "ScriptLog", "a data", "h",
    "w", "machine", "value", "hooks", "log", "finish", "write", "save", "load", "core", "std",
    "serde", "u64", "foo", "Größe", "Gro\u{308}ße", "µ", "待機", "カ", "力", "бег", "\u{430}", "ο",
    "ǅ", "İ", "ŉ", "ª", "ᚠ", "כן", "विराम", "🔥", "+", "a\u{200b}b", "*/", "/*", "\"", "\\",
    "{x}", "{", "`", "```", "a\nb", "a\rb", "\u{202e}x", "\0", "#", "a->b", "'",
    "class", "constructor", "__proto__", "prototype", "toString", "event", "Math", "System", "Clip",
    "Kind", "Names", "Nanos", "Equals", "string", "Target", "stack", "depth", "begin", "settle",
    "state_in", "a left", "a timer", "default_data", "taken", "spent", "𠮷", "@ts-expect-error",
    "${x}", "$HOOKS", "Main", "x {", "leftover", "a went down", "time", "ticks", "dt",
];
const WORDS: [&str; 9] =
    ["air", "crouch", "dash", "grounded", "idle", "jump", "locomotion", "up", "attacking"];
const DOCS: [&str; 6] = [
    "@ts-expect-error & </summary> {",
    "See https://example.com/door.",
    "*/ \" \\\nfn broken(\r}",
    "Try:\n\n    panic!()\n\n```\npanic!()\n```\n- [a]\n<b>",
    "/\t\u{202e}",
    " ",
];

const DURATIONS: [&str; 5] = ["1 tick", "2 ticks", "grace", "0.1", "5s"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    AwkwardNames,
    OrdinaryNames,
    /// Flat, with no data, and events with few conditions and actions, so that `send` is often a table.
    Plain,
}

struct Author<'r> {
    rng: &'r mut Rng,
    style: Style,
    /// Each parameter and var with its declaration.
    params: Map<String, Value>,
    vars: Map<String, Value>,
    states: Map<String, Value>,
    /// The names of the states that are not at the top, with their parents.
    parents: BTreeMap<String, String>,
    timers: Vec<String>,
    hooks: Vec<String>,
    /// Each with its fields.
    events: Map<String, Value>,
    animations: Vec<String>,
}

/// The text of a definition that loads.
pub fn random(rng: &mut Rng, style: Style) -> String {
    let (params, vars, states) = Default::default();
    let (parents, timers, hooks, events, animations) = Default::default();
    let author =
        Author { rng, style, params, vars, states, parents, timers, hooks, events, animations };
    author.definition().to_string()
}

pub fn text(rng: &mut Rng) -> String {
    AWKWARD[rng.usize(..AWKWARD.len())].to_owned()
}

impl Author<'_> {
    fn definition(mut self) -> Value {
        (self.hooks, self.animations) = (self.some(0, 4), self.some(0, 3));
        let is_plain = self.style == Style::Plain;
        let names = self.some(2, 12);
        let is_nested = !is_plain && !self.one_in(4);
        let states = self.some(1, if is_nested { 14 } else { 9 });
        let mut timers = Map::new();
        let mut fields = Map::new();
        for (place, name) in names.into_iter().enumerate() {
            match self.rng.usize(..8) {
                0 if place > 0 && !is_plain => {
                    _ = timers.insert(name, self.timed(json!({}), &states))
                }
                1 if place > 0 && !is_plain => _ = fields.insert(name, self.declaration(7)),
                _ => self.declare_variable(name, &states),
            }
        }
        self.timers = timers.keys().cloned().collect();
        for event in self.some(usize::from(is_plain), 3) {
            let own = fields.clone().into_iter().filter(|_| self.rng.bool()).collect();
            self.events.insert(event, Value::Object(own));
        }
        for place in (1..states.len()).filter(|_| is_nested) {
            if !self.one_in(5) {
                let parent = self.pick(&states[place / 4..place.div_ceil(2)]);
                self.parents.insert(states[place].clone(), parent);
            }
        }
        let data = self.some(0, 3);
        for (place, name) in states.iter().enumerate() {
            let is_lone =
                !self.parents.iter().any(|(child, parent)| child == name || parent == name);
            let state = self.state(&data, place > 0 && is_lone);
            self.states.insert(name.clone(), state);
        }
        let count = self.rng.usize(..8 + 2 * states.len());
        let transitions: Vec<Value> = (0..count).map(|_| self.transition(&states)).collect();
        json!({
            "name": self.some(1, 1)[0], "doc": self.pick(&DOCS), "initial": states[0],
            "params": self.params, "vars": self.vars, "timers": timers, "events": self.events,
            "states": self.children_of(None), "transitions": transitions, "tick_rate": 30,
            "consts": {"limit": 3, "pace_of": 0.1, "grace": "2 ticks"},
        })
    }

    fn declare_variable(&mut self, name: String, states: &[String]) {
        let mut declaration = self.declaration(12);
        let may_be_var = matches!(declaration["type"].as_str(), Some("bool" | "enum"))
            || declaration["type"] == "int" && declaration.get("max").is_some();
        if self.style != Style::Plain && self.rng.bool() {
            match declaration["type"].as_str() {
                Some("trigger") => declaration = self.timed(declaration, states),
                Some("cue") => declaration["in"] = json!(self.pick(states)),
                _ => {}
            }
        }
        let is_var = may_be_var && self.rng.bool();
        if is_var { &mut self.vars } else { &mut self.params }.insert(name, declaration);
    }

    fn timed(&mut self, mut declaration: Value, states: &[String]) -> Value {
        declaration["lasts"] = json!(self.pick(&DURATIONS));
        if self.one_in(3) {
            declaration["in"] = json!(self.pick(states));
        }
        declaration
    }

    /// The states below `parent`, or else those at the top, each with all that it holds.
    fn children_of(&mut self, parent: Option<&String>) -> Map<String, Value> {
        let mut states = self.states.clone();
        states.retain(|name, _| self.parents.get(name) == parent);
        for (name, state) in &mut states {
            let children = self.children_of(Some(name));
            state["final"] = json!(self.one_in(8));
            let Some(initial) = self.rng.choice(children.keys()) else {
                state["instant"] = json!(self.style != Style::Plain && self.one_in(5));
                continue;
            };
            if self.rng.bool() {
                state["parallel"] = json!(true);
            } else {
                (state["initial"], state["history"]) = (json!(initial), json!(self.rng.bool()));
            }
            state["states"] = Value::Object(children);
        }
        states
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(..odds) == 0
    }

    /// Distinct names.
    fn some(&mut self, least: usize, most: usize) -> Vec<String> {
        let count = self.rng.usize(least..=most);
        let mut names = Vec::new();
        while names.len() < count {
            let words = self.rng.usize(1..=3);
            let name = match self.style {
                Style::AwkwardNames => text(self.rng),
                _ => self.rng.choose_multiple(WORDS, words).join("_"),
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The first seven kinds are those that a field may have.
    fn declaration(&mut self, kinds: usize) -> Value {
        match self.rng.usize(..kinds) {
            0 => json!({"type": "bool", "default": self.rng.bool()}),
            1 => json!({"type": "int"}),
            2 => json!({"type": "int", "min": -1, "max": 3}),
            3 => json!({"type": "int", "min": i32::MIN, "max": i32::MAX}),
            4 => json!({"type": "float"}),
            5 => json!({"type": "float", "min": 0.5, "max": 3}),
            6 => json!({"type": "enum", "values": self.some(1, 3)}),
            _ => json!({"type": self.pick(&["trigger", "button", "cue"])}),
        }
    }

    fn datum(&mut self, data_type: &str) -> Value {
        match data_type {
            "bool" => json!(self.rng.bool()),
            "int" => json!(self.pick(&[0, -7, i32::MIN])),
            "float" => json!(self.pick(&[0.0, -2.5, 1e-30, std::f64::consts::PI])),
            _ if self.style != Style::AwkwardNames => json!(self.some(1, 1)[0]),
            _ => json!(text(self.rng)),
        }
    }

    fn state(&mut self, fields: &[String], may_need: bool) -> Value {
        let is_plain = self.style == Style::Plain;
        let mut state = json!({"doc": self.pick(&DOCS), "data": {}, "needs": {}});
        for field in fields.iter().filter(|_| !is_plain) {
            let data_type = self.pick(&["bool", "int", "float", "string"]);
            match self.rng.usize(..8) {
                0 | 1 => state["data"][field] = self.datum(data_type),
                2 if may_need => state["needs"][field] = json!(data_type),
                _ => {}
            }
        }
        for key in ["enter", "update", "exit"] {
            if self.one_in(if is_plain { 6 } else { 3 }) {
                state[key] = json!(self.actions());
            }
        }
        self.maybe_play(&mut state, 2);
        state
    }

    fn maybe_play(&mut self, owner: &mut Value, odds: usize) {
        if self.one_in(odds) && !self.animations.is_empty() {
            owner["plays"] = json!(self.rng.choice(&self.animations));
        }
    }

    fn actions(&mut self) -> Vec<String> {
        let hook = self.rng.choice(&self.hooks).map(|hook| as_label(hook).into_owned());
        let var = self.rng.choice(self.vars.clone()).map(|(name, declaration)| {
            let change = match declaration["type"].as_str() {
                Some("bool") => format!("= {}", self.rng.bool()),
                Some("enum") => format!("= {}", self.enum_value(&declaration)),
                _ => {
                    let amount = self.pick(&[0, 1, 1, 2, -1, i32::MAX, i32::MIN]);
                    format!("{} {amount}", self.pick(&["+=", "-="]))
                }
            };
            format!("{} {change}", as_word(&name))
        });
        let mut others = Vec::new();
        for timer in &self.timers {
            others.extend(
                ["start", "start", "stop"].map(|verb| format!("{verb} {}", as_word(timer))),
            );
        }
        for (name, declaration) in &self.params {
            let is_signal = declaration["type"] == "trigger" || declaration["type"] == "cue";
            others.extend(is_signal.then(|| format!("clear {}", as_word(name))));
        }
        let other = if self.rng.bool() { self.rng.choice(others) } else { None };
        hook.into_iter().chain(var).chain(other).collect()
    }

    fn enum_value(&mut self, declaration: &Value) -> String {
        let value = self.pick(declaration["values"].as_array().unwrap());
        as_word(value.as_str().unwrap()).into_owned()
    }

    fn transition(&mut self, states: &[String]) -> Value {
        let count = self.pick(&[1, 1, 1, 2, 3, 6]);
        let listed = self.rng.choose_multiple(states, count);
        let mut transition = match self.rng.usize(..6) {
            0 => json!({"from": "*", "reenter": self.rng.bool()}),
            1 => json!({"from": "*", "except": listed}),
            2 if self.style != Style::Plain => json!({"from": listed, "except": self.pick(states)}),
            _ => json!({"from": listed}),
        };
        let event = self.rng.choice(self.events.keys().cloned()).filter(|_| self.rng.bool());
        if let (Some(event), Style::Plain) = (&event, self.style) {
            transition["on"] = json!(event);
            transition["to"] = json!(self.pick(states));
            if self.one_in(3) {
                transition["when"] = json!(self.condition(1, false, false));
            }
            if self.one_in(6) {
                transition["do"] = json!(self.actions());
            }
            return transition;
        }
        if !self.one_in(if event.is_some() { 2 } else { 10 }) {
            transition["when"] = json!(self.condition(2, event.is_none(), true));
        }
        if let Some(event) = event {
            if let Some((name, declaration)) =
                self.rng.choice(self.events[&event].as_object().unwrap().clone())
            {
                transition["when"] = json!(self.term_on(&name, &declaration, false, false));
            }
            transition["on"] = json!(event);
        } else if self.style != Style::Plain && self.one_in(5) {
            transition["when"] = json!(self.condition(1, false, false));
            transition["for"] = json!(self.pick(&DURATIONS));
        }
        if self.one_in(4) {
            transition[self.pick(&["after", "after", "before"])] = json!(self.pick(&DURATIONS));
            transition["doc"] = json!(self.pick(&DOCS));
        }
        let actions = self.actions();
        match self.pick(&["to", "to", "to", "to", "push", "pop", "reset", "do"]) {
            "do" if !actions.is_empty() => transition["do"] = json!(actions),
            "pop" | "do" => transition["pop"] = json!(true),
            kind => {
                let mut target = self.pick(states);
                while let Some(parent) = self.parents.get(&target).filter(|_| kind == "push") {
                    target = parent.clone();
                }
                transition["with"] = self.passed(&target);
                transition[kind] = json!(target);
                self.maybe_play(&mut transition, 12);
                if self.one_in(3) && !actions.is_empty() {
                    transition["do"] = json!(actions);
                }
            }
        }
        transition
    }

    fn passed(&mut self, target: &str) -> Value {
        let needs = self.states[target]["needs"].as_object().unwrap().clone();
        let mut passed: Map<String, Value> =
            needs.into_iter().map(|(name, it)| (name, self.datum(it.as_str().unwrap()))).collect();
        let data = self.states[target]["data"].as_object().unwrap();
        let flags = data.iter().filter(|(_, default)| default.is_boolean());
        passed.extend(flags.map(|(name, _)| (name.clone(), json!(self.rng.bool()))));
        Value::Object(passed)
    }

    fn condition(&mut self, depth: usize, has_edges: bool, has_triggers: bool) -> String {
        if depth == 0 || self.one_in(2) {
            return self.term(has_edges, has_triggers);
        }
        let is_negated = self.one_in(4);
        let parts = (0..self.rng.usize(2..=3)).collect::<Vec<_>>().into_iter();
        let has_triggers = has_triggers && !is_negated;
        let parts: Vec<_> =
            parts.map(|_| self.condition(depth - 1, has_edges, has_triggers)).collect();
        let not = if is_negated { "not " } else { "" };
        format!("{not}({})", parts.join(self.pick(&[" and ", " or "])))
    }

    fn term(&mut self, has_edges: bool, has_triggers: bool) -> String {
        if self.one_in(10) {
            return self.pick(&["anim_done", "not anim_done", "true", "false"]).to_owned();
        }
        if self.one_in(8) {
            let state = self.rng.choice(self.states.keys()).unwrap();
            let is_parent = self.parents.values().any(|parent| parent == state);
            let test = if is_parent && self.rng.bool() { "finished" } else { "in" };
            return format!("{test}({})", as_label(state));
        }
        if !self.timers.is_empty() && self.one_in(4) {
            let timer = self.pick(&self.timers.clone());
            return format!(
                "{}({})",
                self.pick(&["running", "not running", "expired"]),
                as_word(&timer)
            );
        }
        let variables: Vec<_> = self.params.clone().into_iter().chain(self.vars.clone()).collect();
        let (name, declaration) = self.pick(&variables);
        self.term_on(&name, &declaration, has_edges, has_triggers)
    }

    fn term_on(
        &mut self,
        name: &str,
        declaration: &Value,
        has_edges: bool,
        has_triggers: bool,
    ) -> String {
        let name = as_word(name);
        let order = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match declaration["type"].as_str().unwrap() {
            "int" => format!("{name} {order} {}", self.pick(&[-1, 0, 1, 2, i32::MIN, i32::MAX])),
            "float" => {
                format!("{name} {order} {}", self.pick(&["-1", "0", "0.1", "1.5", "3.4028235e38"]))
            }
            "enum" => {
                format!("{name} {} {}", self.pick(&["==", "!="]), self.enum_value(declaration))
            }
            "trigger" if !has_triggers => "true".to_owned(),
            "button" if has_edges => format!("{}({name})", self.pick(&["pressed", "released"])),
            _ => name.into_owned(),
        }
    }
}
