//! Facts that are rows of a table, and need no resolving. Storage does not know their columns, so
//! a new table needs no change to the database.

use std::fmt;

use anyhow::{Context, Result, anyhow};
use borsh::{BorshDeserialize, BorshSerialize};

use super::Minor;

/// Minors in a row, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Releases {
    pub first: Minor,
    pub last: Minor,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct TableRow {
    /// In the order of the format's columns, without `release`. None holds a tab.
    pub cells: Vec<String>,
    /// `None` in a table that holds for every release.
    pub releases: Option<Releases>,
}

impl TableRow {
    pub fn into_cells<const N: usize>(self) -> Result<[String; N]> {
        self.cells.try_into().map_err(|cells| anyhow!("a stored row cannot be read: {cells:?}"))
    }

    pub fn into_dated<const N: usize>(self) -> Result<(Releases, [String; N])> {
        Ok((self.releases.context("a stored row has no release")?, self.into_cells()?))
    }
}

impl Releases {
    /// The unbroken runs among sorted minors.
    pub fn runs(minors: impl IntoIterator<Item = Minor>) -> Vec<Self> {
        let minors = Vec::from_iter(minors);
        let runs = minors.chunk_by(|before, after| before.next() == *after);
        runs.map(|run| Self { first: run[0], last: run[run.len() - 1] }).collect()
    }

    pub fn contains(self, version: Minor) -> bool {
        (self.first..=self.last).contains(&version)
    }

    pub fn minors(self) -> impl Iterator<Item = Minor> {
        (self.first.minor..=self.last.minor).map(move |minor| Minor::new(self.first.major, minor))
    }
}

/// `v1.24 to v1.37`, or one minor alone.
impl fmt::Display for Releases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(out, "{}", self.first),
            false => write!(out, "{} to {}", self.first, self.last),
        }
    }
}
