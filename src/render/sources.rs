//! `gates sources`, for people.

use super::text::{or_blank, range};
use super::{Cell, Page, Table, Tone, count};
use crate::model::Quality;
use crate::query::sources::Contents;

const KEY: &str = "complete: a table of every name that the release accepts. listed: upstream's generated list. documented: the website. sampled: a scrape, or a later release's list. changelog-only: answers are incomplete.";

pub fn sources(page: &mut Page, contents: &Contents, each_source: bool) {
    let origin = match (&contents.database, contents.builtin) {
        (None, _) => "built-in facts only; there is no database".to_owned(),
        (Some(path), true) => format!("built-in facts and {path}"),
        (Some(path), false) => format!("{path}, with no built-in facts"),
    };
    page.heading(1, &format!("{}: {origin}", contents.project));
    page.line(&format!("The text of {} is imported.", count(contents.notes, "note")));
    if contents.projects.iter().any(|project| *project != contents.project) {
        page.line(&format!("Projects in the database: {}", contents.projects.join(", ")));
    }
    if each_source {
        let mut table = Table::new(&["Source", "From", "Path"]);
        for source in &contents.sources {
            table.push(
                [
                    source.id.as_str(),
                    if source.builtin { "built in" } else { "imported" },
                    &source.path,
                ]
                .map(Cell::from),
            );
        }
        return page.table(&table);
    }
    page.table(&formats(contents));
    page.table(&releases(contents));
    page.line(KEY);
}

fn formats(contents: &Contents) -> Table {
    let mut table = Table::new(&["Format", "Built in", "Imported", "Releases"]);
    for group in contents.sources.chunk_by(|a, b| a.format == b.format) {
        let builtin = group.iter().filter(|source| source.builtin).count();
        let versions = || group.iter().filter_map(|source| Some(source.release?.minor));
        table.push([
            group[0].format.into(),
            builtin.into(),
            (group.len() - builtin).into(),
            range(versions().min(), versions().max()).into(),
        ]);
    }
    table
}

fn releases(contents: &Contents) -> Table {
    let quality = |quality: Quality| match quality {
        Quality::None => Cell::default(),
        Quality::ChangelogOnly => Cell::toned(quality, Some(Tone::Caution)),
        _ => Cell::toned(quality, (quality >= Quality::Listed).then_some(Tone::Good)),
    };
    let mut table = Table::new(&[
        "Version",
        "Released",
        "End of life",
        "Gates",
        "kubeadm gates",
        "Metrics",
        "Notes up to",
    ]);
    for release in &contents.releases {
        table.push([
            release.version.label(release.prerelease).into(),
            or_blank(release.released).into(),
            or_blank(release.end_of_life).into(),
            match (release.gates, release.gate_table) {
                (Quality::Complete, Some(tag)) => {
                    Cell::toned(format!("complete ({tag})"), Some(Tone::Good))
                }
                (other, _) => quality(other),
            },
            quality(release.kubeadm_gates),
            quality(release.metrics),
            or_blank(release.changelog).into(),
        ]);
    }
    table.without_blank_columns()
}
