//! One gate's rows, as ranges of releases.

use std::collections::BTreeSet;

use super::row::{GateStep, ReferenceRow, StepKind};
use crate::model::{
    Claim, Document, Format, Kind, Minor, Observation, Reach, Release, SourceId, Stage, Statement,
    Subject,
};

pub struct NamedVersions {
    pub named: BTreeSet<Minor>,
    /// The version that the reference describes.
    pub current: Minor,
}

impl NamedVersions {
    fn before(&self, version: Minor) -> Option<Minor> {
        version.previous().or_else(|| self.named.range(..version).next_back().copied())
    }
}

pub fn document(rows: &[&ReferenceRow], versions: &NamedVersions, path: &str) -> Document {
    let subject = Subject::new(Kind::Gate, &rows[0].name);
    let mut document = Document::new(SourceId::new(Format::GatePage, None, &subject.name), path);
    for (line, from, seen) in observations(rows, versions) {
        let last = match seen.reach {
            Reach::Through(last) if seen.then_removed => last.next(),
            Reach::Through(last) => last,
            Reach::Release | Reach::Open => from,
        };
        let (first, known) = document.source.span.unwrap_or((from, last));
        document.source.span = Some((first.min(from), known.max(last)));
        let (release, says) = (Some(Release::first(from)), Statement::Observation(seen));
        document.claims.push(Claim::new(subject.clone(), release, line, says));
    }
    document
}

fn observations(
    rows: &[&ReferenceRow],
    versions: &NamedVersions,
) -> Vec<(u32, Minor, Observation)> {
    let mut steps: Vec<(u32, GateStep)> =
        rows.iter().flat_map(|row| row.steps.iter().map(|&step| (row.line, step))).collect();
    steps.sort_by_key(|(_, step)| (step.from, step.change));
    let present = rows.iter().find_map(|row| Some((row.line, row.present?)));
    let mut found = Vec::new();
    for (index, &(line, step)) in steps.iter().enumerate() {
        let stage = match step.change {
            StepKind::Entered(stage) => Some(stage),
            StepKind::Introduced => None,
            // With no other row, a removal still shows that the gate was there just before.
            StepKind::Removed => {
                let last = if index == 0 { versions.before(step.from) } else { None };
                found.extend(last.map(|last| {
                    let reach = Reach::Through(last);
                    (
                        line,
                        last,
                        Observation { reach, then_removed: true, ..Observation::default() },
                    )
                }));
                continue;
            }
        };
        let next = steps.get(index + 1).map(|(_, next)| next);
        // The gate has left this stage since, at a version that the reference does not give.
        let is_outdated = stage.is_some()
            && present.and_then(|(_, it)| it.stage).is_some_and(|now| Some(now) != stage);
        let last = match next {
            Some(next) => versions.before(next.from).max(step.until.filter(|&it| it < next.from)),
            None if is_outdated => None,
            None => Some(step.until.map_or(versions.current, |it| it.min(versions.current))),
        };
        let has_ended = step.until.is_some_and(|until| until < versions.current);
        let is_first_stage = stage.is_none_or(|stage| stage == Stage::Alpha);
        let seen = Observation {
            reach: Reach::Through(last.map_or(step.from, |last| last.max(step.from))),
            introduces: index == 0
                && (is_first_stage || stage == Some(Stage::Beta) && present.is_some()),
            then_removed: next.map_or(has_ended, |next| next.change == StepKind::Removed),
            stage,
            default: step.default,
            ..Observation::default()
        };
        found.push((line, step.from, seen));
    }
    found.extend(present.map(|(line, now)| {
        let seen = Observation { stage: now.stage, default: now.default, ..Observation::default() };
        (line, versions.current, seen)
    }));
    found
}
