//! Reading and writing whole files, for the command line and for build scripts.

pub mod machines;
pub mod overwrite;
pub mod paths;
#[cfg(feature = "cli")]
pub mod uri;

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

use crate::model::limits;

/// Every temporary file that has been made. Those that were finished are no longer at these paths.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Reads one byte past the size limit at most, which is enough to refuse the rest.
pub fn read_bounded(input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let most = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(expected.min(most) as usize + 1);
    input.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_bounded(file, size)
}

/// Whether `test` holds for any part of the file beyond the size limit. The parts overlap by more
/// than a header or a tag is long.
pub fn any_part_past_limit(path: &Path, test: impl Fn(&[u8]) -> bool) -> io::Result<bool> {
    const PART: u64 = 4 << 20;
    const OVERLAP: u64 = 4 << 10;
    let mut file = File::open(path)?;
    let mut part = Vec::new();
    for start in (limits::FILE_BYTES as u64..file.metadata()?.len()).step_by(PART as usize) {
        file.seek(SeekFrom::Start(start - OVERLAP))?;
        part.clear();
        (&file).take(OVERLAP + PART).read_to_end(&mut part)?;
        if test(&part) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `path` is a regular file that holds exactly `contents`.
pub fn holds(path: &Path, contents: &[u8]) -> bool {
    let has_size =
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == contents.len() as u64);
    has_size && fs::read(path).is_ok_and(|old| old == contents)
}

/// Replaces a file all at once, or leaves it alone if it is already right.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    if !is_open_stream(path) && holds(path, contents) {
        return Ok(());
    }
    write_with(path, |file| file.write_all(contents))
}

/// Replaces a file all at once by what `fill` writes. If that fails, the old file stays whole.
pub fn write_with<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<T, E>,
) -> Result<T, E> {
    let old = fs::metadata(path).ok();
    if is_open_stream(path) || old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe cannot be replaced, only written to.
        return fill(&mut File::options().append(true).open(path)?);
    }
    let path = behind_links(path);
    let mut temporary = temporary_beside(&path)?;
    let result = fill(temporary.as_file_mut())?;
    if let Some(old) = old {
        // Windows moves nothing over a read-only file.
        if cfg!(windows) && old.permissions().readonly() {
            fs::set_permissions(&path, temporary.as_file().metadata()?.permissions())?;
        } else {
            temporary.as_file().set_permissions(old.permissions())?;
        }
    }
    temporary.as_file().sync_data()?;
    // On Windows, this replaces a file that another program has open, as `persist` does not.
    let mut temporary = temporary.into_temp_path();
    fs::rename(&temporary, &path)?;
    temporary.disable_cleanup(true);
    Ok(result)
}

/// Whether it names a stream of this process, which may lead to a file that others write too.
pub fn is_open_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it))
}

/// The file to write in place of a link, even if it does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), target);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

/// Writes a new file all at once, and fails if there is one already.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = temporary_beside(path)?;
    temporary.write_all(contents)?;
    temporary.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    // Named in a missing folder's error, the temporary file would only confuse.
    fs::metadata(folder)?;
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut temporaries = temporaries();
    let temporary = tempfile::Builder::new().prefix(".fsm-").make_in(folder, create)?;
    temporaries.push(temporary.path().to_owned());
    Ok(temporary)
}

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what is half written, and lets no other file be started until `end_process` returns.
pub fn abandon_writes(end_process: impl FnOnce()) {
    let temporaries = temporaries();
    for path in temporaries.iter() {
        _ = fs::remove_file(path);
    }
    end_process();
}

/// Waits until no other fsm is editing a file beside `path`. The turn lasts as long as the result.
/// The lock is on the folder, since the file is replaced. None where that cannot be locked.
pub fn wait_for_turn(path: &Path) -> Option<File> {
    let folder = paths::real_folder(&behind_links(path));
    let lock = if cfg!(windows) {
        // Windows locks only files, so one stands in for the folder.
        let name = format!("fsm-{:x}.lock", FxBuildHasher.hash_one(&folder));
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(std::env::temp_dir().join(name))
    } else {
        File::open(folder)
    };
    lock.ok().filter(|it| it.lock().is_ok())
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
