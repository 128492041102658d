use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Verdict, output};
use crate::render::plain;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates man ~/.local/share/man/man1")]
pub struct Args {
    /// Created if it is missing
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, command: clap::Command) -> Result<Verdict> {
    fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(command, &folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    output::print(&plain(&format!("Wrote the man pages to {}\n", folder.display())));
    Ok(Verdict::Fine)
}
