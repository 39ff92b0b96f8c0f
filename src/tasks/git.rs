//! What git knows of the files that have changed since a revision.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Error;
use super::input::display_name;
use crate::model::name::code;

/// A folder of a repository, and a commit to compare it with.
pub struct Since {
    folder: PathBuf,
    commit: String,
}

/// Both are below the folder. One that is missing is of a file that was added or deleted.
pub struct Changed {
    pub old: Option<PathBuf>,
    pub new: Option<PathBuf>,
}

impl Since {
    pub fn new(folder: &Path, revision: &str) -> Result<Self, Error> {
        let mut since = Self { folder: folder.to_owned(), commit: String::new() };
        let is_shallow = since.git(&["rev-parse", "--is-shallow-repository"])?.starts_with(b"true");
        let wanted = format!("{revision}^{{commit}}");
        let Ok(commit) = since.git(&["rev-parse", "--verify", "--end-of-options", &wanted]) else {
            let (name, help) = (
                code(revision),
                "name a branch, a tag or a commit, such as `origin/main` or `HEAD`",
            );
            return Err(match is_shallow {
                true => Error::with_help(
                    format!("this clone is shallow, and has no commit {name}"),
                    "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`",
                ),
                false => Error::with_help(format!("git knows no commit {name}"), help),
            });
        };
        since.commit = String::from_utf8_lossy(&commit).trim().to_owned();
        Ok(since)
    }

    /// Of the files at or below `name` as they are on disk, tracked or not.
    pub fn changed(&self, name: &str) -> Result<Vec<Changed>, Error> {
        let tracked = self.git(&[
            "diff",
            "--name-status",
            "-z",
            "--find-renames",
            "--relative",
            &self.commit,
            "--",
            name,
        ])?;
        let (tracked, mut changed) = (String::from_utf8_lossy(&tracked), Vec::new());
        let mut fields = tracked.split_terminator('\0');
        while let (Some(status), Some(path)) = (fields.next(), fields.next().map(PathBuf::from)) {
            changed.push(match status.chars().next() {
                Some('A') => Changed { old: None, new: Some(path) },
                Some('D') => Changed { old: Some(path), new: None },
                Some('R') => Changed { old: Some(path), new: fields.next().map(PathBuf::from) },
                _ => Changed { old: Some(path.clone()), new: Some(path) },
            });
        }
        let untracked =
            self.git(&["ls-files", "--others", "--exclude-standard", "-z", "--", name])?;
        let untracked = String::from_utf8_lossy(&untracked);
        changed.extend(
            untracked.split_terminator('\0').map(|it| Changed { old: None, new: Some(it.into()) }),
        );
        Ok(changed)
    }

    /// As a checkout would have it, so that Git LFS gives the file and not its pointer.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        self.git(&["cat-file", "--filters", &format!("{}:./{}", self.commit, display_name(path))])
    }

    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        let mut command = Command::new("git");
        command
            .env("LC_ALL", "C")
            .arg("--literal-pathspecs")
            .arg("-C")
            .arg(dunce::simplified(&self.folder))
            .args(arguments);
        let output =
            command.output().map_err(|error| Error::file("run", Path::new("git"), &error))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        match complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ") {
            _ if output.status.success() => Ok(output.stdout),
            cause if cause.starts_with("not a git repository") => Err(Error::with_help(
                format!(
                    "the folder {} is not in a git repository",
                    code(&display_name(&self.folder))
                ),
                "to compare two files, run `fsm diff OLD NEW`",
            )),
            cause => Err(Error::new(format!("git failed: {cause}"))),
        }
    }
}
