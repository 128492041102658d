//! Stretches of a text.

use std::ops::Range;

/// In bytes.
pub type Span = Range<usize>;

/// Sorts spans and joins those that overlap.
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
