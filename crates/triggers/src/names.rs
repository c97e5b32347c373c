//! The names by which globs know a file.

use lessonbook_decide::File;
use lessonbook_store::{Places, Project, real_path};
use lessonbook_text::nfc;
use std::path::{Path, PathBuf};

/// From the root of its checkout, if it is a file of this repository. Else from `~` and the top.
pub fn of(places: &Places, path: &Path) -> File {
    let path = path_clean::clean(path);
    let with_slashes = |path: &Path| nfc(&path.to_string_lossy()).replace('\\', "/");
    // The project's root is a real path, and the file's may lead through a link.
    let real = real_path(&path);
    let mut names = Vec::new();
    for path in [&path, &real] {
        let root = root_around(places, path);
        names.extend(path.strip_prefix(root).ok().map(with_slashes));
    }
    if names.is_empty() {
        names = vec![nfc(&places.show(&path)).into(), with_slashes(&path)];
    }
    names.dedup();
    File(names)
}

/// A worktree may lie inside this checkout, or beside it.
fn root_around(places: &Places, file: &Path) -> PathBuf {
    let root = &places.project.root;
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder != root);
    let top = folders.find(|folder| folder.join(".git").exists());
    let around = top.map(Project::around);
    let checkout = around.filter(|around| around.identity == places.project.identity);
    checkout.map_or_else(|| root.clone(), |checkout| checkout.root)
}
