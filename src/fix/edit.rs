//! A change to a range of a text.

use crate::input::offsets::Offsets;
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

/// The text after `edits`. `None` if two of them overlap.
pub fn apply<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> Option<String> {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| edit.span.start);
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend([text.get(copied..edit.span.start)?, &edit.text]);
        copied = edit.span.end;
    }
    Some(edited + text.get(copied..)?)
}

/// The way back from the edited text to `text`. The edits are in order.
pub fn way_back<'e>(text: &str, edits: impl Iterator<Item = &'e Edit>) -> Offsets {
    let (mut offsets, mut written, mut copied) = (Offsets::new(text.len()), 0, 0);
    for edit in edits {
        written += edit.span.start - copied + edit.text.len();
        copied = edit.span.end;
        offsets.mark(written, copied);
    }
    offsets
}
