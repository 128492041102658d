//! The notes of one minor, ready to be compared with a gate.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::model::{Document, Format, Note, linked_keps};
use crate::stems::{Stem, Stems};

/// A note says at its start what it is about. A long one has the words of many gates by chance.
const OPENING_LENGTH: usize = 600;

/// One pull request's note.
pub struct Candidate<'a> {
    pub pr: u32,
    /// The index of the note's document.
    pub document: usize,
    pub note: &'a Note,
    pub words: Stems,
    /// The gates that it names, in its order.
    pub gates: Vec<&'a str>,
    pub keps: BTreeSet<u32>,
}

pub struct ReleaseNotes<'a> {
    /// By pull request.
    pub candidates: Vec<Candidate<'a>>,
    /// Sorted, with each stem once for every note that has it.
    stems: Vec<Stem>,
}

/// The words of a gate, each weighed by how rare it is in the release.
pub struct Weighed(Vec<(Stem, f64)>);

pub struct KnownGates<'a> {
    names: HashSet<&'a str>,
    /// Whether any of the gate's words starts with this byte, so that most others need no look-up.
    initials: [bool; 256],
}

impl<'a> KnownGates<'a> {
    pub fn new(names: HashSet<&'a str>) -> Self {
        let mut initials = [false; 256];
        for initial in names.iter().filter_map(|name| name.bytes().next()) {
            initials[usize::from(initial)] = true;
        }
        Self { names, initials }
    }

    fn named_in<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
        let likely =
            words.filter(|word| word.first().is_some_and(|&it| self.initials[usize::from(it)]));
        likely
            .filter_map(|word| str::from_utf8(word).ok())
            .filter(|word| self.names.contains(word))
            .collect()
    }
}

impl<'a> ReleaseNotes<'a> {
    /// Of a pull request's copies, the JSON's is taken, because only it has the links to KEPs.
    pub fn new(mut documents: Vec<(usize, &'a Document)>, gates: &KnownGates<'_>) -> Self {
        documents.sort_by_key(|&(_, Document { source, .. })| {
            let is_early = source.id.release.is_some_and(|release| release.is_prerelease());
            (source.id.format != Format::ReleaseNotesJson, is_early, source)
        });
        let mut by_pr = BTreeMap::new();
        for (document, Document { notes, .. }) in documents {
            for (pr, note) in notes.iter().filter_map(|note| Some((note.pr?, note))) {
                by_pr.entry(pr).or_insert_with(|| Candidate {
                    pr,
                    document,
                    note,
                    words: Stems::of(&note.text[..note.text.floor_char_boundary(OPENING_LENGTH)]),
                    gates: gates.named_in(&note.text),
                    keps: note.keps.iter().copied().chain(linked_keps(&note.text)).collect(),
                });
            }
        }
        let candidates: Vec<Candidate<'a>> = by_pr.into_values().collect();
        let mut stems =
            Vec::from_iter(candidates.iter().flat_map(|candidate| candidate.words.iter()));
        stems.sort_unstable();
        Self { candidates, stems }
    }

    pub fn get(&self, pr: u32) -> Option<&Candidate<'a>> {
        self.candidates.get(self.candidates.binary_search_by_key(&pr, |it| it.pr).ok()?)
    }

    pub fn weigh(&self, words: &Stems) -> Weighed {
        let rarity = |stem: Stem| {
            let with = self.stems.partition_point(|&it| it <= stem)
                - self.stems.partition_point(|&it| it < stem);
            ((self.candidates.len() + 2) as f64 / (with + 1) as f64).ln()
        };
        Weighed(words.iter().map(|stem| (stem, rarity(stem))).collect())
    }
}

impl Candidate<'_> {
    pub fn links(&self, keps: &BTreeSet<u32>) -> bool {
        !self.keps.is_disjoint(keps)
    }
}

impl Weighed {
    /// How much of the weight a note has, from 0 to 1.
    pub fn share_in(&self, words: &Stems) -> f64 {
        let total: f64 = self.0.iter().map(|(_, weight)| weight).sum();
        let found = self.0.iter().filter(|(stem, _)| words.has(*stem)).map(|(_, weight)| weight);
        if total > 0.0 { found.sum::<f64>() / total } else { 0.0 }
    }
}
