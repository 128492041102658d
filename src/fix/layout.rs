//! Which bytes to delete or to write, so that a member goes or comes and the rest keeps its look.
//! These are guesses, which `proof` then tests. What it cannot see is guarded here: comments,
//! a template's tags, and which quotes are open.

use std::sync::LazyLock;

use regex::Regex;

use super::edit::Edit;
use super::proposal::{Left, TEMPLATED, UNPROVED};
use super::tree::{Form, Id, Run, Tree};
use crate::input::span::Span;
use crate::regexes::pattern;
use crate::scan::syntax::Syntax;

const BLANKS: [char; 2] = [' ', '\t'];

/// The dash of a YAML item, with the header of a block scalar.
static DASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)-\s+(?:[>|][-+0-9]*\s+)?\z"));
const LONGEST_DASH: usize = 256;

/// All that may stand between keys and scalars, also in a string that writes `\n` for a new line.
static PUNCTUATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\A(?:[>|][-+0-9]*|\\[nrt]|[\s,:=\[\]{}"'\\-])*\z"#));

/// `{{- include "more" . }}` puts its text at the end of the line above, unless it indents it.
static GLUED_TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\A["']?[ \t\r\n]*\{\{- *(?:include|template|tpl|print|[.$])[^}]*"#)
});

/// A run of members, among what is written around it.
pub struct Layout<'l> {
    tree: &'l Tree<'l>,
    run: &'l Run,
    /// With the dash of an item.
    pub span: Span,
    /// What lies between it and each of its neighbours.
    before: Option<Span>,
    after: Option<Span>,
}

/// What follows the last word of a line.
struct LineEnd<'l> {
    /// `,`, `\` or both, with the blanks before them.
    marks: &'l str,
    comment: Option<&'l str>,
    next_line: usize,
}

impl<'l> Layout<'l> {
    pub fn new(tree: &'l Tree, run: &'l Run) -> Result<Self, Left> {
        let span = start_of(tree, tree.members(run)[0])..tree.span(run).end;
        let [previous, next] = tree.neighbours(run);
        let before = previous.map(|id| tree[id].span.end..span.start);
        let after = next.map(|id| span.end..start_of(tree, id));
        tree.file.get(span.clone()).ok_or(UNPROVED)?;
        // A blank behind a backslash ends the command, although it looks continued.
        let is_broken =
            |gap: &Span| tree.file.get(gap.clone()).is_some_and(|it| it.contains("\\ "));
        if before.iter().chain(&after).any(is_broken) {
            return Err(UNPROVED);
        }
        // With no tag between them, a neighbour is there whenever the run is.
        let mut gaps = before.iter().chain(&after).peekable();
        let is_cut_off = gaps.peek().is_some() && gaps.all(|gap| tree.has_tag(gap));
        let is_continued = GLUED_TAG
            .find(&tree.file[span.end..])
            .is_some_and(|it| !it.as_str().contains("indent"));
        if is_cut_off || is_continued || tree.has_tag(&span) {
            return Err(TEMPLATED);
        }
        Ok(Self { tree, run, span, before, after })
    }

    /// Everything that one of its edits may touch.
    pub fn reach(&self) -> Span {
        let start = self.before.as_ref().map_or(self.span.start, |gap| gap.start);
        let end = self.after.as_ref().map_or(self.span.end, |gap| gap.end);
        start.min(self.span.start)..end.max(self.span.end)
    }

    pub fn removals(&self) -> Vec<Vec<Edit>> {
        let Some(comments) = self.comments() else { return Vec::new() };
        let mut inline = [
            self.separator(&self.after)
                .map(|gap| (gap, self.span.start..self.span.end + gap.len())),
            self.separator(&self.before)
                .map(|gap| (gap, self.span.start - gap.len()..self.span.end)),
            (self.before.is_none() && self.after.is_none()).then(|| ("", self.span.clone())),
        ];
        // Lines are joined only as a last resort.
        inline.sort_by_key(|it| it.as_ref().map(|(gap, _)| gap.contains('\n')));
        let inline = inline.into_iter().flatten().map(|(_, span)| span);
        let inline =
            inline.filter(|span| comments.is_empty() && is_balanced(&self.tree.file[span.clone()]));
        let inline = inline.map(|span| vec![Edit::delete(span)]);
        let mut all: Vec<_> = self.without_lines(&comments).into_iter().chain(inline).collect();
        all.retain(|edits| !edits.iter().any(|edit| self.tree.has_tag(&edit.span)));
        all
    }

    /// Where the run has its lines to itself, they go, and their comments stay.
    fn without_lines(&self, comments: &[&str]) -> Option<Vec<Edit>> {
        let (indent, own) = (self.indent()?, line_end(self.tree.file, self.span.end)?);
        let kept = comments.iter().copied().chain(own.comment);
        let kept: String = kept.flat_map(|comment| [indent, comment, self.newline()]).collect();
        let lines = Edit::replace(self.span.start - indent.len()..own.next_line, kept);
        let (Some(before), None) = (&self.before, &self.after) else { return Some(vec![lines]) };
        // The member before it becomes the last, and must end as this one did.
        let previous =
            line_end(self.tree.file, before.start).filter(|_| !self.tree.has_tag(before))?;
        if previous.marks.trim() == own.marks.trim() {
            return Some(vec![lines]);
        }
        // A comment in between that ends in a backslash would go on into the next line.
        if self.tree.file.get(previous.next_line..before.end)?.contains('\\') {
            return None;
        }
        let marks = before.start..before.start + previous.marks.len();
        Some(vec![Edit::replace(marks, own.marks), lines])
    }

    /// What might stand between the run and a copy in front of it.
    pub fn separators(&self) -> Vec<String> {
        if self.comments().is_none_or(|comments| !comments.is_empty()) {
            return Vec::new();
        } else if self.tree[self.run.parent].syntax == Some(Syntax::Commas) {
            return vec![",".to_owned()];
        }
        let gaps = [&self.after, &self.before].into_iter().filter_map(|gap| self.separator(gap));
        let lines = self.indent().into_iter().flat_map(|indent| {
            ["", ",", " \\"].map(|mark| format!("{mark}{}{indent}", self.newline()))
        });
        gaps.map(str::to_owned).chain(lines).chain([", ", " "].map(str::to_owned)).collect()
    }

    fn separator(&self, gap: &Option<Span>) -> Option<&'l str> {
        let gap = gap.clone().filter(|gap| !self.tree.has_tag(gap))?;
        self.tree.file.get(gap).filter(|text| PUNCTUATION.is_match(text))
    }

    /// The comments inside the run. `None` if it holds anything else that its tree lacks, such as
    /// a YAML anchor.
    fn comments(&self) -> Option<Vec<&'l str>> {
        let tree = self.tree;
        let leaves = tree.members(self.run).iter().flat_map(|id| tree.leaves(*id));
        let written = leaves.filter_map(|id| match tree[id].form {
            Form::Entry => Some(tree[id].text.as_ref()?.span()),
            _ => Some(tree[id].span.clone()),
        });
        let (mut comments, mut done) = (Vec::new(), self.span.start);
        let last = self.span.end..self.span.end;
        for span in written.filter(|span| !span.is_empty()).chain([last]) {
            for line in tree.file.get(done..span.start)?.lines() {
                let (code, comment) = line.split_at(comment_start(line).unwrap_or(line.len()));
                PUNCTUATION.is_match(code).then_some(())?;
                comments.extend((!comment.is_empty()).then_some(comment));
            }
            done = span.end;
        }
        Some(comments)
    }

    /// The blanks in front of the run, if it starts its line.
    fn indent(&self) -> Option<&'l str> {
        let before = &self.tree.file[..self.span.start];
        let above = before.trim_end_matches(BLANKS);
        (above.ends_with('\n') || matches!(above, "" | "\u{feff}")).then(|| &before[above.len()..])
    }

    fn newline(&self) -> &'static str {
        let line = &self.tree.file[..self.tree.file.find('\n').unwrap_or(0)];
        if line.ends_with('\r') { "\r\n" } else { "\n" }
    }
}

fn start_of(tree: &Tree, member: Id) -> usize {
    let (start, list) = (tree[member].span.start, &tree[tree[member].parent]);
    if list.form != Form::List || list.syntax != Some(Syntax::Yaml) {
        return start;
    }
    let from = tree.file.floor_char_boundary(start.saturating_sub(LONGEST_DASH));
    let dash = tree.file.get(from..start).and_then(|before| DASH.find(before));
    dash.map_or(start, |dash| from + dash.start())
}

/// `None` if more than marks and a comment follow `at` on its line.
fn line_end(file: &str, at: usize) -> Option<LineEnd<'_>> {
    let all = file.get(at..)?;
    let rest = all.trim_start_matches([' ', '\t', ',', '\\']);
    let marks = all[..all.len() - rest.len()].trim_end();
    let is_end = rest.is_empty() || ["\n", "\r\n", "#", "//"].iter().any(|it| rest.starts_with(it));
    let line = is_end.then(|| rest.split_inclusive('\n').next().unwrap_or_default())?;
    let comment = Some(line.trim_end_matches(['\r', '\n'])).filter(|it| !it.is_empty());
    Some(LineEnd { marks, comment, next_line: file.len() - rest.len() + line.len() })
}

fn comment_start(line: &str) -> Option<usize> {
    line.find('#').into_iter().chain(line.find("//")).min()
}

/// Without such text, the rest of a word is in the same quotes and braces as before.
fn is_balanced(text: &str) -> bool {
    let count = |mark: char| text.matches(mark).count();
    count('"').is_multiple_of(2) && count('\'').is_multiple_of(2) && count('{') == count('}')
}
