//! Which defaults flip between two versions, for `check` and for `plan`.

use anyhow::Result;

use crate::model::{Kind, Minor, Stage};
use crate::query::Catalog;
use crate::query::diff::{Difference, differences};

pub fn flips(catalog: &Catalog, kind: Kind, from: Minor, to: Minor) -> Result<Vec<Difference>> {
    let mut flips = Vec::new();
    for timeline in catalog.timelines_of(kind)? {
        // A gate that graduates and is removed on the way leaves its last default behind.
        let last = timeline.states.iter().rfind(|it| from < it.version && it.version <= to);
        if let Some(last) = last.filter(|it| it.version == to || it.stage() == Some(Stage::Ga)) {
            flips.extend(differences(catalog, [&*timeline].into_iter(), from, last.version));
        }
    }
    flips.retain(|row| row.change.is_flip());
    Ok(flips)
}
