//! A machine as lint sees it, for the other tasks that have to agree with lint.

use std::path::Path;

use super::Error;
use super::input::Loaded;
use crate::formats::Definition;
use crate::model::Rule;
use crate::project::config::Configs;

/// Gives `definition` what the configuration of its `file` says of it. Returns whether that
/// excludes the file.
pub fn configure(definition: &mut Definition, file: &Path) -> Result<bool, Error> {
    let configs = Configs::find(&[file.to_owned()], None)?;
    let Some(config) = configs.of(file) else { return Ok(false) };
    config.entries_for(file).for_each(|entry| entry.apply(definition, &[]));
    let is_allowed = |rule: &&Rule| !config.settings.deny.contains(rule);
    definition.machine.allow.extend(config.settings.allow.iter().filter(is_allowed));
    Ok(config.excludes(file))
}

/// As `configure`. A `never` that a script breaks in an excluded file is no finding of lint's.
pub fn for_scripts(loaded: Loaded, file: &Path) -> Result<Loaded, Error> {
    let mut definition = Definition { draft: loaded.draft, machine: loaded.machine };
    if configure(&mut definition, file)? {
        definition.machine.allow.push(Rule::InvariantViolated);
    }
    Ok(Loaded { draft: definition.draft, machine: definition.machine, ..loaded })
}
