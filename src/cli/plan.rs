use anyhow::{Result, bail};

use super::clusters::{self, Clusters};
use super::output::{self, Output};
use super::{Settings, Verdict, versions};
use crate::check::Versions;
use crate::fleet::Goal;
use crate::plan::{plan, tasks};
use crate::query::diff::Change;
use crate::render::{self, Table};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates plan --from 1.32 --to 1.35 clusters/ -o markdown")]
pub struct Args {
    #[command(flatten)]
    clusters: Clusters,

    /// A ticket to hand on: what breaks, the hazards, and the flips that matter
    #[arg(long)]
    brief: bool,
}

pub fn run(Args { clusters, brief }: Args, settings: &Settings) -> Result<Verdict> {
    if let (Some(from), Some(Goal::Exactly(to))) = (clusters.from, clusters.to)
        && Versions::between(from, to).is_rollback()
    {
        bail!(
            "--from {from} is newer than --to {to}; a plan goes forward, and `gates check` judges a rollback"
        );
    }
    if clusters.paths.is_empty() && clusters.from.is_none() && clusters.config(false)?.is_none() {
        return clusters::no_input("--from and --to");
    }
    let (fleet, scan) = clusters.read(None, settings)?;
    if fleet.clusters.iter().any(|cluster| cluster.target.versions.from.is_none()) {
        bail!("no file declares the version that runs now; give --from VERSION");
    }
    let mut plan = plan(&fleet, &scan)?;
    if brief {
        plan.hops
            .iter_mut()
            .for_each(|hop| hop.changes.retain(|it| it.change == Change::DefaultChanged));
    }
    clusters::warn_of_data(
        &fleet,
        |catalog| {
            plan.hops
                .iter()
                .filter(|it| it.project == catalog.project.name)
                .map(|it| it.to)
                .collect()
        },
        versions::kinds,
    );
    for cluster in
        plan.clusters.iter().filter(|it| it.files > 0 && plan.hops_of(&it.name).next().is_none())
    {
        let whose =
            if plan.clusters.len() > 1 { format!(" of {}", cluster.name) } else { String::new() };
        output::warn(&format!(
            "with no hop the files{whose} were not judged; use `gates check --to {}`",
            cluster.to
        ));
    }
    if settings.output() == Output::Csv {
        plan.skipped.iter().for_each(|skipped| {
            output::warn(&format!("not read: {}: {}", skipped.path, skipped.reason))
        });
        let carried = plan.hops.iter().flat_map(|hop| &hop.unverified);
        for sentence in render::unverified::sentences(carried) {
            output::warn(&format!("unverified: {sentence}"));
        }
    }
    let flat = || {
        let names = plan.clusters.iter().map(|cluster| &cluster.name);
        let rows: Vec<_> =
            names.flat_map(|name| plan.hops_of(name).flat_map(|hop| tasks(hop, name))).collect();
        Table::of(&rows)
    };
    settings.output().show(&plan, flat, |page| render::plan::plan(page, &plan, brief))?;
    Ok(if plan.has_errors() { Verdict::Failed } else { Verdict::Fine })
}
