//! `gates stats`, for people.

use strum::VariantArray;

use super::text::{on_off, or_blank};
use super::{Cell, Page, Table, Tone, count};
use crate::query::stats::{Durations, Grouping, ReleaseActivity, StageChange, Stats, Waiting};

const BAR_WIDTH: usize = 8;
const LONGEST_SHOWN: usize = 15;
/// The terminal widths from which the optional columns fit without wrapping names.
const WIDTH_FOR_BARS: u16 = 100;
const WIDTH_FOR_DETAILS: u16 = 120;

pub fn stats(page: &mut Page, stats: &Stats) {
    let as_of = or_blank(stats.as_of.map(|version| version.label(stats.prerelease)));
    let gates = count(stats.gates, "feature gate");
    page.heading(1, &format!("{}: {gates}, up to {as_of}", stats.project));
    durations(page, stats);
    transitions(page, &stats.transitions);
    waiting(page, &stats.waiting[..stats.waiting.len().min(LONGEST_SHOWN)]);
    if stats.waiting.len() > LONGEST_SHOWN {
        page.line(&format!("For all {}: gates stats --only waiting", stats.waiting.len()));
    }
}

pub fn durations(page: &mut Page, stats: &Stats) {
    let overall = || stats.durations.iter().filter(|row| row.by == Grouping::All);
    page.heading(2, "Time from stage to stage");
    if stats.durations.is_empty() {
        return page.line("No gate is known to have been in alpha, beta or GA.");
    }
    page.line("Releases and days are given as median / p90.");
    page.table(&overview(overall().collect()));
    stats.method.iter().for_each(|sentence| page.item(sentence, None));
    let unreleased: usize = overall().map(|row| row.in_prerelease).sum();
    if unreleased > 0 {
        page.item(&format!("Finished in a pre-release, so not final: {unreleased}."), None);
    }
    if !page.fits(WIDTH_FOR_BARS) {
        page.item(&format!("Each SIG's and year's days need {WIDTH_FOR_BARS} columns."), None);
    }
    breakdowns(page, &stats.durations);
}

fn breakdowns(page: &mut Page, durations: &[Durations]) {
    let grouped = |by: Grouping| durations.iter().filter(move |row| row.by == by);
    for (by, title, column) in
        [(Grouping::Sig, "SIG", "SIG"), (Grouping::Year, "year of introduction", "Year")]
    {
        if grouped(by).all(|row| row.group.is_none()) {
            page.heading(2, &format!("By {title}"));
            page.line(&format!("No gate's {title} is known."));
            continue;
        }
        for &change in StageChange::VARIANTS {
            let rows: Vec<&Durations> = grouped(by).filter(|row| row.step == change).collect();
            if !rows.is_empty() {
                page.heading(2, &format!("By {title}: {}", change.words()));
                page.table(&breakdown(column, &rows, page.fits(WIDTH_FOR_BARS)));
            }
        }
    }
}

/// The median and p90, as `2 / 5`.
fn spread<T: ToString>(row: &Durations, median: Option<T>, p90: Option<T>) -> Cell {
    match median.zip(p90) {
        Some((median, p90)) => format!("{} / {}", median.to_string(), p90.to_string()).into(),
        None if row.finished == 0 => "none".into(),
        None => "unknown".into(),
    }
}

const FIGURES: [&str; 8] =
    ["Finished", "Releases", "Days", "Inferred", "Waiting", "Dropped", "Skipped", "Undated"];

fn unless_zero(number: usize) -> Cell {
    or_blank((number > 0).then_some(number)).into()
}

fn figures(row: &Durations, tally: fn(usize) -> Cell) -> [Cell; 8] {
    [
        row.finished.into(),
        spread(row, row.median_releases, row.p90_releases),
        spread(row, row.median_days, row.p90_days),
        tally(row.inferred),
        tally(row.waiting),
        tally(row.dropped),
        tally(row.skipped),
        tally(row.undated),
    ]
}

/// A column for each step, which fits a narrow terminal and shows its zeros.
fn overview(steps: Vec<&Durations>) -> Table {
    let header: Vec<&str> =
        [""].into_iter().chain(steps.iter().map(|row| row.step.words())).collect();
    let mut table = Table::new(&header);
    let columns: Vec<[Cell; 8]> = steps.into_iter().map(|row| figures(row, Cell::from)).collect();
    for (index, label) in FIGURES.into_iter().enumerate() {
        table.push(
            [label.into()].into_iter().chain(columns.iter().map(|cells| cells[index].clone())),
        );
    }
    table
}

fn breakdown(column: &str, rows: &[&Durations], is_wide: bool) -> Table {
    let longest = rows.iter().filter_map(|row| row.median_releases).max();
    let mut table = Table::new(&[&[column, "Median"], &FIGURES[..]].concat());
    for row in rows {
        let name = row.group.as_deref().unwrap_or("unknown").into();
        let mut median = bar(row.median_releases.unwrap_or_default(), longest);
        let mut figures = figures(row, unless_zero);
        if !is_wide {
            let [_, _, days, ..] = &mut figures;
            (median, *days) = Default::default();
        }
        table.push([name, median].into_iter().chain(figures));
    }
    table.without_blank_columns()
}

pub fn transitions(page: &mut Page, releases: &[ReleaseActivity]) {
    page.heading(2, "Transitions per release");
    let busiest = releases.iter().map(|row| row.total).max();
    let mut table = Table::new(&[
        "Version", "Alpha", "Beta", "GA", "Depr.", "Removed", "", "Inferred", "Evidence",
    ]);
    for row in releases {
        let counts = [row.alpha, row.beta, row.ga, row.deprecated, row.removed];
        let rest = [bar(row.total, busiest), unless_zero(row.inferred), row.evidence.into()];
        let version = [row.version.label(row.prerelease).into()];
        table.push(version.into_iter().chain(counts.map(Cell::from)).chain(rest));
    }
    page.table(&table.without_blank_columns());
}

pub fn waiting(page: &mut Page, gates: &[Waiting]) {
    page.heading(2, "Longest in alpha or beta");
    let Some(longest) = gates.first() else {
        return page.line("No gate is known to be in alpha or beta.");
    };
    page.line("Releases and days count up to the newest release, not to today.");
    let mut table =
        Table::new(&["Name", "Stage", "Default", "Since", "Releases", "", "Days", "SIG", "Basis"]);
    let (is_wide, has_bars) = (page.fits(WIDTH_FOR_DETAILS), page.fits(WIDTH_FOR_BARS));
    for gate in gates {
        let at_least = if gate.at_least { "at least " } else { "" };
        table.push([
            (&gate.name).into(),
            Cell::stage(gate.stage, Some(gate.stage)),
            if is_wide { on_off(gate.default).into() } else { Cell::default() },
            gate.since.label(gate.prerelease).into(),
            format!("{at_least}{}", gate.releases).into(),
            if has_bars { bar(gate.releases, Some(longest.releases)) } else { Cell::default() },
            or_blank(gate.days.map(|days| format!("{at_least}{days}"))).into(),
            if is_wide { or_blank(gate.sig.as_ref()).into() } else { Cell::default() },
            Cell::basis(gate.basis),
        ]);
    }
    page.table(&table.without_blank_columns());
}

/// To the eighth of a character, and never empty for a value above zero.
fn bar(value: usize, largest: Option<usize>) -> Cell {
    let eighths = (value * BAR_WIDTH * 8).div_ceil(largest.unwrap_or_default().max(1));
    let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    Cell::toned("█".repeat(eighths / 8) + tip, Some(Tone::Calm))
}
