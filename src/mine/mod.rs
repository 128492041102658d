//! Notes to claims, by named rules over clauses. Nothing here does I/O.

mod api_name;
mod claims;
mod grammar;
mod known;
mod matching;
mod names;
mod referents;
mod rules;
mod sieve;
mod start_up;
#[cfg(test)]
mod tests;
mod weighing;

use std::collections::HashSet;

pub use start_up::StartUpMiner;

use crate::model::{Claim, Document, Minor, Note, Release};
use grammar::{Passage, Token};
pub use known::KnownName;
use matching::ParsedNote;
use names::{Names, NamesAt};
use rules::Rulebook;

pub struct Miner {
    names: Names,
    rules: Rulebook,
}

impl Miner {
    /// Learns further names from the notes. The order of neither argument matters.
    pub fn new(known: &[KnownName], documents: &[Document]) -> Self {
        Self { names: Names::new(known, documents), rules: Rulebook::new(false) }
    }

    /// For a project whose gates nothing lists in full, so that a first mention is the best sign
    /// of a new one. A mention of one of the `foreign` gates is none.
    pub fn with_first_mentions(mut self, foreign: HashSet<String>) -> Self {
        self.names.foreign = foreign;
        Self { rules: Rulebook::new(true), ..self }
    }

    pub fn claims(&self, release: Release, note: &Note) -> Vec<Claim> {
        let Some(Passage { sentences, mut groups }) = self.passage(note, Some(release.minor))
        else {
            return Vec::new();
        };
        let mut clauses = grammar::clauses(sentences, &mut groups);
        grammar::restore_verbs(&mut clauses, &groups, &note.section);
        let parsed = ParsedNote { note, release, clauses, groups, names: &self.names };
        claims::claims(&parsed, &parsed.hits(&self.rules))
    }

    /// Whether the note has a gate or a metric together with a word of change.
    pub fn looks_like_event(&self, note: &Note) -> bool {
        self.passage(note, None).is_some_and(|passage| {
            let has = |test: fn(&Token) -> bool| {
                passage.sentences.iter().flat_map(|sentence| &sentence.tokens).any(test)
            };
            if has(|it| it.group().is_some() || it.is("gate|gates")) {
                has(|it| it.is_stage())
                    || has(|it| it.inflects("deprecate|remove|rename|lock|introduce|default"))
            } else {
                has(|it| it.inflects("graduate|promote|demote"))
            }
        })
    }

    /// `None` for a note with neither a name nor a stage, as most are.
    fn passage<'a>(&self, note: &'a Note, release: Option<Minor>) -> Option<Passage<'a>> {
        let vocabulary = NamesAt { names: &self.names, release };
        if !sieve::may_hold_an_event(note, &vocabulary) {
            return None;
        }
        let passage = Passage::new(&note.section, &note.text, &vocabulary);
        let mut tokens = passage.sentences.iter().flat_map(|sentence| &sentence.tokens);
        tokens
            .any(|it| it.group().is_some() || it.is_stage() || it.is("gate|gates"))
            .then_some(passage)
    }
}
