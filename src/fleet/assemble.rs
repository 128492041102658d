//! Drafts to a fleet, and their files' scans to one.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result};

use super::cluster::{Cluster, Fleet};
use super::draft::Draft;
use super::goal::Asked;
use super::inventory::Inventory;
use crate::check::{self, Readers};
use crate::query::Catalog;
use crate::scan::Scan;

/// What one item adds to the scan.
#[derive(Clone, Default)]
struct Contribution {
    files_read: usize,
    /// For each catalog.
    usages: Vec<usize>,
    files: Range<usize>,
    not_read: usize,
}

pub fn catalog_of(draft: &Draft, catalogs: &[Catalog]) -> usize {
    catalogs.iter().position(|catalog| catalog.project.name == draft.project).unwrap_or(0)
}

pub fn assemble(
    drafts: &[Draft],
    asked: Asked,
    mut inventory: Inventory,
    catalogs: Vec<Catalog>,
) -> Result<(Fleet, Scan)> {
    let picked: Vec<&Draft> = drafts.iter().filter(|draft| draft.is_picked).collect();
    let mut is_read = vec![false; inventory.items.len()];
    picked
        .iter()
        .flat_map(|it| &it.items)
        .chain(&inventory.unclaimed)
        .for_each(|&id| is_read[id] = true);
    let mut scan = Scan { passed_over: inventory.passed_over, ..Scan::default() };
    let mut parts = vec![Contribution::default(); is_read.len()];
    for id in (0..is_read.len()).filter(|&id| is_read[id]) {
        let own = inventory.items[id].scan.take().unwrap_or_default();
        parts[id] = Contribution {
            files_read: own.files_read,
            usages: catalogs.iter().map(|catalog| own.usage_count(&catalog.project)).collect(),
            files: scan.files.len()..scan.files.len() + own.files.len(),
            not_read: own.skipped.len(),
        };
        scan.extend(own);
    }
    let mut clusters = Vec::new();
    let mut counted = vec![0; parts.len()];
    for draft in &picked {
        let catalog = catalog_of(draft, &catalogs);
        let asked = if catalog == 0 { asked } else { asked.without_versions() };
        let is_peer =
            |it: &&Draft| it.project == draft.project && (it.is_picked || !draft.is_one_cluster);
        let peers: Vec<_> = drafts.iter().filter(is_peer).filter_map(Draft::running).collect();
        let target = draft.target(asked, &peers, &catalogs[catalog].coverage);
        let own = || draft.items.iter().map(|&id| &parts[id]);
        draft.items.iter().for_each(|&id| counted[id] = counted[id].max(parts[id].usages[catalog]));
        clusters.push(Cluster {
            target: if picked.len() > 1 {
                target.with_context(|| draft.name.clone())
            } else {
                target
            }?,
            source: draft.version.as_ref().and_then(|stated| stated.place.location()),
            files_read: own().map(|part| part.files_read).sum(),
            files: own().flat_map(|part| part.files.clone()).collect(),
            not_read: own().map(|part| part.not_read).sum(),
            catalog,
        });
    }
    scan.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    let paths: Vec<String> = scan.files.iter().map(|file| file.path.clone()).collect();
    let readers = readers(drafts, &parts, &paths);
    let usages = counted.into_iter().sum();
    let inputs = inventory.items.into_iter().filter_map(|item| Some(item.file?.path)).collect();
    Ok((
        Fleet {
            clusters,
            catalogs,
            from: None,
            to: None,
            readers,
            usages,
            inputs,
            paths,
            strays: Vec::new(),
            focus: None,
        },
        scan,
    ))
}

/// The clusters that `--only` leaves out count too, since an edit would reach them. Any cluster
/// may read the files that none claims.
fn readers(drafts: &[Draft], parts: &[Contribution], paths: &[String]) -> Readers {
    let files_of = |draft: &Draft| -> Vec<usize> {
        draft.items.iter().flat_map(|&id| parts[id].files.clone()).collect()
    };
    let has_others = drafts.len() > 1;
    let rest = drafts.iter().filter(|draft| has_others && !draft.is_one_cluster);
    let unclaimed: BTreeSet<usize> = rest.flat_map(files_of).collect();
    let mut all: Vec<Vec<check::Reader>> = vec![Vec::new(); paths.len()];
    for draft in drafts {
        let files = Vec::from_iter(files_of(draft).into_iter().chain(unclaimed.iter().copied()));
        for reader in draft.readers() {
            let is_like = |it: &check::Reader| {
                (it.running, &it.project, it.is_picked, it.only)
                    == (reader.running, &reader.project, reader.is_picked, reader.only)
            };
            for &file in &files {
                if !all[file].iter().any(is_like) {
                    all[file].push(reader.clone());
                }
            }
        }
    }
    let shared = all.into_iter().enumerate();
    let shared = shared.filter(|(file, readers)| {
        readers.len() > 1 || readers.iter().any(|it| it.only.is_some()) || unclaimed.contains(file)
    });
    shared.map(|(file, readers)| (paths[file].clone(), readers)).collect()
}
