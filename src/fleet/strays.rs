//! The files beside a `gates.toml` that none of its clusters reads, and that nothing excludes.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::config::{Config, FILE_NAME};
use super::draft::Draft;
use super::globs::{or_here, tidy};
use super::inventory::{Id, Inventory};
use super::request::Request;
use crate::model::Project;
use crate::scan::{ScannedFile, Scanner};

/// Those that hold a usage of the project.
pub fn strays(
    config: &Config,
    request: &Request,
    drafts: &[Draft],
    inventory: &mut Inventory,
    (scanner, project): (&Scanner, &Project),
) -> Result<Vec<ScannedFile>> {
    let folder = or_here(tidy(config.folder()));
    let looked_at = match (&request.paths[..], &request.changed[..]) {
        ([], []) if request.only.is_empty() => std::slice::from_ref(&folder),
        ([], changed) => changed,
        (paths, _) => paths,
    };
    let counted = inventory.passed_over;
    let mut ids = inventory.list_unasked(looked_at)?.to_vec();
    inventory.passed_over = counted;

    let read: HashSet<Id> = drafts.iter().flat_map(|draft| &draft.items).copied().collect();
    let patterns = config.file.clusters.iter().flat_map(|cluster| cluster.exclude.clone());
    let excluded = config.exclusions(&Vec::from_iter(patterns))?;
    let own = folder.canonicalize()?;
    let has_other_config = |file: &Path| {
        let mut folders = file.ancestors().take_while(|it| !own.starts_with(it));
        folders.any(|folder| folder.join(FILE_NAME).is_file())
    };
    ids.retain(|id| !read.contains(id) && !excluded.matches(&inventory.items[*id].path));
    inventory.scan(ids.iter().copied(), scanner)?;

    let mut strays = Vec::new();
    for id in ids {
        let item = &mut inventory.items[id];
        let Some(scan) = item.scan.take_if(|scan| scan.usage_count(project) > 0) else { continue };
        if !item.file.as_ref().is_some_and(|file| has_other_config(&file.real)) {
            strays.extend(scan.files);
        }
    }
    Ok(strays)
}
