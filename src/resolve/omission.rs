//! What it means that a source leaves a name out. Absence counts only in a source that would have
//! listed the name.

use super::case::Case;
use super::vote::{Strength, Vote};
use crate::model::metric_name::would_be_listed;
use crate::model::{Format, Kind, Minor, Source};

/// The listings that lack the subject, and so show it to be absent. `present` are the votes for it.
pub fn listings_without<'a, T>(case: &Case<'a>, present: &[Vote<'a, T>]) -> Vec<&'a Source> {
    let lists = present.iter().filter(|vote| vote.source.id.format == Format::FeatureList);
    let first_listed = lists.filter_map(|vote| vote.source.minor()).min();
    let in_scope = is_in_scope(case);
    let speaks = |source: &Source| match source.id.format {
        // Upstream's list has none of client-go's gates, so it counts once it has held the name.
        Format::FeatureList => first_listed.is_some_and(|first| Some(first) < source.minor()),
        Format::Declarations => true,
        format => format.is_table() && in_scope,
    };
    let listings = case.coverage.listings_for(case.subject);
    listings
        .filter(|source| speaks(source) && !present.iter().any(|vote| vote.source.id == source.id))
        .collect()
}

fn is_in_scope(case: &Case<'_>) -> bool {
    case.subject.kind != Kind::Metric || would_be_listed(&case.subject.name, case.project)
}

/// The first of two or more listings in a row, up to the newest, that lack a metric. No one of
/// them proves anything, or it would have voted.
pub fn unlisted_since<T>(case: &Case<'_>, present: &[&Vote<'_, T>]) -> Option<Minor> {
    if case.subject.kind != Kind::Metric {
        return None;
    }
    let current = case.coverage.listings(Kind::Metric).filter(|it| !it.is_stale(case.project));
    let mut listings: Vec<Minor> = current.filter_map(|source| source.minor()).collect();
    listings.sort_unstable();
    listings.dedup();
    let is_sure =
        |vote: &&&Vote<'_, T>| ![Strength::Doubtful, Strength::Unchecked].contains(&vote.strength);
    let seen = || present.iter().filter(is_sure);
    let never_listed = seen().all(|vote| vote.source.covers.is_empty());
    // Served while the listings were silent: they do not cover it.
    let served_unlisted =
        seen().any(|vote| vote.strength == Strength::Scrape && listings.contains(&vote.from));
    if never_listed && (served_unlisted || !is_in_scope(case)) {
        return None;
    }
    let last_seen = seen().map(|vote| vote.through).max()?;
    listings.retain(|&listing| listing > last_seen);
    (listings.len() >= 2).then(|| listings[0])
}
