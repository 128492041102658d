//! The fields of the components' and kubeadm's configuration files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Presence;
use crate::model::{Minor, Releases, Strictness, TableRow};

pub struct ConfigField {
    pub component: String,
    pub api: String,
    pub kind: String,
    /// Such as `profiles[].schedulerName`. `*` stands for any key of a map.
    pub path: String,
    /// Such as `bool`, `object`, `list<string>` or `map<string>`.
    pub shape: String,
    pub releases: Releases,
}

pub struct ConfigFields {
    /// Sorted by kind and path.
    fields: Vec<ConfigField>,
    /// The releases that have a table, for each component.
    measured: BTreeMap<String, BTreeSet<Minor>>,
    /// For each kind.
    strictness: BTreeMap<String, BTreeMap<Minor, Strictness>>,
}

impl ConfigFields {
    pub(super) fn new(rows: Vec<TableRow>, unknown: Vec<TableRow>) -> Result<Self> {
        let mut fields = Vec::with_capacity(rows.len());
        let mut measured: BTreeMap<String, BTreeSet<Minor>> = BTreeMap::new();
        for row in rows {
            let (releases, [component, api, kind, path, shape]) = TableRow::into_dated(row)?;
            if !path.contains('.') {
                measured.entry(component.clone()).or_default().extend(releases.minors());
            }
            fields.push(ConfigField { component, api, kind, path, shape, releases });
        }
        fields.sort_by(|a, b| (&a.kind, &a.path).cmp(&(&b.kind, &b.path)));
        let mut strictness: BTreeMap<String, BTreeMap<_, _>> = BTreeMap::new();
        for row in unknown {
            let (releases, [_, kind, effect]) = TableRow::into_dated(row)?;
            let effect: Strictness = effect.parse()?;
            strictness.entry(kind).or_default().extend(releases.minors().map(|it| (it, effect)));
        }
        Ok(Self { fields, measured, strictness })
    }

    /// The rows of each field, in all API versions.
    pub fn all(&self) -> impl Iterator<Item = &[ConfigField]> {
        self.fields.chunk_by(|a, b| (&a.kind, &a.path) == (&b.kind, &b.path))
    }

    /// The rows of one field, in all API versions.
    pub fn named(&self, kind: &str, path: &str) -> &[ConfigField] {
        let start = self.fields.partition_point(|it| (&*it.kind, &*it.path) < (kind, path));
        let end = self.fields.partition_point(|it| (&*it.kind, &*it.path) <= (kind, path));
        &self.fields[start..end]
    }

    /// Which releases have any of these rows, which are one component's.
    pub fn presence<'f>(
        &self,
        component: &str,
        rows: impl IntoIterator<Item = &'f ConfigField>,
    ) -> Presence {
        let ranges = rows.into_iter().map(|row| row.releases);
        self.measured.get(component).map(|it| Presence::within(it, ranges)).unwrap_or_default()
    }

    /// The newest release with a table, up to `version`.
    pub fn table_for(&self, component: &str, version: Minor) -> Option<Minor> {
        self.measured.get(component)?.range(..=version).next_back().copied()
    }

    /// By the newest measurement up to `version`.
    pub fn strictness(&self, kind: &str, version: Minor) -> Option<Strictness> {
        Some(*self.strictness.get(kind)?.range(..=version).next_back()?.1)
    }
}

impl ConfigField {
    /// `a.b` for `a.b.c` and for `a.b[].c`.
    pub fn parent(path: &str) -> Option<&str> {
        Some(path.rsplit_once('.')?.0.trim_end_matches("[]"))
    }
}
