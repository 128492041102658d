//! Resolves gates twice: the first timelines say which notes to look for, and the second cite them.

use std::collections::HashSet;

use crate::cite;
use crate::model::{Claim, Coverage, Document, Evidence, Project, Timeline};
use crate::resolve::resolve_all;
use crate::store::summary;

/// The timelines, and the claims to add to the imported documents, by index. `evidence` holds
/// the built-in claims about gates, and the freshly mined ones.
pub fn resolve_and_cite(
    evidence: Vec<Evidence<'_>>,
    [builtin, imported]: [&[Document]; 2],
    coverage: &Coverage,
    project: &Project,
) -> (Vec<Timeline>, Vec<(usize, Claim)>) {
    // What the search finds must not depend on what it found for the built-in facts.
    let (earlier, evidence): (Vec<_>, Vec<_>) = evidence.into_iter().partition(cite::is_cited);
    let mut gates = resolve_all(evidence.iter().copied(), coverage, project);

    let ids: HashSet<_> = imported.iter().map(|document| &document.source.id).collect();
    let settled: Vec<Evidence<'_>> =
        earlier.iter().filter(|item| !ids.contains(&item.source.id)).copied().collect();
    let mut sources: Vec<_> = builtin.iter().chain(imported).map(|it| &it.source).collect();
    sources.sort_by_key(|source| (!source.builtin, *source));
    let found = cite::claims(&cite::Inputs {
        gates: &gates,
        documents: imported,
        settled: &settled,
        keps: &sources.into_iter().filter_map(|source| Some((source.kep()?, source))).collect(),
        summary: &|subject| summary(project, subject),
    });

    let fresh =
        found.iter().map(|(index, claim)| Evidence { claim, source: &imported[*index].source });
    let citations: Vec<Evidence<'_>> = earlier.into_iter().chain(fresh).collect();
    let cited: HashSet<_> = citations.iter().map(|item| &item.claim.subject).collect();
    let of_cited = evidence.into_iter().filter(|item| cited.contains(&item.claim.subject));
    for gate in resolve_all(of_cited.chain(citations), coverage, project) {
        if let Ok(position) = gates.binary_search_by(|known| known.subject.cmp(&gate.subject)) {
            gates[position] = gate;
        }
    }
    (gates, found)
}
