use anyhow::{Result, bail};

use super::{Settings, Verdict, versions};
use crate::model::{Kind, Stage, Version, sig_slug};
use crate::query::diff::diff;
use crate::query::list::Filter;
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
    let [from, to] = [from, to].map(|it| it.label(catalog.coverage.is_prerelease(it.minor())));
    settings
        .output()
        .show_rows(&differences, |page| render::diff::diff(page, &differences, &from, &to))?;
    Ok(Verdict::Fine)
}
