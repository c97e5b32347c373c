//! Finding a dismissed finding again. Our state has kept its id and its sessions, and no more.

use super::{Declined, Inbox, InboxItem};
use crate::scan;
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_detect::Finding;
use std::collections::BTreeSet;

impl Inbox {
    /// Takes back a dismissal. Returns the finding, if its transcripts still have it.
    pub fn restore(book: &Book, id: &str) -> Result<Option<Finding>> {
        let places = &book.places;
        let mut old = Self::read(places)?;
        old.dismissed.retain(|dismissed, _| dismissed == id);
        let item = old.dismissed(book).pop();
        Declined::remove(places, id)?;
        Self::update(places, |inbox| {
            inbox.dismissed.remove(id);
            inbox.items.extend(item.clone());
        })?;
        Ok(item.map(|item| item.finding))
    }

    /// The dismissed findings, as far as the transcripts that were noted for them still have them.
    pub fn dismissed(&self, book: &Book) -> Vec<InboxItem> {
        let mut reports = Vec::new();
        for session in BTreeSet::from_iter(self.dismissed.values().flatten()) {
            let path = self.transcripts.get(session).and_then(|it| it.find(book));
            // One that cannot be read is as good as gone.
            let findings = path.and_then(|path| scan::findings_in(book, &path).ok());
            reports.extend(findings.into_iter().flatten().map(|it| (session, it)));
        }
        // A correction in other words joins a finding only once that is there.
        let is_dismissed = |finding: &Finding| self.dismissed.contains_key(&finding.id);
        reports.sort_by_key(|(_, finding)| !is_dismissed(finding));
        let mut found = Self::default();
        for (session, finding) in reports {
            if is_dismissed(&finding) || found.position_of(&finding).is_some() {
                found.record_in(session, finding);
            }
        }
        found.items
    }
}
