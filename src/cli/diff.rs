use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{Settings, Verdict, output, versions};
use crate::model::{Kind, Stage, Version, sig_slug};
use crate::query::Catalog;
use crate::query::diff::diff;
use crate::query::list::{Filter, runs_in};
use crate::render;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gates diff 1.32 1.34\n  gates diff 1.33 1.34 --stage ga --kind gate"
)]
pub struct Args {
    /// The older release: a minor, which means its newest known patch, or a full tag
    from: Version,

    /// The newer release
    to: Version,

    /// gate, kubeadm-gate, metric, flag, admission-plugin, api, field or value
    #[arg(long, value_parser = super::list::kind)]
    kind: Option<Kind>,

    /// Only what enters this stage: alpha, beta, ga or deprecated
    #[arg(long, value_parser = super::list::stage)]
    stage: Option<Stage>,

    /// The owning SIG, such as node or api-machinery
    #[arg(long)]
    sig: Option<String>,

    /// A component that has the name, such as kubelet
    #[arg(long)]
    component: Option<String>,
}

pub fn run(
    Args { from, to, kind, stage, sig, component }: Args,
    settings: &Settings,
) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    versions::warn_of_spelling(&catalog, &[from, to]);
    if from > to {
        bail!("{from} is newer than {to}; give the older release first: gates diff {to} {from}");
    }
    let mut minors = vec![from.minor(), to.minor()];
    minors.dedup();
    minors.iter().rev().try_for_each(|&minor| versions::require(&catalog, minor))?;
    let kinds = kind.map_or_else(|| versions::kinds(&catalog), |kind| vec![kind]);
    versions::warn_of_gaps(&catalog, &minors, &kinds);
    let filter =
        Filter { kind, stage, sig: sig.as_deref().map(sig_slug), component, ..Filter::default() };
    let differences = diff(&catalog, from, to, &filter)?;
    if differences.is_empty() {
        warn_of_unknown_owner(&catalog, &filter)?;
    }
    let [from, to] = [from, to].map(|it| it.label(catalog.coverage.is_prerelease(it.minor())));
    settings
        .output()
        .show_rows(&differences, |page| render::diff::diff(page, &differences, &from, &to))?;
    Ok(Verdict::Fine)
}

/// A misspelt SIG or component would read as "nothing changed".
fn warn_of_unknown_owner(catalog: &Catalog, filter: &Filter) -> Result<()> {
    let timelines = [catalog.timelines()?, catalog.start_up_timelines()?].concat();
    let sorted = |names: BTreeSet<&String>| Vec::from_iter(names.into_iter().cloned());
    let sigs = sorted(timelines.iter().flat_map(|it| &it.details.sig).collect());
    let components = sorted(timelines.iter().flat_map(|it| &it.details.components).collect());
    let unknown = [
        ("SIG", filter.sig.as_ref().filter(|it| !sigs.contains(it)), &sigs),
        (
            "component",
            filter.component.as_ref().filter(|it| !runs_in(&components, it)),
            &components,
        ),
    ];
    for (what, name, known) in unknown {
        if let Some(name) = name {
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            output::warn(&format!("no {what} is called {name:?}; the data has {known}"));
        }
    }
    Ok(())
}
