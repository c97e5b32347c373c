//! The way back from a finding to the transcripts that it came from.

use lessonbook_book::Book;
use lessonbook_store::expand_tilde;
use lessonbook_text::Redacted;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Enough to find a transcript again. Its path would name the user's home, even below `~`: hosts
/// name a project's folder after the project's own path.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct TranscriptPlace {
    name: String,
    /// A folder above it, unless that is the host's own folder of transcripts.
    under: Option<Redacted>,
}

impl TranscriptPlace {
    pub fn of(book: &Book, path: &Path) -> Option<Self> {
        let places = &book.places;
        let path = std::path::absolute(path).ok()?;
        let name = path.file_name()?.to_str()?.to_owned();
        if path.starts_with(book.host.transcripts_folder(places)) {
            return Some(Self { name, under: None });
        }
        let home = places.home.as_deref();
        let from_home = home.and_then(|home| path.strip_prefix(home).ok());
        let path = from_home.map_or(path.clone(), |rest| Path::new("~").join(rest));
        let user = home.and_then(|home| home.file_name()?.to_str());
        let names_nobody = |folder: &&str| {
            user.is_none_or(|user| !folder.contains(user))
                && Redacted::new(folder).as_str() == *folder
        };
        // A search from the root of the disk would never end.
        let folders = path.ancestors().skip(1).filter(|at| at.parent().is_some());
        let folder = folders.filter_map(Path::to_str).find(names_nobody)?;
        Some(Self {
            name,
            under: Some(Redacted::new(folder)),
        })
    }

    pub fn find(&self, book: &Book) -> Option<PathBuf> {
        let folder = match &self.under {
            Some(folder) => expand_tilde(folder.as_str().into()),
            None => book.host.transcripts_folder(&book.places),
        };
        let beside = folder.join(&self.name);
        if beside.is_file() {
            return Some(beside);
        }
        let mut all = book.host.transcripts_in(&folder).into_iter();
        all.find(|path| path.ends_with(&self.name))
    }
}
