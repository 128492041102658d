use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Settings, Verdict, output};
use crate::import::{self, Batch, Dating, Destination, Summary, Tagging};
use crate::model::{Conventions, Release};
use crate::parallel;
use crate::query::Catalog;
use crate::render::{self, Table};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gates import ~/src/kubernetes\n  gates import --project kueue ~/src/kueue"
)]
pub struct Args {
    /// Files, folders, checkouts or bare repositories, recognised by content; - is standard input
    #[arg(required_unless_present = "conventions", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The release of files that name none in their headings or their path, or of a folder of Go
    /// source
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,

    /// The major version meant by headings that name two, such as v1.65.0/v0.159.0
    #[arg(long, value_name = "MAJOR")]
    series: Option<u16>,

    /// Read the tags that start with this, in a repository that tags several products
    #[arg(long, value_name = "PREFIX")]
    tag_prefix: Option<String>,

    /// How the project treats its gates: none, or some of starts-as-alpha, beta-is-on, ga-is-locked
    /// and ga-is-refused
    #[arg(long, value_name = "LIST")]
    conventions: Option<Conventions>,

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
    if project.is_kubernetes() && args.conventions.is_some() {
        bail!("--conventions is for another project; pass --project NAME");
    } else if project.is_kubernetes() && args.tag_prefix.is_some() {
        bail!("--tag-prefix is for another project; pass --project NAME");
    }
    parallel::join_the_pool();
    let progress = output::progress("Reading");
    let mut batch = if args.paths.is_empty() {
        // Fails for a project that was never imported.
        settings.catalog().map(|_| Batch::default())?
    } else {
        import::gather(&args.paths, &project, &dating(&args, settings)?, &progress)?
    };
    batch.conventions = args.conventions;
    if args.no_builtin
        && !args.dry_run
        && settings.database()?.map_or(Ok(false), |database| database.uses_builtin())?
    {
        batch.warnings.push(
            "--no-builtin applies to a new database; this one keeps its built-in facts".to_owned(),
        );
    }
    batch.warnings.extend(import::dropped_zeros(&batch.documents, &project)?);
    batch.warnings.extend(import::thin_lists(&batch.documents, &project)?);
    progress.suspend(|| batch.warnings.iter().for_each(|warning| output::warn(warning)));
    progress.set_message("Mining and saving");
    if args.dry_run {
        drop(progress);
        return dry_run(batch, args.no_builtin, settings);
    }
    let summary = import::apply(
        batch,
        &Destination {
            database: &settings.database_path()?,
            project: &project,
            with_builtin: !args.no_builtin,
        },
    )?;
    drop(progress);
    let has_notes = summary.formats.iter().any(|row| row.notes > 0);
    if !project.is_kubernetes() && has_notes && summary.gates == 0 {
        output::warn(&format!(
            "no gate of {} was found in these files, so they give `check` no gate to judge",
            project.name
        ));
    }
    show_summary(&summary, settings)
}

fn dating(args: &Args, settings: &Settings) -> Result<Dating> {
    let tagging =
        Tagging { prefix: args.tag_prefix.clone().unwrap_or_default(), stored: Vec::new() };
    let mut dating =
        Dating { release: args.release, series: args.series, tagging, ..Dating::default() };
    if !settings.target_project().is_kubernetes()
        && let Some(database) = settings.database()?
        && database.projects()?.contains_key(&settings.project)
    {
        let catalog = Catalog::new(Some(database), &settings.project)?;
        dating.tagging.stored = catalog.imported_documents()?;
        let coverage = catalog.coverage;
        dating.known = coverage.versions().iter().copied().collect();
        dating.newest = dating.known.iter().copied().rfind(|&it| !coverage.is_prerelease(it));
    }
    Ok(dating)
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
    let mut catalog =
        if has_facts { Catalog::new(database, &project.name) } else { Catalog::empty(project) }?;
    if let Some(conventions) = &batch.conventions {
        catalog.project.conventions = conventions.clone();
    }
    let run = import::dry_run(batch, &catalog)?;
    settings.output().show(
        &run,
        || Table::of(&run.claims),
        |page| render::import::dry_run(page, &run),
    )?;
    Ok(Verdict::Fine)
}
