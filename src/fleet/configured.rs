//! The clusters that a `gates.toml` lists.

use std::collections::HashSet;

use anyhow::{Result, bail};
use toml::Spanned;

use super::config::{ClusterTable, Config};
use super::draft::Draft;
use super::globs::{Globs, fixed_start, or_here, tidy};
use super::inventory::{Id, Inventory};
use super::request::Request;
use crate::check::{Stated, Topology};
use crate::input::text::label;
use crate::model::Version;
use crate::query::Catalog;

/// Adds to `catalogs` those of the projects that the clusters name.
pub fn clusters(
    config: &Config,
    request: &Request,
    inventory: &mut Inventory,
    catalogs: &mut Vec<Catalog>,
    open: impl Fn(&str) -> Result<Catalog>,
) -> Result<Vec<Draft>> {
    let tables = &config.file.clusters;
    let names: Vec<&str> = tables.iter().map(|it| it.name.get_ref().as_str()).collect();
    let mut drafts = Vec::new();
    for (table, is_picked) in tables.iter().zip(request.picks(&names)?) {
        let mut project = catalogs[0].project.name.clone();
        if let Some(named) = &table.project {
            project = named.get_ref().to_ascii_lowercase();
            if is_picked && !catalogs.iter().any(|catalog| catalog.project.name == project) {
                catalogs.push(open(&project).map_err(|error| config.fault(named, error))?);
            }
        }
        drafts.push(Draft { project, is_picked, ..cluster(config, table, inventory)? });
    }
    if !request.paths.is_empty() {
        keep_readers_of(request, &mut drafts, inventory)?;
    }
    Ok(drafts)
}

fn cluster(config: &Config, table: &ClusterTable, inventory: &mut Inventory) -> Result<Draft> {
    let version: Option<Version> = config.version(&table.version)?;
    let excluded = config.exclusions(&table.exclude)?;
    let mut items = Vec::new();
    for path in table.paths.get_ref() {
        items.extend(matches(config, path, inventory).map_err(|error| config.fault(path, error))?);
    }
    let root = |path: &Spanned<String>| {
        let path = path.get_ref();
        config.folder().join(fixed_start(path).unwrap_or(path))
    };
    let place = table.version.as_ref().map(|value| config.place(value));
    Ok(Draft {
        name: table.name.get_ref().clone(),
        version: version.zip(place).map(|(version, place)| Stated { version, place }),
        topology: Topology { is_managed: table.managed, ..Topology::default() },
        goal: config.version(&table.to)?,
        is_one_cluster: true,
        ignore: table.ignore.clone(),
        roots: table.paths.get_ref().iter().map(root).collect(),
        items: inventory.with_references(items, |_, path| !excluded.matches(path)),
        ..Draft::default()
    })
}

fn matches(
    config: &Config,
    pattern: &Spanned<String>,
    inventory: &mut Inventory,
) -> Result<Vec<Id>> {
    let (folder, pattern) = (config.folder(), pattern.get_ref());
    let place = |path: &str| or_here(tidy(&folder.join(path)));
    if place(pattern).exists() {
        return Ok(inventory.list(&[place(pattern)])?.to_vec());
    }
    let mut found = Vec::new();
    if let Some(start) = fixed_start(pattern).filter(|start| place(start).is_dir()) {
        let mut globs = Globs::default();
        globs.add(&folder.join(start), pattern[start.len()..].trim_start_matches('/'))?;
        found = inventory.list(&[place(start)])?.to_vec();
        found.retain(|&id| globs.matches(&inventory.items[id].path));
    }
    if found.is_empty() {
        bail!("{pattern:?} matches nothing");
    }
    Ok(found)
}

/// Paths beside `--config` pick the clusters that read them.
fn keep_readers_of(
    request: &Request,
    drafts: &mut [Draft],
    inventory: &mut Inventory,
) -> Result<()> {
    let given: HashSet<Id> = inventory.list(&request.paths)?.iter().copied().collect();
    drafts.iter_mut().for_each(|it| it.is_picked &= it.items.iter().any(|id| given.contains(id)));
    if !drafts.iter().any(|draft| draft.is_picked) {
        let path = label(&request.paths[0]);
        bail!("no cluster reads {path}; add it to a cluster's paths, or add --changed");
    }
    Ok(())
}
