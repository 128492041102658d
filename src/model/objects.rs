//! The fields and values of objects that gates guard, and the way to them from a manifest.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Effect, Minor, Releases, TableRow};

/// Fields that hold a map of their type, so that the next key is a name of the user's choice.
const MAPS: [(&str, &str); 5] = [
    ("JSONSchemaProps", "properties"),
    ("JSONSchemaProps", "patternProperties"),
    ("JSONSchemaProps", "definitions"),
    ("DeviceAttribute", "attributes"),
    ("DeviceCapacity", "capacity"),
];

/// While one of its gates is off, a field or one of its values does not work.
#[derive(Clone, Debug, PartialEq, Eq)]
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

#[derive(Default)]
pub struct ObjectFields {
    /// Sorted by field, and then by release.
    guards: Vec<Guard>,
    /// Each `apiVersion` and kind, with its type.
    kinds: Vec<[String; 3]>,
    /// Each type and field that leads to a guard, with the type that it holds. Sorted.
    types: Vec<[String; 3]>,
    /// Of the guarded fields' names.
    sketches: [u64; 32],
    /// The releases that have a table.
    measured: BTreeSet<Minor>,
}

/// A place in a manifest, known by its type.
#[derive(Clone)]
pub struct TypeCursor<'o> {
    objects: &'o ObjectFields,
    owner: &'o str,
    /// Each type and field on the way.
    above: Vec<(&'o str, &'o str)>,
    /// The keys here are the user's own names, and each holds the type.
    is_map: bool,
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
    pub fn new(gates: Vec<TableRow>, kinds: Vec<TableRow>, types: Vec<TableRow>) -> Result<Self> {
        let mut types =
            types.into_iter().map(TableRow::into_cells).collect::<Result<Vec<[String; 3]>>>()?;
        types.sort();
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
        let guard = |row| {
            let (releases, [owner, field, when, under, gates, effect]) = TableRow::into_dated(row)?;
            let value = when.strip_prefix('=').map(str::to_owned);
            let (under, gates, effect) = (words(&under), words(&gates), effect.parse()?);
            let holds_owner = |key: &&str| types.iter().any(|it| it[1] == *key && it[2] == owner);
            let parent = under.last().map(|it| short(it)).filter(holds_owner).map(str::to_owned);
            Ok(Guard { owner, field, value, under, parent, gates, effect, releases })
        };
        let mut guards = gates.into_iter().map(guard).collect::<Result<Vec<_>>>()?;
        guards.sort_by(|a, b| (&a.field, a.releases).cmp(&(&b.field, b.releases)));
        let ranges: BTreeSet<Releases> = guards.iter().map(|guard| guard.releases).collect();
        let measured = ranges.into_iter().flat_map(Releases::minors).collect();
        let kinds = kinds.into_iter().map(TableRow::into_cells).collect::<Result<_>>()?;
        let mut sketches = [0; 32];
        guards.iter().map(|it| sketch(&it.field)).for_each(|(word, bit)| sketches[word] |= bit);
        Ok(Self { guards, kinds, types, sketches, measured })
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

    /// The type of a manifest. Where a template gives the `apiVersion`, any will do.
    pub fn root(&self, api: Option<&str>, kind: &str) -> Option<TypeCursor<'_>> {
        let is_it = |row: &&[String; 3]| row[1] == kind && api.is_none_or(|api| row[0] == api);
        let [.., owner] = self.kinds.iter().find(is_it)?;
        Some(TypeCursor { objects: self, owner, above: Vec::new(), is_map: false })
    }

    /// Judged by little: the key above, if that is known, and the rest of the key's line.
    pub fn may_be_guarded(&self, parent: Option<&str>, key: &str, rest: &str) -> bool {
        let (word, bit) = sketch(key);
        if self.sketches[word] & bit == 0 {
            return false;
        }
        let has_value = |guard: &&Guard| {
            let is_elsewhere =
                || matches!(rest.trim_start().chars().next(), None | Some('#' | '*'));
            guard.value.as_ref().is_none_or(|value| rest.contains(value) || is_elsewhere())
        };
        let lies_under = |guard: &Guard, parent: &str| match &guard.parent {
            Some(own) => own == parent,
            None => {
                MAPS.iter().any(|(held, _)| *held == short(&guard.owner))
                    || self.holders(parent, &guard.owner).next().is_some()
            }
        };
        self.of_field(key)
            .iter()
            .filter(has_value)
            .any(|it| parent.is_none_or(|parent| lies_under(it, parent)))
    }

    /// The types that have a field of this name and type.
    fn holders<'o>(&'o self, field: &'o str, held: &'o str) -> impl Iterator<Item = &'o str> {
        let rows = self
            .types
            .iter()
            .filter(move |row| row[1].eq_ignore_ascii_case(field) && row[2] == held);
        rows.map(|row| row[0].as_str())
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
        above.is_empty() && short(owner).eq_ignore_ascii_case(key)
            || self.holders(key, owner).any(|holder| self.leads_to(above, holder))
    }
}

impl<'o> TypeCursor<'o> {
    /// The guards of one of the type's fields, of any release and value.
    pub fn guards(&self, field: &str) -> impl Iterator<Item = &'o Guard> {
        let lies_above =
            |step: &String| self.above.iter().any(|it| step.split_once('.') == Some(*it));
        let named = if self.is_map { &[] } else { self.objects.of_field(field) };
        named.iter().filter(move |it| it.owner == self.owner && it.under.iter().all(lies_above))
    }

    /// `None` when no guarded field lies under the key.
    pub fn enter(&self, key: &str) -> Option<Self> {
        if self.is_map {
            return Some(Self { is_map: false, ..self.clone() });
        }
        let types = &self.objects.types;
        let found = types.binary_search_by(|row| (&*row[0], &*row[1]).cmp(&(self.owner, key)));
        let [_, field, owner] = &types[found.ok()?];
        let above = [&self.above[..], &[(short(self.owner), field)]].concat();
        Some(Self {
            objects: self.objects,
            owner,
            above,
            is_map: MAPS.contains(&(short(owner), key)),
        })
    }
}

/// The bit of a name's first letter and length, which spares most keys the search.
fn sketch(name: &str) -> (usize, u64) {
    (name.bytes().next().map_or(0, |first| usize::from(first % 32)), 1 << (name.len() % 64))
}
