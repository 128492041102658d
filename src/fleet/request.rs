//! What the command line says about clusters.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::config::Config;
use super::globs::Globs;
use super::goal::Asked;
use crate::scan::Live;

#[derive(Default)]
pub struct Request {
    pub config: Option<Config>,
    pub paths: Vec<PathBuf>,
    pub live: Option<Live>,
    pub asked: Asked,
    pub only: Vec<String>,
    pub exclude: Vec<String>,
    pub ignore: Vec<String>,
}

impl Request {
    /// What no cluster reads. `--exclude` is relative to the working folder and to each path.
    pub(super) fn exclusions(&self) -> Result<Globs> {
        let mut globs = Globs::default();
        let mut folders = vec![Path::new("")];
        folders.extend(self.paths.iter().map(PathBuf::as_path).filter(|path| path.is_dir()));
        if let Some(config) = &self.config {
            globs = config.exclusions(&config.file.exclude)?;
            folders.push(config.folder());
        }
        for pattern in &self.exclude {
            for folder in &folders {
                globs.add_exclusion(folder, pattern).context("--exclude")?;
            }
        }
        Ok(globs)
    }

    /// Whether `--only` leaves each of these clusters in. A folder's last name will do.
    pub(super) fn picks(&self, names: &[&str]) -> Result<Vec<bool>> {
        let is_meant = |name: &str, given: &String| {
            name == given || Path::new(name).ends_with(given) && !names.contains(&given.as_str())
        };
        if let Some(given) =
            self.only.iter().find(|it| !names.iter().any(|name| is_meant(name, it)))
        {
            bail!("no cluster is called {given:?}; there is: {}", names.join(", "));
        }
        let is_picked = |name: &&str| self.only.iter().any(|given| is_meant(name, given));
        Ok(names.iter().map(|name| self.only.is_empty() || is_picked(name)).collect())
    }
}
