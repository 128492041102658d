//! A list of the series to keep, as a relabelling rule or a collector has it.

use std::collections::HashSet;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct KeepList {
    names: Arc<HashSet<String>>,
    /// In these, `*` stands for any text.
    patterns: Arc<[String]>,
}

impl FromIterator<String> for KeepList {
    fn from_iter<I: IntoIterator<Item = String>>(items: I) -> Self {
        let (patterns, names): (Vec<_>, _) = items.into_iter().partition(|it| it.contains('*'));
        Self { names: Arc::new(HashSet::from_iter(names)), patterns: patterns.into() }
    }
}

impl KeepList {
    pub fn keeps(&self, series: &str) -> bool {
        self.names.contains(series) || self.patterns.iter().any(|it| matches(it, series).is_some())
    }
}

fn matches<'s>(pattern: &str, series: &'s str) -> Option<&'s str> {
    let mut parts = pattern.split('*');
    let middle = series.strip_prefix(parts.next()?)?.strip_suffix(parts.next_back()?)?;
    parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))
}
