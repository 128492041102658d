//! The metric names that a regular expression spells out, as `a_(b|c)` does `a_b` and `a_c`.

use std::collections::{BTreeSet, HashMap};

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::input::span::Span;
use crate::scan::keep_list::KeepList;
use crate::scan::names::{could_be_metric, is_word_byte};
use crate::scan::usage::{MetricUse, Usages};

const MAX_NAMES: usize = 10_000;
const MAX_PATTERN_BYTES: usize = 512 << 10;

/// Stands for a part that can match many things. No metric's name holds it.
const WILDCARD: &str = "*";

/// `name_in` picks the metric's name out of a string that the pattern matches.
pub fn scan(pattern: &str, name_in: impl Fn(&str) -> Option<&str>) -> Usages {
    let unread = |why: String| {
        Usages::gap(
            0,
            format!("a regex on metric names {why}, so only the names that it writes out are read"),
        )
    };
    if pattern.len() > MAX_PATTERN_BYTES {
        return unread(format!("is longer than the limit of {} KiB", MAX_PATTERN_BYTES >> 10));
    }
    // Folded YAML leaves blanks between the alternatives, and names are in lower case anyway.
    let compact: String = pattern.replace("(?i)", "").split_whitespace().collect();
    // Most are a plain list, which needs no parser.
    let matches =
        if compact.replace(".*", "").bytes().all(|byte| is_word_byte(byte) || byte == b'|') {
            Some(compact.replace(".*", WILDCARD).split('|').map(String::from).collect())
        } else {
            let Ok(parsed) = regex_syntax::parse(&compact.replace("${", "$").replace("$$", ".*"))
            else {
                return unread("could not be parsed".to_owned());
            };
            expand(&parsed)
        };
    let Some(matches): Option<Vec<String>> = matches else {
        return unread(format!("spells more than the limit of {MAX_NAMES} names"));
    };
    let runs = runs(pattern);
    let names: BTreeSet<&str> = matches.iter().filter_map(|text| name_in(text)).collect();
    let list: KeepList = names.iter().map(ToString::to_string).collect();
    let names = names.into_iter().filter(|name| could_be_metric(name));
    let metrics = names
        .map(|name| MetricUse {
            keep_list: Some(list.clone()),
            ..MetricUse::new(locate(name, &runs).unwrap_or(0..pattern.len()), name)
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

/// The pattern's runs of letters, each with where it is.
fn runs(pattern: &str) -> HashMap<&str, Span> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut start = 0;
    let runs = pattern.split_inclusive(|c| !is_letter(c)).map(|piece| {
        let run = start..start + piece.trim_end_matches(|c| !is_letter(c)).len();
        start += piece.len();
        (&pattern[run.clone()], run)
    });
    runs.collect()
}

/// The longest run that is part of the name. Its end is best, since siblings share its start.
fn locate(name: &str, runs: &HashMap<&str, Span>) -> Option<Span> {
    let ending = (0..name.len().saturating_sub(7)).find_map(|start| runs.get(&name[start..]));
    let longest = || {
        let joints = name.match_indices('_').take(16).flat_map(|(at, _)| [at, at + 1]);
        let joints: Vec<usize> = joints.chain([0, name.len()]).collect();
        let parts = joints.iter().flat_map(|&start| joints.iter().map(move |&end| start..end));
        parts.filter_map(|part| runs.get(name.get(part)?)).max_by_key(|run| run.len())
    };
    ending.or_else(longest).cloned()
}

/// Where the part of a regex ends that goes on with the group at `open`.
pub fn group_end(text: &str, open: usize) -> usize {
    let mut depth = 0_usize;
    let mut belongs = |byte: &u8| match byte {
        b'(' => {
            depth += 1;
            true
        }
        b')' if depth > 0 => {
            depth -= 1;
            true
        }
        _ => is_word_byte(*byte) || b"?.*+".contains(byte) || (depth > 0 && b"|:".contains(byte)),
    };
    open + text.as_bytes()[open..].iter().take_while(|byte| belongs(byte)).count()
}
