//! Ranked search of the gates and metrics, and of the imported notes.

use std::collections::HashSet;

use anyhow::Result;

use super::history::status;
use super::name_search::{MatchedSubject, search_names};
use super::{Catalog, row};
use crate::model::{Kind, Minor, Release};
use crate::store::{Database, MATCH_END, MATCH_START};

pub struct NoteFilter {
    pub from: Option<Minor>,
    pub to: Option<Minor>,
    pub sig: Option<String>,
    pub action_required: bool,
}

row! {
    /// A note; or, with a `name`, a gate or metric in the last release that has it.
    pub struct SearchRow {
        project: String,
        version: Minor,
        release: Release,
        pr: Option<u32>,
        pr_url: Option<String>,
        sigs: Vec<String>,
        action_required: bool,
        snippet: String,
        text: String,
        source: Option<String>,
        line: Option<u32>,
        prerelease: bool,
        kind: Option<Kind>,
        name: Option<String>,
        status: Option<String>,
        kep: Option<u32>,
        kep_title: Option<String>,
    }
}

/// A match, and its snippet in pieces: every second piece is a word that matched.
pub type SearchResult = (SearchRow, Vec<String>);

impl NoteFilter {
    fn covers(&self, version: Minor) -> bool {
        self.from.is_none_or(|from| from <= version) && self.to.is_none_or(|to| version <= to)
    }
}

pub fn has_notes(catalog: &Catalog) -> Result<bool> {
    Ok(catalog.stored(Database::note_count)? > 0)
}

/// The gates and metrics that match, best first.
pub fn names(catalog: &Catalog, text: &str, filter: &NoteFilter) -> Result<Vec<SearchRow>> {
    let row = |MatchedSubject { timeline, summary, kep_title }| {
        let details = &timeline.details;
        let version = timeline.states.iter().rfind(|state| filter.covers(state.version))?.version;
        let is_owned = filter.sig.is_none() || filter.sig == details.sig;
        let summary: String = summary.unwrap_or_default();
        (is_owned && !filter.action_required).then(|| SearchRow {
            project: catalog.project.name.clone(),
            version,
            release: Release::first(version),
            pr: None,
            pr_url: None,
            sigs: details.sig.iter().cloned().collect(),
            action_required: false,
            snippet: summary.clone(),
            text: summary,
            source: None,
            line: None,
            prerelease: catalog.coverage.is_prerelease(version),
            kind: Some(timeline.subject.kind),
            name: Some(timeline.subject.name.clone()),
            status: catalog.coverage.newest().map(|newest| status(catalog, &timeline, newest)),
            kep: details.kep,
            kep_title,
        })
    };
    Ok(search_names(catalog, text)?.into_iter().filter_map(row).collect())
}

/// Best first. A note that a pre-release or a second format repeats comes once.
pub fn notes(catalog: &Catalog, text: &str, filter: &NoteFilter) -> Result<Vec<SearchResult>> {
    let hits = catalog.stored(|database, project| database.search(project, text))?;
    let mut found: Vec<SearchResult> = Vec::new();
    let mut seen = HashSet::new();
    for (source, hit) in hits {
        let Some(release) = source.id.release else {
            continue;
        };
        let (version, note) = (release.minor, hit.note);
        let wanted = filter.covers(version)
            && filter.sig.as_ref().is_none_or(|sig| note.sigs.contains(sig))
            && (note.action_required || !filter.action_required);
        if !wanted || !seen.insert((version, note.pr.ok_or_else(|| note.text.clone()))) {
            continue;
        }
        let one_line = hit.snippet.split_whitespace().collect::<Vec<_>>().join(" ");
        let pieces: Vec<String> =
            one_line.split([MATCH_START, MATCH_END]).map(str::to_owned).collect();
        let row = SearchRow {
            project: catalog.project.name.clone(),
            version,
            release,
            pr: note.pr,
            pr_url: note.pr.and_then(|pr| catalog.project.pr_url(pr)),
            sigs: note.sigs,
            action_required: note.action_required,
            snippet: pieces.concat(),
            text: note.text,
            source: Some(source.path.clone()),
            line: Some(note.line),
            prerelease: catalog.coverage.is_prerelease(version),
            kind: None,
            name: None,
            status: None,
            kep: None,
            kep_title: None,
        };
        found.push((row, pieces));
    }
    Ok(found)
}
