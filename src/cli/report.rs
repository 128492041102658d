use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Settings, Verdict, output, versions};
use crate::input::save::save;
use crate::query::report::report;
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates report --out gates.html")]
pub struct Args {
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { out }: Args, settings: &Settings) -> Result<Verdict> {
    if settings.chosen_output.is_some() {
        bail!("a report is always HTML; leave out -o");
    }
    if settings.database_path().is_ok_and(|database| is_same_file(&database, &out)) {
        bail!("{} is the database; give --out another file", out.display());
    }
    let catalog = settings.catalog()?;
    let newest = versions::newest(&catalog)?;
    versions::warn_if_stale(&catalog);
    let today = chrono::Utc::now().date_naive();
    let page = render::html::html(&report(&catalog, newest, today)?)?;
    if out == Path::new("-") {
        output::print(&page);
    } else {
        save(&out, page.as_bytes())?;
    }
    Ok(Verdict::Fine)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
