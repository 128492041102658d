//! Holds a version that the user asked about against the data, and says what the data lacks.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::output::warn;
use crate::model::{Kind, Minor, Quality, Version};
use crate::query::Catalog;

fn how_to_get(catalog: &Catalog) -> String {
    if catalog.project.is_kubernetes() {
        "run `gates sync`, or `gates import` its changelog".to_owned()
    } else {
        format!("import its changelog with `gates import --project {} PATH`", catalog.project.name)
    }
}

/// Fails for a release outside the data.
pub fn require(catalog: &Catalog, version: Minor) -> Result<()> {
    let (project, how) = (&catalog.project.name, how_to_get(catalog));
    match catalog.coverage.versions() {
        known if known.contains(&version) => Ok(()),
        [.., newest] if version > *newest => {
            let has_outlook = catalog.project.profile.releases_locked_before_removal.is_some();
            let outlook = match has_outlook {
                true => format!(
                    ". Until then, `--to {}` shows the gates that can go next",
                    newest.digits()
                ),
                false => String::new(),
            };
            bail!(
                "{version} is past the data for {project}, which ends at {newest}; {how}{outlook}"
            )
        }
        [oldest, .., newest] => bail!(
            "{version} is outside the data for {project}, which runs from {oldest} to {newest}; {how}"
        ),
        _ => bail!("there is no data on {version} of {project}; {how}"),
    }
}

/// Says what versions may not mean as they are written: a dropped zero, a patch that the data
/// does not reach, or a vendor's build.
pub fn warn_of_spelling(catalog: &Catalog, versions: &[Version]) {
    for version in versions.iter().collect::<BTreeSet<_>>() {
        let minor = version.minor();
        let Some(tag) = version.tag() else {
            if let Some(meant) = catalog.coverage.with_dropped_zero(minor) {
                warn(&format!(
                    "read as {minor}; did you mean {}? YAML drops the zero unless the version is in quotes",
                    meant.digits()
                ));
            }
            continue;
        };
        if let Some(known) = catalog.coverage.newest_patch(minor).filter(|&known| known < tag) {
            warn(&format!("{tag} is taken to be like {known}, the newest known patch of {minor}"));
        }
    }
    if versions.iter().any(|version| version.is_vendor_build()) {
        warn(
            "a vendor's build: providers set gates of their own, and these answers are upstream's",
        );
    }
}

/// The newest release that is out, else the newest pre-release.
pub fn newest(catalog: &Catalog) -> Result<Minor> {
    match catalog.coverage.newest_release() {
        Some(version) => Ok(version),
        None => bail!(
            "the database holds no release of {}; {}",
            catalog.project.name,
            how_to_get(catalog)
        ),
    }
}

/// The kinds of gate and metric that a project has.
pub fn kinds(catalog: &Catalog) -> Vec<Kind> {
    catalog.project.profile.kinds.to_vec()
}

/// Warns of each pre-release, and once of the kinds that only changelogs tell of.
pub fn warn_of_gaps(catalog: &Catalog, versions: &[Minor], kinds: &[Kind]) {
    for version in versions.iter().filter(|&&version| catalog.coverage.is_prerelease(version)) {
        warn(&format!("{version} is a pre-release, so its facts may still change"));
    }
    for (quality, evidence) in
        [(Quality::ChangelogOnly, "changelogs only"), (Quality::None, "neighbouring releases only")]
    {
        let gap = |kind: &Kind| {
            let thin: Vec<String> = versions
                .iter()
                .filter(|&&version| catalog.coverage.quality(*kind, version) == quality)
                .map(Minor::to_string)
                .collect();
            (!thin.is_empty()).then(|| format!("{}s in {}", kind.noun(), thin.join(", ")))
        };
        let gaps: Vec<String> =
            kinds.iter().filter(|kind| !kind.is_tabled()).filter_map(gap).collect();
        if !gaps.is_empty() {
            warn(&format!("known from {evidence}, so answers are incomplete: {}", gaps.join("; ")));
        }
    }
}

/// Warns when the calendar says that a release is out that the data does not cover.
pub fn warn_if_stale(catalog: &Catalog) {
    let covered = newest(catalog).ok().filter(|&version| !catalog.coverage.is_prerelease(version));
    if let Some(out) = catalog
        .calendar
        .newest_out(chrono::Utc::now().date_naive())
        .filter(|&out| Some(out) > covered)
    {
        let ends = catalog.coverage.newest().map_or("is empty".to_owned(), |newest| {
            format!("ends at {}", catalog.coverage.label(newest))
        });
        warn(&format!("{out} is out, but the data {ends}; {}", how_to_get(catalog)));
    }
}
