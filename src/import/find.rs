//! Which files a command line means.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::input::text::{is_stdin, label};
use crate::model::Skipped;
use crate::model::upstream::{FEATURE_LIST, METRIC_LISTS};

/// Other projects' code, with their changelogs.
const FOREIGN_FOLDERS: [&str; 3] = ["vendor", "third_party", "node_modules"];

/// A repository whose few useful files lie among thousands of others.
struct Checkout {
    /// It has this folder, and one of the `signs`.
    folder: &'static str,
    signs: &'static [&'static str],
    wanted: &'static [&'static str],
}

const CHECKOUTS: [Checkout; 2] = [
    Checkout {
        folder: "CHANGELOG",
        signs: &["go.mod", "staging", "vendor", "hack", "test"],
        wanted: &["CHANGELOG", FEATURE_LIST, METRIC_LISTS[0], METRIC_LISTS[1]],
    },
    Checkout {
        folder: "content/en",
        signs: &["content/en/docs"],
        wanted: &[
            "content/en/docs/reference/command-line-tools-reference/feature-gates",
            "content/en/docs/reference/instrumentation/metrics.md",
            "data/releases",
        ],
    },
];

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// Named on the command line, as opposed to met in a folder.
    pub named: bool,
    /// The root of the checkout that holds it.
    pub checkout: Option<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    pub skipped: Vec<Skipped>,
    visited: HashSet<PathBuf>,
}

pub fn find(paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for path in paths {
        if !is_stdin(path) && fs::metadata(path).with_context(|| label(path))?.is_dir() {
            found.folder(path, None).with_context(|| label(path))?;
        } else if !found.inputs.iter().any(|input| input.named && input.path == *path) {
            found.inputs.push(Input { path: path.clone(), named: true, checkout: None });
        }
    }
    Ok(found)
}

impl Found {
    fn skip(&mut self, path: &Path, reason: impl ToString) {
        self.skipped.push(Skipped { path: label(path), reason: reason.to_string() });
    }

    fn folder(&mut self, folder: &Path, checkout: Option<&Path>) -> Result<()> {
        if !self.visited.insert(folder.canonicalize()?) {
            self.skip(folder, "a folder that was read already (a link to it, or a loop)");
            return Ok(());
        }
        let has = |path: &&str| folder.join(path).exists();
        if let Some(layout) =
            CHECKOUTS.iter().find(|layout| has(&layout.folder) && layout.signs.iter().any(has))
        {
            self.skip(
                folder,
                format!(
                    "a checkout: all but {}",
                    layout.wanted.iter().copied().filter(has).collect::<Vec<_>>().join(", ")
                ),
            );
            for wanted in layout.wanted.iter().copied().filter(has) {
                self.entry(&folder.join(wanted), Some(folder));
            }
            return Ok(());
        }
        let mut entries =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        entries.sort();
        for entry in entries.iter().filter(|entry| !entry.ends_with(".git")) {
            self.entry(entry, checkout);
        }
        Ok(())
    }

    fn entry(&mut self, path: &Path, checkout: Option<&Path>) {
        match fs::metadata(path) {
            Err(error) => self.skip(path, error),
            Ok(file) if file.is_file() => self.inputs.push(Input {
                path: path.to_owned(),
                named: false,
                checkout: checkout.map(Path::to_owned),
            }),
            Ok(file) if !file.is_dir() => {
                self.skip(path, "not a regular file (a FIFO, socket or device)")
            }
            Ok(_) if FOREIGN_FOLDERS.iter().any(|name| path.ends_with(name)) => {
                self.skip(path, "vendored code of other projects")
            }
            Ok(_) => {
                if let Err(error) = self.folder(path, checkout) {
                    self.skip(path, error);
                }
            }
        }
    }
}
