//! Gates from Go declarations: at a repository's tags, or in one tree on the disk.

mod documents;
mod names;
mod sources;
mod tags;

use std::path::Path;

use anyhow::{Result, bail};

pub use names::DeclaredNames;
pub use tags::{Tagging, product_folder, read_tags};

use super::batch::Batch;
use crate::input::text::label;
use crate::input::tree::Disk;
use crate::model::{Project, Release};
use sources::GoSources;

/// The declarations of a folder that holds the source of one release.
pub fn read_tree(folder: &Path, release: Release, project: &Project) -> Result<Batch> {
    let label = label(folder);
    // Another project's specs may count in Kubernetes' versions, and not in its own.
    let version = project.is_kubernetes().then_some(release.minor);
    let found = GoSources::new(&mut Disk)?.read(&Disk::top(folder), "", version)?;
    let mut batch = Batch::default();
    if found.declared.gates.is_empty() {
        batch.warnings.push(format!("{label}: its Go files declare no gate in a FeatureSpec map"));
    } else if project.is_kubernetes() {
        if let Some(newest) = found.declared.newest.filter(|&newest| newest != release.minor) {
            bail!("{label}: its gates were last changed for {newest}, so it is not {release}");
        }
        batch.documents = documents::kubernetes_table(&found.declared, release, &label)?;
    } else {
        batch.documents = documents::of_release(&found, release, &format!("{label}/"));
        batch.warnings =
            found.declared.not_understood.iter().map(|it| format!("{label}/{it}")).collect();
    }
    batch.files = found.files;
    Ok(batch)
}
