//! A piece of text that knows where it is written, however deep in quotes and strings it lies.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::route::{Route, Syntax};
use crate::input::offsets::Offsets;
use crate::input::span::Span;

#[derive(Clone)]
pub struct Text {
    buffer: Rc<Buffer>,
    start: u32,
    end: u32,
    pub route: Route,
    /// It is all that stands between a pair of quotes.
    pub is_quoted: bool,
}

/// Text that is put together from parts of a file.
#[derive(Default)]
pub struct Buffer {
    string: String,
    pieces: Vec<Piece>,
}

/// The bytes from `inner` up to the next piece are written at `start..end`: byte for byte, or as
/// a whole if the lengths differ, as for `\n`.
#[derive(Clone, Copy)]
struct Piece {
    inner: u32,
    start: u32,
    end: u32,
}

impl Text {
    /// A whole file.
    pub fn new(string: &str) -> Self {
        let mut buffer = Buffer::default();
        buffer.push_as(string, 0..string.len());
        buffer.finish(Route::FILE)
    }

    /// A whole file whose line ends were changed, with the way back to its own bytes.
    pub fn of_plain(string: &str, offsets: &Offsets) -> Self {
        let mut buffer = Buffer::default();
        for (at, letter) in string.char_indices() {
            let (length, start) = (letter.len_utf8(), offsets.outer(at));
            buffer.push_as(&string[at..at + length], start..start + length);
        }
        buffer.finish(Route::FILE)
    }

    /// Where it is written in the file, inside any quotes.
    pub fn span(&self) -> Span {
        let start = self.buffer.written(self.start as usize).start;
        match self.is_empty() {
            true => start..start,
            false => start..self.buffer.written(self.end as usize - 1).end.max(start),
        }
    }

    /// Where a part of it is written in the file. The part need not be whole characters.
    pub fn locate(&self, part: Span) -> Span {
        let clamp = |at: usize| self.start + at.min(self.len()) as u32;
        Self { start: clamp(part.start), end: clamp(part.end.max(part.start)), ..self.clone() }
            .span()
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn part(&self, part: Span) -> Self {
        let (start, end) = (self.start + part.start as u32, self.start + part.end as u32);
        Self { start, end, is_quoted: false, ..self.clone() }
    }

    pub fn after(&self, start: usize) -> Self {
        self.part(start..self.len())
    }

    pub fn trimmed(&self, strip: &[char]) -> Self {
        let start = self.len() - self.trim_start_matches(strip).len();
        self.part(start..self.trim_end_matches(strip).len().max(start))
    }

    /// The byte before it in the text that it was cut from.
    pub fn byte_before(&self) -> Option<u8> {
        self.buffer.string.as_bytes().get((self.start as usize).checked_sub(1)?).copied()
    }

    pub fn quoted(self) -> Self {
        Self { is_quoted: true, ..self }
    }

    /// For text that is no plain data, such as an argument of sed. Nothing in it is ever edited.
    pub fn opaque(&self) -> Self {
        Self { route: Route::NONE, ..self.clone() }
    }

    pub(super) fn read_as(&self, syntax: Syntax) -> Self {
        Self { route: self.route.then(syntax), is_quoted: false, ..self.clone() }
    }

    /// Other text that stands in the place of all of this one.
    pub fn replaced_by(&self, string: &str) -> Self {
        let mut buffer = Buffer::default();
        buffer.push_as(string, self.span());
        buffer.finish(self.route)
    }

    /// What a parser made of this text. The two are walked side by side, past indentation, folded
    /// lines and, if it `has_escapes`, backslashes.
    pub fn decoded(&self, value: &str, has_escapes: bool) -> Self {
        if value == &**self {
            return self.clone();
        }
        let (decoded, raw) = (value.as_bytes(), self.as_bytes());
        let mut buffer = Buffer { string: value.to_owned(), pieces: Vec::new() };
        let (mut inner, mut outer) = (0, 0);
        while inner < decoded.len() && outer < raw.len() {
            let is_copy = |(a, b): &(&u8, &u8)| a == b && !(has_escapes && **b == b'\\');
            let copied = decoded[inner..].iter().zip(&raw[outer..]).take_while(is_copy).count();
            let (read, written) = match (decoded[inner], raw[outer]) {
                _ if copied > 0 => (copied, copied),
                (first, b'\\') if has_escapes => escape_lengths(first, &raw[outer..]),
                (b' ', b'\n') => (1, 1),
                (a, b) if a.is_ascii_whitespace() && !b.is_ascii_whitespace() => (1, 0),
                _ => (0, 1),
            };
            if copied > 0 {
                buffer.copy_pieces(inner, self, outer..outer + copied);
            } else if read > 0 {
                buffer.mark(inner, self.locate(outer..outer + written));
            }
            inner += read;
            outer += written;
        }
        if inner < decoded.len() || decoded.is_empty() {
            buffer.mark(inner, self.locate(raw.len()..raw.len()));
        }
        buffer.finish(self.route)
    }
}

impl Buffer {
    pub fn push(&mut self, text: &Text) {
        self.copy_pieces(self.string.len(), text, 0..text.len());
        self.string.push_str(text);
    }

    pub fn push_as(&mut self, string: &str, written: Span) {
        let is_copy = string.len() == written.len();
        match self.pieces.last_mut() {
            Some(last) if is_copy && last.goes_on(self.string.len(), written.start) => {
                last.end = written.end as u32
            }
            _ => self.mark(self.string.len(), written),
        }
        self.string.push_str(string);
    }

    pub fn finish(self, route: Route) -> Text {
        let end = self.string.len() as u32;
        Text { buffer: Rc::new(self), start: 0, end, route, is_quoted: false }
    }

    fn mark(&mut self, inner: usize, Span { start, end }: Span) {
        self.pieces.pop_if(|last| last.inner as usize == inner);
        self.pieces.push(Piece { inner: inner as u32, start: start as u32, end: end as u32 });
    }

    /// Marks a copy of `part` of `from`, which starts at `inner` here.
    fn copy_pieces(&mut self, inner: usize, from: &Text, part: Span) {
        let base = from.start as usize;
        let later = &from.buffer.pieces[from.buffer.pieces_up_to(base + part.start)..];
        let cuts = later.iter().map(|piece| piece.inner as usize - base);
        let mut start = part.start;
        for end in cuts.take_while(|cut| *cut < part.end).chain([part.end]) {
            self.mark(inner + start - part.start, from.locate(start..end));
            start = end;
        }
    }

    fn pieces_up_to(&self, at: usize) -> usize {
        self.pieces.partition_point(|piece| piece.inner as usize <= at)
    }

    /// Where one byte is written.
    fn written(&self, at: usize) -> Span {
        let next = self.pieces_up_to(at);
        let Some(piece) = next.checked_sub(1).map(|index| self.pieces[index]) else { return 0..0 };
        let until = self.pieces.get(next).map_or(self.string.len(), |it| it.inner as usize);
        let (start, end) = (piece.start as usize, piece.end as usize);
        if at >= until {
            end..end
        } else if piece.goes_on(until, end) {
            let start = start + at - piece.inner as usize;
            start..start + 1
        } else {
            start..end
        }
    }
}

impl Piece {
    /// True for a byte-for-byte copy that ends at these offsets.
    fn goes_on(self, inner: usize, outer: usize) -> bool {
        self.end as usize == outer && inner - self.inner as usize == outer - self.start as usize
    }
}

/// How many bytes an escape yields, given the first of them, and how many it takes up.
fn escape_lengths(first: u8, escape: &[u8]) -> (usize, usize) {
    let yields = first.leading_ones().max(1) as usize;
    match escape.get(1) {
        Some(b'\n') => (0, 2 + escape[2..].iter().take_while(|byte| **byte == b' ').count()),
        Some(b'x') => (yields, 4),
        // JSON writes a character of four bytes as two escapes.
        Some(b'u') if yields == 4 => (yields, 12),
        Some(b'u') => (yields, 6),
        Some(b'U') => (yields, 10),
        _ => (yields, 2),
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.buffer.string[self.start as usize..self.end as usize]
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}
