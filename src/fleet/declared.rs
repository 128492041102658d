//! Clusters from the versions that files declare: each marks its folder as one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draft::Draft;
use super::globs::{or_here, tidy};
use super::inventory::{Id, Inventory, InventoryItem};
use crate::check::Stated;
use crate::input::text::{is_stdin, label};
use crate::model::Version;
use crate::scan::Place;

/// A folder that holds declared versions.
#[derive(Default)]
pub struct Home {
    /// As it was reached.
    pub path: PathBuf,
    pub declarations: Vec<(Version, Id)>,
    /// The files that have no nearer home.
    items: Vec<Id>,
}

impl Home {
    /// Then each declaring file is a cluster, and they share the rest of the folder.
    pub fn is_shared(&self) -> bool {
        self.declarations.windows(2).any(|pair| pair[0].0.minor() != pair[1].0.minor())
    }

    /// The declaring files of each cluster.
    pub fn groups(&self) -> Vec<Vec<Id>> {
        let ids = self.declarations.iter().map(|(_, id)| *id);
        if self.is_shared() { ids.map(|id| vec![id]).collect() } else { vec![ids.collect()] }
    }
}

/// The oldest version that some of these items declare, and where.
pub fn oldest(inventory: &Inventory, ids: &[Id]) -> Option<Stated> {
    let items = ids.iter().map(|&id| &inventory.items[id]);
    let declared = items.filter_map(|item| Some((item.declared.as_ref()?, &item.path)));
    let (oldest, path) = declared.min_by_key(|(it, _)| it.version)?;
    Some(Stated { version: oldest.version, place: Place::on_line(&label(path), oldest.line) })
}

/// The homes by their real paths.
pub fn homes(inventory: &Inventory, ids: &[Id]) -> BTreeMap<PathBuf, Home> {
    let mut homes: BTreeMap<PathBuf, Home> = BTreeMap::new();
    for &id in ids {
        if let (Some(file), Some(Stated { version, .. })) =
            (&inventory.items[id].file, oldest(inventory, &[id]))
        {
            let home = homes.entry(home_of(&file.real).to_owned()).or_default();
            home.path = or_here(tidy(home_of(&file.path)));
            home.declarations.push((version, id));
        }
    }
    for &id in ids {
        let real = real_path(&inventory.items[id]);
        let nearest = real.ancestors().find(|folder| homes.contains_key(*folder));
        if let Some(home) = nearest.and_then(|folder| homes.get_mut(folder)) {
            home.items.push(id);
        }
    }
    homes
}

/// An Ansible inventory keeps its variables in folders of its own.
fn home_of(file: &Path) -> &Path {
    let variables =
        file.ancestors().find(|it| it.ends_with("group_vars") || it.ends_with("host_vars"));
    if is_stdin(file) { file } else { variables.unwrap_or(file).parent().unwrap_or(file) }
}

fn real_path(item: &InventoryItem) -> PathBuf {
    match &item.file {
        Some(file) => file.real.clone(),
        None => std::path::absolute(&item.path).unwrap_or_default(),
    }
}

/// The declared clusters, and the items that none of them reads, with what those refer to.
pub fn clusters(inventory: &mut Inventory, ids: &[Id]) -> Result<(Vec<Draft>, Vec<Id>)> {
    let homes = homes(inventory, ids);
    let mut drafts = Vec::new();
    for home in homes.values() {
        let mut items = home.items.clone();
        if items.len() < ids.len() && !is_stdin(&home.path) {
            items.extend(
                inventory.reached_from(home.path.clone(), |it| homes.contains_key(&it.real))?,
            );
        }
        let declaring: Vec<Id> = home.declarations.iter().map(|(_, id)| *id).collect();
        for own in home.groups() {
            let is_wanted = |id: Id, _: &Path| own.contains(&id) || !declaring.contains(&id);
            drafts.push(Draft {
                name: label(if home.is_shared() {
                    &inventory.items[own[0]].path
                } else {
                    &home.path
                }),
                version: oldest(inventory, &own),
                is_one_cluster: true,
                items: inventory.with_references(items.clone(), is_wanted),
                ..Draft::default()
            });
        }
    }
    let are_several = drafts.len() > 1;
    drafts.iter_mut().for_each(|draft| draft.is_declared_beside_others = are_several);
    let claimed: HashSet<Id> = drafts.iter().flat_map(|draft| &draft.items).copied().collect();
    let at_home: HashSet<Id> = homes.values().flat_map(|home| &home.items).copied().collect();
    let rest = ids.iter().copied().filter(|id| !claimed.contains(id)).collect();
    Ok((drafts, inventory.with_references(rest, |id, _| !at_home.contains(&id))))
}
