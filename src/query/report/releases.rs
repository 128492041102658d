//! The releases across the chart, and the ones that the page opens on.

use chrono::NaiveDate;
use serde::Serialize;

use super::column::{Column, column};
use crate::model::{Kind, Minor, Quality};
use crate::query::Catalog;

/// How many releases stand in for the supported ones when the calendar cannot name them.
const RECENT_RELEASES: usize = 3;

#[derive(Serialize)]
pub struct ReleaseColumn {
    version: Minor,
    label: String,
    date: Option<NaiveDate>,
    prerelease: bool,
    /// The kinds that only changelogs or neighbouring releases tell of.
    thinly_known: Vec<Kind>,
    /// The project has flags, admission plugins and API versions, and no table gives this release's.
    lacks_start_up: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct OpeningPair {
    from: Column,
    to: Column,
    /// False when the calendar names no supported releases, and the newest stand in.
    supported: bool,
}

pub fn columns(catalog: &Catalog) -> Vec<ReleaseColumn> {
    let coverage = &catalog.coverage;
    let of_release = |&version: &Minor| ReleaseColumn {
        version,
        label: coverage.label(version),
        date: catalog.calendar.released(version),
        prerelease: coverage.is_prerelease(version),
        thinly_known: (catalog.project.profile.kinds.iter().copied())
            .filter(|&kind| coverage.quality(kind, version) <= Quality::ChangelogOnly)
            .collect(),
        lacks_start_up: catalog.project.profile.has_start_up_settings
            && coverage.quality(Kind::Flag, version) < Quality::Complete,
    };
    coverage.versions().iter().map(of_release).collect()
}

/// The supported releases, if there are two or more to compare; else the newest few.
pub fn opening(catalog: &Catalog, newest: Minor, today: NaiveDate) -> OpeningPair {
    let to = column(catalog, newest);
    let is_supported =
        |&version: &Minor| catalog.calendar.end_of_life(version).is_some_and(|end| today <= end);
    let oldest = catalog.coverage.versions().iter().position(is_supported).filter(|&at| at < to);
    let from = oldest.unwrap_or(to.saturating_sub(RECENT_RELEASES - 1));
    OpeningPair { from, to, supported: oldest.is_some() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::KUBERNETES;

    #[test]
    fn opens_on_the_supported_releases_else_on_the_newest() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        let at = |minor| column(&catalog, Minor::new(1, minor));
        let on = |day: &str| opening(&catalog, Minor::new(1, 34), day.parse().unwrap());
        let from = |minor, supported| OpeningPair { from: at(minor), to: at(34), supported };
        assert_eq!(on("2025-11-11"), from(31, true));
        assert_eq!(on("2025-11-12"), from(32, true));
        assert_eq!(on("2026-07-01"), from(32, false));
        assert_eq!(on("2040-01-01"), from(32, false));
    }
}
