//! Whether the target lacks a name, for places where the name is all that is known.

use std::sync::Arc;

use anyhow::Result;

use super::facts::Facts;
use super::fix::{Fix, When};
use super::metric::metric_of;
use super::problem::Problem;
use super::rule::Rule;
use super::start_up::COMMON_TO;
use crate::model::{Event, Kind, Standing, Subject, Timeline};
use crate::scan::usage::Site;

/// A problem whose message says when the name went. `None` while the target has it.
pub fn problem(
    rule: &'static Rule,
    written: &Subject,
    site: &Site,
    facts: &Facts,
) -> Result<Option<Problem>> {
    let timeline = match written.kind {
        Kind::Metric => metric_of(&written.name, facts)?,
        kind if kind.is_start_up() => last_to_go(written, facts)?,
        kind => facts.timeline(kind, &written.name)?,
    };
    let Some(timeline) = timeline else { return Ok(None) };
    let (event, since, basis) = match timeline.standing(facts.exact.to) {
        Standing::Removed { since, basis } => (Event::Removed, since, basis),
        Standing::Present(state) => {
            let Some(served) = state.served.filter(|served| !served.value) else { return Ok(None) };
            let since = timeline.last(Event::Hidden, facts.to).map_or(facts.to, |it| it.version);
            (Event::Hidden, since, served.basis)
        }
        _ => return Ok(None),
    };
    let Subject { kind, name, .. } = &timeline.subject;
    let message = format!("{} `{name}` was {event} in {since}", kind.noun());
    let problem = Problem::new(rule, timeline.subject.clone(), site.clone(), since, basis);
    let problem = problem.saying(message, Fix::advice("nothing to do", When::After));
    Ok(Some(problem.citing(facts.evidence(&timeline, basis, event))))
}

/// Of the components that have had a flag, the one that had it last. `None` while any has it, and
/// for one that any Go program may have.
fn last_to_go(written: &Subject, facts: &Facts) -> Result<Option<Arc<Timeline>>> {
    let subjects = facts.catalog.start_up_subjects().iter();
    let mut removed = Vec::new();
    for subject in subjects.filter(|it| (it.kind, &it.name) == (written.kind, &written.name)) {
        let Some(timeline) = facts.catalog.timeline(subject)? else { continue };
        let Standing::Removed { since, .. } = timeline.standing(facts.exact.to) else {
            return Ok(None);
        };
        removed.push((since, timeline));
    }
    if removed.len() >= COMMON_TO {
        return Ok(None);
    }
    Ok(removed.into_iter().max_by_key(|(since, _)| *since).map(|(_, timeline)| timeline))
}
