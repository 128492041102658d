use std::path::Path;

use anyhow::{Context, Result, bail};

use super::clusters::Clusters;
use super::output::{self, Output};
use super::{Settings, Verdict, caniuse_files, history, versions};
use crate::fleet::Config;
use crate::model::{Kind, Minor, Releases, Version};
use crate::query::Catalog;
use crate::query::caniuse::{Features, supported};
use crate::render;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gates caniuse SidecarContainers hostUsers --from 1.30\n  gates caniuse charts/"
)]
pub struct Args {
    /// A gate, a field such as spec.hostUsers, or files and folders (- is standard input) [default: every feature that holds across the range]
    #[arg(value_name = "NAME|FIELD|PATH")]
    asked: Vec<String>,

    /// The oldest release [default: that of gates.toml, else the oldest that is supported]
    #[arg(long, value_name = "VERSION")]
    from: Option<Version>,

    /// The newest release [default: that of gates.toml, else the newest]
    #[arg(long, value_name = "VERSION")]
    to: Option<Version>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    settings.output().refuse_check_formats()?;
    let catalog = settings.catalog()?;
    let range = range(&args, &catalog, settings)?;
    versions::warn_of_gaps(&catalog, &range, &[Kind::Gate]);
    let (mut features, mut verdict) = (Features::new(&catalog), Verdict::Fine);
    let (paths, names): (Vec<_>, Vec<_>) =
        args.asked.iter().partition(|it| *it == "-" || Path::new(it).exists());
    for name in names {
        if add_name(&mut features, &catalog, name)? == Verdict::Failed {
            verdict = Verdict::Failed;
        }
    }
    let remarks = caniuse_files::add(&mut features, &paths, &range, settings)?;
    if args.asked.is_empty() {
        catalog.timelines_of(Kind::Gate)?.iter().try_for_each(|gate| features.add_name(gate))?;
        features.all.retain(|feature| feature.holds_across(&range));
    }
    settings.output().show_rows(&features.rows(&range), |page| {
        render::caniuse::caniuse(page, &features.all, &range, &catalog.coverage);
        page.gap();
        remarks.iter().for_each(|remark| page.line(remark));
    })?;
    if matches!(settings.output(), Output::Csv | Output::Json) {
        remarks
            .iter()
            .for_each(|remark| output::inform(&format!("note: {}\n", render::plain(remark))));
    }
    let all_hold = features.all.iter().all(|feature| feature.holds_across(&range));
    Ok(if all_hold { verdict } else { Verdict::Failed })
}

fn add_name(features: &mut Features, catalog: &Catalog, name: &str) -> Result<Verdict> {
    let (timelines, verdict) = history::find_all(catalog, &[name.to_owned()])?;
    if verdict == Verdict::Failed {
        output::inform(
            "note: nor is there such a file or folder; of a manifest's fields, only those that a gate guards are known\n",
        );
    }
    // A field can arrive later than its gate, so it is asked about itself.
    let mut guards = catalog.object_fields()?.called(name);
    guards.retain(|guard| timelines.iter().any(|it| guard.gates.contains(&it.subject.name)));
    let is_guarding = |gate: &String| guards.iter().any(|guard| guard.gates.contains(gate));
    features.add_field(&guards, &[])?;
    for timeline in timelines.iter().filter(|it| !is_guarding(&it.subject.name)) {
        features.add_name(timeline)?;
    }
    Ok(verdict)
}

/// An end that is not given is the usual one, unless that would leave no release.
fn range(args: &Args, catalog: &Catalog, settings: &Settings) -> Result<Vec<Minor>> {
    let given = Vec::from_iter(args.from.into_iter().chain(args.to));
    versions::warn_of_spelling(catalog, &given);
    given.iter().try_for_each(|version| versions::require(catalog, version.minor()))?;
    let (first, last) = match (args.from.map(Version::minor), args.to.map(Version::minor)) {
        (Some(from), Some(to)) if from > to => bail!("--from {from} is newer than --to {to}"),
        (Some(from), Some(to)) => (from, to),
        (from, to) => {
            let usual = usual_range(catalog, settings)?;
            let first = from.unwrap_or(usual.first.min(to.unwrap_or(usual.first)));
            (first, to.unwrap_or(usual.last.max(first)))
        }
    };
    let known = catalog.coverage.versions().iter().copied();
    Ok(known.filter(|version| (first..=last).contains(version)).collect())
}

/// What the clusters of `gates.toml` run and move to, else the supported releases.
fn usual_range(catalog: &Catalog, settings: &Settings) -> Result<Releases> {
    let mut minors = Vec::new();
    if Config::nearest()?.is_some() {
        let (fleet, _) = Clusters::default().read(None, settings)?;
        let moves = fleet.targets_of(catalog).map(|target| target.versions);
        minors.extend(moves.flat_map(|it| it.from.into_iter().chain([it.to])).map(Version::minor));
    }
    let configured = minors.iter().min().zip(minors.iter().max());
    configured
        .map(|(&first, &last)| Releases { first, last })
        .or_else(|| supported(catalog, chrono::Utc::now().date_naive()))
        .with_context(|| format!("the database holds no release of {}", catalog.project.name))
}
