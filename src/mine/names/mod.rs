//! The names that exist, and which of them a note means by what it writes.

mod dictionary;
mod gates;
mod learning;
mod metrics;
mod prose;
mod spelling;

use std::collections::BTreeSet;

use super::KnownName;
use super::grammar::{Shape, Vocabulary};
use crate::model::{Document, Minor, Note};
use dictionary::Dictionary;
use gates::Gates;
use metrics::Metrics;

pub use learning::is_led_by_kubeadm;
pub use metrics::closest_metric;

pub struct Names {
    pub gates: Gates,
    metrics: Metrics,
}

/// A name as it really is.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub name: String,
    /// The name was guessed, or nothing shows that it is a gate.
    pub is_guess: bool,
}

/// Where a name was written.
pub struct Context<'a> {
    pub release: Minor,
    /// Every name that the note writes.
    names: BTreeSet<&'a str>,
    /// The openings of the note's words and SIGs.
    topics: BTreeSet<String>,
}

/// The names that a note of some release can mean without calling them gates or metrics.
pub struct Current<'a> {
    pub names: &'a Names,
    pub release: Option<Minor>,
}

impl Names {
    pub fn new(known: &[KnownName], documents: &[Document]) -> Self {
        let [gates, metrics] = learning::entries(known, documents).map(Dictionary::new);
        Self { gates: Gates::new(gates), metrics: Metrics::new(metrics) }
    }

    pub fn resolve(&self, shape: Shape, written: &str, context: &Context) -> Option<Resolved> {
        match shape {
            Shape::Gate => self.gates.resolve(written, context.release),
            Shape::Metric => Some(self.metrics.resolve(written, context)),
        }
    }

    /// Whether nothing shows the name before this release.
    pub fn is_new(&self, shape: Shape, name: &str, release: Minor) -> bool {
        self.dictionary(shape).entry(name).first.is_none_or(|first| first >= release)
    }

    fn dictionary(&self, shape: Shape) -> &Dictionary {
        match shape {
            Shape::Gate => &self.gates.dictionary,
            Shape::Metric => &self.metrics.dictionary,
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(release: Minor, note: &Note, names: BTreeSet<&'a str>) -> Self {
        let has_metrics = names.iter().any(|name| name.contains('_'));
        let texts = note.sigs.iter().chain([&note.text]).filter(|_| has_metrics);
        let words =
            texts.flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic() && c != '_'));
        Self { release, names, topics: words.map(opening).collect() }
    }

    /// Whether the note is about a component, as one by SIG Scheduling is about `scheduler`.
    fn speaks_of(&self, component: &str) -> bool {
        self.topics.contains(&opening(component))
    }
}

fn opening(word: &str) -> String {
    word[..word.floor_char_boundary(7)].to_ascii_lowercase()
}

impl Vocabulary for Current<'_> {
    /// Once a gate is long gone, its name means the API or plugin that it guarded.
    fn knows(&self, shape: Shape, written: &str) -> bool {
        let dictionary = self.names.dictionary(shape);
        dictionary.attested(written).is_some_and(|entry| {
            let ended =
                entry.last.filter(|_| shape == Shape::Gate && entry.last < dictionary.horizon);
            ended.zip(self.release).is_none_or(|(last, release)| release <= last.plus(2))
        })
    }
}
