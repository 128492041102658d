//! A piece of text that knows where it is written, however deep in quotes and strings it lies.

use std::rc::Rc;

use crate::input::offsets::Offsets;
use crate::input::span::Span;
use crate::scan::syntax::scalar::Scalar;

#[derive(Clone)]
pub struct Word<'t> {
    /// Without the quotes around it.
    pub text: &'t str,
    /// Where it is written, with those quotes.
    pub whole: Span,
    pub is_quoted: bool,
    start: usize,
    /// For a string that is written with escapes or over several lines.
    offsets: Option<Rc<Offsets>>,
}

impl<'t> Word<'t> {
    pub fn plain(text: &'t str) -> Self {
        Self { text, whole: 0..text.len(), is_quoted: false, start: 0, offsets: None }
    }

    pub fn of(scalar: &'t Scalar, source: &str) -> Self {
        let is_verbatim = source.get(scalar.span.clone()) == Some(&scalar.text);
        Self {
            text: &scalar.text,
            whole: scalar.whole(),
            is_quoted: scalar.quote.is_some(),
            start: if is_verbatim { scalar.span.start } else { 0 },
            offsets: (!is_verbatim).then(|| Rc::new(scalar.offsets(source))),
        }
    }

    /// Where it is written, inside any quotes.
    pub fn span(&self) -> Span {
        self.locate(0..self.text.len())
    }

    fn locate(&self, part: Span) -> Span {
        let (start, end) = (self.start + part.start, self.start + part.end);
        match &self.offsets {
            None => start..end,
            Some(offsets) if start == end => offsets.outer(start)..offsets.outer(start),
            Some(offsets) => offsets.outer(start)..offsets.outer(end - 1) + 1,
        }
    }

    pub fn part(&self, part: Span) -> Self {
        Self {
            text: &self.text[part.clone()],
            whole: self.locate(part.clone()),
            is_quoted: false,
            start: self.start + part.start,
            offsets: self.offsets.clone(),
        }
    }

    pub fn split_once(&self, separator: char) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        Some((self.part(0..at), self.part(at + 1..self.text.len())))
    }

    pub fn split(&self, separator: char) -> Vec<Self> {
        let mut start = 0;
        let ends = self.text.match_indices(separator).map(|(at, _)| at).chain([self.text.len()]);
        ends.map(|end| self.part(std::mem::replace(&mut start, end + 1)..end)).collect()
    }

    pub fn trimmed(&self, strip: &[char]) -> Self {
        let start = self.text.len() - self.text.trim_start_matches(strip).len();
        self.part(start..self.text.trim_end_matches(strip).len().max(start))
    }

    /// Without a pair of quotes around the whole of it, which may be escaped.
    pub fn unquoted(&self) -> Self {
        let encloses = |quote: &&str| {
            let inside = self.text.strip_prefix(*quote).and_then(|it| it.strip_suffix(*quote));
            inside.is_some()
        };
        match ["\"", "'", "\\\""].into_iter().find(encloses) {
            Some(quote) => Self {
                whole: self.whole.clone(),
                is_quoted: true,
                ..self.part(quote.len()..self.text.len() - quote.len())
            },
            None => self.clone(),
        }
    }

    /// Its words, as a shell would cut them. The brackets and commas of an array part words too,
    /// and what ends a command is a word of its own.
    pub fn words(&self) -> Vec<Self> {
        let bytes = self.text.as_bytes();
        let mut words = Vec::new();
        let (mut start, mut at, mut depth, mut quote) = (0, 0, 0_usize, None);
        while at < bytes.len() {
            let (byte, next) = (bytes[at], bytes.get(at + 1).copied());
            let follows = |signs: &[u8]| at > 0 && signs.contains(&bytes[at - 1]);
            let continues_line = matches!(byte, b'\\' | b'`') && next == Some(b'\n');
            let mut cuts = false;
            match (quote, byte) {
                (None, _) if continues_line && follows(b",") => at += 1,
                (None, _) if continues_line => cuts = depth == 0,
                (_, b'\\') if next.is_some_and(|next| next.is_ascii()) => at += 1,
                (Some(open), _) if byte == open => quote = None,
                (Some(_), _) => {}
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, b'(' | b'{') if depth > 0 || follows(b"$") => depth += 1,
                (None, b')' | b'}') if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                (None, b',') => cuts = follows(b"\"'"),
                (None, b'[') => cuts = at == start || follows(b"="),
                (None, b']') => cuts = follows(b"\"'"),
                (None, _) => cuts = b" \t\n();|&>".contains(&byte),
            }
            if cuts {
                words.extend((start < at).then(|| self.part(start..at).unquoted()));
                words.extend(b";|&>".contains(&byte).then(|| self.part(at..at + 1)));
                start = at + 1;
            }
            at += 1;
        }
        words.extend((start < bytes.len()).then(|| self.part(start..bytes.len()).unquoted()));
        words
    }

    pub fn ends_command(&self) -> bool {
        !self.is_quoted && matches!(self.text, ";" | "|" | "&" | ">")
    }

    pub fn is_flag(&self) -> bool {
        self.text.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic))
    }
}

/// From the first word to the last.
pub fn extent(words: &[Word]) -> Span {
    let start = words.first().map_or(0, |word| word.whole.start);
    start..words.last().map_or(start, |word| word.whole.end.max(start))
}
