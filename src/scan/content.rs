//! The text of a scanned file, and places in it.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::excerpt::Excerpt;
use super::place::Place;
use super::site::Site;
use crate::input::lines::Lines;
use crate::regexes::pattern;

static IGNORE_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:#|//|;|/\*)[ \t]*gates:[ \t]*ignore\b"));

#[derive(Debug)]
pub struct Content {
    path: String,
    /// What the spans point into.
    pub text: String,
    index: OnceLock<LineIndex>,
}

#[derive(Debug)]
struct LineIndex {
    lines: Lines,
    /// The lines, counted from 0, that a comment asks to leave alone.
    ignored: Vec<usize>,
}

impl Content {
    pub(super) fn new(path: &str, text: String) -> Self {
        Self { path: path.to_owned(), text, index: OnceLock::new() }
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.index().lines.line_of(offset) + 1
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn is_ignored(&self, offset: usize) -> bool {
        let index = self.index();
        index.ignored.binary_search(&index.lines.line_of(offset)).is_ok()
    }

    pub fn place(&self, site: &Site) -> Place {
        let (text, lines) = (&self.text, &self.index().lines);
        let number = lines.line_of(site.name.start);
        let line = lines.span(number);
        let start = text.floor_char_boundary(site.name.start).max(line.start);
        Place {
            path: Some(self.path.clone()),
            line: Some(number as u32 + 1),
            column: Some(lines.column_of(text, start) as u32 + 1),
            excerpt: Excerpt::new(text, line, site),
        }
    }
}

impl LineIndex {
    fn new(text: &str) -> Self {
        let lines = Lines::new(text);
        let ignored_line = |comment: regex::Match<'_>| {
            let line = lines.line_of(comment.start());
            let lead = &text[lines.span(line).start..comment.start()];
            let stands_alone = lead.bytes().all(|byte| b" \t{-".contains(&byte));
            line + usize::from(stands_alone)
        };
        let mut ignored = Vec::new();
        if text.contains("gates:") {
            ignored.extend(IGNORE_COMMENT.find_iter(text).map(ignored_line));
        }
        ignored.sort_unstable();
        Self { lines, ignored }
    }
}
