//! A project's resolved timelines, as numbered parts of bytes. Reading them back is many times
//! faster than resolving them again, so `build.rs` packs the built-in facts and every import its
//! result.
//!
//! The first part is the [`Index`]. Each further one is the timeline of its next subject.

use std::io::Result;

use borsh::{BorshDeserialize, BorshSerialize};
use rayon::prelude::*;

use crate::model::{Coverage, Subject, Timeline};

/// What a query needs before it knows which timelines to read.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Index {
    pub coverage: Coverage,
    /// Sorted.
    pub subjects: Vec<Subject>,
    /// Each former name of a gate, with the gate.
    pub renamed: Vec<(String, Subject)>,
}

impl Index {
    /// `timelines` must be sorted by subject.
    pub fn new(coverage: Coverage, timelines: &[Timeline]) -> Self {
        let gates = timelines.iter().filter(|timeline| timeline.subject.kind.is_gate());
        let renamed = gates.flat_map(|Timeline { subject, details, .. }| {
            details.former_names.iter().map(|name| (name.clone(), subject.clone()))
        });
        let subjects = timelines.iter().map(|timeline| timeline.subject.clone()).collect();
        Self { coverage, subjects, renamed: renamed.collect() }
    }
}

pub fn parts(coverage: Coverage, timelines: &[Timeline]) -> Result<Vec<Vec<u8>>> {
    let index = rayon::iter::once(borsh::to_vec(&Index::new(coverage, timelines)));
    index.chain(timelines.par_iter().map(borsh::to_vec)).collect()
}
