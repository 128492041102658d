use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::{Settings, Verdict, output};
use crate::model::Release;
use crate::probe::{ProbeRequest, probe};
use crate::render::Table;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gates probe kubernetes/server/bin --out tables && gates import tables"
)]
pub struct Args {
    /// Binaries, or folders that hold them; they are run with --help or --version only
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Where to write the tables
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    /// The release of a binary that does not say its own, as kubeadm on its own does not
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,

    /// How long to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    settings.output().refuse_check_formats()?;
    let catalog = settings.catalog()?;
    let progress = output::progress("Asking");
    let outcome = probe(&ProbeRequest {
        paths: &args.paths,
        out: &args.out,
        release: args.release,
        timeout: Duration::from_secs(args.timeout),
        known: &[catalog.subjects(), catalog.start_up_subjects()].concat(),
        progress: &progress,
    })?;
    drop(progress);
    outcome.unlearned.iter().for_each(|text| output::warn(&format!("not learned: {text}")));
    outcome.failures.iter().for_each(|text| output::complain(text));
    let table = Table::of(&outcome.tables)?;
    settings.output().show(
        &outcome,
        || Table::of(&outcome.tables),
        |page| {
            page.table(&table);
            page.line(&format!("To use them: gates import {}", args.out.display()));
        },
    )?;
    Ok(if outcome.failures.is_empty() { Verdict::Fine } else { Verdict::Failed })
}
