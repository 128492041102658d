//! The files that a list of paths means. Links are followed, and each file is found once.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::text::{is_stdin, label};
use crate::model::Skipped;

/// A file or a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As it was reached from the given paths.
    pub path: PathBuf,
    /// Absolute, with links resolved: the same however it was reached.
    pub real: PathBuf,
    /// One of the given paths, as opposed to met in a folder.
    pub named: bool,
    pub is_folder: bool,
}

/// What to do with an entry.
pub enum Choice {
    Take,
    Leave,
    /// Leave it, and list it with this reason.
    Skip(String),
    /// Of a folder, take just these paths under it.
    Only(Vec<PathBuf>),
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    pub empty_folders: Vec<Entry>,
}

struct Walk<C> {
    found: Found,
    choose: C,
    seen: HashSet<PathBuf>,
    /// Links are followed last, so that a file with a link to it is reported under its real path.
    links: VecDeque<Entry>,
}

/// `choose` is asked of every folder and of what it holds, but not of a named file. A link is
/// shown to it as itself, unresolved. Only a named folder that cannot be listed is an error.
pub fn walk(paths: &[PathBuf], choose: impl FnMut(&Entry) -> Choice) -> Result<Found> {
    let named = |path: &PathBuf| Entry {
        real: path.canonicalize().unwrap_or_else(|_| path.clone()),
        is_folder: !is_stdin(path) && path.is_dir(),
        path: path.clone(),
        named: true,
    };
    let (folders, mut files): (Vec<_>, Vec<_>) =
        paths.iter().map(named).partition(|entry| entry.is_folder);
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.real.clone()));
    let mut walk = Walk { found: Found::default(), choose, seen, links: VecDeque::new() };
    for folder in folders {
        walk.visit(folder.clone(), false)
            .with_context(|| format!("cannot read {}", label(&folder.path)))?;
    }
    while let Some(link) = walk.links.pop_front() {
        let path = link.path.clone();
        walk.visit(link, true).unwrap_or_else(|error| walk.skip(&path, error));
    }
    let mut found = walk.found;
    found.files.extend(files);
    let position = |file: &Entry| paths.iter().position(|path| file.path.starts_with(path));
    found.files.sort_by_cached_key(|file| (position(file), file.path.clone().into_os_string()));
    Ok(found)
}

impl<C: FnMut(&Entry) -> Choice> Walk<C> {
    fn skip(&mut self, path: &Path, reason: impl ToString) {
        self.found.skipped.push(Skipped { path: label(path), reason: reason.to_string() });
    }

    fn visit(&mut self, mut entry: Entry, is_link: bool) -> io::Result<()> {
        let only = match (self.choose)(&entry) {
            Choice::Take => None,
            Choice::Only(paths) => Some(paths),
            Choice::Leave => return Ok(()),
            Choice::Skip(reason) => return Err(io::Error::other(reason)),
        };
        if is_link {
            let target = entry.real.canonicalize()?;
            if entry.real.starts_with(&target) && self.seen.contains(&target) {
                return Err(io::Error::other(LOOP));
            } else if !entry.is_folder && !target.is_file() {
                return Err(io::Error::other("not a regular file (a FIFO, socket or device)"));
            }
            entry.real = target;
        }
        if !self.seen.insert(entry.real.clone()) {
            return Ok(());
        } else if !entry.is_folder {
            self.found.files.push(entry);
            return Ok(());
        }
        let children = match only {
            Some(paths) => paths.into_iter().map(|path| (path, None)).collect(),
            None => list(&entry.path)?,
        };
        if children.is_empty() {
            self.found.empty_folders.push(entry.clone());
        }
        for (name, kind) in children.into_iter().filter(|(name, _)| name != Path::new(".git")) {
            let (path, real) = (entry.path.join(&name), entry.real.join(&name));
            let plain = kind.filter(|kind| kind.is_dir() || kind.is_file());
            let is_folder = plain.map_or_else(|| path.is_dir(), |kind| kind.is_dir());
            let child = Entry { path: path.clone(), real, named: false, is_folder };
            match plain {
                Some(_) => self.visit(child, false).unwrap_or_else(|error| self.skip(&path, error)),
                None => self.links.push_back(child),
            }
        }
        Ok(())
    }
}

/// The reason given for a link to a folder that holds it. All that it leads to is read anyway.
pub const LOOP: &str = "a symbolic link that loops";

fn list(folder: &Path) -> io::Result<Vec<(PathBuf, Option<FileType>)>> {
    let child = |entry: fs::DirEntry| (entry.file_name().into(), entry.file_type().ok());
    let mut children: Vec<(PathBuf, _)> =
        fs::read_dir(folder)?.map(|entry| entry.map(child)).collect::<io::Result<_>>()?;
    children.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(children)
}
