//! What `gates import` and `gates sync` say when they are done.

use super::text::range;
use super::{Page, Table, count};
use crate::import::{DryRun, Summary};
use crate::model::{Format, KUBERNETES, Skipped};

const MOST_NAMED: usize = 6;

fn some_of(names: &[String]) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    names[..names.len() - more].join(", ")
        + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

pub fn summary(page: &mut Page, summary: &Summary) {
    if summary.unchanged_files > 0 {
        page.line(&format!(
            "{} unchanged since the last sync.",
            count(summary.unchanged_files, "file")
        ));
    }
    let conventions = format!("Conventions of {}: {}.", summary.project, summary.conventions);
    if summary.formats.is_empty() && summary.project != KUBERNETES {
        return page.line(&conventions);
    } else if summary.files == 0 && summary.project == KUBERNETES {
        return page.line("Nothing is new: the database is up to date.");
    }
    let mut read = count(summary.files, "file");
    if summary.formats.iter().any(|row| row.format == Format::Declarations) {
        read += &format!(" and {}", count(summary.tags, "new tag"));
    }
    page.heading(1, &format!("Read {read} of {} into {}", summary.project, summary.database));
    let mut table = Table::new(&["Format", "Sources", "Releases", "Notes", "Claims"]);
    for row in &summary.formats {
        table.push([
            row.format.into(),
            row.sources.into(),
            range(row.first, row.last).into(),
            row.notes.into(),
            row.claims.into(),
        ]);
    }
    page.table(&table);
    page.line(&format!(
        "Found claims about {} and {}.",
        count(summary.gates, "gate"),
        count(summary.metrics, "metric")
    ));
    if summary.project != KUBERNETES {
        page.line(&conventions);
    }
    page.line(&format!("Sources: {} new, {} unchanged.", summary.added, summary.unchanged));
    if !summary.replaced.is_empty() {
        page.line(&format!(
            "The earlier import of {} was replaced: {}.",
            count(summary.replaced.len(), "source"),
            some_of(&summary.replaced)
        ));
    }
    if !summary.new_releases.is_empty() {
        let newest_first: Vec<String> = summary
            .new_releases
            .iter()
            .rev()
            .map(|version| version.label(summary.prereleases.contains(version)))
            .collect();
        page.line(&format!("New releases: {}.", some_of(&newest_first)));
    }
    if !summary.new_tags.is_empty() {
        let newest_first: Vec<String> =
            summary.new_tags.iter().rev().map(ToString::to_string).collect();
        page.line(&format!("The notes now reach: {}.", some_of(&newest_first)));
    }
    skipped(page, &summary.skipped);
}

fn skipped(page: &mut Page, skipped: &[Skipped]) {
    page.line(&format!(
        "{} skipped{}",
        count(skipped.len(), "input"),
        if skipped.is_empty() { "." } else { ":" }
    ));
    for Skipped { path, reason } in skipped {
        page.item(&format!("{path}: {reason}"), None);
    }
}

pub fn dry_run(page: &mut Page, run: &DryRun) {
    page.heading(
        1,
        &format!("{} (a dry run: nothing was written)", count(run.claims.len(), "claim")),
    );
    if !run.claims.is_empty() {
        page.table(&super::history::evidence(&run.claims, true));
    }
    page.heading(
        1,
        &format!(
            "Notes that look like lifecycle events but matched no rule: {}",
            run.unmatched.len()
        ),
    );
    for note in &run.unmatched {
        let pr = note.pr.map(|pr| format!(" #{pr}")).unwrap_or_default();
        page.item(&format!("{}:{}{pr}: {}", note.source, note.line, note.text), None);
    }
    page.gap();
    skipped(page, &run.skipped);
}
