//! Measures the pieces of a line: list markers, links, words and selectors.

use super::word::{Class, Token};

pub const ARROWS: [&str; 6] = ["->", "-->", "=>", "→", "-&gt;", "--&gt;"];

/// The parts of a list that has lost its line breaks: "these: - one - two".
pub fn items(line: &str) -> impl Iterator<Item = &str> {
    let list = line.find(": - ").unwrap_or(line.len());
    let ends = line[list..].match_indices(" - ").map(move |(at, _)| list + at).chain([line.len()]);
    ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end]))
}

/// A line such as `old_name -> new_name` or `some_name - what it counts`.
pub fn is_mapping(line: &str) -> bool {
    let mut words = line.split(' ');
    let (Some(name), Some(link)) = (words.next(), words.next()) else { return false };
    ARROWS.contains(&link) || (link == "-" && name.contains('_'))
}

pub fn after_marker(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - numbered.len() {
        0 => line.strip_prefix(['-', '*', '+'])?,
        1 | 2 => numbered.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    rest.strip_prefix(' ')
}

/// Link targets, addresses, entities and tags, which say nothing.
pub fn markup_length(rest: &str) -> Option<usize> {
    let through = |end: char, limit: usize| {
        rest.char_indices().take(limit).find(|&(_, c)| c == end).map(|(at, _)| at + 1)
    };
    match rest.as_bytes() {
        [b']', b'(', ..] => through(')', 400),
        [b'&', b'#' | b'a'..=b'z', ..] => through(';', 7),
        [b'<', b'/' | b'a'..=b'z', ..] => through('>', 9),
        _ if rest.starts_with("http://") || rest.starts_with("https://") => {
            let address = rest.split([' ', ')', '`']).next().unwrap_or(rest);
            Some(address.trim_end_matches(['.', ',']).len())
        }
        _ => None,
    }
}

pub fn word_length(rest: &str, quoted: bool) -> usize {
    let start = rest.len() - rest.trim_start_matches(['-', '.', '/']).len();
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    for (at, c) in rest.char_indices().skip(start).filter(|(_, c)| !c.is_ascii_alphanumeric()) {
        let after = &rest[at + c.len_utf8()..];
        let joins = match c {
            '.' if !quoted && is_capitalised(after) => !lacks_space(&rest[..at], after),
            '.' | '-' | '/' | '\'' | '’' => after.starts_with(in_word),
            '[' | ']' => after.starts_with('_'),
            _ => in_word(c),
        };
        if !joins {
            return at;
        }
    }
    rest.len()
}

/// Tells "the scheduler.This metric" from "Pod.Spec" and "mill.OilCan".
fn lacks_space(before: &str, after: &str) -> bool {
    let next = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(after);
    let has_humps = next.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    (before.bytes().all(|byte| byte.is_ascii_lowercase()) && !has_humps)
        || Token::new(next, false).class != Class::Other
}

pub fn is_capitalised(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z' | b' ', ..])
}

/// The `{code="200"}` after a metric's name.
pub fn selector_length(word: &str, after: &str) -> usize {
    if !after.starts_with(['{', '[']) || !word.contains('_') {
        return 0;
    }
    after.bytes().take(200).position(|byte| matches!(byte, b'}' | b']')).map_or(0, |at| at + 1)
}
