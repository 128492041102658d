//! The `feature_gates` of a component's `metadata.yaml`.

use anyhow::Result;
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::row::{Present, ReferenceRow};
use crate::read::value;

#[derive(Deserialize)]
struct Metadata {
    feature_gates: Vec<GateMetadata>,
}

/// Its `to_version` is when a removal is planned, which often slips.
#[derive(Deserialize)]
struct GateMetadata {
    id: Spanned<String>,
    stage: Spanned<String>,
    from_version: Option<Spanned<String>>,
}

pub fn recognises(text: &str) -> bool {
    text.lines().any(|line| line.trim_end() == "feature_gates:")
        && value::has_key(text, "id")
        && !text.contains("```")
}

pub fn rows(text: &str) -> Result<Vec<ReferenceRow>> {
    let row = |gate: &GateMetadata| {
        let from = gate.from_version.as_ref().map(|from| value::located(from, value::release));
        let stage = Some(value::located(&gate.stage, value::stage)?);
        Ok(ReferenceRow::of_lifetime(
            value::located(&gate.id, value::name)?,
            value::line(&gate.id),
            from.transpose()?.map(|release| release.minor),
            Present { stage, default: None },
        ))
    };
    value::yaml::<Metadata>(text)?.feature_gates.iter().map(row).collect()
}
