//! Places in a text.

use std::ops::Range;

/// Byte offsets into the text that was scanned.
pub type Span = Range<usize>;

/// Where a usage is written, and what stands between it and the program that reads it.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub name: Span,
    /// Inside any quotes.
    pub value: Option<Span>,
    /// The name and the value with their own quotes, but no separator, dash or braces.
    pub entry: Span,
    /// Behind a condition that may be false.
    pub conditional: bool,
    /// In Base64 or the like. Every span then covers the whole encoded text.
    pub encoded: bool,
    /// In a part of a YAML document that an alias repeats.
    pub aliased: bool,
    /// Found by its name in a syntax that no finder knows, so the entry's bounds are a guess.
    pub loose: bool,
}

impl Site {
    /// A name that is an entry by itself.
    pub fn at(name: Span) -> Self {
        Self { entry: name.clone(), name, ..Self::default() }
    }
}

/// The same stretches, sorted and apart.
pub fn joined(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    spans
}

/// True when one of the spans, which are sorted and apart, holds a part of `wanted`.
pub fn covers(spans: &[Span], wanted: &Span) -> bool {
    let next = spans.partition_point(|span| span.end <= wanted.start);
    spans.get(next).is_some_and(|span| span.start < wanted.end.max(wanted.start + 1))
}
