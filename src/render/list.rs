//! `gates list`, for people.

use super::text::{on_off, or_blank};
use super::{Cell, Page, Table, count};
use crate::query::list::Entry;

pub fn list(page: &mut Page, entries: &[Entry], version: &str) {
    for group in entries.chunk_by(|a, b| a.kind == b.kind) {
        page.heading(2, &format!("{} in {version}", count(group.len(), group[0].kind.noun())));
        page.table(&table(group));
    }
    if entries.is_empty() {
        page.line(&format!("Nothing in {version} matches."));
    }
}

fn table(entries: &[Entry]) -> Table {
    let mut table = Table::new(&[
        "Name",
        "Component",
        "Stage",
        "Since",
        "Default",
        "Status",
        "SIG",
        "Basis",
        "Summary",
    ]);
    for entry in entries {
        let status = match (entry.locked, entry.served, entry.deprecated_in) {
            (Some(true), ..) => "locked".to_owned(),
            (_, Some(false), _) => "not served".to_owned(),
            (.., deprecated) => {
                or_blank(deprecated.map(|version| format!("deprecated in {version}")))
            }
        };
        table.push([
            (&entry.name).into(),
            or_blank(entry.components.first().filter(|_| entry.kind.is_start_up())).into(),
            Cell::stage(
                entry
                    .stage
                    .map_or(if entry.kind.is_start_up() { "" } else { "unknown" }, |stage| {
                        stage.word()
                    }),
                entry.stage,
            ),
            or_blank(entry.since).into(),
            on_off(entry.default).into(),
            status.into(),
            or_blank(entry.sig.as_ref()).into(),
            Cell::basis(entry.basis),
            or_blank(entry.summary.as_ref()).into(),
        ]);
    }
    table.without_blank_columns()
}
