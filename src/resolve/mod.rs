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
mod succession;
#[cfg(test)]
mod tests;
mod transitions;
mod vote;

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use crate::model::{
    Conflict, Coverage, Evidence, FieldNeed, Kind, Need, Project, State, Subject, Timeline,
};
use case::Case;

fn resolve(
    subject: Subject,
    evidence: Vec<Evidence<'_>>,
    coverage: &Coverage,
    project: &Project,
) -> Timeline {
    let evidence = distinct(evidence);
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
        _ => start_up::fill(&case, &mut states),
    }
    conflicts.sort_by_key(|conflict| (conflict.version, conflict.field));
    let patches = patches::find(&case, &states);
    let mut transitions = transitions::derive(&case, &states, &absences, &patches);
    citations::attach(&mut transitions, &evidence);
    let (details, metric_type) = (details::merge(&case), details::metric_type(&case));
    let replacement_basis = details::replacement(&case).map(|fact| fact.basis);
    let mut timeline = Timeline {
        requirements: details::requirements(&case),
        keps: details::keps(&case),
        kep_title: details::kep_title(&case, details.kep),
        needs: details::needs(&case),
        noted: details::noted(&case),
        subject,
        states,
        early: patches.early,
        absences,
        transitions,
        conflicts,
        details,
        replacement_basis,
        metric_type,
    };
    let is_own = |gate: &str| gate == timeline.subject.name && project.is_kubernetes();
    for (_, need) in FieldNeed::in_every_release().iter().filter(|(gate, _)| is_own(gate)) {
        timeline
            .needs
            .extend(timeline.states.iter().map(|it| (it.version, Need::Field(need.clone()))));
    }
    conventions::refuse_ga(&project.conventions, coverage.versions(), &mut timeline);
    timeline
}

/// One subject's claims in a fixed order. A built-in claim that an import of the same source
/// repeats counts once, as the import's.
pub fn distinct<'a>(mut evidence: Vec<Evidence<'a>>) -> Vec<Evidence<'a>> {
    evidence.sort();
    evidence.dedup();
    let key = |item: &Evidence<'a>| (item.claim.release, &item.source.id, &item.claim.says);
    let imported: BTreeSet<_> =
        evidence.iter().filter(|item| !item.source.builtin).map(key).collect();
    evidence.retain(|item| !item.source.builtin || !imported.contains(&key(item)));
    evidence
}

/// Every subject that some claim places at a release, sorted. A KEP's plan alone makes none.
pub fn resolve_all<'a>(
    evidence: impl IntoIterator<Item = Evidence<'a>>,
    coverage: &Coverage,
    project: &Project,
) -> Vec<Timeline> {
    let mut by_subject: HashMap<&Subject, Vec<Evidence<'a>>> = HashMap::new();
    for item in evidence {
        by_subject.entry(&item.claim.subject).or_default().push(item);
    }
    let mut groups = Vec::from_iter(by_subject);
    groups.retain(|(_, evidence)| evidence.iter().any(|item| item.claim.details().is_none()));
    groups.sort_unstable_by_key(|&(subject, _)| subject);
    let mut timelines: Vec<Timeline> = groups
        .into_par_iter()
        .map(|(subject, evidence)| resolve(subject.clone(), evidence, coverage, project))
        .collect();
    succession::infer(&mut timelines);
    timelines
}
