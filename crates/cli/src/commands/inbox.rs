//! `lessonbook inbox`.

use crate::args::InboxOptions;
use crate::findings::{Waiting, strongest_first};
use crate::output::say;
use anyhow::Result;
use lessonbook_book::store::Project;
use lessonbook_book::{Book, Inbox};

pub fn run(book: Book, options: &InboxOptions) -> Result<()> {
    if options.retro {
        let session = book.agent().current_session();
        say(&lessonbook_hooks::retro::briefing(
            &book,
            session.as_deref(),
        )?);
        return Ok(());
    }
    let books = if options.all {
        every_project(&book)
    } else {
        vec![book]
    };
    let mut all = Vec::new();
    for Book { places, .. } in &books {
        let items = Inbox::read(places)?.waiting(places)?;
        all.extend(items.into_iter().map(|item| Waiting { places, item }));
    }
    if all.is_empty() && !options.format.json {
        say("Nothing waits. `lessonbook mine` searches past sessions.");
    }
    strongest_first(&mut all);
    for waiting in all {
        if options.format.json {
            waiting.print_json();
        } else if options.all {
            waiting.print_with_project();
        } else {
            waiting.print();
        }
    }
    Ok(())
}

fn every_project(book: &Book) -> Vec<Book> {
    let states = book.places.all_project_states().children().into_iter();
    states
        .filter_map(|state| state.read::<Inbox>().ok())
        .filter(|inbox| !inbox.project.as_os_str().is_empty())
        .map(|inbox| book.of_project(Project::of_past_session(&inbox.project)))
        .collect()
}
