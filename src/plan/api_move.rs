//! A gate that stays on while the API version that it needs changes.

use anyhow::Result;
use serde::Serialize;

use crate::model::{ApiNeed, Minor};
use crate::query::Catalog;

#[derive(Serialize)]
pub struct ApiMove {
    pub gate: String,
    pub before: String,
    pub after: String,
    /// Without the new one kube-apiserver exits or never gets ready.
    pub fails: bool,
}

pub fn api_moves(catalog: &Catalog, from: Minor, to: Minor) -> Result<Vec<ApiMove>> {
    let earlier = catalog.api_needs(from)?;
    let moved = |(gate, ApiNeed { any_of, fails }): (String, ApiNeed)| {
        let (_, old) = earlier.iter().find(|(name, _)| *name == gate)?;
        let before = old.any_of.iter().find(|api| !any_of.contains(api))?.clone();
        Some(ApiMove { gate, before, after: any_of.into_iter().next()?, fails })
    };
    Ok(catalog.api_needs(to)?.into_iter().filter_map(moved).collect())
}
