//! Which clusters there are, and which files each reads.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::assemble::{assemble, catalog_of};
use super::cluster::Fleet;
use super::declaration::Weight;
use super::draft::Draft;
use super::globs::{or_here, tidy};
use super::homes::homes;
use super::inventory::{Id, Inventory};
use super::request::Request;
use super::standing::{decisive, statements};
use super::strays::strays;
use super::{configured, declared, live, nodes};
use crate::model::{Minor, ObjectFields};
use crate::query::Catalog;
use crate::scan::{Scan, Scanner};

/// `catalog` is that of `--project`, and `open` gives those of the others that clusters name.
pub fn read(
    request: &Request,
    catalog: Catalog,
    open: impl Fn(&str) -> Result<Catalog>,
) -> Result<(Fleet, Scan)> {
    let mut inventory = Inventory::new(request.exclusions()?);
    let mut catalogs = vec![catalog];
    let config = request.config.as_ref().filter(|config| !config.file.clusters.is_empty());
    let listed =
        config.map(|it| configured::clusters(it, request, &mut inventory, &mut catalogs, open));
    let (listed, objects) = (listed.transpose()?, guarded_fields(&catalogs)?);
    let scanner = LazyCell::new(|| scanner_of_names(&catalogs).with_objects(objects));
    let mut drafts = match listed {
        Some(drafts) => scan_configured(drafts, request, &mut inventory, &catalogs, &scanner)?,
        None => of_paths(request, &mut inventory, &catalogs[0])?,
    };
    nodes::mark_shared(&mut drafts);
    let everywhere = request.config.iter().flat_map(|it| &it.file.ignore).chain(&request.ignore);
    drafts.iter_mut().for_each(|draft| draft.ignore.extend(everywhere.clone().cloned()));
    let first = drafts.iter().find(|it| it.is_picked).map_or(0, |it| catalog_of(it, &catalogs));
    let strays = match config {
        Some(config) => {
            strays(config, request, &drafts, &mut inventory, (&scanner, &catalogs[first].project))?
        }
        None => Vec::new(),
    };
    let focus = request.focus(&inventory)?;
    let (mut fleet, scan) = assemble(&drafts, request.asked, inventory, catalogs)?;
    (fleet.strays, fleet.focus) = (strays, focus);
    tell_of_other_gates(&mut fleet, &scan);
    let targets = || fleet.clusters.iter().map(|cluster| &cluster.target);
    let from = common(targets().map(|target| target.versions.from.map(|from| from.minor())));
    let to = common(targets().map(|target| Some(target.versions.to.minor())));
    fleet.from = request.asked.from.map(|from| from.minor()).or(config.and(from));
    fleet.to = request.asked.exact_to().map(|to| to.minor()).or(to);
    Ok((fleet, scan))
}

fn common(versions: impl Iterator<Item = Option<Minor>>) -> Option<Minor> {
    versions.reduce(|a, b| if a == b { a } else { None })?
}

fn scan_configured(
    mut drafts: Vec<Draft>,
    request: &Request,
    inventory: &mut Inventory,
    catalogs: &[Catalog],
    scanner: &Scanner,
) -> Result<Vec<Draft>> {
    inventory.scan(
        drafts.iter().filter(|it| it.is_picked).flat_map(|draft| draft.items.iter().copied()),
        scanner,
    )?;
    // A fix must suit the clusters that `--only` leaves out, so their versions count too.
    for draft in drafts.iter_mut().filter(|it| !it.is_picked && it.version.is_none()) {
        let catalog = catalogs.iter().find(|it| it.project.name == draft.project);
        if catalog.is_some_and(|it| it.project.profile.clusters_tell_version) {
            inventory.scan(draft.items.iter().copied(), scanner)?;
            describe_configured(draft, inventory);
        }
    }
    let mut picked: Vec<&mut Draft> = drafts.iter_mut().filter(|it| it.is_picked).collect();
    for draft in &mut picked {
        inventory.require_some(&draft.items, &format!("the paths of {}", draft.name))?;
        let profile = catalogs[catalog_of(draft, catalogs)].project.profile;
        if profile.clusters_tell_version {
            draft.topology.configured =
                draft.version.clone().filter(|_| request.asked.from.is_none());
            describe_configured(draft, inventory);
        }
    }
    if let Some(live) = &request.live {
        let [draft] = &mut picked[..] else {
            bail!("--cluster reads one cluster; say which it is with --only NAME");
        };
        let project = &catalogs[catalog_of(draft, catalogs)].project;
        let scan = live::read(live, project, scanner, &mut draft.topology)?;
        draft.items.push(inventory.add_scan("cluster:".into(), scan));
    }
    Ok(drafts)
}

/// Without a `version`, a cluster runs the oldest that its files declare.
fn describe_configured(draft: &mut Draft, inventory: &Inventory) {
    let statements = statements(inventory, &draft.items, &draft.roots);
    nodes::describe(draft, &statements, inventory);
    draft.version = draft.version.take().or(draft.topology.control_planes.first().cloned());
}

/// The clusters that the files declare, and one more of whatever is left.
fn of_paths(request: &Request, inventory: &mut Inventory, catalog: &Catalog) -> Result<Vec<Draft>> {
    let paths = match &request.config {
        Some(config) if request.paths.is_empty() => vec![or_here(tidy(config.folder()))],
        None if !request.changed.is_empty() => vec![".".into()],
        _ => request.paths.clone(),
    };
    let (mut drafts, mut rest) = (Vec::new(), Draft::default());
    if !paths.is_empty() || request.live.is_some() {
        let scanner = scanner(std::slice::from_ref(catalog))?;
        let given = inventory.list(&paths)?;
        rest.items = inventory.with_references(given.to_vec(), |_, _| true);
        inventory.scan(rest.items.iter().copied(), &scanner)?;
        if !paths.is_empty() {
            inventory.require_some(&rest.items, "the given paths")?;
        }
        if catalog.project.profile.clusters_tell_version {
            inventory.keep_declarations(&catalog.coverage);
            let all = statements(inventory, &rest.items, &paths);
            let is_given: HashSet<Id> = given.iter().copied().collect();
            let own = Vec::from_iter(all.iter().filter(|it| is_given.contains(&it.id)).cloned());
            (drafts, rest.items) = declared::clusters(&homes(&own, &paths), inventory, &given)?;
            for draft in drafts.iter_mut().chain([&mut rest]) {
                nodes::describe(draft, &all, inventory);
            }
            if !drafts.is_empty() {
                let left = statements(inventory, &rest.items, &paths);
                let stated = left.iter().filter(|it| it.declared.weight == Weight::Stated);
                rest.set_aside = decisive(stated).iter().map(|it| it.stated()).collect();
            }
            // A kustomization may bring in the version from outside the given paths.
            rest.version =
                rest.topology.control_planes.first().cloned().filter(|_| drafts.is_empty());
        }
        if let Some(live) = &request.live {
            let scan = live::read(live, &catalog.project, &scanner, &mut rest.topology)?;
            rest.items.push(inventory.add_scan("cluster:".into(), scan));
        }
    }
    rest.is_one_cluster = paths.is_empty();
    let has_usages = |id: &Id| inventory.items[*id].scan.iter().any(|scan| !scan.files.is_empty());
    if drafts.is_empty() {
        drafts.push(Draft { name: "default".to_owned(), ..rest });
    } else if request.live.is_some() || rest.items.iter().any(has_usages) {
        drafts.push(Draft { name: "other-files".to_owned(), ..rest });
    } else if request.only.is_empty() {
        inventory.unclaimed = rest.items;
    }
    let picks = request.picks(&Vec::from_iter(drafts.iter().map(|it| it.name.as_str())))?;
    let project = &catalog.project.name;
    let settle = |(draft, is_picked)| Draft { project: project.clone(), is_picked, ..draft };
    Ok(drafts.into_iter().zip(picks).map(settle).collect())
}

pub fn scanner(catalogs: &[Catalog]) -> Result<Scanner> {
    Ok(scanner_of_names(catalogs).with_objects(guarded_fields(catalogs)?))
}

fn guarded_fields(catalogs: &[Catalog]) -> Result<Arc<ObjectFields>> {
    let kubernetes = catalogs.iter().find(|it| it.project.is_kubernetes());
    Ok(kubernetes.map(Catalog::object_fields).transpose()?.cloned().unwrap_or_default())
}

/// Manifests are often kept apart from their cluster's settings, and so among the files that no
/// cluster claims. Any cluster's gates may be theirs.
fn tell_of_other_gates(fleet: &mut Fleet, scan: &Scan) {
    for cluster in fleet.clusters.iter_mut().filter(|it| !it.target.is_one_cluster) {
        let settings =
            scan.files.iter().flat_map(|it| it.usages.gates()).flat_map(|it| &it.settings);
        let on = settings.filter(|it| it.value.as_bool() != Some(false));
        cluster.target.topology.gates_on_elsewhere = on.map(|it| it.name.clone()).collect();
    }
}

fn scanner_of_names(catalogs: &[Catalog]) -> Scanner {
    let names = catalogs
        .iter()
        .flat_map(|it| [it.subjects(), it.start_up_subjects()].map(|names| (&it.project, names)));
    Scanner::new(&Vec::from_iter(names))
}
