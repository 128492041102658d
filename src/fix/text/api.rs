//! Adds a `--runtime-config` entry for the component that is given a gate.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::holder::is_member;
use super::insert::{rewritten, separator};
use super::layout::{Layout, QUOTES};
use crate::fix::edit::Edit;
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::usage::Site;

static GATES_KEY: LazyLock<Regex> = LazyLock::new(|| pattern("feature-gates|featureGates"));
/// Nothing but other gates lies between the key and the gate.
static LEADS_TO_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^([\s"':=,>|\\-]|value|#.*|[A-Z][[:word:]]*["']?[:=]\s*["']?[[:word:]]+)*$"#)
});
static APIS_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)(runtime-config|runtimeConfig)["']?(\s*value)?[ \t]*[:=]"#));

pub fn enable(text: Layout, gate: &Site, api: &str) -> Option<Edit> {
    let key = GATES_KEY.find_iter(&text.0[..gate.entry.start]).last()?;
    if !LEADS_TO_ENTRY.is_match(&text.0[key.end()..gate.entry.start]) {
        return None;
    }
    // A second key of the same name would be refused, or would replace the first.
    let siblings = siblings(text, key.start());
    let is_key = !text.0[..key.start()].ends_with("--");
    match APIS_KEY.find(&text.0[siblings.clone()]) {
        Some(found) if is_key => extend(text, siblings.start + found.end(), api),
        _ => beside(text, key, gate, api),
    }
}

/// The lines around `at` that are indented at least as deeply as its own, in one document.
fn siblings(text: Layout, at: usize) -> Span {
    let depth = text.indent(at);
    let belongs = |line: &&str| {
        let content = line.trim_start();
        !content.starts_with("---") && (content.is_empty() || line.len() - content.len() >= depth)
    };
    let start = text.line_start(at);
    let above = text.0[..start].split_inclusive('\n').rev().take_while(belongs);
    let below = text.0[start..].split_inclusive('\n').take_while(belongs);
    start - above.map(str::len).sum::<usize>()..start + below.map(str::len).sum::<usize>()
}

/// One more entry of the list or map whose first entry is at `at`.
fn extend(text: Layout, at: usize, api: &str) -> Option<Edit> {
    let at = text.next_code(at);
    let first = text.rest(at);
    if is_member(first) {
        let quote = if first.ends_with(QUOTES) { "\"" } else { "" };
        let new = format!("{api}: {quote}true{quote}{}{}", text.newline(), text.lead(at));
        return text.starts_line(at).then(|| Edit::insert(at, new));
    }
    let list = first.trim_start_matches(QUOTES);
    let is_list = list.starts_with(char::is_alphabetic);
    is_list.then(|| Edit::insert(at + first.len() - list.len(), format!("{api}=true,")))
}

/// A new flag or key in front of the one that holds the gate, and in its form.
fn beside(text: Layout, key: Match, gate: &Site, api: &str) -> Option<Edit> {
    if key.as_str() == "featureGates" {
        let is_block = text.starts_line(key.start()) && text.starts_line(gate.entry.start);
        if !is_block {
            return None;
        }
        let entry = rewritten(text, gate, &gate.entry, api, "true")?;
        let (newline, outer, inner) =
            (text.newline(), text.lead(key.start()), text.lead(gate.entry.start));
        let new = format!("runtimeConfig:{newline}{inner}{entry}{newline}{outer}");
        return Some(Edit::insert(key.start(), new));
    }
    let start = text.0[..key.start()].trim_end_matches('-').len();
    let name = text.quoted(&key.range()).unwrap_or(start..key.end());
    let renamed = text.0[name.clone()].replace(key.as_str(), "runtime-config");
    let in_front = |at: usize, new: String, is_item: bool| {
        Some(Edit::insert(at, new + &separator(text, &(at..at), is_item)))
    };
    if let Some(outer) = text.key_ending(text.previous_code(name.start)) {
        // An item of `name` and `value`.
        let is_first = outer.name == "name" && text.starts_item(outer.start);
        if is_first {
            let indent = " ".repeat(text.lead(outer.start).len());
            let new = format!("name: {renamed}{}{indent}value: {api}=true", text.newline());
            return in_front(outer.start, new, true);
        }
    }
    if is_member(&text.0[name.start..text.line_end(name.start)]) {
        let sign = if text.rest(name.end).starts_with('=') { " =" } else { ":" };
        return in_front(name.start, format!("{renamed}{sign} \"{api}=true\""), false);
    }
    let flag = format!("{}runtime-config={api}=true", &text.0[start..key.start()]);
    match text.open_quotes(start).last().filter(|open| **open + 1 == start) {
        // An item of a list in quotes. A string of several flags follows a key instead.
        Some(&open) if text.key_ending(text.previous_code(open)).is_none() => {
            let quote = text.char_at(open)?;
            in_front(open, format!("{quote}{flag}{quote}"), true)
        }
        _ => {
            (start < key.start() || text.starts_item(start)).then(|| in_front(start, flag, true))?
        }
    }
}
