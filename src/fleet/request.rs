//! What the command line says about clusters.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::config::Config;
use super::globs::{Globs, is_unanchored};
use super::goal::Asked;
use super::inventory::Inventory;
use crate::input::text::label;
use crate::scan::Live;

#[derive(Default)]
pub struct Request {
    pub config: Option<Config>,
    pub paths: Vec<PathBuf>,
    /// If there are any, all clusters are judged and only these files and folders are reported on.
    pub changed: Vec<PathBuf>,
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
            // From the working folder, a bare name would match the folders above gates.toml too.
            let skipped = usize::from(self.config.is_some() && is_unanchored(pattern));
            for folder in &folders[skipped..] {
                globs.add_exclusion(folder, pattern).context("--exclude")?;
            }
        }
        Ok(globs)
    }

    /// The files of `--changed`, under the paths by which the clusters reach them.
    pub(super) fn focus(&self, inventory: &Inventory) -> Result<Option<HashSet<String>>> {
        if self.changed.is_empty() {
            return Ok(None);
        }
        let real = |path: &PathBuf| {
            path.canonicalize().with_context(|| format!("cannot read {}", label(path)))
        };
        let changed: HashSet<PathBuf> = self.changed.iter().map(real).collect::<Result<_>>()?;
        let files = inventory.items.iter().flat_map(|item| &item.file);
        let files = files.filter(|file| file.real.ancestors().any(|it| changed.contains(it)));
        let config = self
            .config
            .iter()
            .map(Config::path)
            .filter(|it| it.canonicalize().is_ok_and(|it| changed.contains(&it)));
        Ok(Some(files.map(|file| file.path.as_path()).chain(config).map(label).collect()))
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
