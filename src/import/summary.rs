//! What an import read, found and changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::model::{Coverage, Document, Format, Kind, Minor, Release, Skipped};
use crate::query::row;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub database: String,
    pub project: String,
    pub files: usize,
    /// Files that a sync did not download, because they had not changed.
    pub unchanged_files: usize,
    pub formats: Vec<FormatCount>,
    pub gates: usize,
    pub metrics: usize,
    pub added: usize,
    pub unchanged: usize,
    /// The sources whose earlier import was replaced.
    pub replaced: Vec<String>,
    /// Minors that the data did not reach before.
    pub new_releases: Vec<Minor>,
    /// Those of them that are still in alpha, beta or rc.
    pub prereleases: Vec<Minor>,
    /// For each known minor that gained a later patch's notes, that patch.
    pub new_tags: Vec<Release>,
    pub skipped: Vec<Skipped>,
    /// The project's, joined by commas, or `none`.
    pub conventions: String,
    /// The tags whose declarations were read, and not taken from an earlier import.
    pub tags: usize,
}

row! {
    pub struct FormatCount {
        format: Format,
        sources: usize,
        first: Option<Minor>,
        last: Option<Minor>,
        notes: usize,
        claims: usize,
    }
}

impl Summary {
    pub fn compare(&mut self, before: &Coverage, after: &Coverage) {
        let came_out =
            |version: Minor| before.is_prerelease(version) && !after.is_prerelease(version);
        let (new, known): (Vec<Minor>, Vec<Minor>) = after
            .versions()
            .iter()
            .partition(|&&version| !before.versions().contains(&version) || came_out(version));
        let tag =
            |coverage: &Coverage, version: Minor| coverage.newest_tag(version, Format::holds_notes);
        self.new_tags = known
            .iter()
            .filter_map(|&version| {
                tag(after, version).filter(|&newest| Some(newest) > tag(before, version))
            })
            .collect();
        self.prereleases =
            new.iter().copied().filter(|&version| after.is_prerelease(version)).collect();
        self.new_releases = new;
    }

    pub fn count<'a>(&mut self, documents: impl Iterator<Item = &'a Document>) {
        let mut formats: BTreeMap<Format, FormatCount> = BTreeMap::new();
        let mut subjects = BTreeSet::new();
        for document in documents {
            let (format, version) = (document.source.id.format, document.source.minor());
            let count = formats.entry(format).or_insert(FormatCount {
                format,
                sources: 0,
                first: version,
                last: version,
                notes: 0,
                claims: 0,
            });
            count.sources += 1;
            (count.first, count.last) = (count.first.min(version), count.last.max(version));
            for releases in document.rows.iter().filter_map(|row| row.releases) {
                count.first = Some(count.first.map_or(releases.first, |it| it.min(releases.first)));
                count.last = count.last.max(Some(releases.last));
            }
            count.claims += document.rows.len();
            count.notes += document.notes.len();
            count.claims += document
                .claims
                .iter()
                .filter(|claim| !format.holds_notes() || claim.event().is_some())
                .filter(|claim| !claim.is_help())
                .count();
            subjects.extend(
                document
                    .claims
                    .iter()
                    .filter(|claim| claim.details().is_none())
                    .map(|claim| &claim.subject),
            );
        }
        self.metrics = subjects.iter().filter(|subject| subject.kind == Kind::Metric).count();
        self.gates = subjects.len() - self.metrics;
        self.formats = formats.into_values().collect();
    }
}
