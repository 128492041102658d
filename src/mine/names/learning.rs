//! What the references and the notes, taken together, show about each name.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::mine::grammar::{Head, Passage, Shape, Vocabulary};
use crate::mine::known::KnownName;
use crate::mine::sieve::may_mark_a_name;
use crate::model::{Document, Kind, Minor, Note};

#[derive(Clone, Copy, Debug, Default)]
pub struct Attestation {
    pub reference: bool,
    /// The first minor in which anything shows the name.
    pub first: Option<Minor>,
    /// The last minor in which a reference does.
    pub last: Option<Minor>,
    /// Whether earlier mining found it.
    mined: bool,
    /// How many pull requests call it a gate or a metric, and how many write it at all.
    marked: usize,
    written: usize,
    component: Support,
    kubeadm: Support,
}

/// The evidence that a gate is in one of the two namespaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    reference: bool,
    notes: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WrittenName<'a> {
    shape: Shape,
    name: &'a str,
    /// Pre-releases and the JSON repeat a note, which must count once.
    pr: Option<u32>,
    version: Minor,
    marked: bool,
    /// `None` when the note speaks of kubeadm among other things, and so shows neither namespace.
    kubeadm: Option<bool>,
}

impl WrittenName<'_> {
    /// Notes that credit no pull request count once in each minor.
    fn is_repeated_by(&self, other: &Self) -> bool {
        (self.name, self.pr) == (other.name, other.pr)
            && (self.pr.is_some() || self.version == other.version)
    }
}

struct NoVocabulary;

impl Vocabulary for NoVocabulary {
    fn knows(&self, _: Shape, _: &str) -> bool {
        false
    }
}

impl Attestation {
    pub fn is_attested(&self) -> bool {
        self.reference || self.mined || self.marked > 0
    }

    pub fn is_well_attested(&self) -> bool {
        self.reference || self.marked > 1
    }

    pub fn weight(&self) -> (bool, bool, usize) {
        (self.reference, self.is_attested(), self.written)
    }

    /// Whether a spelling close to this one is more likely a slip than a name of its own.
    pub fn outweighs(&self, other: &Self) -> bool {
        !other.reference && (self.reference || !other.is_attested() || self.written > other.written)
    }

    pub fn may_exist_at(&self, release: Minor) -> bool {
        self.first.is_none_or(|first| first <= release)
            && self.last.is_none_or(|last| release <= last.next())
    }

    pub fn is_kubeadm_only(&self) -> bool {
        !self.component.reference && self.kubeadm > self.component
    }

    fn see(&mut self, version: Option<Minor>) {
        self.first = self.first.into_iter().chain(version).min();
    }

    fn support(&mut self, kubeadm: bool) -> &mut Support {
        if kubeadm { &mut self.kubeadm } else { &mut self.component }
    }
}

/// The gates, then the metrics.
pub fn entries(known: &[KnownName], documents: &[Document]) -> [BTreeMap<String, Attestation>; 2] {
    let mut entries: [BTreeMap<String, Attestation>; 2] = Default::default();
    for KnownName { subject, reference, first, last } in known {
        let shape = if subject.kind.is_gate() { Shape::Gate } else { Shape::Metric };
        let entry = entries[shape as usize].entry(subject.name.clone()).or_default();
        entry.reference |= reference;
        entry.mined |= !reference;
        entry.see(*first);
        if *reference {
            entry.last = entry.last.max(*last);
        }
        let support = entry.support(subject.kind == Kind::KubeadmGate);
        support.reference |= reference;
        support.notes += 1;
    }
    let mut all: Vec<WrittenName> = documents.par_iter().flat_map_iter(sightings).collect();
    all.sort_unstable();
    for repeats in all.chunk_by(|a, b| a.is_repeated_by(b)) {
        let first = &repeats[0];
        let entry =
            entries[first.shape as usize].entry(natural_case(first.shape, first.name)).or_default();
        entry.see(Some(first.version));
        entry.written += 1;
        entry.marked += usize::from(repeats.iter().any(|sighting| sighting.marked));
        if let Some(kubeadm) = repeats.iter().filter_map(|sighting| sighting.kubeadm).max() {
            entry.support(kubeadm).notes += 1;
        }
    }
    entries
}

fn sightings(document: &Document) -> Vec<WrittenName<'_>> {
    let Some(release) = document.source.id.release else { return Vec::new() };
    // A name in a patch's notes may be a backport, so it can still be new in the next minor.
    let version = if release.is_patch() { release.minor.next() } else { release.minor };
    let mut found = Vec::new();
    for note in document.notes.iter().filter(|note| may_mark_a_name(note)) {
        let kubeadm =
            Some(is_led_by_kubeadm(note)).filter(|&led| led || !note.text.contains("kubeadm"));
        let passage = Passage::new(&note.section, &note.text, &NoVocabulary);
        for group in passage.groups.iter().filter(|group| group.is_named) {
            found.extend(group.names.iter().map(|name| WrittenName {
                shape: group.shape,
                name,
                pr: note.pr,
                version,
                marked: group.head == Head::Explicit,
                kubeadm,
            }));
        }
    }
    found
}

/// A metric's name that opens a sentence may have been given a capital.
pub fn natural_case(shape: Shape, name: &str) -> String {
    let mut name = name.to_owned();
    if shape == Shape::Metric
        && let Some(initial) = name.get_mut(..1)
    {
        initial.make_ascii_lowercase();
    }
    name
}

/// "kubeadm: ...", or a note under a heading of that name.
pub fn is_led_by_kubeadm(note: &Note) -> bool {
    let words = note.text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let is_kubeadm = |word: &str| word.eq_ignore_ascii_case("kubeadm");
    words.take(4).any(is_kubeadm) || is_kubeadm(&note.section)
}
