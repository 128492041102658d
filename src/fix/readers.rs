//! Whether a fix that some clusters ask for is safe for the others that read the file.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::check::{Finding, Remedy, switch_of};
use crate::fleet::{Cluster, Fleet};
use crate::model::{Kind, State, Subject, Version};
use crate::query::Catalog;
use crate::scan::{Scan, ScannedFile};

pub struct Readers<'r> {
    fleet: &'r Fleet,
    by_path: HashMap<&'r str, (&'r ScannedFile, Vec<&'r Cluster>)>,
    /// The value of each setting of a gate, by its path and the offset of its name.
    values: HashMap<(&'r str, usize), Option<bool>>,
    /// Every gate that any file sets, with each value that it is given.
    given: HashSet<(&'r str, Option<bool>)>,
}

/// A version that reads the file, and for which no rule has judged the fix.
struct Bystander<'r> {
    cluster: &'r str,
    version: Version,
    /// False for a cluster that `--only` leaves out, whose other files may hold anything.
    is_read: bool,
}

impl<'r> Readers<'r> {
    pub fn new(fleet: &'r Fleet, scan: &'r Scan) -> Self {
        let mut by_path: HashMap<&str, (&ScannedFile, Vec<&Cluster>)> = HashMap::new();
        for (cluster, files) in fleet.with_files(scan) {
            for file in files {
                by_path.entry(&file.path).or_insert((file, Vec::new())).1.push(cluster);
            }
        }
        let (mut values, mut given) = (HashMap::new(), HashSet::new());
        for file in &scan.files {
            for setting in file.usages.gates().flat_map(|list| &list.settings) {
                values.insert((&*file.path, setting.site.name.start), setting.value.as_bool());
                given.insert((&*setting.name, setting.value.as_bool()));
            }
        }
        Self { fleet, by_path, values, given }
    }

    pub fn file(&self, path: &str) -> Option<&'r ScannedFile> {
        Some(self.by_path.get(path)?.0)
    }

    /// How the fix may change the behaviour of a cluster that did not ask for it.
    pub fn side_effect(&self, path: &str, asking: &[&Finding]) -> Result<Option<String>> {
        let names: HashSet<&str> = asking.iter().map(|it| &*it.cluster).collect();
        let clusters = self.by_path.get(path).into_iter().flat_map(|(_, clusters)| clusters);
        let (agreeing, others): (Vec<&Cluster>, Vec<&Cluster>) =
            clusters.partition(|it| names.contains(&*it.target.name));
        let Some(catalog) = agreeing.first().map(|it| self.fleet.catalog(it)) else {
            return Ok(None);
        };
        let mut bystanders = Vec::new();
        for other in others.iter().filter(|it| self.fleet.catalog(it).project == catalog.project) {
            let (cluster, versions) = (&*other.target.name, other.target.versions);
            let at = |version| Bystander { cluster, version, is_read: true };
            bystanders.extend([at(versions.running), at(versions.to)]);
        }
        for reader in self.fleet.readers.get(path).into_iter().flatten() {
            let is_judged = |it: &&Cluster| it.target.versions.running == reader.running;
            let is_covered = reader.is_picked && agreeing.iter().any(is_judged);
            if reader.project == catalog.project.name && !is_covered {
                let (cluster, version) = (&*reader.cluster, reader.running);
                bystanders.push(Bystander { cluster, version, is_read: reader.is_picked });
            }
        }
        for bystander in bystanders {
            if !self.is_harmless(asking[0], path, catalog, &bystander)? {
                let Bystander { cluster, version, .. } = bystander;
                return Ok(Some(format!(
                    "{cluster} reads this file too, and on {version} the edit may change what it does"
                )));
            }
        }
        Ok(None)
    }

    fn is_harmless(
        &self,
        finding: &Finding,
        path: &str,
        catalog: &Catalog,
        bystander: &Bystander,
    ) -> Result<bool> {
        let at = bystander.version;
        let timeline = |name: &str| {
            catalog.timeline(&match &finding.component {
                Some(component) if finding.kind.is_start_up() => {
                    Subject::of_component(finding.kind, component, name)
                }
                _ => Subject::new(finding.kind, name),
            })
        };
        Ok(match &finding.fix.remedy {
            Remedy::Keep(_) | Remedy::DropPrefix(_) | Remedy::SetValue(_) | Remedy::Advice(_) => {
                true
            }
            Remedy::Respell(name) => timeline(name)?.is_some_and(|it| it.state(at).is_some()),
            Remedy::Rename(name) => {
                bystander.is_read && timeline(name)?.is_some_and(|it| it.is_served(at))
            }
            Remedy::Add(_) | Remedy::EnableApi(_) | Remedy::Either(_) => false,
            Remedy::Delete => timeline(&finding.name)?.is_some_and(|it| match it.state(at) {
                Some(state) => self.is_idle(finding, path, state, bystander),
                None => it.absence(at).is_some(),
            }),
        })
    }

    /// Whether a gate has the same value without this setting. Any other kind of name is in use
    /// wherever it is accepted.
    fn is_idle(&self, finding: &Finding, path: &str, state: &State, by: &Bystander) -> bool {
        let Some(&Some(value)) = self.values.get(&(path, finding.site.name.start)) else {
            return false;
        };
        let is_locked = finding.kind == Kind::Gate && state.is_locked() == Some(true);
        let opposes = |name: &str| {
            [None, Some(!value)].into_iter().any(|other| self.given.contains(&(name, other)))
        };
        let may_be_opposed =
            !by.is_read || opposes(&finding.name) || switch_of(state).is_some_and(opposes);
        state.default_value() == Some(value) && (is_locked || !may_be_opposed)
    }
}
