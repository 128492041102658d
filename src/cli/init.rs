use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::{Settings, Verdict, output};
use crate::fleet::{FILE_NAME, FirstConfig, first_config};
use crate::input::text::label;
use crate::model::Version;
use crate::render::{count, plain};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gates init --exclude testdata")]
pub struct Args {
    /// The folder to read, and to write the file in
    #[arg(value_name = "FOLDER", default_value = ".")]
    folder: PathBuf,

    /// The version that runs now, in case no file declares one
    #[arg(long, value_name = "VERSION")]
    from: Option<Version>,

    /// Leave out the files and folders that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Verdict> {
    let path = args.folder.join(FILE_NAME);
    let name = label(&path);
    if !args.folder.is_dir() {
        bail!("{} is not a folder", label(&args.folder));
    } else if path.symlink_metadata().is_ok() {
        bail!("{name} already exists, and is left as it is");
    }
    let FirstConfig { text, clusters, has_version } =
        first_config(&args.folder, &args.exclude, args.from, &settings.catalog()?)?;
    let write = || {
        let mut file =
            tempfile::Builder::new().make_in(&args.folder, |path| File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.persist_noclobber(&path).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {name}"))?;
    let clusters = count(clusters, "cluster");
    let next =
        if has_version { "Read it through" } else { "No file declares a version, so fill that in" };
    output::print(&format!(
        "Wrote {} with {clusters}. {next}, then run `gates check`.\n",
        plain(&name)
    ));
    Ok(Verdict::Fine)
}
