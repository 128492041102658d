//! The pull-request, author and SIG links that end a note.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::sig_slug;
use crate::regexes::pattern;

/// Only this much of a note's end is searched, which keeps the search linear.
const LONGEST_TRAILER: usize = 1500;

#[derive(Debug)]
pub struct Credited<'a> {
    pub body: &'a str,
    pub pr: Option<u32>,
    pub sigs: Vec<String>,
}

pub fn split(text: &str) -> Credited<'_> {
    let window = text.floor_char_boundary(text.len().saturating_sub(LONGEST_TRAILER));
    let mut first = None;
    let mut end = text.len();
    for offset in memchr::memrchr2_iter(b'#', b'[', &text.as_bytes()[window..]) {
        let at = window + offset;
        let Some(number) = reference(&text[at..]) else { continue };
        // An unlinked "(#123)" before the links is the author's own reference to an issue.
        let is_authors =
            first.is_some() && text[..at].ends_with('(') && text[at..].starts_with('#');
        if is_authors || !is_only_credits(&text[at..end], first.is_none()) {
            break;
        }
        end = at;
        if text[..at].trim_end_matches(['`', ' ', '\n']).ends_with(['(', '[']) {
            first = Some((at, number));
        }
    }
    match first {
        Some((at, pr)) => Credited {
            body: text[..at].trim_end_matches('`').trim_end_matches(['(', '[', ' ', '\n']),
            pr: Some(pr),
            sigs: sigs(&text[at..]),
        },
        None => Credited { body: text, pr: None, sigs: Vec::new() },
    }
}

/// The pull request of a note that has no trailer: a `#123` that closes its first line, else the
/// first one that it links to.
pub fn inline(text: &str) -> Option<u32> {
    static PULL_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
        let closing = r"\A[^\n]*?[ (\[]`?#([0-9]{1,9})(?:[^A-Za-z\n]|@[A-Za-z0-9-]+)*(?:\n|\z)";
        pattern(&format!("{closing}|/pull/([0-9]{{1,9}})"))
    });
    PULL_REQUEST.captures(text)?.iter().flatten().nth(1)?.as_str().parse().ok()
}

/// The number of `#123` or `[123](address)`, unless it links to an issue. Where the number that
/// is shown has lost a digit, the address has it.
fn reference(text: &str) -> Option<u32> {
    let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let shown = text[1..text.len() - rest.len()].parse().ok()?;
    match rest.trim_start_matches('`').strip_prefix("](").and_then(|link| link.split(')').next()) {
        Some(address) => {
            let mut parts = address.rsplit('/');
            match (parts.next().and_then(|number| number.parse::<u32>().ok()), parts.next()) {
                (_, Some("issues")) => None,
                (Some(linked), Some("pull")) if linked / 5 > shown => Some(linked),
                _ => Some(shown),
            }
        }
        None => (text.starts_with('#') && !rest.starts_with(';')).then_some(shown),
    }
}

/// True when the text holds only references, authors and SIGs. Some notes end with a bare
/// area or an author without `@`, so the last stretch may hold two other words.
fn is_only_credits(text: &str, is_last: bool) -> bool {
    let text = &text[..sig_list(text).unwrap_or(text.len())];
    let words = text.as_bytes().split(|byte| {
        matches!(byte, b' ' | b'\n' | b'\t' | b'(' | b')' | b'[' | b']' | b',' | b'*' | b'`')
    });
    let prose = words.filter(|word| {
        !matches!(
            *word,
            [b'@' | b'#', ..] | [b'h', b't', b't', b'p', ..] | b"and" | b"by" | b"courtesy" | b"of"
        ) && word.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    });
    let has_author = text.contains('@') || text.matches("](").count() > 1;
    prose.count() <= if is_last && has_author { 2 } else { 0 }
}

fn sig_list(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'[', text.as_bytes()).find(|&at| text[at..].starts_with("[SIG"))
}

fn sigs(trailer: &str) -> Vec<String> {
    let Some(list) = sig_list(trailer).map(|at| &trailer[at + "[SIG".len()..]) else {
        return Vec::new();
    };
    let list = list.split(']').next().unwrap_or(list).replace('\n', " ");
    let names = list.split(',').flat_map(|part| part.split(" and "));
    names.map(sig_slug).filter(|slug| !slug.is_empty()).collect()
}
