//! Search of the gates and metrics themselves: their names, summaries and KEP titles.

use std::sync::Arc;

use anyhow::Result;

use super::Catalog;
use crate::model::{Timeline, kep_number};
use crate::stems::Stems;

pub struct MatchedSubject {
    pub timeline: Arc<Timeline>,
    pub summary: Option<String>,
    pub kep_title: Option<String>,
}

/// A word or a quoted phrase, which must be found.
struct Term {
    lower_case: String,
    words: Stems,
    is_phrase: bool,
}

impl Term {
    fn all(text: &str) -> Vec<Self> {
        let term = |text: &str, is_phrase: bool| Self {
            lower_case: text.trim().to_lowercase(),
            words: Stems::of(text),
            is_phrase,
        };
        let parts = text.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
            1 => vec![term(part, true)],
            _ => part.split_whitespace().map(|word| term(word, false)).collect(),
        });
        let (telling, empty): (Vec<_>, Vec<_>) = parts
            .filter(|term| term.lower_case.contains(char::is_alphanumeric))
            .partition(|term| term.is_phrase || !Stems::is_empty_word(&term.lower_case));
        if telling.is_empty() { empty } else { telling }
    }

    fn is_in(&self, text: &str, words: &Stems) -> bool {
        let mut stems = self.words.iter().peekable();
        if self.is_phrase || stems.peek().is_none() {
            return text.to_lowercase().contains(&self.lower_case);
        }
        stems.all(|stem| words.has(stem))
    }

    fn is_in_name(&self, name: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace([' ', '_', '-'], "");
        letters(name).contains(&letters(&self.lower_case))
    }
}

/// Best first: exact names, then the most terms in the name, then names that still exist.
pub fn search_names(catalog: &Catalog, text: &str) -> Result<Vec<MatchedSubject>> {
    let terms = Term::all(text);
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let meant = match kep_number(text) {
        Some(kep) => catalog.gates_of_kep(kep)?,
        None => catalog.find(text)?,
    };
    let mut found = Vec::new();
    let is_field = |timeline: &Timeline| timeline.subject.kind.is_tabled();
    let fields = meant.iter().filter(|it| is_field(it)).cloned();
    for timeline in
        catalog.timelines()?.into_iter().chain(fields).filter(|it| !it.states.is_empty())
    {
        let (summary, kep_title) = (catalog.summary(&timeline)?, catalog.title_of_kep(&timeline)?);
        let name = &timeline.subject.name;
        let names = || timeline.details.former_names.iter().chain([name]);
        let prose: Vec<&str> =
            names().chain(&summary).chain(&kep_title).map(String::as_str).collect();
        let prose = prose.join("\n");
        let words = Stems::of(&prose);
        let is_named = |term: &&Term| names().any(|name| term.is_in_name(name));
        let is_meant = meant.iter().any(|other| other.subject == timeline.subject);
        if is_meant || terms.iter().all(|term| is_named(&term) || term.is_in(&prose, &words)) {
            let last = timeline.states.last().map(|state| state.version);
            let unnamed = terms.len() - terms.iter().filter(is_named).count();
            let is_gone = last != catalog.coverage.newest();
            // Many fields are plain words, such as `timeout`, so they come last.
            let rank = (
                !is_meant || is_field(&timeline),
                timeline.subject.kind,
                unnamed,
                is_gone,
                name.len(),
            );
            found.push((rank, MatchedSubject { timeline, summary, kep_title }));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    Ok(found.into_iter().map(|(_, named)| named).collect())
}
