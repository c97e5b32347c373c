//! Reading, replacing and locking one file.

use crate::StoreError;
use crate::error::Doing;
use fs_err::{self as fs, File, OpenOptions};
use fs2::FileExt;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Hosts themselves skip an instruction file above this size.
const LARGEST_TEXT: u64 = 4 * 1024 * 1024;
/// Far longer than any writer holds a lock, and far shorter than the host waits for a hook.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// Most locks are free again within a millisecond, so the pauses between tries start short.
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// Long enough for a scan of a small file, and short enough to put several files back in time.
const LONGEST_USE: Duration = Duration::from_secs(1);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// Our state: private, and rebuilt if a crash loses it.
    Us,
    /// A person's file: flushed to disk before it takes the old one's place.
    User,
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>, StoreError> {
    let metadata = match fs::metadata(path) {
        Err(error) if is_absent(&error) => return Ok(None),
        other => other?,
    };
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file")).doing("read", path);
    }
    if metadata.len() > LARGEST_TEXT {
        return Err(StoreError::TooLarge(path.to_owned()));
    }
    // UTF-16 text in Latin letters is valid UTF-8, with a NUL for every other byte.
    let text = match String::from_utf8(fs::read(path)?) {
        Ok(text) if !text.contains('\0') => text,
        _ => return Err(StoreError::NotUtf8(path.to_owned())),
    };
    let is_markdown = path.extension().is_some_and(|kind| kind == "md");
    if is_markdown && !text.contains('\n') && text.trim_end().contains('\r') {
        return Err(StoreError::BareCarriageReturns(path.to_owned()));
    }
    Ok(Some(text))
}

/// At most the last `bytes` of a log or an output, which may begin in the middle of a line.
pub fn read_end(path: &Path, bytes: u64) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(ErrorKind::InvalidInput.into());
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(bytes)))?;
    let mut end = Vec::with_capacity(bytes.min(metadata.len()) as usize);
    file.take(bytes).read_to_end(&mut end)?;
    Ok(String::from_utf8_lossy(&end).into_owned())
}

/// What is in a folder. Nothing, if it cannot be read.
pub fn list_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Where `path` leads through any links, whether or not that exists yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    resolve_within(path, MOST_LINKS)
}

fn resolve_within(path: &Path, links_left: usize) -> io::Result<PathBuf> {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Err(error), Some(parent), Some(name)) if is_absent(&error) && links_left > 0 => {
            match path.read_link() {
                Ok(target) => resolve_within(&parent.join(target), links_left - 1),
                Err(_) => Ok(resolve_within(parent, links_left)?.join(name)),
            }
        }
        (result, ..) => result,
    }
}

/// Writes beside `path`, which is no link, and renames: a reader sees the old text or the new.
pub fn replace(path: &Path, text: &str, owner: Owner) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut builder = tempfile::Builder::new();
    builder.prefix(".lessonbook-").suffix(".tmp");
    if owner == Owner::User {
        // One writer runs at a time, so the name can be fixed, and the next writer clears
        // what a killed one left.
        builder.rand_bytes(0);
        fs::remove_file(folder.join(".lessonbook-.tmp")).ok();
        #[cfg(unix)]
        if !path.exists() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
    }
    let mut file = builder.tempfile_in(folder)?;
    file.as_file_mut().write_all(text.as_bytes())?;
    if owner == Owner::User {
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
    }
    let (_, written) = file.keep()?;
    let renamed = once_free(|| std::fs::rename(&written, path), is_open_elsewhere);
    renamed.inspect_err(|_| drop(fs::remove_file(&written)))
}

/// Tries `attempt` again while its file is in use, as it is for a moment when another hook, an
/// editor or a virus scanner reads it.
fn once_free(
    mut attempt: impl FnMut() -> io::Result<()>,
    is_in_use: fn(&io::Error) -> bool,
) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && started.elapsed() > LONGEST_USE => {
                let text = format!("{error}; if another program has it open, close it there");
                return Err(io::Error::new(error.kind(), text));
            }
            Err(error) if is_in_use(&error) => std::thread::sleep(LONGEST_PAUSE),
            result => return result,
        }
    }
}

/// Only Windows refuses to replace an open file.
fn is_open_elsewhere(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let code = error.raw_os_error();
    cfg!(windows) && matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| {
        let text = format!("cannot create {}: {error}", path.display());
        io::Error::new(error.kind(), text)
    })
}

/// Opens a file of our state, making its folder if need be.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    fs::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match options.open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            create_private_folder(path.parent().unwrap_or(path))?;
            options.open(path)
        }
        opened => opened,
    }
}

/// Adds a line to a file of our state in one write, so that it needs no lock.
pub fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut file = open_private(path, OpenOptions::new().append(true).create(true))?;
    file.write_all(format!("{line}\n").as_bytes())
}

/// Opens and locks a file of our state. The lock ends when the file is closed, also by a kill.
pub fn lock(path: &Path) -> Result<File, StoreError> {
    let file = open_private(path, OpenOptions::new().read(true).write(true).create(true))?;
    let started = Instant::now();
    loop {
        match FileExt::try_lock_exclusive(file.file()) {
            Err(error) if error.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {}
            result => return result.map(|()| file).doing("lock", path),
        }
        if started.elapsed() > LONGEST_WAIT {
            return Err(StoreError::Busy(path.to_owned()));
        }
        std::thread::sleep((started.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use io::ErrorKind::{NotFound, ResourceBusy};

    #[test]
    fn a_file_in_use_is_tried_again_and_any_other_fault_is_not() {
        let is_busy = |error: &io::Error| error.kind() == ResourceBusy;
        let after = |faults: Vec<io::ErrorKind>| {
            let mut faults = faults.into_iter();
            once_free(
                || faults.next().map_or(Ok(()), |kind| Err(kind.into())),
                is_busy,
            )
        };
        assert!(after(vec![ResourceBusy, ResourceBusy]).is_ok());
        assert_eq!(after(vec![NotFound]).unwrap_err().kind(), NotFound);
        let held = once_free(|| Err(ResourceBusy.into()), is_busy).unwrap_err();
        assert!(held.to_string().contains("another program has it open"));
    }
}
