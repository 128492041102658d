//! The names that exist, and which of them a note means by what it writes.

mod context;
mod dictionary;
mod gates;
mod learning;
mod metrics;
mod prose;
mod spelling;

use std::collections::HashSet;

use super::grammar::{Shape, Vocabulary};
use super::known::KnownName;
use crate::model::{Document, Minor};
use dictionary::{Dictionary, RealName};
use gates::GateNames;
use metrics::MetricNames;

pub use context::NoteContext;
pub use learning::is_led_by_kubeadm;
pub use metrics::closest_metric;

pub struct Names {
    pub gates: GateNames,
    metrics: MetricNames,
    /// Other projects' gates.
    pub foreign: HashSet<String>,
}

/// The names that a note of some release can mean without calling them gates or metrics.
pub struct NamesAt<'a> {
    pub names: &'a Names,
    pub release: Option<Minor>,
}

impl Names {
    pub fn new(known: &[KnownName], documents: &[Document]) -> Self {
        let [gates, metrics] = learning::entries(known, documents).map(Dictionary::new);
        Self {
            gates: GateNames::new(gates),
            metrics: MetricNames::new(metrics),
            foreign: HashSet::new(),
        }
    }

    pub fn resolve(&self, shape: Shape, written: &str, context: &NoteContext) -> Option<RealName> {
        match shape {
            Shape::Gate => self.gates.resolve(written, context.release),
            Shape::Metric => Some(self.metrics.resolve(written, context)),
        }
    }

    /// A project that has a gate of the same name as another's speaks of it more than once.
    pub fn is_foreign(&self, name: &str) -> bool {
        self.foreign.contains(name) && !self.gates.dictionary.entry(name).is_well_attested()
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

impl Vocabulary for NamesAt<'_> {
    /// Once a gate is long gone, its name means the API or plugin that it guarded.
    fn knows(&self, shape: Shape, written: &str) -> bool {
        let dictionary = self.names.dictionary(shape);
        dictionary.attested(written).is_some_and(|entry| {
            let has_ended = shape == Shape::Gate && entry.last < dictionary.horizon;
            !has_ended
                || entry
                    .last
                    .zip(self.release)
                    .is_none_or(|(last, release)| release <= last.plus(2))
        })
    }
}
