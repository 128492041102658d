use anyhow::{Result, bail};

use super::{Settings, Verdict, versions};
use crate::model::{Kind, Version};
use crate::query::diff::diff;
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates diff 1.32 1.34")]
pub struct Args {
    /// The older release: a minor, which means its newest known patch, or a full tag
    from: Version,

    /// The newer release
    to: Version,

    /// gate, kubeadm-gate, metric, flag, admission-plugin or api
    #[arg(long, value_parser = super::list::kind)]
    kind: Option<Kind>,
}

pub fn run(Args { from, to, kind }: Args, settings: &Settings) -> Result<Verdict> {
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
    let mut differences = diff(&catalog, from, to)?;
    differences.retain(|difference| kind.is_none_or(|kind| difference.kind == kind));
    let [from, to] = [from, to].map(|it| it.label(catalog.coverage.is_prerelease(it.minor())));
    settings
        .output()
        .show_rows(&differences, |page| render::diff::diff(page, &differences, &from, &to))?;
    Ok(Verdict::Fine)
}
