//! The names of one shape, and their spelling.

use std::collections::{BTreeMap, HashMap};

use super::learning::Attestation;
use super::spelling::NearMisses;
use crate::iter::only;
use crate::model::Minor;

/// A name as it really is.
#[derive(Clone, Debug)]
pub struct RealName {
    pub name: String,
    /// The name was guessed, or nothing shows that it is a gate.
    pub is_guess: bool,
}

pub struct Dictionary {
    pub entries: BTreeMap<String, Attestation>,
    /// The best attested spelling of each name, by its lower case.
    by_lowercase: HashMap<String, String>,
    near: NearMisses,
    /// The newest minor that a reference covers.
    pub horizon: Option<Minor>,
}

impl Dictionary {
    pub fn new(entries: BTreeMap<String, Attestation>) -> Self {
        let mut ranked: Vec<_> = entries.iter().collect();
        // `runAsGroup` is more likely the field that the gate `RunAsGroup` is named after.
        let has_capital = |name: &str| name.starts_with(|c: char| c.is_ascii_uppercase());
        ranked.sort_by_key(|(name, entry)| (entry.reference, has_capital(name), entry.weight()));
        let by_lowercase = ranked.iter().map(|(name, _)| (name.to_lowercase(), name.to_string()));
        let attested = ranked.iter().filter(|(_, entry)| entry.is_attested());
        Self {
            by_lowercase: by_lowercase.collect(),
            near: NearMisses::new(attested.map(|(name, _)| name.as_str())),
            horizon: entries.values().filter_map(|entry| entry.last).max(),
            entries,
        }
    }

    pub fn entry(&self, name: &str) -> Attestation {
        self.entries.get(name).copied().unwrap_or_default()
    }

    /// The name with its letter case or a slip of the keys mended.
    pub fn spell(&self, written: &str) -> RealName {
        let exact = self.entry(written).reference;
        let name = if exact { None } else { self.by_lowercase.get(&written.to_lowercase()) };
        let name = name.map_or(written, String::as_str);
        let entry = self.entry(name);
        let better = self.near.of(name).into_iter().filter(|it| self.entry(it).outweighs(&entry));
        match only(better) {
            Some(real) => RealName { name: real.to_owned(), is_guess: true },
            None => RealName { name: name.to_owned(), is_guess: false },
        }
    }

    /// The entry of a name that is attested, in any letter case. A plain word must match exactly.
    pub fn attested(&self, written: &str) -> Option<&Attestation> {
        let has_humps = written.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
        let name =
            if has_humps { self.by_lowercase.get(&written.to_ascii_lowercase())? } else { written };
        self.entries.get(name).filter(|entry| entry.is_attested())
    }
}
