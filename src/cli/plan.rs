use std::path::PathBuf;

use anyhow::{Result, bail};

use super::output::{self, Output};
use super::{Settings, Verdict, versions};
use crate::model::Minor;
use crate::plan::plan;
use crate::render::{self, Table};
use crate::scan;

/// Plan an upgrade one minor at a time; with -o markdown, as a checklist
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates plan --from 1.32 --to 1.35 clusters/ -o markdown")]
pub struct Args {
    /// The version that runs now
    #[arg(long, value_name = "VERSION")]
    from: Minor,

    /// The version to reach
    #[arg(long, value_name = "VERSION")]
    to: Minor,

    /// Files and folders to check at each hop; - is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Say nothing of this gate or metric in the files; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
}

pub fn run(Args { from, to, paths, ignore }: Args, settings: &Settings) -> Result<Verdict> {
    if from > to {
        bail!(
            "--from {from} is newer than --to {to}; a plan goes forward, and a downgrade is not supported"
        );
    }
    let catalog = settings.catalog()?;
    versions::require(&catalog, to)?;
    versions::require(&catalog, from)?;
    let scanner = scan::Scanner::new(&[(&catalog.project, catalog.subjects()?)]);
    let read = || scan::scan_paths(&paths, &scanner)?.or_nothing_read("the given paths");
    let scan = (!paths.is_empty()).then(read).transpose()?;
    let plan = plan(&catalog, from, to, scan, &ignore)?;
    let reached: Vec<Minor> = plan.hops.iter().map(|hop| hop.to).collect();
    versions::warn_of_gaps(&catalog, &reached, &versions::kinds(&catalog));
    versions::warn_if_stale(&catalog);
    if from == to && !paths.is_empty() {
        output::warn(&format!(
            "with no hop the files were not judged; use `gates check --to {to}`"
        ));
    }
    if settings.output() == Output::Csv {
        plan.skipped.iter().for_each(|skipped| {
            output::warn(&format!("not read: {}: {}", skipped.path, skipped.reason))
        });
    }
    let flat = || {
        Table::of(
            &plan.hops.iter().flat_map(|hop| render::plan::tasks(&plan, hop)).collect::<Vec<_>>(),
        )
    };
    settings.output().show(&plan, flat, |page| render::plan::plan(page, &plan))?;
    Ok(if plan.has_errors() { Verdict::Failed } else { Verdict::Fine })
}
