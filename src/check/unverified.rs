//! Which of the names in a cluster's files were held against facts of the target itself, and which
//! only against those of an earlier release.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::facts::Facts;
use super::metric::metric_of;
use super::start_up::{self, ComponentLine};
use super::target::{Target, Versions};
use crate::model::metric_name::would_be_listed;
use crate::model::{Basis, Kind, Minor, Standing, Strictness, Subject, Support, Version};
use crate::query::Catalog;
use crate::scan::ScannedFile;
use crate::scan::document::{GuardedField, members};
use crate::scan::invocation::{PLUGIN_FLAGS, RUNTIME_CONFIG};
use crate::scan::owner::Program;
use crate::scan::usage::{Form, Usages};

/// The names of one kind, and of one component, whose verdict is only carried forward.
#[derive(Clone, Debug, Serialize)]
pub struct Unverified {
    pub cluster: String,
    pub version: Minor,
    pub kind: Kind,
    pub component: Option<String>,
    pub names: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub unverified: Vec<Unverified>,
    /// The kinds that the files use, and of which no name is unverified.
    pub checked: BTreeSet<Kind>,
}

/// Looks at each file once for each target version, however many clusters read it.
#[derive(Default)]
pub struct Verifier<'c> {
    by_file: BTreeMap<(&'c str, Version, *const ScannedFile), Vec<Subject>>,
    kinds_used: BTreeSet<Kind>,
}

impl<'c> Verifier<'c> {
    pub fn unverified(
        &mut self,
        files: &[&ScannedFile],
        target: &Target,
        catalog: &'c Catalog,
    ) -> Result<Vec<Unverified>> {
        let to = target.versions.to;
        let facts = Facts::new(catalog, Versions::between(to, to));
        let mut groups: BTreeMap<(Kind, Option<String>), BTreeSet<String>> = BTreeMap::new();
        for &file in files {
            let key = (catalog.project.name.as_str(), to, std::ptr::from_ref(file));
            if !self.by_file.contains_key(&key) {
                let carried = self.carried_forward(&file.usages, &facts)?;
                self.by_file.insert(key, carried);
            }
            for subject in self.by_file[&key].iter().filter(|it| !target.ignores(&it.name)) {
                let names = groups.entry((subject.kind, subject.owner())).or_default();
                names.insert(subject.name.clone());
            }
        }
        let row = |((kind, component), names)| Unverified {
            cluster: target.name.clone(),
            version: to.minor(),
            kind,
            component,
            names: Vec::from_iter(names),
        };
        Ok(groups.into_iter().map(row).collect())
    }

    pub fn finish(self, unverified: Vec<Unverified>) -> Verification {
        let mut checked = self.kinds_used;
        checked.retain(|&kind| unverified.iter().all(|it| it.kind != kind));
        Verification { unverified, checked }
    }

    fn carried_forward(&mut self, usages: &Usages, facts: &Facts) -> Result<Vec<Subject>> {
        let mut carried = Vec::new();
        for subject in names_used(usages, facts)? {
            self.kinds_used.insert(subject.kind);
            if !is_verified(&subject, facts)? {
                carried.push(subject);
            }
        }
        Ok(carried)
    }
}

fn is_verified(subject: &Subject, facts: &Facts) -> Result<bool> {
    if subject.kind == Kind::Field {
        let table = match subject.owner() {
            Some(component) => facts.catalog.config_fields()?.table_for(&component, facts.to),
            None => facts.catalog.object_fields()?.table_for(facts.to),
        };
        return Ok(table == Some(facts.to));
    }
    let mut listings = facts.catalog.coverage.listings_for(subject);
    if listings.any(|it| it.id.format.is_table() && it.minor() == Some(facts.to)) {
        return Ok(true);
    }
    let Some(timeline) = facts.catalog.timeline(subject)? else { return Ok(false) };
    Ok(match timeline.standing(facts.exact.to) {
        // A note shows that a name was there at some time in the release, and not all its state.
        Standing::Present(state) => state.exists > Basis::Mined,
        Standing::Removed { basis, .. }
        | Standing::NotYet { basis, .. }
        | Standing::Never { basis } => basis > Basis::Inferred,
        Standing::Unknown => false,
    })
}

/// Every name that the rules pass a verdict on. A new kind adds its names here.
fn names_used(usages: &Usages, facts: &Facts) -> Result<BTreeSet<Subject>> {
    let mut names = BTreeSet::from_iter(gates(usages, facts)?);
    names.extend(metrics(usages, facts)?);
    if facts.catalog.project.profile.has_start_up_settings {
        names.extend(start_up_names(usages, facts)?);
        names.extend(config_fields(usages, facts)?);
        names.extend(guarded_fields(&usages.guarded, facts)?);
    }
    Ok(names)
}

fn gates(usages: &Usages, facts: &Facts) -> Result<Vec<Subject>> {
    let mut names = Vec::new();
    let lists = usages.gates_of(&facts.catalog.project);
    for list in lists.filter(|list| !matches!(list.form, Form::Scrape(_))) {
        let is_kubeadm = list.owner.program == Program::Kubeadm;
        let kind = if is_kubeadm { Kind::KubeadmGate } else { Kind::Gate };
        for setting in list.settings.iter().filter(|it| !Subject::is_switch(&it.name)) {
            if list.owner.is_known() || facts.timeline(kind, &setting.name)?.is_some() {
                names.push(Subject::new(kind, &setting.name));
            }
        }
    }
    Ok(names)
}

/// Without those that no release's table would list, such as cAdvisor's.
fn metrics(usages: &Usages, facts: &Facts) -> Result<Vec<Subject>> {
    let project = &facts.catalog.project;
    let series = BTreeSet::from_iter(usages.metrics_of(project).map(|it| it.series.as_str()));
    let mut names = Vec::new();
    for name in series.into_iter().filter(|name| would_be_listed(name, project)) {
        names.extend(metric_of(name, facts)?.map(|timeline| timeline.subject.clone()));
    }
    Ok(names)
}

fn start_up_names(usages: &Usages, facts: &Facts) -> Result<Vec<Subject>> {
    let mut names = Vec::new();
    for line in ComponentLine::all(usages, facts)?.iter().filter(|line| line.is_sure) {
        let component = line.written.owner.program.to_string();
        names.extend(line.flags()?.into_iter().map(|(_, flag)| flag.subject));
        for flag in &line.written.flags {
            let kind = match flag.name.as_str() {
                RUNTIME_CONFIG => Kind::Api,
                name if PLUGIN_FLAGS.contains(&name) => Kind::AdmissionPlugin,
                _ => continue,
            };
            let items = flag.items.iter().map(|item| item.name.trim());
            names.extend(items.map(|name| Subject::of_component(kind, &component, name)));
        }
    }
    for config in start_up::configs(usages, facts) {
        let component = config.owner.program.to_string();
        let version = config.api_version.iter();
        names.extend(version.map(|it| Subject::of_component(Kind::Api, &component, &it.name)));
    }
    // Tables of flags and API versions exist for the five components and kubeadm only.
    let has_tables = |name: &Subject| facts.catalog.coverage.listings_for(name).next().is_some();
    names.retain(has_tables);
    Ok(names)
}

/// Only the outermost, which stand for what is inside them. With no table, only those of a file
/// whose reader refuses a field that is gone: the others start whatever the table would say.
fn config_fields(usages: &Usages, facts: &Facts) -> Result<Vec<Subject>> {
    let mut names = Vec::new();
    for config in start_up::configs(usages, facts).filter(|it| it.owner.sure) {
        let (tables, component) =
            (facts.catalog.config_fields()?, config.owner.program.to_string());
        let has_table = tables.table_for(&component, facts.to) == Some(facts.to);
        if !has_table && tables.strictness(config.kind, facts.to) != Some(Strictness::Refused) {
            continue;
        }
        let keys = members(&config.fields).map(|(field, _)| field.name.as_str());
        names.extend(keys.filter(|key| !matches!(*key, "apiVersion" | "kind")).map(|key| {
            Subject::of_component(Kind::Field, &component, format!("{}.{key}", config.kind))
        }));
    }
    Ok(names)
}

/// Without those that work for good, since the target has their gates locked on or gone.
fn guarded_fields(fields: &[GuardedField], facts: &Facts) -> Result<Vec<Subject>> {
    let mut names = Vec::new();
    for field in fields {
        let guards = Vec::from_iter(&field.guards);
        if facts.catalog.field_support(&guards, facts.to)? != Some(Support::Always) {
            names.extend(guards.iter().map(|guard| Subject::new(Kind::Field, guard.title())));
        }
        names.extend(guarded_fields(&field.inner, facts)?);
    }
    Ok(names)
}
