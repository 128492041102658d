//! What a repository says of its files: which are ignored, and which folders are submodules.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::text;
use super::walk::Entry;

/// Only `.gitignore` files count. A user's global ignore file would give each user another result.
#[derive(Default)]
pub struct IgnoreRules {
    folders: HashMap<PathBuf, Rc<Folder>>,
    /// Folders that a rule matches, but that hold tracked files.
    partly_tracked: HashSet<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Wanted,
    Ignored,
    /// A rule matches, but the file may have been added with `git add -f`, and git could not be run
    /// to find out.
    Unknown,
}

struct Folder {
    path: PathBuf,
    rules: Option<Gitignore>,
    parent: Option<Rc<Folder>>,
    /// Filled for the topmost folder, when a rule first matches.
    tracked: OnceCell<Option<BTreeSet<PathBuf>>>,
}

impl IgnoreRules {
    pub fn status(&mut self, entry: &Entry) -> Status {
        let parent = match entry.real.parent() {
            Some(parent) if !entry.named => parent,
            _ => return Status::Wanted,
        };
        let folder = self.folder(parent);
        let upwards = || std::iter::successors(Some(&*folder), |folder| folder.parent.as_deref());
        let nearest_rule = upwards()
            .filter_map(|folder| Some(folder.rules.as_ref()?.matched(&entry.real, entry.is_folder)))
            .find(|rule| !rule.is_none());
        if !nearest_rule.is_some_and(|rule| rule.is_ignore())
            && !self.partly_tracked.contains(parent)
        {
            return Status::Wanted;
        }
        let top = upwards().last().unwrap_or(&folder);
        let Some(tracked) = top.tracked.get_or_init(|| tracked_files(&top.path)) else {
            return Status::Unknown;
        };
        if !tracked.range(entry.real.clone()..).next().is_some_and(|it| it.starts_with(&entry.real))
        {
            return Status::Ignored;
        }
        if entry.is_folder && !is_repository(&entry.real) {
            self.partly_tracked.insert(entry.real.clone());
        }
        Status::Wanted
    }

    /// Rules come from as far up as the repository goes, or outside one, as far as the walk does.
    fn folder(&mut self, path: &Path) -> Rc<Folder> {
        if let Some(folder) = self.folders.get(path) {
            return folder.clone();
        }
        let counts = |parent: &&Path| {
            !is_repository(path)
                && (self.folders.contains_key(*parent) || parent.ancestors().any(is_repository))
        };
        let parent = path.parent().filter(counts).map(|parent| self.folder(parent));
        let file = path.join(".gitignore");
        // Git too passes over a pattern that it cannot parse.
        let rules = file.is_file().then(|| Gitignore::new(file).0);
        let folder =
            Rc::new(Folder { path: path.to_owned(), rules, parent, tracked: OnceCell::new() });
        self.folders.insert(path.to_owned(), folder.clone());
        folder
    }
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn tracked_files(top: &Path) -> Option<BTreeSet<PathBuf>> {
    // `.git` is a file in a submodule or a linked work tree.
    if !top.join(".git").is_file() && !top.join(".git/index").exists() {
        return Some(BTreeSet::new());
    }
    // A repository's own settings can name a file-system monitor, which git would run. And a
    // commit hook inherits variables that are about its repository, which need not be this one.
    let output = Command::new("git")
        .args(["-c", "core.fsmonitor=false", "ls-files", "-z"])
        .current_dir(top)
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    let names = String::from_utf8_lossy(&output.stdout);
    Some(names.split_terminator('\0').map(|name| top.join(name)).collect())
}

/// Whether a `.gitmodules` file above this absolute path lists it.
pub fn is_submodule(folder: &Path) -> bool {
    folder.ancestors().skip(1).any(|top| {
        let listing = text::load(&top.join(".gitmodules")).unwrap_or_default();
        let mut settings = listing.lines().filter_map(|line| line.split_once('='));
        settings.any(|(key, value)| {
            key.trim() == "path" && top.join(value.trim().trim_matches('"')) == folder
        })
    })
}
