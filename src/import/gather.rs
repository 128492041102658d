//! Reads the inputs of one import into documents, before the database is touched.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;
use regex::Regex;

use super::find::{self, Input};
use crate::input::text;
use crate::model::{Document, Download, Format, Minor, Project, Release, Skipped};
use crate::read;

const UNRECOGNISED: &str = "not a format that gates reads (a changelog, release notes, a gate table or page, a metrics page or scrape, a KEP, a generated list or a schedule); for plain notes, name the file and pass --release";

/// What one import, or one sync, has read.
#[derive(Default)]
pub struct Batch {
    pub files: usize,
    /// Files that the server says are as they were at the last sync.
    pub unchanged_files: usize,
    pub downloads: Vec<Download>,
    pub documents: Vec<Document>,
    pub repository: Option<String>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

struct Reader<'a> {
    project: &'a Project,
    release: Option<Release>,
    /// The branch of each checkout, for its files that name none.
    branches: HashMap<PathBuf, Minor>,
}

pub fn gather(
    paths: &[PathBuf],
    project: &Project,
    release: Option<Release>,
    progress: &ProgressBar,
) -> Result<Batch> {
    let found = find::find(paths)?;
    progress.set_length(found.inputs.len() as u64);
    let mut batch = Batch { skipped: found.skipped, ..Batch::default() };
    let mut reader = Reader { project, release, branches: HashMap::new() };
    // A checkout's metric list names no version, so it waits until the other files have.
    let (waiting, ready): (Vec<Input>, Vec<Input>) = found.inputs.into_iter().partition(|input| {
        input.checkout.is_some() && input.path.ends_with("documentation-list.yaml")
    });
    for inputs in [ready, waiting] {
        let results: Vec<Result<Batch>> = inputs
            .par_iter()
            .map(|input| reader.read(input))
            .inspect(|_| progress.inc(1))
            .collect();
        for (input, result) in inputs.iter().zip(results) {
            let path = text::label(&input.path);
            match result {
                Ok(file) => {
                    reader.note_branch(input, &file);
                    batch.absorb(file);
                }
                Err(error) if input.named => return Err(error.context(path)),
                Err(error) => batch.skipped.push(Skipped { path, reason: format!("{error:#}") }),
            }
        }
    }
    if batch.documents.is_empty() {
        let reasons: String = batch
            .skipped
            .iter()
            .map(|skipped| format!("\n  skipped {}: {}", skipped.path, skipped.reason))
            .collect();
        bail!(
            "found nothing to import in {}{reasons}",
            paths.iter().map(|path| text::label(path)).collect::<Vec<_>>().join(", ")
        );
    }
    Ok(batch)
}

impl Batch {
    pub fn absorb(&mut self, other: Self) {
        self.files += other.files;
        self.downloads.extend(other.downloads);
        self.documents.extend(other.documents);
        self.repository = self.repository.take().into_iter().chain(other.repository).min();
        self.warnings.extend(other.warnings);
    }
}

impl Reader<'_> {
    fn read(&self, input: &Input) -> Result<Batch> {
        let text = text::load(&input.path)?;
        if text.trim().is_empty() {
            bail!("the file is empty");
        }
        let text = text::unfenced(&text);
        let label = text::label(&input.path);
        let in_path = release_in_path(&input.path, self.project);
        let as_plain_notes = (input.named && self.release.is_some() && read::is_prose(text))
            .then_some(Format::ReleaseNotes);
        let format = read::recognise(text).or(as_plain_notes).context(if input.named {
            UNRECOGNISED
        } else {
            "not a format that gates reads"
        })?;
        let branch = input
            .checkout
            .as_ref()
            .and_then(|root| self.branches.get(root))
            .copied()
            .map(Release::first);
        let documents = read::read(format, text, &label, in_path.or(self.release).or(branch))?;
        // Kubernetes' own repository is known, so only a stray file needs looking at.
        let repository = (format.holds_notes() && !(input.named && self.project.is_kubernetes()))
            .then(|| read::changelog::repository(text))
            .flatten();
        if self.project.is_kubernetes() {
            check_is_kubernetes(&documents, repository.as_deref())?;
        }
        let mut warnings = Vec::new();
        if format == Format::ReleaseNotes {
            warnings.push(format!("{label}: not recognised as a changelog; read as plain notes"));
        }
        if let (Some(asked), Some(used)) = (self.release, in_path)
            && asked.minor != used.minor
            && documents.iter().any(|document| document.source.minor() == Some(used.minor))
        {
            warnings.push(format!(
                "{label}: read as {}, which the file or its path names, not as --release {}",
                used.minor, asked.minor
            ));
        }
        Ok(Batch { files: 1, documents, repository, warnings, ..Batch::default() })
    }

    fn note_branch(&mut self, input: &Input, file: &Batch) {
        let newest = file.documents.iter().filter_map(|document| document.source.minor()).max();
        if let (Some(root), Some(newest)) = (&input.checkout, newest) {
            let branch = self.branches.entry(root.clone()).or_insert(newest);
            *branch = newest.max(*branch);
        }
    }
}

/// Another project's versions and gates would pass for Kubernetes' own.
fn check_is_kubernetes(documents: &[Document], repository: Option<&str>) -> Result<()> {
    const HINT: &str = "to track another project, pass --project NAME";
    if let Some(version) = documents
        .iter()
        .filter_map(|document| document.source.minor())
        .find(|version| version.major != 1)
    {
        bail!("{version} is not a Kubernetes release; {HINT}");
    }
    if let Some(repository) = repository.filter(|repository| !repository.ends_with("/kubernetes")) {
        bail!("its pull requests belong to {repository}; {HINT}");
    }
    Ok(())
}

/// The version in the file's name, else in the nearest folder's: `release-1.30/notes.md`.
fn release_in_path(path: &Path, project: &Project) -> Option<Release> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[-_ ])v?([0-9]+\.[0-9]+(?:\.[0-9]+)?(?:-(?:alpha|beta|rc)\.[0-9]+)?)(?:$|[-_ ]|\.[A-Za-z])").expect("a fixed pattern")
    });
    let in_name =
        |name: &std::ffi::OsStr| VERSION.captures(name.to_str()?)?[1].parse::<Release>().ok();
    // Folders further up are the user's own, and a number in one is no release.
    let path = std::path::absolute(path).ok().filter(|_| !text::is_stdin(path))?;
    path.iter()
        .rev()
        .take(3)
        .filter_map(in_name)
        .find(|release| !project.is_kubernetes() || release.minor.major == 1)
}
