//! Adds an entry in front of a neighbour, written as the neighbour is.

use super::holder::{is_member, is_named_item};
use super::layout::Layout;
use crate::fix::edit::{Edit, apply};
use crate::input::span::Span;
use crate::scan::usage::Site;

/// The text of `whole`, with another name and value in the site's place.
pub fn rewritten(
    text: Layout,
    site: &Site,
    whole: &Span,
    name: &str,
    value: &str,
) -> Option<String> {
    let within = |span: &Span| {
        let fits = whole.start <= span.start && span.end <= whole.end;
        fits.then(|| span.start - whole.start..span.end - whole.start)
    };
    let mut edits = [
        Edit::replace(within(&site.name)?, name),
        Edit::replace(within(site.value.as_ref()?)?, value),
    ];
    edits.sort_by_key(|edit| edit.span.start);
    (edits[0].span.end <= edits[1].span.start).then(|| apply(&text.0[whole.clone()], &edits))
}

/// A new entry of the neighbour's list or map.
pub fn insert(text: Layout, neighbour: &Site, name: &str, value: &str) -> Option<Edit> {
    let entry = &neighbour.entry;
    let written = &text.0[entry.clone()];
    if !is_member(written) {
        let new = rewritten(text, neighbour, entry, name, value)?;
        return Some(Edit::insert(entry.start, new + ","));
    }
    let whole = match text.bracketed(entry) {
        Some(whole) if is_named_item(written) => whole,
        _ => entry.clone(),
    };
    let new = rewritten(text, neighbour, &whole, name, value)?;
    Some(Edit::insert(whole.start, new + &separator(text, &whole, is_named_item(written))))
}

/// What stands between a member or an item and a new one in front of it.
pub fn separator(text: Layout, span: &Span, is_item: bool) -> String {
    let before = text.char_before(text.previous_code(span.start));
    let after = text.char_at(text.next_code(span.end));
    let mark = match (before, after) {
        (_, Some(';')) => ";",
        (Some(',' | '[' | '{'), _) | (_, Some(',')) => ",",
        _ => "",
    };
    if text.starts_line(span.start) || (is_item && text.starts_item(span.start)) {
        let continuation = if text.is_continued(span.start) { " \\" } else { "" };
        format!("{mark}{continuation}{}{}", text.newline(), text.lead(span.start))
    } else if text.starts_item(span.start) {
        format!("{}{}", text.newline(), " ".repeat(text.lead(span.start).len()))
    } else {
        format!("{mark} ")
    }
}
