//! Edits to a document that is written inside a string, with `\n` and `\"` for its own marks.

use super::layout::Layout;
use crate::fix::edit::Edit;
use crate::input::span::Span;

pub struct Unescaped {
    pub text: String,
    /// For each byte of `text` and for its end, the offset in the outer text.
    outer: Vec<usize>,
}

impl Unescaped {
    /// The string around `span`, if it has such escapes.
    pub fn around(outer: Layout, span: &Span) -> Option<Self> {
        let open =
            *outer.open_quotes(span.start).iter().find(|at| outer.char_at(**at) == Some('"'))?;
        let mut string = Self { text: String::new(), outer: Vec::new() };
        let mut escapes = false;
        let mut chars =
            outer.0[open + 1..].char_indices().map(|(at, c)| (open + 1 + at, c)).peekable();
        while let Some((at, c)) = chars.next() {
            let escaped = chars.next_if(|(_, next)| c == '\\' && "nrt\"\\".contains(*next));
            let c = match escaped.map(|(_, next)| next) {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(other) => other,
                None if c == '"' => {
                    string.outer.push(at);
                    return (escapes && span.end <= at).then_some(string);
                }
                None => c,
            };
            escapes |= escaped.is_some() && matches!(c, '\n' | '"');
            string.text.push(c);
            string.outer.resize(string.text.len(), at);
        }
        None
    }

    /// Where a span of the outer text is in this one.
    pub fn inner(&self, span: &Span) -> Span {
        let inner = |at: usize| self.outer.partition_point(|outer| *outer < at);
        inner(span.start)..inner(span.end)
    }

    pub fn outer(&self, edit: Edit) -> Edit {
        let text = edit.text.replace('\\', r"\\").replace('"', "\\\"");
        let text = text.replace('\n', r"\n").replace('\r', r"\r").replace('\t', r"\t");
        Edit::replace(self.outer[edit.span.start]..self.outer[edit.span.end], text)
    }
}
