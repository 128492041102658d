//! Finds the files under the given paths, and scans them in parallel.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use rayon::prelude::*;

use super::owner::Owners;
use super::scanned::{Scan, scan_text};
use crate::input::text::{self, is_stdin, label};
use crate::model::Project;

struct Input {
    path: PathBuf,
    /// Asked for by name, so failing to read it fails the run.
    named: bool,
}

/// Reads files, folders and `-`. What cannot be read in a folder is listed as skipped.
pub fn scan_paths(paths: &[PathBuf], project: &Project) -> Result<Scan> {
    let mut scan = Scan::default();
    let mut inputs = Vec::new();
    for path in paths {
        if !is_stdin(path) && path.is_dir() {
            inputs.extend(
                walk(path, &mut scan)?.into_iter().map(|path| Input { path, named: false }),
            );
        } else {
            inputs.push(Input { path: path.clone(), named: true });
        }
    }
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(std::path::absolute(&input.path).ok()));
    }
    let owners = Owners::new(project);
    let results: Vec<Result<Scan>> = inputs.par_iter().map(|input| input.scan(&owners)).collect();
    for (input, result) in inputs.iter().zip(results) {
        match result {
            Ok(file) => scan.extend(file),
            Err(error) if input.named => {
                return Err(error.context(format!("cannot read {}", input.name())));
            }
            Err(error) => scan.skip(&input.name(), format!("{error:#}")),
        }
    }
    scan.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(scan)
}

impl Input {
    fn name(&self) -> String {
        label(&self.path)
    }

    fn scan(&self, owners: &Owners) -> Result<Scan> {
        let text = text::load(&self.path)?;
        // Emptiness is what a failed export leaves, and must not pass for a clean cluster.
        if text.trim().is_empty() {
            let mut scan = Scan::default();
            if self.named {
                scan.skip(&self.name(), "it is empty".to_owned());
            }
            return Ok(scan);
        }
        scan_text(&self.name(), &text, owners)
    }
}

/// Only the folder's own ignore files and its repository's count, so that the result does not
/// depend on who runs it.
fn walk(folder: &Path, scan: &mut Scan) -> Result<Vec<PathBuf>> {
    folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let absolute = std::path::absolute(folder)?;
    let in_repository = absolute.ancestors().any(|parent| parent.join(".git").exists());
    let walker = WalkBuilder::new(folder)
        .hidden(false)
        .ignore(false)
        .git_global(false)
        .git_exclude(false)
        .require_git(in_repository)
        .parents(in_repository)
        .follow_links(true)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let mut files = Vec::new();
    for entry in walker {
        match entry {
            Ok(entry) => match entry.file_type() {
                Some(kind) if kind.is_dir() => {}
                Some(kind) if kind.is_file() => files.push(entry.into_path()),
                _ => scan.skip(&label(entry.path()), "not a regular file".to_owned()),
            },
            Err(error) => {
                let (path, reason) = explain(&error, folder);
                scan.skip(&label(path), reason);
            }
        }
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

fn explain<'e>(error: &'e ignore::Error, path: &'e Path) -> (&'e Path, String) {
    match error {
        ignore::Error::WithPath { path, err } => explain(err, path),
        ignore::Error::WithDepth { err, .. } => explain(err, path),
        ignore::Error::Loop { child, .. } => (child, "a symbolic link that loops".to_owned()),
        other => (path, other.to_string()),
    }
}
