//! Whether the target lacks a name, for places where the name is all that is known.

use anyhow::Result;

use super::facts::Facts;
use super::fix::{Fix, When};
use super::metric::metric_of;
use super::problem::Problem;
use super::rule::Rule;
use crate::model::{Event, Standing, Subject};
use crate::scan::usage::Site;

/// A problem whose message says when the name went. `None` while the target has it.
pub fn problem(
    rule: &'static Rule,
    written: &Subject,
    site: &Site,
    facts: &Facts,
) -> Result<Option<Problem>> {
    let timeline = match written.kind.is_gate() {
        true => facts.timeline(written.kind, &written.name)?,
        false => metric_of(&written.name, facts)?,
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
