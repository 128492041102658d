//! Replacements that no source states: one metric leaves as another with nearly its name, its
//! type and its labels arrives.

use crate::model::metric_name::Words;
use crate::model::{Basis, Event, Kind, Minor, Timeline};

/// In percent; see [`Words::likeness`].
const LEAST_LIKENESS: usize = 75;
/// A successor often comes a release or two before the old name is deprecated.
const LONGEST_OVERLAP: u16 = 2;

struct ObservedMetric<'a> {
    index: usize,
    timeline: &'a Timeline,
    words: Words<'a>,
}

pub fn infer(timelines: &mut [Timeline]) {
    let metrics: Vec<ObservedMetric<'_>> = (0..)
        .zip(timelines.iter())
        .filter(|(_, timeline)| timeline.subject.kind == Kind::Metric && is_observed(timeline))
        .map(|(index, timeline)| ObservedMetric {
            index,
            timeline,
            words: Words::of(&timeline.subject.name),
        })
        .collect();
    let real = |name: &String| metrics.iter().find(|it| it.timeline.subject.name == *name);
    let (mut found, mut pairs) = (Vec::new(), Vec::new());
    for old in &metrics {
        let Some(span) = leaving(old.timeline) else { continue };
        // A note may name a replacement that was called something else by the time it shipped.
        if old.timeline.details.replacement.as_ref().and_then(real).is_some() {
            continue;
        }
        let mut hinted = noted_replacements(old.timeline).filter_map(real);
        if let Some(new) = hinted.find(|new| new.timeline.is_served(span.1)) {
            found.push((old.index, new.timeline.subject.name.clone()));
            continue;
        }
        let fitting = metrics.iter().filter(|new| takes_over(old.timeline, span, new.timeline));
        let scored = fitting.map(|new| (old.words.likeness(&new.words), old.index, new.index));
        pairs.extend(scored.filter(|&(likeness, ..)| likeness >= LEAST_LIKENESS));
    }
    // The old and the new metric must each be the other's only best match.
    let unrivalled = pairs.iter().filter(|&&(likeness, old, new)| {
        pairs.iter().all(|&(other, other_old, other_new)| {
            (other_old == old) == (other_new == new) || other < likeness
        })
    });
    found.extend(unrivalled.map(|&(_, old, new)| (old, timelines[new].subject.name.clone())));
    for (index, name) in found {
        let timeline = &mut timelines[index];
        timeline.details.replacement = Some(name);
        timeline.replacement_basis = Some(Basis::Inferred);
    }
}

/// The replacements that notes name, newest first. Doubtful notes count, as the metric did leave.
fn noted_replacements(timeline: &Timeline) -> impl Iterator<Item = &String> {
    timeline.noted.iter().rev().filter_map(|noted| noted.replacement.as_ref())
}

fn is_observed(timeline: &Timeline) -> bool {
    timeline.states.iter().any(|state| state.exists >= Basis::Documented)
}

/// From its deprecation to the first release that no longer serves it.
fn leaving(timeline: &Timeline) -> Option<(Minor, Minor)> {
    let last = timeline.states.last()?;
    let hidden = timeline.states.iter().rev().take_while(|state| state.is_served() == Some(false));
    let removed = timeline.transitions.last().filter(|step| step.event == Event::Removed);
    let end = hidden.last().map(|state| state.version).or(removed.map(|step| step.version));
    let deprecated = last.deprecated_in.map(|fact| fact.value);
    let end = end.or(deprecated)?;
    Some((deprecated.map_or(end, |deprecated| deprecated.min(end)), end))
}

fn takes_over(old: &Timeline, (start, end): (Minor, Minor), new: &Timeline) -> bool {
    let (Some(first), Some(old_first)) = (new.states.first(), old.states.first()) else {
        return false;
    };
    let arrives = first.version <= end && start <= first.version.plus(LONGEST_OVERLAP);
    // In the oldest table both names look equally old; the one that is not leaving is the newer.
    let is_newer = first.version > old_first.version || start <= first.version;
    let outlasts = || new.is_served(end) && leaving(new).is_none_or(|(_, later)| later > end);
    arrives && is_newer && outlasts() && same_type(old, new) && keeps_labels(old, new, end)
}

fn same_type(old: &Timeline, new: &Timeline) -> bool {
    let [old, new] = [old, new].map(|it| it.metric_type.as_deref().filter(|&it| it != "custom"));
    old.is_some() && old == new
}

/// The new one may add labels, as metrics do over time.
fn keeps_labels(old: &Timeline, new: &Timeline, version: Minor) -> bool {
    let labels = old.labels_at(version).zip(new.labels_at(version));
    labels.is_some_and(|(old, new)| old.iter().all(|label| new.contains(label)))
}
