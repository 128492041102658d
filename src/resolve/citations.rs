//! Gives transitions the notes that were found for them after they were known.

use crate::model::{Citation, Evidence, Transition};

/// Only the citation changes. An imported note is preferred, because it has its text.
pub fn attach(transitions: &mut [Transition], evidence: &[Evidence]) {
    for step in transitions.iter_mut().filter(|step| step.patch.is_none()) {
        let found = evidence.iter().filter_map(|Evidence { claim, source }| {
            let told = claim.details()?.announces.filter(|told| told.event == step.event)?;
            let release = claim.release.filter(|release| release.minor == step.version)?;
            Some(Citation { pr: Some(told.pr), release, source: source.clone(), line: claim.line })
        });
        if let Some(citation) = found.min_by_key(|it| (it.source.builtin, it.pr)) {
            step.citation = Some(citation);
        }
    }
}
