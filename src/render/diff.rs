//! `gates diff`, for people.

use super::text::{capitalised, marked};
use super::{Cell, Page, Table, count};
use crate::query::diff::Difference;

pub fn diff(page: &mut Page, differences: &[Difference], from: &str, to: &str) {
    let dangerous = differences.iter().filter(|row| row.change.is_dangerous()).count();
    let changes = count(differences.len(), "change");
    page.heading(1, &format!("{from} to {to}: {changes}, {dangerous} of them dangerous"));
    for group in differences.chunk_by(|a, b| (a.change, a.kind) == (b.change, b.kind)) {
        let (change, kind) = (capitalised(group[0].change.words()), group[0].kind.noun());
        page.heading(2, &format!("{change}: {}", count(group.len(), kind)));
        let mut table = Table::new(&[
            "Name",
            "Component",
            "In",
            "Before",
            "After",
            "Basis",
            "PR",
            "What it does",
        ]);
        for row in group {
            let instead = row
                .replacement
                .as_ref()
                .map(|name| format!("; use {}", marked(name, row.replacement_basis)));
            let stays = if row.feature_stays { "; the feature stays" } else { "" };
            table.push([
                (&row.name).into(),
                row.component.as_deref().unwrap_or_default().into(),
                row.patch
                    .map_or_else(|| row.version.label(row.prerelease), |tag| tag.to_string())
                    .into(),
                (&row.before).into(),
                format!("{}{stays}{}", row.after, instead.unwrap_or_default()).into(),
                Cell::basis(row.basis),
                Cell::pr(row.pr, row.pr_url.as_ref()),
                row.summary.as_deref().unwrap_or_default().into(),
            ]);
        }
        page.table(&table.without_blank_columns());
    }
}
