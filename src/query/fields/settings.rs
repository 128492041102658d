//! The values that flags and fields take, and their defaults. A *setting* is `--a-flag` or the path
//! of a field.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::Presence;
use super::merge::dated;
use crate::model::{Kind, Minor, TableRow};

/// Only values that some releases accept and others refuse. Any other is unknown.
pub struct Values {
    /// By component, setting and value.
    known: BTreeMap<String, BTreeMap<String, BTreeMap<String, Presence>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct DefaultChange {
    pub version: Minor,
    pub component: String,
    pub setting: String,
    pub old: String,
    pub new: String,
}

impl Values {
    pub(super) fn new(rows: Vec<TableRow>) -> Result<Self> {
        let mut values = Self { known: BTreeMap::new() };
        for row in rows {
            let (releases, [component, setting, value, accepted]) = dated(row)?;
            let of_setting = values.known.entry(component).or_default().entry(setting).or_default();
            let measured = releases.minors().map(|it| (it, accepted == "true"));
            of_setting.entry(value).or_default().0.extend(measured);
        }
        Ok(values)
    }

    pub fn of(&self, component: &str, setting: &str) -> Option<&BTreeMap<String, Presence>> {
        self.known.get(component)?.get(setting)
    }

    /// Each component, setting and value.
    pub fn all(&self) -> impl Iterator<Item = ([&str; 3], &Presence)> {
        self.known.iter().flat_map(|(component, settings)| {
            settings.iter().flat_map(move |(setting, values)| {
                values
                    .iter()
                    .map(move |(value, it)| ([component, setting, value].map(String::as_str), it))
            })
        })
    }
}

impl DefaultChange {
    pub(super) fn all(rows: Vec<TableRow>) -> Result<Vec<Self>> {
        let change = |row| {
            let (releases, [component, setting, old, new]) = dated(row)?;
            Ok(Self { version: releases.first, component, setting, old, new })
        };
        let mut changes = rows.into_iter().map(change).collect::<Result<Vec<_>>>()?;
        changes.sort();
        Ok(changes)
    }

    pub fn kind(&self) -> Kind {
        if self.setting.starts_with("--") { Kind::Flag } else { Kind::Field }
    }

    /// One for each setting whose default differs between two releases.
    pub fn between(all: &[Self], from: Minor, to: Minor) -> Vec<Self> {
        let mut net: Vec<Self> = Vec::new();
        for change in all.iter().filter(|it| from < it.version && it.version <= to) {
            let is_same = |it: &&mut Self| {
                (&it.component, &it.setting) == (&change.component, &change.setting)
            };
            match net.iter_mut().find(is_same) {
                Some(earlier) => *earlier = Self { old: earlier.old.clone(), ..change.clone() },
                None => net.push(change.clone()),
            }
        }
        net.retain(|change| change.old != change.new);
        net
    }
}
