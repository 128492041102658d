//! Gives transitions the notes that were found for them after they were known.

use crate::model::{Citation, Evidence, Transition};

/// Only the citation changes. An imported note is preferred, because it has its text.
pub fn attach(transitions: &mut [Transition], evidence: &[Evidence<'_>]) {
    for step in transitions.iter_mut().filter(|step| step.patch.is_none()) {
        let found = evidence.iter().filter_map(|&item| {
            let claim = item.claim;
            let told = claim.details()?.announces.filter(|told| told.event == step.event)?;
            let release = claim.release.filter(|release| release.minor == step.version)?;
            Some(Citation::new(item, release, Some(told.pr)))
        });
        if let Some(citation) = found.min_by_key(|it| (it.imported_from.is_none(), it.pr)) {
            step.citation = Some(citation);
        }
    }
}
