//! Whether a release accepts a field or a value, given the releases that were measured.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Basis, Fact, Minor, Releases};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presence(pub(super) BTreeMap<Minor, bool>);

impl Presence {
    /// Of a name that complete tables of the `measured` releases have in `ranges`.
    pub fn within(measured: &BTreeSet<Minor>, ranges: impl Iterator<Item = Releases>) -> Self {
        let mut known: BTreeMap<Minor, bool> = measured.iter().map(|&it| (it, false)).collect();
        known.extend(ranges.flat_map(Releases::minors).map(|it| (it, true)));
        Self(known)
    }

    /// `None` before the first measurement, and between two that differ.
    pub fn at(&self, version: Minor) -> Option<Fact<bool>> {
        let (&measured, &accepted) = self.0.range(..=version).next_back()?;
        let next = self.0.range(version..).next().map(|(_, &accepted)| accepted);
        let basis = match next {
            _ if measured == version => Basis::Verified,
            Some(next) if next != accepted => return None,
            Some(false) => Basis::Verified,
            // What was removed stays so, but what never was may have arrived.
            None if !accepted && self.removal(version).is_some() => Basis::Verified,
            _ => Basis::Inferred,
        };
        Some(Fact::new(accepted, basis))
    }

    /// The first release known to refuse it after the last one, before `version`, to accept it.
    /// That is inferred when releases between the two were not measured.
    pub fn removal(&self, version: Minor) -> Option<Fact<Minor>> {
        let (&last, _) = self.0.range(..version).rfind(|(_, accepted)| **accepted)?;
        let (&gone, _) = self.0.range(last..).find(|(_, accepted)| !**accepted)?;
        Some(Fact::new(gone, if last.next() == gone { Basis::Verified } else { Basis::Inferred }))
    }

    /// The first release after `version` that is known to accept it.
    pub fn arrival(&self, version: Minor) -> Option<Minor> {
        self.0.range(version.next()..).find(|(_, accepted)| **accepted).map(|(&first, _)| first)
    }

    /// The first measured release of the run that refuses it, up to `version`.
    pub fn refused_since(&self, version: Minor) -> Minor {
        let run = self.0.range(..=version).rev().take_while(|(_, accepted)| !**accepted);
        run.last().map_or(version, |(&first, _)| first)
    }

    pub fn ever_changes(&self) -> bool {
        self.0.values().any(|&accepted| accepted) && self.0.values().any(|&accepted| !accepted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_that_was_not_measured_takes_what_both_its_neighbours_say() {
        let known = [(2, true), (4, true), (6, false), (8, false)];
        let presence = Presence(known.map(|(minor, it)| (Minor::new(1, minor), it)).into());
        let at = |minor| presence.at(Minor::new(1, minor)).map(|it| (it.value, it.basis));
        assert_eq!([at(1), at(5)], [None, None]);
        assert_eq!([at(2), at(3)], [Some((true, Basis::Verified)), Some((true, Basis::Inferred))]);
        assert_eq!([at(7), at(9)], [Some((false, Basis::Verified)); 2]);
        let removal = Fact::new(Minor::new(1, 6), Basis::Inferred);
        assert_eq!(presence.removal(Minor::new(1, 9)), Some(removal));
    }
}
