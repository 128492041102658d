//! The metric names that a regular expression spells out, as `a_(b|c)` does `a_b` and `a_c`.

use std::collections::BTreeSet;

use regex_syntax::hir::{Class, Hir, HirKind};

use super::promql::could_be_metric;
use crate::scan::usage::{KeepList, MetricUse, Span, Usages};

const MAX_NAMES: usize = 10_000;
const MAX_PATTERN_BYTES: usize = 64 << 10;

/// Stands for a part that can match many things. No metric's name holds it.
const WILDCARD: &str = "*";

/// `name_in` picks the metric's name out of a string that the pattern matches.
pub fn scan(pattern: &str, name_in: impl Fn(&str) -> Option<&str>) -> Usages {
    if pattern.len() > MAX_PATTERN_BYTES {
        let limit = MAX_PATTERN_BYTES >> 10;
        return Usages::refusal(0, format!("a regex is longer than the limit of {limit} KiB"));
    }
    // Folded YAML leaves blanks between the alternatives.
    let compact: String = pattern.split_whitespace().collect();
    let Ok(parsed) = regex_syntax::parse(&compact.replace("${", "$").replace("$$", ".*")) else {
        return Usages::gap(0, "a regex on metric names could not be parsed");
    };
    let Some(matches) = expand(&parsed) else {
        return Usages::refusal(
            0,
            format!("a regex spells more than the limit of {MAX_NAMES} names"),
        );
    };
    let names: BTreeSet<&str> = matches.iter().filter_map(|text| name_in(text)).collect();
    let list = KeepList(names.iter().map(ToString::to_string).collect());
    let names = names.into_iter().filter(|name| could_be_metric(name));
    let metrics = names
        .map(|name| MetricUse {
            keep_list: Some(list.clone()),
            ..MetricUse::new(locate(name, pattern), name)
        })
        .collect();
    Usages { metrics, ..Usages::default() }
}

/// Every string that the pattern matches; `None` when there are too many.
fn expand(pattern: &Hir) -> Option<Vec<String>> {
    let strings = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Capture(group) => expand(&group.sub)?,
        HirKind::Repetition(optional) if optional.min == 0 && optional.max == Some(1) => {
            expand(&optional.sub)?.into_iter().chain([String::new()]).collect()
        }
        HirKind::Class(Class::Unicode(class)) => {
            let letters = class.iter().flat_map(|range| range.start()..=range.end());
            let letters: Vec<String> = letters.take(5).map(String::from).collect();
            if letters.len() < 5 { letters } else { vec![WILDCARD.to_owned()] }
        }
        HirKind::Class(_) | HirKind::Repetition(_) => vec![WILDCARD.to_owned()],
        HirKind::Alternation(branches) => {
            branches.iter().try_fold(Vec::new(), |mut all, branch| {
                all.extend(expand(branch)?);
                (all.len() <= MAX_NAMES).then_some(all)
            })?
        }
        HirKind::Concat(parts) => parts
            .iter()
            .try_fold(vec![String::new()], |heads, part| joined(&heads, &expand(part)?))?,
    };
    Some(strings)
}

fn joined(heads: &[String], tails: &[String]) -> Option<Vec<String>> {
    let bytes: usize = heads.iter().map(String::len).sum();
    let fits = heads.len() * tails.len() <= MAX_NAMES && bytes * tails.len() <= MAX_NAMES * 128;
    let each = |head| tails.iter().map(move |tail| format!("{head}{tail}"));
    fits.then(|| heads.iter().flat_map(each).collect())
}

/// The longest run of the pattern's letters that is part of the name.
fn locate(name: &str, pattern: &str) -> Span {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut start = 0;
    let runs = pattern.split_inclusive(|c| !is_letter(c)).map(|piece| {
        let run = start..start + piece.trim_end_matches(|c| !is_letter(c)).len();
        start += piece.len();
        run
    });
    let parts = runs.filter(|run| !run.is_empty() && name.contains(&pattern[run.clone()]));
    // The end of a name tells it from its siblings, which share its start.
    let rank = |run: &Span| (run.len() > 7 && name.ends_with(&pattern[run.clone()]), run.len());
    parts.max_by_key(rank).unwrap_or(0..pattern.len())
}
