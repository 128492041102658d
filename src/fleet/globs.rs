//! Patterns on paths.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use globset::{GlobBuilder, GlobSet};

/// Each matches files, and folders with all that they hold.
#[derive(Default)]
pub struct Globs {
    patterns: Vec<PathPattern>,
    working_folder: PathBuf,
}

struct PathPattern {
    /// Absolute.
    folder: PathBuf,
    globs: GlobSet,
    /// It starts with `**/`, so it also matches in the paths that lead out of the folder.
    is_unanchored: bool,
}

impl Globs {
    /// Adds a pattern that is relative to `folder`.
    pub fn add(&mut self, folder: &Path, pattern: &str) -> Result<()> {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        if let Some(rest) = pattern.strip_prefix("../") {
            return self.add(&folder.join(".."), rest);
        }
        let glob = |text: &str| GlobBuilder::new(text).literal_separator(true).build();
        let set = || GlobSet::new([glob(pattern)?, glob(&format!("{pattern}/**"))?]);
        let globs = set().map_err(|error| anyhow!("{error}"))?;
        self.working_folder = std::env::current_dir().context("cannot tell the working folder")?;
        self.patterns.push(PathPattern {
            folder: tidy(&self.working_folder.join(folder)),
            globs,
            is_unanchored: pattern.starts_with("**/"),
        });
        Ok(())
    }

    /// As in `.gitignore`, a pattern with no slash inside it matches at any depth.
    pub fn add_exclusion(&mut self, folder: &Path, pattern: &str) -> Result<()> {
        if !pattern.trim_end_matches('/').contains('/') {
            return self.add(folder, &format!("**/{pattern}"));
        }
        self.add(folder, pattern)?;
        pattern.strip_prefix('/').map_or(Ok(()), |anchored| self.add(folder, anchored))
    }

    pub fn matches(&self, path: &Path) -> bool {
        if self.patterns.is_empty() {
            return false;
        }
        let path = tidy(&self.working_folder.join(path));
        self.patterns.iter().any(|pattern| pattern.matches(&path))
    }
}

impl PathPattern {
    /// The folders above the pattern's own never count: `testdata` in /src/testdata/gates.toml
    /// matches /src/other/testdata, and not all of /src/testdata.
    fn matches(&self, path: &Path) -> bool {
        let levels = if self.is_unanchored { usize::MAX } else { 1 };
        let mut starts = self.folder.ancestors().take(levels);
        let rest = starts.find_map(|start| path.strip_prefix(start).ok());
        rest.is_some_and(|rest| self.globs.is_match(rest))
    }
}

/// Whether an exclusion matches at any depth.
pub fn is_unanchored(pattern: &str) -> bool {
    pattern.starts_with("**/") || !pattern.trim_end_matches('/').contains('/')
}

/// The folders of a pattern that come before its first wildcard, if it has one.
pub fn fixed_start(pattern: &str) -> Option<&str> {
    let wildcard = pattern.find(['*', '?', '[', '{'])?;
    Some(pattern[..wildcard].rsplit_once('/').map_or("", |(start, _)| start))
}

/// Without `.`, and without a `..` that only undoes a real folder. The working folder is empty.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() && !tidied.is_symlink() => {
                tidied.pop();
            }
            other => tidied.push(other),
        }
    }
    tidied
}

/// The path as the file system takes it.
pub fn or_here(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_empty() { ".".into() } else { path }
}
