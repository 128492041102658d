//! Quotes, escapes and line ends, as most syntaxes have them.

use super::text::Text;
use super::tree::Node;
use crate::input::span::Span;

/// The string whose inside is `inside`, with the common escapes undone if its quotes are double.
pub fn string(source: &Text, inside: Span) -> Node {
    let raw = source.part(inside.clone());
    let has_escapes = raw.byte_before() == Some(b'"') && raw.contains('\\');
    let text = if has_escapes { raw.decoded(&unescape(&raw), true) } else { raw };
    Node::from(text.quoted()).at(source.locate(inside.start.saturating_sub(1)..inside.end + 1))
}

fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let mut chars = after.chars();
        match chars.next() {
            Some('n') => text.push('\n'),
            Some('t' | 'r') => text.push(' '),
            Some('u') => {
                let code: String = chars.by_ref().take(4).collect();
                let decoded = u32::from_str_radix(&code, 16).ok().and_then(char::from_u32);
                text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
            }
            Some('\n') => chars = chars.as_str().trim_start_matches(' ').chars(),
            None => {}
            Some(other) => text.push(other),
        }
        rest = chars.as_str();
    }
    text + rest
}

/// The offset of the quote that closes the one at `open`, if there is one before `limit`.
pub fn closing_quote(bytes: &[u8], open: usize, limit: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr::memchr2(bytes[open], b'\\', bytes.get(at..limit)?)?;
        if bytes[at] != b'\\' {
            return Some(at);
        }
        at += if bytes[open] == b'"' { 2 } else { 1 };
    }
}

/// The offset of the line break after `at`, or the end of the text.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
