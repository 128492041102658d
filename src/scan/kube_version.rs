//! The releases of Kubernetes that a Helm chart says it runs on.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::input::text;
use crate::model::Minor;
use crate::read::value::yaml;

/// A chart's `kubeVersion`.
pub struct Promise {
    pub constraint: String,
    /// `None` when it has no lower bound.
    pub oldest: Option<Minor>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chart {
    kube_version: Option<String>,
}

/// The nearest `Chart.yaml` above a file.
pub fn chart_of(file: &str) -> Option<String> {
    let charts = Path::new(file).ancestors().skip(1).map(|folder| folder.join("Chart.yaml"));
    charts.into_iter().find(|chart| chart.is_file()).map(|chart| text::label(&chart))
}

pub fn promise(path: &str) -> Result<Option<Promise>> {
    let chart: Chart = text::load(Path::new(path))
        .and_then(|it| yaml(&it))
        .with_context(|| format!("cannot read {path}"))?;
    let constraint = chart.kube_version.filter(|it| !it.trim().is_empty());
    Ok(constraint.map(|constraint| Promise { oldest: oldest(&constraint), constraint }))
}

/// The least lower bound among the alternatives of `>=1.25.0-0 <1.30 || ^1.32`.
fn oldest(constraint: &str) -> Option<Minor> {
    let lower_bound = |alternative: &str| {
        let mut words = alternative.split([' ', ',']).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let version = word.trim_start_matches(['<', '>', '=', '!', '^', '~']);
            let version = if version.is_empty() { words.next()? } else { version };
            if !word.starts_with(['<', '!']) {
                let mut numbers = version.trim_start_matches('v').split(['.', '-']);
                return Some(Minor::new(
                    numbers.next()?.parse().ok()?,
                    numbers.next()?.parse().ok()?,
                ));
            }
        }
        None
    };
    constraint.split("||").map(lower_bound).min().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_gives_its_lower_bound() {
        for constraint in [
            ">=1.25.0-0",
            ">= v1.25",
            "< 1.30, >1.25.2",
            "^1.32 || 1.25.x",
            "1.25 - 1.29",
            "~1.25-0",
        ] {
            assert_eq!(oldest(constraint), Some(Minor::new(1, 25)), "{constraint}");
        }
        for constraint in ["<1.30", "*", "^1.32 || < 1.20", "1.x"] {
            assert_eq!(oldest(constraint), None, "{constraint}");
        }
    }
}
