//! In a worktree, a project's lesson file is there twice: in the main checkout, where new lessons
//! go, and on the worktree's own branch. Each lesson must count once.

use crate::Lesson;
use lessonbook_lessons::Entry;

/// `retired` is what the main checkout's archive holds.
pub(crate) fn merge(mut main: Vec<Lesson>, own: Vec<Lesson>, retired: &[Entry]) -> Vec<Lesson> {
    let mut only_here = Vec::new();
    for lesson in own {
        let teaching = lesson.entry.teaching();
        if retired.iter().any(|old| old.teaching() == teaching) {
            continue;
        }
        match main.iter().position(|twin| twin.id == lesson.id) {
            Some(twin) if has_all_of(&main[twin].entry, &lesson.entry) => continue,
            // It was edited on this branch.
            Some(twin) => drop(main.remove(twin)),
            None => {}
        }
        only_here.push(lesson);
    }
    main.extend(only_here);
    main
}

/// The main checkout's copy may since have gained a guard, a count or a mark.
fn has_all_of(main: &Entry, own: &Entry) -> bool {
    let (ours, theirs) = (own.written_triggers(), main.written_triggers());
    let has_triggers = ours
        .lines()
        .iter()
        .all(|line| theirs.lines().contains(line));
    let is_further_on = (main.is_guard() && !own.is_guard())
        || main.occurrences().map(|seen| seen.count) > own.occurrences().map(|seen| seen.count);
    is_further_on || (has_triggers && main.teaching() == own.teaching())
}
