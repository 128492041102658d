//! The files that have been scanned.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::content::Content;
use super::listing::PassedOver;
use super::owner::Program;
use super::usage::{Form, Usages};
use super::variables::Link;
use crate::input::text::{self, Decoded};
use crate::model::{Kind, Project, Skipped};

#[derive(Debug, Default)]
pub struct Scan {
    /// The files that hold usages.
    pub files: Vec<ScannedFile>,
    pub files_read: usize,
    pub skipped: Vec<Skipped>,
    pub passed_over: PassedOver,
    /// The variables that the file does not assign, each with the reason that lists it as skipped.
    pub wanted: Vec<(Link, String)>,
    pub assigned: Vec<String>,
}

#[derive(Debug)]
pub struct ScannedFile {
    pub path: String,
    pub usages: Usages,
    /// The text is the file's own bytes: valid UTF-8, and not in an archive.
    pub is_utf8: bool,
    content: Held,
}

#[derive(Debug)]
enum Held {
    InMemory(Arc<Content>),
    /// Read again if it has a finding. The hash shows that it is still what was scanned.
    OnDisk {
        path: PathBuf,
        hash: u64,
    },
}

impl Scan {
    /// The scan of one text. It fails when the text passed a limit.
    pub(super) fn of(
        path: &str,
        Decoded { text, is_utf8 }: Decoded,
        mut usages: Usages,
    ) -> Result<Self> {
        let mut scan = Self {
            files_read: 1,
            assigned: std::mem::take(&mut usages.assigned),
            ..Self::default()
        };
        if usages.is_empty() {
            return Ok(scan);
        }
        let mut gaps = std::mem::take(&mut usages.gaps);
        gaps.sort_by_key(|gap| gap.offset);
        let content = Content::new(path, text);
        for gap in gaps {
            let reason = format!("line {}: {}", content.line_of(gap.offset), gap.reason);
            if gap.refused {
                bail!(reason);
            }
            if !content.is_ignored(gap.offset) {
                scan.wanted.extend(gap.link.map(|link| (link, reason.clone())));
                scan.skip(path, reason);
            }
        }
        scan.skipped.dedup();
        let content = Held::InMemory(Arc::new(content));
        scan.files.push(ScannedFile { path: path.to_owned(), usages, is_utf8, content });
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
            let has_flags = project.profile.has_start_up_settings && usages.flag_count() > 0;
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
            let has_gates = file.usages.gates().next().is_some();
            let configs = if has_gates { 0 } else { file.usages.documents.len() };
            let start_up = if project.profile.has_start_up_settings {
                file.usages.flag_count() + configs + file.usages.guarded.len()
            } else {
                0
            };
            gates.sum::<usize>() + start_up + file.usages.metrics_of(project).count()
        };
        self.files.iter().map(in_file).sum()
    }
}

impl ScannedFile {
    pub fn content(&self) -> Result<Arc<Content>> {
        let read_again = |path: &Path, hash: u64| {
            let Decoded { text, .. } = Decoded::new(text::bytes(path)?)?;
            ensure!(hash_of(&text) == hash, "it changed while it was being checked");
            Ok(Arc::new(Content::new(&self.path, text)))
        };
        match &self.content {
            Held::InMemory(content) => Ok(content.clone()),
            Held::OnDisk { path, hash } => {
                read_again(path, *hash).with_context(|| format!("cannot read {}", self.path))
            }
        }
    }

    /// For a file that is about to be replaced on disk.
    pub fn keep_in_memory(&mut self, content: Arc<Content>) {
        self.content = Held::InMemory(content);
    }

    pub(super) fn leave_on_disk(&mut self, path: &Path) {
        if let Held::InMemory(content) = &self.content {
            self.content = Held::OnDisk { path: path.to_owned(), hash: hash_of(&content.text) };
        }
    }
}

fn hash_of(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}
