//! What `check` and `plan` say of names whose verdict is only carried forward.

use std::collections::{BTreeMap, BTreeSet};

use super::text::{first_few, or_blank};
use crate::check::Unverified;

/// JSON has them all.
const MOST_NAMES: usize = 12;

/// One sentence for each release, kind and component, with the names of all clusters.
pub fn sentences<'u>(rows: impl IntoIterator<Item = &'u Unverified>) -> Vec<String> {
    let mut groups: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for row in rows {
        let names = groups.entry((row.version, row.kind, &row.component)).or_default();
        names.extend(row.names.iter().map(String::as_str));
    }
    let sentences = groups.into_iter().map(|((version, kind, component), names)| {
        format!(
            "{version} has no full table of {}{}s, so these are judged by other releases and the notes: {}",
            or_blank(component.as_ref().map(|name| format!("{name}'s "))),
            kind.noun(),
            first_few(Vec::from_iter(names), MOST_NAMES).join(", ")
        )
    });
    sentences.collect()
}
