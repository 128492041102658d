use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Settings, Verdict, output};
use crate::import::{self, Destination};
use crate::model::{KUBERNETES, Minor};
use crate::query::Catalog;
use crate::sync::{self, BaseUrl, SyncRequest, UPSTREAM};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates sync --base-url https://mirror.example.com/github-raw/")]
pub struct Args {
    /// A mirror, laid out like the upstream host
    #[arg(long, value_name = "URL", default_value = UPSTREAM)]
    base_url: BaseUrl,

    /// Fetch only this release and newer ones
    #[arg(long, value_name = "VERSION")]
    since: Option<Minor>,

    /// How long to wait for the server to answer; a whole download may take four times this
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    settings.output().refuse_check_formats()?;
    let project = settings.target_project();
    if !project.is_kubernetes() {
        bail!(
            "sync knows the files of Kubernetes only; use `gates import --project {} PATH`",
            project.name
        );
    }
    let path = settings.database_path()?;
    let downloads =
        settings.database()?.map(|database| database.downloads()).transpose()?.unwrap_or_default();
    let newest_known = Catalog::new(None, KUBERNETES)?
        .coverage
        .newest()
        .context("this build has no built-in facts")?;
    if let Some(since) = args.since.filter(|since| since.major != newest_known.major) {
        bail!("--since {since} is not a Kubernetes release");
    }
    let request = SyncRequest {
        base_url: &args.base_url,
        timeout: Duration::from_secs(args.timeout.into()),
        since: args.since,
        newest_known,
        database: &path,
        downloads: &downloads,
    };
    let progress = output::progress("Downloading");
    let summary = sync::sync(&request, &progress, |batch| {
        progress.suspend(|| batch.warnings.iter().for_each(|warning| output::warn(warning)));
        progress.set_message("Mining and saving");
        import::apply(
            batch,
            &Destination { database: &path, project: &project, with_builtin: true },
        )
    })?;
    drop(progress);
    super::import::show_summary(&summary, settings)
}
