//! Which metric a note means.

use std::collections::HashMap;

use super::context::NoteContext;
use super::dictionary::{Dictionary, RealName};
use super::learning::natural_case;
use crate::mine::grammar::Shape;
use crate::model::Subject;

/// A first word that this many metrics share is a component's prefix.
const COMMON_PREFIX: usize = 5;
/// A namespace and a subsystem take at most this many words.
const LONGEST_PREFIX: usize = 3;
/// An ending that more metrics share is not looked into.
const MOST_CANDIDATES: usize = 8;
/// Words that say how a metric measures, and not what.
const ENDINGS: [&str; 5] = ["total", "count", "summary", "gauge", "bytes"];

pub struct MetricNames {
    pub dictionary: Dictionary,
    /// Each metric under the names that it has without its first words.
    by_ending: HashMap<String, Vec<String>>,
    first_words: HashMap<String, usize>,
}

impl MetricNames {
    pub fn new(dictionary: Dictionary) -> Self {
        let mut by_ending: HashMap<String, Vec<String>> = HashMap::new();
        let mut first_words: HashMap<String, usize> = HashMap::new();
        for name in dictionary.entries.keys() {
            *first_words.entry(first_word(name).to_owned()).or_default() += 1;
            for (at, _) in name.match_indices('_').take(LONGEST_PREFIX) {
                by_ending.entry(name[at + 1..].to_owned()).or_default().push(name.clone());
            }
        }
        Self { dictionary, by_ending, first_words }
    }

    pub fn resolve(&self, written: &str, context: &NoteContext) -> RealName {
        let written = natural_case(Shape::Metric, written);
        if self.is_real(&written) {
            return RealName { name: written, is_guess: false };
        }
        let base = series_base(&written).unwrap_or(&written);
        // If the note also writes the mended name, the two are different metrics.
        let mended = self.mend(base, context).filter(|it| !context.names.contains(&*it.name));
        let found = mended.unwrap_or_else(|| RealName { name: base.to_owned(), is_guess: false });
        // A note on `x_seconds_bucket` alone is only a guess at what happens to `x_seconds`.
        RealName { is_guess: found.is_guess || base != written, ..found }
    }

    fn mend(&self, name: &str, context: &NoteContext) -> Option<RealName> {
        if self.is_real(name) {
            return None;
        }
        if let Some(full) = self.prefixed(name, context) {
            let is_sure = self.is_real(full) && context.speaks_of(first_word(full));
            return Some(RealName { name: full.to_owned(), is_guess: !is_sure });
        }
        // Between two spellings that only notes give, one letter may well be a rename.
        Some(self.dictionary.spell(name)).filter(|it| !it.is_guess || self.is_real(&it.name))
    }

    /// The one metric that a name can be with a component's prefix before it.
    fn prefixed(&self, ending: &str, context: &NoteContext) -> Option<&str> {
        let release = context.release;
        let share = |name: &str| self.first_words.get(first_word(name)).copied().unwrap_or(0);
        let names = self.by_ending.get(ending).filter(|names| names.len() <= MOST_CANDIDATES)?;
        let candidates = names.iter().filter(|name| {
            let entry = self.dictionary.entry(name);
            let is_near = name.len() == first_word(name).len() + 1 + ending.len()
                || entry.first.is_none_or(|first| first <= release.plus(4));
            let is_likely =
                is_near && share(name) >= COMMON_PREFIX && context.speaks_of(first_word(name));
            share(name) > share(ending)
                && (entry.reference || is_likely)
                && entry.last.is_none_or(|last| release <= last.plus(2))
        });
        let (real, learnt): (Vec<_>, Vec<_>) = candidates.partition(|name| self.is_real(name));
        match (&real[..], &learnt[..]) {
            ([name], _) | ([], [name]) => Some(name),
            _ => None,
        }
    }

    fn is_real(&self, name: &str) -> bool {
        self.dictionary.entry(name).reference
    }
}

/// The place of the only one of `names` that is `old` with another unit or ending.
pub fn closest_metric<'a>(old: &str, names: impl Iterator<Item = &'a str>) -> Option<usize> {
    fn words(name: &str) -> Vec<&str> {
        let is_ending = |word: &&str| word.ends_with("seconds") || ENDINGS.contains(word);
        let words = name.split('_').filter(|word| !is_ending(word));
        words.map(|word| if word.starts_with("latenc") { "duration" } else { word }).collect()
    }
    let mut alike = names.enumerate().filter(|(_, name)| words(name) == words(old));
    let (place, _) = alike.next()?;
    alike.next().is_none().then_some(place)
}

/// Plenty of metrics end in `_count` themselves, but none has a unit before it.
fn series_base(name: &str) -> Option<&str> {
    let has_unit = |base: &str| base.ends_with("seconds") || base.ends_with("_bytes");
    let base = Subject::series_base(name)?;
    (has_unit(base) || (name.ends_with("_bucket") && base.contains('_'))).then_some(base)
}

fn first_word(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}
