//! From the text of `fsm.config.yaml` to its settings.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::files::paths::IGNORES_CASE;

use super::settings::{MachineSettings, Settings};
use crate::formats::yaml::fields::{Fields, Reader, items};
use crate::formats::yaml::tree::{self, Node};
use crate::model::name::code;
use crate::model::{Problem, Rule, Text};

pub const KEYS: [&str; 4] = ["exclude", "allow", "deny", "machines"];
pub const MACHINE_KEYS: [&str; 6] = ["files", "machine", "assume", "never", "external", "allow"];

pub fn settings(text: &str) -> Result<Settings, Vec<Problem>> {
    let (root, problems) = tree::parse(text)?;
    let mut reader = Reader { problems };
    let fields = &mut reader.fields(root, "the configuration", &KEYS);
    let (allow, deny) = (rules(&mut reader, fields, "allow"), rules(&mut reader, fields, "deny"));
    for (rule, name) in &deny {
        if let Some((_, allowed)) = allow.iter().find(|(other, _)| other == rule) {
            let message = format!("`{rule}` is both allowed and denied");
            let problem = Problem::new(Rule::DuplicateName, name.span, message);
            reader.problems.push(problem.related(allowed.span, "allowed here"));
        }
    }
    let exclude = reader.list(fields, "exclude");
    let machines = fields.take("machines").map(items).unwrap_or_default();
    let settings = Settings {
        exclude: globs(&mut reader, &exclude),
        allow: allow.into_iter().map(|(rule, _)| rule).collect(),
        deny: deny.into_iter().map(|(rule, _)| rule).collect(),
        machines: machines.into_iter().map(|node| machine(&mut reader, node)).collect(),
    };
    reader.problems.sort_by_key(|problem| problem.span);
    if reader.problems.is_empty() { Ok(settings) } else { Err(reader.problems) }
}

fn machine(reader: &mut Reader, node: Node) -> MachineSettings {
    let (span, mistakes) = (node.span(), reader.problems.len());
    let fields = &mut reader.fields(node, "an entry of `machines`", &MACHINE_KEYS);
    let patterns = reader.list(fields, "files");
    if patterns.is_empty() && reader.problems.len() == mistakes {
        let problem = Problem::syntax(span, "this entry does not say which files it is for");
        reader
            .problems
            .push(problem.help("add `files`, such as `files: Assets/Player/*.controller`"));
    }
    MachineSettings {
        files: globs(reader, &patterns),
        patterns,
        machine: reader.optional(fields, "machine"),
        assume: reader.list(fields, "assume"),
        never: reader.list(fields, "never"),
        external: reader.list(fields, "external"),
        allow: rules(reader, fields, "allow").into_iter().map(|(rule, _)| rule).collect(),
    }
}

fn rules(reader: &mut Reader, fields: &mut Fields, key: &str) -> Vec<(Rule, Text)> {
    let mut rules = Vec::new();
    for name in reader.list(fields, key) {
        match Rule::written(&name.value, name.span) {
            Ok(rule) => rules.push((rule, name)),
            Err(problem) => reader.problems.push(problem),
        }
    }
    rules
}

fn globs(reader: &mut Reader, patterns: &[Text]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        // Windows shows paths with backslashes, and a folder is often written with a last slash.
        let path = pattern.value.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_matches('/');
        match GlobBuilder::new(path).literal_separator(true).case_insensitive(IGNORES_CASE).build()
        {
            Ok(glob) => _ = set.add(glob),
            Err(error) => {
                let message = format!("{} is not a glob: {}", code(&pattern.value), error.kind());
                reader.problems.push(Problem::syntax(pattern.span, message));
            }
        }
    }
    set.build().unwrap_or_else(|error| {
        let span = patterns.first().map(|pattern| pattern.span).unwrap_or_default();
        reader.problems.push(Problem::limit(span, format!("the globs cannot be used: {error}")));
        GlobSet::empty()
    })
}
