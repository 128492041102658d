//! What one import, or one sync, has read.

use std::collections::BTreeMap;

use crate::model::{Conventions, Document, Download, Skipped};

#[derive(Default)]
pub struct Batch {
    pub files: usize,
    /// The tags whose declarations were read, and not taken from an earlier import.
    pub tags: usize,
    /// Files that the server says are as they were at the last sync.
    pub unchanged_files: usize,
    pub downloads: Vec<Download>,
    pub documents: Vec<Document>,
    /// How many files link most to each GitHub repository.
    pub repositories: BTreeMap<String, usize>,
    /// From `--conventions`, to replace those that the project has.
    pub conventions: Option<Conventions>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

impl Batch {
    pub fn absorb(&mut self, other: Self) {
        self.files += other.files;
        self.tags += other.tags;
        self.downloads.extend(other.downloads);
        self.documents.extend(other.documents);
        for (repository, files) in other.repositories {
            *self.repositories.entry(repository).or_default() += files;
        }
        self.warnings.extend(other.warnings);
    }

    pub fn repository(&self) -> Option<&str> {
        let most = self.repositories.iter().rev().max_by_key(|&(_, files)| files);
        most.map(|(repository, _)| repository.as_str())
    }
}
