//! Whether a fix for some clusters is safe for the others that read the file.

use anyhow::Result;

use crate::check::{Finding, Remedy};
use crate::fleet::{Cluster, Fleet};
use crate::model::{Kind, Subject, Version};
use crate::query::Catalog;
use crate::scan::ScannedFile;

/// How the fix changes the behaviour of a cluster that did not ask for it, if it may.
pub fn side_effect(
    fleet: &Fleet,
    asking: &[&Finding],
    clusters: &[&Cluster],
    file: &ScannedFile,
) -> Result<Option<String>> {
    let asks = |cluster: &&Cluster| asking.iter().any(|it| *it.cluster == cluster.target.name);
    let Some(catalog) = clusters.iter().copied().find(asks).map(|it| fleet.catalog(it)) else {
        return Ok(None);
    };
    let project = &catalog.project;
    let ours = clusters.iter().copied().filter(|it| fleet.catalog(it).project == *project);
    let (agreeing, others): (Vec<&Cluster>, Vec<&Cluster>) = ours.partition(asks);
    let moves = others.iter().map(|it| (&it.target.name, it.target.versions));
    // Of a cluster that `--only` leaves out, the running version is all that is known.
    let readers = fleet.readers.get(&file.path).into_iter().flatten();
    let readers =
        readers.filter(|it| it.project == project.name).map(|it| (&it.cluster, it.running));
    let versions = moves.flat_map(|(name, it)| [(name, it.running), (name, it.to)]).chain(readers);
    for (cluster, version) in versions {
        let is_judged = agreeing.iter().any(|it| it.target.versions.running == version);
        if !is_judged && !is_harmless(asking[0], file, catalog, version)? {
            return Ok(Some(format!(
                "{cluster} reads this file too, and on {version} the edit may change what it does"
            )));
        }
    }
    Ok(None)
}

fn is_harmless(
    finding: &Finding,
    file: &ScannedFile,
    catalog: &Catalog,
    at: Version,
) -> Result<bool> {
    let timeline = |kind: Kind, name: &str| catalog.timeline(&Subject::new(kind, name));
    Ok(match &finding.fix.remedy {
        Remedy::Keep(_) | Remedy::DropPrefix(_) | Remedy::SetValue(_) | Remedy::Advice(_) => true,
        Remedy::Respell(name) => {
            timeline(finding.kind, name)?.is_some_and(|it| it.state(at).is_some())
        }
        Remedy::Rename(name) => timeline(Kind::Metric, name)?.is_some_and(|it| it.is_served(at)),
        Remedy::Add(_) | Remedy::EnableApi(_) | Remedy::Either(_) => false,
        Remedy::Delete => {
            let mut settings = file.usages.gates.iter().flat_map(|list| &list.settings);
            let setting = settings.find(|it| it.site.name == finding.site.name);
            let value = setting.and_then(|it| it.value.as_bool());
            let timeline = timeline(finding.kind, &finding.name)?;
            let state = timeline.as_ref().and_then(|it| it.state(at));
            state.is_none_or(|state| value.is_some() && state.default_value() == value)
        }
    })
}
