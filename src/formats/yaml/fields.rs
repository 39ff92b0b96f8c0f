//! Takes scalars, lists and keyed fields out of nodes, noting each one of the wrong shape.

use super::syntax::{ODD_SPACE_HELP, is_odd_space};
use super::tree::Node;
use crate::model::name::{code, nearest};
use crate::model::value::parse_bool;
use crate::model::{Problem, Rule, Span, Text, limits};

/// Words from other tools, and the key that does their job here.
const SYNONYMS: [(&str, &str); 27] = [
    ("if", "when"),
    ("guard", "when"),
    ("cond", "when"),
    ("condition", "when"),
    ("event", "on"),
    ("trigger", "on"),
    ("target", "to"),
    ("source", "from"),
    ("action", "do"),
    ("actions", "do"),
    ("delay", "after"),
    ("start", "initial"),
    ("animation", "plays"),
    ("entry", "enter"),
    ("parameters", "params"),
    ("variables", "vars"),
    ("description", "doc"),
    ("value", "default"),
    ("duration", "lasts"),
    ("for", "lasts"),
    ("during", "for"),
    ("held", "for"),
    ("until", "before"),
    ("within", "before"),
    ("children", "states"),
    ("substates", "states"),
    ("regions", "states"),
];

/// Keys that other tools put in a place, or that belong to another one here: what has the key,
/// the keys, and what to write instead.
const MISPLACED: [(&str, &[&str], &str); 9] = [
    (
        "a state",
        &["transitions", "on", "after", "always"],
        "every transition goes in the top-level `transitions`, with this state as its `from`",
    ),
    (
        "a state",
        &["timers", "params", "vars", "consts", "events"],
        "declare these at the top level; a timer takes `in: STATE`",
    ),
    ("a state", &["parent"], "put this state under the `states` of its parent"),
    ("a state", &["type"], "write `parallel: true`, `history: true` or `final: true`"),
    ("a transition", &["start", "stop", "clear"], "that is an action, as in `do: start cooldown`"),
    ("a transition", &["in"], "write `when: in(STATE)`"),
    ("a transition", &["history", "instant"], "that is a key of the target state"),
    (
        "a timer",
        &["repeat", "loop", "every"],
        "to repeat something, give a transition `for: 1s` and `do`",
    ),
    (
        "a definition",
        &["parallel", "history"],
        "that is a key of a state: put the others within one",
    ),
];

const COMMA_HELP: &str = "within `{ }` a comma ends the value: write a list as `[a, b]`";
pub const INNER_STATES_HELP: &str = "states within a state go under its `states`";

/// The entries of a map whose keys are fixed.
pub struct Fields {
    entries: Vec<(&'static str, Span, Node)>,
    /// It had a key that could not be placed, which may be what seems to be missing.
    pub has_stray_key: bool,
}

impl Fields {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|(name, ..)| *name == key).map(|(.., node)| node)
    }

    pub fn take(&mut self, key: &str) -> Option<Node> {
        let place = self.entries.iter().position(|(name, ..)| *name == key)?;
        Some(self.entries.swap_remove(place).2)
    }

    pub fn span_of(&self, key: &str) -> Option<Span> {
        self.entries.iter().find(|(name, ..)| *name == key).map(|&(_, span, _)| span)
    }
}

pub struct Reader {
    pub problems: Vec<Problem>,
}

impl Reader {
    /// Whether so much is wrong that looking further helps nobody.
    pub fn is_hopeless(&self) -> bool {
        self.problems.len() > limits::PROBLEMS
    }

    pub fn wrong_shape(&mut self, node: &Node, what: &str, wanted: &str) {
        // A value that was refused has left a gap, which is no second mistake.
        if self.is_hopeless() || self.problems.iter().any(|it| it.span == node.span()) {
            return;
        }
        let found = match node {
            Node::Scalar(text) => code(&text.value),
            Node::Null(_) => "nothing".to_owned(),
            Node::List(..) => "a list".to_owned(),
            Node::Map(..) => "a map".to_owned(),
        };
        let message = format!("expected {wanted} for {what}, found {found}");
        self.problems.push(Problem::mismatch(node.span(), message));
    }

    /// Runs `read`, and gives `help` to each mistake that it finds and that has none.
    pub fn with_help<T>(&mut self, help: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.problems.len();
        let value = read(self);
        for problem in &mut self.problems[known..] {
            problem.help.get_or_insert_with(|| help.to_owned());
        }
        value
    }

    /// A misspelt key is reported and then read as the one meant, so that it is one mistake.
    pub fn fields(&mut self, node: Node, what: &str, keys: &[&'static str]) -> Fields {
        let mut fields = Fields { entries: Vec::new(), has_stray_key: false };
        let mut strays = Vec::new();
        for (key, value) in self.entries(node, what) {
            let Some(&known) = keys.iter().find(|&&known| known == key.value) else {
                strays.push((key, value));
                continue;
            };
            match fields.span_of(known) {
                Some(_) if self.is_hopeless() => {}
                Some(first) => {
                    let message = format!("the key `{known}` is repeated");
                    let problem = Problem::new(Rule::DuplicateName, key.span, message);
                    self.problems.push(problem.related(first, "first given here"));
                }
                None => fields.entries.push((known, key.span, value)),
            }
        }
        for (key, value) in strays {
            if self.is_hopeless() {
                break;
            }
            let meant = self.unknown_key(&key, &value, what, keys);
            match meant.filter(|&meant| fields.span_of(meant).is_none()) {
                Some(meant) => fields.entries.push((meant, key.span, value)),
                None => fields.has_stray_key = true,
            }
        }
        fields
    }

    fn unknown_key(
        &mut self,
        key: &Text,
        value: &Node,
        what: &str,
        keys: &[&'static str],
    ) -> Option<&'static str> {
        let synonym =
            SYNONYMS.iter().find(|(word, meant)| *word == key.value && keys.contains(meant));
        let unprefixed = key.value.strip_prefix("on_").unwrap_or(&key.value);
        let meant = synonym.map(|&(_, meant)| meant).or(nearest(unprefixed, keys.iter().copied()));
        let is_bare = matches!(value, Node::Null(_));
        let is_misplaced = |(place, keys, _): &&(&str, &[&str], &str)| {
            *place == what && keys.contains(&key.value.as_str())
        };
        let advice = MISPLACED.iter().find(is_misplaced).map(|&(.., advice)| advice);
        let may_be_state = what == "a state" && (matches!(value, Node::Map(..)) || is_bare);
        let (help, meant) = match meant {
            _ if advice.is_some() => (advice.unwrap_or_default().to_owned(), None),
            _ if key.value.contains(is_odd_space) => {
                (format!("it has a character that only looks like a space: {ODD_SPACE_HELP}"), None)
            }
            _ if is_bare && key.value.contains(':') => {
                ("put a space after the `:`".to_owned(), None)
            }
            Some(meant) => (format!("did you mean `{meant}`?"), Some(meant).filter(|_| !is_bare)),
            None if is_bare && key.value.starts_with(|c: char| c.is_ascii_digit()) => {
                ("within `{ }` a comma ends the value: write a fraction as `1.5`".to_owned(), None)
            }
            None if is_bare && may_be_state => (format!("{COMMA_HELP}; {INNER_STATES_HELP}"), None),
            None if is_bare => (COMMA_HELP.to_owned(), None),
            None if may_be_state => {
                (format!("{INNER_STATES_HELP}; the keys are {}", all_of(keys)), None)
            }
            None => (format!("the keys are {}", all_of(keys)), None),
        };
        let message = format!("{what} has no key {}", code(&key.value));
        let problem = Problem::new(Rule::UnknownKey, key.span, message).help(help);
        self.problems.push(match meant {
            Some(meant) => problem.meant(
                meant,
                nearest(&key.value, keys.iter().copied().filter(|&it| it != meant)).is_none(),
            ),
            None => problem,
        });
        meant
    }

    /// The entries of a map whose keys are names.
    pub fn entries(&mut self, node: Node, what: &str) -> Vec<(Text, Node)> {
        match node {
            Node::Map(entries, _) => entries,
            Node::Null(_) => Vec::new(),
            Node::List(items, _) if items.is_empty() => Vec::new(),
            other => {
                self.wrong_shape(&other, what, "a map");
                Vec::new()
            }
        }
    }

    /// The entries of a map, or of a list of names and maps.
    pub fn named_entries(&mut self, node: Node, what: &str) -> Vec<(Text, Node)> {
        let mut entries = Vec::new();
        for item in items(node) {
            match item {
                Node::Scalar(name) | Node::Null(name) => {
                    let nothing = Node::Null(Text::new("", name.span));
                    entries.push((name, nothing));
                }
                other => entries.extend(self.entries(other, what)),
            }
        }
        entries
    }

    /// A map from names to scalars.
    pub fn pairs(&mut self, fields: &mut Fields, key: &str) -> Vec<(Text, Text)> {
        fields.take(key).map(|node| self.pairs_in(node, &code(key))).unwrap_or_default()
    }

    pub fn pairs_in(&mut self, node: Node, what: &str) -> Vec<(Text, Text)> {
        let entries = self.entries(node, what).into_iter();
        let pair = |(name, value): (Text, Node)| {
            let value = self.scalar(value, &name.value)?;
            Some((name, value))
        };
        entries.filter_map(pair).collect()
    }

    /// `null` is a name like any other here. `key` is for the message.
    pub fn scalar(&mut self, node: Node, key: &str) -> Option<Text> {
        match node {
            Node::Scalar(text) => Some(text),
            Node::Null(text) if !text.value.is_empty() => Some(text),
            other => {
                self.wrong_shape(&other, &code(key), "one value");
                None
            }
        }
    }

    /// A scalar that has to have a value if its key is there.
    pub fn text(&mut self, fields: &mut Fields, key: &str) -> Option<Text> {
        self.scalar(fields.take(key)?, key)
    }

    /// A scalar for which nothing, or `null`, is the same as leaving its key out.
    pub fn optional(&mut self, fields: &mut Fields, key: &str) -> Option<Text> {
        match fields.take(key)? {
            Node::Null(_) => None,
            node => self.scalar(node, key),
        }
    }

    pub fn texts(&mut self, fields: &mut Fields, key: &str) -> Option<Vec<Text>> {
        let items = items(fields.take(key)?).into_iter();
        Some(items.filter_map(|item| self.scalar(item, key)).collect())
    }

    pub fn list(&mut self, fields: &mut Fields, key: &str) -> Vec<Text> {
        self.texts(fields, key).unwrap_or_default()
    }

    pub fn flag(&mut self, fields: &mut Fields, key: &str) -> bool {
        let Some(text) = self.text(fields, key) else { return false };
        parse_bool(&text.value).unwrap_or_else(|| {
            self.wrong_shape(&Node::Scalar(text), &code(key), "`true` or `false`");
            // Whoever wrote the key most likely meant to turn it on.
            true
        })
    }
}

/// Unlike a machine's names, keys are few enough to list whole.
fn all_of(keys: &[&str]) -> String {
    let keys: Vec<String> = keys.iter().map(|key| code(key)).collect();
    match keys.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => keys.concat(),
    }
}

/// The items of a list. A single item may stand alone.
pub fn items(node: Node) -> Vec<Node> {
    match node {
        Node::List(items, _) => items,
        Node::Null(_) => Vec::new(),
        single => vec![single],
    }
}
