//! Which defaults flip between two versions, for `check` and for `plan`.

use anyhow::Result;

use crate::model::{Kind, Stage, Version};
use crate::query::Catalog;
use crate::query::diff::{Difference, differences};

pub fn flips(catalog: &Catalog, kind: Kind, from: Version, to: Version) -> Result<Vec<Difference>> {
    let mut flips = Vec::new();
    for timeline in catalog.timelines_of(kind)? {
        // A gate that graduates and is removed on the way leaves its last default behind.
        let last =
            timeline.states.iter().rfind(|it| from.minor() < it.version && it.version < to.minor());
        let graduated = last.filter(|it| it.stage() == Some(Stage::Ga)).map(|it| it.version.into());
        if let Some(last) = timeline.state(to).map(|_| to).or(graduated) {
            flips.extend(differences(catalog, [&*timeline].into_iter(), from, last)?);
        }
    }
    flips.retain(|row| row.change.is_flip());
    Ok(flips)
}
