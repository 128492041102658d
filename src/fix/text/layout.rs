//! Lines, comments and quotes around an offset.
//!
//! A usage can stand in any syntax, embedded in any other, so edits go by what the syntaxes
//! share. The result is scanned again before it is trusted.

use crate::fix::edit::Edit;
use crate::input::span::Span;

pub const BLANKS: [char; 3] = [' ', '\t', '\u{a0}'];
pub const QUOTES: [char; 2] = ['"', '\''];
/// The shell's and PowerShell's.
const CONTINUATIONS: [char; 2] = ['\\', '`'];

#[derive(Clone, Copy)]
pub struct Layout<'t>(pub &'t str);

impl<'t> Layout<'t> {
    pub fn line_start(self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(self.first_line().min(at), |end| end + 1)
    }

    /// After any byte-order mark.
    pub fn first_line(self) -> usize {
        self.0.len() - self.0.trim_start_matches('\u{feff}').len()
    }

    /// Before the line break.
    pub fn line_end(self, at: usize) -> usize {
        at + self.0[at..self.next_line(at)].trim_end_matches(['\r', '\n']).len()
    }

    pub fn next_line(self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    pub fn newline(self) -> &'static str {
        if self.0[..self.next_line(0)].ends_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// The line up to `at`.
    pub fn lead(self, at: usize) -> &'t str {
        &self.0[self.line_start(at)..at]
    }

    /// The line from `at`, without blanks around it or its comment.
    pub fn rest(self, at: usize) -> &'t str {
        self.0[at..self.code_end(at).max(at)].trim_matches(BLANKS)
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.lead(at).trim_matches(BLANKS).is_empty()
    }

    /// True when only the dash of a YAML list's item comes before `at`.
    pub fn starts_item(self, at: usize) -> bool {
        let lead = self.lead(at);
        lead.trim_matches(BLANKS) == "-" && lead.ends_with(BLANKS)
    }

    /// The first character of the line that is no blank.
    pub fn content_start(self, at: usize) -> usize {
        self.skip_blanks(self.line_start(at))
    }

    pub fn indent(self, at: usize) -> usize {
        self.content_start(at) - self.line_start(at)
    }

    pub fn skip_blanks(self, at: usize) -> usize {
        self.0.len() - self.0[at..].trim_start_matches(BLANKS).len()
    }

    pub fn skip_blanks_back(self, at: usize) -> usize {
        self.0[..at].trim_end_matches(BLANKS).len()
    }

    pub fn char_at(self, at: usize) -> Option<char> {
        self.0[at..].chars().next()
    }

    pub fn char_before(self, at: usize) -> Option<char> {
        self.0[..at].chars().next_back()
    }

    /// Where the comment of the line that holds `at` starts.
    pub fn comment(self, at: usize) -> Option<usize> {
        let start = self.line_start(at);
        let line = &self.0[start..self.line_end(at)];
        let mut marks = line.match_indices(['#', '/']).map(|(offset, _)| start + offset);
        marks.find(|&mark| {
            (self.0[mark..].starts_with('#') || self.0[mark..].starts_with("//"))
                && (mark == start || self.0[..mark].ends_with(BLANKS))
                && self.open_quotes(mark).is_empty()
        })
    }

    fn code_end(self, at: usize) -> usize {
        self.comment(at).unwrap_or_else(|| self.line_end(at))
    }

    /// The comments that start within a span.
    pub fn has_comment(self, span: &Span) -> bool {
        self.lines(span).any(|line| self.comment(line).is_some_and(|at| span.contains(&at)))
    }

    /// The start of each line that a span touches.
    fn lines(self, span: &Span) -> impl Iterator<Item = usize> {
        let end = span.end;
        let next = move |line: &usize| Some(self.next_line(*line)).filter(|next| *next < end);
        std::iter::successors(Some(self.line_start(span.start)), next)
    }

    /// True when the line that holds `at` goes on from the one before.
    pub fn is_continued(self, at: usize) -> bool {
        let before = self.0[..self.line_start(at)].strip_suffix('\n');
        before.is_some_and(|text| ends_in_continuation(text.trim_end_matches('\r')))
    }

    /// True when only a continuation mark follows `at` on its line.
    pub fn continues(self, at: usize) -> bool {
        self.rest(at).strip_prefix(CONTINUATIONS) == Some("")
    }

    /// The end of the last code before `at`, back over blanks, breaks, continuations and comments.
    pub fn previous_code(self, mut at: usize) -> usize {
        while self.starts_line(at) {
            let Some(end) = self.0[..at].rfind('\n') else { return self.line_start(at) };
            let continued = self.is_continued(at);
            at = self.code_end(self.line_start(end));
            at -= usize::from(continued && self.0[..at].ends_with(CONTINUATIONS));
        }
        self.skip_blanks_back(at)
    }

    /// The start of the first code from `at`, or the end of the text.
    pub fn next_code(self, mut at: usize) -> usize {
        while at < self.0.len() && (self.rest(at).is_empty() || self.continues(at)) {
            at = self.next_line(at);
        }
        self.skip_blanks(at)
    }

    /// The quotes that are open at `at`, outermost first.
    pub fn open_quotes(self, at: usize) -> Vec<usize> {
        let mut start = self.line_start(at);
        while self.is_continued(start) {
            start = self.line_start(start - 1);
        }
        let bytes = self.0.as_bytes();
        let mut open: Vec<usize> = Vec::new();
        let mut offset = start;
        while offset < at {
            match bytes[offset] {
                b'\\' => offset += 1,
                quote @ (b'"' | b'\'') => match open.iter().position(|&it| bytes[it] == quote) {
                    Some(depth) => open.truncate(depth),
                    // An apostrophe opens nothing.
                    None if offset > 0 && bytes[offset - 1].is_ascii_alphanumeric() => {}
                    None => open.push(offset),
                },
                _ => {}
            }
            offset += 1;
        }
        open
    }

    /// The string that holds `span` and nothing else, with its quotes.
    pub fn quoted(self, span: &Span) -> Option<Span> {
        let (open, close) = (*self.open_quotes(span.start).last()?, self.skip_blanks(span.end));
        (self.skip_blanks(open + 1) == span.start && self.char_at(close) == self.char_at(open))
            .then_some(open..close + 1)
    }

    /// The brackets that hold `span` and nothing else.
    pub fn bracketed(self, span: &Span) -> Option<Span> {
        let open = self.previous_code(span.start);
        let mut close = self.next_code(span.end);
        if matches!(self.char_at(close), Some(',' | ';')) {
            close = self.next_code(close + 1);
        }
        let pair = (self.char_before(open)?, self.char_at(close)?);
        matches!(pair, ('{', '}') | ('[', ']')).then(|| open - 1..close + 1)
    }

    /// The span with the brackets that close those it opens. `None` if it cuts through a pair.
    pub fn balanced(self, span: &Span) -> Option<Span> {
        let count = |marks: [char; 2]| self.0[span.clone()].matches(marks).count();
        let mut end = span.end;
        for _ in 0..count(['[', '{']).checked_sub(count([']', '}']))? {
            end = Some(self.next_code(end)).filter(|at| self.0[*at..].starts_with([']', '}']))? + 1;
        }
        Some(span.start..end)
    }

    /// Deletes the lines of a span, and keeps their comments.
    pub fn erase_lines(self, span: &Span) -> Vec<Edit> {
        let erase = |line: usize| match self.comment(line) {
            Some(comment) => self.content_start(line)..comment,
            None => line..self.next_line(line),
        };
        let mut spans: Vec<Span> = Vec::new();
        for erased in self.lines(span).map(erase).filter(|erased| !erased.is_empty()) {
            match spans.last_mut() {
                Some(last) if last.end == erased.start => last.end = erased.end,
                _ => spans.push(erased),
            }
        }
        spans.into_iter().map(Edit::delete).collect()
    }
}

fn ends_in_continuation(line: &str) -> bool {
    line.ends_with('\\') || line.ends_with(" `")
}
