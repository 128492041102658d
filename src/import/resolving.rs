//! From documents to the timelines of gates and metrics, and the notes that those cite.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::mining::Mining;
use crate::cite;
use crate::model::{Claim, Coverage, Document, Evidence, Project, Timeline};
use crate::resolve::resolve_all;
use crate::store::summary;

/// The claims of each imported document; `None` for one that holds no notes.
type Mined = Vec<Option<Vec<Claim>>>;

pub fn mine_and_resolve(
    builtin: &[Document],
    imported: &[Document],
    coverage: &Coverage,
    project: &Project,
) -> Result<(Mined, Vec<Timeline>)> {
    let mining = Mining::new(builtin, imported, project)?;
    let mut mined: Mined = imported.par_iter().map(|document| mining.claims(document)).collect();
    let fresh = imported.iter().zip(&mined).flat_map(|(Document { source, claims, .. }, mined)| {
        mined.as_ref().unwrap_or(claims).iter().map(move |claim| Evidence { claim, source })
    });
    let evidence = builtin.iter().flat_map(Document::evidence).chain(fresh);
    let (gates, metrics): (Vec<_>, Vec<_>) = evidence
        .filter(|it| !it.claim.subject.kind.is_start_up())
        .partition(|it| it.claim.subject.kind.is_gate());
    let ((mut timelines, cited), metrics) = rayon::join(
        || resolve_and_cite(gates, [builtin, imported], coverage, project),
        || resolve_all(metrics, coverage, project),
    );
    timelines.extend(metrics);
    for (index, claim) in cited {
        mined[index].get_or_insert_default().push(claim);
    }
    Ok((mined, timelines))
}

/// Resolves twice: the first timelines say which notes to look for, and the second cite them.
/// Also gives the claims to add to the imported documents, by index.
fn resolve_and_cite(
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
