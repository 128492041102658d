//! The keys that a place in any text stands under, and whether it is in a comment.
//!
//! It knows no one syntax, only what nearly all share: indentation nests, and so do the brackets
//! and quotes of a line. Since each line starts afresh, damage does not spread.

use super::comment;
use super::quotes::line_end;
use crate::input::span::Span;

/// No real document has more keys around one place, and it keeps the work linear.
const MAX_HEADINGS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct OpenKey<'t> {
    /// Empty for a bracket, a quote or a list's dash.
    pub key: &'t str,
    /// Where what it holds starts.
    pub start: usize,
    /// Its line's, counted from 1, so that 0 is a `[section]`.
    indent: usize,
    /// Its line's within a string that holds `\n`.
    inner_indent: usize,
    is_in_brackets: bool,
    /// A dash, or what closes the bracket or quote.
    mark: u8,
}

impl OpenKey<'_> {
    pub fn is_item(&self) -> bool {
        matches!(self.mark, b'-' | b'}')
    }

    pub fn is_list(&self) -> bool {
        matches!(self.mark, b'-' | b']')
    }
}

/// A bracket or a quote that is open on the current line.
struct Level {
    closer: u8,
    /// How many headings remain once it closes.
    outside: usize,
    /// How many remain after a comma in it.
    inside: usize,
}

#[derive(Default)]
pub struct Nesting<'t> {
    text: &'t str,
    at: usize,
    pub line: Span,
    /// Outermost first.
    pub headings: Vec<OpenKey<'t>>,
    indent: usize,
    inner_indent: usize,
    /// How many of the headings come from the lines above.
    inherited: usize,
    levels: Vec<Level>,
    /// The last word, while only blanks and closers have followed it.
    word: Option<&'t str>,
    comment_end: usize,
    /// With their indentation.
    openers: Vec<(usize, &'t str)>,
}

impl<'t> Nesting<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut nesting = Self { text, ..Self::default() };
        nesting.start_line(0);
        nesting
    }

    /// Moves on to an offset. It gives the start of the word there, such as `a.` in `a.b`.
    pub fn advance(&mut self, to: usize) -> &'t str {
        let bytes = self.text.as_bytes();
        while self.at < to || self.line.end < to {
            if self.at >= self.line.end {
                self.start_line(self.line.end + 1);
                if self.line.end < to && self.heads_nothing() {
                    self.at = self.line.end;
                }
            } else if self.at < self.comment_end {
                self.at = self.comment_end.min(self.line.end);
            } else if let Some(end) = self.comment() {
                self.comment_end = end;
            } else if is_key_byte(bytes[self.at]) {
                let length = bytes[self.at..].iter().take_while(|byte| is_key_byte(**byte)).count();
                if self.at + length > to {
                    return &self.text[self.at..to];
                }
                self.take_word(self.at..self.at + length);
            } else {
                self.at += 1;
                self.take_mark(self.at - 1);
            }
        }
        ""
    }

    pub fn is_comment(&self, offset: usize) -> bool {
        offset < self.comment_end
    }

    /// Where the innermost string that is open on this line starts.
    pub fn quote(&self) -> Option<usize> {
        let level = self.levels.iter().rfind(|level| is_quote(level.closer))?;
        Some(self.headings.get(level.inside.checked_sub(1)?)?.start)
    }

    /// The lines that this one is indented under, and itself.
    pub fn openers(&self) -> impl Iterator<Item = &'t str> {
        self.openers.iter().map(|(_, line)| *line)
    }

    /// True for a key whose value is a string, and no map or list.
    pub fn holds_text(&self, heading: &OpenKey) -> bool {
        let is_assigned = self.text[..heading.start].ends_with([':', '=']);
        let value = self.text[heading.start..].trim_start_matches([' ', ':', '=']);
        is_assigned && !value.starts_with(['\n', '{', '[', '(', '#', '&'])
    }

    /// All that stands under a heading, up to `limit`.
    pub fn block(&self, heading: &OpenKey, limit: usize) -> Span {
        let text = &self.text[..self.text.floor_char_boundary(limit.max(heading.start))];
        let mut end = line_end(text, heading.start);
        let mut depth = 0;
        let closes = |byte: u8| {
            depth += i32::from(b"{[(".contains(&byte)) - i32::from(b"}])".contains(&byte));
            depth < 0
        };
        if heading.is_in_brackets
            && let Some(length) = text[heading.start..end].bytes().position(closes)
        {
            return heading.start..heading.start + length;
        }
        // The lines up to this one are known to be in it.
        end = end.max(self.line.end.min(text.len()));
        for line in text[end..].split_inclusive('\n') {
            let ends = |(indent, is_item)| indent + usize::from(is_item) <= heading.indent;
            if is_section(line) || indentation(line).is_some_and(ends) {
                break;
            }
            end += line.len();
        }
        heading.start..end
    }

    fn start_line(&mut self, start: usize) {
        self.line = start..line_end(self.text, start);
        let line = &self.text[self.line.clone()];
        (self.at, self.word, self.inner_indent) = (start, None, 0);
        self.levels.clear();
        if is_section(line) {
            self.headings.clear();
            (self.indent, self.at) = (0, start + line.trim_end().len());
            self.push(line.trim_end().trim_matches(['[', ']']));
            self.at = start;
        }
        let lead = if start < self.comment_end { None } else { indentation(line) };
        self.indent = lead.map_or(usize::MAX, |(indent, is_item)| indent + usize::from(is_item));
        let outer = self.headings.partition_point(|heading| heading.indent < self.indent);
        self.headings.truncate(outer);
        self.openers.truncate(
            self.openers.partition_point(|(indent, _)| *indent < self.indent).min(MAX_HEADINGS),
        );
        self.openers.push((self.indent, line));
        if lead.is_some_and(|(_, is_item)| is_item) {
            self.at += line.len() - line.trim_start().len() + 1;
            self.push("");
            self.mark_last(b'-');
            self.indent += 1;
        }
        self.inherited = self.headings.len();
    }

    /// True for a line that the next does not stand under, and which so need not be read.
    fn heads_nothing(&self) -> bool {
        let next = self.line.end + 1;
        let next = indentation(&self.text[next..line_end(self.text, next)]);
        next.is_some_and(|(indent, is_item)| indent + usize::from(is_item) <= self.indent)
            && !comment::may_open_block(&self.text[self.line.clone()])
    }

    fn comment(&self) -> Option<usize> {
        if !b"#/;-<{\"'R:@".contains(&self.text.as_bytes()[self.at]) {
            return None;
        }
        let is_quoted = self.levels.iter().any(|level| is_quote(level.closer));
        comment::end(self.text, self.at, &self.line, is_quoted)
    }

    fn push(&mut self, key: &'t str) {
        if self.headings.len() < MAX_HEADINGS {
            self.headings.push(OpenKey {
                key,
                start: self.at,
                indent: self.indent,
                inner_indent: self.inner_indent,
                mark: 0,
                is_in_brackets: self.levels.iter().any(|level| !is_quote(level.closer)),
            });
        }
    }

    fn mark_last(&mut self, mark: u8) {
        if let Some(heading) = self.headings.last_mut() {
            heading.mark = mark;
        }
    }

    /// How many headings lie outside the innermost bracket or quote, or else above this line.
    fn base(&self) -> usize {
        self.levels.last().map_or(self.inherited, |level| level.inside).min(self.headings.len())
    }

    /// Ends the first heading of this level that `ends` picks, and those after it.
    fn end_from(&mut self, ends: impl Fn(&OpenKey) -> bool) {
        let base = self.base();
        if let Some(index) = self.headings[base..].iter().position(ends) {
            self.headings.truncate(base + index);
        }
    }

    fn take_word(&mut self, span: Span) {
        let (word, is_tag) = (&self.text[span.clone()], self.text[..span.start].ends_with('<'));
        (self.at, self.word) = (span.end, None);
        if is_tag && let Some(tag) = word.strip_prefix('/') {
            self.end_from(|heading| heading.key == tag);
        } else if is_tag {
            self.push(word);
        } else if word.starts_with('-') && word.len() > 2 && word.contains(char::is_alphabetic) {
            self.end_from(|heading| heading.key.starts_with('-'));
            self.push(word);
        } else if matches!(word, "true" | "false") && self.headings.len() > self.base() {
            self.headings.pop_if(|heading| !heading.key.is_empty());
        } else {
            self.word = Some(word);
        }
    }

    fn take_mark(&mut self, at: usize) {
        let bytes = self.text.as_bytes();
        let (mark, next) = (bytes[at], bytes.get(at + 1).copied().unwrap_or(b'\n'));
        let before = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
        let string = self.levels.iter().rposition(|level| is_quote(level.closer));
        let open = self.levels.iter().rposition(|level| level.closer == mark);
        match (mark, open) {
            (b' ' | b'\t' | b'+', _) => {}
            (b'\\', _) if next == b'n' => {
                self.at += 1;
                let indent = bytes[self.at..].iter().take_while(|byte| **byte == b' ').count();
                let indent = indent + usize::from(bytes.get(self.at + indent) == Some(&b'-'));
                self.end_from(|heading| heading.inner_indent >= indent);
                (self.inner_indent, self.word) = (indent, None);
            }
            (b'\\', _) => self.at += usize::from(next != b'\n' && next.is_ascii()),
            (_, Some(open)) if is_quote(mark) || string.is_none_or(|string| string < open) => {
                self.headings.truncate(self.levels[open].outside);
                self.levels.truncate(open);
            }
            (b'\'', _) if before.is_ascii_alphabetic() && !b"frb".contains(&before) => {}
            (b'"' | b'\'' | b'`', _) => self.open(mark, None),
            (b'{', _) => self.open(b'}', self.word),
            (b'(', _) => self.open(b')', self.word),
            // In `a["b"]["c"]`, each key outlives its brackets.
            (b'[', _) => {
                self.word.take().into_iter().for_each(|word| self.push(word));
                self.open(b']', None);
            }
            (b':' | b'=', _) if !b"=~".contains(&next) && !bytes[at..].starts_with(b"://") => {
                self.word.take().into_iter().for_each(|word| self.push(word));
            }
            (b',' | b';', _) => {
                let is_in_text = self.levels.last().map_or_else(
                    || mark == b',' && !b"\"'}])".contains(&before),
                    |level| is_quote(level.closer),
                );
                self.end_from(|_| !is_in_text);
                self.word = None;
            }
            _ => self.word = None,
        }
    }

    fn open(&mut self, closer: u8, key: Option<&'t str>) {
        if self.levels.len() < MAX_HEADINGS {
            let outside = self.headings.len();
            key.into_iter().for_each(|key| self.push(key));
            self.levels.push(Level { closer, outside, inside: 0 });
            self.push("");
            self.mark_last(closer);
            let inside = self.headings.len();
            self.levels.last_mut().into_iter().for_each(|level| level.inside = inside);
        }
        if !is_quote(closer) {
            self.word = None;
        }
    }
}

/// A line's column, counted from 1, and whether a dash starts it. Blank lines, comments and a
/// template's logic have none, since they end no block.
fn indentation(line: &str) -> Option<(usize, bool)> {
    let code = line.trim_start();
    if code.is_empty() || ["#", "//", "{{", "{%", "<%"].iter().any(|start| code.starts_with(start))
    {
        return None;
    }
    let blanks = line[..line.len() - code.len()].bytes();
    let width: usize = blanks.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
    Some((width + 1, code.starts_with("- ") || code.trim_end() == "-"))
}

/// A header in TOML or INI.
pub fn is_section(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|rest| rest.trim_end().strip_suffix(']'));
    inside.is_some_and(|inside| {
        inside.trim_start_matches('[').starts_with(char::is_alphabetic) && !inside.contains(',')
    })
}

fn is_key_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_./-".contains(&byte)
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
