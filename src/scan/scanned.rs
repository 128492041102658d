//! Texts that have been scanned, and places in them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::excerpt::Excerpt;
use super::listing::PassedOver;
use super::owner::Program;
use super::place::Place;
use super::usage::{Form, Site, Usages};
use crate::input::lines::Lines;
use crate::input::text::Decoded;
use crate::model::{Kind, Project, Skipped};
use crate::regexes::pattern;

static IGNORE_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(?:#|//|;|/\*)[ \t]*gates:[ \t]*ignore\b"));

#[derive(Debug, Default)]
pub struct Scan {
    /// The files that hold usages.
    pub files: Vec<ScannedFile>,
    pub files_read: usize,
    pub skipped: Vec<Skipped>,
    pub passed_over: PassedOver,
}

#[derive(Debug)]
pub struct ScannedFile {
    pub path: String,
    pub usages: Usages,
    /// What the spans point into.
    pub text: String,
    /// The text is the file's own bytes: valid UTF-8, and not in an archive.
    pub is_utf8: bool,
    index: OnceCell<Index>,
}

#[derive(Debug)]
struct Index {
    lines: Lines,
    /// The lines, counted from 0, that a comment asks to leave alone.
    ignored: Vec<usize>,
}

impl Scan {
    /// The scan of one text. It fails when the text passed a limit.
    pub(super) fn of(
        path: &str,
        Decoded { text, is_utf8 }: Decoded,
        mut usages: Usages,
    ) -> Result<Self> {
        let mut scan = Self { files_read: 1, ..Self::default() };
        if usages.is_empty() {
            return Ok(scan);
        }
        let gaps = std::mem::take(&mut usages.gaps);
        let file =
            ScannedFile { path: path.to_owned(), usages, text, is_utf8, index: OnceCell::new() };
        for gap in gaps {
            let line = file.index().lines.line_of(gap.offset);
            let reason = format!("line {}: {}", line + 1, gap.reason);
            if gap.refused {
                bail!(reason);
            }
            if !file.is_ignored(gap.offset) {
                scan.skip(path, reason);
            }
        }
        scan.skipped.dedup();
        scan.files.push(file);
        Ok(scan)
    }

    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.files_read += other.files_read;
        self.skipped.extend(other.skipped);
        self.passed_over += other.passed_over;
    }

    /// Fails when no file at all could be read.
    pub fn or_nothing_read(self, source: &str) -> Result<Self> {
        if self.files_read > 0 {
            return Ok(self);
        }
        let causes = self.skipped.iter().map(|it| format!("\n  {}: {}", it.path, it.reason));
        let others = (self.passed_over != PassedOver::default())
            .then(|| "\n  media files, and what .gitignore matches, are passed over".to_owned());
        bail!("found nothing to read in {source}{}", causes.chain(others).collect::<String>())
    }

    /// The kinds of subject that the files use.
    pub fn kinds(&self, project: &Project) -> BTreeSet<Kind> {
        let mut kinds = BTreeSet::new();
        for usages in self.files.iter().map(|file| &file.usages) {
            kinds.extend(usages.gates_of(project).map(|list| match list.owner.program {
                Program::Kubeadm => Kind::KubeadmGate,
                _ => Kind::Gate,
            }));
            let has_flags = project.is_kubernetes() && usages.start_up.flag_count() > 0;
            kinds.extend(has_flags.then_some(Kind::Flag));
            kinds.extend(usages.metrics_of(project).next().map(|_| Kind::Metric));
        }
        kinds
    }

    pub(super) fn skip(&mut self, path: &str, reason: String) {
        self.skipped.push(Skipped { path: path.to_owned(), reason });
    }

    /// Gates and flags that are set, and series that are queried. A scrape counts once.
    pub fn usage_count(&self, project: &Project) -> usize {
        let in_file = |file: &ScannedFile| {
            let lists = file.usages.gates_of(project);
            let gates = lists.map(|list| {
                if matches!(list.form, Form::Scrape(_)) { 1 } else { list.settings.len() }
            });
            let Usages { start_up, gates: lists, .. } = &file.usages;
            let configs = if lists.is_empty() { start_up.configs.len() } else { 0 };
            let start_up =
                if project.is_kubernetes() { start_up.flag_count() + configs } else { 0 };
            gates.sum::<usize>() + start_up + file.usages.metrics_of(project).count()
        };
        self.files.iter().map(in_file).sum()
    }
}

impl ScannedFile {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.text))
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
        let usage = start - line.start..site.name.end.clamp(start, line.end) - line.start;
        Place {
            path: Some(self.path.clone()),
            line: Some(number as u32 + 1),
            column: Some(lines.column_of(text, start) as u32 + 1),
            excerpt: Excerpt::new(&text[line], usage, site.encoded),
        }
    }
}

impl Index {
    fn new(text: &str) -> Self {
        let lines = Lines::new(text);
        let ignored_line = |comment: regex::Match<'_>| {
            let line = lines.line_of(comment.start());
            let lead = &text[lines.span(line).start..comment.start()];
            let stands_alone = lead.bytes().all(|byte| b" \t{-".contains(&byte));
            line + usize::from(stands_alone)
        };
        let mut ignored: Vec<usize> = IGNORE_COMMENT.find_iter(text).map(ignored_line).collect();
        ignored.sort_unstable();
        Self { lines, ignored }
    }
}
