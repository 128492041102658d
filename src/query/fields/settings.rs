//! The values that flags and fields take, and their defaults. A *setting* is `--a-flag` or the path
//! of a field.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::Presence;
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

/// A line of `data/value-notes.tsv`.
#[derive(Clone, Copy)]
pub struct ValueNote {
    /// The value is refused only while this gate is on.
    pub refused_by_gate: Option<&'static str>,
    unread_with: &'static str,
    pub advice: &'static str,
}

impl ValueNote {
    pub fn about(setting: &str, value: &str) -> Option<Self> {
        include_str!("../../../data/value-notes.tsv").lines().find_map(|line| {
            let cells = Vec::from_iter(line.split('\t'));
            let [setting_end, value_end, gate, unread_with, advice] = cells[..] else {
                return None;
            };
            let refused_by_gate = Some(gate).filter(|it| !it.is_empty());
            (setting.ends_with(setting_end) && value.ends_with(value_end)).then_some(Self {
                refused_by_gate,
                unread_with,
                advice,
            })
        })
    }

    /// The settings that keep the component from looking at the value: each with one value, or any.
    pub fn unread_with(self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        let settings = self.unread_with.split_whitespace();
        settings
            .map(|it| it.split_once('=').map_or((it, None), |(name, value)| (name, Some(value))))
    }
}

impl Values {
    pub(super) fn new(rows: Vec<TableRow>) -> Result<Self> {
        let mut values = Self { known: BTreeMap::new() };
        for row in rows {
            let (releases, [component, setting, value, accepted]) = TableRow::into_dated(row)?;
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
            let (releases, [component, setting, old, new]) = TableRow::into_dated(row)?;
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
