//! How the report names a release, so that the page never parses or compares a version.

use crate::model::Minor;
use crate::query::Catalog;

/// An index into the report's releases.
pub type Column = usize;

pub fn column(catalog: &Catalog, version: Minor) -> Column {
    catalog.coverage.versions().partition_point(|&earlier| earlier < version)
}
