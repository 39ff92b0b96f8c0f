//! Seeded random machines and scripts.

use fastrand::Rng;

/// A small definition, kept in pieces so that a test can change one.
#[derive(Clone)]
pub struct Sketch {
    pub params: Vec<(&'static str, &'static str)>,
    pub vars: Vec<(&'static str, &'static str)>,
    /// The keys of `s0`, `s1` and so on.
    pub states: Vec<Vec<String>>,
    /// The keys of each transition.
    pub transitions: Vec<Vec<String>>,
    pub never: Vec<String>,
    pub assume: Vec<String>,
    has_stack: bool,
    has_time: bool,
    has_events: bool,
    /// By state.
    parents: Vec<Option<usize>>,
    /// By state: the keys that say how it holds others.
    structure: Vec<Vec<String>>,
    timers: Vec<(&'static str, String)>,
    home: Vec<String>,
    /// It may use all of the format, and not only flat states and `after`.
    is_rich: bool,
}

const PARAMS: [(&str, &str); 9] = [
    ("a", "bool"),
    ("b", "{type: bool, default: true}"),
    ("n", "{type: int, min: 0, max: 3}"),
    ("x", "float"),
    ("kind", "{type: enum, values: [red, green, blue]}"),
    ("t", "trigger"),
    ("u", "trigger"),
    ("fire", "button"),
    ("combo", "cue"),
];
const VARS: [(&str, &str); 3] = [
    ("flag", "bool"),
    ("count", "{type: int, min: 0, max: 2}"),
    ("mode", "{type: enum, values: [low, mid, high]}"),
];
/// Wide enough to be cut into cells.
const COUNTERS: [(&str, &str); 2] = [
    ("gold", "{type: int, min: 0, max: 32}"),
    ("fuel", "{type: int, min: -2, max: 11, default: 9}"),
];

/// Every float in a sketch is compared with these, so they and their neighbours cover it.
pub const FLOAT_SAMPLES: [f32; 5] = [0.0, 1.0, 1.5, 2.0, 3.0];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn one_in(rng: &mut Rng, odds: usize) -> bool {
    rng.usize(..odds) == 0
}

impl Sketch {
    /// A flat machine with a few of the features, so that all of its runs can be enumerated.
    pub fn random(rng: &mut Rng) -> Self {
        Self::outline(rng).filled(rng)
    }

    /// One whose counters have many values, go in steps other than 1, and depend on each other.
    pub fn with_counters(rng: &mut Rng) -> Self {
        let mut sketch = Self::outline(rng);
        sketch.params.truncate(rng.usize(1..=2));
        sketch.vars = rng.choose_multiple(COUNTERS, pick(&mut rng.clone(), &[1, 1, 2]));
        (sketch.has_stack, sketch.has_events) = (false, true);
        sketch.filled(rng)
    }

    /// One that mixes nesting, regions, history, time, instant states, fields and the stack.
    pub fn rich(rng: &mut Rng) -> Self {
        Self::rich_within(rng, 8)
    }

    /// A rich one with too many runs to list, as a rule.
    pub fn large(rng: &mut Rng) -> Self {
        Self::rich_within(rng, 14)
    }

    fn rich_within(rng: &mut Rng, most_states: usize) -> Self {
        let mut sketch = Self { is_rich: true, ..Self::outline(rng) };
        sketch.params.truncate(rng.usize(1..=2));
        sketch.vars.truncate(1);
        sketch.has_stack &= rng.bool();
        if !one_in(rng, 4) {
            sketch.nest(rng, most_states);
        }
        let place = |rng: &mut Rng| format!("s{}", rng.usize(..sketch.states.len()));
        for name in ["fuse", "wick"].into_iter().take(pick(rng, &[0, 0, 0, 1, 1, 2])) {
            let lasts = pick(rng, &["1 tick", "2 ticks", "0.25", "0.9", "1.1"]);
            let timer = if one_in(rng, 4) {
                format!("{{lasts: {lasts}, in: {}}}", place(rng))
            } else {
                lasts.to_owned()
            };
            sketch.timers.push((name, timer));
        }
        if one_in(rng, 4) {
            sketch.home.push(place(rng));
        }
        for (name, kind) in &mut sketch.params {
            *kind = match (*name, rng.usize(..4)) {
                ("t" | "u", 0) => "{type: trigger, lasts: 1 tick}",
                ("t" | "u", 1) => "{type: trigger, lasts: 0.15, in: s0}",
                ("combo", 0 | 1) => "{type: cue, in: s0}",
                _ => kind,
            };
        }
        sketch.filled(rng)
    }

    fn outline(rng: &mut Rng) -> Self {
        let (params, vars) = (rng.usize(1..=3), pick(rng, &[0, 0, 1, 1, 2]));
        let states = pick(rng, &[1, 2, 2, 3, 3, 3, 4, 4]);
        Self {
            params: rng.choose_multiple(PARAMS, params),
            vars: rng.choose_multiple(VARS, vars),
            states: vec![Vec::new(); states],
            transitions: Vec::new(),
            never: Vec::new(),
            assume: Vec::new(),
            has_stack: one_in(rng, 4),
            has_time: one_in(rng, 2),
            has_events: one_in(rng, 2),
            parents: vec![None; states],
            structure: vec![Vec::new(); states],
            timers: Vec::new(),
            home: Vec::new(),
            is_rich: false,
        }
    }

    /// Puts the states in a tree, each after its parent and the earlier children of that.
    fn nest(&mut self, rng: &mut Rng, most_states: usize) {
        let count = rng.usize(most_states - 5..=most_states);
        self.parents = vec![None];
        for last in 0..count - 1 {
            let open: Vec<usize> =
                std::iter::successors(Some(last), |&state| self.parents[state]).collect();
            let choice = rng.usize(..=open.len().min(3));
            self.parents.push(
                open.get(if rng.bool() { choice } else { choice.min(1) })
                    .copied()
                    .or((last == 0).then_some(0)),
            );
        }
        self.states = vec![Vec::new(); count];
        let keys = |state: usize| match self.children(Some(state))[..] {
            [] => Vec::new(),
            [_, _, ..] if rng.bool() => vec!["parallel: true".to_owned()],
            ref children => vec![
                format!("initial: s{}", pick(rng, children)),
                format!("history: {}", one_in(rng, 3)),
            ],
        };
        self.structure = (0..count).map(keys).collect();
    }

    fn children(&self, parent: Option<usize>) -> Vec<usize> {
        (0..self.parents.len()).filter(|&state| self.parents[state] == parent).collect()
    }

    fn filled(self, rng: &mut Rng) -> Self {
        let mut sketch = self;
        if !sketch.has_stack && one_in(rng, 4) {
            sketch.params.push(("anim_done", ""));
        }
        sketch.states = (0..sketch.states.len()).map(|_| sketch.state(rng)).collect();
        for state in 0..sketch.states.len() {
            if sketch.is_rich && sketch.children(Some(state)).is_empty() && one_in(rng, 7) {
                sketch.structure[state].push("instant: true".to_owned());
            }
        }
        let most = 3 + sketch.states.len().max(4);
        sketch.transitions = (0..rng.usize(1..=most)).map(|_| sketch.transition(rng)).collect();
        if one_in(rng, 4) {
            let state = rng.usize(..sketch.states.len());
            let place = pick(rng, &["in", "not in"]);
            let condition = format!("{place}(s{state}) and {}", sketch.term(rng, false, true));
            let lasts = sketch.is_rich && rng.bool();
            sketch.never.push(if lasts {
                format!("{{when: {condition}, for: 0.25}}")
            } else {
                condition
            });
        }
        let free = sketch.params.iter().filter(|it| ["a", "b", "n", "x", "kind"].contains(&it.0));
        let terms: Vec<String> = free.map(|it| term_on(it.0, rng, false, false)).collect();
        if terms.len() > 1 && one_in(rng, 3) {
            sketch.assume.push(terms.join(" or "));
        }
        sketch
    }

    pub fn yaml(&self) -> String {
        let declared = |items: &[(&str, &str)]| {
            let items = items.iter().filter(|(_, kind)| !kind.is_empty());
            items.map(|(name, kind)| format!("  {name}: {kind}\n")).collect::<String>()
        };
        let events = if self.is_rich {
            "{go: , hit: {power: {type: int, min: 0, max: 1}}}"
        } else {
            "[go, hit]"
        };
        let mut text = format!(
            "initial: s0\ntick_rate: 10\nevents: {events}\nparams:\n{}vars:\n{}",
            declared(&self.params),
            declared(&self.vars)
        );
        if self.is_rich {
            let timers: Vec<String> =
                self.timers.iter().map(|(name, timer)| format!("{name}: {timer}")).collect();
            text +=
                &format!("timers: {{{}}}\nhome: [{}]\n", timers.join(", "), self.home.join(", "));
        }
        text += "states:\n";
        for state in self.children(None) {
            text += &format!("  {}\n", self.state_yaml(state));
        }
        text += "transitions:\n";
        for keys in &self.transitions {
            text += &format!("  - {{{}}}\n", keys.join(", "));
        }
        text + &format!(
            "never: [{}]\nassume: [{}]\n",
            self.never.join(", "),
            self.assume.join(", ")
        )
    }

    fn state_yaml(&self, state: usize) -> String {
        let mut keys = [&self.states[state][..], &self.structure[state]].concat();
        let children: Vec<String> =
            self.children(Some(state)).into_iter().map(|child| self.state_yaml(child)).collect();
        if !children.is_empty() {
            keys.push(format!("states: {{{}}}", children.join(", ")));
        }
        format!("s{state}: {{{}}}", keys.join(", "))
    }

    pub fn state(&self, rng: &mut Rng) -> Vec<String> {
        let mut keys = vec![format!("data: {{pace: {}}}", rng.usize(..2))];
        for key in ["enter", "update", "exit"] {
            if one_in(rng, 4) {
                keys.push(format!("{key}: {}", self.actions(rng)));
            }
        }
        for (key, odds) in [("plays: walk", 2), ("final: true", 12), ("external: true", 10)] {
            if one_in(rng, odds) {
                keys.push(key.to_owned());
            }
        }
        keys
    }

    pub fn transition(&self, rng: &mut Rng) -> Vec<String> {
        let state = |rng: &mut Rng| format!("s{}", rng.usize(..self.states.len()));
        let mut keys = vec![match rng.usize(..12) {
            0 => "from: \"*\"".to_owned(),
            1 => format!("from: \"*\", except: {}, reenter: {}", state(rng), rng.bool()),
            2 => format!("from: [{}, {}]", state(rng), state(rng)),
            _ => format!("from: {}", state(rng)),
        }];
        if self.is_rich && !keys[0].contains("except") && one_in(rng, 8) {
            keys.push(format!("except: {}", state(rng)));
        }
        let has_event = self.has_events && one_in(rng, 2);
        let event = pick(
            rng,
            if self.is_rich { &["go", "go", "hit", "[go, hit]"] } else { &["go", "go", "hit"] },
        );
        if has_event {
            keys.push(format!("on: {event}"));
        }
        let mut condition = String::new();
        if !one_in(rng, if has_event { 2 } else { 8 }) {
            let reads_field = self.is_rich && has_event && event == "hit" && rng.bool();
            condition = if reads_field {
                format!("power == {}", rng.usize(..2))
            } else {
                self.condition(rng, !has_event)
            };
            keys.push(format!("when: {condition}"));
        }
        if self.has_time && one_in(rng, 3) {
            keys.push(format!(
                "after: {}",
                pick(rng, &["1 tick", "2 ticks", "0.25", "500ms", "0.95"])
            ));
        } else if self.is_rich && self.has_time && one_in(rng, 4) {
            let is_signal = |word: &str| matches!(word, "t" | "u" | "pressed" | "released");
            let can_count = !has_event && !condition.split([' ', '(', ')']).any(is_signal);
            let key = if can_count && rng.bool() { "for" } else { "before" };
            keys.push(format!("{key}: {}", pick(rng, &["1 tick", "0.15", "3 ticks", "0.9"])));
        }
        let kinds: &[&str] = match self.has_stack {
            true => &["to", "to", "push", "push", "pop", "pop", "reset", "do"],
            false => &["to", "to", "to", "to", "to", "to", "do"],
        };
        let kind = pick(rng, kinds);
        match kind {
            "pop" => keys.push("pop: true".to_owned()),
            "do" => {}
            _ => {
                let top = format!("s{}", pick(rng, &self.children(None)));
                keys.push(format!("{kind}: {}", if kind == "push" { top } else { state(rng) }));
                let extras = ["plays: slide", "with: {pace: 7}"];
                keys.extend(extras.into_iter().filter(|_| one_in(rng, 10)).map(str::to_owned));
            }
        }
        if kind == "do" || one_in(rng, 4) {
            keys.push(format!("do: {}", self.actions(rng)));
        }
        keys
    }

    fn condition(&self, rng: &mut Rng, has_edges: bool) -> String {
        let shape = rng.usize(..12);
        let mut term = || self.term(rng, has_edges, false);
        match shape {
            0..=2 => format!("{} and {}", term(), term()),
            3 => format!("{} or {}", term(), term()),
            4 => format!("({} or {}) and {}", term(), term(), term()),
            5 => format!("else and {}", term()),
            _ => term(),
        }
    }

    fn term(&self, rng: &mut Rng, has_edges: bool, negates_triggers: bool) -> String {
        let (state, not) = (rng.usize(..self.states.len()), pick(rng, &["", "", "not "]));
        match rng.usize(..8) {
            0 | 1 if !self.timers.is_empty() => {
                let timer = self.timers[rng.usize(..self.timers.len())].0;
                return format!("{not}{}({timer})", pick(rng, &["running", "expired"]));
            }
            2 if self.is_rich && !self.children(Some(state)).is_empty() => {
                return format!("{not}finished(s{state})");
            }
            2 if self.is_rich => return format!("{not}in(s{state})"),
            _ => {}
        }
        let names: Vec<&str> = self.params.iter().chain(&self.vars).map(|it| it.0).collect();
        term_on(pick(rng, &names), rng, has_edges, negates_triggers)
    }

    fn actions(&self, rng: &mut Rng) -> String {
        let action = |rng: &mut Rng| {
            if !self.timers.is_empty() && rng.bool() {
                let timer = self.timers[rng.usize(..self.timers.len())].0;
                return format!("{} {timer}", pick(rng, &["start", "start", "start", "stop"]));
            }
            let signal = self.params.iter().find(|it| ["t", "u", "combo"].contains(&it.0));
            if let Some((signal, _)) = signal.filter(|_| self.is_rich && one_in(rng, 6)) {
                return format!("clear {signal}");
            }
            let choices: &[&str] = match self.vars.get(rng.usize(..=self.vars.len())) {
                Some(("flag", _)) => &["flag = true", "flag = false"],
                Some(("count", _)) => {
                    &["count += 1", "count += 1", "count -= 1", "count += 2", "count = 0"]
                }
                Some(("gold", _)) => {
                    &["gold += 5", "gold += 5", "gold += 10", "gold -= 15", "gold -= 3", "gold = 0"]
                }
                Some(("fuel", _)) => {
                    &["fuel -= 1", "fuel -= 1", "fuel -= 2", "fuel += 3", "fuel = 9"]
                }
                Some(_) => &["mode = low", "mode = mid", "mode = high"],
                None => &["beep", "flash"],
            };
            pick(rng, choices).to_owned()
        };
        let count = pick(rng, &[1, 1, 2]);
        format!("[{}]", (0..count).map(|_| action(rng)).collect::<Vec<_>>().join(", "))
    }

    /// A script with no expectations. It may break the machine's assumptions.
    pub fn script(&self, rng: &mut Rng, lines: usize) -> String {
        let line = |rng: &mut Rng| match rng.usize(..12) {
            0..=3 => match pick(rng, &self.params).0 {
                "n" => format!("set n = {}", rng.usize(..4)),
                "x" => format!("set x = {}", pick(rng, &FLOAT_SAMPLES)),
                "kind" => format!("set kind = {}", pick(rng, &["red", "green", "blue"])),
                "fire" => format!("{} fire", pick(rng, &["press", "release", "tap"])),
                name @ ("a" | "b") => format!("set {name} = {}", rng.bool()),
                name => format!("set {name}"),
            },
            4 | 5 => format!("send {}", pick(rng, &["go", "hit"])),
            6 => format!("tick {}", rng.usize(2..6)),
            _ => "tick".to_owned(),
        };
        (0..lines).map(|_| line(rng) + "\n").collect()
    }
}

fn term_on(name: &str, rng: &mut Rng, has_edges: bool, negates_triggers: bool) -> String {
    let order = pick(rng, &["<", "<=", ">", ">=", "==", "!="]);
    let equality = pick(rng, &["==", "==", "!="]);
    match name {
        "n" => format!("n {order} {}", rng.usize(..4)),
        "x" => format!("x {order} {}", rng.usize(1..3)),
        "count" => format!("count {order} {}", rng.usize(..3)),
        "gold" => format!("gold {order} {}", pick(rng, &[0, 10, 15, 17, 22, 30])),
        "fuel" => format!("fuel {order} {}", pick(rng, &[0, 0, 1, 4, 10])),
        "kind" => format!("kind {equality} {}", pick(rng, &["red", "green", "blue"])),
        "mode" => format!("mode {equality} {}", pick(rng, &["low", "mid", "high"])),
        "t" | "u" if !negates_triggers => name.to_owned(),
        "fire" if has_edges && rng.bool() => {
            pick(rng, &["pressed(fire)", "pressed(fire)", "released(fire)", "not pressed(fire)"])
                .to_owned()
        }
        _ if one_in(rng, 3) => format!("not {name}"),
        _ => name.to_owned(),
    }
}
