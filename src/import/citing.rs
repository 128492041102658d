//! Resolves twice: the first timelines say which notes to look for, and the second cite them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::cite;
use crate::model::{Claim, Coverage, Document, Evidence, Project, Subject, Timeline};
use crate::resolve::{resolve, resolve_all, succession};
use crate::store::summary;

/// The timelines, and the claims to add to the imported documents, by index. `evidence` holds
/// the built-in claims and the freshly mined ones.
pub fn resolve_and_cite(
    evidence: impl Iterator<Item = Evidence>,
    [builtin, imported]: [&[Document]; 2],
    coverage: &Coverage,
    project: &Project,
) -> (Vec<Arc<Timeline>>, Vec<(usize, Claim)>) {
    // What the search finds must not depend on what it found for the built-in facts.
    let (earlier, evidence): (Vec<_>, Vec<_>) =
        evidence.partition(|item| cite::is_cited(&item.source, &item.claim));
    let mut timelines = resolve_all(evidence, coverage, project);

    let ids: HashSet<_> = imported.iter().map(|document| &document.source.id).collect();
    let settled: Vec<Evidence> =
        earlier.iter().filter(|item| !ids.contains(&item.source.id)).cloned().collect();
    let mut sources: Vec<_> = builtin.iter().chain(imported).map(|it| &it.source).collect();
    sources.sort_by_key(|source| (!source.builtin, *source));
    let found = cite::claims(&cite::Inputs {
        timelines: &timelines,
        documents: imported,
        settled: &settled,
        keps: &sources.into_iter().filter_map(|source| Some((source.kep()?, source))).collect(),
        summary: &|subject| summary(project, subject),
    });

    let fresh = found.iter().map(|(index, claim)| Evidence {
        claim: claim.clone(),
        source: Arc::new(imported[*index].source.clone()),
    });
    let mut cited: HashMap<Subject, Vec<Evidence>> = HashMap::new();
    for item in earlier.into_iter().chain(fresh) {
        cited.entry(item.claim.subject.clone()).or_default().push(item);
    }
    timelines.par_iter_mut().for_each(|timeline| {
        if let Some(more) = cited.get(&timeline.subject) {
            let evidence = timeline.evidence.iter().chain(more).cloned().collect();
            *timeline = Arc::new(resolve(timeline.subject.clone(), evidence, coverage, project));
        }
    });
    succession::infer(&mut timelines);
    (timelines, found)
}
