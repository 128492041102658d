//! Which gate a note means.

use std::collections::HashMap;

use super::dictionary::{Dictionary, RealName};
use super::prose;
use crate::model::{Kind, Minor};

pub struct GateNames {
    pub dictionary: Dictionary,
    words: prose::WordIndex,
    /// The names with dots, by what follows each dot.
    by_ending: HashMap<String, Vec<String>>,
}

impl GateNames {
    pub fn new(dictionary: Dictionary) -> Self {
        let attested = dictionary.entries.iter().filter(|(_, entry)| entry.is_attested());
        let names = attested.map(|(name, _)| name.as_str());
        let mut by_ending: HashMap<String, Vec<String>> = HashMap::new();
        for name in names.clone() {
            for (dot, _) in name.match_indices('.') {
                by_ending.entry(name[dot + 1..].to_owned()).or_default().push(name.to_owned());
            }
        }
        let words =
            prose::WordIndex::new(names.filter(|&name| dictionary.spell(name).name == name));
        Self { dictionary, words, by_ending }
    }

    /// `None` for a name that is likely no gate.
    pub fn resolve(&self, written: &str, release: Minor) -> Option<RealName> {
        let spelt = self.dictionary.spell(self.with_prefix(self.without_suffix(written)));
        let entry = self.dictionary.entry(&spelt.name);
        // A reference that covers this release would have had the name.
        let is_covered = self.dictionary.horizon.is_some_and(|horizon| release <= horizon);
        if entry.reference {
            return Some(spelt);
        }
        let fits = |name: &&str| match self.dictionary.entry(name) {
            real if real.reference => {
                let may_be_new = entry.is_attested() && !is_covered;
                real.may_exist_at(release)
                    && (!may_be_new || prose::WordIndex::are_alike(name, &spelt.name))
            }
            // A name without its first word is often a slip; without its last, another gate.
            _ => !entry.is_attested() && name.ends_with(&spelt.name),
        };
        let longer: Vec<&str> = self.words.containing(&spelt.name).filter(fits).collect();
        match longer[..] {
            [name] => Some(RealName { name: name.to_owned(), is_guess: true }),
            _ if entry.is_attested() => Some(spelt),
            [] if !is_covered => Some(RealName { is_guess: true, ..spelt }),
            _ => None,
        }
    }

    /// A note on the package `mill` may write `mill.oilCan` as `oilCan`.
    fn with_prefix<'a>(&'a self, written: &'a str) -> &'a str {
        let weight = |name| self.dictionary.entry(name).weight();
        let is_shortened =
            |full| written.starts_with(char::is_lowercase) || weight(full) >= weight(written);
        match self.by_ending.get(written).map(Vec::as_slice) {
            Some([full]) if is_shortened(full) => full,
            _ => written,
        }
    }

    /// Some notes give the name of the Go constant, `FooGate`.
    fn without_suffix<'a>(&self, written: &'a str) -> &'a str {
        let entry = self.dictionary.entry(written);
        let is_real =
            |name: &&str| self.dictionary.attested(name).is_some_and(|it| it.outweighs(&entry));
        written.strip_suffix("Gate").filter(is_real).unwrap_or(written)
    }

    /// The gate that a phrase such as "API list chunking" describes.
    pub fn described_by(&self, words: &[&str], release: Minor) -> Option<&str> {
        self.words.within(words, |name| {
            let entry = self.dictionary.entry(name);
            !entry.reference || entry.may_exist_at(release)
        })
    }

    /// `in_kubeadm_note` settles a name that both namespaces may have.
    pub fn kind(&self, name: &str, in_kubeadm_note: bool) -> Kind {
        let is_kubeadm = in_kubeadm_note || self.dictionary.entry(name).is_kubeadm_only();
        if is_kubeadm { Kind::KubeadmGate } else { Kind::Gate }
    }
}
