//! Reads the inputs of one import into documents, before the database is touched.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::batch::Batch;
use super::declared::{self, Tagging};
use super::file::OpenedInput;
use super::find::{self, Input};
use crate::input::repository::Repository;
use crate::input::text;
use crate::model::{Format, Minor, Project, Release, Skipped};
use crate::read::changelog::Series;

/// What decides the release of an input that names none.
#[derive(Default)]
pub struct Dating {
    /// From `--release`.
    pub release: Option<Release>,
    /// From `--series`.
    pub series: Option<u16>,
    /// The minors that earlier imports of the project name.
    pub known: BTreeSet<Minor>,
    /// The newest of them that is out.
    pub newest: Option<Minor>,
    pub tagging: Tagging,
}

pub fn gather(
    paths: &[PathBuf],
    project: &Project,
    dating: &Dating,
    progress: &ProgressBar,
) -> Result<Batch> {
    let found = find::find(paths, project, declared::product_folder(&dating.tagging.prefix))?;
    if !dating.tagging.prefix.is_empty() && paths.iter().all(|it| Repository::at(it).is_none()) {
        bail!("--tag-prefix needs the top folder of a checkout, or a bare repository");
    }
    let mut batch = Batch { skipped: found.skipped, ..Batch::default() };
    for checkout in &found.checkouts {
        batch.absorb(read_declarations(checkout, project, dating, progress)?);
    }
    let declared: BTreeSet<Minor> =
        batch.documents.iter().filter_map(|it| it.source.minor()).collect();
    let opened: Vec<_> = found
        .inputs
        .par_iter()
        .map(|input| OpenedInput::open(input, project, dating.release))
        .collect();
    let mut files = Vec::new();
    for (input, file) in found.inputs.iter().zip(opened) {
        files.extend(unless_skipped(file, input, &mut batch)?.flatten());
    }
    progress.inc_length(files.len() as u64);
    let in_references = dating.known.iter().chain(&declared).map(|version| version.major).collect();
    let mut series = Series { chosen: dating.series, in_references, ..Series::default() };
    files.iter().for_each(|file| file.add_majors(&mut series));

    // The newest release that each checkout's files name. Loose files share the key `None`.
    let mut newest: HashMap<&Option<PathBuf>, Option<Minor>> = HashMap::new();
    let (waiting, ready): (Vec<OpenedInput>, Vec<OpenedInput>) =
        files.into_iter().partition(OpenedInput::waits_for_release);
    for (files, known) in [(ready, None), (waiting, dating.newest.max(declared.last().copied()))] {
        let read = |file: &OpenedInput| {
            let beside = newest.get(&file.input.checkout).copied().flatten();
            file.read(&series, beside.or(known).map(Release::first))
        };
        let results: Vec<_> = files.par_iter().map(read).inspect(|_| progress.inc(1)).collect();
        for (file, result) in files.iter().zip(results) {
            let Some(read) = unless_skipped(result, file.input, &mut batch)? else { continue };
            let releases = read.documents.iter().filter_map(|it| it.source.id.release);
            // On Kubernetes' release-1.38 branch the metric list is 1.38's, even during its rc.
            let out = releases.filter(|it| project.is_kubernetes() || !it.is_prerelease());
            let beside = newest.entry(&file.input.checkout).or_default();
            *beside = out.map(|it| it.minor).max().max(*beside);
            batch.absorb(read);
        }
    }
    if !project.is_kubernetes() && !declared.is_empty() {
        // It is generated from the declarations, of a branch that may be unreleased, and it names
        // gates by their Go constants.
        batch.documents.retain(|document| document.source.id.format != Format::FeatureList);
    }
    if batch.documents.is_empty() {
        let skipped =
            batch.skipped.iter().map(|it| format!("\n  skipped {}: {}", it.path, it.reason));
        let reasons: String =
            skipped.chain(batch.warnings.iter().map(|it| format!("\n  {it}"))).collect();
        let paths: Vec<String> = paths.iter().map(|path| text::label(path)).collect();
        bail!("found nothing to import in {}{reasons}", paths.join(", "));
    }
    Ok(batch)
}

/// The gates that a checkout's Go source declares: at its tags, else as it is, for `--release`.
fn read_declarations(
    checkout: &Path,
    project: &Project,
    dating: &Dating,
    progress: &ProgressBar,
) -> Result<Batch> {
    let mut batch = Batch::default();
    let repository = Repository::at(checkout).filter(|_| !project.is_kubernetes());
    let has_source = checkout.join("go.mod").exists();
    match repository.map(|mut it| declared::read_tags(&mut it, &dating.tagging, progress)) {
        Some(Ok(read)) => batch = read,
        // Its changelogs can be read all the same.
        Some(Err(error)) => batch.warnings.push(format!("its tags were not read: {error:#}")),
        None if has_source && dating.release.is_none() && !project.is_kubernetes() => {
            batch.warnings.push(
                "no git repository; to read its Go declarations as they are, pass --release".into(),
            )
        }
        None => {}
    }
    batch.warnings.iter_mut().for_each(|it| *it = format!("{}: {it}", text::label(checkout)));
    if let Some(release) = dating.release.filter(|_| has_source && batch.documents.is_empty()) {
        batch.absorb(declared::read_tree(checkout, release, project)?);
    }
    Ok(batch)
}

/// A fault is an error in a file that was named, and is listed for one that was met in a folder.
fn unless_skipped<T>(result: Result<T>, input: &Input, batch: &mut Batch) -> Result<Option<T>> {
    let path = text::label(&input.path);
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if input.named => Err(error.context(path)),
        Err(error) => {
            batch.skipped.push(Skipped { path, reason: format!("{error:#}") });
            Ok(None)
        }
    }
}
