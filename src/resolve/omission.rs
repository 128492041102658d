//! What it means that a source leaves a name out. Absence counts only in a source that would have
//! listed the name.

use super::case::Case;
use super::vote::{Strength, Vote};
use crate::model::metric_name::would_be_listed;
use crate::model::{Format, Kind, Minor, Source};

/// The listings that lack the subject, and so show it to be absent. `present` are the votes for it.
pub fn listings_without<'a, T>(case: &Case<'a>, present: &[Vote<'a, T>]) -> Vec<&'a Source> {
    let first_listed = belongs_in_feature_lists_from(case, present);
    let in_scope = is_in_scope(case);
    let speaks = |source: &Source| match source.id.format {
        Format::FeatureList => first_listed.is_some_and(|first| Some(first) < source.minor()),
        Format::Declarations => true,
        format => format.is_table() && in_scope,
    };
    let listings = case.coverage.listings_for(case.subject);
    listings
        .filter(|source| speaks(source) && !present.iter().any(|vote| vote.source.id == source.id))
        .collect()
}

/// The minor after which a feature list that lacks the gate shows it to be gone: that of the first
/// list to hold it, else that of its last table. The table does not count for a gate that lists
/// leave out, as they do client-go's, or as the list of the table's own minor did.
fn belongs_in_feature_lists_from<T>(case: &Case<'_>, present: &[Vote<'_, T>]) -> Option<Minor> {
    let held_by = |format: Format| {
        let sources = present.iter().map(|vote| vote.source);
        sources.filter(move |it| it.id.format == format).filter_map(Source::minor)
    };
    held_by(Format::FeatureList).min().or_else(|| {
        let last_tabled = held_by(Format::GateTable).max()?;
        let was_left_out =
            case.coverage.newest_up_to(Format::FeatureList, last_tabled) == Some(last_tabled);
        (case.project.profile.would_list_gate(&case.subject.name) && !was_left_out)
            .then_some(last_tabled)
    })
}

fn is_in_scope(case: &Case<'_>) -> bool {
    case.subject.kind != Kind::Metric || would_be_listed(&case.subject.name, case.project)
}

/// The first of two or more listings in a row, up to the newest, that lack a metric. These are
/// pages and lists, where a single omission may be a slip.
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
    // If a scrape had the metric while that release's listing lacked it, listings miss it anyway.
    let served_unlisted =
        seen().any(|vote| vote.strength == Strength::Scrape && listings.contains(&vote.from));
    if never_listed && (served_unlisted || !is_in_scope(case)) {
        return None;
    }
    let last_seen = seen().map(|vote| vote.through).max()?;
    listings.retain(|&listing| listing > last_seen);
    (listings.len() >= 2).then(|| listings[0])
}
