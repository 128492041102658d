//! Declarations to clusters. Each marks its folder as one, unless it only repeats a neighbour's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::declaration::{Role, Weight};
use super::globs::{or_here, tidy};
use super::inventory::Id;
use super::standing::{Statement, decisive};
use super::words::WORDS;
use crate::input::text::{is_stdin, label};
use crate::model::Minor;
use crate::scan::owner::words::words;

/// The folders of one cluster; or one folder that several share, since its files differ in minor.
pub struct Home<'s> {
    /// The working folder is empty.
    pub folders: Vec<PathBuf>,
    pub clusters: Vec<Resident<'s>>,
}

pub struct Resident<'s> {
    /// The oldest first.
    pub statements: Vec<&'s Statement>,
    /// What tells it from others that the same file declares.
    pub label: Option<String>,
}

impl Resident<'_> {
    pub fn first(&self) -> &Statement {
        self.statements[0]
    }

    pub fn is_declared_in(&self, id: Id) -> bool {
        self.statements.iter().any(|it| it.id == id)
    }
}

impl<'s> Home<'s> {
    pub fn is_shared(&self) -> bool {
        self.clusters.len() > 1
    }

    pub fn name_of(&self, cluster: &Resident) -> String {
        match (&cluster.label, self.is_shared()) {
            (Some(own), _) => format!("{}:{own}", label(&cluster.first().path)),
            (None, true) => label(&cluster.first().path),
            (None, false) => label(&or_here(self.folders[0].clone())),
        }
    }

    /// The files that declare the folder's other clusters, and not this one.
    pub fn rivals_of(&self, cluster: &Resident) -> Vec<&'s Statement> {
        let firsts = self.clusters.iter().map(|other| other.statements[0]);
        let mut rivals: Vec<_> = firsts.filter(|it| !cluster.is_declared_in(it.id)).collect();
        rivals.dedup_by_key(|it| it.id);
        rivals
    }

    fn first(&self) -> &Statement {
        self.clusters[0].first()
    }

    fn minor(&self) -> Option<Minor> {
        (!self.is_shared()).then(|| self.first().declared.version.minor())
    }

    /// How many folders it has in common with another.
    fn nearness(&self, other: &Path) -> usize {
        let common = |own: &PathBuf| own.iter().zip(other).take_while(|(a, b)| a == b).count();
        self.folders.iter().map(common).max().unwrap_or_default()
    }

    /// Whether a folder says again what this cluster runs, or holds only its workers.
    fn takes_in(&self, other: &Self) -> bool {
        let (own, new) = (self.first(), other.first());
        let is_worker = |part: &std::ffi::OsStr| {
            words(&part.to_string_lossy()).iter().any(|word| WORDS.versions.nodes.has(word))
        };
        let are_its_nodes = own.declared.role == Role::ControlPlane
            && new.declared.role == Role::Kubelet
            && new.path.iter().skip(self.nearness(&other.folders[0])).any(is_worker);
        let is_same_minor = self.minor().is_some() && self.minor() == other.minor();
        let mut known = self.clusters[0].statements.iter();
        !self.is_shared() && (are_its_nodes || is_same_minor && !known.any(|it| are_twins(it, new)))
    }
}

/// Two clusters are laid out alike: `prod/` and `staging/` side by side, or the same key in
/// files of the same name. `talos/` and `terraform/` are parts of one.
fn are_twins(a: &Statement, b: &Statement) -> bool {
    let (own, other) = (home_of(&a.path), home_of(&b.path));
    let is_name = |part: &std::ffi::OsStr| !WORDS.folders.parts.has(&part.to_string_lossy());
    let parting = own.iter().zip(other).find(|(a, b)| a != b);
    let are_side_by_side = own.iter().count() == other.iter().count()
        && [a, b].iter().all(|it| it.declared.weight == Weight::Stated)
        && parting.is_some_and(|(a, b)| is_name(a) && is_name(b));
    let is_same_form = a.declared.key == b.declared.key && a.path.file_name() == b.path.file_name();
    let is_nested_part =
        parting.is_none() && other.strip_prefix(own).is_ok_and(|it| !it.iter().any(is_name));
    are_side_by_side || is_same_form && !is_nested_part
}

/// An Ansible inventory keeps its variables in folders of its own.
fn home_of(file: &Path) -> &Path {
    let variables =
        file.ancestors().find(|it| it.ends_with("group_vars") || it.ends_with("host_vars"));
    if is_stdin(file) { file } else { variables.unwrap_or(file).parent().unwrap_or(file) }
}

/// In the order of their paths. `roots` are the paths that the user gave.
pub fn homes<'s>(statements: &'s [Statement], roots: &[PathBuf]) -> Vec<Home<'s>> {
    let mut by_folder: BTreeMap<&Path, Vec<&Statement>> = BTreeMap::new();
    for statement in statements.iter().filter(|it| it.is_of_a_cluster()) {
        by_folder.entry(home_of(&statement.path)).or_default().push(statement);
    }
    let home = |(folder, all): (&Path, Vec<&'s Statement>)| Home {
        folders: vec![folder.to_owned()],
        clusters: residents(decisive(all)),
    };
    let mut single: Vec<Home> = by_folder.into_iter().map(home).collect();
    single.sort_by_key(|it| {
        (it.first().declared.role != Role::ControlPlane, it.folders[0].iter().count())
    });
    let mut homes: Vec<Home> = Vec::new();
    single.into_iter().for_each(|home| settle(home, &mut homes));
    for index in 0..homes.len() {
        widen(index, &mut homes, roots);
    }
    homes.sort_by(|a, b| a.folders.cmp(&b.folders));
    homes
}

/// A folder joins the nearest cluster if that takes it in. One that several would take in, as
/// near as each other, is shared by them and is no cluster.
fn settle<'s>(mut new: Home<'s>, homes: &mut Vec<Home<'s>>) {
    let nearest = homes.iter().map(|home| home.nearness(&new.folders[0])).max();
    let near = homes.iter_mut().filter(|home| Some(home.nearness(&new.folders[0])) == nearest);
    let (mut takers, others): (Vec<_>, Vec<_>) = near.partition(|home| home.takes_in(&new));
    let has_twin = others.iter().any(|home| are_twins(home.first(), new.first()));
    match &mut takers[..] {
        _ if has_twin => homes.push(new),
        [] => homes.push(new),
        [home] => {
            home.folders.append(&mut new.folders);
            let all =
                [&mut *home, &mut new].map(|it| std::mem::take(&mut it.clusters[0].statements));
            home.clusters[0].statements = decisive(all.concat());
        }
        _ => {}
    }
}

/// A cluster in several folders gets the one around them, if no other cluster is in there.
fn widen(index: usize, homes: &mut [Home], roots: &[PathBuf]) {
    let own = &homes[index].folders;
    let around = own[0].ancestors().find(|it| own.iter().all(|folder| folder.starts_with(it)));
    let Some(around) = around.filter(|_| own.len() > 1).map(Path::to_owned) else { return };
    let mut others = homes.iter().flat_map(|home| &home.folders).filter(|it| !own.contains(it));
    if roots.iter().any(|root| around.starts_with(tidy(root)))
        && !others.any(|folder| folder.starts_with(&around))
    {
        homes[index].folders = vec![around];
    }
}

/// One cluster if a folder's files agree on the minor, and else one for each file.
fn residents(statements: Vec<&Statement>) -> Vec<Resident<'_>> {
    let mut by_file: BTreeMap<&Path, Vec<&Statement>> = BTreeMap::new();
    statements.iter().for_each(|it| by_file.entry(&it.path).or_default().push(it));
    let apart: Vec<Resident> = by_file.into_values().flat_map(of_file).collect();
    let minor = |it: &Resident| it.first().declared.version.minor();
    if apart.iter().all(|it| minor(it) == minor(&apart[0])) {
        return vec![Resident { statements, label: None }];
    }
    apart
}

/// A file with a map from names to versions has a cluster for each minor. Any other has one.
fn of_file(statements: Vec<&Statement>) -> Vec<Resident<'_>> {
    let minors: Vec<&[&Statement]> = statements
        .chunk_by(|a, b| a.declared.version.minor() == b.declared.version.minor())
        .collect();
    let names: Option<Vec<&String>> =
        minors.iter().map(|it| it[0].declared.name.as_ref()).collect();
    let Some(names) = names.filter(|all| all.len() > 1 && all.iter().any(|it| *it != all[0]))
    else {
        return vec![Resident { statements, label: None }];
    };
    let resident = |(own, name): (&[_], &String)| Resident {
        statements: own.to_vec(),
        label: Some(name.clone()),
    };
    minors.into_iter().zip(names).map(resident).collect()
}
