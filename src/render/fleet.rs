//! What `check` and `plan` show alike of many clusters and many places.

use std::collections::HashMap;
use std::rc::Rc;

use super::Table;
use super::text::or_blank;
use crate::check::{ClusterSummary, Finding};
use crate::model::KUBERNETES;

/// Past this many, a list ends in "and 12 more".
const MOST_NAMES: usize = 8;

pub fn summary_table(clusters: &[ClusterSummary]) -> Table {
    let header =
        ["Cluster", "Project", "From", "To", "End of life", "Errors", "Warnings", "Not read"];
    let is_mixed = clusters.iter().any(|cluster| cluster.project != KUBERNETES);
    let mut table = Table::new(&header);
    for cluster in clusters {
        let cells = [
            cluster.name.clone(),
            or_blank(is_mixed.then_some(&cluster.project)),
            or_blank(cluster.from),
            format!("{}{}", cluster.to, if cluster.rollback { " (rollback)" } else { "" }),
            or_blank(cluster.end_of_life),
            cluster.errors.to_string(),
            cluster.warnings.to_string(),
            cluster.not_read.to_string(),
        ];
        table.push(cells.map(Into::into));
    }
    table.without_blank_columns()
}

/// Groups the findings that have the same rule and words, in the order of first appearance.
pub fn same_problems<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<Vec<&'f Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let (mut by_text, mut by_diagnosis) = (HashMap::new(), HashMap::new());
    for it in findings {
        let index = *by_diagnosis.entry(Rc::as_ptr(&it.diagnosis)).or_insert_with(|| {
            let text = (it.rule.name, it.severity, it.new, &it.message, &it.fix, &it.doubt);
            *by_text.entry(text).or_insert(groups.len())
        });
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(it);
    }
    groups
}

/// Each place of one problem, with the clusters that have it there.
pub fn places<'f>(same: &[&'f Finding]) -> Vec<(&'f Finding, Vec<&'f str>)> {
    let mut places: Vec<(&Finding, Vec<&str>)> = Vec::new();
    let (mut by_place, mut by_diagnosis) = (HashMap::new(), HashMap::new());
    for &it in same {
        let index = *by_diagnosis.entry(Rc::as_ptr(&it.diagnosis)).or_insert_with(|| {
            *by_place
                .entry((&it.place.path, it.place.line, it.place.column))
                .or_insert(places.len())
        });
        if index == places.len() {
            places.push((it, Vec::new()));
        }
        places[index].1.push(&it.cluster);
    }
    places
}

pub fn names(clusters: &[&str]) -> String {
    match clusters.split_at_checked(MOST_NAMES) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => clusters.join(", "),
    }
}

/// One sentence for each thing that was taken for granted.
pub fn assumptions(clusters: &[ClusterSummary]) -> impl Iterator<Item = String> {
    let managed = Vec::from_iter(clusters.iter().filter(|it| it.managed).map(|it| &*it.name));
    let whose = if clusters.len() > 1 { format!(" of {}", names(&managed)) } else { String::new() };
    let provider = (!managed.is_empty()).then(|| {
        format!("A provider runs the control plane{whose}; its gates are assumed to be upstream's defaults.")
    });
    let emulated = clusters.iter().filter_map(|cluster| cluster.emulated);
    let emulation = |it| format!("The API server emulates {it}, and is assumed to go on doing so.");
    provider.into_iter().chain(emulated.map(emulation))
}
