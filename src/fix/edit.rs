//! A change to a range of a text.

use crate::input::span::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}

/// The text after `edits`, which are in order and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited.push_str(&text[copied..edit.span.start]);
        edited.push_str(&edit.text);
        copied = edit.span.end;
    }
    edited + &text[copied..]
}

/// Where a span stands after `edits`. `None` when one of them reaches into it.
pub fn follow(span: &Span, edits: &[Edit]) -> Option<Span> {
    let mut start = span.start;
    for edit in edits {
        if edit.span.end <= span.start {
            start = start + edit.text.len() - edit.span.len();
        } else if edit.span.start < span.end {
            return None;
        }
    }
    Some(start..start + span.len())
}
