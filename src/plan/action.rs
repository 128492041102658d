//! The release notes that ask for action.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use crate::model::{Note, Source};
use crate::query::Catalog;

#[derive(Serialize)]
pub struct Action {
    pub pr: Option<u32>,
    pub pr_url: Option<String>,
    pub sigs: Vec<String>,
    /// `None` where the note is not imported.
    pub text: Option<String>,
    pub source: String,
    pub line: u32,
}

/// Each note once, with its text if any copy of it is imported.
pub fn actions(catalog: &Catalog, notes: &[(Arc<Source>, Note)]) -> Vec<Action> {
    let has_text = notes.iter().any(|(source, _)| !source.builtin);
    let mut seen = HashSet::new();
    let mut actions: Vec<Action> = notes
        .iter()
        // A built-in note with no PR cannot be told from its imported copy.
        .filter(|(source, note)| note.pr.is_some() || !(source.builtin && has_text))
        .filter(|(source, note)| {
            seen.insert(
                note.pr.ok_or_else(|| (note.text.clone(), source.builtin.then_some(note.line))),
            )
        })
        .map(|(source, note)| Action {
            pr: note.pr,
            pr_url: note.pr.and_then(|pr| catalog.project.pr_url(pr)),
            sigs: note.sigs.clone(),
            text: (!source.builtin).then(|| note.text.clone()),
            source: source.path.clone(),
            line: note.line,
        })
        .collect();
    actions.sort_by_key(|action| action.pr);
    actions
}
