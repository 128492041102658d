//! Whether a fix is safe beside the cluster's other files, and for the others that read its own.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::check::{Finding, Remedy, switch_of};
use crate::fleet::{Cluster, Fleet};
use crate::model::{Kind, State, Subject, Version};
use crate::query::Catalog;
use crate::scan::invocation::{Invocation, Layer};
use crate::scan::usage::{Form, Setting};
use crate::scan::{Scan, ScannedFile};

pub struct Readers<'r> {
    fleet: &'r Fleet,
    by_path: HashMap<&'r str, (&'r ScannedFile, Vec<&'r Cluster>)>,
    /// Each setting of a gate, by its path and the offset of its name.
    settings: HashMap<(&'r str, usize), Given<'r>>,
    /// The same by the gate, without repeats that add nothing.
    by_gate: HashMap<&'r str, Vec<Given<'r>>>,
}

#[derive(Clone, Copy)]
struct Given<'r> {
    path: &'r str,
    invocation: &'r Invocation,
    value: Option<bool>,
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
        let (mut settings, mut by_gate) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for file in &scan.files {
            let mut seen: HashMap<_, usize> = HashMap::new();
            for invocation in &file.usages.invocations {
                let lists =
                    invocation.gates.iter().filter(|it| !matches!(it.form, Form::Scrape(_)));
                for Setting { name, value, site, .. } in lists.flat_map(|list| &list.settings) {
                    let given = Given { path: &file.path, invocation, value: value.as_bool() };
                    settings.insert((given.path, site.name.start), given);
                    // Of two, one is not the invocation that is asked about.
                    let key = (name, given.value, invocation.owner.program, invocation.layer);
                    if *seen.entry(key).and_modify(|count| *count += 1).or_insert(1) <= 2 {
                        by_gate.entry(&**name).or_default().push(given);
                    }
                }
            }
        }
        Self { fleet, by_path, settings, by_gate }
    }

    pub fn file(&self, path: &str) -> Option<&'r ScannedFile> {
        Some(self.by_path.get(path)?.0)
    }

    /// How the fix may change behaviour through another layer, for a cluster that did not ask, or for
    /// the `image` that the setting is given to.
    pub fn side_effect(
        &self,
        path: &str,
        asking: &[&Finding],
        image: Option<Version>,
    ) -> Result<Option<String>> {
        let names: HashSet<&str> = asking.iter().map(|it| &*it.cluster).collect();
        let clusters = self.by_path.get(path).into_iter().flat_map(|(_, clusters)| clusters);
        let (agreeing, others): (Vec<&Cluster>, Vec<&Cluster>) =
            clusters.partition(|it| names.contains(&*it.target.name));
        let Some(catalog) = agreeing.first().map(|it| self.fleet.catalog(it)) else {
            return Ok(None);
        };
        for cluster in &agreeing {
            if let Some(other) = self.rival(asking[0], path, cluster)? {
                return Ok(Some(format!("{other} may give the gate another value")));
            }
            // A name that the assumed version refuses shows that the assumption is wrong.
            let is_deletion = asking[0].fix.remedy == Remedy::Delete;
            if is_deletion && asking[0].kind.is_start_up() && cluster.target.versions.from.is_none()
            {
                return Ok(Some("the running version may still act on it; give --from".to_owned()));
            }
        }
        let program = asking[0].component.as_deref().and_then(|name| name.parse().ok());
        let is_behind = |image: &Version| {
            agreeing.iter().all(|it| image.minor() < it.target.versions.running.minor())
        };
        let older_image = image.filter(is_behind);
        let mut bystanders = Vec::from_iter(older_image.map(|version| Bystander {
            cluster: "an older image",
            version,
            is_read: true,
        }));
        for other in others.iter().filter(|it| self.fleet.catalog(it).project == catalog.project) {
            let (cluster, versions) = (&*other.target.name, other.target.versions);
            let at = |version| Bystander { cluster, version, is_read: true };
            bystanders.extend([at(versions.running), at(versions.to)]);
        }
        for reader in self.fleet.readers.get(path).into_iter().flatten() {
            let is_judged = |it: &&Cluster| it.target.versions.running == reader.running;
            let is_covered = reader.is_picked && agreeing.iter().any(is_judged);
            let is_reached = program.is_none_or(|program| reader.runs(program));
            if reader.project == catalog.project.name && is_reached && !is_covered {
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

    /// A file of the cluster whose setting would take over from a deleted one, or vie with a
    /// corrected one. Two whole command lines are alternatives; anything else may be layers.
    fn rival(&self, finding: &Finding, path: &str, cluster: &Cluster) -> Result<Option<&'r str>> {
        let Some(own) = self.settings.get(&(path, finding.site.name.start)) else {
            return Ok(None);
        };
        let (name, is_deleted) = match &finding.fix.remedy {
            Remedy::Delete => (&finding.name, true),
            Remedy::Respell(name) => (name, false),
            _ => return Ok(None),
        };
        let timeline = self.fleet.catalog(cluster).timeline(&Subject::new(finding.kind, name))?;
        let state = timeline.as_ref().and_then(|it| it.state(cluster.target.versions.running));
        let Some(state) = state.filter(|it| !is_locked(finding, it)) else { return Ok(None) };
        let is_rival = |other: &&Given| {
            let [ours, theirs] = [own, *other].map(|it| it.invocation);
            let programs = [ours, theirs].map(|it| it.owner.program);
            let share_program =
                programs[0] == programs[1] || programs.iter().any(|it| !it.is_component());
            let [our_form, their_form] = [ours, theirs].map(|it| Some(it.gates.as_ref()?.form));
            let are_alternatives =
                [ours.layer, theirs.layer] == [Layer::Whole; 2] && our_form == their_form;
            let may_meet = match std::ptr::eq(ours, theirs) {
                // The rules have weighed a list's own settings.
                true => !is_deleted,
                false => share_program && !are_alternatives,
            };
            let mut readers = self.by_path.get(other.path).into_iter().flat_map(|it| &it.1);
            may_meet && readers.any(|it| std::ptr::eq(*it, cluster))
        };
        let switch = switch_of(state).filter(|_| is_deleted);
        Ok(self.opposed([Some(&**name), switch], own.value).find(is_rival).map(|it| it.path))
    }

    /// The settings of these gates that may give another value.
    fn opposed(
        &self,
        gates: [Option<&str>; 2],
        value: Option<bool>,
    ) -> impl Iterator<Item = &Given<'r>> {
        let settings = gates.map(|gate| self.by_gate.get(gate?)).into_iter().flatten().flatten();
        settings.filter(move |it| it.value.is_none() || it.value != value)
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
        let value = self.settings.get(&(path, finding.site.name.start)).and_then(|it| it.value);
        let mut opposed = self.opposed([Some(&finding.name), switch_of(state)], value);
        let is_unopposed = by.is_read && opposed.next().is_none();
        value.is_some()
            && state.default_value() == value
            && (is_locked(finding, state) || is_unopposed)
    }
}

/// kubeadm declares locks, and enforces none.
fn is_locked(finding: &Finding, state: &State) -> bool {
    finding.kind == Kind::Gate && state.is_locked() == Some(true)
}
