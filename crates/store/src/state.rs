//! Our own state: versioned JSON files, each changed under a lock.

use crate::disk::Owner;
use crate::error::Doing;
use crate::{StoreError, disk, log};
use derive_more::{Deref, DerefMut};
use fs_err::{self as fs, File, OpenOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{self, Read, Seek, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;

const VERSION: u32 = 1;
/// No state of ours comes near this size, so a larger file is damaged, and is not read whole.
const LARGEST: u64 = 32 * 1024 * 1024;

/// The name of a state file that holds a `T`, and how it is kept.
pub struct StateFile<T> {
    name: &'static str,
    is_hot: bool,
    upgrade: fn(&mut Value),
    contents: PhantomData<T>,
}

impl<T> StateFile<T> {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            is_hot: false,
            upgrade: |_| {},
            contents: PhantomData,
        }
    }

    /// A file that is written on every turn is overwritten where it is, which is several times
    /// faster than a rename. A crash can then tear it, so it must hold nothing that would be
    /// missed.
    pub const fn hot(self) -> Self {
        Self {
            is_hot: true,
            ..self
        }
    }

    /// It brings what an earlier release wrote to today's form, if that no longer reads as it is.
    pub const fn upgraded_by(self, upgrade: fn(&mut Value)) -> Self {
        Self { upgrade, ..self }
    }
}

pub trait Stored: Default + Serialize + DeserializeOwned {}
impl<T: Default + Serialize + DeserializeOwned> Stored for T {}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

/// A folder of our state. It is made when something is first put in it.
#[derive(Debug, Clone)]
pub struct StateFolder(PathBuf);

/// State that nothing else can change until this is dropped.
#[derive(Deref, DerefMut)]
pub struct Locked<T> {
    #[deref]
    #[deref_mut]
    value: T,
    saved: Vec<u8>,
    lock: File,
    path: PathBuf,
    is_hot: bool,
}

impl StateFolder {
    pub fn root(config: &Path) -> Self {
        Self(config.join("lessonbook"))
    }

    pub fn child(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    pub fn children(&self) -> Vec<Self> {
        disk::list_folder(&self.0).map(Self).collect()
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has<T>(&self, file: StateFile<T>) -> bool {
        self.0.join(file.name).exists()
    }

    /// The state as it stands. Absent or damaged state is the default, and no file is made.
    pub fn read<T: Stored>(&self, file: StateFile<T>) -> Result<T, StoreError> {
        let path = self.0.join(file.name);
        if !path.is_file() {
            return Ok(T::default());
        }
        let opened = if file.is_hot {
            disk::lock(&path).or_else(|_| File::open(&path))
        } else {
            File::open(&path)
        };
        Ok(decode(file, &read_all(&opened?)?, &path)?.unwrap_or_default())
    }

    /// Damaged state is logged, and starts again from the default.
    pub fn lock<T: Stored>(&self, file: StateFile<T>) -> Result<Locked<T>, StoreError> {
        let path = self.0.join(file.name);
        if path.is_dir() {
            fs::remove_dir_all(&path)?;
        }
        let is_hot = file.is_hot;
        let beside = path.with_extension("lock");
        let lock = disk::lock(if is_hot { &path } else { &beside })?;
        let saved = if is_hot {
            read_all(&lock)?
        } else if path.is_file() {
            read_all(&File::open(&path)?)?
        } else {
            Vec::new()
        };
        let value = decode(file, &saved, &path)?.unwrap_or_else(|| {
            let fault = "was damaged, and has been started afresh";
            log::record("state", &format!("{} {fault}", path.display()));
            T::default()
        });
        Ok(Locked {
            value,
            saved,
            lock,
            path,
            is_hot,
        })
    }

    pub fn update<T: Stored, R>(
        &self,
        file: StateFile<T>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R, StoreError> {
        let mut state = self.lock(file)?;
        let result = change(&mut state);
        state.save().map(|()| result)
    }

    /// True for the one caller that first claims `name`.
    pub fn claim(&self, name: &str) -> Result<bool, StoreError> {
        let path = self.0.join(name);
        match disk::open_private(&path, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(error.into()),
            Ok(_) => Ok(true),
        }
    }

    pub fn append(&self, name: &str, line: &str) -> Result<(), StoreError> {
        Ok(disk::append(&self.0.join(name), line)?)
    }

    pub fn appended(&self, name: &str) -> Result<String, StoreError> {
        match File::open(self.0.join(name)) {
            Err(error) if disk::is_absent(&error) => Ok(String::new()),
            file => Ok(String::from_utf8_lossy(&read_all(&file?)?).into()),
        }
    }

    /// Text that can be made again, and so needs no lock and no version.
    pub fn cached(&self, name: &str) -> Option<String> {
        disk::read_text(&self.0.join(name)).ok()?
    }

    pub fn cache(&self, name: &str, text: &str) -> Result<(), StoreError> {
        let path = self.0.join(name);
        disk::create_private_folder(&self.0)?;
        disk::replace(&path, text, Owner::Us).doing("write", &path)
    }

    /// Removes the subfolders in which nothing has changed for `age`.
    pub fn prune(&self, age: Duration) {
        let is_old = |path: &Path| {
            let changed = path.metadata().and_then(|file| file.modified());
            changed.is_ok_and(|at| at.elapsed().is_ok_and(|since| since > age))
        };
        for folder in disk::list_folder(&self.0) {
            if is_old(&folder) && disk::list_folder(&folder).all(|file| is_old(&file)) {
                fs::remove_dir_all(&folder).ok();
            }
        }
    }
}

fn read_all(file: &File) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len().min(LARGEST);
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `None` if the bytes are damaged.
fn decode<T: Stored>(
    file: StateFile<T>,
    bytes: &[u8],
    path: &Path,
) -> Result<Option<T>, StoreError> {
    if bytes.is_empty() {
        return Ok(Some(T::default()));
    }
    if let Ok(state) = serde_json::from_slice::<Versioned<T>>(bytes)
        && state.version == VERSION
    {
        return Ok(Some(state.data));
    }
    let mut state: Value = serde_json::from_slice(bytes).unwrap_or_default();
    match state["version"].as_u64() {
        Some(version) if version > VERSION.into() => Err(StoreError::Newer(path.to_owned())),
        Some(version) if version == u64::from(VERSION) => {
            (file.upgrade)(&mut state["data"]);
            Ok(T::deserialize(&state["data"]).ok())
        }
        _ => Ok(None),
    }
}

impl<T: Stored> Locked<T> {
    /// Writes only if something has changed.
    pub fn save(&mut self) -> Result<(), StoreError> {
        let (version, data) = (VERSION, &self.value);
        let text = serde_json::to_string(&Versioned { version, data });
        let text = text.map_err(io::Error::from).doing("write", &self.path)?;
        if text.as_bytes() == self.saved {
            return Ok(());
        }
        if self.is_hot {
            self.lock.rewind()?;
            self.lock.write_all(text.as_bytes())?;
            if text.len() < self.saved.len() {
                self.lock.set_len(text.len() as u64)?;
            }
        } else {
            disk::replace(&self.path, &text, Owner::Us).doing("write", &self.path)?;
        }
        self.saved = text.into_bytes();
        Ok(())
    }
}
