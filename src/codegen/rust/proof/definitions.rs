//! Random definitions with what `Sketch` has little of: awkward names, data, wide ranges and
//! long conditions.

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
];
const WORDS: [&str; 9] =
    ["air", "crouch", "dash", "grounded", "idle", "jump", "locomotion", "up", "attacking"];
const DOCS: [&str; 5] = [
    "See https://example.com/door.",
    "*/ \" \\\nfn broken(\r}",
    "Try:\n\n    panic!()\n\n```\npanic!()\n```\n- [a]\n<b>",
    "/\t\u{202e}",
    " ",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    AwkwardNames,
    /// Names of many lengths, to try the layout.
    OrdinaryNames,
    /// No data, and events with few conditions and actions, so that `send` is often a table.
    Plain,
}

struct Author<'r> {
    rng: &'r mut Rng,
    style: Style,
    /// Each parameter and var with its declaration.
    params: Map<String, Value>,
    vars: Map<String, Value>,
    states: Map<String, Value>,
    hooks: Vec<String>,
    events: Vec<String>,
    animations: Vec<String>,
}

/// The text of a definition that loads.
pub fn random(rng: &mut Rng, style: Style) -> String {
    let (params, vars, states) = Default::default();
    let (hooks, events, animations) = Default::default();
    Author { rng, style, params, vars, states, hooks, events, animations }.definition().to_string()
}

pub fn text(rng: &mut Rng) -> String {
    AWKWARD[rng.usize(..AWKWARD.len())].to_owned()
}

impl Author<'_> {
    fn definition(mut self) -> Value {
        (self.hooks, self.events, self.animations) =
            (self.some(0, 4), self.some(0, 3), self.some(0, 3));
        for name in self.some(1, 9) {
            let declaration = self.declaration();
            let may_be_var = matches!(declaration["type"].as_str(), Some("bool" | "enum"))
                || declaration["type"] == "int" && declaration.get("max").is_some();
            let is_var = may_be_var && self.rng.bool();
            if is_var { &mut self.vars } else { &mut self.params }.insert(name, declaration);
        }
        let (states, fields) = (self.some(1, 9), self.some(0, 3));
        for (place, name) in states.iter().enumerate() {
            let state = self.state(&fields, place > 0);
            self.states.insert(name.clone(), state);
        }
        let transitions: Vec<Value> =
            (0..self.rng.usize(..16)).map(|_| self.transition(&states)).collect();
        json!({
            "name": self.some(1, 1)[0], "doc": self.pick(&DOCS), "initial": states[0],
            "params": self.params, "vars": self.vars, "events": self.events, "states": self.states,
            "transitions": transitions, "tick_rate": 30,
        })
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

    fn declaration(&mut self) -> Value {
        match self.rng.usize(..11) {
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
        hook.into_iter().chain(var).collect()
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
            _ => json!({"from": listed}),
        };
        let event = self.rng.choice(self.events.clone()).filter(|_| self.rng.bool());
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
            transition["on"] = json!(event);
        }
        if self.one_in(4) {
            transition["after"] = json!(self.pick(&["2 ticks", "0.1", "5s"]));
            transition["doc"] = json!(self.pick(&DOCS));
        }
        let actions = self.actions();
        match self.pick(&["to", "to", "to", "to", "push", "pop", "reset", "do"]) {
            "do" if !actions.is_empty() => transition["do"] = json!(actions),
            "pop" | "do" => transition["pop"] = json!(true),
            kind => {
                let target = self.pick(states);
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
        needs.into_iter().map(|(name, it)| (name, self.datum(it.as_str().unwrap()))).collect()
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
        let variables: Vec<_> = self.params.clone().into_iter().chain(self.vars.clone()).collect();
        let (name, declaration) = self.pick(&variables);
        let name = as_word(&name);
        let order = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match declaration["type"].as_str().unwrap() {
            "int" => format!("{name} {order} {}", self.pick(&[-1, 0, 1, 2, i32::MIN, i32::MAX])),
            "float" => format!("{name} {order} {}", self.pick(&["-1", "0", "1.5", "3.4028235e38"])),
            "enum" => {
                format!("{name} {} {}", self.pick(&["==", "!="]), self.enum_value(&declaration))
            }
            "trigger" if !has_triggers => "true".to_owned(),
            "button" if has_edges => format!("{}({name})", self.pick(&["pressed", "released"])),
            _ => name.into_owned(),
        }
    }
}
