use std::path::PathBuf;

use anyhow::Result;

use super::{Settings, Verdict, output};
use crate::import::{self, Batch, Summary, Target};
use crate::model::Release;
use crate::query::Catalog;
use crate::render::{self, Table};

/// Read changelogs and references into the database, in one transaction
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates import ~/src/kubernetes")]
pub struct Args {
    /// Files, folders or checkouts, recognised by content; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The release of what names none in its headings or its path
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,

    /// Create the database without the built-in facts
    #[arg(long)]
    no_builtin: bool,

    /// Write nothing: print the claims, and the notes that look like events but match no rule
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    settings.output().refuse_check_formats()?;
    let project = settings.target_project();
    let progress = output::progress("Reading");
    let mut batch = import::gather(&args.paths, &project, args.release, &progress)?;
    if args.no_builtin
        && !args.dry_run
        && settings.database()?.map_or(Ok(false), |database| database.uses_builtin())?
    {
        batch.warnings.push(
            "--no-builtin applies to a new database; this one keeps its built-in facts".to_owned(),
        );
    }
    batch.warnings.extend(import::dropped_zeros(&batch.documents, &project)?);
    progress.suspend(|| batch.warnings.iter().for_each(|warning| output::warn(warning)));
    progress.set_message("Mining and saving");
    if args.dry_run {
        drop(progress);
        return dry_run(batch, args.no_builtin, settings);
    }
    let summary = import::apply(
        batch,
        &Target {
            database: &settings.database_path()?,
            project: &project,
            with_builtin: !args.no_builtin,
        },
    )?;
    drop(progress);
    show_summary(&summary, settings)
}

pub fn show_summary(summary: &Summary, settings: &Settings) -> Result<Verdict> {
    if settings.output() == output::Output::Csv {
        summary.skipped.iter().for_each(|skipped| {
            output::warn(&format!("skipped {}: {}", skipped.path, skipped.reason))
        });
    }
    settings.output().show(
        summary,
        || Table::of(&summary.formats),
        |page| render::import::summary(page, summary),
    )?;
    Ok(Verdict::Fine)
}

fn dry_run(batch: Batch, no_builtin: bool, settings: &Settings) -> Result<Verdict> {
    let (database, project) = (settings.database()?, settings.target_project());
    let has_facts = match &database {
        Some(database) => {
            project.is_kubernetes() || database.projects()?.contains_key(&project.name)
        }
        None => project.is_kubernetes() && !no_builtin,
    };
    let catalog =
        if has_facts { Catalog::new(database, &project.name) } else { Catalog::empty(project) }?;
    let run = import::dry_run(batch, &catalog)?;
    settings.output().show(
        &run,
        || Table::of(&run.claims),
        |page| render::import::dry_run(page, &run),
    )?;
    Ok(Verdict::Fine)
}
