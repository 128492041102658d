use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::clusters::{self, Clusters};
use super::fixing::Fixing;
use super::output::{self, Output};
use super::{Settings, Verdict};
use crate::check::{Finding, Report, Severity};
use crate::fleet::Checkout;
use crate::input::text::is_stdin;
use crate::input::walk::LOOP;
use crate::render::{self, diagnostic, github, sarif};
use crate::scan::Live;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gates check clusters/ monitoring/ --from 1.32 --to 1.33\n  \
    gates rule removed-gate   # explains the rule that a finding names")]
pub struct Args {
    #[command(flatten)]
    clusters: Clusters,

    /// Judge the whole repository, and report on and fix only the given paths; for a commit hook
    #[arg(long, requires = "paths", conflicts_with = "cluster")]
    changed: bool,

    /// What makes the exit code 1
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,

    /// Also exit 1 when something that might hold a usage was not read, or a name is unverified
    #[arg(long)]
    fail_on_unread: bool,

    /// Also list each removed name that was set aside, as in a comment, and why
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    fixing: Fixing,

    /// Also read a live cluster, with `kubectl get`; --from defaults to its version
    #[arg(long)]
    cluster: bool,

    /// The kubeconfig for --cluster
    #[arg(long, value_name = "FILE", requires = "cluster")]
    kubeconfig: Option<PathBuf>,

    /// The context for --cluster
    #[arg(long, value_name = "NAME", requires = "cluster")]
    context: Option<String>,

    /// The user that --cluster acts as
    #[arg(long = "as", value_name = "USER", requires = "cluster")]
    user: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FailOn {
    /// Any error
    Error,
    /// Any error or warning
    Warning,
    /// An error that was not already there at --from
    New,
}

impl FailOn {
    fn is_met_by(self, finding: &Finding) -> bool {
        match self {
            Self::Error => finding.severity == Severity::Error,
            Self::Warning => finding.severity >= Severity::Warning,
            Self::New => finding.severity == Severity::Error && finding.new,
        }
    }
}

pub fn run(mut args: Args, settings: &Settings) -> Result<Verdict> {
    let format = settings.output();
    args.fixing.validate(&args.clusters.paths, format)?;
    let live = args.cluster.then(|| Live::new(args.kubeconfig, args.context, args.user));
    if args.clusters.paths.is_empty() && live.is_none() && args.clusters.config(false)?.is_none() {
        return clusters::no_input("a PATH or --cluster");
    }
    let takes_fix = !args.cluster && !args.clusters.paths.iter().any(|path| is_stdin(path));
    if args.changed {
        args.clusters.changed = std::mem::take(&mut args.clusters.paths);
    }
    let (fleet, mut scan) = args.clusters.read(live, settings)?;
    if args.fail_on == FailOn::New
        && fleet.clusters.iter().any(|it| it.target.versions.from.is_none())
    {
        bail!("--fail-on new needs --from, to know what was already broken");
    }
    clusters::warn_of_data(
        &fleet,
        |catalog| fleet.targets_of(catalog).map(|target| target.versions.to.minor()).collect(),
        |catalog| Vec::from_iter(scan.kinds(&catalog.project)),
    );
    let (mut findings, fixed) = args.fixing.judge(&fleet, &mut scan, format)?;
    if args.explain {
        for (cluster, files) in fleet.with_files(&scan) {
            findings.extend(crate::check::explain(
                &files,
                &cluster.target,
                fleet.catalog(cluster),
            )?);
        }
        findings.retain(|finding| fleet.reports_on(finding.place.path.as_deref()));
    }
    let verification = fleet.verification(&scan)?;
    let report = Report { fixed, takes_fix, verification, ..fleet.report(scan, findings) };
    if args.fixing.diff {
        output::inform(&diagnostic::closing(&report));
    } else {
        show(&report, format)?;
    }
    let is_incomplete = report.skipped.iter().any(|unread| unread.reason != LOOP)
        || !report.verification.unverified.is_empty();
    let failed = report.findings.iter().any(|finding| args.fail_on.is_met_by(finding))
        || args.fail_on_unread && is_incomplete;
    Ok(if failed { Verdict::Failed } else { Verdict::Fine })
}

fn show(report: &Report, format: Output) -> Result<()> {
    output::print(&match format {
        Output::Table => diagnostic::text(report, output::width()),
        Output::Github => github::commands(report, &Checkout::here()?),
        Output::Json => render::json(report)?,
        Output::Sarif => render::json(&sarif::log(report, &Checkout::here()?))?,
        Output::Csv => diagnostic::rows(report)?.csv()?,
        Output::Markdown => diagnostic::brief(report).markdown(),
    });
    if !matches!(format, Output::Table | Output::Github) {
        output::inform(&diagnostic::closing(report));
    }
    Ok(())
}
