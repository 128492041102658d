//! A string of a document, and the way back from its text to where it is written.

use std::borrow::Cow;

use crate::input::offsets::Offsets;
use crate::input::span::Span;
use crate::scan::usage::Usages;

#[derive(Clone, Debug)]
pub struct Scalar<'t> {
    pub text: Cow<'t, str>,
    /// Where it is written, inside any quotes.
    pub span: Span,
    pub quote: Option<u8>,
}

impl<'t> Scalar<'t> {
    pub fn plain(source: &'t str, span: Span) -> Self {
        Self { text: Cow::Borrowed(&source[span.clone()]), span, quote: None }
    }

    /// The text between two quotes, with the common escapes undone.
    pub fn quoted(source: &'t str, span: Span, quote: u8) -> Self {
        let raw = &source[span.clone()];
        let escaped = quote == b'"' && raw.contains('\\');
        let text = if escaped { Cow::Owned(unescape(raw)) } else { Cow::Borrowed(raw) };
        Self { text, span, quote: Some(quote) }
    }

    /// Where it is written, with any quotes.
    pub fn whole(&self) -> Span {
        let quote = usize::from(self.quote.is_some());
        self.span.start.saturating_sub(quote)..self.span.end + quote
    }

    /// Moves places in this scalar's text to where they are written in the source.
    pub fn place(&self, usages: Usages, source: &str) -> Usages {
        if usages.is_empty() {
            return usages;
        }
        relocate(usages, &self.offsets(source), source)
    }

    /// Walks the text and its source side by side, past indentation, folding and escapes.
    pub fn offsets(&self, source: &str) -> Offsets {
        let (text, raw) = (self.text.as_bytes(), &source.as_bytes()[..self.span.end]);
        let mut offsets = Offsets::new(self.span.end);
        let (mut inner, mut outer) = (0, self.span.start);
        offsets.mark(inner, outer);
        while inner < text.len() && outer < raw.len() {
            offsets.mark(inner, outer);
            let (read, written) = match (text[inner], raw[outer]) {
                (first, b'\\') if self.quote == Some(b'"') => escape_lengths(first, &raw[outer..]),
                (a, b) if a == b => (1, 1),
                (a, b) if a.is_ascii_whitespace() && !b.is_ascii_whitespace() => (1, 0),
                _ => (0, 1),
            };
            inner += read;
            outer += written;
        }
        offsets
    }
}

/// Moves places to the source. An entry that ends in an escaped quote takes the whole escape.
pub fn relocate(usages: Usages, offsets: &Offsets, source: &str) -> Usages {
    let mut usages = usages.relocated(|offset| offsets.outer(offset));
    usages.visit(|site| {
        let last = source.as_bytes().get(site.entry.end.saturating_sub(1)..).unwrap_or_default();
        site.entry.end += usize::from(last.starts_with(b"\\\""));
    });
    usages
}

/// How many bytes an escape yields, given the first of them, and how many it takes up.
fn escape_lengths(first: u8, escape: &[u8]) -> (usize, usize) {
    let yields = first.leading_ones().max(1) as usize;
    match escape.get(1) {
        Some(b'\n') => (0, 2 + escape[2..].iter().take_while(|byte| **byte == b' ').count()),
        Some(b'x') => (yields, 4),
        Some(b'u') => (yields, 6),
        Some(b'U') => (yields, 10),
        _ => (yields, 2),
    }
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
