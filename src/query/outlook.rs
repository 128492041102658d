//! When a gate can go. It is an outlook from upstream's habit, and never a fact.

use super::Catalog;
use crate::model::{Basis, Kind, Minor, Timeline};

impl Catalog {
    /// For a gate that is locked now, the first release that may remove it.
    pub fn removable_from(&self, timeline: &Timeline) -> Option<Minor> {
        let releases = self.project.profile.releases_locked_before_removal?;
        // kubeadm has habits of its own.
        if timeline.subject.kind != Kind::Gate {
            return None;
        }
        timeline.state(self.coverage.newest()?)?;
        let locked =
            timeline.states.iter().rev().take_while(|state| state.is_locked() == Some(true));
        let since = locked.last()?.version;
        Some(since.plus(releases))
    }

    /// `can be removed from v1.38`, and the newest release from then on that a source shows it in.
    pub fn outlook(&self, timeline: &Timeline) -> Option<String> {
        let from = self.removable_from(timeline)?;
        let seen = timeline.states.iter().rfind(|state| state.exists > Basis::Mined);
        Some(match seen.map(|state| state.version).filter(|&newest| from <= newest) {
            Some(newest) => format!("can be removed from {from}, though {newest} still has it"),
            None => format!("can be removed from {from}"),
        })
    }
}
