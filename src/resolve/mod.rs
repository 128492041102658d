//! Claims to states, transitions and conflicts. Pure: the same claims, in any order, give the
//! same timeline.

mod case;
mod citations;
mod conventions;
mod details;
mod election;
mod existence;
mod gate;
mod metric;
mod notes;
mod omission;
mod patches;
mod start_up;
pub mod succession;
#[cfg(test)]
mod tests;
mod transitions;
mod vote;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use crate::model::{Conflict, Coverage, Evidence, Kind, Project, State, Subject, Timeline};
use case::Case;

pub fn resolve(
    subject: Subject,
    mut evidence: Vec<Evidence>,
    coverage: &Coverage,
    project: &Project,
) -> Timeline {
    evidence.sort();
    evidence.dedup();
    drop_reimported(&mut evidence);
    let case = Case {
        subject: &subject,
        evidence: &evidence,
        notes: notes::Notes::of(&evidence),
        coverage,
        project,
    };
    let mut conflicts: Vec<Conflict> = Vec::new();
    let exists = existence::resolve(&case, &mut conflicts);
    let known = || {
        coverage
            .versions()
            .iter()
            .zip(&exists)
            .filter_map(|(&version, fact)| Some((version, (*fact)?)))
    };
    let absences = known()
        .filter(|(_, fact)| !fact.value)
        .map(|(version, fact)| (version, fact.basis))
        .collect();
    let mut states: Vec<State> = known()
        .filter(|(_, fact)| fact.value)
        .map(|(version, fact)| State::new(version, fact.basis))
        .collect();
    match subject.kind {
        Kind::Gate | Kind::KubeadmGate => {
            gate::fill(&case, &mut states, &mut conflicts);
            conventions::fill(&project.conventions, &mut states);
        }
        Kind::Metric => metric::fill(&case, &mut states, &mut conflicts),
        Kind::Flag | Kind::AdmissionPlugin | Kind::Api => start_up::fill(&case, &mut states),
    }
    conflicts.sort_by_key(|conflict| (conflict.version, conflict.field));
    let patches = patches::find(&case, &states);
    let mut transitions = transitions::derive(&case, &states, &absences, &patches);
    citations::attach(&mut transitions, &evidence);
    let (details, metric_type) = (details::merge(&case), details::metric_type(&case));
    let replacement_basis = details::replacement(&case).map(|fact| fact.basis);
    let requirements = details::requirements(&case);
    let mut timeline = Timeline {
        subject,
        states,
        early: patches.early,
        absences,
        transitions,
        conflicts,
        details,
        requirements,
        replacement_basis,
        metric_type,
        evidence: evidence.into(),
    };
    conventions::refuse_ga(&project.conventions, coverage.versions(), &mut timeline);
    timeline
}

/// A built-in claim that an import of the same source repeats counts once, as the import's.
fn drop_reimported(evidence: &mut Vec<Evidence>) {
    let key =
        |item: &Evidence| (item.source.id.clone(), item.claim.release, item.claim.says.clone());
    let imported: BTreeSet<_> =
        evidence.iter().filter(|item| !item.source.builtin).map(key).collect();
    evidence.retain(|item| {
        !item.source.builtin || imported.is_empty() || !imported.contains(&key(item))
    });
}

/// Every subject that some claim places at a release, sorted. A KEP's plan alone makes none.
pub fn resolve_all(
    evidence: impl IntoIterator<Item = Evidence>,
    coverage: &Coverage,
    project: &Project,
) -> Vec<Arc<Timeline>> {
    let mut by_subject: HashMap<Subject, Vec<Evidence>> = HashMap::new();
    for item in evidence {
        match by_subject.get_mut(&item.claim.subject) {
            Some(list) => list.push(item),
            None => drop(by_subject.insert(item.claim.subject.clone(), vec![item])),
        }
    }
    let mut groups: Vec<_> =
        by_subject.into_iter().filter(|(_, evidence)| makes_subject(evidence)).collect();
    groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut timelines: Vec<_> = groups
        .into_par_iter()
        .map(|(subject, evidence)| Arc::new(resolve(subject, evidence, coverage, project)))
        .collect();
    succession::infer(&mut timelines);
    timelines
}

pub fn makes_subject(evidence: &[Evidence]) -> bool {
    evidence.iter().any(|item| item.claim.details().is_none())
}
