//! The release notes that ask for action, and the other hazards of a release.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use crate::model::{Note, Source, Version};
use crate::query::{Catalog, Hazard, HazardKind};

#[derive(Serialize)]
pub struct Action {
    pub pr: Option<u32>,
    pub pr_url: Option<String>,
    pub sigs: Vec<String>,
    /// `None` where the note is not imported.
    pub text: Option<String>,
    pub source: String,
    pub line: u32,
    /// The built-in line on the note.
    pub summary: Option<String>,
}

#[derive(Serialize)]
pub struct HazardOnTheWay {
    #[serde(flatten)]
    pub hazard: &'static Hazard,
    pub pr_url: Option<String>,
}

impl Action {
    /// Our line, else the note's own text, else where to find that.
    pub fn words(&self) -> String {
        let sigs = match self.sigs.is_empty() {
            true => String::new(),
            false => format!(" (SIG {})", self.sigs.join(", ")),
        };
        let place = || format!("at {}:{}", self.source, self.line);
        let note = self.pr.map_or_else(place, |pr| format!("of #{pr}"));
        let known = self.summary.clone().or_else(|| self.text.clone());
        known.unwrap_or_else(|| format!("Read the note {note}{sigs}"))
    }
}

pub fn hazards(catalog: &Catalog, from: Version, to: Version) -> Vec<HazardOnTheWay> {
    let met = catalog.hazards().iter().filter(|it| it.may_be_met(from, to));
    met.map(|hazard| HazardOnTheWay { hazard, pr_url: catalog.project.pr_url(hazard.pr) }).collect()
}

fn summary(hazards: &[HazardOnTheWay], note: &Note) -> Option<String> {
    let hazard = hazards.iter().find(|it| Some(it.hazard.pr) == note.pr)?.hazard;
    Some(match hazard.kind {
        HazardKind::Code => format!("For developers: {}.", hazard.line),
        _ => hazard.line.to_owned(),
    })
}

/// Each note once, with its text if any copy of it is imported.
pub fn actions(
    catalog: &Catalog,
    notes: &[(Arc<Source>, Note)],
    hazards: &[HazardOnTheWay],
) -> Vec<Action> {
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
            summary: summary(hazards, note),
        })
        .collect();
    actions.sort_by_key(|action| action.pr);
    actions
}
