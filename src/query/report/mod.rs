//! Everything that the HTML report shows, worked out here so that its page only displays.

mod column;
mod entry;
mod releases;
mod runs;
mod upgrades;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;
use strum::VariantArray;

use super::diff::Difference;
use super::stats::{self, Stats};
use super::{Catalog, Row};
use crate::model::{Kind, Minor, Timeline};
use crate::stems::EMPTY_WORDS;
use entry::ReportRow;
use releases::{OpeningPair, ReleaseColumn};
use upgrades::{ChangeGroup, Upgrade};

#[derive(Serialize)]
pub struct HtmlReport {
    project: String,
    generated: NaiveDate,
    /// A release that the calendar says is out, and that the data does not reach.
    missing_release: Option<Minor>,
    releases: Vec<ReleaseColumn>,
    opening: OpeningPair,
    /// The kinds of change that occur, the most dangerous first.
    change_groups: Vec<ChangeGroup>,
    subjects: Vec<ReportRow>,
    /// Each kind, and what people call it: "feature gate".
    kinds: Vec<(Kind, &'static str)>,
    upgrades: Vec<Upgrade>,
    diff_columns: &'static [&'static str],
    /// Words such as "the", which a search ignores.
    empty_words: &'static str,
    stats: Stats,
}

/// `newest` is the release that the page opens on.
pub fn report(catalog: &Catalog, newest: Minor, today: NaiveDate) -> Result<HtmlReport> {
    let all = [
        catalog.timelines()?,
        catalog.start_up_timelines()?,
        catalog.changing_fields_and_values()?,
    ]
    .concat();
    let timelines: Vec<&Timeline> =
        all.iter().map(AsRef::as_ref).filter(|timeline| timeline.is_real()).collect();
    let subjects: Vec<ReportRow> = timelines
        .iter()
        .map(|timeline| ReportRow::new(catalog, timeline))
        .collect::<Result<_>>()?;
    let upgrades = upgrades::upgrades(catalog)?;
    let out = catalog.calendar.newest_out(today);
    Ok(HtmlReport {
        project: catalog.project.name.clone(),
        generated: today,
        missing_release: out.filter(|&out| out > newest),
        releases: releases::columns(catalog),
        opening: releases::opening(catalog, newest, today),
        change_groups: upgrades::groups(&upgrades),
        kinds: Kind::VARIANTS.iter().map(|&kind| (kind, kind.noun())).collect(),
        upgrades,
        diff_columns: Difference::COLUMNS,
        empty_words: EMPTY_WORDS,
        stats: stats::of_timelines(catalog, timelines.into_iter()),
        subjects,
    })
}
