//! Edits to a query, and to a list of names to keep.

use std::sync::LazyLock;

use regex::Regex;

use super::insert::separator;
use super::layout::Layout;
use crate::fix::edit::Edit;
use crate::input::span::Span;
use crate::regexes::pattern;

static MODIFIERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^([ \t]+offset[ \t]+[-\w$.]+|[ \t]*@[ \t]*[\w.]+(\(\))?)*"));

/// `(new or old)` in place of a selector. `or` takes no range, so there it joins two calls.
pub fn either(text: Layout, name: &Span, new: &str) -> Option<Edit> {
    // A name in a `__name__` matcher is no selector.
    if text.open_quotes(name.start).last().is_some_and(|open| text.0[..*open].ends_with(['=', '~']))
    {
        return None;
    }
    let matchers = closed(text, name.end, '{', '}').unwrap_or(name.end);
    let range = closed(text, matchers, '[', ']');
    let call = enclosing_call(text, name.start);
    let function = call.as_ref().map(|call| text.0[call.clone()].split('(').next().unwrap_or(""));
    if matches!(function, Some("label_values" | "metrics" | "absent_over_time")) {
        return None;
    }
    let whole = match range {
        Some(_) => call?,
        None => name.start..matchers + MODIFIERS.find(&text.0[matchers..])?.end(),
    };
    let old = &text.0[whole.clone()];
    // Such a key may take a selector and no expression, and a placeholder cannot be used twice.
    let holder =
        text.key_ending(text.previous_code(text.quoted(&whole).unwrap_or(whole.clone()).start));
    let takes_selector = holder.is_some_and(|key| {
        !["expr", "query"].iter().any(|word| key.name.to_lowercase().contains(word))
    });
    if takes_selector || ["%s", "%d", "%v", "{}"].iter().any(|mark| old.contains(mark)) {
        return None;
    }
    let (before, after) = (&text.0[whole.start..name.start], &text.0[name.end..whole.end]);
    Some(Edit::replace(whole, format!("({before}{new}{after} or {old})")))
}

/// The end of the brackets that open at `at`.
fn closed(text: Layout, at: usize, open: char, close: char) -> Option<usize> {
    let at = Some(text.skip_blanks(at)).filter(|at| text.char_at(*at) == Some(open))?;
    let (mut depth, mut in_string) = (0_usize, false);
    let (end, _) = text.0[at..].char_indices().find(|(_, c)| {
        in_string ^= *c == '"';
        if !in_string {
            depth = depth + usize::from(*c == open) - usize::from(*c == close);
        }
        depth == 0
    })?;
    Some(at + end + 1)
}

/// The call of which the name at `at` is an argument, after any numbers.
fn enclosing_call(text: Layout, at: usize) -> Option<Span> {
    let is_filler = |c: char| c.is_whitespace() || c.is_ascii_digit() || ".,".contains(c);
    let callee = text.0[..at].trim_end_matches(is_filler).strip_suffix('(')?;
    let start = callee.trim_end_matches(|c: char| c.is_ascii_lowercase() || c == '_').len();
    (start < callee.len()).then_some(start..closed(text, callee.len(), '(', ')')?)
}

/// Adds `new` to the list or the regex that names `old` at `name`.
pub fn keep(text: Layout, name: &Span, old: &str, new: &str) -> Option<Edit> {
    let is_mark = |c: Option<char>| c.is_some_and(|c| "|()^$".contains(c));
    let in_regex = is_mark(text.char_before(name.start)) || is_mark(text.char_at(name.end));
    if &text.0[name.clone()] != old {
        // The regex spells the name in parts, so the new one goes in front of them all.
        let is_pattern = |c: char| c.is_ascii_alphanumeric() || "_|()?:.*+^$\\".contains(c);
        let start = text.0[..name.start].trim_end_matches(is_pattern).len();
        return Some(Edit::insert(start, format!("{new}|")));
    }
    let item = text.quoted(name).unwrap_or(name.clone());
    let holder = text.key_ending(text.previous_code(item.start));
    if in_regex || holder.as_ref().is_some_and(|key| key.name.eq_ignore_ascii_case("regex")) {
        return Some(Edit::insert(name.start, format!("{new}|")));
    }
    let is_listed = text.starts_item(item.start)
        || matches!(text.char_before(text.previous_code(item.start)), Some('[' | ','))
        || text.char_at(text.next_code(item.end)) == Some(',');
    let stands_alone = !text.rest(item.end).starts_with([':', '=']);
    let copy = text.0[item.clone()].replace(old, new);
    let in_string = item == *name && !text.open_quotes(name.start).is_empty();
    let separator = if in_string { ",".to_owned() } else { separator(text, &item, true) };
    (is_listed && stands_alone).then(|| Edit::insert(item.start, copy + &separator))
}
