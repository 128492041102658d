//! What else a note says, which helps to tell which metric it means.

use std::collections::BTreeSet;

use crate::model::{Minor, Note};

/// Where a name was written.
pub struct NoteContext<'a> {
    pub release: Minor,
    /// Every name that the note writes.
    pub names: BTreeSet<&'a str>,
    /// The openings of the note's words and SIGs.
    topics: BTreeSet<String>,
}

impl<'a> NoteContext<'a> {
    pub fn new(release: Minor, note: &Note, names: BTreeSet<&'a str>) -> Self {
        let has_metrics = names.iter().any(|name| name.contains('_'));
        if !has_metrics {
            return Self { release, names, topics: BTreeSet::new() };
        }
        let texts = note.sigs.iter().chain([&note.text]);
        let words =
            texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic() && c != '_'));
        Self { release, names, topics: words.map(opening).collect() }
    }

    /// Whether the note is about a component, as one by SIG Scheduling is about `scheduler`.
    pub fn speaks_of(&self, component: &str) -> bool {
        self.topics.contains(&opening(component))
    }
}

fn opening(word: &str) -> String {
    word[..word.floor_char_boundary(7)].to_ascii_lowercase()
}
