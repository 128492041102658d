//! What a metric's name says by itself.

use std::collections::BTreeSet;

use super::Project;

/// Words that say how a thing is counted, and not what it is.
const UNITS: [&str; 8] =
    ["total", "count", "number", "gauge", "summary", "second", "millisecond", "microsecond"];

/// Whether the project's tables and pages would list this name if a component served it.
pub fn would_be_listed(name: &str, project: &Project) -> bool {
    let matches = |pattern: &str| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(_), Some(_)) => name.contains(pattern.trim_matches('*')),
        (Some(ending), None) => name.ends_with(ending),
        (None, Some(start)) => name.starts_with(start),
        (None, None) => name == pattern,
    };
    let mut patterns =
        project.profile.unlisted_metrics.lines().skip(1).filter_map(|line| line.split(',').next());
    !patterns.any(matches)
}

/// The words of a name that say what it measures, in the singular.
pub struct Words<'a>(BTreeSet<&'a str>);

impl<'a> Words<'a> {
    pub fn of(name: &'a str) -> Self {
        let words = name.split('_').map(|word| match word {
            "latency" | "latencies" | "time" => "duration",
            _ => word.strip_suffix('s').unwrap_or(word),
        });
        Self(words.filter(|word| !UNITS.contains(word)).collect())
    }

    /// The share of words in common, in percent. Names that each have a word of their own, such
    /// as `success` and `failure`, are siblings and get 0.
    pub fn likeness(&self, other: &Self) -> usize {
        let (shorter, all) = (self.0.len().min(other.0.len()), self.0.len() + other.0.len());
        let nested = self.0.is_subset(&other.0) || other.0.is_subset(&self.0);
        if nested { 200 * shorter / all.max(1) } else { 0 }
    }
}
