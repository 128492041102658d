//! A gate that stays on while the API version that it needs changes.

use anyhow::Result;
use serde::Serialize;

use crate::model::{ApiNeed, Format, Minor, Need};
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
    let earlier = catalog.needs(Format::GateApis, from)?;
    let moved = |(gate, need): (String, Need)| {
        let Need::Api(ApiNeed { any_of, fails }) = need else { return None };
        let (_, Need::Api(old)) = earlier.iter().find(|(name, _)| *name == gate)? else {
            return None;
        };
        let before = old.any_of.iter().find(|api| !any_of.contains(api))?.clone();
        Some(ApiMove { gate, before, after: any_of.into_iter().next()?, fails })
    };
    Ok(catalog.needs(Format::GateApis, to)?.into_iter().filter_map(moved).collect())
}
