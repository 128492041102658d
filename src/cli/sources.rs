use std::path::Path;

use anyhow::{Context, Result};

use super::{Settings, Verdict, versions};
use crate::import::{self, Destination};
use crate::model::{Minor, Project, Release, Source};
use crate::query::sources::{SourceRow, contents};
use crate::render::{self, Table, count};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates sources --all")]
pub struct Args {
    /// List each source, with the name that --forget takes
    #[arg(long)]
    all: bool,

    /// Remove imported sources and their claims: by name, path, release or project; with no value, the project that --project names
    #[arg(long, value_name = "SOURCE", num_args = 0..=1, conflicts_with = "all")]
    forget: Option<Option<String>>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    if let Some(what) = args.forget {
        return forget(what, settings);
    }
    let catalog = settings.catalog()?;
    versions::warn_if_stale(&catalog);
    let contents = contents(&catalog)?;
    let flat =
        || if args.all { Table::of(&contents.sources) } else { Table::of(&contents.releases) };
    settings
        .output()
        .show(&contents, flat, |page| render::sources::sources(page, &contents, args.all))?;
    Ok(Verdict::Fine)
}

fn forget(what: Option<String>, settings: &Settings) -> Result<Verdict> {
    settings.output().refuse_check_formats()?;
    let path = settings.database_path()?;
    let projects = settings
        .database()?
        .with_context(|| {
            format!(
                "there is no database at {}, and built-in facts cannot be forgotten",
                path.display()
            )
        })?
        .projects()?;
    // A bare --forget must not empty the default project by accident.
    let implied = (!settings.target_project().is_kubernetes()).then(|| settings.project.clone());
    let what = what
        .or(implied)
        .context("--forget needs a source or a project; `gates sources --all` lists the sources")?;
    let whole_project = Some(what.to_lowercase()).filter(|name| projects.contains_key(name));
    let project = Project::new(whole_project.as_ref().unwrap_or(&settings.project), None);
    let target = Destination { database: &path, project: &project, with_builtin: true };
    let gone =
        import::forget(&target, |source| whole_project.is_some() || is_called(source, &what))
            .with_context(|| format!("cannot forget {what:?}"))?;
    let rows: Vec<SourceRow> = gone.iter().map(|source| SourceRow::new(&project, source)).collect();
    settings.output().show_rows(&rows, |page| {
        page.line(&format!("Forgot {} of {}:", count(rows.len(), "source"), project.name));
        rows.iter().for_each(|row| page.item(&format!("{} ({})", row.id, row.path), None));
    })?;
    Ok(Verdict::Fine)
}

/// `--forget` takes `changelog:v1.30.0`, a file or a folder, `v1.30.2` or `1.30`.
fn is_called(source: &Source, what: &str) -> bool {
    let same_release = if what.matches('.').count() == 1 {
        what.parse::<Minor>().is_ok_and(|minor| source.minor() == Some(minor))
    } else {
        what.parse::<Release>().is_ok_and(|tag| source.id.release == Some(tag))
    };
    let (path, wanted) =
        (Path::new(&source.path), Path::new(what.strip_prefix("./").unwrap_or(what)));
    let same_path =
        wanted.file_name().is_some() && (path.starts_with(wanted) || path.ends_with(wanted));
    source.id.to_string() == what || same_release || same_path
}
