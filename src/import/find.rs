//! Which files a command line means.

use std::path::PathBuf;

use anyhow::Result;

use crate::input::text::label;
use crate::input::walk::{Choice, Entry, walk};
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

pub struct Found {
    pub inputs: Vec<Input>,
    pub skipped: Vec<Skipped>,
}

pub fn find(paths: &[PathBuf]) -> Result<Found> {
    let (mut roots, mut skipped) = (Vec::new(), Vec::new());
    let found = walk(paths, |entry| {
        let has = |path: &&str| entry.is_folder && entry.path.join(path).exists();
        let fits = |layout: &&Checkout| has(&layout.folder) && layout.signs.iter().any(has);
        if !entry.named && FOREIGN_FOLDERS.iter().any(|name| entry.path.ends_with(name)) {
            return Choice::Skip("vendored code of other projects".to_owned());
        }
        let Some(layout) = CHECKOUTS.iter().find(fits) else {
            return Choice::Take;
        };
        let wanted: Vec<&str> = layout.wanted.iter().copied().filter(has).collect();
        let reason = format!("a checkout: all but {}", wanted.join(", "));
        skipped.push(Skipped { path: label(&entry.path), reason });
        roots.push(entry.path.clone());
        Choice::Only(wanted.into_iter().map(PathBuf::from).collect())
    })?;
    skipped.extend(found.skipped);
    let input = |Entry { path, named, .. }| {
        let checkout = roots.iter().rfind(|root| !named && path.starts_with(root)).cloned();
        Input { path, named, checkout }
    };
    Ok(Found { inputs: found.files.into_iter().map(input).collect(), skipped })
}
