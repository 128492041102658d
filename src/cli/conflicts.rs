use anyhow::Result;

use super::{Settings, Verdict, versions};
use crate::model::Minor;
use crate::query::conflicts::conflicts;
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates conflicts RemoteRequestHeaderUID -o markdown")]
pub struct Args {
    /// Only these gates or metrics
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Only this release
    #[arg(long, value_name = "VERSION")]
    at: Option<Minor>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let catalog = settings.catalog()?;
    args.at.map_or(Ok(()), |version| versions::require(&catalog, version))?;
    let (timelines, verdict) = if args.names.is_empty() {
        (catalog.timelines()?, Verdict::Fine)
    } else {
        super::history::find_all(&catalog, &args.names)?
    };
    let mut rows: Vec<_> =
        timelines.iter().flat_map(|timeline| conflicts(&catalog, timeline)).collect();
    rows.retain(|row| args.at.is_none_or(|version| row.version == version));
    settings.output().show_rows(&rows, |page| render::conflicts::conflicts(page, &rows))?;
    Ok(verdict)
}
