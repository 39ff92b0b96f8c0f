//! `--witness-dir`: each witness as a script that `fsm test` runs.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Linted;
use crate::cli::error::Error;
use crate::cli::input::{display_name, is_stdin};
use crate::cli::output::Writer;
use crate::lint::Finding;
use crate::model::name::printable;
use crate::script::parse::MachineLine;
use crate::tasks::paths::seen_from;
use crate::tasks::test::WITNESS_MARK;
use crate::{files, formats};

pub fn save(folder: &Path, linted: &mut [Linted], writer: Writer) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| Error::file("create", folder, &error))?;
    let mut namer = Namer { folder, used: FxHashMap::default() };
    for file in linted {
        let stem: String = formats::default_name(&file.path).chars().take(40).collect();
        for entry in &mut file.report.entries {
            let Finding { rule, message, witness: Some(witness), .. } = &entry.finding else {
                continue;
            };
            let path = namer.free_path(&format!("{stem}-{rule}"));
            let name = entry.machine.as_deref().filter(|_| file.has_several);
            let machine = match is_stdin(&file.path) {
                true => "# With --stdin-filename, this line would name the machine.".to_owned(),
                false => MachineLine::spell(&seen_from(&path, &file.path), name),
            };
            let script =
                format!("{WITNESS_MARK}{rule}: {}\n{machine}\n{witness}", printable(message));
            writer.write(&path, script.as_bytes())?;
            entry.witness_file = Some(display_name(&path));
        }
    }
    Ok(())
}

struct Namer<'a> {
    folder: &'a Path,
    /// By stem in lower case, as names that differ only in case are one file on some systems.
    used: FxHashMap<String, usize>,
}

impl Namer<'_> {
    /// Passes over the scripts that someone else wrote.
    fn free_path(&mut self, stem: &str) -> PathBuf {
        let count = self.used.entry(stem.to_lowercase()).or_default();
        loop {
            *count += 1;
            let suffix = if *count == 1 { String::new() } else { format!("-{count}") };
            let path = self.folder.join(format!("{stem}{suffix}.sim"));
            let is_witness = |bytes: Vec<u8>| bytes.starts_with(WITNESS_MARK.as_bytes());
            if !path.exists() || files::read(&path).is_ok_and(is_witness) {
                return path;
            }
        }
    }
}
