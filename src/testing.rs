//! Seeded random machines and scripts, for property tests.

use fastrand::Rng;

/// How many seeds a property test tries. `FSM_SEEDS=20000 cargo test --release` digs deeper,
/// and `FSM_FIRST_SEED` starts elsewhere.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().and_then(|it| it.parse().ok());
    let first = number("FSM_FIRST_SEED").unwrap_or(0);
    first..first + number("FSM_SEEDS").unwrap_or(usual)
}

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
/// Every float in a sketch is compared with these, so they and their neighbours cover it.
pub const FLOAT_SAMPLES: [f32; 5] = [0.0, 1.0, 1.5, 2.0, 3.0];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn one_in(rng: &mut Rng, odds: usize) -> bool {
    rng.usize(..odds) == 0
}

impl Sketch {
    /// Each machine has a few of the features, so that all of its runs can be enumerated.
    pub fn random(rng: &mut Rng) -> Self {
        let (params, vars) = (rng.usize(1..=3), pick(rng, &[0, 0, 1, 1, 2]));
        let mut sketch = Self {
            params: rng.choose_multiple(PARAMS, params),
            vars: rng.choose_multiple(VARS, vars),
            states: vec![Vec::new(); pick(rng, &[1, 2, 2, 3, 3, 3, 4, 4])],
            transitions: Vec::new(),
            never: Vec::new(),
            assume: Vec::new(),
            has_stack: one_in(rng, 4),
            has_time: one_in(rng, 2),
            has_events: one_in(rng, 2),
        };
        if !sketch.has_stack && one_in(rng, 4) {
            sketch.params.push(("anim_done", ""));
        }
        sketch.states = (0..sketch.states.len()).map(|_| sketch.state(rng)).collect();
        sketch.transitions = (0..rng.usize(1..=7)).map(|_| sketch.transition(rng)).collect();
        if one_in(rng, 4) {
            let state = rng.usize(..sketch.states.len());
            let place = pick(rng, &["in", "not in"]);
            sketch.never.push(format!("{place}(s{state}) and {}", sketch.term(rng, false, true)));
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
        let mut text = format!(
            "initial: s0\ntick_rate: 10\nevents: [go, hit]\nparams:\n{}vars:\n{}states:\n",
            declared(&self.params),
            declared(&self.vars)
        );
        for (place, keys) in self.states.iter().enumerate() {
            text += &format!("  s{place}: {{{}}}\n", keys.join(", "));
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
        let has_event = self.has_events && one_in(rng, 2);
        if has_event {
            keys.push(format!("on: {}", pick(rng, &["go", "go", "hit"])));
        }
        if !one_in(rng, if has_event { 2 } else { 8 }) {
            keys.push(format!("when: {}", self.condition(rng, !has_event)));
        }
        if self.has_time && one_in(rng, 3) {
            keys.push(format!("after: {}", pick(rng, &["1 tick", "2 ticks", "0.25", "500ms"])));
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
                keys.push(format!("{kind}: {}", state(rng)));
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
        let names: Vec<&str> = self.params.iter().chain(&self.vars).map(|it| it.0).collect();
        term_on(pick(rng, &names), rng, has_edges, negates_triggers)
    }

    fn actions(&self, rng: &mut Rng) -> String {
        let action = |rng: &mut Rng| {
            let choices: &[&str] = match self.vars.get(rng.usize(..=self.vars.len())) {
                Some(("flag", _)) => &["flag = true", "flag = false"],
                Some(("count", _)) => {
                    &["count += 1", "count += 1", "count -= 1", "count += 2", "count = 0"]
                }
                Some(_) => &["mode = low", "mode = mid", "mode = high"],
                None => &["beep", "flash"],
            };
            pick(rng, choices)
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
