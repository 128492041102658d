//! Reads the inputs of one import into documents, before the database is touched.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::batch::Batch;
use super::file::OpenedInput;
use super::find::{self, Input};
use crate::input::text;
use crate::model::{Minor, Project, Release, Skipped};
use crate::read::changelog::Series;

/// What dates the files that do not date themselves.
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
}

pub fn gather(
    paths: &[PathBuf],
    project: &Project,
    dating: &Dating,
    progress: &ProgressBar,
) -> Result<Batch> {
    let found = find::find(paths, project)?;
    let mut batch = Batch { skipped: found.skipped, ..Batch::default() };
    let opened: Vec<_> = found
        .inputs
        .par_iter()
        .map(|input| OpenedInput::open(input, project, dating.release))
        .collect();
    let mut files = Vec::new();
    for (input, file) in found.inputs.iter().zip(opened) {
        files.extend(unless_skipped(file, input, &mut batch)?.flatten());
    }
    progress.set_length(files.len() as u64);
    let in_references = dating.known.iter().map(|version| version.major).collect();
    let mut series = Series { chosen: dating.series, in_references, ..Series::default() };
    files.iter().for_each(|file| file.add_majors(&mut series));

    // By checkout; the files that are in none go together.
    let mut newest: HashMap<&Option<PathBuf>, Option<Minor>> = HashMap::new();
    let (waiting, ready): (Vec<OpenedInput>, Vec<OpenedInput>) =
        files.into_iter().partition(OpenedInput::waits_for_release);
    for (files, known) in [(ready, None), (waiting, dating.newest)] {
        let read = |file: &OpenedInput| {
            let beside = newest.get(&file.input.checkout).copied().flatten();
            file.read(&series, beside.or(known).map(Release::first))
        };
        let results: Vec<_> = files.par_iter().map(read).inspect(|_| progress.inc(1)).collect();
        for (file, result) in files.iter().zip(results) {
            let Some(read) = unless_skipped(result, file.input, &mut batch)? else { continue };
            let releases = read.documents.iter().filter_map(|it| it.source.id.release);
            // A release branch's list is that of its own minor, even before that is out.
            let out = releases.filter(|it| project.is_kubernetes() || !it.is_prerelease());
            let beside = newest.entry(&file.input.checkout).or_default();
            *beside = out.map(|it| it.minor).max().max(*beside);
            batch.absorb(read);
        }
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
