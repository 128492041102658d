//! What a value belongs to: a flag, a key, or an item of `name` and `value`.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::{BLANKS, Layout, QUOTES};
use crate::input::span::Span;
use crate::regexes::pattern;

/// Keys and flags that hold settings, so that an empty one says what an absent one says.
static HOLDS_SETTINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(gates|args?|arguments|flags|plugins|runtime[-_]?config|extra-config)\+?$")
});
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)("[\w.+/-]+"|'[\w.+/-]+'|[\w.+/-]+)[ \t]*(::?|[:?+]?=)([ \t]+[>|][+-]?)?$"#)
});
static MEMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)^(["'][\w./-]+["'][ \t]*[:=]|[\w./+-]+(:(\s|$)|[ \t]+=))"#));
static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)["']?\bname["']?[ \t]*[:=][ \t]*["']?([\w./-]+)["']?"#));
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)\b(let|var|local|const|export|param|readonly|ARG|ENV)[ \t]+$|[$:]$")
});

/// A key, or a variable, with the sign that gives it a value.
pub struct Key<'t> {
    pub start: usize,
    pub name: &'t str,
    /// After the colon or the equals sign.
    pub end: usize,
    /// `|` or `>` follows, so the value is text.
    pub is_block_text: bool,
    is_assignment: bool,
}

pub fn holds_settings(name: &str) -> bool {
    HOLDS_SETTINGS.is_match(name)
}

/// True for `key: value` and `key = value`, and not for the text `A=true`.
pub fn is_member(text: &str) -> bool {
    MEMBER.is_match(text)
}

/// True for `name: A` with its `value` or `enabled`.
pub fn is_named_item(text: &str) -> bool {
    is_member(text) && NAME.is_match(text) && text.contains(['\n', ','])
}

impl<'t> Layout<'t> {
    /// The key whose colon or equals sign ends at `end`.
    pub fn key_ending(self, end: usize) -> Option<Key<'t>> {
        let from = self.0.ceil_char_boundary(end.saturating_sub(200).max(self.line_start(end)));
        let found = KEY.captures(&self.0[from..end])?;
        let (name, sign) = (found.get(1)?, found.get(2)?);
        Some(Key {
            start: from + name.start(),
            name: name.as_str().trim_matches(QUOTES),
            end: from + sign.end(),
            is_block_text: found.get(3).is_some(),
            is_assignment: sign.as_str().ends_with('='),
        })
    }

    /// Other text may refer to a variable, so it is emptied and never deleted.
    pub fn is_variable(self, key: &Key) -> bool {
        let is_tight = key.is_assignment && !self.0[key.end..].starts_with(BLANKS);
        let is_shouted = !key.name.contains(|c: char| c.is_ascii_lowercase());
        let above = || self.0[self.first_line()..self.line_start(key.start)].lines().rev();
        let is_outermost = self.indent(key.start) == 0
            && self.starts_line(key.start)
            && !above().any(|line| line.starts_with('['));
        let block = || above().find(|line| line.starts_with(char::is_alphabetic));
        is_shouted
            || (is_tight && !key.name.contains(['-', '.']))
            || (is_outermost && key.name.contains('_'))
            || DECLARATION.is_match(self.lead(key.start))
            || (key.is_assignment && block().is_some_and(|line| line.starts_with("locals")))
    }

    /// The flag that takes the word at `at` as its value, on a command line or in a list.
    pub fn flag_before(self, at: usize) -> Option<Span> {
        let mut end =
            self.previous_code(if self.starts_item(at) { self.content_start(at) } else { at });
        if self.char_before(end) == Some(',') {
            end = self.previous_code(end - 1);
        }
        let word = self.0[..end].strip_suffix(QUOTES).unwrap_or(&self.0[..end]);
        let start = word.trim_end_matches(|c: char| c.is_alphanumeric() || "-_.".contains(c)).len();
        let is_flag = word[start..].starts_with("--") && word.len() > start + 2;
        let is_quoted = word.len() < end;
        let fits = !is_quoted || self.char_before(start) == self.char_before(end);
        (is_flag && fits && end < at).then(|| start - usize::from(is_quoted)..end)
    }

    /// The `name` beside a `value`: its text, and the span of the two.
    pub fn named_item(self, value: &Span) -> Option<(&'t str, Span)> {
        let mut end = self.previous_code(value.start);
        if self.char_before(end) == Some(',') {
            end = self.previous_code(end - 1);
        }
        let line = self.line_start(end);
        let earlier = NAME.captures_iter(&self.0[line..end]).last();
        if let Some(found) = earlier.filter(|it| line + it.get_match().end() == end)
            && !self.starts_item(value.start)
        {
            return Some((found.get(1)?.as_str(), line + found.get_match().start()..value.end));
        }
        let mut start = self.next_code(value.end);
        if self.char_at(start) == Some(',') {
            start = self.next_code(start + 1);
        }
        let later = NAME.captures(&self.0[start..self.line_end(start)])?;
        let whole = later.get_match();
        (whole.start() == 0).then_some((later.get(1)?.as_str(), value.start..start + whole.end()))
    }
}
