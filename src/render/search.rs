//! `gates search`, for people.

use super::text::or_blank;
use super::{Page, count};
use crate::query::search::{SearchResult, SearchRow};

pub fn search(page: &mut Page, names: &[SearchRow], notes: &[SearchResult]) {
    if !names.is_empty() {
        page.heading(2, &count(names.len(), "name"));
    }
    for found in names {
        let kind = or_blank(found.kind.map(|kind| kind.noun()));
        let (name, status) = (or_blank(found.name.as_ref()), or_blank(found.status.as_ref()));
        page.item(&format!("{name} ({kind}): {status}"), None);
        let title = or_blank(found.kep_title.as_ref().map(|title| format!(": {title}")));
        let kep = or_blank(found.kep.map(|kep| format!(" (KEP-{kep}{title})")));
        let about = format!("{}{kep}", found.text);
        if !about.is_empty() {
            page.passage(&[about.trim().to_owned()]);
        }
    }
    if !names.is_empty() && !notes.is_empty() {
        page.heading(2, &count(notes.len(), "note"));
    }
    for (note, pieces) in notes {
        let mut head =
            vec![note.release.to_string() + if note.prerelease { " (pre-release)" } else { "" }];
        head.extend(note.action_required.then(|| "ACTION REQUIRED".to_owned()));
        head.extend((!note.sigs.is_empty()).then(|| format!("SIG {}", note.sigs.join(", "))));
        let place = || format!("{}:{}", or_blank(note.source.as_ref()), or_blank(note.line));
        head.push(note.pr.map_or_else(place, |pr| format!("#{pr}")));
        page.item(&head.join(" · "), note.pr_url.as_deref());
        page.passage(pieces);
    }
    if names.is_empty() && notes.is_empty() {
        page.line("Nothing matches.");
    }
}
