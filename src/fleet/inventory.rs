//! The files of all clusters. However many read a file, it is found once and scanned once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;

use super::config::FILE_NAME;
use super::declaration::Declarations;
use super::globs::Globs;
use super::kustomize::{self, Reference};
use crate::input::text::{is_stdin, label};
use crate::input::walk::Entry;
use crate::model::{Coverage, Skipped};
use crate::scan::{PassedOver, Scan, Scanner, find_files, scan_file, variables};

/// Two years of releases.
const MINORS_PAST_THE_DATA: u16 = 6;

/// The position of an item in the inventory.
pub type Id = usize;

/// A file, or something that was not read, with what the scan made of it.
pub struct InventoryItem {
    pub path: PathBuf,
    pub file: Option<Entry>,
    pub scan: Option<Scan>,
    pub declared: Declarations,
}

#[derive(Default)]
pub struct Inventory {
    pub items: Vec<InventoryItem>,
    pub passed_over: PassedOver,
    /// Read and counted, but in no cluster, since they hold no usage.
    pub unclaimed: Vec<Id>,
    excluded: Globs,
    by_real_path: HashMap<PathBuf, Id>,
    unread: HashMap<(String, String), Id>,
    listed: HashMap<Vec<PathBuf>, Rc<[Id]>>,
    /// What each kustomization refers to; `None` until somebody asks.
    references: HashMap<Id, Option<Rc<[Id]>>>,
}

impl Inventory {
    pub fn new(excluded: Globs) -> Self {
        Self { excluded, ..Self::default() }
    }

    /// What the paths hold.
    pub fn list(&mut self, paths: &[PathBuf]) -> Result<Rc<[Id]>> {
        if let Some(known) = self.listed.get(paths) {
            return Ok(known.clone());
        }
        let is_wanted = |path: &&PathBuf| is_stdin(path) || !self.excluded.matches(path);
        let wanted: Vec<PathBuf> = paths.iter().filter(is_wanted).cloned().collect();
        let listing = find_files(&wanted, |entry| self.leaves_out(entry))?;
        self.passed_over += listing.passed_over;
        let mut ids: Vec<Id> = listing.files.into_iter().map(|file| self.add(file)).collect();
        ids.extend(listing.skipped.into_iter().map(|skipped| self.add_unread(skipped)));
        Ok(self.listed.entry(paths.to_vec()).or_insert(ids.into()).clone())
    }

    /// The files found so far that a folder leads to, also through links.
    pub fn reached_from(&self, folder: PathBuf, stop: impl Fn(&Entry) -> bool) -> Result<Vec<Id>> {
        let files = find_files(&[folder], |entry| stop(entry) || self.leaves_out(entry))?.files;
        Ok(files.iter().filter_map(|file| self.by_real_path.get(&file.real).copied()).collect())
    }

    fn leaves_out(&self, entry: &Entry) -> bool {
        entry.path.ends_with(FILE_NAME) || self.excluded.matches(&entry.path)
    }

    /// The wanted ones of these, and of what their kustomizations refer to, each once and in order.
    pub fn with_references(
        &mut self,
        mut next: Vec<Id>,
        is_wanted: impl Fn(Id, &Path) -> bool,
    ) -> Vec<Id> {
        let mut found = HashSet::new();
        while !next.is_empty() {
            next.retain(|&id| is_wanted(id, &self.items[id].path) && found.insert(id));
            self.follow(&next);
            let referred = next.iter().filter_map(|id| self.references.get(id)?.as_deref());
            next = referred.flatten().copied().collect();
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    fn follow(&mut self, ids: &[Id]) {
        let is_new = |id: &&Id| matches!(self.references.get(id), Some(None));
        let files: Vec<_> =
            ids.iter().filter(is_new).map(|&id| (id, self.items[id].path.clone())).collect();
        let all: Vec<_> = files.par_iter().map(|(_, path)| kustomize::references(path)).collect();
        for ((id, file), references) in files.iter().zip(all) {
            let mut referred = Vec::new();
            for reference in references {
                let reason = match reference {
                    Reference::Unread(reason) => reason,
                    Reference::Local(path) => match self.list_unasked(&[path]) {
                        Ok(ids) => {
                            referred.extend(ids.iter());
                            continue;
                        }
                        Err(error) => format!("{error:#}"),
                    },
                };
                referred.push(self.add_unread(Skipped { path: label(file), reason }));
            }
            self.references.insert(*id, Some(referred.into()));
        }
    }

    /// The user did not name these files, so failing to read one does not fail the run.
    pub fn list_unasked(&mut self, paths: &[PathBuf]) -> Result<Rc<[Id]>> {
        let known = self.items.len();
        let ids = self.list(paths)?;
        self.items[known..].iter_mut().flat_map(|it| &mut it.file).for_each(|it| it.named = false);
        Ok(ids)
    }

    fn add(&mut self, file: Entry) -> Id {
        let id = *self.by_real_path.entry(file.real.clone()).or_insert(self.items.len());
        if id == self.items.len() {
            if kustomize::is_kustomization(&file.path) {
                self.references.insert(id, None);
            }
            self.items.push(InventoryItem {
                path: file.path.clone(),
                file: Some(file),
                scan: None,
                declared: Declarations::default(),
            });
        }
        id
    }

    fn add_unread(&mut self, skipped: Skipped) -> Id {
        let key = (skipped.path.clone(), skipped.reason.clone());
        let id = *self.unread.entry(key).or_insert(self.items.len());
        if id == self.items.len() {
            self.add_scan(
                skipped.path.clone().into(),
                Scan { skipped: vec![skipped], ..Scan::default() },
            );
        }
        id
    }

    /// Adds what comes from no file.
    pub fn add_scan(&mut self, path: PathBuf, scan: Scan) -> Id {
        self.items.push(InventoryItem {
            path,
            file: None,
            scan: Some(scan),
            declared: Declarations::default(),
        });
        self.items.len() - 1
    }

    /// Reading nothing must not pass for a clean result.
    pub fn require_some(&self, ids: &[Id], source: &str) -> Result<()> {
        let scans = || ids.iter().flat_map(|&id| &self.items[id].scan);
        if scans().any(|scan| scan.files_read > 0) {
            return Ok(());
        }
        let skipped = scans().flat_map(|scan| scan.skipped.clone()).collect();
        Scan { skipped, ..Scan::default() }.or_nothing_read(source).map(drop)
    }

    /// Forgets the declared versions that are too far from the data to be the project's.
    pub fn keep_declarations(&mut self, coverage: &Coverage) {
        let (oldest, newest) = (coverage.versions().first().copied(), coverage.newest());
        let plausible = oldest..=newest.map(|newest| newest.plus(MINORS_PAST_THE_DATA));
        for item in &mut self.items {
            item.declared.versions.retain(|it| plausible.contains(&Some(it.version.minor())));
        }
    }

    /// Scans those of the items that have not been scanned.
    pub fn scan(&mut self, ids: impl IntoIterator<Item = Id>, scanner: &Scanner) -> Result<()> {
        let mut is_wanted = vec![false; self.items.len()];
        ids.into_iter().for_each(|id| is_wanted[id] = true);
        let scan = |(item, is_wanted): (&mut InventoryItem, bool)| {
            if let (Some(file), None, true) = (&item.file, &item.scan, is_wanted) {
                let look = |text: &str| item.declared = Declarations::of(&label(&file.path), text);
                item.scan = Some(scan_file(file, scanner, look)?);
            }
            Ok(())
        };
        // Collected first, so that of several failures the same one is always told.
        let results: Vec<Result<()>> = self.items.par_iter_mut().zip(is_wanted).map(scan).collect();
        results.into_iter().collect::<Result<()>>()?;
        let scanned = self.items.iter_mut().filter_map(|it| it.file.as_ref().zip(it.scan.as_mut()));
        variables::follow(&mut Vec::from_iter(scanned), scanner)
    }
}
