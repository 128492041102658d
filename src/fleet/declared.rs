//! Clusters from the versions that files declare, each with its files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draft::Draft;
use super::globs::or_here;
use super::homes::Home;
use super::inventory::{Id, Inventory, InventoryItem};
use crate::input::text::is_stdin;

/// The clusters of these homes, and the items that none of them reads, with what those refer to.
pub fn clusters(
    homes: &[Home],
    inventory: &mut Inventory,
    ids: &[Id],
) -> Result<(Vec<Draft>, Vec<Id>)> {
    let mut by_folder: HashMap<PathBuf, usize> = HashMap::new();
    for (index, home) in homes.iter().enumerate() {
        by_folder.extend(home.folders.iter().map(|folder| (real_folder(folder), index)));
    }
    let mut inside = vec![Vec::new(); homes.len()];
    for &id in ids {
        let nearest =
            real_path(&inventory.items[id]).ancestors().find_map(|it| by_folder.get(it)).copied();
        nearest.into_iter().for_each(|index| inside[index].push(id));
    }
    let at_home: HashSet<Id> = inside.iter().flatten().copied().collect();
    let mut drafts = Vec::new();
    for (home, mut items) in homes.iter().zip(inside) {
        if items.len() < ids.len() {
            for folder in home.folders.iter().filter(|folder| !is_stdin(folder)) {
                let is_a_home = |it: &crate::input::walk::Entry| by_folder.contains_key(&it.real);
                items.extend(inventory.reached_from(or_here(folder.clone()), is_a_home)?);
            }
        }
        for cluster in &home.clusters {
            // A declaring file may be a link to one that lies elsewhere.
            let own = items.iter().copied().chain(cluster.statements.iter().map(|it| it.id));
            let rivals = home.rivals_of(cluster);
            let is_wanted = |id: Id, _: &Path| !rivals.iter().any(|rival| rival.id == id);
            drafts.push(Draft {
                name: home.name_of(cluster),
                version: Some(cluster.first().stated()),
                is_one_cluster: true,
                items: inventory.with_references(own.collect(), is_wanted),
                ..Draft::default()
            });
        }
    }
    let are_several = drafts.len() > 1;
    drafts.iter_mut().for_each(|draft| draft.is_declared_beside_others = are_several);
    let claimed: HashSet<Id> = drafts.iter().flat_map(|draft| &draft.items).copied().collect();
    let rest = ids.iter().copied().filter(|id| !claimed.contains(id)).collect();
    Ok((drafts, inventory.with_references(rest, |id, _| !at_home.contains(&id))))
}

fn real_folder(folder: &Path) -> PathBuf {
    or_here(folder.to_owned()).canonicalize().unwrap_or_else(|_| folder.to_owned())
}

fn real_path(item: &InventoryItem) -> PathBuf {
    match &item.file {
        Some(file) => file.real.clone(),
        None => std::path::absolute(&item.path).unwrap_or_default(),
    }
}
