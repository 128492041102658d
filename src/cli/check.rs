use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use super::output::{self, Output};
use super::{Settings, Verdict, versions};
use crate::check::{self, Finding, Report, Severity, Target};
use crate::model::Minor;
use crate::query::Catalog;
use crate::render::{self, diagnostic, github, sarif};
use crate::scan::{self, Cluster, Scan};

/// Find the feature gates and metrics in your files that a version refuses or stops serving
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates check clusters/ monitoring/ --from 1.32 --to 1.33")]
pub struct Args {
    /// Files and folders; - is standard input
    #[arg(value_name = "PATH", required_unless_present = "cluster")]
    paths: Vec<PathBuf>,

    /// The version to check against
    #[arg(long, value_name = "VERSION")]
    to: Minor,

    /// The version that runs now; adds the defaults that flip, and tells what is new
    #[arg(long, value_name = "VERSION")]
    from: Option<Minor>,

    /// What makes the exit code 1
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,

    /// Say nothing of this gate or metric; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Also read a live cluster, with `kubectl get`; --from defaults to its version
    #[arg(long)]
    cluster: bool,

    /// The kubeconfig for --cluster
    #[arg(long, value_name = "FILE", requires = "cluster")]
    kubeconfig: Option<PathBuf>,

    /// The context for --cluster
    #[arg(long, value_name = "NAME", requires = "cluster")]
    context: Option<String>,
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

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    versions::require(&catalog, args.to)?;
    let cluster =
        args.cluster.then_some(Cluster { kubeconfig: args.kubeconfig, context: args.context });
    let asked = cluster.as_ref().filter(|_| args.from.is_none() && catalog.project.is_kubernetes());
    let from = asked.map(Cluster::version).transpose()?.or(args.from);
    if args.fail_on == FailOn::New && from.is_none() {
        bail!("--fail-on new needs --from, to know what was already broken");
    }
    if let Some(from) = from {
        if from > args.to {
            bail!("{from} is newer than {}; check looks forward, from --from to --to", args.to);
        }
        versions::require(&catalog, from)?;
    }
    let scan = read(&args.paths, cluster.as_ref(), &catalog)?;
    versions::warn_of_gaps(&catalog, &[args.to], &Vec::from_iter(scan.kinds(&catalog.project)));
    versions::warn_if_stale(&catalog);
    let target = Target { from, to: args.to, ignore: args.ignore };
    let findings = check::check(&Vec::from_iter(&scan.files), &target, &catalog)?;
    let report = Report::new(scan, &catalog.project, findings, from, args.to);
    show(&report, settings.output())?;
    let failed = report.findings.iter().any(|finding| args.fail_on.is_met_by(finding));
    Ok(if failed { Verdict::Failed } else { Verdict::Fine })
}

/// Reading nothing, be it from the paths or from the cluster, must not pass for a clean result.
fn read(paths: &[PathBuf], cluster: Option<&Cluster>, catalog: &Catalog) -> Result<Scan> {
    let scanner = scan::Scanner::new(&[(&catalog.project, catalog.subjects()?)]);
    let mut scan = Scan::default();
    if !paths.is_empty() {
        scan.extend(scan::scan_paths(paths, &scanner)?.or_nothing_read("the given paths")?);
    }
    if let Some(cluster) = cluster {
        scan.extend(cluster.scan(&catalog.project, &scanner)?.or_nothing_read("the cluster")?);
    }
    Ok(scan)
}

fn show(report: &Report, format: Output) -> Result<()> {
    output::print(&match format {
        Output::Table => return output::print(&diagnostic::text(report)),
        Output::Github => return output::print(&github::commands(report)),
        Output::Json => render::json(report)?,
        Output::Sarif => render::json(&sarif::log(report))?,
        Output::Csv => diagnostic::rows(report)?.csv()?,
        Output::Markdown => diagnostic::brief(report).markdown(),
    })?;
    output::inform(&diagnostic::closing(report));
    Ok(())
}
