use anyhow::Result;
use clap::builder::BoolishValueParser;

use super::{Settings, Verdict, versions};
use crate::model::{Kind, Stage, Version, sig_slug};
use crate::query::list::{Filter, list};
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates list --at 1.34 --kind gate --stage beta --default off")]
pub struct Args {
    /// A minor, which means its newest known patch, or a full tag [default: the newest]
    #[arg(long, value_name = "VERSION")]
    at: Option<Version>,

    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Part of a name, in any letter case; or a whole name with * and ?
    pattern: Option<String>,

    /// gate, kubeadm-gate, metric, flag, admission-plugin, api, field or value
    #[arg(long, value_parser = kind)]
    kind: Option<Kind>,

    /// alpha, beta, ga or deprecated
    #[arg(long, value_parser = stage)]
    stage: Option<Stage>,

    /// The owning SIG, such as node or api-machinery
    #[arg(long)]
    sig: Option<String>,

    /// A component that reads the gate or serves the metric, such as kubelet
    #[arg(long)]
    component: Option<String>,

    /// Gates that are on, or off, by default
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    default: Option<bool>,

    /// Gates that are locked to their default, or with false, those that are not
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    locked: Option<bool>,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        let FilterArgs { pattern, kind, stage, sig, component, default, locked } = args;
        Self { kind, stage, sig: sig.as_deref().map(sig_slug), component, default, locked, pattern }
    }
}

pub fn kind(text: &str) -> Result<Kind, &'static str> {
    text.to_lowercase()
        .trim_end_matches('s')
        .parse()
        .map_err(|_| "use gate, kubeadm-gate, metric, flag, admission-plugin, api, field or value")
}

pub fn stage(text: &str) -> Result<Stage, &'static str> {
    text.parse().map_err(|_| "use alpha, beta, ga or deprecated")
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    let version = args.at.map_or_else(|| versions::newest(&catalog).map(Version::from), Ok)?;
    versions::warn_of_spelling(&catalog, &[version]);
    versions::require(&catalog, version.minor())?;
    versions::warn_of_gaps(
        &catalog,
        &[version.minor()],
        &args.filter.kind.map_or_else(|| versions::kinds(&catalog), |kind| vec![kind]),
    );
    let entries = list(&catalog, version, &args.filter.into())?;
    settings.output().show_rows(&entries, |page| {
        render::list::list(
            page,
            &entries,
            &version.label(catalog.coverage.is_prerelease(version.minor())),
        )
    })?;
    Ok(Verdict::Fine)
}
