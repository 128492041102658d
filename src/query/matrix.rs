//! The export with a row for each name and a column for each release.

use serde_json::{Map, Value};

use super::Catalog;
use crate::model::{Basis, Minor, Standing, State, Timeline};

const LEADING_COLUMNS: [&str; 3] = ["project", "kind", "name"];

pub struct Matrix {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<String>>>,
}

impl Matrix {
    pub fn new<'a>(catalog: &Catalog, timelines: impl Iterator<Item = &'a Timeline>) -> Self {
        let versions = catalog.coverage.versions();
        let timelines: Vec<&Timeline> = timelines.collect();
        let has_owners = timelines.iter().any(|timeline| timeline.subject.kind.is_start_up());
        let row = |timeline: &Timeline| {
            let subject = &timeline.subject;
            let leading =
                [catalog.project.name.clone(), subject.kind.to_string(), subject.name.clone()];
            let cells = versions.iter().map(|&version| cell(timeline, version));
            let owner = has_owners.then(|| subject.owner());
            leading.map(Some).into_iter().chain(owner).chain(cells).collect()
        };
        let leading =
            LEADING_COLUMNS.into_iter().chain(has_owners.then_some("component")).map(str::to_owned);
        Self {
            columns: leading.chain(versions.iter().map(Minor::to_string)).collect(),
            rows: timelines.into_iter().map(row).collect(),
        }
    }

    /// Each row as an object, keyed by column.
    pub fn objects(&self) -> Vec<Map<String, Value>> {
        let object = |row: &Vec<Option<String>>| {
            self.columns.iter().cloned().zip(row.iter().cloned().map(Value::from)).collect()
        };
        self.rows.iter().map(object).collect()
    }
}

/// Empty before a subject's first release, and after the one that removed it.
fn cell(timeline: &Timeline, version: Minor) -> Option<String> {
    let (words, basis) = match timeline.standing(version) {
        Standing::Present(state) => (in_words(state), state.basis()),
        Standing::Removed { since, basis } if since == version => ("removed".to_owned(), basis),
        Standing::Unknown if timeline.states.first()?.version < version => {
            return Some("unknown".to_owned());
        }
        _ => return None,
    };
    Some(if basis == Basis::Inferred { format!("{words} (inferred)") } else { words })
}

fn in_words(state: &State) -> String {
    let words = [
        Some(state.stage().map_or("present", <&str>::from)),
        state.default_value().map(|on| if on { "on" } else { "off" }),
        (state.is_locked() == Some(true)).then_some("locked"),
        state.deprecated_in.filter(|fact| fact.value <= state.version).map(|_| "deprecated"),
        (state.is_served() == Some(false)).then_some("not served"),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
