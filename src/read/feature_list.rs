//! Upstream's `versioned_feature_list.yaml`: every gate of a branch, with the stages it has had.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::value;
use crate::model::{
    Claim, Document, Format, Kind, Minor, Observation, Reach, Release, SourceId, Statement, Subject,
};

/// The list names gates by their Go identifiers, and a few of those differ from the flag's names.
const GO_IDENTIFIERS: &str = include_str!("../../data/go-identifiers.csv");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedGate {
    name: Spanned<String>,
    versioned_specs: Vec<Spec>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    default: bool,
    #[serde(default)]
    lock_to_default: bool,
    pre_release: Spanned<String>,
    version: Spanned<String>,
}

/// The name of the Kubernetes gate that has this Go constant.
pub fn gate_of_identifier(identifier: &str) -> &str {
    let mut rows = GO_IDENTIFIERS.lines();
    rows.find_map(|row| row.strip_prefix(identifier)?.strip_prefix(',')).unwrap_or(identifier)
}

pub fn recognises(text: &str) -> bool {
    value::has_key(text, "versionedSpecs") && !text.contains("```")
}

/// Without a `branch`, the list is taken to be of the newest version that it names.
pub fn read(text: &str, path: &str, branch: Option<Minor>) -> Result<Vec<Document>> {
    let gates: Vec<ListedGate> = value::yaml(text)?;
    let specs = || gates.iter().flat_map(|gate| &gate.versioned_specs);
    // "1.0" stands for behaviour that is older than its gate, unless the project came to it from 0.x.
    let from_zero =
        specs().any(|it| it.version.value.starts_with("0.") && it.version.value != "0.0");
    let is_placeholder =
        |spec: &Spec| spec.version.value == "0.0" || spec.version.value == "1.0" && !from_zero;
    let histories =
        gates.iter().map(|gate| history(gate, is_placeholder)).collect::<Result<Vec<_>>>()?;
    let named = || histories.iter().flatten().map(|&(version, _)| version);
    let branch = branch.or(named().max()).context("the list dates no gate; pass --release")?;
    let mut document =
        Document::new(SourceId::new(Format::FeatureList, Some(Release::branch(branch)), ""), path);
    document.source.covers = vec![Kind::Gate];
    document.source.span = Some((named().fold(branch, Minor::min), branch));
    for (gate, history) in
        gates.iter().zip(&histories).filter(|(gate, _)| !Subject::is_switch(&gate.name.value))
    {
        let written = value::located(&gate.name, value::name)?;
        let subject = Subject::new(Kind::Gate, gate_of_identifier(&written));
        let mut observe = |from: Minor, spec: &Spec, reach: Reach, introduces: bool| {
            let stage = value::located(&spec.pre_release, |stage| {
                value::stage(if stage.is_empty() { "ga" } else { stage })
            })?;
            let seen = Observation {
                reach,
                introduces,
                stage: Some(stage),
                default: Some(spec.default),
                locked: Some(spec.lock_to_default),
                ..Observation::default()
            };
            let claim = Claim::new(
                subject.clone(),
                Some(Release::first(from)),
                value::line(&spec.version),
                Statement::Observation(seen),
            );
            document.claims.push(Claim { written: written.clone(), ..claim });
            anyhow::Ok(())
        };
        let mut dated = one_for_each_minor(history);
        dated.retain(|(version, _)| *version <= branch);
        let placeholder = gate
            .versioned_specs
            .iter()
            .find(|spec| is_placeholder(spec) && spec.pre_release.value != "PreAlpha");
        for (index, &(from, spec)) in dated.iter().enumerate() {
            let through =
                dated.get(index + 1).and_then(|(next, _)| next.previous()).unwrap_or(branch);
            observe(from, spec, Reach::Through(through), index == 0 && placeholder.is_none())?;
        }
        if let Some(spec) = placeholder
            && dated.is_empty()
        {
            observe(branch, spec, Reach::Release, false)?;
        }
    }
    Ok(vec![document])
}

/// Of two specs for one version, the second needs that version as the minimum compatibility
/// version, which by default is the minor before. So it holds from the next minor.
fn one_for_each_minor<'a>(history: &[(Minor, &'a Spec)]) -> Vec<(Minor, &'a Spec)> {
    let mut specs = BTreeMap::new();
    for same in history.chunk_by(|a, b| a.0 == b.0) {
        let (version, first) = same[0];
        specs.insert(version, first);
        specs.extend(same[1..].last().map(|&(_, second)| (version.next(), second)));
    }
    specs.into_iter().collect()
}

/// The dated specs, oldest first.
fn history(
    gate: &ListedGate,
    is_placeholder: impl Fn(&Spec) -> bool,
) -> Result<Vec<(Minor, &Spec)>> {
    if gate.versioned_specs.is_empty() {
        bail!("line {}: {} has no versionedSpecs", value::line(&gate.name), gate.name.value);
    }
    let dated = gate
        .versioned_specs
        .iter()
        .filter(|spec| !is_placeholder(spec) && spec.pre_release.value != "PreAlpha");
    let mut specs = dated
        .map(|spec| Ok((value::located(&spec.version, value::release)?.minor, spec)))
        .collect::<Result<Vec<_>>>()?;
    specs.sort_by_key(|&(version, _)| version);
    Ok(specs)
}
