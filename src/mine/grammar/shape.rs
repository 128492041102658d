//! What a name looks like, and the nouns that say what it is.

use super::word::{Class, Token};
use crate::model::Subject;

const LONGEST_NAME: usize = 128;
const FILE_ENDINGS: &str = "go md yaml yml json toml conf sh txt io com org dev";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Gate,
    Metric,
}

/// How plainly the text says what a name is, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Head {
    /// A noun such as "the gate", taken to mean a later name or one of several earlier ones.
    Guessed,
    /// The name alone.
    Bare,
    /// "The `X` feature".
    Feature,
    /// "The `X` feature gate", "the `x` metric".
    Explicit,
}

/// Gates are in camel case and metrics in snake case.
pub fn shape(token: &Token) -> Option<Shape> {
    let name = token.written;
    let is_name = token.class == Class::Other
        && (5..=LONGEST_NAME).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.bytes().all(|byte| byte.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_name || Subject::is_switch(name) || head(token).is_some() {
        return None;
    }
    let count = |test: fn(&u8) -> bool| name.bytes().filter(test).count();
    let (capitals, small) = (count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    if name.contains('_') {
        return (capitals * 4 < small && !name.ends_with('_')).then_some(Shape::Metric);
    }
    let has_humps = capitals > 1 && (small > 1 || name.ends_with(|c: char| c.is_ascii_digit()));
    let is_gate = name.starts_with(|c: char| c.is_ascii_uppercase())
        && (has_humps || (token.quoted && small > 0));
    is_gate.then_some(Shape::Gate)
}

/// `mill.oilCan`, `oilCan` and `oil-can` name gates in some projects, and fields or flags in all.
/// They count only where the text calls them gates, here or in another note.
pub fn may_be_gate(token: &Token) -> bool {
    let name = token.written;
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let is_file = |(_, ending): (_, &str)| FILE_ENDINGS.split(' ').any(|it| it == ending);
    let is_joined = name.contains('.')
        || (name.contains('-') && token.quoted)
        || (name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.contains(|c: char| c.is_ascii_uppercase())
            && !name.contains('_'));
    token.class == Class::Other
        && (5..=LONGEST_NAME).contains(&name.len())
        && is_joined
        && name.split('.').all(is_part)
        && !name.split_once('.').is_some_and(is_file)
        && !name.to_ascii_lowercase().replace('-', "").contains("featuregate")
        && head(token).is_none()
}

pub fn head(token: &Token) -> Option<(Shape, Head)> {
    match &*token.word {
        "gate" | "gates" | "--feature-gates" | "--feature-gate" | "--featuregate" => {
            Some((Shape::Gate, Head::Explicit))
        }
        "feature" | "features" => Some((Shape::Gate, Head::Feature)),
        "metric" | "metrics" | "counter" | "counters" | "gauge" | "gauges" | "histogram"
        | "histograms" => Some((Shape::Metric, Head::Explicit)),
        _ => None,
    }
}

pub fn head_of(token: &Token, shape: Shape) -> Option<Head> {
    head(token).filter(|head| head.0 == shape).map(|head| head.1)
}

/// Whether a name ends as Prometheus would have a metric's name end.
pub fn has_metric_ending(name: &str) -> bool {
    let ending = name.rsplit('_').next().unwrap_or(name);
    ending.ends_with("seconds")
        || matches!(ending, "total" | "bytes" | "count" | "bucket" | "sum" | "ratio")
}
