use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Settings, Verdict, output};
use crate::import;
use crate::input::save::save_all;
use crate::render::{count, plain};
use crate::store::dump;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates dump-facts data/facts")]
pub struct Args {
    /// Gets one file for each format of source
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, settings: &Settings) -> Result<Verdict> {
    let documents = import::with_builtin(&settings.catalog()?)?;
    fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    let files: Vec<(PathBuf, String)> = dump::files(&documents)
        .into_iter()
        .map(|(format, text)| (folder.join(format!("{format}.tsv")), text))
        .collect();
    save_all(files.iter().map(|(path, text)| (path.as_path(), text.as_bytes())))?;
    output::print(&plain(&format!(
        "Wrote the facts of {} to {}\n",
        count(documents.len(), "source"),
        folder.display()
    )));
    Ok(Verdict::Fine)
}
