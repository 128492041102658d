//! `gates list`, for people.

use super::text::{on_off, or_blank};
use super::{Cell, Page, Table, count};
use crate::query::list::ListRow;

pub fn list(page: &mut Page, entries: &[ListRow], version: &str) {
    for group in entries.chunk_by(|a, b| a.kind == b.kind) {
        page.heading(2, &format!("{} in {version}", count(group.len(), group[0].kind.noun())));
        page.table(&table(group));
    }
    if entries.is_empty() {
        page.line(&format!("Nothing in {version} matches."));
    }
}

fn table(entries: &[ListRow]) -> Table {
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
            if entry.kind.is_start_up() {
                or_blank(entry.components.first()).into()
            } else {
                Cell::default()
            },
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
