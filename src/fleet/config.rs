//! `gates.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;

use super::globs::Globs;
use crate::input::text::{self, label, line_of};
use crate::scan::Place;

pub const FILE_NAME: &str = "gates.toml";

pub struct Config {
    path: PathBuf,
    text: String,
    pub(super) file: ConfigTables,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConfigTables {
    #[serde(default)]
    pub exclude: Vec<Spanned<String>>,
    #[serde(default)]
    pub ignore: Vec<String>,
    #[serde(default, rename = "cluster")]
    pub clusters: Vec<ClusterTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClusterTable {
    pub name: Spanned<String>,
    pub version: Option<Spanned<toml::Value>>,
    pub to: Option<Spanned<toml::Value>>,
    pub paths: Spanned<Vec<Spanned<String>>>,
    pub project: Option<Spanned<String>>,
    #[serde(default)]
    pub managed: bool,
    #[serde(default)]
    pub exclude: Vec<Spanned<String>>,
    #[serde(default)]
    pub ignore: Vec<String>,
}

impl Config {
    /// The file in the working folder, or the nearest above it.
    pub fn nearest() -> Result<Option<PathBuf>> {
        let here = std::env::current_dir().context("cannot tell the working folder")?;
        let levels = here.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
        Ok(levels.map(|levels| PathBuf::from_iter(vec![".."; levels]).join(FILE_NAME)))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = text::load(path).with_context(|| format!("cannot read {}", label(path)))?;
        let file = toml::from_str(&text).map_err(|error| {
            let line = line_of(&text, error.span().map_or(0, |span| span.start));
            anyhow!("{}:{line}: {}", label(path), error.message())
        })?;
        let config = Self { path: path.to_owned(), text, file };
        let mut names = std::collections::HashSet::new();
        for ClusterTable { name, paths, .. } in &config.file.clusters {
            if name.get_ref().trim().is_empty() {
                return Err(config.fault(name, "a cluster needs a name"));
            } else if !names.insert(name.get_ref()) {
                return Err(
                    config.fault(name, format!("two clusters are called {:?}", name.get_ref()))
                );
            } else if paths.get_ref().is_empty() {
                return Err(config.fault(paths, "a cluster needs at least one path"));
            }
        }
        Ok(config)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// What its paths are relative to. Empty for the working folder.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn place<T>(&self, value: &Spanned<T>) -> Place {
        Place::on_line(&label(&self.path), line_of(&self.text, value.span().start))
    }

    pub(super) fn fault<T>(
        &self,
        value: &Spanned<T>,
        what: impl std::fmt::Display,
    ) -> anyhow::Error {
        anyhow!("{}: {what:#}", self.place(value).location().unwrap_or_default())
    }

    pub(super) fn exclusions(&self, patterns: &[Spanned<String>]) -> Result<Globs> {
        let mut globs = Globs::default();
        for pattern in patterns {
            let added = globs.add_exclusion(self.folder(), pattern.get_ref());
            added.map_err(|error| self.fault(pattern, error))?;
        }
        Ok(globs)
    }

    /// A bare `1.30` is the number 1.3 to TOML, so it is read as it is written.
    pub(super) fn version<T>(&self, value: &Option<Spanned<toml::Value>>) -> Result<Option<T>>
    where
        T: std::str::FromStr<Err: std::fmt::Display>,
    {
        let read = |value: &Spanned<toml::Value>| {
            let written = value.get_ref().as_str().unwrap_or(&self.text[value.span()]);
            written.parse().map_err(|error| self.fault(value, error))
        };
        value.as_ref().map(read).transpose()
    }
}
