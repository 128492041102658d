//! The part of `caniuse` that reads manifests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::{Settings, output};
use crate::fleet::{self, Asked, Goal, Request};
use crate::model::{Guard, Minor};
use crate::query::Catalog;
use crate::query::caniuse::{Feature, Features, Use};
use crate::render::count;
use crate::scan::document::GuardedField;
use crate::scan::{Content, kube_version};

/// Adds the features that the files use, and returns what there is to say of them as a whole.
pub fn add(
    features: &mut Features,
    paths: &[&String],
    range: &[Minor],
    settings: &Settings,
) -> Result<Vec<String>> {
    let ([_, ..], Some(&last)) = (paths, range.last()) else { return Ok(Vec::new()) };
    let request = Request {
        paths: paths.iter().map(PathBuf::from).collect(),
        asked: Asked { from: Some(last.into()), to: Some(Goal::Exactly(last.into())) },
        ..Request::default()
    };
    let open = |project: &str| Catalog::new(settings.database()?, project);
    let (_, scan) = fleet::read(&request, open(&settings.project)?, open)?;
    let mut uses = Vec::new();
    for file in scan.files.iter().filter(|file| !file.usages.guarded.is_empty()) {
        collect(&file.usages.guarded, &file.path, &*file.content()?, &mut uses);
    }
    uses.iter()
        .try_for_each(|(guards, places)| features.add_field(&Vec::from_iter(*guards), places))?;
    scan.skipped
        .iter()
        .for_each(|it| output::warn(&format!("not read: {}: {}", it.path, it.reason)));
    if uses.is_empty() {
        return Ok(vec![format!(
            "No field that a gate guards is used in {}.",
            count(scan.files_read, "file")
        )]);
    }
    Ok(oldest_version(features).into_iter().chain(broken_promises(features)).collect())
}

/// Groups the places by the guards that they meet.
fn collect<'s>(
    fields: &'s [GuardedField],
    path: &str,
    content: &Content,
    uses: &mut Vec<(&'s [Guard], Vec<Use>)>,
) {
    for GuardedField { item, guards, inner } in fields {
        let (line, is_conditional) = (content.line_of(item.site.name.start), item.site.conditional);
        let place = Use { path: path.to_owned(), line, is_conditional, default_since: None };
        match uses.iter_mut().find(|(known, _)| known == guards) {
            _ if content.is_ignored(item.site.name.start) => {}
            Some((_, places)) => places.push(place),
            None => uses.push((guards, vec![place])),
        }
        collect(inner, path, content, uses);
    }
}

/// Sorts the use that needs the newest release last.
fn lateness((_, place): &(&Feature, &Use)) -> (bool, Option<Minor>) {
    (place.default_since.is_none(), place.default_since)
}

fn oldest_version(features: &Features) -> Option<String> {
    let (feature, place) = features.certain_uses().max_by_key(lateness)?;
    let has_conditions = features.all.iter().flat_map(|it| &it.places).any(|it| it.is_conditional);
    let scope = if has_conditions { "All that no condition guards" } else { "All of it" };
    Some(match place.default_since {
        Some(version) => format!("{scope} works by default from {version}."),
        None => {
            format!("{} does not work by default even in the newest release.", feature.subject.name)
        }
    })
}

/// The charts whose `kubeVersion` admits a release in which they do not work by default.
fn broken_promises(features: &Features) -> Vec<String> {
    let mut charts: BTreeMap<String, Vec<(&Feature, &Use)>> = BTreeMap::new();
    for found in features.certain_uses() {
        if let Some(chart) = kube_version::chart_of(&found.1.path) {
            charts.entry(chart).or_default().push(found);
        }
    }
    let remark = |(chart, uses): (String, Vec<_>)| {
        let promise = kube_version::promise(&chart);
        let promise = promise.inspect_err(|error| output::warn(&format!("{error:#}"))).ok()??;
        let (feature, place) = uses.into_iter().max_by_key(lateness)?;
        let works = match place.default_since {
            Some(version) if Some(version) <= promise.oldest => return None,
            Some(version) => format!("works by default only from {version}"),
            None => "does not work by default".to_owned(),
        };
        let (constraint, name, place) =
            (promise.constraint, &feature.subject.name, place.location());
        Some(format!("{chart} promises kubeVersion {constraint}, but {name} ({place}) {works}."))
    };
    charts.into_iter().filter_map(remark).collect()
}
