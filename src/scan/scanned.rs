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
use crate::input::text::{self, Decoded};
use crate::model::{Kind, Project, Skipped};

/// Characters are counted in blocks of this many bytes, so a column in a long line is cheap.
const BLOCK: usize = 1024;

static IGNORE_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| super::mentions::pattern(r"(?-u)(?:#|//|;|/\*)[ \t]*gates:[ \t]*ignore\b"));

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
    #[allow(dead_code)]
    pub is_utf8: bool,
    index: OnceCell<Index>,
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    /// How many characters come before each block.
    characters: Vec<usize>,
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
            let line = file.index().line_of(gap.offset);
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
        bail!("found nothing to read in {source}{}", causes.collect::<String>())
    }

    /// The kinds of subject that the files use.
    pub fn kinds(&self, project: &Project) -> BTreeSet<Kind> {
        let mut kinds = BTreeSet::new();
        for usages in self.files.iter().map(|file| &file.usages) {
            kinds.extend(usages.gates_of(project).map(|list| match list.owner.program {
                Program::Kubeadm => Kind::KubeadmGate,
                _ => Kind::Gate,
            }));
            kinds.extend(usages.metrics_of(project).next().map(|_| Kind::Metric));
        }
        kinds
    }

    pub(super) fn skip(&mut self, path: &str, reason: String) {
        self.skipped.push(Skipped { path: path.to_owned(), reason });
    }

    /// Gates that are set and series that are queried. A scrape counts once.
    pub fn usage_count(&self, project: &Project) -> usize {
        let in_file = |file: &ScannedFile| {
            let lists = file.usages.gates_of(project);
            let gates = lists.map(|list| {
                if matches!(list.form, Form::Scrape(_)) { 1 } else { list.settings.len() }
            });
            gates.sum::<usize>() + file.usages.metrics_of(project).count()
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
        index.ignored.binary_search(&index.line_of(offset)).is_ok()
    }

    pub fn place(&self, site: &Site) -> Place {
        let (text, index, span) = (&self.text, self.index(), &site.name);
        let start = text.floor_char_boundary(span.start).max(index.line_starts[0]);
        let line = index.line_of(start);
        let line_start = index.line_starts[line];
        let line_end = index.line_starts.get(line + 1).map_or(text.len(), |next| next - 1);
        let usage = start - line_start..span.end.clamp(start, line_end) - line_start;
        let before = |offset: usize| {
            index.characters[offset / BLOCK]
                + characters(&text.as_bytes()[offset / BLOCK * BLOCK..offset])
        };
        Place {
            path: Some(self.path.clone()),
            line: Some(line as u32 + 1),
            column: Some((before(start) - before(line_start)) as u32 + 1),
            excerpt: Excerpt::new(&text[line_start..line_end], usage, site.encoded),
        }
    }
}

impl Index {
    fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(text::line_break(text), text.as_bytes());
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let line_starts = std::iter::once(first).chain(breaks.map(|at| at + 1)).collect();
        let mut index = Self { line_starts, characters: vec![0], ignored: Vec::new() };
        for (number, block) in text.as_bytes().chunks(BLOCK).enumerate() {
            index.characters.push(index.characters[number] + characters(block));
        }
        for comment in IGNORE_COMMENT.find_iter(text) {
            let line = index.line_of(comment.start());
            let lead = &text[index.line_starts[line]..comment.start()];
            let stands_alone = lead.bytes().all(|byte| b" \t{-".contains(&byte));
            index.ignored.push(line + usize::from(stands_alone));
        }
        index.ignored.sort_unstable();
        index
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset).saturating_sub(1)
    }
}

fn characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|byte| **byte & 0xC0 != 0x80).count()
}
