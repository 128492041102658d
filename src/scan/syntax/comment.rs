//! Comments, in the spellings that configuration and programming languages use.

use crate::input::span::Span;

/// Each with its end. Those that a glob or a variable also starts with need a blank after them.
const BLOCKS: [(&str, &str); 10] = [
    ("{#\n", "#}"),
    ("{- ", "-}"),
    ("/* ", "*/"),
    ("/*\n", "*/"),
    ("/**", "*/"),
    ("<!--", "-->"),
    ("<#", "#>"),
    ("{# ", "#}"),
    ("{#-", "#}"),
    ("{{/*", "*/"),
];

/// These start a comment only at the start of a line.
const LEADERS: [&str; 6] = [";", "-- ", "REM ", "@REM ", ":: ", "@#"];

/// How far the end of a block comment is looked for.
const MAX_BLOCK: usize = 32 << 10;

/// The end of the comment that starts at `at`, if one does.
pub fn end(text: &str, at: usize, line: &Span, is_quoted: bool) -> Option<usize> {
    let (before, rest) = (&text[line.start..at], &text[at..]);
    let lead = before.trim_end_matches([' ', '\t']);
    if is_quoted {
        // A string may hold a whole file, with `\n` for its line breaks.
        let line = (rest.starts_with('#') && lead.ends_with("\\n")).then(|| &text[at..line.end])?;
        let ends = line.match_indices(['\\', '"']).map(|(end, _)| end);
        let mut ends = ends.filter(|end| !line[..*end].ends_with('\\'));
        let end = ends.find(|end| line[*end..].starts_with("\\n") || line[*end..].starts_with('"'));
        return Some(at + end.unwrap_or(line.len()));
    }
    if !before.is_empty() && lead.len() == before.len() && !rest.starts_with(['<', '{']) {
        return None;
    }
    let closed = |opener: &str, closer: &str| {
        let inside = rest.strip_prefix(opener)?;
        let length = inside[..inside.floor_char_boundary(MAX_BLOCK)].find(closer)?;
        Some(at + opener.len() + length + closer.len())
    };
    let is_line = rest.starts_with('#')
        || rest.starts_with("//")
        || (lead.is_empty()
            && LEADERS.iter().any(|leader| rest.starts_with(leader))
            && !text[..line.start].ends_with("\\\n"));
    // Python's documentation strings open a module or follow a `def`.
    let documentation = || {
        let above = lead.is_empty().then(|| text[..at].trim_end())?;
        let last =
            above[above.floor_char_boundary(above.len().saturating_sub(200))..].lines().last();
        let opens_body = |line: &str| {
            line.ends_with("):") || line.starts_with(['#']) || line.starts_with("class ")
        };
        last.is_none_or(opens_body).then(|| closed("\"\"\"", "\"\"\""))?
    };
    let terse = || {
        rest.get(2..)
            .filter(|it| it.starts_with(char::is_alphabetic))
            .and_then(|_| closed("/*", "*/"))
            .filter(|end| *end <= line.end)
    };
    let block = || BLOCKS.iter().find_map(|(opener, closer)| closed(opener, closer)).or_else(terse);
    is_line
        .then_some(line.end)
        .or_else(block)
        .or_else(|| rest.starts_with("\"\"\"").then(documentation)?)
}

/// False for a line in which no comment of several lines can start.
pub fn may_open_block(line: &str) -> bool {
    let is_opener = |pair: &[u8]| matches!(pair, b"/*" | b"<!" | b"<#" | b"{#" | b"{-" | b"\"\"");
    line.as_bytes().windows(2).any(is_opener)
}
