//! Paths inside text.

use std::path::{MAIN_SEPARATOR, Path};

/// Forward slashes need no escape in JSON or in a shell, and work on Windows too.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `text` with `new` wherever a path starts with `folder`. An empty `new` makes those paths
/// relative.
pub fn replace_folder(text: &str, folder: &str, new: &str) -> String {
    let folder = folder.trim_end_matches(['/', '\\']);
    if folder.is_empty() {
        return text.to_owned();
    }
    let mut replaced = replace_spelling(text, folder, new);
    if folder.contains('\\') {
        replaced = replace_spelling(&replaced, &folder.replace('\\', "/"), new);
    }
    replaced
}

fn replace_spelling(text: &str, folder: &str, new: &str) -> String {
    // `contains` is several times faster than `match_indices`.
    if !text.contains(folder) {
        return text.to_owned();
    }
    let mut replaced = String::new();
    let mut copied_to = 0;
    for (start, _) in text.match_indices(folder) {
        let end = start + folder.len();
        let rest = &text[end..];
        let runs_on = rest.trim_start_matches('.').starts_with(is_in_name);
        if start < copied_to || runs_on || text[..start].ends_with(is_in_name) {
            continue;
        }
        replaced += &text[copied_to..start];
        let inside = rest.strip_prefix(['/', '\\']);
        let names_a_file = inside.is_some_and(|name| {
            name.starts_with(|c: char| c.is_alphanumeric() || "._*".contains(c))
        });
        copied_to = end;
        match new {
            "" if names_a_file => copied_to += 1,
            "" => replaced.push('.'),
            _ => replaced += new,
        }
    }
    replaced + &text[copied_to..]
}

/// Only ASCII, since a Korean or Japanese particle follows a path with no space.
fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_folders_are_replaced() {
        let text = "cd /h/kim && cat /h/kim/a.txt /h/kim2/b /x/h/kim/c in /h/kim.";
        assert_eq!(
            replace_folder(text, "/h/kim/", "~"),
            "cd ~ && cat ~/a.txt /h/kim2/b /x/h/kim/c in ~."
        );
        assert_eq!(replace_folder("cd /p; ls /p/src", "/p", ""), "cd .; ls src");
        assert_eq!(replace_folder(r"C:\U\a C:/U/b", r"C:\U", "~"), r"~\a ~/b");
        assert_eq!(replace_folder("/a", "/", "~"), "/a");
    }
}
