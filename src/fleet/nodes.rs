//! A cluster's control plane and node pools, from what its files declare.

use std::collections::HashMap;

use super::declaration::Role;
use super::draft::Draft;
use super::inventory::{Id, Inventory};
use super::standing::{Statement, decisive};
use crate::check::{Pool, Region};
use crate::input::text::label;
use crate::model::Minor;
use crate::scan::owner::Program;

/// Those of `statements` count that are in the cluster's files.
pub fn describe(draft: &mut Draft, statements: &[Statement], inventory: &Inventory) {
    let is_own = |it: &&Statement| draft.items.binary_search(&it.id).is_ok();
    let statements: Vec<&Statement> = statements.iter().filter(is_own).collect();
    let servers = decisive(statements.iter().copied());
    let region = |it: &&Statement| {
        Some(Region { path: label(&it.path), span: it.declared.settings.clone()? })
    };
    // An image at the control plane's minor is upgraded along with it.
    let is_pool = |it: &&&Statement| match it.declared.role {
        Role::ControlPlane => false,
        Role::Pool => true,
        Role::Kubelet | Role::KubeProxy => {
            let minor = it.declared.version.minor();
            !servers.is_empty() && servers.iter().all(|it| it.declared.version.minor() != minor)
        }
    };
    let pools = statements.iter().filter(is_pool).map(|it| pool(it, &draft.items, inventory));
    draft.topology.pools = pools.collect();
    // A node group may give both its version and its image's.
    draft.topology.pools.dedup_by(|a, b| {
        (&a.name, &a.place.path, a.version.minor()) == (&b.name, &b.place.path, b.version.minor())
            && a.settings.is_empty()
    });
    draft.topology.control_plane_settings = servers.iter().filter_map(region).collect();
    draft.topology.control_planes = servers.iter().map(|it| it.stated()).collect();
}

fn pool(statement: &Statement, items: &[Id], inventory: &Inventory) -> Pool {
    let declared = &statement.declared;
    let mut settings = Vec::new();
    for item in items.iter().map(|&id| &inventory.items[id]).filter(|_| declared.template.is_some())
    {
        let named =
            item.declared.templates.iter().filter(|it| Some(&it.0) == declared.template.as_ref());
        settings
            .extend(named.map(|(_, span)| Region { path: label(&item.path), span: span.clone() }));
    }
    let (program, unnamed) = match declared.role {
        Role::KubeProxy => (Program::KubeProxy, Program::KubeProxy.to_string()),
        _ => (Program::Kubelet, format!("of {}", label(&statement.path))),
    };
    Pool {
        name: declared.name.clone().filter(|_| declared.role == Role::Pool).unwrap_or(unnamed),
        program,
        version: declared.version,
        place: statement.stated().place,
        settings,
        is_shared: false,
    }
}

/// A pool that clusters of several minors read, or that none claims, may be of any one of them.
pub fn mark_shared(drafts: &mut [Draft]) {
    let key = |pool: &Pool| (pool.place.path.clone(), pool.place.line);
    let minor = |draft: &Draft| draft.version.as_ref().map(|it| it.version.minor());
    let mut readers: HashMap<_, Vec<Option<Minor>>> = HashMap::new();
    for draft in drafts.iter() {
        draft
            .topology
            .pools
            .iter()
            .for_each(|it| readers.entry(key(it)).or_default().push(minor(draft)));
    }
    let has_others = drafts.len() > 1;
    for draft in drafts {
        let (own, is_rest) = (minor(draft), has_others && !draft.is_one_cluster);
        let servers = &draft.topology.control_planes;
        let has_several = servers.iter().any(|it| it.version.minor() != servers[0].version.minor());
        for pool in &mut draft.topology.pools {
            pool.is_shared =
                is_rest || has_several || readers[&key(pool)].iter().any(|it| *it != own);
        }
    }
}
