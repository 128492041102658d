//! The fields and values of objects that gates guard, and the way to them from a manifest.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::merge::{cells, dated};
use crate::model::{Effect, Minor, Releases, TableRow};

/// Fields that hold a map of their type, so that the next key is a name of the user's choice.
const MAPS: [(&str, &str); 5] = [
    ("JSONSchemaProps", "properties"),
    ("JSONSchemaProps", "patternProperties"),
    ("JSONSchemaProps", "definitions"),
    ("DeviceAttribute", "attributes"),
    ("DeviceCapacity", "capacity"),
];

/// While one of its gates is off, a field or one of its values does not work.
#[derive(Debug, PartialEq, Eq)]
pub struct Guard {
    /// Such as `core.v1.PodSpec`.
    pub owner: String,
    pub field: String,
    /// `None` for any but null and `[]`.
    pub value: Option<String>,
    /// Fields that must lie above, such as `PodSpec.initContainers`.
    pub under: Vec<String>,
    /// The one of them that holds the type itself, such as `initContainers`.
    parent: Option<String>,
    pub gates: Vec<String>,
    pub effect: Effect,
    pub releases: Releases,
}

pub struct ObjectFields {
    /// Sorted by field, and then by release.
    guards: Vec<Guard>,
    /// Each `apiVersion` and kind, with its type.
    kinds: Vec<[String; 3]>,
    /// For each type, its fields that lead on, with the type that each holds.
    holds: HashMap<String, Vec<(String, String)>>,
    /// The releases that have a table.
    measured: BTreeSet<Minor>,
}

/// `PodSpec` for `core.v1.PodSpec`.
fn short(owner: &str) -> &str {
    owner.rsplit('.').next().unwrap_or(owner)
}

impl Guard {
    /// `PodSpec.hostUsers`, `initContainers.restartPolicy=Always`.
    pub fn title(&self) -> String {
        let above = self.parent.as_deref().unwrap_or(short(&self.owner));
        let value = self.value.as_ref().map(|value| format!("={value}")).unwrap_or_default();
        format!("{above}.{}{value}", self.field)
    }

    /// The two are about one use of one field, in whichever releases.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.owner, &self.field, &self.value, &self.parent)
            == (&other.owner, &other.field, &other.value, &other.parent)
    }
}

impl ObjectFields {
    pub(super) fn new(
        gates: Vec<TableRow>,
        kinds: Vec<TableRow>,
        types: Vec<TableRow>,
    ) -> Result<Self> {
        let mut holds: HashMap<String, Vec<_>> = HashMap::new();
        for row in types {
            let [owner, field, held] = cells(row)?;
            holds.entry(owner).or_default().push((field, held));
        }
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
        let guard = |row| {
            let (releases, [owner, field, when, under, gates, effect]) = dated(row)?;
            let value = when.strip_prefix('=').map(str::to_owned);
            let (under, gates, effect) = (words(&under), words(&gates), effect.parse()?);
            let holds_owner =
                |key: &&str| holds.values().flatten().any(|it| it.0 == *key && it.1 == owner);
            let parent = under.last().map(|it| short(it)).filter(holds_owner).map(str::to_owned);
            Ok(Guard { owner, field, value, under, parent, gates, effect, releases })
        };
        let mut guards = gates.into_iter().map(guard).collect::<Result<Vec<_>>>()?;
        guards.sort_by(|a, b| (&a.field, a.releases).cmp(&(&b.field, b.releases)));
        let ranges: BTreeSet<Releases> = guards.iter().map(|guard| guard.releases).collect();
        let measured = ranges.into_iter().flat_map(Releases::minors).collect();
        let kinds = kinds.into_iter().map(cells).collect::<Result<_>>()?;
        Ok(Self { guards, kinds, holds, measured })
    }

    fn of_field(&self, field: &str) -> &[Guard] {
        let start = self.guards.partition_point(|it| *it.field < *field);
        &self.guards[start..self.guards.partition_point(|it| *it.field <= *field)]
    }

    /// The gate that a guard goes by: the newest, where one gate took over from another.
    pub fn feature<'g>(&'g self, guard: &'g Guard) -> &'g str {
        let follows =
            |it: &&Guard| it.is_like(guard) && it.releases.first == guard.releases.last.next();
        let successors = self.of_field(&guard.field).iter().filter(follows);
        match successors.max_by_key(|it| it.gates == guard.gates) {
            Some(next) => self.feature(next),
            None => guard.gates.last().map_or("", String::as_str),
        }
    }

    /// The release whose table answers for `version`: its own, else the nearest before or after.
    pub fn table_for(&self, version: Minor) -> Option<Minor> {
        self.measured.range(..=version).next_back().or(self.measured.first()).copied()
    }

    /// Those that hold in a release. One for a single kind of object replaces the general one.
    pub fn holding<'g>(&self, guards: &[&'g Guard], version: Minor) -> Vec<&'g Guard> {
        let table = self.table_for(version);
        let here =
            || guards.iter().filter(|it| table.is_some_and(|table| it.releases.contains(table)));
        let is_replaced = |it: &Guard| {
            here().any(|other| other.is_like(it) && other.under.len() > it.under.len())
        };
        here().filter(|it| !is_replaced(it)).copied().collect()
    }

    /// The last one to end before a release.
    pub fn ended<'g>(&self, guards: &[&'g Guard], version: Minor) -> Option<&'g Guard> {
        guards
            .iter()
            .filter(|it| it.releases.last < version)
            .max_by_key(|it| it.releases.last)
            .copied()
    }

    /// The titles of what a gate guards.
    pub fn guarded_by(&self, gate: &str) -> Vec<String> {
        let guards = self.guards.iter().filter(|it| it.gates.iter().any(|name| name == gate));
        Vec::from_iter(guards.map(Guard::title).collect::<BTreeSet<_>>())
    }

    /// The guards, of any release and value, of the field at a path such as `spec.volumes[].image`.
    pub fn at_path(&self, api: &str, kind: &str, path: &str) -> Vec<&Guard> {
        let mut keys = path.split('.').map(|key| key.trim_end_matches("[]"));
        let candidates = self.of_field(keys.next_back().unwrap_or_default());
        let Some((owner, above)) = candidates.first().and_then(|_| self.walk(api, kind, keys))
        else {
            return Vec::new();
        };
        let lies_above = |step: &String| above.iter().any(|it| step.split_once('.') == Some(*it));
        candidates
            .iter()
            .filter(|it| it.owner == owner && it.under.iter().all(lies_above))
            .collect()
    }

    /// The type that the keys lead to, and each type and field on the way.
    fn walk<'k>(
        &self,
        api: &str,
        kind: &str,
        mut keys: impl Iterator<Item = &'k str>,
    ) -> Option<(&str, Vec<(&str, &str)>)> {
        let [.., owner] = self.kinds.iter().find(|it| it[0] == api && it[1] == kind)?;
        let (mut owner, mut above) = (owner, Vec::new());
        while let Some(key) = keys.next() {
            let (field, held) = self.holds.get(owner)?.iter().find(|(field, _)| field == key)?;
            if MAPS.contains(&(short(held), key)) {
                keys.next()?;
            }
            above.push((short(owner), field.as_str()));
            owner = held;
        }
        Some((owner, above))
    }

    /// The guards of what a user typed: `hostUsers`, `spec.hostUsers`, `PodSpec.hostUsers`,
    /// `initContainers[0].restartPolicy=Always`.
    pub fn called(&self, typed: &str) -> Vec<&Guard> {
        let (path, value) = match typed.split_once(['=', ':']) {
            Some((path, value)) => (path, Some(value.trim())),
            None => (typed, None),
        };
        let keys = path.trim().trim_start_matches('.').split('.');
        let keys = Vec::from_iter(keys.filter_map(|key| key.split('[').next()));
        let Some((field, above)) = keys.split_last() else { return Vec::new() };
        let has_value = |it: &Guard| {
            value
                .zip(it.value.as_deref())
                .is_none_or(|(typed, own)| typed.eq_ignore_ascii_case(own))
        };
        // `containers.restartPolicy` is not the one that must be under `initContainers`.
        let has_parent = |it: &Guard| {
            above.last().zip(it.parent.as_deref()).is_none_or(|(typed, parent)| {
                [parent, short(&it.owner)].iter().any(|it| it.eq_ignore_ascii_case(typed))
            })
        };
        let named = self.guards.iter().filter(|it| it.field.eq_ignore_ascii_case(field));
        named
            .filter(|it| has_value(it) && has_parent(it) && self.leads_to(above, &it.owner))
            .collect()
    }

    /// Whether the keys end a path to a type. The first may be the name of a type or kind.
    fn leads_to(&self, keys: &[&str], owner: &str) -> bool {
        let Some((key, above)) = keys.split_last() else { return true };
        let holds_it =
            |(field, held): &(String, String)| held == owner && field.eq_ignore_ascii_case(key);
        let mut holders = self.holds.iter().filter(|(_, fields)| fields.iter().any(holds_it));
        above.is_empty() && short(owner).eq_ignore_ascii_case(key)
            || holders.any(|(holder, _)| self.leads_to(above, holder))
    }
}
